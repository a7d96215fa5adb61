//! `waypoint-gen`: generates level files from maps.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use itertools::Itertools;
use miette::Result;
use waysmith_api::paths::{LEVEL_EXTENSION, maps_in};
use waysmith_api::{Generation, GraphFile, LevelFile, LoadedMap};
use waysmith_files::{count, list};
use waysmith_game::Profile;
use waysmith_level::{Level, WaypointGraph, WaypointId};

use crate::console::{self, Status};
use crate::jobs::{Job, JobOutcome, Jobs};
use crate::options::MapOptions;
use crate::reader::{self, Reader};
use crate::{output, summary};

/// Generates bot waypoints for Source-engine maps, and proves each link by playing it
#[derive(Parser)]
#[command(name = "waypoint-gen", version)]
pub(super) struct WaypointGenArgs {
    /// Maps (.bsp, .bsp.bz2 or .vmf), or folders of them
    #[arg(value_name = "MAP", required_unless_present = "print_profile")]
    maps: Vec<PathBuf>,

    /// The level file; for folders or several maps, a folder [default: NAME.level.json in the current folder]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    /// Keep the waypoints, tags and links of this .way, .rcw, .nav or .smnav, and fill in what it lacks
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,

    /// Replace an output even if it has been edited or is not a level file, and skip no map that is up to date
    #[arg(long)]
    force: bool,

    /// Also print how long each stage took
    #[arg(long)]
    timings: bool,

    /// Print the profile of --game, to start a profile of your own from
    #[arg(long, requires = "game", conflicts_with_all = ["maps", "output", "class", "graph"])]
    print_profile: bool,

    #[command(flatten)]
    map_options: MapOptions,
}

pub fn main() -> ExitCode {
    console::exit(run(&WaypointGenArgs::parse_from(wild::args_os())))
}

fn run(args: &WaypointGenArgs) -> Result<Status> {
    if args.print_profile
        && let Some(game) = &args.map_options.game
    {
        console::print(Profile::text_of(game)?)?;
        return Ok(Status::Done);
    }
    let reader = Reader::new(&args.map_options)?;
    reader::check_graph_option(args.graph.as_deref(), &args.maps)?;
    let base = args.graph.as_deref().map(|path| reader.undamaged_graph(path)).transpose()?;
    let jobs = Jobs {
        inputs: &args.maps,
        output: args.output.as_deref(),
        search: maps_in,
        file_name: &|map| format!("{map}.{LEVEL_EXTENSION}"),
    };
    jobs.run(|job| generate(args, &reader, base.as_ref(), job))
}

fn generate(
    args: &WaypointGenArgs,
    reader: &Reader,
    base: Option<&GraphFile>,
    job: &Job,
) -> Result<JobOutcome> {
    let map = reader.map(&job.input)?;
    if job.may_skip && !args.force && map.is_source_of(&job.output)? {
        return Ok(JobOutcome::Unchanged);
    }
    output::check_extension(&job.output, "json", args.force)?;
    if let Some(base) = base {
        reader::warn_of_mismatch(base, &map);
    }
    let base_graph = base.map(|base| base.waypoint_graph(&map)).unwrap_or_default();
    let Generation { level, base_waypoints, timings: stages } = map.generate_with_base(&base_graph)?;

    let start = Instant::now();
    let file = LevelFile::new(&map, level);
    if output::is_standard_output(&job.output) {
        console::print(file.to_bytes())?;
    } else {
        output::mention_backup(&job.output, file.save(output::to(&job.output, args.force))?);
    }
    let mut timings = vec![("read", map.load_time())];
    timings.extend(stages.into_iter().map(|(stage, time)| (reader::stage_name(stage), time)));
    timings.push(("write", start.elapsed()));

    let mut lines = describe_level(&map, &file.level);
    if let Some(base) = base {
        lines.extend(describe_base(base, &base_graph, &base_waypoints));
    }
    lines.extend(summary::omissions(&file.level));
    if args.timings {
        let mut stages =
            timings.iter().map(|(stage, time)| format!("{stage} {:.1}", time.as_secs_f64() * 1000.0));
        lines.push(format!("  milliseconds: {}", stages.join(", ")));
    }
    let total: Duration = timings.iter().map(|(_, time)| *time).sum();
    lines.push(format!("  wrote {} in {:.2} s", job.output.display(), total.as_secs_f32()));
    console::say(&lines.join("\n"));
    Ok(JobOutcome::Written)
}

fn describe_level(map: &LoadedMap, level: &Level) -> Vec<String> {
    let class = level.class.as_ref().map(|class| format!(", {class}")).unwrap_or_default();
    let detected = if map.is_game_detected() { ", detected" } else { "" };
    let mut lines = vec![
        format!("{}: {} ({}{class}{detected})", level.map, map.profile().name, level.game),
        format!("  {}", summary::graph_size(level)),
    ];
    lines.extend(summary::features(level));
    for path in [map.config_file().path(), map.hulls_path()].into_iter().flatten() {
        lines.push(format!("  read {}", path.display()));
    }
    lines
}

/// How many nodes of `--graph` were kept, and which were not.
fn describe_base(base: &GraphFile, graph: &WaypointGraph, waypoints: &[Option<WaypointId>]) -> Vec<String> {
    let lost = graph.nodes.iter().zip(waypoints).filter(|(_, waypoint)| waypoint.is_none());
    let lost = lost.map(|(node, _)| node.id.to_string()).collect_vec();
    let (kept, all) = (waypoints.len() - lost.len(), count(waypoints.len(), "waypoint"));
    let mut lines = vec![format!("  kept {kept} of the {all} of {}", base.path.display())];
    if !lost.is_empty() {
        let ids = list(lost);
        lines
            .push(format!("  warning: no player stands at or gets to {ids}; level-check --graph tells more"));
    }
    lines
}
