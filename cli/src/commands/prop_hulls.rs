//! `prop-hulls`: saves the collision shapes of a map's models in `MAP.hulls`.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use miette::{Result, miette};
use waysmith_api::paths::{HULLS_EXTENSION, maps_in};
use waysmith_api::{LoadOptions, LoadedMap};
use waysmith_files::{Origin, Stamp, count, decode, existing, has_text, resolved};
use waysmith_map::{Map, SavedHulls};
use waysmith_physics::props_needed;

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
    let needed = props_needed(map.map(), map.profile());
    let missing: BTreeSet<&str> =
        needed.iter().filter(|prop| !map.models().has(prop)).map(|prop| prop.model.as_str()).collect();
    let gaps = gaps(map.map(), &missing);
    let found = SavedHulls::of(map.models());
    let earlier = existing(&path)?.and_then(|old| SavedHulls::from_json(&decode(&old)).ok());
    // Another map of this name may share the file, and a part of this one that could not be read may have props.
    let hulls = match &earlier {
        Some(earlier) if !args.force || !gaps.is_empty() => found.merged_with(earlier),
        _ => found,
    };
    if hulls.count() == 0
        && let Some(first) = missing.first()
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
    if !args.force && earlier.as_ref().is_some_and(|earlier| earlier.includes(&hulls)) {
        if !job.may_skip || !gaps.is_empty() {
            console::say(&format!("{}\n  kept {} as it is", lines.join("\n"), path.display()));
        }
        return Ok(JobOutcome::Unchanged);
    }

    output::check_extension(&path, HULLS_EXTENSION, args.force)?;
    let origin = |old: &[u8]| origin_of(old, earlier.as_ref(), &hulls);
    let mut output = output::to(&path, args.force).stamped(Stamp::Json).recognised_by(&origin);
    if map.hulls_path().is_some_and(|input| resolved(input) == resolved(&path)) {
        output = output.updated_in_place();
    }
    output::write(output, hulls.to_json().as_bytes())?;
    console::say(&format!("{}\n  wrote {}", lines.join("\n"), path.display()));
    Ok(JobOutcome::Written)
}

/// Who wrote the file that `new` is to replace. `earlier` is what its bytes parse to.
fn origin_of(bytes: &[u8], earlier: Option<&SavedHulls>, new: &SavedHulls) -> Origin {
    let Some(earlier) = earlier else { return Origin::Other("exists, and is not a file of hulls") };
    // Version 0.1 wrote no stamp.
    if !has_text(bytes, &earlier.to_json()) {
        Origin::ours_if(Stamp::Json.is_intact(bytes))
    } else if new.includes(earlier) {
        Origin::Waysmith
    } else {
        Origin::EarlierRelease
    }
}

/// A line for each part of the map whose props are unknown or whose models were not found.
fn gaps(map: &Map, missing_models: &BTreeSet<&str>) -> Vec<String> {
    let mut gaps = Vec::new();
    if let Some(first) = missing_models.first() {
        gaps.push(format!("{} not found, such as {first}", count(missing_models.len(), "model")));
    }
    if let Some(first) = map.missing_instances.first() {
        let (instances, file) = (count(map.missing_instances.len(), "instance"), first.text("file"));
        gaps.push(format!("{instances} not found, such as `{file}`, whose props are unknown"));
    }
    if let Some(version) = map.unread_prop_version {
        gaps.push(format!(
            "static props were not read, because their lump has the unknown version {version}"
        ));
    }
    gaps
}
