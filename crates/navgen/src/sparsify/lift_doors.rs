//! Ways onto a moving floor through doors, as at a lift shaft. Only a door's own pair of waypoints is linked
//! through it, and that stands on the floor as it is in one state, which may be the bottom of the shaft.

use waysmith_physics::{BaseStates, DynamicId, StateSet};
use waysmith_sim::Proof;
use waysmith_sim::prover::find_walk;

use super::builder::{GraphBuilder, LONGEST_LINK, PointId, SHORTEST_LINK, Using};

const MOST_TRIES: usize = 4;
const MOST_RISE: f32 = 40.0;

pub fn link(draft: &mut GraphBuilder) {
    let world = draft.ground_probe.world;
    for landing in draft.unfixed() {
        let asked = draft.graph.edges(landing).flat_map(|edge| edge.weight().needs.entries());
        let own = draft.zones.needs(draft.graph[landing].node);
        let mut floors: Vec<(DynamicId, StateSet)> = Vec::new();
        for (dynamic, states) in asked
            .filter(|(dynamic, _)| !world.dynamic(*dynamic).only_obstructs && own.get(*dynamic).is_none())
        {
            match floors.iter_mut().find(|(known, _)| known == dynamic) {
                Some((_, served)) => *served |= states,
                None => floors.push((*dynamic, *states)),
            }
        }
        for (floor, served) in floors {
            for state in world.dynamic(floor).each().filter(|state| state & served == 0) {
                if let Some((aboard, [there, back])) = way_on(draft, landing, floor, state) {
                    draft.link(landing, aboard, there);
                    draft.link(aboard, landing, back);
                }
            }
        }
    }
}

/// The walks to a waypoint that has a use for this state of the floor and back, unless they are no gain.
fn way_on(
    draft: &GraphBuilder,
    landing: PointId,
    floor: DynamicId,
    state: StateSet,
) -> Option<(PointId, [Proof; 2])> {
    let (here, world) = (
        &draft.graph[landing].spot,
        draft.ground_probe.world.based_on(BaseStates::Clear).with(floor, state)?,
    );
    let has_use = |other: &PointId| {
        let (there, mut links) = (&draft.graph[*other].spot, draft.graph.edges(*other));
        links.any(|link| link.weight().needs.get(floor).is_some_and(|states| states & state != 0))
            && there.flat_distance(here) >= SHORTEST_LINK
            && (there.position.z - here.position.z).abs() <= MOST_RISE
    };
    let clear = |from, to| find_walk(&world, from, to).filter(|proof| !proof.scraped);
    let is_gain = |other, proof: &Proof| {
        proof.needs.get(floor).is_none_or(|states| states & state != 0)
            && !draft.has_route(landing, other, 2.0 * LONGEST_LINK, Using::Walks, &proof.needs)
    };
    draft.around(here.position, LONGEST_LINK).into_iter().filter(has_use).take(MOST_TRIES).find_map(|other| {
        let there = &draft.graph[other].spot;
        let onward = clear(here, there).filter(|proof| !proof.needs.is_empty() && is_gain(other, proof))?;
        Some((other, [onward, clear(there, here)?]))
    })
}
