//! Steps that kill or teleport the player who takes them.
//!
//! Every stimulus first resets the devices that act on players, so an event's effect on one says in which states the
//! event sets it off. Each step is split by those states, and the effect is then dropped.

use std::collections::BTreeMap;

use itertools::Itertools;
use waysmith_level::{DeviceId, DeviceInput, DeviceState, Level, Mechanism};
use waysmith_planner::{Condition, EventId, Passage, PassageKind, Precondition, Puzzle, Tools, VariableId};

use super::options::Optimism;
use super::place_graph::PlaceGraph;
use super::tables::IoTables;

/// A step is split into at most this many.
const MAX_CASES: usize = 64;
/// In seconds. Nobody does anything in so short a time.
const INSTANT: f32 = 0.15;
/// In seconds. With more time, a player may call the harm off.
const LONGEST_SURE_DELAY: f32 = 3.0;

/// The devices for which steps are split.
pub fn fateful_devices(level: &Level) -> impl Iterator<Item = DeviceId> {
    let is_fateful = |id: &DeviceId| {
        let device = &level.devices[id.index()];
        matches!(device.mechanism, Mechanism::Teleport | Mechanism::Harm { deadly: true, .. })
            && device.states.contains(&DeviceState::On)
    };
    (0..level.devices.len() as u32).map(DeviceId).filter(is_fateful)
}

/// The states in which an event sets a device off, and those in which it does not.
struct Cases {
    fired: Vec<Vec<Condition>>,
    spared: Vec<Vec<Condition>>,
}

/// What becomes of a player at one place when a device is set off.
#[derive(Clone, Copy)]
struct Fate {
    /// The player may carry on from that place.
    stays: bool,
    destination: Option<usize>,
}

struct FateSplitter<'a> {
    level: &'a Level,
    places: &'a PlaceGraph,
    is_optimistic: bool,
    device: DeviceId,
    /// The longest time from a control to the device.
    delay: f32,
    /// For each waypoint from which it teleports, where to.
    destinations: BTreeMap<usize, usize>,
    cases: BTreeMap<EventId, Cases>,
}

/// Splits the puzzle's steps, and moves the players whom the map teleports as it starts.
pub fn split_steps(
    level: &Level,
    places: &PlaceGraph,
    tables: &IoTables,
    optimism: Optimism,
    puzzle: &mut Puzzle,
) {
    for device in fateful_devices(level) {
        let Some(variable) = tables.variable_of(device) else { continue };
        let effects = level.buttons.iter().chain(&level.triggers).flat_map(|control| &control.effects);
        let delays =
            effects.filter(|it| it.device == device && it.input == DeviceInput::Trigger).map(|it| it.delay);
        let links = level.links.iter().filter(|link| link.sent_by() == Some(device));
        let is_optimistic = optimism == Optimism::Optimistic;
        let splitter = FateSplitter {
            level,
            places,
            is_optimistic,
            device,
            delay: delays.fold(0.0, f32::max),
            destinations: links.map(|link| (link.from.index(), link.to.index())).collect(),
            cases: (places.stimuli.resetting(device))
                .map(|event| (event, cases_of(tables, event, variable, is_optimistic)))
                .collect(),
        };
        splitter.split_passages(puzzle);
        splitter.split_controls(puzzle);
        if tables.values[variable][0].snapshot.memory.state == DeviceState::On {
            splitter.move_starts(puzzle);
        }
        for event in &mut puzzle.events {
            event.retain(|effect| effect.variable != variable);
        }
    }
}

fn cases_of(tables: &IoTables, event: EventId, variable: VariableId, is_optimistic: bool) -> Cases {
    let is_fired = |value: usize| tables.values[variable][value].snapshot.memory.state == DeviceState::On;
    let always = |fires: bool| Cases {
        fired: Vec::from_iter(fires.then(Vec::new)),
        spared: Vec::from_iter((!fires).then(Vec::new)),
    };
    let Some(effect) = tables.events[event].iter().find(|effect| effect.variable == variable) else {
        return always(tables.values[variable].len() == 1 && is_fired(0));
    };
    let rows = effect
        .reads
        .iter()
        .map(|(read, size)| (0..*size).map(|value| (*read, value)))
        .multi_cartesian_product();
    // The device's own variable keeps its first value.
    let rows = rows
        .zip(&effect.outcomes)
        .filter(|(row, _)| row.iter().all(|(read, value)| *read != variable || *value == 0));
    let mut cases = Cases { fired: Vec::new(), spared: Vec::new() };
    for (row, outcome) in rows {
        let others = row.into_iter().filter(|(read, _)| *read != variable);
        let conditions = others.map(|(read, value)| Condition::is(read, value)).collect();
        if is_fired(*outcome) { &mut cases.fired } else { &mut cases.spared }.push(conditions);
    }
    if cases.fired.is_empty() || cases.spared.is_empty() {
        return always(cases.spared.is_empty());
    }
    if cases.fired.len() + cases.spared.len() > MAX_CASES {
        let either = Vec::from_iter(is_optimistic.then(Vec::new));
        return Cases { fired: either.clone(), spared: either };
    }
    cases
}

