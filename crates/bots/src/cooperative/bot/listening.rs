//! What a bot makes of each line.

use std::collections::VecDeque;

use super::{Bot, Role};
use crate::cooperative::chat::{Meaning, Remark, Understanding};
use crate::cooperative::deed::Deed;
use crate::cooperative::mind::each;

impl Bot<'_> {
    pub fn hear(&mut self, speaker: usize, line: Understanding) {
        let is_for_it = |to: Option<usize>| to.is_none_or(|to| to == self.own);
        let unconfirmed = self.fellows[speaker].unconfirmed.take();
        match (line, unconfirmed) {
            (Understanding::Sure(Remark { meaning: Meaning::Yes, .. }), Some(meant)) => {
                self.heed(speaker, meant)
            }
            (Understanding::Sure(Remark { meaning: Meaning::No, .. }), Some(_)) => {
                self.say(Meaning::Pardon.of([]).to(speaker))
            }
            (Understanding::Sure(remark), _) => self.heed(speaker, remark),
            (Understanding::Unsure(remark), _) if is_for_it(remark.to) => self.ask_if_meant(speaker, remark),
            (Understanding::None(to), _) if is_for_it(to) => self.say(Meaning::Pardon.of([]).to(speaker)),
            _ => {}
        }
    }

    fn ask_if_meant(&mut self, speaker: usize, remark: Remark) {
        self.fellows[speaker].unconfirmed = Some(remark);
        self.replies.push((Meaning::Confirm.of([]).to(speaker), Some(remark)));
    }

    fn heed(&mut self, speaker: usize, remark: Remark) {
        let is_where_it_was =
            |deed: &Deed| matches!(deed, Deed::Go(to) if self.beliefs.places[speaker] == Some(*to));
        Deed::reported(remark)
            .filter(|deed| !is_where_it_was(deed))
            .into_iter()
            .for_each(|deed| self.notice(speaker, deed));
        let impact = self.beliefs.note(speaker, remark);
        self.feel(impact);
        self.keep_track_of(speaker, remark);
        if remark.to.is_some_and(|to| to != self.own) {
            // One question is enough.
            let is_same_question = |(own, _): &(Remark, _)| own.to == remark.to && is_query(own.meaning);
            return self.replies.retain(|own| !(is_query(remark.meaning) && is_same_question(own)));
        }
        match Deed::ordered(remark) {
            Some(_) if remark.to.is_none() && self.fellows.len() > 2 => {
                self.say(Meaning::AskWho.of([]).to(speaker))
            }
            Some(deed) => self.obey(speaker, deed),
            None if remark.meaning.is_proposal() || remark.meaning == Meaning::Wait => {
                self.consider(speaker, remark)
            }
            None => {
                self.react(speaker, remark);
                self.answer(remark).into_iter().for_each(|answer| self.say(answer));
            }
        }
    }

    fn keep_track_of(&mut self, speaker: usize, Remark { meaning, values: [area, _], .. }: Remark) {
        let fellow = &mut self.fellows[speaker];
        let is_unwilling = meaning == Meaning::No || (fellow.is_unwilling && is_query(meaning));
        self.is_stuck &= std::mem::replace(&mut fellow.is_unwilling, is_unwilling) == is_unwilling;
        match meaning {
            Meaning::Exploring => fellow.bound_for = Some(area),
            Meaning::Over | Meaning::Cancel | Meaning::Stuck | Meaning::Yes => fellow.bound_for = None,
            _ => {}
        }
    }

    fn follow(&mut self, leader: usize, errand: VecDeque<Deed>) {
        self.resign(Meaning::Cancel);
        self.role = Role::Following { leader, errand, is_urged: false, has_balked: false };
    }

    fn is_bound_to_other_than(&self, speaker: usize) -> bool {
        matches!(self.role, Role::Following { leader, .. } if leader != speaker)
    }

    /// Anyone may stop it. For a proposal, it does not leave a plan that is under way.
    fn consider(&mut self, speaker: usize, remark: Remark) {
        let is_under_way =
            matches!(&self.role, Role::Leading(lead) if lead.undecided.is_empty() && !lead.has_ordered);
        if remark.meaning != Meaning::Wait && (is_under_way || self.is_bound_to_other_than(speaker)) {
            return self.say(Meaning::No.of([]).to(speaker));
        }
        self.follow(speaker, VecDeque::new());
        self.say(Meaning::Yes.of([]));
    }

    fn obey(&mut self, speaker: usize, deed: Deed) {
        if self.is_bound_to_other_than(speaker) {
            return self.say(Meaning::No.of([]).to(speaker));
        }
        let errand = self.beliefs.errand(self.own, deed, &mut self.random);
        match errand.as_deref() {
            None => self.say(Meaning::Cannot.of([]).to(speaker)),
            Some([]) => self.say(deed.report()),
            Some(_) => {}
        }
        self.follow(speaker, errand.unwrap_or_default().into());
    }

    fn react(&mut self, speaker: usize, remark: Remark) {
        let ordered = match &self.role {
            Role::Leading(lead) => {
                lead.plan.steps.front().filter(|(player, _)| lead.has_ordered && *player == speaker)
            }
            _ => None,
        };
        let ordered = ordered.map(|(_, deed)| *deed);
        match (remark.meaning, &mut self.role, ordered) {
            (Meaning::Doubt, ..) => self.doubt(),
            (Meaning::Yes, Role::Leading(lead), _) => lead.undecided.retain(|other| *other != speaker),
            (Meaning::No | Meaning::WillPress, Role::Leading(lead), _) => {
                lead.is_upset |=
                    remark.meaning == Meaning::No || ordered != Some(Deed::Press(remark.values[0]));
            }
            (Meaning::NoWayBack, Role::Leading(lead), Some(_)) if lead.plan.is_daring => {
                self.say(Meaning::Insist.of([]).to(speaker));
            }
            (Meaning::Cannot | Meaning::NoWayBack, Role::Leading(lead), Some(deed)) => {
                lead.is_upset = true;
                self.strategy.ban(deed);
            }
            // It may be about an earlier order, which was noticed already.
            (Meaning::Done, _, Some(deed)) => self.ask_if_meant(speaker, deed.report()),
            (Meaning::Insist, Role::Following { leader, is_urged, .. }, _) => *is_urged |= *leader == speaker,
            (Meaning::Over | Meaning::Cancel | Meaning::Stuck, Role::Following { leader, .. }, _)
                if *leader == speaker =>
            {
                (self.role, self.is_stuck) = (Role::Free, false);
            }
            _ => {}
        }
    }

    fn answer(&self, Remark { meaning, values: [thing, _], .. }: Remark) -> Vec<Remark> {
        let doors = &self.beliefs.doors;
        let answers = match (meaning, &self.role) {
            (Meaning::AskWhere, _) => {
                Vec::from_iter(self.beliefs.places[self.own].map(|area| Meaning::At.of([area])))
            }
            (Meaning::AskDoor, _) => Vec::from_iter(
                doors[thing].is_certain().then(|| Meaning::DoorIs.of([thing, doors[thing].is_open().into()])),
            ),
            (Meaning::AskButton, _) => {
                let worked =
                    (0..doors.len()).filter(|door| each(doors[*door].certain(true)).any(|it| it == thing));
                worked.map(|door| Meaning::Works.of([thing, door])).collect()
            }
            (Meaning::AskDoing, Role::Leading(lead)) => {
                match lead.plan.steps.front().filter(|_| lead.has_ordered) {
                    Some((player, deed)) => vec![deed.order().to(*player)],
                    None => vec![lead.plan.proposal],
                }
            }
            (Meaning::AskDoing, Role::Following { leader, .. }) => {
                vec![Meaning::Following.of([]).to(*leader)]
            }
            (Meaning::AskDoing, Role::Free) if self.is_stuck => vec![Meaning::Stuck.of([])],
            (Meaning::AskDoing, Role::Free) => Vec::new(),
            _ => return Vec::new(),
        };
        if answers.is_empty() { vec![Meaning::Unknown.of([])] } else { answers }
    }
}

/// One that asks about a line.
const fn is_query(meaning: Meaning) -> bool {
    matches!(meaning, Meaning::Pardon | Meaning::Confirm | Meaning::AskWho)
}
