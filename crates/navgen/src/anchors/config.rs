//! The author's names and positions, looked up in the map.

use std::ops::Range;

use glam::Vec3;
use waysmith_game::{SpawnKind, Spawnflag};
use waysmith_level::{
    DeviceId, EntityRef, Goal, InputError, MapConfig, Mechanism, Place, SourceLocation, Unplaced,
};
use waysmith_map::{Bounds, Entity};
use waysmith_physics::{BaseStates, World};
use waysmith_sim::{MapWorld, team_state};

use super::{present, unplaced};
use crate::GenerateError;

pub struct AreaWish {
    pub name: Option<String>,
    /// The areas at all of these become one.
    pub places: Vec<Vec3>,
}

/// Where a player begins.
#[derive(Clone)]
pub struct Start {
    pub entity: Unplaced,
    /// In the map, unless the author gave a position.
    pub index: Option<usize>,
    pub team: Option<u8>,
    /// The bytes of the author's file that ask for it.
    pub asked_at: Option<Range<usize>>,
}

impl Start {
    fn of(field: &MapWorld, index: usize) -> Self {
        let entity = &field.shapes().map.entities[index];
        let team = field.shapes().profile.team_of(entity);
        Self { entity: unplaced(entity), index: Some(index), team, asked_at: None }
    }

    /// As its player finds it.
    pub fn world(&self, field: &MapWorld) -> World {
        let start = field.world().based_on(BaseStates::Start);
        self.team
            .and_then(team_state)
            .and_then(|(dynamic, states)| start.with(dynamic, states))
            .unwrap_or(start)
    }
}

pub struct Choices {
    starts: Vec<Start>,
    goal: Option<(Vec3, Option<EntityRef>)>,
    pub areas: Vec<AreaWish>,
}

pub fn named(field: &MapWorld, name: &str, span: Range<usize>) -> Result<EntityRef, InputError> {
    /// Entities this near each other, such as the leaves of a door, are one place.
    const ONE_PLACE: f32 = 128.0;
    let mut found = field.names().all_typed(name).into_iter().map(|index| field.label(index));
    let Some(first) = found.next() else {
        let help = "give an entity's targetname, or a position such as [0, 128, 64]";
        let known = field.shapes().map.entities.iter().map(|entity| entity.text("targetname"));
        let error = InputError::at(span, format!("no entity of the map is named `{name}`"), help);
        return Err(error.suggesting(name, known));
    };
    match found.find(|other| other.position.distance(first.position) > ONE_PLACE) {
        Some(other) => {
            let help = format!("give a position instead, such as {} or {}", first.position, other.position);
            Err(InputError::at(span, format!("entities in different places are named `{name}`"), help))
        }
        None => Ok(first),
    }
}

/// A game for one player uses no other start.
fn is_master(spawn: &Entity) -> bool {
    Spawnflag::Master.is_set(spawn)
}

/// The exit that a map is entered by. It may be there only to give the landmark of the previous map a partner.
pub fn leads_back(field: &MapWorld, exit: &EntityRef, start: Vec3) -> bool {
    const AT_THE_START: f32 = 256.0;
    let space = field.bounds(exit.entity as usize).grown(Vec3::splat(AT_THE_START));
    !field.entity(exit).text("landmark").is_empty() && space.touches(&Bounds::around([start]))
}

impl Choices {
    pub fn resolve(field: &MapWorld, author: &MapConfig) -> Result<Self, InputError> {
        let find = |place: &Place, span| match place {
            Place::Position(position) => Ok((*position, None)),
            Place::Name(name) => named(field, name, span).map(|entity| (entity.position, Some(entity))),
        };
        let mut choices = Self { starts: Vec::new(), goal: None, areas: Vec::new() };
        for start in &author.starts {
            let asked_at = Some(start.span());
            choices.starts.push(match find(start.get_ref(), start.span())? {
                (_, Some(entity)) => Start { asked_at, ..Start::of(field, entity.entity as usize) },
                (position, None) => Start {
                    entity: Unplaced { class: "start".into(), position, source: SourceLocation::default() },
                    index: None,
                    team: None,
                    asked_at,
                },
            });
        }
        choices.goal = author.goal.as_ref().map(|goal| find(goal.get_ref(), goal.span())).transpose()?;
        for area in &author.areas {
            let places = std::iter::once(&area.at)
                .chain(&area.merge)
                .map(|at| find(at.get_ref(), at.span()).map(|found| found.0));
            choices
                .areas
                .push(AreaWish { name: area.full_name(), places: places.collect::<Result<_, _>>()? });
        }
        Ok(choices)
    }

    /// The author's starts, or else the map's spawns.
    pub fn spawns(&self, field: &MapWorld) -> Result<Vec<Start>, GenerateError> {
        let (profile, classes) = (&field.world().profile, &field.world().profile.entities);
        let of_kind = |kind: SpawnKind| {
            let mut spawns = present(field, |class| profile.role(class).spawn() == Some(kind));
            if profile.teams.is_empty() && spawns.iter().any(|(_, spawn)| is_master(spawn)) {
                spawns.retain(|(_, spawn)| is_master(spawn));
            }
            spawns.into_iter().map(|(index, _)| Start::of(field, index)).collect::<Vec<_>>()
        };
        let lists = [self.starts.clone(), of_kind(SpawnKind::Regular), of_kind(SpawnKind::Fallback)];
        lists.into_iter().find(|spawns| !spawns.is_empty()).ok_or_else(|| GenerateError::NoSpawn {
            game: profile.name.clone(),
            classes: [classes.spawns.as_slice(), &classes.fallback_spawns].concat().join(", "),
        })
    }

    /// The author's goal, or else the exit farthest from the start: a nearer one leads back.
    pub fn goal(&self, field: &MapWorld, start: Vec3) -> Option<Goal> {
        let devices = &field.entity_io().devices;
        let may_fire = |id: DeviceId| {
            field.entity_io().wires.iter().any(|wire| wire.to == id)
                || field
                    .entity_io()
                    .triggers
                    .iter()
                    .any(|it| it.device == id && !it.by.is_empty() && !it.locked)
        };
        let exits = devices.iter().zip(0..).filter(|(device, id)| {
            device.mechanism == Mechanism::Exit
                && (may_fire(DeviceId(*id)) || !leads_back(field, &device.label, start))
        });
        // A deathmatch map may have an entity that ends the match, and has no goal for all that.
        let is_way_out = |label: &&EntityRef| {
            field.entity(label).brush_model().is_some() || field.world().profile.teams.is_empty()
        };
        let farthest = || {
            let labels = exits.map(|(exit, _)| &exit.label).filter(is_way_out);
            labels.max_by_key(|exit| {
                (field.entity(exit).brush_model().is_some(), exit.position.distance(start).to_bits())
            })
        };
        let (position, entity) =
            self.goal.clone().or_else(|| farthest().map(|exit| (exit.position, Some(exit.clone()))))?;
        let device = entity.as_ref().and_then(|entity| field.entity_io().device_of(entity.entity as usize));
        let device = device.filter(|device| devices[device.index()].mechanism == Mechanism::Exit);
        Some(Goal { position, entity, device, waypoint: None })
    }
}
