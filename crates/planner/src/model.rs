//! A level as plain data for planning: regions, what lies in them, the ways between them, and variables
//! for the state of the wiring.

use std::ops::{BitAnd, BitOr};

use crate::PuzzleGoal;

/// An index into the regions.
pub type RegionId = usize;
/// An index into the variables.
pub type VariableId = usize;
/// An index into the events.
pub type EventId = usize;

/// Everything that decides whether a level can be finished.
#[derive(Clone, Debug, Default)]
pub struct Puzzle {
    /// A PDDL symbol.
    pub name: String,
    /// Within each, players go anywhere at no cost.
    pub regions: Vec<Name>,
    /// All of them act, one step at a time.
    pub players: Vec<PlayerStart>,
    /// Things to climb on and to weigh plates down with.
    pub boxes: Vec<BoxStart>,
    /// Each stays with whoever takes it.
    pub weapons: Vec<WeaponStart>,
    /// Each leads one way.
    pub passages: Vec<Passage>,
    /// One for each place from which something is set off.
    pub controls: Vec<PuzzleControl>,
    /// Each takes one box.
    pub plates: Vec<Plate>,
    /// The state of the wiring.
    pub variables: Vec<Variable>,
    /// What the wiring does when it is set off.
    pub events: Vec<Event>,
    /// The variable that says which short-lived chance has just come up, if any can. 0 is none. Every step
    /// but a [`Dash`] ends the chance.
    pub window: Option<VariableId>,
    /// What is to be reached.
    pub goal: PuzzleGoal,
}

/// What something is called.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Name {
    /// In PDDL. Unique, and safe to write.
    pub symbol: String,
    /// Its `targetname`, if that says more than the symbol.
    pub alias: String,
    /// Its entity or its place.
    pub about: String,
    /// The index of its entity in the map, if it has one.
    pub entity: Option<u32>,
}

impl Name {
    /// With nothing but a symbol.
    pub fn plain(symbol: impl Into<String>) -> Self {
        Self { symbol: symbol.into(), ..Self::default() }
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { symbol, alias, .. } = self;
        if alias.is_empty() { write!(out, "{symbol}") } else { write!(out, "{symbol} {alias:?}") }
    }
}

/// A set of things that weapons let a player do. Bits above the named ones mark weapons that a goal names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tools(pub u32);

impl Tools {
    /// Bare hands.
    pub const NONE: Self = Self(0);
    /// Lifting any box, also from the top of a wall.
    pub const GRAVITY: Self = Self(1);
    /// Pressing a button that is shot.
    pub const SHOT: Self = Self(2);
    /// Breaking things.
    pub const BLOW: Self = Self(4);
    pub const NAMED: [Self; 3] = [Self::GRAVITY, Self::SHOT, Self::BLOW];

    /// Whether all of the others are among these.
    pub fn has(self, others: Self) -> bool {
        self & others == others
    }
}

impl BitOr for Tools {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Tools {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// One player at the start.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayerStart {
    /// What it is called.
    pub name: Name,
    /// Where it is.
    pub region: RegionId,
    /// In a game with teams.
    pub team: Option<u8>,
    /// The indices of its weapons.
    pub weapons: Vec<usize>,
    /// The index of the box that it carries.
    pub carries: Option<usize>,
}

/// One box at the start.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BoxStart {
    /// What it is called.
    pub name: Name,
    /// Where it lies, unless it is carried or is nowhere.
    pub region: Option<RegionId>,
    /// The plate that it lies on instead, in a game that is under way. PDDL cannot say that.
    pub plate: Option<usize>,
    /// What it takes to lift it.
    pub tool: Tools,
}

/// One weapon at the start.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WeaponStart {
    /// What it is called.
    pub name: Name,
    /// Where it lies, if it does.
    pub region: Option<RegionId>,
    /// What it is good for.
    pub tools: Tools,
}

/// What must hold for a step.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Precondition {
    /// In the order of their variables, one to a variable.
    pub tests: Vec<Condition>,
    /// The player's team.
    pub team: Option<u8>,
}

/// A variable has one of some values.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Condition {
    /// The variable.
    pub variable: VariableId,
    /// In ascending order.
    pub values: Vec<usize>,
}

impl Condition {
    /// The variable has just this value.
    pub fn is(variable: VariableId, value: usize) -> Self {
        Self { variable, values: vec![value] }
    }

    /// With these values of all variables.
    pub fn holds(&self, values: &[usize]) -> bool {
        self.values.contains(&values[self.variable])
    }
}

impl Precondition {
    /// With this test besides.
    pub fn and(mut self, test: &Condition) -> Self {
        match self.tests.binary_search_by_key(&test.variable, |own| own.variable) {
            Ok(place) => self.tests[place].values.retain(|value| test.values.contains(value)),
            Err(place) => self.tests.insert(place, test.clone()),
        }
        self
    }

    /// Whether the others hold wherever these do.
    pub fn imply(&self, others: &Self) -> bool {
        let implies = |own: &Condition, other: &Condition| {
            own.variable == other.variable && own.values.iter().all(|value| other.values.contains(value))
        };
        others.team.is_none_or(|team| self.team == Some(team))
            && others.tests.iter().all(|other| self.tests.iter().any(|own| implies(own, other)))
    }

