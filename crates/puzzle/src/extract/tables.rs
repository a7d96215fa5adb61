//! Compiles the entity I/O to state variables and events.
//!
//! Each relevant device is a variable, whose values are the states in which it can be at rest. The effect of
//! a stimulus on it is tabulated by simulating every combination of the values of the devices in between.
//! That may find new values, so it is repeated to a fixpoint.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use waysmith_entity_io::START_UP_SECONDS;
use waysmith_level::{DeviceId, DeviceInput, DeviceState, Mechanism};
use waysmith_planner::{Effect, Event, EventId, VariableId};

use super::causal_graph::{CausalGraph, DeviceSet};
use super::one_shots;
use super::settling::{
    DeviceAction, DeviceResponse, EarlierAction, NEVER, RestState, Settler, StateInterval, Stimulus, Timing,
    milliseconds,
};

const MAX_VALUES_PER_VARIABLE: usize = 128;
const MAX_ROWS_PER_TABLE: usize = 4096;
const MAX_TOTAL_INPUTS: usize = 20_000_000;
/// The limit on the sum, over all tables, of the variables that each reads.
const MAX_TOTAL_READS: usize = 2_000_000;

/// What distinguishes stimuli that may have different effects.
#[derive(PartialEq, Eq, Hash)]
struct StimulusKey {
    actions: Vec<(DeviceId, DeviceAction)>,
    lead_up: Vec<EarlierAction>,
    /// The activator's team, if a filter asks for it.
    team: Option<u8>,
    /// For each door that opens away from its activator, the side that the activator is on.
    door_sides: Vec<bool>,
}

/// The distinct stimuli of a level. The index of each is the id of its event.
#[derive(Default)]
pub struct Stimuli(IndexMap<StimulusKey, Stimulus>);

impl Stimuli {
    /// The events that reach a device which acts on players. Each begins by resetting it.
    pub fn resetting(&self, device: DeviceId) -> impl Iterator<Item = EventId> {
        self.0.values().positions(move |stimulus| stimulus.devices().any(|own| own == device))
    }

    /// Returns `None` if the stimulus reaches no relevant device.
    pub fn intern(&mut self, graph: &CausalGraph, mut stimulus: Stimulus) -> Option<EventId> {
        stimulus.actions.retain(|(device, _)| graph.relevant.contains(device));
        let reached = graph.descendants(stimulus.devices());
        if reached.is_empty() {
            return None;
        }
        let acting =
            reached.iter().filter(|device| graph.level.devices[device.index()].mechanism.acts_on_player());
        stimulus
            .actions
            .splice(0..0, acting.map(|device| (*device, DeviceAction::Send(DeviceInput::Return))));
        if !graph.is_optimistic {
            stimulus.timers = graph.timers_beside(&reached);
        }
        let mut key = StimulusKey {
            actions: stimulus.actions.clone(),
            lead_up: stimulus.lead_up.clone(),
            team: None,
            door_sides: Vec::new(),
        };
        for device in reached.iter().map(|device| &graph.level.devices[device.index()]) {
            match (&device.mechanism, stimulus.position) {
                (Mechanism::Filter { team: Some(_), .. }, _) => key.team = stimulus.team,
                (Mechanism::Door { front: Some(front), .. }, Some(position)) => {
                    key.door_sides.push(front.dot(position - device.label.position) > 0.0);
                }
                _ => {}
            }
        }
        let entry = self.0.entry(key);
        let event = entry.index();
        entry.or_insert(stimulus);
        Some(event)
    }

    pub fn get(&self, event: EventId) -> &Stimulus {
        &self.0[event]
    }

    /// Whether an event is set off by a shot, and so perhaps from far away.
    pub fn is_shot(&self, event: EventId) -> bool {
        self.0[event].actions.iter().any(|(_, action)| *action == DeviceAction::Send(DeviceInput::Damage))
    }
}

/// Why a device's variable may not cover all that the device does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Imprecision {
    /// Tabulating it exceeded a limit.
    TooComplex,
    /// A stimulus reaches it while it is in an endless loop.
    NeverAtRest,
    /// It has a transient state that no time window covers.
    TransientState,
}

/// The time after an event during which some devices are in transient states.
#[derive(PartialEq, Eq, Hash)]
pub struct TimeWindow {
    /// `None` for the start of the map.
    pub event: Option<EventId>,
    pub intervals: Vec<StateInterval>,
}

