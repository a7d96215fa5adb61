//! Pits: floor that players can neither leave nor die on.
//!
//! This works on the lattice, since waypoints leave out small places and know nothing of dying. A backward
//! search marks every node from which a player escapes, and the connected components of the rest are pits.
//! Every link candidate out of a pit is optimistically assumed to work, but the move into it must be proved.

use glam::Vec3;
use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;
use waysmith_level::WaypointId;
use waysmith_physics::BaseStates;

use super::inspection::Inspection;
use crate::survey::{LinkCandidate, NodeId, StraightFall, falls_from, is_survivable};

/// How many candidates into one pit are tried.
const MAX_TRIES: usize = 64;
/// A move that is no longer than this is a step over the edge, which shows a mapper the entry best.
const STEP_OFF: f32 = 48.0;

/// Floor that players can neither leave nor die on.
#[derive(Clone, Debug)]
pub struct Pit {
    /// The positions of all its lattice nodes.
    pub floor: Vec<Vec3>,
    /// The waypoint of the floor that players come from.
    pub waypoint: WaypointId,
    /// Where they leave that floor, and where they land.
    pub entry: [Vec3; 2],
    /// A teleport or a push trigger takes them there.
    pub is_by_trigger: bool,
}

impl Inspection<'_> {
    /// Finds the pits, from which no waypoint that `is_safe` can be reached. `distance` says how far players
    /// travel to a waypoint, if they reach it, and each pit is given its nearest entry.
    pub fn pits(
        &self,
        is_safe: impl Fn(WaypointId) -> bool,
        distance: impl Fn(WaypointId) -> Option<f32>,
    ) -> Vec<Pit> {
        let mut search = EscapeSearch::new(self, is_safe);
        let trapped = search.trapped_nodes();
        search
            .components(trapped)
            // On or under something that moves, players are moved or crushed.
            .filter(|nodes| nodes.iter().any(|node| self.survey.zones.is_unconditional(*node)))
            .sorted()
            .filter_map(|nodes| search.pit_with_entry(&nodes, &distance))
            .collect()
    }

    /// Whether a player can die on the floor of some waypoints, or be moved away from it.
    pub fn can_die_or_be_moved_near(&self, is_among: impl Fn(WaypointId) -> bool) -> bool {
        let mut nodes =
            self.survey.lattice.ids().filter(|node| self.waypoint_of(*node).is_some_and(&is_among));
        nodes.any(|node| self.can_die_or_be_moved(node))
    }

    /// Whether a player can die at the node or beside it, or be moved from there, in any state of the map.
    /// Floor under the terrain counts too, since being out of bounds is reported as another fault.
    fn can_die_or_be_moved(&self, node: NodeId) -> bool {
        let probe = self.probe();
        let (world, node) = (probe.world, &self.survey.lattice[node]);
        let feet = node.spot.position;
        let every_state = world.based_on(BaseStates::Every);
        let meets_trigger = |from: Vec3, to: Vec3| {
            let effects = every_state.effects(probe.standing, from, to - from);
            effects.damage_rate > 0.0 || probe.is_displaced_by(&effects)
        };
        let is_fatal = |fall: StraightFall| {
            meets_trigger(fall.start, fall.landing.position)
                || fall.is_endless()
                || probe.spot(fall.landing).is_some_and(|spot| !is_survivable(&probe, &spot, fall.depth()))
        };
        let is_on_a_lift = self.survey.rides.iter().any(|ride| ride.ends[0].distance(&node.spot) < 32.0);
        is_on_a_lift
            || world.is_in_liquid(feet + Vec3::Z * world.profile.body.crouched_eye)
            || world.is_under_terrain(feet + Vec3::Z)
            || meets_trigger(feet, feet + Vec3::Z * probe.step)
            || node.boundary_sides().flat_map(|side| falls_from(&probe, node, side)).any(is_fatal)
    }
}

struct EscapeSearch<'a> {
    inspection: &'a Inspection<'a>,
    /// For each node, whether a player is known to get from there to safety or to die.
    escapes: Vec<bool>,
    /// The candidates that end at each node, except those between two safe nodes.
    incoming: FxHashMap<NodeId, Vec<&'a LinkCandidate<NodeId>>>,
}

