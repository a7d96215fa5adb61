//! Local simplification of the finished graph: edge contraction for vertices that are close together, and a
//! limit on the number of links at a vertex.

use petgraph::Direction;
use petgraph::visit::EdgeRef;
use waysmith_level::LinkKind;
use waysmith_sim::{MoveEffort, Proof, prover};

use super::builder::{GraphBuilder, RouteFilter};
use super::graph::{LONGEST_LINK, MAX_DEGREE, SHORTEST_LINK, VertexId};

/// Linked vertices that are nearer than this are merged if they can be.
const MERGE_DISTANCE: f32 = 24.0;
/// A link at a vertex with too many is removed if another route is at most this many times as long.
const STRETCH: f32 = 2.0;

/// Merges each vertex that has no anchor into a close neighbour, if all its links can be proved from there.
pub fn merge_close_vertices(builder: &mut GraphBuilder) {
    for id in builder.unfixed() {
        let vertex = &builder.graph[id];
        if !vertex.anchors.is_empty() {
            continue;
        }
        let close_neighbour = builder
            .graph
            .edges(id)
            .filter(|edge| edge.weight().kind.is_on_foot())
            .map(|edge| edge.target())
            .filter(|other| builder.graph[*other].spot.distance(&vertex.spot) < MERGE_DISTANCE)
            .min();
        let Some(kept) = close_neighbour else { continue };
        let Some(links) = transferred_links(builder, id, kept) else { continue };
        builder.graph[kept].is_essential |= builder.graph[id].is_essential;
        builder.remove(id);
        for (from, to, proof) in links {
            builder.link(from, to, proof);
        }
    }
}

/// The links that `kept` needs in order to replace `removed`, or `None` if one of them would be worse.
fn transferred_links(
    builder: &GraphBuilder,
    removed: VertexId,
    kept: VertexId,
) -> Option<Vec<(VertexId, VertexId, Proof)>> {
    let graph = &builder.graph;
    let outgoing = graph.edges(removed).map(|edge| (kept, edge.target(), edge.weight()));
    let incoming =
        graph.edges_directed(removed, Direction::Incoming).map(|edge| (edge.source(), kept, edge.weight()));
    outgoing
        .chain(incoming)
        .filter(|(from, to, _)| from != to && !graph.contains_edge(*from, *to))
        .map(|(from, to, old)| Some((from, to, prove_as_good(builder, [from, to], old)?)))
        .collect()
}

/// Proves a link that is in no respect worse than an `old` one.
fn prove_as_good(builder: &GraphBuilder, ends: [VertexId; 2], old: &Proof) -> Option<Proof> {
    let world = &builder.probe.world.with_modifiers(old.technique.modifiers);
    let [a, b] = ends.map(|end| &builder.graph[end].spot);
    let has_usable_length = a.flat_distance(b) >= SHORTEST_LINK && a.distance(b) <= LONGEST_LINK;
    if !has_usable_length || old.technique.needs_modifiers {
        return None;
    }
    let new = match old.kind {
        LinkKind::Walk | LinkKind::Crouch => {
            prover::find_walk(world, a, b).filter(|new| new.scraped <= old.scraped)?
        }
        LinkKind::Lift | LinkKind::Climb => return None,
        LinkKind::Jump
        | LinkKind::CrouchJump
        | LinkKind::Drop
        | LinkKind::Ladder
        | LinkKind::Swim
        | LinkKind::Teleport
        | LinkKind::Push => prover::find_move(world, a, b, old.technique.via, MoveEffort::Plain)?,
    };
    let is_as_good = new.kind.is_on_foot() == old.kind.is_on_foot()
        && new.damage <= old.damage
        && old.needs.implies(&new.needs);
    is_as_good.then_some(new)
}

/// Removes the longest redundant links of each vertex that has more than [`MAX_DEGREE`].
pub fn limit_degree(builder: &mut GraphBuilder) {
    for id in builder.unfixed() {
        let length = |other: VertexId| builder.graph[id].spot.distance(&builder.graph[other].spot);
        let mut links: Vec<(f32, VertexId)> =
            builder.graph.neighbors(id).map(|other| (length(other), other)).collect();
        links.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (length, other) in links {
            if builder.graph.edges(id).count() <= MAX_DEGREE {
                break;
            }
            for (from, to) in [(id, other), (other, id)] {
                let Some(proof) = builder.unlink(from, to) else { continue };
                if !builder.has_route(from, to, length * STRETCH, RouteFilter::Walks, &proof.needs) {
                    builder.link(from, to, proof);
                    break;
                }
            }
        }
    }
}
