//! Rides. The movement tick knows no moving floor, so the rider's box is swept along the way instead.

use glam::Vec3;
use waysmith_level::LinkKind;
use waysmith_map::Placement;
use waysmith_physics::{BaseStates, World};

use super::Proof;
use crate::conditions::{self, GROUND_REACH, SweptPath, holds};
use crate::ground_probe::{GroundProbe, Spot};
use crate::map_world::{Lift, LiftTrip};

/// Whether the player stands on the lift where the trip begins.
pub fn is_aboard(world: &World, lift: &Lift, trip: &LiftTrip, spot: &Spot) -> bool {
    let (hull, down) = (world.profile.body.hull(spot.is_low), Vec3::NEG_Z * GROUND_REACH);
    world.meets_dynamic(lift.dynamic, trip.from, hull, spot.position, down)
        && !world.meets_dynamic(lift.dynamic, trip.from, hull, spot.position, Vec3::ZERO)
}

/// The rider's feet at each bend of the trip.
pub fn trail(trip: &LiftTrip, feet: Vec3) -> Vec<Vec3> {
    let rider = Placement { origin: feet, ..Placement::IDENTITY };
    trip.path.iter().map(|place| rider.carried(&trip.path[0], place).origin).collect()
}

/// Where the trip ends for a player at the spot, in this very world, if it does no harm.
pub fn ride(world: &World, lift: &Lift, trip: &LiftTrip, from: &Spot) -> Option<Spot> {
    let (hull, trail) = (world.profile.body.hull(from.is_low), trail(trip, from.position));
    let (before, during, after) = (
        world.with(lift.dynamic, trip.from)?,
        world.with(lift.dynamic, 0)?,
        world.with(lift.dynamic, trip.to)?,
    );
    let is_clear = |leg: &[Vec3]| {
        // A lift may stop flush with a floor, or sink into it a little.
        let (start, way) = (leg[0] + Vec3::Z * GROUND_REACH, leg[1] - leg[0]);
        let effects = during.effects(hull, start, way);
        !during.sweep(hull, start, way).hit() && !effects.is_lethal() && effects.teleport.is_none()
    };
    (is_aboard(world, lift, trip, from) && holds(&before, from) && trail.windows(2).all(is_clear))
        .then_some(())?;
    GroundProbe::new(&after).spot_below(trail[trail.len() - 1] + Vec3::Z * GROUND_REACH, 2.0 * GROUND_REACH)
}

/// The trip between two waypoints. The player need not end exactly on the second.
pub fn prove(world: &World, lift: &Lift, trip: &LiftTrip, from: &Spot, to: &Spot) -> Option<Proof> {
    let trail = trail(trip, from.position);
    let legs = trail.windows(2).map(|leg| SweptPath::of_player(world, leg[0], leg[1], 0.0, 0.0).space());
    let mut dynamics: Vec<_> = legs
        .flat_map(|space| world.dynamics_near(space))
        .filter(|dynamic| *dynamic != lift.dynamic)
        .collect();
    dynamics.sort_unstable();
    dynamics.dedup();
    let arrives = |world: &World| arrives(world, lift, trip, from, to);
    let world = [world.clone(), world.based_on(BaseStates::Clear)].into_iter().find(arrives)?;
    let needs = conditions::needs(&world, &dynamics, arrives)?.with(lift.dynamic, trip.from)?;
    Some(Proof::plain(LinkKind::Lift, needs))
}

pub fn arrives(world: &World, lift: &Lift, trip: &LiftTrip, from: &Spot, to: &Spot) -> bool {
    ride(world, lift, trip, from).is_some_and(|end| end.distance(to) <= 16.0)
}