    pub fn admit(&self, player: &PlayerStart) -> bool {
        self.team.is_none_or(|team| player.team == Some(team))
    }
}

/// The move that a passage takes. The order matters: of several parallel passages the least kind is kept, and a
/// chain of passages that is merged into one gets the greatest.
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

/// A way from one region to another.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    /// Where it begins.
    pub from: RegionId,
    /// Where it ends.
    pub to: RegionId,
    /// The move, for telling it.
    pub kind: PassageKind,
    /// What must hold.
    pub needs: Precondition,
    /// If there are any, one of these boxes must lie where it begins.
    pub on_boxes: Vec<usize>,
    /// No box is carried along.
    pub bare_handed: bool,
    /// It leads through a door that the wiring works, and so counts as a step even if that is always open.
    pub is_doorway: bool,
    /// What the player sets off on the way.
    pub event: Option<EventId>,
    /// It is run against time.
    pub dash: Option<TimedRun>,
}

impl Passage {
    /// One that is always open.
    pub fn free(from: RegionId, to: RegionId) -> Self {
        let (needs, on_boxes, bare_handed, is_doorway) = Default::default();
        Self {
            from,
            to,
            kind: PassageKind::Walk,
            needs,
            on_boxes,
            bare_handed,
            is_doorway,
            event: None,
            dash: None,
        }
    }
}

/// Who makes a run while a [window](Puzzle::window) is open. Each player makes at most one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TimedRun {
    /// Anyone else, who has waited at the best place in the region.
    Bystander,
    /// The player who opened the window, from where that was done.
    Starter,
}

/// A button, or anything else that is set off with empty hands.
#[derive(Clone, Debug, PartialEq)]
pub struct PuzzleControl {
    /// What it is called. Controls that stand for one entity share that.
    pub name: Name,
    /// Where the player is.
    pub region: RegionId,
    /// What the player needs for it.
    pub tool: Tools,
    /// What else must hold.
    pub needs: Precondition,
    /// What it does.
    pub event: EventId,
}

/// A trigger that a box weighs down.
#[derive(Clone, Debug, PartialEq)]
pub struct Plate {
    /// What it is called.
    pub name: Name,
    /// From where a box is put on it.
    pub region: RegionId,
    /// What must hold to get at it.
    pub needs: Precondition,
    /// What putting a box on does.
    pub loaded: EventId,
    /// What taking it off does.
    pub unloaded: EventId,
}

/// Something in the wiring that has a few states.
#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// What it is called.
    pub name: Name,
    /// A PDDL symbol for each state.
    pub values: Vec<String>,
    /// The index of the first state.
    pub start: usize,
}

/// Changes that happen at once: each reads the values from before any of them.
pub type Event = Vec<Effect>;

/// The new value of one variable, as a table over some old ones.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    /// What is set.
    pub variable: VariableId,
    /// What that depends on, each with its number of values.
    pub reads: Vec<(VariableId, usize)>,
    /// For each combination of those, with the last counting fastest.
    pub outcomes: Vec<usize>,
}

impl Effect {
    /// Of a variable with two values.
    pub fn flip(variable: VariableId) -> Self {
        Self { variable, reads: vec![(variable, 2)], outcomes: vec![1, 0] }
    }

    pub fn is_flip(&self) -> bool {
        self.reads == [(self.variable, 2)] && self.outcomes == [1, 0]
    }

    pub fn outcome(&self, value_of: impl Fn(VariableId) -> usize) -> usize {
        self.outcomes[self.reads.iter().fold(0, |row, (variable, count)| row * count + value_of(*variable))]
    }

    /// The values that one row stands for, from the last variable to the first.
    pub fn row(&self, mut row: usize) -> impl Iterator<Item = (VariableId, usize)> {
        self.reads.iter().rev().map(move |(variable, count)| {
            let value = row % count;
            row /= count;
            (*variable, value)
        })
    }

    /// The value that the variable itself has in a row, if it is read.
    pub fn old_value(&self, row: usize) -> Option<usize> {
        self.row(row).find(|(variable, _)| *variable == self.variable).map(|(_, value)| value)
    }

    /// The rows that may change something, each with its outcome.
    pub fn active_rows(&self) -> impl Iterator<Item = (usize, usize)> {
        self.outcomes.iter().copied().enumerate().filter(|(row, new)| self.old_value(*row) != Some(*new))
    }
}

impl Puzzle {
    pub fn rewire(
        &mut self,
        events: impl IntoIterator<Item = (EventId, Event)>,
        starts: impl IntoIterator<Item = (VariableId, usize)>,
    ) {
        events.into_iter().for_each(|(index, event)| self.events[index] = event);
        starts.into_iter().for_each(|(variable, value)| self.variables[variable].start = value);
    }

    pub fn start_values(&self) -> Vec<usize> {
        self.variables.iter().map(|variable| variable.start).collect()
    }

    pub fn tools_of(&self, player: &PlayerStart) -> Tools {
        player.weapons.iter().fold(Tools::NONE, |tools, weapon| tools | self.weapons[*weapon].tools)
    }

    /// The needs of every step that has any.
    pub fn all_needs(&self) -> impl Iterator<Item = &Precondition> {
        (self.passages.iter().map(|passage| &passage.needs))
            .chain(self.controls.iter().map(|control| &control.needs))
            .chain(self.plates.iter().map(|plate| &plate.needs))
    }
}
