//! The starts, goal and areas of `MAP.toml`, with its entity names resolved to positions, and the map's own
//! spawns and exit as defaults.

use std::ops::Range;

use glam::Vec3;
use waysmith_files::InputError;
use waysmith_game::{SpawnKind, Spawnflag};
use waysmith_level::{
    DeviceId, EntityRef, Goal, MapConfig, Mechanism, Place, SourceLocation, UnplacedEntity,
};
use waysmith_physics::{BaseStates, World};
use waysmith_sim::{MapWorld, team_state, unplaced};

use super::lookup::{entities_by_position, entity_named, leads_back};
use crate::error::GenerateError;

/// One entry of `[[areas]]` in `MAP.toml`.
pub struct AreaRequest {
    pub name: Option<String>,
    /// The areas at all of these become one.
    pub positions: Vec<Vec3>,
}

/// A spawn entity, or a start that `MAP.toml` gives.
#[derive(Clone)]
pub struct SpawnPoint {
    pub entity: UnplacedEntity,
    /// The entity's index in the map; `None` for a start that is only a position.
    pub index: Option<usize>,
    pub team: Option<u8>,
    /// The bytes of `MAP.toml` that ask for it.
    pub span: Option<Range<usize>>,
}

impl SpawnPoint {
    fn at_entity(map_world: &MapWorld, index: usize) -> Self {
        let entity = &map_world.shapes().map.entities[index];
        let team = map_world.shapes().profile.team_of(entity);
        Self { entity: unplaced(entity), index: Some(index), team, span: None }
    }

    fn at_position(position: Vec3) -> Self {
        let entity = UnplacedEntity { class: "start".into(), position, source: SourceLocation::default() };
        Self { entity, index: None, team: None, span: None }
    }

    /// The world at the start of the map, as it is for this spawn's team.
    pub fn world(&self, map_world: &MapWorld) -> World {
        let start = map_world.world().based_on(BaseStates::Start);
        self.team
            .and_then(team_state)
            .and_then(|(dynamic, states)| start.with(dynamic, states))
            .unwrap_or(start)
    }
}

pub struct ResolvedConfig {
    starts: Vec<SpawnPoint>,
    goal: Option<(Vec3, Option<EntityRef>)>,
    pub areas: Vec<AreaRequest>,
}

impl ResolvedConfig {
    pub fn new(map_world: &MapWorld, config: &MapConfig) -> Result<Self, InputError> {
        let resolve = |place: &Place, span| match place {
            Place::Position(position) => Ok((*position, None)),
            Place::Name(name) => {
                entity_named(map_world, name, span).map(|entity| (entity.position, Some(entity)))
            }
        };
        let mut starts = Vec::new();
        for start in &config.starts {
            let spawn = match resolve(start.get_ref(), start.span())? {
                (_, Some(entity)) => SpawnPoint::at_entity(map_world, entity.entity as usize),
                (position, None) => SpawnPoint::at_position(position),
            };
            starts.push(SpawnPoint { span: Some(start.span()), ..spawn });
        }
        let goal = config.goal.as_ref().map(|goal| resolve(goal.get_ref(), goal.span())).transpose()?;
        let mut areas = Vec::new();
        for area in &config.areas {
            let mut positions = Vec::new();
            for place in std::iter::once(&area.at).chain(&area.merge) {
                positions.push(resolve(place.get_ref(), place.span())?.0);
            }
            areas.push(AreaRequest { name: area.full_name(), positions });
        }
        Ok(Self { starts, goal, areas })
    }

    /// The starts of `MAP.toml`, or else the map's spawns. The list is never empty.
    pub fn spawns(&self, map_world: &MapWorld) -> Result<Vec<SpawnPoint>, GenerateError> {
        if !self.starts.is_empty() {
            return Ok(self.starts.clone());
        }
        let profile = &map_world.world().profile;
        for kind in [SpawnKind::Regular, SpawnKind::Fallback] {
            let mut spawns =
                entities_by_position(map_world, |class| profile.role(class).spawn() == Some(kind));
            // A single-player game uses no other start than the master.
            if profile.teams.is_empty() && spawns.iter().any(|(_, spawn)| Spawnflag::Master.is_set(spawn)) {
                spawns.retain(|(_, spawn)| Spawnflag::Master.is_set(spawn));
            }
            if !spawns.is_empty() {
                return Ok(spawns
                    .iter()
                    .map(|(index, _)| SpawnPoint::at_entity(map_world, *index))
                    .collect());
            }
        }
        let classes =
            [profile.entities.spawns.as_slice(), &profile.entities.fallback_spawns].concat().join(", ");
        Err(GenerateError::NoSpawn { game: profile.name.clone(), classes })
    }

    /// The goal of `MAP.toml`, or else the map's exit.
    pub fn goal(&self, map_world: &MapWorld, start: Vec3) -> Option<Goal> {
        let (position, entity) = match &self.goal {
            Some(goal) => goal.clone(),
            None => farthest_exit(map_world, start).map(|exit| (exit.position, Some(exit.clone())))?,
        };
        let io = map_world.entity_io();
        let device = entity
            .as_ref()
            .and_then(|entity| io.device_of(entity.entity as usize))
            .filter(|device| io.devices[device.index()].mechanism == Mechanism::Exit);
        Some(Goal { position, entity, device, waypoint: None })
    }
}

/// The exit that is farthest from the start, since a nearer one leads back. Brush entities come first.
fn farthest_exit<'a>(map_world: &'a MapWorld, start: Vec3) -> Option<&'a EntityRef> {
    let io = map_world.entity_io();
    let may_fire = |id: DeviceId| {
        io.wires.iter().any(|wire| wire.to == id)
            || io.triggers.iter().any(|it| it.device == id && !it.by.is_empty() && !it.locked)
    };
    let is_brush = |exit: &EntityRef| map_world.entity(exit).brush_model().is_some();
    io.devices
        .iter()
        .zip((0..).map(DeviceId))
        .filter(|(device, _)| device.mechanism == Mechanism::Exit)
        .filter(|(device, id)| may_fire(*id) || !leads_back(map_world, &device.label, start))
        .map(|(device, _)| &device.label)
        // In a game with teams, a point entity that ends the match is no goal.
        .filter(|exit| is_brush(exit) || map_world.world().profile.teams.is_empty())
        .max_by_key(|exit| (is_brush(exit), exit.position.distance(start).to_bits()))
}
