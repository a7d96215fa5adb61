//! Walks through doors onto a moving floor, as at a lift shaft.
//!
//! Only a door's own pair of vertices is linked through it. That pair stands on the floor as it is in one state,
//! which may be the bottom of the shaft. This step adds the walks for the floor's other states.

use waysmith_physics::{BaseStates, DynamicId, StateSet};
use waysmith_sim::{Proof, prover};

use super::builder::{GraphBuilder, RouteFilter};
use super::graph::{LONGEST_LINK, SHORTEST_LINK, VertexId};

/// How many vertices on the moving floor are tried for each of its states.
const MAX_TRIES: usize = 4;
/// How far above or below the landing those may be.
const MAX_RISE: f32 = 40.0;

pub fn link(builder: &mut GraphBuilder) {
    let world = builder.probe.world;
    for landing in builder.unfixed() {
        for (floor, linked_states) in moving_floors_beside(builder, landing) {
            for state in world.dynamic(floor).each().filter(|state| state & linked_states == 0) {
                if let Some((aboard, [there, back])) = walk_aboard(builder, landing, floor, state) {
                    builder.link(landing, aboard, there);
                    builder.link(aboard, landing, back);
                }
            }
        }
    }
}

/// The moving floors that a vertex has links onto and is not on itself, each with the states that those need.
fn moving_floors_beside(builder: &GraphBuilder, landing: VertexId) -> Vec<(DynamicId, StateSet)> {
    let own_needs = builder.zones.needs(builder.graph[landing].node);
    let mut floors: Vec<(DynamicId, StateSet)> = Vec::new();
    for &(dynamic, states) in builder.graph.edges(landing).flat_map(|edge| edge.weight().needs.entries()) {
        if builder.probe.world.dynamic(dynamic).only_obstructs || own_needs.get(dynamic).is_some() {
            continue;
        }
        match floors.iter_mut().find(|(known, _)| *known == dynamic) {
            Some((_, known_states)) => *known_states |= states,
            None => floors.push((dynamic, states)),
        }
    }
    floors
}

/// The walks to a vertex whose links use this state of the floor and back, unless the graph has such a route.
fn walk_aboard(
    builder: &GraphBuilder,
    landing: VertexId,
    floor: DynamicId,
    state: StateSet,
) -> Option<(VertexId, [Proof; 2])> {
    let here = &builder.graph[landing].spot;
    let world = builder.probe.world.based_on(BaseStates::Clear).with(floor, state)?;
    let is_aboard = |other: &VertexId| {
        let there = &builder.graph[*other].spot;
        let mut links = builder.graph.edges(*other);
        links.any(|link| link.weight().needs.get(floor).is_some_and(|states| states & state != 0))
            && there.flat_distance(here) >= SHORTEST_LINK
            && (there.position.z - here.position.z).abs() <= MAX_RISE
    };
    let walk = |from, to| prover::find_walk(&world, from, to).filter(|proof| !proof.scraped);
    let is_needed = |other, proof: &Proof| {
        !proof.needs.is_empty()
            && proof.needs.get(floor).is_none_or(|states| states & state != 0)
            && !builder.has_route(landing, other, 2.0 * LONGEST_LINK, RouteFilter::Walks, &proof.needs)
    };
    builder.around(here.position, LONGEST_LINK).into_iter().filter(is_aboard).take(MAX_TRIES).find_map(
        |other| {
            let there = &builder.graph[other].spot;
            let onto = walk(here, there).filter(|proof| is_needed(other, proof))?;
            Some((other, [onto, walk(there, here)?]))
        },
    )
}
