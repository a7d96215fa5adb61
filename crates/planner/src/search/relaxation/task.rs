//! Compiles a puzzle to unary operators, each of which adds one proposition and deletes none.
//!
//! A step costs 1. Disjunctions, the goal and conditional effects become operators of cost 0 on auxiliary
//! propositions.

use std::ops::Range;

use super::propositions::{PropositionId, Propositions};
use crate::model::{Condition, Effect, Fact, Formula, Precondition, Puzzle, RegionId, Tools};
use crate::search::symmetry::SymmetryReduction;
use crate::successors::SuccessorGenerator;

pub struct UnaryOperator {
    /// A range of [`RelaxedTask::preconditions`].
    pub preconditions: Range<u32>,
    pub effect: PropositionId,
    pub cost: u32,
}

pub struct RelaxedTask {
    pub propositions: Propositions,
    pub operators: Vec<UnaryOperator>,
    /// The preconditions of all operators, concatenated.
    pub preconditions: Vec<PropositionId>,
    /// The effects of the operators that have no preconditions.
    pub always_true: Vec<PropositionId>,
    pub goal: PropositionId,
}

impl RelaxedTask {
    pub fn new(successors: &SuccessorGenerator, symmetry: &SymmetryReduction) -> Self {
        let puzzle = &successors.puzzle;
        let mut task = Self {
            propositions: Propositions::new(puzzle, symmetry),
            operators: Vec::new(),
            preconditions: Vec::new(),
            always_true: Vec::new(),
            goal: 0,
        };
        let events: Vec<PropositionId> = puzzle.events.iter().map(|event| task.add_event(event)).collect();
        for player in 0..puzzle.players.len() {
            task.add_player_steps(puzzle, symmetry, &events, player);
            for box_id in 0..puzzle.boxes.len() {
                if symmetry.boxes_matter && symmetry.is_representative_box(box_id) {
                    task.add_box_steps(successors, &events, player, box_id);
                }
            }
        }
        let mut goal_parts = task.add_conditions(&puzzle.goal.conditions);
        goal_parts.push(task.add_formula(&puzzle.goal.formula));
        task.goal = task.add_disjunction([goal_parts]);
        task
    }

    pub fn preconditions_of(&self, operator: usize) -> &[PropositionId] {
        let Range { start, end } = self.operators[operator].preconditions;
        &self.preconditions[start as usize..end as usize]
    }

    /// The operator also gets any preconditions that were pushed since the last one was added.
    fn add_operator(
        &mut self,
        preconditions: impl IntoIterator<Item = PropositionId>,
        effect: PropositionId,
        cost: u32,
    ) {
        let start = self.operators.last().map_or(0, |last| last.preconditions.end);
        self.preconditions.extend(preconditions);
        let preconditions = start..self.preconditions.len() as u32;
        if preconditions.is_empty() {
            self.always_true.push(effect);
        }
        self.operators.push(UnaryOperator { preconditions, effect, cost });
    }

    /// Adds a derived proposition, which holds when all members of any one conjunction do.
    fn add_disjunction<Conjunction: IntoIterator<Item = PropositionId>>(
        &mut self,
        conjunctions: impl IntoIterator<Item = Conjunction>,
    ) -> PropositionId {
        let derived = self.propositions.add_auxiliary();
        for conjunction in conjunctions {
            self.add_operator(conjunction, derived, 0);
        }
        derived
    }

    /// Returns one proposition for each condition.
    fn add_conditions(&mut self, conditions: &[Condition]) -> Vec<PropositionId> {
        let add_condition = |condition: &Condition| {
            let first = self.propositions.value(condition.variable, 0);
            match condition.values[..] {
                [value] => first + value,
                _ => self.add_disjunction(condition.values.iter().map(|value| [first + value])),
            }
        };
        conditions.iter().map(add_condition).collect()
    }

    /// Returns the proposition that the event has been set off.
    fn add_event(&mut self, event: &[Effect]) -> PropositionId {
        let has_happened = self.propositions.add_auxiliary();
        for effect in event {
            for (row, outcome) in effect.active_rows() {
                self.preconditions
                    .extend(effect.row(row).map(|(read, value)| self.propositions.value(read, value)));
                self.add_operator([has_happened], self.propositions.value(effect.variable, outcome), 0);
            }
        }
        has_happened
    }

