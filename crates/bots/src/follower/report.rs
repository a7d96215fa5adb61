//! The JSON report of `bot-playtest` on trips.

use std::cmp::Reverse;

use glam::Vec3;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Serialize;
use waysmith_packs::PackTarget;

use super::trip::{LinkFailure, TripLog, TripOutcome};
use crate::embodied::Roaming;

/// The report of `bot-playtest` on random trips by a pack.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TripsReport {
    /// The version of this format: 1.
    pub format: u32,
    /// `trips`.
    pub kind: &'static str,
    /// The program whose bots were simulated.
    pub bot: &'static str,
    /// The seed that the trips were drawn with.
    pub seed: u64,
    /// How many trips were made.
    pub games: u32,
    /// How many of them ended at their goal.
    pub finished: u32,
    /// For how many of the trips the pack has a route at all.
    pub routed: u32,
    /// How many of the finished trips had no trouble with any link.
    pub smooth: u32,
    /// The mean time of a finished trip, in game seconds.
    pub mean_seconds: f32,
    /// How the other trips ended.
    pub unfinished: Unfinished,
    /// The links on which bots got stuck, strayed or died. Those that ended the most trips come first.
    pub snags: Vec<ProblemLink>,
    /// How much of what the level reaches the pack has routes to. It is absent if the trips did not start at spawns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reach: Option<Reach>,
    /// Whether the map is fit for a rotation with this pack.
    pub fit: bool,
    /// The reasons why it is not.
    pub unfit_because: Vec<String>,
    /// What roaming bots do on the map's own level. It is absent if a graph was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roaming: Option<Roaming>,
}

/// What a pack has routes to, of all that the level reaches by any move.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Reach {
    /// How many spawns the level has.
    pub spawns: u32,
    /// How many of them lead to an enemy, and have a route to at least half of their destinations.
    pub spawns_connected: u32,
    /// How many objectives there are, counted once for each team that goes there.
    pub objectives: u32,
    /// How many of those the team's bots get to.
    pub objectives_reached: u32,
    /// The others.
    pub missed_objectives: Vec<MissedObjective>,
    /// The share of the pickups that has a route from the average spawn, from 0 to 1. It is absent if there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pickups: Option<f32>,
}

/// An objective that one team's bots do not get to.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct MissedObjective {
    /// Its kind, and its name or position.
    pub objective: String,
    /// The team's number.
    pub team: u8,
    /// Why they do not.
    pub cause: String,
}

/// How many trips failed for each reason.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Unfinished {
    /// No waypoint was in sight of the bot.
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
    /// The ids of its two waypoints or areas, or of only one if bots were making for it without a link.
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

impl TripsReport {
    /// The report on a map for which no pack can be made, for this reason.
    pub fn without_pack(target: PackTarget, seed: u64, reason: String) -> Self {
        Self { unfit_because: vec![reason], ..summarise(target, &[], seed) }
    }
}

/// The report has no verdict yet.
pub(super) fn summarise(target: PackTarget, logs: &[TripLog], seed: u64) -> TripsReport {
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
            waypoints: from.into_iter().chain([to]).collect(),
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
        bot: target.name(),
        routed: 0,
        reach: None,
        fit: false,
        unfit_because: Vec::new(),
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
