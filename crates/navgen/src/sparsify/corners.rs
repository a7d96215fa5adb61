//! Links around corners, for vertices that no clear straight line joins.
//!
//! In: a lattice path between two vertices. Out: a chain of proved walks, with new vertices at its corners.
//! This is string pulling, with a simulated walk in place of the line-of-sight test.

use std::cmp::Reverse;
use std::iter::{once, once_with};

use waysmith_physics::StateAssignment;
use waysmith_sim::{MoveEffort, Proof, prover};

use super::builder::{GraphBuilder, RouteFilter};
use super::graph::{LONGEST_LINK, SHORTEST_LINK, Stretch, Vertex, VertexId};
use super::placement;
use super::speculate::run_in_order;
use super::voronoi::Border;
use crate::survey::{NodeId, SPACING};

const STRETCH: Stretch = Stretch { factor: 1.35, slack: 64.0 };
/// For a chain on which the player scrapes along walls or has to jump.
const LAST_RESORT_STRETCH: Stretch = Stretch { factor: 3.0, slack: 1000.0 };
/// An existing vertex that is this near to a corner is tried before a new one.
const REUSE_RADIUS: f32 = 40.0;

/// Links the two ends of each border, unless the graph has a good enough route between them.
pub fn link_across(builder: &mut GraphBuilder, borders: &[Border]) {
    let speculate = |builder: &GraphBuilder, border: &Border| {
        let is_needed = !has_route(builder, border, STRETCH);
        if is_needed {
            find_chain(builder, border.ends, &border.path, false);
        }
        is_needed
    };
    let failed = run_in_order(builder, borders, speculate, |builder, border| {
        has_route(builder, border, STRETCH) || link_along(builder, border.ends, &border.path, false)
    });

    // A recess that can only be scraped into is not worth a waypoint, unless a route leads through it.
    for id in failed.iter().flat_map(|border| border.ends) {
        let vertex = &builder.graph[id];
        if builder.graph.edges(id).next().is_none()
            && vertex.anchors.is_empty()
            && builder.clearance.is_tight(vertex.node)
            && placement::is_covered_by_another(builder, id)
        {
            builder.graph[id].is_essential = false;
        }
    }
    for border in failed {
        if !has_route(builder, border, LAST_RESORT_STRETCH) {
            link_along(builder, border.ends, &border.path, true);
        }
    }
}

/// Links two vertices along a path between their nodes, and returns whether that worked. Nothing is added unless
/// the whole chain is proved.
pub fn link_along(
    builder: &mut GraphBuilder,
    ends: [VertexId; 2],
    path: &[NodeId],
    is_last_resort: bool,
) -> bool {
    let Some(chain) = find_chain(builder, ends, path, is_last_resort) else { return false };
    let mut last = ends[0];
    for ChainHop { to, there, back } in chain {
        let next = to.id.unwrap_or_else(|| builder.add(to.vertex));
        if let Some(proof) = there {
            builder.link(last, next, proof);
        }
        if let Some(proof) = back {
            builder.link(next, last, proof);
        }
        last = next;
    }
    true
}

fn has_route(builder: &GraphBuilder, Border { ends: [from, to], path }: &Border, stretch: Stretch) -> bool {
    let given = builder.needs_along(path.iter().copied());
    builder.has_route(*from, *to, stretch.limit(estimated_cost(builder, path)), RouteFilter::Walks, &given)
}

/// About the length of a path once it is pulled straight, with crouching counted as slower.
fn estimated_cost(builder: &GraphBuilder, path: &[NodeId]) -> f32 {
    let spot = |node: &NodeId| builder.lattice[*node].spot;
    let samples: Vec<_> = path.iter().step_by(4).chain(path.last()).map(spot).collect();
    let factor = if path.iter().any(|node| spot(node).is_low) { 1.5 } else { 1.0 };
    factor * samples.windows(2).map(|pair| pair[0].distance(&pair[1])).sum::<f32>()
}

fn find_chain(
    builder: &GraphBuilder,
    [from, to]: [VertexId; 2],
    path: &[NodeId],
    is_last_resort: bool,
) -> Option<Vec<ChainHop>> {
    let given = builder.needs_along(path.iter().copied());
    let modes: &[PullMode] = if is_last_resort {
        &[PullMode::Loose, PullMode::OnPath, PullMode::LastResort]
    } else {
        &[PullMode::Loose, PullMode::OnPath]
    };
    modes.iter().find_map(|&mode| {
        let goal = Corner::existing(builder, to, path.len() - 1);
        StringPuller { builder, path, given, goal, mode }.pull(Corner::existing(builder, from, 0))
    })
}

