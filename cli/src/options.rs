//! Options that several commands share.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};
use waysmith_api::SearchBudget;

/// How many of the planner's units of work make one unit of `--work-limit`.
const WORK_PER_UNIT: f64 = 1e9;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ResultFormat {
    Human,
    Json,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Reading maps")]
pub struct MapOptions {
    /// The game: hl2, hl1source, portal, hl2dm, css, tf2, csgo, l4d2, dods, gmod or borzh [default: the one in MAP.toml, or detected]
    #[arg(long, value_name = "GAME")]
    pub game: Option<String>,

    /// A profile of your own, for a mod or a server with other settings
    #[arg(long, value_name = "FILE", conflicts_with = "game")]
    pub profile: Option<PathBuf>,

    /// The player's class, in a game with classes [default: the least mobile one]
    #[arg(long, value_name = "CLASS")]
    pub class: Option<String>,

    /// The game's folder, with its models and materials; may be repeated [default: the one the map is in]
    #[arg(long, value_name = "DIR")]
    pub game_dir: Vec<PathBuf>,

    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=1024))]
    pub threads: Option<u16>,
}

#[derive(Args, Clone)]
pub struct CheckLimits {
    #[command(flatten)]
    effort: EffortLimits,
    #[command(flatten)]
    memory: MemoryLimit,
}

impl CheckLimits {
    pub fn budget(&self) -> SearchBudget {
        self.effort.budget(&self.memory)
    }
}

#[derive(Args, Clone)]
pub struct EffortLimits {
    /// The most work for the searches of one puzzle, in units of about a CPU second that are the same on every
    /// machine [default: 60 in pddl-gen, otherwise 20]
    #[arg(long, value_name = "N", value_parser = parse_work)]
    work_limit: Option<f64>,

    /// Limit those searches by the clock instead; the answer may then depend on the machine and its load
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub time_limit: Option<Duration>,
}

impl EffortLimits {
    /// If no limit is given, the work is that of a check.
    pub fn budget(&self, memory: &MemoryLimit) -> SearchBudget {
        let work = match (self.work_limit, self.time_limit) {
            (Some(units), _) => Some(work_of(units)),
            (None, Some(_)) => None,
            (None, None) => SearchBudget::default().work,
        };
        SearchBudget { time: self.time_limit, work, bytes: memory.bytes() }
    }

    /// If no limit is given, `default_units` takes the place of `--work-limit`.
    pub fn budget_or(&self, default_units: f64, memory: &MemoryLimit) -> SearchBudget {
        let mut budget = self.budget(memory);
        if self.work_limit.is_none() && self.time_limit.is_none() {
            budget.work = Some(work_of(default_units));
        }
        budget
    }
}

fn work_of(units: f64) -> u64 {
    (units * WORK_PER_UNIT) as u64
}

#[derive(Args, Clone)]
pub struct MemoryLimit {
    /// The most memory for one search
    #[arg(long, value_name = "MB", default_value_t = 1024, value_parser = clap::value_parser!(u32).range(1..))]
    memory_limit: u32,
}

impl MemoryLimit {
    pub fn bytes(&self) -> usize {
        (self.memory_limit as usize).saturating_mul(1 << 20)
    }
}

fn parse_work(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|work| *work >= 0.0).ok_or("write a number, such as 100")
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok();
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or("write a number of seconds")
}

impl MapOptions {
    /// A spec names its own game, and its map needs no game's files.
    pub fn refuse_for_spec(&self, path: &std::path::Path) -> miette::Result<()> {
        if self.game.is_none() && self.profile.is_none() && self.class.is_none() {
            return Ok(());
        }
        let help = "give `game` in the spec, or build the map with level-build and give that";
        Err(miette::miette!(help = help, "{}: --game, --profile and --class are for maps", path.display()))
    }
}