    fn add_formula(&mut self, formula: &Formula) -> PropositionId {
        let mut add_parts =
            |parts: &[Formula]| Vec::from_iter(parts.iter().map(|part| self.add_formula(part)));
        match formula {
            Formula::All(parts) => {
                let parts = add_parts(parts);
                self.add_disjunction([parts])
            }
            Formula::Any(parts) => {
                let parts = add_parts(parts);
                self.add_disjunction(parts.into_iter().map(|part| [part]))
            }
            Formula::Is(Fact::At(player, region)) => self.propositions.at(*player, *region),
            Formula::Is(Fact::BoxAt(box_id, region)) => self.propositions.box_in(*box_id, *region),
            Formula::Is(Fact::Carries(player, box_id)) => self.propositions.carries(*player, *box_id),
            // These have no propositions, and are relaxed to true.
            Formula::Is(Fact::Has(..) | Fact::Untaken(_) | Fact::EmptyHanded(_)) | Formula::Not(_) => {
                self.add_disjunction([[]])
            }
        }
    }

    /// The propositions that a player needs for a step in a region, or `None` if the player's team may not
    /// take it.
    fn step_preconditions(
        &mut self,
        puzzle: &Puzzle,
        player: usize,
        region: RegionId,
        precondition: &Precondition,
    ) -> Option<Vec<PropositionId>> {
        if !precondition.admits_team(puzzle.players[player].team) {
            return None;
        }
        let mut required = self.add_conditions(&precondition.conditions);
        required.push(self.propositions.at(player, region));
        Some(required)
    }

    /// Adds taking passages, pressing controls and picking up weapons.
    fn add_player_steps(
        &mut self,
        puzzle: &Puzzle,
        symmetry: &SymmetryReduction,
        events: &[PropositionId],
        player: usize,
    ) {
        for passage in &puzzle.passages {
            let Some(mut required) =
                self.step_preconditions(puzzle, player, passage.from, &passage.precondition)
            else {
                continue;
            };
            if passage.is_climb() {
                let boxes = passage.on_boxes.iter().filter(|box_id| symmetry.is_representative_box(**box_id));
                let choices =
                    Vec::from_iter(boxes.map(|box_id| [self.propositions.box_in(*box_id, passage.from)]));
                required.push(self.add_disjunction(choices));
            }
            self.add_operator(required.iter().copied(), self.propositions.at(player, passage.to), 1);
            if let Some(event) = passage.event {
                self.add_operator(required, events[event], 1);
            }
        }
        for control in &puzzle.controls {
            if let Some(required) =
                self.step_preconditions(puzzle, player, control.region, &control.precondition)
            {
                let tools = self.propositions.has_tools(player, control.tool);
                self.add_operator(required.into_iter().chain(tools), events[control.event], 1);
            }
        }
        for weapon in &puzzle.weapons {
            let Some(region) = weapon.region else { continue };
            for tool in self.propositions.has_tools(player, weapon.tools) {
                self.add_operator([self.propositions.at(player, region)], tool, 1);
            }
        }
    }

    /// Adds lifting, dropping and hoisting a box, and loading and unloading plates with it.
    fn add_box_steps(
        &mut self,
        successors: &SuccessorGenerator,
        events: &[PropositionId],
        player: usize,
        box_id: usize,
    ) {
        let puzzle = &successors.puzzle;
        let carries = self.propositions.carries(player, box_id);
        let tool = self.propositions.has_tools(player, puzzle.boxes[box_id].tool).next();
        for region in 0..puzzle.regions.len() {
            let at = self.propositions.at(player, region);
            let box_in = self.propositions.box_in(box_id, region);
            self.add_operator([at, box_in].into_iter().chain(tool), carries, 1);
            self.add_operator([at, carries], box_in, 1);
        }
        for climb in puzzle.passages.iter().filter(|passage| passage.is_climb()) {
            if let Some(required) = self.step_preconditions(puzzle, player, climb.to, &climb.precondition) {
                let gravity_gun = self.propositions.has_tools(player, Tools::GRAVITY_GUN);
                let box_below = self.propositions.box_in(box_id, climb.from);
                self.add_operator(required.into_iter().chain(gravity_gun).chain([box_below]), carries, 1);
            }
        }
        for (index, plate) in puzzle.plates.iter().enumerate() {
            let Some(required) = self.step_preconditions(puzzle, player, plate.region, &plate.precondition)
            else {
                continue;
            };
            let Some(on_plate) = self.propositions.box_at(box_id, successors.on_plate(index)) else {
                continue;
            };
            if !plate.refuses.contains(&box_id) {
                for effect in [on_plate, events[plate.loaded]] {
                    self.add_operator(required.iter().copied().chain([carries]), effect, 1);
                }
            }
            for effect in [carries, events[plate.unloaded]] {
                self.add_operator(required.iter().copied().chain([on_plate]).chain(tool), effect, 1);
            }
        }
    }
}
