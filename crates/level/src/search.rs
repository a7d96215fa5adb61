//! Dijkstra's algorithm and A*, for every graph of waypoints in the workspace.
//!
//! petgraph's `dijkstra` and `astar` do where only the cost from one node matters. They take no cost bound and
//! no second start, `dijkstra` returns no routes, and both leave ties to the heap's layout, whereas the choice
//! between equal routes ends up in files that must be the same bytes in every release.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

/// A best-first search over nodes that are numbered from 0.
///
/// It holds no graph. The caller takes nodes from [`settle`](Self::settle), cheapest first, passes the end of
/// each edge that it wants to follow to [`relax`](Self::relax), and stops whenever it has its answer.
/// `T` is kept with the best route to each node: its last edge, for example.
///
/// Costs must not be negative. Of nodes with the same estimate, the lowest number is settled first. Of routes
/// with the same cost, the first that was found is kept.
///
/// ```
/// # use waysmith_level::RouteSearch;
/// let edges = [vec![(1, 1.0), (2, 5.0)], vec![(2, 1.0)], vec![]];
/// let mut search = RouteSearch::dense(edges.len());
/// search.start_at(0, ());
/// while let Some((node, cost)) = search.settle() {
///     for &(next, length) in &edges[node] {
///         search.relax(next, cost + length, ());
///     }
/// }
/// assert_eq!(search.cost(2), Some(2.0));
/// assert!(search.path_back(2).eq([2, 1, 0]));
/// ```
pub struct RouteSearch<T = ()> {
    best: BestRoutes<T>,
    /// By estimate and then by node. Floats that are not negative sort as their bits do.
    open: BinaryHeap<Reverse<(u32, u32)>>,
    /// The node that was settled last, whose edges are being relaxed.
    current: u32,
    max_cost: f32,
    prefers_lowest_predecessor: bool,
}

struct BestRoute<T> {
    cost: f32,
    /// A start is its own predecessor.
    predecessor: u32,
    is_settled: bool,
    data: T,
}

enum BestRoutes<T> {
    Dense(Vec<Option<BestRoute<T>>>),
    Sparse(FxHashMap<u32, BestRoute<T>>),
}

impl<T> RouteSearch<T> {
    /// A search that is expected to visit much of a graph. It allocates for every node.
    pub fn dense(node_count: usize) -> Self {
        Self::new(BestRoutes::Dense((0..node_count).map(|_| None).collect()))
    }

    /// A search that is expected to stay near its start. It allocates only for the nodes that it reaches.
    pub fn sparse() -> Self {
        Self::new(BestRoutes::Sparse(FxHashMap::default()))
    }

    fn new(best: BestRoutes<T>) -> Self {
        Self {
            best,
            open: BinaryHeap::new(),
            current: 0,
            max_cost: f32::INFINITY,
            prefers_lowest_predecessor: false,
        }
    }

    /// Ignores routes whose cost, with the heuristic added, is more than `max_cost`.
    pub fn with_max_cost(self, max_cost: f32) -> Self {
        Self { max_cost, ..self }
    }

    /// Of routes with the same cost, keeps the one whose last node but one has the lowest number.
    pub fn preferring_lowest_predecessor(self) -> Self {
        Self { prefers_lowest_predecessor: true, ..self }
    }

    /// Adds a start, which costs nothing. There may be several.
    pub fn start_at(&mut self, node: usize, data: T) {
        let node = node as u32;
        self.best.insert(node, BestRoute { cost: 0.0, predecessor: node, is_settled: false, data });
        self.open.push(Reverse((0, node)));
    }

    /// The next node to expand, and the cost of the best route to it.
    ///
    /// A node comes only once, unless an inconsistent heuristic lets a cheaper route to it turn up later.
    pub fn settle(&mut self) -> Option<(usize, f32)> {
        while let Some(Reverse((_, node))) = self.open.pop() {
            if let Some(route) = self.best.get_mut(node)
                && !route.is_settled
            {
                route.is_settled = true;
                self.current = node;
                return Some((node as usize, route.cost));
            }
        }
        None
    }

    /// Offers a route to `node` through the node that was settled last. `cost` is that of the whole route.
    /// Returns whether it is the best so far.
    #[inline]
    pub fn relax(&mut self, node: usize, cost: f32, data: T) -> bool {
        self.relax_with_heuristic(node, cost, 0.0, data)
    }

    /// Like [`relax`](Self::relax), for A*: `heuristic` is a lower bound on the cost from `node` to the goal.
    #[inline]
    pub fn relax_with_heuristic(&mut self, node: usize, cost: f32, heuristic: f32, data: T) -> bool {
        let (node, estimate) = (node as u32, cost + heuristic);
        if estimate > self.max_cost {
            return false;
        }
        let is_best = self.best.get(node).is_none_or(|known| cost < known.cost || self.wins_tie(cost, known));
        if is_best {
            self.best.insert(node, BestRoute { cost, predecessor: self.current, is_settled: false, data });
            self.open.push(Reverse((estimate.to_bits(), node)));
        }
        is_best
    }

    fn wins_tie(&self, cost: f32, known: &BestRoute<T>) -> bool {
        self.prefers_lowest_predecessor
            && cost == known.cost
            && !known.is_settled
            && self.current < known.predecessor
    }

    /// The cost of the best route to a node so far, if it has been reached.
    pub fn cost(&self, node: usize) -> Option<f32> {
        self.best.get(node as u32).map(|route| route.cost)
    }

    /// What was passed with the best route to a node so far, if it has been reached.
    pub fn data(&self, node: usize) -> Option<&T> {
        self.best.get(node as u32).map(|route| &route.data)
    }

