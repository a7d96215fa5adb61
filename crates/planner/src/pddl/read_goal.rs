//! Reading a goal: quantifiers are spelt out, and negations go down to the facts.

use waysmith_files::InputError;

use super::classic::Classic;
use super::facts::{Predicate, Type};
use super::read::{Scope, typed_list};
use super::syntax::Node;
use crate::{Fact, Formula, Precondition, Puzzle, PuzzleGoal, Tools};

const MOST_PARTS: usize = 10_000;

struct Reader<'a> {
    scope: Scope,
    classic: &'a Classic,
    puzzle: &'a mut Puzzle,
    doors: Precondition,
    /// The weapons that have got a mark among their tools.
    marked: Vec<usize>,
    parts: usize,
}

#[derive(Clone, Copy)]
struct Context {
    is_wanted: bool,
    /// No "or" is round it.
    is_certain: bool,
}

impl Context {
    fn negated(self) -> Self {
        Self { is_wanted: !self.is_wanted, ..self }
    }

    /// Within a conjunction or a disjunction, as it is written.
    fn within(self, is_conjunction: bool) -> Self {
        Self { is_certain: self.is_certain && is_conjunction == self.is_wanted, ..self }
    }

    fn join(self, is_conjunction: bool, parts: Vec<Formula>) -> Formula {
        let is_all = is_conjunction == self.is_wanted;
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

    fn constant(self, value: bool) -> Formula {
        self.join(value, Vec::new())
    }
}

pub fn read_goal(
    section: &Node,
    scope: Scope,
    classic: &Classic,
    puzzle: &mut Puzzle,
) -> Result<(), InputError> {
    let [goal] = section.rest() else {
        return Err(section.mistake("a goal is one condition", "join several with `(and …)`"));
    };
    let mut reader =
        Reader { scope, classic, puzzle, doors: Precondition::default(), marked: Vec::new(), parts: 0 };
    let places = reader.condition(goal, Context { is_wanted: true, is_certain: true })?;
    reader.puzzle.goal = PuzzleGoal { places, tests: reader.doors.tests };
    Ok(())
}

impl Reader<'_> {
    fn condition(&mut self, node: &Node, context: Context) -> Result<Formula, InputError> {
        self.count(node)?;
        match (node.head(), node.rest()) {
            (operator @ ("and" | "or"), parts) => {
                let inner = context.within(operator == "and");
                let parts = parts.iter().map(|part| self.condition(part, inner)).collect::<Result<_, _>>()?;
                Ok(context.join(operator == "and", parts))
            }
            ("not", [part]) => self.condition(part, context.negated()),
            ("imply", [premise, result]) => {
                let inner = context.within(false);
                Ok(context.join(
                    false,
                    vec![self.condition(premise, inner.negated())?, self.condition(result, inner)?],
                ))
            }
            (quantifier @ ("forall" | "exists"), [variables, body]) => {
                let variables = typed_list(&variables.items)?;
                if self.scope.bound.len() + variables.len() > 16 {
                    return Err(
                        node.mistake("more than 16 variables are bound here", "make the goal simpler")
                    );
                }
                self.quantified(quantifier == "forall", &variables, body, context)
            }
            ("=", [a, b]) => Ok(context.constant(self.scope.object(a)? == self.scope.object(b)?)),
            _ => self.atom(node, context),
        }
    }

    fn count(&mut self, node: &Node) -> Result<(), InputError> {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            return Err(node.mistake(
                format!("spelt out, the goal has more than {MOST_PARTS} parts"),
                "make it simpler",
            ));
        }
        Ok(())
    }

    fn quantified(
        &mut self,
        is_all: bool,
        variables: &[(&Node, Type)],
        body: &Node,
        context: Context,
    ) -> Result<Formula, InputError> {
        let Some(((name, kind), others)) = variables.split_first() else {
            return self.condition(body, context);
        };
        let mut parts = Vec::new();
        for index in 0..self.classic.facts.of_type(*kind).len() {
            self.count(name)?;
            self.scope.bound.push((name.word.clone(), (*kind, index)));
            parts.push(self.quantified(is_all, others, body, context.within(is_all))?);
            self.scope.bound.pop();
        }
        Ok(context.join(is_all, parts))
    }

    fn atom(&mut self, node: &Node, context: Context) -> Result<Formula, InputError> {
        let (predicate, arguments @ [first, second, _]) = self.scope.atom(node)?;
        let holds = self.classic.facts.holds(predicate, arguments);
        let fact = match predicate {
            Predicate::At => Fact::At(first, second),
            Predicate::BoxAt => Fact::BoxAt(first, second),
            Predicate::Carry => Fact::Carries(first, second),
            Predicate::Empty => Fact::Empty(first),
            Predicate::Has => Fact::Has(first, self.mark(node, second)?),
            Predicate::WeaponAt if holds => Fact::Lies(first),
            Predicate::CanMove if self.classic.variable_between([first, second]).is_some() => {
                return self.door(node, [first, second], context);
            }
            _ => return Ok(context.constant(holds)),
        };
        Ok(if context.is_wanted { Formula::Is(fact) } else { Formula::Not(fact) })
    }

    fn mark(&mut self, node: &Node, weapon: usize) -> Result<Tools, InputError> {
        let place = self.marked.iter().position(|marked| *marked == weapon).unwrap_or_else(|| {
            self.marked.push(weapon);
            self.marked.len() - 1
        });
        let too_many = || node.mistake(format!("the goal names more than {place} weapons"), "name fewer");
        let mark = Tools(1u32.checked_shl((Tools::NAMED.len() + place) as u32).ok_or_else(too_many)?);
        self.puzzle.weapons[weapon].tools = self.puzzle.weapons[weapon].tools | mark;
        Ok(mark)
    }

    fn door(&mut self, node: &Node, way: [usize; 2], context: Context) -> Result<Formula, InputError> {
        let Some(mut test) = self.classic.test(self.puzzle, way).filter(|_| context.is_certain) else {
            return Err(node.mistake(
                "a goal cannot ask for a door's state as one of several choices",
                "solve each choice by itself",
            ));
        };
        let all = 0..self.puzzle.variables[test.variable].values.len();
        test.values = all.filter(|value| test.values.contains(value) == context.is_wanted).collect();
        self.doors = std::mem::take(&mut self.doors).and(&test);
        Ok(Formula::default())
    }
}
