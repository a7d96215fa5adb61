//! The puzzle that has a region for each waypoint.

use itertools::Itertools;
use waysmith_level::DeviceInput;
use waysmith_planner::{
    Condition, Formula, Name, Passage, Plate, Precondition, Puzzle, PuzzleControl, Variable,
};

use super::circuit::{Circuit, Devices};
use super::dashes::Run;
use super::names;
use super::tables::Tables;
use super::ways::{Ask, Way, Ways};

pub struct Draft<'a> {
    pub circuit: &'a Circuit<'a>,
    pub tables: &'a Tables,
    /// Taken to be in whatever state is asked for.
    pub granted: Devices,
}

impl Draft<'_> {
    fn needs(&self, asks: &[Ask], team: Option<u8>) -> Precondition {
        let tests = asks.iter().filter(|(device, _)| !self.granted.contains(device)).filter_map(
            |(device, states)| {
                let variable = self.tables.variable_of(*device)?;
                Some(Condition {
                    variable,
                    values: self.tables.values[variable]
                        .iter()
                        .positions(|value| value.is_among(states))
                        .collect(),
                })
            },
        );
        tests.fold(Precondition { tests: Vec::new(), team }, |needs, test| needs.and(&test))
    }

    fn passage(&self, way: &Way) -> Passage {
        Passage { needs: self.needs(&way.asks, way.passage.needs.team), ..way.passage.clone() }
    }

    pub fn add_steps(&self, puzzle: &mut Puzzle, ways: &Ways, runs: Vec<Run>) {
        puzzle.regions = vec![Name::default(); ways.places.len()];
        puzzle.passages = ways.ways.iter().map(|way| self.passage(way)).collect();
        for run in runs {
            let passage = self.passage(&run.way);
            let needs = passage.needs.clone().and(&Condition::is(self.tables.devices.len(), run.window));
            puzzle.passages.push(Passage { needs, ..passage });
        }
        for station in &ways.stations {
            let (name, region, needs) =
                (station.name.clone(), station.place, self.needs(&station.asks, station.team));
            match station.unloading {
                Some(unloaded) => {
                    puzzle.plates.push(Plate { name, region, needs, loaded: station.event, unloaded })
                }
                None => puzzle.controls.push(PuzzleControl {
                    name,
                    region,
                    tool: station.tool,
                    needs,
                    event: station.event,
                }),
            }
        }
    }

    pub fn add_wiring(&self, puzzle: &mut Puzzle) {
        let (level, tables) = (self.circuit.level, self.tables);
        for ((name, device), values) in
            names::of_devices(level, &tables.devices).into_iter().zip(&tables.devices).zip(&tables.values)
        {
            puzzle.variables.push(Variable {
                name,
                values: names::of_values(&level.devices[device.index()], values),
                start: 0,
            });
        }
        let timed = tables
            .windows
            .iter()
            .flat_map(|(_, glimpses)| glimpses)
            .filter_map(|it| tables.variable_of(it.device));
        let about =
            timed.sorted().dedup().take(8).map(|variable| &puzzle.variables[variable].name).join(", ");
        let values = names::of_windows(level, tables);
        puzzle.window = Some(puzzle.variables.len());
        puzzle.variables.push(Variable { name: Name { about, ..Name::plain("clock") }, values, start: 0 });
        puzzle.events = tables.events.clone();
    }

    pub fn add_goal(&self, puzzle: &mut Puzzle) {
        let (level, exit) = (self.circuit.level, self.circuit.wired_exit());
        let Some(goal) = &level.goal else { return };
        if let Some(variable) =
            exit.filter(|exit| !self.granted.contains(exit)).and_then(|exit| self.tables.variable_of(exit))
        {
            let finished =
                self.tables.values[variable].iter().positions(|value| value.snapshot.memory.value != 0.0);
            puzzle.goal.tests.push(Condition { variable, values: finished.collect() });
        }
        if !level.wires.iter().any(|wire| Some(wire.to) == exit && wire.input == DeviceInput::Finish) {
            let region = goal.waypoint.map_or(puzzle.regions.len(), |waypoint| waypoint.index());
            puzzle.regions.extend(goal.waypoint.is_none().then(Name::default));
            puzzle.goal.places = Formula::everyone_in(puzzle.players.len(), region);
        }
    }
}
