//! The ways by which a team comes to an objective: the shortest route, and others that are found by making the
//! routes so far dearer. On a payload map the stretch of track before the checkpoint is one of them.

use waysmith_level::{Level, Link, RoundState, Routes, ShortestPaths, Skill, WaypointId};

/// How many routes are looked for.
const ROUTES: usize = 5;
/// A route that is longer than the shortest by more than this factor is not taken.
const LONGEST_DETOUR: f32 = 1.8;
/// What a link costs more, in map units, for each earlier route that passes near its end.
const CROWDING_PENALTY: f32 = 160.0;
/// Players would rather walk this much further than jump.
const JUMP_PENALTY: f32 = 96.0;
/// A track is sampled at this distance.
const TRACK_STEP: f32 = 128.0;
/// How much more the track counts than the shortest route.
const TRACK_WEIGHT: f32 = 2.0;

pub struct Approach<'a> {
    /// From the team's spawns.
    pub paths: ShortestPaths<'a>,
    /// For each waypoint, how much of the team comes along there. The shortest route adds 1.
    pub traffic: Vec<f32>,
}

/// What a link costs a player of the team beyond its length. `None` if not every player can take it.
pub fn penalty(state: &RoundState, link: &Link, team: Option<u8>) -> Option<f32> {
    let takes_skill = Skill::needed_for(link.kind, &link.technique).any(|skill| skill != Skill::Swim);
    let for_jump = if link.kind.is_jump() { JUMP_PENALTY } else { 0.0 };
    (state.allows(link, team) && !takes_skill).then(|| for_jump + link.detour_worth())
}

impl<'a> Approach<'a> {
    pub fn new(routes: &Routes<'a>, level: &Level, state: &RoundState, team: u8, objective: u32) -> Self {
        let paths = routes.shortest_paths(level.spawns_of(team), |link| penalty(state, link, Some(team)));
        let mut traffic = vec![0.0; level.waypoints.len()];
        let end = level.mode.objectives[objective as usize].waypoints[0];
        let Some(shortest) = paths.cost(end) else { return Self { paths, traffic } };

        let mut crowding = vec![0.0; level.waypoints.len()];
        for _ in 0..ROUTES {
            let dearer = |link: &Link| Some(penalty(state, link, Some(team))? + crowding[link.to.index()]);
            let route = routes.shortest_paths(level.spawns_of(team), dearer).links(end);
            let length: f32 = route.iter().map(|link| routes.length(link)).sum();
            for link in route {
                if length <= LONGEST_DETOUR * shortest {
                    traffic[link.to.index()] += (shortest / length.max(1.0)).min(1.0).powi(2);
                }
                crowding[link.to.index()] += CROWDING_PENALTY;
                for beside in routes.outgoing(link.to) {
                    crowding[beside.to.index()] += CROWDING_PENALTY / 2.0;
                }
            }
        }
        for waypoint in along_track(level, team, objective) {
            traffic[waypoint.index()] += TRACK_WEIGHT;
        }
        Self { paths, traffic }
    }
}

/// The waypoints along the track over which the team pushes its cart to a checkpoint, from the one before.
fn along_track(level: &Level, team: u8, checkpoint: u32) -> Vec<WaypointId> {
    let mut waypoints = Vec::new();
    for track in level.mode.tracks.iter().filter(|track| track.team == team) {
        let Some((_, last)) = track.checkpoints.iter().find(|(id, _)| *id == checkpoint) else { continue };
        let first =
            track.checkpoints.iter().map(|(_, node)| *node).filter(|node| node < last).max().unwrap_or(0);
        for leg in track.nodes[first as usize..=*last as usize].windows(2) {
            let steps = (leg[0].distance(leg[1]) / TRACK_STEP).ceil().max(1.0);
            let points = (0..steps as u32).map(|step| leg[0].lerp(leg[1], step as f32 / steps));
            waypoints.extend(points.filter_map(|point| level.nearest(point)));
        }
    }
    waypoints.dedup();
    waypoints
}
