//! Regions, what lies in them, and the passages between them.

use super::goal::PuzzleGoal;
use super::ids::{EventId, RegionId, VariableId};
use super::name::Name;
use super::tools::Tools;
use super::variables::{Effect, Event, Precondition, Variable};
use crate::step::Action;

/// A planning task: everything that decides whether a level can be finished.
#[derive(Clone, Debug, Default)]
pub struct Puzzle {
    /// The PDDL symbol of the problem.
    pub name: String,
    /// Moving within a region is free.
    pub regions: Vec<Name>,
    pub players: Vec<PlayerStart>,
    /// Boxes are climbed on, and weigh plates down.
    pub boxes: Vec<BoxStart>,
    /// A weapon stays with the player who takes it.
    pub weapons: Vec<WeaponStart>,
    pub passages: Vec<Passage>,
    /// A button has one entry for each region from which it can be pressed.
    pub controls: Vec<PuzzleControl>,
    /// A plate has one entry for each region from which it can be reached, and holds one box.
    pub plates: Vec<Plate>,
    pub variables: Vec<Variable>,
    pub events: Vec<Event>,
    /// The variable that says which time window is open, such as the seconds before a door closes again. The
    /// value 0 means none. Every step but a [`TimedRun`] closes the window.
    pub window: Option<VariableId>,
    pub goal: PuzzleGoal,
}

impl Puzzle {
    /// Replaces the effects of some events and the initial values of some variables.
    pub fn rewire(
        &mut self,
        events: impl IntoIterator<Item = (EventId, Event)>,
        initial_values: impl IntoIterator<Item = (VariableId, usize)>,
    ) {
        for (id, event) in events {
            self.events[id] = event;
        }
        for (variable, value) in initial_values {
            self.variables[variable].start = value;
        }
    }

    /// The names of all its objects. One that is in several steps comes several times.
    pub fn for_each_name(&mut self, mut visit: impl FnMut(&mut Name)) {
        self.regions.iter_mut().for_each(&mut visit);
        self.players.iter_mut().for_each(|player| visit(&mut player.name));
        self.boxes.iter_mut().for_each(|start| visit(&mut start.name));
        self.weapons.iter_mut().for_each(|weapon| visit(&mut weapon.name));
        self.plates.iter_mut().for_each(|plate| visit(&mut plate.name));
        for control in &mut self.controls {
            visit(&mut control.name);
            control.lead_up.iter_mut().for_each(|press| visit(&mut press.name));
        }
        for variable in &mut self.variables {
            visit(&mut variable.name);
            variable.name.mentions.iter_mut().for_each(&mut visit);
        }
    }

    /// The same puzzle for some of its players, in that order.
    pub fn with_players(&self, kept: &[usize]) -> Self {
        let mut puzzle = self.clone();
        puzzle.players = kept.iter().map(|player| self.players[*player].clone()).collect();
        puzzle.goal.formula = self.goal.formula.restricted_to(kept).unwrap_or_default();
        puzzle
    }

    /// Whether an action only takes a player from one region to another.
    pub fn is_walk(&self, action: Action) -> bool {
        matches!(action, Action::Pass { passage } if self.passages[passage].is_walk())
    }

    /// Whether every step can be undone at once, because all passages lead both ways and all controls only flip doors.
    pub(crate) fn is_reversible(&self) -> bool {
        let leads_back = |passage: &Passage| {
            let way = (passage.to, passage.from, &passage.precondition);
            passage.is_walk()
                && self.passages.iter().any(|back| (back.from, back.to, &back.precondition) == way)
        };
        let only_flips = |control: &PuzzleControl| {
            control.precondition.conditions.is_empty()
                && self.events[control.event].iter().all(Effect::is_flip)
        };
        self.boxes.is_empty()
            && self.window.is_none()
            && self.weapons.iter().all(|weapon| weapon.region.is_none())
            && self.passages.iter().all(leads_back)
            && self.controls.iter().all(only_flips)
    }

    pub(crate) fn initial_values(&self) -> Vec<usize> {
        self.variables.iter().map(|variable| variable.start).collect()
    }

    /// Whether a time window is open in the initial state, as when a bot plans in the middle of a game. Every
    /// player then counts as its starter.
    pub(crate) fn starts_in_window(&self) -> bool {
        self.window.is_some_and(|window| self.variables[window].start != 0)
    }

    /// The tools of the weapons that a player starts with.
    pub fn tools_of(&self, player: &PlayerStart) -> Tools {
        player.weapons.iter().map(|weapon| self.weapons[*weapon].tools).collect()
    }

    /// The preconditions of all passages, controls and plates.
    pub(crate) fn preconditions(&self) -> impl Iterator<Item = &Precondition> {
        (self.passages.iter().map(|passage| &passage.precondition))
            .chain(self.controls.iter().map(|control| &control.precondition))
            .chain(self.plates.iter().map(|plate| &plate.precondition))
    }

