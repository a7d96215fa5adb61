//! From the dense lattice to the graph that a person would draw.
//!
//! [`clearance`] measures the room at each node, and [`placement`] spreads waypoints by it.
//! [`walks`] links those that a roomy straight line joins. Each waypoint then owns a part of the
//! lattice ([`voronoi`]), and where two parts touch with no good route between their waypoints,
//! [`corners`] adds what the way needs, and [`lift_doors`] the ways onto lifts behind doors.
//! [`moves`] does the same for the leaps in [`candidates`].
//! [`prune`] drops what turned out to serve nothing, and [`cleanup`] clears up after them all.
//!
//! [`extend`] and [`mend`] take the same steps in a part of a finished graph.

mod builder;
mod candidates;
mod cleanup;
mod clearance;
mod corners;
mod lift_doors;
mod memo;
mod moves;
mod placement;
mod prune;
mod voronoi;
mod walks;

pub use builder::{Graph, GraphBuilder, LONGEST_LINK, Point, PointId, SHORTEST_LINK, Using};
pub use clearance::{AMPLE, Clearance};
use glam::Vec3;
pub use memo::bits;
use rustc_hash::FxHashMap;
use voronoi::Territories;
use waysmith_sim::{MapWorld, prover};

use crate::Stage;
use crate::anchors::{Anchor, Purpose};
use crate::survey::{LinkCandidate, NodeId, Survey};

pub struct Thinned {
    pub graph: Graph,
    /// The lattice nodes that the proved links bear out.
    pub floor: Vec<NodeId>,
    pub clearance: Clearance,
    /// The start of each move that was left out because it leads out of the map.
    pub falls_under_terrain: Vec<Vec3>,
}

pub fn thin(
    field: &MapWorld,
    survey: &Survey,
    clearance: Clearance,
    anchors: &[Anchor],
    on_stage: &mut dyn FnMut(Stage),
) -> Thinned {
    on_stage(Stage::Waypoints);
    let mut draft = GraphBuilder::new(field, survey, &clearance);
    placement::place(&mut draft, anchors, 0, |_| true);
    let (floor, falls_under_terrain) = connect(&mut draft, field, anchors, &survey.leaps, on_stage);
    Thinned { graph: draft.graph, floor, clearance, falls_under_terrain }
}

/// Adds the anchors from `first_anchor` on and the floor that `is_new` to a finished graph, with those of
/// the `leaps` that it needs. Returns the lattice nodes that the links bear out.
pub fn extend(
    draft: &mut GraphBuilder,
    field: &MapWorld,
    anchors: &[Anchor],
    first_anchor: usize,
    is_new: impl Fn(NodeId) -> bool,
    leaps: &[LinkCandidate<NodeId>],
) -> Vec<NodeId> {
    draft.graph.node_weights_mut().for_each(|point| point.is_essential = true);
    placement::place(draft, anchors, first_anchor, is_new);
    connect(draft, field, anchors, leaps, &mut |_| {}).0
}

/// Joins the waypoints that are not fixed to their neighbours, over the floor that `is_near`.
pub fn mend(draft: &mut GraphBuilder, is_near: impl Fn(Vec3) -> bool) {
    let (survey, sites) = (draft.survey, sites_of(draft));
    let territories = Territories::new(survey, draft.clearance, &sites);
    let are_near = |path: &[NodeId]| path.iter().all(|node| is_near(survey.lattice[*node].spot.position));
    let mut borders = territories.borders(&survey.lattice, &sites);
    borders.retain(|border| !draft.are_fixed(border.ends) && are_near(&border.path));
    corners::repair(draft, &borders);
    lift_doors::link(draft);
    let is_local = |leap: &&LinkCandidate<NodeId>| {
        let ends = [leap.from, leap.to];
        are_near(&ends) && ends.iter().all(|end| are_near(&territories.way_home(*end)))
    };
    let leaps = Vec::from_iter(survey.leaps.iter().filter(is_local).copied());
    moves::link_leaps(draft, &territories, &leaps);
}

