//! A game in which a person plays with the bots.

use itertools::Itertools;
use waysmith_planner::PuzzleState;

use super::action::BotAction;
use super::chat::{Meaning, Remark, Understanding};
use super::game_loop::GameLoop;
use super::reasoning::Beliefs;
use super::record::{GameRecord, GameResult};
use super::setup::GameSetup;

/// A game in which one player is a person. After each thing that the person does, the bots go on until they need an answer.
pub struct InteractiveGame<'a> {
    game_loop: GameLoop<'a>,
    narrator: Narrator<'a>,
}

/// Tells the bots what the person does and sees, as a bot would.
struct Narrator<'a> {
    own: usize,
    is_on: bool,
    /// What has been said in the chat so far.
    beliefs: Beliefs<'a>,
    lines_read: usize,
    /// The last proposal or order, if it is still open.
    request: Option<Remark>,
}

/// Why a person's step was not taken.
#[derive(Debug, PartialEq, Eq)]
pub enum StepRefusal {
    /// The text is not understood as an order.
    NotAnOrder,
    /// It cannot be done from here, or not now.
    Impossible,
    /// Nobody has asked for anything.
    NoRequest,
}

impl<'a> InteractiveGame<'a> {
    /// Puts a person in the place of player `own`. If `narrates`, the bots are told truthfully what the
    /// person does and sees. Otherwise they know only what the person says.
    pub fn new(mut game_loop: GameLoop<'a>, own: usize, narrates: bool) -> Self {
        game_loop.bots[own] = None;
        let beliefs = Beliefs::new(&game_loop.setup.known_layout);
        let mut interactive = Self {
            game_loop,
            narrator: Narrator { own, is_on: narrates, beliefs, lines_read: 0, request: None },
        };
        if narrates {
            interactive.game_loop.say(own, Meaning::Hello.of([]), None);
        }
        interactive.narrator.look(&mut interactive.game_loop);
        interactive.game_loop.greet();
        interactive.let_bots_play();
        interactive
    }

    /// What has happened so far.
    pub fn record(&self) -> &GameRecord {
        &self.game_loop.record
    }

    /// Ends the game where it is.
    pub fn finish(self) -> GameResult {
        self.game_loop.finish()
    }

    pub fn is_over(&self) -> bool {
        self.game_loop.is_over()
    }

    /// Turns the narration of what the person does and sees on or off.
    pub fn set_narrating(&mut self, narrates: bool) {
        self.narrator.is_on = narrates;
    }

    /// Posts a line of chat, which need not be true.
    pub fn say(&mut self, text: &str) {
        self.game_loop.post(self.narrator.own, text.into());
        self.game_loop.let_all_look(self.narrator.own);
        self.let_bots_play();
    }

    /// Takes the step that `text` describes as an order.
    pub fn act(&mut self, text: &str) -> Result<(), StepRefusal> {
        let Understanding::Sure(remark) = self.game_loop.setup.language.understand(text) else {
            return Err(StepRefusal::NotAnOrder);
        };
        let remark = self.narrator.beliefs.resolve(remark, self.narrator.own);
        self.take(remark.and_then(BotAction::ordered).ok_or(StepRefusal::NotAnOrder)?)
    }

    /// Agrees to what has been proposed, or does what has been ordered.
    pub fn comply(&mut self) -> Result<(), StepRefusal> {
        match BotAction::ordered(self.narrator.request.ok_or(StepRefusal::NoRequest)?) {
            Some(action) => self.take(action),
            None => {
                self.game_loop.say(self.narrator.own, Meaning::Yes.of([]), None);
                self.let_bots_play();
                Ok(())
            }
        }
    }

    /// What the person sees, as sentences.
    pub fn observations(&self) -> Vec<String> {
        let (setup, own) = (self.game_loop.setup, self.narrator.own);
        let observation = setup.observation(&self.game_loop.game, own);
        let mut news = Vec::new();
        Beliefs::new(&setup.known_layout).observe(own, &observation, &mut news);
        let others = observation.players.iter().filter(|other| **other != own);
        let others = others.map(|other| format!("{} is here too.", setup.name(*other)));
        news.into_iter().map(|remark| setup.language.plainly(remark)).chain(others).collect()
    }

    /// What the person can do now, in the words that [`Self::act`] takes.
    pub fn choices(&self) -> Vec<String> {
        choices(self.game_loop.setup, &self.game_loop.game, self.narrator.own)
    }

    fn take(&mut self, action: BotAction) -> Result<(), StepRefusal> {
        let own = self.narrator.own;
        if self.is_over() || !self.game_loop.attempt(own, action) {
            return Err(StepRefusal::Impossible);
        }
        self.narrator.request = None;
        if self.narrator.is_on {
            self.game_loop.say(own, action.report(), None);
        }
        self.narrator.look(&mut self.game_loop);
        // A person who reports by hand needs the chance to do so before the bots draw conclusions.
        if self.narrator.is_on {
            self.game_loop.let_all_look(own);
            self.let_bots_play();
        }
        Ok(())
    }

    fn let_bots_play(&mut self) {
        self.game_loop.play_rounds(&mut |game_loop| self.narrator.look(game_loop));
        self.narrator.catch_up(&self.game_loop);
    }
}

fn choices(setup: &GameSetup, game: &PuzzleState, player: usize) -> Vec<String> {
    let steps = game.applicable_steps().into_iter().filter(|step| step.player == player);
    let orders =
        steps.map(|step| BotAction::of(step.action, &setup.known_layout.blank, &setup.known_layout).order());
    orders.map(|order| setup.language.plainly(order)).unique().collect()
}

impl Narrator<'_> {
    /// Reads the lines that have been posted since the last call.
    fn catch_up(&mut self, game_loop: &GameLoop) {
        for line in &game_loop.record.chat[self.lines_read..] {
            let Understanding::Sure(remark) = game_loop.setup.language.understand(&line.text) else {
                continue;
            };
            let Some(remark) = self.beliefs.resolve(remark, line.player) else { continue };
            self.beliefs.note(line.player, remark);
            let is_request = remark.meaning.is_proposal()
                || (BotAction::ordered(remark).is_some() && remark.to == Some(self.own));
            let is_answer = [Meaning::Yes, Meaning::No, Meaning::Cannot].contains(&remark.meaning)
                && line.player == self.own;
            let is_open_order =
                remark.meaning == Meaning::Yes && self.request.and_then(BotAction::ordered).is_some();
            if is_request && line.player != self.own {
                self.request = Some(remark);
            } else if (is_answer && !is_open_order) || remark.meaning == Meaning::Cancel {
                self.request = None;
            }
        }
        self.lines_read = game_loop.record.chat.len();
    }

    fn look(&mut self, game_loop: &mut GameLoop) {
        self.catch_up(game_loop);
        if self.is_on {
            let mut news = Vec::new();
            self.beliefs.observe(
                self.own,
                &game_loop.setup.observation(&game_loop.game, self.own),
                &mut news,
            );
            for remark in news {
                game_loop.say(self.own, remark, None);
            }
            self.lines_read = game_loop.record.chat.len();
        }
    }
}
