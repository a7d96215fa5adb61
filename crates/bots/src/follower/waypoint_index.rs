//! Finding the waypoints that are in sight of a point, and routes between waypoints.

use glam::Vec3;
use itertools::Itertools;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use waysmith_game::Hull;
use waysmith_level::RouteSearch;
use waysmith_map::{Bounds, Contents};
use waysmith_physics::{BaseStates, World};
use waysmith_sim::MapWorld;

pub struct WaypointIndex {
    tree: RTree<GeomWithData<[f32; 3], u32>>,
    /// The collision for lines of sight, with every mover out of the way.
    world: World,
}

impl WaypointIndex {
    pub fn new(waypoints: impl Iterator<Item = (Vec3, u32)>, map_world: &MapWorld) -> Self {
        let entries = waypoints.map(|(position, id)| GeomWithData::new(position.to_array(), id));
        Self {
            tree: RTree::bulk_load(entries.collect()),
            world: map_world.world().based_on(BaseStates::Clear),
        }
    }

    /// The ids of the waypoints in range, nearest first, whether or not they are in sight.
    pub fn within(&self, point: Vec3, range: f32) -> impl Iterator<Item = (u32, Vec3)> + use<> {
        let near = self
            .tree
            .locate_within_distance(point.into(), range * range)
            .map(|it| (it.data, Vec3::from(*it.geom())));
        near.sorted_by_key(move |(id, position)| (position.distance(point).to_bits(), *id))
    }

    /// The ids of the waypoints in range that see a point, nearest first. What lies within `own` hides nothing.
    pub fn seeing(&self, point: Vec3, own: Bounds, range: f32) -> impl Iterator<Item = u32> {
        let space = own.grown(Vec3::ONE);
        let sees = move |(_, position): &(u32, Vec3)| {
            let line = self.world.trace(Hull::POINT, *position, point - *position, Contents::SOLID);
            !line.hit() || space.touches(&Bounds::around([line.end]))
        };
        self.within(point, range).filter(sees).map(|(id, _)| id)
    }

    pub fn seen_from(&self, eye: Vec3, range: f32) -> impl Iterator<Item = u32> {
        self.within(eye, range).filter(move |(_, position)| self.is_clear(eye, *position)).map(|(id, _)| id)
    }

    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        !self.world.trace(Hull::POINT, from, to - from, Contents::SOLID).hit()
    }
}

/// The cheapest routes from one node of a pack.
pub struct RouteTree {
    search: RouteSearch,
    /// How many nodes the search has visited.
    pub visited: u32,
}

impl RouteTree {
    /// Searches until it gets to `end`, or everywhere. `edges` gives each successor of a node with the cost of going there.
    pub fn grow<Edges: Iterator<Item = (u32, f32)>>(
        start: u32,
        end: Option<u32>,
        edges: impl Fn(u32) -> Edges,
    ) -> Self {
        let (mut search, mut visited) = (RouteSearch::sparse().preferring_lowest_predecessor(), 0);
        search.start_at(start as usize, ());
        while let Some((node, cost)) = search.settle() {
            visited += 1;
            if end == Some(node as u32) {
                break;
            }
            for (next, length) in edges(node as u32) {
                search.relax(next as usize, cost + length, ());
            }
        }
        Self { search, visited }
    }

    pub fn cost(&self, end: u32) -> Option<f32> {
        self.search.cost(end as usize)
    }

    /// The nodes from the start to `end`.
    pub fn route(&self, end: u32) -> Option<Vec<u32>> {
        self.cost(end)?;
        let mut route = self.search.path_back(end as usize).map(|node| node as u32).collect_vec();
        route.reverse();
        Some(route)
    }
}
