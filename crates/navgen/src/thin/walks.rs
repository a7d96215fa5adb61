//! Straight walks between nearby waypoints: as few as keep every route close to straight.

use rayon::prelude::*;
use waysmith_level::{LinkKind, Technique};
use waysmith_physics::{Base, GateId, Setting, States};

use super::draft::{Draft, LONGEST_LINK, PointId, SHORTEST_LINK, Using};
use crate::conditions::{may_be_barred, meeting};
use crate::proof::{Proof, walk};

/// A link is added if the way round is more than this many times as long.
const DETOUR: f32 = 1.16;
/// Links that only shorten routes are not added to a waypoint that has this many.
const CROWDED: usize = 6;

pub fn link_neighbours(draft: &mut Draft) {
    const PRESUMED: Proof = Proof {
        kind: LinkKind::Walk,
        technique: Technique { crouch: false, sprint: false, jump_at: None, air_jump_at: None, via: None },
        damage: 0,
        scraped: false,
        needs: Setting::EMPTY,
    };
    // A roomy line nearly always proves, so links are chosen as if it did and then proved together.
    let mut chosen = Vec::new();
    for (length, a, b) in roomy_pairs(draft) {
        let has_room = |end: PointId| draft.graph.edges(end).count() < CROWDED;
        let is_linked = draft.graph.find_edge_undirected(a, b).is_some();
        if has_room(a)
            && has_room(b)
            && !is_linked
            && !draft.has_route(a, b, length * DETOUR, Using::Walks, &draft.needs_at([a, b]))
        {
            chosen.push((a, b, [draft.graph.add_edge(a, b, PRESUMED), draft.graph.add_edge(b, a, PRESUMED)]));
        }
    }
    let prove = |(a, b, _): &(PointId, PointId, _)| {
        let (proofs, given) = (
            draft.walk_both_ways(&draft.graph[*a].spot, &draft.graph[*b].spot, false),
            draft.needs_at([*a, *b]),
        );
        let is_shut_out = |(gate, states): &(GateId, States)| {
            draft.footing.world.gate(*gate).only_obstructs
                && given.get(*gate).is_none_or(|given| given & !states != 0)
        };
        proofs.filter(|proofs| !proofs.iter().any(|proof| proof.needs.entries().iter().any(is_shut_out)))
    };
    let proofs: Vec<_> = chosen.par_iter().with_min_len(16).map(prove).collect();
    for ((_, _, edges), proofs) in chosen.into_iter().zip(proofs) {
        for (way, edge) in edges.into_iter().enumerate() {
            match proofs {
                Some(proofs) => draft.graph[edge] = proofs[way],
                None => _ = draft.graph.remove_edge(edge),
            }
        }
    }
}

/// A waypoint whose links need a mover now in one state and now in another, such as the sill of a lift shaft,
/// must not be a dead end in either. Otherwise the only way to the lift leads through the place where it stops.
pub fn join_landings(draft: &mut Draft) {
    for landing in Vec::from_iter(draft.graph.node_indices()) {
        let all = Vec::from_iter(draft.graph.edges(landing).map(|edge| edge.weight().needs));
        for needs in &all {
            let is_alone = |(gate, states): &&(GateId, States)| {
                let mut others =
                    all.iter().filter(|other| other.get(*gate).is_none_or(|theirs| theirs & states != 0));
                all.len() > 1 && others.nth(1).is_none()
            };
            let found = needs
                .entries()
                .iter()
                .find(is_alone)
                .and_then(|(gate, _)| way_off(draft, landing, needs, *gate));
            if let Some((other, [there, back])) = found {
                draft.link(landing, other, there);
                draft.link(other, landing, back);
            }
        }
    }
}

/// The walks to a waypoint that has nothing to do with the gate and back, while `given` is met.
fn way_off(draft: &Draft, landing: PointId, given: &Setting, gate: GateId) -> Option<(PointId, [Proof; 2])> {
    const MOST_TRIES: usize = 8;
    let (here, world) =
        (&draft.graph[landing].spot, meeting(&draft.footing.world.based_on(Base::Clear), given)?);
    let is_apart = |other: &PointId| {
        !draft.graph.contains_edge(landing, *other)
            && draft.graph[*other].spot.flat_distance(here) >= SHORTEST_LINK
            && draft.zones.needs(draft.graph[*other].node).get(gate).is_none()
    };
    let fits = |proof: &Proof| {
        !proof.scraped && given.and(&proof.needs).entries().iter().all(|(_, states)| *states != 0)
    };
    draft.around(here.position, LONGEST_LINK).into_iter().filter(is_apart).take(MOST_TRIES).find_map(
        |other| {
            let there = &draft.graph[other].spot;
            Some((other, [walk(&world, here, there).filter(fits)?, walk(&world, there, here).filter(fits)?]))
        },
    )
}

/// The pairs whose line keeps off walls and edges as far as its ends allow, shortest first.
fn roomy_pairs(draft: &Draft) -> Vec<(f32, PointId, PointId)> {
    let is_roomy = |a: PointId, b: PointId| {
        let (from, to) = (&draft.graph[a], &draft.graph[b]);
        let allowed = match [from, to].iter().filter(|end| draft.clearance.is_tight(end.node)).count() {
            0 => 0,
            1 => 2,
            _ => 6,
        };
        let may_crouch = from.spot.is_low || to.spot.is_low;
        // Doors have their own pairs of waypoints, and no other line should cut through them.
        let is_barred = || may_be_barred(draft.footing.world, &draft.needs_at([a, b]), &from.spot, &to.spot);
        from.spot.flat_distance(&to.spot) >= SHORTEST_LINK
            && (draft.clearance.line(draft.lattice, from.node, to.node))
                .is_some_and(|line| line.tight_nodes <= allowed && (may_crouch || line.low_nodes == 0))
            && !is_barred()
    };
    let pairs_of = |a: PointId| {
        let spot = draft.graph[a].spot;
        let near = draft.around(spot.position, LONGEST_LINK).into_iter();
        near.filter(move |b| a < *b && is_roomy(a, *b))
            .map(move |b| (spot.distance(&draft.graph[b].spot), a, b))
    };
    let points: Vec<PointId> = draft.graph.node_indices().collect();
    let mut pairs: Vec<_> = points.into_par_iter().with_min_len(64).flat_map_iter(pairs_of).collect();
    pairs.sort_by_key(|(length, a, b)| (length.to_bits(), *a, *b));
    pairs
}
