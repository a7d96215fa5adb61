//! A pack with the map's doors and buttons bound to its waypoints, and the two queries that a bot makes of
//! it: the nearest waypoint in sight, and a route.

use glam::Vec3;
use itertools::Itertools;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use waysmith_game::Hull;
use waysmith_level::RouteSearch;
use waysmith_map::{Bounds, Contents, Map};
use waysmith_navgen::inspect::Inspector;
use waysmith_packs::way::flags::{path, point};
use waysmith_packs::way::{BotrixPath, WayFile, botrix_params, numbered_classes};
use waysmith_packs::{BotParams, ExportReport, Pack};
use waysmith_physics::{BaseStates, World};
use waysmith_sim::MapWorld;

/// A pack as Botrix holds it once a map has started. Packs of other formats are converted to `.way` first.
pub struct LoadedPack {
    pub(super) way: WayFile,
    pub(super) params: BotParams,
    /// The entity index of each door. The file numbers them from 1.
    pub(super) doors: Vec<usize>,
    /// The id that each waypoint has in the original file.
    pub(super) ids: Vec<u32>,
    /// The collision for lines of sight, with every mover out of the way.
    world: World,
    index: RTree<GeomWithData<[f32; 3], u32>>,
}

/// A route, if there is one, and how many waypoints the search visited.
pub(super) struct RouteResult {
    pub waypoints: Option<Vec<u32>>,
    pub searched: u32,
}

impl LoadedPack {
    /// Unless the pack is a nav mesh, each waypoint keeps its index in the pack's graph. An `.rcw` keeps the
    /// heights and ranges of its own bots.
    pub fn of(pack: &Pack, map: &Map, map_world: &MapWorld) -> Self {
        let player = map_world.player();
        if let Pack::Way(way) = pack
            && !pack.faults().iter().any(|fault| fault.is_corrupt)
        {
            return Self::new(way.clone(), botrix_params(&player), map, map_world);
        }
        let mut graph = pack.waypoint_graph(&player);
        if let Pack::Nav(_) = pack {
            Inspector::new(map_world).keep_proved(&mut graph);
        }
        let mut way = WayFile::from_graph(&graph, "", &player, false, &mut ExportReport::default());
        let Pack::Rcw(_) = pack else { return Self::new(way, botrix_params(&player), map, map_world) };
        let params = pack.bot_params(&player);
        for (point, node) in way.points.iter_mut().zip(&graph.nodes) {
            point.position = (node.feet + Vec3::Z * params.height).into();
        }
        Self {
            ids: graph.nodes.iter().map(|node| node.id).collect(),
            ..Self::new(way, params, map, map_world)
        }
    }

    fn new(way: WayFile, params: BotParams, map: &Map, map_world: &MapWorld) -> Self {
        let points = way.points.iter().zip(0..).map(|(point, id)| GeomWithData::new(point.position, id));
        let [doors, buttons] = numbered_classes(&map_world.player()).map(|classes| {
            map.entities.iter().positions(|entity| classes.contains(&entity.class())).collect_vec()
        });
        let index = RTree::bulk_load(points.collect());
        let world = map_world.world().based_on(BaseStates::Clear);
        let mut loaded = Self {
            ids: (0..way.points.len() as u32).collect(),
            way,
            params,
            doors: doors.clone(),
            world,
            index,
        };
        // A door is put on the links between the two nearest waypoints that see it.
        for (door, number) in doors.into_iter().zip(1..=u8::MAX) {
            let pair = loaded.bound_to(map.entities[door].origin(), map_world.bounds(door)).next_tuple();
            for (from, to) in pair.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
                for link in loaded.way.paths[from as usize].iter_mut().filter(|link| link.target == to) {
                    link.flags |= path::DOOR;
                    link.argument[0] = number;
                }
            }
        }
        for button in buttons {
            let bound = loaded.bound_to(map.entities[button].origin(), map_world.bounds(button)).next();
            if let Some(id) = bound {
                loaded.way.points[id as usize].flags |= point::BUTTON;
            }
        }
        loaded
    }

    pub(super) fn position(&self, id: u32) -> Vec3 {
        self.way.points[id as usize].position.into()
    }

    /// Of two links to one waypoint, the first counts.
    pub(super) fn link(&self, from: u32, to: u32) -> Option<&BotrixPath> {
        self.way.paths[from as usize].iter().find(|link| link.target == to)
    }

    fn within(&self, point: Vec3, range: f32) -> impl Iterator<Item = u32> + use<> {
        let near = self.index.locate_within_distance(point.into(), range * range);
        near.map(|it| (Vec3::from(*it.geom()).distance(point).to_bits(), it.data)).sorted().map(|(_, id)| id)
    }

    /// The waypoints that an entity can be bound to, nearest first: those in range that see it. The entity
    /// itself hides nothing.
    fn bound_to(&self, origin: Vec3, own: Bounds) -> impl Iterator<Item = u32> {
        self.within(origin, self.params.item_range).filter(move |id| {
            let (eye, space) = (self.position(*id), own.grown(Vec3::ONE));
            let line = self.world.trace(Hull::POINT, eye, origin - eye, Contents::SOLID);
            !line.hit() || space.touches(&Bounds::around([line.end]))
        })
    }

    /// Whether an item with this origin is bound to a waypoint.
    pub fn serves(&self, origin: Vec3) -> bool {
        self.bound_to(origin, Bounds::around([origin])).next().is_some()
    }

    /// The nearest waypoint that is seen from a point, within a range.
    pub fn nearest_seen(&self, eye: Vec3, range: f32) -> Option<u32> {
        self.within(eye, range)
            .find(|id| !self.world.trace(Hull::POINT, eye, self.position(*id) - eye, Contents::SOLID).hit())
    }

    /// Dijkstra's shortest route by the links' lengths, whatever their flags.
    pub(super) fn route(&self, start: u32, end: u32, is_deleted: impl Fn([u32; 2]) -> bool) -> RouteResult {
        let mut search = RouteSearch::dense(self.way.points.len()).preferring_lowest_predecessor();
        search.start_at(start as usize, ());
        let mut searched = 0;
        while let Some((node, cost)) = search.settle() {
            searched += 1;
            let at = node as u32;
            if at == end {
                let mut waypoints = search.path_back(node).map(|id| id as u32).collect_vec();
                waypoints.reverse();
                return RouteResult { waypoints: Some(waypoints), searched };
            }
            for to in self.way.paths[node].iter().map(|link| link.target) {
                if !is_deleted([at, to]) {
                    search.relax(to as usize, cost + self.position(at).distance(self.position(to)), ());
                }
            }
        }
        RouteResult { waypoints: None, searched }
    }
}
