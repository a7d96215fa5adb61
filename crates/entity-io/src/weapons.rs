//! What weapons are good for, and which ones players start with.

use waysmith_game::{ClassTrait, EntityClass, EntityRole, PickupKind, Profile, Spawnflag};
use waysmith_map::Entity;

use crate::device::WeaponKind;

impl WeaponKind {
    pub const ALL: [Self; 3] = [Self::Melee, Self::Gun, Self::GravityGun];

    /// The kinds that a weapon of this class counts as.
    pub fn of(profile: &Profile, class: &str) -> &'static [Self] {
        let role = profile.role(class);
        let lacks_scope = profile.body.needs_scope && !role.has_scope();
        if role.is_gravity_gun() {
            &[Self::GravityGun]
        } else if EntityClass::named(class).has_trait(ClassTrait::Harmless) {
            &[]
        } else if lacks_scope || EntityClass::named(class).has_trait(ClassTrait::Melee) {
            &[Self::Melee]
        } else {
            &[Self::Melee, Self::Gun]
        }
    }
}

/// The weapons that the keys of an equip entity name. A key that occurs twice ends in `#` and a number.
pub fn given_by<'a>(equip: &'a Entity, profile: &'a Profile) -> impl Iterator<Item = &'a str> {
    let classes = equip.pairs().filter_map(|(key, _)| key.split('#').next());
    classes.filter(|class| profile.role(class).pickup() == Some(PickupKind::Weapon))
}

/// The classes of the weapons that players have as they spawn. In a game with teams, a map may equip them.
pub fn starting_weapons(entities: &[Entity], profile: &Profile) -> Vec<String> {
    let acts_at_spawn = |entity: &&Entity| {
        !profile.teams.is_empty()
            && EntityRole::of(entity) == EntityRole::Equip
            && !Spawnflag::UseOnly.is_set(entity)
    };
    let equips = Vec::from_iter(entities.iter().filter(acts_at_spawn));
    let keeps_own = equips.is_empty() || !profile.body.equip_replaces_weapons;
    let mut weapons = if keeps_own { profile.body.weapons.clone() } else { Vec::new() };
    weapons.extend(equips.into_iter().flat_map(|equip| given_by(equip, profile)).map(str::to_owned));
    weapons
}
