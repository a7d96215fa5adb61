//! Where players, boxes and weapons are. A state is a placement together with the values of the variables.

use crate::model::{Fact, RegionId, TimedRun, Tools};

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct PuzzlePlacement {
    pub players: Vec<PlayerPlacement>,
    pub boxes: Vec<BoxPlacement>,
    /// For each weapon, whether it can still be picked up.
    pub weapons: Vec<bool>,
}

impl PuzzlePlacement {
    /// For each of some regions another player who stands in it with empty hands, if there are enough.
    pub fn partners(&self, player: usize, regions: impl Iterator<Item = RegionId>) -> Option<Vec<usize>> {
        let mut partners = Vec::new();
        for region in regions {
            let is_ready = |(other, own): &(usize, &PlayerPlacement)| {
                own.region as RegionId == region
                    && own.carries.is_none()
                    && *other != player
                    && !partners.contains(other)
            };
            let (partner, _) = self.players.iter().enumerate().find(is_ready)?;
            partners.push(partner);
        }
        Some(partners)
    }

    pub fn satisfies(&self, fact: Fact) -> bool {
        match fact {
            Fact::At(player, region) => self.players[player].region as RegionId == region,
            Fact::BoxAt(box_id, region) => self.boxes[box_id] == BoxPlacement::In(region as u32),
            Fact::Has(player, marker) => self.players[player].tools.has(marker),
            Fact::Untaken(weapon) => self.weapons[weapon],
            Fact::Carries(player, box_id) => self.players[player].carries == Some(box_id as u32),
            Fact::EmptyHanded(player) => self.players[player].carries.is_none(),
        }
    }

    pub fn boxes_at(&self, place: BoxPlacement) -> impl Iterator<Item = usize> {
        (0..self.boxes.len()).filter(move |box_id| self.boxes[*box_id] == place)
    }
}

impl Clone for PuzzlePlacement {
    fn clone(&self) -> Self {
        Self { players: self.players.clone(), boxes: self.boxes.clone(), weapons: self.weapons.clone() }
    }

    /// Reuses the vectors, which a derived `clone_from` would not.
    fn clone_from(&mut self, other: &Self) {
        self.players.clone_from(&other.players);
        self.boxes.clone_from(&other.boxes);
        self.weapons.clone_from(&other.weapons);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerPlacement {
    pub region: u32,
    pub tools: Tools,
    pub carries: Option<u32>,
    /// The run that the player may still make in the current time window.
    pub timed_run: Option<TimedRun>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum BoxPlacement {
    /// Sorts first, so that in canonical form the first of several interchangeable boxes is the carried one.
    Carried,
    In(u32),
    OnPlate(u32),
    Nowhere,
}
