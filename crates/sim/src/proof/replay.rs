//! Playing the links of a finished level again.

use glam::Vec3;
use waysmith_level::{Level, Link, LinkKind, Need, Tag, Waypoint};
use waysmith_physics::{BaseStates, StateAssignment, World};

use super::pilot::{self, MovePlan};
use super::{climbs, lifts, repeats};
use crate::MapWorld;
use crate::conditions::meeting;
use crate::ground_probe::{Medium, Spot};
use crate::map_world::{Dynamics, Lift, LiftTrip};

pub fn spot_of(waypoint: &Waypoint) -> Spot {
    let medium = match (waypoint.has(&Tag::Ladder), waypoint.has(&Tag::Water)) {
        (true, _) => Medium::Ladder,
        (false, true) => Medium::Submerged,
        (false, false) => Medium::Ground,
    };
    Spot { position: waypoint.position, is_low: waypoint.has(&Tag::Crouch), medium }
}

fn states_needed(field: &MapWorld, level: &Level, link: &Link) -> StateAssignment {
    let states = |need: &Need| match (need, level.states_needed(need)) {
        (Need::Team { team }, _) => Dynamics::of_team(*team),
        (_, needed) => needed.and_then(|(device, states)| field.dynamics.dynamic_states(device, states)),
    };
    link.needs
        .iter()
        .filter_map(states)
        .fold(StateAssignment::EMPTY, |all, (dynamic, states)| all.with(dynamic, states).unwrap_or(all))
}

fn trip_of<'a>(
    field: &'a MapWorld,
    link: &Link,
    needed: &StateAssignment,
) -> Option<(&'a Lift, &'a LiftTrip)> {
    let ride = link.ride.as_ref()?;
    let lift = field.dynamics.lifts.iter().find(|lift| lift.device == ride.device)?;
    let (_, to) = field.dynamics.dynamic_states(ride.device, &[ride.to])?;
    Some((lift, lift.trips.iter().find(|trip| trip.to == to && needed.get(lift.dynamic) == Some(trip.from))?))
}

/// Plays a link of a level again: in each state that it lists, and with all that it does not name
/// both as at the start and out of the way. True if the player always arrives, by a move of the link's
/// kind, with no more damage than the link states.
pub fn replay(field: &MapWorld, level: &Level, link: &Link) -> bool {
    let (from, to) = (spot_of(level.waypoint(link.from)), spot_of(level.waypoint(link.to)));
    let needed = states_needed(field, level, link);
    let works = |world: &World| match link.kind {
        LinkKind::Lift => trip_of(field, link, &needed)
            .is_some_and(|(lift, trip)| lifts::arrives(world, lift, trip, &from, &to)),
        LinkKind::Climb => link.needs.iter().any(|need| {
            let Need::Box { boxes, .. } = need else { return false };
            let mut steps = field.steps.iter().filter(|step| boxes.contains(&step.boxes[0])).peekable();
            steps.peek().is_some() && steps.all(|step| climbs::with_step(world, step, &from, &to).is_some())
        }),
        kind => repeats(world, &from, &to, kind, link.technique, link.damage),
    };
    let in_each_state = |world: World| {
        let mut choices = needed.entries().iter().flat_map(|(dynamic, states)| {
            world
                .dynamic(*dynamic)
                .each()
                .filter(move |state| state & states != 0)
                .map(|state| world.with(*dynamic, state))
        });
        works(&world) && choices.all(|choice| choice.is_some_and(|world| works(&world)))
    };
    [BaseStates::Start, BaseStates::Usual]
        .into_iter()
        .all(|base| meeting(&field.world.based_on(base), &needed).is_some_and(in_each_state))
}

/// The way of the feet on a link, in parts that teleports divide.
pub fn trail_of(field: &MapWorld, level: &Level, link: &Link) -> Vec<Vec<Vec3>> {
    let (from, to) = (spot_of(level.waypoint(link.from)), spot_of(level.waypoint(link.to)));
    let needed = states_needed(field, level, link);
    match (trip_of(field, link, &needed), meeting(&field.world, &needed)) {
        (Some((_, trip)), _) => vec![lifts::trail(trip, from.position)],
        (None, Some(world)) if link.kind != LinkKind::Climb => {
            pilot::trail(&world, &from, &to, &MovePlan::of(link.kind, link.technique))
        }
        _ => vec![vec![from.position, from.position.with_z(to.position.z), to.position]],
    }
}
