//! `puzzle-gen`: batches of wirings, answers for given ones, and maps that have one.

mod arguments;
mod batch;
mod files;
mod report;

use std::path::Path;
use std::process::ExitCode;

pub(super) use arguments::Arguments;
use clap::Parser;
use miette::{Result, miette};
use rayon::prelude::*;
use waysmith_planner::Limit;
use waysmith_puzzlegen::{Batch, BatchRequest, PuzzleLayout, Wiring};

use crate::author::in_place;
use crate::console::{self, Status};
use crate::input::Reader;
use crate::output;
use crate::playable::{self, Form, Playable};
use crate::summary::count;

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    console::exit_with(run(&Arguments::parse_from(wild::args_os())))
}

fn run(arguments: &Arguments) -> Result<Status> {
    let (reader, path) = (Reader::new(&arguments.shared)?, &arguments.input);
    let (playable, layout) =
        playable::layout_of(&reader, path, arguments.solving.problem(path)?, arguments.solving.players())?;
    let map = || {
        playable.as_ref().ok_or_else(|| {
            miette!(
                help = "give the .vmf or .bsp",
                "{}: a wiring can be written only into a map",
                path.display()
            )
        })
    };
    let output = || {
        arguments
            .output
            .as_deref()
            .ok_or_else(|| miette!(help = "give it with -o", "there is nowhere to write to"))
    };
    if arguments.wirings.is_none() {
        console::say(&report::layout(path, &layout));
    }
    match (&arguments.wirings, &arguments.apply) {
        (Some(file), _) => answer(arguments, &layout, file),
        (_, Some(wiring)) => apply(arguments, &layout, map()?, wiring, output()?),
        _ => batch::run(
            arguments,
            &layout,
            arguments.maps.map(|form| map().map(|map| (map, form))).transpose()?,
            output()?,
        ),
    }
}

/// For wirings that the user gives.
fn lengths(
    arguments: &Arguments,
    layout: &PuzzleLayout,
    wirings: &[Wiring],
) -> Vec<Result<Option<usize>, Limit>> {
    let request =
        BatchRequest { state_limit: arguments.state_limit.unwrap_or(usize::MAX), ..BatchRequest::default() };
    let batch = Batch::new(layout, &request, arguments.solving.budget(arguments.time_limit));
    wirings.par_iter().map(|wiring| Ok(batch.solve(wiring)?.plan().map(|plan| plan.len()))).collect()
}

fn answer(arguments: &Arguments, layout: &PuzzleLayout, file: &Path) -> Result<Status> {
    let lengths = lengths(arguments, layout, &playable::read_wirings(layout, file)?);
    let line = |length: &Result<Option<usize>, Limit>| match length {
        Ok(Some(steps)) => steps.to_string(),
        Ok(None) => "unsolvable".into(),
        Err(_) => "unknown".into(),
    };
    console::answer(&Vec::from_iter(lengths.iter().map(line)))?;
    let Some(limit) = lengths.iter().find_map(|length| length.err()) else { return Ok(Status::Done) };
    let undecided = lengths.iter().filter(|length| length.is_err()).count();
    console::say(&format!("{} unknown; raise the {}", count(undecided, "wiring"), limit.flag()));
    Ok(Status::Undecided)
}

fn apply(
    arguments: &Arguments,
    layout: &PuzzleLayout,
    map: &Playable,
    text: &str,
    path: &Path,
) -> Result<Status> {
    let wirings = layout.read(text).map_err(|mistake| in_place(Path::new("--apply"), text, mistake))?;
    let [wiring] = wirings.as_slice() else {
        return Err(miette!(
            help = "give one, as in a batch's index",
            "--apply has {}",
            count(wirings.len(), "wiring")
        ));
    };
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let mut lines = Vec::new();
    let form = if extension == "lmp" {
        let (name, own) = (map.lump_name()?, path.file_name().unwrap_or_default());
        let is_read = own.eq_ignore_ascii_case(&name) || path.is_file();
        lines.extend(
            (!is_read).then(|| format!("  warning: the game reads it only as {name}, beside the map")),
        );
        Form::Lmp
    } else if extension == map.extension() {
        Form::Copy
    } else {
        let help = if map.extension() == "bsp" { "end it in .bsp or .lmp" } else { "end it in .vmf" };
        return Err(miette!(help = help, "{}: this is not what a copy of the map is called", path.display()));
    };
    let steps = map.read_back(wiring, &arguments.solving.budget(arguments.time_limit))?;
    let files = map.files(wiring, form, path)?;
    // A lump beside the map has been read with it, and replacing that is how the map gets another wiring.
    let outputs = Vec::from_iter(files.iter().map(|(path, bytes)| {
        let output = output::to(path, arguments.force);
        (if form == Form::Lmp { output.updated_in_place() } else { output }, bytes)
    }));
    outputs.iter().try_for_each(|(output, bytes)| output.check(Some(bytes)).map(drop))?;
    outputs.iter().try_for_each(|(output, bytes)| output::write(*output, bytes))?;
    lines.extend(files.iter().map(|(path, _)| format!("  wrote {}", path.display())));
    let verdict = match steps {
        Ok(Some(steps)) => format!("the shortest plan has {}", count(steps, "step")),
        Ok(None) => "it is unsolvable".into(),
        Err(limit) => format!("whether it is solvable is unknown at the {}", limit.flag()),
    };
    console::say(&format!("  read back with this wiring, {verdict}\n{}", lines.join("\n")));
    Ok(if steps.is_ok() { Status::Done } else { Status::Undecided })
}
