//! Waypoints and links, tried by a simulated bot of their program. A link is impossible only if no player could make it either.

use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;
use waysmith_bots::{LoadedPack, can_take};
use waysmith_level::{EdgeMove, GraphEdge};
use waysmith_navgen::inspect::Inspector;
use waysmith_sim::{JumpReach, NodeFit, SimulationSetup, Spot, Tolerance};

use super::results::{EdgeObstacle, EdgeResult, Validation};
use crate::audit::graph::Audit;

/// A place that is further aside may lie behind a wall.
const MAX_SIDEWAYS: f32 = 24.0;
/// The delays before a jump that are tried, in seconds.
const DELAYS: [f32; 3] = [0.0, 0.2, 0.5];

pub fn validate(audit: &Audit, loaded: &LoadedPack) -> Validation {
    let (map_world, setup) = (audit.map_world, SimulationSetup::new(audit.map_world));
    let tolerance = Tolerance {
        horizontal: audit.bot_params.touch_radius.min(MAX_SIDEWAYS),
        vertical: audit.bot_params.touch_height,
    };
    let fits: Vec<NodeFit> =
        audit.graph.nodes.par_iter().map(|it| map_world.fit_node(it.feet, tolerance)).collect();
    let edge_result = |edge: &GraphEdge| match edge.ends.map(|end| fits[end]) {
        [NodeFit::Supported(from), NodeFit::Supported(to)] => {
            edge_result(audit, loaded, &setup, edge, [from, to])
        }
        _ => EdgeResult::Open,
    };
    let is_passed = passed_nodes(audit, &fits, tolerance);
    let misplacement = |(index, fit): (usize, &NodeFit)| match fit {
        NodeFit::Supported(_) => None,
        _ if is_passed[index] => None,
        NodeFit::InAir(_) if map_world.has_mover_between([audit.feet(index); 2]) => None,
        _ => Some(*fit),
    };
    Validation {
        misplaced: fits.iter().enumerate().map(misplacement).collect(),
        edges: audit.graph.edges.par_iter().map(edge_result).collect(),
    }
}

/// For each node, whether bots jump or are carried off where they touch it, so that nobody need be able to stand at it.
fn passed_nodes(audit: &Audit, fits: &[NodeFit], tolerance: Tolerance) -> Vec<bool> {
    let mut is_take_off = vec![false; fits.len()];
    for edge in audit.graph.edges.iter().filter(|edge| edge.motion.jump_at.is_some()) {
        is_take_off[edge.ends[0]] = true;
    }
    let mut is_passed = vec![false; fits.len()];
    for [from, to] in audit.graph.edges.iter().map(|edge| edge.ends) {
        if is_passed[to] || matches!(fits[to], NodeFit::Supported(_)) {
            continue;
        }
        let (start, end) = (audit.feet(from), audit.feet(to));
        let touch = end.xy().move_towards(start.xy(), audit.bot_params.touch_radius).extend(end.z);
        let has_floor = || matches!(audit.map_world.fit_node(touch, tolerance), NodeFit::Supported(_));
        is_passed[to] = audit.map_world.carries_off(touch) || (is_take_off[to] && has_floor());
    }
    is_passed
}

fn edge_result(
    audit: &Audit,
    loaded: &LoadedPack,
    setup: &SimulationSetup,
    edge: &GraphEdge,
    [from, to]: [Spot; 2],
) -> EdgeResult {
    let (map_world, stated) = (audit.map_world, edge.motion);
    let works = |motion: Option<&EdgeMove>| can_take(loaded, setup, from, edge.ends, motion);
    // From inside a teleport or a jump pad, the map does the moving, so nobody arrives at a waypoint there.
    let waist = Vec3::Z * audit.input.profile.body.standing_height / 2.0;
    if stated.climbs_box
        || works(None)
        || map_world.carries_off(audit.feet(edge.ends[0]))
        || (map_world.carries_off(to.position)
            && !map_world.has_wall_between(from.position + waist, to.position + waist))
        || map_world.has_mover_between([from.position, to.position])
    {
        return EdgeResult::Open;
    }
    let plain = EdgeMove { jump_at: None, crouches: false, climbs_ladder: false, ..stated };
    let jump = |at: f32| EdgeMove { jump_at: Some(at), ..plain };
    let is_at_ladder = from.is_on_ladder() || to.is_on_ladder();
    let others = [plain, EdgeMove { crouches: true, ..plain }].into_iter();
    let others = is_at_ladder.then_some(EdgeMove { climbs_ladder: true, ..plain }).into_iter().chain(others);
    // RCBot2 has no delays.
    let delays = if audit.pack.has_timed_jumps() { &DELAYS[..] } else { &DELAYS[..1] };
    let mut others = others.chain(delays.iter().copied().map(jump));
    if let Some(motion) = others.find(|motion| *motion != stated && works(Some(motion))) {
        return EdgeResult::Needs(motion);
    }
    match Inspector::new(map_world).best_move(&from, &to).map(|technique| technique.jump_at) {
        None => EdgeResult::Impossible(obstacle(audit, [from, to].map(|end| end.position))),
        Some(Some(at)) if stated.jump_at.is_none() => EdgeResult::Needs(jump(at)),
        Some(_) => EdgeResult::Open,
    }
}

fn obstacle(audit: &Audit, [from, to]: [Vec3; 2]) -> EdgeObstacle {
    let (jump, rise) = (JumpReach::of(audit.input.profile), to.z - from.z);
    let is_walled_at =
        |height: f32| audit.map_world.has_wall_between(from + Vec3::Z * height, to + Vec3::Z * height);
    if rise > jump.height && from.xy().distance(to.xy()) < 3.0 * rise {
        EdgeObstacle::Ledge(rise)
    } else if rise >= -jump.height && [20.0, 60.0].into_iter().all(is_walled_at) {
        EdgeObstacle::Wall
    } else {
        EdgeObstacle::Other
    }
}
