//! Finds the runs that fit into a time window, such as from a button through the door that it opens for four
//! seconds.
//!
//! This is Dijkstra's algorithm with time windows. It keeps several labels for a place, because a slower
//! route may require less of the other devices.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use arrayvec::ArrayVec;
use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use waysmith_entity_io::START_UP_SECONDS;
use waysmith_level::{DeviceId, DeviceState, Level};
use waysmith_planner::{EventId, Passage, PassageKind, TimedRun};

use super::footprints::{Footprint, Footprints};
use super::leeway::Leeway;
use super::options::Optimism;
use super::place_graph::{DeviceRequirement, PlaceEdge, PlaceGraph};
use super::settling::{NEVER, REACTION_SECONDS, StateInterval, milliseconds};
use super::tables::{IoTables, TimeWindow};

const MAX_LABELS_PER_PLACE: usize = 4;
/// An optimistic runner cuts corners, and covers only this share of a link's length.
pub const OPTIMISTIC_LENGTH_FACTOR: f32 = 0.7;
/// An optimistic runner also presses a button from this far ahead, in map units.
pub const OPTIMISTIC_HEAD_START: f32 = 192.0;

/// A route that is possible only while a time window is open.
pub struct WindowRun {
    /// The whole route as one edge. Its requirements are on devices that the window does not change.
    pub edge: PlaceEdge,
    /// The value of the window variable.
    pub window: usize,
    /// The transient states that the route depends on.
    pub transient_states: BTreeSet<(DeviceId, DeviceState)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct RunStart {
    place: usize,
    /// When the runner is there, in milliseconds after the event.
    time: u32,
    runner: TimedRun,
}

/// `starts` are the places at which the players begin.
pub fn find_timed_runs(
    level: &Level,
    places: &PlaceGraph,
    tables: &IoTables,
    starts: &[usize],
    optimism: Optimism,
) -> Vec<WindowRun> {
    let is_optimistic = optimism == Optimism::Optimistic;
    let reaches = if is_optimistic { reaches_for_controls(places) } else { Vec::new() };
    let mut outgoing = places.outgoing();
    for edge in &reaches {
        outgoing[edge.passage.from].push(edge);
    }
    let mut places_before = FxHashMap::<DeviceId, Vec<usize>>::default();
    for edge in places.edges.iter().chain(&reaches) {
        for requirement in &edge.requirements {
            places_before.entry(requirement.device).or_default().push(edge.passage.from);
        }
    }
    let (starters, leeway) =
        (starters_by_event(level, places, starts, optimism), Leeway::new(level, optimism));
    let footprints = Footprints::new(level);
    let search_window = |window: &TimeWindow| {
        // The other players wait right in front of whatever the window opens, and a marksman may stand there too.
        let mut bystanders = BTreeSet::new();
        if window
            .event
            .is_some_and(|event| starts.len() > 1 || (is_optimistic && places.stimuli.is_shot(event)))
        {
            let before = window.intervals.iter().filter_map(|interval| places_before.get(&interval.device));
            bystanders.extend(before.flatten().map(|&place| RunStart {
                place,
                time: 0,
                runner: TimedRun::Bystander,
            }));
        }
        let search = RunSearch {
            level,
            places,
            is_optimistic,
            leeway: &leeway,
            footprints: &footprints,
            origin: window
                .event
                .map_or(Footprint::ANYWHERE, |event| footprints.of_stimulus(places.stimuli.get(event))),
            outgoing: &outgoing,
            intervals: &window.intervals,
        };
        let starts = starters.get(&window.event).into_iter().flatten().chain(&bystanders);
        Vec::from_iter(starts.flat_map(|start| search.runs_from(*start)))
    };
    // Many windows differ only in devices that no route depends on.
    let (mut runs, mut searched) = (Vec::new(), FxHashMap::default());
    for (window, value) in tables.windows.iter().zip(1..) {
        let intervals =
            window.intervals.iter().filter(|interval| places_before.contains_key(&interval.device));
        let window = TimeWindow { event: window.event, intervals: intervals.copied().collect() };
        for label in searched.entry(window).or_insert_with_key(search_window) {
            runs.push(WindowRun {
                edge: label.edge.clone(),
                window: value,
                transient_states: label.transient_states.clone(),
            });
        }
    }
    runs
}

/// The transient states that some runs depend on, but none with a ride. To walk under a lift while it is up does not
/// take a player up. What moves for ever is left out, since players can wait for it.
pub fn find_missed_rides(runs: &[WindowRun], tables: &IoTables) -> BTreeSet<(DeviceId, DeviceState)> {
    let states_of = |with_ride: bool| {
        let runs = runs.iter().filter(|run| (run.edge.passage.kind == PassageKind::Lift) == with_ride);
        BTreeSet::from_iter(runs.flat_map(|run| &run.transient_states).copied())
    };
    let mut missed = &states_of(false) - &states_of(true);
    missed.retain(|(device, _)| {
        let variable = tables.variable_of(*device);
        variable
            .is_some_and(|variable| tables.values[variable].iter().all(|value| value.recurring.is_empty()))
    });
    missed
}

/// An edge that leads nowhere for each control that is within reach only at times, such as one behind a hatch.
fn reaches_for_controls(places: &PlaceGraph) -> Vec<PlaceEdge> {
    let controls = places.controls.iter().filter(|control| !control.requirements.is_empty());
    controls
        .map(|it| PlaceEdge::instant(Passage::free(it.place, it.place), it.requirements.clone()))
        .collect()
}

/// Where the player who sets each event off can be, and how soon after. The start of the map has no event.
fn starters_by_event(
    level: &Level,
    places: &PlaceGraph,
    starts: &[usize],
    optimism: Optimism,
) -> FxHashMap<Option<EventId>, BTreeSet<RunStart>> {
    let is_optimistic = optimism == Optimism::Optimistic;
    let on_first_touch = level.wires.iter().filter(|wire| wire.output == "onpressed");
    let tapped = FxHashSet::from_iter(on_first_touch.map(|wire| wire.from));
    let mut starters = FxHashMap::<_, BTreeSet<RunStart>>::default();
    let mut add = |event: Option<EventId>, place: usize, seconds: f32| {
        let start = RunStart { place, time: milliseconds(seconds), runner: TimedRun::Starter };
        starters.entry(event).or_default().insert(start);
    };
    for &place in starts {
        add(None, place, if is_optimistic { 0.0 } else { START_UP_SECONDS });
    }
    for (event, place, distance_left) in places.event_places() {
        let stimulus = places.stimuli.get(event);
        // To let go of a wheel early gains nothing, unless it does something as soon as it is touched.
        let seconds = match optimism {
            Optimism::Optimistic if stimulus.devices().any(|device| tapped.contains(&device)) => 0.0,
            Optimism::Optimistic => stimulus.seconds_held(level),
            Optimism::Pessimistic => {
                stimulus.seconds_held(level) + level.players.seconds_to_run(distance_left)
            }
        };
        add(Some(event), place, seconds);
    }
    starters
}

/// A route from the start of a run.
#[derive(Clone)]
struct RunLabel {
    edge: PlaceEdge,
    /// When the runner set off.
    start: u32,
    transient_states: BTreeSet<(DeviceId, DeviceState)>,
    /// Whether its last edge depends on a transient state, which makes the route a run in its own right.
    ends_in_window: bool,
    /// Whether something has carried the runner, perhaps faster than anyone runs.
    was_carried: bool,
}

/// The indices of the labels that a search has settled, by [`RunLabel::key`].
type SettledLabels = FxHashMap<(usize, bool), ArrayVec<usize, MAX_LABELS_PER_PLACE>>;

/// Whether the earlier routes to a place leave no use for a later one.
fn is_dominated(settled: &SettledLabels, labels: &[RunLabel], later: &RunLabel) -> bool {
    let Some(earlier) = settled.get(&later.key()) else { return false };
    earlier.is_full() || earlier.iter().any(|other| labels[*other].dominates(later))
}

impl RunLabel {
    /// Only labels with the same key compete.
    fn key(&self) -> (usize, bool) {
        (self.edge.passage.to, self.ends_in_window)
    }

