//! Races: a control is set off while the entity I/O is still busy with another, as with two buttons that must be
//! pressed within a second.
//!
//! The pessimistic puzzle gets a step for each short race that players surely win. Any race that they might win is a
//! doubt, which the optimistic puzzle settles in their favour.

use std::collections::{BTreeMap, HashMap, VecDeque};

use itertools::Itertools;
use waysmith_level::{DeviceId, Level, Mechanism, RouteSearch};
use waysmith_planner::{EarlierPress, EventId, Precondition, Tools};

use super::causal_graph::CausalGraph;
use super::footprints::Footprints;
use super::place_graph::{PlaceControl, PlaceEdge, PlaceGraph};
use super::settling::{DeviceAction, EarlierAction, REACTION_SECONDS, Stimulus, Timing, milliseconds};
use super::tables::{Imprecision, IoTables};
use super::timed_runs::{OPTIMISTIC_HEAD_START, OPTIMISTIC_LENGTH_FACTOR, carries};

/// In milliseconds. Two players who count down press within this time of one another.
const PARTNER_PAUSE: u32 = 100;
/// In seconds.
const SHORTEST_USEFUL_DEAFNESS: f32 = 2.0;
const MAX_PRESSES: usize = 4;
const MAX_CONTROLS_PER_DEVICE: usize = 6;
const MAX_RACES_PER_DEVICE: usize = 96;
const MAX_RACES: usize = 192;
/// With more events at one device, a race between them is taken to be possible.
const MAX_EVENTS_COMPARED: usize = 32;

type Timings = BTreeMap<EventId, Timing>;

/// The milliseconds between two events at the least.
fn shortest_pause(players: usize) -> u32 {
    if players > 1 { PARTNER_PAUSE } else { milliseconds(REACTION_SECONDS) }
}

/// Whether players may trip a trigger, undo what it did, and pass it again before it fires anew.
fn may_be_passed_while_deaf(
    graph: &CausalGraph,
    places: &PlaceGraph,
    tables: &IoTables,
    device: DeviceId,
) -> bool {
    let (Mechanism::Trigger { deaf_for, .. } | Mechanism::Relay { deaf_for, .. }) =
        graph.level.devices[device.index()].mechanism
    else {
        return false;
    };
    let own = &tables.timings[&device];
    let is_tripped = |event: &EventId| {
        let mut actions = places.stimuli.get(*event).actions.iter();
        actions.any(|(_, action)| matches!(action, DeviceAction::PassThrough | DeviceAction::Enter))
    };
    let is_contested = |other: &DeviceId| {
        tables.timings.get(other).is_some_and(|it| it.keys().any(|event| !own.contains_key(event)))
    };
    deaf_for >= SHORTEST_USEFUL_DEAFNESS
        && own.keys().any(is_tripped)
        && graph.descendants([device]).iter().any(is_contested)
}

/// The devices that some event leaves unsettled for long enough that another might follow.
fn contested(tables: &IoTables, players: usize) -> impl Iterator<Item = (DeviceId, &Timings)> {
    let shortest = shortest_pause(players);
    let timings = tables.timings.iter().map(|(device, timings)| (*device, timings));
    timings.filter(move |(_, timings)| timings.values().any(|timing| timing.unsettled >= shortest))
}

/// The distance from a place to each that is no further than `limit`, by the edges that have a `length`.
fn distances_from(
    outgoing: &[Vec<&PlaceEdge>],
    place: usize,
    limit: f32,
    length: impl Fn(&PlaceEdge) -> Option<f32>,
) -> RouteSearch {
    let mut search = RouteSearch::sparse().with_max_cost(limit);
    search.start_at(place, ());
    while let Some((at, so_far)) = search.settle() {
        for edge in &outgoing[at] {
            if let Some(length) = length(edge) {
                search.relax(edge.passage.to, so_far + length, ());
            }
        }
    }
    search
}

/// The milliseconds before a stimulus has an effect again. `None` if it never has.
fn recovery(level: &Level, stimulus: &Stimulus) -> Option<u32> {
    let (device, _) = stimulus.actions.last()?;
    match level.devices[device.index()].mechanism {
        Mechanism::Button { seconds, toggles: true, .. } => Some(milliseconds(seconds)),
        Mechanism::Button { seconds, returns_after, .. } => {
            Some(milliseconds(2.0 * seconds + returns_after?))
        }
        Mechanism::Trigger { once: true, .. } | Mechanism::Breakable => None,
        _ => Some(0),
    }
}

