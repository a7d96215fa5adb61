//! Trips on many maps: a table that says which are fit for a rotation, and a `mapcycle.txt` of those.

use std::path::Path;

use itertools::Itertools;
use miette::{Result, miette};
use waysmith_api::paths::{maps_in, name_of};
use waysmith_bots::{MapTrips, RotationReport, TripsReport};
use waysmith_files::{Stamp, count};
use waysmith_packs::PackError;

use super::args::BotPlaytestArgs;
use crate::console::{self, Status};
use crate::options::ResultFormat;
use crate::reader::Reader;
use crate::{jobs, output};

const DEFAULT_TRIPS: u32 = 200;

pub fn run(args: &BotPlaytestArgs) -> Result<Status> {
    let has_file_for_one_map =
        [&args.graph, &args.trips_from, &args.heat_map, &args.map].iter().any(|it| it.is_some());
    if args.wants_games() || has_file_for_one_map {
        let help = "give one map, or leave out the options for puzzles, graphs and heat maps";
        return Err(miette!(help = help, "a folder or several maps only get a table of trips"));
    }
    let reader = Reader::new(&args.map_options)?;
    let (paths, errors) = jobs::list(&args.inputs, maps_in);
    errors.iter().for_each(console::report_error);
    let row = |path: &Path| {
        playtest(args, &reader, path).unwrap_or_else(|error| {
            console::report_error(&error);
            MapTrips::failed(path, error.chain().join(": "))
        })
    };
    let report = RotationReport::new(args.seed, jobs::in_parallel(&paths, |path| row(path)));
    match args.format {
        ResultFormat::Json => console::json(&report)?,
        ResultFormat::Human => console::answer(&table(&report))?,
    }
    if let Some(path) = &args.mapcycle {
        write_map_cycle(&report, path, args.force)?;
    }
    let has_failed = !errors.is_empty() || report.maps.iter().any(|map| map.error.is_some());
    Ok(if has_failed { Status::CouldNotRun } else { Status::Done })
}

fn playtest(args: &BotPlaytestArgs, reader: &Reader, path: &Path) -> Result<MapTrips> {
    let map = reader.map(path)?;
    let level = map.generate()?;
    console::show_activity(format!("{}: bots", map.name()));
    let (exporter, target) = (map.exporter(&level)?, args.target(&level));
    let trips = match exporter.pack(target) {
        // That is a verdict on the map, and no failure to get one.
        Err(waysmith_api::Error::Export { error: error @ PackError::NoRoute, .. }) => {
            TripsReport::without_pack(target, args.seed, error.to_string())
        }
        pack => exporter.playtest(&pack?, args.games.unwrap_or(DEFAULT_TRIPS), args.seed),
    };
    Ok(MapTrips::new(path, trips))
}

fn table(report: &RotationReport) -> Vec<String> {
    let headings = ["map", "spawns", "objectives", "pickups", "routes", "finished", "bots stick at", "fit"]
        .map(String::from);
    let rows = [headings].into_iter().chain(report.maps.iter().map(cells)).collect_vec();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths = (0..rows[0].len()).map(width).collect_vec();
    let line = |row: &[String; 8]| {
        row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}")).join("  ").trim_end().to_owned()
    };
    let mut lines = rows.iter().map(line).collect_vec();
    let fit = report.maps.iter().filter(|map| map.fit).count();
    lines.push(format!("{fit} of {} fit for a rotation, in simulation", count(report.maps.len(), "map")));
    lines
}

fn cells(map: &MapTrips) -> [String; 8] {
    let reach = map.reach.as_ref();
    let cells = [
        Some(name_of(Path::new(&map.path))),
        reach.map(|it| format!("{}/{}", it.spawns_connected, it.spawns)),
        reach.filter(|it| it.objectives > 0).map(|it| format!("{}/{}", it.objectives_reached, it.objectives)),
        reach.and_then(|it| it.pickups).map(|share| format!("{}%", (100.0 * share).floor())),
        (map.games > 0).then(|| format!("{}/{}", map.routed, map.games)),
        (map.routed > 0).then(|| format!("{}/{}", map.finished, map.routed)),
        map.snags
            .first()
            .filter(|snag| snag.ended > 0)
            .map(|snag| waysmith_level::coordinates(snag.position)),
        Some(if map.fit { "yes".into() } else { format!("no: {}", map.unfit_because.join("; ")) }),
    ];
    cells.map(|cell| cell.unwrap_or_else(|| "-".into()))
}

fn write_map_cycle(report: &RotationReport, path: &Path, is_forced: bool) -> Result<()> {
    let fit = report.maps.iter().filter(|map| map.fit).map(|map| name_of(Path::new(&map.path)));
    // A server passes each line to a console command, which ends at such a letter.
    let is_plain = |name: &String| {
        !name.contains(|letter: char| letter.is_whitespace() || letter.is_control() || "\";".contains(letter))
    };
    let (names, unloadable): (Vec<_>, Vec<_>) = fit.partition(is_plain);
    for name in unloadable {
        console::say(&format!(
            "warning: left `{name}` out of the map cycle, since a server cannot change to a map of that name"
        ));
    }
    if names.is_empty() {
        return Err(miette!(
            help = "the table says why",
            "{}: not written, since no map is fit",
            path.display()
        ));
    }
    let text = String::from_iter(names.iter().map(|name| format!("{name}\n")));
    output::write(output::to(path, is_forced).stamped(Stamp::MapCycle), text.as_bytes())?;
    console::say(&format!("wrote {}, with {}", path.display(), count(names.len(), "map")));
    Ok(())
}
