//! The JSON report of `bot-playtest` on trips.

use std::cmp::Reverse;

use glam::Vec3;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;

use super::loaded_pack::LoadedPack;
use super::trip::{LinkFailure, TripLog, TripOutcome};
use crate::embodied::Roaming;

/// The report of `bot-playtest` on random trips by a pack.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TripsReport {
    /// The version of this format: 1.
    pub format: u32,
    /// `trips`.
    pub kind: &'static str,
    /// The seed that the trips were drawn with.
    pub seed: u64,
    /// How many trips were made.
    pub games: u32,
    /// How many of them ended at their goal.
    pub finished: u32,
    /// How many of the finished trips had no trouble with any link.
    pub smooth: u32,
    /// The mean time of a finished trip, in game seconds.
    pub mean_seconds: f32,
    /// How the other trips ended.
    pub unfinished: Unfinished,
    /// The links on which bots got stuck, strayed or died. Those that ended the most trips come first.
    pub snags: Vec<ProblemLink>,
    /// What roaming bots do on the map's own level. It is absent if a graph was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roaming: Option<Roaming>,
}

/// How many trips failed for each reason.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Unfinished {
    /// No waypoint was in sight of the bot, or of its goal.
    pub no_waypoint: u32,
    /// No route leads from the start to the goal.
    pub no_route: u32,
    /// The bot gave up after getting stuck.
    pub stuck: u32,
    /// The bot fell to its death, or touched something lethal.
    pub died: u32,
    /// The trip took four times as long as its route should, and 30 seconds more.
    pub late: u32,
}

/// A link that bots have trouble with.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ProblemLink {
    /// The ids of its two waypoints, or of only one if bots were making for it without a link.
    pub waypoints: Vec<u32>,
    /// Where the first bot that had trouble was.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// The console command that teleports a player there.
    pub setpos: String,
    /// On how many trips bots had trouble here.
    pub trips: u32,
    /// How many trips failed with this as their last trouble.
    pub ended: u32,
}

pub(super) fn summarise(pack: &LoadedPack, logs: &[TripLog], seed: u64) -> TripsReport {
    let ending_in = |outcome: TripOutcome| logs.iter().filter(move |log| log.outcome == outcome);
    let [finished, no_waypoint, no_route, stuck, died, late] = [
        TripOutcome::Finished,
        TripOutcome::Lost,
        TripOutcome::NoRoute,
        TripOutcome::Stuck,
        TripOutcome::Died,
        TripOutcome::Late,
    ]
    .map(|it| ending_in(it).count() as u32);
    let link = |failure: &LinkFailure| (failure.from, failure.to);
    let cases = logs.iter().flat_map(|log| {
        let last = log.failures.last().filter(|_| log.outcome != TripOutcome::Finished).map(link);
        log.failures
            .iter()
            .unique_by(move |failure| link(failure))
            .map(move |failure| (link(failure), (failure.feet, last == Some(link(failure)))))
    });
    let problem_links = cases.into_group_map().into_iter().map(|((from, to), cases)| {
        let position = cases[0].0.round() + 0.0;
        ProblemLink {
            waypoints: from.into_iter().chain([to]).map(|index| pack.ids[index as usize]).collect(),
            position,
            setpos: waysmith_level::setpos(position),
            trips: cases.len() as u32,
            ended: cases.iter().filter(|(_, has_ended)| *has_ended).count() as u32,
        }
    });
    let seconds: f32 = ending_in(TripOutcome::Finished).map(|log| log.seconds).sum();
    TripsReport {
        kind: "trips",
        format: 1,
        roaming: None,
        seed,
        games: logs.len() as u32,
        finished,
        smooth: ending_in(TripOutcome::Finished).filter(|log| log.failures.is_empty()).count() as u32,
        mean_seconds: if finished == 0 { 0.0 } else { (10.0 * seconds / finished as f32).round() / 10.0 },
        unfinished: Unfinished { no_waypoint, no_route, stuck, died, late },
        snags: problem_links
            .sorted_by_key(|link| (Reverse((link.ended, link.trips)), link.waypoints.clone()))
            .collect(),
    }
}