pub struct IoTables {
    /// The device of each variable, in ascending order.
    pub devices: Vec<DeviceId>,
    /// The values of each variable. The first is its initial value.
    pub values: Vec<Vec<RestState>>,
    pub events: Vec<Event>,
    /// The values of the [window variable](Self::window_variable) from 1 on.
    pub windows: IndexSet<TimeWindow>,
    pub imprecisions: BTreeMap<DeviceId, Imprecision>,
    /// For each device, the events that change or read it, and when they do.
    pub timings: BTreeMap<DeviceId, BTreeMap<EventId, Timing>>,
    /// The events of the races that end otherwise if players take their time after the first press.
    pub decisive_races: BTreeSet<EventId>,
    /// The devices that the map's own events still get to once players can act.
    pub busy_at_start: DeviceSet,
}

impl IoTables {
    /// `initial_stimulus` is what the players set off by being where they start. The `lasting_states` are
    /// transient ones that are taken to stay available once they have occurred.
    pub fn new(
        graph: &CausalGraph,
        stimuli: &Stimuli,
        initial_stimulus: &Stimulus,
        max_occupants: usize,
        lasting_states: &BTreeSet<(DeviceId, DeviceState)>,
    ) -> Self {
        let mut tabulator = Tabulator {
            graph,
            stimuli,
            lasting_states,
            settler: Settler::new(graph.level, max_occupants),
            result: Self {
                devices: Vec::from_iter(graph.relevant.iter().copied()),
                values: Vec::new(),
                events: vec![Event::new(); stimuli.0.len()],
                windows: IndexSet::new(),
                imprecisions: BTreeMap::new(),
                timings: BTreeMap::new(),
                decisive_races: BTreeSet::new(),
                busy_at_start: DeviceSet::new(),
            },
        };
        tabulator.find_initial_values(initial_stimulus);
        let mut tables = tabulator.empty_tables();
        tabulator.fill_to_fixpoint(&mut tables);
        for tables in tables.chunk_by(|a, b| a.event == b.event) {
            tabulator.add_effects(tables);
            tabulator.add_window_effect(tables);
        }
        tabulator.result
    }

    pub fn variable_of(&self, device: DeviceId) -> Option<VariableId> {
        self.devices.binary_search(&device).ok()
    }

    /// The variable that says which time window is open. It follows those of the devices.
    pub fn window_variable(&self) -> VariableId {
        self.devices.len()
    }

    /// Whether an event leaves every device as it was, once it has come to rest.
    pub fn only_opens_window(&self, event: EventId) -> bool {
        self.events[event].iter().all(|effect| effect.variable == self.window_variable())
    }

    /// Every combination of the values of some variables, or `None` if there are too many.
    fn rows(&self, variables: &[VariableId]) -> Option<impl Iterator<Item = Vec<usize>> + use<>> {
        let sizes = variables.iter().map(|variable| self.values[*variable].len()).collect_vec();
        if sizes.iter().fold(1, |rows: usize, size| rows.saturating_mul(*size)) > MAX_ROWS_PER_TABLE {
            return None;
        }
        Some(sizes.into_iter().map(|size| 0..size).multi_cartesian_product())
    }

    /// Variables with a single value are left out of what the effect reads.
    fn effect(&self, variable: VariableId, reads: &[VariableId], outcomes: Vec<usize>) -> Effect {
        let reads = reads.iter().map(|read| (*read, self.values[*read].len())).filter(|(_, size)| *size > 1);
        Effect { variable, reads: reads.collect(), outcomes }
    }
}

/// What one event does to one variable.
struct EffectTable {
    event: EventId,
    target: VariableId,
    /// The variables on the paths from the stimulus to the target, including the target, in ascending order.
    reads: Vec<VariableId>,
    /// The entry for each combination of their values.
    rows: FxHashMap<Vec<usize>, EffectRow>,
    /// How many values they had together when it was last filled.
    values_read: usize,
}

struct EffectRow {
    new_value: usize,
    intervals: Vec<StateInterval>,
}

/// Whether a device ends otherwise in one response than in the other, or goes through other states.
fn differ(one: &DeviceResponse, other: &DeviceResponse) -> bool {
    let state = |interval: &StateInterval| interval.state;
    one.rest != other.rest || one.intervals.iter().map(state).ne(other.intervals.iter().map(state))
}

