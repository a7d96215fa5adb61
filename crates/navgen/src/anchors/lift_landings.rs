//! Lift landings: where a player waits for a lift, at each end of a ride.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_4;

use glam::{Vec3, Vec3Swizzles};
use waysmith_map::Bounds;
use waysmith_physics::World;
use waysmith_sim::{Lift, Medium, MoveEffort, Spot, prover};

use crate::survey::{NodeId, SPACING, Survey};

/// How far from the rider's spot a landing may be.
const REACH: Vec3 = Vec3::new(240.0, 240.0, 40.0);

/// The nearest static floor that is clear of the lift's path and one move from the spot `aboard`. Floor from
/// which that move is a walk comes first.
pub fn landing(world: &World, survey: &Survey, lift: &Lift, aboard: &Spot) -> Option<Spot> {
    let Survey { lattice, zones, .. } = survey;
    let hull = world.profile.body.hull(false);
    let is_suitable = |id: &NodeId| {
        let node = &lattice[*id];
        let is_interior = node.adjacent.iter().all(Option::is_some) && node.spot.medium == Medium::Ground;
        let is_on_mover = zones.needs(*id).entries().iter().any(|(dynamic, _)| {
            world.meets_dynamic(*dynamic, !0, hull, node.spot.position, Vec3::NEG_Z * 2.0)
        });
        is_interior && !is_on_mover && lift.is_clear_of(world, &node.spot, SPACING / 2.0)
    };
    let distance = |spot: &Spot| spot.distance(aboard).to_bits();
    let mut nodes: Vec<NodeId> =
        lattice.within(Bounds::around([aboard.position]).grown(REACH)).filter(is_suitable).collect();
    nodes.sort_by_key(|id| distance(&lattice[*id].spot));

    // The nearest floor may be behind the wall of the shaft, so the nearest in each octant is tried.
    let mut by_octant = BTreeMap::new();
    for spot in nodes.into_iter().map(|id| lattice[id].spot) {
        let octant = ((spot.position - aboard.position).xy().to_angle() / FRAC_PI_4).round() as i32;
        by_octant.entry(octant.rem_euclid(8)).or_insert(spot);
    }
    by_octant
        .into_values()
        .filter_map(|spot| {
            Some((spot, prover::find_move(world, &spot, aboard, None, MoveEffort::Plain)?.kind))
        })
        .min_by_key(|(spot, kind)| (!kind.is_on_foot(), distance(spot)))
        .map(|(spot, _)| spot)
}
