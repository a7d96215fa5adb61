//! How a bot responds to each line of chat.

use std::collections::VecDeque;

use super::Bot;
use super::role::BotRole;
use crate::cooperative::action::BotAction;
use crate::cooperative::chat::{Meaning, Remark, Understanding};

impl Bot<'_> {
    pub fn hear(&mut self, speaker: usize, line: Understanding) {
        let is_addressed = |to: Option<usize>| to.is_none_or(|to| to == self.own);
        let unconfirmed = self.teammates[speaker].unconfirmed.take();
        match (line, unconfirmed) {
            (Understanding::Sure(Remark { meaning: Meaning::Yes, .. }), Some(meant)) => {
                self.handle(speaker, meant)
            }
            (Understanding::Sure(Remark { meaning: Meaning::No, .. }), Some(_)) => {
                self.say(Meaning::Pardon.of([]).to(speaker))
            }
            (Understanding::Sure(remark), _) => self.handle(speaker, remark),
            (Understanding::Unsure(remark), _) if is_addressed(remark.to) => {
                self.ask_if_meant(speaker, remark)
            }
            (Understanding::None(to), _) if is_addressed(to) => self.say(Meaning::Pardon.of([]).to(speaker)),
            _ => {}
        }
    }

    fn ask_if_meant(&mut self, speaker: usize, remark: Remark) {
        self.teammates[speaker].unconfirmed = Some(remark);
        self.replies.push((Meaning::Confirm.of([]).to(speaker), Some(remark)));
    }

    fn handle(&mut self, speaker: usize, remark: Remark) {
        let is_addressed = remark.to.is_none_or(|to| to == self.own);
        let actor = if BotAction::ordered(remark).is_some() { self.own } else { speaker };
        let Some(remark) =
            self.beliefs.resolve(remark, actor).or_else(|| self.beliefs.resolve(remark, speaker))
        else {
            if is_addressed {
                self.say(Meaning::AskWhich.of([]).to(speaker));
            }
            return;
        };
        if let Some(action) = BotAction::reported(remark)
            && !self.beliefs.is_already_there(speaker, action)
        {
            self.track_progress(speaker, action);
        }
        let change = self.beliefs.note(speaker, remark);
        self.respond_to(change);
        self.update_teammate(speaker, remark);
        if !is_addressed {
            // If another player has asked the speaker to clarify, this bot need not ask too.
            let is_same_question =
                |(own, _): &(Remark, _)| own.to == remark.to && asks_to_clarify(own.meaning);
            if asks_to_clarify(remark.meaning) {
                self.replies.retain(|own| !is_same_question(own));
            }
            return;
        }
        if self.take_request(speaker, remark) {
            return;
        }
        match BotAction::ordered(remark) {
            Some(_) if remark.to.is_none() && self.teammates.len() > 2 => {
                self.say(Meaning::AskWho.of([]).to(speaker))
            }
            Some(action) => self.obey(speaker, action),
            None if remark.meaning.is_proposal() || remark.meaning == Meaning::Wait => {
                self.consider(speaker, remark)
            }
            None => {
                self.react(speaker, remark);
                for answer in self.answer(remark) {
                    self.say(answer);
                }
            }
        }
    }

    fn update_teammate(&mut self, speaker: usize, Remark { meaning, values: [area, _], .. }: Remark) {
        let teammate = &mut self.teammates[speaker];
        let is_unwilling = meaning == Meaning::No || (teammate.is_unwilling && asks_to_clarify(meaning));
        if teammate.is_unwilling != is_unwilling {
            teammate.is_unwilling = is_unwilling;
            self.is_stuck = false;
        }
        match meaning {
            Meaning::Exploring => teammate.exploring = Some(area),
            Meaning::Over | Meaning::Cancel | Meaning::Stuck | Meaning::Yes => teammate.exploring = None,
            _ => {}
        }
    }

    pub(super) fn follow(&mut self, leader: usize, queued: VecDeque<BotAction>) {
        self.resign(Meaning::Cancel);
        self.role = BotRole::Following { leader, queued, leader_insists: false, has_refused: false };
    }

    pub(super) fn follows_other_than(&self, speaker: usize) -> bool {
        matches!(self.role, BotRole::Following { leader, .. } if leader != speaker)
    }

    /// Answers a proposal or a request to wait. Anyone may stop the bot, but it does not abandon a plan that
    /// is under way for a new proposal.
    fn consider(&mut self, speaker: usize, remark: Remark) {
        let is_under_way =
            matches!(&self.role, BotRole::Leading(lead) if lead.undecided.is_empty() && !lead.has_ordered);
        if remark.meaning != Meaning::Wait && (is_under_way || self.follows_other_than(speaker)) {
            self.say(Meaning::No.of([]).to(speaker));
            return;
        }
        self.follow(speaker, VecDeque::new());
        self.say(Meaning::Yes.of([]));
    }

    pub(super) fn obey(&mut self, speaker: usize, action: BotAction) {
        if self.follows_other_than(speaker) {
            self.say(Meaning::No.of([]).to(speaker));
            return;
        }
        let queued = self.beliefs.actions_for(self.own, action, &mut self.random);
        match queued.as_deref() {
            None => self.say(Meaning::Cannot.of([]).to(speaker)),
            Some([]) => self.say(action.report()),
            Some(_) => {}
        }
        self.follow(speaker, queued.unwrap_or_default().into());
    }

    fn react(&mut self, speaker: usize, remark: Remark) {
        let ordered = match &self.role {
            BotRole::Leading(lead) => {
                lead.plan.steps.front().filter(|(player, _)| lead.has_ordered && *player == speaker)
            }
            _ => None,
        };
        let ordered = ordered.map(|(_, action)| *action);
        match (remark.meaning, &mut self.role, ordered) {
            (Meaning::Doubt, ..) => self.retest(),
            (Meaning::Yes, BotRole::Leading(lead), _) => lead.undecided.retain(|other| *other != speaker),
            (Meaning::No | Meaning::WillPress, BotRole::Leading(lead), _) => {
                lead.must_replan |=
                    remark.meaning == Meaning::No || ordered != Some(BotAction::Press(remark.values[0]));
            }
            (Meaning::NoWayBack, BotRole::Leading(lead), Some(_)) if lead.plan.is_risky => {
                self.say(Meaning::Insist.of([]).to(speaker));
            }
            (Meaning::Cannot | Meaning::NoWayBack, BotRole::Leading(lead), Some(action)) => {
                lead.must_replan = true;
                self.strategy.ban(action);
            }
            // "Done" may refer to an earlier order, which has been accounted for already.
            (Meaning::Done, _, Some(action)) => self.ask_if_meant(speaker, action.report()),
            (Meaning::Insist, BotRole::Following { leader, leader_insists, .. }, _) => {
                *leader_insists |= *leader == speaker
            }
            (Meaning::Over | Meaning::Cancel | Meaning::Stuck, BotRole::Following { leader, .. }, _)
                if *leader == speaker =>
            {
                self.role = BotRole::Free;
                self.is_stuck = false;
            }
            _ => {}
        }
    }
}

/// Whether it asks a speaker to clarify a line.
const fn asks_to_clarify(meaning: Meaning) -> bool {
    matches!(meaning, Meaning::Pardon | Meaning::Confirm | Meaning::AskWho | Meaning::AskWhich)
}
