//! The sums of a series of matches.

use std::collections::BTreeMap;

use glam::{Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::Serialize;
use waysmith_bots::Estimate;
use waysmith_level::TEAMS;

use crate::record::{Ending, Outcome};
use crate::series::Series;
use crate::tally::Tally;

/// The width of a heat map's cells.
pub const HEAT_CELL: f32 = 128.0;

/// The result of `bot-match`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct MatchReport {
    pub map: String,
    pub games: usize,
    pub draws: usize,
    /// How many matches were decided by the scores, since time ran out.
    pub timeouts: usize,
    /// The two sides of the map: teams 2 and 3.
    pub teams: [TeamReport; 2],
    /// The two agents, in the order given, on whichever side they played.
    pub agents: [AgentReport; 2],
    /// What an agent did wrong, if one did. It lost that match and all later ones.
    pub forfeit: Option<String>,
    pub matches: Vec<Outcome>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TeamReport {
    pub team: u8,
    /// The agent that played it. Null if the agents changed sides.
    pub agent: Option<String>,
    #[serde(flatten)]
    pub results: Results,
    /// Where its players stood when they hit an enemy. The busiest cell comes first.
    pub hits_from: Vec<HeatCell>,
    /// Where they stood when an enemy hit them.
    pub hit_at: Vec<HeatCell>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct AgentReport {
    pub agent: String,
    #[serde(flatten)]
    pub results: Results,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Results {
    pub wins: usize,
    /// The share of all matches, draws included.
    pub win_rate: Estimate,
    /// The mean of the team's score, over the matches that were played out.
    pub score: f64,
    /// The sums over all players and matches.
    pub totals: Tally,
}

/// A square of 128 units, as seen from above.
#[derive(Clone, Copy, Debug, Serialize, JsonSchema)]
pub struct HeatCell {
    /// Its middle, at the height of the first hit.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    pub hits: u32,
}

impl MatchReport {
    pub(crate) fn new(series: &Series, matches: Vec<Outcome>) -> Self {
        let hits = || matches.iter().flat_map(|outcome| &outcome.hits);
        let team = |side: usize| TeamReport {
            team: TEAMS[side],
            agent: (!series.swaps_sides).then(|| series.agents[side].name().into()),
            results: results(&matches, |_| side),
            hits_from: heat(hits().filter(|hit| hit.side == side).map(|hit| hit.ends[0])),
            hit_at: heat(hits().filter(|hit| hit.side != side).map(|hit| hit.ends[1])),
        };
        let agent = |agent: usize| AgentReport {
            agent: series.agents[agent].name().into(),
            results: results(&matches, |index| series.side_of(agent, index)),
        };
        Self {
            map: series.field.level.map.clone(),
            games: matches.len(),
            draws: matches.iter().filter(|outcome| outcome.winner.is_none()).count(),
            timeouts: matches.iter().filter(|outcome| outcome.ending == Ending::Time).count(),
            teams: [0, 1].map(team),
            agents: [0, 1].map(agent),
            forfeit: matches.iter().find_map(Outcome::forfeit_message),
            matches,
        }
    }
}

/// `side_in` gives the side that is meant in the match with an index.
fn results(matches: &[Outcome], side_in: impl Fn(usize) -> usize) -> Results {
    let all = matches.iter().enumerate().map(|(index, outcome)| (outcome, side_in(index)));
    let wins = all.clone().filter(|(outcome, side)| outcome.winner == Some(TEAMS[*side])).count();
    let played = all.filter(|(outcome, _)| outcome.ending != Ending::Forfeit);
    let score = played.clone().map(|(outcome, side)| outcome.scores[side] as f64).sum::<f64>()
        / played.clone().count().max(1) as f64;
    Results {
        wins,
        win_rate: Estimate::share(wins, matches.len()),
        score: score.round() + 0.0,
        totals: played.map(|(outcome, side)| outcome.tallies[side]).sum(),
    }
}

fn heat(positions: impl Iterator<Item = Vec3>) -> Vec<HeatCell> {
    let mut cells = BTreeMap::new();
    for feet in positions {
        let cell = (feet.xy() / HEAT_CELL).floor();
        let position = ((cell + 0.5) * HEAT_CELL).extend(feet.z.round() + 0.0);
        cells.entry(cell.as_ivec2().to_array()).or_insert(HeatCell { position, hits: 0 }).hits += 1;
    }
    let mut cells = Vec::from_iter(cells.into_values());
    cells.sort_by_key(|cell| std::cmp::Reverse(cell.hits));
    cells
}
