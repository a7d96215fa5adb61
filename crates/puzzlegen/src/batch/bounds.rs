//! Bounds that hold for every wiring of a layout. They come from the relaxation in which its doors are always
//! open.

use itertools::Itertools;
use waysmith_planner::{
    Action, Budget, Condition, Precondition, Puzzle, SearchResult, Solver, describe_plan,
};

use super::rejection::{BatchError, Rejection};
use super::request::{BatchRequest, BatchStrategy};
use crate::wirings::PuzzleLayout;

/// Fails if the bounds prove that no wiring can meet the request.
pub fn check_feasible(
    layout: &PuzzleLayout,
    request: &BatchRequest,
    budget: &Budget,
) -> Result<(), BatchError> {
    let impossible = |constraint: Rejection, why: String| Err(BatchError::Impossible(constraint, why));
    if request.strategy == BatchStrategy::Unsolvable {
        return Ok(());
    }
    if (request.cooperation || request.all_players) && layout.puzzle().players.len() < 2 {
        return impossible(Rejection::Cooperation, "there is only one player".into());
    }
    let every_button = request.every_button || request.every_element;
    if every_button && let Some(button) = layout.button_events.iter().position(Vec::is_empty) {
        return impossible(Rejection::IdleButton, format!("nobody can press {}", layout.buttons[button]));
    }
    let buttons = layout.buttons.len();
    let min_presses = request.presses.min.max(if every_button { buttons } else { 0 });
    if !request.presses.contains(min_presses) {
        return impossible(Rejection::Presses, format!("each of the {buttons} buttons is to be pressed"));
    }
    let relaxed_steps = match Solver::new(&with_doors_open(layout)).shortest_plan(budget) {
        Ok(SearchResult::Solvable(plan)) => plan.len(),
        Ok(SearchResult::Unsolvable(_)) => {
            let why = "the goal is out of reach even if all those doors are open";
            return impossible(Rejection::Unsolvable, why.into());
        }
        Err(_) => 0,
    };
    // The two bounds add up unless the relaxed plan may itself have presses, of controls that are not
    // rewired.
    let rewires_all_controls =
        layout.puzzle().controls.iter().all(|control| layout.button_of(control.event).is_some());
    let min_steps =
        if rewires_all_controls { relaxed_steps + min_presses } else { relaxed_steps.max(min_presses) };
    if request.steps.max.is_some_and(|max| max < min_steps) {
        return impossible(Rejection::Steps, format!("no wiring can take fewer than {min_steps}"));
    }
    match request.trap_free.then(|| forced_trap(layout, budget)).flatten() {
        Some(why) => impossible(Rejection::Trap, why),
        None => Ok(()),
    }
}

/// The proof in words, if every solvable wiring has a trap.
fn forced_trap(layout: &PuzzleLayout, budget: &Budget) -> Option<String> {
    let (puzzle, open) = (layout.puzzle(), with_doors_open(layout));
    let is_gated =
        |needs: &Precondition| needs.conditions.iter().any(|it| layout.door_of(it.variable).is_some());
    let mut gated = Vec::new();
    for passage in puzzle.passages.iter().positions(|it| is_gated(&it.precondition)) {
        gated.extend([Action::Pass { passage }, Action::Hoist { passage, box_id: 0 }]);
    }
    gated.extend(
        puzzle
            .controls
            .iter()
            .positions(|it| is_gated(&it.precondition))
            .map(|control| Action::Press { control }),
    );
    for plate in puzzle.plates.iter().positions(|it| is_gated(&it.precondition)) {
        gated.extend([Action::Load { plate, box_id: 0 }, Action::Unload { plate, box_id: 0 }]);
    }
    let trap = Solver::new(&open).forced_trap(&gated, budget).ok()??;
    let steps = describe_plan(&open, &trap)
        .into_iter()
        .zip(1..)
        .map(|(words, number)| format!("\n  {number:>4}. {words}"));
    Some(format!(
        "every way to the goal passes a place from which players can lose it for good without going through a door, so \
         no wiring prevents that. With all doors open, they lose it by these steps:{}",
        String::from_iter(steps)
    ))
}

/// An upper bound on the number of regions that players can reach.
pub fn max_explorable(layout: &PuzzleLayout) -> usize {
    let reachable = Solver::new(&with_doors_open(layout)).relaxed_reachability();
    (0..layout.puzzle().regions.len())
        .filter(|region| reachable.iter().any(|of_player| of_player[*region]))
        .count()
}

fn with_doors_open(layout: &PuzzleLayout) -> Puzzle {
    let mut puzzle = layout.puzzle().clone();
    let is_not_rewired = |condition: &Condition| layout.door_of(condition.variable).is_none();
    let preconditions = (puzzle.passages.iter_mut().map(|passage| &mut passage.precondition))
        .chain(puzzle.controls.iter_mut().map(|control| &mut control.precondition))
        .chain(puzzle.plates.iter_mut().map(|plate| &mut plate.precondition));
    for precondition in preconditions {
        precondition.conditions.retain(is_not_rewired);
    }
    puzzle.goal.conditions.retain(is_not_rewired);
    for event in layout.button_events.iter().flatten() {
        puzzle.events[*event].clear();
    }
    puzzle
}
