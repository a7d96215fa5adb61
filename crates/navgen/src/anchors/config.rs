//! The starts, goal and areas of `MAP.toml`, with its entity names resolved to positions, and the map's own
//! ends as defaults.

use std::ops::Range;

use glam::Vec3;
use waysmith_files::InputError;
use waysmith_game::{SpawnKind, Spawnflag, StartRule};
use waysmith_level::{EntityRef, Goal, Mechanism, Place, SourceLocation, UnplacedEntity};
use waysmith_physics::{BaseStates, World};
use waysmith_sim::{MapWorld, team_state, unplaced};

use super::lookup::{entities_by_position, entity_named};
use crate::ends::{Ending, Ends, GivenEnds, Start, StartKind};
use crate::error::GenerateError;
use crate::input::GenerateInput;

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
    /// The entity's index in the map; `None` for an arrival, and for a start that is only a position.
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

    fn at_start(map_world: &MapWorld, start: &Start) -> Self {
        let at_entity = Self::at_entity(map_world, start.label.entity as usize);
        if start.kind == StartKind::Spawn {
            return at_entity;
        }
        Self {
            entity: UnplacedEntity { position: start.origin, ..at_entity.entity },
            index: None,
            ..at_entity
        }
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
    pub ends: Ends,
}

impl ResolvedConfig {
    pub fn new(map_world: &MapWorld, input: GenerateInput) -> Result<Self, InputError> {
        let config = input.config;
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
        let start = starts.first().map(|start| start.entity.position);
        let given = GivenEnds {
            start,
            goal: goal.as_ref(),
            players: config.player_count(),
            arrival: config.arrival.as_ref(),
        };
        let ends = Ends::of(map_world, input.name, given);
        Ok(Self { starts, goal, areas, ends })
    }

    pub fn has_goal(&self) -> bool {
        self.goal.is_some() || !self.ends.endings.is_empty()
    }

    /// The starts of `MAP.toml`, or else the map's one start, or else all its spawns. The list is never empty.
    pub fn spawns(&self, map_world: &MapWorld) -> Result<Vec<SpawnPoint>, GenerateError> {
        if !self.starts.is_empty() {
            return Ok(self.starts.clone());
        }
        if let Some(start) = &self.ends.start {
            return Ok(vec![SpawnPoint::at_start(map_world, start)]);
        }
        let profile = &map_world.world().profile;
        for kind in [SpawnKind::Regular, SpawnKind::Fallback] {
            let mut spawns =
                entities_by_position(map_world, |class| profile.role(class).spawn() == Some(kind));
            let used = map_world.used_spawns(kind);
            spawns.retain(|(index, _)| used.binary_search(index).is_ok());
            // A single-player game uses no other start than the master.
            if profile.start_rule() == StartRule::OneSpawn
                && spawns.iter().any(|(_, spawn)| Spawnflag::Master.is_set(spawn))
            {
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

    /// The goal of `MAP.toml`, or else the map's likeliest ending. Of several that lead to one map, any will do, so
    /// one that `is_in_reach` is preferred.
    pub fn goal(&self, map_world: &MapWorld, is_in_reach: impl Fn(&Ending) -> bool) -> Option<Goal> {
        let Some((position, entity)) = self.goal.clone() else {
            let likeliest = self.ends.endings.first()?;
            let is_equal = |it: &&Ending| it.is_as_good_as(likeliest) && it.is_live && !it.is_leftover;
            let in_reach = self.ends.endings.iter().filter(is_equal).find(|it| is_in_reach(it));
            return Some(in_reach.unwrap_or(likeliest).goal());
        };
        let io = map_world.entity_io();
        let device = entity
            .as_ref()
            .and_then(|entity| io.device_of(entity.entity as usize))
            .filter(|device| io.devices[device.index()].mechanism == Mechanism::Exit);
        Some(Goal { position, entity, device, waypoint: None })
    }
}