impl<'a> EscapeSearch<'a> {
    fn new(inspection: &'a Inspection<'a>, is_safe: impl Fn(WaypointId) -> bool) -> Self {
        let survey = &inspection.survey;
        let escapes = Vec::from_iter(
            survey.lattice.ids().map(|node| inspection.waypoint_of(node).is_some_and(&is_safe)),
        );
        let mut incoming: FxHashMap<NodeId, Vec<_>> = FxHashMap::default();
        for candidate in &survey.candidates {
            if !escapes[candidate.from.index()] || !escapes[candidate.to.index()] {
                incoming.entry(candidate.to).or_default().push(candidate);
            }
        }
        Self { inspection, escapes, incoming }
    }

    fn predecessors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let by_candidate = self.incoming.get(&node).into_iter().flatten().map(|candidate| candidate.from);
        by_candidate.chain(self.inspection.survey.lattice[node].neighbours())
    }

    /// Marks some nodes as escaping, and all that lead to them.
    fn mark_escaping(&mut self, mut open: Vec<NodeId>) {
        let mut escapes = std::mem::take(&mut self.escapes);
        while let Some(node) = open.pop() {
            escapes[node.index()] = true;
            for before in self.predecessors(node) {
                if !escapes[before.index()] {
                    escapes[before.index()] = true;
                    open.push(before);
                }
            }
        }
        self.escapes = escapes;
    }

    fn trapped_nodes(&mut self) -> Vec<NodeId> {
        let lattice = &self.inspection.survey.lattice;
        let mut undecided = lattice.ids().filter(|node| !self.escapes[node.index()]).collect_vec();
        let neighbours = undecided.iter().flat_map(|node| lattice[*node].neighbours());
        let safe_border = self
            .incoming
            .keys()
            .copied()
            .chain(neighbours)
            .filter(|node| self.escapes[node.index()])
            .collect();
        self.mark_escaping(safe_border);
        for &node in &undecided {
            if !self.escapes[node.index()] && self.inspection.can_die_or_be_moved(node) {
                self.mark_escaping(vec![node]);
            }
        }
        undecided.retain(|node| !self.escapes[node.index()]);
        undecided
    }

    /// The weakly connected components of the trapped nodes, in no particular order.
    fn components(&self, trapped: Vec<NodeId>) -> impl Iterator<Item = Vec<NodeId>> {
        let mut sets = UnionFind::new(self.escapes.len());
        for &node in &trapped {
            for other in self.predecessors(node).filter(|other| !self.escapes[other.index()]) {
                sets.union(node.index(), other.index());
            }
        }
        trapped.into_iter().into_group_map_by(|node| sets.find(node.index())).into_values()
    }

    /// Makes a pit of a component, if a move into it can be proved.
    fn pit_with_entry(&self, nodes: &[NodeId], distance: impl Fn(WaypointId) -> Option<f32>) -> Option<Pit> {
        let (map_world, lattice) = (self.inspection.map_world, &self.inspection.survey.lattice);
        let ranked = |candidate: &'a LinkCandidate<NodeId>| {
            let waypoint = self.inspection.waypoint_of(candidate.from)?;
            let is_jump = lattice[candidate.from].spot.flat_distance(&lattice[candidate.to].spot) > STEP_OFF;
            Some(((is_jump, distance(waypoint)?.to_bits()), waypoint, candidate))
        };
        let (_, waypoint, candidate) = nodes
            .iter()
            .filter_map(|node| self.incoming.get(node))
            .flatten()
            .filter(|candidate| self.escapes[candidate.from.index()])
            .filter_map(|candidate| ranked(candidate))
            .sorted_by_key(|(rank, ..)| *rank)
            .take(MAX_TRIES)
            .find(|(.., it)| {
                it.is_possible(
                    map_world,
                    lattice,
                    &self.inspection.survey.modifiers.at(it.from),
                    it.from,
                    &lattice[it.to].spot,
                )
            })?;
        let position = |node: NodeId| lattice[node].spot.position;
        Some(Pit {
            floor: nodes.iter().copied().map(position).collect(),
            waypoint,
            entry: [candidate.from, candidate.to].map(position),
            is_by_trigger: candidate.via.is_some(),
        })
    }
}
