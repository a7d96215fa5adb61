//! Assembles the unreduced puzzle, which has a region for each place.

use std::collections::BTreeSet;

use itertools::Itertools;
use waysmith_level::{DeviceId, DeviceInput, DeviceState};
use waysmith_planner::{
    Condition, Fact, Formula, Name, Passage, PassageKind, Plate, Precondition, Puzzle, PuzzleControl,
    Variable,
};

use super::causal_graph::{CausalGraph, DeviceSet};
use super::names;
use super::place_graph::{DeviceRequirement, PlaceControl, PlaceEdge, PlaceGraph};
use super::tables::IoTables;
use super::timed_runs::WindowRun;

/// The most devices that the description of the window variable lists.
const MAX_DEVICES_LISTED: usize = 8;

pub struct PuzzleBuilder<'a> {
    pub causal_graph: &'a CausalGraph<'a>,
    pub tables: &'a IoTables,
    /// The devices that are taken to be in whatever state is required.
    pub unconstrained: DeviceSet,
    /// The transient states of lifts that players can make use of, but not from aboard.
    pub missed_rides: BTreeSet<(DeviceId, DeviceState)>,
}

impl PuzzleBuilder<'_> {
    pub fn precondition(&self, requirements: &[DeviceRequirement], team: Option<u8>) -> Precondition {
        let mut precondition = Precondition { conditions: Vec::new(), team };
        for DeviceRequirement { device, states } in requirements {
            if !self.unconstrained.contains(device)
                && let Some(variable) = self.tables.variable_of(*device)
            {
                let values =
                    self.tables.values[variable].iter().positions(|value| value.satisfies(states)).collect();
                precondition = precondition.and(&Condition { variable, values });
            }
        }
        precondition
    }

    fn passage(&self, edge: &PlaceEdge) -> Passage {
        let mut precondition = self.precondition(&edge.requirements, edge.passage.precondition.team);
        for DeviceRequirement { device, states } in &edge.requirements {
            if edge.passage.kind == PassageKind::Lift
                && states.iter().all(|state| self.missed_rides.contains(&(*device, *state)))
                && !self.unconstrained.contains(device)
                && let Some(variable) = self.tables.variable_of(*device)
            {
                let at_rest = self.tables.values[variable]
                    .iter()
                    .positions(|it| states.contains(&it.snapshot.memory.state));
                precondition = precondition.and(&Condition { variable, values: at_rest.collect() });
            }
        }
        Passage { precondition, ..edge.passage.clone() }
    }

    /// Adds the regions, passages, controls and plates.
    pub fn add_steps(&self, puzzle: &mut Puzzle, places: &PlaceGraph, runs: &[WindowRun]) {
        puzzle.regions = vec![Name::default(); places.waypoints.len()];
        puzzle.passages = places.edges.iter().map(|edge| self.passage(edge)).collect();
        for run in runs {
            let mut passage = self.passage(&run.edge);
            passage.precondition =
                passage.precondition.and(&Condition::is(self.tables.window_variable(), run.window));
            puzzle.passages.push(passage);
        }
        for control in &places.controls {
            let PlaceControl { place: region, tool, event, .. } = *control;
            let name = control.name.clone();
            let precondition = self.precondition(&control.requirements, control.team);
            match control.unload_event {
                Some(unloaded) => puzzle.plates.push(Plate {
                    name,
                    region,
                    precondition,
                    refuses: Vec::new(),
                    loaded: event,
                    unloaded,
                }),
                None => {
                    let lead_up = control.lead_up.clone();
                    puzzle.controls.push(PuzzleControl { name, region, tool, precondition, event, lead_up })
                }
            }
        }
    }

    /// Adds a variable for each device, the window variable, and the events.
    pub fn add_variables(&self, puzzle: &mut Puzzle, runs: &[WindowRun]) {
        let (level, tables) = (self.causal_graph.level, self.tables);
        for (variable, name) in names::device_names(level, &tables.devices).into_iter().enumerate() {
            let device = &level.devices[tables.devices[variable].index()];
            puzzle.variables.push(Variable {
                name,
                values: names::value_symbols(device, &tables.values[variable]),
                start: 0,
            });
        }
        let intervals = tables.windows.iter().flat_map(|window| &window.intervals);
        let timed = intervals.filter_map(|interval| tables.variable_of(interval.device)).sorted().dedup();
        let mentions = timed.map(|variable| puzzle.variables[variable].name.clone()).collect_vec();
        let description = mentions.iter().take(MAX_DEVICES_LISTED).join(", ");
        let name = Name { description, mentions, ..Name::plain("clock") };
        let from_the_start = runs.iter().find(|run| tables.windows[run.window - 1].event.is_none());
        let start = from_the_start.map_or(0, |run| run.window);
        puzzle.variables.push(Variable { name, values: names::window_symbols(level, tables), start });
        puzzle.window = Some(tables.window_variable());
        puzzle.events = tables.events.clone();
    }

    /// The exit must have fired, if it has a state. Every player must be at the goal, unless an output ends
    /// the level.
    pub fn add_goal(&self, puzzle: &mut Puzzle) {
        let level = self.causal_graph.level;
        if level.goal.is_none() {
            return;
        }
        let exit = self.causal_graph.exit_with_state();
        if let Some(exit) = exit
            && !self.unconstrained.contains(&exit)
            && let Some(variable) = self.tables.variable_of(exit)
        {
            let finished =
                self.tables.values[variable].iter().positions(|value| value.snapshot.memory.value != 0.0);
            puzzle.goal.conditions.push(Condition { variable, values: finished.collect() });
        }
        if level.wires.iter().any(|wire| Some(wire.to) == exit && wire.input == DeviceInput::Finish) {
            return;
        }
        let players = puzzle.players.len();
        puzzle.goal.formula = match level.goal_waypoints()[..] {
            // Players may fly through an exit that has no floor.
            [] if exit.is_some() && players == 1 => return,
            [] => {
                // A goal without a waypoint gets a region that nothing leads to.
                puzzle.regions.push(Name::default());
                Formula::everyone_in(players, puzzle.regions.len() - 1)
            }
            [only] => Formula::everyone_in(players, only.index()),
            ref several => {
                let at = |player| several.iter().map(move |id| Formula::Is(Fact::At(player, id.index())));
                Formula::All((0..players).map(|player| Formula::Any(at(player).collect())).collect())
            }
        };
    }
}
