//! What a player does with keys and mouse, in a form that can be printed and played again.

use glam::{Vec2, Vec3};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use waysmith_game::Modifiers;
use waysmith_physics::{Player, UserCommand, World};

/// The movement key that is held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum MoveKey {
    #[default]
    None,
    Forward,
    Back,
    Left,
    Right,
}

/// Keys that are held for some ticks, while the view turns at a steady rate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Input {
    pub ticks: u32,
    /// The yaw in the first tick, in degrees.
    pub yaw: f32,
    /// What each tick adds to the yaw.
    pub turn: f32,
    pub key: MoveKey,
    /// The jump key is pressed in the first tick.
    pub jump: bool,
    pub crouch: bool,
    pub sprint: bool,
}

impl Input {
    pub(super) fn command(&self, tick: u32) -> UserCommand {
        // The movement code knows only the direction that the keys ask for.
        let aside = match self.key {
            MoveKey::None | MoveKey::Forward => 0.0,
            MoveKey::Left => 90.0,
            MoveKey::Back => 180.0,
            MoveKey::Right => -90.0,
        };
        UserCommand {
            view: Vec2::from_angle((self.yaw + self.turn * tick as f32 + aside).to_radians()).extend(0.0),
            forward: self.key != MoveKey::None,
            jump: self.jump && tick == 0,
            crouch: self.crouch,
            sprint: self.sprint,
            ..UserCommand::default()
        }
    }

    /// As in `16 ticks: left, crouch; yaw 45, turning left by 3.3 a tick`.
    pub fn describe(&self) -> String {
        let keys = [
            (self.key == MoveKey::None, "no movement key"),
            (self.key == MoveKey::Forward, "forward"),
            (self.key == MoveKey::Back, "back"),
            (self.key == MoveKey::Left, "left"),
            (self.key == MoveKey::Right, "right"),
            (self.jump, "jump"),
            (self.crouch, "crouch"),
            (self.sprint, "sprint"),
        ];
        let keys = keys.into_iter().filter_map(|(is_held, name)| is_held.then_some(name)).join(", ");
        let side = if self.turn > 0.0 { "left" } else { "right" };
        let turn = if self.turn == 0.0 {
            String::new()
        } else {
            format!(", turning {side} by {} a tick", self.turn.abs())
        };
        format!(
            "{} {}: {keys}; yaw {}{turn}",
            self.ticks,
            if self.ticks == 1 { "tick" } else { "ticks" },
            self.yaw
        )
    }
}

/// A stretch of play that begins at rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct InputRun {
    /// Where the feet are at first.
    #[schemars(with = "[f32; 3]")]
    pub start: Vec3,
    /// The gravity and the keys that the player begins with, if the map has changed them by then.
    #[serde(default, skip_serializing_if = "is_unmodified")]
    pub modifiers: Modifiers,
    pub inputs: Vec<Input>,
}

fn is_unmodified(modifiers: &Modifiers) -> bool {
    *modifiers == Modifiers::NONE
}

impl InputRun {
    /// Whether its numbers are sane, which those of a file may not be.
    pub fn is_playable(&self) -> bool {
        let mut numbers =
            self.inputs.iter().flat_map(|input| [input.yaw, input.turn]).chain(self.start.to_array());
        numbers.all(|number| number.abs() <= waysmith_map::COORDINATE_LIMIT)
            && [self.modifiers.gravity, self.modifiers.speed]
                .iter()
                .all(|factor| factor.abs() <= Modifiers::LIMIT)
    }

    /// The player at the start, and after each tick.
    pub fn play(&self, world: &World) -> Vec<Player> {
        let mut player = world.with_modifiers(self.modifiers).player_at(self.start, false);
        let mut track = vec![player];
        for input in &self.inputs {
            for tick in 0..input.ticks {
                world.tick(&mut player, input.command(tick));
                track.push(player);
            }
        }
        track
    }
}
