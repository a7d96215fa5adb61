//! From a map to a level: dense to find, sparse to ship.
//!
//! 1. `survey` floods a fine lattice from the spawns with cheap box sweeps, and notes every place
//!    where a jump, drop, ladder, dive or trigger might lead on.
//! 2. `thin` picks the waypoints that a person would, and links them.
//! 3. `proof` has the last word on each link: it plays the move with the movement tick.

mod anchors;
mod assemble;
mod floor;
mod footing;
mod proof;
mod sight;
mod survey;
mod thin;

use glam::Vec3;
use miette::Diagnostic;
use thiserror::Error;
use waysmith_level::Level;
use waysmith_map::{Map, PropModels};
use waysmith_physics::{Profile, World};
use xxhash_rust::xxh3::xxh3_64;

pub use proof::replay;

/// Raised by one whenever the same input would give another level, so that old ones are redone.
const REVISION: u32 = 1;

/// What a level is made from.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// The map's name as the game knows it.
    pub name: &'a str,
    /// The map.
    pub map: &'a Map,
    /// A hash of the map's files.
    pub map_fingerprint: u64,
    /// The shapes of its solid props.
    pub models: &'a PropModels,
    /// The game.
    pub profile: &'a Profile,
}

impl Source<'_> {
    /// The [`Level::source`] that the level will have.
    pub fn fingerprint(&self) -> String {
        let generator = (env!("CARGO_PKG_VERSION"), REVISION);
        let inputs = (self.name, self.map_fingerprint, self.models.fingerprint(), self.profile.fingerprint);
        format!("{:016x}", xxh3_64(format!("{generator:?}{inputs:?}").as_bytes()))
    }
}

/// The stages of [`generate`], in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Indexing the map's solids.
    Collision,
    /// Flooding the floor.
    Survey,
    /// Choosing waypoints.
    Waypoints,
    /// Proving walks and swims.
    Walks,
    /// Proving the other moves.
    Moves,
    /// Tracing sight between waypoints.
    Sight,
}

/// Why a map gives no level.
#[derive(Debug, Error, Diagnostic)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each case means")]
pub enum GenerateError {
    #[error("the map has no spawn point for {game}")]
    #[diagnostic(help("add one of {classes}, or name another game with --game"))]
    NoSpawn { game: String, classes: String },

    #[error("no player can stand at any spawn point; the first is at {} {} {}", .0.x, .0.y, .0.z)]
    #[diagnostic(help("move the spawn points out of walls and hazards, to above a floor"))]
    NoFooting(Vec3),

    #[error("the reachable floor is larger than {0} square units")]
    #[diagnostic(help("that is twice the engine's whole grid; look for a leak or a damaged brush"))]
    TooMuchFloor(usize),
}

/// Generates the level, on the current rayon pool. The result does not depend on the pool's size.
/// `on_stage` is called as each stage begins.
pub fn generate(source: Source, on_stage: &mut dyn FnMut(Stage)) -> Result<Level, GenerateError> {
    on_stage(Stage::Collision);
    let world = World::new(source.map, source.models, source.profile);

    on_stage(Stage::Survey);
    let mut anchors = anchors::Anchors::find(source.map, &world)?;
    let survey = survey::survey(&world, anchors.spots())?;
    anchors.add_pickups(source.map, &world, &survey.lattice);

    let thinned = thin::thin(&world, &survey, &anchors.placed, on_stage);

    on_stage(Stage::Sight);
    let mut level = assemble::level(source, &thinned.graph, &anchors);
    (level.sight, level.floor) = rayon::join(
        || sight::table(&world, &level.waypoints),
        || floor::patches(&survey.lattice, thinned.floor),
    );
    level.seal(&source.fingerprint());
    Ok(level)
}
