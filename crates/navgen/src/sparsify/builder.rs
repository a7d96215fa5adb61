//! The graph while it is being drawn, with the questions that every step asks of it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use itertools::Itertools;
use petgraph::stable_graph::{NodeIndex, StableDiGraph};
use petgraph::visit::EdgeRef;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use rustc_hash::FxHashSet;
use waysmith_level::{LinkKind, RouteSearch, Skill};
use waysmith_physics::StateAssignment;
use waysmith_sim::{
    BoxStep, GroundProbe, JumpEnvelope, MapWorld, Medium, MoveEffort, Proof, Spot, dynamic_states, prover,
};

use super::clearance::Clearance;
use super::memo::{Attempts, Bits};
use crate::survey::{Lattice, NodeId, SPACING, Survey, Zones};

/// Bots touch a waypoint from 12.25 away at most, so a shorter link would be skipped.
pub const SHORTEST_LINK: f32 = 13.0;
/// Bots lose track of a waypoint 256 from their eyes, which move when they crouch.
pub const LONGEST_LINK: f32 = 248.0;

/// The most links that leave one waypoint, unless nothing else keeps the level connected.
pub const MOST_LINKS: usize = 8;

/// How far away a wall still moves a waypoint.
const FELT: f32 = 3.5 * SPACING;

pub type PointId = NodeIndex;
pub type Graph = StableDiGraph<Point, Proof>;

/// A waypoint to be.
#[derive(Clone)]
pub struct Point {
    pub spot: Spot,
    /// A lattice node within a stride of it.
    pub node: NodeId,
    /// Indices of the anchors that it serves.
    pub anchors: Vec<usize>,
    /// It stays even if no route needs it.
    pub is_essential: bool,
}

/// Which links a route may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Using {
    /// Walks, crouches and swims.
    Walks,
    /// Whatever the simplest bot can do unharmed.
    PlainMoves,
    /// All but climbs from a box.
    NoBox,
    Anything,
}

pub struct GraphBuilder<'a> {
    pub ground_probe: GroundProbe<'a>,
    pub survey: &'a Survey,
    pub lattice: &'a Lattice,
    pub zones: &'a Zones,
    pub steps: &'a [BoxStep],
    pub clearance: &'a Clearance,
    pub graph: Graph,
    /// Falls deeper than this are kept for where nothing else will do.
    pub easy_fall: f32,
    /// Clear walks there and back, by what is given.
    pub walks: Attempts<StateAssignment, Option<[Proof; 2]>>,
    /// By the leap's `via`, `needs_box` and `is_open`, and the effort.
    pub leaps: Attempts<(Option<Bits>, bool, bool, MoveEffort), Option<Proof>>,
    /// The waypoints of a finished graph. The steps that draw one leave them, and the walks between them, alone.
    pub fixed: FxHashSet<PointId>,
    /// In plan: on flat floor no box would have a volume, and a tree in three dimensions would not branch well.
    index: RTree<GeomWithData<[f32; 2], PointId>>,
}

impl<'a> GraphBuilder<'a> {
    pub fn new(field: &'a MapWorld, survey: &'a Survey, clearance: &'a Clearance) -> Self {
        let (ground_probe, Survey { lattice, zones, .. }) = (GroundProbe::new(field.world()), survey);
        let easy_fall = 0.79 * JumpEnvelope::new(&ground_probe.world.profile, false).safe_fall;
        let (graph, index, walks, leaps) = Default::default();
        Self {
            ground_probe,
            survey,
            lattice,
            zones,
            steps: field.box_steps(),
            clearance,
            graph,
            easy_fall,
            walks,
            leaps,
            fixed: FxHashSet::default(),
            index,
        }
    }

    /// Goes on with a finished graph.
    pub fn resume(field: &'a MapWorld, survey: &'a Survey, clearance: &'a Clearance, graph: Graph) -> Self {
        let entry = |id: PointId| GeomWithData::new(graph[id].spot.position.xy().to_array(), id);
        let index = RTree::bulk_load(graph.node_indices().map(entry).collect());
        Self { fixed: graph.node_indices().collect(), index, graph, ..Self::new(field, survey, clearance) }
    }

