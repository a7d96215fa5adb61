//! `bot-playtest`: simulated bots that solve a puzzle, or that follow a pack.

mod arguments;
mod games;
mod interactive;
mod summary;
mod trips;
mod wirings;

use std::path::Path;
use std::process::ExitCode;

pub(super) use arguments::Arguments;
use arguments::Format;
use clap::Parser;
use games::{Contest, Solution};
use miette::{Result, miette};
use waysmith_bots::Phrasebook;
use waysmith_level::Level;

use crate::author::{MOST_BYTES, in_place};
use crate::console::{self, Status};
use crate::files::{is_level_file, read_text};
use crate::input::Reader;
use crate::loaded_map::LoadedMap;

const USUAL_GAMES: u32 = 100;

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    console::exit_with(run(&Arguments::parse_from(wild::args_os())))
}

fn run(arguments: &Arguments) -> Result<Status> {
    let Some(path) = &arguments.input else {
        return console::print(Phrasebook::ENGLISH).map(|()| Status::Done);
    };
    let (reader, phrasebook) = (Reader::new(&arguments.shared)?, phrasebook(arguments)?);
    crate::input::check_map_option(path, arguments.map.as_deref())?;
    if arguments.interactive.is_none() {
        console::start_progress(1);
    }
    arguments.heat_map.iter().try_for_each(|path| trips::kind_of_picture(path).map(drop))?;
    let problem = arguments.solving.problem(path)?;
    if problem.is_some() && (arguments.embodied || arguments.wants_trips()) {
        return Err(miette!(
            help = "give the map",
            "{}: a problem has no geometry to move in",
            path.display()
        ));
    }
    if let Some(file) = &arguments.wirings {
        return wirings::run(arguments, &reader, path, problem, &phrasebook, file);
    }
    if let Some(task) = problem {
        return play(&Contest::of_puzzle(arguments, path, task.puzzle(), &phrasebook)?, arguments);
    }
    if arguments.graph.is_some() && !is_level_file(path) {
        return trips::run(arguments, &reader.map(path)?, None);
    }
    match level_and_map(arguments, &reader, path)? {
        (level, Some(map)) if is_for_trips(arguments, &level) => trips::run(arguments, &map, Some(&level)),
        (level, map) => {
            crate::summary::omissions(&level).iter().for_each(|line| console::say(line));
            games::on_level(arguments, path, &level, map.as_ref(), &phrasebook, |contest| {
                play(contest, arguments)
            })
        }
    }
}

fn is_for_trips(arguments: &Arguments, level: &Level) -> bool {
    arguments.wants_trips() || (level.goal.is_none() && !arguments.wants_puzzle())
}

/// A level file is enough, unless something is to move in its map.
fn level_and_map(arguments: &Arguments, reader: &Reader, path: &Path) -> Result<(Level, Option<LoadedMap>)> {
    if !is_level_file(path) {
        let map = reader.map(path)?;
        return Ok((map.generate()?.0, Some(map)));
    }
    let (level, map) = reader.level_file(path, arguments.map.as_deref())?;
    let needs_map = arguments.embodied || is_for_trips(arguments, &level);
    let map = needs_map.then(|| reader.map_of_level(path, &level, map.as_deref())).transpose()?;
    Ok((level, map))
}

fn phrasebook(arguments: &Arguments) -> Result<Phrasebook> {
    let Some(path) = &arguments.phrases else { return Ok(Phrasebook::english()) };
    let text = read_text(path, MOST_BYTES)?;
    Phrasebook::from_toml(&text).map_err(|mistake| in_place(path, &text, mistake))
}

fn play(contest: &Contest, arguments: &Arguments) -> Result<Status> {
    if let Some(player) = arguments.interactive {
        return interactive::run(contest, player);
    }
    let needs_plan = arguments.shortest_plan || !arguments.transcript;
    let solution = if needs_plan { contest.solution() } else { Solution::default() };
    if let Some(status) = contest.lack_of_plan(&solution) {
        return Ok(status);
    } else if arguments.transcript {
        return contest.print_transcript(&solution);
    }
    let games =
        contest.games(&arguments.seeds(USUAL_GAMES), solution, !arguments.bots_only && !arguments.embodied);
    match arguments.format {
        Format::Json => console::json(&games.report(arguments.seed, arguments.step_limit as usize)),
        Format::Human => console::answer(&summary::of_games(contest.path, &games, arguments.shortest_plan)),
    }?;
    Ok(games::status_of(&games))
}
