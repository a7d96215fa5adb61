//! All that passes between a match and an agent. A program gets and sends these as lines of JSON.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use waysmith_map::COORDINATE_LIMIT;

use crate::rules::Rules;

/// The first line that a program gets. It is not answered.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
#[serde(tag = "type", rename = "start")]
pub struct Start<'a> {
    /// The version of this protocol: 1.
    pub protocol: u32,
    /// The player's number, from 0. Those of the first team come first.
    pub player: usize,
    /// 2 or 3.
    pub team: u8,
    /// For the agent's random choices, so that a match can be played again.
    pub seed: u32,
    pub rules: &'a Rules,
    /// The map's `sv_gravity`, for throwing grenades.
    pub gravity: f32,
    /// The waypoints of the playing area. The player can go to any of them.
    #[schemars(with = "Vec<[f32; 3]>")]
    pub places: &'a [Vec3],
}

/// What a player knows in one turn. A player who is out has no turns.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(tag = "type", rename = "turn")]
pub struct Observation {
    /// Since the match began.
    pub seconds: f32,
    /// Of the feet.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Where the player faces, in degrees: 0 is along x, and 90 along y.
    pub yaw: f32,
    pub lives: u32,
    pub grenades: u32,
    /// Whether an attack would be made now.
    pub can_attack: bool,
    /// The number of the enemy who was aimed or shot at in the last turn.
    pub aiming_at: Option<usize>,
    /// Whether the player has not yet got to where the last action said to go.
    pub is_on_the_way: bool,
    /// The nearest comes first.
    pub enemies: Vec<Sighting>,
    pub allies: Vec<Sighting>,
    /// Those of the last turn, but not the player's own, nor the steps and talk of allies.
    pub noises: Vec<Noise>,
    /// What allies said in the last turn, however far away they are.
    pub messages: Vec<Message>,
}

/// A player who is in sight.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Sighting {
    pub player: usize,
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    pub yaw: f32,
    /// The chance, from 0 to 1, that a shot at the body hits in this turn. It is 0 for an ally.
    pub chance: f32,
}

#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Noise {
    pub kind: NoiseKind,
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum NoiseKind {
    Steps,
    Talk,
    Shot,
    Melee,
    /// A grenade has landed there, and is about to go off.
    Grenade,
    Explosion,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Message {
    /// Who said it.
    pub player: usize,
    pub says: Value,
}

/// An agent's answer to a turn. With `{}`, the player stands still.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Action {
    /// Go for one turn along a short route to the place nearest to this.
    #[schemars(with = "Option<[f32; 3]>")]
    pub go: Option<Vec3>,
    pub pace: Pace,
    /// Face this point. Otherwise the player faces the target, or else the way ahead.
    #[schemars(with = "Option<[f32; 3]>")]
    pub look: Option<Vec3>,
    /// The number of an enemy in sight. A shot at that enemy in the next turn is twice as likely to hit.
    pub aim: Option<usize>,
    /// It is made before the player moves. One that cannot be made is ignored.
    pub attack: Option<Attack>,
    /// Any JSON, for all allies.
    pub say: Option<Value>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Pace {
    #[default]
    Run,
    /// Half as fast.
    Walk,
    /// A third as fast. The player also crouches while standing still.
    Crouch,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Attack {
    /// At an enemy in sight. One at the head is half as likely to hit a player in plain view.
    Shot {
        target: usize,
        #[serde(default)]
        head: bool,
    },
    Melee,
    /// `pitch` is in degrees above the horizon. `speed` is that of the rules at most.
    Grenade {
        yaw: f32,
        pitch: f32,
        speed: Option<f32>,
    },
}

impl Action {
    /// The enemy who is shot or aimed at.
    pub(crate) fn target(&self) -> Option<usize> {
        if let Some(Attack::Shot { target, .. }) = self.attack { Some(target) } else { self.aim }
    }

    pub(crate) fn has_sane_numbers(&self) -> bool {
        let throw = match self.attack {
            Some(Attack::Grenade { yaw, pitch, speed }) => {
                Some(Vec3::new(yaw, pitch, speed.unwrap_or_default()))
            }
            _ => None,
        };
        [self.go, self.look, throw]
            .into_iter()
            .flatten()
            .all(|numbers| numbers.abs().max_element() <= 100.0 * COORDINATE_LIMIT)
    }
}
