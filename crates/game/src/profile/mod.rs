//! What differs between games, as data. The built-in profiles are the files in `profiles`.

mod catalogue;
mod entities;
mod load;
mod objects;

use std::collections::BTreeMap;

pub use entities::{Entities, Team};
pub use load::ProfileError;
pub use objects::{Lifting, Stock, StockModel};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Hull;

/// A game: its player, its server settings and its entities. Lengths are map units, and speeds are
/// units a second.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// The version of this file format: 1.
    pub format: u32,
    /// The short name that level files record, such as `hl2dm`.
    pub id: String,
    /// The game's full name.
    pub name: String,
    /// The class whose figures `body` holds, in a game with classes.
    pub class: Option<String>,
    /// How the game's maps are recognised. Only the built-in profiles take part in that.
    #[serde(default)]
    pub detect: Detection,
    /// The classes of entity that matter.
    pub entities: Entities,
    /// The sides, in a game with teams.
    #[serde(default)]
    pub teams: Vec<Team>,
    /// Settings that a server may change.
    pub server: Server,
    /// The player.
    pub body: Body,
    /// What a hard landing costs.
    pub fall: Fall,
    /// Rules of movement that differ between games.
    pub movement: Movement,
    /// What players can lift.
    #[serde(default)]
    pub lifting: Lifting,
    /// What is assumed where a model or a mass is missing.
    #[serde(default)]
    pub stock: Stock,
    /// The classes that a player can choose.
    #[serde(default)]
    pub classes: BTreeMap<String, Class>,
    /// A hash of all the figures.
    #[serde(skip)]
    pub fingerprint: u64,
}

/// Signs that a map was made for a game.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Detection {
    /// Names of the game's folder.
    pub folders: Vec<String>,
    /// The BSP versions that the game loads.
    pub bsp_versions: Vec<u32>,
    /// Whether its maps have Left 4 Dead 2's header.
    pub left_4_dead_2_header: bool,
    /// Classes of entity that point to the game.
    pub markers: Vec<String>,
}

/// The server's settings.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Server {
    /// The length of one tick.
    pub tick_seconds: f32,
    /// `sv_gravity`.
    pub gravity: f32,
    /// `sv_friction`.
    pub friction: f32,
    /// `sv_stopspeed`.
    pub stop_speed: f32,
    /// `sv_accelerate`.
    pub acceleration: f32,
    /// `sv_airaccelerate`.
    pub air_acceleration: f32,
    /// `sv_stepsize`.
    pub step_height: f32,
}

/// The player's size and strength.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Body {
    /// Of the box, along both axes.
    pub width: f32,
    /// Of the box, upright.
    pub standing_height: f32,
    /// Of the box, crouched.
    pub crouched_height: f32,
    /// Above the feet, upright.
    pub standing_eye: f32,
    /// Above the feet, crouched.
    pub crouched_eye: f32,
    /// How long going into a crouch takes on the ground.
    pub crouch_seconds: f32,
    /// How far crouching in the air lifts the feet.
    pub air_crouch_lift: f32,
    /// With the forward key alone.
    pub run_speed: f32,
    /// With the sprint key, if the game has one.
    pub sprint_speed: Option<f32>,
    /// The upward speed that a jump gives.
    pub jump_impulse: f32,
    /// The upward speed of a second jump in the air, if the player has one.
    pub air_jump_impulse: Option<f32>,
    /// At the start.
    pub health: f32,
    /// The class names of the weapons held at the start.
    #[serde(default)]
    pub weapons: Vec<String>,
    /// Whether only a weapon with a scope presses a button that is shot.
    #[serde(default)]
    pub needs_scope: bool,
}

/// Damage in percent of full health: `percent` + `percent_per_speed` × (speed − `safe_speed`).
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fall {
    /// The fastest landing that costs nothing.
    pub safe_speed: f32,
    /// What any harder landing costs.
    pub percent: f32,
    /// What each further unit of speed adds.
    pub percent_per_speed: f32,
}

/// Rules of movement.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Movement {
    /// What can be climbed.
    pub ladders: Ladders,
    /// Rising faster than this, a player is not on the ground.
    pub leave_ground_speed: f32,
    /// How near a rim must be for a hop out of the water.
    pub water_jump_reach: f32,
    /// The upward speed of that hop.
    pub water_jump_impulse: f32,
    /// Whether a fully crouched player can jump.
    pub jumps_while_crouched: bool,
    /// Whether a jump adds forward speed.
    #[serde(default)]
    pub boosts_jumps: bool,
    /// How long the player crouches unasked after a jump.
    #[serde(default)]
    pub tuck_seconds: f32,
    /// Whether speed on the ground is held to the running speed.
    #[serde(default)]
    pub caps_ground_speed: bool,
    /// Whether a walking player is pulled down to ground within a step.
    #[serde(default)]
    pub snaps_to_ground: bool,
    /// Whether a step up is taken whenever it gets anywhere.
    #[serde(default)]
    pub prefers_steps: bool,
    /// Whether players pass doors that are flagged as not solid to them.
    #[serde(default)]
    pub passes_flagged_doors: bool,
}

/// The kind of ladder that a game has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Ladders {
    /// Nothing can be climbed.
    #[serde(alias = "None", alias = "NONE")]
    None,
    /// Brushes with ladder contents.
    #[serde(alias = "Brushes", alias = "BRUSHES")]
    Brushes,
    /// `func_useableladder` entities.
    #[serde(alias = "Entities", alias = "ENTITIES")]
    Entities,
}

/// The figures of [`Body`] that a class replaces.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Class {
    /// With the forward key alone.
    pub run_speed: f32,
    /// Above the feet, upright.
    pub standing_eye: f32,
    /// At the start.
    pub health: f32,
    /// The upward speed of a second jump in the air, if the class has one.
    pub air_jump_impulse: Option<f32>,
    /// The class names of the weapons held at the start.
    #[serde(default)]
    pub weapons: Vec<String>,
}

impl Body {
    /// The player's box.
    pub const fn hull(&self, crouched: bool) -> Hull {
        Hull::new(self.width, if crouched { self.crouched_height } else { self.standing_height })
    }

    /// The height of the eyes above the feet.
    pub const fn eye(&self, crouched: bool) -> f32 {
        if crouched { self.crouched_eye } else { self.standing_eye }
    }
}

impl Profile {
    /// The health that a landing at this downward speed costs.
    pub fn fall_damage(&self, speed: f32) -> f32 {
        let excess = speed - self.fall.safe_speed;
        let percent =
            if excess > 0.0 { self.fall.percent + self.fall.percent_per_speed * excess } else { 0.0 };
        self.body.health * percent / 100.0
    }
}
