//! Two players to compare the bots with. Each moves all the puzzle's players, and has no idea of doors or buttons.

use fastrand::Rng;
use rustc_hash::FxHashMap;
use waysmith_planner::{Puzzle, PuzzleState};

use crate::cooperative::{Ending, GameRecord};

/// A learner finishes reliably once it has finished so many games in a row.
const RELIABLE: usize = 10;
/// It gives up after so many steps in all, which bounds its table too.
const MOST_LEARNING_STEPS: usize = 1_000_000;

/// Takes any step that can be taken.
pub fn random_game(puzzle: &Puzzle, seed: u64, step_limit: usize) -> GameRecord {
    let (mut game, mut random, mut record) =
        (PuzzleState::new(puzzle), Rng::with_seed(seed), GameRecord::default());
    while !game.is_won() && record.steps.len() < step_limit {
        let Some(step) = random.choice(game.steps()) else { return record };
        game.take(step);
        record.steps.push(step);
    }
    GameRecord { ending: if game.is_won() { Ending::Finished } else { Ending::OutOfSteps }, ..record }
}

/// Q-learning with a row for each state. It starts out expecting the goal after any step, which makes it try what it has
/// not. Returns how many games it played before a reliable run began, or else how many it played in vain.
pub fn games_to_learn(puzzle: &Puzzle, seed: u64, step_limit: usize) -> Result<usize, usize> {
    let (mut game, mut random) = (PuzzleState::new(puzzle), Rng::with_seed(seed));
    let (mut costs, mut steps_taken, mut run) = (FxHashMap::<u64, Vec<u32>>::default(), 0, 0);
    let mut games = 0;
    while run < RELIABLE && steps_taken < MOST_LEARNING_STEPS {
        game.restart();
        let mut trail = Vec::new();
        while !game.is_won() && trail.len() < step_limit {
            let (key, steps) = (game.key(), game.steps());
            let row = costs.entry(key).or_insert_with(|| vec![0; steps.len()]);
            let least = row.iter().min().copied();
            let Some(choice) =
                random.choice(Vec::from_iter((0..row.len()).filter(|it| Some(row[*it]) == least)))
            else {
                break;
            };
            game.take(steps[choice]);
            trail.push((key, choice, game.key()));
            update(&mut costs, (key, choice, game.key()));
        }
        // Going over the game backwards carries what its end taught to its start.
        trail.iter().rev().for_each(|step| update(&mut costs, *step));
        (games, steps_taken, run) =
            (games + 1, steps_taken + trail.len().max(1), if game.is_won() { run + 1 } else { 0 });
    }
    if run == RELIABLE { Ok(games - RELIABLE) } else { Err(games) }
}

/// The game has no chance in it, so one trial tells all. The goal has no row, and a state with no step an empty one.
fn update(costs: &mut FxHashMap<u64, Vec<u32>>, (state, choice, next): (u64, usize, u64)) {
    let rest = costs.get(&next).map_or(0, |row| row.iter().min().copied().unwrap_or(u32::MAX));
    costs.entry(state).and_modify(|row| row[choice] = rest.saturating_add(1));
}
