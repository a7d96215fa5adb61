//! Two baselines to compare the bots with: a random player and a tabular Q-learner. Each controls all the
//! players of a puzzle, and knows nothing of doors or buttons.

use fastrand::Rng;
use rustc_hash::FxHashMap;
use waysmith_planner::{Puzzle, PuzzleState};

use super::record::{Ending, GameRecord};

/// A learner counts as reliable once it has finished this many games in a row.
const RELIABLE: usize = 10;
/// A learner gives up after this many steps in all, which also bounds the size of its table.
const MAX_LEARNING_STEPS: usize = 1_000_000;

/// Plays a game by choosing uniformly among the possible steps.
pub fn random_game(puzzle: &Puzzle, seed: u64, step_limit: usize) -> GameRecord {
    let mut game = PuzzleState::new(puzzle);
    let mut random = Rng::with_seed(seed);
    let mut record = GameRecord::default();
    while !game.is_goal() && record.steps.len() < step_limit {
        let Some(step) = random.choice(game.applicable_steps()) else { return record };
        game.apply(step);
        record.steps.push(step);
    }
    GameRecord { ending: if game.is_goal() { Ending::Finished } else { Ending::OutOfSteps }, ..record }
}

/// Tabular Q-learning of the number of steps to the goal. Optimistic initial values make it try what it has
/// not tried. Returns how many games it played before its reliable streak, or as the error how many it played
/// in vain.
pub fn games_to_learn(puzzle: &Puzzle, seed: u64, step_limit: usize) -> Result<usize, usize> {
    let mut game = PuzzleState::new(puzzle);
    let mut random = Rng::with_seed(seed);
    let mut costs = FxHashMap::<u64, Vec<u32>>::default();
    let (mut games, mut steps_taken, mut streak) = (0, 0, 0);
    while streak < RELIABLE && steps_taken < MAX_LEARNING_STEPS {
        game.restart();
        let mut episode = Vec::new();
        while !game.is_goal() && episode.len() < step_limit {
            let (key, steps) = (game.key(), game.applicable_steps());
            let row = costs.entry(key).or_insert_with(|| vec![0; steps.len()]);
            let least = row.iter().min().copied();
            let Some(choice) =
                random.choice(Vec::from_iter((0..row.len()).filter(|it| Some(row[*it]) == least)))
            else {
                break;
            };
            game.apply(steps[choice]);
            episode.push((key, choice, game.key()));
            update(&mut costs, (key, choice, game.key()));
        }
        // Going over the game backwards carries what its end taught to its start.
        for step in episode.iter().rev() {
            update(&mut costs, *step);
        }
        games += 1;
        steps_taken += episode.len().max(1);
        streak = if game.is_goal() { streak + 1 } else { 0 };
    }
    if streak == RELIABLE { Ok(games - RELIABLE) } else { Err(games) }
}

/// The Bellman update, with a learning rate of 1 since the game is deterministic. The goal has no row, and a
/// dead end has an empty one.
fn update(costs: &mut FxHashMap<u64, Vec<u32>>, (state, choice, next): (u64, usize, u64)) {
    let rest = costs.get(&next).map_or(0, |row| row.iter().min().copied().unwrap_or(u32::MAX));
    costs.entry(state).and_modify(|row| row[choice] = rest.saturating_add(1));
}
