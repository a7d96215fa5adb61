//! Where a skilled player may get to floor that the bounds on straight jumps rule out: round a corner by air strafing,
//! or far along a steep slope.

use glam::{Vec3, Vec3Swizzles};
use rstar::RTree;
use waysmith_level::WaypointSet;
use waysmith_sim::{JumpReach, StrideFailure};

use super::inspection::Inspection;
use crate::survey::{AXES, SPACING, slope_below};

const LONGEST_SLIDE: f32 = 1600.0;

impl Inspection<'_> {
    /// For each of the two moves, the ledge of the reached floor and the position on `other_floor` that are nearest to
    /// each other, if the move could cover that. What lies between them does not count.
    pub fn skilled_sites(&self, reached: &WaypointSet, other_floor: &[Vec3]) -> Vec<[Vec3; 2]> {
        let (lattice, probe) = (&self.survey.lattice, self.probe());
        let jump = JumpReach::of(&probe.world.profile);
        let others = RTree::bulk_load(other_floor.iter().map(Vec3::to_array).collect());
        let nodes = lattice
            .ids()
            .filter(|id| self.waypoint_of(*id).is_some_and(|it| reached[it.index()]))
            .map(|id| &lattice[id]);
        let edges = nodes.filter(|node| node.boundary_sides().next().is_some());
        let mut pairs = Vec::from_iter(edges.filter_map(|node| {
            Some((node, Vec3::from(*others.nearest_neighbor(node.spot.position.to_array())?)))
        }));
        pairs.retain(|(node, to)| {
            to.z - node.spot.position.z <= jump.height && node.spot.position.distance(*to) <= LONGEST_SLIDE
        });
        pairs.sort_by_key(|(node, to)| node.spot.position.distance(*to).to_bits());

        let corner = pairs
            .iter()
            .take_while(|(node, to)| node.spot.position.distance(*to) <= jump.width)
            .find(|(node, _)| {
                let ahead = |side: usize| node.spot.position.xy() + AXES[side].as_vec2() * SPACING;
                node.boundary_sides()
                    .any(|side| probe.stride(&node.spot, ahead(side)) == Err(StrideFailure::Edge))
            });
        let slide = pairs.iter().find(|(node, _)| {
            node.boundary_sides().any(|side| slope_below(&probe, node.cell_spot(), AXES[side]).is_some())
        });
        corner.into_iter().chain(slide).map(|(node, to)| [node.spot.position, *to]).collect()
    }
}
