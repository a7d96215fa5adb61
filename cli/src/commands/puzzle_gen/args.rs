//! The command line of `puzzle-gen`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, ValueEnum, value_parser};
use waysmith_puzzlegen::{BatchRequest, BatchStrategy, MapForm, PlayRequest, Range, Shard};

use crate::options::{MapOptions, parse_seconds};
use crate::puzzles::PuzzleOptions;

const MAX_PUZZLES: i64 = 1_000_000;
const DEFAULT_GAMES: u32 = 10;
const DEFAULT_SEARCH_TRIES: u64 = 20_000;

/// Makes distinct solvable puzzles from a level, and writes them as PDDL or into maps
///
/// Each puzzle is a wiring: an assignment of the level's doors to its buttons.
#[derive(Parser)]
#[command(name = "puzzle-gen", version)]
pub struct PuzzleGenArgs {
    /// A map (.bsp, .bsp.bz2, .vmf), a level file, or a PDDL problem of bots-domain
    pub input: PathBuf,

    /// The folder for the batch; with --apply, the .vmf, .bsp or .lmp to write
    #[arg(short, long, value_name = "PATH", required_unless_present = "wirings")]
    pub output: Option<PathBuf>,

    /// Make no batch: for each wiring in this file, print the shortest plan's length, `unsolvable` or `unknown`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["output", "apply", "RequestArgs", "shard", "solutions", "traps", "maps"])]
    pub wirings: Option<PathBuf>,

    /// Make no batch: write this wiring, such as "0,3 1 2,4", into a copy of the map or a lump
    #[arg(long, value_name = "WIRING", allow_hyphen_values = true, conflicts_with_all = ["RequestArgs", "shard", "solutions", "traps", "maps"])]
    pub apply: Option<String>,

    /// Write each shortest plan to a file of its own too
    #[arg(long)]
    pub solutions: bool,

    /// Add to the index each puzzle's shortest sequence of steps after which the goal cannot be reached
    #[arg(long)]
    pub traps: bool,

    /// Write each puzzle as a playable map too
    #[arg(long, value_name = "FORM", ignore_case = true)]
    pub maps: Option<MapFormChoice>,

    /// Make only part I of N of the batch, from 1/N to N/N
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,

    /// Stop after this long; running the same command again resumes [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub time_limit: Option<Duration>,

    /// The most states for one search [default: 1000000 in a batch, else no limit]
    #[arg(long, value_name = "N")]
    pub state_limit: Option<usize>,

    #[command(flatten)]
    pub puzzle_options: PuzzleOptions,

    /// Replace another batch, or a file that someone has made or edited; in a batch, those go to a folder replaced-N
    #[arg(long)]
    pub force: bool,

    #[command(flatten)]
    request: RequestArgs,

    #[command(flatten)]
    pub map_options: MapOptions,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum MapFormChoice {
    /// A copy of the map
    Copy,
    /// An entity lump, to lie beside the compiled map
    Lmp,
}

impl From<MapFormChoice> for MapForm {
    fn from(choice: MapFormChoice) -> Self {
        match choice {
            MapFormChoice::Copy => Self::Copy,
            MapFormChoice::Lmp => Self::Lmp,
        }
    }
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "The puzzles (a RANGE is 3, 3..5, 3.. or ..5)")]
struct RequestArgs {
    /// How many puzzles to make
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=MAX_PUZZLES))]
    count: u32,

    /// The same seed gives the same batch
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// The length of the shortest plan
    #[arg(long, value_name = "RANGE")]
    steps: Option<Range>,

    /// The button presses in that plan
    #[arg(long, value_name = "RANGE")]
    presses: Option<Range>,

    /// How many doors each button flips
    #[arg(long, value_name = "RANGE", default_value = "1..2")]
    doors_per_button: Range,

    /// How many doors start open [default: those that do in the input]
    #[arg(long, value_name = "RANGE")]
    open_doors: Option<Range>,

    /// Require that no player can finish alone
    #[arg(long)]
    cooperation: bool,

    /// Require that without any one button, the plan is longer or there is none
    #[arg(long)]
    every_button: bool,

    /// Require that whatever players do, they can still finish
    #[arg(long)]
    trap_free: bool,

    /// Let bots play each puzzle so many times without knowing its wiring, and rank the batch by their steps
    #[arg(long, value_name = "GAMES", num_args = 0..=1, default_missing_value = "10")]
    #[arg(value_parser = value_parser!(u32).range(1..=10_000))]
    played: Option<u32>,

    /// The mean number of steps that bots take in those games
    #[arg(long, value_name = "RANGE", conflicts_with = "unsolvable")]
    played_steps: Option<Range>,

    /// The percentage of those games that bots finish
    #[arg(long, value_name = "RANGE", conflicts_with = "unsolvable")]
    played_finished: Option<Range>,

    /// Search for the longest shortest plans, in place of random draws
    #[arg(long)]
    hardest: bool,

    /// Search for unsolvable wirings in which players get to as many areas as possible
    #[arg(long, conflicts_with_all = ["steps", "presses", "cooperation", "every_button", "trap_free", "hardest"])]
    unsolvable: bool,

    /// How many wirings a search tries [default: 20000], or how many draws in a row may fail [default: 50000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    tries: Option<u64>,
}

impl PuzzleGenArgs {
    pub fn request(&self) -> BatchRequest {
        let RequestArgs { seed, doors_per_button, open_doors, cooperation, every_button, trap_free, .. } =
            self.request;
        let defaults = BatchRequest::default();
        let (strategy, tries) = match (self.request.hardest, self.request.unsolvable) {
            (true, _) => (BatchStrategy::Hardest, DEFAULT_SEARCH_TRIES),
            (_, true) => (BatchStrategy::Unsolvable, DEFAULT_SEARCH_TRIES),
            _ => (BatchStrategy::Draw, defaults.tries),
        };
        BatchRequest {
            count: self.request.count as usize,
            seed,
            strategy,
            tries: self.request.tries.unwrap_or(tries),
            state_limit: self.state_limit.unwrap_or(defaults.state_limit),
            doors_per_button,
            open_doors,
            steps: self.request.steps.unwrap_or_default(),
            presses: self.request.presses.unwrap_or_default(),
            cooperation,
            every_button,
            trap_free,
            played: self.play_request(),
        }
    }

    fn play_request(&self) -> Option<PlayRequest> {
        let RequestArgs { played, played_steps: steps, played_finished: finished, .. } = self.request;
        if played.is_none() && steps.is_none() && finished.is_none() {
            return None;
        }
        Some(PlayRequest {
            games: played.unwrap_or(DEFAULT_GAMES) as usize,
            steps: steps.unwrap_or_default(),
            finished_percent: finished.unwrap_or_default(),
        })
    }
}
