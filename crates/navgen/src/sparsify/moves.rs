//! Links other than walks. In: the survey's thousands of link candidates. Out: proved links for the few that
//! open a route or save a long detour.
//!
//! This is the greedy spanner again, in passes from the easiest moves to the hardest. A candidate is simulated
//! only when the graph turns out to need it.

use glam::Vec2;
use petgraph::algo::{DfsSpace, has_path_connecting, kosaraju_scc};
use petgraph::stable_graph::EdgeReference;
use petgraph::visit::{EdgeFiltered, NodeIndexable};
use rayon::prelude::*;
use waysmith_physics::StateAssignment;
use waysmith_sim::{JumpEnvelope, Medium, MoveEffort, Proof, Spot};

use super::builder::{GraphBuilder, MoveKey, RouteFilter};
use super::candidates::{self, CandidateGroup};
use super::corners;
use super::graph::{LONGEST_LINK, MAX_DEGREE, SHORTEST_LINK, Stretch, Vertex, VertexId};
use super::speculate::run_in_order;
use super::voronoi::Voronoi;
use crate::position_key::position_key;
use crate::survey::{LinkCandidate, NodeId, SPACING};

const PLAIN_STRETCH: Stretch = Stretch { factor: 1.5, slack: 280.0 };
const HARD_STRETCH: Stretch = Stretch { factor: 2.0, slack: 900.0 };
/// A climb's box must be fetched first.
const BOX_CLIMB_STRETCH: Stretch = Stretch { factor: 2.0, slack: 2000.0 };
/// How many candidates of a group are tried, except as a last resort.
const USUAL_TRIES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum MovePass {
    /// Moves that the simplest bot makes unharmed. They come first, so that no teleport or sprint displaces one.
    Plain,
    /// Moves that hurt, or that simple bots cannot make.
    Hard,
    /// Any move, where there is still no route at all.
    LastResort,
    /// Climbs from a box, only to floor that no other move reaches.
    BoxClimbs,
}

impl MovePass {
    /// Whether the graph has a route, whenever `given` is met, that makes a move of this pass unnecessary.
    fn has_route(self, builder: &GraphBuilder, group: &CandidateGroup, given: &StateAssignment) -> bool {
        let [from, to] = group.ends;
        let within =
            |filter, stretch: Stretch| builder.has_route(from, to, stretch.limit(group.cost), filter, given);
        match self {
            Self::Plain => within(RouteFilter::PlainMoves, PLAIN_STRETCH),
            Self::Hard | Self::LastResort => {
                let is_in_water = group.ends.iter().any(|end| builder.graph[*end].spot.medium.is_water());
                let stretch = if is_in_water { PLAIN_STRETCH } else { HARD_STRETCH };
                within(RouteFilter::PlainMoves, stretch) || within(RouteFilter::Anything, stretch)
            }
            // A route over other walls takes a box at each, so it counts only if it is short.
            Self::BoxClimbs => {
                within(RouteFilter::PlainMoves, BOX_CLIMB_STRETCH)
                    || within(RouteFilter::NoBox, BOX_CLIMB_STRETCH)
                    || within(RouteFilter::Anything, PLAIN_STRETCH)
            }
        }
    }
}

pub fn link(builder: &mut GraphBuilder, voronoi: &Voronoi, all: &[LinkCandidate<NodeId>]) {
    let groups = |needs_box: bool| {
        candidates::group(builder, voronoi, all.iter().copied().filter(|it| it.needs_box == needs_box))
    };
    let (moves, box_climbs) = rayon::join(|| groups(false), || groups(true));
    run_pass(builder, voronoi, &moves, MovePass::Plain);
    let failed = run_pass(builder, voronoi, &moves, MovePass::Hard);
    run_last_resort(builder, voronoi, failed);
    run_pass(builder, voronoi, &box_climbs, MovePass::BoxClimbs);
}

/// Returns the groups that needed a link and got none.
fn run_pass<'g>(
    builder: &mut GraphBuilder,
    voronoi: &Voronoi,
    groups: &'g [CandidateGroup],
    pass: MovePass,
) -> Vec<&'g CandidateGroup> {
    let needs_link = |builder: &GraphBuilder, group: &CandidateGroup| {
        let best = &group.candidates[0];
        if pass == MovePass::Plain && !may_be_plain(builder, best) {
            return false;
        }
        let given = builder.needs_at(group.ends).and(&builder.needs_along([best.from, best.to]));
        !pass.has_route(builder, group, &given)
    };
    let speculate = |builder: &GraphBuilder, group: &CandidateGroup| {
        let is_needed = needs_link(builder, group);
        if is_needed {
            group.candidates.par_iter().take(USUAL_TRIES).enumerate().any(|(rank, candidate)| {
                MoveEndSearch { builder, voronoi, candidate, pass }.find(group.ends, rank == 0).is_some()
            });
        }
        is_needed
    };
    run_in_order(builder, groups, speculate, |builder, group| {
        !needs_link(builder, group) || link_group(builder, voronoi, group, pass, USUAL_TRIES)
    })
}

