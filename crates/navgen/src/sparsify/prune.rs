//! Dropping waypoints that cannot be reached, and toeholds and helpers that no good route uses.

use glam::Vec3;
use petgraph::Direction::Incoming;
use petgraph::algo::kosaraju_scc;
use petgraph::visit::{Dfs, EdgeRef, NodeIndexable};
use rustc_hash::FxHashSet;
use waysmith_level::{LinkKind, RouteSearch};

use super::builder::{GraphBuilder, PointId};
use crate::anchors::{Anchor, Purpose};

/// A route over toeholds must be this many times shorter than one without to be worth keeping.
const TOEHOLD_SURCHARGE: f32 = 3.0;
/// And one that simple bots cannot take must be so too, or it would displace one that they can.
const HARD_SURCHARGE: f32 = 8.0;

/// Returns which of the waypoints, by index, could be reached.
pub fn prune(draft: &mut GraphBuilder, anchors: &[Anchor]) -> Vec<bool> {
    let is_root =
        |anchor: &usize| anchors[*anchor].is_spawn() || matches!(anchors[*anchor].purpose, Purpose::Seed);
    let mut search = Dfs::empty(&draft.graph);
    search.stack =
        draft.graph.node_indices().filter(|id| draft.graph[*id].anchors.iter().any(is_root)).collect();
    let mut is_reached = vec![false; draft.graph.node_bound()];
    while let Some(id) = search.next(&draft.graph) {
        is_reached[id.index()] = true;
    }
    keep(draft, &is_reached);

    let mut is_needed = vec![false; draft.graph.node_bound()];
    for id in draft.graph.node_indices().filter(|id| draft.graph[*id].is_essential) {
        is_needed[id.index()] = true;
        if draft.graph.neighbors(id).any(|next| !draft.graph[next].is_essential) {
            // A short way through a door must not displace the long way round it.
            if mark_stepping_stones(draft, id, true, &mut is_needed) {
                mark_stepping_stones(draft, id, false, &mut is_needed);
            }
        }
    }
    keep(draft, &is_needed);
    is_reached
}

/// Drops traps that lie under the terrain. A player who gets there has fallen out of the map,
/// usually through a gap that a missing prop would fill.
/// Returns where the links began that led there.
pub fn drop_underworld(draft: &mut GraphBuilder) -> Vec<Vec3> {
    let mut ledges = Vec::new();
    // Parts come before those that lead to them, so a stairway of traps goes from the bottom up.
    for part in kosaraju_scc(&draft.graph) {
        let members: FxHashSet<PointId> = part.iter().copied().collect();
        let is_trap = part.iter().all(|id| {
            draft.graph[*id].anchors.is_empty()
                && draft.graph.neighbors(*id).all(|next| members.contains(&next))
        });
        let is_under = |id: &&PointId| {
            draft.ground_probe.world.is_under_terrain(draft.graph[**id].spot.position + Vec3::Z)
        };
        if is_trap && 3 * part.iter().filter(is_under).count() > part.len() {
            let entrances = part.iter().flat_map(|id| draft.graph.edges_directed(*id, Incoming));
            ledges.extend(entrances.map(|edge| edge.source()));
            part.into_iter().for_each(|id| draft.remove(id));
        }
    }
    ledges.into_iter().filter_map(|id| Some(draft.graph.node_weight(id)?.spot.position)).collect()
}

fn keep(draft: &mut GraphBuilder, is_kept: &[bool]) {
    let dropped: Vec<PointId> = draft.graph.node_indices().filter(|id| !is_kept[id.index()]).collect();
    dropped.into_iter().for_each(|id| draft.remove(id));
}

/// Marks the waypoints on each best route from `start` that touches no other essential one on its way.
/// Returns whether a link with a condition was met, which is taken only `with_conditions`.
fn mark_stepping_stones(
    draft: &GraphBuilder,
    start: PointId,
    with_conditions: bool,
    is_needed: &mut [bool],
) -> bool {
    let graph = &draft.graph;
    let given = draft.zones.needs(graph[start].node);
    let mut met_condition = false;
    // Each route carries whether it has stepping stones only. The search ends with the dearest that does.
    let mut search = RouteSearch::sparse();
    search.start_at(start.index(), true);
    let mut dearest_on_stones = 0.0;
    while let Some((node, spent)) = search.settle()
        && spent <= dearest_on_stones
    {
        let at = PointId::new(node);
        let is_on_stones = search.data(node) == Some(&true);
        let has_arrived = at != start && graph[at].is_essential;
        if has_arrived && is_on_stones {
            for stone in search.path_back(node).filter(|stone| *stone != start.index()) {
                is_needed[stone] = true;
            }
        }
        let stays_on_stones = is_on_stones && !has_arrived;
        for edge in graph.edges(at) {
            let (from, to, proof) = (&graph[at], &graph[edge.target()], edge.weight());
            let has_condition = proof.kind == LinkKind::Climb || !given.implies(&proof.needs);
            met_condition |= has_condition;
            if has_condition && !with_conditions {
                continue;
            }
            let is_toehold = !to.is_essential && !draft.clearance.is_firm(to.node);
            let surcharge = if is_toehold { TOEHOLD_SURCHARGE } else { 1.0 }
                * if draft.is_plain(&from.spot, &to.spot, proof) { 1.0 } else { HARD_SURCHARGE };
            let cost = spent + GraphBuilder::cost(&from.spot, &to.spot, proof) * surcharge;
            if search.relax(edge.target().index(), cost, stays_on_stones) && stays_on_stones {
                dearest_on_stones = cost.max(dearest_on_stones);
            }
        }
    }
    met_condition
}