    /// The waypoints that are not fixed.
    pub fn unfixed(&self) -> Vec<PointId> {
        self.graph.node_indices().filter(|id| !self.fixed.contains(id)).collect()
    }

    pub fn are_fixed(&self, ends: [PointId; 2]) -> bool {
        ends.iter().all(|end| self.fixed.contains(end))
    }

    /// What a player needs in order to be at each of some nodes in turn.
    pub fn needs_along(&self, nodes: impl IntoIterator<Item = NodeId>) -> StateAssignment {
        nodes.into_iter().fold(StateAssignment::EMPTY, |all, node| all.and(self.zones.needs(node)))
    }

    /// The same for the nodes of two waypoints.
    pub fn needs_at(&self, ends: [PointId; 2]) -> StateAssignment {
        self.needs_along(ends.map(|end| self.graph[end].node))
    }

    /// A waypoint at a spot that is within a stride of a node.
    pub fn point_at(&self, node: NodeId, spot: Spot) -> Point {
        let spot = self.ground_probe.with_support(&spot, |ground_probe| ground_probe.snapped(spot));
        Point { spot, node, anchors: Vec::new(), is_essential: false }
    }

    /// A waypoint exactly on a node.
    pub fn point_on(&self, node: NodeId) -> Point {
        self.point_at(node, self.lattice[node].spot)
    }

    /// A waypoint near a node, moved to the middle of a doorway or away from a wall.
    pub fn point_near(&self, node: NodeId) -> Point {
        let mut spot = self.lattice[node].spot;
        if self.clearance.at(node) < 3.0 * SPACING
            && spot.medium != Medium::Ladder
            && !self.clearance.is_obstructed(node)
        {
            for axis in Vec2::AXES {
                let (world, hull) = (self.ground_probe.world, self.ground_probe.hull(&spot));
                let raised = world.sweep(hull, spot.position, Vec3::Z * self.ground_probe.step).end;
                let [ahead, behind] = [axis, -axis]
                    .map(|way| world.sweep(hull, raised, (way * FELT).extend(0.0)).fraction * FELT);
                // Between two walls the middle is best; beside one, a little distance is enough.
                let enough = if ahead.max(behind) < FELT { FELT } else { 2.0 * SPACING };
                let shift = ((ahead.min(enough) - behind.min(enough)) / 2.0)
                    .clamp(-SPACING, SPACING)
                    .round_ties_even();
                let shift = if ahead + behind < 4.0 { (ahead - behind) / 2.0 } else { shift };
                let is_no_worse = |moved: &Spot| {
                    moved.is_low == spot.is_low
                        && moved.medium == spot.medium
                        && self.ground_probe.has_floor_under_centre(moved)
                        && self.zones.needs(node).implies(&dynamic_states::required_at(world, moved))
                };
                let moved = (shift.abs() > 0.2)
                    .then(|| self.ground_probe.stride(&spot, spot.position.xy() + axis * shift).ok());
                spot = moved.flatten().filter(is_no_worse).unwrap_or(spot);
            }
        }
        self.point_at(node, spot)
    }

    pub fn add(&mut self, point: Point) -> PointId {
        let position = point.spot.position.xy().to_array();
        let id = self.graph.add_node(point);
        self.index.insert(GeomWithData::new(position, id));
        id
    }

    pub fn remove(&mut self, id: PointId) {
        self.fixed.remove(&id);
        if let Some(point) = self.graph.remove_node(id) {
            self.index.remove(&GeomWithData::new(point.spot.position.xy().to_array(), id));
        }
    }

    /// Puts a waypoint elsewhere. Its links stay as they are.
    pub fn replace(&mut self, id: PointId, point: Point) {
        self.index.remove(&GeomWithData::new(self.graph[id].spot.position.xy().to_array(), id));
        self.index.insert(GeomWithData::new(point.spot.position.xy().to_array(), id));
        self.graph[id] = point;
    }