/// How closely a chain follows its path.
#[derive(Clone, Copy, PartialEq)]
enum PullMode {
    /// Corners move off the path to where there is more clearance, and vertices nearby are reused.
    Loose,
    /// Corners stay on the path, since leaving it can miss the line through a tight passage.
    OnPath,
    /// Corners stay on the path, and any move that arrives will do.
    LastResort,
}

/// How far a link must keep from walls.
#[derive(Clone, Copy, PartialEq)]
enum WallMargin {
    /// About as far as the path does.
    LikePath,
    NoContact,
    MayScrape,
}

/// A vertex of a chain.
#[derive(Clone)]
struct Corner {
    vertex: Vertex,
    /// `None` if it is not in the graph yet.
    id: Option<VertexId>,
    /// The index in the path that it stands for.
    progress: usize,
}

/// A node, and the index in the path that it stands for.
type PathNode = (NodeId, usize);

impl Corner {
    fn existing(builder: &GraphBuilder, id: VertexId, progress: usize) -> Self {
        Self { vertex: builder.graph[id].clone(), id: Some(id), progress }
    }

    fn new(vertex: Vertex, progress: usize) -> Self {
        Self { vertex, id: None, progress }
    }

    fn is_same_vertex(&self, other: &Self) -> bool {
        self.id.is_some() && self.id == other.id
    }

    fn path_node(&self) -> PathNode {
        (self.vertex.node, self.progress)
    }
}

/// The next corner of a chain, with the proofs of the moves to it and back.
struct ChainHop {
    to: Corner,
    there: Option<Proof>,
    back: Option<Proof>,
}

struct StringPuller<'a> {
    builder: &'a GraphBuilder<'a>,
    path: &'a [NodeId],
    /// The states that the path needs. A link that needs more is a last resort.
    given: StateAssignment,
    goal: Corner,
    mode: PullMode,
}

