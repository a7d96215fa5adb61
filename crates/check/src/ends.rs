//! The start and the goal that a verdict is about, as the report gives them.

use glam::Vec3;
use schemars::JsonSchema;
use serde::Serialize;
use waysmith_level::{EntityRef, Goal, Place, coordinates, setpos};
use waysmith_navgen::GenerateInput;
use waysmith_navgen::inspect::{EndingKind, Ends, SpawnCheck, StartKind};

use crate::wording::{entity, quoted};

/// Where the players start.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ReportedStart {
    /// How it was chosen.
    pub kind: StartChoice,
    /// That of the spawn, or of the landmark that players arrive by. With several starts, that of the first.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// The console command that puts a player where the check does. A landmark need not be on the floor.
    pub setpos: String,
    /// The spawn or the landmark.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entity: Option<EntityRef>,
    /// The map that players arrive from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<String>,
}

/// How a start was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum StartChoice {
    /// Players arrive here from the map before.
    Arrival,
    /// The one spawn that the game picks.
    Spawn,
    /// Players use several spawns, of which this is one.
    AnySpawn,
    /// `starts` in `MAP.toml`.
    Given,
}

/// What finishes the map.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ReportedGoal {
    /// What it is.
    pub kind: GoalChoice,
    /// The middle of the exit, or of the trigger or button that sets off an ending.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// The entity at that position.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entity: Option<EntityRef>,
    /// The map that it leads to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<String>,
}

/// What a goal is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum GoalChoice {
    /// A level transition.
    Exit,
    /// The finale of a campaign of Left 4 Dead.
    Finale,
    /// A console command, or an entity that ends the game.
    Command,
    /// `goal` in `MAP.toml`.
    Given,
}

impl ReportedStart {
    /// `used` is where the first player of the plan stands, if there is a plan.
    pub(crate) fn of(
        input: GenerateInput,
        ends: &Ends,
        spawns: &[SpawnCheck],
        used: Option<Vec3>,
    ) -> Option<Self> {
        let at =
            |kind, position, entity| Self { kind, position, setpos: setpos(position), entity, map: None };
        if let Some(start) = &ends.start {
            let (kind, map) = match &start.kind {
                StartKind::Spawn => (StartChoice::Spawn, None),
                StartKind::Arrival(map) => (StartChoice::Arrival, map.clone()),
            };
            let start_at = at(kind, start.label.position, Some(start.label.clone()));
            return Some(Self { setpos: setpos(start.origin), map, ..start_at });
        }
        let distance = |spawn: &&SpawnCheck| used.zip(spawn.landing).map_or(f32::MAX, |(a, b)| a.distance(b));
        let (kind, spawn) = match input.config.starts.first().map(|start| start.get_ref()) {
            Some(Place::Position(position)) => return Some(at(StartChoice::Given, *position, None)),
            Some(Place::Name(_)) => (StartChoice::Given, spawns.first()?),
            None if spawns.len() == 1 => (StartChoice::Spawn, &spawns[0]),
            None => (StartChoice::AnySpawn, spawns.iter().min_by_key(|spawn| distance(spawn).to_bits())?),
        };
        Some(at(kind, spawn.label.position, Some(spawn.label.clone())))
    }

    /// In words, for people.
    pub fn describe(&self) -> String {
        let place = place(self.entity.as_ref(), self.position);
        match (self.kind, &self.map) {
            (StartChoice::Arrival, Some(map)) => format!("the arrival from {}, by {place}", quoted(map)),
            (StartChoice::Arrival, None) => format!("the arrival from the map before, by {place}"),
            (StartChoice::Spawn, _) => place,
            (StartChoice::AnySpawn, _) => format!("{place}, one of several spawns"),
            (StartChoice::Given, _) => format!("{place}, from MAP.toml"),
        }
    }
}

impl ReportedGoal {
    pub(crate) fn of(input: GenerateInput, ends: &Ends, goal: &Goal) -> Self {
        let ending = goal.device.and_then(|exit| ends.ending(exit));
        let kind = match ending.filter(|_| input.config.goal.is_none()).map(|ending| ending.kind) {
            Some(EndingKind::Exit) => GoalChoice::Exit,
            Some(EndingKind::Finale) => GoalChoice::Finale,
            Some(EndingKind::Command) => GoalChoice::Command,
            None => GoalChoice::Given,
        };
        let exit = goal.entity.as_ref().filter(|_| goal.device.is_some());
        let own_map = exit.and_then(|exit| input.map.entities[exit.entity as usize].get("map"));
        let map = ending.and_then(|ending| ending.map.clone()).or(own_map.map(Into::into));
        Self { kind, position: goal.position, entity: goal.entity.clone(), map }
    }

    /// In words, for people.
    pub fn describe(&self) -> String {
        let place = place(self.entity.as_ref(), self.position);
        match (self.kind, &self.map) {
            (GoalChoice::Given, _) => format!("{place}, from MAP.toml"),
            (GoalChoice::Finale, _) => format!("the finale, {place}"),
            (_, Some(map)) => format!("the exit to {}, {place}", quoted(map)),
            (_, None) => format!("the end of the game, by {place}"),
        }
    }
}

fn place(label: Option<&EntityRef>, position: Vec3) -> String {
    match label {
        Some(label) if label.name.is_empty() => entity(label),
        Some(label) => format!("{} at {}", entity(label), coordinates(position)),
        None => coordinates(position),
    }
}
