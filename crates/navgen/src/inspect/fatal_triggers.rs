//! Triggers that nobody gets past, because they kill or teleport whoever touches them.

use glam::Vec3;
use waysmith_map::Bounds;
use waysmith_physics::{TriggerEffects, World};
use waysmith_sim::{JumpReach, MapWorld};

use crate::survey::SPACING;

/// Each with the index of its entity.
pub struct FatalTriggers(Vec<(usize, Bounds)>);

fn is_fatal(world: &World, effects: &TriggerEffects) -> bool {
    let profile = &world.profile;
    effects.teleport.is_some() || effects.kills_on_touch(profile.body.health + profile.survival.armor)
}

impl FatalTriggers {
    pub fn new(map_world: &MapWorld) -> Self {
        let fatal = (0..map_world.shapes().map.entities.len()).filter(|index| {
            map_world.trigger_effects(*index).is_some_and(|it| is_fatal(map_world.world(), &it))
        });
        Self(fatal.map(|index| (index, map_world.bounds(index))).collect())
    }

    /// The entity of a trigger between two places on the floor that no crouch, jump or sidestep gets past.
    pub fn between(&self, world: &World, from: Vec3, to: Vec3) -> Option<usize> {
        let hull = world.profile.body.hull(true);
        let way = Bounds::around([from, to + Vec3::Z * hull.height()]).grown(hull.half);
        let (entity, _) = self.0.iter().find(|(_, bounds)| bounds.touches(&way))?;
        let aside = (to - from).normalize_or_zero().cross(Vec3::Z) * SPACING;
        let jump = Vec3::Z * JumpReach::of(&world.profile).height;
        let is_barred = |offset: Vec3| {
            let start = world.sweep(hull, from, offset).end;
            is_fatal(world, &world.effects(hull, start, to - from))
        };
        [Vec3::ZERO, jump / 2.0, jump, aside, -aside].into_iter().all(is_barred).then_some(*entity)
    }
}
