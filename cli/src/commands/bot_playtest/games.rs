//! Games of one puzzle, with bodies or without.

use std::path::Path;

use miette::Result;
use rayon::prelude::*;
use waysmith_bots::{
    Ending, Estimate, GameJudge, GameLoop, GameRecord, GameSetup, Games, Learning, MoveFailure, Performance,
    Phrasebook, PlanExecutor, Solvability, UnfinishedGame,
};
use waysmith_level::{Level, setpos};
use waysmith_planner::{Puzzle, Solver, Step};
use waysmith_puzzle::{ExtractOptions, LevelPuzzle, Optimism, is_proved_unsolvable};
use waysmith_sim::SimulationSetup;

use super::arguments::Arguments;
use crate::console::{self, Status};
use crate::files::about;
use crate::loaded_map::LoadedMap;
use crate::puzzles;

/// The default of `--work-limit`.
const USUAL_WORK: f64 = 20.0;

pub struct Contest<'a> {
    pub arguments: &'a Arguments,
    pub path: &'a Path,
    pub setting: GameSetup,
    /// Unless the puzzle is all that there is.
    level: Option<&'a Level>,
    stage: Option<(&'a SimulationSetup<'a>, &'a Level, &'a LevelPuzzle)>,
}

/// What the solver says.
#[derive(Default)]
pub struct Solution {
    verdict: Solvability,
    shortest: Option<Vec<Step>>,
}

pub struct Played {
    pub record: GameRecord,
    pub mishap: Option<MoveFailure>,
    seconds: f32,
}

/// A contest with bodies borrows much, so it lasts only for one job.
pub fn on_level<T>(
    arguments: &Arguments,
    path: &Path,
    level: &Level,
    map: Option<&LoadedMap>,
    phrasebook: &Phrasebook,
    job: impl FnOnce(&Contest) -> Result<T>,
) -> Result<T> {
    let (model, setting) = puzzles::setting_of(path, level, arguments.solving.players(), phrasebook)?;
    if arguments.wirings.is_none() {
        puzzles::doubt_lines(&model.doubts).iter().for_each(|line| console::say(line));
    }
    let field = map.filter(|_| arguments.embodied).map(LoadedMap::map_world).transpose()?;
    let arena = field.as_ref().map(SimulationSetup::new);
    let stage = arena.as_ref().map(|arena| (arena, level, &model));
    job(&Contest { arguments, path, setting, level: Some(level), stage })
}

pub fn status_of(games: &Games) -> Status {
    if games.failures.iter().any(|it| it.ending == Ending::Mishap) { Status::No } else { Status::Done }
}

pub fn in_words(MoveFailure { message, position }: &MoveFailure) -> String {
    format!("{message}: {}", setpos(*position))
}

impl<'a> Contest<'a> {
    pub fn of_puzzle(
        arguments: &'a Arguments,
        path: &'a Path,
        puzzle: &Puzzle,
        phrasebook: &Phrasebook,
    ) -> Result<Self> {
        let setting = about(path, GameSetup::new(puzzle, phrasebook))?;
        Ok(Self { arguments, path, setting, level: None, stage: None })
    }

    pub fn solution(&self) -> Solution {
        let (mut solver, budget) = (Solver::new(&self.setting.puzzle), || {
            self.arguments.limits.or_work(USUAL_WORK, &self.arguments.solving.memory).budget()
        });
        let may_be_solvable = |level: &Level| {
            let reading = ExtractOptions {
                players: self.arguments.solving.players(),
                outlook: Optimism::Hopeful,
                ..ExtractOptions::default()
            };
            LevelPuzzle::of(level, reading)
                .ok()
                .is_none_or(|model| is_proved_unsolvable(&model.puzzle, &model.doubts, &budget()) != Ok(true))
        };
        let verdict = |plan: &Option<_>| match plan {
            Some(_) => Solvability::Solvable,
            None if self.level.is_some_and(may_be_solvable) => Solvability::Unknown,
            None => Solvability::Unsolvable,
        };
        match solver.shortest(&budget()).map(|it| it.plan()) {
            Ok(shortest) => Solution { verdict: verdict(&shortest), shortest },
            Err(_) => {
                let quick = solver.quick(&budget());
                Solution {
                    verdict: quick.map_or(Solvability::Unknown, |it| verdict(&it.plan())),
                    shortest: None,
                }
            }
        }
    }

