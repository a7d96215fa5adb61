//! `puzzle-gen`: generates batches of wirings, solves given ones, and writes one into a map.

mod args;
mod batch;
mod report;

use std::path::Path;
use std::process::ExitCode;

pub(super) use args::PuzzleGenArgs;
use clap::Parser;
use miette::{Result, miette};
use rayon::prelude::*;
use waysmith_api::LoadOptions;
use waysmith_files::count;
use waysmith_planner::Limit;
use waysmith_puzzlegen::{Batch, BatchRequest, MapForm, PuzzleLayout, RewirableMap};

use crate::console::{self, Status};
use crate::output;
use crate::puzzles::{self, WiringInput};
use crate::reader::Reader;

pub fn main() -> ExitCode {
    console::exit(run(&PuzzleGenArgs::parse_from(wild::args_os())))
}

fn run(args: &PuzzleGenArgs) -> Result<Status> {
    let reader = Reader::with(&args.map_options, LoadOptions { keeps_file: true, ..LoadOptions::default() })?;
    let path = &args.input;
    let input = WiringInput::open(&reader, path, args.puzzle_options.read_problem(path)?)?;
    let (layout, map) = input.layout(path, args.puzzle_options.players())?;
    if let Some(file) = &args.wirings {
        return solve_wirings(args, &layout, file);
    }
    console::say(&report::layout(path, &layout));
    let Some(output) = &args.output else {
        return Err(miette!(help = "give it with -o", "there is nowhere to write to"));
    };
    let map = map.as_ref().ok_or_else(|| {
        miette!(help = "give the .vmf or .bsp", "{}: a wiring can be written only into a map", path.display())
    });
    match (&args.apply, args.maps) {
        (Some(wiring), _) => apply(args, &layout, map?, wiring, output),
        (None, Some(form)) => batch::run(args, &layout, Some((map?, form.into())), output),
        (None, None) => batch::run(args, &layout, None, output),
    }
}

/// `--wirings`.
fn solve_wirings(args: &PuzzleGenArgs, layout: &PuzzleLayout, file: &Path) -> Result<Status> {
    let wirings = puzzles::read_wirings(layout, file)?;
    let request =
        BatchRequest { state_limit: args.state_limit.unwrap_or(usize::MAX), ..BatchRequest::default() };
    let batch = Batch::new(layout, &request, args.puzzle_options.budget(args.time_limit));
    let lengths: Vec<Result<Option<usize>, Limit>> =
        wirings.par_iter().map(|wiring| Ok(batch.solve(wiring)?.plan().map(|plan| plan.len()))).collect();
    let lines = lengths.iter().map(|length| match length {
        Ok(Some(steps)) => steps.to_string(),
        Ok(None) => "unsolvable".into(),
        Err(_) => "unknown".into(),
    });
    console::answer(&Vec::from_iter(lines))?;
    let limits = Vec::from_iter(lengths.iter().filter_map(|length| length.err()));
    let Some(limit) = limits.first() else { return Ok(Status::Done) };
    console::say(&format!("{} unknown; raise the {}", count(limits.len(), "wiring"), limit.flag()));
    Ok(Status::Undecided)
}

/// `--apply`.
fn apply(
    args: &PuzzleGenArgs,
    layout: &PuzzleLayout,
    map: &RewirableMap,
    text: &str,
    path: &Path,
) -> Result<Status> {
    let wirings = layout.parse_wirings(text).map_err(|error| error.in_file(Path::new("--apply"), text))?;
    let [wiring] = wirings.as_slice() else {
        let help = "give one, as in a batch's index";
        return Err(miette!(help = help, "--apply has {}", count(wirings.len(), "wiring")));
    };
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let mut lines = Vec::new();
    let form = if extension == "lmp" {
        let name = map.lump_name()?;
        if !path.file_name().unwrap_or_default().eq_ignore_ascii_case(&name) && !path.is_file() {
            lines.push(format!("  warning: the game reads it only as {name}, beside the map"));
        }
        MapForm::Lmp
    } else if extension == map.extension() {
        MapForm::Copy
    } else {
        let help = if map.extension() == "bsp" { "end it in .bsp or .lmp" } else { "end it in .vmf" };
        return Err(miette!(help = help, "{}: this is not what a copy of the map is called", path.display()));
    };

    let rewired = map.with(wiring)?;
    let steps = rewired.read_back(&args.puzzle_options.budget(args.time_limit))?;
    let files = rewired.files(form, path)?;
    // A lump beside the map was read as an input, but replacing it is how the map gets another wiring.
    let output_to = |path| {
        let output = output::to(path, args.force);
        if form == MapForm::Lmp { output.updated_in_place() } else { output }
    };
    for (path, bytes) in &files {
        output_to(path).check(Some(bytes))?;
    }
    for (path, bytes) in &files {
        output::write(output_to(path), bytes)?;
        lines.push(format!("  wrote {}", path.display()));
    }
    let verdict = match steps {
        Ok(Some(steps)) => format!("the shortest plan has {}", count(steps, "step")),
        Ok(None) => "it is unsolvable".into(),
        Err(limit) => format!("whether it is solvable is unknown at the {}", limit.flag()),
    };
    console::say(&format!("  read back with this wiring, {verdict}\n{}", lines.join("\n")));
    Ok(if steps.is_ok() { Status::Done } else { Status::Undecided })
}
