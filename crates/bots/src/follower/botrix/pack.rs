//! A `.way` as Botrix holds it once a map has started.

use glam::Vec3;
use itertools::Itertools;
use waysmith_map::Bounds;
use waysmith_packs::BotParams;
use waysmith_packs::way::flags::{path, point};
use waysmith_packs::way::{BotrixPath, WayFile, botrix_params, numbered_classes};
use waysmith_sim::MapWorld;

use super::navigator::DeletedLinks;
use crate::follower::trip::{Destination, Purpose};
use crate::follower::waypoint_index::{RouteTree, WaypointIndex};

/// How far from an item a player picks it up, as seen from above.
const PICKUP_REACH: f32 = 48.0;

pub struct BotrixPack {
    pub way: WayFile,
    pub params: BotParams,
    /// The file numbers them from 1.
    pub doors: Vec<BoundDoor>,
    pub index: WaypointIndex,
}

pub struct BoundDoor {
    pub entity: usize,
    pub bounds: Bounds,
    /// It has two waypoints, between which Botrix tests whether it is closed.
    pub has_waypoints: bool,
}

impl BotrixPack {
    pub fn new(way: &WayFile, map_world: &MapWorld) -> Self {
        let (mut way, params) = (way.clone(), botrix_params(&map_world.player()));
        let points = way.points.iter().zip(0..).map(|(point, id)| (Vec3::from(point.position), id));
        let index = WaypointIndex::new(points.filter(|(position, _)| position.is_finite()), map_world);
        let count = way.points.len() as u32;
        for links in &mut way.paths {
            links.retain(|link| link.target < count);
        }
        let entities = &map_world.shapes().map.entities;
        let [doors, buttons] = numbered_classes(&map_world.player()).map(|classes| {
            entities.iter().positions(|entity| classes.contains(&entity.class())).collect_vec()
        });
        let bound_to = |entity: usize| {
            index.seeing(entities[entity].origin(), map_world.bounds(entity), params.item_range)
        };

        // A door is put on the links between the two nearest waypoints that see it.
        let mut bound_doors = Vec::new();
        for (entity, number) in doors.into_iter().zip(1..=u8::MAX) {
            let pair = bound_to(entity).next_tuple();
            for (from, to) in pair.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
                for link in way.paths[from as usize].iter_mut().filter(|link| link.target == to) {
                    link.flags |= path::DOOR;
                    link.argument[0] = number;
                }
            }
            bound_doors.push(BoundDoor {
                entity,
                bounds: map_world.bounds(entity),
                has_waypoints: pair.is_some(),
            });
        }
        for id in buttons.into_iter().filter_map(|button| bound_to(button).next()) {
            way.points[id as usize].flags |= point::BUTTON;
        }
        Self { way, params, doors: bound_doors, index }
    }

    pub fn position(&self, id: u32) -> Vec3 {
        self.way.points[id as usize].position.into()
    }

    /// Of two links to one waypoint, the first counts.
    pub fn link(&self, from: u32, to: u32) -> Option<&BotrixPath> {
        self.way.paths[from as usize].iter().find(|link| link.target == to)
    }

    /// The waypoint that a bot with its eyes here takes for its own.
    pub fn locate(&self, eye: Vec3) -> Option<u32> {
        self.index.seen_from(eye, self.params.range).next()
    }

    /// A bot never seeks an item that has no waypoint near it, and walks no further than that waypoint.
    pub fn goal_of(&self, destination: Destination) -> Option<u32> {
        if destination.purpose == Purpose::Pickup {
            let bound = self.index.seen_from(destination.feet + Vec3::Z * 8.0, self.params.item_range).next();
            return bound.filter(|id| {
                self.position(*id).truncate().distance(destination.feet.truncate()) <= PICKUP_REACH
            });
        }
        let heights = [self.params.height, self.params.height / 2.0];
        heights.into_iter().find_map(|height| self.locate(destination.feet + Vec3::Z * height))
    }

    /// The shortest routes by the links' lengths, whatever their flags.
    pub fn routes(&self, start: u32, end: Option<u32>, deleted: &DeletedLinks) -> RouteTree {
        RouteTree::grow(start, end, |from| {
            let links = self.way.paths[from as usize]
                .iter()
                .filter(move |link| !deleted.contains([from, link.target]));
            links.map(move |link| (link.target, self.position(from).distance(self.position(link.target))))
        })
    }

    pub fn has_routes(&self, eye: Vec3, destinations: &[Destination]) -> Vec<bool> {
        let routes = self.locate(eye).map(|start| self.routes(start, None, &DeletedLinks::default()));
        let has_route = |to: &Destination| routes.as_ref()?.cost(self.goal_of(*to)?);
        destinations.iter().map(|to| has_route(to).is_some()).collect()
    }
}
