//! Sparsification: from the dense lattice to the waypoint graph that a person would draw.
//!
//! In: the survey and the anchors. Out: a [`SparseGraph`] whose every edge has been proved by simulation.
//!
//! 1. [`clearance`] computes a distance field, and [`placement`] covers the floor with vertices by it.
//! 2. [`walks`] builds a greedy spanner from the straight walks that keep clear of walls.
//! 3. [`voronoi`] gives each vertex its region of the lattice. Where two regions touch and the graph has no
//!    good route between their vertices, [`corners`] adds one along the lattice. [`lift_doors`] adds the walks
//!    onto lifts that are behind doors.
//! 4. [`candidates`] groups the link candidates by region, and [`moves`] proves those that the graph needs.
//! 5. [`prune`] removes the vertices that serve nothing, and [`cleanup`] merges vertices and thins out links.
//! 6. [`dodges`] adds the ways past triggers.
//!
//! For the edits, [`extend`] and [`repair`] take the same steps in one part of a finished graph.

mod builder;
mod candidates;
mod cleanup;
mod clearance;
mod corners;
mod dodges;
mod graph;
mod lift_doors;
mod memo;
mod moves;
mod placement;
mod prune;
mod speculate;
mod voronoi;
mod walks;

use glam::Vec3;
use rustc_hash::FxHashMap;
use waysmith_sim::{MapWorld, prover};

pub use self::builder::{GraphBuilder, RouteFilter};
pub use self::clearance::{Clearance, MAX_CLEARANCE};
pub use self::graph::{LONGEST_LINK, SHORTEST_LINK, SparseGraph, Vertex, VertexId, link_cost};
use self::voronoi::Voronoi;
use crate::anchors::{Anchor, AnchorKind, Anchors};
use crate::stage::Stage;
use crate::survey::{LinkCandidate, NodeId, Survey};

pub struct Sparsified {
    pub graph: SparseGraph,
    /// The lattice nodes that proved links lead to, in ascending order.
    pub reached: Vec<NodeId>,
    pub clearance: Clearance,
    /// The start of each move that was left out because it leads under the terrain.
    pub falls_under_terrain: Vec<Vec3>,
}

pub fn sparsify(
    map_world: &MapWorld,
    survey: &Survey,
    clearance: Clearance,
    Anchors { placed: anchors, targets, .. }: &Anchors,
    on_stage: &mut dyn FnMut(Stage),
) -> Sparsified {
    on_stage(Stage::Waypoints);
    let mut builder = GraphBuilder::new(map_world, survey, &clearance);
    placement::place(&mut builder, anchors, 0, |_| true);
    let Connected { reached, falls_under_terrain } =
        connect(&mut builder, map_world, anchors, &survey.candidates, on_stage);
    dodges::link(&mut builder, map_world, targets);
    Sparsified { graph: builder.graph, reached, clearance, falls_under_terrain }
}

/// Extends a finished graph to the anchors from `first_anchor` on and to the floor that `is_new`, with those of
/// the `candidates` that it needs. Returns the lattice nodes that proved links lead to.
pub fn extend(
    builder: &mut GraphBuilder,
    map_world: &MapWorld,
    anchors: &[Anchor],
    first_anchor: usize,
    is_new: impl Fn(NodeId) -> bool,
    candidates: &[LinkCandidate<NodeId>],
) -> Vec<NodeId> {
    for vertex in builder.graph.node_weights_mut() {
        vertex.is_essential = true;
    }
    placement::place(builder, anchors, first_anchor, is_new);
    connect(builder, map_world, anchors, candidates, &mut |_| {}).reached
}

/// Links the vertices that are not fixed to their neighbours, using only the floor that `is_near`.
pub fn repair(builder: &mut GraphBuilder, is_near: impl Fn(Vec3) -> bool) {
    let (survey, sites) = (builder.survey, voronoi_sites(builder));
    let voronoi = Voronoi::new(survey, builder.clearance, &sites);
    let are_near = |path: &[NodeId]| path.iter().all(|node| is_near(survey.lattice[*node].spot.position));
    let mut borders = voronoi.borders(&survey.lattice, &sites);
    borders.retain(|border| !builder.are_fixed(border.ends) && are_near(&border.path));
    corners::link_across(builder, &borders);
    lift_doors::link(builder);
    let is_local = |candidate: &&LinkCandidate<NodeId>| {
        let ends = [candidate.from, candidate.to];
        are_near(&ends) && ends.iter().all(|end| are_near(&voronoi.path_to_owner(*end)))
    };
    let candidates = Vec::from_iter(survey.candidates.iter().filter(is_local).copied());
    moves::link(builder, &voronoi, &candidates);
}