impl StringPuller<'_> {
    fn pull(&self, mut at: Corner) -> Option<Vec<ChainHop>> {
        let mut chain = Vec::new();
        while !at.is_same_vertex(&self.goal) {
            chain.extend(self.advance(&at)?);
            at = chain.last()?.to.clone();
        }
        Some(chain)
    }

    /// The next one or two hops, with the widest margin that allows any.
    fn advance(&self, from: &Corner) -> Option<Vec<ChainHop>> {
        let is_last_resort = self.mode == PullMode::LastResort;
        for margin in [WallMargin::LikePath, WallMargin::NoContact, WallMargin::MayScrape] {
            if margin == WallMargin::MayScrape && !is_last_resort {
                return None;
            }
            if let Some(hop) = self.walk(from, self.goal.clone(), margin) {
                return Some(vec![hop]);
            }
            if let Some(hops) = self.to_goal_with_one_corner(from, margin) {
                return Some(hops.into());
            }
            if let Some(hop) = self.furthest_walk(from, margin) {
                return Some(vec![hop]);
            }
        }
        Some(vec![self.jump_past(from)?])
    }

    /// A cheap test before the proof: whether a straight line keeps as much clearance as the path beside it.
    fn line_has_margin(&self, (from, start): PathNode, (to, end): PathNode, margin: WallMargin) -> bool {
        let Self { builder, path, .. } = self;
        let tight_on_path =
            || path[start..=end].iter().filter(|node| builder.clearance.is_tight(**node)).count();
        let is_path_low = || path[start..=end].iter().any(|node| builder.lattice[*node].spot.is_low);
        margin != WallMargin::LikePath
            || builder.clearance.line(builder.lattice, from, to).is_some_and(|line| {
                line.tight_nodes <= tight_on_path() + 1 && (line.low_nodes == 0 || is_path_low())
            })
    }

    fn walk(&self, from: &Corner, to: Corner, margin: WallMargin) -> Option<ChainHop> {
        let builder = self.builder;
        let (a, b) = (&from.vertex.spot, &to.vertex.spot);
        let may_scrape = margin == WallMargin::MayScrape;
        let has_usable_length =
            (may_scrape || a.flat_distance(b) >= SHORTEST_LINK) && a.distance(b) <= LONGEST_LINK;
        if !has_usable_length || !self.line_has_margin(from.path_node(), to.path_node(), margin) {
            return None;
        }
        let [there, back] = if may_scrape {
            builder.walk_both_ways(a, b, true)?
        } else {
            let prove = || prover::find_two_way_walk(builder.probe.world, &self.given, a, b);
            builder.walk_memo.get_or_prove([a, b], self.given, prove)?
        };
        Some(ChainHop { to, there: Some(there), back: Some(back) })
    }

    /// The corners that could stand for one index of the path, best first. New vertices take sweeps to make, so
    /// each is made only when it is asked for.
    fn corners_at(&self, progress: usize, margin: WallMargin) -> impl Iterator<Item = Corner> {
        let (builder, node) = (self.builder, self.path[progress]);
        let position = builder.lattice[node].spot.position;
        let is_loose = self.mode == PullMode::Loose;
        let existing = builder
            .around(position, if is_loose { REUSE_RADIUS } else { 1.0 })
            .into_iter()
            .find(|id| (builder.graph[*id].spot.position.z - position.z).abs() <= 1.5 * SPACING)
            .map(|id| Corner::existing(builder, id, progress));
        let moved = once_with(move || builder.vertex_near(node)).take(usize::from(is_loose));
        let tries_on_path = !is_loose || margin != WallMargin::LikePath;
        let on_path = once_with(move || builder.vertex_on(node)).take(usize::from(tries_on_path));
        existing.into_iter().chain(moved.chain(on_path).map(move |vertex| Corner::new(vertex, progress)))
    }

    /// Reaches the goal through one corner, which is as near to halfway as it can be.
    fn to_goal_with_one_corner(&self, from: &Corner, margin: WallMargin) -> Option<[ChainHop; 2]> {
        const MAX_TRIES: usize = 4;
        let goal = &self.goal;
        let sees_both = |progress: &usize| {
            let corner = (self.path[*progress], *progress);
            self.line_has_margin(from.path_node(), corner, margin)
                && self.line_has_margin(corner, goal.path_node(), margin)
        };
        let mut indices: Vec<usize> = (from.progress + 1..goal.progress).filter(sees_both).collect();
        indices.sort_by_key(|progress| {
            let spot = &self.builder.lattice[self.path[*progress]].spot;
            spot.distance(&from.vertex.spot).max(spot.distance(&goal.vertex.spot)).to_bits()
        });
        indices
            .into_iter()
            .take(MAX_TRIES)
            .flat_map(|progress| self.corners_at(progress, margin))
            .filter(|corner| !corner.is_same_vertex(from) && !corner.is_same_vertex(goal))
            .find_map(|corner| {
                let first = self.walk(from, corner, margin)?;
                let second = self.walk(&first.to, goal.clone(), margin)?;
                Some([first, second])
            })
    }

    /// The walk that gets furthest along the path.
    fn furthest_walk(&self, from: &Corner, margin: WallMargin) -> Option<ChainHop> {
        let may_scrape = margin == WallMargin::MayScrape;
        // Hops of a cell or two with a wide margin would only crowd the approach to a tight passage.
        let first = from.progress + if margin == WallMargin::LikePath { 3 } else { 1 };
        let end = if may_scrape { self.goal.progress + 1 } else { self.goal.progress };
        let leaves_room_for_link = |corner: &Corner| {
            may_scrape || corner.vertex.spot.flat_distance(&self.goal.vertex.spot) >= SHORTEST_LINK
        };
        (first..end)
            .rev()
            .filter(|progress| {
                self.line_has_margin(from.path_node(), (self.path[*progress], *progress), margin)
            })
            .flat_map(|progress| self.corners_at(progress, margin))
            .filter(|corner| !corner.is_same_vertex(from) && leaves_room_for_link(corner))
            .find_map(|corner| self.walk(from, corner, margin))
    }

    /// Gets past floor that the survey's sweeps found walkable and the simulation does not, by any move. A move
    /// that works in both directions is preferred.
    fn jump_past(&self, from: &Corner) -> Option<ChainHop> {
        const MAX_CELLS: usize = 6;
        let hop = |to: Corner| {
            let (a, b) = (from.vertex.spot, to.vertex.spot);
            if !(SHORTEST_LINK..8.0 * SPACING).contains(&a.flat_distance(&b)) {
                return None;
            }
            let prove =
                |from, to| prover::find_move(self.builder.probe.world, from, to, None, MoveEffort::Plain);
            let (there, back) = (prove(&a, &b), prove(&b, &a));
            (there.is_some() || back.is_some()).then_some(ChainHop { to, there, back })
        };
        let ahead = (from.progress + 1..self.goal.progress)
            .take(MAX_CELLS)
            .map(|progress| Corner::new(self.builder.vertex_on(self.path[progress]), progress));
        once(self.goal.clone())
            .chain(ahead)
            .filter_map(hop)
            .min_by_key(|hop| Reverse(hop.there.is_some() && hop.back.is_some()))
    }
}
