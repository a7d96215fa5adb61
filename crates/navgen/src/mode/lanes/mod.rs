//! Lanes: the distinct ways from a team's spawns to an objective.
//!
//! A search, with [`penalties`] or with [`ants`], proposes bands of waypoints. The shortest route within a band becomes a
//! lane if it is not much of a detour, and if a good part of it is walled off from the lanes so far, or far from them.

mod ants;
mod floor_grid;
mod penalties;

use std::ops::Range;

use rayon::prelude::*;
use waysmith_level::{
    Lane, Level, Link, LinkKind, ObjectiveKind, RoundState, RouteSearch, Routes, TEAMS, WaypointId,
    WaypointSet, enemy_of,
};

use super::tactics::penalty;

const MAX_LANES: usize = 4;
/// A lane is at most this many times as long as the shortest, or else longer by `LONGEST_DETOUR`.
const LONGEST_STRETCH: f32 = 1.6;
const LONGEST_DETOUR: f32 = 2400.0;
/// A place that is nearer to a lane belongs to it. One that is further than `WIDEST_LANE` does not, even in plain view.
const NARROWEST_GAP: f32 = 320.0;
const WIDEST_LANE: f32 = 1000.0;
/// For how long a lane must keep apart from the others.
const SHORTEST_OWN_STRETCH: f32 = 450.0;

/// How lanes are looked for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum LaneSearch {
    /// Shortest paths, each of which makes its surroundings dearer for the next.
    #[default]
    Penalties,
    /// Colonies of ants on a grid of the floor.
    Ants,
}

pub struct LaneFinder<'a> {
    level: &'a Level,
    routes: Routes<'a>,
    search: LaneSearch,
}

/// Who wants to go where, and when.
struct Journey<'a> {
    level: &'a Level,
    routes: &'a Routes<'a>,
    state: RoundState<'a>,
    team: Option<u8>,
    starts: &'a [WaypointId],
    ends: &'a [WaypointId],
}

impl<'a> Journey<'a> {
    fn penalty(&self, link: &Link) -> Option<f32> {
        penalty(&self.state, link, self.team)
    }

    /// The cheapest route, if entering a waypoint costs `extra` more. `None` bars it.
    fn route(&self, extra: impl Fn(WaypointId) -> Option<f32>) -> Option<Vec<&'a Link>> {
        let paths = self
            .routes
            .shortest_paths(self.starts.iter().copied(), |link| Some(self.penalty(link)? + extra(link.to)?));
        Some(paths.links(paths.nearest(self.ends.iter().copied())?)).filter(|links| !links.is_empty())
    }

    fn length(&self, links: &[&Link]) -> f32 {
        links.iter().map(|link| self.routes.length(link)).sum()
    }

    /// For each waypoint within `limit` of the sources, by links in either direction, the distance and the nearest source.
    fn surroundings(&self, sources: impl Iterator<Item = WaypointId>, limit: f32) -> RouteSearch<WaypointId> {
        let mut search = RouteSearch::dense(self.level.waypoints.len()).with_max_cost(limit);
        for source in sources {
            search.start_at(source.index(), source);
        }
        while let Some((index, cost)) = search.settle() {
            let Some(source) = search.data(index).copied() else { continue };
            let id = WaypointId(index as u32);
            let links = self.routes.outgoing(id).iter().chain(self.routes.incoming(id));
            for link in links.filter(|link| link.kind != LinkKind::Teleport) {
                let other = if link.from == id { link.to } else { link.from };
                search.relax(other.index(), cost + self.routes.length(link), source);
            }
        }
        search
    }

    /// The longest run of a route's links that is apart from all the lanes.
    fn own_stretch(&self, route: &[&Link], lanes: &[Lane]) -> Range<usize> {
        let near =
            self.surroundings(lanes.iter().flat_map(|lane| lane.waypoints.iter().copied()), WIDEST_LANE);
        let is_apart = |id: WaypointId| match (near.cost(id.index()), near.data(id.index())) {
            (Some(distance), Some(source)) => distance > NARROWEST_GAP && !self.level.has_sight(id, *source),
            _ => true,
        };
        let (mut longest, mut start) = (0..0, 0);
        for (index, link) in route.iter().enumerate() {
            if !is_apart(link.to) {
                start = index + 1;
            } else if self.length(&route[start..=index]) > self.length(&route[longest.clone()]) {
                longest = start..index + 1;
            }
        }
        longest
    }
}