/// Tries harder with the groups whose ends no route joins at all.
fn run_last_resort(builder: &mut GraphBuilder, voronoi: &Voronoi, mut groups: Vec<&CandidateGroup>) {
    // Strongly connected components rule most groups out without a search.
    let is_unconditional = |edge: EdgeReference<Proof>| !edge.weight().is_conditional();
    let components = kosaraju_scc(&EdgeFiltered::from_fn(&builder.graph, is_unconditional));
    let mut component_of = vec![0; builder.graph.node_bound()];
    for (component, members) in components.iter().enumerate() {
        for id in members {
            component_of[id.index()] = component;
        }
    }
    groups.retain(|group| component_of[group.ends[0].index()] != component_of[group.ends[1].index()]);

    let mut space = DfsSpace::default();
    for group in groups {
        let [from, to] = group.ends;
        let given = builder.needs_at(group.ends);
        let usable = EdgeFiltered::from_fn(&builder.graph, |edge| given.implies(&edge.weight().needs));
        if !has_path_connecting(&usable, from, to, Some(&mut space)) {
            let has_conditional_route = has_path_connecting(&builder.graph, from, to, Some(&mut space));
            let tries = if has_conditional_route { 1 } else { usize::MAX };
            link_group(builder, voronoi, group, MovePass::LastResort, tries);
        }
    }
}

/// A cheap test before the proof.
fn may_be_plain(builder: &GraphBuilder, candidate: &LinkCandidate<NodeId>) -> bool {
    let (from, to) = (&builder.lattice[candidate.from].spot, &builder.lattice[candidate.to].spot);
    let rise = to.position.z - from.position.z;
    let modifiers = builder.survey.modifiers.at(candidate.from)[0];
    let reach = JumpEnvelope::under(&builder.probe.world.profile, modifiers, false).reach(rise) + SPACING;
    candidate.via.is_none()
        && !from.medium.is_water()
        && !to.medium.is_water()
        && (uses_ladder(from, to) || (-rise <= builder.max_plain_fall && from.flat_distance(to) <= reach))
}

fn uses_ladder(from: &Spot, to: &Spot) -> bool {
    from.medium == Medium::Ladder || to.medium == Medium::Ladder
}

/// One end of a move.
#[derive(Clone)]
enum MoveEnd {
    Existing(VertexId),
    New(Vertex),
}

/// Links the first of a group's candidates that can be proved. Returns whether the group now has a route.
fn link_group(
    builder: &mut GraphBuilder,
    voronoi: &Voronoi,
    group: &CandidateGroup,
    pass: MovePass,
    tries: usize,
) -> bool {
    let [start, end] = group.ends.map(|end| &builder.graph[end].spot);
    let tries = if uses_ladder(start, end) { usize::MAX } else { tries };
    for (rank, candidate) in group.candidates.iter().take(tries).enumerate() {
        let search = MoveEndSearch { builder, voronoi, candidate, pass };
        let Some((from, to, proof)) = search.find(group.ends, rank == 0) else { continue };
        // Only now is it known which states the move needs, and so which routes can replace it.
        if !proof.needs.is_empty()
            && pass.has_route(builder, group, &builder.needs_at(group.ends).and(&proof.needs))
        {
            return true;
        }
        let from = add_end(builder, voronoi, from, pass);
        let to = add_end(builder, voronoi, to, pass);
        if let (Some(from), Some(to)) = (from, to) {
            builder.link(from, to, proof);
            return true;
        }
    }
    false
}

/// Adds a new end to the graph, if it can be linked to the owner of its region.
fn add_end(builder: &mut GraphBuilder, voronoi: &Voronoi, end: MoveEnd, pass: MovePass) -> Option<VertexId> {
    let vertex = match end {
        MoveEnd::Existing(id) => return Some(id),
        MoveEnd::New(vertex) => vertex,
    };
    let (owner, path) = (voronoi.owner(vertex.node)?, voronoi.path_to_owner(vertex.node));
    let id = builder.add(vertex);
    if corners::link_along(builder, [id, owner], &path, pass == MovePass::LastResort) {
        return Some(id);
    }
    builder.remove(id);
    None
}

/// The search for two ends between which one candidate can be proved.
struct MoveEndSearch<'a> {
    builder: &'a GraphBuilder<'a>,
    voronoi: &'a Voronoi,
    candidate: &'a LinkCandidate<NodeId>,
    pass: MovePass,
}

