//! Trips along a pack, and bots that roam a level.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use miette::{Result, miette};
use waysmith_bots::{LoadedPack, Roaming, SpawnTimes, Trips, TripsReport, Unfinished};
use waysmith_level::{Level, Place, WaypointId};
use waysmith_packs::{Pack, PackTarget};
use waysmith_sim::SimulationSetup;
use waysmith_view::{Overlay, PictureOptions};

use super::arguments::{Arguments, Format};
use crate::console::{self, Status};
use crate::files::about;
use crate::graph::GraphFile;
use crate::loaded_map::LoadedMap;
use crate::output;
use crate::picture::Picture;
use crate::summary::{count, tally};

const USUAL_TRIPS: u32 = 1000;
const MOST_SNAGS_TOLD: usize = 10;
const MOST_SPAWNS_TOLD: usize = 16;
const PICTURE_SIZE: u32 = 1600;

/// Bots roam the level, unless they are given another graph.
pub fn run(arguments: &Arguments, map: &LoadedMap, level: Option<&Level>) -> Result<Status> {
    let read = |path: &Option<PathBuf>| path.as_deref().map(GraphFile::read_sound).transpose();
    let (graph, other) = (read(&arguments.graph)?, read(&arguments.trips_from)?);
    graph.iter().chain(&other).for_each(|graph| graph.warn_unless_for(map));
    let level = level.filter(|_| graph.is_none());
    let graph = match level {
        Some(level) => own_pack(level, &map.path)?,
        None => graph.expect("without --graph there is a level"),
    };
    if level.is_some_and(|level| level.goal.is_some()) {
        console::say(
            "note: these are trips of lone bots who do not know the wiring, and not games of the map's puzzle",
        );
    }
    for fault in graph.pack.faults().iter().filter(|fault| fault.is_grave) {
        console::say(&format!("warning: the bots here ignore that {}", fault.words));
    }
    let (field, ends) = (map.map_world()?, other.as_ref().unwrap_or(&graph));
    let trips = Trips::within(&ends.pack.sketch(&field.player()), &field).ok_or_else(|| {
        let help = "check that the graph is for this map, with `level-check MAP --graph FILE`";
        miette!(
            help = help,
            "{}: no two of its waypoints are linked and on the map's floor",
            ends.path.display()
        )
    })?;
    let (games, seed) = (arguments.games.unwrap_or(USUAL_TRIPS), arguments.seed);
    console::show_activity(count(games as usize, "trip"));
    let roaming = level.map(|level| waysmith_bots::roam(&SimulationSetup::new(&field), level, games, seed));
    if let Some(((level, roaming), path)) = level.zip(roaming.as_ref()).zip(arguments.heat_map.as_ref()) {
        draw_heat_map(level, roaming, path, arguments.force)?;
    }
    let chart = LoadedPack::of(&graph.pack, &map.map, &field);
    let playtest = TripsReport { roaming, ..waysmith_bots::playtest(&chart, &field, &trips, games, seed) };
    let of_roaming = level.zip(playtest.roaming.as_ref()).map(|(level, roaming)| of_roaming(level, roaming));
    match arguments.format {
        Format::Json => console::json(&playtest),
        Format::Human => {
            console::answer(&[for_people(map, &playtest), of_roaming.unwrap_or_default()].concat())
        }
    }?;
    Ok(Status::Done)
}

pub fn kind_of_picture(path: &Path) -> Result<Picture> {
    Picture::named(path).ok_or_else(|| {
        miette!(help = "end the name in .png or .svg", "{}: unknown kind of picture", path.display())
    })
}

fn draw_heat_map(level: &Level, roaming: &Roaming, path: &Path, is_forced: bool) -> Result<()> {
    let kind = kind_of_picture(path)?;
    let both_ways =
        roaming.traffic.iter().map(|it| (it.waypoints.into_iter().minmax().into_option(), it.passes));
    let lines = both_ways.into_grouping_map().sum().into_iter().sorted().filter_map(|(ends, passes)| {
        Some((<[u32; 2]>::from(ends?).map(|end| level.waypoint(WaypointId(end)).position), passes))
    });
    let options = PictureOptions {
        heights: f32::MIN..=f32::MAX,
        size: PICTURE_SIZE,
        overlay: Overlay { traffic: lines.collect(), ..Overlay::NONE },
    };
    let drawing = about(path, waysmith_view::svg(&Level { links: Vec::new(), ..level.clone() }, &options))?;
    output::to(path, is_forced).stamped(kind.stamp()).write(&kind.render(path, drawing)?)?;
    console::say(&format!("wrote {}", path.display()));
    Ok(())
}

