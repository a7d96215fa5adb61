//! Making a map's packs with the help of simulated bots, and playtesting packs.

use waysmith_bots::{Trips, TripsReport};
use waysmith_level::Level;
use waysmith_packs::{BuiltPack, Export, Pack, PackTarget};
use waysmith_sim::MapWorld;

use crate::error::{Error, Result};
use crate::graph::GraphFile;
use crate::loaded_map::LoadedMap;

/// A level in its map, in which simulated bots can try packs. [`LoadedMap::exporter`] gives one.
pub struct Exporter<'a> {
    map: &'a LoadedMap,
    level: &'a Level,
    map_world: MapWorld<'a>,
}

impl LoadedMap {
    /// `level` is the one that was generated from this map.
    pub fn exporter<'a>(&'a self, level: &'a Level) -> Result<Exporter<'a>> {
        Ok(Exporter { map: self, level, map_world: self.map_world()? })
    }
}

impl<'a> Exporter<'a> {
    /// Makes the file for a target. Its simulated bots try each link, and one on which they stick or die is mended or
    /// dropped. It fails if the target does not run in the level's game.
    pub fn export(&self, target: PackTarget) -> Result<Export> {
        Ok(self.build(target)?.finish(self.level, Some(self.map_world.world())))
    }

    /// The pack of [`export`](Self::export) as its bots read it, with visibility that is only estimated, which is quicker.
    pub fn pack(&self, target: PackTarget) -> Result<Pack> {
        Ok(GraphFile::parse(self.map.path(), &self.build(target)?.finish(self.level, None).bytes)?.pack)
    }

    /// Sends a pack's bots on trips from the level's spawns, and judges whether the map is fit for a rotation.
    pub fn playtest(&self, pack: &Pack, games: u32, seed: u64) -> TripsReport {
        let trips = Trips::from_spawns(self.level, &self.map_world);
        waysmith_bots::playtest(pack, self.level, &self.map_world, &trips, games, seed)
    }

    /// The map's collision and entity I/O.
    pub fn map_world(&self) -> &MapWorld<'a> {
        &self.map_world
    }

    fn build(&self, target: PackTarget) -> Result<BuiltPack> {
        let located = |error| Error::Export { path: self.map.path().into(), error };
        target.check_game(&self.level.game, &self.level.player).map_err(located)?;
        waysmith_bots::tried_pack(self.level, target, &self.map_world).map_err(located)
    }
}
