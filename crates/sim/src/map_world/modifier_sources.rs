//! Where a map changes a player's gravity, speed or keys, and what a player may have afterwards.

use glam::Vec3;
use waysmith_game::{Hull, ModifierChange, Modifiers};
use waysmith_map::{Contents, Solid};
use waysmith_physics::{Collider, TriggerEffects, World};

use super::MapWorld;
use crate::jump_envelope::JumpEnvelope;
use crate::spot::Spot;

/// A hull of this width is in a volume at some point of any lattice row that crosses it, and at none of a row beside
/// which a player has room to pass.
const CORE_WIDTH: f32 = 17.0;

/// One change that a map can make.
#[derive(Clone, Copy)]
pub struct ModifierSource {
    /// The index of the entity that makes it.
    pub entity: usize,
    pub change: ModifierChange,
    /// The index of the trigger that sets it off. Without one, it may happen wherever the player is.
    pub trigger: Option<usize>,
    /// It happens to every player who touches the trigger, at once.
    pub is_sure: bool,
}

pub struct ModifierSources {
    pub all: Vec<ModifierSource>,
    volumes: Collider,
    /// For each piece of `volumes`, an index into `all`.
    owners: Vec<usize>,
}

impl MapWorld<'_> {
    pub fn modifier_sources(&self) -> ModifierSources {
        let entities = self.shapes.map.entities.iter().enumerate();
        let gravity_triggers = entities.filter_map(|(index, entity)| {
            let change = ModifierChange::Gravity(TriggerEffects::of(&self.names, entity)?.gravity?);
            Some(ModifierSource { entity: index, change, trigger: Some(index), is_sure: true })
        });
        let mut all = Vec::from_iter(gravity_triggers);
        let (mut solids, mut owners) = (Vec::new(), Vec::new());
        for (index, source) in all.iter_mut().enumerate() {
            let Some(trigger) = source.trigger else { continue };
            let appearances = self.appearances(trigger);
            if source.entity == trigger {
                source.is_sure &= appearances.iter().all(|appearance| appearance.when == [None; 2]);
            }
            for appearance in appearances {
                solids.extend(self.shapes.solids(&self.shapes.map.entities[trigger], appearance.placement));
            }
            owners.resize(solids.len(), index);
        }
        let volumes =
            Collider::new(solids.into_iter().map(|solid| Solid { contents: Contents::SOLID, ..solid }));
        ModifierSources { all, volumes, owners }
    }
}

impl ModifierSources {
    /// The indices of the sources whose triggers a moving hull touches.
    pub fn touched(&self, hull: Hull, start: Vec3, delta: Vec3) -> Vec<usize> {
        let mut found = Vec::new();
        self.volumes
            .for_each_touched(hull, start, delta, Contents::SOLID, |piece| found.push(self.owners[piece]));
        found.sort_unstable();
        found.dedup();
        found
    }

    /// All that a player who comes with `before` may have at a spot, by standing there or by jumping over it.
    pub fn outcomes_at(&self, world: &World, spot: &Spot, before: Modifiers) -> Vec<Modifiers> {
        let (body, feet) = (&world.profile.body, spot.position);
        let jump = Vec3::Z * JumpEnvelope::under(&world.profile, before, true).highest_ledge();
        let before = if spot.is_on_ladder() { Modifiers { gravity: 1.0, ..before } } else { before };
        if self.touched(body.hull(false), feet, jump).is_empty() {
            return vec![before];
        }
        let jump = world.sweep(body.hull(true), feet, jump).end - feet;
        let core = Hull::new(CORE_WIDTH, body.crouched_height);
        let [low, high] = [feet, feet + jump].map(|at| self.touched(core, at, Vec3::ZERO));
        let (sure, optional): (Vec<usize>, Vec<usize>) =
            (self.touched(body.hull(true), feet, jump).into_iter())
                .partition(|index| self.all[*index].is_sure && low.contains(index) && high.contains(index));
        let after = sure.iter().fold(before, |modifiers, index| modifiers.after(self.all[*index].change));
        // Triggers that overlap may act in either order.
        let others = sure.iter().chain(&optional).map(|index| after.after(self.all[*index].change));
        std::iter::once(after).chain(others).collect()
    }
}
