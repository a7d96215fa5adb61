//! Waypoints and links, tried by the reference follower. A link is impossible only if no player could make it either.

use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;
use waysmith_bots::{LoadedPack, can_take};
use waysmith_level::{EdgeMove, GraphEdge};
use waysmith_navgen::inspect::JumpReach;
use waysmith_navgen::trials::{
    NodeFit, StandingSpot, Tolerance, best_move, has_mover_between, is_walled, seat,
};
use waysmith_sim::SimulationSetup;

use super::{Audit, Obstacle, Passage, Trial};

/// A place that is further aside may lie behind a wall.
const FURTHEST_ASIDE: f32 = 24.0;
/// Those of a jump that a bot is tried with, in seconds.
const DELAYS: [f32; 3] = [0.0, 0.2, 0.5];

pub fn trial(audit: &Audit, chart: &LoadedPack) -> Trial {
    let (field, arena) = (audit.field, SimulationSetup::new(audit.field));
    let leeway =
        Tolerance { aside: audit.habits.touch_radius.min(FURTHEST_ASIDE), height: audit.habits.touch_height };
    let seats: Vec<NodeFit> =
        audit.sketch.stations.par_iter().map(|it| seat(field, it.feet, leeway)).collect();
    let passage = |leg: &GraphEdge| match leg.ends.map(|end| seats[end]) {
        [NodeFit::Held(from), NodeFit::Held(to)] => passage(audit, chart, &arena, leg, [from, to]),
        _ => Passage::Open,
    };
    let misfit = |(index, seat): (usize, &NodeFit)| match seat {
        NodeFit::Held(_) => None,
        NodeFit::InAir(_) if has_mover_between(field, [audit.feet(index); 2]) => None,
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
    [from, to]: [StandingSpot; 2],
) -> Passage {
    let (field, stated) = (audit.field, leg.motion);
    let works = |motion: Option<&EdgeMove>| can_take(chart, arena, from, leg.ends, motion);
    if stated.climbs_box || works(None) || has_mover_between(field, [from.feet(), to.feet()]) {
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
    match best_move(field, from, to).map(|(_, technique)| technique.jump_at) {
        None => Passage::Impossible(obstacle(audit, [from, to].map(|end| end.feet()))),
        Some(Some(at)) if stated.jump_at.is_none() => Passage::Needs(jump(at)),
        Some(_) => Passage::Open,
    }
}

fn obstacle(audit: &Audit, [from, to]: [Vec3; 2]) -> Obstacle {
    let (jump, rise) = (JumpReach::of(audit.source.profile), to.z - from.z);
    let is_walled_at = |height: f32| is_walled(audit.field, from + Vec3::Z * height, to + Vec3::Z * height);
    if rise > jump.height && from.xy().distance(to.xy()) < 3.0 * rise {
        Obstacle::Ledge(rise)
    } else if rise >= -jump.height && [20.0, 60.0].into_iter().all(is_walled_at) {
        Obstacle::Wall
    } else {
        Obstacle::Other
    }
}