impl<'a> LaneFinder<'a> {
    pub fn new(level: &'a Level, search: LaneSearch) -> Self {
        Self { level, routes: Routes::new(level), search }
    }

    /// For each team, the lanes to each objective that it goes to.
    pub fn to_objectives(&self) -> Vec<Lane> {
        let objectives =
            self.level.mode.objectives.iter().zip(0..).filter(|(it, _)| it.kind != ObjectiveKind::Cart);
        let journeys = Vec::from_iter(
            objectives.flat_map(|(it, id)| it.visiting_teams().map(move |team| (team, id, &it.waypoints))),
        );
        let lanes = journeys.into_par_iter().flat_map_iter(|(team, id, ends)| {
            self.lanes(Some(team), Some(id), &Vec::from_iter(self.level.spawns_of(team)), ends)
        });
        lanes.collect()
    }

    /// For each team, the lanes to the other's spawns.
    pub fn between_spawns(&self) -> Vec<Lane> {
        let own = |team: u8| {
            Vec::from_iter(self.level.spawns().filter(|(_, own)| *own == Some(team)).map(|(id, _)| id))
        };
        TEAMS
            .into_iter()
            .flat_map(|team| self.lanes(Some(team), None, &own(team), &own(enemy_of(team))))
            .collect()
    }

    pub fn between(&self, from: WaypointId, to: WaypointId) -> Vec<Lane> {
        self.lanes(None, None, &[from], &[to])
    }

    fn lanes(
        &self,
        team: Option<u8>,
        objective: Option<u32>,
        starts: &[WaypointId],
        ends: &[WaypointId],
    ) -> Vec<Lane> {
        let (level, routes) = (self.level, &self.routes);
        let state = RoundState::after(level, &level.mode.events_before(objective.zip(team)));
        let journey = Journey { level, routes, state, team, starts, ends };
        let Some(shortest) = journey.route(|_| Some(0.0)) else { return Vec::new() };
        let longest =
            (journey.length(&shortest) * LONGEST_STRETCH).max(journey.length(&shortest) + LONGEST_DETOUR);
        let bands: Vec<WaypointSet> = match self.search {
            LaneSearch::Penalties => penalties::bands(&journey, longest),
            LaneSearch::Ants => ants::bands(&journey, longest),
        };
        let within = bands.iter().filter_map(|band| journey.route(|id| band[id.index()].then_some(0.0)));
        let mut candidates =
            Vec::from_iter(within.chain([shortest]).filter(|route| journey.length(route) <= longest));
        candidates.sort_by_cached_key(|route| journey.length(route).to_bits());

        let mut lanes = Vec::new();
        for route in candidates {
            let own = journey.own_stretch(&route, &lanes);
            if lanes.len() < MAX_LANES
                && (lanes.is_empty() || journey.length(&route[own.clone()]) >= SHORTEST_OWN_STRETCH)
            {
                let waypoints = [route[0].from].into_iter().chain(route.iter().map(|link| link.to)).collect();
                lanes.push(Lane { team, objective, waypoints, via: route[(own.start + own.end) / 2].to });
            }
        }
        // The shortest lane had no other to be apart from.
        if let [shortest, others @ ..] = &mut lanes[..] {
            let near =
                journey.surroundings(others.iter().flat_map(|lane| lane.waypoints.iter().copied()), f32::MAX);
            let furthest = shortest
                .waypoints
                .iter()
                .filter_map(|id| Some((near.cost(id.index())?.to_bits(), *id)))
                .max();
            shortest.via = furthest.map_or(shortest.via, |(_, id)| id);
        }
        lanes
    }
}
