//! Opening a command's inputs with the library's [`Loader`], and printing its warnings and progress.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use miette::{IntoDiagnostic, Result, miette};
use waysmith_api::paths::is_level_file;
use waysmith_api::{
    GameChoice, GraphFile, Level, LoadOptions, LoadedLevel, LoadedMap, Loader, MapOrLevel, Stage,
};

use crate::console;
use crate::options::MapOptions;
use crate::output::INPUTS;

pub struct Reader {
    loader: Loader,
    /// `--profile` or `--game-dir` was given, which have no effect on a level file.
    has_map_options: bool,
}

impl Reader {
    /// Also starts the thread pool, so a command makes only one reader.
    pub fn new(options: &MapOptions) -> Result<Self> {
        Self::with(options, LoadOptions::default())
    }

    /// Like [`Self::new`], and takes from `base` what the command line does not decide.
    pub fn with(options: &MapOptions, base: LoadOptions) -> Result<Self> {
        let threads = options.threads.unwrap_or(0).into();
        rayon::ThreadPoolBuilder::new().num_threads(threads).build_global().into_diagnostic()?;
        let game = match (&options.game, &options.profile) {
            (Some(id), _) => GameChoice::Named(id.clone()),
            (None, Some(path)) => GameChoice::ProfileFile(path.clone()),
            (None, None) => GameChoice::Detect,
        };
        let loader = Loader::new(LoadOptions {
            game,
            class: options.class.clone(),
            game_dirs: options.game_dir.clone(),
            inputs: INPUTS.clone(),
            on_stage: Some(Arc::new(|map, stage| {
                console::show_activity(format!("{map}: {}", stage_name(stage)))
            })),
            ..base
        })?;
        let reader =
            Self { loader, has_map_options: options.profile.is_some() || !options.game_dir.is_empty() };
        reader.print_warnings();
        Ok(reader)
    }

    /// Does something with the loader, and prints the warnings that it leaves.
    pub fn load<T>(&self, job: impl FnOnce(&Loader) -> waysmith_api::Result<T>) -> Result<T> {
        let result = job(&self.loader);
        self.print_warnings();
        Ok(result?)
    }

    fn print_warnings(&self) {
        for warning in self.loader.take_warnings() {
            console::warn_once(&warning.into());
        }
    }

    pub fn map_or_level(&self, path: &Path) -> Result<MapOrLevel> {
        Ok(if is_level_file(path) {
            MapOrLevel::Level(Box::new(self.level(path, None)?))
        } else {
            MapOrLevel::Map(Box::new(self.map(path)?))
        })
    }

    /// The map itself, or the one that a level file was made from, with that level.
    pub fn map_of(&self, input: MapOrLevel) -> Result<(LoadedMap, Option<Level>)> {
        Ok(match input {
            MapOrLevel::Map(map) => (*map, None),
            MapOrLevel::Level(file) => (self.load(|loader| loader.open_map_of(&file))?, Some(file.level)),
        })
    }

    pub fn map_and_level(&self, input: MapOrLevel) -> Result<(LoadedMap, Level)> {
        let (map, level) = self.map_of(input)?;
        let level = level.map_or_else(|| map.generate(), Ok)?;
        Ok((map, level))
    }

    pub fn map(&self, path: &Path) -> Result<LoadedMap> {
        self.load(|loader| loader.open_map(path))
    }

    pub fn map_to_edit(&self, path: &Path) -> Result<LoadedMap> {
        if is_level_file(path) || path.is_dir() {
            let help = "give the .bsp or .vmf; edits are tried on it, and saved beside it";
            return Err(miette!(help = help, "{}: this is not a map", path.display()));
        }
        self.map(path)
    }

    /// `map` is the value of `--map`.
    pub fn level(&self, path: &Path, map: Option<&Path>) -> Result<LoadedLevel> {
        let level = self.load(|loader| loader.open_level_of(path, map))?;
        if self.has_map_options && console::is_first_mention("map options") {
            console::say(
                "note: --profile and --game-dir apply to maps; a level file keeps what it was generated with",
            );
        }
        Ok(level)
    }

    pub fn graph(&self, path: &Path) -> Result<GraphFile> {
        self.load(|loader| loader.open_graph(path))
    }

    pub fn undamaged_graph(&self, path: &Path) -> Result<GraphFile> {
        self.load(|loader| loader.open_graph(path)?.undamaged())
    }
}

pub fn stage_name(stage: Stage) -> &'static str {
    match stage {
        Stage::Collision => "collision",
        Stage::Survey => "survey",
        Stage::Waypoints => "waypoints",
        Stage::Walks => "walks",
        Stage::Moves => "moves",
        Stage::Tags => "tags",
        Stage::Sight => "sight",
    }
}

pub fn warn_of_mismatch(graph: &GraphFile, map: &LoadedMap) {
    if let Some(difference) = graph.mismatch(map) {
        console::say(&format!("warning: {} may be for another map: {difference}", graph.path.display()));
    }
}

/// `--graph` goes with exactly one map.
pub fn check_graph_option(graph: Option<&Path>, maps: &[PathBuf]) -> Result<()> {
    if graph.is_some() && !matches!(maps, [map] if !map.is_dir()) {
        let help = "give the map that the graph is for, and no folder";
        return Err(miette!(help = help, "--graph takes one map"));
    }
    Ok(())
}

/// `--map` goes with a level file.
pub fn check_map_option(map: Option<&Path>, input: &Path) -> Result<()> {
    if map.is_some() && !is_level_file(input) {
        return Err(miette!(help = "leave out --map", "{}: this is not a level file", input.display()));
    }
    Ok(())
}
