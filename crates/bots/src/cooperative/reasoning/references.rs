//! Telling which thing is meant by "the box" or "it".

use itertools::Itertools;

use super::beliefs::{Beliefs, BoxPlace};
use crate::cooperative::chat::{Remark, Slot, UNSPECIFIED};

impl Beliefs<'_> {
    /// Fills in each thing that a remark leaves open: the only one of its kind that is known, or else the only one
    /// where `player` is. Returns `None` if there is no such.
    pub fn resolve(&self, mut remark: Remark, player: usize) -> Option<Remark> {
        for (value, slot) in
            remark.values.iter_mut().zip(remark.meaning.slots()).filter(|(it, _)| **it == UNSPECIFIED)
        {
            let known = self.known_things(*slot, player);
            let near = known.iter().filter(|(_, is_near)| *is_near).map(|(thing, _)| *thing).unique();
            *value = near
                .exactly_one()
                .or_else(|_| known.iter().map(|(thing, _)| *thing).unique().exactly_one())
                .ok()?;
        }
        Some(remark)
    }

    /// Each with whether it is where the player is.
    fn known_things(&self, slot: Slot, player: usize) -> Vec<(usize, bool)> {
        let here = self.places[player];
        let by_region = |(thing, region): &(usize, usize)| (*thing, Some(*region) == here);
        match slot {
            Slot::Button => self.buttons.iter().map(by_region).collect(),
            Slot::Plate => self.plates.iter().map(by_region).collect(),
            Slot::Weapon => self
                .weapons
                .iter()
                .enumerate()
                .filter_map(|(it, region)| Some(by_region(&(it, (*region)?))))
                .collect(),
            Slot::Box => {
                let carries = self.boxes.contains(&BoxPlace::With(player));
                let is_near = |place: BoxPlace| {
                    if carries {
                        place == BoxPlace::With(player)
                    } else {
                        here.is_some_and(|here| self.is_in_sight(place, here))
                    }
                };
                self.boxes.iter().map(|place| is_near(*place)).enumerate().collect()
            }
            Slot::Door => {
                let is_near =
                    |door| here.is_some_and(|here| self.known_layout.contents[here].doors.contains(&door));
                self.doors
                    .iter()
                    .positions(|door| door.is_known())
                    .map(|door| (door, is_near(door)))
                    .collect()
            }
            Slot::Player | Slot::State | Slot::Trigger | Slot::Area | Slot::Quote => Vec::new(),
        }
    }
}
