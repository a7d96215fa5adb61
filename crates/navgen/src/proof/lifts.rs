//! Rides. The movement tick knows no moving floor, so the rider's box is swept along the way instead.

use glam::Vec3;
use waysmith_level::LinkKind;
use waysmith_map::Placement;
use waysmith_physics::{Base, World};

use super::Proof;
use crate::conditions::{self, Course, GROUND_REACH, holds};
use crate::footing::{Footing, Spot};
use crate::playfield::{Lift, Trip};

/// Whether the player stands on the lift where the trip begins.
pub fn is_aboard(world: &World, lift: &Lift, trip: &Trip, spot: &Spot) -> bool {
    let (hull, down) = (world.profile.body.hull(spot.is_low), Vec3::NEG_Z * GROUND_REACH);
    world.meets_gate(lift.gate, trip.from, hull, spot.position, down)
        && !world.meets_gate(lift.gate, trip.from, hull, spot.position, Vec3::ZERO)
}

/// The rider's feet at each bend of the trip.
pub fn trail(trip: &Trip, feet: Vec3) -> Vec<Vec3> {
    let rider = Placement { origin: feet, ..Placement::IDENTITY };
    trip.path.iter().map(|place| rider.carried(&trip.path[0], place).origin).collect()
}

/// Where the trip ends for a player at the spot, in this very world, if it does no harm.
pub fn ride(world: &World, lift: &Lift, trip: &Trip, from: &Spot) -> Option<Spot> {
    let (hull, trail) = (world.profile.body.hull(from.is_low), trail(trip, from.position));
    let (before, during, after) =
        (world.with(lift.gate, trip.from)?, world.with(lift.gate, 0)?, world.with(lift.gate, trip.to)?);
    let is_clear = |leg: &[Vec3]| {
        // A lift may stop flush with a floor, or sink into it a little.
        let (start, way) = (leg[0] + Vec3::Z * GROUND_REACH, leg[1] - leg[0]);
        let effects = during.effects(hull, start, way);
        !during.sweep(hull, start, way).hit() && !effects.is_lethal() && effects.teleport.is_none()
    };
    (is_aboard(world, lift, trip, from) && holds(&before, from) && trail.windows(2).all(is_clear))
        .then_some(())?;
    Footing::new(&after).spot_below(trail[trail.len() - 1] + Vec3::Z * GROUND_REACH, 2.0 * GROUND_REACH)
}

/// The trip between two waypoints. The player need not end exactly on the second.
pub fn prove(world: &World, lift: &Lift, trip: &Trip, from: &Spot, to: &Spot) -> Option<Proof> {
    let trail = trail(trip, from.position);
    let legs = trail.windows(2).map(|leg| Course::of_player(world, leg[0], leg[1], 0.0, 0.0).space());
    let mut gates: Vec<_> =
        legs.flat_map(|space| world.gates_near(space)).filter(|gate| *gate != lift.gate).collect();
    gates.sort_unstable();
    gates.dedup();
    let arrives = |world: &World| arrives(world, lift, trip, from, to);
    let world = [world.clone(), world.based_on(Base::Clear)].into_iter().find(arrives)?;
    let needs = conditions::needs(&world, &gates, arrives)?.with(lift.gate, trip.from)?;
    Some(Proof::plain(LinkKind::Lift, needs))
}

pub fn arrives(world: &World, lift: &Lift, trip: &Trip, from: &Spot, to: &Spot) -> bool {
    ride(world, lift, trip, from).is_some_and(|end| end.distance(to) <= 16.0)
}
