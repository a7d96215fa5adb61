//! Games of a puzzle: setting them up from the command line, and printing their result.

use std::path::Path;

use miette::Result;
use waysmith_api::LoadedMap;
use waysmith_bots::{
    Embodiment, Ending, GameRunner, GameSetup, Games, Phrasebook, ReferenceSolution, Solvability,
};
use waysmith_level::Level;
use waysmith_planner::Puzzle;
use waysmith_sim::SimulationSetup;

use super::args::{BotPlaytestArgs, TranscriptForm};
use super::{games_report, interactive};
use crate::console::{self, Status, about};
use crate::options::ResultFormat;
use crate::puzzles;

const DEFAULT_GAMES: u32 = 100;

#[derive(Clone, Copy)]
pub struct Playtest<'a> {
    pub args: &'a BotPlaytestArgs,
    /// The command's input.
    pub path: &'a Path,
    pub phrasebook: &'a Phrasebook,
}

impl Playtest<'_> {
    /// Does a job with the runner of a puzzle that has no level.
    pub fn of_puzzle<T>(&self, puzzle: &Puzzle, job: impl FnOnce(&GameRunner) -> Result<T>) -> Result<T> {
        let setup = about(self.path, GameSetup::new(puzzle, self.phrasebook))?;
        job(&self.runner(&setup, None))
    }

    /// Does a job with the runner of a level's puzzle, which borrows too much to be returned. `--embodied` needs `map`.
    pub fn of_level<T>(
        &self,
        level: &Level,
        map: Option<&LoadedMap>,
        job: impl FnOnce(&GameRunner) -> Result<T>,
    ) -> Result<T> {
        let players = self.args.puzzle_options.players();
        let (puzzle, setup) = puzzles::game_setup(self.path, level, players, self.phrasebook)?;
        if self.args.wirings.is_none() {
            for line in puzzles::doubt_lines(&puzzle.doubts) {
                console::say(&line);
            }
        }
        let Some(map) = map.filter(|_| self.args.embodied) else { return job(&self.runner(&setup, None)) };
        let map_world = map.map_world()?;
        let simulation = SimulationSetup::new(&map_world);
        job(&self.runner(&setup, Some(Embodiment { simulation: &simulation, level, puzzle: &puzzle })))
    }

    fn runner<'b>(&self, setup: &'b GameSetup, embodiment: Option<Embodiment<'b>>) -> GameRunner<'b> {
        let step_limit = self.args.step_limit as usize;
        GameRunner { setup, step_limit, embodiment, follows_shortest_plan: self.args.shortest_plan }
    }

    pub fn solve(&self, runner: &GameRunner, level: Option<&Level>) -> ReferenceSolution {
        let limits = self.args.limits.budget(&self.args.puzzle_options.memory);
        ReferenceSolution::find(&runner.setup.puzzle, level, || limits.budget())
    }

    /// If `--shortest-plan` has no plan to follow, says so and returns the exit status for that.
    pub fn report_missing_plan(&self, reference: &ReferenceSolution) -> Option<Status> {
        if !self.args.shortest_plan || reference.shortest_plan.is_some() {
            return None;
        }
        let (status, reason) = if reference.verdict == Solvability::Unsolvable {
            (Status::No, "it has no plan")
        } else {
            (Status::Undecided, "no shortest plan was found; `pddl-gen --solve` tells why")
        };
        console::say(&format!("{}: {reason}", self.path.display()));
        Some(status)
    }

    /// Plays one interactive game, one with a transcript, or many with a summary.
    pub fn play(&self, runner: &GameRunner, level: Option<&Level>) -> Result<Status> {
        let args = self.args;
        if let Some(player) = args.interactive {
            return interactive::run(runner, args.seed, player);
        }
        let needs_plan = args.shortest_plan || args.transcript.is_none();
        let reference = if needs_plan { self.solve(runner, level) } else { ReferenceSolution::default() };
        if let Some(status) = self.report_missing_plan(&reference) {
            return Ok(status);
        }
        if let Some(form) = args.transcript {
            let game = runner.play(args.seed, &reference);
            let transcript = match form {
                TranscriptForm::Full => game.record.transcript(&runner.setup.puzzle),
                TranscriptForm::Short => game.record.story(&runner.setup.puzzle),
            };
            console::answer(
                &[runner.setup.glossary(), transcript, vec![games_report::ending(&game)]].concat(),
            )?;
            return Ok(if game.failure.is_some() { Status::No } else { Status::Done });
        }
        let games =
            runner.play_all(&args.seeds(DEFAULT_GAMES), &reference, !args.bots_only && !args.embodied);
        match args.format {
            ResultFormat::Json => console::json(&games.report(args.seed, runner.step_limit))?,
            ResultFormat::Human => {
                console::answer(&games_report::games(self.path, &games, args.shortest_plan))?
            }
        }
        Ok(status_of(&games))
    }
}

/// Bots may lose a game without anything being wrong, but a body that fails a step shows a fault in the level.
pub fn status_of(games: &Games) -> Status {
    if games.failures.iter().any(|game| game.ending == Ending::Mishap) { Status::No } else { Status::Done }
}
