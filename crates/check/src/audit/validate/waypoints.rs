//! Waypoints and links, tried by the reference follower. A link is impossible only if no player could make it either.

use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;
use waysmith_bots::{LoadedPack, can_take};
use waysmith_level::{EdgeMove, GraphEdge};
use waysmith_navgen::inspect::Inspector;
use waysmith_sim::{JumpReach, NodeFit, SimulationSetup, Spot, Tolerance};

use super::{Audit, Obstacle, Passage, Trial};

/// A place that is further aside may lie behind a wall.
const FURTHEST_ASIDE: f32 = 24.0;
/// Those of a jump that a bot is tried with, in seconds.
const DELAYS: [f32; 3] = [0.0, 0.2, 0.5];

pub fn trial(audit: &Audit, chart: &LoadedPack) -> Trial {
    let (field, arena) = (audit.field, SimulationSetup::new(audit.field));
    let leeway = Tolerance {
        horizontal: audit.habits.touch_radius.min(FURTHEST_ASIDE),
        vertical: audit.habits.touch_height,
    };
    let seats: Vec<NodeFit> =
        audit.sketch.stations.par_iter().map(|it| field.fit_node(it.feet, leeway)).collect();
    let passage = |leg: &GraphEdge| match leg.ends.map(|end| seats[end]) {
        [NodeFit::Supported(from), NodeFit::Supported(to)] => passage(audit, chart, &arena, leg, [from, to]),
        _ => Passage::Open,
    };
    let misfit = |(index, seat): (usize, &NodeFit)| match seat {
        NodeFit::Supported(_) => None,
        NodeFit::InAir(_) if field.has_mover_between([audit.feet(index); 2]) => None,
        _ => Some(*seat),
    };
    Trial {
        misfits: seats.iter().enumerate().map(misfit).collect(),
        passages: audit.sketch.legs.par_iter().map(passage).collect(),
    }
}

fn passage(
    audit: &Audit,
    chart: &LoadedPack,
    arena: &SimulationSetup,
    leg: &GraphEdge,
    [from, to]: [Spot; 2],
) -> Passage {
    let (field, stated) = (audit.field, leg.motion);
    let works = |motion: Option<&EdgeMove>| can_take(chart, arena, from, leg.ends, motion);
    if stated.climbs_box || works(None) || field.has_mover_between([from.position, to.position]) {
        return Passage::Open;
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
        return Passage::Needs(motion);
    }
    match Inspector::new(field).best_move(&from, &to).map(|technique| technique.jump_at) {
        None => Passage::Impossible(obstacle(audit, [from, to].map(|end| end.position))),
        Some(Some(at)) if stated.jump_at.is_none() => Passage::Needs(jump(at)),
        Some(_) => Passage::Open,
    }
}

fn obstacle(audit: &Audit, [from, to]: [Vec3; 2]) -> Obstacle {
    let (jump, rise) = (JumpReach::of(audit.source.profile), to.z - from.z);
    let is_walled_at =
        |height: f32| audit.field.has_wall_between(from + Vec3::Z * height, to + Vec3::Z * height);
    if rise > jump.height && from.xy().distance(to.xy()) < 3.0 * rise {
        Obstacle::Ledge(rise)
    } else if rise >= -jump.height && [20.0, 60.0].into_iter().all(is_walled_at) {
        Obstacle::Wall
    } else {
        Obstacle::Other
    }
}
