//! Ladders as a nav mesh has them: one from each floor that a ladder serves to the next. The level's rung
//! waypoints are grouped into ladders with union-find.

use std::collections::BTreeMap;

use glam::{IVec2, Vec3};
use petgraph::unionfind::UnionFind;
use waysmith_game::Hull;
use waysmith_level::{Ladder, Level, LinkKind, Tag, WaypointId};
use waysmith_sim::GroundProbe;

use super::mesh::MeshBuilder;
use crate::survey::{AXES, NodeId};

/// Landings whose heights differ by less than this are on one floor.
const STOREY: f32 = 48.0;
/// How far from a climber's centre the ladder's wall is looked for.
const WALL_RANGE: f32 = 48.0;

/// A place where players get on or off a ladder.
#[derive(Clone, Copy)]
struct LadderLanding {
    rung: Vec3,
    floor: Vec3,
    patch: u32,
}

pub fn list(
    probe: &GroundProbe,
    mesh: &MeshBuilder,
    level: &Level,
    waypoint_nodes: &[NodeId],
) -> Vec<Ladder> {
    let is_rung = |id: WaypointId| level.waypoint(id).has(&Tag::Ladder);
    let links = level.links.iter().filter(|link| link.kind == LinkKind::Ladder);
    let mut rung_sets = UnionFind::new(level.waypoints.len());
    for link in links.clone().filter(|link| is_rung(link.from) && is_rung(link.to)) {
        rung_sets.union(link.from.index(), link.to.index());
    }

    let mut landings_by_ladder = BTreeMap::<usize, Vec<LadderLanding>>::new();
    for link in links.filter(|link| is_rung(link.from) != is_rung(link.to)) {
        let (rung_id, floor_id) =
            if is_rung(link.from) { (link.from, link.to) } else { (link.to, link.from) };
        let [rung, floor] = [rung_id, floor_id].map(|id| level.waypoint(id).position);
        if let Some(patch) = mesh.last_patch_towards(waypoint_nodes[floor_id.index()], rung) {
            let landings = landings_by_ladder.entry(rung_sets.find(rung_id.index())).or_default();
            landings.push(LadderLanding { rung, floor, patch });
        }
    }

    let mut ladders = Vec::new();
    for mut landings in landings_by_ladder.into_values() {
        landings.sort_by_key(|landing| landing.floor.z as i32);
        landings.dedup_by(|upper, lower| upper.floor.z - lower.floor.z < STOREY);
        ladders.extend(landings.windows(2).map(|pair| ladder_between(probe, pair[0], pair[1])));
    }
    ladders
}

fn ladder_between(probe: &GroundProbe, bottom: LadderLanding, top: LadderLanding) -> Ladder {
    let middle = bottom.rung.midpoint(top.rung).with_z(bottom.floor.z.midpoint(top.floor.z));
    let vector = |axis: IVec2| axis.as_vec2().extend(0.0);
    // A ladder faces away from the nearest wall, or else from its top landing towards its bottom one.
    let likelihood = |axis: &IVec2| {
        let wall = probe.world.sweep(Hull::POINT, middle, vector(*axis) * -WALL_RANGE);
        (((1.0 - wall.fraction) * WALL_RANGE) as i32, (bottom.floor - top.floor).dot(vector(*axis)) as i32)
    };
    let facing = AXES.into_iter().max_by_key(likelihood).unwrap_or(IVec2::X);
    let on_surface = |end: LadderLanding| {
        (end.rung.with_z(end.floor.z) - vector(facing) * probe.standing.half.x).round() + 0.0
    };
    Ladder {
        bottom: on_surface(bottom),
        top: on_surface(top),
        facing: facing.as_i8vec2().into(),
        patches: [bottom.patch, top.patch],
    }
}
