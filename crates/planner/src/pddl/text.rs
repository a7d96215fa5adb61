//! The parts of a problem's text that both domains share.

use itertools::Itertools;

use super::syntax::comment;
use crate::{Fact, Formula, Name, Puzzle};

const NAMES_IN_A_LINE: usize = 8;

/// Declarations, with comments that say what each stands for.
pub fn objects_text<'a>(names: impl IntoIterator<Item = &'a Name>, kind: &str) -> String {
    let names = names.into_iter().collect_vec();
    let line = |names: &[&Name]| {
        let about = names
            .iter()
            .find(|name| !name.about.is_empty())
            .map(|name| format!("  {}", comment(&name.about)));
        format!(
            "\n    {} - {kind}{}",
            names.iter().map(|name| &name.symbol).join(" "),
            about.unwrap_or_default()
        )
    };
    let runs = names.chunk_by(|a, b| a.about.is_empty() && b.about.is_empty());
    runs.flat_map(|run| run.chunks(NAMES_IN_A_LINE)).map(line).collect()
}

pub fn problem_text(
    name: &str,
    domain: &str,
    objects: &str,
    init: impl Iterator<Item = String>,
    goal: &str,
) -> String {
    let objects = if objects.is_empty() { String::new() } else { format!("\n  (:objects{objects}\n  )") };
    let init = init.format("\n    ");
    format!(
        "(define (problem {name})\n  (:domain {domain}){objects}\n  (:init\n    {init})\n  (:goal {goal}))\n"
    )
}

/// `tests` is what the goal asks of the wiring.
pub fn goal_text(puzzle: &Puzzle, tests: impl Iterator<Item = String>) -> String {
    let parts = match &puzzle.goal.places {
        Formula::All(parts) => parts.as_slice(),
        other => std::slice::from_ref(other),
    };
    joined("and", parts.iter().map(|part| formula_text(puzzle, part)).chain(tests))
}

pub fn joined(operator: &str, parts: impl IntoIterator<Item = String>) -> String {
    format!("({})", std::iter::once(operator.to_owned()).chain(parts).join(" "))
}

fn formula_text(puzzle: &Puzzle, formula: &Formula) -> String {
    match formula {
        Formula::Is(fact) => fact_text(puzzle, *fact),
        Formula::Not(fact) => format!("(not {})", fact_text(puzzle, *fact)),
        Formula::All(parts) => joined("and", parts.iter().map(|part| formula_text(puzzle, part))),
        Formula::Any(parts) => joined("or", parts.iter().map(|part| formula_text(puzzle, part))),
    }
}

pub fn fact_text(puzzle: &Puzzle, fact: Fact) -> String {
    let Puzzle { players, regions, boxes, weapons, .. } = puzzle;
    let (bot, area) = (|player: usize| &players[player].name.symbol, |region: usize| &regions[region].symbol);
    let never = || "(or)".to_owned();
    match fact {
        Fact::At(player, region) => format!("(at {} {})", bot(player), area(region)),
        Fact::BoxAt(load, region) => format!("(box-at {} {})", boxes[load].name.symbol, area(region)),
        Fact::Has(player, mark) => (weapons.iter().find(|weapon| weapon.tools.has(mark)))
            .map_or_else(never, |weapon| format!("(has {} {})", bot(player), weapon.name.symbol)),
        Fact::Lies(weapon) => (weapons[weapon].region).map_or_else(never, |region| {
            format!("(weapon-at {} {})", weapons[weapon].name.symbol, area(region))
        }),
        Fact::Carries(player, load) => format!("(carry {} {})", bot(player), boxes[load].name.symbol),
        Fact::Empty(player) => format!("(empty {})", bot(player)),
    }
}