fn voronoi_sites(builder: &GraphBuilder) -> Vec<(VertexId, NodeId)> {
    builder.graph.node_indices().map(|id| (id, builder.graph[id].node)).collect()
}

/// The fields of [`Sparsified`] that [`connect`] finds.
struct Connected {
    reached: Vec<NodeId>,
    falls_under_terrain: Vec<Vec3>,
}

/// Takes all the steps after placement.
fn connect(
    builder: &mut GraphBuilder,
    map_world: &MapWorld,
    anchors: &[Anchor],
    candidates: &[LinkCandidate<NodeId>],
    on_stage: &mut dyn FnMut(Stage),
) -> Connected {
    on_stage(Stage::Walks);
    let (survey, clearance, sites) = (builder.survey, builder.clearance, voronoi_sites(builder));
    let link_straight = || {
        link_anchors(builder, map_world, anchors);
        walks::link_neighbours(builder);
    };
    let partition = || {
        let voronoi = Voronoi::new(survey, clearance, &sites);
        (voronoi.borders(&survey.lattice, &sites), voronoi)
    };
    let ((), (mut borders, voronoi)) = rayon::join(link_straight, partition);
    borders.retain(|border| !builder.are_fixed(border.ends));
    corners::link_across(builder, &borders);
    lift_doors::link(builder);

    on_stage(Stage::Moves);
    moves::link(builder, &voronoi, candidates);
    let falls_under_terrain = prune::remove_traps_under_terrain(builder);
    let is_reachable = prune::remove_unreachable(builder, anchors);
    prune::remove_unused(builder);
    let is_reached = |node: &NodeId| {
        voronoi.owner(*node).is_some_and(|owner| is_reachable.get(owner.index()) == Some(&true))
    };
    let reached = survey.lattice.ids().filter(is_reached).collect();
    cleanup::merge_close_vertices(builder);
    walks::link_neighbours(builder);
    cleanup::limit_degree(builder);
    Connected { reached, falls_under_terrain }
}

/// Adds the links that anchors ask for: through doorways, on lifts, and along the edges of the base graph.
fn link_anchors(builder: &mut GraphBuilder, map_world: &MapWorld, anchors: &[Anchor]) {
    let mut vertex_of = FxHashMap::default();
    for id in builder.graph.node_indices() {
        vertex_of.extend(builder.graph[id].anchors.iter().map(|anchor| (*anchor, id)));
    }
    for (index, anchor) in anchors.iter().enumerate() {
        let Some(&from) = vertex_of.get(&index) else { continue };
        if let AnchorKind::Imported { successors, .. } = &anchor.kind {
            for to in successors.iter().filter_map(|to| vertex_of.get(to)) {
                link_imported(builder, from, *to);
            }
        } else if let AnchorKind::PairStart { ride } = anchor.kind
            && let Some(&to) = vertex_of.get(&(index + 1))
        {
            link_pair(builder, map_world, [from, to], ride);
        }
    }
}

/// Links the two ends of the lift ride with this index, or else the two sides of a doorway.
fn link_pair(
    builder: &mut GraphBuilder,
    map_world: &MapWorld,
    [from, to]: [VertexId; 2],
    ride: Option<usize>,
) {
    if builder.are_fixed([from, to]) {
        return;
    }
    let (a, b) = (builder.graph[from].spot, builder.graph[to].spot);
    if let Some(ride) = ride.map(|ride| builder.survey.rides[ride]) {
        let lift = &map_world.lifts()[ride.lift];
        if let Some(proof) = prover::verify_ride(map_world.world(), lift, &lift.trips[ride.trip], &a, &b) {
            builder.link(from, to, proof);
        }
    } else if let Some([there, back]) = builder.walk_both_ways(&a, &b, false) {
        builder.link(from, to, there);
        builder.link(to, from, back);
    }
}

/// Keeps an edge of the base graph if any move proves it.
fn link_imported(builder: &mut GraphBuilder, from: VertexId, to: VertexId) {
    let (a, b) = (builder.graph[from].spot, builder.graph[to].spot);
    if !builder.are_fixed([from, to])
        && a.distance(&b) <= 2.0 * LONGEST_LINK
        && let Some(proof) =
            prover::find_walk_or_move(builder.probe.world, &a, &b, prover::MoveEffort::AllOut)
    {
        builder.link(from, to, proof);
    }
}
