//! Validation of a graph that another program made. Its nodes are fitted to the map's collision, and its edges
//! are proved with the same simulated movement as a level's links. No survey is needed.

use glam::Vec3;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use petgraph::visit::Dfs;
use rayon::prelude::*;
use waysmith_level::{EdgeMove, GraphEdge, GraphNode, LinkKind, NodeFlag, Technique, WaypointGraph};
use waysmith_sim::{Medium, MoveEffort, NodeFit, Proof, Spot, Tolerance, prover};

use super::inspector::Inspector;
use crate::sight;

impl Inspector<'_> {
    /// Moves each node to where a player would be, and adds the crouch or ladder flag if that spot needs it.
    /// Returns for each node whether there is such a spot.
    pub fn snap_nodes(self, graph: &mut WaypointGraph) -> Vec<bool> {
        let snap = |node: &mut GraphNode| {
            let NodeFit::Supported(spot) = self.map_world.fit_node(node.feet, Tolerance::HAND_PLACED) else {
                return false;
            };
            node.feet = spot.position;
            if spot.is_low {
                node.flags.insert(NodeFlag::Crouch);
            }
            if spot.medium == Medium::Ladder {
                node.flags.insert(NodeFlag::Ladder);
            }
            true
        };
        graph.nodes.par_iter_mut().map(snap).collect()
    }

    /// Reduces a graph that was derived from a nav mesh to what bots can use: the edges that a plain move
    /// proves, and the nodes from which those lead to its largest strongly connected component. Each edge is
    /// given the move that proved it. Ladder edges are kept unproved.
    pub fn keep_proved(self, graph: &mut WaypointGraph) {
        let is_supported = self.snap_nodes(graph);
        graph.retain(|index| is_supported[index]);
        graph.edges = graph.edges.par_iter().filter_map(|edge| self.proved_edge(graph, edge)).collect();

        let reversed = graph.edges.iter().map(|edge| (edge.ends[1] as u32, edge.ends[0] as u32));
        let reversed = DiGraph::<(), ()>::from_edges(reversed);
        let mut search = Dfs::empty(&reversed);
        search.stack = kosaraju_scc(&reversed).into_iter().max_by_key(Vec::len).unwrap_or_default();
        while search.next(&reversed).is_some() {}
        graph.retain(|index| search.discovered.contains(index));
    }

    fn proved_edge(self, graph: &WaypointGraph, edge: &GraphEdge) -> Option<GraphEdge> {
        if edge.motion.climbs_ladder {
            return Some(*edge);
        }
        let [from, to] = edge.ends.map(|end| {
            let node = &graph.nodes[end];
            Spot {
                position: node.feet,
                is_low: node.flags.contains(&NodeFlag::Crouch),
                medium: Medium::Ground,
            }
        });
        let Proof { kind, technique, damage, .. } =
            prover::find_walk_or_move(self.map_world.world(), &from, &to, MoveEffort::Plain)?;
        let motion = EdgeMove {
            jump_at: technique.jump_at,
            crouches: technique.crouch || kind == LinkKind::Crouch,
            stops_first: technique.jump_at.is_some(),
            hurts: damage > 0,
            ..EdgeMove::default()
        };
        Some(GraphEdge { motion, ..*edge })
    }

    /// The technique of the simplest move between two spots that any player can make, in any state of the doors.
    pub fn best_move(self, from: &Spot, to: &Spot) -> Option<Technique> {
        prover::find_walk_or_move(self.map_world.world(), from, to, MoveEffort::AllOut)
            .map(|proof| proof.technique)
    }

    /// The pairs of indices at which players see each other. A player crouches where there is no room to stand.
    pub fn sight_pairs(self, feet: &[Vec3]) -> Vec<[usize; 2]> {
        let world = self.map_world.world();
        let eye = |position: &Vec3| {
            let is_low = !world.fits(world.profile.body.hull(false), *position + Vec3::Z);
            Spot { position: *position, is_low, medium: Medium::Ground }.eye(world)
        };
        let rows = sight::table(world, &Vec::from_iter(feet.iter().map(eye)));
        let mut pairs = Vec::new();
        for (from, ranges) in rows.into_iter().enumerate() {
            for [first, last] in ranges {
                pairs.extend((first.index()..=last.index()).map(|to| [from, to]));
            }
        }
        pairs
    }
}
