//! The loop of one game. It gives out turns, shows each player what it can see, and delivers the chat. It
//! decides nothing for the players.

use fastrand::Rng;
use waysmith_planner::{PuzzleState, Step};

use super::action::BotAction;
use super::bot::Bot;
use super::chat::{Meaning, Remark, Understanding};
use super::record::{ChatLine, Ending, GameRecord, GameResult};
use super::setup::GameSetup;
use crate::embodied::{MoveFailure, PlanExecutor};

/// The steps after which a game is given up, unless the user says otherwise.
pub const STEP_LIMIT: usize = 2000;
/// A game ends after this many rounds in which players talk and nobody takes a step.
const MAX_IDLE_ROUNDS: usize = 200;

/// A game that is under way.
pub struct GameLoop<'a> {
    pub(super) setup: &'a GameSetup,
    pub(super) game: PuzzleState,
    /// By player. `None` for a person.
    pub(super) bots: Vec<Option<Bot<'a>>>,
    /// The simulated players who carry out each step, if the game is played in a map.
    executor: Option<PlanExecutor<'a>>,
    failure: Option<MoveFailure>,
    step_limit: usize,
    random: Rng,
    pub(super) record: GameRecord,
}

impl<'a> GameLoop<'a> {
    /// Sets up a game with a bot for each player. The same seed gives the same game.
    pub fn new(setup: &'a GameSetup, seed: u64, step_limit: usize) -> Self {
        let mut random = Rng::with_seed(seed);
        let bots = (0..setup.puzzle.players.len())
            .map(|own| Some(Bot::new(&setup.known_layout, own, random.fork())))
            .collect();
        let game = PuzzleState::new(&setup.puzzle);
        let ending = if game.is_goal() { Ending::Finished } else { Ending::Stuck };
        let record = GameRecord { ending, ..GameRecord::default() };
        Self { setup, game, bots, executor: None, failure: None, step_limit, random, record }
    }

    /// Has simulated players carry out each step in the map. The game ends if they fail at one.
    pub(super) fn embodied_by(self, executor: PlanExecutor<'a>) -> Self {
        Self { executor: Some(executor), ..self }
    }

    /// Plays the game to its end.
    pub fn play(self) -> GameRecord {
        self.play_out().record
    }

    pub(super) fn play_out(mut self) -> GameResult {
        self.greet();
        self.play_rounds(&mut |_| {});
        self.finish()
    }

    /// Takes the steps of a plan that wins, in place of the bots' own, whatever the step limit.
    pub(super) fn follow_plan(mut self, plan: &[Step]) -> GameResult {
        let has_worked = plan.iter().all(|step| self.take(*step));
        self.record.ending = if has_worked { Ending::Finished } else { Ending::Mishap };
        self.finish()
    }

    /// After a win, the simulated players still have to walk up to the goal.
    pub(super) fn finish(self) -> GameResult {
        let Self { mut record, executor, mut failure, .. } = self;
        let Some(mut executor) = executor else { return GameResult { record, failure, seconds: 0.0 } };
        if record.ending == Ending::Finished
            && let Err(last) = executor.finish()
        {
            record.ending = Ending::Mishap;
            failure = Some(last);
        }
        GameResult { record, failure, seconds: executor.seconds() }
    }

    /// Whether the game has been won or stopped. A game in which the bots are stuck is not over, since a
    /// person may still act.
    pub fn is_over(&self) -> bool {
        self.record.ending != Ending::Stuck
    }

    /// Each bot says hello and reports what it sees.
    pub(super) fn greet(&mut self) {
        for player in 0..self.bots.len() {
            if self.bots[player].is_some() {
                self.say(player, Meaning::Hello.of([]), None);
                self.let_look(player);
            }
        }
    }

    /// Plays rounds until no bot has anything to say or do. `after_step` lets a person's narrator look
    /// around.
    pub(super) fn play_rounds(&mut self, after_step: &mut dyn FnMut(&mut Self)) {
        let mut turns = Vec::from_iter(0..self.bots.len());
        let mut idle_rounds = 0;
        while idle_rounds < MAX_IDLE_ROUNDS && !self.is_over() {
            let (steps, lines) = (self.record.steps.len(), self.record.chat.len());
            self.random.shuffle(&mut turns);
            for player in &turns {
                if !self.is_over() && self.take_turn(*player) {
                    after_step(self);
                }
            }
            if self.record.chat.len() == lines {
                break;
            }
            idle_rounds = if self.record.steps.len() == steps { idle_rounds + 1 } else { 0 };
        }
    }

    /// Returns whether the player took a step.
    fn take_turn(&mut self, player: usize) -> bool {
        let action = self.bots[player].as_mut().and_then(Bot::decide);
        self.let_reply(player);
        let Some(action) = action else { return false };
        let is_done = self.attempt(player, action);
        let observation = self.setup.observation(&self.game, player);
        let Some(bot) = &mut self.bots[player] else { return false };
        if is_done {
            let report = bot.has_done(action);
            self.say(player, report, None);
            self.let_all_look(player);
        } else {
            bot.has_failed(action, &observation);
            self.let_reply(player);
        }
        is_done
    }

    /// Takes the step if the puzzle allows it, and returns whether it does.
    pub(super) fn attempt(&mut self, player: usize, action: BotAction) -> bool {
        let Some(step) = self.setup.step_for(&self.game, player, action) else { return false };
        self.record.ending = if !self.take(step) {
            Ending::Mishap
        } else if self.game.is_goal() {
            Ending::Finished
        } else if self.record.steps.len() >= self.step_limit {
            Ending::OutOfSteps
        } else {
            Ending::Stuck
        };
        true
    }

    /// Takes a step in the puzzle, and in the map if there is one. Returns whether it worked there.
    fn take(&mut self, step: Step) -> bool {
        self.game.apply(step);
        self.record.steps.push(step);
        if let Some(executor) = &mut self.executor {
            self.failure = executor.take(step).err();
        }
        self.failure.is_none()
    }

    /// Lets each bot look around and report what is new, beginning with player `first`.
    pub(super) fn let_all_look(&mut self, first: usize) {
        for player in (first..self.bots.len()).chain(0..first) {
            self.let_look(player);
        }
    }

    fn let_look(&mut self, player: usize) {
        let Some(bot) = &mut self.bots[player] else { return };
        for remark in bot.look(&self.setup.observation(&self.game, player)) {
            self.say(player, remark, None);
        }
    }

    fn let_reply(&mut self, player: usize) {
        let Some(bot) = &mut self.bots[player] else { return };
        for (remark, quoted) in bot.take_replies() {
            self.say(player, remark, quoted);
        }
    }

    pub(super) fn say(&mut self, player: usize, remark: Remark, quoted: Option<Remark>) {
        let language = &self.setup.language;
        let remark = if language.can_say(remark.meaning) {
            remark
        } else {
            Remark { to: remark.to, ..Meaning::Unknown.of([]) }
        };
        let text = language.say(remark, quoted, &mut self.random);
        self.post(player, text);
    }

    /// The other players get the text and nothing else. They would all parse it alike, so it is parsed once.
    pub(super) fn post(&mut self, player: usize, text: String) {
        let understanding = self.setup.language.understand(&text);
        for (listener, bot) in self.bots.iter_mut().enumerate() {
            if listener != player
                && let Some(bot) = bot
            {
                bot.hear(player, understanding);
            }
        }
        let is_turning_point =
            matches!(understanding, Understanding::Sure(remark) if remark.meaning.is_turning_point());
        self.record.chat.push(ChatLine { after: self.record.steps.len(), player, text, is_turning_point });
    }
}
