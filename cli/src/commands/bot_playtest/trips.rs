//! Trips of lone bots along a pack, and bots that roam a level.

use std::collections::BTreeMap;
use std::path::Path;

use miette::{Result, miette};
use waysmith_api::{GraphFile, LoadedMap};
use waysmith_bots::{Roaming, Trips};
use waysmith_files::count;
use waysmith_level::{Level, WaypointId};
use waysmith_sim::{MapWorld, SimulationSetup};
use waysmith_view::{Overlay, PictureOptions};

use super::args::BotPlaytestArgs;
use super::trips_report;
use crate::console::{self, Status};
use crate::options::ResultFormat;
use crate::picture;
use crate::reader::{Reader, warn_of_mismatch};

const DEFAULT_TRIPS: u32 = 1000;
/// In pixels.
const HEAT_MAP_SIZE: u32 = 1600;

pub fn run(args: &BotPlaytestArgs, reader: &Reader, map: &LoadedMap, level: &Level) -> Result<Status> {
    let read = |path: &Path| reader.undamaged_graph(path).inspect(|graph| warn_of_mismatch(graph, map));
    let exporter = map.exporter(level)?;
    let pack = match &args.graph {
        Some(path) => read(path)?.pack,
        None => exporter.pack(args.target(level))?,
    };
    if args.graph.is_none() && level.goal.is_some() {
        console::say(
            "note: these are trips of lone bots who do not know the wiring, and not games of the map's puzzle",
        );
    }
    for fault in pack.faults().iter().filter(|fault| fault.is_severe) {
        console::say(&format!("warning: the bots here ignore that {}", fault.message));
    }

    let map_world = exporter.map_world();
    let trips = match args.trips_from.as_deref().map(read).transpose()? {
        Some(graph) => trips_within(&graph, map, level, map_world)?,
        None => Trips::from_spawns(level, map_world),
    };
    let trip_count = args.games.unwrap_or(DEFAULT_TRIPS);
    console::show_activity(count(trip_count as usize, "trip"));
    let mut report = waysmith_bots::playtest(&pack, level, map_world, &trips, trip_count, args.seed);
    if args.graph.is_none() {
        let traffic = waysmith_bots::roam(&SimulationSetup::new(map_world), level, trip_count, args.seed);
        if let Some(path) = &args.heat_map {
            write_heat_map(level, &traffic, path, args.force)?;
        }
        report.roaming = Some(traffic);
    }
    match args.format {
        ResultFormat::Json => console::json(&report)?,
        ResultFormat::Human => {
            let mut lines = trips_report::trips(map.name(), &report);
            if let Some(roaming) = &report.roaming {
                lines.extend(trips_report::roaming(level, roaming));
            }
            console::answer(&lines)?;
        }
    }
    Ok(Status::Done)
}

fn trips_within(graph: &GraphFile, map: &LoadedMap, level: &Level, map_world: &MapWorld) -> Result<Trips> {
    let trips = Trips::within(&graph.waypoint_graph(map), level, map_world);
    if trips.is_empty() {
        let help = "check that the graph is for this map, with `level-check MAP --graph FILE`";
        return Err(miette!(
            help = help,
            "{}: no two of its waypoints are linked and on the map's floor",
            graph.path.display()
        ));
    }
    Ok(trips)
}

fn write_heat_map(level: &Level, roaming: &Roaming, path: &Path, is_forced: bool) -> Result<()> {
    // Both directions of a link are drawn as one line.
    let mut passes = BTreeMap::new();
    for link in &roaming.traffic {
        let [from, to] = link.waypoints;
        *passes.entry([from.min(to), from.max(to)]).or_insert(0) += link.passes;
    }
    let position = |id| level.waypoint(WaypointId(id)).position;
    let traffic = passes.into_iter().map(|(ends, passes)| (ends.map(position), passes)).collect();
    let options = PictureOptions {
        heights: f32::MIN..=f32::MAX,
        size: HEAT_MAP_SIZE,
        overlay: Overlay { traffic, ..Overlay::NONE },
    };
    picture::write(path, waysmith_view::svg(level, &options), is_forced)
}
