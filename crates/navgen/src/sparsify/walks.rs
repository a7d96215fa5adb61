//! Straight walks between nearby waypoints: as few as keep every route close to straight.

use rayon::prelude::*;
use waysmith_level::{LinkKind, Technique};
use waysmith_physics::{DynamicId, StateAssignment, StateSet};
use waysmith_sim::Proof;
use waysmith_sim::dynamic_states::may_be_blocked;

use super::builder::{GraphBuilder, LONGEST_LINK, PointId, SHORTEST_LINK, Using};

/// A link is added if the way round is more than this many times as long.
const DETOUR: f32 = 1.16;
/// Links that only shorten routes are not added to a waypoint that has this many.
const CROWDED: usize = 6;

pub fn link_neighbours(draft: &mut GraphBuilder) {
    const PRESUMED: Proof = Proof {
        kind: LinkKind::Walk,
        technique: Technique { crouch: false, sprint: false, jump_at: None, air_jump_at: None, via: None },
        damage: 0,
        scraped: false,
        take_off: None,
        needs: StateAssignment::EMPTY,
    };
    // A roomy line nearly always proves, so links are chosen as if it did and then proved together.
    let mut chosen = Vec::new();
    for (length, a, b) in roomy_pairs(draft) {
        let has_room = |end: PointId| draft.graph.edges(end).count() < CROWDED;
        if has_room(a) && has_room(b) && !is_served(draft, length, a, b) {
            chosen.push((a, b, [draft.graph.add_edge(a, b, PRESUMED), draft.graph.add_edge(b, a, PRESUMED)]));
        }
    }
    let prove = |(a, b, _): &(PointId, PointId, _)| {
        let (proofs, given) = (
            draft.walk_both_ways(&draft.graph[*a].spot, &draft.graph[*b].spot, false),
            draft.needs_at([*a, *b]),
        );
        let is_shut_out = |(dynamic, states): &(DynamicId, StateSet)| {
            draft.ground_probe.world.dynamic(*dynamic).only_obstructs
                && given.get(*dynamic).is_none_or(|given| given & !states != 0)
        };
        proofs.filter(|proofs| !proofs.iter().any(|proof| proof.needs.entries().iter().any(is_shut_out)))
    };
    let proofs: Vec<_> = chosen.par_iter().with_max_len(8).map(prove).collect();
    for ((_, _, edges), proofs) in chosen.into_iter().zip(proofs) {
        for (way, edge) in edges.into_iter().enumerate() {
            match proofs {
                Some(proofs) => draft.graph[edge] = proofs[way],
                None => _ = draft.graph.remove_edge(edge),
            }
        }
    }
}

fn is_served(draft: &GraphBuilder, length: f32, a: PointId, b: PointId) -> bool {
    draft.graph.find_edge_undirected(a, b).is_some()
        || draft.has_route(a, b, length * DETOUR, Using::Walks, &draft.needs_at([a, b]))
}

/// The pairs that lack a way, and whose line keeps off walls and edges as far as its ends allow, shortest first.
fn roomy_pairs(draft: &GraphBuilder) -> Vec<(f32, PointId, PointId)> {
    let is_roomy = |a: PointId, b: PointId| {
        let (from, to) = (&draft.graph[a], &draft.graph[b]);
        let allowed = match [from, to].iter().filter(|end| draft.clearance.is_tight(end.node)).count() {
            0 => 0,
            1 => 2,
            _ => 6,
        };
        let may_crouch = from.spot.is_low || to.spot.is_low;
        // Doors have their own pairs of waypoints, and no other line should cut through them.
        let is_barred =
            || may_be_blocked(draft.ground_probe.world, &draft.needs_at([a, b]), &from.spot, &to.spot);
        from.spot.flat_distance(&to.spot) >= SHORTEST_LINK
            && (draft.clearance.line(draft.lattice, from.node, to.node))
                .is_some_and(|line| line.tight_nodes <= allowed && (may_crouch || line.low_nodes == 0))
            && !is_barred()
    };
    let pairs_of = |a: PointId| {
        let spot = draft.graph[a].spot;
        let near = draft.around(spot.position, LONGEST_LINK).into_iter();
        let pairs = near
            .filter(move |b| a < *b && !draft.are_fixed([a, *b]))
            .map(move |b| (spot.distance(&draft.graph[b].spot), a, b));
        let is_alone = draft.graph.edges(a).next().is_none();
        pairs.filter(move |&(length, a, b)| (is_alone || !is_served(draft, length, a, b)) && is_roomy(a, b))
    };
    let points: Vec<PointId> = draft.graph.node_indices().collect();
    let mut pairs: Vec<_> = points.into_par_iter().with_max_len(64).flat_map_iter(pairs_of).collect();
    pairs.sort_by_key(|(length, a, b)| (length.to_bits(), *a, *b));
    pairs
}
