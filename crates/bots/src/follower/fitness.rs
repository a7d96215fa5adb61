//! What a pack reaches, and whether that and its trips make the map fit for a rotation.

use glam::Vec3;
use itertools::Itertools;
use waysmith_files::{count, list};
use waysmith_level::{Level, Objective, TEAMS, coordinates};
use waysmith_map::Bounds;
use waysmith_packs::{Pack, PackTarget};
use waysmith_sim::MapWorld;

use super::playtest::Journey;
use super::report::{MissedObjective, Reach, TripsReport};
use super::trip::{Purpose, TripLog, TripOutcome};
use super::trips::Trips;

/// The least share of the trips with a route that bots must finish.
const MIN_FINISHED: f32 = 0.9;
/// The least share of the pickups that must have a route from the average spawn.
const MIN_PICKUPS: f32 = 0.8;
/// How many of the missing props that lie between the floor and an objective are named.
const PROPS_NAMED: usize = 3;
/// A prop that lies further from both than this has nothing to do with the way there.
const MAX_PROP_DISTANCE: f32 = 768.0;

pub(super) struct Evidence<'a> {
    pub pack: &'a Pack,
    pub level: &'a Level,
    pub map_world: &'a MapWorld<'a>,
    pub trips: &'a Trips,
    /// Every trip that could have been drawn.
    pub all: &'a [Journey<'a>],
    pub drawn: &'a [Journey<'a>],
    /// One for each that was drawn.
    pub logs: &'a [TripLog],
}

pub(super) fn judge(report: &mut TripsReport, evidence: Evidence) {
    let is_routed =
        |(journey, log): (&Journey, &TripLog)| journey.has_route || log.outcome == TripOutcome::Finished;
    report.routed = evidence.drawn.iter().zip(evidence.logs).filter(|it| is_routed(*it)).count() as u32;
    report.reach = (!evidence.trips.meets_enemy.is_empty()).then(|| reach(&evidence));

    let severe = evidence.pack.faults().into_iter().filter(|fault| fault.is_severe);
    let mut reasons = Vec::from_iter(severe.map(|fault| fault.message));
    let is_botrix = matches!(evidence.pack.target(), PackTarget::Botrix | PackTarget::Botrix2013);
    if is_botrix && !evidence.level.mode.objectives.is_empty() {
        reasons.push("Botrix's bots only fight, and do not play for objectives".into());
    }
    let Level { game, player, mode, .. } = evidence.level;
    if evidence.pack.is_misread_by(game, player) {
        reasons.push("the file has the layout of another game".into());
    }
    if !mode.objectives.is_empty()
        && TEAMS.iter().any(|team| evidence.level.spawns_of(*team).next().is_none())
    {
        reasons.push("only one team has spawns".into());
    }
    if let Some(reach) = &report.reach {
        reasons.extend(reasons_of_reach(reach, evidence.map_world));
    }
    if report.games == 0 {
        reasons.push("no spawn leads anywhere".into());
    } else if (report.finished as f32) < MIN_FINISHED * report.routed as f32 {
        reasons.push(format!(
            "bots finish {}% of the trips that have a route",
            100 * report.finished / report.routed
        ));
    } else if report.reach.as_ref().is_none_or(|it| it.pickups.is_none())
        && (report.routed as f32) < MIN_PICKUPS * report.games as f32
    {
        reasons.push(format!("{}% of the trips have a route", 100 * report.routed / report.games));
    }
    (report.fit, report.unfit_because) = (reasons.is_empty(), reasons);
}

fn reasons_of_reach(reach: &Reach, map_world: &MapWorld) -> Vec<String> {
    let mut reasons = Vec::new();
    if reach.spawns_connected < reach.spawns {
        let cut_off = reach.spawns - reach.spawns_connected;
        reasons.push(format!("bots are cut off at {cut_off} of {}", count(reach.spawns as usize, "spawn")));
    }
    let team_name = |number: u8| {
        let team = map_world.world().profile.teams.iter().find(|team| team.number == number);
        team.map_or_else(|| format!("team {number}"), |team| team.name.clone())
    };
    for missed in
        reach.missed_objectives.chunk_by(|a, b| (&a.objective, &a.cause) == (&b.objective, &b.cause))
    {
        let MissedObjective { objective, cause, .. } = &missed[0];
        reasons.push(format!(
            "{} bots do not get to {objective}: {cause}",
            list(missed.iter().map(|it| team_name(it.team)))
        ));
    }
    if let Some(share) = reach.pickups.filter(|share| *share < MIN_PICKUPS) {
        reasons
            .push(format!("{}% of the pickups have a route from the average spawn", (100.0 * share).floor()));
    }
    reasons
}

