//! Straight walks between nearby vertices, as a greedy spanner: pairs are taken shortest first, and a pair is
//! linked only if the graph has no route between them that is nearly as short.

use rayon::prelude::*;
use waysmith_level::LinkKind;
use waysmith_physics::{DynamicId, StateAssignment, StateSet};
use waysmith_sim::Proof;
use waysmith_sim::dynamic_states::may_be_blocked;

use super::builder::{GraphBuilder, RouteFilter};
use super::graph::{LONGEST_LINK, SHORTEST_LINK, VertexId};

/// A link is added if the existing route is more than this many times as long.
const STRETCH: f32 = 1.16;
/// No straight walk is added to a vertex that has this many links.
const CROWDED_DEGREE: usize = 6;

pub fn link_neighbours(builder: &mut GraphBuilder) {
    // A clear line is nearly always walkable, so links are chosen as if it were, and then proved in parallel.
    let presumed = Proof::plain(LinkKind::Walk, StateAssignment::EMPTY);
    let mut chosen = Vec::new();
    for (length, a, b) in clear_pairs(builder) {
        let has_room = |end: VertexId| builder.graph.edges(end).count() < CROWDED_DEGREE;
        if has_room(a) && has_room(b) && !has_short_route(builder, length, a, b) {
            let edges = [builder.graph.add_edge(a, b, presumed), builder.graph.add_edge(b, a, presumed)];
            chosen.push(([a, b], edges));
        }
    }
    let proofs: Vec<_> = chosen.par_iter().with_max_len(8).map(|(ends, _)| prove(builder, *ends)).collect();
    for ((_, edges), proofs) in chosen.into_iter().zip(proofs) {
        for (direction, edge) in edges.into_iter().enumerate() {
            if let Some(proofs) = proofs {
                builder.graph[edge] = proofs[direction];
            } else {
                builder.graph.remove_edge(edge);
            }
        }
    }
}

/// Proves the walks there and back, unless they depend on a door that their ends do not depend on.
fn prove(builder: &GraphBuilder, [a, b]: [VertexId; 2]) -> Option<[Proof; 2]> {
    let proofs = builder.walk_both_ways(&builder.graph[a].spot, &builder.graph[b].spot, false)?;
    let given = builder.needs_at([a, b]);
    let is_another_door = |(dynamic, states): &(DynamicId, StateSet)| {
        builder.probe.world.dynamic(*dynamic).only_obstructs
            && given.get(*dynamic).is_none_or(|given| given & !states != 0)
    };
    let passes_door = proofs.iter().any(|proof| proof.needs.entries().iter().any(is_another_door));
    (!passes_door).then_some(proofs)
}

fn has_short_route(builder: &GraphBuilder, length: f32, a: VertexId, b: VertexId) -> bool {
    builder.graph.find_edge_undirected(a, b).is_some()
        || builder.has_route(a, b, length * STRETCH, RouteFilter::Walks, &builder.needs_at([a, b]))
}

/// The pairs that have a clear line and no short route, each with its length, shortest first.
fn clear_pairs(builder: &GraphBuilder) -> Vec<(f32, VertexId, VertexId)> {
    let pairs_from = |a: VertexId| {
        let spot = builder.graph[a].spot;
        let has_no_links = builder.graph.edges(a).next().is_none();
        builder
            .around(spot.position, LONGEST_LINK)
            .into_iter()
            .filter(move |b| a < *b && !builder.are_fixed([a, *b]))
            .map(move |b| (spot.distance(&builder.graph[b].spot), a, b))
            .filter(move |&(length, a, b)| {
                (has_no_links || !has_short_route(builder, length, a, b)) && has_clear_line(builder, a, b)
            })
    };
    let vertices: Vec<VertexId> = builder.graph.node_indices().collect();
    let mut pairs: Vec<_> = vertices.into_par_iter().with_max_len(64).flat_map_iter(pairs_from).collect();
    pairs.sort_by_key(|(length, a, b)| (length.to_bits(), *a, *b));
    pairs
}

/// Whether the line between two vertices keeps off walls and edges, as far as its ends allow.
fn has_clear_line(builder: &GraphBuilder, a: VertexId, b: VertexId) -> bool {
    let (from, to) = (&builder.graph[a], &builder.graph[b]);
    let max_tight_nodes = match [from, to].map(|end| builder.clearance.is_tight(end.node)) {
        [false, false] => 0,
        [true, false] | [false, true] => 2,
        [true, true] => 6,
    };
    let may_crouch = from.spot.is_low || to.spot.is_low;
    let line = || builder.clearance.line(builder.lattice, from.node, to.node);
    from.spot.flat_distance(&to.spot) >= SHORTEST_LINK
        && line().is_some_and(|line| line.tight_nodes <= max_tight_nodes && (may_crouch || line.low_nodes == 0))
        // Each door has its own pair of vertices, and no other line should cut through it.
        && !may_be_blocked(builder.probe.world, &builder.needs_at([a, b]), &from.spot, &to.spot)
}
