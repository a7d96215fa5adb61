//! A nav mesh's areas and connections. The games' bots steer round obstacles, so a connection fails only if no steering
//! could help.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use waysmith_game::Hull;
use waysmith_level::{EdgeMove, GraphEdge};
use waysmith_packs::nav::{CROUCH, NavArea, Portal};
use waysmith_sim::{JumpReach, NodeFit, Tolerance};

use super::results::{EdgeObstacle, EdgeResult, Validation};
use crate::audit::area_index::AreaIndex;
use crate::audit::graph::Audit;

/// Meshes are made with a thin probe, so their areas reach up to walls.
const FIT_TOLERANCE: Tolerance = Tolerance { horizontal: 24.0, vertical: 48.0 };
/// An area's edge may be this much higher or lower than the floor there.
const HEIGHT_SLACK: f32 = 18.0;

pub fn validate(audit: &Audit, mesh: &AreaIndex) -> Validation {
    let fits: Vec<NodeFit> = mesh.areas.par_iter().map(|area| best_fit(audit, area)).collect();
    let edge_result = |edge: &GraphEdge| match edge.ends.map(|end| fits[end]) {
        [NodeFit::Supported(_), NodeFit::Supported(to)]
            if !edge.motion.climbs_ladder && !edge.motion.is_off_mesh =>
        {
            match obstacle(audit, mesh, edge) {
                Some(obstacle) => EdgeResult::Impossible(obstacle),
                None if to.is_low && mesh.areas[edge.ends[1]].attributes & CROUCH == 0 => {
                    EdgeResult::Needs(EdgeMove { crouches: true, ..edge.motion })
                }
                None => EdgeResult::Open,
            }
        }
        _ => EdgeResult::Open,
    };
    // A slit may have room for a player at a place that was not tried.
    let misplacement = |(fit, area): (&NodeFit, &&NavArea)| match fit {
        NodeFit::Supported(_) => None,
        NodeFit::InSolid
            if audit.map_world.world().fits(Hull::new(8.0, 16.0), area.centre() + Vec3::Z * HEIGHT_SLACK) =>
        {
            None
        }
        _ => Some(*fit),
    };
    Validation {
        edges: audit.graph.edges.par_iter().map(edge_result).collect(),
        misplaced: fits.iter().zip(&mesh.areas).map(misplacement).collect(),
    }
}

fn obstacle(audit: &Audit, mesh: &AreaIndex, edge: &GraphEdge) -> Option<EdgeObstacle> {
    let Portal { ends: [near, far], outwards, width } = mesh.crossing(edge.ends);
    let ([from, to], jump) = (edge.ends.map(|end| mesh.areas[end]), JumpReach::of(audit.input.profile));
    let lanes = [0.0, -0.25, 0.25, -0.45, 0.45].map(|share| {
        let aside = outwards.perp() * width * share;
        [from.nearest(near.xy() + aside - outwards * 8.0), to.nearest(far.xy() + aside + outwards * 8.0)]
    });
    let rise = lanes.iter().map(|[a, b]| b.z - a.z).fold(far.z - near.z, f32::min);
    let is_shut = |[a, b]: &[Vec3; 2]| {
        [20.0, 34.0, 66.0].into_iter().all(|height| {
            let z = a.z.max(b.z) + height;
            audit.map_world.has_wall_between(a.with_z(z), b.with_z(z))
        })
    };
    let is_afloat =
        || audit.map_world.world().is_in_liquid(near + Vec3::Z * audit.map_world.player().crouched_height);
    let obstacle = if rise > jump.height + HEIGHT_SLACK && !is_afloat() {
        EdgeObstacle::Ledge(rise)
    } else {
        // Areas that lie apart or meet at a corner have no one line between them.
        let is_open_across =
            || (width == 0.0 || near.xy() != far.xy()) && !is_shut(&[from.centre(), to.centre()]);
        if !lanes.iter().all(is_shut) || is_open_across() {
            return None;
        }
        EdgeObstacle::Wall
    };
    (!audit.map_world.has_mover_between([near, far])).then_some(obstacle)
}

/// The best fit of a player at its middle and at four more places.
fn best_fit(audit: &Audit, area: &NavArea) -> NodeFit {
    let [min, max] = area.corners();
    let shares = [[0.5, 0.5], [0.2, 0.2], [0.8, 0.8], [0.2, 0.8], [0.8, 0.2]].map(Vec2::from);
    let mut best = NodeFit::InSolid;
    for share in shares {
        match (audit.map_world.fit_node(area.nearest(min + (max - min) * share), FIT_TOLERANCE), best) {
            (NodeFit::Supported(spot), _) if !spot.is_low => return NodeFit::Supported(spot),
            (held @ NodeFit::Supported(_), _) | (held @ NodeFit::InAir(_), NodeFit::InSolid) => best = held,
            _ => {}
        }
    }
    best
}
