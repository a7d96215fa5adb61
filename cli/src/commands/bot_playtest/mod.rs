//! `bot-playtest`: lets simulated bots play `games` of a level's puzzle, or make `trips` along a pack. `rotation` sums
//! up the trips on many maps.

mod args;
mod games;
mod games_report;
mod interactive;
mod rotation;
mod trips;
mod trips_report;
mod wirings;

use std::process::ExitCode;

pub(super) use args::BotPlaytestArgs;
use clap::Parser;
use games::Playtest;
use miette::{Result, miette};
use waysmith_api::LoadOptions;
use waysmith_api::paths::is_level_file;
use waysmith_bots::Phrasebook;

use crate::console::{self, Status};
use crate::output::INPUTS;
use crate::reader::{self, Reader};
use crate::summary;

const MAX_PHRASES_BYTES: u64 = 1 << 20;

pub fn main() -> ExitCode {
    console::exit(run(&BotPlaytestArgs::parse_from(wild::args_os())))
}

fn run(args: &BotPlaytestArgs) -> Result<Status> {
    let path = match &args.inputs[..] {
        [] => return console::print(Phrasebook::ENGLISH).map(|()| Status::Done),
        [path] if !path.is_dir() && args.mapcycle.is_none() => path,
        _ => return rotation::run(args),
    };
    let options = LoadOptions { keeps_file: args.wirings.is_some(), ..LoadOptions::default() };
    let reader = Reader::with(&args.map_options, options)?;
    let phrasebook = read_phrasebook(args)?;
    reader::check_map_option(args.map.as_deref(), path)?;
    if args.interactive.is_none() {
        console::start_progress(1);
    }
    if let Some(heat_map) = &args.heat_map {
        crate::picture::PictureFormat::required_of(heat_map)?;
    }
    let problem = args.puzzle_options.read_problem(path)?;
    if problem.is_some() && (args.embodied || args.wants_trips()) {
        return Err(miette!(
            help = "give the map",
            "{}: a problem has no geometry to move in",
            path.display()
        ));
    }

    let playtest = Playtest { args, path, phrasebook: &phrasebook };
    if let Some(file) = &args.wirings {
        return wirings::run(playtest, &reader, problem, file);
    }
    if let Some(task) = problem {
        return playtest.of_puzzle(task.puzzle(), |runner| playtest.play(runner, None));
    }

    // A level file is enough, unless something is to move in its map.
    let (level, map) = if is_level_file(path) {
        let file = reader.level(path, args.map.as_deref())?;
        let needs_map = args.embodied || args.makes_trips(&file.level);
        let map = if needs_map { Some(reader.load(|loader| loader.open_map_of(&file))?) } else { None };
        (file.level, map)
    } else {
        let map = reader.map(path)?;

        (map.generate()?, Some(map))
    };
    if let Some(map) = &map
        && args.makes_trips(&level)
    {
        return trips::run(args, &reader, map, &level);
    }
    for line in summary::omissions(&level) {
        console::say(&line);
    }
    playtest.of_level(&level, map.as_ref(), |runner| playtest.play(runner, Some(&level)))
}

fn read_phrasebook(args: &BotPlaytestArgs) -> Result<Phrasebook> {
    let Some(path) = &args.phrases else { return Ok(Phrasebook::english()) };
    let text = INPUTS.read_text(path, MAX_PHRASES_BYTES)?;
    Ok(Phrasebook::from_toml(&text).map_err(|error| error.in_file(path, &text))?)
}
