//! A pack with its doors and buttons bound, and the two questions that a bot asks of it.

use glam::Vec3;
use itertools::Itertools;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use waysmith_game::Hull;
use waysmith_level::RouteSearch;
use waysmith_map::{Contents, Map};
use waysmith_navgen::inspect::Inspector;
use waysmith_packs::way::flags::{path, point};
use waysmith_packs::way::{Path, WayFile, habits, numbered_classes};
use waysmith_packs::{BotParams, ExportReport, Pack};
use waysmith_physics::{BaseStates, World};
use waysmith_sim::MapWorld;

/// A pack on a map.
pub struct LoadedPack {
    pub(crate) way: WayFile,
    pub(crate) habits: BotParams,
    /// The entities of the doors, by their numbers less one.
    pub(crate) doors: Vec<usize>,
    /// What the file calls each waypoint.
    pub(crate) ids: Vec<u32>,
    /// With nothing in it that moves.
    world: World,
    index: RTree<GeomWithData<[f32; 3], u32>>,
}

/// The waypoints from one to another, and how many the search looked at.
pub(crate) struct RouteResult {
    pub waypoints: Option<Vec<u32>>,
    pub searched: u32,
}

impl LoadedPack {
    /// Unless it is a mesh, a waypoint's number is its index in the pack's sketch. An `.rcw` keeps its own bots' heights and ranges.
    pub fn of(pack: &Pack, map: &Map, field: &MapWorld) -> Self {
        let player = field.player();
        if let Pack::Way(way) = pack
            && !pack.faults().iter().any(|fault| fault.is_damage)
        {
            return Self::new(way.clone(), habits(&player), map, field);
        }
        let mut sketch = pack.sketch(&player);
        if let Pack::Nav(_) = pack {
            Inspector::new(field).keep_proved(&mut sketch);
        }
        let mut way = WayFile::of_sketch(&sketch, "", &player, false, &mut ExportReport::default());
        let Pack::Rcw(_) = pack else { return Self::new(way, habits(&player), map, field) };
        let habits = pack.habits(&player);
        for (point, station) in way.points.iter_mut().zip(&sketch.stations) {
            point.position = (station.feet + Vec3::Z * habits.height).into();
        }
        Self {
            ids: sketch.stations.iter().map(|station| station.id).collect(),
            ..Self::new(way, habits, map, field)
        }
    }

    fn new(way: WayFile, habits: BotParams, map: &Map, field: &MapWorld) -> Self {
        let points = way.points.iter().zip(0..).map(|(point, id)| GeomWithData::new(point.position, id));
        let [doors, buttons] = numbered_classes(&field.player()).map(|classes| {
            map.entities.iter().positions(|entity| classes.contains(&entity.class())).collect_vec()
        });
        let (index, world) = (RTree::bulk_load(points.collect()), field.world().based_on(BaseStates::Clear));
        let mut chart = Self {
            ids: (0..way.points.len() as u32).collect(),
            way,
            habits,
            doors: doors.clone(),
            world,
            index,
        };
        for (door, number) in doors.into_iter().zip(1..=u8::MAX) {
            let pair = chart.bound_to(map.entities[door].origin(), field.bounds(door)).next_tuple();
            for (from, to) in pair.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
                for link in chart.way.paths[from as usize].iter_mut().filter(|link| link.target == to) {
                    (link.flags, link.argument[0]) = (link.flags | path::DOOR, number);
                }
            }
        }
        for button in buttons {
            let bound = chart.bound_to(map.entities[button].origin(), field.bounds(button)).next();
            bound.into_iter().for_each(|id| chart.way.points[id as usize].flags |= point::BUTTON);
        }
        chart
    }

    pub(crate) fn position(&self, id: u32) -> Vec3 {
        self.way.points[id as usize].position.into()
    }

    /// Of two links to one waypoint, the first counts.
    pub(crate) fn link(&self, from: u32, to: u32) -> Option<&Path> {
        self.way.paths[from as usize].iter().find(|link| link.target == to)
    }

    fn within(&self, point: Vec3, range: f32) -> impl Iterator<Item = u32> + use<> {
        let near = self.index.locate_within_distance(point.into(), range * range);
        near.map(|it| (Vec3::from(*it.geom()).distance(point).to_bits(), it.data)).sorted().map(|(_, id)| id)
    }

    /// Nearest first. The entity itself hides nothing.
    fn bound_to(&self, origin: Vec3, own: waysmith_map::Bounds) -> impl Iterator<Item = u32> {
        self.within(origin, self.habits.item_range).filter(move |id| {
            let (eye, space) = (self.position(*id), own.grown(Vec3::ONE));
            let line = self.world.trace(Hull::POINT, eye, origin - eye, Contents::SOLID);
            !line.hit() || space.touches(&waysmith_map::Bounds::around([line.end]))
        })
    }

    /// Whether an item with this origin is bound to a waypoint.
    pub fn serves(&self, origin: Vec3) -> bool {
        self.bound_to(origin, waysmith_map::Bounds::around([origin])).next().is_some()
    }

    /// The nearest waypoint that is seen from a point, within a range.
    pub fn nearest_seen(&self, eye: Vec3, range: f32) -> Option<u32> {
        self.within(eye, range)
            .find(|id| !self.world.trace(Hull::POINT, eye, self.position(*id) - eye, Contents::SOLID).hit())
    }

    /// The shortest by the links' lengths, whatever their flags.
    pub(crate) fn route(&self, start: u32, end: u32, is_deleted: impl Fn([u32; 2]) -> bool) -> RouteResult {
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
