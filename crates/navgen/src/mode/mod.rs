//! The game mode.
//!
//! In: the map's entities and the finished level. Out: the level's [`GameMode`]. [`objectives`] and [`payload`] read what
//! the teams play for, [`events`] simulates what the end of setup and each capture do to the map, and [`tactics`] finds
//! the spots from which each objective is held or attacked. [`lanes`] finds the ways to it.

mod events;
pub mod lanes;
mod objectives;
mod payload;
mod tactics;

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::{EntityClass, ModeRole};
use waysmith_level::{GameMode, Level, Locker, Objective, PayloadTrack, SpawnRoom, Tag, WaypointId};
use waysmith_map::{Bounds, COORDINATE_LIMIT, Entity};
use waysmith_sim::{MapWorld, objective_tag};

use self::lanes::{LaneFinder, LaneSearch};
pub use self::tactics::penalty;
use crate::ends::feet_touching;

/// A waypoint counts as being in a zone if it is this far from the sides. Bots stop short of their waypoint.
const ZONE_MARGIN: f32 = 32.0;
/// A waypoint that is tagged for an objective is this near to it at most.
const TAG_REACH: f32 = 96.0;

/// An objective as the entities describe it, with no waypoints yet.
pub struct Site {
    pub objective: Objective,
    /// The index of the entity whose tag the middle of the objective gets. `None` for what is picked up.
    pub zone: Option<usize>,
    /// The indices of the entities that fire outputs when it is taken.
    senders: Vec<usize>,
}

#[derive(Default)]
pub struct Sites {
    pub sites: Vec<Site>,
    tracks: Vec<PayloadTrack>,
}

/// The map's entities that have a part in a game mode.
struct ModeEntities<'a> {
    map_world: &'a MapWorld<'a>,
    all: Vec<(usize, &'a Entity, ModeRole)>,
}

impl<'a> ModeEntities<'a> {
    /// There are none in a game that has no objectives, whatever game the map was made for.
    fn of(map_world: &'a MapWorld<'a>) -> Self {
        let has_modes = !map_world.shapes().profile.entities.objectives.is_empty();
        let entities = map_world.shapes().map.entities.iter().enumerate().filter(|_| has_modes);
        let all = entities.filter_map(|(index, entity)| Some((index, entity, EntityClass::of(entity).mode?)));
        Self { map_world, all: all.collect() }
    }

    fn with(&self, role: ModeRole) -> impl Iterator<Item = (usize, &'a Entity)> {
        self.all.iter().filter(move |it| it.2 == role).map(|(index, entity, _)| (*index, *entity))
    }

    fn team_of(&self, entity: &Entity) -> Option<u8> {
        self.map_world.shapes().profile.team_of(entity)
    }
}

pub fn read(map_world: &MapWorld) -> Sites {
    objectives::read(&ModeEntities::of(map_world))
}

pub fn add(level: &mut Level, map_world: &MapWorld) {
    let entities = ModeEntities::of(map_world);
    let Sites { sites, tracks } = objectives::read(&entities);
    let with_waypoints =
        |site: &Site| Objective { waypoints: waypoints_in(level, map_world, site), ..site.objective.clone() };
    let spawn_room =
        |(index, room)| SpawnRoom { team: entities.team_of(room), bounds: corners(map_world.bounds(index)) };
    level.mode = GameMode {
        objectives: sites.iter().map(with_waypoints).collect(),
        has_robots: entities.with(ModeRole::RobotWaves).next().is_some(),
        tracks,
        spawn_rooms: entities.with(ModeRole::SpawnRoom).map(spawn_room).collect(),
        lockers: lockers(level, &entities),
        ..GameMode::default()
    };
    events::add(level, &entities, &sites);
    let no_build = entities.with(ModeRole::NoBuild).map(|(index, _)| map_world.bounds(index));
    level.mode.spots = tactics::find(level, map_world.world(), no_build.collect());
    level.mode.lanes = LaneFinder::new(level, LaneSearch::default()).to_objectives();
}

/// How far feet are from the middle of an objective's floor. Height counts less, since zones reach into the ground.
pub fn distance_from_middle(objective: &Objective, feet: Vec3) -> f32 {
    let [min, max] = objective.bounds;
    feet.xy().distance(min.midpoint(max).xy()) + (feet.z - min.z).abs() / 4.0
}

fn corners(bounds: Bounds) -> [Vec3; 2] {
    [bounds.min, bounds.max].map(rounded)
}

fn rounded(point: Vec3) -> Vec3 {
    // Adding 0 turns −0 into 0.
    point.clamp(Vec3::splat(-COORDINATE_LIMIT), Vec3::splat(COORDINATE_LIMIT)).round() + 0.0
}

fn waypoints_in(level: &Level, map_world: &MapWorld, site: &Site) -> Vec<WaypointId> {
    let (objective, profile) = (&site.objective, map_world.shapes().profile);
    let tagged = site.zone.unwrap_or(objective.label.entity as usize);
    let tag = objective_tag(profile, &map_world.shapes().map.entities[tagged]);
    let [min, max] = objective.bounds;
    let touching = feet_touching(Bounds { min, max }, profile.body.hull(false));
    let inside = Bounds { min, max }.grown(Vec3::new(-ZONE_MARGIN, -ZONE_MARGIN, ZONE_MARGIN));
    let is_at = |id: &WaypointId| {
        let waypoint = level.waypoint(*id);
        let feet = waypoint.position;
        // What is picked up has fallen to the floor, however far that is.
        let is_near = touching.nearest(feet).xy().distance(feet.xy()) <= TAG_REACH
            && (site.zone.is_none() || (touching.nearest(feet).z - feet.z).abs() <= TAG_REACH);
        let is_inside = feet.cmpge(inside.min).all() && feet.cmple(inside.max).all();
        (waypoint.has(&tag) && is_near) || (is_inside && !waypoint.has(&Tag::Ladder))
    };
    let mut waypoints = Vec::from_iter((0..level.waypoints.len() as u32).map(WaypointId).filter(is_at));
    waypoints.sort_by_key(|id| {
        let waypoint = level.waypoint(*id);
        (!waypoint.has(&tag), distance_from_middle(objective, waypoint.position).to_bits())
    });
    if site.zone.is_none() {
        waypoints.truncate(1);
    }
    waypoints
}

fn lockers(level: &Level, entities: &ModeEntities) -> Vec<Locker> {
    let locker = |(index, entity): (usize, &Entity)| {
        let (tag, bounds) = (Tag::Health { class: entity.class().into() }, entities.map_world.bounds(index));
        let tagged = level.waypoints.iter().zip((0..).map(WaypointId)).filter(|(it, _)| it.has(&tag));
        let distances = tagged.map(|(it, id)| (bounds.nearest(it.position).distance(it.position), id));
        let (_, waypoint) = distances.filter(|it| it.0 <= TAG_REACH).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Locker { team: entities.team_of(entity), waypoint })
    };
    entities.with(ModeRole::Locker).filter_map(locker).collect()
}
