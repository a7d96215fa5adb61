//! A marker-based watershed on the distance field, with the waypoints as markers and a bucket queue. The floor
//! with the most clearance is flooded first, so two basins meet where the passage between them is narrowest.

use std::collections::VecDeque;

use rstar::RTree;
use rstar::primitives::GeomWithData;
use waysmith_level::Level;

use super::merge::RegionGraph;
use crate::floor_view::FloorView;
use crate::sparsify::MAX_CLEARANCE;
use crate::survey::{NodeId, SPACING};

const NO_BASIN: u32 = u32::MAX;

/// For each lattice node, the index of the waypoint whose basin it is in. Every reached node has one.
pub fn basins(level: &Level, floor: FloorView) -> Vec<u32> {
    let (lattice, zones) = (&floor.survey.lattice, &floor.survey.zones);
    // Higher priorities go first. Priority 0 is for the steps from one zone into another.
    let priority = |node: NodeId| 1 + (floor.clearance.at(node) / SPACING) as usize;
    let mut queues: Vec<VecDeque<(NodeId, u32)>> =
        vec![VecDeque::new(); 2 + (MAX_CLEARANCE / SPACING) as usize];
    let mut basins = vec![NO_BASIN; lattice.nodes.len()];
    for (node, waypoint) in floor.waypoint_nodes.iter().zip(0..) {
        basins[node.index()] = waypoint;
        queues[priority(*node)].push_back((*node, waypoint));
    }
    while let Some((node, basin)) = queues.iter_mut().rev().find_map(VecDeque::pop_front) {
        if basins[node.index()] == NO_BASIN {
            basins[node.index()] = basin;
        } else if basins[node.index()] != basin {
            continue;
        }
        for next in lattice[node].neighbours() {
            if basins[next.index()] != NO_BASIN {
                continue;
            }
            if zones.have_same_needs(node, next) {
                basins[next.index()] = basin;
                queues[priority(next).min(priority(node))].push_back((next, basin));
            } else {
                queues[0].push_back((next, basin));
            }
        }
    }
    assign_islands(level, floor, &mut basins);
    basins
}

/// Gives the reached floor from which no waypoint can be walked to the basin of the nearest waypoint.
fn assign_islands(level: &Level, floor: FloorView, basins: &mut [u32]) {
    let waypoints =
        level.waypoints.iter().zip(0..).map(|(at, id)| GeomWithData::new(at.position.to_array(), id));
    let tree: RTree<GeomWithData<[f32; 3], u32>> = RTree::bulk_load(waypoints.collect());
    for node in floor.reached {
        if basins[node.index()] == NO_BASIN {
            let position = floor.survey.lattice[*node].spot.position;
            basins[node.index()] =
                tree.nearest_neighbor(position.to_array()).map_or(0, |nearest| nearest.data);
        }
    }
}

/// Adds the size of each basin and the lengths of its borders to the region graph.
pub fn measure(floor: FloorView, basins: &[u32], regions: &mut RegionGraph) {
    let lattice = &floor.survey.lattice;
    for (node, &basin) in lattice.ids().zip(basins).filter(|(_, basin)| **basin != NO_BASIN) {
        let clearance = floor.clearance.at(node);
        regions.add_node(basin as usize, clearance);
        for other in
            lattice[node].neighbours().map(|next| basins[next.index()]).filter(|other| *other < basin)
        {
            regions.add_border(basin as usize, other as usize, clearance);
        }
    }
}