fn of_roaming(level: &Level, Roaming { lives, traffic, spawns }: &Roaming) -> Vec<String> {
    let by_area =
        traffic.iter().map(|it| (level.waypoint(WaypointId(it.waypoints[1])).area, u64::from(it.passes)));
    let (by_area, all) =
        (by_area.into_grouping_map().sum(), traffic.iter().map(|it| u64::from(it.passes)).sum::<u64>());
    let busiest =
        by_area.iter().sorted_by_key(|(area, passes)| (std::cmp::Reverse(**passes), **area)).take(3);
    let busiest = busiest
        .map(|(area, passes)| format!("{} ({}%)", level.areas[*area as usize].name, 100 * passes / all))
        .join(", ");
    let unseen = count(level.areas.len() - by_area.len(), "area");
    let mut lines =
        Vec::from_iter((all > 0).then(|| {
            format!("in {lives} lives, roaming bots were most in {busiest}, and never in {unseen}")
        }));
    let times = |SpawnTimes { position, team, weapons, objectives }: &SpawnTimes| {
        let all = objectives
            .iter()
            .chain(weapons.iter().sorted_by_key(|(_, seconds)| seconds.map_or(u32::MAX, f32::to_bits)));
        let time = |(name, seconds): (&String, &Option<f32>)| {
            format!(
                "{} {}",
                name.trim_start_matches("weapon_"),
                seconds.map_or("-".into(), |it| it.to_string())
            )
        };
        let team = team.map(|team| format!(", team {team}")).unwrap_or_default();
        (weapons.len() + objectives.len() > 0)
            .then(|| format!("  {}{team}: {}", Place::Position(*position), all.map(time).join(", ")))
    };
    let times =
        spawns.iter().step_by(spawns.len().div_ceil(MOST_SPAWNS_TOLD).max(1)).filter_map(times).collect_vec();
    lines.extend(times.first().map(|_| {
        format!("seconds from {} of {} to objectives and weapons:", times.len(), count(spawns.len(), "spawn"))
    }));
    [lines, times].concat()
}

/// Read back from its bytes, so that bots get no more than the file says.
fn own_pack(level: &Level, path: &Path) -> Result<GraphFile> {
    let export = about(path, waysmith_packs::export(level, PackTarget::Botrix))?;
    Ok(GraphFile { path: path.into(), pack: about(path, Pack::read(&export.bytes))? })
}

fn for_people(map: &LoadedMap, playtest: &TripsReport) -> Vec<String> {
    let TripsReport { games, finished, smooth, mean_seconds, snags, .. } = playtest;
    let (name, share) = (map.source().name, 100.0 * f64::from(*finished) / f64::from(*games));
    let mut lines = vec![format!(
        "{name}: bots finished {finished} of {} ({share:.1}%), in simulation",
        count(*games as usize, "trip")
    )];
    lines.extend(
        (*finished > 0).then(|| format!("  {smooth} without getting stuck; {mean_seconds} s on average")),
    );
    let Unfinished { no_waypoint, no_route, stuck, died, late } = playtest.unfinished;
    let unfinished = [
        ("saw no waypoint", no_waypoint),
        ("had no route", no_route),
        ("gave up", stuck),
        ("died", died),
        ("took too long", late),
    ];
    let unfinished = tally(
        unfinished.into_iter().filter(|(_, trips)| *trips > 0).map(|(what, trips)| (what, trips as usize)),
    );
    lines.extend((finished < games).then(|| format!("  of the others, {unfinished}")));
    lines.extend(snags.iter().take(MOST_SNAGS_TOLD).map(|snag| {
        let place = match snag.waypoints[..] {
            [from, to] => format!("from {from} to {to}"),
            _ => format!("on the way to {}", snag.waypoints.first().unwrap_or(&0)),
        };
        format!(
            "  stuck {place} on {}, {} for good: {}",
            count(snag.trips as usize, "trip"),
            snag.ended,
            snag.setpos
        )
    }));
    let untold = snags.len().saturating_sub(MOST_SNAGS_TOLD);
    lines.extend((untold > 0).then(|| format!("  --format json lists {untold} more")));
    lines
}
