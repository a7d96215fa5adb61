//! A whole state as finite-domain variables. Each value of each is one atom.

use crate::model::{Puzzle, TimedRun, VariableId};
use crate::state::PuzzleState;

pub const PREDICATES: &str = "
  (:predicates
    (at ?bot - bot ?area - area)
    (empty ?bot - bot)
    (carry ?bot - bot ?box - box)
    (has ?bot - bot ?weapon - weapon)
    (lacks ?bot - bot ?weapon - weapon)
    (lies ?weapon - weapon)
    (taken ?weapon - weapon)
    (box-at ?box - box ?area - area)
    (on-plate ?box - box ?plate - plate)
    (nowhere ?box - box)
    (loaded ?plate - plate)
    (unloaded ?plate - plate)
    (is ?device - device ?state - state)
    (starter ?bot - bot)
    (bystander ?bot - bot)
    (has-run ?bot - bot)
    (finished))";

/// The values of [`StateVariable::Run`].
const RUNS: [Option<TimedRun>; 3] = [Some(TimedRun::Starter), Some(TimedRun::Bystander), None];

pub fn run_value(run: Option<TimedRun>) -> usize {
    RUNS.iter().position(|other| *other == run).unwrap_or_default()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StateVariable {
    /// A player's region.
    Place(usize),
    /// 0 if a player carries nothing, and else 1 more than the box.
    Hands(usize),
    /// The timed run that a player may make.
    Run(usize),
    /// 1 if a player has a weapon.
    Has(usize, usize),
    /// 1 if a weapon can be picked up.
    Lies(usize),
    /// A box's region, or after the regions the first entry of its plate, or after those none.
    BoxPlace(usize),
    /// 1 if a box is on the plate with this first entry.
    Loaded(usize),
    Device(VariableId),
    /// It has one value, which it lacks until the goal is reached.
    Finished,
}

pub type Atom = (StateVariable, usize);

/// The first entry of the plate that an entry is of.
pub fn first_entry(puzzle: &Puzzle, plate: usize) -> usize {
    puzzle
        .plates
        .iter()
        .position(|other| other.name.symbol == puzzle.plates[plate].name.symbol)
        .unwrap_or(plate)
}

/// The value of [`StateVariable::BoxPlace`] for a box that is carried or out of reach.
pub fn nowhere(puzzle: &Puzzle) -> usize {
    puzzle.regions.len() + puzzle.plates.len()
}

impl StateVariable {
    pub fn all(puzzle: &Puzzle) -> impl Iterator<Item = Self> {
        let of_player = move |player| {
            let weapons = (0..puzzle.weapons.len()).map(move |weapon| Self::Has(player, weapon));
            weapons
                .chain([Self::Place(player), Self::Hands(player)])
                .chain(puzzle.window.map(|_| Self::Run(player)))
        };
        ((0..puzzle.players.len()).flat_map(of_player))
            .chain((0..puzzle.weapons.len()).map(Self::Lies))
            .chain((0..puzzle.boxes.len()).map(Self::BoxPlace))
            .chain(
                (0..puzzle.plates.len())
                    .filter(|plate| first_entry(puzzle, *plate) == *plate)
                    .map(Self::Loaded),
            )
            .chain((0..puzzle.variables.len()).map(Self::Device))
    }

    pub fn value_count(self, puzzle: &Puzzle) -> usize {
        match self {
            Self::Place(_) => puzzle.regions.len(),
            Self::Hands(_) => 1 + puzzle.boxes.len(),
            Self::Run(_) => RUNS.len(),
            Self::Has(..) | Self::Lies(_) | Self::Loaded(_) => 2,
            Self::BoxPlace(_) => nowhere(puzzle) + 1,
            Self::Device(variable) => puzzle.variables[variable].values.len(),
            Self::Finished => 1,
        }
    }

    pub fn value_in(self, state: &PuzzleState) -> Option<usize> {
        let puzzle = state.puzzle();
        Some(match self {
            Self::Place(player) => state.region_of(player),
            Self::Hands(player) => state.carried_box(player).map_or(0, |box_id| box_id + 1),
            Self::Run(player) => run_value(state.placement().players[player].timed_run),
            Self::Has(player, weapon) => state.weapons_of(player).contains(&weapon).into(),
            Self::Lies(weapon) => state.region_of_weapon(weapon).is_some().into(),
            Self::BoxPlace(box_id) => {
                let on_plate = state.plate_of_box(box_id).map(|plate| puzzle.regions.len() + plate);
                state.region_of_box(box_id).or(on_plate).unwrap_or(nowhere(puzzle))
            }
            Self::Loaded(plate) => {
                (0..puzzle.boxes.len()).any(|box_id| state.plate_of_box(box_id) == Some(plate)).into()
            }
            Self::Device(variable) => state.values()[variable],
            Self::Finished => return None,
        })
    }
}

pub struct AtomWriter<'a> {
    pub puzzle: &'a Puzzle,
}

impl AtomWriter<'_> {
    pub fn text(&self, (variable, value): Atom) -> String {
        let Puzzle { players, regions, boxes, weapons, plates, variables, .. } = self.puzzle;
        let bot = |player: usize| &players[player].name.symbol;
        match variable {
            StateVariable::Place(player) => format!("(at {} {})", bot(player), regions[value].symbol),
            StateVariable::Hands(player) if value == 0 => format!("(empty {})", bot(player)),
            StateVariable::Hands(player) => {
                format!("(carry {} {})", bot(player), boxes[value - 1].name.symbol)
            }
            StateVariable::Run(player) => {
                format!("({} {})", ["starter", "bystander", "has-run"][value], bot(player))
            }
            StateVariable::Has(player, weapon) => {
                format!("({} {} {})", ["lacks", "has"][value], bot(player), weapons[weapon].name.symbol)
            }
            StateVariable::Lies(weapon) => {
                format!("({} {})", ["taken", "lies"][value], weapons[weapon].name.symbol)
            }
            StateVariable::BoxPlace(box_id) => {
                let symbol = &boxes[box_id].name.symbol;
                match value.checked_sub(regions.len()).map(|plate| plates.get(plate)) {
                    None => format!("(box-at {symbol} {})", regions[value].symbol),
                    Some(Some(plate)) => format!("(on-plate {symbol} {})", plate.name.symbol),
                    Some(None) => format!("(nowhere {symbol})"),
                }
            }
            StateVariable::Loaded(plate) => {
                format!("({} {})", ["unloaded", "loaded"][value], plates[plate].name.symbol)
            }
            StateVariable::Device(id) => {
                format!("(is {} {})", variables[id].name.symbol, variables[id].values[value])
            }
            StateVariable::Finished => "(finished)".into(),
        }
    }
}
