//! The buttons and doors of a level that can be wired anew.

use std::collections::BTreeSet;

use itertools::Itertools;
use waysmith_game::{Coverage, EntityClass, EntityRole};
use waysmith_level::{
    Activation, DeviceId, DeviceInput, DeviceState, Door, DoorRole, Level, Mechanism, SkipReason, Wire,
};
use waysmith_planner::Name;
use waysmith_puzzle::leaves::first_leaves;
use waysmith_puzzle::{ExtractOptions, LevelPuzzle};

use super::{NoLayout, PuzzleLayout, Wiring};

/// Indices into a level's buttons and doors.
#[derive(Clone, Debug, PartialEq)]
pub struct WirableParts {
    /// These lose their wiring, even if they get no new one.
    pub(super) cleared: Vec<usize>,
    pub(super) buttons: Vec<usize>,
    /// Each by its first leaf.
    pub(super) doors: Vec<usize>,
    /// For each door of the level.
    first_leaves: Vec<usize>,
}

/// Whether nothing but buttons works it, and it does nothing but stand in the way.
fn is_plain(level: &Level, door: &Door, driven: &BTreeSet<DeviceId>) -> bool {
    let class = EntityClass::named(&door.label.class);
    class.role.is_lockable_door()
        && class.coverage == Coverage::Modelled
        && door.role.is_none_or(|role| role == DoorRole::Passage)
        && !matches!(
            door.untagged,
            Some(SkipReason::Absent | SkipReason::NotSolid | SkipReason::MissingModel)
        )
        && door.by.is_empty()
        && door.triggers.is_empty()
        && !driven.contains(&door.device)
        && level.wires.iter().all(|wire| wire.from != door.device)
}

/// What start-up events and unknowns reach.
fn driven(level: &Level) -> BTreeSet<DeviceId> {
    let is_source = |mechanism: &Mechanism| matches!(mechanism, Mechanism::Start | Mechanism::Unknown { .. });
    let mut open = level
        .devices
        .iter()
        .positions(|it| is_source(&it.mechanism))
        .map(|it| DeviceId(it as u32))
        .collect_vec();
    let (onward, mut found) =
        (level.wires.iter().map(|wire| (wire.from, wire.to)).into_group_map(), BTreeSet::new());
    while let Some(device) = open.pop() {
        open.extend(onward.get(&device).into_iter().flatten().filter(|next| found.insert(**next)));
    }
    found
}

impl WirableParts {
    /// The buttons that work nothing but plain doors, and the doors that nothing but those buttons works.
    pub fn of(level: &Level) -> Result<Self, NoLayout> {
        let (driven, told) = (driven(level), BTreeSet::from_iter(level.wires.iter().map(|wire| wire.to)));
        let mut doors = level.doors.iter().positions(|door| is_plain(level, door, &driven)).collect_vec();
        let buttons = level.buttons.iter().positions(|button| {
            matches!(
                EntityClass::named(&button.label.class).role,
                EntityRole::Button | EntityRole::RotatingButton
            ) && !(button.by.is_empty() || button.locked || told.contains(&button.device))
                && button.unknowns.is_empty()
        });
        let (mut buttons, mut first_leaves) = (buttons.collect_vec(), first_leaves(level));
        for (door, first) in first_leaves.iter_mut().enumerate() {
            let mechanism = &level.devices[level.doors[door].device.index()].mechanism;
            *first = if matches!(mechanism, Mechanism::Door { front: None, .. }) { *first } else { door };
        }
        loop {
            let counts = [buttons.len(), doors.len()];
            let is_among = |list: &[usize], index: u32| list.binary_search(&(index as usize)).is_ok();
            buttons.retain(|it| {
                level.buttons[*it]
                    .effects
                    .iter()
                    .all(|effect| effect.door.is_some_and(|door| is_among(&doors, door)))
            });
            doors.retain(|it| level.doors[*it].buttons.iter().all(|button| is_among(&buttons, *button)));
            let left_out = (0..level.doors.len()).filter(|door| doors.binary_search(door).is_err());
            let left_out = BTreeSet::from_iter(left_out.map(|door| first_leaves[door]));
            doors.retain(|door| !left_out.contains(&first_leaves[*door]));
            if counts == [buttons.len(), doors.len()] {
                doors.retain(|door| first_leaves[*door] == *door);
                return Self { cleared: buttons.clone(), buttons, doors, first_leaves }.checked();
            }
        }
    }

