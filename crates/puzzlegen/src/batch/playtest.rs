//! Measuring a puzzle's difficulty by having cooperating bots play it.

use std::sync::LazyLock;

use waysmith_bots::{Ending, GameLoop, GameSetup, Phrasebook, STEP_LIMIT};
use waysmith_planner::Puzzle;

use super::request::PlayedDifficulty;

static PHRASEBOOK: LazyLock<Phrasebook> = LazyLock::new(Phrasebook::english);

/// Plays one game for each seed from 1 to `games`. Returns `None` if bots cannot play the puzzle. The rank is left at 0.
pub fn playtest(puzzle: &Puzzle, games: usize) -> Option<PlayedDifficulty> {
    let setup = GameSetup::new(puzzle, &PHRASEBOOK).ok()?;
    let (mut finished, mut steps) = (0, 0);
    for seed in 1..=games as u64 {
        let record = GameLoop::new(&setup, seed, STEP_LIMIT).play();
        if record.ending == Ending::Finished {
            finished += 1;
            steps += record.steps.len();
        } else {
            steps += STEP_LIMIT;
        }
    }
    Some(PlayedDifficulty { games, finished, steps: steps / games.max(1), rank: 0 })
}