fn reach(evidence: &Evidence) -> Reach {
    let by_start = evidence.all.chunk_by(|a, b| a.departure.spawn == b.departure.spawn);
    let by_spawn = by_start.filter(|journeys| journeys[0].departure.spawn.is_some()).collect_vec();
    let share = |journeys: Vec<&Journey>| {
        (!journeys.is_empty())
            .then(|| journeys.iter().filter(|it| it.has_route).count() as f32 / journeys.len() as f32)
    };
    let mut is_connected = evidence.trips.meets_enemy.clone();
    let cut_off = by_spawn.iter().filter(|journeys| share(journeys.iter().collect()) < Some(0.5));
    for spawn in cut_off.filter_map(|journeys| journeys[0].departure.spawn) {
        is_connected[spawn] = false;
    }
    let to_pickups = by_spawn
        .iter()
        .filter_map(|it| share(it.iter().filter(|it| it.to.purpose == Purpose::Pickup).collect()));
    let to_pickups = to_pickups.collect_vec();

    let objectives = evidence.level.mode.objectives.iter().zip(0..);
    let wanted = objectives.flat_map(|(it, id)| it.visiting_teams().map(move |team| (it, id, team)));
    let wanted = wanted.filter(|(_, _, team)| evidence.level.spawns_of(*team).next().is_some()).collect_vec();
    let missed = wanted.iter().filter_map(|&(objective, id, team)| {
        Some(MissedObjective {
            objective: objective.describe(),
            team,
            cause: why_missed(evidence, objective, id, team)?,
        })
    });
    let missed_objectives = missed.collect_vec();
    Reach {
        spawns: is_connected.len() as u32,
        spawns_connected: is_connected.iter().filter(|it| **it).count() as u32,
        objectives: wanted.len() as u32,
        objectives_reached: (wanted.len() - missed_objectives.len()) as u32,
        missed_objectives,
        pickups: (!to_pickups.is_empty())
            .then(|| (1000.0 * to_pickups.iter().sum::<f32>() / to_pickups.len() as f32).floor() / 1000.0),
    }
}

/// `None` if most of the team's bots get there.
fn why_missed(evidence: &Evidence, objective: &Objective, id: u32, team: u8) -> Option<String> {
    let goes_there = |journey: &Journey| {
        journey.team == Some(team)
            && matches!(journey.to.purpose, Purpose::Objective { id: own, .. } if own == id)
    };
    let (routed, unrouted): (Vec<&Journey>, Vec<_>) =
        evidence.all.iter().filter(|it| goes_there(it)).partition(|it| it.has_route);
    if routed.is_empty() && unrouted.is_empty() {
        let props = missing_props_before(evidence, objective);
        return Some(if props.is_empty() {
            "no way there was found from their spawns".into()
        } else {
            format!(
                "no way there was found, and what lies between has no model: {}; see --game-dir",
                props.join(", ")
            )
        });
    }
    if let Some(delivery) = unrouted.iter().find(|it| it.departure.spawn.is_none() && !routed.is_empty()) {
        return Some(format!(
            "no route leads there from what they fetch at {}",
            coordinates(delivery.departure.start.position)
        ));
    }
    if routed.len() < unrouted.len() {
        let is_rcbot2 = evidence.pack.target() == PackTarget::Rcbot2;
        return Some(format!(
            "the pack has no route there{}",
            if is_rcbot2 { ", or no waypoint that tells them of it" } else { "" }
        ));
    }
    let logs = evidence
        .drawn
        .iter()
        .zip(evidence.logs)
        .filter(|(journey, _)| goes_there(journey))
        .map(|(_, log)| log);
    let (finished, failed): (Vec<_>, Vec<_>) = logs.partition(|log| log.outcome == TripOutcome::Finished);
    let place = failed
        .iter()
        .find_map(|log| log.failures.last())
        .map(|it| format!(", as at {}", coordinates(it.feet)));
    (finished.len() < failed.len()).then(|| format!("most stick on the way{}", place.unwrap_or_default()))
}

/// The solid props with no model that lie most nearly between the level's floor and an objective.
fn missing_props_before(evidence: &Evidence, objective: &Objective) -> Vec<String> {
    let (shapes, level) = (evidence.map_world.shapes(), evidence.level);
    let distance = |origin: Vec3| {
        let to_floor = level.nearest(origin).map_or(0.0, |id| level.waypoint(id).position.distance(origin));
        Bounds::around(objective.bounds).nearest(origin).distance(origin) + to_floor
    };
    let props = waysmith_physics::props_without_model(shapes.map, shapes.models).into_iter();
    let near = props
        .map(|prop| (distance(prop.placement.origin), prop))
        .filter(|(distance, _)| *distance <= MAX_PROP_DISTANCE);
    let nearest = near
        .sorted_by_key(|(distance, _)| distance.to_bits())
        .map(|(_, prop)| prop)
        .unique_by(|prop| prop.model.clone());
    nearest
        .take(PROPS_NAMED)
        .map(|prop| format!("`{}` at {}", prop.model, coordinates(prop.placement.origin)))
        .collect()
}
