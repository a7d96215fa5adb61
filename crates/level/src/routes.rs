//! A level's links as a directed graph: reachability, strongly connected components and shortest routes.

use glam::Vec3;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use crate::model::{Level, Link, LinkKind, WaypointId};
use crate::search::RouteSearch;

/// A set of waypoints, as one flag for each waypoint of the level.
pub type WaypointSet = Vec<bool>;

/// An index of a level's links by both of their ends. Build it once for many queries.
pub struct Routes<'a> {
    level: &'a Level,
    outgoing: Vec<Vec<&'a Link>>,
    incoming: Vec<Vec<&'a Link>>,
}

/// The links that lead from one waypoint to another.
#[derive(Clone, Debug, PartialEq)]
pub struct Route<'a> {
    /// The waypoint at which the route begins.
    pub start: WaypointId,
    /// In the order of travel. Empty if the route ends where it begins.
    pub links: Vec<&'a Link>,
    /// In map units. The distance that a teleport skips is not counted.
    pub length: f32,
}

/// The cheapest routes from some waypoints to all others.
pub struct ShortestPaths<'a> {
    /// With the last link of each route.
    search: RouteSearch<Option<&'a Link>>,
}

impl Level {
    /// The shortest route between two waypoints over all links, whatever they [need](Link::needs).
    ///
    /// To leave some links out, or for many queries, use [`Routes::shortest_route`].
    /// Returns `None` if there is no route, or if the level has no such waypoints.
    pub fn route(&self, from: WaypointId, to: WaypointId) -> Option<Route<'_>> {
        Routes::new(self).shortest_route(from, to, |_| true)
    }

    /// Like [`route`](Self::route), between the waypoints that are [nearest](Self::nearest) to two positions.
    pub fn route_between(&self, from: Vec3, to: Vec3) -> Option<Route<'_>> {
        self.route(self.nearest(from)?, self.nearest(to)?)
    }
}

impl<'a> Routes<'a> {
    pub fn new(level: &'a Level) -> Self {
        let mut outgoing = vec![Vec::new(); level.waypoints.len()];
        let mut incoming = outgoing.clone();
        for link in &level.links {
            outgoing[link.from.index()].push(link);
            incoming[link.to.index()].push(link);
        }
        Self { level, outgoing, incoming }
    }

    /// The ids of all waypoints.
    pub fn ids(&self) -> impl Iterator<Item = WaypointId> + Clone + use<> {
        (0..self.outgoing.len() as u32).map(WaypointId)
    }

    /// The links that leave a waypoint.
    pub fn outgoing(&self, id: WaypointId) -> &[&'a Link] {
        &self.outgoing[id.index()]
    }

    /// The links that end at a waypoint.
    pub fn incoming(&self, id: WaypointId) -> &[&'a Link] {
        &self.incoming[id.index()]
    }

    /// The waypoints that usable links lead to from any of `starts`, and those themselves.
    pub fn reachable_from(
        &self,
        starts: impl IntoIterator<Item = WaypointId>,
        is_usable: impl Fn(&Link) -> bool,
    ) -> WaypointSet {
        flood_fill(&self.outgoing, starts, |link| is_usable(link).then_some(link.to))
    }

    /// The waypoints from which usable links lead to any of `ends`, and those themselves.
    pub fn leading_to(
        &self,
        ends: impl IntoIterator<Item = WaypointId>,
        is_usable: impl Fn(&Link) -> bool,
    ) -> WaypointSet {
        flood_fill(&self.incoming, ends, |link| is_usable(link).then_some(link.from))
    }

    /// The strongly connected components of the usable links. Each comes before those that lead to it.
    pub fn components(&self, is_usable: impl Fn(&Link) -> bool) -> Vec<Vec<WaypointId>> {
        let mut graph = DiGraph::<(), ()>::new();
        for _ in self.ids() {
            graph.add_node(());
        }
        let usable = self.level.links.iter().filter(|link| is_usable(link));
        graph.extend_with_edges(usable.map(|link| (link.from.0, link.to.0)));
        kosaraju_scc(&graph)
            .into_iter()
            .map(|component| component.iter().map(|node| WaypointId(node.index() as u32)).collect())
            .collect()
    }

    /// How far a player travels on a link, in map units. For a teleport, that is as far as its trigger.
    pub fn length(&self, link: &Link) -> f32 {
        let (from, to) = self.level.ends(link);
        from.distance(link.technique.via.filter(|_| link.kind == LinkKind::Teleport).unwrap_or(to))
    }

