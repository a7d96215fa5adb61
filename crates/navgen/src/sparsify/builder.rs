//! The sparse graph under construction, with a spatial index and the queries that all steps share.

use glam::{Vec2, Vec3, Vec3Swizzles};
use itertools::Itertools;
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
use super::graph::{LONGEST_LINK, SparseGraph, Vertex, VertexId, link_cost};
use super::memo::ProofMemo;
use crate::position_key::PositionKey;
use crate::survey::{Lattice, NodeId, SPACING, Survey, Zones};

/// A wall that is further away than this does not move a vertex.
const WALL_RANGE: f32 = 3.5 * SPACING;

/// Which links a route may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RouteFilter {
    /// Walks, crouches and swims.
    Walks,
    /// Those that are [plain](GraphBuilder::is_plain).
    PlainMoves,
    /// All but climbs from a box.
    NoBox,
    Anything,
}

/// All that decides the proof of a link candidate, besides its two ends.
#[derive(PartialEq, Eq, Hash)]
pub struct MoveKey {
    /// The node whose modifiers are tried, unless it has none.
    pub modified_at: Option<NodeId>,
    pub via: Option<PositionKey>,
    pub needs_box: bool,
    pub is_open: bool,
    pub effort: MoveEffort,
}

pub struct GraphBuilder<'a> {
    pub probe: GroundProbe<'a>,
    pub survey: &'a Survey,
    pub lattice: &'a Lattice,
    pub zones: &'a Zones,
    pub steps: &'a [BoxStep],
    pub clearance: &'a Clearance,
    /// Vertices must be added, moved and removed through the builder, which indexes them.
    pub graph: SparseGraph,
    /// Deeper falls are used only where nothing else will do.
    pub max_plain_fall: f32,
    /// The walks there and back that touch no wall, keyed by the states that are given.
    pub walk_memo: ProofMemo<StateAssignment, Option<[Proof; 2]>>,
    pub move_memo: ProofMemo<MoveKey, Option<Proof>>,
    /// The vertices of a finished graph. The steps leave them, and the walks between them, alone.
    pub fixed: FxHashSet<VertexId>,
    /// It is two-dimensional because on flat floor no box would have a volume, and an R-tree would branch badly.
    index: RTree<IndexEntry>,
}

type IndexEntry = GeomWithData<[f32; 2], VertexId>;

fn index_entry(id: VertexId, vertex: &Vertex) -> IndexEntry {
    GeomWithData::new(vertex.spot.position.xy().to_array(), id)
}

impl<'a> GraphBuilder<'a> {
    pub fn new(map_world: &'a MapWorld, survey: &'a Survey, clearance: &'a Clearance) -> Self {
        Self {
            probe: GroundProbe::new(map_world.world()),
            survey,
            lattice: &survey.lattice,
            zones: &survey.zones,
            steps: map_world.box_steps(),
            clearance,
            graph: SparseGraph::default(),
            max_plain_fall: 0.79 * JumpEnvelope::new(&map_world.world().profile, false).safe_fall,
            walk_memo: ProofMemo::default(),
            move_memo: ProofMemo::default(),
            fixed: FxHashSet::default(),
            index: RTree::new(),
        }
    }

    /// Continues with a finished graph, all of whose vertices are fixed.
    pub fn resume(
        map_world: &'a MapWorld,
        survey: &'a Survey,
        clearance: &'a Clearance,
        graph: SparseGraph,
    ) -> Self {
        let index = RTree::bulk_load(graph.node_indices().map(|id| index_entry(id, &graph[id])).collect());
        Self {
            fixed: graph.node_indices().collect(),
            index,
            graph,
            ..Self::new(map_world, survey, clearance)
        }
    }

    pub fn unfixed(&self) -> Vec<VertexId> {
        self.graph.node_indices().filter(|id| !self.fixed.contains(id)).collect()
    }

    pub fn are_fixed(&self, ends: [VertexId; 2]) -> bool {
        ends.iter().all(|end| self.fixed.contains(end))
    }

    /// The states that a player needs in order to be at all of some nodes.
    pub fn needs_along(&self, nodes: impl IntoIterator<Item = NodeId>) -> StateAssignment {
        nodes.into_iter().fold(StateAssignment::EMPTY, |all, node| all.and(self.zones.needs(node)))
    }

    /// The states that a player needs in order to be at both of two vertices.
    pub fn needs_at(&self, ends: [VertexId; 2]) -> StateAssignment {
        self.needs_along(ends.map(|end| self.graph[end].node))
    }

    /// Makes a vertex, without adding it, at a spot that is within a stride of a node.
    pub fn vertex_at(&self, node: NodeId, spot: Spot) -> Vertex {
        let spot = self.probe.with_support(&spot, |probe| probe.snapped(spot));
        Vertex { spot, node, anchors: Vec::new(), is_essential: false }
    }

    /// Makes a vertex exactly on a node.
    pub fn vertex_on(&self, node: NodeId) -> Vertex {
        self.vertex_at(node, self.lattice[node].spot)
    }

    /// Makes a vertex near a node, moved to the middle of a passage or away from a wall.
    pub fn vertex_near(&self, node: NodeId) -> Vertex {
        let mut spot = self.lattice[node].spot;
        if self.clearance.at(node) < 3.0 * SPACING
            && spot.medium != Medium::Ladder
            && !self.clearance.is_obstructed(node)
        {
            for axis in Vec2::AXES {
                spot = self.moved_from_walls(node, &spot, axis).unwrap_or(spot);
            }
        }
        self.vertex_at(node, spot)
    }

