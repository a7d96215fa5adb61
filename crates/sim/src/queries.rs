//! Questions about a map that need its collision and entities, but no level.

use glam::Vec3;
use waysmith_game::{Hull, SpawnKind};
use waysmith_map::Bounds;
use waysmith_physics::BaseStates;

use crate::map_world::MapWorld;

impl MapWorld<'_> {
    /// Whether a lift, or any other dynamic entity that may carry a player, comes near the box around two points.
    pub fn has_mover_between(&self, ends: [Vec3; 2]) -> bool {
        let world = self.world();
        let bounds = Bounds::around(ends).grown(Vec3::splat(world.profile.body.width / 2.0));
        world.dynamics_near(bounds).into_iter().any(|dynamic| !world.dynamic(dynamic).only_obstructs)
    }

    /// Whether a line is blocked even with every door out of the way.
    pub fn has_wall_between(&self, from: Vec3, to: Vec3) -> bool {
        self.world().based_on(BaseStates::Clear).sweep(Hull::POINT, from, to - from).hit()
    }

    /// The origin of each spawn that belongs to a team, with the team's number.
    pub fn team_spawns(&self) -> Vec<(Vec3, u8)> {
        let profile = self.shapes().profile;
        let entities = self.shapes().map.entities.iter();
        let spawns =
            entities.filter(|entity| profile.role(entity.class()).spawn() == Some(SpawnKind::Regular));
        spawns.filter_map(|spawn| Some((spawn.origin(), profile.team_of(spawn)?))).collect()
    }
}
