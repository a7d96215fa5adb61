//! `bot-playtest`: simulated bots that follow a pack.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use miette::{Result, miette};
use waysmith_bots::{Chart, Failures, Playtest, Trips};
use waysmith_packs::{Pack, Target};

use crate::console;
use crate::graph::GraphFile;
use crate::input::{LoadedMap, Reader, about};
use crate::options::Shared;
use crate::summary::{count, tally};

const MOST_SNAGS_TOLD: usize = 10;

/// Sends simulated Botrix bots along a pack, and says how many arrive and where the others stick
#[derive(Parser)]
#[command(name = "bot-playtest", version)]
struct Arguments {
    /// A map (.bsp, .bsp.bz2 or .vmf)
    map: PathBuf,

    /// The .way, .rcw or .nav to follow [default: the file that `pack-export --to botrix` would write]
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,

    /// Draw the trips between the waypoints of this graph, to compare two on the same trips [default: the one followed]
    #[arg(long, value_name = "FILE")]
    trips_from: Option<PathBuf>,

    /// How many trips to make
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    games: u32,

    /// The same seed gives the same trips
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    /// How to print the result
    #[arg(long, value_enum, default_value = "human", ignore_case = true)]
    format: Format,

    #[command(flatten)]
    shared: Shared,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Human,
    Json,
}

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    console::exit(run(&Arguments::parse()).map(|()| true))
}

fn run(arguments: &Arguments) -> Result<()> {
    let reader = Reader::new(&arguments.shared)?;
    let read = |path: &Option<PathBuf>| path.as_deref().map(GraphFile::read_sound).transpose();
    let (graph, other, map) =
        (read(&arguments.graph)?, read(&arguments.trips_from)?, reader.map(&arguments.map)?);
    graph.iter().chain(&other).for_each(|graph| graph.warn_unless_for(&map));
    console::start_progress(1);
    let graph = graph.map_or_else(|| own_pack(&map, &arguments.map), Ok)?;
    for fault in graph.pack.faults().iter().filter(|fault| fault.is_grave) {
        console::say(&format!("warning: the bots here ignore that {}", fault.words));
    }
    let (field, ends) = (map.playfield()?, other.as_ref().unwrap_or(&graph));
    let trips = Trips::within(&ends.pack.sketch(&field.player()), &field).ok_or_else(|| {
        let help = "check that the graph is for this map, with `level-check MAP --graph FILE`";
        miette!(
            help = help,
            "{}: no two of its waypoints are linked and on the map's floor",
            ends.path.display()
        )
    })?;
    console::show_activity(count(arguments.games as usize, "trip"));
    let chart = Chart::of(&graph.pack, &map.map, &field);
    let playtest = waysmith_bots::playtest(&chart, &field, &trips, arguments.games, arguments.seed);
    match arguments.format {
        Format::Json => console::print(&waysmith_check::formats::json(&playtest)),
        Format::Human => console::answer(&for_people(&map, &playtest)),
    }
}

/// Read back from its bytes, so that bots get no more than the file says.
fn own_pack(map: &LoadedMap, path: &Path) -> Result<GraphFile> {
    let export = about(path, waysmith_packs::export(&map.generate()?.0, Target::Botrix))?;
    Ok(GraphFile { path: path.into(), pack: about(path, Pack::read(&export.bytes))? })
}

fn for_people(map: &LoadedMap, playtest: &Playtest) -> Vec<String> {
    let Playtest { games, finished, smooth, mean_seconds, snags, .. } = playtest;
    let (name, share) = (map.source().name, 100.0 * f64::from(*finished) / f64::from(*games));
    let mut lines = vec![
        format!(
            "{name}: bots finished {finished} of {} ({share:.1}%), in simulation",
            count(*games as usize, "trip")
        ),
        format!("  {smooth} without getting stuck; {mean_seconds} s on average"),
    ];
    let Failures { no_waypoint, no_route, stuck, died, late } = playtest.failures;
    let failures = [
        ("saw no waypoint", no_waypoint),
        ("had no route", no_route),
        ("gave up", stuck),
        ("died", died),
        ("took too long", late),
    ];
    let failures = tally(
        failures.into_iter().filter(|(_, trips)| *trips > 0).map(|(what, trips)| (what, trips as usize)),
    );
    lines.extend((finished < games).then(|| format!("  of the others, {failures}")));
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
