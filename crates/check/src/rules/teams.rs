//! One team that is much further from the objectives than the other.

use itertools::Itertools;
use waysmith_level::{Need, Tag, WaypointId};

use crate::case::{Case, team_at};
use crate::{Finding, Rule};

/// The further team must have this many times as far to go, and take this many seconds more.
const UNFAIR_FACTOR: f32 = 2.0;
const UNFAIR_SECONDS: f32 = 3.0;

/// It compares the mean way to all objectives, which is the same for both teams in any map that is mirrored.
pub fn distances(case: &Case) -> Option<Finding> {
    let (level, profile) = (case.level, case.source.profile);
    let is_objective =
        |id: &WaypointId| level.waypoint(*id).tags.iter().any(|tag| matches!(tag, Tag::Objective { .. }));
    let objectives = case.routes.ids().filter(is_objective).collect_vec();
    let teams = profile.teams.iter().filter_map(|team| {
        let spawns = case.routes.ids().filter(|id| team_at(level, *id) == Some(team.number)).collect_vec();
        let is_barred = |need: &Need| matches!(need, Need::Team { team: other } if *other != team.number);
        let ways = case
            .routes
            .ways(spawns.iter().copied(), |link| (!link.needs.iter().any(is_barred)).then_some(0.0));
        Some((team, *spawns.first()?, ways))
    });
    let teams = teams.collect_vec();
    let shared =
        objectives.iter().filter(|id| teams.iter().all(|(.., ways)| ways.cost(**id).is_some())).collect_vec();
    (!shared.is_empty()).then_some(())?;
    let seconds = teams.iter().map(|(team, spawn, ways)| {
        let length = shared.iter().filter_map(|id| ways.cost(**id)).sum::<f32>() / shared.len() as f32;
        (length / profile.body.run_speed, team, *spawn)
    });
    let ((near, favoured, _), (far, team, spawn)) =
        seconds.minmax_by_key(|(seconds, ..)| seconds.to_bits()).into_option()?;
    (far >= UNFAIR_FACTOR * near && far - near >= UNFAIR_SECONDS).then_some(())?;
    let message = format!(
        "team {} needs {far:.1} s to get to an objective on average, and team {} only {near:.1} s",
        team.name, favoured.name
    );
    let remedy = "move the spawns or the objectives; if one team is meant to defend, waive this finding";
    Some(Finding::new(Rule::UnevenTeams, case.position(spawn), message, remedy).about(&team.name))
}
