//! One team that is kept from the objectives, or is much further from them than the other.

use itertools::Itertools;
use waysmith_level::{Need, Tag, WaypointId, WaypointSet};
use waysmith_puzzle::Optimism;

use crate::blockage::Blockage;
use crate::case::{Case, from_every_start, team_at};
use crate::causes::Causes;
use crate::solving::Attempt;
use crate::{Finding, Rule};

/// The further team must have this many times as far to go, and take this many seconds more.
const UNFAIR_FACTOR: f32 = 2.0;
const UNFAIR_SECONDS: f32 = 3.0;

/// Those that some player gets to.
fn objectives(case: &Case) -> Vec<WaypointId> {
    let is_objective = |id: &WaypointId| {
        case.level.waypoint(*id).tags.iter().any(|tag| matches!(tag, Tag::Objective { .. }))
    };
    case.routes.ids().filter(is_objective).filter(|id| case.is_attained(*id)).collect()
}

/// The teams that get to no objective without the help of their enemies.
pub fn kept_from_objectives(case: &Case, causes: &mut Causes) -> Vec<u8> {
    let (objectives, mut kept) = (objectives(case), Vec::new());
    for team in case.source.profile.teams.iter().filter(|_| !objectives.is_empty()) {
        let starts = case
            .starts
            .iter()
            .copied()
            .filter(|id| team_at(case.level, *id) == Some(team.number))
            .collect_vec();
        let has_any = |places: &WaypointSet| objectives.iter().any(|id| places[id.index()]);
        if starts.is_empty()
            || has_any(&case.routes.after(starts.iter().copied(), |link| link.needs.is_empty()))
        {
            continue;
        }
        let mut level = case.level.clone();
        level.players.count = 0;
        let reach =
            Attempt::in_detail(&from_every_start(&level, &starts), Optimism::Hopeful).reach_of_anyone();
        if !has_any(&reach) {
            let blockage = Blockage::before(case, &reach, &objectives)
                .unwrap_or_else(|| Blockage::of_dead_end(case, starts[0]));
            let finding = blockage
                .finding(Rule::ObjectiveUnreachable, &format!("team {} gets to no objective", team.name));
            let doubt = finding.doubt.clone().or_else(|| case.limits().anywhere());
            causes.add(None, finding.about(&team.name).doubting(doubt));
            kept.push(team.number);
        }
    }
    kept
}

/// It compares the mean way to all objectives, which is the same for both teams in any map that is mirrored.
pub fn distances(case: &Case) -> Option<Finding> {
    let (level, profile) = (case.level, case.source.profile);
    let objectives = objectives(case);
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
