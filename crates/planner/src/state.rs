//! Playing a puzzle one step at a time.

use std::hash::{Hash, Hasher};

use crate::model::{Condition, Name, Puzzle, RegionId};
use crate::placement::{BoxPlacement, PuzzlePlacement};
use crate::step::{Action, Step};
use crate::successors::{Operator, SuccessorGenerator};

/// A puzzle and its current state. Unlike the states of a search, it tells interchangeable players and items
/// apart.
pub struct PuzzleState {
    successors: SuccessorGenerator,
    placement: PuzzlePlacement,
    values: Vec<usize>,
    /// The indices of each player's weapons.
    weapons: Vec<Vec<usize>>,
}

impl PuzzleState {
    /// The initial state of a puzzle.
    pub fn new(puzzle: &Puzzle) -> Self {
        let successors = SuccessorGenerator::new(puzzle.clone());
        Self {
            placement: successors.initial_placement(),
            values: puzzle.initial_values(),
            weapons: puzzle.players.iter().map(|player| player.weapons.clone()).collect(),
            successors,
        }
    }

    /// Goes back to the initial state.
    pub fn restart(&mut self) {
        let puzzle = &self.successors.puzzle;
        self.placement = self.successors.initial_placement();
        self.values = puzzle.initial_values();
        for (weapons, player) in self.weapons.iter_mut().zip(&puzzle.players) {
            weapons.clone_from(&player.weapons);
        }
    }

    /// A 64-bit hash of the state.
    pub fn key(&self) -> u64 {
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        (&self.placement, &self.values).hash(&mut hasher);
        hasher.finish()
    }

    /// Every step that some player can take in this state.
    pub fn applicable_steps(&self) -> Vec<Step> {
        let mut steps = Vec::new();
        self.successors.for_each_step(&self.placement, |step| {
            if self.satisfies(self.successors.operator_of(step.action).conditions) {
                steps.push(step);
            }
        });
        steps
    }

    /// Applies a step, which must be applicable.
    pub fn apply(&mut self, step: Step) {
        self.values = self.values_after(step);
        if let Action::Take { weapon } = step.action {
            self.weapons[step.player].push(weapon);
        }
        self.successors.apply(&mut self.placement, step);
    }

    /// The placement and the values after a step.
    pub(crate) fn successor(&self, step: Step) -> (PuzzlePlacement, Vec<usize>) {
        let mut placement = self.placement.clone();
        self.successors.apply(&mut placement, step);
        (placement, self.values_after(step))
    }

    fn values_after(&self, step: Step) -> Vec<usize> {
        let (operator, mut values) = (self.operator_of(step), self.values.clone());
        if let Some(window) = self.successors.puzzle.window
            && !operator.keeps_window
        {
            values[window] = 0;
        }
        for effect in self.successors.effects(&operator) {
            values[effect.variable] = effect.new_value(|variable| self.values[variable]);
        }
        values
    }

    pub(crate) fn operator_of(&self, step: Step) -> Operator<'_> {
        self.successors.operator_of(step.action)
    }

    pub fn is_goal(&self) -> bool {
        self.successors.is_goal(&self.placement) && self.satisfies(&self.puzzle().goal.conditions)
    }

    fn satisfies(&self, conditions: &[Condition]) -> bool {
        conditions.iter().all(|condition| condition.holds(&self.values))
    }

    pub(crate) fn puzzle(&self) -> &Puzzle {
        &self.successors.puzzle
    }

    pub(crate) fn placement(&self) -> &PuzzlePlacement {
        &self.placement
    }

    /// The value of each variable.
    pub fn values(&self) -> &[usize] {
        &self.values
    }

    pub fn region_of(&self, player: usize) -> RegionId {
        self.placement.players[player].region as RegionId
    }

    /// Who makes each press that leads up to a step, and which. It is empty unless the step is a race.
    pub fn lead_up(&self, Step { player, action }: Step) -> Vec<(usize, &Name)> {
        let Action::Press { control } = action else { return Vec::new() };
        let control = &self.puzzle().controls[control];
        let mut partners = self.placement.partners(player, control.partner_regions()).into_iter().flatten();
        let presses = control.lead_up.iter();
        presses
            .map(|press| (press.partner.and_then(|_| partners.next()).unwrap_or(player), &press.name))
            .collect()
    }

    /// The index of the box that a player carries.
    pub fn carried_box(&self, player: usize) -> Option<usize> {
        self.placement.players[player].carries.map(|box_id| box_id as usize)
    }

    /// The indices of a player's weapons.
    pub fn weapons_of(&self, player: usize) -> &[usize] {
        &self.weapons[player]
    }

    /// Where a weapon lies, unless it has been taken.
    pub fn region_of_weapon(&self, weapon: usize) -> Option<RegionId> {
        self.puzzle().weapons[weapon].region.filter(|_| self.placement.weapons[weapon])
    }

    /// Where a box lies, unless it is carried or on a plate.
    pub fn region_of_box(&self, box_id: usize) -> Option<RegionId> {
        let BoxPlacement::In(region) = self.placement.boxes[box_id] else { return None };
        Some(region as RegionId)
    }

    /// The first entry of the plate that a box lies on.
    pub fn plate_of_box(&self, box_id: usize) -> Option<usize> {
        let BoxPlacement::OnPlate(plate) = self.placement.boxes[box_id] else { return None };
        Some(plate as usize)
    }

    /// The puzzle whose initial state is this one, with the time window closed.
    pub fn remaining_puzzle(&self) -> Puzzle {
        let mut puzzle = self.puzzle().clone();
        for (index, player) in puzzle.players.iter_mut().enumerate() {
            player.region = self.region_of(index);
            player.carries = self.carried_box(index);
            player.weapons.clone_from(&self.weapons[index]);
        }
        for (box_id, start) in puzzle.boxes.iter_mut().enumerate() {
            start.region = self.region_of_box(box_id);
            start.plate =
                self.plate_of_box(box_id).map(|plate| self.puzzle().plates[plate].name.symbol.clone());
        }
        for (index, weapon) in puzzle.weapons.iter_mut().enumerate() {
            weapon.region = self.region_of_weapon(index);
        }
        for (index, variable) in puzzle.variables.iter_mut().enumerate() {
            variable.start = if puzzle.window == Some(index) { 0 } else { self.values[index] };
        }
        puzzle
    }
}
