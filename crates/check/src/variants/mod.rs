//! Copies of a map that are changed to say what the map alone does not: what players bring, what the mapper vouches
//! for, and how a random pick turns out. Each is checked as any map is.

pub mod assumptions;
mod events;
pub mod lenient;
mod picks;
mod repairs;

use std::collections::BTreeSet;

use glam::Vec3;
use waysmith_game::{EntityClass, KNOWN_GLOBAL_CLASS, PickupKind, Profile, Spawnflag};
use waysmith_level::MapConfig;
use waysmith_map::{Entity, Map};
use waysmith_navgen::GenerateInput;

use crate::campaign::{Belongings, Visit};

/// The entities of the original keep their indices.
#[derive(Clone)]
pub struct Variant {
    map: Map,
    profile: Profile,
    config: MapConfig,
    pub belongings: Belongings,
    pub harmless: Harmless,
    /// Only whether it is solvable matters.
    pub is_trial: bool,
}

/// What the mapper says does not stop players.
#[derive(Clone, Default)]
pub struct Harmless {
    entities: BTreeSet<u32>,
    /// Those of props and missing instances, whose blind spots have no entity.
    positions: Vec<Vec3>,
}

impl Harmless {
    pub fn has(&self, entity: u32) -> bool {
        self.entities.contains(&entity)
    }

    pub fn has_position(&self, position: Vec3) -> bool {
        self.positions.contains(&position)
    }
}

impl Variant {
    pub fn of(input: GenerateInput, visit: Option<&Visit>) -> Self {
        let visit = visit.cloned().unwrap_or_default();
        let mut variant = Self {
            map: input.map.clone(),
            profile: input.profile.clone(),
            config: MapConfig { arrival: visit.arrival, ..input.config.clone() },
            belongings: visit.belongings.clone(),
            harmless: Harmless::default(),
            is_trial: false,
        };
        for class in &visit.belongings.sure {
            variant.give(class);
        }
        for name in variant.global_states() {
            match visit.belongings.globals.get(&name) {
                Some(Some(is_on)) => variant.set_global(&name, *is_on),
                None if visit.belongings.is_complete && !variant.starts_global_on(&name) => {
                    variant.set_global(&name, false)
                }
                Some(None) | None => {}
            }
        }
        variant
    }

    pub fn input<'a>(&'a self, original: GenerateInput<'a>) -> GenerateInput<'a> {
        GenerateInput { map: &self.map, profile: &self.profile, config: &self.config, ..original }
    }

    fn give(&mut self, class: &str) {
        self.belongings.sure.insert(class.into());
        let is_new = self.profile.body.weapons.iter().all(|own| own != class);
        if is_new && self.profile.role(class).pickup() == Some(PickupKind::Weapon) {
            self.profile.body.weapons.push(class.into());
        }
    }

    /// The names, in lower case, of the global states that the map sets or asks for.
    fn global_states(&self) -> BTreeSet<String> {
        let names = self.map.entities.iter().map(|entity| entity.text("globalstate").to_ascii_lowercase());
        names.filter(|name| !name.is_empty()).collect()
    }

    fn starts_global_on(&self, name: &str) -> bool {
        let mut entities = self.map.entities.iter();
        entities.any(|it| {
            Spawnflag::SetInitialState.is_set(it) && it.text("globalstate").eq_ignore_ascii_case(name)
        })
    }

    fn set_global(&mut self, name: &str, is_on: bool) {
        let flags = EntityClass::named(KNOWN_GLOBAL_CLASS).spawnflags(&[Spawnflag::SetInitialState]);
        let global = Entity::new(KNOWN_GLOBAL_CLASS).with("globalstate", name).with("spawnflags", flags);
        self.map.entities.push(global.with("initialstate", u8::from(is_on)));
    }

    fn change(&mut self, entity: usize, change: impl FnOnce(Entity) -> Entity) {
        self.map.entities[entity] = change(std::mem::take(&mut self.map.entities[entity]));
    }
}
