//! `--replay`: plays the inputs of a saved route again.

use std::path::Path;

use miette::{Result, miette};
use serde::Deserialize;
use waysmith_api::{LoadedMap, Vec3};
use waysmith_level::coordinates;
use waysmith_navgen::route::RouteModifiers;
use waysmith_sim::InputRun;

use crate::console::{self, Status};
use crate::output::INPUTS;

const MAX_BYTES: u64 = 16 << 20;
/// About four hours of play.
const MAX_TICKS: u64 = 1_000_000;
/// The saved end is rounded.
const TOLERANCE: f32 = 2.0;

#[derive(Deserialize)]
struct SavedRoute {
    legs: Vec<SavedLeg>,
}

#[derive(Deserialize)]
struct SavedLeg {
    to: Vec3,
    run: Option<InputRun>,
}

pub fn run(map: &LoadedMap, path: &Path) -> Result<Status> {
    let help = "give what level-route --search actions --format json has printed";
    let fault = |what: String| miette!(help = help, "{}: {what}", path.display());
    let saved: SavedRoute = serde_json::from_str(&INPUTS.read_text(path, MAX_BYTES)?)
        .map_err(|error| fault(error.to_string()))?;
    let runs = Vec::from_iter(saved.legs.into_iter().filter_map(|leg| Some((leg.run?, leg.to))));
    let ticks: u64 = runs.iter().flat_map(|(run, _)| &run.inputs).map(|input| u64::from(input.ticks)).sum();
    if !(1..=MAX_TICKS).contains(&ticks) || !runs.iter().all(|(run, _)| run.is_playable()) {
        return Err(fault(format!(
            "it must have inputs for 1 to {MAX_TICKS} ticks, with numbers of a map's size"
        )));
    }
    let map_world = map.map_world()?;
    let (world, mut status, mut lines) = (map_world.world_at_start(), Status::Done, Vec::new());
    let modifiers = RouteModifiers::new(map.input(), &map_world);
    for (mut run, saved_end) in runs {
        run.modifiers = modifiers.nearest_possible(run.start, run.modifiers);
        let end = run.play(&world).last().map_or(run.start, |player| player.position);
        let mut line = format!("from {}, the inputs lead to {}", coordinates(run.start), coordinates(end));
        if end.distance(saved_end) > TOLERANCE {
            line += &format!(", and no longer to {}", coordinates(saved_end));
            status = Status::No;
        }
        lines.push(line);
    }
    console::answer(&lines)?;
    Ok(status)
}
