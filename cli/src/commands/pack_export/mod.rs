//! `pack-export`: writes the files that bots load, from maps, level files or other programs' graphs.

mod args;
mod install;
mod report;
mod source;

use std::process::ExitCode;

pub(super) use args::PackExportArgs;
use clap::Parser;
use miette::{Result, miette};
use source::Source;
use waysmith_api::paths::maps_and_levels_in;
use waysmith_api::{Export, GraphFile, Level, PackTarget};
use waysmith_files::{Origin, existing};
use waysmith_level::PlayerSize;
use waysmith_packs::{Pack, PackOrigin};

use crate::bot_choice::BotChoice;
use crate::console::{self, Status, about};
use crate::jobs::{Job, JobOutcome, Jobs};
use crate::output;
use crate::reader::{self, Reader};

pub fn main() -> ExitCode {
    console::exit(run(&PackExportArgs::parse_from(wild::args_os())))
}

fn run(args: &PackExportArgs) -> Result<Status> {
    if args.layout.is_some() && args.to != BotChoice::Nav {
        return Err(miette!(help = "leave it out, or give --to nav", "--layout is for meshes"));
    }
    let reader = Reader::new(&args.map_options)?;
    reader::check_graph_option(args.graph.as_deref(), &args.inputs)?;
    let graph = args.graph.as_deref().map(|path| reader.undamaged_graph(path)).transpose()?;
    // A pack's name and folder do not depend on the game.
    let target = args.target("", &PlayerSize::default());
    let installed =
        args.install.as_deref().map(|game_dir| install::pack_folder(game_dir, target)).transpose()?;
    let jobs = Jobs {
        inputs: &args.inputs,
        output: installed.as_deref().or(args.output.as_deref()),
        search: maps_and_levels_in,
        file_name: &|map| target.file_name(map),
    };
    jobs.run(|job| export(args, &reader, graph.as_ref(), job))
}

fn export(
    args: &PackExportArgs,
    reader: &Reader,
    graph: Option<&GraphFile>,
    job: &Job,
) -> Result<JobOutcome> {
    let old = existing(&job.output)?;
    // The file that is there, if this job may leave it.
    let kept = old.as_deref().filter(|_| job.may_skip && !args.force);
    if args.install.is_some() && kept.is_some_and(|old| PackOrigin::of(old, "") == PackOrigin::Unknown) {
        let path = job.output.display();
        console::say(&format!(
            "note: left {path}, which is not an untouched export and may be someone's own pack; --force replaces it, and keeps a backup"
        ));
        return Ok(JobOutcome::LeftAlone);
    }
    let source = Source::open(reader, &job.input)?;
    let (game, player) = source.game();
    let target = args.target(game, &player);
    if let Some(game_dir) = &args.install {
        about(&job.input, install::check_layout(game_dir, target, &player))?;
    }
    if let Some(old) = kept
        && PackOrigin::of(old, &source.fingerprint()) == PackOrigin::ThisLevel
        && Pack::read(old).is_ok_and(|pack| pack.target() == target)
    {
        return Ok(JobOutcome::Unchanged);
    }
    let (pack, level, remarks) = match graph {
        Some(graph) => convert(args, graph, source, target)?,
        None => source.export(target)?,
    };
    if kept == Some(&pack.bytes) {
        return Ok(JobOutcome::Unchanged);
    }

    let mut lines = report::describe(&level, &pack);
    lines.extend(remarks);
    output::check_extension(&job.output, target.extension(), args.force)?;
    if let Some(game_dir) = &args.install {
        lines.extend(install::remarks(game_dir, &level, target, old.is_some_and(|old| old != pack.bytes)));
    }
    if output::is_standard_output(&job.output) {
        console::print(&pack.bytes)?;
    } else {
        let output = output::to(&job.output, args.force).recognised_by(&origin_of);
        output::write(output.with_backup(args.force && args.install.is_some()), &pack.bytes)?;
    }
    let expected = target.file_name(&level.map);
    if job.output.file_name().is_some_and(|name| name != expected.as_str()) {
        lines.push(format!("  note: the bots look for {}", target.folder("MOD").join(expected).display()));
    }
    lines.push(format!("  wrote {}", job.output.display()));
    console::say(&lines.join("\n"));
    Ok(JobOutcome::Written)
}

fn convert(
    args: &PackExportArgs,
    graph: &GraphFile,
    source: Source,
    target: PackTarget,
) -> Result<(Export, Level, Vec<String>)> {
    let (game, player) = source.game();
    let own = graph.pack.target();
    let keeps_layout = matches!((own, target), (PackTarget::Nav(_), PackTarget::Nav(_)))
        && args.layout.is_none()
        && own.check_game(game, &player).is_ok();
    let map = match source {
        Source::Map(map) => map,
        Source::Level(file, _) => {
            let help = "give the map; a graph is fitted to its floor";
            return Err(miette!(help = help, "{}: this is a level file", file.path.display()));
        }
    };
    reader::warn_of_mismatch(graph, &map);
    let (export, level) = graph.convert(&map, if keeps_layout { own } else { target })?;
    let note = "  note: a conversion repairs nothing; audit the result with `level-check MAP --graph FILE`";
    let mut lines = vec![note.into()];
    if own.extension() != target.extension() && !map.profile().entities.objectives.is_empty() {
        lines.push("  note: it adds no objectives or tactical spots; for those, export the level of `waypoint-gen MAP --graph FILE`".into());
    }
    Ok((export, level, lines))
}

fn origin_of(old: &[u8]) -> Origin {
    match PackOrigin::of(old, "") {
        PackOrigin::ThisLevel | PackOrigin::AnotherLevel => Origin::Waysmith,
        PackOrigin::Resaved => Origin::EarlierRelease,
        PackOrigin::Unknown => {
            Origin::Other("exists, and is not an untouched export; it may be someone's own pack")
        }
    }
}
