//! A puzzle being played, one step at a time.

use std::hash::{Hash, Hasher};

use crate::rules::{Placement, Rules, Spot};
use crate::{Action, Puzzle, RegionId, Step};

/// A puzzle, and how it stands.
pub struct PuzzleState {
    pub rules: Rules,
    pub placement: Placement,
    pub values: Vec<usize>,
    /// The indices of each player's weapons.
    pub weapons: Vec<Vec<usize>>,
}

impl PuzzleState {
    /// At its start.
    pub fn new(puzzle: &Puzzle) -> Self {
        let (rules, values) = (Rules::new(puzzle.clone()), puzzle.start_values());
        let weapons = puzzle.players.iter().map(|player| player.weapons.clone()).collect();
        Self { placement: rules.start(), rules, values, weapons }
    }

    /// Back at its start.
    pub fn restart(&mut self) {
        let puzzle = &self.rules.puzzle;
        (self.placement, self.values) = (self.rules.start(), puzzle.start_values());
        self.weapons
            .iter_mut()
            .zip(&puzzle.players)
            .for_each(|(own, player)| own.clone_from(&player.weapons));
    }

    /// The same for games that stand the same.
    pub fn key(&self) -> u64 {
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        (&self.placement, &self.values).hash(&mut hasher);
        hasher.finish()
    }

    /// All that can be done now.
    pub fn steps(&self) -> Vec<Step> {
        let mut steps = Vec::new();
        self.rules.steps(&self.placement, |step| {
            let tests = self.rules.gate(self.rules.gate_of(step.action)).tests;
            steps.extend(tests.iter().all(|test| test.holds(&self.values)).then_some(step));
        });
        steps
    }

    /// Takes one of the [steps](Game::steps).
    pub fn take(&mut self, step: Step) {
        let (puzzle, before) = (&self.rules.puzzle, self.values.clone());
        let gate = self.rules.gate(self.rules.gate_of(step.action));
        if let Some(window) = puzzle.window.filter(|_| !gate.keeps_window) {
            self.values[window] = 0;
        }
        for change in gate.event.into_iter().flat_map(|event| &puzzle.events[event]) {
            self.values[change.variable] = change.outcome(|variable| before[variable]);
        }
        if let Action::Take { weapon } = step.action {
            self.weapons[step.player].push(weapon);
        }
        self.rules.take(&mut self.placement, step);
    }

    /// Where a player is.
    pub fn region_of(&self, player: usize) -> RegionId {
        self.placement.players[player].region as RegionId
    }

    /// The index of the box that a player carries.
    pub fn load_of(&self, player: usize) -> Option<usize> {
        self.placement.players[player].carries.map(|load| load as usize)
    }

    /// The indices of a player's weapons.
    pub fn weapons_of(&self, player: usize) -> &[usize] {
        &self.weapons[player]
    }

    /// Where a weapon lies, if it still does.
    pub fn region_of_weapon(&self, weapon: usize) -> Option<RegionId> {
        self.rules.puzzle.weapons[weapon].region.filter(|_| self.placement.weapons[weapon])
    }

    /// Where a box lies on the floor, if it does.
    pub fn region_of_box(&self, load: usize) -> Option<RegionId> {
        if let Spot::In(region) = self.placement.boxes[load] { Some(region as RegionId) } else { None }
    }

    /// The plate that a box lies on. Of several entries for one plate, it is the first.
    pub fn plate_of_box(&self, load: usize) -> Option<usize> {
        if let Spot::OnPlate(plate) = self.placement.boxes[load] { Some(plate as usize) } else { None }
    }

    /// The value of each variable.
    pub fn values(&self) -> &[usize] {
        &self.values
    }

    /// The puzzle that starts where this game stands. A chance that has just come up is over.
    pub fn rest(&self) -> Puzzle {
        let mut puzzle = self.rules.puzzle.clone();
        for (index, player) in puzzle.players.iter_mut().enumerate() {
            (player.region, player.carries) = (self.region_of(index), self.load_of(index));
            player.weapons.clone_from(&self.weapons[index]);
        }
        for (index, load) in puzzle.boxes.iter_mut().enumerate() {
            (load.region, load.plate) = (self.region_of_box(index), self.plate_of_box(index));
        }
        puzzle
            .weapons
            .iter_mut()
            .enumerate()
            .for_each(|(index, it)| it.region = self.region_of_weapon(index));
        puzzle.rewire(
            [],
            self.values.iter().copied().enumerate().chain(puzzle.window.map(|window| (window, 0))),
        );
        puzzle
    }

    /// Whether the goal holds.
    pub fn is_won(&self) -> bool {
        self.rules.is_goal(&self.placement)
            && self.rules.puzzle.goal.tests.iter().all(|test| test.holds(&self.values))
    }
}
