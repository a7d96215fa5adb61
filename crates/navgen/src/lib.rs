//! From a map to a level: dense to find, sparse to ship.
//!
//! 1. `map_world` follows the wiring, and gives each mover a place for each of its states.
//! 2. `survey` floods a fine lattice from the spawns with cheap box sweeps, and notes every place
//!    where a jump, drop, ladder, dive, trigger, lift or box might lead on.
//! 3. `anchors` reserves the places that matter, and `thin` picks the other waypoints that a person
//!    would, and links them.
//! 4. `proof` has the last word on each link: it plays the move with the movement tick, and with
//!    `conditions` finds the states of the movers in which it works.
//! 5. `assemble` writes the graph down with its tags, `areas` splits it, `hints` adds advice, and `floor` draws the mesh.
//! 6. `edits` makes the author's changes to that finished level.
//!
//! [`inspect`] asks the survey what a level does not say: why a place is out of reach, or what lies over an edge.
//! [`trials`] puts another graph's places and moves to the test, and a [`round`] plays the wiring while a player moves.

mod anchors;
mod areas;
mod assemble;
mod edits;
mod hints;
pub mod inspect;
mod level_build;
mod navmesh;
mod sight;
mod sparsify;
mod survey;
pub mod trials;

use glam::Vec3;
use level_build::LevelBuild;
use miette::Diagnostic;
use thiserror::Error;
use waysmith_game::Profile;
use waysmith_level::{InputError, Level, MapConfig, WaypointGraph, WaypointId};
use waysmith_map::{Map, PropModels};
use waysmith_physics::Shapes;
use waysmith_sim::{MapWorld, WorldError};
use xxhash_rust::xxh3::xxh3_64;

/// Raised by one whenever the same input would give another level, so that old ones are redone.
const REVISION: u32 = 10;
/// The release and its revision.
pub const GENERATOR: (&str, u32) = (env!("CARGO_PKG_VERSION"), REVISION);

/// What a level is made from.
#[derive(Clone, Copy)]
pub struct GenerateInput<'a> {
    /// The map's name as the game knows it.
    pub name: &'a str,
    /// The map.
    pub map: &'a Map,
    /// A hash of the map's files.
    pub map_fingerprint: u64,
    /// The shapes of its solid props.
    pub models: &'a PropModels,
    /// The game, with the author's classes and server settings in it.
    pub profile: &'a Profile,
    /// The author's players, goal, areas and edits.
    pub author: &'a MapConfig,
}

impl<'a> GenerateInput<'a> {
    fn shapes(&self) -> Shapes<'a> {
        Shapes { map: self.map, models: self.models, profile: self.profile }
    }

    /// Reads the map's entity I/O, and builds its collision.
    pub fn world(&self) -> Result<MapWorld<'a>, GenerateError> {
        Ok(MapWorld::new(self.shapes(), self.author)?)
    }

    /// The [`Level::source`] that the level will have.
    pub fn fingerprint(&self) -> String {
        self.fingerprint_by(GENERATOR)
    }

    /// The one that another [`GENERATOR`] gives it.
    pub fn fingerprint_by(&self, generator: (&str, u32)) -> String {
        let inputs = (self.name, self.map_fingerprint, self.models.fingerprint(), self.profile.fingerprint);
        format!(
            "{:016x}",
            xxh3_64(format!("{generator:?}{inputs:?}{}", self.author.fingerprint()).as_bytes())
        )
    }
}

/// The stages of [`generate`], in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Following the wiring, and indexing the map's solids.
    Collision,
    /// Flooding the floor.
    Survey,
    /// Choosing waypoints.
    Waypoints,
    /// Proving walks and swims.
    Walks,
    /// Proving the other moves.
    Moves,
    /// Proving tags.
    Tags,
    /// Tracing sight between waypoints, and meanwhile splitting the graph into areas and drawing the mesh.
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

    #[error(transparent)]
    #[diagnostic(transparent)]
    World(#[from] WorldError),

    #[error(transparent)]
    #[diagnostic(transparent)]
    Author(#[from] InputError),
}

/// Generates the level, on the current rayon pool. The result does not depend on the pool's size.
/// `on_stage` is called as each stage begins.
pub fn generate(source: GenerateInput, on_stage: &mut dyn FnMut(Stage)) -> Result<Level, GenerateError> {
    generate_on(source, &WaypointGraph::default(), on_stage).map(|(level, _)| level)
}

/// The same, with the waypoints, claims and links of another graph kept wherever players can have them.
/// Also returns what became of each of its stations.
pub fn generate_on(
    source: GenerateInput,
    base: &WaypointGraph,
    on_stage: &mut dyn FnMut(Stage),
) -> Result<(Level, Vec<Option<WaypointId>>), GenerateError> {
    on_stage(Stage::Collision);
    let mut field = MapWorld::unedited(source.shapes())?;
    let choices = anchors::Choices::resolve(&field, source.author)?;
    let mut build = LevelBuild::generate(source, &field, &choices, base, on_stage)?;
    on_stage(Stage::Sight);
    let has_edits = !source.author.edits.is_empty();
    let eyes = sight::eyes(field.world(), &build.level.waypoints);
    let divide = || {
        build.assign_areas(&choices.areas, source.profile);
        if !has_edits {
            build.draw_floor(field.world());
        }
    };
    let ((), sight) = rayon::join(divide, || sight::table(field.world(), &eyes));
    build.level.sight = sight;
    hints::add(&mut build.level, &field);
    if has_edits {
        build = edits::apply(source, &mut field, &choices, build)?;
    }
    let (kept, mut level) = (build.waypoints_of(base), build.level);
    let of_base = (!base.stations.is_empty())
        .then(|| format!("+{:08x}", xxh3_64(format!("{base:?}").as_bytes()) as u32));
    level.seal(&(source.fingerprint() + &of_base.unwrap_or_default()));
    Ok((level, kept))
}
