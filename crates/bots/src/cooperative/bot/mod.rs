//! One bot. It either leads a plan of its own or follows another's orders, and all that it knows of the
//! others is what they say. This file has what it does on its turn, and `listening` has how it responds to
//! the chat, with its `answers` to questions and the `requests` that only people make.

mod answers;
mod listening;
mod requests;
mod role;

use fastrand::Rng;
use role::{BotRole, Leadership};
use waysmith_planner::RegionId;

use crate::cooperative::action::BotAction;
use crate::cooperative::chat::{Meaning, Remark};
use crate::cooperative::known_layout::KnownLayout;
use crate::cooperative::reasoning::{BeliefChange, Beliefs, Observation, Participants, Strategy};

/// How often bots discard their negative results and test everything again, unless they find a new area in
/// between.
const MAX_RETESTS: u32 = 2;

#[derive(Clone, Copy, Default)]
struct Teammate {
    /// It has said no, and nothing since.
    is_unwilling: bool,
    /// The region that it is exploring on its own.
    exploring: Option<RegionId>,
    /// What its last line may have meant. It has been asked to confirm that.
    unconfirmed: Option<Remark>,
}

pub struct Bot<'a> {
    own: usize,
    beliefs: Beliefs<'a>,
    strategy: Strategy,
    role: BotRole,
    /// The player whom it has been asked to follow from room to room.
    companion: Option<usize>,
    /// By player.
    teammates: Vec<Teammate>,
    /// What it will say on its next turn, each with the remark that it quotes, if any.
    replies: Vec<(Remark, Option<Remark>)>,
    /// How many times everything has been tested again since `visited_at_retest` last grew.
    retests: u32,
    /// How many areas had been visited at the last retest.
    visited_at_retest: usize,
    /// It has said that it is stuck, and nothing has happened since.
    is_stuck: bool,
    random: Rng,
}

impl<'a> Bot<'a> {
    pub fn new(known_layout: &'a KnownLayout, own: usize, random: Rng) -> Self {
        Self {
            own,
            beliefs: Beliefs::new(known_layout),
            strategy: Strategy::default(),
            role: BotRole::Free,
            companion: None,
            teammates: vec![Teammate::default(); known_layout.blank.players.len()],
            replies: Vec::new(),
            retests: 0,
            visited_at_retest: 0,
            is_stuck: false,
            random,
        }
    }

    pub fn take_replies(&mut self) -> Vec<(Remark, Option<Remark>)> {
        std::mem::take(&mut self.replies)
    }

    fn say(&mut self, remark: Remark) {
        self.replies.push((remark, None));
    }

    /// Updates the beliefs from what the bot sees, and returns what the others should be told.
    pub fn look(&mut self, observation: &Observation) -> Vec<Remark> {
        let mut news = Vec::new();
        let change = self.beliefs.observe(self.own, observation, &mut news);
        self.respond_to(change);
        news
    }

    fn respond_to(&mut self, change: BeliefChange) {
        self.is_stuck &= change == BeliefChange::Routine;
        if let BotRole::Leading(lead) = &mut self.role {
            lead.must_replan |= change == BeliefChange::Contradiction;
        }
    }

    /// Takes a turn, and returns the action to try, if any.
    pub fn decide(&mut self) -> Option<BotAction> {
        match &mut self.role {
            BotRole::Following { has_refused: true, leader_insists: false, .. } => None,
            BotRole::Following { leader, queued, leader_insists, has_refused } => {
                let (action, leader) = (*queued.front()?, *leader);
                *has_refused =
                    !*leader_insists && self.beliefs.would_strand(self.own, action, &mut self.random);
                if *has_refused {
                    self.say(Meaning::NoWayBack.of([]).to(leader));
                    return None;
                }
                Some(action)
            }
            BotRole::Leading(_) => self.lead(),
            BotRole::Free if self.is_stuck => None,
            BotRole::Free => {
                self.propose();
                self.lead()
            }
        }
    }

