//! The map of a spec, in memory.

use std::path::{Path, PathBuf};

use miette::Diagnostic;
use thiserror::Error;
use waysmith_files::InputError;
use waysmith_game::Profile;
use waysmith_level::{Level, MapConfig};
use waysmith_map::{GameFiles, MapError, MapFile, PropModels, SavedHulls};
use waysmith_mapgen::{BuiltMap, Spec, build};
use waysmith_navgen::{GenerateError, GenerateInput, generate};
use waysmith_physics::props_needed;
use waysmith_planner::PddlTask;
use waysmith_puzzle::{ExtractOptions, LevelPuzzle, NoStart};

/// That of a spec which lies beside its map, whose `MAP.toml` has the plain one.
pub const SPEC_EXTENSION: &str = "spec.toml";

/// Why a spec gives no puzzle.
#[derive(Debug, Error, Diagnostic)]
pub enum SpecError {
    #[error(transparent)]
    #[diagnostic(transparent)]
    Spec(#[from] InputError),
    #[error(transparent)]
    #[diagnostic(transparent)]
    Map(#[from] MapError),
    #[error(transparent)]
    #[diagnostic(transparent)]
    Generate(#[from] GenerateError),
    #[error(transparent)]
    #[diagnostic(transparent)]
    NoStart(#[from] NoStart),
}

pub struct SpecMap {
    built: BuiltMap,
    profile: Profile,
}

impl SpecMap {
    pub fn build(spec: &Spec) -> Result<Self, InputError> {
        Ok(Self { built: build(spec)?, profile: spec.profile()? })
    }

    pub fn warnings(&self) -> &[String] {
        &self.built.warnings
    }

    /// `name` is the map's.
    pub fn level(&self, name: &str) -> Result<Level, SpecError> {
        let map =
            MapFile::from_bytes(Path::new("spec.vmf"), self.built.vmf.to_string().into_bytes()).parse()?;
        let (profile, config) = (&self.profile, &MapConfig::from_toml(&self.built.config_text)?);
        let props = props_needed(&map, profile);
        let models = &PropModels::load(&props, &map.pakfile, &GameFiles::default(), &SavedHulls::default());
        Ok(generate(
            GenerateInput { name, map: &map, map_fingerprint: 0, models, profile, config },
            &mut |_| {},
        )?)
    }

    /// Its puzzle, with the spec's names as symbols.
    pub fn task(&self, name: &str, options: ExtractOptions) -> Result<PddlTask, SpecError> {
        let mut puzzle = LevelPuzzle::of(&self.level(name)?, options)?.puzzle;
        puzzle.use_labels_as_symbols();
        Ok(PddlTask::of(puzzle))
    }

    /// The map at `path`, and its `MAP.toml`.
    pub fn map_files(&self, path: &Path) -> Vec<(PathBuf, Vec<u8>)> {
        let config = (path.with_extension("toml"), self.built.config_text.clone().into_bytes());
        vec![(path.into(), self.built.vmf.to_string().into_bytes()), config]
    }
}
