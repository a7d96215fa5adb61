//! Where to wait for a lift.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_4;

use glam::{Vec3, Vec3Swizzles};
use waysmith_map::Bounds;
use waysmith_physics::World;
use waysmith_sim::{Lift, Medium, MoveEffort, Spot, prover};

use crate::survey::{SPACING, Survey};

/// How far from the rider's place a landing may be.
const REACH: Vec3 = Vec3::new(240.0, 240.0, 40.0);

/// The nearest floor that is always there, clear of the lift's path, and one move from being aboard.
pub fn waiting_spot(world: &World, survey: &Survey, lift: &Lift, aboard: &Spot) -> Option<Spot> {
    let Survey { lattice, zones, .. } = survey;
    let mut nodes: Vec<_> = lattice.within(Bounds::around([aboard.position]).grown(REACH)).collect();
    nodes.retain(|id| {
        let node = &lattice[*id];
        let is_inland = node.beside.iter().all(Option::is_some) && node.spot.medium == Medium::Ground;
        let is_steady = zones.needs(*id).entries().iter().all(|(dynamic, _)| {
            !world.meets_dynamic(
                *dynamic,
                !0,
                world.profile.body.hull(false),
                node.spot.position,
                Vec3::NEG_Z * 2.0,
            )
        });
        is_inland && is_steady && lift.is_clear_of(world, &node.spot, SPACING / 2.0)
    });
    let distance = |spot: &Spot| spot.distance(aboard).to_bits();
    nodes.sort_by_key(|id| distance(&lattice[*id].spot));
    // The nearest floor may lie behind the wall of the shaft, so each side gets a try.
    let mut by_side = BTreeMap::new();
    for spot in nodes.into_iter().map(|id| lattice[id].spot) {
        let side = ((spot.position - aboard.position).xy().to_angle() / FRAC_PI_4).round() as i32;
        by_side.entry(side.rem_euclid(8)).or_insert(spot);
    }
    let boards = |spot: Spot| {
        Some((prover::find_move(world, &spot, aboard, None, MoveEffort::Plain)?.kind.is_on_foot(), spot))
    };
    by_side
        .into_values()
        .filter_map(boards)
        .min_by_key(|(is_walk, spot)| (!is_walk, distance(spot)))
        .map(|(_, spot)| spot)
}
