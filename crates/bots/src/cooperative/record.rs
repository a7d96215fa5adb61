//! What happened in one game.

use schemars::JsonSchema;
use serde::Serialize;
use waysmith_planner::{Puzzle, Step, tell};

/// How a game ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// At the goal.
    Finished,
    /// Nobody had anything left to try.
    #[default]
    Stuck,
    /// The limit of steps was reached.
    OutOfSteps,
    /// A body failed to do in the map what the puzzle allows.
    Mishap,
}

/// One line of chat.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ChatLine {
    /// How many steps had been taken.
    pub after: usize,
    /// Who says it.
    pub player: usize,
    /// The sentence.
    pub text: String,
}

/// One game.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GameRecord {
    /// In order.
    pub steps: Vec<Step>,
    /// Likewise.
    pub chat: Vec<ChatLine>,
    /// So far.
    pub ending: Ending,
}

impl GameRecord {
    /// Its chat, with each step in between as it really was.
    pub fn transcript(&self, puzzle: &Puzzle) -> Vec<String> {
        let steps = tell(puzzle, &self.steps)
            .into_iter()
            .zip(1..)
            .map(|(words, number)| (number, format!("  [{number}] {words}")));
        let chat = self
            .chat
            .iter()
            .map(|line| (line.after, format!("{}: {}", puzzle.players[line.player].name, line.text)));
        itertools::merge_join_by(steps, chat, |step, line| step.0 <= line.0)
            .map(|either| either.into_inner().1)
            .collect()
    }
}
