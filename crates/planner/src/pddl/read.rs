//! Parses a `bots-domain` problem, and checks that its initial state is consistent.

use std::collections::HashMap;

use itertools::Itertools;
use waysmith_files::InputError;

use super::bots_domain::BotsProblem;
use super::facts::{AtomArguments, ObjectType, Predicate, ProblemFacts};
use super::read_goal::read_goal;
use super::scope::ObjectScope;
use super::syntax::{SExpr, is_symbol, parse};
use crate::model::{Name, Puzzle};

/// The limit on the controls that grounding may make.
const MAX_PRESSES: u128 = 100_000;
const SECTIONS: [&str; 5] = [":domain", ":requirements", ":objects", ":init", ":goal"];
const SYNTAX_HELP: &str =
    "a problem is `(define (problem NAME) (:domain bots-domain) (:objects …) (:init …) (:goal …))`";

pub fn read(text: &str) -> Result<(BotsProblem, Puzzle), InputError> {
    let top_level = parse(text)?;
    let definition = find_problem(&top_level)?;
    let [domain, objects, init, goal] = required_sections(definition)?;
    if !matches!(domain.tail(), [name] if name.word == "bots-domain") {
        return Err(
            domain.error("only problems of `bots-domain` are read", "give the map or its level file instead")
        );
    }
    let name =
        definition.items[1].tail().first().map(|name| name.word.as_str()).filter(|name| is_symbol(name));
    let mut facts = ProblemFacts::new(name.unwrap_or("bots"));
    let scope = ObjectScope::declare_all(objects, &mut facts)?;
    for item in init.tail() {
        if let ("not", [atom]) = (item.head(), item.tail()) {
            // The closed-world assumption makes it false already, so it is only checked.
            scope.atom(atom)?;
        } else {
            add_fact(&mut facts, item, scope.atom(item)?)?;
        }
    }
    check_bots(&facts, init)?;
    check_grounded_size(&facts, init)?;
    let (problem, mut puzzle) = BotsProblem::new(facts);
    read_goal(goal, scope, &problem, &mut puzzle)?;
    Ok((problem, puzzle))
}

/// The one `(define (problem …) …)` in a file, which may also hold the domain.
fn find_problem(top_level: &[SExpr]) -> Result<&SExpr, InputError> {
    let defines = |node: &SExpr, kind: &str| {
        node.head() == "define" && node.tail().first().is_some_and(|first| first.head() == kind)
    };
    let mut others = top_level.iter().filter(|node| !defines(node, "domain"));
    let Some(problem) = others.next() else {
        return Err(match top_level.first() {
            Some(domain) => domain.error("this is a domain", "give the problem's file"),
            None => InputError::at(0..0, "the file has no problem in it", SYNTAX_HELP),
        });
    };
    if !defines(problem, "problem") {
        return Err(problem.error("this is not the definition of a problem", SYNTAX_HELP));
    }
    if let Some(extra) = others.next() {
        return Err(extra.error("this follows the end of the problem", "remove it, or a `)` before it"));
    }
    Ok(problem)
}

/// Returns `:domain`, `:objects`, `:init` and `:goal`.
fn required_sections(definition: &SExpr) -> Result<[&SExpr; 4], InputError> {
    let sections = &definition.items[2..];
    for (index, section) in sections.iter().enumerate() {
        if !SECTIONS.contains(&section.head()) {
            let error = section.error("this is not a section of a `bots-domain` problem", SYNTAX_HELP);
            return Err(error.suggesting(section.head(), SECTIONS));
        }
        if sections[..index].iter().any(|earlier| earlier.head() == section.head()) {
            return Err(section.error(format!("`{}` is given twice", section.head()), "join the two"));
        }
    }
    let section = |name: &str| {
        if let Some(section) = sections.iter().find(|section| section.head() == name) {
            return Ok(section);
        }
        // A misplaced `)` leaves one section inside another.
        Err(match sections.iter().flat_map(SExpr::tail).find(|item| item.head() == name) {
            Some(nested) => {
                nested.error(format!("`{name}` is inside the section before it"), "close that one with `)`")
            }
            None => definition.error(format!("the problem has no `{name}`"), SYNTAX_HELP),
        })
    };
    Ok([section(":domain")?, section(":objects")?, section(":init")?, section(":goal")?])
}

/// Refuses a fact that is mutually exclusive with an earlier one, such as a second place for a box.
fn add_fact(
    facts: &mut ProblemFacts,
    node: &SExpr,
    atom: (Predicate, AtomArguments),
) -> Result<(), InputError> {
    use Predicate::{At, BoxAt, Carry, Empty, WeaponAt};
    let (predicate, arguments @ [first, second, _]) = atom;
    let about = |predicate: Predicate, object: usize| {
        facts.starting_with(predicate, object).map(move |[b, c]| (predicate, [object, b, c]))
    };
    let carriers_of =
        |box_id: usize| facts.all(Carry).filter(move |carry| carry[1] == box_id).map(|carry| (Carry, carry));
    let mutex_group = match predicate {
        At | WeaponAt => about(predicate, first).collect(),
        BoxAt => about(BoxAt, first).chain(carriers_of(first)).collect(),
        Empty => about(Carry, first).collect(),
        Carry => about(Carry, first)
            .chain(about(Empty, first))
            .chain(about(BoxAt, second))
            .chain(carriers_of(second))
            .collect(),
        _ => Vec::new(),
    };
    if let Some((predicate, arguments)) = mutex_group.into_iter().find(|other| *other != atom) {
        let message = format!("this contradicts {}", facts.atom_text(predicate, arguments));
        return Err(node.error(message, "remove one of the two"));
    }
    facts.add(predicate, arguments);
    Ok(())
}

fn check_bots(facts: &ProblemFacts, init: &SExpr) -> Result<(), InputError> {
    for (bot, Name { symbol, .. }) in facts.objects_of(ObjectType::Bot).iter().enumerate() {
        if facts.value_of(Predicate::At, bot).is_none() {
            return Err(init.error(format!("{symbol} is nowhere"), format!("add `(at {symbol} AREA)`")));
        }
        if !facts.holds(Predicate::Empty, [bot, 0, 0]) && facts.value_of(Predicate::Carry, bot).is_none() {
            let message = format!(
                "{symbol} neither carries a box nor has empty hands, so it could never press or lift"
            );
            return Err(init.error(message, format!("add `(empty {symbol})`")));
        }
    }
    Ok(())
}

fn check_grounded_size(facts: &ProblemFacts, init: &SExpr) -> Result<(), InputError> {
    let counts = |predicate| facts.all(predicate).map(|[first, ..]| first).counts();
    let [sides, pushed, shot] = [Predicate::Between, Predicate::ButtonAt, Predicate::CanShoot].map(counts);
    let count =
        |counts: &HashMap<usize, usize>, object: usize| counts.get(&object).copied().unwrap_or(0) as u128;
    let presses = facts.all(Predicate::Toggle).map(|[button, one, other]| {
        count(&sides, one) * count(&sides, other) * (count(&pushed, button) + count(&shot, button)).max(1)
    });
    if presses.sum::<u128>() > MAX_PRESSES {
        let help = "give each door one `between`, and each button one `toggle`";
        return Err(init.error(format!("there are more than {MAX_PRESSES} ways to press a button"), help));
    }
    Ok(())
}
