//! Parses a goal. Quantifiers are expanded, static facts are evaluated, and the result is in negation normal
//! form.

use waysmith_files::InputError;

use super::bots_domain::BotsProblem;
use super::facts::{ObjectType, Predicate};
use super::scope::{ObjectScope, typed_list};
use super::syntax::SExpr;
use crate::model::{Fact, Formula, Precondition, Puzzle, PuzzleGoal, Tools};

const MAX_PARTS: usize = 10_000;
const MAX_BOUND_VARIABLES: usize = 16;

struct GoalReader<'a> {
    scope: ObjectScope,
    problem: &'a BotsProblem,
    puzzle: &'a mut Puzzle,
    /// The `can-move` literals, which become conditions on variables and not part of the formula.
    door_conditions: Precondition,
    /// The weapons that have been given a marker among their tools.
    marked_weapons: Vec<usize>,
    /// How many subformulas have been read, counting each expansion of a quantifier.
    parts: usize,
}

/// Where a subformula stands within the goal.
#[derive(Clone, Copy)]
struct Polarity {
    /// Whether it is under an even number of negations.
    is_positive: bool,
    /// Whether it is outside every disjunction of the normal form.
    is_conjunct: bool,
}

impl Polarity {
    fn negated(self) -> Self {
        Self { is_positive: !self.is_positive, ..self }
    }

    /// The polarity of the operands of an `and` or an `or`.
    fn within(self, is_conjunction: bool) -> Self {
        Self { is_conjunct: self.is_conjunct && is_conjunction == self.is_positive, ..self }
    }

    /// Builds an `and` or an `or`, or its dual under a negation. Nested operators and constants are
    /// simplified.
    fn join(self, is_conjunction: bool, parts: Vec<Formula>) -> Formula {
        let is_all = is_conjunction == self.is_positive;
        let mut flat = Vec::new();
        for part in parts {
            match (part, is_all) {
                (Formula::All(inner), true) | (Formula::Any(inner), false) => flat.extend(inner),
                (Formula::Any(none), true) if none.is_empty() => return Formula::Any(none),
                (Formula::All(none), false) if none.is_empty() => return Formula::All(none),
                (part, _) => flat.push(part),
            }
        }
        match <[Formula; 1]>::try_from(flat) {
            Ok([only]) => only,
            Err(flat) if is_all => Formula::All(flat),
            Err(flat) => Formula::Any(flat),
        }
    }

    /// True is the empty conjunction, and false the empty disjunction.
    fn constant(self, value: bool) -> Formula {
        self.join(value, Vec::new())
    }
}

pub fn read_goal(
    section: &SExpr,
    scope: ObjectScope,
    problem: &BotsProblem,
    puzzle: &mut Puzzle,
) -> Result<(), InputError> {
    let [goal] = section.tail() else {
        return Err(section.error("a goal is one condition", "join several with `(and …)`"));
    };
    let mut reader = GoalReader {
        scope,
        problem,
        puzzle,
        door_conditions: Precondition::default(),
        marked_weapons: Vec::new(),
        parts: 0,
    };
    let formula = reader.formula(goal, Polarity { is_positive: true, is_conjunct: true })?;
    reader.puzzle.goal = PuzzleGoal { formula, conditions: reader.door_conditions.conditions };
    Ok(())
}

