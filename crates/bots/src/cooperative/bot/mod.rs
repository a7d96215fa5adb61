//! A bot: it leads a plan of its own or follows another's, and all that it knows of the others is what they say.

mod listening;

use std::collections::VecDeque;

use fastrand::Rng;
use waysmith_planner::RegionId;

use crate::cooperative::chat::{Meaning, Remark};
use crate::cooperative::deed::Deed;
use crate::cooperative::known_layout::KnownLayout;
use crate::cooperative::mind::{Beliefs, Company, Impact, Plan, Strategy, View};

/// How often bots look at everything again, with no new area in between.
const MOST_DOUBTS: u32 = 2;

enum Role {
    Free,
    Leading(Lead),
    Following {
        leader: usize,
        errand: VecDeque<Deed>,
        /// The leader knows that there may be no way back.
        is_urged: bool,
        /// What the errand comes to has been refused for that reason.
        has_balked: bool,
    },
}

struct Lead {
    plan: Plan,
    /// Those who have yet to agree.
    undecided: Vec<usize>,
    /// The next step has been ordered.
    has_ordered: bool,
    /// Something has happened that the plan did not foresee.
    is_upset: bool,
}

#[derive(Clone, Copy, Default)]
struct Fellow {
    /// It has said no, and nothing since.
    is_unwilling: bool,
    /// Where it is going on its own.
    bound_for: Option<RegionId>,
    /// What it may have meant. It has been asked.
    unconfirmed: Option<Remark>,
}

pub struct Bot<'a> {
    own: usize,
    pub beliefs: Beliefs<'a>,
    strategy: Strategy,
    role: Role,
    /// By player.
    fellows: Vec<Fellow>,
    /// What it says at its next turn, each with what that quotes.
    pub replies: Vec<(Remark, Option<Remark>)>,
    /// The doubts so far, and how many areas were known at the last.
    doubts: (u32, usize),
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
            role: Role::Free,
            fellows: vec![Fellow::default(); known_layout.blank.players.len()],
            replies: Vec::new(),
            doubts: (0, 0),
            is_stuck: false,
            random,
        }
    }

    fn say(&mut self, remark: Remark) {
        self.replies.push((remark, None));
    }

    /// Returns what the others should know of it.
    pub fn look(&mut self, view: &View) -> Vec<Remark> {
        let mut news = Vec::new();
        let impact = self.beliefs.witness(self.own, view, &mut news);
        self.feel(impact);
        news
    }

    fn feel(&mut self, impact: Impact) {
        self.is_stuck &= impact == Impact::Usual;
        if let Role::Leading(lead) = &mut self.role {
            lead.is_upset |= impact == Impact::Surprise;
        }
    }

    /// Its turn.
    pub fn decide(&mut self) -> Option<Deed> {
        match &mut self.role {
            Role::Following { has_balked: true, is_urged: false, .. } => None,
            Role::Following { leader, errand, is_urged, has_balked } => {
                let (deed, leader) = (*errand.front()?, *leader);
                *has_balked = !*is_urged && self.beliefs.strands(self.own, deed, &mut self.random);
                if *has_balked {
                    self.say(Meaning::NoWayBack.of([]).to(leader));
                    return None;
                }
                Some(deed)
            }
            Role::Leading(_) => self.lead(),
            Role::Free if self.is_stuck => None,
            Role::Free => self.propose().and_then(|()| self.lead()),
        }
    }

    fn propose(&mut self) -> Option<()> {
        let is_willing = |it: &usize| self.beliefs.places[*it].is_some() && !self.fellows[*it].is_unwilling;
        let willing = Vec::from_iter((0..self.fellows.len()).filter(is_willing));
        let claimed = Vec::from_iter(self.fellows.iter().filter_map(|fellow| fellow.bound_for));
        let company = Company { own: self.own, willing: &willing, claimed: &claimed };
        let Some(plan) = self.strategy.plan(&self.beliefs, &company, &mut self.random) else {
            if claimed.is_empty() {
                self.give_up(willing.len() == self.fellows.len());
            }
            return None;
        };
        self.say(plan.proposal);
        plan.is_daring.then(|| self.say(Meaning::Risk.of([])));
        let is_asked = |other: &usize| *other != self.own && plan.proposal.meaning.is_proposal();
        let undecided = willing.into_iter().filter(is_asked).collect();
        self.role = Role::Leading(Lead { plan, undecided, has_ordered: false, is_upset: false });
        Some(())
    }

    fn give_up(&mut self, has_everyone: bool) {
        let visited = self.beliefs.is_visited.iter().filter(|it| **it).count();
        if has_everyone && (self.doubts.0 < MOST_DOUBTS || self.doubts.1 < visited) {
            self.say(Meaning::Doubt.of([]));
            self.beliefs.note(self.own, Meaning::Doubt.of([]));
            self.doubt();
        } else {
            self.say(Meaning::Stuck.of([]));
            self.is_stuck = true;
        }
    }

    fn doubt(&mut self) {
        let visited = self.beliefs.is_visited.iter().filter(|it| **it).count();
        self.doubts = (if visited > self.doubts.1 { 1 } else { self.doubts.0 + 1 }, visited);
        self.strategy = Strategy::default();
    }

    fn lead(&mut self) -> Option<Deed> {
        let Role::Leading(lead) = &mut self.role else { return None };
        match lead.plan.steps.front().copied() {
            _ if !lead.undecided.is_empty() && !lead.is_upset => {}
            None => {
                self.strategy.review(&lead.plan, &self.beliefs);
                self.resign(Meaning::Over);
            }
            Some(_) if lead.is_upset => self.resign(Meaning::Cancel),
            Some((player, deed)) if player == self.own => return Some(deed),
            Some(_) if lead.has_ordered => {}
            Some((player, deed)) => {
                lead.has_ordered = true;
                self.say(deed.order().to(player));
            }
        }
        None
    }

    fn resign(&mut self, meaning: Meaning) {
        if let Role::Leading(_) = std::mem::replace(&mut self.role, Role::Free) {
            self.say(meaning.of([]));
        }
    }

    /// After the deed that it decided on. Returns what it says of that.
    pub fn has_done(&mut self, deed: Deed) -> Remark {
        if let Role::Following { errand, .. } = &mut self.role {
            errand.pop_front();
        }
        self.notice(self.own, deed);
        let impact = self.beliefs.note(self.own, deed.report());
        self.feel(impact);
        deed.report()
    }

    /// When that deed has turned out to be impossible.
    pub fn has_failed(&mut self, deed: Deed, view: &View) {
        if let Role::Following { leader, errand, .. } = &mut self.role {
            let leader = *leader;
            errand.clear();
            view.doors
                .iter()
                .for_each(|(door, is_open)| self.say(Meaning::DoorIs.of([*door, (*is_open).into()])));
            self.say(Meaning::Cannot.of([]).to(leader));
        } else {
            self.strategy.ban(deed);
            self.resign(Meaning::Cancel);
        }
    }

    /// A step that was ordered needs no word that it is done. Any other may spoil the plan.
    fn notice(&mut self, player: usize, deed: Deed) {
        self.is_stuck = false;
        let Role::Leading(lead) = &mut self.role else { return };
        if lead.plan.steps.front() == Some(&(player, deed)) {
            lead.plan.steps.pop_front();
            lead.has_ordered = false;
        } else {
            let has_part = lead.plan.steps.iter().any(|(own, _)| *own == player);
            lead.is_upset |= has_part || !matches!(deed, Deed::Go(_));
        }
    }
}
