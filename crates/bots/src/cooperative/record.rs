//! What happened in one game.

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;
use waysmith_level::setpos;
use waysmith_planner::{Puzzle, Step, describe_plan};

use crate::embodied::MoveFailure;

/// How a game ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// The players reached the goal.
    Finished,
    /// Nobody had anything left to try.
    #[default]
    Stuck,
    /// The limit of steps was reached.
    OutOfSteps,
    /// A simulated player failed to do in the map what the puzzle allows.
    Mishap,
}

/// One line of chat.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ChatLine {
    /// How many steps had been taken when it was said.
    pub after: usize,
    /// The index of the speaker.
    pub player: usize,
    pub text: String,
    /// It tells of a discovery, or of a change of course.
    #[serde(skip)]
    pub is_turning_point: bool,
}

/// The steps and the chat of one game, each in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GameRecord {
    pub steps: Vec<Step>,
    pub chat: Vec<ChatLine>,
    /// While the game goes on, this is [`Ending::Stuck`].
    pub ending: Ending,
}

impl GameRecord {
    /// The chat as lines of text, with each step that was really taken in its place.
    pub fn transcript(&self, puzzle: &Puzzle) -> Vec<String> {
        self.lines(puzzle, &vec![true; self.steps.len()], self.chat.iter())
    }

    /// The short form: the steps that reach a new area or do something for the first time, the last one, and what bots
    /// found out.
    pub fn story(&self, puzzle: &Puzzle) -> Vec<String> {
        let (mut visited, mut taken) =
            (Vec::from_iter(puzzle.players.iter().map(|player| player.region)), Vec::new());
        let is_first = |(step, number): (&Step, usize)| {
            let region = step.action.passage().map(|passage| puzzle.passages[passage].to);
            let is_new = region.map_or(!taken.contains(&step.action), |region| !visited.contains(&region));
            visited.extend(region);
            taken.push(step.action);
            is_new || number == self.steps.len()
        };
        let is_told = Vec::from_iter(self.steps.iter().zip(1..).map(is_first));
        self.lines(
            puzzle,
            &is_told,
            self.chat.iter().filter(|line| line.is_turning_point).unique_by(|line| &line.text),
        )
    }

    fn lines<'a>(
        &self,
        puzzle: &Puzzle,
        is_told: &[bool],
        chat: impl Iterator<Item = &'a ChatLine>,
    ) -> Vec<String> {
        let steps =
            describe_plan(puzzle, &self.steps).into_iter().zip(1..).filter(|(_, number)| is_told[number - 1]);
        let steps = steps.map(|(words, number)| (number, format!("  [{number}] {words}")));
        let chat =
            chat.map(|line| (line.after, format!("{}: {}", puzzle.players[line.player].name, line.text)));
        itertools::merge_join_by(steps, chat, |step, line| step.0 <= line.0)
            .map(|either| either.into_inner().1)
            .collect()
    }
}

/// A game that has ended.
pub struct GameResult {
    pub record: GameRecord,
    /// The move at which a simulated player failed, which ended the game.
    pub failure: Option<MoveFailure>,
    /// The simulated time that the players took, or 0 in a game without a map.
    pub(super) seconds: f32,
}

impl GameResult {
    /// Why the game ended, if a simulated player failed, with a console command that goes to the place.
    pub fn failure_text(&self) -> Option<String> {
        self.failure.as_ref().map(|failure| format!("{}: {}", failure.message, setpos(failure.position)))
    }
}