impl GoalReader<'_> {
    fn formula(&mut self, node: &SExpr, polarity: Polarity) -> Result<Formula, InputError> {
        self.count_part(node)?;
        match (node.head(), node.tail()) {
            (operator @ ("and" | "or"), parts) => {
                let inner = polarity.within(operator == "and");
                let parts = parts.iter().map(|part| self.formula(part, inner)).collect::<Result<_, _>>()?;
                Ok(polarity.join(operator == "and", parts))
            }
            ("not", [part]) => self.formula(part, polarity.negated()),
            ("imply", [premise, conclusion]) => {
                let inner = polarity.within(false);
                let parts = vec![self.formula(premise, inner.negated())?, self.formula(conclusion, inner)?];
                Ok(polarity.join(false, parts))
            }
            (quantifier @ ("forall" | "exists"), [variables, body]) => {
                let variables = typed_list(&variables.items)?;
                if self.scope.bound.len() + variables.len() > MAX_BOUND_VARIABLES {
                    return Err(node.error(
                        format!("more than {MAX_BOUND_VARIABLES} variables are bound here"),
                        "make the goal simpler",
                    ));
                }
                self.quantified(quantifier == "forall", &variables, body, polarity)
            }
            ("=", [a, b]) => Ok(polarity.constant(self.scope.object(a)? == self.scope.object(b)?)),
            _ => self.atom(node, polarity),
        }
    }

    fn count_part(&mut self, node: &SExpr) -> Result<(), InputError> {
        self.parts += 1;
        if self.parts > MAX_PARTS {
            return Err(node.error(
                format!("with its quantifiers expanded, the goal has more than {MAX_PARTS} parts"),
                "make it simpler",
            ));
        }
        Ok(())
    }

    fn quantified(
        &mut self,
        is_all: bool,
        variables: &[(&SExpr, ObjectType)],
        body: &SExpr,
        polarity: Polarity,
    ) -> Result<Formula, InputError> {
        let Some(((name, kind), others)) = variables.split_first() else {
            return self.formula(body, polarity);
        };
        let mut parts = Vec::new();
        for index in 0..self.problem.facts().objects_of(*kind).len() {
            self.count_part(name)?;
            self.scope.bound.push((name.word.clone(), (*kind, index)));
            parts.push(self.quantified(is_all, others, body, polarity.within(is_all))?);
            self.scope.bound.pop();
        }
        Ok(polarity.join(is_all, parts))
    }

    fn atom(&mut self, node: &SExpr, polarity: Polarity) -> Result<Formula, InputError> {
        let (predicate, arguments @ [first, second, _]) = self.scope.atom(node)?;
        let holds = self.problem.facts().holds(predicate, arguments);
        let fact = match predicate {
            Predicate::At => Fact::At(first, second),
            Predicate::BoxAt => Fact::BoxAt(first, second),
            Predicate::Carry => Fact::Carries(first, second),
            Predicate::Empty => Fact::EmptyHanded(first),
            Predicate::Has => Fact::Has(first, self.marker(node, second)?),
            Predicate::WeaponAt if holds => Fact::Untaken(first),
            Predicate::CanMove if self.problem.variable_between([first, second]).is_some() => {
                return self.door_literal(node, [first, second], polarity);
            }
            _ => return Ok(polarity.constant(holds)),
        };
        Ok(if polarity.is_positive { Formula::Is(fact) } else { Formula::Not(fact) })
    }

    /// States record only the tools of a player, so a weapon that the goal names gets a bit of its own among
    /// them.
    fn marker(&mut self, node: &SExpr, weapon: usize) -> Result<Tools, InputError> {
        let index = self
            .marked_weapons
            .iter()
            .position(|marked| *marked == weapon)
            .unwrap_or(self.marked_weapons.len());
        if index == self.marked_weapons.len() {
            self.marked_weapons.push(weapon);
        }
        let too_many = || node.error(format!("the goal names more than {index} weapons"), "name fewer");
        let marker = Tools(1u32.checked_shl((Tools::NAMED.len() + index) as u32).ok_or_else(too_many)?);
        self.puzzle.weapons[weapon].tools = self.puzzle.weapons[weapon].tools | marker;
        Ok(marker)
    }

    fn door_literal(
        &mut self,
        node: &SExpr,
        areas: [usize; 2],
        polarity: Polarity,
    ) -> Result<Formula, InputError> {
        let Some(mut condition) = self.problem.can_move(self.puzzle, areas).filter(|_| polarity.is_conjunct)
        else {
            return Err(node.error(
                "a goal cannot ask for a door's state as one of several choices",
                "solve each choice by itself",
            ));
        };
        let all = 0..self.puzzle.variables[condition.variable].values.len();
        condition.values =
            all.filter(|value| condition.values.contains(value) == polarity.is_positive).collect();
        self.door_conditions = std::mem::take(&mut self.door_conditions).and(&condition);
        Ok(Formula::default())
    }
}
