//! `prop-hulls`: the shapes of a map's models to a file beside it.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use miette::{Result, miette};
use waysmith_files::{Origin, Stamp, decode, has_text};
use waysmith_map::SavedHulls;
use waysmith_physics::props_needed;

use crate::batch::{self, Job, Naming, Outcome};
use crate::files::HULLS_EXTENSION;
use crate::input::Reader;
use crate::loaded_map::LoadedMap;
use crate::options::Shared;
use crate::summary::count;
use crate::{console, output};

/// Saves the collision hulls of a map's props, for machines that lack the game's files
#[derive(Parser)]
#[command(name = "prop-hulls", version)]
pub(super) struct Arguments {
    /// Maps (.bsp, .bsp.bz2 or .vmf), or folders of them
    #[arg(value_name = "MAP", required = true)]
    maps: Vec<PathBuf>,

    /// The file; for folders or several maps, a folder [default: NAME.hulls, beside the map]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    /// Replace the output whatever it is and, if all of the map can be read, drop the models that it does not use
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    shared: Shared,
}

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    console::exit(run(&Arguments::parse_from(wild::args_os())))
}

fn run(arguments: &Arguments) -> Result<bool> {
    let mut reader = Reader::new(&arguments.shared)?;
    reader.reads_hulls = !arguments.force;
    let naming = Naming { takes_level_files: false, file_name: &|map| format!("{map}.{HULLS_EXTENSION}") };
    batch::run(&arguments.maps, arguments.output.as_deref(), &naming, |job| save(arguments, &reader, job))
}

fn save(arguments: &Arguments, reader: &Reader, job: &Job) -> Result<Outcome> {
    let map = reader.map(&job.input)?;
    let beside_map = || map.hulls.clone().unwrap_or_else(|| job.input.with_file_name(&job.output));
    let path = if arguments.output.is_some() { job.output.clone() } else { beside_map() };
    let needed = props_needed(&map.map, &map.profile);
    let missing: BTreeSet<&str> =
        needed.iter().filter(|prop| !map.models.has(prop)).map(|prop| prop.model.as_str()).collect();
    let found = SavedHulls::of(&map.models);
    let old = waysmith_files::existing(&path)?;
    let earlier = old.as_ref().and_then(|old| SavedHulls::from_json(&decode(old)).ok());
    let gaps = gaps(&map, &missing);
    // Another map of this name may share the file, and what could not be read may have props.
    let saved = match &earlier {
        Some(earlier) if !arguments.force || !gaps.is_empty() => found.keeping(earlier),
        _ => found,
    };
    if let Some(first) = missing.first().filter(|_| saved.count() == 0) {
        let help = match arguments.shared.game_dir.as_slice() {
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
        vec![format!("{}: {}", job.input.display(), count(saved.count(), "model") + " from outside the map")];
    lines.extend(gaps.iter().map(|gap| format!("  warning: {gap}")));
    if arguments.force && !gaps.is_empty() && earlier.is_some() {
        lines.push("  note: so the models that were saved before stay; delete the file to drop them".into());
    }
    if !arguments.force && earlier.as_ref().is_some_and(|earlier| earlier.includes(&saved)) {
        if !job.may_skip || !gaps.is_empty() {
            console::say(&format!("{}\n  kept {} as it is", lines.join("\n"), path.display()));
        }
        return Ok(Outcome::Unchanged);
    }
    let origin = |old: &[u8]| match &earlier {
        None => Origin::Other("exists, and is not a file of hulls"),
        // Version 0.1 wrote no stamp.
        Some(earlier) if has_text(old, &earlier.to_json()) => {
            if saved.includes(earlier) {
                Origin::Waysmith
            } else {
                Origin::EarlierRelease
            }
        }
        Some(_) => Origin::ours_if(Stamp::Json.is_intact(old)),
    };
    let output = output::to(&path, arguments.force).stamped(Stamp::Json).recognised_by(&origin);
    let is_the_maps_own = map
        .hulls
        .as_ref()
        .is_some_and(|own| waysmith_files::resolved(own) == waysmith_files::resolved(&path));
    output::check_ending(&path, HULLS_EXTENSION, arguments.force)?;
    let output = if is_the_maps_own { output.updated_in_place() } else { output };
    output::write(output, saved.to_json().as_bytes())?;
    console::say(&format!("{}\n  wrote {}", lines.join("\n"), path.display()));
    Ok(Outcome::Written)
}

/// What could not be read.
fn gaps(map: &LoadedMap, missing: &BTreeSet<&str>) -> Vec<String> {
    let mut gaps = Vec::new();
    if let Some(first) = missing.first() {
        gaps.push(format!("{} not found, such as {first}", count(missing.len(), "model")));
    }
    if let Some(first) = map.map.missing_instances.first() {
        let instances = count(map.map.missing_instances.len(), "instance");
        gaps.push(format!(
            "{instances} not found, such as `{}`, whose props are unknown",
            first.text("file")
        ));
    }
    if let Some(version) = map.map.unread_prop_version {
        gaps.push(format!(
            "static props were not read, because their lump has the unknown version {version}"
        ));
    }
    gaps
}
