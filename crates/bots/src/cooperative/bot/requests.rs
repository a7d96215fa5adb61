//! The requests that only people make, which a bot has to turn into orders first.

use std::collections::VecDeque;

use itertools::Itertools;

use super::Bot;
use super::role::BotRole;
use crate::cooperative::action::BotAction;
use crate::cooperative::chat::{Meaning, Remark};
use crate::cooperative::reasoning::members;

impl Bot<'_> {
    /// Returns whether the remark was such a request. It also keeps up with a companion.
    pub(super) fn take_request(&mut self, speaker: usize, remark: Remark) -> bool {
        let (meaning, thing) = (remark.meaning, remark.values[0]);
        if let Some(action) = BotAction::ordered(remark) {
            self.strategy.forbidden.retain(|other| *other != action);
        }
        let is_for_one = matches!(meaning, Meaning::StandOn | Meaning::Open);
        if self.companion == Some(speaker) {
            if let Some(area) = BotAction::reported(remark).and_then(BotAction::destination) {
                let walk = self.beliefs.actions_for(self.own, BotAction::Go(area), &mut self.random);
                self.follow(speaker, walk.unwrap_or_default().into());
            } else if is_for_one
                || BotAction::ordered(remark).is_some()
                || matches!(meaning, Meaning::Wait | Meaning::Over | Meaning::Cancel | Meaning::Come)
            {
                self.companion = None;
            }
        }
        if is_for_one && remark.to.is_none() && self.teammates.len() > 2 {
            self.say(Meaning::AskWho.of([]).to(speaker));
            return true;
        }
        let action = match meaning {
            Meaning::Follow | Meaning::Come => {
                self.beliefs.places[speaker].map(BotAction::Go).ok_or(Meaning::AskWhere)
            }
            Meaning::StandOn => self.way_onto_plate(),
            Meaning::StepOff => self.way_off_plate(),
            Meaning::Open => self.way_to_open(thing),
            Meaning::DoNotPress => {
                self.keep_from(BotAction::Press(thing));
                return true;
            }
            _ => return false,
        };
        if meaning == Meaning::Follow && !self.follows_other_than(speaker) {
            self.companion = Some(speaker);
            self.say(Meaning::Yes.of([]));
        }
        match action {
            Ok(action) => self.obey(speaker, action),
            Err(Meaning::DoorIs) => self.say(Meaning::DoorIs.of([thing, 1])),
            Err(answer) => self.say(answer.of([]).to(speaker)),
        }
        true
    }

    fn way_onto_plate(&self) -> Result<BotAction, Meaning> {
        let layout = self.beliefs.known_layout;
        let known = layout
            .blank
            .passages
            .iter()
            .filter(|it| layout.contents[it.to].is_plate && self.beliefs.knows_of(it));
        let here = known.clone().filter(|passage| Some(passage.from) == self.beliefs.places[self.own]);
        match here
            .map(|it| it.to)
            .unique()
            .exactly_one()
            .or_else(|_| known.map(|it| it.to).unique().exactly_one())
        {
            Ok(plate) => Ok(BotAction::Go(plate)),
            Err(mut plates) => Err(if plates.next().is_some() { Meaning::AskWhich } else { Meaning::Cannot }),
        }
    }

    fn way_off_plate(&self) -> Result<BotAction, Meaning> {
        let layout = self.beliefs.known_layout;
        let here = self.beliefs.places[self.own].filter(|here| layout.contents[*here].is_plate);
        let way = layout
            .blank
            .passages
            .iter()
            .find(|it| Some(it.from) == here && it.to != it.from && it.timed_run.is_none());
        way.map(|passage| BotAction::through(passage, layout)).ok_or(Meaning::Cannot)
    }

    fn way_to_open(&self, door: usize) -> Result<BotAction, Meaning> {
        let belief = &self.beliefs.doors[door];
        if belief.is_certain() && belief.is_open() {
            return Err(Meaning::DoorIs);
        }
        let mut openers = members(belief.certain(true) & !belief.setters(false));
        openers
            .find(|cause| *cause < self.beliefs.known_layout.buttons)
            .map(BotAction::Press)
            .ok_or(Meaning::Unknown)
    }

    fn keep_from(&mut self, action: BotAction) {
        self.strategy.forbidden.push(action);
        match &mut self.role {
            BotRole::Leading(lead) => {
                lead.must_replan |= lead.plan.steps.iter().any(|(_, own)| *own == action)
            }
            BotRole::Following { queued, .. } if queued.contains(&action) => *queued = VecDeque::new(),
            BotRole::Following { .. } | BotRole::Free => {}
        }
        self.say(Meaning::Yes.of([]));
    }
}
