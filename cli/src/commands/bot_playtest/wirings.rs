//! `--wirings`: games of many wirings of one layout.

use std::path::Path;

use miette::{Result, miette};
use rayon::prelude::*;
use waysmith_bots::{GameRunner, Games, WiringReport, WiringsReport};
use waysmith_level::Level;
use waysmith_planner::{Budget, PddlTask, SearchResult};
use waysmith_puzzlegen::{BatchRequest, Wiring, WiringSolver};

use super::games::{Playtest, status_of};
use super::games_report;
use crate::console::{self, Status};
use crate::options::ResultFormat;
use crate::puzzles::{self, WiringInput};
use crate::reader::Reader;

pub fn run(playtest: Playtest, reader: &Reader, problem: Option<PddlTask>, file: &Path) -> Result<Status> {
    let Playtest { args, path, .. } = playtest;
    let input = WiringInput::open(reader, path, problem)?;
    let (layout, rewirable) = input.layout(path, args.puzzle_options.players())?;
    if args.embodied && rewirable.is_none() {
        return Err(miette!(
            help = "give the .vmf or .bsp",
            "{}: bodies need each wiring in a map",
            path.display()
        ));
    }
    let wirings = puzzles::read_wirings(&layout, file)?;
    let seeds = args.seeds(1);

    // One solver, with a batch's state limit, is much quicker at ruling out the many wirings that have no plan.
    let budget = Budget { states: BatchRequest::default().state_limit, ..args.puzzle_options.budget(None) };
    let solver = WiringSolver::new(&layout, budget);
    let may_be_solvable = |wiring: &&Wiring| !matches!(solver.solve(wiring), Ok(SearchResult::Unsolvable(_)));
    let play_games = |runner: &GameRunner, level: Option<&Level>| {
        let reference = playtest.solve(runner, level);
        let seeds = if playtest.report_missing_plan(&reference).is_some() { &[] } else { &seeds[..] };
        Ok(runner.play_all(seeds, &reference, false))
    };
    let play = |wiring: &Wiring| {
        let games = match &rewirable {
            Some(rewirable) if args.embodied => {
                let copy = rewirable.with(wiring)?.to_file();
                let map = reader.load(|loader| loader.load_map(path, copy))?;
                let level = map.generate()?;
                playtest.of_level(&level, Some(&map), |runner| play_games(runner, Some(&level)))?
            }
            _ => playtest.of_puzzle(layout.task(wiring).puzzle(), |runner| play_games(runner, None))?,
        };
        Ok(WiringReport { wiring: layout.format_wiring(wiring), games })
    };
    let played: Vec<WiringReport> =
        wirings.par_iter().filter(may_be_solvable).map(play).collect::<Result<_>>()?;
    let unsolvable = wirings.len() - played.len();
    let report = WiringsReport::new(played, unsolvable);
    match args.format {
        ResultFormat::Json => console::json(&report.report(args.seed, args.step_limit as usize))?,
        ResultFormat::Human => console::answer(&games_report::wirings(file, &report, args.shortest_plan))?,
    }
    let status = |games: &Games| if games.games == 0 { Status::Undecided } else { status_of(games) };
    let mut statuses = report.wirings.iter().map(|played| status(&played.games));
    Ok(statuses.find(|status| *status != Status::Done).unwrap_or(Status::Done))
}