fn sites_of(draft: &GraphBuilder) -> Vec<(PointId, NodeId)> {
    draft.graph.node_indices().map(|id| (id, draft.graph[id].node)).collect()
}

/// Returns [`Thinned::floor`] and [`Thinned::falls_under_terrain`].
fn connect(
    draft: &mut GraphBuilder,
    field: &MapWorld,
    anchors: &[Anchor],
    leaps: &[LinkCandidate<NodeId>],
    on_stage: &mut dyn FnMut(Stage),
) -> (Vec<NodeId>, Vec<Vec3>) {
    on_stage(Stage::Walks);
    let (survey, clearance, sites) = (draft.survey, draft.clearance, sites_of(draft));
    let share_out = || {
        let territories = Territories::new(survey, clearance, &sites);
        (territories.borders(&survey.lattice, &sites), territories)
    };
    let link = || {
        link_anchors(draft, field, anchors);
        walks::link_neighbours(draft);
    };
    let ((), (mut borders, territories)) = rayon::join(link, share_out);
    borders.retain(|border| !draft.are_fixed(border.ends));
    corners::repair(draft, &borders);
    lift_doors::link(draft);

    on_stage(Stage::Moves);
    moves::link_leaps(draft, &territories, leaps);
    let falls_under_terrain = prune::drop_underworld(draft);
    let is_reached = prune::prune(draft, anchors);
    let is_borne_out = |node: &NodeId| {
        territories.owner(*node).is_some_and(|owner| is_reached.get(owner.index()) == Some(&true))
    };
    let floor = survey.lattice.ids().filter(is_borne_out).collect();
    cleanup::merge_twins(draft);
    walks::link_neighbours(draft);
    cleanup::uncrowd(draft);
    (floor, falls_under_terrain)
}

/// Links the two sides of each doorway, and the two ends of each ride.
fn link_anchors(draft: &mut GraphBuilder, field: &MapWorld, anchors: &[Anchor]) {
    let served = |id: PointId| draft.graph[id].anchors.iter().map(move |anchor| (*anchor, id));
    let point_of: FxHashMap<usize, PointId> = draft.graph.node_indices().flat_map(served).collect();
    for (index, anchor) in anchors.iter().enumerate() {
        if let (Purpose::Kept { onward, .. }, Some(from)) = (&anchor.purpose, point_of.get(&index)) {
            onward.iter().filter_map(|to| point_of.get(to)).for_each(|to| link_as_drawn(draft, *from, *to));
        }
        let Purpose::Before { ride } = anchor.purpose else { continue };
        let (Some(&from), Some(&to)) = (point_of.get(&index), point_of.get(&(index + 1))) else { continue };
        if draft.are_fixed([from, to]) {
            continue;
        }
        let (a, b) = (draft.graph[from].spot, draft.graph[to].spot);
        if let Some(ride) = ride.map(|ride| draft.survey.rides[ride]) {
            let lift = &field.lifts()[ride.lift];
            let proof = prover::verify_ride(field.world(), lift, &lift.trips[ride.trip], &a, &b);
            proof.into_iter().for_each(|proof| draft.link(from, to, proof));
        } else if let Some([there, back]) = draft.walk_both_ways(&a, &b, false) {
            draft.link(from, to, there);
            draft.link(to, from, back);
        }
    }
}

/// A link of the graph that the level is based on stays, if any move makes it.
fn link_as_drawn(draft: &mut GraphBuilder, from: PointId, to: PointId) {
    if draft.are_fixed([from, to]) {
        return;
    }
    let (world, a, b) = (draft.ground_probe.world, draft.graph[from].spot, draft.graph[to].spot);
    let moved = || prover::find_walk_or_move(world, &a, &b, prover::MoveEffort::AllOut);
    (a.distance(&b) <= 2.0 * LONGEST_LINK)
        .then(moved)
        .flatten()
        .into_iter()
        .for_each(|proof| draft.link(from, to, proof));
}
