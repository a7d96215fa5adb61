//! Rides on lifts. The movement tick has no moving floors, so the rider's hull is swept along the lift's path.

use glam::Vec3;
use waysmith_level::LinkKind;
use waysmith_physics::{BaseStates, World};

use super::proof::Proof;
use crate::dynamic_states;
use crate::ground_probe::GroundProbe;
use crate::map_world::{Lift, LiftTrip};
use crate::spot::{GROUND_REACH, Spot};
use crate::swept_path::SweptPath;

/// How far from its second waypoint a ride may end.
const ARRIVAL_TOLERANCE: f32 = 16.0;

/// Whether a player at the spot stands on the lift where the trip begins.
pub fn is_aboard(world: &World, lift: &Lift, trip: &LiftTrip, spot: &Spot) -> bool {
    let (hull, down) = (world.profile.body.hull(spot.is_low), Vec3::NEG_Z * GROUND_REACH);
    world.meets_dynamic(lift.dynamic, trip.from, hull, spot.position, down)
        && !world.meets_dynamic(lift.dynamic, trip.from, hull, spot.position, Vec3::ZERO)
}

/// Where the trip takes a player who stands at `from`, with all other entities as `world` has them.
/// `None` if the player is not aboard, or is blocked, killed or teleported on the way.
pub fn ride_end(world: &World, lift: &Lift, trip: &LiftTrip, from: &Spot) -> Option<Spot> {
    let hull = world.profile.body.hull(from.is_low);
    let path = trip.rider_path(from.position);
    let before = world.with(lift.dynamic, trip.from)?;
    let without_lift = world.with(lift.dynamic, 0)?;
    let after = world.with(lift.dynamic, trip.to)?;
    let is_clear = |segment: &[Vec3]| {
        // A lift may stop flush with a floor, or sink into it a little.
        let (start, delta) = (segment[0] + Vec3::Z * GROUND_REACH, segment[1] - segment[0]);
        let effects = without_lift.effects(hull, start, delta);
        !without_lift.sweep(hull, start, delta).hit() && !effects.is_lethal() && effects.teleport.is_none()
    };
    if !is_aboard(world, lift, trip, from) || !from.is_stable(&before) || !path.windows(2).all(is_clear) {
        return None;
    }
    GroundProbe::new(&after).spot_below(path[path.len() - 1] + Vec3::Z * GROUND_REACH, 2.0 * GROUND_REACH)
}

/// Checks that the trip takes a player from one spot to near the other, and finds the states that it needs.
pub fn verify_ride(world: &World, lift: &Lift, trip: &LiftTrip, from: &Spot, to: &Spot) -> Option<Proof> {
    let mut dynamics: Vec<_> = trip
        .rider_path(from.position)
        .windows(2)
        .map(|segment| SweptPath::of_player(world, segment[0], segment[1], 0.0, 0.0).space())
        .flat_map(|space| world.dynamics_near(space))
        .filter(|dynamic| *dynamic != lift.dynamic)
        .collect();
    dynamics.sort_unstable();
    dynamics.dedup();
    let arrives = |world: &World| arrives(world, lift, trip, from, to);
    let world = [world.clone(), world.based_on(BaseStates::Clear)].into_iter().find(arrives)?;
    let needs = dynamic_states::required(&world, &dynamics, arrives)?.with(lift.dynamic, trip.from)?;
    Some(Proof::plain(LinkKind::Lift, needs))
}

pub(super) fn arrives(world: &World, lift: &Lift, trip: &LiftTrip, from: &Spot, to: &Spot) -> bool {
    ride_end(world, lift, trip, from).is_some_and(|end| end.distance(to) <= ARRIVAL_TOLERANCE)
}
