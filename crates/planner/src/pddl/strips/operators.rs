//! Grounds a puzzle's steps into operators whose conditions and effects are plain atoms.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};
use miette::Diagnostic;
use thiserror::Error;

use super::atoms::StateVariable::{self, BoxPlace, Device, Finished, Hands, Has, Lies, Loaded, Place, Run};
use super::atoms::{Atom, first_entry, nowhere, run_value};
use crate::model::{Condition, Fact, Formula, Precondition, Puzzle, TimedRun, Tools};
use crate::step::{Action, Step};
use crate::successors::SuccessorGenerator;

const MAX_ACTIONS: usize = 200_000;

#[derive(Debug, Error, Diagnostic)]
#[error("in plain STRIPS this would take more than {MAX_ACTIONS} actions")]
#[diagnostic(help(
    "leave out --strips; it takes an action for each combination of the states that a step reads"
))]
pub struct TooManyActions;

/// A conjunction of atoms.
pub type Term = BTreeMap<StateVariable, usize>;

#[derive(Clone, Debug)]
pub struct GroundOperator {
    pub name: String,
    pub step: Step,
    pub conditions: Term,
    pub effects: Term,
}

/// A formula in disjunctive normal form.
#[derive(Clone)]
struct Terms(Vec<Term>);

impl Terms {
    fn all(atoms: impl IntoIterator<Item = Atom>) -> Self {
        Self(vec![atoms.into_iter().collect()])
    }

    fn any(atoms: impl IntoIterator<Item = Atom>) -> Self {
        Self(atoms.into_iter().map(|atom| Term::from([atom])).collect())
    }

    fn of_condition(condition: &Condition) -> Self {
        Self::any(condition.values.iter().map(|value| (Device(condition.variable), *value)))
    }

    fn and(self, other: &Self) -> Result<Self, TooManyActions> {
        let mut terms = Vec::new();
        for (one, another) in iproduct!(&self.0, &other.0) {
            terms.extend(merged(one, another));
            if terms.len() > MAX_ACTIONS {
                return Err(TooManyActions);
            }
        }
        Ok(Self(terms))
    }
}

/// `None` if they contradict each other.
fn merged(one: &Term, other: &Term) -> Option<Term> {
    let agree = other.iter().all(|(variable, value)| one.get(variable).is_none_or(|own| own == value));
    agree.then(|| one.iter().chain(other).map(|(variable, value)| (*variable, *value)).collect())
}

/// The ways in which the goal is met.
pub fn goal_terms(puzzle: &Puzzle) -> Result<Vec<Term>, TooManyActions> {
    let formula = formula_terms(puzzle, &puzzle.goal.formula)?;
    Ok(puzzle.goal.conditions.iter().try_fold(formula, |terms, it| terms.and(&Terms::of_condition(it)))?.0)
}

fn formula_terms(puzzle: &Puzzle, formula: &Formula) -> Result<Terms, TooManyActions> {
    let atom = |fact: Fact| {
        Some(match fact {
            Fact::At(player, region) => (Place(player), region),
            Fact::BoxAt(box_id, region) => (BoxPlace(box_id), region),
            Fact::Has(player, marker) => {
                (Has(player, puzzle.weapons.iter().position(|it| it.tools.has(marker))?), 1)
            }
            Fact::Untaken(weapon) => (Lies(weapon), 1),
            Fact::Carries(player, box_id) => (Hands(player), box_id + 1),
            Fact::EmptyHanded(player) => (Hands(player), 0),
        })
    };
    match formula {
        Formula::Is(fact) => Ok(Terms::any(atom(*fact))),
        Formula::Not(fact) => Ok(atom(*fact).map_or(Terms::all([]), |(variable, value)| {
            Terms::any(
                (0..variable.value_count(puzzle))
                    .filter(|other| *other != value)
                    .map(|other| (variable, other)),
            )
        })),
        Formula::All(parts) => {
            parts.iter().try_fold(Terms::all([]), |terms, part| terms.and(&formula_terms(puzzle, part)?))
        }
        Formula::Any(parts) => {
            parts.iter().map(|part| Ok(formula_terms(puzzle, part)?.0)).flatten_ok().try_collect().map(Terms)
        }
    }
}

/// Every operator, each followed by its copies that end in one of the `finishing` terms.
pub fn ground(puzzle: &Puzzle, finishing: &[Term]) -> Result<Vec<GroundOperator>, TooManyActions> {
    let mut grounder = Grounder {
        puzzle,
        successors: SuccessorGenerator::new(puzzle.clone()),
        finishing,
        operators: Vec::new(),
    };
    for player in 0..puzzle.players.len() {
        grounder.add_passages(player)?;
        grounder.add_items(player)?;
        grounder.add_controls(player)?;
        grounder.add_plates(player)?;
    }
    Ok(grounder.operators)
}

