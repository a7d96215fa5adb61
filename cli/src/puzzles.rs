//! What the commands for puzzles share: their input and their budget.

use std::path::Path;
use std::time::{Duration, Instant};

use clap::Args;
use miette::{Result, miette};
use waysmith_bots::{GameSetup, Phrasebook};
use waysmith_level::{Level, MOST_PLAYERS};
use waysmith_planner::{Budget, PddlTask};
use waysmith_puzzle::{Doubt, ExtractOptions, LevelPuzzle};

use crate::author::in_place;
use crate::files::{about, read_ascii};
use crate::options::MemoryLimit;

const MOST_PROBLEM_BYTES: u64 = 8 << 20;
const MOST_DOUBTS_SHOWN: usize = 5;

#[derive(Args)]
pub struct Solving {
    /// How many play a map or a level [default: as in its MAP.toml, or 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_PLAYERS)))]
    players: Option<u32>,

    #[command(flatten)]
    pub memory: MemoryLimit,
}

impl Solving {
    pub fn players(&self) -> Option<usize> {
        self.players.map(|players| players as usize)
    }

    /// The time counts from now.
    pub fn budget(&self, time: Option<Duration>) -> Budget {
        let deadline = time.and_then(|time| Instant::now().checked_add(time));
        Budget { deadline, bytes: self.memory.bytes(), ..Budget::default() }
    }

    /// The task in a file, unless its name says that it is a map or a level file.
    pub fn problem(&self, path: &Path) -> Result<Option<PddlTask>> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if ["bsp", "bz2", "vmf", "vmx", "json"].iter().any(|known| extension == *known) {
            return Ok(None);
        }
        if extension == "toml" {
            let help = "give the map; `level-build` makes one from a spec";
            return Err(miette!(
                help = help,
                "{}: this is no map, level file or PDDL problem",
                path.display()
            ));
        }
        let text = read_ascii(path, MOST_PROBLEM_BYTES)?;
        let task = PddlTask::read(&text).map_err(|mistake| in_place(path, &text, mistake))?;
        if self.players().is_some_and(|players| players != task.puzzle().players.len()) {
            return Err(miette!(
                help = "leave out --players, or edit the file",
                "{}: a problem has its own bots",
                path.display()
            ));
        }
        Ok(Some(task))
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.trim()
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("write a number of seconds")
}

pub fn check_goal(path: &Path, level: &Level) -> Result<()> {
    let help = "give `goal` in the map's MAP.toml; see docs/map-toml.md";
    level
        .goal
        .as_ref()
        .map(|_| ())
        .ok_or_else(|| miette!(help = help, "{}: the level has no goal", path.display()))
}

/// The model has the setting's names for its players.
pub fn setting_of(
    path: &Path,
    level: &Level,
    players: Option<usize>,
    phrasebook: &Phrasebook,
) -> Result<(LevelPuzzle, GameSetup)> {
    check_goal(path, level)?;
    let mut model =
        about(path, LevelPuzzle::of(level, ExtractOptions { players, ..ExtractOptions::default() }))?;
    let setting = about(path, GameSetup::new(&model.puzzle, phrasebook))?;
    model.puzzle.players.clone_from(&setting.puzzle.players);
    Ok((model, setting))
}

pub fn doubt_lines(doubts: &[Doubt]) -> Vec<String> {
    let lines = doubts.iter().take(MOST_DOUBTS_SHOWN).map(|doubt| format!("  not modelled: {doubt}"));
    let rest = doubts.len().saturating_sub(MOST_DOUBTS_SHOWN);
    lines.chain((rest > 0).then(|| format!("  not modelled: {rest} more"))).collect()
}

/// With one step a line.
pub fn plan_text(steps: &[String]) -> String {
    steps.iter().flat_map(|step| [step, "\n"]).collect()
}