/// Marks the devices at which players might win a race as imprecise.
pub fn note_possible_races(graph: &CausalGraph, places: &PlaceGraph, tables: &mut IoTables, players: usize) {
    let level = graph.level;
    let judge = RaceJudge {
        level,
        places,
        players,
        outgoing: places.outgoing(),
        event_places: places.event_places().map(|(event, place, _)| (event, place)).unique().into_group_map(),
        footprints: (!places.edges.iter().any(carries)).then(|| Footprints::new(level)),
    };
    let is_raced = |(device, timings): &(&DeviceId, &Timings)| {
        let is_contested =
            timings.values().any(|it| it.unsettled.max(it.last_input) >= shortest_pause(players));
        tables.busy_at_start.contains(device)
            || (is_contested && judge.may_be_raced(**device, timings))
            || may_be_passed_while_deaf(graph, places, tables, **device)
    };
    for device in tables.timings.iter().filter(is_raced).map(|(device, _)| *device).collect_vec() {
        tables.imprecisions.entry(device).or_insert(Imprecision::TransientState);
    }
}

/// Rules out the races that nobody wins.
struct RaceJudge<'a> {
    level: &'a Level,
    places: &'a PlaceGraph,
    players: usize,
    outgoing: Vec<Vec<&'a PlaceEdge>>,
    event_places: HashMap<EventId, Vec<usize>>,
    /// `None` if a route may be quicker than the straight line.
    footprints: Option<Footprints>,
}

impl RaceJudge<'_> {
    fn may_be_raced(&self, device: DeviceId, timings: &Timings) -> bool {
        let counts = matches!(self.level.devices[device.index()].mechanism, Mechanism::Counter { .. });
        let follows_itself = |(event, timing): (&EventId, &Timing)| {
            recovery(self.level, self.places.stimuli.get(*event)).is_some_and(|time| time < timing.unsettled)
        };
        if counts && timings.iter().any(follows_itself) {
            return true;
        }
        if timings.len() > MAX_EVENTS_COMPARED || (self.players > 1 && timings.len() > 1) {
            return true;
        }
        // The second event may come before the first has settled, or has even arrived.
        timings.iter().permutations(2).any(|pair| {
            let [(first, own), (second, other)] = [pair[0], pair[1]];
            let is_late = other.unsettled > 0 || own.last_input >= shortest_pause(self.players);
            let time = if is_late { own.unsettled.max(own.last_input) } else { own.unsettled };
            time > 0 && self.may_follow(*first, *second, time)
        })
    }

    /// Whether a lone player might set off one event within some milliseconds of another.
    fn may_follow(&self, first: EventId, second: EventId, time: u32) -> bool {
        let (Some(starts), Some(ends)) = (self.event_places.get(&first), self.event_places.get(&second))
        else {
            return false;
        };
        if self.places.stimuli.is_shot(first) || self.places.stimuli.is_shot(second) {
            return true;
        }
        let players = &self.level.players;
        let limit = OPTIMISTIC_HEAD_START + players.hop_speed.unwrap_or(players.speed) * time as f32 / 1000.0;
        let straight = self.footprints.as_ref().map_or(0.0, |footprints| {
            let [from, to] =
                [first, second].map(|event| footprints.of_stimulus(self.places.stimuli.get(event)));
            from.distance(to)
        });
        let cut_short =
            |edge: &PlaceEdge| Some(if carries(edge) { 0.0 } else { OPTIMISTIC_LENGTH_FACTOR * edge.length });
        starts.iter().any(|&start| {
            let distances = distances_from(&self.outgoing, start, limit, cut_short);
            ends.iter().any(|&end| {
                let Some(length) = distances.cost(end) else { return false };
                let length = straight.max(length - OPTIMISTIC_HEAD_START);
                milliseconds(players.least_seconds_to_run(length)) <= time
            })
        })
    }
}

/// One press of a race.
#[derive(Clone, Copy)]
struct Press {
    /// An index into the rivals.
    rival: usize,
    /// In milliseconds after the first press.
    time: u32,
    /// It is made by another player than the last press is.
    is_partners: bool,
}

/// A control that takes part in the races at one device.
struct Rival<'a> {
    control: &'a PlaceControl,
    stimulus: &'a Stimulus,
    timing: Timing,
    /// The places that players walk to from it without meeting anything.
    distances: RouteSearch,
}

/// Adds an event for each race that players surely win, and returns the races as controls at their last presses.
/// Only the first `tagged` controls take part, since the rest have no waypoints.
pub fn add_events(
    graph: &CausalGraph,
    places: &mut PlaceGraph,
    tagged: usize,
    tables: &IoTables,
    players: usize,
) -> Vec<PlaceControl> {
    let races = find_races(graph.level, places, tagged, tables, players);
    let with_event = |(control, stimulus)| {
        Some(PlaceControl { event: places.stimuli.intern(graph, stimulus)?, ..control })
    };
    races.into_iter().filter_map(with_event).collect()
}

