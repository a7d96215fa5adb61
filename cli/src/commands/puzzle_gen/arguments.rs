//! The options of `puzzle-gen`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, value_parser};
use waysmith_puzzlegen::{BatchRequest, BatchStrategy, PlayRequest, Range, Shard};

use crate::options::Shared;
use crate::playable::Form;
use crate::puzzles::{self, Solving};

const MOST_PUZZLES: i64 = 1_000_000;
const USUAL_GAMES: u32 = 10;
const TRIES_OF_A_SEARCH: u64 = 20_000;

/// Makes distinct solvable wirings of a level's buttons and doors, and writes them as PDDL or into maps
#[derive(Parser)]
#[command(name = "puzzle-gen", version)]
pub struct Arguments {
    /// A map (.bsp, .bsp.bz2, .vmf), a level file, or a PDDL problem of bots-domain
    pub input: PathBuf,

    /// The folder for the batch; with --apply, the .vmf, .bsp or .lmp to write
    #[arg(short, long, value_name = "PATH", required_unless_present = "wirings")]
    pub output: Option<PathBuf>,

    /// Make no batch: for each wiring in this file, print the shortest plan's length, `unsolvable` or `unknown`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["output", "apply", "Wanted", "shard", "solutions", "traps", "maps"])]
    pub wirings: Option<PathBuf>,

    /// Make no batch: write this wiring, such as "0,3 1 2,4", into a copy of the map or a lump
    #[arg(long, value_name = "WIRING", allow_hyphen_values = true, conflicts_with_all = ["Wanted", "shard", "solutions", "traps", "maps"])]
    pub apply: Option<String>,

    /// Write each shortest plan to a file of its own too
    #[arg(long)]
    pub solutions: bool,

    /// Give each puzzle's shortest way into a trap in the index
    #[arg(long)]
    pub traps: bool,

    /// Write each puzzle as something to play too
    #[arg(long, value_name = "FORM", ignore_case = true)]
    pub maps: Option<Form>,

    /// Make only part I of N, from 1/N to N/N
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,

    /// Stop after this long; the same command then goes on [default: no limit]
    #[arg(long, value_name = "SECONDS", value_parser = puzzles::seconds)]
    pub time_limit: Option<Duration>,

    /// The most states for one search [default: 1000000 in a batch, else no limit]
    #[arg(long, value_name = "N")]
    pub state_limit: Option<usize>,

    #[command(flatten)]
    pub solving: Solving,

    /// Replace another batch, or a file that someone has made or edited; in a batch, those go to a folder replaced-N
    #[arg(long)]
    pub force: bool,

    #[command(flatten)]
    wanted: Wanted,

    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "The puzzles (a RANGE is 3, 3..5, 3.. or ..5)")]
struct Wanted {
    /// How many
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(1..=MOST_PUZZLES))]
    count: u32,

    /// The same seed gives the same batch
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// The length of the shortest plan
    #[arg(long, value_name = "RANGE")]
    steps: Option<Range>,

    /// The presses in that plan
    #[arg(long, value_name = "RANGE")]
    presses: Option<Range>,

    /// How many doors each button flips
    #[arg(long, value_name = "RANGE", default_value = "1..2")]
    doors_per_button: Range,

    /// How many doors start open [default: those that do in the input]
    #[arg(long, value_name = "RANGE")]
    open_doors: Option<Range>,

    /// No player can finish alone
    #[arg(long)]
    cooperation: bool,

    /// Without any one button, the plan is longer or there is none
    #[arg(long)]
    every_button: bool,

    /// Whatever players do, they can still finish
    #[arg(long)]
    trap_free: bool,

    /// Let bots play each puzzle so many times without knowing its wiring, and rank the batch by their steps
    #[arg(long, value_name = "GAMES", num_args = 0..=1, default_missing_value = "10")]
    #[arg(value_parser = value_parser!(u32).range(1..=10_000))]
    played: Option<u32>,

    /// The mean steps of those games
    #[arg(long, value_name = "RANGE", conflicts_with = "unsolvable")]
    played_steps: Option<Range>,

    /// The percentage of them that bots finish
    #[arg(long, value_name = "RANGE", conflicts_with = "unsolvable")]
    played_finished: Option<Range>,

    /// Search for the longest shortest plans, in place of blind draws
    #[arg(long)]
    hardest: bool,

    /// Search for unsolvable wirings in which players get to as many areas as possible
    #[arg(long, conflicts_with_all = ["steps", "presses", "cooperation", "every_button", "trap_free", "hardest"])]
    unsolvable: bool,

    /// How many wirings a search tries [default: 20000], or how many draws in a row may fail [default: 50000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    tries: Option<u64>,
}

impl Arguments {
    pub fn request(&self) -> BatchRequest {
        let (Wanted { seed, doors_per_button, open_doors, cooperation, every_button, trap_free, .. }, usual) =
            (self.wanted, BatchRequest::default());
        let (strategy, tries) = match (self.wanted.hardest, self.wanted.unsolvable) {
            (true, _) => (BatchStrategy::Hardest, TRIES_OF_A_SEARCH),
            (_, true) => (BatchStrategy::Unsolvable, TRIES_OF_A_SEARCH),
            _ => (BatchStrategy::Draw, usual.tries),
        };
        BatchRequest {
            count: self.wanted.count as usize,
            seed,
            strategy,
            tries: self.wanted.tries.unwrap_or(tries),
            state_limit: self.state_limit.unwrap_or(usual.state_limit),
            doors_per_button,
            open_doors,
            steps: self.wanted.steps.unwrap_or_default(),
            presses: self.wanted.presses.unwrap_or_default(),
            cooperation,
            every_button,
            trap_free,
            played: self.play_request(),
        }
    }

    fn play_request(&self) -> Option<PlayRequest> {
        let Wanted { played, played_steps: steps, played_finished: finished, .. } = self.wanted;
        let games = played.or(steps.or(finished).map(|_| USUAL_GAMES))? as usize;
        Some(PlayRequest {
            games,
            steps: steps.unwrap_or_default(),
            finished_percent: finished.unwrap_or_default(),
        })
    }
}
