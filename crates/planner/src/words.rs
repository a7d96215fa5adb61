//! Plans in plain words.

use itertools::Itertools;

use crate::{Action, Name, Passage, PassageKind, Puzzle, PuzzleState, Step, Tools, Variable};

/// One sentence for each step, with what it does to the wiring.
pub fn tell(puzzle: &Puzzle, plan: &[Step]) -> Vec<String> {
    let mut game = PuzzleState::new(puzzle);
    let sentence = |step: &Step| {
        let (deed, before) = (deed(puzzle, &game, *step), game.values.clone());
        game.take(*step);
        // What a step does to its own button or trigger goes without saying.
        let is_own = |name: &Name| match step.action {
            Action::Press { control } => puzzle.controls[control].name == *name,
            _ => name.symbol.starts_with("trigger"),
        };
        let changed = (0..before.len()).filter(|variable| before[*variable] != game.values[*variable]);
        let news = changed.filter_map(|index| {
            let (Variable { name, values, .. }, value) = (&puzzle.variables[index], game.values[index]);
            let state = values[value]
                .trim_end_matches(char::is_numeric)
                .strip_suffix('-')
                .filter(|_| puzzle.window == Some(index));
            let state = state.unwrap_or(&values[value]).replace('-', " ");
            if puzzle.window == Some(index) {
                (value != 0).then_some(state)
            } else {
                (!is_own(name)).then(|| format!("{name} is {state}"))
            }
        });
        let news = news.collect_vec().join(", ");
        format!(
            "{} {deed}{}{news}",
            puzzle.players[step.player].name,
            if news.is_empty() { "" } else { ": " }
        )
    };
    plan.iter().map(sentence).collect()
}

fn deed(puzzle: &Puzzle, game: &PuzzleState, Step { player, action }: Step) -> String {
    let Puzzle { regions, boxes, passages, plates, .. } = puzzle;
    match action {
        Action::Pass { passage } => passing(puzzle, &passages[passage]),
        Action::Climb { passage, load } => {
            format!("climbs on {} to {}", boxes[load].name, regions[passages[passage].to])
        }
        Action::Take { weapon } => format!("takes {}", puzzle.weapons[weapon].name),
        Action::Lift { load } => format!("picks up {}", boxes[load].name),
        Action::Hoist { passage, load } => {
            format!("pulls {} up from {}", boxes[load].name, regions[passages[passage].from])
        }
        Action::Drop { load } => {
            format!("puts {} down in {}", boxes[load].name, regions[game.region_of(player)])
        }
        Action::Press { control } => {
            let control = &puzzle.controls[control];
            let verb = match control.tool {
                Tools::NONE
                    if control.name.about.split(' ').next().is_some_and(|class| class.contains("door")) =>
                {
                    "uses"
                }
                Tools::NONE if control.name.symbol.starts_with("trigger") => "sets off",
                Tools::NONE => "presses",
                Tools::BLOW => "breaks",
                _ => "shoots",
            };
            format!("{verb} {}", control.name)
        }
        Action::Load { plate, load } => format!("puts {} on {}", boxes[load].name, plates[plate].name),
        Action::Unload { plate, load } => format!("takes {} off {}", boxes[load].name, plates[plate].name),
    }
}

fn passing(puzzle: &Puzzle, way: &Passage) -> String {
    if way.from == way.to {
        return format!("goes through a trigger in {}", puzzle.regions[way.to]);
    }
    let verb = match way.kind {
        _ if way.dash.is_some() => "runs",
        PassageKind::Drop => "drops down",
        PassageKind::Jump | PassageKind::CrouchJump => "jumps",
        PassageKind::Ladder => "takes a ladder",
        PassageKind::Swim => "swims",
        PassageKind::Teleport => "is teleported",
        PassageKind::Push => "is flung",
        PassageKind::Lift => "rides",
        PassageKind::Walk | PassageKind::Crouch | PassageKind::Climb => "goes",
    };
    let tests = way.needs.tests.iter().filter(|test| puzzle.window != Some(test.variable));
    let through = tests.map(|test| &puzzle.variables[test.variable].name).join(" and ");
    let by = if through.is_empty() { "" } else { " by way of " };
    format!("{verb} to {}{by}{through}", puzzle.regions[way.to])
}