    /// How the command ends if bodies are to take a plan that there is not.
    pub fn lack_of_plan(&self, solution: &Solution) -> Option<Status> {
        (self.arguments.shortest_plan && solution.shortest.is_none()).then_some(())?;
        let (status, words) = match solution.verdict {
            Solvability::Unsolvable => (Status::No, "it has no plan"),
            _ => (Status::Undecided, "no shortest plan was found; `pddl-gen --solve` tells why"),
        };
        console::say(&format!("{}: {words}", self.path.display()));
        Some(status)
    }

    /// `game` gets a table that has the bodies, if there are any.
    pub fn with_table(&self, seed: u64, game: impl FnOnce(GameLoop) -> GameRecord) -> Played {
        self.with_bodies(|bodies| {
            game(GameLoop::new(&self.setting, seed, self.arguments.step_limit as usize).with_bodies(bodies))
        })
    }

    fn with_bodies(&self, game: impl FnOnce(&mut dyn FnMut(Step) -> bool) -> GameRecord) -> Played {
        let (mut plan_executor, mut mishap) =
            (self.stage.map(|(arena, level, model)| PlanExecutor::new(arena, level, model)), None);
        let mut record = game(&mut |step| {
            mishap = plan_executor.as_mut().and_then(|plan_executor| plan_executor.take(step).err());
            mishap.is_none()
        });
        if let Some(Err(last)) =
            plan_executor.as_mut().filter(|_| record.ending == Ending::Finished).map(PlanExecutor::finish)
        {
            (record.ending, mishap) = (Ending::Mishap, Some(last));
        }
        Played { record, mishap, seconds: plan_executor.map_or(0.0, |plan_executor| plan_executor.seconds()) }
    }

    fn game(&self, seed: u64, solution: &Solution) -> Played {
        let Some(plan) = solution.shortest.as_ref().filter(|_| self.arguments.shortest_plan) else {
            return self.with_table(seed, |table| table.play());
        };
        self.with_bodies(|take| match plan.iter().position(|step| !take(*step)) {
            Some(failed) => {
                GameRecord { steps: plan[..=failed].into(), chat: Vec::new(), ending: Ending::Mishap }
            }
            None => GameRecord { steps: plan.clone(), chat: Vec::new(), ending: Ending::Finished },
        })
    }

    pub fn print_transcript(&self, solution: &Solution) -> Result<Status> {
        let Played { record, mishap, .. } = self.game(self.arguments.seed, solution);
        let ending = super::summary::ending(&record, mishap.as_ref());
        console::answer(
            &[self.setting.glossary(), record.transcript(&self.setting.puzzle), vec![ending]].concat(),
        )?;
        Ok(if mishap.is_some() { Status::No } else { Status::Done })
    }

    pub fn games(&self, seeds: &[u64], solution: Solution, has_baselines: bool) -> Games {
        let (puzzle, step_limit) = (&self.setting.puzzle, self.arguments.step_limit as usize);
        let (shortest, has_plan) =
            (solution.shortest.as_ref().map(Vec::len), solution.verdict == Solvability::Solvable);
        let judged = |referee: &mut GameJudge, seed: &u64| {
            let Played { record, mishap, seconds } = self.game(*seed, &solution);
            let summary = referee.judge(&record);
            let cause = mishap
                .as_ref()
                .map(in_words)
                .or_else(|| Some(format!("lost when {}", summary.trap.as_ref()?.0)));
            let failure =
                UnfinishedGame { seed: *seed, ending: record.ending, steps: record.steps.len(), cause };
            (summary, if record.ending == Ending::Finished { Ok(f64::from(seconds)) } else { Err(failure) })
        };
        let (summaries, ends): (Vec<_>, Vec<_>) =
            seeds.par_iter().map_init(|| GameJudge::new(puzzle, has_plan), judged).unzip();
        let (seconds, failures): (Vec<_>, Vec<_>) = itertools::Itertools::partition_result(ends.into_iter());
        Games {
            games: seeds.len(),
            finished: seconds.len(),
            verdict: solution.verdict,
            shortest_steps: shortest,
            bots: Performance::of(puzzle, shortest, &summaries),
            random: has_baselines
                .then(|| Performance::at_random(puzzle, has_plan, shortest, seeds, step_limit)),
            learner: (has_baselines && has_plan)
                .then(|| Learning::of(puzzle, self.arguments.seed, step_limit)),
            seconds: self.stage.and_then(|_| Estimate::mean(seconds)),
            failures,
        }
    }
}
