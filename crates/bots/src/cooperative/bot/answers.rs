//! How a bot answers questions, from its beliefs.

use itertools::Itertools;

use super::Bot;
use super::role::BotRole;
use crate::cooperative::chat::{Meaning, Remark};
use crate::cooperative::reasoning::{BoxPlace, members};

impl Bot<'_> {
    /// Nothing for a remark that is no question.
    pub(super) fn answer(&self, Remark { meaning, values: [thing, _], .. }: Remark) -> Vec<Remark> {
        let (beliefs, doors) = (&self.beliefs, &self.beliefs.doors);
        let causes_of = |door: usize| members(doors[door].certain(true));
        let answers = match meaning {
            Meaning::AskWhere => Vec::from_iter(beliefs.places[self.own].map(|area| Meaning::At.of([area]))),
            Meaning::AskDoor => Vec::from_iter(self.state_of(thing)),
            Meaning::AskButton => {
                let worked = (0..doors.len()).filter(|door| causes_of(*door).contains(&thing));
                worked.map(|door| Meaning::Works.of([thing, door])).collect()
            }
            Meaning::AskOpener => {
                let buttons = causes_of(thing).filter(|cause| *cause < beliefs.known_layout.buttons);
                buttons.map(|button| Meaning::Works.of([button, thing])).collect()
            }
            Meaning::AskBox => Vec::from_iter(self.place_of(thing)),
            Meaning::AskWeapon if beliefs.inventory[self.own].contains(&thing) => {
                vec![Meaning::Has.of([thing])]
            }
            Meaning::AskWeapon => {
                Vec::from_iter(beliefs.weapons[thing].map(|area| Meaning::WeaponIn.of([thing, area])))
            }
            Meaning::AskButtonPlace => {
                let places = beliefs.buttons.iter().filter(|(button, _)| *button == thing).sorted();
                places.map(|(_, area)| Meaning::ButtonIn.of([thing, *area])).collect()
            }
            Meaning::AskSee => self.surroundings(),
            Meaning::AskHas => self.belongings(),
            Meaning::AskDoing | Meaning::AskPlan => self.activity(meaning == Meaning::AskPlan),
            Meaning::AskHelp => vec![Meaning::Help.of([])],
            Meaning::Thanks => vec![Meaning::Welcome.of([])],
            _ => return Vec::new(),
        };
        if answers.is_empty() { vec![Meaning::Unknown.of([])] } else { answers }
    }

    fn state_of(&self, door: usize) -> Option<Remark> {
        let belief = &self.beliefs.doors[door];
        belief.is_certain().then(|| Meaning::DoorIs.of([door, belief.is_open().into()]))
    }

    /// Whoever carries a box says so themselves.
    fn place_of(&self, box_id: usize) -> Option<Remark> {
        match self.beliefs.boxes[box_id] {
            BoxPlace::In(area) => Some(Meaning::BoxIn.of([box_id, area])),
            BoxPlace::On(plate) => Some(Meaning::BoxOn.of([box_id, plate])),
            BoxPlace::With(player) => (player == self.own).then(|| Meaning::Lifted.of([box_id])),
            BoxPlace::Unknown => None,
        }
    }

    fn surroundings(&self) -> Vec<Remark> {
        let beliefs = &self.beliefs;
        let Some(here) = beliefs.places[self.own] else { return Vec::new() };
        let contents = &beliefs.known_layout.contents[here];
        let boxes = beliefs.boxes.iter().positions(|place| beliefs.is_in_sight(*place, here));
        ([Meaning::At.of([here])].into_iter())
            .chain(contents.doors.iter().filter_map(|door| self.state_of(*door)))
            .chain(contents.buttons.iter().map(|button| Meaning::SeeButton.of([*button])))
            .chain(contents.plates.iter().map(|plate| Meaning::SeePlate.of([*plate])))
            .chain(
                beliefs
                    .weapons
                    .iter()
                    .positions(|area| *area == Some(here))
                    .map(|it| Meaning::SeeWeapon.of([it])),
            )
            .chain(boxes.filter_map(|box_id| self.place_of(box_id)))
            .collect()
    }

    fn belongings(&self) -> Vec<Remark> {
        let at_first = &self.beliefs.known_layout.blank.players[self.own].weapons;
        let taken = self.beliefs.inventory[self.own].iter().filter(|weapon| !at_first.contains(weapon));
        let carried = self.beliefs.boxes.iter().positions(|place| *place == BoxPlace::With(self.own));
        let all =
            taken.map(|weapon| Meaning::Has.of([*weapon])).chain(carried.map(|it| Meaning::Lifted.of([it])));
        all.pad_using(1, |_| Meaning::EmptyHanded.of([])).collect()
    }

    fn activity(&self, with_purpose: bool) -> Vec<Remark> {
        match &self.role {
            BotRole::Leading(lead) => {
                let order = lead
                    .plan
                    .steps
                    .front()
                    .filter(|_| lead.has_ordered)
                    .map(|(player, it)| it.order().to(*player));
                (with_purpose || order.is_none())
                    .then_some(lead.plan.proposal)
                    .into_iter()
                    .chain(order)
                    .collect()
            }
            BotRole::Following { leader, .. } => vec![Meaning::Following.of([]).to(*leader)],
            BotRole::Free => Vec::from_iter(self.is_stuck.then(|| Meaning::Stuck.of([]))),
        }
    }
}
