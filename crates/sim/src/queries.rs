//! Questions about a map that need its collision and entities, but no level.

use glam::Vec3;
use waysmith_game::{EntityClass, Hull, ModeRole, SpawnKind, starts_disabled};
use waysmith_map::{Bounds, Entity};
use waysmith_physics::BaseStates;

use crate::map_world::MapWorld;

impl MapWorld<'_> {
    /// Whether a lift, or any other dynamic entity that may carry a player, comes near the box around two points.
    pub fn has_mover_between(&self, ends: [Vec3; 2]) -> bool {
        let world = self.world();
        let bounds = Bounds::around(ends).grown(Vec3::splat(world.profile.body.width / 2.0));
        world.dynamics_near(bounds).into_iter().any(|dynamic| !world.dynamic(dynamic).only_obstructs)
    }

    /// Whether a player at or beside this place is teleported, pushed or launched.
    pub fn carries_off(&self, feet: Vec3) -> bool {
        let body = &self.world().profile.body;
        let effects =
            self.world().effects(Hull::new(2.0 * body.width, body.standing_height), feet, Vec3::ZERO);
        effects.teleport.is_some() || effects.launch.is_some() || effects.push != Vec3::ZERO
    }

    /// Whether a line is blocked even with every door out of the way.
    pub fn has_wall_between(&self, from: Vec3, to: Vec3) -> bool {
        self.world().based_on(BaseStates::Clear).sweep(Hull::POINT, from, to - from).hit()
    }

    /// The indices of the spawns of one kind, without those that no round uses. If that leaves none, it is all of them.
    pub fn used_spawns(&self, kind: SpawnKind) -> Vec<usize> {
        let (map, profile) = (self.shapes().map, self.shapes().profile);
        let is_spawn = |index: &usize| profile.role(map.entities[*index].class()).spawn() == Some(kind);
        let all = Vec::from_iter((0..map.entities.len()).filter(is_spawn));
        let is_team_spawn = |spawn: &Entity| EntityClass::of(spawn).mode == Some(ModeRole::TeamSpawn);
        if !all.iter().any(|index| is_team_spawn(&map.entities[*index])) {
            return all;
        }
        let enabled = waysmith_entity_io::receivers_of(map, "enable");
        let is_used = |index: &usize| {
            let spawn = &map.entities[*index];
            // The game switches the spawns of a round on by itself.
            let has_round =
                ["round_redspawn", "round_bluespawn"].iter().any(|key| !spawn.text(key).is_empty());
            let is_ever_on = !starts_disabled(spawn) || has_round || enabled.contains(index);
            profile.team_of(spawn).is_some() && spawn.number("matchsummary") == 0.0 && is_ever_on
        };
        let used = Vec::from_iter(all.iter().copied().filter(is_used));
        if used.is_empty() { all } else { used }
    }
}
