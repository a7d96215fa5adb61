//! Measures a puzzle's difficulty by having cooperating bots play it.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use waysmith_bots::{Ending, GameLoop, GameSetup, Phrasebook, STEP_LIMIT};
use waysmith_planner::Puzzle;

use super::request::PlayRequest;

static PHRASEBOOK: LazyLock<Phrasebook> = LazyLock::new(Phrasebook::english);

/// How bots that do not know the wiring have fared in a puzzle. The games have the seeds from 1 on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlayedDifficulty {
    /// The number of games played.
    pub games: usize,
    /// The number of games that ended at the goal.
    pub finished: usize,
    /// The mean number of steps in a game. A game that was not finished counts as 2,000.
    pub steps: usize,
    /// The puzzle's rank in the batch by that mean, with 1 for the easiest.
    pub rank: usize,
}

impl PlayedDifficulty {
    pub(super) fn meets(&self, request: &PlayRequest) -> bool {
        request.steps.contains(self.steps)
            && request.finished_percent.contains(100 * self.finished / self.games)
    }
}

/// Plays one game for each seed from 1 to `games`. Returns `None` if bots cannot play the puzzle. The rank is
/// left at 0.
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
