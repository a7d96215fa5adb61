//! The goals that bots plan for.

use itertools::Itertools;
use miette::Diagnostic;
use thiserror::Error;

use super::PddlTask;
use super::facts::{Predicate, Type};
use crate::{Formula, Name, PuzzleGoal, RegionId, Tools};

/// A goal, by the symbols or entity names of what it is about.
#[derive(Clone, Debug, PartialEq)]
pub enum NamedGoal {
    /// Every player is in this area.
    Gather(String),
    /// Some box lies in this area.
    BringBox(String),
    /// Someone is at the button and someone at either side of the door, to see whether the one moves the other.
    #[expect(missing_docs, reason = "the fields are names")]
    Watch { button: String, door: String },
}

/// An errand names something that the puzzle lacks.
#[derive(Debug, Error, Diagnostic)]
#[error("the puzzle has no {kind} named {name:?}")]
#[diagnostic(help("it has {known}"))]
pub struct NoSuchName {
    kind: &'static str,
    name: String,
    known: String,
}

/// What goes with each entry of that name.
fn named<T>(kind: &'static str, name: &str, entries: Vec<(&Name, T)>) -> Result<Vec<T>, NoSuchName> {
    let known = entries.iter().map(|(name, _)| name.to_string()).unique().take(40).join(", ");
    let is_it = |own: &Name| {
        let short = own.symbol.strip_prefix("area-").unwrap_or(&own.symbol);
        [&own.symbol, &own.alias, short]
            .iter()
            .any(|own| !own.is_empty() && own.eq_ignore_ascii_case(name.trim()))
    };
    let found = Vec::from_iter(entries.into_iter().filter(|(own, _)| is_it(own)).map(|(_, value)| value));
    let known = if known.is_empty() { "none that matters".into() } else { known };
    if found.is_empty() { Err(NoSuchName { kind, name: name.into(), known }) } else { Ok(found) }
}

impl PddlTask {
    /// Replaces the goal.
    pub fn pursue(&mut self, errand: &NamedGoal) -> Result<(), NoSuchName> {
        let (puzzle, players) = (&self.puzzle, self.puzzle.players.len());
        let area = |name| named("area", name, puzzle.regions.iter().zip(0..).collect()).map(|found| found[0]);
        let places = match errand {
            NamedGoal::Gather(name) => Formula::everyone_in(players, area(name)?),
            NamedGoal::BringBox(name) => Formula::some_box_in(puzzle.boxes.len(), area(name)?),
            NamedGoal::Watch { button, door } => {
                let stations = named("button", button, self.stations())?;
                let is_pushed = stations.iter().any(|(_, tool)| *tool == Tools::NONE);
                let nearest = stations.iter().filter(|(_, tool)| !is_pushed || *tool == Tools::NONE);
                let sides = named("door", door, self.door_sides())?.concat();
                let places = [
                    nearest.map(|(region, _)| *region).unique().collect_vec(),
                    sides.into_iter().unique().collect(),
                ];
                Formula::All(places.iter().map(|regions| Formula::someone_in(players, regions)).collect())
            }
        };
        self.puzzle.goal = PuzzleGoal { places, tests: Vec::new() };
        Ok(())
    }

    /// Facts also have the buttons whose wiring is not known.
    fn stations(&self) -> Vec<(&Name, (RegionId, Tools))> {
        let Some(facts) = self.classic().map(|classic| &classic.facts) else {
            return self.puzzle.controls.iter().map(|it| (&it.name, (it.region, it.tool))).collect();
        };
        let of = |predicate, tool| {
            facts.all(predicate).map(move |[it, area, _]| (&facts.of_type(Type::Button)[it], (area, tool)))
        };
        of(Predicate::ButtonAt, Tools::NONE).chain(of(Predicate::CanShoot, Tools::SHOT)).collect()
    }

    fn door_sides(&self) -> Vec<(&Name, [RegionId; 2])> {
        let puzzle = &self.puzzle;
        if let Some(facts) = self.classic().map(|classic| &classic.facts) {
            return facts
                .all(Predicate::Between)
                .map(|[door, a, b]| (&facts.of_type(Type::Door)[door], [a, b]))
                .collect();
        }
        let tests =
            puzzle.passages.iter().flat_map(|way| way.needs.tests.iter().map(move |test| (test, way)));
        tests.map(|(test, way)| (&puzzle.variables[test.variable].name, [way.from, way.to])).collect()
    }
}
