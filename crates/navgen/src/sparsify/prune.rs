//! Removing the vertices that serve nothing: those in traps under the terrain, those that no spawn leads to, and
//! the inessential ones that lie on no shortest path between essential ones.

use glam::Vec3;
use petgraph::Direction::Incoming;
use petgraph::algo::kosaraju_scc;
use petgraph::visit::{Dfs, EdgeRef, NodeIndexable};
use rustc_hash::FxHashSet;
use waysmith_level::{LinkKind, RouteSearch};
use waysmith_sim::Proof;

use super::builder::GraphBuilder;
use super::graph::{Vertex, VertexId, link_cost};
use crate::anchors::{Anchor, AnchorKind};

/// A route over a mere foothold must be this many times shorter than another to be worth keeping.
const FOOTHOLD_PENALTY: f32 = 3.0;
/// The same factor for a move that simple bots cannot make, so that it does not displace one that they can.
const HARD_MOVE_PENALTY: f32 = 8.0;
/// A vertex is far from the start of a search if more than this many are nearer.
const NEAR_VERTICES: usize = 1500;

/// Removes the strongly connected components that have no exit and lie under terrain. A player who gets there
/// has fallen out of the map, usually through a gap that a missing prop would fill. This needs no leak, unlike
/// the floor outside the map's shell that the flood refuses.
///
/// Returns the start of each link that led there.
pub fn remove_traps_under_terrain(builder: &mut GraphBuilder) -> Vec<Vec3> {
    let mut entrances = Vec::new();
    // Components come in reverse topological order, so a chain of traps is removed from its end.
    for component in kosaraju_scc(&builder.graph) {
        let graph = &builder.graph;
        let members: FxHashSet<VertexId> = component.iter().copied().collect();
        let is_trap = component.iter().all(|id| {
            graph[*id].anchors.is_empty() && graph.neighbors(*id).all(|next| members.contains(&next))
        });
        let is_under =
            |id: &&VertexId| builder.probe.world.is_under_terrain(graph[**id].spot.position + Vec3::Z);
        if is_trap && 3 * component.iter().filter(is_under).count() > component.len() {
            let incoming = component.iter().flat_map(|id| graph.edges_directed(*id, Incoming));
            entrances.extend(incoming.map(|edge| edge.source()));
            for id in component {
                builder.remove(id);
            }
        }
    }
    entrances.into_iter().filter_map(|id| Some(builder.graph.node_weight(id)?.spot.position)).collect()
}

/// Removes the vertices that no spawn or seed leads to. Returns for each vertex index whether it was kept.
pub fn remove_unreachable(builder: &mut GraphBuilder, anchors: &[Anchor]) -> Vec<bool> {
    let graph = &builder.graph;
    let is_root =
        |anchor: &usize| anchors[*anchor].is_spawn() || matches!(anchors[*anchor].kind, AnchorKind::Seed);
    let mut search = Dfs::empty(graph);
    search.stack = graph.node_indices().filter(|id| graph[*id].anchors.iter().any(is_root)).collect();
    let mut is_reachable = vec![false; graph.node_bound()];
    while let Some(id) = search.next(graph) {
        is_reachable[id.index()] = true;
    }
    retain(builder, &is_reachable);
    is_reachable
}

/// Removes the inessential vertices that no shortest path between essential ones uses.
pub fn remove_unused(builder: &mut GraphBuilder) {
    let graph = &builder.graph;
    let mut is_used = vec![false; graph.node_bound()];
    let mut crossed_from = [(); 2].map(|()| vec![None; graph.node_bound()]);
    for id in graph.node_indices().filter(|id| graph[*id].is_essential) {
        is_used[id.index()] = true;
        if graph.neighbors(id).any(|next| !graph[next].is_essential) {
            let met_condition = mark_shortest_paths(builder, id, true, &mut crossed_from[0], &mut is_used);
            // A short route through a door must not displace the long route around it.
            if met_condition {
                mark_shortest_paths(builder, id, false, &mut crossed_from[1], &mut is_used);
            }
        }
    }
    retain(builder, &is_used);
}

fn retain(builder: &mut GraphBuilder, is_kept: &[bool]) {
    for id in Vec::from_iter(builder.graph.node_indices().filter(|id| !is_kept[id.index()])) {
        builder.remove(id);
    }
}

/// Marks the vertices on each shortest path from `start` to an essential vertex that is *direct*, which means that
/// it passes no other essential one. Links that need a box or a state are followed only `with_conditions`. Returns
/// whether any such link was met.
///
/// On a wide floor that hurts, no vertex is essential, and every search from its rim would cover all of it. So a
/// search follows only direct paths far, and leaves a far vertex to the start that it was `crossed_from` before, if
/// there is a way to that start.
fn mark_shortest_paths(
    builder: &GraphBuilder,
    start: VertexId,
    with_conditions: bool,
    crossed_from: &mut [Option<usize>],
    is_used: &mut [bool],
) -> bool {
    let graph = &builder.graph;
    let given = builder.zones.needs(graph[start].node);
    let mut met_condition = false;
    // Each path carries whether it is direct. The search ends when none is open that may mark a vertex.
    let mut search = RouteSearch::sparse();
    search.start_at(start.index(), true);
    let mut settled = 0;
    let mut promising = FxHashSet::from_iter([start.index()]);
    while !promising.is_empty()
        && let Some((index, spent)) = search.settle()
    {
        promising.remove(&index);
        let at = VertexId::new(index);
        let is_direct = search.data(index) == Some(&true);
        let has_arrived = at != start && graph[at].is_essential;
        if has_arrived && is_direct {
            for on_path in search.path_back(index).filter(|it| *it != start.index()) {
                is_used[on_path] = true;
            }
        }
        let stays_direct = is_direct && !has_arrived;
        settled += 1;
        if settled > NEAR_VERTICES {
            if !stays_direct || crossed_from[index].is_some_and(|other| search.cost(other).is_some()) {
                continue;
            }
            crossed_from[index] = Some(start.index());
        }
        for edge in graph.edges(at) {
            let proof = edge.weight();
            let has_condition = proof.kind == LinkKind::Climb || !given.implies(&proof.needs);
            met_condition |= has_condition;
            if has_condition && !with_conditions {
                continue;
            }
            let cost = spent + penalised_cost(builder, &graph[at], &graph[edge.target()], proof);
            let next = edge.target().index();
            if !search.relax(next, cost, stays_direct) {
                continue;
            }
            if stays_direct && !(at == start && graph[edge.target()].is_essential) {
                promising.insert(next);
            } else {
                promising.remove(&next);
            }
        }
    }
    met_condition
}

fn penalised_cost(builder: &GraphBuilder, from: &Vertex, to: &Vertex, proof: &Proof) -> f32 {
    let is_foothold = !to.is_essential && !builder.clearance.is_firm(to.node);
    let for_floor = if is_foothold { FOOTHOLD_PENALTY } else { 1.0 };
    let for_move = if builder.is_plain(&from.spot, &to.spot, proof) { 1.0 } else { HARD_MOVE_PENALTY };
    link_cost(&from.spot, &to.spot, proof) * (for_floor * for_move)
}
