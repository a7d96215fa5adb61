//! Writes the parts of a problem that both domains share.

use itertools::Itertools;

use super::syntax::comment;
use crate::model::{Fact, Formula, Name, Puzzle};

const NAMES_PER_LINE: usize = 8;

/// Declares objects of one type. An object with a description gets a line of its own, with that as a comment.
pub fn objects_text<'a>(names: impl IntoIterator<Item = &'a Name>, kind: &str) -> String {
    let names = names.into_iter().collect_vec();
    let line = |names: &[&Name]| {
        let remark = names
            .iter()
            .find(|name| !name.description.is_empty())
            .map(|name| format!("  {}", comment(&name.description)));
        format!(
            "\n    {} - {kind}{}",
            names.iter().map(|name| &name.symbol).join(" "),
            remark.unwrap_or_default()
        )
    };
    let runs = names.chunk_by(|a, b| a.description.is_empty() && b.description.is_empty());
    runs.flat_map(|run| run.chunks(NAMES_PER_LINE)).map(line).collect()
}

/// Leaves out the `:objects` section if `objects` is empty.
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

/// `conditions` are the conjuncts that are about the variables.
pub fn goal_text(puzzle: &Puzzle, conditions: impl Iterator<Item = String>) -> String {
    let parts = match &puzzle.goal.formula {
        Formula::All(parts) => parts.as_slice(),
        other => std::slice::from_ref(other),
    };
    list_text("and", parts.iter().map(|part| formula_text(puzzle, part)).chain(conditions))
}

/// Writes `(head part …)`.
pub fn list_text(head: &str, parts: impl IntoIterator<Item = String>) -> String {
    format!("({})", std::iter::once(head.to_owned()).chain(parts).join(" "))
}

fn formula_text(puzzle: &Puzzle, formula: &Formula) -> String {
    match formula {
        Formula::Is(fact) => fact_text(puzzle, *fact),
        Formula::Not(fact) => format!("(not {})", fact_text(puzzle, *fact)),
        Formula::All(parts) => list_text("and", parts.iter().map(|part| formula_text(puzzle, part))),
        Formula::Any(parts) => list_text("or", parts.iter().map(|part| formula_text(puzzle, part))),
    }
}

pub fn fact_text(puzzle: &Puzzle, fact: Fact) -> String {
    let Puzzle { players, regions, boxes, weapons, .. } = puzzle;
    let bot = |player: usize| &players[player].name.symbol;
    let area = |region: usize| &regions[region].symbol;
    let unsatisfiable = || "(or)".to_owned();
    match fact {
        Fact::At(player, region) => format!("(at {} {})", bot(player), area(region)),
        Fact::BoxAt(box_id, region) => format!("(box-at {} {})", boxes[box_id].name.symbol, area(region)),
        Fact::Has(player, marker) => (weapons.iter().find(|weapon| weapon.tools.has(marker)))
            .map_or_else(unsatisfiable, |weapon| format!("(has {} {})", bot(player), weapon.name.symbol)),
        Fact::Untaken(weapon) => (weapons[weapon].region).map_or_else(unsatisfiable, |region| {
            format!("(weapon-at {} {})", weapons[weapon].name.symbol, area(region))
        }),
        Fact::Carries(player, box_id) => format!("(carry {} {})", bot(player), boxes[box_id].name.symbol),
        Fact::EmptyHanded(player) => format!("(empty {})", bot(player)),
    }
}
