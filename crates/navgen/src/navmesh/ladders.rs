//! Ladders as a mesh has them: one from each floor that they serve to the next.

use glam::{IVec2, Vec3};
use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use waysmith_game::Hull;
use waysmith_level::{Ladder, Level, LinkKind, Tag, WaypointId};
use waysmith_sim::GroundProbe;

use super::Mesh;
use crate::survey::{AXES, NodeId};

/// Landings that differ by less are one floor.
const STOREY: f32 = 48.0;
/// How far from a climber's middle the ladder's wall is looked for.
const WALL: f32 = 48.0;

pub fn all(ground_probe: &GroundProbe, mesh: &Mesh, level: &Level, nodes: &[NodeId]) -> Vec<Ladder> {
    let is_rung = |id: WaypointId| level.waypoint(id).has(&Tag::Ladder);
    let links = level.links.iter().filter(|link| link.kind == LinkKind::Ladder);
    let mut ladders = UnionFind::new(level.waypoints.len());
    let along = links.clone().filter(|link| is_rung(link.from) && is_rung(link.to));
    along.for_each(|link| _ = ladders.union(link.from.index(), link.to.index()));
    let landings = links.filter(|link| is_rung(link.from) != is_rung(link.to)).filter_map(|link| {
        let (rung, floor) = if is_rung(link.from) { (link.from, link.to) } else { (link.to, link.from) };
        let (at, feet) = (level.waypoint(rung).position, level.waypoint(floor).position);
        let patch = mesh.last_towards(nodes[floor.index()], at)?;
        Some((ladders.find(rung.index()), Landing { rung: at, feet, patch }))
    });
    let groups = landings.into_group_map().into_iter().sorted_by_key(|(ladder, _)| *ladder);
    let lengths = groups.flat_map(|(_, mut landings)| {
        landings.sort_by_key(|landing| landing.feet.z as i32);
        landings.dedup_by(|upper, lower| upper.feet.z - lower.feet.z < STOREY);
        landings.into_iter().tuple_windows()
    });
    lengths.map(|(foot, head)| length(ground_probe, foot, head)).collect()
}

#[derive(Clone, Copy)]
struct Landing {
    rung: Vec3,
    feet: Vec3,
    patch: u32,
}

fn length(ground_probe: &GroundProbe, foot: Landing, head: Landing) -> Ladder {
    let middle = foot.rung.midpoint(head.rung).with_z(foot.feet.z.midpoint(head.feet.z));
    let way = |axis: IVec2| axis.as_vec2().extend(0.0);
    let likelihood = |axis: &IVec2| {
        let wall = ground_probe.world.sweep(Hull::POINT, middle, way(*axis) * -WALL);
        (((1.0 - wall.fraction) * WALL) as i32, (foot.feet - head.feet).dot(way(*axis)) as i32)
    };
    let facing = AXES.into_iter().max_by_key(likelihood).unwrap_or(IVec2::X);
    let surface = |end: Landing| {
        (end.rung.with_z(end.feet.z) - way(facing) * ground_probe.standing.half.x).round() + 0.0
    };
    Ladder {
        bottom: surface(foot),
        top: surface(head),
        facing: facing.as_i8vec2().into(),
        patches: [foot.patch, head.patch],
    }
}
