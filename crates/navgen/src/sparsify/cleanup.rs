//! Clearing up what the steps that each saw only their own corner left behind.

use petgraph::Direction;
use petgraph::visit::EdgeRef;
use waysmith_level::LinkKind;
use waysmith_sim::{MoveEffort, Proof, prover};

use super::builder::{GraphBuilder, LONGEST_LINK, MOST_LINKS, PointId, SHORTEST_LINK, Using};

/// Linked waypoints nearer than this are made one if they can be.
const TWIN_DISTANCE: f32 = 24.0;
/// A link at a crowded waypoint goes if the way round is at most this many times as long.
const CROWDED_DETOUR: f32 = 2.0;

pub fn merge_twins(draft: &mut GraphBuilder) {
    for id in draft.unfixed() {
        let point = &draft.graph[id];
        let is_twin = |other: &PointId| draft.graph[*other].spot.distance(&point.spot) < TWIN_DISTANCE;
        let walked =
            draft.graph.edges(id).filter(|edge| edge.weight().kind.is_on_foot()).map(|edge| edge.target());
        let twin = walked.filter(is_twin).min().filter(|_| point.anchors.is_empty());
        if let Some((twin, links)) = twin.and_then(|twin| Some((twin, handed_over(draft, id, twin)?))) {
            draft.graph[twin].is_essential |= draft.graph[id].is_essential;
            draft.remove(id);
            links.into_iter().for_each(|(from, to, proof)| draft.link(from, to, proof));
        }
    }
}

/// The links of one waypoint as links of another, if every one of them can be proved as well from there.
fn handed_over(draft: &GraphBuilder, old: PointId, heir: PointId) -> Option<Vec<(PointId, PointId, Proof)>> {
    let (graph, world) = (&draft.graph, draft.ground_probe.world);
    let outgoing = graph.edges(old).map(|edge| (heir, edge.target(), *edge.weight()));
    let incoming =
        graph.edges_directed(old, Direction::Incoming).map(|edge| (edge.source(), heir, *edge.weight()));
    let reprove = |(from, to, before): (PointId, PointId, Proof)| {
        let (a, b) = (&graph[from].spot, &graph[to].spot);
        let proof = match before.kind {
            LinkKind::Walk | LinkKind::Crouch => {
                prover::find_walk(world, a, b).filter(|proof| proof.scraped <= before.scraped)
            }
            LinkKind::Lift | LinkKind::Climb => None,
            LinkKind::Jump
            | LinkKind::CrouchJump
            | LinkKind::Drop
            | LinkKind::Ladder
            | LinkKind::Swim
            | LinkKind::Teleport
            | LinkKind::Push => prover::find_move(world, a, b, before.technique.via, MoveEffort::Plain),
        }?;
        let is_as_good = proof.kind.is_on_foot() == before.kind.is_on_foot()
            && proof.damage <= before.damage
            && before.needs.implies(&proof.needs);
        let fits = a.flat_distance(b) >= SHORTEST_LINK && a.distance(b) <= LONGEST_LINK;
        (is_as_good && fits).then_some((from, to, proof))
    };
    outgoing
        .chain(incoming)
        .filter(|(from, to, _)| from != to && !graph.contains_edge(*from, *to))
        .map(reprove)
        .collect()
}

pub fn uncrowd(draft: &mut GraphBuilder) {
    for id in draft.unfixed() {
        let length = |other: PointId| draft.graph[id].spot.distance(&draft.graph[other].spot);
        let mut links: Vec<(f32, PointId)> =
            draft.graph.neighbors(id).map(|other| (length(other), other)).collect();
        links.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (length, other) in links {
            if draft.graph.edges(id).count() <= MOST_LINKS {
                break;
            }
            for (from, to) in [(id, other), (other, id)] {
                let removed = draft.graph.find_edge(from, to).and_then(|edge| draft.graph.remove_edge(edge));
                if let Some(proof) = removed.filter(|proof| {
                    !draft.has_route(from, to, length * CROWDED_DETOUR, Using::Walks, &proof.needs)
                }) {
                    draft.link(from, to, proof);
                    break;
                }
            }
        }
    }
}
