//! Choosing among the survey's thousands of leaps the few that open a way or save a long detour.

use glam::Vec2;
use petgraph::algo::{DfsSpace, has_path_connecting, kosaraju_scc};
use petgraph::stable_graph::EdgeReference;
use petgraph::visit::{EdgeFiltered, NodeIndexable};
use rayon::prelude::*;
use waysmith_physics::StateAssignment;
use waysmith_sim::{JumpEnvelope, Medium, MoveEffort, Proof, Spot};

use super::builder::{GraphBuilder, LONGEST_LINK, MOST_LINKS, Point, PointId, SHORTEST_LINK, Using};
use super::candidates::{Crossing, crossings};
use super::corners;
use super::memo::{bits, in_turn};
use super::voronoi::Territories;
use crate::survey::{LinkCandidate, NodeId, SPACING};

/// A plain move is added if the way round costs more than this factor and this much besides.
const PLAIN_DETOUR: (f32, f32) = (1.5, 280.0);
/// The same for moves that hurt or that simple bots cannot make.
const HARD_DETOUR: (f32, f32) = (2.0, 900.0);
/// The same for climbs, whose box must be fetched first.
const CLIMB_DETOUR: (f32, f32) = (2.0, 2000.0);
/// How many leaps between two territories are tried when there is another way.
const USUAL_TRIES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Round {
    Plain,
    Hard,
    /// Every leap is tried where there is still no way at all.
    LastResort,
    /// Boxes are fetched only for what nothing else gives.
    Climbs,
}

impl Round {
    fn is_served(self, draft: &GraphBuilder, crossing: &Crossing, given: &StateAssignment) -> bool {
        let [from, to] = crossing.ends;
        let is_wet = crossing.ends.iter().any(|end| draft.graph[*end].spot.medium.is_water());
        let detour = match self {
            Self::Climbs => CLIMB_DETOUR,
            _ if self == Self::Plain || is_wet => PLAIN_DETOUR,
            _ => HARD_DETOUR,
        };
        let has_route =
            |using, (factor, slack)| draft.has_route(from, to, crossing.cost * factor + slack, using, given);
        has_route(Using::PlainMoves, detour)
            || match self {
                Self::Plain => false,
                // A way round over other walls takes a box at each, so it stands in only if it is short.
                Self::Climbs => has_route(Using::NoBox, detour) || has_route(Using::Anything, PLAIN_DETOUR),
                Self::Hard | Self::LastResort => has_route(Using::Anything, detour),
            }
    }
}

pub fn link_leaps(draft: &mut GraphBuilder, territories: &Territories, leaps: &[LinkCandidate<NodeId>]) {
    let with_box = |wanted: bool| leaps.iter().copied().filter(move |leap| leap.needs_box == wanted);
    let of_kind = |wanted: bool| crossings(draft, territories, with_box(wanted));
    let (crossings, climbs) = rayon::join(|| of_kind(false), || of_kind(true));
    // Plain moves come first, so that a teleport or a sprint never takes the place of one.
    attend(draft, territories, &crossings, Round::Plain);
    let mut unsolved = attend(draft, territories, &crossings, Round::Hard);

    let is_sure = |edge: EdgeReference<Proof>| !edge.weight().is_conditional();
    let mut part_of = vec![0; draft.graph.node_bound()];
    for (part, members) in kosaraju_scc(&EdgeFiltered::from_fn(&draft.graph, is_sure)).iter().enumerate() {
        members.iter().for_each(|id| part_of[id.index()] = part);
    }
    unsolved.retain(|crossing| part_of[crossing.ends[0].index()] != part_of[crossing.ends[1].index()]);
    let mut space = DfsSpace::default();
    for crossing in unsolved {
        let given = draft.needs_at(crossing.ends);
        let usable = EdgeFiltered::from_fn(&draft.graph, |edge| given.implies(&edge.weight().needs));
        if !has_path_connecting(&usable, crossing.ends[0], crossing.ends[1], Some(&mut space)) {
            let has_any_way =
                has_path_connecting(&draft.graph, crossing.ends[0], crossing.ends[1], Some(&mut space));
            cross(draft, territories, crossing, Round::LastResort, if has_any_way { 1 } else { usize::MAX });
        }
    }
    attend(draft, territories, &climbs, Round::Climbs);
}

