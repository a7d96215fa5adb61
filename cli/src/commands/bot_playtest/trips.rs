//! Trips of lone bots along a pack, and bots that roam a level.

use std::collections::BTreeMap;
use std::path::Path;

use miette::{Result, miette};
use waysmith_api::{GraphFile, LoadedMap, PackTarget};
use waysmith_bots::{LoadedPack, Roaming, Trips, TripsReport};
use waysmith_files::count;
use waysmith_level::{Level, WaypointId};
use waysmith_sim::SimulationSetup;
use waysmith_view::{Overlay, PictureOptions};

use super::args::{BotPlaytestArgs, ResultFormat};
use super::trips_report;
use crate::console::{self, Status, about};
use crate::output;
use crate::picture::PictureFormat;
use crate::reader::{Reader, warn_of_mismatch};

const DEFAULT_TRIPS: u32 = 1000;
/// In pixels.
const HEAT_MAP_SIZE: u32 = 1600;

#[derive(Clone, Copy)]
pub enum FollowedGraph<'a> {
    /// The file of `--graph`.
    File(&'a Path),
    /// The level's own Botrix pack. Bots then also roam the level.
    ExportOf(&'a Level),
}

pub fn run(
    args: &BotPlaytestArgs,
    reader: &Reader,
    map: &LoadedMap,
    followed: FollowedGraph,
) -> Result<Status> {
    let read = |path: &Path| reader.undamaged_graph(path).inspect(|graph| warn_of_mismatch(graph, map));
    let (graph, level) = match followed {
        FollowedGraph::File(path) => (read(path)?, None),
        FollowedGraph::ExportOf(level) => {
            // The pack is parsed from its bytes, so that bots know no more than the file says.
            let export = about(map.path(), waysmith_api::export(level, PackTarget::Botrix))?;
            (GraphFile::parse(map.path(), &export.bytes)?, Some(level))
        }
    };
    let trips_from = args.trips_from.as_deref().map(read).transpose()?;
    if level.is_some_and(|level| level.goal.is_some()) {
        console::say(
            "note: these are trips of lone bots who do not know the wiring, and not games of the map's puzzle",
        );
    }
    for fault in graph.pack.faults().iter().filter(|fault| fault.is_severe) {
        console::say(&format!("warning: the bots here ignore that {}", fault.message));
    }

    let map_world = map.map_world()?;
    let endpoints = trips_from.as_ref().unwrap_or(&graph);
    let Some(trips) = Trips::within(&endpoints.waypoint_graph(map), &map_world) else {
        let help = "check that the graph is for this map, with `level-check MAP --graph FILE`";
        let path = endpoints.path.display();
        return Err(miette!(
            help = help,
            "{path}: no two of its waypoints are linked and on the map's floor"
        ));
    };
    let trip_count = args.games.unwrap_or(DEFAULT_TRIPS);
    console::show_activity(count(trip_count as usize, "trip"));
    let mut roaming = None;
    if let Some(level) = level {
        let traffic = waysmith_bots::roam(&SimulationSetup::new(&map_world), level, trip_count, args.seed);
        if let Some(path) = &args.heat_map {
            write_heat_map(level, &traffic, path, args.force)?;
        }
        roaming = Some(traffic);
    }
    let pack = LoadedPack::of(&graph.pack, map.map(), &map_world);
    let report =
        TripsReport { roaming, ..waysmith_bots::playtest(&pack, &map_world, &trips, trip_count, args.seed) };
    match args.format {
        ResultFormat::Json => console::json(&report)?,
        ResultFormat::Human => {
            let mut lines = trips_report::trips(map.name(), &report);
            if let (Some(level), Some(roaming)) = (level, &report.roaming) {
                lines.extend(trips_report::roaming(level, roaming));
            }
            console::answer(&lines)?;
        }
    }
    Ok(Status::Done)
}

pub fn picture_format(path: &Path) -> Result<PictureFormat> {
    PictureFormat::of_path(path).ok_or_else(|| {
        miette!(help = "end the name in .png or .svg", "{}: unknown kind of picture", path.display())
    })
}

fn write_heat_map(level: &Level, roaming: &Roaming, path: &Path, is_forced: bool) -> Result<()> {
    let format = picture_format(path)?;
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
    let svg = about(path, waysmith_view::svg(&Level { links: Vec::new(), ..level.clone() }, &options))?;
    output::write(output::to(path, is_forced).stamped(format.stamp()), &format.render(path, svg)?)?;
    console::say(&format!("wrote {}", path.display()));
    Ok(())
}