    /// The waypoints within a distance of a position, nearest first.
    pub fn around(&self, position: Vec3, radius: f32) -> Vec<PointId> {
        let found = self.index.locate_within_distance(position.xy().to_array(), radius * radius);
        let measured =
            found.map(|entry| (self.graph[entry.data].spot.position.distance_squared(position), entry.data));
        let near = measured.filter(|(square, _)| *square <= radius * radius);
        near.map(|(square, id)| (square.to_bits(), id)).sorted_unstable().map(|(_, id)| id).collect()
    }

    pub fn link(&mut self, from: PointId, to: PointId, proof: Proof) {
        if from != to && !self.graph.contains_edge(from, to) {
            self.graph.add_edge(from, to, proof);
        }
    }

    /// Proves the walk there and back. Unless `may_scrape`, neither way may touch a wall.
    pub fn walk_both_ways(&self, a: &Spot, b: &Spot, may_scrape: bool) -> Option<[Proof; 2]> {
        let walk = |from, to| {
            prover::find_walk(self.ground_probe.world, from, to).filter(|proof| may_scrape || !proof.scraped)
        };
        (a.distance(b) <= LONGEST_LINK).then_some(())?;
        Some([walk(a, b)?, walk(b, a)?])
    }

    /// Whether the simplest bot can make a move unharmed.
    pub fn is_plain(&self, from: &Spot, to: &Spot, proof: &Proof) -> bool {
        let is_long_fall = proof.kind.can_fall() && from.position.z - to.position.z > self.easy_fall;
        Skill::needed_for(proof.kind, &proof.technique).next().is_none()
            && (proof.kind.is_on_foot() || (proof.damage == 0 && !is_long_fall))
    }

    /// The length of a link, with a surcharge for what is slow or risky.
    pub fn cost(from: &Spot, to: &Spot, proof: &Proof) -> f32 {
        match proof.kind {
            LinkKind::Teleport if let Some(via) = proof.technique.via => {
                from.position.distance(via) + SPACING
            }
            LinkKind::Crouch => 1.5 * from.distance(to),
            LinkKind::Walk
            | LinkKind::Jump
            | LinkKind::CrouchJump
            | LinkKind::Drop
            | LinkKind::Ladder
            | LinkKind::Swim
            | LinkKind::Teleport
            | LinkKind::Push
            | LinkKind::Lift
            | LinkKind::Climb => from.distance(to) + 8.0 * proof.damage as f32,
        }
    }

    /// Whether some route costs no more than `limit`, and works whenever `given` is met.
    pub fn has_route(
        &self,
        from: PointId,
        to: PointId,
        limit: f32,
        using: Using,
        given: &StateAssignment,
    ) -> bool {
        let goal = &self.graph[to].spot;
        // A teleport may lie ahead, and then the straight distance is no lower bound.
        let may_teleport = matches!(using, Using::NoBox | Using::Anything);
        let mut search = RouteSearch::sparse().with_max_cost(limit);
        search.start_at(from.index(), ());
        while let Some((node, spent)) = search.settle() {
            let at = PointId::new(node);
            if at == to {
                return true;
            }
            let here = &self.graph[at].spot;
            for edge in self.graph.edges(at) {
                let (next, proof) = (&self.graph[edge.target()].spot, edge.weight());
                let is_allowed = match using {
                    Using::Walks => proof.kind.is_on_foot() || proof.kind == LinkKind::Swim,
                    Using::PlainMoves => self.is_plain(here, next, proof),
                    Using::NoBox => proof.kind != LinkKind::Climb,
                    Using::Anything => true,
                };
                if is_allowed && given.implies(&proof.needs) {
                    let cost = spent + Self::cost(here, next, proof);
                    let heuristic = if may_teleport { 0.0 } else { next.distance(goal) };
                    search.relax_with_heuristic(edge.target().index(), cost, heuristic, ());
                }
            }
        }
        false
    }
}