/// Returns the crossings that are still not served.
fn attend<'c>(
    draft: &mut GraphBuilder,
    territories: &Territories,
    all: &'c [Crossing],
    round: Round,
) -> Vec<&'c Crossing> {
    let is_wanted = |draft: &GraphBuilder, crossing: &Crossing| {
        let best = &crossing.leaps[0];
        let given = || draft.needs_at(crossing.ends).and(&draft.needs_along([best.from, best.to]));
        (round != Round::Plain || may_be_plain(draft, best)) && !round.is_served(draft, crossing, &given())
    };
    let rehearse = |draft: &GraphBuilder, crossing: &Crossing| {
        let works = |(rank, leap)| {
            Attempt { draft, territories, leap, round }.find(crossing.ends, rank == 0).is_some()
        };
        is_wanted(draft, crossing)
            .then(|| crossing.leaps.par_iter().take(USUAL_TRIES).enumerate().any(works))
            .is_some()
    };
    in_turn(draft, all, rehearse, |draft, crossing| {
        !is_wanted(draft, crossing) || cross(draft, territories, crossing, round, USUAL_TRIES)
    })
}

fn may_be_plain(draft: &GraphBuilder, leap: &LinkCandidate<NodeId>) -> bool {
    let (from, to) = (&draft.lattice[leap.from].spot, &draft.lattice[leap.to].spot);
    let rise = to.position.z - from.position.z;
    let reach = JumpEnvelope::new(&draft.ground_probe.world.profile, false).reach(rise) + SPACING;
    let is_climb = from.medium == Medium::Ladder || to.medium == Medium::Ladder;
    leap.via.is_none()
        && !from.medium.is_water()
        && !to.medium.is_water()
        && (is_climb || (-rise <= draft.easy_fall && from.flat_distance(to) <= reach))
}

/// One end of a move: a waypoint that there is, or one that would have to be added.
#[derive(Clone)]
enum End {
    Old(PointId),
    New(Point),
}

fn cross(
    draft: &mut GraphBuilder,
    territories: &Territories,
    crossing: &Crossing,
    round: Round,
    tries: usize,
) -> bool {
    let is_climb = crossing.ends.iter().any(|end| draft.graph[*end].spot.medium == Medium::Ladder);
    let tries = if is_climb { usize::MAX } else { tries };
    for (rank, leap) in crossing.leaps.iter().take(tries).enumerate() {
        let attempt = Attempt { draft, territories, leap, round };
        let Some((from, to, proof)) = attempt.find(crossing.ends, rank == 0) else { continue };
        // Only now is it known what the move needs, and so which routes can stand in for it.
        if !proof.needs.is_empty()
            && round.is_served(draft, crossing, &draft.needs_at(crossing.ends).and(&proof.needs))
        {
            return true;
        }
        if let (Some(from), Some(to)) =
            (settle(draft, territories, from, round), settle(draft, territories, to, round))
        {
            draft.link(from, to, proof);
            return true;
        }
    }
    false
}

/// Adds a new end to the graph, and joins it to the waypoint whose territory it is in.
fn settle(draft: &mut GraphBuilder, territories: &Territories, end: End, round: Round) -> Option<PointId> {
    let point = match end {
        End::Old(id) => return Some(id),
        End::New(point) => point,
    };
    let (owner, path) = (territories.owner(point.node)?, territories.way_home(point.node));
    let id = draft.add(point);
    if corners::join(draft, [id, owner], &path, round == Round::LastResort) {
        return Some(id);
    }
    draft.remove(id);
    None
}

struct Attempt<'a> {
    draft: &'a GraphBuilder<'a>,
    territories: &'a Territories,
    leap: &'a LinkCandidate<NodeId>,
    round: Round,
}

