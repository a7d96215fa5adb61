//! A level's planning task, with the players and the goal of the command line.

use itertools::Itertools;
use miette::{Result, miette};
use waysmith_level::{Area, Level};
use waysmith_planner::PddlTask;
use waysmith_puzzle::{Doubt, ExtractOptions, LevelPuzzle, Optimism};

use super::args::PddlGenArgs;
use crate::console::about;
use crate::specs;

/// Also returns what the task leaves out because it is unmodelled.
pub fn task_of(args: &PddlGenArgs, level: &Level, optimism: Optimism) -> Result<(PddlTask, Vec<Doubt>)> {
    let options = ExtractOptions {
        players: args.puzzle_options.players(),
        optimism,
        keeps_boxes: args.goal_box.is_some(),
        ..ExtractOptions::default()
    };
    let mut extracted = about(&args.input, LevelPuzzle::of(level, options))?;
    if specs::is_spec(&args.input) {
        extracted.puzzle.use_labels_as_symbols();
    }
    // Several areas of the level may have been merged into one region of the puzzle.
    let other_goal = args.other_goal(|name| {
        let has_name = |area: &Area| {
            area.name.eq_ignore_ascii_case(name) || Area::short_name(&area.name).eq_ignore_ascii_case(name)
        };
        match level.areas.iter().position(has_name) {
            Some(area) => extracted.region_for(level, area).symbol.clone(),
            None => name.into(),
        }
    });
    let Some(goal) = other_goal else {
        if level.goal.is_none() {
            let areas = level.areas.iter().take(3).map(|area| &area.name).join(", ");
            let help = format!(
                "give `goal` in the spec or in the map's MAP.toml, or --goal with an area such as {areas}"
            );
            return Err(miette!(help = help, "{}: the level has no goal", args.input.display()));
        }
        return Ok((PddlTask::of(extracted.puzzle), extracted.doubts));
    };
    extracted.puzzle.goal.conditions.clear();
    let mut task = PddlTask::of(extracted.puzzle);
    about(&args.input, task.set_goal(&goal))?;
    Ok((task, extracted.doubts))
}
