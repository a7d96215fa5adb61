//! A watershed over the lattice: the roomiest floor is shared out first, so two waypoints' shares
//! meet where the way between them is narrowest.

use std::collections::VecDeque;

use rstar::RTree;
use rstar::primitives::GeomWithData;
use waysmith_level::Level;

use super::Ground;
use super::merge::Regions;
use crate::sparsify::AMPLE;
use crate::survey::{NodeId, SPACING};

const NOBODY: u32 = u32::MAX;

/// For each node of the floor, the index of its waypoint.
pub fn owners(level: &Level, ground: Ground) -> Vec<u32> {
    let (lattice, zones) = (&ground.survey.lattice, &ground.survey.zones);
    // Depth 0 is for the steps across a gate's edge, which come last of all.
    let depth = |node: NodeId| 1 + (ground.thinned.clearance.at(node) / SPACING) as usize;
    let mut queues: Vec<VecDeque<(NodeId, u32)>> = vec![VecDeque::new(); 2 + (AMPLE / SPACING) as usize];
    let mut owners = vec![NOBODY; lattice.nodes.len()];
    for (node, waypoint) in ground.nodes.iter().zip(0..) {
        owners[node.index()] = waypoint;
        queues[depth(*node)].push_back((*node, waypoint));
    }
    while let Some((node, owner)) = queues.iter_mut().rev().find_map(VecDeque::pop_front) {
        if owners[node.index()] == NOBODY {
            owners[node.index()] = owner;
        } else if owners[node.index()] != owner {
            continue;
        }
        for next in lattice[node].neighbours() {
            if owners[next.index()] == NOBODY && zones.are_alike(node, next) {
                owners[next.index()] = owner;
                queues[depth(next).min(depth(node))].push_back((next, owner));
            } else if owners[next.index()] == NOBODY {
                queues[0].push_back((next, owner));
            }
        }
    }

    let points =
        level.waypoints.iter().zip(0..).map(|(at, id)| GeomWithData::new(at.position.to_array(), id));
    let index: RTree<GeomWithData<[f32; 3], u32>> = RTree::bulk_load(points.collect());
    for node in &ground.thinned.floor {
        if owners[node.index()] == NOBODY {
            owners[node.index()] =
                index.nearest_neighbor(lattice[*node].spot.position.to_array()).map_or(0, |at| at.data);
        }
    }
    owners
}

/// Tells the regions how large each share is, and how long its borders are.
pub fn measure(ground: Ground, owners: &[u32], regions: &mut Regions) {
    let lattice = &ground.survey.lattice;
    for (node, &owner) in lattice.ids().zip(owners).filter(|(_, owner)| **owner != NOBODY) {
        regions.add_floor(owner as usize, ground.thinned.clearance.at(node));
        for other in
            lattice[node].neighbours().map(|next| owners[next.index()]).filter(|other| *other < owner)
        {
            regions.add_border(owner as usize, other as usize, ground.thinned.clearance.at(node));
        }
    }
}