fn in_case(precondition: &Precondition, case: &[Condition]) -> Precondition {
    case.iter().fold(precondition.clone(), Precondition::and)
}

impl FateSplitter<'_> {
    /// With `may_dodge`, the step passes through a trigger that a player might keep out of.
    fn fate_at(&self, place: usize, may_dodge: bool) -> Fate {
        let level = self.level;
        let device = &level.devices[self.device.index()];
        let Some(&waypoint) = self.places.waypoints.get(place) else {
            return Fate { stays: true, destination: None };
        };
        if device.mechanism != Mechanism::Teleport {
            let reach = 2.0 * self.delay * level.players.speed;
            let to_goal =
                level.goal.as_ref().map(|goal| goal.position.distance(level.waypoints[waypoint].position));
            let may_escape = self.delay > LONGEST_SURE_DELAY
                || (self.delay > INSTANT && to_goal.is_some_and(|it| it < reach));
            return Fate { stays: self.is_optimistic && (may_dodge || may_escape), destination: None };
        }
        let destination = self.destinations.get(&waypoint).copied();
        // A teleport that is a trigger leaves those outside alone.
        let is_volume = waysmith_game::EntityClass::named(&device.label.class).touch.acts_on_players();
        let stays = match destination {
            None => is_volume || self.is_optimistic,
            // The player may also stand outside, and reach in.
            Some(_) => self.is_optimistic && (may_dodge || is_volume || self.delay > INSTANT),
        };
        Fate { stays, destination }
    }

    fn split_passages(&self, puzzle: &mut Puzzle) {
        for passage in std::mem::take(&mut puzzle.passages) {
            let cases = passage.event.and_then(|event| self.cases.get(&event));
            let fate = self.fate_at(passage.to, true);
            // A link through a trigger that always teleports ends at the destination already.
            let is_done =
                passage.kind == PassageKind::Teleport && fate.destination.is_none() && self.is_teleport();
            let Some(cases) = cases.filter(|_| !is_done) else {
                puzzle.passages.push(passage);
                continue;
            };
            let with = |case: &Vec<Condition>| Passage {
                precondition: in_case(&passage.precondition, case),
                ..passage.clone()
            };
            if let Some(to) = fate.destination {
                let kind = passage.kind.max(PassageKind::Teleport);
                let bare_handed = passage.bare_handed || !self.is_optimistic;
                puzzle.passages.extend(cases.fired.iter().map(|case| Passage {
                    to,
                    kind,
                    bare_handed,
                    ..with(case)
                }));
            }
            if fate.stays {
                puzzle.passages.push(passage);
            } else {
                puzzle.passages.extend(cases.spared.iter().map(with));
            }
        }
    }

    fn split_controls(&self, puzzle: &mut Puzzle) {
        for control in std::mem::take(&mut puzzle.controls) {
            let Some(cases) = self.cases.get(&control.event) else {
                puzzle.controls.push(control);
                continue;
            };
            let fate = self.fate_at(control.region, false);
            // A passage cannot ask for a weapon.
            let has_tool = control.tool == Tools::NONE
                || self.is_optimistic
                || puzzle.players.iter().all(|player| puzzle.tools_of(player).has(control.tool));
            if let Some(to) = fate.destination.filter(|_| has_tool) {
                puzzle.passages.extend(cases.fired.iter().map(|case| Passage {
                    precondition: in_case(&control.precondition, case),
                    kind: PassageKind::Teleport,
                    bare_handed: true,
                    event: Some(control.event),
                    ..Passage::free(control.region, to)
                }));
            }
            if fate.stays {
                puzzle.controls.push(control);
                continue;
            }
            for case in &cases.spared {
                let mut spared = control.clone();
                spared.precondition = in_case(&control.precondition, case);
                puzzle.controls.push(spared);
            }
        }
    }

    fn is_teleport(&self) -> bool {
        self.level.devices[self.device.index()].mechanism == Mechanism::Teleport
    }

    fn move_starts(&self, puzzle: &mut Puzzle) {
        for player in &mut puzzle.players {
            let Some(&to) = self.destinations.get(&player.region) else { continue };
            if self.is_optimistic {
                puzzle
                    .passages
                    .push(Passage { kind: PassageKind::Teleport, ..Passage::free(player.region, to) });
            } else {
                player.region = to;
            }
        }
    }
}
