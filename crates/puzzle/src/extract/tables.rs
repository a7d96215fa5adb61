//! The wiring as variables and events. Each relevant device is a variable, whose values are the ways in which
//! it can be at rest. What a stimulus does to it is found by playing that on every combination of the values
//! of the devices in between, until no new values come up.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use waysmith_level::{DeviceId, DeviceInput, DeviceState, Mechanism};
use waysmith_planner::{Effect, Event, EventId, VariableId};

use super::circuit::{Circuit, Devices};
use super::play::{Deed, Glimpse, Stage, Stimulus, Value};

const MOST_VALUES: usize = 128;
const MOST_ROWS: usize = 4096;
const MOST_INPUTS: usize = 20_000_000;
const MOST_SUPPORT: usize = 2_000_000;

/// What tells stimuli apart: deeds, team, and the side of each swinging door that the player is on.
type Key = (Vec<(DeviceId, Deed)>, Option<u8>, Vec<bool>);

/// The different things that players do. The index of each is that of its event.
#[derive(Default)]
pub struct Stimuli(IndexMap<Key, Stimulus>);

impl Stimuli {
    /// `None` if it reaches nothing that matters.
    pub fn add(&mut self, circuit: &Circuit, mut stimulus: Stimulus) -> Option<EventId> {
        stimulus.deeds.retain(|(device, _)| circuit.relevant.contains(device));
        let cone = circuit.cone(stimulus.deeds.iter().map(|(device, _)| *device));
        let devices = cone.iter().map(|device| &circuit.level.devices[device.index()]);
        let asks_team =
            devices.clone().any(|device| matches!(device.mechanism, Mechanism::Filter { team: Some(_), .. }));
        let sides = devices.filter_map(|device| match device.mechanism {
            Mechanism::Door { front, .. } => {
                Some(front?.dot(stimulus.position? - device.label.position) > 0.0)
            }
            _ => None,
        });
        let key = (stimulus.deeds.clone(), stimulus.team.filter(|_| asks_team), sides.collect());
        (!cone.is_empty()).then(|| {
            let entry = self.0.entry(key);
            let index = entry.index();
            entry.or_insert(stimulus);
            index
        })
    }
}

/// What one stimulus does to one variable.
struct Table {
    event: EventId,
    target: VariableId,
    support: Vec<VariableId>,
    /// By the values of the support, the target's next one and what shows on the way.
    rows: FxHashMap<Vec<usize>, (usize, Vec<Glimpse>)>,
}

/// Why a device's variable may not be the whole truth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Blur {
    TooIntricate,
    Restless,
    Fleeting,
}

pub struct Tables {
    /// Of each variable.
    pub devices: Vec<DeviceId>,
    /// Of each variable. The first is its start.
    pub values: Vec<Vec<Value>>,
    /// The variable after the last is the window.
    pub events: Vec<Event>,
    /// For each value of the window but 0, the event that opens it and what shows in it.
    pub windows: IndexSet<(EventId, Vec<Glimpse>)>,
    pub blurs: BTreeMap<DeviceId, Blur>,
}

impl Tables {
    /// `arrival` is what the players set off by being where they start. States that are `sticky` stay
    /// available once they have shown.
    pub fn new(
        circuit: &Circuit,
        stimuli: &Stimuli,
        arrival: &Stimulus,
        most_weight: usize,
        sticky: &BTreeSet<(DeviceId, DeviceState)>,
    ) -> Self {
        let (values, windows, blurs) = Default::default();
        let devices = Vec::from_iter(circuit.relevant.iter().copied());
        let mut this = Self { devices, values, events: vec![Event::new(); stimuli.0.len()], windows, blurs };
        let mut stage = Stage::new(circuit.level, most_weight);
        this.start(circuit, &mut stage, arrival);
        let mut tables = this.blank_tables(circuit, stimuli);
        let mut wavering = BTreeMap::new();
        loop {
            let before: usize = this.values.iter().map(Vec::len).sum();
            tables.retain_mut(|table| {
                let is_whole =
                    this.fill(table, &mut stage, &stimuli.0[table.event], sticky, &mut wavering).is_some();
                this.blurs.extend((!is_whole).then_some((this.devices[table.target], Blur::TooIntricate)));
                is_whole
            });
            if this.values.iter().map(Vec::len).sum::<usize>() == before {
                break;
            }
        }
        for table in &tables {
            let is_raced = |variable: &&VariableId| {
                wavering.get(*variable).is_some_and(|events: &BTreeSet<EventId>| {
                    events.iter().any(|event| *event != table.event)
                })
            };
            for variable in table.support.iter().filter(is_raced) {
                this.blurs.entry(this.devices[*variable]).or_insert(Blur::Fleeting);
            }
        }
        for tables in tables.chunk_by(|a, b| a.event == b.event) {
            let changes =
                tables.iter().map(|table| this.change(table.target, &table.support, |row| table.rows[row].0));
            let is_active = |change: &Effect| {
                this.values[change.variable].len() > 1 && change.active_rows().next().is_some()
            };
            this.events[tables[0].event] = changes.filter(is_active).collect();
            this.add_window(circuit, tables);
        }
        this
    }

    pub fn variable_of(&self, device: DeviceId) -> Option<VariableId> {
        self.devices.binary_search(&device).ok()
    }