    /// The first entry of the plate that a box starts on.
    pub(crate) fn plate_under(&self, start: &BoxStart) -> Option<usize> {
        let symbol = start.plate.as_ref()?;
        self.plates.iter().position(|plate| plate.name.symbol == *symbol)
    }

    /// Whether any step is restricted to one team.
    pub fn teams_matter(&self) -> bool {
        self.preconditions().any(|precondition| precondition.team.is_some())
    }
}

/// A player in the initial state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayerStart {
    pub name: Name,
    pub region: RegionId,
    pub team: Option<u8>,
    /// Indices into the puzzle's weapons.
    pub weapons: Vec<usize>,
    /// An index into the puzzle's boxes.
    pub carries: Option<usize>,
}

/// A box in the initial state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BoxStart {
    pub name: Name,
    /// `None` if the box is carried, on a plate or out of reach.
    pub region: Option<RegionId>,
    /// The symbol of the plate that the box lies on.
    pub plate: Option<String>,
    /// What a player needs to lift the box.
    pub tool: Tools,
}

/// A weapon in the initial state.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WeaponStart {
    pub name: Name,
    /// `None` if the weapon cannot be picked up.
    pub region: Option<RegionId>,
    pub tools: Tools,
}

/// The move that a passage takes. The order matters: of several parallel passages the least kind is kept, and
/// a chain of passages that is merged into one gets the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PassageKind {
    Walk,
    Crouch,
    Jump,
    CrouchJump,
    Drop,
    Ladder,
    Swim,
    Teleport,
    Push,
    Lift,
    /// Up a wall by way of a box. It is the only kind with rules of its own.
    Climb,
}

/// A one-way connection between two regions.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    pub from: RegionId,
    pub to: RegionId,
    pub kind: PassageKind,
    pub precondition: Precondition,
    /// The boxes that will do for a climb. One of them must lie in `from`.
    pub on_boxes: Vec<usize>,
    /// Whether the player must not carry a box.
    pub bare_handed: bool,
    /// Whether reduction must keep this as a step even if it is always open, as for a door that buttons work.
    pub is_doorway: bool,
    /// The event that the player sets off on the way.
    pub event: Option<EventId>,
    /// Who may take the passage, if it is a run through a time window.
    pub timed_run: Option<TimedRun>,
}

impl Passage {
    /// A walk that is always possible.
    pub fn free(from: RegionId, to: RegionId) -> Self {
        Self {
            from,
            to,
            kind: PassageKind::Walk,
            precondition: Precondition::default(),
            on_boxes: Vec::new(),
            bare_handed: false,
            is_doorway: false,
            event: None,
            timed_run: None,
        }
    }

    /// Whether it sets nothing off, and takes neither a box nor haste.
    pub fn is_walk(&self) -> bool {
        self.event.is_none() && self.timed_run.is_none() && !self.is_climb()
    }

    pub(crate) fn is_climb(&self) -> bool {
        self.kind == PassageKind::Climb
    }
}

/// Who makes a run while a [time window](Puzzle::window) is open. Each player makes at most one run in a
/// window.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TimedRun {
    /// A player other than the starter, who has waited at the best place in the region.
    Bystander,
    /// The player who opened the window, running from where that was done.
    Starter,
}

/// A button, or anything else that a player who carries no box can set off.
#[derive(Clone, Debug, PartialEq)]
pub struct PuzzleControl {
    /// The entries for one entity share their name.
    pub name: Name,
    pub region: RegionId,
    pub tool: Tools,
    pub precondition: Precondition,
    pub event: EventId,
    /// In a race between controls, those that are set off just before this one, in order. The event is that
    /// of them all.
    pub lead_up: Vec<EarlierPress>,
}

impl PuzzleControl {
    /// The regions in which other players must stand with empty hands, with one entry for each player.
    pub fn partner_regions(&self) -> impl Iterator<Item = RegionId> + Clone {
        self.lead_up.iter().filter_map(|press| press.partner)
    }
}

/// One press of a race, other than the last.
#[derive(Clone, Debug, PartialEq)]
pub struct EarlierPress {
    pub name: Name,
    /// The region of the other player who makes it. Without one, the player makes it and runs on.
    pub partner: Option<RegionId>,
}

/// A pressure plate: a trigger that a box weighs down. The place at which a box appears is one too. It has that
/// box's entity, refuses all boxes, and has the box's presence as its precondition.
#[derive(Clone, Debug, PartialEq)]
pub struct Plate {
    /// The entries for one plate share their name.
    pub name: Name,
    pub region: RegionId,
    pub precondition: Precondition,
    /// The boxes that it does not notice.
    pub refuses: Vec<usize>,
    /// The event of putting a box on the plate.
    pub loaded: EventId,
    /// The event of taking it off.
    pub unloaded: EventId,
}

impl Plate {
    pub(crate) fn has_effects(&self, events: &[Event]) -> bool {
        !events[self.loaded].is_empty() || !events[self.unloaded].is_empty()
    }

    /// Whether a box starts on it.
    pub(crate) fn holds(&self, start: &BoxStart) -> bool {
        start.plate.as_ref() == Some(&self.name.symbol)
    }
}
