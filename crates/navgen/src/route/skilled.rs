//! Where a route takes a skilled player's moves.

use glam::{IVec2, Vec3, Vec3Swizzles};
use itertools::Itertools;
use waysmith_physics::World;
use waysmith_sim::{ActionSearch, GroundProbe, InputRun, Medium, Spot, StrideFailure};

use super::ends::RouteEnd;
use super::graph::ClearanceGraph;
use super::moves::PathStep;
use crate::survey::{CellSpot, Ledge, NodeId, SPACING, cell_centre, cells_around};

/// How often one route may go on by such a move.
pub const MAX_MOVES: usize = 8;
/// The ticks for one search, which take about half a second.
const MAX_TICKS: u64 = 1_500_000;
/// The search does not get further in its time.
const RANGE: f32 = 2048.0;
/// How many places it is tried from, and how far apart they are.
const SITES: usize = 6;
const SITE_SPACING: f32 = 256.0;
/// A player who rests this near the goal is there.
const NEAR_ENOUGH: f32 = 48.0;

/// Inputs for the whole of a short route.
pub fn direct(probe: GroundProbe, start: Spot, goal: &RouteEnd) -> Option<InputRun> {
    let is_goal = |feet: Vec3| {
        let offset = goal.nearest(feet) - feet;
        let is_joined = || {
            let spot = probe.spot_below(feet, probe.step);
            spot.and_then(|spot| probe.straight_walk(spot, goal.spot.position.xy())).is_some()
        };
        offset == Vec3::ZERO
            || (goal.zone.is_none()
                && offset.length() <= NEAR_ENOUGH
                && offset.z.abs() <= probe.step
                && is_joined())
    };
    let target = goal.spot.position;
    let is_allowed = |feet: Vec3| feet.distance(target) <= RANGE;
    let search = ActionSearch {
        world: probe.world,
        target,
        is_goal: &is_goal,
        is_allowed: &is_allowed,
        may_sprint: true,
        max_ticks: MAX_TICKS,
    };
    search.run(&[start.position])
}

/// A move from one of the ledges nearest to the goal onto floor that the graph lacks, with that ledge's node and the
/// landing. All of the graph's nodes must be small.
pub fn to_new_floor(
    graph: &ClearanceGraph,
    ledges: &[Ledge],
    goal: &RouteEnd,
    world_at: impl Fn(NodeId) -> World,
) -> Option<(NodeId, PathStep, Spot)> {
    let (probe, target) = (&graph.probe, goal.spot.position);
    let is_drop = |ledge: &&Ledge| {
        let ahead = cell_centre(ledge.from.cell + ledge.direction);
        ledge.direction != IVec2::ZERO && probe.stride(&ledge.from.spot, ahead) == Err(StrideFailure::Edge)
    };
    let by_distance = ledges.iter().filter(|ledge| ledge.from.spot.medium == Medium::Ground);
    let by_distance =
        by_distance.sorted_by_key(|ledge| ledge.from.spot.distance(&goal.spot).to_bits()).collect_vec();
    let mut sites = Vec::<&Ledge>::new();
    for ledge in by_distance.iter().copied().filter(is_drop).chain(by_distance.iter().copied()) {
        if sites.len() < SITES
            && sites.iter().all(|site| site.from.spot.distance(&ledge.from.spot) >= SITE_SPACING)
        {
            sites.push(ledge);
        }
    }
    let landing = |feet: Vec3| probe.spot_below(feet + Vec3::Z, probe.step);
    let is_known = |spot: &Spot| {
        let mut near =
            cells_around(CellSpot::nearest(*spot).cell, 2).flat_map(|cell| graph.lattice.in_cell(cell));
        near.any(|node| graph.lattice[node].spot.distance(spot) < 2.0 * SPACING)
    };
    let is_goal = |feet: Vec3| landing(feet).is_some_and(|spot| !is_known(&spot));
    sites.into_iter().find_map(|site| {
        let is_allowed = |feet: Vec3| feet.distance(site.from.spot.position) <= RANGE;
        let search = ActionSearch {
            world: &world_at(site.node),
            target,
            is_goal: &is_goal,
            is_allowed: &is_allowed,
            may_sprint: true,
            max_ticks: MAX_TICKS,
        };
        let run = search.run(&probe.run_up_starts(&site.from.spot))?;
        let end = landing(run.play(probe.world).last()?.position)?;
        Some((site.node, PathStep::Inputs { ends: [landing(run.start)?, end], run }, end))
    })
}