    pub(super) fn leaves<'a>(&self, level: &'a Level, door: usize) -> impl Iterator<Item = &'a Door> + Clone {
        level
            .doors
            .iter()
            .zip(&self.first_leaves)
            .filter(move |(_, first)| **first == door)
            .map(|(leaf, _)| leaf)
    }

    fn checked(self) -> Result<Self, NoLayout> {
        let help = "it takes doors between rooms that only buttons move, and buttons that do nothing else";
        let lack =
            [(&self.doors, "door"), (&self.buttons, "button")].into_iter().find(|(list, _)| list.is_empty());
        match lack {
            Some((_, noun)) => {
                Err(NoLayout { message: format!("it has no {noun} that can be wired anew"), help })
            }
            None => Ok(self),
        }
    }

    /// Whether the level may lack links, because some door does not move as the map is wired now.
    pub fn has_unproved_doors(&self, level: &Level) -> bool {
        self.doors.iter().any(|door| level.doors[*door].role.is_none())
    }

    /// The wiring in which every button flips every door, so that all of them matter whichever are in reach.
    pub fn probe(&self, level: &Level) -> Wiring {
        Wiring {
            toggles: vec![(0..self.doors.len()).collect(); self.buttons.len()],
            open: self.open_in(level),
        }
    }

    fn open_in(&self, level: &Level) -> Vec<usize> {
        self.doors.iter().positions(|door| level.doors[*door].start != DeviceState::Closed).collect()
    }

    /// Keeps the doors that part regions and the buttons that players get to.
    pub fn layout(&mut self, level: &Level, reading: ExtractOptions) -> miette::Result<PuzzleLayout> {
        let is_passage =
            |door: &usize| self.leaves(level, *door).any(|leaf| leaf.role == Some(DoorRole::Passage));
        self.doors = self.doors.iter().copied().filter(is_passage).collect();
        self.buttons.retain(|button| !level.buttons[*button].waypoints.is_empty());
        loop {
            let before = self.clone().checked()?;
            let puzzle = LevelPuzzle::of(&self.probed(level), reading)?.puzzle;
            let variable = |door: &usize| {
                let (index, variable) =
                    puzzle.variables.iter().find_position(|it| it.name.symbol == format!("door{door}"))?;
                let closed = variable
                    .values
                    .iter()
                    .position(|value| value == "closed")
                    .filter(|_| variable.values.len() == 2)?;
                Some((variable.name.clone(), (index, 1 - closed)))
            };
            let name = |button: &usize| -> Option<Name> {
                puzzle
                    .controls
                    .iter()
                    .map(|control| &control.name)
                    .find(|name| name.symbol == format!("button{button}"))
                    .cloned()
            };
            self.doors.retain(|door| variable(door).is_some());
            self.buttons.retain(|button| name(button).is_some());
            if *self == before {
                let (doors, variables): (Vec<Name>, Vec<_>) = self.doors.iter().filter_map(variable).unzip();
                let buttons = self.buttons.iter().filter_map(name).collect();
                return Ok(PuzzleLayout::of_puzzle(puzzle, buttons, doors, variables));
            }
        }
    }

    /// The level with each button wired to each door.
    fn probed(&self, level: &Level) -> Level {
        let mut probed = Level { sight: Vec::new(), floor: Vec::new(), ..level.clone() };
        let cleared = BTreeSet::from_iter(self.cleared.iter().map(|button| level.buttons[*button].device));
        probed.wires.retain(|wire| !cleared.contains(&wire.from));
        let leaves = Vec::from_iter(
            self.doors.iter().flat_map(|door| self.leaves(level, *door)).map(|leaf| leaf.device),
        );
        for leaf in &leaves {
            let device = &mut probed.devices[leaf.index()];
            device.loaded.locked = false;
            if let Mechanism::Door { returns_after, .. } = &mut device.mechanism {
                *returns_after = None;
            }
        }
        for button in &self.buttons {
            let from = level.buttons[*button].device;
            if let Mechanism::Button { returns_after, toggles: false, .. } =
                &mut probed.devices[from.index()].mechanism
            {
                *returns_after = Some(1.0);
            }
            for (output, to) in outputs_of(level, *button).cartesian_product(leaves.iter().copied()) {
                let output = output.to_ascii_lowercase();
                probed.wires.push(Wire {
                    from,
                    output,
                    to,
                    input: DeviceInput::Toggle,
                    value: None,
                    delay: 0.0,
                    times: None,
                });
            }
        }
        probed
    }

    /// The wiring that a level has, if its buttons only flip doors.
    pub fn wiring_in(&self, level: &Level) -> Option<Wiring> {
        let toggles = self.buttons.iter().map(|button| {
            let doors = level.buttons.get(*button)?.effects.iter().map(|effect| {
                let is_flip = effect.input == DeviceInput::Toggle && !effect.once && !effect.conditional;
                self.doors
                    .binary_search(self.first_leaves.get(effect.door.filter(|_| is_flip)? as usize)?)
                    .ok()
            });
            Some(doors.collect::<Option<BTreeSet<_>>>()?.into_iter().collect())
        });
        Some(Wiring { toggles: toggles.collect::<Option<_>>()?, open: self.open_in(level) })
    }
}

/// Those that fire once each time a player sets the button off, in whichever way.
pub fn outputs_of(level: &Level, button: usize) -> impl Iterator<Item = &'static str> {
    let control = &level.buttons[button];
    let shot_presses = matches!(
        level.devices[control.device.index()].mechanism,
        Mechanism::Button { shot_presses: true, .. }
    );
    let output = move |means: &Activation| {
        if *means == Activation::Shoot && !shot_presses { "OnDamaged" } else { "OnPressed" }
    };
    control.by.iter().map(output).unique()
}