struct Grounder<'a> {
    puzzle: &'a Puzzle,
    successors: SuccessorGenerator,
    finishing: &'a [Term],
    operators: Vec<GroundOperator>,
}

impl Grounder<'_> {
    /// That a player is in a region, and has what else `atoms` and `tools` say.
    fn conditions(
        &self,
        player: usize,
        region: usize,
        atoms: &[Atom],
        tools: Tools,
    ) -> Result<Terms, TooManyActions> {
        let mut terms = Terms::all(atoms.iter().copied().chain([(Place(player), region)]));
        let lacking = Tools(tools.0 & !self.puzzle.tools_of(&self.puzzle.players[player]).0);
        for tool in Tools::NAMED.into_iter().filter(|tool| lacking.has(*tool)) {
            let weapons = self.puzzle.weapons.iter().positions(|weapon| weapon.tools.has(tool));
            terms = terms.and(&Terms::any(weapons.map(|weapon| (Has(player, weapon), 1))))?;
        }
        Ok(terms)
    }

    fn admits(&self, player: usize, precondition: &Precondition) -> bool {
        precondition.admits_team(self.puzzle.players[player].team)
    }

    fn add_passages(&mut self, player: usize) -> Result<(), TooManyActions> {
        let puzzle = self.puzzle;
        for (index, passage) in puzzle.passages.iter().enumerate() {
            if !self.admits(player, &passage.precondition) {
                continue;
            }
            let mut atoms = Vec::from_iter(passage.bare_handed.then_some((Hands(player), 0)));
            atoms.extend(
                passage.timed_run.and(puzzle.window).map(|_| (Run(player), run_value(passage.timed_run))),
            );
            let (arrives, to) = ([(Place(player), passage.to)], &puzzle.regions[passage.to].symbol);
            if !passage.is_climb() {
                let conditions = self.conditions(player, passage.from, &atoms, Tools::NONE)?;
                self.add(
                    &format!("move-to-{to}"),
                    player,
                    Action::Pass { passage: index },
                    conditions,
                    &arrives,
                )?;
                continue;
            }
            for box_id in 0..puzzle.boxes.len() {
                let below = (BoxPlace(box_id), passage.from);
                if passage.on_boxes.contains(&box_id) {
                    let conditions =
                        self.conditions(player, passage.from, &[&atoms[..], &[below]].concat(), Tools::NONE)?;
                    self.add(
                        &format!("climb-to-{to}"),
                        player,
                        Action::Climb { passage: index, box_id },
                        conditions,
                        &arrives,
                    )?;
                }
                let conditions =
                    self.conditions(player, passage.to, &[below, (Hands(player), 0)], Tools::GRAVITY_GUN)?;
                let (action, effects) =
                    (Action::Hoist { passage: index, box_id }, self.picks_up(player, box_id));
                self.add(
                    &format!("hoist-{}", puzzle.boxes[box_id].name.symbol),
                    player,
                    action,
                    conditions,
                    &effects,
                )?;
            }
        }
        Ok(())
    }

    fn picks_up(&self, player: usize, box_id: usize) -> [Atom; 2] {
        [(Hands(player), box_id + 1), (BoxPlace(box_id), nowhere(self.puzzle))]
    }

    fn add_items(&mut self, player: usize) -> Result<(), TooManyActions> {
        let puzzle = self.puzzle;
        for (weapon, start) in puzzle.weapons.iter().enumerate() {
            let Some(region) = start.region else { continue };
            let conditions = self.conditions(player, region, &[(Lies(weapon), 1)], Tools::NONE)?;
            let effects = [(Lies(weapon), 0), (Has(player, weapon), 1)];
            self.add(
                &format!("take-{}", start.name.symbol),
                player,
                Action::Take { weapon },
                conditions,
                &effects,
            )?;
        }
        for ((box_id, start), region) in iproduct!(puzzle.boxes.iter().enumerate(), 0..puzzle.regions.len()) {
            let (lies, carried) =
                ([(Hands(player), 0), (BoxPlace(box_id), region)], self.picks_up(player, box_id));
            let conditions = self.conditions(player, region, &lies, start.tool)?;
            self.add(
                &format!("carry-{}", start.name.symbol),
                player,
                Action::Lift { box_id },
                conditions,
                &carried,
            )?;
            let conditions = self.conditions(player, region, &carried, Tools::NONE)?;
            self.add(
                &format!("drop-{}", start.name.symbol),
                player,
                Action::Drop { box_id },
                conditions,
                &lies,
            )?;
        }
        Ok(())
    }

    fn add_controls(&mut self, player: usize) -> Result<(), TooManyActions> {
        let puzzle = self.puzzle;
        for (index, control) in puzzle.controls.iter().enumerate() {
            if !self.admits(player, &control.precondition) {
                continue;
            }
            let others = (0..puzzle.players.len()).filter(|other| *other != player);
            for partners in others.permutations(control.partner_regions().count()) {
                let ready = partners.iter().zip(control.partner_regions());
                let mut atoms = Vec::from_iter(
                    ready.flat_map(|(other, region)| [(Place(*other), region), (Hands(*other), 0)]),
                );
                atoms.push((Hands(player), 0));
                let conditions = self.conditions(player, control.region, &atoms, control.tool)?;
                self.add(
                    &format!("use-{}", control.name.symbol),
                    player,
                    Action::Press { control: index },
                    conditions,
                    &[],
                )?;
            }
        }
        Ok(())
    }

    fn add_plates(&mut self, player: usize) -> Result<(), TooManyActions> {
        let puzzle = self.puzzle;
        for ((index, plate), (box_id, start)) in
            iproduct!(puzzle.plates.iter().enumerate(), puzzle.boxes.iter().enumerate())
        {
            if !self.admits(player, &plate.precondition) {
                continue;
            }
            let (first, symbol) = (first_entry(puzzle, index), &plate.name.symbol);
            let on =
                [(Hands(player), 0), (BoxPlace(box_id), puzzle.regions.len() + first), (Loaded(first), 1)];
            let off = [&self.picks_up(player, box_id)[..], &[(Loaded(first), 0)]].concat();
            if !plate.refuses.contains(&box_id) {
                let conditions = self.conditions(player, plate.region, &off, Tools::NONE)?;
                self.add(
                    &format!("load-{symbol}"),
                    player,
                    Action::Load { plate: index, box_id },
                    conditions,
                    &on,
                )?;
            }
            let conditions = self.conditions(player, plate.region, &on, start.tool)?;
            self.add(
                &format!("unload-{symbol}"),
                player,
                Action::Unload { plate: index, box_id },
                conditions,
                &off,
            )?;
        }
        Ok(())
    }

    /// Adds the operators of one step, with its conditions and effects on the devices and on the time window.
    fn add(
        &mut self,
        verb: &str,
        player: usize,
        action: Action,
        mut terms: Terms,
        own_effects: &[Atom],
    ) -> Result<(), TooManyActions> {
        let (puzzle, operator) = (self.puzzle, self.successors.operator_of(action));
        let event = self.successors.effects(&operator);
        for condition in operator.conditions {
            terms = terms.and(&Terms::of_condition(condition))?;
        }
        for &(variable, size) in event.iter().flat_map(|effect| &effect.reads).unique() {
            terms = terms.and(&Terms::any((0..size).map(|value| (Device(variable), value))))?;
        }
        let mut fixed_effects = Term::from_iter(own_effects.iter().copied());
        if puzzle.window.is_some() && operator.keeps_window {
            fixed_effects.insert(Run(player), run_value(None));
        } else if let Some(window) = puzzle.window {
            let opens_window = event.iter().any(|effect| effect.variable == window);
            for other in 0..puzzle.players.len() {
                let run =
                    if opens_window && other == player { TimedRun::Starter } else { TimedRun::Bystander };
                fixed_effects.insert(Run(other), run_value(Some(run)));
            }
            fixed_effects.insert(Device(window), 0);
        }
        for conditions in terms.0 {
            let mut effects = fixed_effects.clone();
            effects.extend(
                event.iter().map(|it| (Device(it.variable), it.new_value(|read| conditions[&Device(read)]))),
            );
            let finishing = self.finishing.iter().filter_map(|term| {
                merged(term, &effects)?;
                let mut before = term.clone();
                before.retain(|variable, _| !effects.contains_key(variable));
                Some((merged(&conditions, &before)?, merged(&effects, &Term::from([(Finished, 0)]))?))
            });
            for (conditions, effects) in [(conditions.clone(), effects.clone())].into_iter().chain(finishing)
            {
                let name =
                    format!("{verb}-by-{}-{}", puzzle.players[player].name.symbol, self.operators.len());
                self.operators.push(GroundOperator {
                    name,
                    step: Step { player, action },
                    conditions,
                    effects,
                });
            }
            if self.operators.len() > MAX_ACTIONS {
                return Err(TooManyActions);
            }
        }
        Ok(())
    }
}
