//! The repaired graph while it is being put together.

use glam::{Vec3, Vec3Swizzles};
use itertools::Itertools;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use waysmith_level::{GraphEdge, GraphNode, NodeFlag, WaypointGraph};

use crate::audit::components::{Components, Connectivity};

/// A generated waypoint this near to an original one, horizontally and vertically, is merged with it.
const SAME_WAYPOINT: [f32; 2] = [9.0, 40.0];
/// The waypoint of an objective or a tactical spot is left out if an original one for the same job is this near.
const SAME_SPOT: f32 = 256.0;

/// Whether an original waypoint does the job in the game mode that a generated one is for.
fn has_same_role(own: &GraphNode, generated: &GraphNode) -> bool {
    use NodeFlag::{
        BombDispenser, Camper, FirstTeam, Flag, MachineGun, Point, Resupply, Route, SecondTeam, Sentry,
        Sniper, TeleporterEntrance, TeleporterExit,
    };
    let roles = [
        BombDispenser,
        Camper,
        Flag,
        MachineGun,
        Point,
        Resupply,
        Route,
        Sentry,
        Sniper,
        TeleporterEntrance,
        TeleporterExit,
    ];
    let is_for_other_team = [FirstTeam, SecondTeam]
        .iter()
        .any(|team| own.flags.contains(team) && !generated.flags.contains(team));
    own.objective == generated.objective
        && !is_for_other_team
        && roles.iter().any(|role| own.flags.contains(role) && generated.flags.contains(role))
}

pub struct RepairBuilder {
    /// For each node, its id in the original file and in the generated one.
    pub points: Vec<[Option<u32>; 2]>,
    pub graph: WaypointGraph,
}

impl RepairBuilder {
    pub fn add(&mut self, filling: &WaypointGraph, index: usize) -> usize {
        self.points.push([None, Some(filling.nodes[index].id)]);
        self.graph.nodes.push(filling.nodes[index].clone());
        self.points.len() - 1
    }

    pub fn fill_waypoints(&mut self, filling: &WaypointGraph) {
        let own = self
            .graph
            .nodes
            .iter()
            .enumerate()
            .map(|(index, it)| GeomWithData::new(it.feet.to_array(), index));
        let (own, [aside, height]) = (RTree::bulk_load(own.collect()), SAME_WAYPOINT);
        let mut exits = vec![0; filling.nodes.len()];
        for edge in &filling.edges {
            exits[edge.ends[0]] += 1;
        }
        let place = |index: usize| {
            let feet = filling.nodes[index].feet;
            let mut around = own.locate_within_distance(feet.into(), SAME_SPOT * SAME_SPOT);
            let is_twin = |own: usize| has_same_role(&self.graph.nodes[own], &filling.nodes[index]);
            if exits[index] == 1 && around.any(|it| is_twin(it.data)) {
                return None;
            }
            let near = own.locate_within_distance(feet.into(), height * height);
            let near = near.map(|it| ((Vec3::from(*it.geom()) - feet).xy().length(), it.data));
            let free = near.filter(|(distance, own)| *distance <= aside && self.points[*own][1].is_none());
            let Some((_, own)) = free.min_by_key(|(distance, own)| (distance.to_bits(), *own)) else {
                return Some(self.add(filling, index));
            };
            self.points[own][1] = Some(filling.nodes[index].id);
            Some(own)
        };
        let places = (0..filling.nodes.len()).map(place).collect_vec();
        self.graph.edges.extend(filling.edges.iter().filter_map(|edge| {
            Some(GraphEdge { ends: [places[edge.ends[0]]?, places[edge.ends[1]]?], ..*edge })
        }));
    }

    /// Drops duplicate links, and the original graph's islands. Waypoints in a trap go too, since bots roam to any; areas stay.
    pub fn prune(&mut self, starts: Vec<usize>, keeps_traps: bool) {
        self.graph.edges = self.graph.edges.iter().copied().unique_by(|edge| edge.ends).collect();
        let count = self.points.len();
        let is_generated = |index: &usize| self.points[*index][1].is_some();
        let parts = Components::new(count, self.graph.edges.iter().map(|edge| edge.ends));
        let connectivity = parts.connectivity((0..count).filter(is_generated).chain(starts.iter().copied()));
        let is_kept = Vec::from_iter((0..count).map(|index| {
            is_generated(&index)
                || starts.contains(&index)
                || connectivity[index] == Connectivity::Joined
                || (keeps_traps && connectivity[index] == Connectivity::Trap)
        }));
        self.graph.retain(|index| is_kept[index]);
        self.points =
            self.points.iter().zip(is_kept).filter_map(|(ids, is_kept)| is_kept.then_some(*ids)).collect();
    }
}
