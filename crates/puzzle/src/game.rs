//! A puzzle being played, one step at a time.

use crate::rules::{Placement, Rules, Spot};
use crate::{Action, Puzzle, RegionId, Step};

/// A puzzle, and how it stands.
pub struct Game {
    pub(crate) rules: Rules,
    pub(crate) placement: Placement,
    pub(crate) values: Vec<usize>,
    /// The indices of each player's weapons.
    pub(crate) weapons: Vec<Vec<usize>>,
}

impl Game {
    /// At its start.
    pub fn new(puzzle: &Puzzle) -> Self {
        let (rules, values) = (Rules::new(puzzle.clone()), puzzle.start_values());
        let weapons = puzzle.players.iter().map(|player| player.weapons.clone()).collect();
        Self { placement: rules.start(), rules, values, weapons }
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

    /// The value of each variable.
    pub fn values(&self) -> &[usize] {
        &self.values
    }

    /// The puzzle that starts where this game stands. A box on a plate stays there for good, and a chance that has
    /// just come up is over.
    pub fn rest(&self) -> Puzzle {
        let mut puzzle = self.rules.puzzle.clone();
        for (index, player) in puzzle.players.iter_mut().enumerate() {
            (player.region, player.carries) = (self.region_of(index), self.load_of(index));
            player.weapons.clone_from(&self.weapons[index]);
        }
        for (load, spot) in puzzle.boxes.iter_mut().zip(&self.placement.boxes) {
            load.region = if let Spot::In(region) = spot { Some(*region as RegionId) } else { None };
        }
        for (weapon, lies) in puzzle.weapons.iter_mut().zip(&self.placement.weapons) {
            weapon.region = weapon.region.filter(|_| *lies);
        }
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
