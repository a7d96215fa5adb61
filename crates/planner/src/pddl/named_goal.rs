//! Goals that are given by the names of areas, buttons and doors.

use itertools::Itertools;
use miette::Diagnostic;
use thiserror::Error;

use super::facts::{ObjectType, Predicate, ProblemFacts};
use crate::model::{Formula, Name, Puzzle, PuzzleGoal, RegionId, Tools};

const MAX_NAMES_LISTED: usize = 40;

/// A goal whose objects are given by their PDDL symbols or entity names, in any case.
#[derive(Clone, Debug, PartialEq)]
pub enum NamedGoal {
    /// Every player is in this area.
    Gather(String),
    /// Some box lies in this area.
    BringBox(String),
    /// A player is at the button and a player on some side of the door, to see whether the one moves the
    /// other.
    Watch { button: String, door: String },
}

/// A [`NamedGoal`] names something that the puzzle does not have.
#[derive(Debug, Error, Diagnostic)]
#[error("the puzzle has no {kind} named {name:?}")]
#[diagnostic(help("it has {known}"))]
pub struct NoSuchName {
    kind: &'static str,
    name: String,
    known: String,
}

impl NamedGoal {
    /// `facts` are given for a `bots-domain` task. Unlike its puzzle, they also have the buttons that flip
    /// nothing.
    pub(super) fn resolve(
        &self,
        puzzle: &Puzzle,
        facts: Option<&ProblemFacts>,
    ) -> Result<PuzzleGoal, NoSuchName> {
        let players = puzzle.players.len();
        let area =
            |name| look_up("area", name, puzzle.regions.iter().zip(0..).collect()).map(|found| found[0]);
        let formula = match self {
            Self::Gather(name) => Formula::everyone_in(players, area(name)?),
            Self::BringBox(name) => Formula::some_box_in(puzzle.boxes.len(), area(name)?),
            Self::Watch { button, door } => {
                let mut places = look_up("button", button, button_places(puzzle, facts))?;
                // A button is shot only if it cannot be pressed by hand.
                if places.iter().any(|(_, tool)| *tool == Tools::NONE) {
                    places.retain(|(_, tool)| *tool == Tools::NONE);
                }
                let at_button = places.into_iter().map(|(region, _)| region).unique().collect_vec();
                let sides = look_up("door", door, door_sides(puzzle, facts))?;
                let at_door = sides.into_iter().flatten().unique().collect_vec();
                Formula::All(vec![
                    Formula::someone_in(players, &at_button),
                    Formula::someone_in(players, &at_door),
                ])
            }
        };
        Ok(PuzzleGoal { formula, conditions: Vec::new() })
    }
}

/// The values of all entries that have the wanted name. The prefix `area-` may be left out.
fn look_up<T: Copy>(
    kind: &'static str,
    wanted: &str,
    entries: Vec<(&Name, T)>,
) -> Result<Vec<T>, NoSuchName> {
    let matches = |name: &Name| {
        let short = name.symbol.strip_prefix("area-").unwrap_or(&name.symbol);
        [&name.symbol, &name.alias, short]
            .iter()
            .any(|form| !form.is_empty() && form.eq_ignore_ascii_case(wanted.trim()))
    };
    let found = entries.iter().filter(|(name, _)| matches(name)).map(|(_, value)| *value).collect_vec();
    if !found.is_empty() {
        return Ok(found);
    }
    let known = entries.iter().map(|(name, _)| name.to_string()).unique().take(MAX_NAMES_LISTED).join(", ");
    let known = if known.is_empty() { "none that affects the puzzle".into() } else { known };
    Err(NoSuchName { kind, name: wanted.into(), known })
}

/// Each region from which a button can be pressed, with the tool that this takes.
fn button_places<'a>(
    puzzle: &'a Puzzle,
    facts: Option<&'a ProblemFacts>,
) -> Vec<(&'a Name, (RegionId, Tools))> {
    let Some(facts) = facts else {
        return puzzle
            .controls
            .iter()
            .map(|control| (&control.name, (control.region, control.tool)))
            .collect();
    };
    let buttons = facts.objects_of(ObjectType::Button);
    let places =
        |predicate, tool| facts.all(predicate).map(move |[button, area, _]| (&buttons[button], (area, tool)));
    places(Predicate::ButtonAt, Tools::NONE).chain(places(Predicate::CanShoot, Tools::SHOOTING)).collect()
}

fn door_sides<'a>(puzzle: &'a Puzzle, facts: Option<&'a ProblemFacts>) -> Vec<(&'a Name, [RegionId; 2])> {
    if let Some(facts) = facts {
        let doors = facts.objects_of(ObjectType::Door);
        return facts.all(Predicate::Between).map(|[door, a, b]| (&doors[door], [a, b])).collect();
    }
    let mut sides = Vec::new();
    for passage in &puzzle.passages {
        for condition in &passage.precondition.conditions {
            sides.push((&puzzle.variables[condition.variable].name, [passage.from, passage.to]));
        }
    }
    sides
}
