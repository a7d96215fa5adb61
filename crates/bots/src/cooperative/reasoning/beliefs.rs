//! What one player believes about the game. All of it comes from remarks: those of others, and the player's
//! own about what it sees.

use rustc_hash::FxHashSet;
use waysmith_planner::{Passage, Precondition, RegionId};

use super::door_belief::DoorBelief;
use crate::cooperative::action::BotAction;
use crate::cooperative::chat::{Meaning, Remark};
use crate::cooperative::known_layout::{CauseSet, KnownLayout};

/// Where a box is: in a region, on a plate, or with a player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BoxPlace {
    Unknown,
    In(RegionId),
    On(usize),
    With(usize),
}

/// What a remark does to a player's beliefs, in order of importance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum BeliefChange {
    /// It changes nothing, or reports a step that can be undone.
    Routine,
    /// There may be plans now where there were none.
    NewOptions,
    /// It contradicts what was believed.
    Contradiction,
}

pub struct Beliefs<'a> {
    pub known_layout: &'a KnownLayout,
    pub doors: Vec<DoorBelief>,
    /// By region, whether anyone has been there.
    pub is_visited: Vec<bool>,
    /// The pairs of regions that are connected without a door, the lower id first.
    connections: FxHashSet<[RegionId; 2]>,
    /// Each known button, and below each known plate, with a region from which it is worked.
    pub buttons: FxHashSet<(usize, RegionId)>,
    pub plates: FxHashSet<(usize, RegionId)>,
    /// The region of each player.
    pub places: Vec<Option<RegionId>>,
    /// The weapons of each player.
    pub inventory: Vec<Vec<usize>>,
    /// Where each weapon lies.
    pub weapons: Vec<Option<RegionId>>,
    pub boxes: Vec<BoxPlace>,
    /// Someone has just run through a timed door, so it may be too late for another player.
    pub has_run: bool,
    /// Counts the changes that were more than routine.
    pub revision: u64,
}

impl<'a> Beliefs<'a> {
    pub fn new(known_layout: &'a KnownLayout) -> Self {
        let blank = &known_layout.blank;
        Self {
            known_layout,
            doors: vec![DoorBelief::default(); blank.variables.len()],
            is_visited: vec![false; blank.regions.len()],
            connections: FxHashSet::default(),
            buttons: FxHashSet::default(),
            plates: FxHashSet::default(),
            places: vec![None; blank.players.len()],
            inventory: blank.players.iter().map(|player| player.weapons.clone()).collect(),
            weapons: vec![None; blank.weapons.len()],
            boxes: vec![BoxPlace::Unknown; blank.boxes.len()],
            has_run: false,
            revision: 0,
        }
    }

    pub fn are_connected(&self, a: RegionId, b: RegionId) -> bool {
        self.connections.contains(&[a.min(b), a.max(b)])
    }

    fn knows(&self, needs: &Precondition) -> bool {
        needs.conditions.iter().all(|test| self.doors[test.variable].is_known())
    }

    /// Whether anyone has seen the passage, and the state of each of its doors.
    pub fn knows_of(&self, passage: &Passage) -> bool {
        (self.is_visited[passage.from] || self.is_visited[passage.to])
            && if passage.precondition.conditions.is_empty() {
                self.are_connected(passage.from, passage.to)
            } else {
                self.knows(&passage.precondition)
            }
    }

    pub fn is_open(&self, passage: &Passage) -> bool {
        passage.precondition.conditions.iter().all(|test| self.doors[test.variable].is_open())
    }

    /// The causes that anyone has come across.
    pub fn causes(&self) -> CauseSet {
        let of_plates =
            self.plates.iter().flat_map(|(plate, _)| [0, 1].map(|it| self.known_layout.loading(*plate) + it));
        let of_triggers = self
            .known_layout
            .blank
            .passages
            .iter()
            .filter_map(|passage| passage.event.filter(|_| self.knows_of(passage)));
        self.buttons
            .iter()
            .map(|(button, _)| *button)
            .chain(of_plates)
            .chain(of_triggers)
            .fold(0, |all, it| all | 1 << it)
    }

    /// Whether a player can undo taking this passage by turning round.
    pub fn is_two_way(&self, passage: &Passage) -> bool {
        let is_plain = |passage: &Passage| {
            passage.on_boxes.is_empty() && passage.timed_run.is_none() && passage.event.is_none()
        };
        let is_back = |back: &Passage| {
            (back.from, back.to, &back.precondition) == (passage.to, passage.from, &passage.precondition)
                && is_plain(back)
        };
        passage.event.is_none() && self.known_layout.blank.passages.iter().any(is_back)
    }

    pub fn visited_count(&self) -> usize {
        self.is_visited.iter().filter(|is_visited| **is_visited).count()
    }

    /// Whether an action is going to where the player is believed to be. Such a report only states a position.
    pub fn is_already_there(&self, player: usize, action: BotAction) -> bool {
        self.places[player].is_some_and(|here| action == BotAction::Go(here))
    }

    /// Takes a remark to be true.
    pub fn note(&mut self, speaker: usize, remark: Remark) -> BeliefChange {
        let change = match BotAction::reported(remark) {
            Some(action) => self.note_action(speaker, action),
            None => self.note_observation(self.places[speaker], remark),
        };
        self.revision += u64::from(change > BeliefChange::Routine);
        change
    }

