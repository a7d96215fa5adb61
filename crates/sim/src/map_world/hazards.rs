//! The triggers and beams that hurt, but do not kill on the first touch.

use itertools::Itertools;
use waysmith_entity_io::{PlayerFilter, players_admitted};
use waysmith_game::{EntityClass, TouchEffect};
use waysmith_level::DeviceId;
use waysmith_map::{Bounds, Entity};
use waysmith_physics::{TriggerEffects, World};

use super::MapWorld;

/// A hazard that a player may live through.
#[derive(Clone, Copy, Debug)]
pub struct Hazard {
    pub entity: usize,
    /// Around all places where it can be. `None` for a beam, which has no volume.
    pub bounds: Option<Bounds>,
    /// The most health that it takes in a second.
    pub damage_rate: f32,
    /// It takes so much that levels keep out of it.
    pub is_lethal: bool,
    /// It takes that much from every player, from the first touch on.
    pub is_certain: bool,
    /// Its device, if it can be switched on or off.
    pub switch: Option<DeviceId>,
}

impl MapWorld<'_> {
    pub fn survivable_hazards(&self) -> Vec<Hazard> {
        let entities = self.shapes.map.entities.iter().enumerate();
        entities.filter_map(|(index, entity)| self.survivable_hazard(index, entity)).collect()
    }

    fn survivable_hazard(&self, index: usize, entity: &Entity) -> Option<Hazard> {
        let touch = EntityClass::of(entity).touch;
        if !matches!(touch, TouchEffect::Hurt | TouchEffect::Beam | TouchEffect::Kill) {
            return None;
        }
        let effects = TriggerEffects::of(&self.names, entity)?;
        let appearances = self.appearances(index);
        if effects.damage_rate <= 0.0
            || effects.kills_on_touch(self.shapes.profile.body.health)
            || appearances.is_empty()
        {
            return None;
        }
        let solids =
            Vec::from_iter(appearances.iter().flat_map(|it| self.shapes.solids(entity, it.placement)));
        let is_steady = touch == TouchEffect::Hurt && entity.number("damagemodel") == 0.0;
        Some(Hazard {
            entity: index,
            bounds: (!solids.is_empty()).then(|| Bounds::of_solids(&solids)),
            damage_rate: effects.damage_rate,
            is_lethal: effects.is_lethal(),
            is_certain: is_steady && players_admitted(&self.names, entity) == PlayerFilter::All,
            switch: self.entity_io.device_of(index).filter(|device| self.dynamic_of(*device).is_some()),
        })
    }

    /// The bounds of the triggers that give health, by a negative damage.
    pub fn healing_volumes(&self) -> Vec<Bounds> {
        let heals = |entity: &Entity| {
            EntityClass::of(entity).touch == TouchEffect::Hurt && entity.number("damage") < 0.0
        };
        self.shapes.map.entities.iter().positions(heals).map(|index| self.bounds(index)).collect()
    }

    /// Lets moves lead through all survivable hazards, at their cost in health. This rebuilds the collision.
    pub fn make_hazards_passable(&mut self) {
        self.layout.passable_hazards = self.survivable_hazards().iter().map(|hazard| hazard.entity).collect();
        self.world = World::new(self.shapes, &self.layout);
    }
}