    fn start(&mut self, circuit: &Circuit, stage: &mut Stage, arrival: &Stimulus) {
        let loaded = BTreeMap::from_iter(self.devices.iter().map(|device| (*device, stage.loaded(*device))));
        let starters = self
            .devices
            .iter()
            .filter(|device| circuit.level.devices[device.index()].mechanism == Mechanism::Start);
        let deeds = starters
            .map(|device| (*device, Deed::Send(DeviceInput::Trigger)))
            .chain(arrival.deeds.iter().copied());
        let stimulus = Stimulus { deeds: deeds.collect(), ..arrival.clone() };
        let cone = circuit.cone(stimulus.deeds.iter().map(|(device, _)| *device));
        let mut work = 0;
        for device in &self.devices {
            let support = if work < MOST_SUPPORT { circuit.support(*device, &cone) } else { Devices::new() };
            work += support.len();
            let part = Vec::from_iter(support.iter().map(|device| (*device, &loaded[device])));
            let outcome = stage.play(&part, &stimulus, *device, &loaded[device]);
            if cone.contains(device) && support.is_empty() {
                self.blurs.insert(*device, Blur::TooIntricate);
            } else if !outcome.glimpses.is_empty() && circuit.watched.contains(device) {
                self.blurs.insert(*device, Blur::Fleeting);
            }
            self.values.push(vec![outcome.value]);
        }
    }

    fn blank_tables(&mut self, circuit: &Circuit, stimuli: &Stimuli) -> Vec<Table> {
        let (mut tables, mut work) = (Vec::new(), 0);
        for (event, stimulus) in stimuli.0.values().enumerate() {
            let cone = circuit.cone(stimulus.deeds.iter().map(|(device, _)| *device));
            for (device, target) in
                cone.iter().filter_map(|device| Some((*device, self.variable_of(*device)?))).collect_vec()
            {
                if work > MOST_SUPPORT {
                    self.blurs.insert(device, Blur::TooIntricate);
                    continue;
                }
                let support = circuit
                    .support(device, &cone)
                    .into_iter()
                    .filter_map(|device| self.variable_of(device))
                    .collect_vec();
                work += support.len();
                tables.push(Table { event, target, support, rows: FxHashMap::default() });
            }
        }
        tables
    }

    /// Every combination of the values of some variables, unless there are too many.
    fn rows(&self, variables: &[VariableId]) -> Option<impl Iterator<Item = Vec<usize>> + use<>> {
        let counts = variables.iter().map(|variable| self.values[*variable].len()).collect_vec();
        counts.iter().try_fold(1, |rows, count| Some(rows * count).filter(|rows| *rows <= MOST_ROWS))?;
        Some(counts.into_iter().map(|count| 0..count).multi_cartesian_product())
    }

    /// Plays the rows that are missing. `None` at a limit.
    fn fill(
        &mut self,
        table: &mut Table,
        stage: &mut Stage,
        stimulus: &Stimulus,
        sticky: &BTreeSet<(DeviceId, DeviceState)>,
        wavering: &mut BTreeMap<VariableId, BTreeSet<EventId>>,
    ) -> Option<()> {
        let (device, own) = (self.devices[table.target], table.support.binary_search(&table.target).ok()?);
        for row in self.rows(&table.support)? {
            if table.rows.contains_key(&row) {
                continue;
            }
            (stage.inputs < MOST_INPUTS).then_some(())?;
            let part = table
                .support
                .iter()
                .zip(&row)
                .map(|(it, value)| (self.devices[*it], &self.values[*it][*value]))
                .collect_vec();
            let mut outcome = stage.play(&part, stimulus, device, part[own].1);
            if !part[own].1.recurring.is_empty() && sticky.is_empty() {
                self.blurs.entry(device).or_insert(Blur::Restless);
            }
            if outcome.wavers {
                wavering.entry(table.target).or_default().insert(table.event);
            }
            outcome.value.admit(
                outcome.glimpses.iter().map(|it| it.state).filter(|state| sticky.contains(&(device, *state))),
            );
            let values = &mut self.values[table.target];
            let index = values.iter().position(|known| *known == outcome.value).unwrap_or(values.len());
            (index < MOST_VALUES).then_some(())?;
            values.extend((index == values.len()).then_some(outcome.value));
            table.rows.insert(row, (index, outcome.glimpses));
        }
        Some(())
    }

    fn change(
        &self,
        variable: VariableId,
        reads: &[VariableId],
        mut outcome: impl FnMut(&Vec<usize>) -> usize,
    ) -> Effect {
        let outcomes = self.rows(reads).into_iter().flatten().map(|row| outcome(&row)).collect();
        let reads =
            reads.iter().map(|read| (*read, self.values[*read].len())).filter(|(_, count)| *count > 1);
        Effect { variable, reads: reads.collect(), outcomes }
    }

    fn add_window(&mut self, circuit: &Circuit, tables: &[Table]) {
        let shows = |table: &&Table| {
            circuit.watched.contains(&self.devices[table.target])
                && table.rows.values().any(|(_, glimpses)| !glimpses.is_empty())
        };
        let tables = tables.iter().filter(shows).collect_vec();
        let reads = tables.iter().flat_map(|table| &table.support).copied().sorted().dedup().collect_vec();
        let Some(event) = tables.first().map(|table| table.event) else { return };
        if self.rows(&reads).is_none() {
            return self
                .blurs
                .extend(tables.iter().map(|table| (self.devices[table.target], Blur::TooIntricate)));
        }
        let mut windows = std::mem::take(&mut self.windows);
        let change = self.change(self.devices.len(), &reads, |row| {
            let own = |table: &Table| {
                table.support.iter().map(|it| row[reads.partition_point(|read| read < it)]).collect_vec()
            };
            let glimpses = tables.iter().flat_map(|table| &table.rows[&own(table)].1).copied().collect_vec();
            if glimpses.is_empty() { 0 } else { 1 + windows.insert_full((event, glimpses)).0 }
        });
        self.events[event].push(change);
        self.windows = windows;
    }
}
