//! Finds the runs that fit into a time window, such as from a button through the door that it opens for four
//! seconds.
//!
//! This is Dijkstra's algorithm with time windows. It keeps several labels for a place, because a slower
//! route may require less of the other devices.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use rustc_hash::FxHashMap;
use waysmith_level::{DeviceId, DeviceState, Level, Mechanism};
use waysmith_planner::{EventId, Passage, PassageKind, TimedRun};

use super::options::Optimism;
use super::place_graph::{DeviceRequirement, PlaceEdge, PlaceGraph};
use super::settling::{NEVER, REACTION_SECONDS, StateInterval, milliseconds};
use super::tables::IoTables;

const MAX_LABELS_PER_PLACE: usize = 4;
/// An optimistic runner cuts corners, and covers only this share of a link's length.
const OPTIMISTIC_LENGTH_FACTOR: f32 = 0.7;
/// An optimistic runner also presses a button from this far ahead, in map units.
const OPTIMISTIC_HEAD_START: f32 = 192.0;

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

pub fn find_timed_runs(
    level: &Level,
    places: &PlaceGraph,
    tables: &IoTables,
    players: usize,
    optimism: Optimism,
) -> Vec<WindowRun> {
    let mut outgoing = vec![Vec::new(); places.waypoints.len()];
    let mut edges_requiring = FxHashMap::<DeviceId, Vec<&PlaceEdge>>::default();
    for edge in &places.edges {
        outgoing[edge.passage.from].push(edge);
        for requirement in &edge.requirements {
            edges_requiring.entry(requirement.device).or_default().push(edge);
        }
    }
    let starters = starters_by_event(level, places, optimism);
    let mut runs = Vec::new();
    for (window, value) in tables.windows.iter().zip(1..) {
        // The other players wait right in front of whatever the window opens.
        let mut bystanders = BTreeSet::new();
        if players > 1 {
            let edges = window
                .intervals
                .iter()
                .filter_map(|interval| edges_requiring.get(&interval.device))
                .flatten();
            bystanders.extend(edges.map(|edge| RunStart {
                place: edge.passage.from,
                time: 0,
                runner: TimedRun::Bystander,
            }));
        }
        let search = RunSearch {
            level,
            is_optimistic: optimism == Optimism::Optimistic,
            outgoing: &outgoing,
            intervals: &window.intervals,
        };
        for start in starters.get(&window.event).into_iter().flatten().chain(&bystanders) {
            for RunLabel { edge, transient_states, .. } in search.runs_from(*start) {
                runs.push(WindowRun { edge, window: value, transient_states });
            }
        }
    }
    runs
}

/// Where the player who sets each event off can be, and how soon after.
fn starters_by_event(
    level: &Level,
    places: &PlaceGraph,
    optimism: Optimism,
) -> FxHashMap<EventId, BTreeSet<RunStart>> {
    let mut starters = FxHashMap::<EventId, BTreeSet<RunStart>>::default();
    let mut add = |event: EventId, place: usize, distance_left: f32| {
        let time = match optimism {
            Optimism::Pessimistic => (1000.0 * distance_left / level.players.speed) as u32,
            Optimism::Optimistic => 0,
        };
        starters.entry(event).or_default().insert(RunStart { place, time, runner: TimedRun::Starter });
    };
    for control in &places.controls {
        add(control.event, control.place, control.distance_left);
        if let Some(event) = control.unload_event {
            add(event, control.place, control.distance_left);
        }
    }
    for edge in &places.edges {
        if let Some(event) = edge.passage.event {
            add(event, edge.passage.to, edge.trigger.as_ref().map_or(0.0, |trigger| trigger.distance_left));
        }
    }
    starters
}

/// A route from the start of a run.
#[derive(Clone)]
struct RunLabel {
    edge: PlaceEdge,
    transient_states: BTreeSet<(DeviceId, DeviceState)>,
    /// Whether its last edge depends on a transient state, which makes the route a run in its own right.
    ends_in_window: bool,
}

impl RunLabel {
    /// Whether this route sets off the same as `other`, and requires no more.
    fn dominates(&self, other: &Self) -> bool {
        self.edge.passage.event == other.edge.passage.event
            && self.edge.requirements.iter().all(|requirement| other.edge.requirements.contains(requirement))
    }
}

/// The search for one time window. All times are in milliseconds after its event.
struct RunSearch<'a> {
    level: &'a Level,
    is_optimistic: bool,
    outgoing: &'a [Vec<&'a PlaceEdge>],
    intervals: &'a [StateInterval],
}