    /// Looks for a plan, and becomes its leader if there is one.
    fn propose(&mut self) {
        let is_willing = |it: &usize| self.beliefs.places[*it].is_some() && !self.teammates[*it].is_unwilling;
        let willing = Vec::from_iter((0..self.teammates.len()).filter(is_willing));
        let claimed = Vec::from_iter(self.teammates.iter().filter_map(|teammate| teammate.exploring));
        let participants = Participants { own: self.own, willing: &willing, claimed: &claimed };
        let Some(plan) = self.strategy.plan(&self.beliefs, &participants, &mut self.random) else {
            if claimed.is_empty() {
                self.give_up(willing.len() == self.teammates.len());
            }
            return;
        };
        self.say(plan.proposal);
        if plan.is_risky {
            self.say(Meaning::Risk.of([]));
        }
        let is_asked = |other: &usize| *other != self.own && plan.proposal.meaning.is_proposal();
        let undecided = willing.into_iter().filter(is_asked).collect();
        self.role = BotRole::Leading(Leadership { plan, undecided, has_ordered: false, must_replan: false });
    }

    fn give_up(&mut self, has_everyone: bool) {
        let visited = self.beliefs.visited_count();
        if has_everyone && (self.retests < MAX_RETESTS || self.visited_at_retest < visited) {
            self.say(Meaning::Doubt.of([]));
            self.beliefs.note(self.own, Meaning::Doubt.of([]));
            self.retest();
        } else {
            self.say(Meaning::Stuck.of([]));
            self.is_stuck = true;
        }
    }

    fn retest(&mut self) {
        let visited = self.beliefs.visited_count();
        self.retests = if visited > self.visited_at_retest { 1 } else { self.retests + 1 };
        self.visited_at_retest = visited;
        self.strategy.start_over();
    }

    fn lead(&mut self) -> Option<BotAction> {
        let BotRole::Leading(lead) = &mut self.role else { return None };
        match lead.plan.steps.front().copied() {
            _ if !lead.undecided.is_empty() && !lead.must_replan => {}
            None => {
                self.strategy.review(&lead.plan, &self.beliefs);
                self.resign(Meaning::Over);
            }
            Some(_) if lead.must_replan => self.resign(Meaning::Cancel),
            Some((player, action)) if player == self.own => return Some(action),
            Some(_) if lead.has_ordered => {}
            Some((player, action)) => {
                lead.has_ordered = true;
                self.say(action.order().to(player));
            }
        }
        None
    }

    /// Drops any role. A leader announces that with `meaning`.
    fn resign(&mut self, meaning: Meaning) {
        if let BotRole::Leading(_) = std::mem::replace(&mut self.role, BotRole::Free) {
            self.say(meaning.of([]));
        }
    }

    /// Records that the chosen action worked, and returns the report of it.
    pub fn has_done(&mut self, action: BotAction) -> Remark {
        if let BotRole::Following { queued, .. } = &mut self.role {
            queued.pop_front();
        }
        self.track_progress(self.own, action);
        let change = self.beliefs.note(self.own, action.report());
        self.respond_to(change);
        action.report()
    }

    /// Records that the chosen action was impossible.
    pub fn has_failed(&mut self, action: BotAction, observation: &Observation) {
        if let BotRole::Following { leader, queued, .. } = &mut self.role {
            let leader = *leader;
            queued.clear();
            for &(door, is_open) in &observation.doors {
                self.say(Meaning::DoorIs.of([door, is_open.into()]));
            }
            self.say(Meaning::Cannot.of([]).to(leader));
        } else {
            self.strategy.ban(action);
            self.resign(Meaning::Cancel);
        }
    }

    /// Follows the progress of the bot's own plan. An action that is not its next step may spoil it.
    fn track_progress(&mut self, player: usize, action: BotAction) {
        self.is_stuck = false;
        let BotRole::Leading(lead) = &mut self.role else { return };
        if lead.plan.steps.front() == Some(&(player, action)) {
            lead.plan.steps.pop_front();
            lead.has_ordered = false;
        } else {
            let has_part = lead.plan.steps.iter().any(|(own, _)| *own == player);
            lead.must_replan |= has_part || !matches!(action, BotAction::Go(_));
        }
    }
}
