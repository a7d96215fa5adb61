//! Playing the links of a finished level again.

use glam::Vec3;
use waysmith_level::{Level, Link, LinkKind, Need};
use waysmith_physics::{BaseStates, StateAssignment, World};

use super::arrivals::{is_short_walk, landing_of};
use super::steering::{self, MovePlan};
use super::{climbs, lifts, moves};
use crate::dynamic_states::satisfying;
use crate::map_world::{Lift, LiftTrip, MapWorld, team_state};
use crate::spot::Spot;

/// Plays a link of a level again: in each state that it lists, and with the entities that it does not name
/// both in their start states and out of the way. True if the player always arrives, by a move of the link's
/// kind, with no more damage than the link states.
pub fn replay(map_world: &MapWorld, level: &Level, link: &Link) -> bool {
    let [from, to] = ends(level, link);
    if let Some(teleport) = link.sent_by() {
        let landing = landing_of(map_world, teleport, from.position);
        return landing.is_some_and(|landing| is_short_walk(map_world.world(), &landing, &to));
    }
    let needed = states_needed(map_world, level, link);
    let works = |world: &World| match link.kind {
        LinkKind::Lift => lift_trip(map_world, link, &needed)
            .is_some_and(|(lift, trip)| lifts::arrives(world, lift, trip, &from, &to)),
        LinkKind::Climb => link.needs.iter().any(|need| {
            let Need::Box { boxes, .. } = need else { return false };
            let mut steps =
                map_world.box_steps().iter().filter(|step| boxes.contains(&step.boxes[0])).peekable();
            steps.peek().is_some() && steps.all(|step| climbs::place_box(world, step, &from, &to).is_some())
        }),
        LinkKind::Walk
        | LinkKind::Crouch
        | LinkKind::Jump
        | LinkKind::CrouchJump
        | LinkKind::Drop
        | LinkKind::Ladder
        | LinkKind::Swim
        | LinkKind::Teleport
        | LinkKind::Push => moves::repeats(world, &from, &to, link.kind, link.technique, link.damage),
    };
    let works_in_each_state = |world: World| {
        let mut choices = needed.entries().iter().flat_map(|(dynamic, states)| {
            let allowed = world.dynamic(*dynamic).each().filter(move |state| state & states != 0);
            allowed.map(|state| world.with(*dynamic, state))
        });
        works(&world) && choices.all(|choice| choice.is_some_and(|world| works(&world)))
    };
    [BaseStates::Start, BaseStates::Usual]
        .into_iter()
        .all(|base| satisfying(&map_world.world().based_on(base), &needed).is_some_and(works_in_each_state))
}

/// The positions of the player's feet along a link. Each teleport begins a new polyline.
pub fn link_trajectory(map_world: &MapWorld, level: &Level, link: &Link) -> Vec<Vec<Vec3>> {
    let [from, to] = ends(level, link);
    if link.sent_by().is_some() {
        return vec![vec![from.position], vec![to.position]];
    }
    let needed = states_needed(map_world, level, link);
    if let Some((_, trip)) = lift_trip(map_world, link, &needed) {
        return vec![trip.rider_path(from.position)];
    }
    if link.kind != LinkKind::Climb
        && let Some(world) = satisfying(map_world.world(), &needed)
    {
        return steering::trajectory(&world, &from, &to, &MovePlan::of(link.kind, link.technique));
    }
    vec![vec![from.position, from.position.with_z(to.position.z), to.position]]
}

fn ends(level: &Level, link: &Link) -> [Spot; 2] {
    [link.from, link.to].map(|end| Spot::of_waypoint(level.waypoint(end)))
}

fn states_needed(map_world: &MapWorld, level: &Level, link: &Link) -> StateAssignment {
    let states = |need: &Need| match need {
        Need::Team { team } => team_state(*team),
        Need::Box { .. } => None,
        Need::Door { .. } | Need::Break { .. } | Need::Device { .. } => {
            let (device, states) = level.states_needed(need)?;
            map_world.dynamic_states(device, states)
        }
    };
    link.needs.iter().filter_map(states).collect()
}

fn lift_trip<'a>(
    map_world: &'a MapWorld,
    link: &Link,
    needed: &StateAssignment,
) -> Option<(&'a Lift, &'a LiftTrip)> {
    let ride = link.ride.as_ref()?;
    let lift = map_world.lifts().iter().find(|lift| lift.device == ride.device)?;
    let (_, to) = map_world.dynamic_states(ride.device, &[ride.to])?;
    let trip = lift.trips.iter().find(|trip| trip.to == to && needed.get(lift.dynamic) == Some(trip.from))?;
    Some((lift, trip))
}
