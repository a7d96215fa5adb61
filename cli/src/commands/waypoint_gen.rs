//! `waypoint-gen`: maps to level files.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use miette::Result;
use waysmith_files::{Stamp, decode};
use waysmith_game::Profile;
use waysmith_level::{Level, WaypointGraph};

use crate::batch::{self, Job, Naming, Outcome};
use crate::files::LEVEL_ENDING;
use crate::graph::{self, GraphFile};
use crate::input::Reader;
use crate::level_file::{self, LevelFile};
use crate::loaded_map::{LoadedMap, Timings};
use crate::options::Shared;
use crate::{console, output, staleness, summary};

/// Generates bot waypoints for Source-engine maps, and proves each link by playing it
#[derive(Parser)]
#[command(name = "waypoint-gen", version)]
pub(super) struct Arguments {
    /// Maps (.bsp, .bsp.bz2 or .vmf), or folders of them
    #[arg(value_name = "MAP", required_unless_present = "print_profile")]
    maps: Vec<PathBuf>,

    /// The level file; for folders or several maps, a folder [default: NAME.level.json, here]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    /// Keep the waypoints, tags and links of this .way, .rcw or .nav, and fill in what it lacks
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,

    /// Replace an output that is not an untouched level file, and skip no map
    #[arg(long)]
    force: bool,

    /// Also say how long each stage took
    #[arg(long)]
    timings: bool,

    /// Print the profile of --game, to start a profile of your own from
    #[arg(long, requires = "game", conflicts_with_all = ["maps", "output", "class", "graph"])]
    print_profile: bool,

    #[command(flatten)]
    shared: Shared,
}

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    console::exit(run(&Arguments::parse_from(wild::args_os())))
}

fn run(arguments: &Arguments) -> Result<bool> {
    if let Some(game) = arguments.shared.game.as_ref().filter(|_| arguments.print_profile) {
        return console::print(Profile::text_of(game)?).map(|()| true);
    }
    let reader = Reader::new(&arguments.shared)?;
    let base = graph::of_one_map(arguments.graph.as_deref(), &arguments.maps, GraphFile::read_sound)?;
    let naming = Naming { takes_level_files: false, file_name: &|map| format!("{map}{LEVEL_ENDING}") };
    batch::run(&arguments.maps, arguments.output.as_deref(), &naming, |job| {
        generate(arguments, &reader, base.as_ref(), job)
    })
}

fn generate(arguments: &Arguments, reader: &Reader, base: Option<&GraphFile>, job: &Job) -> Result<Outcome> {
    let (map, file) = reader.map_and_file(&job.input)?;
    let made_from = Some(staleness::made_from(&file, &map.author));
    drop(file);
    let is_current = |old: Vec<u8>| {
        LevelFile::parse(&decode(&old)).is_ok_and(|LevelFile { level, is_edited }| {
            !is_edited && level.made_from == made_from && level.source() == Some(&map.source().fingerprint())
        })
    };
    if job.may_skip && !arguments.force && waysmith_files::existing(&job.output)?.is_some_and(is_current) {
        return Ok(Outcome::Unchanged);
    }
    output::check_ending(&job.output, "json", arguments.force)?;
    base.inspect(|base| base.warn_unless_for(&map));
    let sketch =
        base.map(|base| base.pack.sketch(&waysmith_sim::player_size(&map.profile))).unwrap_or_default();
    let (level, mut timings, kept) = map.generate_on(&sketch)?;
    let level = Level { made_from, ..level };
    let start = Instant::now();
    let origin = |old: &[u8]| level_file::origin(old, &level, base.is_some());
    let output = output::to(&job.output, arguments.force).stamped(Stamp::Json).recognised_by(&origin);
    output::write_or_print(output, level.to_json().as_bytes())?;
    timings.push(("write", start.elapsed()));
    let of_base = base.map(|base| what_was_kept(base, &sketch, &kept)).unwrap_or_default();
    console::say(&report(job, &map, &level, of_base, &timings, arguments.timings));
    Ok(Outcome::Written)
}

fn what_was_kept(base: &GraphFile, sketch: &WaypointGraph, kept: &[bool]) -> Vec<String> {
    let lost = Vec::from_iter(
        sketch.stations.iter().zip(kept).filter(|(_, is_kept)| !**is_kept).map(|(it, _)| it.id),
    );
    let all = summary::count(kept.len(), "waypoint");
    let mut lines =
        vec![format!("  kept {} of the {all} of {}", kept.len() - lost.len(), base.path.display())];
    let ids = waysmith_check::list(lost.iter().map(u32::to_string));
    lines.extend(
        lost.first().map(|_| {
            format!("  warning: no player stands at or gets to {ids}; level-check --graph tells more")
        }),
    );
    lines
}

fn report(
    job: &Job,
    map: &LoadedMap,
    level: &Level,
    of_base: Vec<String>,
    timings: &Timings,
    by_stage: bool,
) -> String {
    let class = level.class.as_ref().map(|class| format!(", {class}")).unwrap_or_default();
    let detected = if map.is_game_detected { ", detected" } else { "" };
    let mut lines = vec![
        format!("{}: {} ({}{class}{detected})", level.map, map.profile.name, level.game),
        format!("  {}", summary::contents(level)),
    ];
    lines.extend(summary::fittings(level));
    lines.extend(
        [&map.author.path, &map.hulls].into_iter().flatten().map(|path| format!("  read {}", path.display())),
    );
    lines.extend(of_base.into_iter().chain(summary::omissions(level)));
    if by_stage {
        let stages =
            timings.iter().map(|(stage, time)| format!("{stage} {:.1}", time.as_secs_f64() * 1000.0));
        lines.push(format!("  milliseconds: {}", stages.collect::<Vec<_>>().join(", ")));
    }
    let total: Duration = timings.iter().map(|(_, time)| *time).sum();
    lines.push(format!("  wrote {} in {:.2} s", job.output.display(), total.as_secs_f32()));
    lines.join("\n")
}
