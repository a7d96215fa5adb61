//! From a map to a level: dense to find, sparse to ship.
//!
//! 1. `playfield` follows the wiring, and gives each mover a place for each of its states.
//! 2. `survey` floods a fine lattice from the spawns with cheap box sweeps, and notes every place
//!    where a jump, drop, ladder, dive, trigger, lift or box might lead on.
//! 3. `anchors` reserves the places that matter, and `thin` picks the other waypoints that a person
//!    would, and links them.
//! 4. `proof` has the last word on each link: it plays the move with the movement tick, and with
//!    `conditions` finds the states of the movers in which it works.
//! 5. `edits` makes the author's changes.
//! 6. `assemble` writes the graph down with its tags, `areas` splits it, `hints` adds advice, and `floor` draws the mesh.
//!
//! [`inspect`] asks the survey what a level does not say: why a place is out of reach, or what lies over an edge.
//! [`trials`] puts another graph's places and moves to the test, and a [`round`] plays the wiring while a player moves.

mod anchors;
mod areas;
mod assemble;
mod conditions;
mod edits;
mod floor;
mod footing;
mod hints;
pub mod inspect;
mod playfield;
mod proof;
pub mod round;
mod sight;
mod survey;
mod targets;
mod thin;
pub mod trials;

use glam::Vec3;
use miette::Diagnostic;
use thiserror::Error;
use waysmith_level::{Author, AuthorError, Level, Sketch, WaypointId};
use waysmith_map::{Map, PropModels};
use waysmith_physics::Profile;
use waysmith_wiring::TooMuchWiring;
use xxhash_rust::xxh3::xxh3_64;

pub use playfield::{Body, Playfield, Pose, Substance, player_size};
pub use proof::replay;

use edits::Edits;

/// Raised by one whenever the same input would give another level, so that old ones are redone.
const REVISION: u32 = 10;
/// The release and its revision.
pub const GENERATOR: (&str, u32) = (env!("CARGO_PKG_VERSION"), REVISION);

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
    /// The game, with the author's classes and server settings in it.
    pub profile: &'a Profile,
    /// The author's players, goal, areas and edits.
    pub author: &'a Author,
}

impl Source<'_> {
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

    #[error("more than {0} entities move or come and go")]
    #[diagnostic(help("that is far beyond what the game can run; check the entity lump"))]
    TooManyMovers(usize),

    #[error(transparent)]
    #[diagnostic(transparent)]
    Wiring(#[from] TooMuchWiring),

    #[error(transparent)]
    #[diagnostic(transparent)]
    Author(#[from] AuthorError),
}

/// Generates the level, on the current rayon pool. The result does not depend on the pool's size.
/// `on_stage` is called as each stage begins.
pub fn generate(source: Source, on_stage: &mut dyn FnMut(Stage)) -> Result<Level, GenerateError> {
    generate_on(source, &Sketch::default(), on_stage).map(|(level, _)| level)
}

/// The same, with the waypoints, claims and links of another graph kept wherever players can have them.
/// Also returns what became of each of its stations.
pub fn generate_on(
    source: Source,
    base: &Sketch,
    on_stage: &mut dyn FnMut(Stage),
) -> Result<(Level, Vec<Option<WaypointId>>), GenerateError> {
    on_stage(Stage::Collision);
    let mut field = Playfield::new(source)?;
    let mut edits = Edits::new(&field, source.author);
    let (regions, mut usual) = (edits.regions(&field, source.author)?, None);
    if !regions.is_empty() {
        // Each waypoint's place follows from its neighbours', so a region would move them all, and other edits would miss.
        let plain =
            base.stations.is_empty().then(|| chart(source, &field, base, &mut Edits::default(), on_stage));
        let is_touched =
            |plain: &Charted| regions.iter().any(|it| edits::is_near_floor(it, &plain.survey.lattice));
        usual = plain.transpose()?.filter(is_touched).map(|plain| edits::walks_of(&plain.level));
        edits::forbid(&mut field, regions);
    }
    let mut charted = chart(source, &field, usual.as_ref().unwrap_or(base), &mut edits, on_stage)?;
    charted.kept.truncate(base.stations.len());
    on_stage(Stage::Sight);
    let eyes = sight::eyes(&field.world, &charted.level.waypoints);
    let divide = || {
        let area_of = charted.assign_areas(source.profile);
        floor::mesh(&field.world, &charted, &area_of)
    };
    let ((floor, ladders), sight) = rayon::join(divide, || sight::table(&field.world, &eyes));
    let mut level = Level { sight, floor, ladders, ..charted.level };
    hints::add(&mut level, &field);
    edits.finish(&mut level, &field);
    let of_base = (!base.stations.is_empty())
        .then(|| format!("+{:08x}", xxh3_64(format!("{base:?}").as_bytes()) as u32));
    level.seal(&(source.fingerprint() + &of_base.unwrap_or_default()));
    Ok((level, charted.kept))
}

/// A level without its areas, sight, floor and hints, and what it was drawn from.
struct Charted {
    level: Level,
    survey: survey::Survey,
    thinned: thin::Thinned,
    /// By waypoint.
    nodes: Vec<survey::NodeId>,
    /// By link.
    barred: Vec<bool>,
    wishes: Vec<anchors::AreaWish>,
    /// By station of the base.
    kept: Vec<Option<WaypointId>>,
}

impl Charted {
    /// Returns the area of each lattice node.
    fn assign_areas(&mut self, profile: &Profile) -> Vec<u32> {
        let Self { level, survey, thinned, nodes, barred, wishes, .. } = self;
        areas::assign(level, areas::Ground { survey, thinned, nodes }, barred, wishes, profile)
    }
}

fn chart(
    source: Source,
    field: &Playfield,
    base: &Sketch,
    edits: &mut Edits,
    on_stage: &mut dyn FnMut(Stage),
) -> Result<Charted, GenerateError> {
    let choices = anchors::Choices::resolve(field, source.author)?;
    on_stage(Stage::Survey);
    let mut anchors = anchors::Anchors::of_spawns(field, &choices)?;
    let seeds = edits.seeds(field);
    let survey = survey::survey(field, anchors.spots(), &seeds)?;
    let (clearance, ()) = rayon::join(
        || thin::Clearance::new(&footing::Footing::new(&field.world), &survey.lattice, &survey.zones),
        || anchors.add_the_rest(field, &survey, &choices),
    );
    anchors.add_base(field, base);
    seeds.into_iter().for_each(|seed| anchors.add(seed, anchors::Purpose::Seed));
    let amend = |draft: &mut thin::Draft| edits.amend(field, draft, &anchors.placed);
    let thinned = thin::thin(field, &survey, clearance, &anchors.placed, on_stage, amend);
    on_stage(Stage::Tags);
    let assemble::Assembled { level, nodes, barred, homes } =
        assemble::level(source, field, &survey, &thinned.graph, &anchors);
    let mut kept = vec![None; base.stations.len()];
    for (anchor, home) in anchors.placed.iter().zip(homes) {
        if let anchors::Purpose::Kept { station, .. } = anchor.purpose {
            kept[station] = home;
        }
    }
    Ok(Charted { level, survey, thinned, nodes, barred, wishes: choices.areas, kept })
}
