//! The command line of `puzzle-gen`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args, Parser, ValueEnum, value_parser};
use miette::{Result, miette};
use waysmith_puzzlegen::{
    BatchRequest, BatchStrategy, MapForm, Measure, Objective, PlayRequest, PuzzleLayout, Range, Shard,
};

use crate::options::{MapOptions, parse_seconds};
use crate::puzzles::PuzzleOptions;

const MAX_PUZZLES: i64 = 1_000_000;
const DEFAULT_GAMES: u32 = 10;
const DEFAULT_SEARCH_TRIES: u64 = 20_000;
/// A state of the greedy search costs far more than one of A*, and another draw is cheaper than a long search.
const QUICK_STATE_LIMIT: usize = 120_000;

/// A maze takes some hundred times as long to try as a wiring does.
const DEFAULT_MAZE_TRIES: u64 = 500;

/// Makes distinct solvable puzzles from a level or a spec, and writes them as PDDL or into maps
///
/// Each puzzle is a wiring: an assignment of the level's doors to its buttons. From a spec for random mazes, each is a
/// whole maze.
#[derive(Parser)]
#[command(name = "puzzle-gen", version, group = ArgGroup::new("of_plans").multiple(true))]
pub struct PuzzleGenArgs {
    /// A map (.bsp, .bsp.bz2, .vmf), a level file, a spec (.toml), or a PDDL problem of bots-domain
    pub input: PathBuf,

    /// The folder for the batch; with --apply, the .vmf, .bsp, .lmp or .toml to write
    #[arg(short, long, value_name = "PATH", required_unless_present = "wirings")]
    pub output: Option<PathBuf>,

    /// Make no batch: for each wiring in this file, print the shortest plan's length, `unsolvable` or `unknown`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["output", "apply", "RequestArgs", "shard", "solutions", "traps", "maps"])]
    pub wirings: Option<PathBuf>,

    /// Make no batch: write this wiring, such as "0,3 1 2,4" or "lever=gate,hatch red=vault", into a copy of the map or spec, or a lump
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

    /// The most states for one search [default: 1000000 in a batch, 120000 with --quick, else no limit]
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
    /// A copy of the map; from a spec, a map with its MAP.toml and its own spec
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

#[derive(Args)]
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

    /// How often the lead passes from one player to another
    #[arg(long, value_name = "RANGE", group = "of_plans")]
    handovers: Option<Range>,

    /// How often a door is put back as it was, or a box is picked up again
    #[arg(long, value_name = "RANGE", group = "of_plans")]
    undos: Option<Range>,

    /// The longest chain of actions of which each makes the next possible
    #[arg(long, value_name = "RANGE", group = "of_plans")]
    depth: Option<Range>,

    /// The percentage of the actions on offer along the plan that lead off every shortest plan
    #[arg(long, value_name = "RANGE", group = "of_plans", conflicts_with = "quick")]
    wrong_choices: Option<Range>,

    /// The percentage of the plan's steps that are mere walking
    #[arg(long, value_name = "RANGE", group = "of_plans")]
    walking: Option<Range>,

    /// The percentage in which any two solutions must differ [default: 30, as far as that is easily had]
    #[arg(long, value_name = "PERCENT", group = "of_plans", value_parser = value_parser!(u8).range(..=100))]
    min_distance: Option<u8>,

    /// Keep this button wired to these doors, as in lever=gate,hatch; can be given several times
    #[arg(long, value_name = "BUTTON=DOORS")]
    pin: Vec<String>,

    /// How many doors each button flips [default: 1..2]
    #[arg(long, value_name = "RANGE")]
    doors_per_button: Option<Range>,

    /// How many doors start open [default: those that do in the input]
    #[arg(long, value_name = "RANGE")]
    open_doors: Option<Range>,

    /// Require that no player can finish alone
    #[arg(long)]
    cooperation: bool,

    /// Require that without any one player, the others cannot finish
    #[arg(long, group = "of_plans")]
    all_players: bool,

    /// Require that without any one button, the plan is longer or there is none
    #[arg(long)]
    every_button: bool,

    /// Require the same of every plate, key, box, weapon, drop and teleporter too
    #[arg(long, group = "of_plans")]
    every_element: bool,

    /// Settle for any plan, with bounds on the length of the shortest; for levels that are too large for that
    #[arg(long, group = "of_plans")]
    quick: bool,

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