    /// A spot that is further from the walls along one axis, and in no other respect worse.
    fn moved_from_walls(&self, node: NodeId, spot: &Spot, axis: Vec2) -> Option<Spot> {
        let (world, hull) = (self.probe.world, self.probe.hull(spot));
        let raised = world.sweep(hull, spot.position, Vec3::Z * self.probe.step).end;
        let [ahead, behind] = [axis, -axis].map(|direction| {
            world.sweep(hull, raised, (direction * WALL_RANGE).extend(0.0)).fraction * WALL_RANGE
        });
        let shift = if ahead + behind < 4.0 {
            (ahead - behind) / 2.0
        } else {
            // Between two walls the middle is best; beside one, a little distance is enough.
            let enough = if ahead.max(behind) < WALL_RANGE { WALL_RANGE } else { 2.0 * SPACING };
            ((ahead.min(enough) - behind.min(enough)) / 2.0).clamp(-SPACING, SPACING).round_ties_even()
        };
        if shift.abs() <= 0.2 {
            return None;
        }
        let moved = self.probe.stride(spot, spot.position.xy() + axis * shift).ok()?;
        let is_no_worse = moved.is_low == spot.is_low
            && moved.medium == spot.medium
            && self.probe.has_floor_under_centre(&moved)
            && self.zones.needs(node).implies(&dynamic_states::required_at(world, &moved));
        is_no_worse.then_some(moved)
    }

    pub fn add(&mut self, vertex: Vertex) -> VertexId {
        let id = self.graph.add_node(vertex);
        self.index.insert(index_entry(id, &self.graph[id]));
        id
    }

    pub fn remove(&mut self, id: VertexId) {
        self.fixed.remove(&id);
        if let Some(vertex) = self.graph.remove_node(id) {
            self.index.remove(&index_entry(id, &vertex));
        }
    }

    /// Replaces a vertex. Its links are not proved again.
    pub fn replace(&mut self, id: VertexId, vertex: Vertex) {
        self.index.remove(&index_entry(id, &self.graph[id]));
        self.index.insert(index_entry(id, &vertex));
        self.graph[id] = vertex;
    }

    /// The vertices within a distance of a position, nearest first.
    pub fn around(&self, position: Vec3, radius: f32) -> Vec<VertexId> {
        self.index
            .locate_within_distance(position.xy().to_array(), radius * radius)
            .map(|entry| (self.graph[entry.data].spot.position.distance_squared(position), entry.data))
            .filter(|(squared, _)| *squared <= radius * radius)
            .map(|(squared, id)| (squared.to_bits(), id))
            .sorted_unstable()
            .map(|(_, id)| id)
            .collect()
    }

    /// Adds a link, unless the two vertices are the same or already have one in this direction.
    pub fn link(&mut self, from: VertexId, to: VertexId, proof: Proof) {
        if from != to && !self.graph.contains_edge(from, to) {
            self.graph.add_edge(from, to, proof);
        }
    }

    /// Removes a link, and returns its proof.
    pub fn unlink(&mut self, from: VertexId, to: VertexId) -> Option<Proof> {
        self.graph.remove_edge(self.graph.find_edge(from, to)?)
    }

    /// Proves the walk there and back. Unless `may_scrape`, neither may touch a wall.
    pub fn walk_both_ways(&self, a: &Spot, b: &Spot, may_scrape: bool) -> Option<[Proof; 2]> {
        if a.distance(b) > LONGEST_LINK {
            return None;
        }
        let walk = |from, to| {
            prover::find_walk(self.probe.world, from, to).filter(|proof| may_scrape || !proof.scraped)
        };
        Some([walk(a, b)?, walk(b, a)?])
    }

    /// Whether a move is *plain*: the simplest bot can make it unharmed.
    pub fn is_plain(&self, from: &Spot, to: &Spot, proof: &Proof) -> bool {
        let is_long_fall = proof.kind.can_fall() && from.position.z - to.position.z > self.max_plain_fall;
        Skill::needed_for(proof.kind, &proof.technique).next().is_none()
            && (proof.kind.is_on_foot() || (proof.damage == 0 && !is_long_fall))
    }

    /// Whether some route costs no more than `limit`, and works whenever `given` is met. This is a bounded A*.
    pub fn has_route(
        &self,
        from: VertexId,
        to: VertexId,
        limit: f32,
        filter: RouteFilter,
        given: &StateAssignment,
    ) -> bool {
        let goal = &self.graph[to].spot;
        // A teleport may lie ahead, and then the straight distance is no lower bound.
        let may_teleport = matches!(filter, RouteFilter::NoBox | RouteFilter::Anything);
        let mut search = RouteSearch::sparse().with_max_cost(limit);
        search.start_at(from.index(), ());
        while let Some((index, spent)) = search.settle() {
            let at = VertexId::new(index);
            if at == to {
                return true;
            }
            let here = &self.graph[at].spot;
            for edge in self.graph.edges(at) {
                let (next, proof) = (&self.graph[edge.target()].spot, edge.weight());
                let is_allowed = match filter {
                    RouteFilter::Walks => proof.kind.is_on_foot() || proof.kind == LinkKind::Swim,
                    RouteFilter::PlainMoves => self.is_plain(here, next, proof),
                    RouteFilter::NoBox => proof.kind != LinkKind::Climb,
                    RouteFilter::Anything => true,
                };
                if is_allowed && given.implies(&proof.needs) {
                    let cost = spent + link_cost(here, next, proof);
                    let heuristic = if may_teleport { 0.0 } else { next.distance(goal) };
                    search.relax_with_heuristic(edge.target().index(), cost, heuristic, ());
                }
            }
        }
        false
    }
}
