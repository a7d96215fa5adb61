//! What one player takes to be so. All of it comes from remarks: those of others, and its own about what it sees.

use rustc_hash::FxHashSet;
use waysmith_planner::{Passage, Precondition, RegionId};

use super::door_belief::DoorBelief;
use crate::cooperative::chat::{Meaning, Remark};
use crate::cooperative::deed::Deed;
use crate::cooperative::known_layout::{Causes, KnownLayout};

/// Of a box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Whereabouts {
    Unknown,
    In(RegionId),
    On(usize),
    With(usize),
}

/// What a remark does to beliefs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Impact {
    /// Nothing, or a step that can be taken back.
    Usual,
    /// There may be plans now where there were none.
    Opening,
    /// It contradicts them.
    Surprise,
}

pub struct Beliefs<'a> {
    pub known_layout: &'a KnownLayout,
    pub doors: Vec<DoorBelief>,
    /// By region, whether anyone has been there.
    pub is_visited: Vec<bool>,
    /// Pairs of regions, the lower first.
    ways: FxHashSet<[RegionId; 2]>,
    /// Each with the region from which it is worked.
    pub buttons: FxHashSet<(usize, RegionId)>,
    pub plates: FxHashSet<(usize, RegionId)>,
    /// By player.
    pub places: Vec<Option<RegionId>>,
    pub arms: Vec<Vec<usize>>,
    /// Where each weapon lies.
    pub weapons: Vec<Option<RegionId>>,
    pub boxes: Vec<Whereabouts>,
    /// Someone has run for what is open for a moment, so it may be too late for another.
    pub has_run: bool,
    /// Rises with every impact but the usual.
    pub revision: u64,
}

impl<'a> Beliefs<'a> {
    pub fn new(known_layout: &'a KnownLayout) -> Self {
        let blank = &known_layout.blank;
        Self {
            known_layout,
            doors: vec![DoorBelief::default(); blank.variables.len()],
            is_visited: vec![false; blank.regions.len()],
            ways: FxHashSet::default(),
            buttons: FxHashSet::default(),
            plates: FxHashSet::default(),
            places: vec![None; blank.players.len()],
            arms: blank.players.iter().map(|player| player.weapons.clone()).collect(),
            weapons: vec![None; blank.weapons.len()],
            boxes: vec![Whereabouts::Unknown; blank.boxes.len()],
            has_run: false,
            revision: 0,
        }
    }

    pub fn has_way(&self, a: RegionId, b: RegionId) -> bool {
        self.ways.contains(&[a.min(b), a.max(b)])
    }

    pub fn knows(&self, needs: &Precondition) -> bool {
        needs.tests.iter().all(|test| self.doors[test.variable].is_known())
    }

    pub fn knows_of(&self, way: &Passage) -> bool {
        (self.is_visited[way.from] || self.is_visited[way.to])
            && if way.needs.tests.is_empty() {
                self.has_way(way.from, way.to)
            } else {
                self.knows(&way.needs)
            }
    }

    pub fn is_open(&self, way: &Passage) -> bool {
        way.needs.tests.iter().all(|test| self.doors[test.variable].is_open())
    }

    /// Those that anyone has come across.
    pub fn causes(&self) -> Causes {
        let of_plates =
            self.plates.iter().flat_map(|(plate, _)| [0, 1].map(|it| self.known_layout.loading(*plate) + it));
        let of_ways = self
            .known_layout
            .blank
            .passages
            .iter()
            .filter_map(|way| way.event.filter(|_| self.knows_of(way)));
        self.buttons
            .iter()
            .map(|(button, _)| *button)
            .chain(of_plates)
            .chain(of_ways)
            .fold(0, |all, it| all | 1 << it)
    }

    /// Whether a player can undo going this way by turning round.
    pub fn is_two_way(&self, way: &Passage) -> bool {
        let is_plain = |way: &Passage| way.on_boxes.is_empty() && way.dash.is_none() && way.event.is_none();
        let is_back = |back: &Passage| {
            (back.from, back.to, &back.needs) == (way.to, way.from, &way.needs) && is_plain(back)
        };
        way.event.is_none() && self.known_layout.blank.passages.iter().any(is_back)
    }

    pub fn note(&mut self, speaker: usize, remark: Remark) -> Impact {
        let impact = Deed::reported(remark).map(|deed| self.note_deed(speaker, deed));
        let impact = impact.unwrap_or_else(|| self.note_sight(self.places[speaker], remark));
        self.revision += u64::from(impact > Impact::Usual);
        impact
    }

