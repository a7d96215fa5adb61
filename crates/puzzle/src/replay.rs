//! A plan as it is seen.

use glam::Vec3;
use serde::Serialize;
use waysmith_level::{DeviceId, Level, LinkKind, State};

use crate::{Director, Model, Step, tell};

/// The steps of a plan, as they are seen.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Replay {
    /// As the words call them.
    pub players: Vec<String>,
    /// Each player's feet at the start.
    pub starts: Vec<Vec3>,
    /// One for each step.
    pub beats: Vec<Beat>,
}

/// One player goes somewhere, and then something changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Beat {
    /// The step in words.
    pub words: String,
    /// An index into the starts.
    pub player: usize,
    /// The way that it goes.
    pub legs: Vec<Leg>,
    /// The devices that are in another state afterwards.
    pub states: Vec<(DeviceId, State)>,
    /// The index of the level's box that the player holds afterwards.
    pub carries: Option<usize>,
    /// A box that comes to lie somewhere, with the middle of its underside.
    pub puts: Option<(usize, Vec3)>,
}

/// One link of a way.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Leg {
    /// Where it ends.
    pub to: Vec3,
    /// The move.
    pub kind: LinkKind,
    /// What gives way or carries the player meanwhile, such as a door that opens for a time.
    pub states: Vec<(DeviceId, State)>,
}

impl Replay {
    /// `model` was read from `level`, and the steps are those of its puzzle.
    pub fn of(level: &Level, model: &Model, steps: &[Step]) -> Self {
        let mut director = Director::new(level, model);
        let starts = (0..model.starts.len())
            .map(|player| level.waypoint(director.place_of(player)).position)
            .collect();
        let told = steps.iter().zip(tell(&model.puzzle, steps));
        Self {
            players: model.puzzle.players.iter().map(|player| player.name.to_string()).collect(),
            starts,
            beats: told.map(|(step, words)| Beat { words, ..director.take(*step).0 }).collect(),
        }
    }
}