impl Attempt<'_> {
    /// Tries pairs of ends, those that add the fewest waypoints first.
    fn find(&self, owners: [PointId; 2], try_owners: bool) -> Option<(End, End, Proof)> {
        let Self { draft, leap, .. } = self;
        let landing = &draft.lattice[leap.to].spot;
        let starts = leap.run_ups(&draft.ground_probe, draft.lattice, leap.from, landing);
        let exactly = |(node, spot): &(NodeId, Spot)| End::New(draft.point_at(*node, *spot));
        let inset =
            if leap.via.is_some() { leap.to } else { draft.lattice.along(leap.to, leap.direction, 2) };
        let mut sources: Vec<End> = starts
            .iter()
            .map(|start| if leap.aside == Vec2::ZERO { self.end_at(start.0) } else { exactly(start) })
            .collect();
        let mut targets: Vec<End> = vec![self.end_at(inset)];
        targets.extend((inset != leap.to).then(|| self.end_at(leap.to)));

        let mut pairs = Vec::new();
        if try_owners {
            let [from, to] = owners.map(End::Old);
            pairs.extend([(from.clone(), to.clone()), (from, targets[0].clone())]);
            pairs.extend(sources.first().map(|source| (source.clone(), to)));
        }
        let optional = pairs.len();
        if self.round == Round::LastResort {
            sources.extend(starts.iter().map(exactly));
            targets.push(End::New(draft.point_on(leap.to)));
        }
        pairs.extend(targets.iter().flat_map(|to| sources.iter().map(|from| (from.clone(), to.clone()))));
        pairs.into_iter().enumerate().find_map(|(rank, (from, to))| {
            let is_full = matches!(from, End::Old(id) if draft.graph.edges(id).count() >= MOST_LINKS);
            (!is_full).then_some(())?;
            let proof = self.prove(self.spot(&from), self.spot(&to), rank < optional)?;
            Some((from, to, proof))
        })
    }

    /// The waypoint at a node, or close enough to it to stand in for it.
    fn end_at(&self, node: NodeId) -> End {
        let Self { draft, territories, .. } = self;
        let spot = &draft.lattice[node].spot;
        let stands_in = |id: &PointId| {
            let point = &draft.graph[*id];
            let is_joined =
                point.node == node || draft.clearance.line(draft.lattice, node, point.node).is_some();
            is_joined
                || (territories.owner(node) == Some(*id) && point.spot.flat_distance(spot) < SHORTEST_LINK)
        };
        let near = draft.around(spot.position, 1.5 * SPACING).into_iter().find(stands_in);
        near.map_or_else(|| End::New(draft.point_on(node)), End::Old)
    }

    fn spot<'a>(&'a self, end: &'a End) -> &'a Spot {
        match end {
            End::Old(id) => &self.draft.graph[*id].spot,
            End::New(point) => &point.spot,
        }
    }

    fn prove(&self, from: &Spot, to: &Spot, is_optional: bool) -> Option<Proof> {
        let via = self.leap.via;
        let (start, end) = (&self.draft.lattice[self.leap.from].spot, &self.draft.lattice[self.leap.to].spot);
        let is_climb = from.medium == Medium::Ladder || to.medium == Medium::Ladder;
        let is_too_short = via.is_none()
            && SHORTEST_LINK
                > if is_climb || from.medium.is_water() { from.distance(to) } else { from.flat_distance(to) };
        let is_too_long = match via {
            Some(via) => {
                from.position.distance(via) > LONGEST_LINK / 2.0 || to.distance(end) > LONGEST_LINK / 2.0
            }
            None => from.distance(to) > LONGEST_LINK.max(start.distance(end) + SPACING),
        };
        if is_too_short || (is_too_long && (is_optional || self.round == Round::Plain)) {
            return None;
        }
        let effort = if self.round == Round::Plain { MoveEffort::Plain } else { MoveEffort::AllOut };
        let Self { draft, leap, .. } = self;
        let terms = (via.map(bits), leap.needs_box, leap.is_open, effort);
        let prove = || leap.prove(draft.ground_probe.world, draft.steps, from, to, effort);
        let proof = draft.leaps.outcome([from, to], terms, prove)?;
        (self.round != Round::Plain || self.draft.is_plain(from, to, &proof)).then_some(proof)
    }
}
