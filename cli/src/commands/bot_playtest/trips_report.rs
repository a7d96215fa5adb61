//! The results of trips and of roaming, in words.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use waysmith_bots::{Reach, Roaming, SpawnTimes, TripsReport, Unfinished};
use waysmith_files::count;
use waysmith_level::{Level, Place, WaypointId};

use crate::summary::tally;

const MAX_PROBLEM_LINKS_SHOWN: usize = 10;
const MAX_SPAWNS_SHOWN: usize = 16;
const BUSIEST_AREAS_SHOWN: usize = 3;

pub fn trips(map_name: &str, report: &TripsReport) -> Vec<String> {
    let TripsReport { games, finished, smooth, mean_seconds, snags, .. } = report;
    let (trips, share) =
        (count(*games as usize, "trip"), 100.0 * f64::from(*finished) / f64::from(*games.max(&1)));
    let mut lines = vec![format!(
        "{map_name}: bots finished {finished} of {trips} ({share:.1}%), in simulation of {}",
        report.bot
    )];
    if *finished > 0 {
        lines.push(format!("  {smooth} without getting stuck; {mean_seconds} s on average"));
    }
    if finished < games {
        let Unfinished { no_waypoint, no_route, stuck, died, late } = report.unfinished;
        let causes = [
            ("saw no waypoint", no_waypoint),
            ("had no route", no_route),
            ("gave up", stuck),
            ("died", died),
            ("took too long", late),
        ];
        let causes = causes.into_iter().filter(|(_, trips)| *trips > 0);
        lines.push(format!(
            "  of the others, {}",
            tally(causes.map(|(cause, trips)| (cause, trips as usize)))
        ));
    }
    lines.extend(report.reach.as_ref().map(reach));
    if report.fit {
        lines.push("  fit for a rotation".into());
    }
    lines.extend(report.unfit_because.iter().map(|reason| format!("  unfit for a rotation: {reason}")));
    for link in snags.iter().take(MAX_PROBLEM_LINKS_SHOWN) {
        let place = match link.waypoints[..] {
            [from, to] => format!("from {from} to {to}"),
            _ => format!("on the way to {}", link.waypoints.first().unwrap_or(&0)),
        };
        let trips = count(link.trips as usize, "trip");
        lines.push(format!("  stuck {place} on {trips}, {} for good: {}", link.ended, link.setpos));
    }
    if snags.len() > MAX_PROBLEM_LINKS_SHOWN {
        lines.push(format!("  --format json lists {} more", snags.len() - MAX_PROBLEM_LINKS_SHOWN));
    }
    lines
}

fn reach(reach: &Reach) -> String {
    let mut parts =
        vec![format!("{} of {} connected", reach.spawns_connected, count(reach.spawns as usize, "spawn"))];
    if reach.objectives > 0 {
        parts.push(format!(
            "{} of {} reached",
            reach.objectives_reached,
            count(reach.objectives as usize, "objective")
        ));
    }
    parts.extend(
        reach.pickups.map(|share| {
            format!("{}% of the pickups in reach of the average spawn", (100.0 * share).floor())
        }),
    );
    format!("  {}", parts.join(", "))
}

/// The busiest areas, and the travel times from a sample of the spawns.
pub fn roaming(level: &Level, Roaming { lives, traffic, spawns }: &Roaming) -> Vec<String> {
    let mut lines = Vec::new();
    let mut passes_by_area = BTreeMap::new();
    for link in traffic {
        let area = level.waypoint(WaypointId(link.waypoints[1])).area;
        *passes_by_area.entry(area).or_insert(0) += u64::from(link.passes);
    }
    let total: u64 = passes_by_area.values().sum();
    if total > 0 {
        let busiest = passes_by_area
            .iter()
            .sorted_by_key(|(_, passes)| Reverse(**passes))
            .take(BUSIEST_AREAS_SHOWN)
            .map(|(area, passes)| format!("{} ({}%)", level.areas[*area as usize].name, 100 * passes / total))
            .join(", ");
        let unvisited = count(level.areas.len() - passes_by_area.len(), "area");
        lines
            .push(format!("in {lives} lives, roaming bots were most in {busiest}, and never in {unvisited}"));
    }
    let stride = spawns.len().div_ceil(MAX_SPAWNS_SHOWN).max(1);
    let times = spawns.iter().step_by(stride).filter_map(travel_times).collect_vec();
    if !times.is_empty() {
        let all = count(spawns.len(), "spawn");
        lines.push(format!("seconds from {} of {all} to objectives and weapons:", times.len()));
        lines.extend(times);
    }
    lines
}

/// The objectives, and then the weapons from the nearest on. `None` if the level has neither.
fn travel_times(SpawnTimes { position, team, weapons, objectives }: &SpawnTimes) -> Option<String> {
    if weapons.is_empty() && objectives.is_empty() {
        return None;
    }
    let weapons = weapons.iter().sorted_by_key(|(_, seconds)| seconds.map_or(u32::MAX, f32::to_bits));
    let weapons = weapons.map(|(class, seconds)| (waysmith_game::without_class_prefix(class), seconds));
    let objectives = objectives.iter().map(|(name, seconds)| (name.as_str(), seconds));
    let mut times = objectives.chain(weapons).map(|(name, seconds)| {
        let seconds = seconds.map_or("-".into(), |seconds| seconds.to_string());
        format!("{name} {seconds}")
    });
    let team = team.map(|team| format!(", team {team}")).unwrap_or_default();
    Some(format!("  {}{team}: {}", Place::Position(*position), times.join(", ")))
}
