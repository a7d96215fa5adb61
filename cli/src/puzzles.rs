//! What the commands for puzzles share: their options, and getting from an input file to a puzzle.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Args;
use miette::{Result, miette};
use waysmith_api::paths::{CONFIG_EXTENSION, HULLS_EXTENSION};
use waysmith_api::{LoadedMap, MapOrLevel};
use waysmith_bots::{GameSetup, Phrasebook};
use waysmith_level::{Level, MAX_PLAYERS};
use waysmith_map::MapFile;
use waysmith_planner::{Budget, PddlTask};
use waysmith_puzzle::{Doubt, ExtractOptions, LevelPuzzle};
use waysmith_puzzlegen::{OriginalMap, PuzzleLayout, RewirableMap, WirableParts, Wiring};

use crate::console::{self, about};
use crate::options::MemoryLimit;
use crate::output::INPUTS;
use crate::reader::Reader;

const MAX_PROBLEM_BYTES: u64 = 8 << 20;
const MAX_WIRINGS_BYTES: u64 = 64 << 20;
const MAX_DOUBTS_SHOWN: usize = 5;

#[derive(Args, Clone)]
pub struct PuzzleOptions {
    /// The number of players, for a map or a level file [default: as in its MAP.toml, or 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_PLAYERS)))]
    players: Option<u32>,

    #[command(flatten)]
    pub memory: MemoryLimit,
}

impl PuzzleOptions {
    pub fn players(&self) -> Option<usize> {
        self.players.map(|players| players as usize)
    }

    /// The time counts from now.
    pub fn budget(&self, time: Option<Duration>) -> Budget {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        Budget { deadline, bytes: self.memory.bytes(), ..Budget::default() }
    }

    /// Reads a PDDL problem, unless the extension is that of a map or a level file.
    pub fn read_problem(&self, path: &Path) -> Result<Option<PddlTask>> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if ["bsp", "bz2", "vmf", "json"].iter().any(|known| extension == *known) {
            return Ok(None);
        }
        if extension == "toml" {
            let help = "give the map; `level-build` makes one from a spec";
            return Err(miette!(
                help = help,
                "{}: this is not a map, level file or PDDL problem",
                path.display()
            ));
        }
        let text = INPUTS.read_ascii(path, MAX_PROBLEM_BYTES)?;
        let task = PddlTask::read(&text).map_err(|error| error.in_file(path, &text))?;
        if self.players().is_some_and(|players| players != task.puzzle().players.len()) {
            let help = "leave out --players, or edit the file";
            return Err(miette!(help = help, "{}: a problem has its own bots", path.display()));
        }
        Ok(Some(task))
    }
}

/// An input whose buttons and doors are to be wired anew.
pub enum WiringInput {
    Problem(Box<PddlTask>),
    Level(Box<Level>),
    Map { map: Box<LoadedMap>, file: Arc<MapFile>, level: Box<Level> },
}

impl WiringInput {
    /// `problem` is what [`PuzzleOptions::read_problem`] has found at `path`.
    pub fn open(reader: &Reader, path: &Path, problem: Option<PddlTask>) -> Result<Self> {
        if let Some(task) = problem {
            return Ok(Self::Problem(Box::new(task)));
        }
        match reader.map_or_level(path)? {
            MapOrLevel::Level(file) => {
                check_has_goal(path, &file.level)?;
                Ok(Self::Level(Box::new(file.level)))
            }
            MapOrLevel::Map(map) => {
                let level = Box::new(map.generate()?);
                check_has_goal(path, &level)?;
                Ok(Self::Map { file: map.file()?, map, level })
            }
        }
    }

    /// The puzzle with its buttons and doors and, if the input is a map, the means to write wirings into it.
    pub fn layout(
        &self,
        path: &Path,
        players: Option<usize>,
    ) -> Result<(PuzzleLayout, Option<RewirableMap<'_>>)> {
        let options = ExtractOptions { players, ..ExtractOptions::default() };
        match self {
            Self::Problem(task) => Ok((about(path, PuzzleLayout::of_problem(task))?, None)),
            Self::Level(level) => {
                let mut parts = about(path, WirableParts::of(level))?;
                Ok((about(path, parts.layout(level, options))?, None))
            }
            Self::Map { map, file, level } => {
                let config_file = map.config_file();
                let companions =
                    [(config_file.path(), CONFIG_EXTENSION), (map.hulls_path(), HULLS_EXTENSION)];
                let original = OriginalMap {
                    path: map.path(),
                    file,
                    game_files: map.game_files(),
                    input: map.input(),
                    level,
                    companions: companions
                        .into_iter()
                        .filter_map(|(path, extension)| Some((path?, extension)))
                        .collect(),
                    fingerprint: format!(
                        "{} {} {}",
                        map.fingerprint(),
                        map.checksum(),
                        config_file.checksum()
                    ),
                };
                let (rewirable, layout) = RewirableMap::new(original, options)?;
                Ok((layout, Some(rewirable)))
            }
        }
    }
}

/// Reads the file of `--wirings`.
pub fn read_wirings(layout: &PuzzleLayout, path: &Path) -> Result<Vec<Wiring>> {
    let text = INPUTS.read_ascii(path, MAX_WIRINGS_BYTES)?;
    let wirings = layout.parse_wirings(&text).map_err(|error| error.in_file(path, &text))?;
    if wirings.is_empty() {
        console::say(&format!("warning: {} has no wiring in it", path.display()));
    }
    Ok(wirings)
}

fn check_has_goal(path: &Path, level: &Level) -> Result<()> {
    if level.goal.is_none() {
        let help = "give `goal` in the map's MAP.toml; see docs/map-toml.md";
        return Err(miette!(help = help, "{}: the level has no goal", path.display()));
    }
    Ok(())
}

/// Extracts a level's puzzle for bots to play. Its players get the names that they have in the chat.
pub fn game_setup(
    path: &Path,
    level: &Level,
    players: Option<usize>,
    phrasebook: &Phrasebook,
) -> Result<(LevelPuzzle, GameSetup)> {
    check_has_goal(path, level)?;
    let mut extracted =
        about(path, LevelPuzzle::of(level, ExtractOptions { players, ..ExtractOptions::default() }))?;
    let setup = about(path, GameSetup::new(&extracted.puzzle, phrasebook))?;
    extracted.puzzle.players.clone_from(&setup.puzzle.players);
    Ok((extracted, setup))
}

pub fn doubt_lines(doubts: &[Doubt]) -> Vec<String> {
    let shown = doubts.iter().take(MAX_DOUBTS_SHOWN);
    let mut lines = Vec::from_iter(shown.map(|doubt| format!("  not modelled: {doubt}")));
    if doubts.len() > MAX_DOUBTS_SHOWN {
        lines.push(format!("  not modelled: {} more", doubts.len() - MAX_DOUBTS_SHOWN));
    }
    lines
}
