//! What a class is in one game, by the lists under `[entities]` in its profile.

use super::entities::{Entities, is_listed};

/// Answers questions about one class. A class can be in several lists, and so have several parts to play.
#[derive(Clone, Copy)]
pub struct GameRole<'a> {
    lists: &'a Entities,
    class: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpawnKind {
    Regular,
    /// It is used only in a map that has no regular spawn.
    Fallback,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PickupKind {
    Ammo,
    Health,
    Armor,
    Item,
    Weapon,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChargerKind {
    Health,
    Armor,
}

impl<'a> GameRole<'a> {
    pub(super) const fn new(lists: &'a Entities, class: &'a str) -> Self {
        Self { lists, class }
    }

    /// The kind that is paired with the first list that has the class.
    fn first_of<Kind: Copy>(self, lists: &[(&[String], Kind)]) -> Option<Kind> {
        lists.iter().find(|(list, _)| is_listed(list, self.class)).map(|(_, kind)| *kind)
    }

    pub fn spawn(self) -> Option<SpawnKind> {
        self.first_of(&[
            (&self.lists.spawns, SpawnKind::Regular),
            (&self.lists.fallback_spawns, SpawnKind::Fallback),
        ])
    }

    /// Weapons come last, so that `weapon_*` does not claim `weapon_ammo_spawn`.
    pub fn pickup(self) -> Option<PickupKind> {
        self.first_of(&[
            (&self.lists.ammo, PickupKind::Ammo),
            (&self.lists.health, PickupKind::Health),
            (&self.lists.armor, PickupKind::Armor),
            (&self.lists.items, PickupKind::Item),
            (&self.lists.weapons, PickupKind::Weapon),
        ])
    }

    pub fn charger(self) -> Option<ChargerKind> {
        self.first_of(&[
            (&self.lists.health_chargers, ChargerKind::Health),
            (&self.lists.armor_chargers, ChargerKind::Armor),
        ])
    }

    pub fn is_pickup(self) -> bool {
        self.pickup().is_some()
    }

    /// Whether it is a spawn, a pickup, a charger, an objective or a box.
    pub fn is_known(self) -> bool {
        self.spawn().is_some()
            || self.is_pickup()
            || self.charger().is_some()
            || self.is_objective()
            || self.is_box()
    }

    pub fn is_objective(self) -> bool {
        is_listed(&self.lists.objectives, self.class)
    }

    /// Whether it serves as a box to stand on, if its size suits.
    pub fn is_box(self) -> bool {
        is_listed(&self.lists.boxes, self.class)
    }

    pub fn is_gravity_gun(self) -> bool {
        is_listed(&self.lists.gravity_guns, self.class)
    }

    pub fn has_scope(self) -> bool {
        is_listed(&self.lists.scoped_weapons, self.class)
    }
}
