//! `--apply`: writing one wiring into a copy of a map or a spec.

use std::path::{Path, PathBuf};

use miette::{Result, miette};
use waysmith_files::count;
use waysmith_planner::{Limit, Solver};
use waysmith_puzzle::ExtractOptions;
use waysmith_puzzlegen::{MapForm, PuzzleLayout, RewirableMap, RewirableSpec, SpecMap, Wiring};

use super::args::PuzzleGenArgs;
use crate::console::{self, Status};
use crate::{output, specs};

pub fn parse(layout: &PuzzleLayout, text: &str) -> Result<Wiring> {
    let mut wirings =
        layout.parse_wirings(text).map_err(|error| error.in_file(Path::new("--apply"), text))?;
    if wirings.len() != 1 {
        let help = "give one, as in a batch's index";
        return Err(miette!(help = help, "--apply has {}", count(wirings.len(), "wiring")));
    }
    Ok(wirings.remove(0))
}

pub fn to_spec(args: &PuzzleGenArgs, spec: &RewirableSpec, wiring: &Wiring, path: &Path) -> Result<Status> {
    let rewired = spec.with(wiring);
    let map = SpecMap::build(&rewired)?;
    let files = if specs::is_spec(path) {
        vec![(path.into(), rewired.to_toml().into_bytes())]
    } else if waysmith_map::is_vmf(path) {
        map.map_files(path)
    } else {
        let help = "end it in .toml or .vmf";
        return Err(miette!(help = help, "{}: this is not what a spec or its map is called", path.display()));
    };
    let options = ExtractOptions { players: args.puzzle_options.players(), ..ExtractOptions::default() };
    let plan = Solver::new(map.task("spec", options)?.puzzle())
        .shortest_plan(&args.puzzle_options.budget(args.time_limit));
    write(args, &files, MapForm::Copy, plan.map(|result| result.plan().map(|plan| plan.len())), Vec::new())
}

pub fn to_map(args: &PuzzleGenArgs, map: &RewirableMap, wiring: &Wiring, path: &Path) -> Result<Status> {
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
    write(args, &rewired.files(form, path)?, form, steps, lines)
}

/// `steps` is the length of the shortest plan, and `lines` has the warnings so far.
fn write(
    args: &PuzzleGenArgs,
    files: &[(PathBuf, Vec<u8>)],
    form: MapForm,
    steps: Result<Option<usize>, Limit>,
    mut lines: Vec<String>,
) -> Result<Status> {
    // A lump beside the map was read as an input, but replacing it is how the map gets another wiring.
    let output_to = |path| {
        let output = output::to(path, args.force);
        if form == MapForm::Lmp { output.updated_in_place() } else { output }
    };
    for (path, bytes) in files {
        output_to(path).check(Some(bytes))?;
    }
    for (path, bytes) in files {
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
