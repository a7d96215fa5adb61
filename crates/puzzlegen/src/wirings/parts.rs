//! Finds the buttons and doors of a level that can be rewired without changing anything else in it.

use std::collections::BTreeSet;

use itertools::Itertools;
use waysmith_game::{Coverage, EntityClass, EntityRole};
use waysmith_level::{
    Activation, Control, DeviceId, DeviceInput, DeviceState, Door, DoorRole, Level, Mechanism, SkipReason,
    Wire,
};
use waysmith_mapgen::WirableNames;
use waysmith_planner::Puzzle;
use waysmith_puzzle::{ExtractOptions, LevelPuzzle, devices_driven_by_map, first_coupled_leaves};

use super::layout::{DoorVariable, NoLayout, PuzzleLayout};
use super::wiring::Wiring;

/// The buttons and doors that wirings connect, as ascending indices into a level's lists.
#[derive(Clone, Debug, PartialEq)]
pub struct WirableParts {
    /// The buttons that lose their outputs to doors. Only those that are also in `buttons` get new ones.
    pub(super) cleared_buttons: Vec<usize>,
    pub(super) buttons: Vec<usize>,
    /// The first leaf of each door.
    pub(super) doors: Vec<usize>,
    /// The first leaf for each of the level's doors.
    first_leaves: Vec<usize>,
}

/// Whether only buttons move a door, and it does nothing but block a passage.
fn is_plain_door(level: &Level, door: &Door, driven_by_map: &BTreeSet<DeviceId>) -> bool {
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
        && !driven_by_map.contains(&door.device)
        && level.wires.iter().all(|wire| wire.from != door.device)
}

/// Whether players can always press a button, and it reaches nothing unmodelled.
fn is_plain_button(button: &Control, receivers: &BTreeSet<DeviceId>) -> bool {
    matches!(EntityClass::named(&button.label.class).role, EntityRole::Button | EntityRole::RotatingButton)
        && !button.by.is_empty()
        && !button.locked
        && !receivers.contains(&button.device)
        && button.unknowns.is_empty()
}

/// The outputs of a button of which exactly one fires whenever a player activates it, by whatever means.
pub fn activation_outputs(level: &Level, button: &Control) -> impl Iterator<Item = &'static str> {
    let shot_presses = matches!(
        level.devices[button.device.index()].mechanism,
        Mechanism::Button { shot_presses: true, .. }
    );
    let output = move |by: &Activation| {
        if *by == Activation::Shoot && !shot_presses { "OnDamaged" } else { "OnPressed" }
    };
    button.by.iter().map(output).unique()
}

impl WirableParts {
    /// The largest sets of plain buttons and plain doors such that the buttons move only those doors, and
    /// only those buttons move the doors.
    pub fn of(level: &Level) -> Result<Self, NoLayout> {
        let driven_by_map = devices_driven_by_map(level);
        let receivers = BTreeSet::from_iter(level.wires.iter().map(|wire| wire.to));
        let first_leaves = first_coupled_leaves(level);
        let mut doors =
            level.doors.iter().positions(|door| is_plain_door(level, door, &driven_by_map)).collect_vec();
        let mut buttons =
            level.buttons.iter().positions(|button| is_plain_button(button, &receivers)).collect_vec();
        let contains = |list: &[usize], index: u32| list.binary_search(&(index as usize)).is_ok();
        loop {
            let counts = [buttons.len(), doors.len()];
            buttons.retain(|button| {
                level.buttons[*button]
                    .effects
                    .iter()
                    .all(|effect| effect.door.is_some_and(|door| contains(&doors, door)))
            });
            doors.retain(|door| level.doors[*door].buttons.iter().all(|button| contains(&buttons, *button)));
            // A door is rewired with all of its leaves, or not at all.
            let excluded = (0..level.doors.len()).filter(|door| !contains(&doors, *door as u32));
            let excluded = BTreeSet::from_iter(excluded.map(|door| first_leaves[door]));
            doors.retain(|door| !excluded.contains(&first_leaves[*door]));
            if counts == [buttons.len(), doors.len()] {
                break;
            }
        }
        doors.retain(|door| first_leaves[*door] == *door);
        let parts = Self { cleared_buttons: buttons.clone(), buttons, doors, first_leaves };
        parts.check_not_empty()?;
        Ok(parts)
    }

    /// The buttons and doors of a built map that have these names.
    pub(crate) fn named(level: &Level, names: &WirableNames) -> Self {
        let buttons =
            level.buttons.iter().positions(|button| names.buttons.contains(&button.label.name)).collect_vec();
        let doors = level.doors.iter().positions(|door| names.doors.contains(&door.label.name)).collect();
        Self { cleared_buttons: buttons.clone(), buttons, doors, first_leaves: first_coupled_leaves(level) }
    }

