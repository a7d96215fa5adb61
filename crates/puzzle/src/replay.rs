//! A plan as it is seen.

use glam::Vec3;
use serde::Serialize;
use waysmith_level::{DeviceId, DeviceState, Level, LinkKind};
use waysmith_planner::{Step, tell};

use crate::{LevelPuzzle, PlanMapper};

/// The steps of a plan, as they are seen.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Replay {
    /// As the words call them.
    pub players: Vec<String>,
    /// Each player's feet at the start.
    pub starts: Vec<Vec3>,
    /// One for each step.
    pub beats: Vec<ReplayStep>,
}

/// One player goes somewhere, and then something changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ReplayStep {
    /// The step in words.
    pub words: String,
    /// An index into the starts.
    pub player: usize,
    /// The way that it goes.
    pub legs: Vec<ReplayLink>,
    /// The devices that are in another state afterwards.
    pub states: Vec<(DeviceId, DeviceState)>,
    /// The index of the level's box that the player holds afterwards.
    pub carries: Option<usize>,
    /// A box that comes to lie somewhere, with the middle of its underside.
    pub puts: Option<(usize, Vec3)>,
}

/// One link of a way.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ReplayLink {
    /// Where it ends.
    pub to: Vec3,
    /// The move.
    pub kind: LinkKind,
    /// What gives way or carries the player meanwhile, such as a door that opens for a time.
    pub states: Vec<(DeviceId, DeviceState)>,
}

impl Replay {
    /// `model` was read from `level`, and the steps are those of its puzzle.
    pub fn of(level: &Level, model: &LevelPuzzle, steps: &[Step]) -> Self {
        let mut director = PlanMapper::new(level, model);
        let starts = (0..model.starts.len())
            .map(|player| level.waypoint(director.place_of(player)).position)
            .collect();
        let told = steps.iter().zip(tell(&model.puzzle, steps));
        Self {
            players: model.puzzle.players.iter().map(|player| player.name.to_string()).collect(),
            starts,
            beats: told.map(|(step, words)| ReplayStep { words, ..director.take(*step).0 }).collect(),
        }
    }
}
