//! What a player sees, and which of that is worth telling.

use waysmith_planner::RegionId;

use super::beliefs::{Beliefs, Impact, Whereabouts};
use super::door_belief::each;
use crate::cooperative::chat::{Meaning, Remark};

/// All that a player perceives, beside the atlas's sights of the region.
pub struct View {
    pub region: RegionId,
    /// Each with whether it is open.
    pub doors: Vec<(usize, bool)>,
    pub boxes: Vec<(usize, Whereabouts)>,
    pub weapons: Vec<usize>,
    /// Its own weapons.
    pub arms: Vec<usize>,
    /// Those in the region, itself included.
    pub players: Vec<usize>,
}

impl Beliefs<'_> {
    /// Believes its eyes, and adds what the others cannot know to `news`.
    pub fn witness(&mut self, player: usize, view: &View, news: &mut Vec<Remark>) -> Impact {
        let mut impact = Impact::Usual;
        let mut tell = |beliefs: &mut Self, remark: Remark, is_news: bool| {
            impact = impact.max(beliefs.note(player, remark));
            news.extend(is_news.then_some(remark));
        };
        let here = view.region;
        if self.places[player] != Some(here) {
            tell(self, Meaning::At.of([here]), true);
        }
        for &(door, is_open) in &view.doors {
            let door_belief = &self.doors[door];
            let (is_news, known) =
                (!door_belief.is_certain() || door_belief.is_open() != is_open, door_belief.certain(true));
            tell(self, Meaning::DoorIs.of([door, is_open.into()]), is_news);
            for button in
                each(self.doors[door].certain(true) & !known).filter(|it| *it < self.known_layout.buttons)
            {
                tell(self, Meaning::Works.of([button, door]), true);
            }
        }
        self.other_news(player, view).into_iter().for_each(|remark| tell(self, remark, true));
        impact.max(self.meet(view, news))
    }

    fn other_news(&self, player: usize, view: &View) -> Vec<Remark> {
        let (here, mut news) = (view.region, Vec::new());
        let sights = &self.known_layout.sights[here];
        let mut add = |meaning: Meaning, things: &[usize], is_new: &dyn Fn(usize) -> bool| {
            news.extend(things.iter().filter(|thing| is_new(**thing)).map(|thing| meaning.of([*thing])));
        };
        add(Meaning::SeeWay, &sights.ways, &|other| !self.has_way(here, other));
        add(Meaning::SeeButton, &sights.buttons, &|button| !self.buttons.contains(&(button, here)));
        add(Meaning::SeePlate, &sights.plates, &|plate| !self.plates.contains(&(plate, here)));
        add(Meaning::SeeWeapon, &view.weapons, &|weapon| self.weapons[weapon] != Some(here));
        add(Meaning::Has, &view.arms, &|weapon| !self.arms[player].contains(&weapon));
        let is_gone = |weapon: &usize| self.weapons[*weapon] == Some(here) && !view.weapons.contains(weapon);
        news.extend((0..self.weapons.len()).filter(is_gone).map(|weapon| Meaning::SeeNoWeapon.of([weapon])));
        for (load, believed) in self.boxes.iter().enumerate() {
            news.extend(match view.boxes.iter().find(|(seen, _)| *seen == load).map(|(_, place)| *place) {
                Some(place) if place == *believed => None,
                Some(Whereabouts::In(region)) => Some(Meaning::BoxIn.of([load, region])),
                Some(Whereabouts::On(plate)) => Some(Meaning::BoxOn.of([load, plate])),
                Some(Whereabouts::With(bearer)) => (bearer == player).then(|| Meaning::Lifted.of([load])),
                _ => self.is_in_sight(*believed, here).then(|| Meaning::SeeNoBox.of([load])),
            });
        }
        news
    }

    /// Whoever is not where they said is asked.
    fn meet(&mut self, view: &View, news: &mut Vec<Remark>) -> Impact {
        let mut impact = Impact::Usual;
        for (other, place) in self.places.iter_mut().enumerate() {
            let is_here = view.players.contains(&other);
            if place.is_some() && is_here != (*place == Some(view.region)) {
                (*place, impact) = (is_here.then_some(view.region), Impact::Surprise);
                news.extend((!is_here).then(|| Meaning::AskWhere.of([]).to(other)));
                self.revision += 1;
            }
        }
        impact
    }
}
