//! What differs between games, as data. The built-in profiles are the files in `profiles`.

mod catalogue;
mod entities;
mod game_role;
mod inherit;
mod load;
mod objects;
mod survival;

use std::collections::BTreeMap;

use entities::is_listed;
pub use entities::{Entities, StartRule, Team};
pub use game_role::{ChargerKind, GameRole, PickupKind, SpawnKind};
pub use load::ProfileError;
pub use objects::{Lifting, Stock, StockModel};
use schemars::JsonSchema;
use serde::Deserialize;
pub use survival::Survival;
use waysmith_map::Entity;

use crate::hull::Hull;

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
    /// The player class whose values `body` holds, in a game with player classes.
    pub class: Option<String>,
    /// How the game's maps are recognised. Only the built-in profiles are detected.
    #[serde(default)]
    pub detect: Detection,
    /// The entity classes that are spawns, pickups, objectives and boxes.
    pub entities: Entities,
    /// The teams, if the game has any.
    #[serde(default)]
    pub teams: Vec<Team>,
    /// Settings that a server may change.
    pub server: Server,
    /// The player's size, speed and equipment.
    pub body: Body,
    /// Fall damage.
    pub fall: Fall,
    /// Breath, the suit and healing.
    #[serde(default)]
    pub survival: Survival,
    /// Rules of movement that differ between games.
    pub movement: Movement,
    /// What players can lift.
    #[serde(default)]
    pub lifting: Lifting,
    /// What is assumed where a model or a mass is missing.
    #[serde(default)]
    pub stock: Stock,
    /// The player classes to choose from.
    #[serde(default)]
    pub classes: BTreeMap<String, Class>,
    /// A hash of all the values above.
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
    /// Entity classes that are typical of the game.
    pub markers: Vec<String>,
}

/// The server's settings.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Server {
    /// The length of one tick, in seconds.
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

/// The player's size, speed and equipment.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Body {
    /// The width of the player's hull, along both axes.
    pub width: f32,
    /// The height of the hull when standing.
    pub standing_height: f32,
    /// The height of the hull when crouched.
    pub crouched_height: f32,
    /// The height of the eyes above the feet when standing.
    pub standing_eye: f32,
    /// The height of the eyes above the feet when crouched.
    pub crouched_eye: f32,
    /// How long going into a crouch takes on the ground.
    pub crouch_seconds: f32,
    /// How far crouching in the air lifts the feet.
    pub air_crouch_lift: f32,
    /// The height of the hull when prone, if the player can lie down.
    pub prone_height: Option<f32>,
    /// The speed with the forward key alone.
    pub run_speed: f32,
    /// The speed with the sprint key, if the game has one.
    pub sprint_speed: Option<f32>,
    /// How long a sprint lasts on full power, in seconds. Without it, a sprint has no limit.
    pub sprint_seconds: Option<f32>,
    /// How long spent sprint power takes to come back in full, in seconds. Without it, that takes no time.
    pub sprint_recharge_seconds: Option<f32>,
    /// The upward speed that a jump gives.
    pub jump_impulse: f32,
    /// The upward speed of a second jump in the air, if the player has one.
    pub air_jump_impulse: Option<f32>,
    /// Health at the start.
    pub health: f32,
    /// The class names of the weapons held at the start.
    #[serde(default)]
    pub weapons: Vec<String>,
    /// Whether only a weapon with a scope presses a button that is shot.
    #[serde(default)]
    pub needs_scope: bool,
    /// Whether players start without `weapons` in a map that equips them as they spawn.
    #[serde(default)]
    pub equip_replaces_weapons: bool,
    /// Whether the use key does nothing.
    #[serde(default)]
    pub lacks_use_key: bool,
}

/// Damage in percent of full health: `percent` + `percent_per_speed` × (speed − `safe_speed`).
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fall {
    /// The fastest landing that does no damage.
    pub safe_speed: f32,
    /// The damage of any faster landing.
    pub percent: f32,
    /// The damage that each further unit of speed adds.
    pub percent_per_speed: f32,
}

/// Rules of movement.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Movement {
    /// What can be climbed.
    pub ladders: Ladders,
    /// A player who rises faster than this is not on the ground.
    pub leave_ground_speed: f32,
    /// How near a ledge must be for a jump out of the water.
    pub water_jump_reach: f32,
    /// The upward speed of a jump out of the water.
    pub water_jump_impulse: f32,
    /// Whether a fully crouched player can jump.
    pub jumps_while_crouched: bool,
    /// Whether a jump adds forward speed.
    #[serde(default)]
    pub boosts_jumps: bool,
    /// How long the game keeps the player crouched after a jump, in seconds.
    #[serde(default)]
    pub tuck_seconds: f32,
    /// Whether speed on the ground is capped at the running speed.
    #[serde(default)]
    pub caps_ground_speed: bool,
    /// Whether a walking player is pulled down to ground within a step.
    #[serde(default)]
    pub snaps_to_ground: bool,
    /// Whether the player steps up whenever that makes any progress, even if sliding would go further.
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
    /// Both kinds.
    Both,
}

/// The values of `body` that a player class replaces.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Class {
    /// The speed with the forward key alone.
    pub run_speed: f32,
    /// The height of the eyes above the feet when standing.
    pub standing_eye: f32,
    /// Health at the start.
    pub health: f32,
    /// The upward speed of a second jump in the air, if the class has one.
    pub air_jump_impulse: Option<f32>,
    /// The class names of the weapons held at the start.
    #[serde(default)]
    pub weapons: Vec<String>,
}

impl Body {
    /// The player's hull.
    pub const fn hull(&self, crouched: bool) -> Hull {
        Hull::new(self.width, if crouched { self.crouched_height } else { self.standing_height })
    }

    /// The player's hull when prone, if the player can lie down.
    pub fn prone_hull(&self) -> Option<Hull> {
        self.prone_height.map(|height| Hull::new(self.width, height))
    }

    /// The height of the eyes above the feet.
    pub const fn eye(&self, crouched: bool) -> f32 {
        if crouched { self.crouched_eye } else { self.standing_eye }
    }
}

impl Profile {
    /// What a class, given in lower case, is in this game.
    pub const fn role<'a>(&'a self, class: &'a str) -> GameRole<'a> {
        GameRole::new(&self.entities, class)
    }

    /// Where the game puts its players when a map begins.
    pub fn start_rule(&self) -> StartRule {
        let usual = if self.teams.is_empty() { StartRule::OneSpawn } else { StartRule::AnySpawn };
        self.entities.start_rule.unwrap_or(usual)
    }

    /// The number of the team that a spawn point or an objective belongs to, by its class or else its `TeamNum` key.
    pub fn team_of(&self, entity: &Entity) -> Option<u8> {
        let by_class = self.teams.iter().find(|team| is_listed(&team.spawns, entity.class()));
        let by_key = || self.teams.iter().find(|team| f32::from(team.number) == entity.number("teamnum"));
        by_class.or_else(by_key).map(|team| team.number)
    }

    /// Whether players build sentries and teleporters.
    pub fn has_engineers(&self) -> bool {
        self.classes.contains_key("engineer")
    }

    /// Whether players lie down to set up a machine gun.
    pub const fn has_machine_guns(&self) -> bool {
        self.body.prone_height.is_some()
    }

    /// The health that a landing at this downward speed costs.
    pub fn fall_damage(&self, speed: f32) -> f32 {
        let excess = speed - self.fall.safe_speed;
        let percent =
            if excess > 0.0 { self.fall.percent + self.fall.percent_per_speed * excess } else { 0.0 };
        self.body.health * percent / 100.0
    }
}
