//! Joining waypoints that no roomy straight line joins, by following the lattice round the corner.

use waysmith_physics::StateAssignment;
use waysmith_sim::{MoveEffort, Proof, prover};

use super::builder::{GraphBuilder, LONGEST_LINK, Point, PointId, SHORTEST_LINK, Using};
use super::memo::in_turn;
use super::placement;
use super::voronoi::Border;
use crate::survey::{NodeId, SPACING};

/// Neighbours are joined if the way round costs more than this factor and this much besides.
const DETOUR: (f32, f32) = (1.35, 64.0);
/// The same for a way on which the player scrapes along walls or scrambles.
const DESPERATE_DETOUR: (f32, f32) = (3.0, 1000.0);
/// A waypoint this near to a bend is used in its place if it can be.
const REUSE_RADIUS: f32 = 40.0;

pub fn repair(draft: &mut GraphBuilder, borders: &[Border]) {
    let is_served = |draft: &GraphBuilder, border: &Border, (factor, slack): (f32, f32)| {
        draft.has_route(
            border.ends[0],
            border.ends[1],
            length(draft, &border.path) * factor + slack,
            Using::Walks,
            &draft.needs_along(border.path.iter().copied()),
        )
    };
    let rehearse = |draft: &GraphBuilder, border: &Border| {
        (!is_served(draft, border, DETOUR)).then(|| legs(draft, border.ends, &border.path, false)).is_some()
    };
    let borders = in_turn(draft, borders, rehearse, |draft, border| {
        is_served(draft, border, DETOUR) || join(draft, border.ends, &border.path, false)
    });

    // A nook that can only be scraped into is not worth a waypoint, unless a route leads through it.
    for id in borders.iter().flat_map(|border| border.ends) {
        let point = &draft.graph[id];
        if draft.graph.edges(id).next().is_none()
            && point.anchors.is_empty()
            && draft.clearance.is_tight(point.node)
            && placement::has_stand_in(draft, id)
        {
            draft.graph[id].is_essential = false;
        }
    }
    for border in borders {
        if !is_served(draft, border, DESPERATE_DETOUR) {
            join(draft, border.ends, &border.path, true);
        }
    }
}

/// About the length of the path once it is pulled straight, with crouching counted as slower.
fn length(draft: &GraphBuilder, path: &[NodeId]) -> f32 {
    let spot = |node: &NodeId| draft.lattice[*node].spot;
    let samples: Vec<_> = path.iter().step_by(4).chain(path.last()).map(spot).collect();
    let pace = if path.iter().any(|node| spot(node).is_low) { 1.5 } else { 1.0 };
    pace * samples.windows(2).map(|pair| pair[0].distance(&pair[1])).sum::<f32>()
}

/// How closely the path is followed.
#[derive(Clone, Copy, PartialEq)]
enum Manner {
    /// Waypoints move off it to where there is more room, and nearby ones are reused.
    Free,
    /// Waypoints stay on it, since leaving it can miss the line through a tight place.
    Exact,
    /// As that, and any move that arrives will do.
    Desperate,
}

/// How much a link must keep its distance from walls.
#[derive(Clone, Copy, PartialEq)]
enum Care {
    /// About as much as the path does.
    Roomy,
    /// It must not touch them.
    Clear,
    /// It need only arrive.
    None,
}

/// A waypoint on the way, which may not be in the graph yet.
#[derive(Clone)]
struct Stop {
    point: Point,
    id: Option<PointId>,
    /// Its place in the path.
    progress: usize,
}

/// A node, and the place in the path that it stands for.
type Mark = (NodeId, usize);

impl Stop {
    fn mark(&self) -> Mark {
        (self.point.node, self.progress)
    }
}

/// A stop, with the moves to it from the one before and back.
type Leg = (Stop, [Option<Proof>; 2]);