    fn note_sight(
        &mut self,
        here: Option<RegionId>,
        Remark { meaning, values: [thing, other], .. }: Remark,
    ) -> Impact {
        let opening = |is_new: bool| if is_new { Impact::Opening } else { Impact::Usual };
        match (meaning, here) {
            (Meaning::DoorIs | Meaning::DoorIsNot, _) => {
                let is_open = (other == 1) == (meaning == Meaning::DoorIs);
                self.revise(thing, |door_belief| door_belief.see(is_open))
            }
            (Meaning::Works | Meaning::WorksNot, _) => {
                self.revise(other, |door_belief| door_belief.accept(thing, meaning == Meaning::Works))
            }
            (Meaning::SeeWay, Some(here)) => opening(self.ways.insert([here.min(thing), here.max(thing)])),
            (Meaning::SeeButton, Some(here)) => opening(self.buttons.insert((thing, here))),
            (Meaning::SeePlate, Some(here)) => opening(self.plates.insert((thing, here))),
            (Meaning::SeeWeapon, Some(_)) => {
                let was_held = self.arms.iter().any(|own| own.contains(&thing));
                self.arms.iter_mut().for_each(|own| own.retain(|weapon| *weapon != thing));
                replace(&mut self.weapons[thing], here, None).max(if was_held {
                    Impact::Surprise
                } else {
                    Impact::Usual
                })
            }
            (Meaning::SeeNoWeapon, _) if self.weapons[thing] == here => {
                replace(&mut self.weapons[thing], None, None)
            }
            (Meaning::BoxIn, _) => {
                replace(&mut self.boxes[thing], Whereabouts::In(other), Whereabouts::Unknown)
            }
            (Meaning::BoxOn, _) => {
                replace(&mut self.boxes[thing], Whereabouts::On(other), Whereabouts::Unknown)
            }
            (Meaning::SeeNoBox, Some(here)) if self.is_in_sight(self.boxes[thing], here) => {
                replace(&mut self.boxes[thing], Whereabouts::Unknown, Whereabouts::Unknown)
            }
            (Meaning::Doubt, _) => {
                self.doors.iter_mut().for_each(DoorBelief::doubt);
                Impact::Opening
            }
            _ => Impact::Usual,
        }
    }

    pub fn is_in_sight(&self, place: Whereabouts, from: RegionId) -> bool {
        match place {
            Whereabouts::Unknown => false,
            Whereabouts::In(region) => self.known_layout.sights[from].floors.contains(&region),
            Whereabouts::On(plate) => self.known_layout.sights[from].plates.contains(&plate),
            Whereabouts::With(player) => self.places[player] == Some(from),
        }
    }

    fn revise(&mut self, door: usize, change: impl FnOnce(&mut DoorBelief)) -> Impact {
        let theory = |door_belief: &DoorBelief| {
            (
                door_belief.is_known(),
                door_belief.flippers(),
                door_belief.setters(false),
                door_belief.setters(true),
            )
        };
        let door_belief = &mut self.doors[door];
        let (before, was_open) = (theory(door_belief), door_belief.is_open());
        change(door_belief);
        if before.0 && door_belief.is_open() != was_open {
            Impact::Surprise
        } else if theory(door_belief) == before {
            Impact::Usual
        } else {
            Impact::Opening
        }
    }

    fn note_deed(&mut self, player: usize, deed: Deed) -> Impact {
        let (known_layout, here) = (self.known_layout, self.places[player]);
        if deed == Deed::Go(here.unwrap_or(usize::MAX)) {
            return Impact::Usual;
        }
        let ways = known_layout
            .blank
            .passages
            .iter()
            .filter(|way| Some(way.from) == here && Some(way.to) == deed.destination());
        let way = ways.filter(|way| self.is_open(way)).min_by_key(|way| way.dash.is_some());
        let is_usual = way.is_some_and(|way| self.is_two_way(way) && self.is_visited[way.to]);
        self.has_run = way.is_some_and(|way| way.dash.is_some() && way.event.is_none());
        if !self.has_run {
            self.doors
                .iter_mut()
                .zip(&known_layout.is_timed)
                .filter(|it| *it.1)
                .for_each(|(door_belief, _)| door_belief.lapse());
        }
        let cause = match deed {
            Deed::Go(_) => None,
            Deed::Cross(_, trigger) => Some(known_layout.buttons + trigger),
            Deed::Press(button) => Some(button),
            Deed::Take(weapon) => {
                self.weapons[weapon] = None;
                self.arms[player].push(weapon);
                None
            }
            Deed::Lift(load) => match std::mem::replace(&mut self.boxes[load], Whereabouts::With(player)) {
                Whereabouts::On(plate) => Some(known_layout.loading(plate) + 1),
                _ => None,
            },
            Deed::Drop(load) => {
                self.boxes[load] = here.map_or(Whereabouts::Unknown, Whereabouts::In);
                None
            }
            Deed::Load(load, plate) => {
                self.boxes[load] = Whereabouts::On(plate);
                Some(known_layout.loading(plate))
            }
        };
        cause
            .into_iter()
            .for_each(|cause| self.doors.iter_mut().for_each(|door_belief| door_belief.undergo(cause)));
        deed.destination()
            .into_iter()
            .for_each(|to| (self.places[player], self.is_visited[to]) = (Some(to), true));
        if is_usual || matches!(deed, Deed::Press(_)) { Impact::Usual } else { Impact::Opening }
    }
}

fn replace<T: PartialEq>(belief: &mut T, new: T, unknown: T) -> Impact {
    match std::mem::replace(belief, new) {
        old if old == *belief => Impact::Usual,
        old if old == unknown => Impact::Opening,
        _ => Impact::Surprise,
    }
}
