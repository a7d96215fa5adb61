//! `--wirings`: games of many wirings of one layout.

use std::path::Path;

use miette::{Result, miette};
use rayon::prelude::*;
use waysmith_bots::{Games, Phrasebook, WiringReport, WiringsReport};
use waysmith_planner::{PddlTask, SearchResult};
use waysmith_puzzlegen::{Batch, BatchRequest, Wiring};

use super::arguments::{Arguments, Format};
use super::games::{self, Contest};
use super::summary;
use crate::console::{self, Status};
use crate::input::Reader;
use crate::playable;

pub fn run(
    arguments: &Arguments,
    reader: &Reader,
    path: &Path,
    problem: Option<PddlTask>,
    phrasebook: &Phrasebook,
    file: &Path,
) -> Result<Status> {
    let (playable, layout) = playable::layout_of(reader, path, problem, arguments.solving.players())?;
    if arguments.embodied && playable.is_none() {
        return Err(miette!(
            help = "give the .vmf or .bsp",
            "{}: bodies need each wiring in a map",
            path.display()
        ));
    }
    let (wirings, seeds) = (playable::read_wirings(&layout, file)?, arguments.seeds(1));
    // One solver, with a batch's limit of states, is much quicker at telling the many that have no plan.
    let request = BatchRequest::default();
    let batch = Batch::new(&layout, &request, arguments.solving.budget(None));
    let has_hope = |wiring: &&Wiring| !matches!(batch.solve(wiring), Ok(SearchResult::Unsolvable(_)));
    let games_of = |contest: &Contest| {
        let solution = contest.solution();
        let seeds = if contest.lack_of_plan(&solution).is_some() { &[] } else { &seeds[..] };
        Ok(contest.games(seeds, solution, false))
    };
    let play = |wiring: &Wiring| {
        let games = match playable.as_ref().filter(|_| arguments.embodied) {
            Some(playable) => {
                let map = playable.map_with(wiring)?;
                games::on_level(arguments, path, &map.generate()?.0, Some(&map), phrasebook, games_of)
            }
            None => games_of(&Contest::of_puzzle(arguments, path, layout.task(wiring).puzzle(), phrasebook)?),
        };
        Ok(WiringReport { wiring: layout.text(wiring), games: games? })
    };
    let played: Vec<WiringReport> = wirings.par_iter().filter(has_hope).map(play).collect::<Result<_>>()?;
    let unsolvable = wirings.len() - played.len();
    let all = WiringsReport::new(played, unsolvable);
    match arguments.format {
        Format::Json => console::json(&all.report(arguments.seed, arguments.step_limit as usize)),
        Format::Human => console::answer(&summary::of_wirings(file, &all, arguments.shortest_plan)),
    }?;
    let status = |games: &Games| if games.games == 0 { Status::Undecided } else { games::status_of(games) };
    Ok(all.wirings.iter().map(|it| status(&it.games)).find(|it| *it != Status::Done).unwrap_or(Status::Done))
}