    /// The shortest route between two waypoints over the usable links.
    ///
    /// Returns `None` if there is no route, or if the level has no such waypoints.
    pub fn shortest_route(
        &self,
        from: WaypointId,
        to: WaypointId,
        is_usable: impl Fn(&Link) -> bool,
    ) -> Option<Route<'a>> {
        if from.max(to).index() >= self.outgoing.len() {
            return None;
        }
        let paths = self.search([from], Some(to), |link| is_usable(link).then_some(0.0));
        Some(Route { start: from, length: paths.cost(to)?, links: paths.links(to) })
    }

    /// The cheapest routes from any of `starts` to every waypoint.
    ///
    /// A link costs its length plus its `penalty`, and is not used if that is `None`.
    pub fn shortest_paths(
        &self,
        starts: impl IntoIterator<Item = WaypointId>,
        penalty: impl Fn(&Link) -> Option<f32>,
    ) -> ShortestPaths<'a> {
        self.search(starts, None, penalty)
    }

    fn search(
        &self,
        starts: impl IntoIterator<Item = WaypointId>,
        goal: Option<WaypointId>,
        penalty: impl Fn(&Link) -> Option<f32>,
    ) -> ShortestPaths<'a> {
        let mut search = RouteSearch::dense(self.outgoing.len());
        for start in starts {
            search.start_at(start.index(), None);
        }
        while let Some((node, cost)) = search.settle() {
            if goal.is_some_and(|goal| goal.index() == node) {
                break;
            }
            for &link in &self.outgoing[node] {
                if let Some(penalty) = penalty(link) {
                    search.relax(link.to.index(), cost + self.length(link) + penalty, Some(link));
                }
            }
        }
        ShortestPaths { search }
    }
}

fn flood_fill(
    links: &[Vec<&Link>],
    starts: impl IntoIterator<Item = WaypointId>,
    follow: impl Fn(&Link) -> Option<WaypointId>,
) -> WaypointSet {
    let mut is_reached = vec![false; links.len()];
    let mut open = Vec::from_iter(starts);
    while let Some(id) = open.pop() {
        if !is_reached[id.index()] {
            is_reached[id.index()] = true;
            open.extend(links[id.index()].iter().filter_map(|link| follow(link)));
        }
    }
    is_reached
}

impl Route<'_> {
    /// Every waypoint on the route, both ends included.
    pub fn waypoints(&self) -> impl Iterator<Item = WaypointId> {
        std::iter::once(self.start).chain(self.links.iter().map(|link| link.to))
    }
}

impl<'a> ShortestPaths<'a> {
    /// The cost of the route to a waypoint, if there is one.
    pub fn cost(&self, to: WaypointId) -> Option<f32> {
        self.search.cost(to.index())
    }

    /// Which of `ends` is cheapest to reach. A tie goes to the lowest id.
    pub fn nearest(&self, ends: impl IntoIterator<Item = WaypointId>) -> Option<WaypointId> {
        ends.into_iter().filter_map(|end| Some((self.cost(end)?.to_bits(), end))).min().map(|(_, end)| end)
    }

    /// The links of the route to a waypoint, in the order of travel. Empty if there is no route.
    pub fn links(&self, to: WaypointId) -> Vec<&'a Link> {
        let path = self.search.path_back(to.index());
        let mut links: Vec<_> = path.filter_map(|node| *self.search.data(node)?).collect();
        links.reverse();
        links
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Waypoint;

    /// A drop leads straight from waypoint 0 to 2, and a longer walk through 1. Nothing leads back.
    fn level() -> Level {
        let waypoint = |x, y| Waypoint { position: Vec3::new(x, y, 0.0), area: 0, tags: Vec::new() };
        let link = |from, to, kind| Link::plain(WaypointId(from), WaypointId(to), kind);
        Level {
            waypoints: vec![waypoint(0.0, 0.0), waypoint(30.0, 40.0), waypoint(60.0, 0.0)],
            links: vec![link(0, 1, LinkKind::Walk), link(0, 2, LinkKind::Drop), link(1, 2, LinkKind::Walk)],
            ..Level::default()
        }
    }

    #[test]
    fn a_route_is_the_shortest_over_the_usable_links() {
        let level = level();
        let direct = level.route_between(Vec3::new(-5.0, 0.0, 64.0), Vec3::X * 70.0).unwrap();
        assert_eq!((direct.links, direct.length), (vec![&level.links[1]], 60.0));
        let is_walk = |link: &Link| link.kind.is_on_foot();
        let walk = Routes::new(&level).shortest_route(WaypointId(0), WaypointId(2), is_walk).unwrap();
        assert!(walk.waypoints().eq([0, 1, 2].map(WaypointId)));
        assert_eq!(walk.length, 100.0);
    }

    #[test]
    fn a_route_to_its_own_start_has_no_links() {
        let expected = Route { start: WaypointId(1), links: Vec::new(), length: 0.0 };
        assert_eq!(level().route(WaypointId(1), WaypointId(1)), Some(expected));
    }

    #[test]
    fn no_route_leads_against_the_links_or_to_a_missing_waypoint() {
        assert_eq!(level().route(WaypointId(2), WaypointId(0)), None);
        assert_eq!(level().route(WaypointId(0), WaypointId(3)), None);
    }
}
