//! What a mapper wants to know of lanes: their length, width and chokepoints, and where the teams meet on them.

use glam::{Vec3, Vec3Swizzles};
use itertools::Itertools;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use waysmith_level::{Lane, Level, RoundState, Routes, enemy_of};
use waysmith_sim::{GroundProbe, MapWorld, Spot};

use super::corridor::{self, CrossSection};
use super::{rounded, tenths};
use crate::mode::penalty;

/// A chokepoint is no wider than this, nor than this share of its lane's usual width.
const WIDEST_CHOKEPOINT: f32 = 200.0;
const CHOKEPOINT_SHARE: f32 = 0.6;
/// Narrow places that are nearer to each other are one chokepoint.
const CHOKEPOINT_SPACING: f32 = 384.0;
/// A waypoint that is further from the straight line is a bend.
const ZIGZAG: f32 = 64.0;

/// The result of `level-route --lanes`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct LanesReport {
    /// For each objective and team, the shortest comes first.
    pub lanes: Vec<LaneReport>,
    /// The earliest of the lanes' meetings.
    pub first_meeting: Option<Meeting>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct LaneReport {
    /// The team's number. Null for a lane between two given places.
    pub team: Option<u8>,
    /// The objective's kind and name. Null for a lane to the other team's spawns, or to a given place.
    pub objective: Option<String>,
    /// In map units.
    pub length: f32,
    /// The time for it at running speed.
    pub seconds: f32,
    /// The median width of its floor.
    pub width: f32,
    /// A place that sets it apart from the other lanes.
    #[schemars(with = "[f32; 3]")]
    pub via: Vec3,
    /// Its narrow places, in the order in which a player comes to them.
    pub chokepoints: Vec<CrossSection>,
    /// Null if the other team cannot get to the lane in time.
    pub meeting: Option<Meeting>,
    /// Its bends.
    #[schemars(with = "Vec<[f32; 3]>")]
    pub path: Vec<Vec3>,
}

/// The first point of a lane at which a player of the other team can already be, if both leave their spawns together.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct Meeting {
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    pub seconds: f32,
}

impl LanesReport {
    pub fn new(map_world: &MapWorld, level: &Level, lanes: &[Lane]) -> Self {
        let (probe, routes) = (GroundProbe::new(map_world.world()), Routes::new(level));
        let lanes: Vec<LaneReport> =
            lanes.par_iter().map(|lane| measure(&probe, level, &routes, lane)).collect();
        let first_meeting =
            lanes.iter().filter_map(|lane| lane.meeting).min_by(|a, b| a.seconds.total_cmp(&b.seconds));
        Self { lanes, first_meeting }
    }
}

fn measure(probe: &GroundProbe, level: &Level, routes: &Routes, lane: &Lane) -> LaneReport {
    let path = straightened(probe, level, lane);
    let length: f32 = path.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    let speed = probe.world.profile.body.run_speed;
    let sections = corridor::along(probe, &path);
    let width = sections
        .iter()
        .map(|section| section.width)
        .sorted_by(f32::total_cmp)
        .nth(sections.len() / 2)
        .unwrap_or_default();
    LaneReport {
        team: lane.team,
        objective: lane.objective.map(|id| level.mode.objectives[id as usize].describe()),
        length: length.round(),
        seconds: tenths(length / speed),
        width,
        via: rounded(level.waypoint(lane.via).position),
        chokepoints: chokepoints(&sections, width),
        meeting: meeting(level, routes, lane, speed),
        path: path.into_iter().map(rounded).collect(),
    }
}

/// Leaves out the waypoints that only make a lane zigzag.
fn straightened(probe: &GroundProbe, level: &Level, lane: &Lane) -> Vec<Vec3> {
    let mut path = Vec::<Spot>::new();
    for spot in lane.waypoints.iter().map(|id| Spot::of_waypoint(level.waypoint(*id))) {
        if let [.., before, last] = path[..] {
            let aside =
                (last.position - before.position).reject_from(spot.position - before.position).length();
            if aside < ZIGZAG
                && probe
                    .straight_walk(before, spot.position.xy())
                    .is_some_and(|end| end.distance(&spot) < probe.step)
            {
                path.pop();
            }
        }
        path.push(spot);
    }
    path.into_iter().map(|spot| spot.position).collect()
}

fn chokepoints(sections: &[CrossSection], usual_width: f32) -> Vec<CrossSection> {
    let limit = WIDEST_CHOKEPOINT.min(CHOKEPOINT_SHARE * usual_width);
    let narrow = sections.iter().enumerate().filter(|(_, section)| section.width <= limit);
    let mut chosen = Vec::<usize>::new();
    for (index, section) in narrow.sorted_by(|a, b| a.1.width.total_cmp(&b.1.width)) {
        if chosen
            .iter()
            .all(|other| sections[*other].position.distance(section.position) >= CHOKEPOINT_SPACING)
        {
            chosen.push(index);
        }
    }
    chosen.into_iter().sorted().map(|index| sections[index]).collect()
}

fn meeting(level: &Level, routes: &Routes, lane: &Lane, speed: f32) -> Option<Meeting> {
    let enemy = enemy_of(lane.team?);
    let state = RoundState::after(level, &level.mode.events_before(lane.objective.zip(lane.team)));
    let spawns = level.spawns().filter(|(_, team)| *team == Some(enemy)).map(|(id, _)| id);
    let theirs = routes.shortest_paths(spawns, |link| penalty(&state, link, Some(enemy)).map(|_| 0.0));
    let mut walked = 0.0;
    for (from, to) in lane.waypoints.iter().copied().tuple_windows() {
        let [start, end] = [from, to].map(|id| level.waypoint(id).position);
        let length = start.distance(end);
        if let Some(at_end) = theirs.cost(to).filter(|cost| *cost <= walked + length) {
            let [lead, lag] =
                [theirs.cost(from).unwrap_or(at_end + length) - walked, walked + length - at_end];
            let share = (lead / (lead + lag).max(1.0)).clamp(0.0, 1.0);
            return Some(Meeting {
                position: rounded(start.lerp(end, share)),
                seconds: tenths((walked + share * length) / speed),
            });
        }
        walked += length;
    }
    None
}