struct Tabulator<'a> {
    graph: &'a CausalGraph<'a>,
    stimuli: &'a Stimuli,
    lasting_states: &'a BTreeSet<(DeviceId, DeviceState)>,
    settler: Settler<'a>,
    result: IoTables,
}

impl Tabulator<'_> {
    /// Runs the map's start-up events and the initial stimulus.
    fn find_initial_values(&mut self, initial_stimulus: &Stimulus) {
        let Self { graph, settler, result, .. } = self;
        let loaded =
            BTreeMap::from_iter(result.devices.iter().map(|device| (*device, settler.loaded_state(*device))));
        let start_up = (result.devices.iter())
            .filter(|device| graph.level.devices[device.index()].mechanism == Mechanism::Start)
            .map(|device| (*device, DeviceAction::Send(DeviceInput::Trigger)));
        // In a level that is taken from a game under way, triggers have noticed their occupants already.
        let is_noticed = |(device, _): &(DeviceId, DeviceAction)| {
            let own = &graph.level.devices[device.index()];
            matches!(own.mechanism, Mechanism::Trigger { .. }) && own.loaded.busy
        };
        let (noticed, new): (Vec<_>, Vec<_>) = initial_stimulus.actions.iter().copied().partition(is_noticed);
        let actions = start_up.chain(new).collect();
        let stimulus = Stimulus { actions, ..initial_stimulus.clone() };
        let reached = graph.descendants(stimulus.devices());
        let (mut total_reads, mut intervals) = (0, Vec::new());
        for &device in &result.devices {
            let ancestors = if total_reads < MAX_TOTAL_READS {
                graph.ancestors(device, &reached)
            } else {
                DeviceSet::new()
            };
            total_reads += ancestors.len();
            let states = Vec::from_iter(ancestors.iter().map(|ancestor| (*ancestor, &loaded[ancestor])));
            let mut response = settler.respond(&states, &stimulus, device, &loaded[&device]);
            response.rest.occupants +=
                noticed.iter().filter(|it| **it == (device, DeviceAction::Enter)).count();
            let start_up = milliseconds(START_UP_SECONDS);
            if response.timing.last_input > start_up {
                result.busy_at_start.insert(device);
            }
            if response.timing.last_change.max(response.timing.last_input) > start_up
                && graph.queried.contains(&device)
            {
                result.imprecisions.insert(device, Imprecision::TransientState);
            }
            if reached.contains(&device) && ancestors.is_empty() {
                result.imprecisions.insert(device, Imprecision::TooComplex);
            } else if !response.intervals.is_empty() && graph.queried.contains(&device) {
                result.imprecisions.insert(device, Imprecision::TransientState);
                intervals.extend(response.intervals);
            }
            result.values.push(vec![response.rest]);
        }
        if !intervals.is_empty() {
            result.windows.insert(TimeWindow { event: None, intervals });
        }
    }

    /// One table for each event and each variable that it reaches, sorted by event.
    fn empty_tables(&mut self) -> Vec<EffectTable> {
        let Self { graph, stimuli, result, .. } = self;
        let (mut tables, one_shots) = (Vec::new(), one_shots::of(graph.level));
        let mut total_reads = 0;
        for (event, stimulus) in stimuli.0.values().enumerate() {
            let reached = graph.descendants(stimulus.devices());
            for &device in reached.difference(&one_shots) {
                let Some(target) = result.variable_of(device) else { continue };
                if total_reads > MAX_TOTAL_READS {
                    result.imprecisions.insert(device, Imprecision::TooComplex);
                    continue;
                }
                let ancestors = graph.ancestors(device, &reached);
                let reads =
                    ancestors.into_iter().filter_map(|ancestor| result.variable_of(ancestor)).collect_vec();
                total_reads += reads.len();
                tables.push(EffectTable { event, target, reads, rows: FxHashMap::default(), values_read: 0 });
            }
        }
        tables
    }

    /// Drops the tables that exceed a limit.
    fn fill_to_fixpoint(&mut self, tables: &mut Vec<EffectTable>) {
        let value_count = |result: &IoTables| result.values.iter().map(Vec::len).sum::<usize>();
        loop {
            let before = value_count(&self.result);
            tables.retain_mut(|table| {
                let is_complete = self.fill(table);
                if !is_complete {
                    self.result
                        .imprecisions
                        .insert(self.result.devices[table.target], Imprecision::TooComplex);
                }
                is_complete
            });
            if value_count(&self.result) == before {
                return;
            }
        }
    }

    /// Simulates the rows that are missing. Returns false if that exceeds a limit.
    fn fill(&mut self, table: &mut EffectTable) -> bool {
        let result = &mut self.result;
        let device = result.devices[table.target];
        let Ok(own_column) = table.reads.binary_search(&table.target) else { return false };
        let values_read = table.reads.iter().map(|read| result.values[*read].len()).sum();
        if std::mem::replace(&mut table.values_read, values_read) == values_read {
            return true;
        }
        let Some(rows) = result.rows(&table.reads) else { return false };
        for row in rows {
            if table.rows.contains_key(&row) {
                continue;
            }
            if self.settler.inputs_delivered >= MAX_TOTAL_INPUTS {
                return false;
            }
            let states = (table.reads.iter().zip(&row))
                .map(|(read, value)| (result.devices[*read], &result.values[*read][*value]))
                .collect_vec();
            let (_, before) = states[own_column];
            let stimulus = self.stimuli.get(table.event);
            let mut response = self.settler.respond(&states, stimulus, device, before);
            if !stimulus.lead_up.is_empty() && !result.decisive_races.contains(&table.event) {
                let mut unhurried = stimulus.clone();
                unhurried.lead_up[0].pause = NEVER;
                if differ(&response, &self.settler.respond(&states, &unhurried, device, before)) {
                    result.decisive_races.insert(table.event);
                }
            }
            if !before.recurring.is_empty() && self.lasting_states.is_empty() {
                result.imprecisions.entry(device).or_insert(Imprecision::NeverAtRest);
            }
            result
                .timings
                .entry(device)
                .or_default()
                .entry(table.event)
                .or_default()
                .extend_to(response.timing);
            let transient = response.intervals.iter().map(|interval| interval.state);
            response
                .rest
                .add_recurring(transient.filter(|state| self.lasting_states.contains(&(device, *state))));

            let values = &mut result.values[table.target];
            let new_value = values.iter().position(|known| *known == response.rest).unwrap_or(values.len());
            if new_value >= MAX_VALUES_PER_VARIABLE {
                return false;
            }
            if new_value == values.len() {
                values.push(response.rest);
            }
            table.rows.insert(row, EffectRow { new_value, intervals: response.intervals });
        }
        true
    }

    /// `tables` are all those of one event.
    fn add_effects(&mut self, tables: &[EffectTable]) {
        let result = &mut self.result;
        for table in tables {
            let outcomes =
                result.rows(&table.reads).into_iter().flatten().map(|row| table.rows[&row].new_value);
            let effect = result.effect(table.target, &table.reads, outcomes.collect());
            if result.values[table.target].len() > 1 && !effect.is_no_op() {
                result.events[table.event].push(effect);
            }
        }
    }

    /// Makes an event open a time window wherever it puts a queried device into a transient state.
    fn add_window_effect(&mut self, tables: &[EffectTable]) {
        let result = &mut self.result;
        let has_transient_states = |table: &&EffectTable| {
            self.graph.queried.contains(&result.devices[table.target])
                && table.rows.values().any(|row| !row.intervals.is_empty())
        };
        let tables = tables.iter().filter(has_transient_states).collect_vec();
        let Some(event) = tables.first().map(|table| table.event) else { return };
        let reads = tables.iter().flat_map(|table| &table.reads).copied().sorted().dedup().collect_vec();
        let Some(rows) = result.rows(&reads) else {
            for table in tables {
                result.imprecisions.insert(result.devices[table.target], Imprecision::TooComplex);
            }
            return;
        };
        let mut outcomes = Vec::new();
        for row in rows {
            let mut intervals = Vec::new();
            for table in &tables {
                let own_row = table.reads.iter().map(|read| row[reads.partition_point(|other| other < read)]);
                intervals.extend(&table.rows[&own_row.collect_vec()].intervals);
            }
            outcomes.push(if intervals.is_empty() {
                0
            } else {
                1 + result.windows.insert_full(TimeWindow { event: Some(event), intervals }).0
            });
        }
        let effect = result.effect(result.window_variable(), &reads, outcomes);
        result.events[event].push(effect);
    }
}