    fn note_observation(
        &mut self,
        here: Option<RegionId>,
        Remark { meaning, values: [thing, other], .. }: Remark,
    ) -> BeliefChange {
        let if_new = |is_new: bool| if is_new { BeliefChange::NewOptions } else { BeliefChange::Routine };
        match (meaning, here) {
            (Meaning::DoorIs | Meaning::DoorIsNot, _) => {
                let is_open = (other == 1) == (meaning == Meaning::DoorIs);
                self.revise(thing, |door_belief| door_belief.see(is_open))
            }
            (Meaning::Works | Meaning::WorksNot, _) => {
                self.revise(other, |door_belief| door_belief.accept(thing, meaning == Meaning::Works))
            }
            (Meaning::SeeWay, Some(here)) => {
                if_new(self.connections.insert([here.min(thing), here.max(thing)]))
            }
            (Meaning::SeeButton, Some(here)) => if_new(self.buttons.insert((thing, here))),
            (Meaning::ButtonIn, _) => if_new(self.buttons.insert((thing, other))),
            (Meaning::SeePlate, Some(here)) => if_new(self.plates.insert((thing, here))),
            (Meaning::SeeWeapon, Some(_)) => {
                let was_held = self.inventory.iter().any(|own| own.contains(&thing));
                for own in &mut self.inventory {
                    own.retain(|weapon| *weapon != thing);
                }
                let change = replace(&mut self.weapons[thing], here, None);
                if was_held { BeliefChange::Contradiction } else { change }
            }
            (Meaning::SeeNoWeapon, _) if self.weapons[thing] == here => {
                replace(&mut self.weapons[thing], None, None)
            }
            (Meaning::BoxIn, _) => replace(&mut self.boxes[thing], BoxPlace::In(other), BoxPlace::Unknown),
            (Meaning::BoxOn, _) => replace(&mut self.boxes[thing], BoxPlace::On(other), BoxPlace::Unknown),
            (Meaning::SeeNoBox, Some(here)) if self.is_in_sight(self.boxes[thing], here) => {
                replace(&mut self.boxes[thing], BoxPlace::Unknown, BoxPlace::Unknown)
            }
            (Meaning::Doubt, _) => {
                for door in &mut self.doors {
                    door.forget_negatives();
                }
                BeliefChange::NewOptions
            }
            _ => BeliefChange::Routine,
        }
    }

    pub fn is_in_sight(&self, place: BoxPlace, from: RegionId) -> bool {
        match place {
            BoxPlace::Unknown => false,
            BoxPlace::In(region) => self.known_layout.contents[from].floors.contains(&region),
            BoxPlace::On(plate) => self.known_layout.contents[from].plates.contains(&plate),
            BoxPlace::With(player) => self.places[player] == Some(from),
        }
    }

    fn revise(&mut self, door: usize, update: impl FnOnce(&mut DoorBelief)) -> BeliefChange {
        let theory = |door_belief: &DoorBelief| {
            (
                door_belief.is_known(),
                door_belief.flippers(),
                door_belief.setters(false),
                door_belief.setters(true),
            )
        };
        let door_belief = &mut self.doors[door];
        let before = theory(door_belief);
        let (was_known, was_open) = (door_belief.is_known(), door_belief.is_open());
        update(door_belief);
        if was_known && door_belief.is_open() != was_open {
            BeliefChange::Contradiction
        } else if theory(door_belief) == before {
            BeliefChange::Routine
        } else {
            BeliefChange::NewOptions
        }
    }

    fn note_action(&mut self, player: usize, action: BotAction) -> BeliefChange {
        let (known_layout, here) = (self.known_layout, self.places[player]);
        if self.is_already_there(player, action) {
            return BeliefChange::Routine;
        }
        let passages = known_layout
            .blank
            .passages
            .iter()
            .filter(|passage| Some(passage.from) == here && Some(passage.to) == action.destination());
        let passage = passages
            .filter(|passage| self.is_open(passage))
            .min_by_key(|passage| passage.timed_run.is_some());
        let is_routine =
            passage.is_some_and(|passage| self.is_two_way(passage) && self.is_visited[passage.to]);
        self.has_run = passage.is_some_and(|passage| passage.timed_run.is_some() && passage.event.is_none());
        if !self.has_run {
            for (door, &is_timed) in self.doors.iter_mut().zip(&known_layout.is_timed) {
                if is_timed {
                    door.time_out();
                }
            }
        }
        let cause = match action {
            BotAction::Go(_) => {
                passage.filter(|passage| known_layout.is_only_way(passage)).and_then(|passage| passage.event)
            }
            BotAction::Cross(_, trigger) => Some(known_layout.buttons + trigger),
            BotAction::Press(button) => Some(button),
            BotAction::Take(weapon) => {
                self.weapons[weapon] = None;
                if !self.inventory[player].contains(&weapon) {
                    self.inventory[player].push(weapon);
                }
                None
            }
            BotAction::Lift(load) => match std::mem::replace(&mut self.boxes[load], BoxPlace::With(player)) {
                BoxPlace::On(plate) => Some(known_layout.loading(plate) + 1),
                _ => None,
            },
            BotAction::Drop(load) => {
                self.boxes[load] = here.map_or(BoxPlace::Unknown, BoxPlace::In);
                None
            }
            BotAction::Load(load, plate) => {
                self.boxes[load] = BoxPlace::On(plate);
                Some(known_layout.loading(plate))
            }
        };
        if let Some(cause) = cause {
            for door in &mut self.doors {
                door.record_cause(cause);
            }
        }
        if let Some(to) = action.destination() {
            self.places[player] = Some(to);
            self.is_visited[to] = true;
        }
        if is_routine || matches!(action, BotAction::Press(_)) {
            BeliefChange::Routine
        } else {
            BeliefChange::NewOptions
        }
    }
}

/// Overwrites a belief, and classifies the change.
fn replace<T: PartialEq>(belief: &mut T, new: T, unknown: T) -> BeliefChange {
    match std::mem::replace(belief, new) {
        old if old == *belief => BeliefChange::Routine,
        old if old == unknown => BeliefChange::NewOptions,
        _ => BeliefChange::Contradiction,
    }
}
