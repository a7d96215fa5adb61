//! The runs that get a player through a way before it closes again.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use rustc_hash::FxHashMap;
use waysmith_level::{DeviceId, DeviceState, Level, Mechanism};
use waysmith_planner::{EventId, Passage, PassageKind, TimedRun};

use super::Optimism;
use super::play::{FOR_GOOD, Glimpse, REACTION_SECONDS};
use super::tables::Tables;
use super::ways::{Ask, Way, Ways};

/// Routes to one place that differ in what else they need.
const MOST_ROUTES: usize = 4;
/// A hopeful runner cuts the waypoints' corners, and begins as far from a button as it can be pressed.
const SHORT_CUTS: f32 = 0.7;
const HEAD_START: f32 = 192.0;

/// A way that can be made while a window is open.
pub struct Run {
    pub way: Way,
    pub window: usize,
    /// The passing states that it uses.
    pub uses: BTreeSet<(DeviceId, DeviceState)>,
}

#[derive(Clone)]
struct Route {
    way: Way,
    uses: BTreeSet<(DeviceId, DeviceState)>,
    has_just_used: bool,
}

struct Track<'a> {
    level: &'a Level,
    outlook: Optimism,
    onward: Vec<Vec<&'a Way>>,
}

pub fn runs(level: &Level, ways: &Ways, tables: &Tables, players: usize, outlook: Optimism) -> Vec<Run> {
    let mut track = Track { level, outlook, onward: vec![Vec::new(); ways.places.len()] };
    let (mut origins, mut asking) =
        (FxHashMap::<EventId, BTreeSet<_>>::default(), FxHashMap::<DeviceId, Vec<&Way>>::default());
    let mut note = |event: EventId, place: usize, lag: f32| {
        let lag = if outlook == Optimism::Cautious { (1000.0 * lag / level.players.speed) as u32 } else { 0 };
        origins.entry(event).or_default().insert((place, lag, TimedRun::Starter));
    };
    for station in &ways.stations {
        [Some(station.event), station.unloading]
            .into_iter()
            .flatten()
            .for_each(|event| note(event, station.place, station.lag));
    }
    for way in &ways.ways {
        track.onward[way.passage.from].push(way);
        let lag = way.tripwire.as_ref().map_or(0.0, |(_, lag)| *lag);
        way.passage.event.into_iter().for_each(|event| note(event, way.passage.to, lag));
        way.asks.iter().for_each(|(device, _)| asking.entry(*device).or_default().push(way));
    }
    let mut runs = Vec::new();
    for ((event, glimpses), window) in tables.windows.iter().zip(1..) {
        let starters = origins.get(event).into_iter().flatten().copied();
        let doorsteps = glimpses
            .iter()
            .filter(|_| players > 1)
            .filter_map(|glimpse| asking.get(&glimpse.device))
            .flatten();
        let waiting = BTreeSet::from_iter(doorsteps.map(|way| (way.passage.from, 0, TimedRun::Bystander)));
        for (place, lag, dash) in starters.chain(waiting) {
            runs.extend(
                track.race(place, lag, dash, glimpses).into_iter().map(|Route { way, uses, .. }| Run {
                    way,
                    window,
                    uses,
                }),
            );
        }
    }
    runs
}

