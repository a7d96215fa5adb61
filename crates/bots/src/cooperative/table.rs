//! One game: it gives out turns, shows each player its view, and carries their lines. It decides nothing for them.

use fastrand::Rng;
use waysmith_planner::{PuzzleState, Step};

use crate::cooperative::bot::Bot;
use crate::cooperative::chat::{Meaning, Remark};
use crate::cooperative::deed::Deed;
use crate::cooperative::{ChatLine, Ending, GameRecord, GameSetup};

/// So many rounds of nothing but talk end a game.
const MOST_IDLE_ROUNDS: usize = 200;

type Bodies<'a> = dyn FnMut(Step) -> bool + 'a;

/// A game that is under way.
pub struct GameLoop<'a> {
    pub(crate) setting: &'a GameSetup,
    pub(crate) game: PuzzleState,
    /// By player. A person has none.
    pub(crate) bots: Vec<Option<Bot<'a>>>,
    bodies: Option<Box<Bodies<'a>>>,
    step_limit: usize,
    random: Rng,
    pub(crate) record: GameRecord,
}

impl<'a> GameLoop<'a> {
    /// With a bot for each player. The same seed gives the same game.
    pub fn new(setting: &'a GameSetup, seed: u64, step_limit: usize) -> Self {
        let mut random = Rng::with_seed(seed);
        let bots = (0..setting.puzzle.players.len())
            .map(|own| Some(Bot::new(&setting.known_layout, own, random.fork())))
            .collect();
        let (game, mut record) = (PuzzleState::new(&setting.puzzle), GameRecord::default());
        record.ending = if game.is_won() { Ending::Finished } else { Ending::Stuck };
        Self { setting, game, bots, bodies: None, step_limit, random, record }
    }

    /// They do in a map what each step does in the puzzle, and say whether that came off.
    pub fn with_bodies(self, bodies: impl FnMut(Step) -> bool + 'a) -> Self {
        Self { bodies: Some(Box::new(bodies)), ..self }
    }

    /// To its end.
    pub fn play(mut self) -> GameRecord {
        self.open();
        self.go_on(&mut |_| {});
        self.record
    }

    /// Whether nobody can act any more.
    pub fn is_over(&self) -> bool {
        self.record.ending != Ending::Stuck
    }

    pub(crate) fn open(&mut self) {
        for player in 0..self.bots.len() {
            if self.bots[player].is_some() {
                self.say(player, Meaning::Hello.of([]), None);
                self.let_look(player);
            }
        }
    }

    /// Until no bot has anything to say or do. `after_step` is for a person's eyes.
    pub(crate) fn go_on(&mut self, after_step: &mut dyn FnMut(&mut Self)) {
        let (mut turns, mut idle_rounds) = (Vec::from_iter(0..self.bots.len()), 0);
        while idle_rounds < MOST_IDLE_ROUNDS && !self.is_over() {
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

    /// Returns whether it took a step.
    fn take_turn(&mut self, player: usize) -> bool {
        let deed = self.bots[player].as_mut().and_then(Bot::decide);
        self.let_reply(player);
        let Some(deed) = deed else { return false };
        let (is_done, view) = (self.attempt(player, deed), self.setting.view(&self.game, player));
        let Some(bot) = &mut self.bots[player] else { return false };
        if is_done {
            let report = bot.has_done(deed);
            self.say(player, report, None);
            self.let_all_look(player);
        } else {
            bot.has_failed(deed, &view);
            self.let_reply(player);
        }
        is_done
    }

    pub(crate) fn attempt(&mut self, player: usize, deed: Deed) -> bool {
        let Some(step) = self.setting.step_for(&self.game, player, deed) else { return false };
        self.game.take(step);
        self.record.steps.push(step);
        self.record.ending = if self.bodies.as_mut().is_some_and(|take| !take(step)) {
            Ending::Mishap
        } else if self.game.is_won() {
            Ending::Finished
        } else if self.record.steps.len() >= self.step_limit {
            Ending::OutOfSteps
        } else {
            Ending::Stuck
        };
        true
    }

    pub(crate) fn let_all_look(&mut self, first: usize) {
        (first..self.bots.len()).chain(0..first).for_each(|player| self.let_look(player));
    }

    fn let_look(&mut self, player: usize) {
        let news = self.bots[player].as_mut().map(|bot| bot.look(&self.setting.view(&self.game, player)));
        news.into_iter().flatten().for_each(|remark| self.say(player, remark, None));
    }

    fn let_reply(&mut self, player: usize) {
        let replies = self.bots[player].as_mut().map(|bot| std::mem::take(&mut bot.replies));
        replies.into_iter().flatten().for_each(|(remark, quoted)| self.say(player, remark, quoted));
    }

    pub(crate) fn say(&mut self, player: usize, remark: Remark, quoted: Option<Remark>) {
        let text = self.setting.language.say(remark, quoted, &mut self.random);
        self.post(player, text);
    }

    /// The others get the text and nothing else. They would all read it alike, so it is read once.
    pub(crate) fn post(&mut self, player: usize, text: String) {
        let understanding = self.setting.language.understand(&text);
        let others = self.bots.iter_mut().enumerate().filter(|(other, _)| *other != player);
        others.filter_map(|(_, bot)| bot.as_mut()).for_each(|bot| bot.hear(player, understanding));
        self.record.chat.push(ChatLine { after: self.record.steps.len(), player, text });
    }
}
