//! Lasting changes that a map makes to how a player moves.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use waysmith_map::Entity;

use crate::classes::Spawnflag;

/// The gravity, speed and keys that a map has left a player with. They hold until it changes them again.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Modifiers {
    /// The factor on the server's gravity.
    pub gravity: f32,
    /// The factor on the rate at which time passes for the player. It leaves the shape of a jump as it is.
    pub speed: f32,
    /// The keys that do nothing.
    pub disabled: Keys,
}

/// A set of the player's keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Keys {
    /// `+jump`.
    pub jump: bool,
    /// `+duck`.
    pub crouch: bool,
    /// `+speed`.
    pub sprint: bool,
    /// `+use`.
    pub interact: bool,
    /// `+attack`.
    pub attack: bool,
}

/// What one entity does to a player's [`Modifiers`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ModifierChange {
    Gravity(f32),
    /// Sets the speed. A speed of 1 gives the keys back, and any other takes them away.
    Speed(f32, Keys),
}

impl Keys {
    /// Those that a speed modifier takes away.
    pub fn suppressed_by(entity: &Entity) -> Self {
        let has = |flag: Spawnflag| flag.is_set(entity);
        Self {
            jump: has(Spawnflag::SuppressJump),
            crouch: has(Spawnflag::SuppressDuck),
            sprint: has(Spawnflag::SuppressSprint),
            interact: has(Spawnflag::SuppressUse),
            attack: has(Spawnflag::SuppressAttack) || has(Spawnflag::SuppressWeapons),
        }
    }
}

impl Default for Modifiers {
    fn default() -> Self {
        Self::NONE
    }
}

impl Modifiers {
    pub const NONE: Self = Self {
        gravity: 1.0,
        speed: 1.0,
        disabled: Keys { jump: false, crouch: false, sprint: false, interact: false, attack: false },
    };
    /// No factor is taken to be larger.
    pub const LIMIT: f32 = 100.0;

    pub fn after(self, change: ModifierChange) -> Self {
        match change {
            // To the engine, no gravity means the usual one.
            ModifierChange::Gravity(0.0) => Self { gravity: 1.0, ..self },
            ModifierChange::Gravity(factor) => {
                Self { gravity: factor.clamp(-Self::LIMIT, Self::LIMIT), ..self }
            }
            ModifierChange::Speed(factor, keys) => {
                let set =
                    |was_disabled: bool, is_named: bool| if is_named { factor != 1.0 } else { was_disabled };
                let disabled = Keys {
                    jump: set(self.disabled.jump, keys.jump),
                    crouch: set(self.disabled.crouch, keys.crouch),
                    sprint: set(self.disabled.sprint, keys.sprint),
                    interact: set(self.disabled.interact, keys.interact),
                    attack: set(self.disabled.attack, keys.attack),
                };
                Self { speed: factor.clamp(0.0, Self::LIMIT), disabled, ..self }
            }
        }
    }

    /// A ladder gives the usual gravity back.
    pub fn after_ladder(self) -> Self {
        Self { gravity: 1.0, ..self }
    }

    /// Only those that change where a player can get to.
    pub fn of_movement(self) -> Self {
        Self { speed: 1.0, disabled: Keys { interact: false, attack: false, ..self.disabled }, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_speed_of_one_gives_back_only_the_keys_that_it_names() {
        let (jump, crouch) =
            (Keys { jump: true, ..Keys::default() }, Keys { crouch: true, ..Keys::default() });
        let slowed = Modifiers::NONE.after(ModifierChange::Speed(0.5, jump));
        assert_eq!((slowed.speed, slowed.disabled), (0.5, jump));
        assert_eq!(slowed.after(ModifierChange::Speed(1.0, jump)), Modifiers::NONE);
        assert_eq!(slowed.after(ModifierChange::Speed(1.0, crouch)), Modifiers { speed: 1.0, ..slowed });
    }
}
