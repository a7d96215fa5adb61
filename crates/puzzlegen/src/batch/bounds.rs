//! Requests that no wiring of a layout can meet, as far as that shows without trying them.

use waysmith_planner::{Budget, Condition, Puzzle, Solver};

use super::{BatchError, BatchRequest, BatchStrategy, Rejection};
use crate::PuzzleLayout;

pub fn check(layout: &PuzzleLayout, request: &BatchRequest, budget: &Budget) -> Result<(), BatchError> {
    let impossible = |fault: Rejection, why: String| Err(BatchError::Impossible(fault, why));
    if request.strategy == BatchStrategy::Unsolvable {
        return Ok(());
    }
    if request.cooperation && layout.puzzle().players.len() < 2 {
        return impossible(Rejection::Cooperation, "there is only one player".into());
    }
    let (buttons, unreached) = (layout.buttons.len(), layout.events.iter().position(Vec::is_empty));
    if let Some(button) = unreached.filter(|_| request.every_button) {
        return impossible(Rejection::IdleButton, format!("nobody can press {}", layout.buttons[button]));
    }
    let presses = request.presses.min.max(if request.every_button { buttons } else { 0 });
    if request.presses.miss(presses) > 0 {
        return impossible(Rejection::Presses, format!("each of the {buttons} buttons is to be pressed"));
    }
    let walk = match Solver::new(&without_doors(layout)).shortest(budget).map(|verdict| verdict.plan()) {
        Ok(None) => {
            return impossible(
                Rejection::Unsolvable,
                "the goal is out of reach even if all those doors are open".into(),
            );
        }
        Ok(Some(plan)) => plan.len(),
        Err(_) => 0,
    };
    // The plan without doors may itself press something that is not wired anew.
    let is_pure = layout
        .puzzle()
        .controls
        .iter()
        .all(|it| layout.events.iter().flatten().any(|event| *event == it.event));
    let least = if is_pure { walk + presses } else { walk.max(presses) };
    if request.steps.max.is_some_and(|max| max < least) {
        return impossible(Rejection::Steps, format!("no wiring can take fewer than {least}"));
    }
    Ok(())
}

/// The most regions that players get to under any wiring.
pub fn most_explorable(layout: &PuzzleLayout) -> usize {
    let reach = Solver::new(&without_doors(layout)).may_reach();
    (0..layout.puzzle().regions.len()).filter(|region| reach.iter().any(|own| own[*region])).count()
}

fn without_doors(layout: &PuzzleLayout) -> Puzzle {
    let mut puzzle = layout.puzzle().clone();
    let is_fixed = |test: &Condition| layout.variables.iter().all(|(variable, _)| *variable != test.variable);
    puzzle.passages.iter_mut().for_each(|way| way.needs.tests.retain(is_fixed));
    puzzle.controls.iter_mut().for_each(|control| control.needs.tests.retain(is_fixed));
    puzzle.plates.iter_mut().for_each(|plate| plate.needs.tests.retain(is_fixed));
    puzzle.goal.tests.retain(is_fixed);
    puzzle.rewire(layout.events.iter().flatten().map(|event| (*event, Vec::new())), []);
    puzzle
}