    /// Search for the most of this, in place of random draws
    #[arg(long, alias = "maximize", value_name = "MEASURE", value_parser = measure_parser(), ignore_case = true)]
    #[arg(group = "of_plans", conflicts_with_all = ["hardest", "minimise"])]
    maximise: Option<Measure>,

    /// Search for the least of this
    #[arg(long, alias = "minimize", value_name = "MEASURE", value_parser = measure_parser(), ignore_case = true)]
    #[arg(group = "of_plans", conflicts_with = "hardest")]
    minimise: Option<Measure>,

    /// Search for unsolvable wirings in which players get to as many areas as possible
    #[arg(long, conflicts_with_all = ["steps", "presses", "cooperation", "every_button", "trap_free", "hardest", "of_plans"])]
    unsolvable: bool,

    /// How many wirings a search tries [default: 20000], or how many draws in a row may fail [default: 50000]; for mazes, 500 of either
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    tries: Option<u64>,
}

fn measure_parser() -> impl TypedValueParser<Value = Measure> {
    PossibleValuesParser::new(Measure::ALL.map(Measure::name)).try_map(|word| {
        Measure::ALL
            .into_iter()
            .find(|measure| word.eq_ignore_ascii_case(measure.name()))
            .ok_or("no such measure")
    })
}

impl PuzzleGenArgs {
    /// `layout` is `None` for a batch of mazes.
    pub fn request(&self, layout: Option<&PuzzleLayout>) -> Result<BatchRequest> {
        let (given, defaults) = (&self.request, BatchRequest::default());
        let objective = (given.maximise.or(given.minimise))
            .map(|measure| Objective { measure, is_minimised: given.minimise.is_some() });
        if given.quick && objective.is_some_and(|objective| objective.measure == Measure::WrongChoices) {
            return Err(miette!(help = "leave out --quick", "wrong choices are told by shortest plans"));
        }
        let (strategy, tries) = match (given.hardest || objective.is_some(), given.unsolvable) {
            (true, _) => (BatchStrategy::Hardest, DEFAULT_SEARCH_TRIES),
            (_, true) => (BatchStrategy::Unsolvable, DEFAULT_SEARCH_TRIES),
            _ => (BatchStrategy::Draw, defaults.tries),
        };
        let mut pins = BTreeMap::new();
        if let Some(layout) = layout {
            for text in &given.pin {
                for wire in text.split_whitespace() {
                    pins.extend([layout
                        .parse_wire(text, wire)
                        .map_err(|error| error.in_file(Path::new("--pin"), text))?]);
                }
            }
        }
        let ranges = [
            (Measure::Handovers, given.handovers),
            (Measure::Undos, given.undos),
            (Measure::Depth, given.depth),
            (Measure::WrongChoices, given.wrong_choices),
            (Measure::Walking, given.walking),
        ];
        Ok(BatchRequest {
            count: given.count as usize,
            seed: given.seed,
            strategy,
            tries: given.tries.unwrap_or(if layout.is_some() { tries } else { DEFAULT_MAZE_TRIES }),
            state_limit: self.state_limit.unwrap_or(if self.request.quick {
                QUICK_STATE_LIMIT
            } else {
                defaults.state_limit
            }),
            doors_per_button: given.doors_per_button.unwrap_or(defaults.doors_per_button),
            open_doors: given.open_doors,
            steps: given.steps.unwrap_or_default(),
            presses: given.presses.unwrap_or_default(),
            cooperation: given.cooperation,
            every_button: given.every_button,
            trap_free: given.trap_free,
            played: self.play_request(),
            all_players: given.all_players,
            every_element: given.every_element,
            quick: given.quick,
            ranges: ranges.into_iter().filter_map(|(measure, range)| Some((measure, range?))).collect(),
            objective,
            min_distance: given.min_distance.map(usize::from),
            pins: pins.into_iter().collect(),
        })
    }

    /// The first option that is given and makes sense only for the wirings of one layout.
    pub fn option_for_wirings(&self) -> Option<&'static str> {
        let options = [
            ("--wirings", self.wirings.is_some()),
            ("--apply", self.apply.is_some()),
            ("--pin", !self.request.pin.is_empty()),
            ("--doors-per-button", self.request.doors_per_button.is_some()),
            ("--open-doors", self.request.open_doors.is_some()),
            ("--unsolvable", self.request.unsolvable),
            ("--players", self.puzzle_options.players().is_some()),
        ];
        options.into_iter().find(|(_, is_given)| *is_given).map(|(option, _)| option)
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