    pub(super) fn leaves<'a>(&self, level: &'a Level, door: usize) -> impl Iterator<Item = &'a Door> {
        level
            .doors
            .iter()
            .zip(&self.first_leaves)
            .filter(move |(_, first)| **first == door)
            .map(|(leaf, _)| leaf)
    }

    fn check_not_empty(&self) -> Result<(), NoLayout> {
        let help = "it takes doors between rooms that only buttons move, and buttons that do nothing else";
        if self.doors.is_empty() {
            return Err(NoLayout::new("it has no door that can be rewired", help));
        }
        if self.buttons.is_empty() {
            return Err(NoLayout::new("it has no button that can be rewired", help));
        }
        Ok(())
    }

    /// Whether some door never moves in the map as it is, so that the level has no links through it.
    pub(crate) fn has_unmoved_doors(&self, level: &Level) -> bool {
        self.doors.iter().any(|door| level.doors[*door].role.is_none())
    }

    /// The wiring in which every button flips every door, so that all doors move whichever buttons are in
    /// reach.
    pub(crate) fn complete_wiring(&self, level: &Level) -> Wiring {
        Wiring {
            toggles: vec![(0..self.doors.len()).collect(); self.buttons.len()],
            open: self.open_doors(level),
        }
    }

    fn open_doors(&self, level: &Level) -> Vec<usize> {
        self.doors.iter().positions(|door| level.doors[*door].start != DeviceState::Closed).collect()
    }

    /// Narrows the parts to the doors that separate regions and the buttons that players can reach, and
    /// returns their layout.
    pub fn layout(&mut self, level: &Level, options: ExtractOptions) -> miette::Result<PuzzleLayout> {
        self.layout_with(level, options, |_| {})
    }

    /// The same, with the puzzle's objects renamed.
    pub(crate) fn layout_with(
        &mut self,
        level: &Level,
        options: ExtractOptions,
        rename: impl FnOnce(&mut Puzzle),
    ) -> miette::Result<PuzzleLayout> {
        let is_passage =
            |door: &usize| self.leaves(level, *door).any(|leaf| leaf.role == Some(DoorRole::Passage));
        self.doors = self.doors.iter().copied().filter(is_passage).collect();
        self.buttons.retain(|button| !level.buttons[*button].waypoints.is_empty());
        loop {
            self.check_not_empty()?;
            let counts = [self.buttons.len(), self.doors.len()];
            let mut puzzle = LevelPuzzle::of(&self.completely_wired(level), options)?.puzzle;
            self.doors.retain(|door| find_door(&puzzle, *door).is_some());
            self.buttons.retain(|button| find_button(&puzzle, *button).is_some());
            if counts == [self.buttons.len(), self.doors.len()] {
                let variables = self.doors.iter().filter_map(|door| find_door(&puzzle, *door)).collect_vec();
                let controls =
                    self.buttons.iter().filter_map(|button| find_button(&puzzle, *button)).collect_vec();
                rename(&mut puzzle);
                let doors =
                    variables.iter().map(|door| puzzle.variables[door.variable].name.clone()).collect();
                let buttons = controls.iter().map(|control| puzzle.controls[*control].name.clone()).collect();
                return Ok(PuzzleLayout::of_puzzle(puzzle, buttons, doors, variables));
            }
        }
    }

    /// The level with the entity I/O that the [complete wiring](Self::complete_wiring) would give it.
    fn completely_wired(&self, level: &Level) -> Level {
        let mut wired = Level { sight: Vec::new(), floor: Vec::new(), ..level.clone() };
        let cleared =
            BTreeSet::from_iter(self.cleared_buttons.iter().map(|button| level.buttons[*button].device));
        wired.wires.retain(|wire| !cleared.contains(&wire.from));
        let leaves = self
            .doors
            .iter()
            .flat_map(|door| self.leaves(level, *door))
            .map(|leaf| leaf.device)
            .collect_vec();
        for leaf in &leaves {
            let device = &mut wired.devices[leaf.index()];
            device.loaded.locked = false;
            if let Mechanism::Door { returns_after, .. } = &mut device.mechanism {
                *returns_after = None;
            }
        }
        for button in self.buttons.iter().map(|button| &level.buttons[*button]) {
            if let Mechanism::Button { returns_after, toggles: false, .. } =
                &mut wired.devices[button.device.index()].mechanism
            {
                *returns_after = Some(1.0);
            }
            for (output, leaf) in activation_outputs(level, button).cartesian_product(&leaves) {
                wired.wires.push(Wire {
                    for_each: false,
                    from: button.device,
                    output: output.to_ascii_lowercase(),
                    to: *leaf,
                    input: DeviceInput::Toggle,
                    value: None,
                    delay: 0.0,
                    times: None,
                });
            }
        }
        wired
    }

    /// Reads the wiring back from a level. Returns `None` if a button does anything but flip these doors.
    pub(crate) fn wiring_in(&self, level: &Level) -> Option<Wiring> {
        let mut toggles = Vec::new();
        for button in &self.buttons {
            let mut doors = BTreeSet::new();
            for effect in &level.buttons.get(*button)?.effects {
                if effect.input != DeviceInput::Toggle || effect.once || effect.conditional {
                    return None;
                }
                let first_leaf = self.first_leaves.get(effect.door? as usize)?;
                doors.insert(self.doors.binary_search(first_leaf).ok()?);
            }
            toggles.push(Vec::from_iter(doors));
        }
        Some(Wiring { toggles, open: self.open_doors(level) })
    }
}

/// The variable of one of the level's doors, if reduction has kept it as a binary variable.
fn find_door(puzzle: &Puzzle, door: usize) -> Option<DoorVariable> {
    let symbol = format!("door{door}");
    let (id, variable) = puzzle.variables.iter().find_position(|variable| variable.name.symbol == symbol)?;
    let open_value = match &variable.values[..] {
        [first, _] if first == "closed" => 1,
        [_, second] if second == "closed" => 0,
        _ => return None,
    };
    Some(DoorVariable { variable: id, open_value })
}

/// The first control of one of the level's buttons, if reduction has kept it.
fn find_button(puzzle: &Puzzle, button: usize) -> Option<usize> {
    let symbol = format!("button{button}");
    puzzle.controls.iter().position(|control| control.name.symbol == symbol)
}