fn legs(
    draft: &GraphBuilder,
    [from, to]: [PointId; 2],
    path: &[NodeId],
    by_any_means: bool,
) -> Option<Vec<Leg>> {
    let stop = |id: PointId, progress| Stop { point: draft.graph[id].clone(), id: Some(id), progress };
    let given = draft.needs_along(path.iter().copied());
    let legs =
        |manner| Way { draft, path, given, goal: stop(to, path.len() - 1), manner }.legs(stop(from, 0));
    let manners: &[Manner] = if by_any_means {
        &[Manner::Free, Manner::Exact, Manner::Desperate]
    } else {
        &[Manner::Free, Manner::Exact]
    };
    manners.iter().copied().find_map(legs)
}

/// Links two waypoints along a path between their nodes. Nothing is added unless all of it works.
pub fn join(draft: &mut GraphBuilder, ends: [PointId; 2], path: &[NodeId], by_any_means: bool) -> bool {
    let Some(legs) = legs(draft, ends, path, by_any_means) else { return false };
    let mut last = ends[0];
    for (stop, [there, back]) in legs {
        let next = stop.id.unwrap_or_else(|| draft.add(stop.point));
        there.into_iter().for_each(|proof| draft.link(last, next, proof));
        back.into_iter().for_each(|proof| draft.link(next, last, proof));
        last = next;
    }
    true
}

struct Way<'a> {
    draft: &'a GraphBuilder<'a>,
    path: &'a [NodeId],
    /// What the path needs. A link that needs more is a last resort.
    given: StateAssignment,
    goal: Stop,
    manner: Manner,
}