    /// The nodes of the best route to `end`, from there back to its start. Empty if `end` has not been reached.
    pub fn path_back(&self, end: usize) -> impl Iterator<Item = usize> {
        let last = self.best.get(end as u32).map(|_| end);
        std::iter::successors(last, |&node| {
            let predecessor = self.best.get(node as u32)?.predecessor as usize;
            (predecessor != node).then_some(predecessor)
        })
    }
}

impl<T> BestRoutes<T> {
    #[inline]
    fn get(&self, node: u32) -> Option<&BestRoute<T>> {
        match self {
            Self::Dense(best) => best[node as usize].as_ref(),
            Self::Sparse(best) => best.get(&node),
        }
    }

    #[inline]
    fn get_mut(&mut self, node: u32) -> Option<&mut BestRoute<T>> {
        match self {
            Self::Dense(best) => best[node as usize].as_mut(),
            Self::Sparse(best) => best.get_mut(&node),
        }
    }

    #[inline]
    fn insert(&mut self, node: u32, route: BestRoute<T>) {
        match self {
            Self::Dense(best) => best[node as usize] = Some(route),
            Self::Sparse(best) => _ = best.insert(node, route),
        }
    }
}

#[cfg(test)]
mod tests {
    use petgraph::algo::dijkstra;
    use petgraph::graph::{DiGraph, NodeIndex};

    use super::*;

    type Edge = (usize, usize, f32);

    /// Runs a search to its end. Also returns the nodes in the order in which they were settled.
    fn run(
        mut search: RouteSearch,
        starts: &[usize],
        edges: &[Edge],
        heuristic: impl Fn(usize) -> f32,
    ) -> (RouteSearch, Vec<usize>) {
        for &start in starts {
            search.start_at(start, ());
        }
        let mut order = Vec::new();
        while let Some((node, cost)) = search.settle() {
            order.push(node);
            for &(_, next, length) in edges.iter().filter(|edge| edge.0 == node) {
                search.relax_with_heuristic(next, cost + length, heuristic(next), ());
            }
        }
        (search, order)
    }

    #[test]
    fn costs_agree_with_petgraph_on_random_graphs() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let edges: Vec<Edge> =
                (0..70).map(|_| (random.usize(..30), random.usize(..30), random.f32() * 100.0)).collect();
            let graph = DiGraph::<(), f32, usize>::from_edges(&edges);
            let expected = dijkstra(&graph, NodeIndex::new(0), None, |edge| *edge.weight());
            for search in [RouteSearch::dense(30), RouteSearch::sparse()] {
                let (search, order) = run(search, &[0], &edges, |_| 0.0);
                assert_eq!(order.len(), expected.len());
                for node in 0..30 {
                    assert_eq!(search.cost(node), expected.get(&NodeIndex::new(node)).copied());
                }
            }
        }
    }

    #[test]
    fn a_route_may_cost_as_much_as_the_bound_and_no_more() {
        let edges = [(0, 1, 2.0), (1, 2, 2.0), (2, 3, 0.5)];
        let (search, order) = run(RouteSearch::sparse().with_max_cost(4.0), &[0], &edges, |_| 0.0);
        assert_eq!(order, [0, 1, 2]);
        assert_eq!(search.path_back(3).count(), 0);
    }

    #[test]
    fn the_heuristic_orders_the_search_and_counts_towards_the_bound() {
        let edges = [(0, 1, 1.0), (0, 2, 2.0), (0, 3, 1.0)];
        let heuristic = |node: usize| [0.0, 3.0, 0.0, 9.0][node];
        let (_, order) = run(RouteSearch::sparse().with_max_cost(5.0), &[0], &edges, heuristic);
        assert_eq!(order, [0, 2, 1]);
    }

    #[test]
    fn an_inconsistent_heuristic_reopens_a_node() {
        let edges = [(0, 1, 1.0), (0, 2, 3.0), (1, 2, 1.0), (2, 3, 5.0)];
        let (search, order) = run(RouteSearch::sparse(), &[0], &edges, |node| [0.0, 4.0, 0.0, 0.0][node]);
        assert_eq!(order, [0, 2, 1, 2, 3]);
        assert_eq!(search.cost(3), Some(7.0));
    }

    #[test]
    fn a_route_begins_at_the_nearest_start() {
        let edges = [(0, 2, 5.0), (1, 2, 1.0), (0, 1, 0.0)];
        let (search, _) = run(RouteSearch::dense(3), &[0, 1], &edges, |_| 0.0);
        assert!(search.path_back(2).eq([2, 1]));
    }

    #[test]
    fn a_tie_goes_to_the_first_route_or_on_request_to_the_lowest_predecessor() {
        let edges = [(0, 2, 1.0), (0, 1, 2.0), (2, 3, 2.0), (1, 3, 1.0)];
        let (first, _) = run(RouteSearch::dense(4), &[0], &edges, |_| 0.0);
        assert!(first.path_back(3).eq([3, 2, 0]));
        let (lowest, order) =
            run(RouteSearch::dense(4).preferring_lowest_predecessor(), &[0], &edges, |_| 0.0);
        assert!(lowest.path_back(3).eq([3, 1, 0]));
        assert_eq!(order, [0, 2, 1, 3]);
    }

    #[test]
    fn edges_of_no_length_make_no_loop() {
        let edges = [(2, 1, 0.0), (1, 0, 0.0), (0, 1, 0.0), (0, 2, 0.0)];
        let (search, order) =
            run(RouteSearch::dense(3).preferring_lowest_predecessor(), &[2], &edges, |_| 0.0);
        assert_eq!(order, [2, 1, 0]);
        assert!(search.path_back(0).eq([0, 1, 2]));
    }
}