impl MoveEndSearch<'_> {
    /// Tries the pairs of ends that add the fewest vertices first. With `try_owners`, those are the pairs that
    /// include the `owners` of the two regions.
    fn find(&self, owners: [VertexId; 2], try_owners: bool) -> Option<(MoveEnd, MoveEnd, Proof)> {
        let Self { builder, candidate, .. } = *self;
        let landing = &builder.lattice[candidate.to].spot;
        let run_ups = candidate.run_ups(&builder.probe, builder.lattice, candidate.from, landing);
        let exactly_at = |(node, spot): &(NodeId, Spot)| MoveEnd::New(builder.vertex_at(*node, *spot));
        let mut sources: Vec<MoveEnd> = run_ups
            .iter()
            .map(
                |start| {
                    if candidate.offset == Vec2::ZERO { self.end_near(start.0) } else { exactly_at(start) }
                },
            )
            .collect();
        // A target that is a little way beyond the edge is safer to land on.
        let inland = if candidate.via.is_some() {
            candidate.to
        } else {
            builder.lattice.along(candidate.to, candidate.direction, 2)
        };
        let mut targets = vec![self.end_near(inland)];
        if inland != candidate.to {
            targets.push(self.end_near(candidate.to));
        }

        if try_owners {
            let [from, to] = owners.map(MoveEnd::Existing);
            let found = self
                .try_ends(&from, &to, true)
                .or_else(|| self.try_ends(&from, &targets[0], true))
                .or_else(|| self.try_ends(sources.first()?, &to, true));
            if found.is_some() {
                return found;
            }
        }
        if self.pass == MovePass::LastResort {
            sources.extend(run_ups.iter().map(exactly_at));
            targets.push(MoveEnd::New(builder.vertex_on(candidate.to)));
        }
        let must_be_short = self.pass == MovePass::Plain;
        targets.iter().find_map(|to| sources.iter().find_map(|from| self.try_ends(from, to, must_be_short)))
    }

    /// A vertex that is close enough to stand in for a node, or else a new one on it.
    fn end_near(&self, node: NodeId) -> MoveEnd {
        let Self { builder, voronoi, .. } = self;
        let spot = &builder.lattice[node].spot;
        let can_stand_in = |id: &VertexId| {
            let vertex = &builder.graph[*id];
            vertex.node == node
                || builder.clearance.line(builder.lattice, node, vertex.node).is_some()
                || (voronoi.owner(node) == Some(*id) && vertex.spot.flat_distance(spot) < SHORTEST_LINK)
        };
        match builder.around(spot.position, 1.5 * SPACING).into_iter().find(can_stand_in) {
            Some(id) => MoveEnd::Existing(id),
            None => MoveEnd::New(builder.vertex_on(node)),
        }
    }

    fn spot<'a>(&'a self, end: &'a MoveEnd) -> &'a Spot {
        match end {
            MoveEnd::Existing(id) => &self.builder.graph[*id].spot,
            MoveEnd::New(vertex) => &vertex.spot,
        }
    }

    fn try_ends(
        &self,
        from: &MoveEnd,
        to: &MoveEnd,
        must_be_short: bool,
    ) -> Option<(MoveEnd, MoveEnd, Proof)> {
        let (start, end) = (self.spot(from), self.spot(to));
        let is_full =
            matches!(from, MoveEnd::Existing(id) if self.builder.graph.edges(*id).count() >= MAX_DEGREE);
        if is_full || self.is_too_short(start, end) || (must_be_short && self.is_too_long(start, end)) {
            return None;
        }
        let proof = self.prove(start, end)?;
        Some((from.clone(), to.clone(), proof))
    }

    fn is_too_short(&self, from: &Spot, to: &Spot) -> bool {
        let may_be_vertical = uses_ladder(from, to) || from.medium.is_water();
        let length = if may_be_vertical { from.distance(to) } else { from.flat_distance(to) };
        self.candidate.via.is_none() && length < SHORTEST_LINK
    }

    /// Whether the link would be longer than bots like, and than the candidate itself requires.
    fn is_too_long(&self, from: &Spot, to: &Spot) -> bool {
        let [start, end] =
            [self.candidate.from, self.candidate.to].map(|node| &self.builder.lattice[node].spot);
        match self.candidate.via {
            Some(via) => {
                from.position.distance(via) > LONGEST_LINK / 2.0 || to.distance(end) > LONGEST_LINK / 2.0
            }
            None => from.distance(to) > LONGEST_LINK.max(start.distance(end) + SPACING),
        }
    }

    fn prove(&self, from: &Spot, to: &Spot) -> Option<Proof> {
        let Self { builder, candidate, pass, .. } = *self;
        let effort = if pass == MovePass::Plain { MoveEffort::Plain } else { MoveEffort::AllOut };
        let key = MoveKey {
            modified_at: (!builder.survey.modifiers.is_unmodified(candidate.from)).then_some(candidate.from),
            via: candidate.via.map(position_key),
            needs_box: candidate.needs_box,
            is_open: candidate.is_open,
            effort,
        };
        let prove = || {
            let modifiers = builder.survey.modifiers.at(candidate.from);
            candidate.prove(builder.probe.world, builder.steps, &modifiers, [from, to], effort)
        };
        let proof = builder.move_memo.get_or_prove([from, to], key, prove)?;
        (pass != MovePass::Plain || builder.is_plain(from, to, &proof)).then_some(proof)
    }
}
