//! Games of one puzzle, with bodies or without.

use std::path::Path;

use miette::{Result, miette};
use rayon::prelude::*;
use waysmith_bots::{Mishap, Troupe};
use waysmith_level::{Level, Place};
use waysmith_navgen::round::Arena;
use waysmith_play::{
    Ending, Estimate, FORMAT, Failure, Games, Learning, Performance, Phrasebook, Record, Referee, Setting,
    Table,
};
use waysmith_puzzle::{Model, Puzzle, Reading, Solver, Step};

use super::arguments::Arguments;
use crate::console::{self, Status};
use crate::input::{LoadedMap, about};
use crate::puzzles;

pub struct Contest<'a> {
    pub arguments: &'a Arguments,
    pub path: &'a Path,
    pub setting: Setting,
    /// Something that is not modelled may open a way.
    has_doubts: bool,
    stage: Option<(&'a Arena<'a>, &'a Level, &'a Model)>,
}

/// What the solver says.
#[derive(Default)]
pub struct Solution {
    pub is_solvable: Option<bool>,
    shortest: Option<Vec<Step>>,
}

pub struct Played {
    pub record: Record,
    pub mishap: Option<Mishap>,
    seconds: f32,
}

/// The model has the setting's names for its players.
pub fn setting_of(
    path: &Path,
    level: &Level,
    players: Option<usize>,
    phrasebook: &Phrasebook,
) -> Result<(Model, Setting)> {
    puzzles::check_goal(path, level)?;
    let mut model = about(path, Model::of(level, Reading { players, ..Reading::default() }))?;
    let setting = about(path, Setting::new(&model.puzzle, phrasebook))?;
    model.puzzle.players.clone_from(&setting.puzzle.players);
    Ok((model, setting))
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
    let (model, setting) = setting_of(path, level, arguments.solving.players(), phrasebook)?;
    if arguments.wirings.is_none() {
        puzzles::doubt_lines(&model.doubts).iter().for_each(|line| console::say(line));
    }
    let field = map.filter(|_| arguments.embodied).map(LoadedMap::playfield).transpose()?;
    let arena = field.as_ref().map(Arena::new);
    let stage = arena.as_ref().map(|arena| (arena, level, &model));
    job(&Contest { arguments, path, setting, has_doubts: !model.doubts.is_empty(), stage })
}

pub fn status_of(games: &Games) -> Status {
    if games.failures.iter().any(|it| it.ending == Ending::Mishap) { Status::No } else { Status::Done }
}

pub fn in_words(Mishap { message, position }: &Mishap) -> String {
    format!("{message}: setpos {}", Place::Position(*position + glam::Vec3::Z))
}

impl<'a> Contest<'a> {
    pub fn of_puzzle(
        arguments: &'a Arguments,
        path: &'a Path,
        puzzle: &Puzzle,
        phrasebook: &Phrasebook,
    ) -> Result<Self> {
        let setting = about(path, Setting::new(puzzle, phrasebook))?;
 Ok(Self { arguments, path, setting, has_doubts: false, stage: None })
    }

    pub fn solution(&self) -> Result<Solution> {
        let (mut solver, budget) = (Solver::new(&self.setting.puzzle), || {
            self.arguments.solving.budget(Some(self.arguments.time_limit))
        });
        let solution = match solver.shortest(&budget()).map(|verdict| verdict.plan()) {
            Ok(shortest) => Solution { is_solvable: Some(shortest.is_some()), shortest },
            Err(_) => Solution {
                is_solvable: solver.quick(&budget()).ok().map(|it| it.plan().is_some()),
                shortest: None,
            },
        };
        if self.arguments.shortest_plan && solution.shortest.is_none() {
            let help = "`pddl-gen --solve` tells whether there is one; if so, raise --time-limit";
            return Err(miette!(help = help, "{}: no shortest plan was found", self.path.display()));
        }
        Ok(solution)
    }

    /// `game` gets a table that has the bodies, if there are any.
    pub fn with_table(&self, seed: u64, game: impl FnOnce(Table) -> Record) -> Played {
        self.with_bodies(|bodies| {
            game(Table::new(&self.setting, seed, self.arguments.step_limit as usize).with_bodies(bodies))
        })
    }

    fn with_bodies(&self, game: impl FnOnce(&mut dyn FnMut(Step) -> bool) -> Record) -> Played {
        let (mut troupe, mut mishap) =
            (self.stage.map(|(arena, level, model)| Troupe::new(arena, level, model)), None);
        let mut record = game(&mut |step| {
            mishap = troupe.as_mut().and_then(|troupe| troupe.take(step).err());
            mishap.is_none()
        });
        if let Some(Err(last)) =
            troupe.as_mut().filter(|_| record.ending == Ending::Finished).map(Troupe::finish)
        {
            (record.ending, mishap) = (Ending::Mishap, Some(last));
        }
        Played { record, mishap, seconds: troupe.map_or(0.0, |troupe| troupe.seconds()) }
    }

    fn game(&self, seed: u64, solution: &Solution) -> Played {
        let Some(plan) = solution.shortest.as_ref().filter(|_| self.arguments.shortest_plan) else {
            return self.with_table(seed, |table| table.play());
        };
        self.with_bodies(|take| match plan.iter().position(|step| !take(*step)) {
            Some(failed) => {
                Record { steps: plan[..=failed].into(), chat: Vec::new(), ending: Ending::Mishap }
            }
            None => Record { steps: plan.clone(), chat: Vec::new(), ending: Ending::Finished },
        })
    }

    pub fn print_transcript(&self) -> Result<Status> {
        let solution = if self.arguments.shortest_plan { self.solution()? } else { Solution::default() };
        let Played { record, mishap, .. } = self.game(self.arguments.seed, &solution);
        let ending = super::summary::ending(&record, mishap.as_ref());
        console::answer(
            &[self.setting.glossary(), record.transcript(&self.setting.puzzle), vec![ending]].concat(),
        )?;
        Ok(if mishap.is_some() { Status::No } else { Status::Done })
    }

    pub fn games(&self, seeds: &[u64], solution: Solution, has_baselines: bool) -> Games {
        let (puzzle, step_limit) = (&self.setting.puzzle, self.arguments.step_limit as usize);
        let (shortest, has_plan) =
            (solution.shortest.as_ref().map(Vec::len), solution.is_solvable == Some(true));
        let judged = |referee: &mut Referee, seed: &u64| {
            let Played { record, mishap, seconds } = self.game(*seed, &solution);
            let summary = referee.judge(&record);
            let cause = mishap
                .as_ref()
                .map(in_words)
                .or_else(|| Some(format!("lost when {}", summary.trap.as_ref()?.0)));
            let failure = Failure { seed: *seed, ending: record.ending, steps: record.steps.len(), cause };
            (summary, if record.ending == Ending::Finished { Ok(f64::from(seconds)) } else { Err(failure) })
        };
        let (summaries, ends): (Vec<_>, Vec<_>) =
            seeds.par_iter().map_init(|| Referee::new(puzzle, has_plan), judged).unzip();
        let (seconds, failures): (Vec<_>, Vec<_>) = itertools::Itertools::partition_result(ends.into_iter());
        Games {
            format: FORMAT,
            seed: self.arguments.seed,
            games: seeds.len(),
            finished: seconds.len(),
            step_limit,
            solvable: solution.is_solvable.filter(|is_solvable| *is_solvable || !self.has_doubts),
            shortest,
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
