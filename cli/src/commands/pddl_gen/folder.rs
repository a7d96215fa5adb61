//! A folder of inputs. Each gets a folder of its own name in the output.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use miette::{Result, miette};
use waysmith_api::paths::{maps_and_levels_in, name_of};
use waysmith_files::{count, decode, existing};
use waysmith_mapgen::Spec;

use super::args::PddlGenArgs;
use crate::console::{self, Status};
use crate::reader::Reader;
use crate::{jobs, specs, summary};

pub fn run(args: &PddlGenArgs, reader: &Reader) -> Result<Status> {
    let (maps, mut errors) = jobs::list(std::slice::from_ref(&args.input), maps_and_levels_in);
    let mut inputs = BTreeMap::from_iter(maps.into_iter().map(|map| (name_of(&map), map)));
    // A map goes before the spec that it was built from, and that before its problem.
    for (name, path) in specs_and_problems(&args.input) {
        inputs.entry(name).or_insert(path);
    }
    errors.retain(|error| !matches!(error.downcast_ref(), Some(waysmith_api::Error::NoMaps { .. })));
    if inputs.is_empty() && errors.is_empty() {
        let help = "give a folder with maps, level files, specs or problems of bots-domain";
        return Err(miette!(help = help, "{}: there is nothing to plan for in it", args.input.display()));
    }
    errors.iter().for_each(console::report_error);
    let mut statuses = vec![Status::CouldNotRun; errors.len()];
    for (name, input) in inputs {
        if args.solves() {
            console::answer(&[format!("{}:", input.display())])?;
        }
        let own = PddlGenArgs { input, output: args.output.join(name), ..args.clone() };
        statuses.push(
            super::run_on_file(&own, reader)
                .inspect_err(console::report_error)
                .unwrap_or(Status::CouldNotRun),
        );
    }
    let kinds = [
        ("failed", Status::CouldNotRun),
        ("unsolvable", Status::No),
        ("unknown", Status::Undecided),
        (if args.solves() { "solvable" } else { "written" }, Status::Done),
    ];
    let counts = kinds.map(|(word, kind)| (word, statuses.iter().filter(|status| **status == kind).count()));
    let tally = summary::tally(counts.into_iter().filter(|(_, number)| *number > 0));
    console::say(&format!("{}: {tally}", count(statuses.len(), "input")));
    Ok(kinds.into_iter().map(|(_, kind)| kind).find(|kind| statuses.contains(kind)).unwrap_or(Status::Done))
}

/// Those in the folder itself, each with its name. Specs come first. A `MAP.toml` and a domain are left out.
fn specs_and_problems(folder: &Path) -> Vec<(String, PathBuf)> {
    let files = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let is_input = |path: &PathBuf| {
        let is_pddl = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pddl"));
        if !is_pddl && !specs::is_spec(path) {
            return false;
        }
        let bytes = existing(path).ok().flatten().unwrap_or_default();
        let text = decode(&bytes);
        if is_pddl {
            return text.to_ascii_lowercase().contains(":domain bots-domain");
        }
        // One that is called a spec is an input even if it has mistakes, so that those are told.
        path.to_string_lossy().to_ascii_lowercase().ends_with("spec.toml")
            || Spec::from_toml(&text).is_ok_and(|it| it.has_content())
    };
    let mut inputs = Vec::from_iter(files.filter(is_input));
    inputs.sort_by_key(|path| (!specs::is_spec(path), path.clone()));
    inputs.into_iter().map(|path| (specs::name_of(&path), path)).collect()
}
