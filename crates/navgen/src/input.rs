//! What a level is generated from, and the fingerprint that tells whether any of it has changed.

use waysmith_entity_io::MapEntry;
use waysmith_game::Profile;
use waysmith_level::MapConfig;
use waysmith_map::{Map, PropModels};
use waysmith_physics::Shapes;
use waysmith_sim::MapWorld;
use xxhash_rust::xxh3::xxh3_64;

use crate::anchors::ResolvedConfig;
use crate::error::GenerateError;

/// Raised by one whenever the same input would give another level, so that stored levels are regenerated.
const REVISION: u32 = 16;
/// The version of this generator: the release, and the revision of its algorithms.
pub const GENERATOR: (&str, u32) = (env!("CARGO_PKG_VERSION"), REVISION);

#[derive(Clone, Copy)]
pub struct GenerateInput<'a> {
    /// The map's name as the game knows it.
    pub name: &'a str,
    pub map: &'a Map,
    /// A hash of the map's files.
    pub map_fingerprint: u64,
    /// The collision shapes of the map's solid props.
    pub models: &'a PropModels,
    /// The game's profile, with the classes and server settings of `MAP.toml` applied.
    pub profile: &'a Profile,
    /// The players, goal, areas and edits of `MAP.toml`.
    pub config: &'a MapConfig,
}

impl<'a> GenerateInput<'a> {
    pub(crate) fn shapes(&self) -> Shapes<'a> {
        Shapes { map: self.map, models: self.models, profile: self.profile }
    }

    /// Traces the map's entity I/O, and builds its collision.
    pub fn map_world(&self) -> Result<MapWorld<'a>, GenerateError> {
        let mut map_world = self.unedited_map_world()?;
        map_world.mark_boxes(self.config);
        Ok(map_world)
    }

    /// The same without the config's edits about boxes.
    pub(crate) fn unedited_map_world(&self) -> Result<MapWorld<'a>, GenerateError> {
        let new_game = MapWorld::new(self.shapes(), MapEntry::NewGame)?;
        // The exits tell how players come in, and only the entity I/O tells which exits work.
        let is_transition = self.map.entities.iter().any(MapEntry::matters_to)
            && ResolvedConfig::new(&new_game, *self)?.ends.is_entered_from_another_map;
        Ok(if is_transition { MapWorld::new(self.shapes(), MapEntry::Transition)? } else { new_game })
    }

    /// The [`Level::input_hash`](waysmith_level::Level::input_hash) that the generated level will have.
    pub fn fingerprint(&self) -> String {
        let inputs = (self.name, self.map_fingerprint, self.models.fingerprint(), self.profile.fingerprint);
        let text = format!("{GENERATOR:?}{inputs:?}{}", self.config.fingerprint());
        format!("{:016x}", xxh3_64(text.as_bytes()))
    }
}
