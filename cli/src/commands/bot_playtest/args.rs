//! The command line of `bot-playtest`.

use std::path::PathBuf;

use clap::{ArgGroup, Parser, value_parser};
use waysmith_bots::STEP_LIMIT;
use waysmith_level::Level;
use waysmith_packs::PackTarget;

use crate::bot_choice::BotChoice;
use crate::options::{EffortLimits, MapOptions, ResultFormat};
use crate::puzzles::PuzzleOptions;

/// Lets simulated bots play a level
///
/// If the level has a goal, the bots solve it together without knowing which button works which door. If it has none, or
/// with --to or --graph, single bots make trips from their spawns to objectives and pickups along a pack, and the report
/// says where they get stuck and where they crowd. A folder or several maps get one table, which says which maps are fit
/// for a rotation.
#[derive(Parser)]
#[command(name = "bot-playtest", version)]
#[command(group = ArgGroup::new("of_trips").multiple(true).conflicts_with_all(["of_puzzles", "players"]))]
#[command(group = ArgGroup::new("of_puzzles").multiple(true).args(["time_limit", "work_limit"]))]
#[command(group = ArgGroup::new("outputs").args(["heat_map", "mapcycle"]))]
pub struct BotPlaytestArgs {
    /// A map (.bsp, .bsp.bz2 or .vmf), a level file, or a PDDL problem of bots-domain; or several maps, or folders of them
    #[arg(value_name = "INPUT", required_unless_present = "print_phrases")]
    pub inputs: Vec<PathBuf>,

    /// How many games or trips [default: 100 games, 1 for each wiring, or 1000 trips; in a table, 200]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub games: Option<u32>,

    /// The same seed gives the same games
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,

    /// How to print the result
    #[arg(long, value_enum, default_value = "human", ignore_case = true)]
    pub format: ResultFormat,

    /// The map that a level file was made from, which trips and --embodied need [default: the one beside it]
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,

    /// Leave out the two baselines: a random player and a tabular learner
    #[arg(long, group = "of_puzzles", help_heading = "Puzzles")]
    pub bots_only: bool,

    /// Give each bot a simulated body that carries out its steps in the map: walking, aiming, pressing, shooting, carrying
    /// and climbing. The exit status is 1 if a body fails
    #[arg(long, group = "of_puzzles", help_heading = "Puzzles")]
    pub embodied: bool,

    /// Let the bodies take the shortest plan, in place of the bots' own steps
    #[arg(long, requires = "embodied", conflicts_with_all = ["games", "interactive"], help_heading = "Puzzles")]
    pub shortest_plan: bool,

    /// Print the chat and the steps of the game of --seed; the short form has only what was new
    #[arg(value_name = "FORM", num_args = 0..=1, default_missing_value = "full", require_equals = true, ignore_case = true)]
    #[arg(long, group = "of_puzzles", conflicts_with_all = ["games", "format"], help_heading = "Puzzles")]
    pub transcript: Option<TranscriptForm>,

    /// Be this player, counting from 1, and talk to the bots
    #[arg(long, value_name = "PLAYER", num_args = 0..=1, default_missing_value = "1", require_equals = true)]
    #[arg(group = "of_puzzles", conflicts_with_all = ["games", "format", "transcript"], help_heading = "Puzzles")]
    pub interactive: Option<usize>,

    /// Play each solvable wiring in this file, as puzzle-gen reads it
    #[arg(long, value_name = "FILE", group = "of_puzzles", conflicts_with_all = ["transcript", "interactive"])]
    #[arg(help_heading = "Puzzles")]
    pub wirings: Option<PathBuf>,

    /// The steps after which a game is given up
    #[arg(long, value_name = "N", default_value_t = STEP_LIMIT as u32, value_parser = value_parser!(u32).range(1..=100_000))]
    #[arg(group = "of_puzzles", help_heading = "Puzzles")]
    pub step_limit: u32,

    /// A file of more sentences for the bots' chat, or of another language
    #[arg(long, value_name = "FILE", group = "of_puzzles", help_heading = "Puzzles")]
    pub phrases: Option<PathBuf>,

    /// Print the built-in sentences, to start a file for --phrases from
    #[arg(long, exclusive = true, help_heading = "Puzzles")]
    pub print_phrases: bool,

    #[command(flatten, next_help_heading = "Puzzles")]
    pub limits: EffortLimits,

    /// Make trips although the level has a goal
    #[arg(long, group = "of_trips", help_heading = "Trips")]
    pub trips: bool,

    /// Follow the pack that pack-export would write for this bot [default: the first of botrix, rcbot2 and nav that runs in the game]
    #[arg(long, value_name = "BOT", ignore_case = true, group = "of_trips", help_heading = "Trips")]
    pub to: Option<BotChoice>,

    /// Follow this .way, .rcw, .nav or .smnav
    #[arg(long, value_name = "FILE", group = "of_trips", conflicts_with = "to", help_heading = "Trips")]
    pub graph: Option<PathBuf>,

    /// Pick both ends of trips among the waypoints of this graph, in place of spawns, objectives and pickups
    #[arg(long, value_name = "FILE", group = "of_trips", help_heading = "Trips")]
    pub trips_from: Option<PathBuf>,

    /// Draw the traffic of roaming bots: a .png or .svg file
    #[arg(long, value_name = "FILE", group = "of_trips", conflicts_with = "graph", help_heading = "Trips")]
    pub heat_map: Option<PathBuf>,

    /// Write the names of the fit maps to this file, as a server reads them from its mapcycle.txt
    #[arg(long, value_name = "FILE", group = "of_trips", conflicts_with_all = ["graph", "trips_from", "heat_map"])]
    #[arg(help_heading = "Trips")]
    pub mapcycle: Option<PathBuf>,

    /// Replace the heat map or the map cycle even if someone has made or edited it
    #[arg(long, requires = "outputs", help_heading = "Trips")]
    pub force: bool,

    #[command(flatten, next_help_heading = "Puzzles")]
    pub puzzle_options: PuzzleOptions,

    #[command(flatten)]
    pub map_options: MapOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum TranscriptForm {
    /// Every line and every step
    Full,
    /// The story: each new area, each first use of something, and each discovery
    Short,
}

impl BotPlaytestArgs {
    pub fn wants_trips(&self) -> bool {
        self.trips
            || self.to.is_some()
            || self.graph.is_some()
            || self.trips_from.is_some()
            || self.heat_map.is_some()
    }

    /// Unless the options decide, a level with a goal gets games and any other gets trips.
    pub fn makes_trips(&self, level: &Level) -> bool {
        self.wants_trips() || (level.goal.is_none() && !self.wants_games())
    }

    /// The bots whose pack is followed on a level.
    pub fn target(&self, Level { game, player, .. }: &Level) -> PackTarget {
        let runs = |choice: &BotChoice| choice.target(game, player).check_game(game, player).is_ok();
        let choice = self.to.or_else(|| [BotChoice::Botrix, BotChoice::Rcbot2].into_iter().find(runs));
        choice.unwrap_or(BotChoice::Nav).target(game, player)
    }

    pub fn wants_games(&self) -> bool {
        let has_setting =
            self.wirings.is_some() || self.phrases.is_some() || self.puzzle_options.players().is_some();
        has_setting
            || self.bots_only
            || self.embodied
            || self.transcript.is_some()
            || self.interactive.is_some()
    }

    /// The seed of each game.
    pub fn seeds(&self, default_games: u32) -> Vec<u64> {
        let games = if self.shortest_plan { 1 } else { self.games.unwrap_or(default_games) };
        (0..games).map(|game| self.seed.wrapping_add(game.into())).collect()
    }
}