fn find_races(
    level: &Level,
    places: &PlaceGraph,
    tagged: usize,
    tables: &IoTables,
    players: usize,
) -> Vec<(PlaceControl, Stimulus)> {
    let outgoing = places.outgoing();
    let is_plain = |control: &&PlaceControl| control.unload_event.is_none() && control.team.is_none();
    let controls =
        places.controls[..tagged].iter().filter(is_plain).into_group_map_by(|control| control.event);
    let free_length = |edge: &PlaceEdge| {
        let is_free = edge.requirements.is_empty()
            && edge.passage.event.is_none()
            && edge.passage.on_boxes.is_empty()
            && edge.passage.precondition == Precondition::default();
        is_free.then_some(edge.length)
    };
    let mut races = Vec::new();
    for (_, timings) in contested(tables, players) {
        if races.len() >= MAX_RACES {
            break;
        }
        let longest = timings.values().map(|timing| timing.unsettled.max(timing.latency)).max().unwrap_or(0);
        // The way back to the first control may be longer than the race.
        let limit = 2.0 * level.players.speed * longest as f32 / 1000.0;
        let with_timings = timings.iter().flat_map(|(event, timing)| {
            controls.get(event).into_iter().flatten().take(2).map(|control| (*control, *timing))
        });
        let rivals =
            Vec::from_iter(with_timings.take(MAX_CONTROLS_PER_DEVICE).map(|(control, timing)| Rival {
                control,
                stimulus: places.stimuli.get(control.event),
                timing,
                distances: distances_from(&outgoing, control.place, limit, free_length),
            }));
        races.extend(sequences(level, &rivals, players).iter().map(|presses| race(&rivals, presses)));
    }
    races
}

/// The sequences in which each press comes while the first is still at work, shortest first.
fn sequences(level: &Level, rivals: &[Rival], players: usize) -> Vec<Vec<Press>> {
    let mut open = VecDeque::from_iter(
        (0..rivals.len()).map(|rival| vec![Press { rival, time: 0, is_partners: false }]),
    );
    let mut found = Vec::new();
    while let Some(presses) = open.pop_front()
        && presses.len() < MAX_PRESSES
        && found.len() < MAX_RACES_PER_DEVICE
    {
        for (rival, changes_hands) in (0..rivals.len()).cartesian_product([false, true]) {
            if (!changes_hands || presses.len() < players)
                && let Some(longer) = followed_by(level, rivals, &presses, rival, changes_hands)
            {
                found.push(longer.clone());
                open.push_back(longer);
            }
        }
    }
    found
}

/// With `changes_hands`, another player makes the new press. Partners come first, and press once each.
fn followed_by(
    level: &Level,
    rivals: &[Rival],
    presses: &[Press],
    rival: usize,
    changes_hands: bool,
) -> Option<Vec<Press>> {
    let (last, earlier) = presses.split_last()?;
    let (previous, next) = (&rivals[last.rival], &rivals[rival]);
    let is_instant =
        |(_, action): &(_, DeviceAction)| !matches!(action, DeviceAction::Enter | DeviceAction::Leave);
    if previous.control.tool != Tools::NONE || !previous.stimulus.actions.iter().all(is_instant) {
        return None;
    }
    let mut time = if changes_hands {
        earlier.iter().all(|press| press.is_partners).then_some(last.time + PARTNER_PAUSE)?
    } else {
        next.distances.cost(previous.control.place)?;
        let run = level.players.seconds_to_run(previous.distances.cost(next.control.place)?);
        last.time.saturating_add(milliseconds(previous.stimulus.seconds_held(level) + run + REACTION_SECONDS))
    };
    if let Some(same) = presses.iter().rfind(|press| rivals[press.rival].control.event == next.control.event)
    {
        let ready = same.time.saturating_add(recovery(level, next.stimulus)?);
        time = time.max(ready.saturating_add(milliseconds(REACTION_SECONDS)));
    }
    let first = rivals[presses[0].rival].timing;
    let later = [Press { is_partners: changes_hands, ..*last }, Press { rival, time, is_partners: false }];
    (time < first.unsettled.max(first.latency)).then(|| [earlier, &later].concat())
}

fn race(rivals: &[Rival], presses: &[Press]) -> (PlaceControl, Stimulus) {
    let last = &rivals[presses[presses.len() - 1].rival];
    let (mut control, mut stimulus) = (last.control.clone(), last.stimulus.clone());
    for (press, next) in presses.iter().tuple_windows() {
        let earlier = &rivals[press.rival];
        control.requirements.extend(earlier.control.requirements.iter().cloned());
        control.lead_up.push(EarlierPress {
            name: earlier.control.name.clone(),
            partner: press.is_partners.then_some(earlier.control.place),
        });
        let own_action = earlier.stimulus.actions.last();
        let pause = next.time - press.time;
        stimulus.lead_up.extend(own_action.map(|&(device, action)| EarlierAction { device, action, pause }));
    }
    (control, stimulus)
}
