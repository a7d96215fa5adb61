//! A person among the bots.

use waysmith_planner::PuzzleState;

use crate::cooperative::chat::{Meaning, Remark, Understanding};
use crate::cooperative::deed::Deed;
use crate::cooperative::mind::Beliefs;
use crate::cooperative::{GameLoop, GameRecord, GameSetup};

/// A game in which one player is a person. After each thing that the person does, the bots go on until they need an answer.
pub struct InteractiveGame<'a> {
    table: GameLoop<'a>,
    voice: Voice<'a>,
}

/// It tells the others what the person does and sees, as a bot would.
struct Voice<'a> {
    own: usize,
    is_on: bool,
    /// What the chat has had so far.
    beliefs: Beliefs<'a>,
    lines_read: usize,
    /// The last proposal or order, if it is still open.
    request: Option<Remark>,
}

/// Why a person's step was not taken.
#[derive(Debug, PartialEq, Eq)]
pub enum StepRefusal {
    /// The words are no order.
    NoDeed,
    /// It cannot be done from here, or not now.
    Impossible,
    /// Nobody has asked for anything.
    NoRequest,
}

impl<'a> InteractiveGame<'a> {
    /// In place of one of the table's bots. With `tells`, the person's deeds and sights are told truly; without, the bots
    /// know only what the person says.
    pub fn new(mut table: GameLoop<'a>, own: usize, tells: bool) -> Self {
        table.bots[own] = None;
        let beliefs = Beliefs::new(&table.setting.known_layout);
        let mut seat =
            Self { table, voice: Voice { own, is_on: tells, beliefs, lines_read: 0, request: None } };
        tells.then(|| seat.table.say(own, Meaning::Hello.of([]), None));
        seat.voice.look(&mut seat.table);
        seat.table.open();
        seat.let_bots_play();
        seat
    }

    /// So far.
    pub fn record(&self) -> &GameRecord {
        &self.table.record
    }

    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        self.table.is_over()
    }

    /// Whether deeds and sights are told from now on.
    pub fn set_telling(&mut self, tells: bool) {
        self.voice.is_on = tells;
    }

    /// A line of chat, true or not.
    pub fn say(&mut self, text: &str) {
        self.table.post(self.voice.own, text.into());
        self.table.let_all_look(self.voice.own);
        self.let_bots_play();
    }

    /// A step, in the words of an order.
    pub fn act(&mut self, text: &str) -> Result<(), StepRefusal> {
        let Understanding::Sure(remark) = self.table.setting.language.understand(text) else {
            return Err(StepRefusal::NoDeed);
        };
        self.take(Deed::ordered(remark).ok_or(StepRefusal::NoDeed)?)
    }

    /// Agrees to what has been proposed, or does what has been ordered.
    pub fn comply(&mut self) -> Result<(), StepRefusal> {
        match Deed::ordered(self.voice.request.ok_or(StepRefusal::NoRequest)?) {
            Some(deed) => self.take(deed),
            None => {
                self.table.say(self.voice.own, Meaning::Yes.of([]), None);
                self.let_bots_play();
                Ok(())
            }
        }
    }

    /// What the person sees, as sentences.
    pub fn sights(&self) -> Vec<String> {
        let (setting, own) = (self.table.setting, self.voice.own);
        let (view, mut news) = (setting.view(&self.table.game, own), Vec::new());
        Beliefs::new(&setting.known_layout).witness(own, &view, &mut news);
        let others = view.players.iter().filter(|other| **other != own);
        let others = others.map(|other| format!("{} is here too.", setting.name(*other)));
        news.into_iter().map(|remark| setting.language.plainly(remark)).chain(others).collect()
    }

    /// What the person can do now, in the words that [`Seat::act`] takes.
    pub fn choices(&self) -> Vec<String> {
        choices(self.table.setting, &self.table.game, self.voice.own)
    }

    fn take(&mut self, deed: Deed) -> Result<(), StepRefusal> {
        let own = self.voice.own;
        (!self.is_over() && self.table.attempt(own, deed)).then_some(()).ok_or(StepRefusal::Impossible)?;
        self.voice.request = None;
        self.voice.is_on.then(|| self.table.say(own, deed.report(), None));
        self.voice.look(&mut self.table);
        // Whoever tells by hand needs a line to do so, before the bots draw conclusions.
        if self.voice.is_on {
            self.table.let_all_look(own);
            self.let_bots_play();
        }
        Ok(())
    }

    fn let_bots_play(&mut self) {
        self.table.go_on(&mut |table| self.voice.look(table));
        self.voice.catch_up(&self.table);
    }
}

fn choices(setting: &GameSetup, game: &PuzzleState, player: usize) -> Vec<String> {
    let steps = game.steps().into_iter().filter(|step| step.player == player);
    let orders =
        steps.map(|step| Deed::of(step.action, &setting.known_layout.blank, &setting.known_layout).order());
    itertools::Itertools::unique(orders.map(|order| setting.language.plainly(order))).collect()
}

impl Voice<'_> {
    fn catch_up(&mut self, table: &GameLoop) {
        for line in &table.record.chat[self.lines_read..] {
            let Understanding::Sure(remark) = table.setting.language.understand(&line.text) else { continue };
            self.beliefs.note(line.player, remark);
            let is_request = remark.meaning.is_proposal()
                || (Deed::ordered(remark).is_some() && remark.to == Some(self.own));
            let is_answer = [Meaning::Yes, Meaning::No, Meaning::Cannot].contains(&remark.meaning)
                && line.player == self.own;
            let is_open_order =
                remark.meaning == Meaning::Yes && self.request.and_then(Deed::ordered).is_some();
            if is_request && line.player != self.own {
                self.request = Some(remark);
            } else if (is_answer && !is_open_order) || remark.meaning == Meaning::Cancel {
                self.request = None;
            }
        }
        self.lines_read = table.record.chat.len();
    }

    fn look(&mut self, table: &mut GameLoop) {
        self.catch_up(table);
        if self.is_on {
            let mut news = Vec::new();
            self.beliefs.witness(self.own, &table.setting.view(&table.game, self.own), &mut news);
            news.into_iter().for_each(|remark| table.say(self.own, remark, None));
            self.lines_read = table.record.chat.len();
        }
    }
}
