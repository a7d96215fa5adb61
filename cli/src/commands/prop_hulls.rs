//! `prop-hulls`: the shapes of a map's models to a file beside it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use miette::{Result, miette};
use waysmith_map::SavedHulls;
use waysmith_physics::props_needed;

use crate::batch::{self, Job, Naming, Outcome};
use crate::files::HULLS_EXTENSION;
use crate::input::Reader;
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

    /// Replace the output whatever it is, and keep none of the models saved before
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
    let saved = SavedHulls::of(&map.models);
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

    let text = saved.to_json();
    match output::existing(&path)? {
        Some(old) if old == text.as_bytes() && job.may_skip => return Ok(Outcome::Unchanged),
        Some(old) if !arguments.force && SavedHulls::from_json(&String::from_utf8_lossy(&old)).is_err() => {
            return Err(output::refusal(&path, "exists, and is not a file of hulls"));
        }
        _ => output::check_ending(&path, HULLS_EXTENSION, arguments.force)?,
    }
    output::write(&path, text.as_bytes())?;
    console::say(&report(&job.input, &path, saved.count(), &missing));
    Ok(Outcome::Written)
}

fn report(map: &Path, path: &Path, saved: usize, missing: &BTreeSet<&str>) -> String {
    let mut lines = vec![format!("{}: {} from outside the map", map.display(), count(saved, "model"))];
    if let Some(first) = missing.first() {
        lines.push(format!("  warning: {} not found, such as {first}", count(missing.len(), "model")));
    }
    lines.push(format!("  wrote {}", path.display()));
    lines.join("\n")
}
