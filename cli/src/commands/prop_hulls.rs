//! `prop-hulls`: saves the collision shapes of a map's models in `MAP.hulls`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use miette::{Result, miette};
use waysmith_api::paths::{HULLS_EXTENSION, maps_in};
use waysmith_api::{HullsUpdate, LoadOptions, LoadedMap};
use waysmith_files::count;

use crate::console::{self, Status};
use crate::jobs::{Job, JobOutcome, Jobs};
use crate::options::MapOptions;
use crate::output;
use crate::reader::Reader;

/// Saves the collision hulls of a map's props, for machines that lack the game's files
#[derive(Parser)]
#[command(name = "prop-hulls", version)]
pub(super) struct PropHullsArgs {
    /// Maps (.bsp, .bsp.bz2 or .vmf), or folders of them
    #[arg(value_name = "MAP", required = true)]
    maps: Vec<PathBuf>,

    /// The hulls file; for folders or several maps, a folder [default: NAME.hulls, beside the map]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    /// Replace the output whatever it is and, if all of the map can be read, drop the models that it does not use
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    map_options: MapOptions,
}

pub fn main() -> ExitCode {
    console::exit(run(&PropHullsArgs::parse_from(wild::args_os())))
}

fn run(args: &PropHullsArgs) -> Result<Status> {
    let reader =
        Reader::with(&args.map_options, LoadOptions { ignores_hulls: args.force, ..LoadOptions::default() })?;
    let jobs = Jobs {
        inputs: &args.maps,
        output: args.output.as_deref(),
        search: maps_in,
        file_name: &|map| format!("{map}.{HULLS_EXTENSION}"),
    };
    jobs.run(|job| save(args, &reader.map(&job.input)?, job))
}

fn save(args: &PropHullsArgs, map: &LoadedMap, job: &Job) -> Result<JobOutcome> {
    let path = match (&args.output, map.hulls_path()) {
        (Some(_), _) => job.output.clone(),
        (None, Some(path)) => path.into(),
        (None, None) => job.input.with_file_name(&job.output),
    };
    let update = HullsUpdate::new(map, &path, args.force)?;
    let HullsUpdate { hulls, earlier, missing_models, gaps, .. } = &update;
    if hulls.count() == 0
        && let Some(first) = missing_models.first()
    {
        let help = match args.map_options.game_dir.as_slice() {
            [] => "give the game's folder, the one with gameinfo.txt, with --game-dir",
            _ => "no --game-dir has it; add the folder of the game that does, such as hl2",
        };
        return Err(miette!(
            help = help,
            "{}: none of the models that it does not pack was found, such as {first}",
            job.input.display()
        ));
    }

    let mut lines =
        vec![format!("{}: {} from outside the map", job.input.display(), count(hulls.count(), "model"))];
    lines.extend(gaps.iter().map(|gap| format!("  warning: {gap}")));
    if args.force && !gaps.is_empty() && earlier.is_some() {
        lines.push("  note: so the models that were saved before stay; delete the file to drop them".into());
    }
    if !args.force && update.adds_nothing() {
        if !job.may_skip || !gaps.is_empty() {
            console::say(&format!("{}\n  kept {} as it is", lines.join("\n"), path.display()));
        }
        return Ok(JobOutcome::Unchanged);
    }

    output::check_extension(&path, HULLS_EXTENSION, args.force)?;
    output::mention_backup(&path, update.save(output::to(&path, args.force))?);
    console::say(&format!("{}\n  wrote {}", lines.join("\n"), path.display()));
    Ok(JobOutcome::Written)
}
