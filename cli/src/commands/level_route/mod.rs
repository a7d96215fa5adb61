//! `level-route`: a route between two places, or the lanes of a team map.

mod args;
mod replay;
mod report;

use std::process::ExitCode;

pub(super) use args::LevelRouteArgs;
use args::Search;
use clap::Parser;
use miette::{Result, miette};
use waysmith_api::{Error, Level, LoadedMap};
use waysmith_files::InputError;
use waysmith_navgen::route::{self, LaneFinder, LaneSearch, LanesReport, Moves};
use waysmith_view::{Overlay, PictureOptions};

use crate::console::{self, Status};
use crate::options::ResultFormat;
use crate::picture::{self, PictureFormat};
use crate::reader::Reader;

const PICTURE_SIZE: u32 = 1600;

pub fn main() -> ExitCode {
    console::exit(run(&LevelRouteArgs::parse_from(wild::args_os())))
}

fn run(args: &LevelRouteArgs) -> Result<Status> {
    args.output.as_deref().map(PictureFormat::required_of).transpose()?;
    let reader = Reader::new(&args.map_options)?;
    console::start_progress(1);
    let input = reader.map_or_level(&args.input)?;
    if let Some(path) = &args.replay {
        return replay::run(&reader.map_of(input)?.0, path);
    }
    let lane_search = match (args.search, args.lanes) {
        (Some(Search::Ants), _) => LaneSearch::Ants,
        (Some(Search::Penalties), _) | (None, true) => LaneSearch::Penalties,
        (Some(Search::Graph | Search::Actions), true) => {
            return Err(miette!(
                help = "choose --search penalties or ants",
                "this search finds one route, and no lanes"
            ));
        }
        (_, false) => return one_route(args, reader.map_of(input)?),
    };
    lanes(args, reader.map_and_level(input)?, lane_search)
}

fn in_map<T>(map: &LoadedMap, result: Result<T, InputError>) -> Result<T> {
    Ok(result.map_err(|error| Error::Place { path: map.path().into(), error })?)
}

fn one_route(args: &LevelRouteArgs, (map, level): (LoadedMap, Option<Level>)) -> Result<Status> {
    let (Some(from), Some(to)) = (&args.from, &args.to) else {
        return Err(miette!(help = "give --from and --to, or --lanes", "a route needs two ends"));
    };
    let moves = if args.search == Some(Search::Actions) { Moves::Skilled } else { Moves::Plain };
    let route = in_map(&map, route::find_route(map.input(), &map.map_world()?, from, to, moves))?;
    match args.format {
        ResultFormat::Human => {
            console::answer(&report::route(&format!("{}: {from} to {to}", map.name()), &route, moves))?
        }
        ResultFormat::Json => console::json(&route)?,
    }
    let status = if route.found { Status::Done } else { Status::Undecided };
    if args.output.is_some() {
        let faults = Vec::from_iter(route.nearest.map(|feet| (feet, "the search got this far".into())));
        draw(
            args,
            &level.map_or_else(|| map.generate(), Ok)?,
            Overlay { route: Some(route), faults, ..Overlay::NONE },
        )?;
    }
    Ok(status)
}

fn lanes(args: &LevelRouteArgs, (map, level): (LoadedMap, Level), search: LaneSearch) -> Result<Status> {
    let (map_world, finder) = (map.map_world()?, LaneFinder::new(&level, search));
    let lanes = match args.from.as_ref().zip(args.to.as_ref()) {
        Some((from, to)) => {
            let [from, to] =
                [from, to].map(|place| in_map(&map, route::waypoint_at(&map_world, &level, place)));
            from?.zip(to?).map(|(from, to)| finder.between(from, to)).unwrap_or_default()
        }
        None if level.mode.objectives.is_empty() => finder.between_spawns(),
        None => finder.to_objectives(),
    };
    let lanes = LanesReport::new(&map_world, &level, &lanes);
    match args.format {
        ResultFormat::Human => console::answer(&report::lanes(&level, &lanes))?,
        ResultFormat::Json => console::json(&lanes)?,
    }
    let status = if lanes.lanes.is_empty() { Status::Undecided } else { Status::Done };
    draw(args, &level, Overlay { lanes: Some(lanes), ..Overlay::NONE })?;
    Ok(status)
}

fn draw(args: &LevelRouteArgs, level: &Level, overlay: Overlay) -> Result<()> {
    let Some(path) = &args.output else { return Ok(()) };
    let options = PictureOptions { heights: f32::MIN..=f32::MAX, size: PICTURE_SIZE, overlay };
    picture::write(path, waysmith_view::svg(level, &options), args.force)
}