impl RunSearch<'_> {
    fn travel_time(&self, length: f32) -> u32 {
        let factor = if self.is_optimistic { OPTIMISTIC_LENGTH_FACTOR } else { 1.0 };
        (1000.0 * factor * length / self.level.players.speed) as u32
    }

    /// From when to when a runner can make use of an interval. An optimistic one also slips through a moving
    /// door.
    fn usable_period(&self, interval: &StateInterval) -> Option<(u32, u32)> {
        if !self.is_optimistic {
            return Some((interval.start?.max(milliseconds(REACTION_SECONDS)), interval.end));
        }
        let door_time = match self.level.devices[interval.device.index()].mechanism {
            Mechanism::Door { seconds, .. } => milliseconds(seconds),
            _ => 0,
        };
        let start = interval.start.unwrap_or(0).saturating_sub(door_time);
        Some((
            start,
            interval.end.saturating_add(door_time).saturating_add(self.travel_time(OPTIMISTIC_HEAD_START)),
        ))
    }

    /// The routes whose last edge depends on a transient state.
    fn runs_from(&self, RunStart { place, time, runner }: RunStart) -> Vec<RunLabel> {
        let transient = self.intervals.iter().filter(|interval| interval.end != NEVER);
        let Some(deadline) =
            transient.filter_map(|interval| self.usable_period(interval)).map(|(_, end)| end).max()
        else {
            return Vec::new();
        };
        let edge = PlaceEdge::instant(
            Passage { timed_run: Some(runner), ..Passage::free(place, place) },
            Vec::new(),
        );
        let mut labels = vec![RunLabel { edge, transient_states: BTreeSet::new(), ends_in_window: false }];
        let mut open = BinaryHeap::from([Reverse((time, 0))]);
        let mut settled = FxHashMap::<(usize, bool), Vec<usize>>::default();
        let mut runs = Vec::new();
        while let Some(Reverse((now, index))) = open.pop() {
            let label = labels[index].clone();
            let earlier = settled.entry((label.edge.passage.to, label.ends_in_window)).or_default();
            if earlier.len() == MAX_LABELS_PER_PLACE
                || earlier.iter().any(|other| labels[*other].dominates(&label))
            {
                continue;
            }
            earlier.push(index);
            for edge in &self.outgoing[label.edge.passage.to] {
                if let Some((arrival, next)) = self.extend(&label, now, edge)
                    && arrival <= deadline
                {
                    open.push(Reverse((arrival, labels.len())));
                    labels.push(next);
                }
            }
            if label.ends_in_window {
                runs.push(label);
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
        let duration = self.travel_time(edge.length);
        let (mut departure, mut latest_arrival) = (now, u32::MAX);
        for requirement in &edge.requirements {
            if self.intervals.iter().all(|interval| interval.device != requirement.device) {
                if !self.is_optimistic && !label.edge.requirements.contains(requirement) {
                    next.edge.requirements.push(requirement.clone());
                }
                continue;
            }
            let (state, (start, end)) = self.first_fitting_interval(requirement, now, duration)?;
            departure = departure.max(start);
            latest_arrival = latest_arrival.min(end);
            let is_met_at_rest = self.intervals_meeting(requirement).any(|interval| interval.end == NEVER);
            if !is_met_at_rest {
                next.ends_in_window = true;
                next.transient_states.insert((requirement.device, state));
            }
        }
        let passage = &mut next.edge.passage;
        passage.to = edge.passage.to;
        passage.event = if self.is_optimistic { None } else { edge.passage.event };
        passage.precondition.team = passage.precondition.team.or(edge.passage.precondition.team);
        passage.bare_handed |= edge.passage.bare_handed;
        passage.kind = passage.kind.max(edge.passage.kind).min(PassageKind::Lift);
        let arrival = departure.saturating_add(duration);
        (arrival <= latest_arrival).then_some((arrival, next))
    }

    fn intervals_meeting(&self, requirement: &DeviceRequirement) -> impl Iterator<Item = &StateInterval> {
        let DeviceRequirement { device, states } = requirement;
        self.intervals
            .iter()
            .filter(|interval| interval.device == *device && states.contains(&interval.state))
    }

    /// The state and the usable period of the first interval that meets a requirement for `duration`, from
    /// `now` or later.
    fn first_fitting_interval(
        &self,
        requirement: &DeviceRequirement,
        now: u32,
        duration: u32,
    ) -> Option<(DeviceState, (u32, u32))> {
        self.intervals_meeting(requirement)
            .filter_map(|interval| Some((interval.state, self.usable_period(interval)?)))
            .find(|(_, (start, end))| now.max(*start).saturating_add(duration) <= *end)
    }
}
