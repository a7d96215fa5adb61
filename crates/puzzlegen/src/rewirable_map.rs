//! Making a wiring playable: writing it into a copy of its map or into an entity lump, and reading that back.

use std::path::{Path, PathBuf};

use miette::{Diagnostic, Report};
use thiserror::Error;
use waysmith_files::{FileError, existing};
use waysmith_level::Level;
use waysmith_map::{GameFiles, MapError, MapFile, is_vmf};
use waysmith_navgen::{GenerateError, GenerateInput};
use waysmith_planner::{Budget, Limit, Solver};
use waysmith_puzzle::{ExtractOptions, LevelPuzzle};

use crate::wirings::{PuzzleLayout, WirableParts, Wiring};

/// The form in which a wiring is written for playing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MapForm {
    /// A copy of the map.
    Copy,
    /// An entity lump, which the game reads from beside the compiled map.
    Lmp,
}

/// Why a wiring cannot be written into a map. Each `path` is the map's.
#[derive(Debug, Error, Diagnostic)]
pub enum RewireError {
    #[error(transparent)]
    #[diagnostic(transparent)]
    Map(#[from] MapError),

    #[error(transparent)]
    #[diagnostic(transparent)]
    File(#[from] FileError),

    #[error("{}: {error}", path.display())]
    #[diagnostic(forward(error))]
    NoPuzzle { path: PathBuf, error: Report },

    #[error("{}: {error}", path.display())]
    #[diagnostic(forward(error))]
    Generate { path: PathBuf, error: GenerateError },

    #[error("{}: a Hammer source has no lumps", path.display())]
    #[diagnostic(help("give the compiled map, or write a copy"))]
    NoLumps { path: PathBuf },

    #[error("{}: a copy does not read back with the wiring that it was given", path.display())]
    #[diagnostic(help(
        "look for other entities that work its doors, and for doors that start open by an old flag"
    ))]
    OtherWiring { path: PathBuf },
}

fn no_puzzle(path: &Path, error: impl Into<Report>) -> RewireError {
    RewireError::NoPuzzle { path: path.into(), error: error.into() }
}

/// A map as it is, with everything that a rewired copy shares with it.
pub struct OriginalMap<'a> {
    pub path: &'a Path,
    pub file: &'a MapFile,
    pub game_files: &'a GameFiles,
    pub input: GenerateInput<'a>,
    /// What `input` generates.
    pub level: &'a Level,
    /// The files that are copied along with the map, such as its `MAP.toml`, each with the extension that it
    /// gets.
    pub companions: Vec<(&'a Path, &'static str)>,
    /// Changes with anything that goes into a wiring's files.
    pub fingerprint: String,
}

/// A map whose buttons can be given other doors.
pub struct RewirableMap<'a> {
    original: OriginalMap<'a>,
    parts: WirableParts,
    options: ExtractOptions,
}

/// The map with one wiring.
pub struct RewiredMap<'a> {
    map: &'a RewirableMap<'a>,
    wiring: &'a Wiring,
    /// The bytes of the edited copy.
    copy: Vec<u8>,
}

impl<'a> RewirableMap<'a> {
    /// Finds the buttons and doors that can be rewired, and returns the puzzle that they are part of too.
    pub fn new(
        original: OriginalMap<'a>,
        options: ExtractOptions,
    ) -> Result<(Self, PuzzleLayout), RewireError> {
        let (path, level) = (original.path, original.level);
        let mut map = Self {
            parts: WirableParts::of(level).map_err(|error| no_puzzle(path, error))?,
            original,
            options,
        };
        // The level has no links through a door that nothing opens, so it is generated again with all of them
        // wired.
        let mut probed = None;
        if map.parts.has_unmoved_doors(level) {
            probed = Some(map.with(&map.parts.complete_wiring(level))?.generate()?);
        }
        let layout = map
            .parts
            .layout(probed.as_ref().unwrap_or(level), options)
            .map_err(|error| no_puzzle(path, error))?;
        Ok((map, layout))
    }

    pub fn with<'b>(&'b self, wiring: &'b Wiring) -> Result<RewiredMap<'b>, RewireError> {
        let OriginalMap { file, input, level, .. } = self.original;
        let copy = file.edited_copy(input.map, &self.parts.edits(level, input.map, wiring))?;
        Ok(RewiredMap { map: self, wiring, copy })
    }

    pub fn fingerprint(&self) -> &str {
        &self.original.fingerprint
    }

    /// The extension of a copy.
    pub fn extension(&self) -> &'static str {
        if is_vmf(self.original.path) { "vmf" } else { "bsp" }
    }

    /// The file name under which the game reads a further lump for the map.
    pub fn lump_name(&self) -> Result<String, RewireError> {
        if is_vmf(self.original.path) {
            return Err(RewireError::NoLumps { path: self.original.path.into() });
        }
        Ok(self.original.file.next_lump_name())
    }
}

impl RewiredMap<'_> {
    /// The copy as a file in memory, under the original's path.
    pub fn to_file(&self) -> MapFile {
        MapFile::from_bytes(self.map.original.path, self.copy.clone())
    }

    /// The files to write: the map or lump at `path` and, beside a copy, the original's companions.
    pub fn files(&self, form: MapForm, path: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>, RewireError> {
        let OriginalMap { file, input, level, companions, .. } = &self.map.original;
        if form == MapForm::Lmp {
            let lump = file.edited_lump(input.map, &self.map.parts.edits(level, input.map, self.wiring))?;
            return Ok(vec![(path.into(), lump)]);
        }
        let mut files = vec![(path.into(), self.copy.clone())];
        for (source, extension) in companions {
            if let Some(bytes) = existing(source)? {
                files.push((path.with_extension(extension), bytes));
            }
        }
        Ok(files)
    }

    /// Generates and solves the copy like any other map, and checks that it has the wiring.
    ///
    /// Returns the length of its shortest plan, `None` if it has none, or the limit that the search reached.
    pub fn read_back(&self, budget: &Budget) -> Result<Result<Option<usize>, Limit>, RewireError> {
        let (path, level) = (self.map.original.path, self.generate()?);
        if self.map.parts.wiring_in(&level).as_ref() != Some(self.wiring) {
            return Err(RewireError::OtherWiring { path: path.into() });
        }
        let extracted = LevelPuzzle::of(&level, self.map.options).map_err(|error| no_puzzle(path, error))?;
        Ok(Solver::new(&extracted.puzzle)
            .shortest_plan(budget)
            .map(|result| result.plan().map(|plan| plan.len())))
    }

    /// Rewiring changes only keys and outputs, so the copy has the original's profile and models.
    fn generate(&self) -> Result<Level, RewireError> {
        let OriginalMap { path, game_files, input, .. } = self.map.original;
        let map = self.to_file().parse_with(game_files)?;
        waysmith_navgen::generate(GenerateInput { map: &map, ..input }, &mut |_| {})
            .map_err(|error| RewireError::Generate { path: path.into(), error })
    }
}
