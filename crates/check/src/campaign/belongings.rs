//! What players bring into a map, and what a plan that needs it must say about that.

use std::collections::{BTreeMap, BTreeSet};

use waysmith_game::{PickupKind, Profile};
use waysmith_level::{DeviceState, Level, Mechanism, WeaponKind};

/// Weapons and items are known by their classes, and global states by their names in lower case.
#[derive(Clone, Debug, Default)]
pub struct Belongings {
    /// What no player can be without.
    pub(crate) sure: BTreeSet<String>,
    /// What players may have passed by, with the last map that had it.
    pub(crate) missable: BTreeMap<String, String>,
    /// Whether each state is on that some map has set. `None` if that is up to the players.
    pub(crate) globals: BTreeMap<String, Option<bool>>,
    /// Every map since the first has been followed, so players have nothing else.
    pub(crate) is_complete: bool,
}

impl Belongings {
    pub(crate) fn may_have(&self, class: &str) -> bool {
        !self.is_complete || self.sure.contains(class) || self.missable.contains_key(class)
    }

    /// Players have the suit unless a map is known in which they could have passed it by.
    pub(crate) fn has_suit(&self, profile: &Profile) -> bool {
        let has = |suit: &String| {
            self.sure.contains(suit) || (!self.is_complete && !self.missable.contains_key(suit))
        };
        profile.survival.suit.as_ref().is_none_or(has)
    }

    /// The weapons to try a level with that has no plan without one.
    pub(crate) fn possible_weapons<'a>(&'a self, profile: &'a Profile) -> impl Iterator<Item = &'a String> {
        let usual = profile.entities.usual_weapons.iter().filter(|_| !self.is_complete);
        let is_weapon = |class: &&String| profile.role(class).pickup() == Some(PickupKind::Weapon);
        usual.chain(self.missable.keys().filter(is_weapon)).filter(|class| !self.sure.contains(*class))
    }

    /// A copy of a level whose players begin with one more weapon.
    pub(crate) fn armed_with(level: &Level, profile: &Profile, class: &str) -> Level {
        let (mut level, role) = (level.clone(), profile.role(class));
        level.players.weapons.push(class.into());
        level.players.gravity_gun |= role.is_gravity_gun();
        level.players.scope |= role.has_scope();
        for device in &mut level.devices {
            if matches!(device.mechanism, Mechanism::Armed { with } if WeaponKind::of(profile, class).contains(&with))
            {
                (device.loaded.state, device.start) = (DeviceState::On, DeviceState::On);
            }
        }
        level
    }
}
