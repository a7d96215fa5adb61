//! Playing the links of a finished level again.

use glam::Vec3;
use waysmith_level::{Level, Link, LinkKind, Need, Tag, Waypoint};
use waysmith_physics::{Base, Setting, World};

use super::pilot::{self, Plan};
use super::{climbs, lifts, repeats};
use crate::Playfield;
use crate::conditions::meeting;
use crate::footing::{Medium, Spot};
use crate::playfield::{Gates, Lift, Trip};

pub(crate) fn spot_of(waypoint: &Waypoint) -> Spot {
    let medium = match (waypoint.has(&Tag::Ladder), waypoint.has(&Tag::Water)) {
        (true, _) => Medium::Ladder,
        (false, true) => Medium::Submerged,
        (false, false) => Medium::Ground,
    };
    Spot { position: waypoint.position, is_low: waypoint.has(&Tag::Crouch), medium }
}

fn states_needed(field: &Playfield, level: &Level, link: &Link) -> Setting {
    let states = |need: &Need| match (need, level.states_needed(need)) {
        (Need::Team { team }, _) => Gates::of_team(*team),
        (_, needed) => needed.and_then(|(device, states)| field.gates.gate_states(device, states)),
    };
    link.needs
        .iter()
        .filter_map(states)
        .fold(Setting::EMPTY, |all, (gate, states)| all.with(gate, states).unwrap_or(all))
}

fn trip_of<'a>(field: &'a Playfield, link: &Link, needed: &Setting) -> Option<(&'a Lift, &'a Trip)> {
    let ride = link.ride.as_ref()?;
    let lift = field.gates.lifts.iter().find(|lift| lift.device == ride.device)?;
    let (_, to) = field.gates.gate_states(ride.device, &[ride.to])?;
    Some((lift, lift.trips.iter().find(|trip| trip.to == to && needed.get(lift.gate) == Some(trip.from))?))
}

/// Plays a link of a level again: in each state that it lists, and with all that it does not name
/// both as at the start and out of the way. True if the player always arrives, by a move of the link's
/// kind, with no more damage than the link states.
pub fn replay(field: &Playfield, level: &Level, link: &Link) -> bool {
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
        let mut choices = needed.entries().iter().flat_map(|(gate, states)| {
            world
                .gate(*gate)
                .each()
                .filter(move |state| state & states != 0)
                .map(|state| world.with(*gate, state))
        });
        works(&world) && choices.all(|choice| choice.is_some_and(|world| works(&world)))
    };
    [Base::Start, Base::Usual]
        .into_iter()
        .all(|base| meeting(&field.world.based_on(base), &needed).is_some_and(in_each_state))
}

/// The way of the feet on a link, in parts that teleports divide.
pub(crate) fn trail_of(field: &Playfield, level: &Level, link: &Link) -> Vec<Vec<Vec3>> {
    let (from, to) = (spot_of(level.waypoint(link.from)), spot_of(level.waypoint(link.to)));
    let needed = states_needed(field, level, link);
    match (trip_of(field, link, &needed), meeting(&field.world, &needed)) {
        (Some((_, trip)), _) => vec![lifts::trail(trip, from.position)],
        (None, Some(world)) if link.kind != LinkKind::Climb => {
            pilot::trail(&world, &from, &to, &Plan::of(link.kind, link.technique))
        }
        _ => vec![vec![from.position, from.position.with_z(to.position.z), to.position]],
    }
}
