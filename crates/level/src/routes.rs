//! The level's links as a graph.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use crate::{Level, Link, LinkKind, WaypointId};

/// For each waypoint, whether it is among them.
pub type WaypointSet = Vec<bool>;

/// A level's links, by both of their ends.
pub struct Routes<'a> {
    level: &'a Level,
    onward: Vec<Vec<&'a Link>>,
    inward: Vec<Vec<&'a Link>>,
}

/// The cheapest ways from some waypoints to all others.
pub struct ShortestPaths<'a> {
    best: Vec<Option<(f32, Option<&'a Link>)>>,
}

impl<'a> Routes<'a> {
    /// Indexes them.
    pub fn new(level: &'a Level) -> Self {
        let (mut onward, mut inward) =
            (vec![Vec::new(); level.waypoints.len()], vec![Vec::new(); level.waypoints.len()]);
        for link in &level.links {
            onward[link.from.index()].push(link);
            inward[link.to.index()].push(link);
        }
        Self { level, onward, inward }
    }

    /// Of all waypoints.
    pub fn ids(&self) -> impl Iterator<Item = WaypointId> + Clone + use<> {
        (0..self.onward.len() as u32).map(WaypointId)
    }

    /// The links that leave a waypoint.
    pub fn from(&self, id: WaypointId) -> &[&'a Link] {
        &self.onward[id.index()]
    }

    /// Those that end at it.
    pub fn to(&self, id: WaypointId) -> &[&'a Link] {
        &self.inward[id.index()]
    }

    /// What is reached from some waypoints by the links that count.
    pub fn after(
        &self,
        starts: impl IntoIterator<Item = WaypointId>,
        counts: impl Fn(&Link) -> bool,
    ) -> WaypointSet {
        spread(&self.onward, starts, |link| counts(link).then_some(link.to))
    }

    /// What leads to some waypoints by those.
    pub fn before(
        &self,
        ends: impl IntoIterator<Item = WaypointId>,
        counts: impl Fn(&Link) -> bool,
    ) -> WaypointSet {
        spread(&self.inward, ends, |link| counts(link).then_some(link.from))
    }

    /// The groups within which the links that count lead everywhere. Each comes before those that lead to it.
    pub fn parts(&self, counts: impl Fn(&Link) -> bool) -> Vec<Vec<WaypointId>> {
        let mut graph = DiGraph::<(), ()>::new();
        self.ids().for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(
            self.level.links.iter().filter(|link| counts(link)).map(|link| (link.from.0, link.to.0)),
        );
        let ids = |part: Vec<petgraph::graph::NodeIndex>| {
            part.iter().map(|node| WaypointId(node.index() as u32)).collect()
        };
        kosaraju_scc(&graph).into_iter().map(ids).collect()
    }

    /// In map units.
    pub fn length(&self, link: &Link) -> f32 {
        let (from, to) = self.level.ends(link);
        from.distance(link.technique.via.filter(|_| link.kind == LinkKind::Teleport).unwrap_or(to))
    }

    /// `surcharge` is added to a link's length. Without one, the link is not taken.
    pub fn ways(
        &self,
        starts: impl IntoIterator<Item = WaypointId>,
        surcharge: impl Fn(&Link) -> Option<f32>,
    ) -> ShortestPaths<'a> {
        let (mut best, mut open) = (vec![None; self.onward.len()], BinaryHeap::new());
        for start in starts {
            best[start.index()] = Some((0.0f32, None));
            open.push(Reverse((0, start)));
        }
        while let Some(Reverse((bits, at))) = open.pop() {
            let is_current = best[at.index()].is_some_and(|(cost, _)| cost.to_bits() == bits);
            for link in self.from(at).iter().filter(|_| is_current) {
                let Some(cost) = surcharge(link).map(|more| f32::from_bits(bits) + self.length(link) + more)
                else {
                    continue;
                };
                if best[link.to.index()].is_none_or(|(known, _)| cost < known) {
                    best[link.to.index()] = Some((cost, Some(*link)));
                    open.push(Reverse((cost.to_bits(), link.to)));
                }
            }
        }
        ShortestPaths { best }
    }
}

fn spread(
    links: &[Vec<&Link>],
    starts: impl IntoIterator<Item = WaypointId>,
    next: impl Fn(&Link) -> Option<WaypointId>,
) -> WaypointSet {
    let (mut found, mut open) = (vec![false; links.len()], Vec::from_iter(starts));
    while let Some(id) = open.pop() {
        if !std::mem::replace(&mut found[id.index()], true) {
            open.extend(links[id.index()].iter().filter_map(|link| next(link)));
        }
    }
    found
}

impl<'a> ShortestPaths<'a> {
    /// Unless no way leads there.
    pub fn cost(&self, to: WaypointId) -> Option<f32> {
        self.best[to.index()].map(|(cost, _)| cost)
    }

    /// The cheapest of some ends.
    pub fn nearest(&self, ends: impl IntoIterator<Item = WaypointId>) -> Option<WaypointId> {
        ends.into_iter().filter_map(|end| Some((self.cost(end)?.to_bits(), end))).min().map(|(_, end)| end)
    }

    /// From the start on.
    pub fn links(&self, to: WaypointId) -> Vec<&'a Link> {
        let last = |id: WaypointId| self.best[id.index()]?.1;
        let mut links = Vec::from_iter(std::iter::successors(last(to), |link| last(link.from)));
        links.reverse();
        links
    }
}