    /// Whether this route sets off the same as `other`, and requires no more.
    fn dominates(&self, other: &Self) -> bool {
        self.edge.passage.event == other.edge.passage.event
            && (self.was_carried || !other.was_carried)
            && self.edge.requirements.iter().all(|requirement| other.edge.requirements.contains(requirement))
    }
}

/// A time for which a requirement is met without a break.
#[derive(Clone, Copy)]
struct Opening {
    /// The first of its states.
    state: DeviceState,
    start: u32,
    end: u32,
}

/// The search for one time window. All times are in milliseconds after its event.
struct RunSearch<'a> {
    level: &'a Level,
    places: &'a PlaceGraph,
    is_optimistic: bool,
    leeway: &'a Leeway<'a>,
    footprints: &'a Footprints,
    /// Where the starter is when the window opens.
    origin: Footprint,
    outgoing: &'a [Vec<&'a PlaceEdge>],
    intervals: &'a [StateInterval],
}

impl RunSearch<'_> {
    fn position(&self, place: usize) -> Vec3 {
        self.level.waypoints[self.places.waypoints[place]].position
    }

    /// The time for `length` more, for a runner who has covered `so_far`.
    fn travel_time(&self, so_far: f32, length: f32) -> u32 {
        let players = &self.level.players;
        milliseconds(if self.is_optimistic {
            OPTIMISTIC_LENGTH_FACTOR * length / players.speed
        } else {
            players.seconds_to_run(so_far + length) - players.seconds_to_run(so_far)
        })
    }

    /// How much longer than the time of its route an optimistic runner has.
    fn head_start(&self) -> u32 {
        if self.is_optimistic { self.travel_time(0.0, OPTIMISTIC_HEAD_START) } else { 0 }
    }

    /// The time before which nobody gets to a device by a route. Unlike the route's own time it allows for sprint
    /// power, and for the straight line, which has no corners to cut.
    fn least_time(&self, label: &RunLabel, device: DeviceId) -> u32 {
        let is_straight = !label.was_carried && label.edge.passage.timed_run == Some(TimedRun::Starter);
        let straight =
            if is_straight { self.origin.distance(self.footprints.of_device(device)) } else { 0.0 };
        let length = straight.max(OPTIMISTIC_LENGTH_FACTOR * label.edge.length - OPTIMISTIC_HEAD_START);
        label.start.saturating_add(milliseconds(self.level.players.least_seconds_to_run(length)))
    }

    /// The routes whose last edge depends on a transient state.
    fn runs_from(&self, RunStart { place, time, runner }: RunStart) -> Vec<RunLabel> {
        let transient = self.intervals.iter().filter(|interval| interval.end != NEVER);
        let ends = transient.map(|interval| {
            interval.end.saturating_add(self.leeway.longest(interval.device, interval.state))
        });
        let Some(deadline) = ends.max().map(|end| end.saturating_add(self.head_start())) else {
            return Vec::new();
        };
        let edge = PlaceEdge::instant(
            Passage { timed_run: Some(runner), ..Passage::free(place, place) },
            Vec::new(),
        );
        let mut labels = vec![RunLabel {
            edge,
            start: time,
            transient_states: BTreeSet::new(),
            ends_in_window: false,
            was_carried: false,
        }];
        let mut open = BinaryHeap::from([Reverse((time, 0))]);
        let mut settled = SettledLabels::default();
        let mut runs = Vec::new();
        while let Some(Reverse((now, index))) = open.pop() {
            if is_dominated(&settled, &labels, &labels[index]) {
                continue;
            }
            settled.entry(labels[index].key()).or_default().push(index);
            for edge in &self.outgoing[labels[index].edge.passage.to] {
                if let Some((arrival, next)) = self.extend(&labels[index], now, edge)
                    && arrival <= deadline
                    && !is_dominated(&settled, &labels, &next)
                {
                    open.push(Reverse((arrival, labels.len())));
                    labels.push(next);
                }
            }
            if labels[index].ends_in_window {
                runs.push(labels[index].clone());
            }
        }
        runs
    }

    /// Appends an edge to a route that ends at `now`, waiting for it to open if need be. Returns the time of
    /// arrival too.
    fn extend(&self, label: &RunLabel, now: u32, edge: &PlaceEdge) -> Option<(u32, RunLabel)> {
        let so_far = &label.edge.passage;
        if so_far
            .precondition
            .team
            .zip(edge.passage.precondition.team)
            .is_some_and(|(one, other)| one != other)
        {
            return None;
        }
        // A pessimistic run ends where it sets off another event, and has no time to climb on a box.
        if !self.is_optimistic && (so_far.event.is_some() || !edge.passage.on_boxes.is_empty()) {
            return None;
        }
        let mut next = RunLabel { ends_in_window: false, ..label.clone() };
        next.was_carried |= self.is_optimistic && carries(edge);
        let length = if self.is_optimistic && carries(edge) { 0.0 } else { edge.length };
        let duration = self.travel_time(label.edge.length, length);
        let head_start = if is_ride(edge) { 0 } else { self.head_start() };
        let (mut departure, mut latest_arrival) = (now, u32::MAX);
        for requirement in &edge.requirements {
            if self.intervals.iter().all(|interval| interval.device != requirement.device) {
                if !self.is_optimistic && !label.edge.requirements.contains(requirement) {
                    next.edge.requirements.push(requirement.clone());
                }
                continue;
            }
            let openings = self.openings(requirement, edge);
            let least_time = if self.is_optimistic { self.least_time(&next, requirement.device) } else { 0 };
            let opening = openings.iter().find(|Opening { start, end, .. }| {
                now.max(*start).saturating_add(duration) <= end.saturating_add(head_start)
                    && least_time <= *end
            })?;
            departure = departure.max(opening.start);
            latest_arrival = latest_arrival.min(opening.end.saturating_add(head_start));
            if openings.last().is_some_and(|last| last.end != NEVER) {
                next.ends_in_window = true;
                next.transient_states.insert((requirement.device, opening.state));
            }
        }
        next.edge.length += length;
        let passage = &mut next.edge.passage;
        passage.to = edge.passage.to;
        passage.event = if self.is_optimistic { None } else { edge.passage.event };
        passage.precondition.team = passage.precondition.team.or(edge.passage.precondition.team);
        passage.bare_handed |= edge.passage.bare_handed;
        passage.kind = passage.kind.max(edge.passage.kind).min(PassageKind::Lift);
        let arrival = departure.saturating_add(duration);
        (arrival <= latest_arrival).then_some((arrival, next))
    }

    /// When an edge can be taken, as far as one of its requirements goes. An optimistic runner also slips through a
    /// door that is still opening.
    fn openings(
        &self,
        DeviceRequirement { device, states }: &DeviceRequirement,
        edge: &PlaceEdge,
    ) -> Vec<Opening> {
        let own = Vec::from_iter(self.intervals.iter().filter(|interval| interval.device == *device));
        let ends = [edge.passage.from, edge.passage.to].map(|place| self.position(place));
        let is_met = |interval: &StateInterval| states.contains(&interval.state);
        let opening = |intervals: &[&StateInterval]| {
            let (first, last) = (intervals.first().filter(|first| is_met(first))?, intervals.last()?);
            let leeway = if is_ride(edge) { 0 } else { self.leeway.after(*device, last.state, ends) };
            if self.is_optimistic {
                let start = first
                    .start
                    .unwrap_or(0)
                    .saturating_sub(self.leeway.longest(*device, DeviceState::Closed));
                return Some(Opening { state: first.state, start, end: last.end.saturating_add(leeway) });
            }
            let start =
                intervals.iter().find_map(|interval| interval.start)?.max(milliseconds(REACTION_SECONDS));
            // A door that has turned back on its way has less than its whole travel before it.
            let end = last.departure.saturating_add(last.start.map_or(0, |_| leeway));
            Some(Opening { state: first.state, start, end })
        };
        own.chunk_by(|one, next| is_met(one) && is_met(next)).filter_map(opening).collect()
    }
}

/// No haste makes up for a ride to where the lift has left already.
fn is_ride(edge: &PlaceEdge) -> bool {
    edge.passage.kind == PassageKind::Lift
}

/// Whether an edge moves the player by other means than their legs.
pub fn carries(edge: &PlaceEdge) -> bool {
    matches!(edge.passage.kind, PassageKind::Teleport | PassageKind::Push | PassageKind::Lift)
}
