//! One team that is kept from the objectives, or is much further from them than the other.

use itertools::Itertools;
use waysmith_level::{Need, Tag, WaypointId, WaypointSet};
use waysmith_navgen::inspect::Inspector;
use waysmith_puzzle::Optimism;

use crate::blockage::Blockage;
use crate::causes::Causes;
use crate::context::{CheckContext, from_every_start, team_at};
use crate::doubts;
use crate::planning::PlannerQuery;
use crate::{Finding, Rule};

/// The further team must have this many times as far to go, and take this many seconds more.
const UNFAIR_FACTOR: f32 = 2.0;
const UNFAIR_SECONDS: f32 = 3.0;
/// The factor where one team defends. It is meant to be there first.
const UNFAIR_FACTOR_IN_ATTACK: f32 = 5.0;

/// The waypoints of the objectives that some player can reach.
fn objectives(context: &CheckContext) -> Vec<WaypointId> {
    let is_objective = |id: &WaypointId| {
        context.level.waypoint(*id).tags.iter().any(|tag| matches!(tag, Tag::Objective { .. }))
    };
    context.routes.ids().filter(is_objective).filter(|id| context.is_reachable(*id)).collect()
}

/// The teams that get to no objective without the help of their enemies.
pub fn kept_from_objectives(context: &CheckContext, causes: &mut Causes) -> Vec<u8> {
    let (objectives, mut kept) = (objectives(context), Vec::new());
    for team in context.input.profile.teams.iter().filter(|_| !objectives.is_empty()) {
        let starts = context
            .starts
            .iter()
            .copied()
            .filter(|id| team_at(context.level, *id) == Some(team.number))
            .collect_vec();
        let has_any = |places: &WaypointSet| objectives.iter().any(|id| places[id.index()]);
        if starts.is_empty()
            || has_any(&context.routes.reachable_from(starts.iter().copied(), |link| link.needs.is_empty()))
        {
            continue;
        }
        let mut level = context.level.clone();
        level.players.count = 0;
        let reach = PlannerQuery::with_all_regions(&from_every_start(&level, &starts), Optimism::Optimistic)
            .reach_of_anyone();
        if !has_any(&reach) {
            let blockage = Blockage::before(context, &reach, &objectives)
                .unwrap_or_else(|| Blockage::of_dead_end(context, starts[0]));
            let finding = blockage
                .finding(Rule::ObjectiveUnreachable, &format!("team {} gets to no objective", team.name));
            let doubt = finding.doubt.clone().or_else(|| doubts::anywhere(context));
            causes.add(None, finding.with_subject(&team.name).with_doubt(doubt));
            kept.push(team.number);
        }
    }
    kept
}

/// Compares the mean length of the routes to all objectives, which is the same for both teams in any map that is mirrored.
pub fn distances(context: &CheckContext) -> Option<Finding> {
    let (level, profile) = (context.level, context.input.profile);
    let objectives = objectives(context);
    let teams = profile.teams.iter().filter_map(|team| {
        let spawns = context.routes.ids().filter(|id| team_at(level, *id) == Some(team.number)).collect_vec();
        let is_barred = |need: &Need| matches!(need, Need::Team { team: other } if *other != team.number);
        let paths = context.routes.shortest_paths(spawns.iter().copied(), |link| {
            (!link.needs.iter().any(is_barred)).then_some(0.0)
        });
        Some((team, *spawns.first()?, paths))
    });
    let teams = teams.collect_vec();
    let shared = objectives
        .iter()
        .filter(|id| teams.iter().all(|(.., paths)| paths.cost(**id).is_some()))
        .collect_vec();
    if shared.is_empty() {
        return None;
    }
    let seconds = teams.iter().map(|(team, spawn, paths)| {
        let length = shared.iter().filter_map(|id| paths.cost(**id)).sum::<f32>() / shared.len() as f32;
        (length / profile.body.run_speed, team, *spawn)
    });
    let ((near, favoured, _), (far, team, spawn)) =
        seconds.minmax_by_key(|(seconds, ..)| seconds.to_bits()).into_option()?;
    let is_attack = Inspector::new(context.map_world).is_attack_and_defence();
    let factor = if is_attack { UNFAIR_FACTOR_IN_ATTACK } else { UNFAIR_FACTOR };
    let is_unfair = far >= factor * near && far - near >= UNFAIR_SECONDS;
    if !is_unfair {
        return None;
    }
    let message = format!(
        "team {} needs {far:.1} s to get to an objective on average, and team {} only {near:.1} s",
        team.name, favoured.name
    );
    let remedy = "move the spawns or the objectives; if that is meant, waive this finding";
    Some(Finding::new(Rule::UnevenTeams, context.position(spawn), message, remedy).with_subject(&team.name))
}
