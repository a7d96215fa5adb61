//! Plain typed STRIPS for one puzzle: no conditional effects, no negative or disjunctive conditions, no quantifiers.
//!
//! The puzzle is first grounded into [`operators`] over finite-domain [`atoms`], with one operator for each combination of
//! the values that a step reads. Each stands for one step, so plans keep their lengths. A goal with several ways to be
//! met becomes the atom `(finished)`, which a copy of each operator adds where it ends in one of them.

mod atoms;
mod operators;

use atoms::{Atom, AtomWriter, StateVariable};
use itertools::Itertools;
pub use operators::TooManyActions;
use operators::{GroundOperator, goal_terms, ground};

use super::text::{list_text, objects_text, problem_text};
use crate::model::{Name, Puzzle};
use crate::state::PuzzleState;
use crate::step::Step;

#[derive(Clone, Debug)]
pub struct StripsTask {
    operators: Vec<GroundOperator>,
    goal: Vec<Atom>,
    initial: Vec<Atom>,
}

impl StripsTask {
    pub fn of(puzzle: &Puzzle) -> Result<Self, TooManyActions> {
        let (terms, state) = (goal_terms(puzzle)?, PuzzleState::new(puzzle));
        let mut initial =
            Vec::from_iter(StateVariable::all(puzzle).filter_map(|it| Some((it, it.value_in(&state)?))));
        if let [only] = terms.as_slice()
            && !only.is_empty()
        {
            return Ok(Self {
                operators: ground(puzzle, &[])?,
                goal: only.clone().into_iter().collect(),
                initial,
            });
        }
        let finished = (StateVariable::Finished, 0);
        initial.extend(state.is_goal().then_some(finished));
        Ok(Self { operators: ground(puzzle, &terms)?, goal: vec![finished], initial })
    }

    /// The actions that stand for a step in a state. One that finishes comes first.
    pub fn ground_actions(&self, state: &PuzzleState, step: Step) -> Vec<String> {
        let holds = |(variable, value): (&StateVariable, &usize)| variable.value_in(state) == Some(*value);
        let own = self.operators.iter().filter(|it| it.step == step && it.conditions.iter().all(holds));
        own.rev().map(|operator| format!("({})", operator.name)).collect()
    }

    pub fn domain(&self, puzzle: &Puzzle) -> String {
        let writer = AtomWriter { puzzle };
        let action = |operator: &GroundOperator| {
            let conditions =
                operator.conditions.iter().map(|(variable, value)| writer.text((*variable, *value)));
            let mut effects = Vec::new();
            for (&variable, &new) in &operator.effects {
                let known = operator.conditions.get(&variable).map(|old| vec![*old]);
                let old_values = known.unwrap_or_else(|| (0..variable.value_count(puzzle)).collect());
                let deleted = old_values.into_iter().filter(|old| *old != new);
                effects.extend(deleted.map(|old| format!("(not {})", writer.text((variable, old)))));
                effects.push(writer.text((variable, new)));
            }
            format!(
                "\n\n  (:action {}\n    :parameters ()\n    :precondition {}\n    :effect {})",
                operator.name,
                list_text("and", conditions),
                list_text("and", effects)
            )
        };
        let states = puzzle
            .variables
            .iter()
            .flat_map(|variable| &variable.values)
            .unique()
            .map(Name::plain)
            .collect_vec();
        let constants = [
            objects_text(puzzle.players.iter().map(|player| &player.name), "bot"),
            objects_text(&puzzle.regions, "area"),
            objects_text(puzzle.weapons.iter().map(|weapon| &weapon.name), "weapon"),
            objects_text(puzzle.boxes.iter().map(|start| &start.name), "box"),
            objects_text(
                puzzle.plates.iter().map(|plate| &plate.name).unique_by(|name| &name.symbol),
                "plate",
            ),
            objects_text(puzzle.variables.iter().map(|variable| &variable.name), "device"),
            objects_text(&states, "state"),
        ];
        format!(
            "(define (domain {}-strips)\n  (:requirements :strips :typing)\n  \
             (:types bot area weapon box plate device state)\n  (:constants{}\n  ){}{})\n",
            puzzle.name,
            constants.concat(),
            atoms::PREDICATES,
            self.operators.iter().map(action).join("")
        )
    }

    pub fn problem(&self, puzzle: &Puzzle) -> String {
        let writer = AtomWriter { puzzle };
        let goal = list_text("and", self.goal.iter().map(|atom| writer.text(*atom)));
        let init = self.initial.iter().map(|atom| writer.text(*atom));
        problem_text(&puzzle.name, &format!("{}-strips", puzzle.name), "", init, &goal)
    }
}