impl Track<'_> {
    fn milliseconds(&self, length: f32) -> u32 {
        let share = if self.outlook == Optimism::Hopeful { SHORT_CUTS } else { 1.0 };
        (1000.0 * share * length / self.level.players.speed) as u32
    }

    /// From when to when a glimpse can be used. A hopeful runner also slips through a door that is moving.
    fn span(&self, glimpse: &Glimpse) -> Option<(u32, u32)> {
        if self.outlook == Optimism::Cautious {
            return Some((glimpse.opens?.max((REACTION_SECONDS * 1000.0) as u32), glimpse.closes));
        }
        let travel = match self.level.devices[glimpse.device.index()].mechanism {
            Mechanism::Door { seconds, .. } => (seconds * 1000.0) as u32,
            _ => 0,
        };
        Some((
            glimpse.opens.unwrap_or(0).saturating_sub(travel),
            glimpse.closes.saturating_add(travel).saturating_add(self.milliseconds(HEAD_START)),
        ))
    }

    /// Dijkstra's search, for the routes whose last way is open only for the moment.
    fn race(&self, start: usize, lag: u32, dash: TimedRun, glimpses: &[Glimpse]) -> Vec<Route> {
        let passing = glimpses.iter().filter(|glimpse| glimpse.closes != FOR_GOOD);
        let Some(deadline) = passing.filter_map(|glimpse| Some(self.span(glimpse)?.1)).max() else {
            return Vec::new();
        };
        let way = Way::instant(Passage { dash: Some(dash), ..Passage::free(start, start) }, Vec::new());
        let mut routes = vec![Route { way, uses: BTreeSet::new(), has_just_used: false }];
        let (mut open, mut made) = (BinaryHeap::from([Reverse((lag, 0))]), Vec::new());
        let mut settled = FxHashMap::<(usize, bool), Vec<usize>>::default();
        while let Some(Reverse((now, index))) = open.pop() {
            let route = routes[index].clone();
            let earlier = settled.entry((route.way.passage.to, route.has_just_used)).or_default();
            let is_as_easy = |other: &Way| {
                other.passage.event == route.way.passage.event
                    && other.asks.iter().all(|ask| route.way.asks.contains(ask))
            };
            if earlier.len() == MOST_ROUTES || earlier.iter().any(|other| is_as_easy(&routes[*other].way)) {
                continue;
            }
            earlier.push(index);
            made.extend(route.has_just_used.then(|| route.clone()));
            for way in &self.onward[route.way.passage.to] {
                if let Some((then, next)) =
                    self.extended(&route, now, way, glimpses).filter(|(then, _)| *then <= deadline)
                {
                    open.push(Reverse((then, routes.len())));
                    routes.push(next);
                }
            }
        }
        made
    }

    fn extended(&self, route: &Route, now: u32, way: &Way, glimpses: &[Glimpse]) -> Option<(u32, Route)> {
        let (so_far, is_cautious) = (&route.way.passage, self.outlook == Optimism::Cautious);
        let is_other_team =
            so_far.needs.team.zip(way.passage.needs.team).is_some_and(|(one, other)| one != other);
        if is_other_team || (is_cautious && (so_far.event.is_some() || !way.passage.on_boxes.is_empty())) {
            return None;
        }
        let (mut next, duration) =
            (Route { has_just_used: false, ..route.clone() }, self.milliseconds(way.length));
        let (mut begins, mut closes) = (now, u32::MAX);
        for ask in &way.asks {
            if glimpses.iter().all(|glimpse| glimpse.device != ask.0) {
                next.way.asks.extend((is_cautious && !route.way.asks.contains(ask)).then(|| ask.clone()));
                continue;
            }
            let (state, span) = self.chance(ask, glimpses, now, duration)?;
            (begins, closes) = (begins.max(span.0), closes.min(span.1));
            // What the device comes to rest in is to be had without a run.
            if glimpses
                .iter()
                .all(|last| (last.device, last.closes) != (ask.0, FOR_GOOD) || !ask.1.contains(&last.state))
            {
                next.has_just_used = true;
                next.uses.insert((ask.0, state));
            }
        }
        let passage = &mut next.way.passage;
        (passage.to, passage.event) = (way.passage.to, way.passage.event.filter(|_| is_cautious));
        passage.needs.team = passage.needs.team.or(way.passage.needs.team);
        passage.bare_handed |= way.passage.bare_handed;
        passage.kind = passage.kind.max(way.passage.kind).min(PassageKind::Lift);
        Some((begins.saturating_add(duration), next)).filter(|(then, _)| *then <= closes)
    }

    /// The first glimpse that gives what is asked for long enough.
    fn chance(
        &self,
        (device, states): &Ask,
        glimpses: &[Glimpse],
        now: u32,
        duration: u32,
    ) -> Option<(DeviceState, (u32, u32))> {
        let fitting =
            glimpses.iter().filter(|glimpse| glimpse.device == *device && states.contains(&glimpse.state));
        let mut spans = fitting.filter_map(|glimpse| Some((glimpse.state, self.span(glimpse)?)));
        spans.find(|(_, (opens, closes))| now.max(*opens).saturating_add(duration) <= *closes)
    }
}
