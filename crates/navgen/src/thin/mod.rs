//! From the dense lattice to the graph that a person would draw.
//!
//! [`clearance`] measures the room at each node, and [`sites`] spreads waypoints by it.
//! [`walks`] links those that a roomy straight line joins. Each waypoint then owns a part of the
//! lattice ([`territory`]), and where two parts touch with no good route between their waypoints,
//! [`bends`] adds what the way needs, and [`landings`] the ways onto lifts behind doors.
//! [`moves`] does the same for the leaps in [`crossings`].
//! [`prune`] drops what turned out to serve nothing, and [`tidy`] clears up after them all.

mod attempts;
mod bends;
mod clearance;
mod crossings;
mod draft;
mod landings;
mod moves;
mod prune;
mod sites;
mod territory;
mod tidy;
mod walks;

use glam::Vec3;
use rustc_hash::FxHashMap;

pub use clearance::{AMPLE, Clearance};
pub use draft::{Draft, Graph, LONGEST_LINK, Point, PointId, SHORTEST_LINK, Using};

use crate::anchors::{Anchor, Purpose};
use crate::survey::{NodeId, Survey};
use crate::{Playfield, Stage, proof};

use territory::Territories;

pub struct Thinned {
    pub graph: Graph,
    /// The lattice nodes that the proved links bear out.
    pub floor: Vec<NodeId>,
    pub clearance: Clearance,
    /// The start of each move that was left out because it leads out of the map.
    pub falls_under_terrain: Vec<Vec3>,
}

/// `amend` has the last word on the graph.
pub fn thin(
    field: &Playfield,
    survey: &Survey,
    clearance: Clearance,
    anchors: &[Anchor],
    on_stage: &mut dyn FnMut(Stage),
    amend: impl FnOnce(&mut Draft),
) -> Thinned {
    on_stage(Stage::Waypoints);
    let mut draft = Draft::new(field, survey, &clearance);
    sites::place(&mut draft, anchors);

    on_stage(Stage::Walks);
    let sites = Vec::from_iter(draft.graph.node_indices().map(|id| (id, draft.graph[id].node)));
    let share_out = || {
        let territories = Territories::new(survey, &clearance, &sites);
        (territories.borders(&survey.lattice, &sites), territories)
    };
    let link = || {
        link_anchors(&mut draft, field, anchors);
        walks::link_neighbours(&mut draft);
    };
    let ((), (borders, territories)) = rayon::join(link, share_out);
    bends::repair(&mut draft, &borders);
    landings::link(&mut draft);

    on_stage(Stage::Moves);
    moves::link_leaps(&mut draft, &territories, &survey.leaps);
    let falls_under_terrain = prune::drop_underworld(&mut draft);
    let is_reached = prune::prune(&mut draft, anchors);
    let is_borne_out = |node: &NodeId| {
        territories.owner(*node).is_some_and(|owner| is_reached.get(owner.index()) == Some(&true))
    };
    let floor = survey.lattice.ids().filter(is_borne_out).collect();
    tidy::merge_twins(&mut draft);
    walks::link_neighbours(&mut draft);
    tidy::uncrowd(&mut draft);
    amend(&mut draft);
    Thinned { graph: draft.graph, floor, clearance, falls_under_terrain }
}

/// Links the two sides of each doorway, and the two ends of each ride.
fn link_anchors(draft: &mut Draft, field: &Playfield, anchors: &[Anchor]) {
    let served = |id: PointId| draft.graph[id].anchors.iter().map(move |anchor| (*anchor, id));
    let point_of: FxHashMap<usize, PointId> = draft.graph.node_indices().flat_map(served).collect();
    for (index, anchor) in anchors.iter().enumerate() {
        if let (Purpose::Kept { onward, .. }, Some(from)) = (&anchor.purpose, point_of.get(&index)) {
            onward.iter().filter_map(|to| point_of.get(to)).for_each(|to| link_as_drawn(draft, *from, *to));
        }
        let Purpose::Before { ride } = anchor.purpose else { continue };
        let (Some(&from), Some(&to)) = (point_of.get(&index), point_of.get(&(index + 1))) else { continue };
        let (a, b) = (draft.graph[from].spot, draft.graph[to].spot);
        if let Some(ride) = ride.map(|ride| draft.survey.rides[ride]) {
            let lift = &field.gates.lifts[ride.lift];
            let proof = proof::lifts::prove(&field.world, lift, &lift.trips[ride.trip], &a, &b);
            proof.into_iter().for_each(|proof| draft.link(from, to, proof));
        } else if let Some([there, back]) = draft.walk_both_ways(&a, &b, false) {
            draft.link(from, to, there);
            draft.link(to, from, back);
        }
    }
}

/// A link of the graph that the level is based on stays, if any move makes it.
fn link_as_drawn(draft: &mut Draft, from: PointId, to: PointId) {
    let (world, a, b) = (draft.footing.world, draft.graph[from].spot, draft.graph[to].spot);
    let moved = || proof::walk_or_leap(world, &a, &b, proof::Effort::AllOut);
    (a.distance(&b) <= 2.0 * LONGEST_LINK)
        .then(moved)
        .flatten()
        .into_iter()
        .for_each(|proof| draft.link(from, to, proof));
}
