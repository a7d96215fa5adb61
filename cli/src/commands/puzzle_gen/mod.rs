//! `puzzle-gen`: generates batches of wirings or mazes, solves given wirings, and writes one into a map or a spec.

mod apply;
mod args;
mod batch;
mod report;

use std::path::Path;
use std::process::ExitCode;

use args::MapFormChoice;
pub(super) use args::PuzzleGenArgs;
use clap::Parser;
use miette::{Result, miette};
use rayon::prelude::*;
use waysmith_api::LoadOptions;
use waysmith_files::count;
use waysmith_planner::{Budget, Limit};
use waysmith_puzzle::ExtractOptions;
use waysmith_puzzlegen::{BatchSource, MapWriter, MazeSource, PuzzleLayout, RewirableSpec, WiringSolver};

use crate::console::{self, Status, about};
use crate::puzzles::{self, WiringInput};
use crate::reader::Reader;
use crate::specs::{self, SpecFile};

pub fn main() -> ExitCode {
    console::exit(run(&PuzzleGenArgs::parse_from(wild::args_os())))
}

fn run(args: &PuzzleGenArgs) -> Result<Status> {
    let reader = Reader::with(&args.map_options, LoadOptions { keeps_file: true, ..LoadOptions::default() })?;
    let path = &args.input;
    if specs::is_spec(path) {
        args.map_options.refuse_for_spec(path)?;
        return run_on_spec(args, SpecFile::read(path)?);
    }
    let input = WiringInput::open(&reader, path, args.puzzle_options.read_problem(path)?)?;
    let (layout, map) = input.layout(path, args.puzzle_options.players())?;
    if let Some(file) = &args.wirings {
        return solve_wirings(args, &layout, file);
    }
    console::say(&report::layout(path, &layout));
    let map = map.as_ref().ok_or_else(|| {
        miette!(help = "give the .vmf or .bsp", "{}: a wiring can be written only into a map", path.display())
    });
    let source = BatchSource::Wirings(&layout);
    match (&args.apply, args.maps) {
        (Some(text), _) => apply::to_map(args, map?, &apply::parse(&layout, text)?, output(args)?),
        (None, Some(form)) => {
            batch::run(args, source, Some(MapWriter::Rewired(map?, form.into())), output(args)?)
        }
        (None, None) => batch::run(args, source, None, output(args)?),
    }
}

fn output(args: &PuzzleGenArgs) -> Result<&Path> {
    args.output.as_deref().ok_or_else(|| miette!(help = "give it with -o", "there is nowhere to write to"))
}

fn run_on_spec(args: &PuzzleGenArgs, file: SpecFile) -> Result<Status> {
    let name = args.input.display();
    if matches!(args.maps, Some(MapFormChoice::Lmp)) {
        return Err(miette!(help = "give --maps copy, or the compiled map", "{name}: a spec has no lumps"));
    }
    if let Some(mazes) = MazeSource::new(&file.spec).map_err(|error| file.located(error))? {
        if let Some(option) = args.option_for_wirings() {
            let help =
                "leave it out, or write one maze out with `level-build SPEC.toml -o NEW.toml` and give that";
            return Err(miette!(
                help = help,
                "{name}: {option} is for one layout, and a `[maze]` gives many"
            ));
        }
        console::say(&format!("{name}: mazes of {}", count(mazes.rooms(), "room")));
        return batch::run(
            args,
            BatchSource::Mazes(&mazes),
            args.maps.map(|_| MapWriter::Mazes),
            output(args)?,
        );
    }
    // Its doors need no button yet, so the build's warnings are left out.
    waysmith_mapgen::build(&file.spec).map_err(|error| file.located(error))?;
    if file.spec.goal.is_none() {
        return Err(miette!(
            help = "name a room in `goal`; see docs/specs.md",
            "{name}: the spec has no goal"
        ));
    }
    let options = ExtractOptions { players: args.puzzle_options.players(), ..ExtractOptions::default() };
    let (spec, layout) =
        about(&args.input, RewirableSpec::new(file.spec, &specs::name_of(&args.input), options))?;
    if let Some(file) = &args.wirings {
        return solve_wirings(args, &layout, file);
    }
    console::say(&report::layout(&args.input, &layout));
    match &args.apply {
        Some(text) => apply::to_spec(args, &spec, &apply::parse(&layout, text)?, output(args)?),
        None => batch::run(
            args,
            BatchSource::Wirings(&layout),
            args.maps.map(|_| MapWriter::Rebuilt(&spec)),
            output(args)?,
        ),
    }
}

/// `--wirings`.
fn solve_wirings(args: &PuzzleGenArgs, layout: &PuzzleLayout, file: &Path) -> Result<Status> {
    let wirings = puzzles::read_wirings(layout, file)?;
    let budget = Budget {
        states: args.state_limit.unwrap_or(usize::MAX),
        ..args.puzzle_options.budget(args.time_limit)
    };
    let solver = WiringSolver::new(layout, budget);
    let lengths: Vec<Result<Option<usize>, Limit>> =
        wirings.par_iter().map(|wiring| Ok(solver.solve(wiring)?.plan().map(|plan| plan.len()))).collect();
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