impl Way<'_> {
    fn legs(&self, mut at: Stop) -> Option<Vec<Leg>> {
        let mut legs = Vec::new();
        while at.id != self.goal.id {
            let mut cares = [Care::Roomy, Care::Clear]
                .into_iter()
                .chain((self.manner == Manner::Desperate).then_some(Care::None));
            let walked = cares.find_map(|care| {
                let straight = || Some(vec![self.walk(&at, self.goal.clone(), care)?]);
                straight()
                    .or_else(|| self.one_bend(&at, care))
                    .or_else(|| Some(vec![self.furthest(&at, care)?]))
            });
            legs.extend(walked.or_else(|| Some(vec![self.scramble(&at)?]))?);
            at = legs.last()?.0.clone();
        }
        Some(legs)
    }

    /// Whether the straight line between two marks keeps as much room as the path between them does.
    fn looks_fine(&self, (from, start): Mark, (to, end): Mark, care: Care) -> bool {
        let Self { draft, path, .. } = self;
        let tight_on_path =
            || path[start..=end].iter().filter(|node| draft.clearance.is_tight(**node)).count();
        let low_on_path = || path[start..=end].iter().any(|node| draft.lattice[*node].spot.is_low);
        care != Care::Roomy
            || draft.clearance.line(draft.lattice, from, to).is_some_and(|line| {
                line.tight_nodes <= tight_on_path() + 1 && (line.low_nodes == 0 || low_on_path())
            })
    }

    fn walk(&self, from: &Stop, to: Stop, care: Care) -> Option<Leg> {
        let (a, b) = (&from.point.spot, &to.point.spot);
        let fits =
            (care == Care::None || a.flat_distance(b) >= SHORTEST_LINK) && a.distance(b) <= LONGEST_LINK;
        (fits && self.looks_fine(from.mark(), to.mark(), care)).then_some(())?;
        let proofs = match care {
            Care::None => self.draft.walk_both_ways(a, b, true),
            _ => self.draft.walks.outcome([a, b], self.given, || {
                prover::find_two_way_walk(self.draft.ground_probe.world, &self.given, a, b)
            }),
        };
        Some((to, proofs?.map(Some)))
    }

    /// The ways of having a waypoint at one place of the path, best first.
    fn stops_at(&self, progress: usize, care: Care) -> impl Iterator<Item = Stop> {
        let (draft, node) = (self.draft, self.path[progress]);
        let position = draft.lattice[node].spot.position;
        let is_level =
            move |id: &PointId| (draft.graph[*id].spot.position.z - position.z).abs() <= 1.5 * SPACING;
        let is_free = self.manner == Manner::Free;
        let old = draft
            .around(position, if is_free { REUSE_RADIUS } else { 1.0 })
            .into_iter()
            .filter(is_level)
            .take(1);
        let old = old.map(move |id| Stop { point: draft.graph[id].clone(), id: Some(id), progress });
        let near = is_free.then_some(node).into_iter().map(|node| draft.point_near(node));
        let on =
            (!is_free || care != Care::Roomy).then_some(node).into_iter().map(|node| draft.point_on(node));
        old.chain(near.chain(on).map(move |point| Stop { point, id: None, progress }))
    }

    /// One waypoint that both ends can walk to, as near to the middle as can be.
    fn one_bend(&self, from: &Stop, care: Care) -> Option<Vec<Leg>> {
        const MOST_TRIES: usize = 4;
        let (draft, goal) = (self.draft, &self.goal);
        let sees_both = |progress: &usize| {
            let bend = (self.path[*progress], *progress);
            self.looks_fine(from.mark(), bend, care) && self.looks_fine(bend, goal.mark(), care)
        };
        let mut places: Vec<usize> = (from.progress + 1..goal.progress).filter(sees_both).collect();
        places.sort_by_key(|progress| {
            let spot = &draft.lattice[self.path[*progress]].spot;
            spot.distance(&from.point.spot).max(spot.distance(&goal.point.spot)).to_bits()
        });
        places.into_iter().take(MOST_TRIES).flat_map(|progress| self.stops_at(progress, care)).find_map(
            |bend| {
                (bend.id != from.id && bend.id != goal.id || bend.id.is_none()).then_some(())?;
                let first = self.walk(from, bend, care)?;
                let second = self.walk(&first.0, goal.clone(), care)?;
                Some(vec![first, second])
            },
        )
    }

    /// The furthest place on the path that can be walked to.
    fn furthest(&self, from: &Stop, care: Care) -> Option<Leg> {
        // A roomy leg of a step or two would only crowd the way to a tight spot with waypoints.
        let nearest = from.progress + if care == Care::Roomy { 3 } else { 1 };
        let last = if care == Care::None { self.goal.progress + 1 } else { self.goal.progress };
        let places = (nearest..last)
            .rev()
            .filter(|progress| self.looks_fine(from.mark(), (self.path[*progress], *progress), care));
        let leaves_a_link = |stop: &Stop| {
            let is_new_place = stop.id.is_none() || stop.id != from.id;
            is_new_place
                && (care == Care::None
                    || stop.point.spot.flat_distance(&self.goal.point.spot) >= SHORTEST_LINK)
        };
        places
            .flat_map(|progress| self.stops_at(progress, care))
            .filter(leaves_a_link)
            .find_map(|stop| self.walk(from, stop, care))
    }

    /// Gets past a spot that the survey took for walkable but the tick does not, by any move.
    fn scramble(&self, from: &Stop) -> Option<Leg> {
        let world = (self.manner == Manner::Desperate).then_some(self.draft.ground_probe.world)?;
        let ahead = (from.progress + 1..self.goal.progress).take(6);
        let stops = ahead.map(|progress| Stop {
            point: self.draft.point_on(self.path[progress]),
            id: None,
            progress,
        });
        let legs = std::iter::once(self.goal.clone()).chain(stops).map(|stop| {
            let (a, b) = (from.point.spot, stop.point.spot);
            let leap = |from, to| prover::find_move(world, from, to, None, MoveEffort::Plain);
            let is_near = (SHORTEST_LINK..8.0 * SPACING).contains(&a.flat_distance(&b));
            (stop, if is_near { [leap(&a, &b), leap(&b, &a)] } else { [None; 2] })
        });
        let ways = |(_, proofs): &Leg| proofs.iter().flatten().count();
        legs.filter(|leg| ways(leg) > 0).min_by_key(|leg| std::cmp::Reverse(ways(leg)))
    }
}
