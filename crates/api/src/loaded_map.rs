//! A map with everything that it is played with, and generating its level.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use waysmith_files::Inputs;
use waysmith_game::Profile;
use waysmith_level::{Level, MadeFrom, WaypointGraph, WaypointId};
use waysmith_map::{AssetInventory, GameFiles, Map, MapFile, PropModels};
use waysmith_navgen::{GENERATOR, GenerateError, GenerateInput, Stage};
use waysmith_sim::MapWorld;

use crate::config::ConfigFile;
use crate::error::{Error, Result};
use crate::options::StageCallback;

/// A parsed map with its `MAP.toml`, profile and prop models. [`Loader::open_map`](crate::Loader::open_map) gives one.
pub struct LoadedMap {
    pub(crate) path: PathBuf,
    pub(crate) name: String,
    pub(crate) map: Map,
    pub(crate) map_fingerprint: u64,
    /// Always kept for a `.vmf`, whose checksum needs it.
    pub(crate) file: Option<Arc<MapFile>>,
    pub(crate) game_files: Arc<GameFiles>,
    pub(crate) models: PropModels,
    pub(crate) config_file: ConfigFile,
    pub(crate) hulls_path: Option<PathBuf>,
    pub(crate) inventory: Option<AssetInventory>,
    pub(crate) profile: Profile,
    pub(crate) is_game_detected: bool,
    pub(crate) load_time: Duration,
    pub(crate) inputs: Inputs,
    pub(crate) on_stage: Option<StageCallback>,
}

/// A level, and how its generation went.
#[derive(Debug)]
pub struct Generation {
    /// The level.
    pub level: Level,
    /// For each node of the base graph, the waypoint that it became, or `None` if no player can get there.
    pub base_waypoints: Vec<Option<WaypointId>>,
    /// How long each stage took, in order.
    pub timings: Vec<(Stage, Duration)>,
}

impl LoadedMap {
    /// Generates the map's waypoints, and proves each link by simulating a player's move.
    pub fn generate(&self) -> Result<Level> {
        Ok(self.generate_with_base(&WaypointGraph::default())?.level)
    }

    /// Generates a level that keeps the nodes, flags and edges of `base` wherever players can use them.
    pub fn generate_with_base(&self, base: &WaypointGraph) -> Result<Generation> {
        let mut starts = Vec::new();
        let mut on_stage = |stage| {
            self.report(stage);
            starts.push((stage, Instant::now()));
        };
        let (level, base_waypoints) = waysmith_navgen::generate_with_base(self.input(), base, &mut on_stage)
            .map_err(|error| self.locate(error))?;
        let ends = starts.iter().skip(1).map(|(_, start)| *start).chain([Instant::now()]);
        let timings = starts.iter().zip(ends).map(|((stage, start), end)| (*stage, end - *start)).collect();
        Ok(Generation { level, base_waypoints, timings })
    }

    /// The path that the map was opened by.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The map's name as the game knows it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The map's brushes, terrain, props and entities.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The map's bytes. They are read again unless [`keeps_file`](crate::LoadOptions::keeps_file) was set.
    pub fn file(&self) -> Result<Arc<MapFile>> {
        match &self.file {
            Some(file) => Ok(Arc::clone(file)),
            None => Ok(Arc::new(MapFile::read(&self.path)?)),
        }
    }

    /// The game's profile, with the player's class and the settings of `MAP.toml` applied.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Whether the game was guessed, because neither the options nor `MAP.toml` name one.
    pub fn is_game_detected(&self) -> bool {
        self.is_game_detected
    }

    /// The map's `MAP.toml`.
    pub fn config_file(&self) -> &ConfigFile {
        &self.config_file
    }

    /// The game's folders and archives, in which the map's models and materials are looked up.
    pub fn game_files(&self) -> &GameFiles {
        &self.game_files
    }

    /// The collision shapes that were found for the map's solid props.
    pub fn models(&self) -> &PropModels {
        &self.models
    }

    /// The `MAP.hulls` beside the map, if there is one.
    pub fn hulls_path(&self) -> Option<&Path> {
        self.hulls_path.as_deref()
    }

    /// The assets that the map uses, if [`takes_inventory`](crate::LoadOptions::takes_inventory) was set and the
    /// game's files were found.
    pub fn inventory(&self) -> Option<&AssetInventory> {
        self.inventory.as_ref()
    }

    /// How long reading and parsing took.
    pub fn load_time(&self) -> Duration {
        self.load_time
    }

    /// A hash of the map's files, with its lump overrides or instances. It is the same in every release.
    pub fn checksum(&self) -> u64 {
        match &self.file {
            Some(file) if self.map.is_from_vmf => file.checksum(),
            // A compiled map's fingerprint is its checksum, so its bytes need not be hashed twice.
            _ => self.map_fingerprint,
        }
    }

    /// A hash of everything that the level depends on. It equals the generated level's [`Level::input_hash`].
    pub fn fingerprint(&self) -> String {
        self.input().fingerprint()
    }

    /// The map in the form that the [`navgen`](crate::navgen) and [`check`](crate::check) crates take.
    pub fn input(&self) -> GenerateInput<'_> {
        GenerateInput {
            name: &self.name,
            map: &self.map,
            map_fingerprint: self.map_fingerprint,
            models: &self.models,
            profile: &self.profile,
            config: self.config_file.config(),
        }
    }

    /// Builds the map's collision and entity I/O, for simulating players with the [`sim`](crate::sim) crate.
    pub fn map_world(&self) -> Result<MapWorld<'_>> {
        self.input().map_world().map_err(|error| self.locate(error))
    }

    /// Attaches the file at fault, the map or its `MAP.toml`, to an error of the generator.
    pub(crate) fn locate(&self, error: GenerateError) -> Error {
        match error {
            GenerateError::Config(error) => self.config_file.locate(error),
            error => Error::Generate { path: self.path.clone(), error },
        }
    }

    pub(crate) fn report(&self, stage: Stage) {
        if let Some(on_stage) = &self.on_stage {
            on_stage(&self.name, stage);
        }
    }

    pub(crate) fn made_from(&self) -> MadeFrom {
        made_from(self.checksum(), &self.config_file)
    }

    /// Whether this release generated an otherwise fresh level with another profile or other models. For a level of
    /// another release that cannot be told.
    pub(crate) fn has_other_settings_than(&self, level: &Level) -> bool {
        level.made_from.as_ref().is_some_and(|made_from| made_from.generator == generator())
            && !level.fingerprint.starts_with(&self.fingerprint())
    }
}

pub(crate) fn made_from(map_checksum: u64, config_file: &ConfigFile) -> MadeFrom {
    MadeFrom {
        map: format!("{map_checksum:016x}"),
        map_toml: format!("{:016x}", config_file.checksum()),
        generator: generator(),
    }
}

fn generator() -> String {
    format!("{} revision {}", GENERATOR.0, GENERATOR.1)
}
