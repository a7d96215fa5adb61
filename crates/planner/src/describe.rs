//! Plans in plain English.

use itertools::Itertools;

use crate::model::{Name, Passage, PassageKind, Puzzle, Tools, Variable};
use crate::state::PuzzleState;
use crate::step::{Action, Step};

/// One sentence for each step, which also says what the step changes.
pub fn describe_plan(puzzle: &Puzzle, plan: &[Step]) -> Vec<String> {
    let mut state = PuzzleState::new(puzzle);
    let mut sentences = Vec::new();
    for &step in plan {
        let sentence = format!("{} {}", puzzle.players[step.player].name, describe_action(&state, step));
        let before = state.values().to_vec();
        state.apply(step);
        let changes = describe_changes(puzzle, step.action, &before, state.values());
        sentences.push(if changes.is_empty() { sentence } else { format!("{sentence}: {changes}") });
    }
    sentences
}

fn describe_changes(puzzle: &Puzzle, action: Action, before: &[usize], after: &[usize]) -> String {
    // What a step does to its own button or trigger goes without saying.
    let is_own = |name: &Name| match action {
        Action::Press { control } => puzzle.controls[control].name.symbol == name.symbol,
        _ => name.is_trigger(),
    };
    let mut changes = Vec::new();
    for (index, Variable { name, values, .. }) in puzzle.variables.iter().enumerate() {
        if before[index] == after[index] {
            continue;
        }
        let symbol = &values[after[index]];
        let is_window = puzzle.window == Some(index);
        if is_window && after[index] != 0 {
            // Windows that would have the same symbol are numbered.
            let unnumbered = symbol.trim_end_matches(char::is_numeric).strip_suffix('-').unwrap_or(symbol);
            let words = unnumbered.split('-').map(|word| in_words(name, word)).join(" ");
            let lifts = name.mentions.iter().filter(|device| device.is_lift);
            changes.push(lifts.fold(words, |words, lift| {
                words.replace(&format!("{lift} is open"), &format!("{lift} is up"))
            }));
        } else if !is_window && !is_own(name) {
            let [was, now] = [&values[before[index]], symbol].map(|value| value_in_words(value));
            changes.push(match now.as_str() {
                _ if now == was => format!("{name} is changed, and still {now}"),
                "closed" if was.ends_with("locked") => format!("{name} is unlocked"),
                _ => format!("{name} is {now}"),
            });
        }
    }
    changes.iter().unique().join(", ")
}

/// Without the number that tells values with the same symbol apart.
fn value_in_words(symbol: &str) -> String {
    let mut words = Vec::from_iter(symbol.split('-'));
    if let [.., before, last] = words[..]
        && last.parse::<u32>().is_ok()
        && !["node", "count", "minus", "under"].contains(&before)
    {
        words.pop();
    }
    words.join(" ").replace(" locked", " and locked")
}

/// The symbol of a window has those of its devices among its words.
fn in_words(window: &Name, word: &str) -> String {
    let device = window.mentions.iter().find(|device| device.symbol == word);
    device.map_or_else(|| word.into(), Name::to_string)
}

fn describe_action(state: &PuzzleState, Step { player, action }: Step) -> String {
    let puzzle @ Puzzle { regions, boxes, passages, plates, .. } = state.puzzle();
    match action {
        Action::Pass { passage } => describe_passage(puzzle, &passages[passage]),
        Action::Climb { passage, box_id } => {
            format!("climbs on {} to {}", boxes[box_id].name, regions[passages[passage].to])
        }
        Action::Take { weapon } => format!("takes {}", puzzle.weapons[weapon].name),
        Action::Lift { box_id } => format!("picks up {}", boxes[box_id].name),
        Action::Hoist { passage, box_id } => {
            format!("pulls {} up from {}", boxes[box_id].name, regions[passages[passage].from])
        }
        Action::Drop { box_id } => {
            format!("puts {} down in {}", boxes[box_id].name, regions[state.region_of(player)])
        }
        Action::Press { control } => {
            let control = &puzzle.controls[control];
            let verb = match control.tool {
                _ if let Some(verb) = control.name.verb => verb,
                Tools::NONE if control.name.is_door => "uses",
                Tools::NONE if control.name.is_trigger() => "sets off",
                Tools::NONE => "presses",
                Tools::BREAKING if control.name.is_button() => "strikes",
                Tools::BREAKING => "breaks",
                _ => "shoots",
            };
            let earlier = |(presser, name): (usize, &Name)| {
                if presser == player {
                    name.to_string()
                } else {
                    format!("{} sets off {name}", puzzle.players[presser].name)
                }
            };
            match state.lead_up(Step { player, action }).into_iter().map(earlier).join(" and ") {
                lead_up if lead_up.is_empty() => format!("{verb} {}", control.name),
                lead_up => format!("{verb} {} just after {lead_up}", control.name),
            }
        }
        Action::Load { plate, box_id } => {
            format!("puts {} on {}", boxes[box_id].name, plates[plate].name)
        }
        Action::Unload { plate, box_id }
            if plates[plate].name.entity.is_some_and(|own| Some(own) == boxes[box_id].name.entity) =>
        {
            format!("picks up {}", boxes[box_id].name)
        }
        Action::Unload { plate, box_id } => {
            format!("takes {} off {}", boxes[box_id].name, plates[plate].name)
        }
    }
}

fn describe_passage(puzzle: &Puzzle, passage: &Passage) -> String {
    let destination = &puzzle.regions[passage.to];
    if passage.from == passage.to {
        return format!("goes through a trigger in {destination}");
    }
    let verb = match passage.kind {
        PassageKind::Lift => "rides",
        _ if passage.timed_run.is_some() => "runs",
        PassageKind::Walk | PassageKind::Crouch | PassageKind::Climb => "goes",
        PassageKind::Drop => "drops down",
        PassageKind::Jump | PassageKind::CrouchJump => "jumps",
        PassageKind::Ladder => "takes a ladder",
        PassageKind::Swim => "swims",
        PassageKind::Teleport => "is teleported",
        PassageKind::Push => "is flung",
    };
    let conditions =
        passage.precondition.conditions.iter().filter(|condition| puzzle.window != Some(condition.variable));
    let devices = conditions
        .map(|condition| puzzle.variables[condition.variable].name.to_string())
        .unique()
        .join(" and ");
    if devices.is_empty() {
        format!("{verb} to {destination}")
    } else {
        format!("{verb} to {destination} by way of {devices}")
    }
}
