//! What a player sees, and which of that is worth telling.

use waysmith_planner::RegionId;

use super::beliefs::{BeliefChange, Beliefs, BoxPlace};
use super::door_belief::members;
use crate::cooperative::chat::{Meaning, Remark};

/// What a player sees at one moment, besides the fixed things that the known layout lists for the region.
pub struct Observation {
    pub region: RegionId,
    /// Each door in sight, with whether it is open.
    pub doors: Vec<(usize, bool)>,
    pub boxes: Vec<(usize, BoxPlace)>,
    pub weapons: Vec<usize>,
    /// The player's own weapons.
    pub inventory: Vec<usize>,
    /// The players in the region, this one included.
    pub players: Vec<usize>,
}

impl Beliefs<'_> {
    /// Updates the beliefs from what `player` sees, and adds to `news` what the others cannot know.
    pub fn observe(
        &mut self,
        player: usize,
        observation: &Observation,
        news: &mut Vec<Remark>,
    ) -> BeliefChange {
        let mut change = BeliefChange::Routine;
        let mut tell = |beliefs: &mut Self, remark: Remark, is_news: bool| {
            change = change.max(beliefs.note(player, remark));
            if is_news {
                news.push(remark);
            }
        };
        let here = observation.region;
        if self.places[player] != Some(here) {
            tell(self, Meaning::At.of([here]), true);
        }
        for &(door, is_open) in &observation.doors {
            let door_belief = &self.doors[door];
            let is_news = !door_belief.is_certain() || door_belief.is_open() != is_open;
            let known = door_belief.certain(true);
            tell(self, Meaning::DoorIs.of([door, is_open.into()]), is_news);
            for button in
                members(self.doors[door].certain(true) & !known).filter(|it| *it < self.known_layout.buttons)
            {
                tell(self, Meaning::Works.of([button, door]), true);
            }
        }
        for remark in self.news_of_things(player, observation) {
            tell(self, remark, true);
        }
        change.max(self.check_positions(observation, news))
    }

    fn news_of_things(&self, player: usize, observation: &Observation) -> Vec<Remark> {
        let here = observation.region;
        let mut news = Vec::new();
        let contents = &self.known_layout.contents[here];
        let mut add = |meaning: Meaning, things: &[usize], is_new: &dyn Fn(usize) -> bool| {
            news.extend(things.iter().filter(|thing| is_new(**thing)).map(|thing| meaning.of([*thing])));
        };
        add(Meaning::SeeWay, &contents.neighbours, &|other| !self.are_connected(here, other));
        add(Meaning::SeeButton, &contents.buttons, &|button| !self.buttons.contains(&(button, here)));
        add(Meaning::SeePlate, &contents.plates, &|plate| !self.plates.contains(&(plate, here)));
        add(Meaning::SeeWeapon, &observation.weapons, &|weapon| self.weapons[weapon] != Some(here));
        add(Meaning::Has, &observation.inventory, &|weapon| !self.inventory[player].contains(&weapon));
        let is_gone =
            |weapon: &usize| self.weapons[*weapon] == Some(here) && !observation.weapons.contains(weapon);
        news.extend((0..self.weapons.len()).filter(is_gone).map(|weapon| Meaning::SeeNoWeapon.of([weapon])));
        for (load, believed) in self.boxes.iter().enumerate() {
            news.extend(
                match observation.boxes.iter().find(|(seen, _)| *seen == load).map(|(_, place)| *place) {
                    Some(place) if place == *believed => None,
                    Some(BoxPlace::In(region)) => Some(Meaning::BoxIn.of([load, region])),
                    Some(BoxPlace::On(plate)) => Some(Meaning::BoxOn.of([load, plate])),
                    Some(BoxPlace::With(carrier)) => (carrier == player).then(|| Meaning::Lifted.of([load])),
                    _ => self.is_in_sight(*believed, here).then(|| Meaning::SeeNoBox.of([load])),
                },
            );
        }
        news
    }

    /// Checks the other players' believed positions. One who should be here and is not is asked where they
    /// are.
    fn check_positions(&mut self, observation: &Observation, news: &mut Vec<Remark>) -> BeliefChange {
        let mut change = BeliefChange::Routine;
        for (other, place) in self.places.iter_mut().enumerate() {
            let is_here = observation.players.contains(&other);
            if place.is_some() && is_here != (*place == Some(observation.region)) {
                *place = is_here.then_some(observation.region);
                change = BeliefChange::Contradiction;
                if !is_here {
                    news.push(Meaning::AskWhere.of([]).to(other));
                }
                self.revision += 1;
            }
        }
        change
    }
}
