//! The JSON report of `bot-playtest` on many maps.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use super::report::{ProblemLink, Reach, TripsReport, Unfinished};

/// The report of `bot-playtest` on a folder, or on several maps.
#[derive(Debug, Serialize, JsonSchema)]
pub struct RotationReport {
    /// The version of this format: 1.
    pub format: u32,
    /// `rotation`.
    pub kind: &'static str,
    /// The seed that the trips were drawn with.
    pub seed: u64,
    /// In the order of their names.
    pub maps: Vec<MapTrips>,
}

/// How bots fare on one map.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct MapTrips {
    /// The map's file.
    pub path: String,
    /// The program whose bots were simulated. It is absent if the map could not be played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot: Option<&'static str>,
    /// How many trips were made.
    pub games: u32,
    /// How many of them ended at their goal.
    pub finished: u32,
    /// For how many of the trips the pack has a route at all.
    pub routed: u32,
    /// How the other trips ended.
    pub unfinished: Unfinished,
    /// The links on which bots got stuck, strayed or died. Those that ended the most trips come first.
    pub snags: Vec<ProblemLink>,
    /// How much of what the level reaches the pack has routes to. It is absent if there is no pack.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reach: Option<Reach>,
    /// Whether the map is fit for a rotation.
    pub fit: bool,
    /// The reasons why it is not.
    pub unfit_because: Vec<String>,
    /// Why the map could not be played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl RotationReport {
    pub fn new(seed: u64, maps: Vec<MapTrips>) -> Self {
        Self { format: 1, kind: "rotation", seed, maps }
    }
}

impl MapTrips {
    pub fn new(path: &Path, report: TripsReport) -> Self {
        let TripsReport {
            bot, games, finished, routed, unfinished, snags, reach, fit, unfit_because, ..
        } = report;
        let path = waysmith_files::slashed(path);
        Self {
            path,
            bot: Some(bot),
            games,
            finished,
            routed,
            unfinished,
            snags,
            reach,
            fit,
            unfit_because,
            error: None,
        }
    }

    pub fn failed(path: &Path, error: String) -> Self {
        let unfit_because = vec!["it could not be played".into()];
        Self { path: waysmith_files::slashed(path), unfit_because, error: Some(error), ..Self::default() }
    }
}
