//! The entry point for questions. Its other methods are with their subjects.

use glam::Vec3;
use waysmith_files::InputError;
use waysmith_level::{EntityRef, MapConfig};
use waysmith_sim::MapWorld;

use crate::anchors::{self, ResolvedConfig};

/// Answers questions about one map. It is only a reference, and costs nothing to make.
#[derive(Clone, Copy)]
pub struct Inspector<'a> {
    pub(super) map_world: &'a MapWorld<'a>,
}

impl<'a> Inspector<'a> {
    pub fn new(map_world: &'a MapWorld<'a>) -> Self {
        Self { map_world }
    }

    /// The entity that a user means by a targetname. It is an error if entities in different places have it.
    pub fn entity_named(self, name: &str) -> Result<EntityRef, InputError> {
        anchors::entity_named(self.map_world, name, 0..0)
    }

    /// Whether a level of this map would have a goal.
    pub fn has_goal(self, config: &MapConfig) -> Result<bool, InputError> {
        Ok(ResolvedConfig::new(self.map_world, config)?.goal(self.map_world, Vec3::ZERO).is_some())
    }

    /// Whether an exit is the level transition by which players enter the map at `start`.
    pub fn leads_back(self, exit: &EntityRef, start: Vec3) -> bool {
        anchors::leads_back(self.map_world, exit, start)
    }
}
