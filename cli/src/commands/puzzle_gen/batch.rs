//! A batch from its search to its folder.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use miette::Result;
use waysmith_bots::{GameSetup, Phrasebook};
use waysmith_planner::Limit;
use waysmith_puzzlegen::{Batch, BatchProgress, PuzzleLayout, Shard, Wiring};

use super::arguments::Arguments;
use super::files::PuzzleFiles;
use super::report;
use crate::batch_dir::{BatchDir, Search};
use crate::console::{self, Status};
use crate::files::about;
use crate::playable::{Form, Playable};
use crate::summary::count;

const TIME_BETWEEN_SAVES: Duration = Duration::from_secs(1);
/// A large batch's progress is saved less often, so that no more than one part in so many goes into that.
const SEARCHING_PER_SAVING: u32 = 10;

pub fn run(
    arguments: &Arguments,
    layout: &PuzzleLayout,
    maps: Option<(&Playable, Form)>,
    folder: &Path,
) -> Result<Status> {
    let (request, shard) = (arguments.request(), arguments.shard.unwrap_or(Shard::WHOLE));
    if request.played.is_some() {
        about(&arguments.input, GameSetup::new(layout.puzzle(), &Phrasebook::english()))?;
    }
    let budget = arguments.solving.budget(arguments.time_limit);
    let batch = Batch::new(layout, &request, budget.clone());
    let lump = maps.filter(|(_, form)| *form == Form::Lmp).map(|(map, _)| map.lump_name()).transpose()?;
    let dir = BatchDir::open(folder, batch.index(), shard, arguments.force)?;
    let places = match batch.places(shard) {
        Ok(places) => places,
        Err(shortfall) => return Ok(report::shortfall(&request, &shortfall, &BatchProgress::default())),
    };

    let indexed = places.iter().map(|place| Some((*place, dir.contents.entry(place + 1)?.wires.clone())));
    let (wirings, search): (BTreeMap<usize, Wiring>, _) = match indexed.collect() {
        Some(wirings) => {
            console::say("  its wirings are in the folder already");
            (wirings, None)
        }
        None => {
            let search = match find(&batch, &dir, shard)? {
                Ok(search) => search,
                Err(status) => return Ok(status),
            };
            let own = search.progress.found.iter().filter(|it| places.binary_search(&it.place).is_ok());
            (own.map(|it| (it.place, it.wiring.clone())).collect(), Some(search))
        }
    };

    let has_traps = arguments.traps || dir.contents.has_traps();
    let files = PuzzleFiles { arguments, batch: &batch, layout, dir: &dir, maps, lump, has_traps };
    let (entries, is_ready) = files.stage(&wirings, &budget).inspect_err(|_| dir.discard_staged())?;
    if !is_ready {
        search.iter().try_for_each(|search| dir.save(search))?;
        return Ok(stopped(Limit::Time, &format!("with {} of {} ready", entries.len(), wirings.len())));
    }
    let (mut lines, written) = (report::contents(&entries, has_traps), count(entries.len(), "puzzle"));
    let published = dir.publish(entries).inspect_err(|_| dir.discard_staged())?;
    if let Some(aside) = published.aside {
        lines
            .push(format!("  moved maps, and files that someone has made or edited, to {}", aside.display()));
    }
    let rest = match published.puzzles < request.count {
        true => format!("; its index has {} of {} so far", published.puzzles, request.count),
        false => String::new(),
    };
    lines.push(format!("  wrote {written} to {}{rest}", folder.display()));
    console::say(&lines.join("\n"));
    Ok(Status::Done)
}

fn stopped(limit: Limit, how_far: &str) -> Status {
    console::say(&format!("  stopped at the {}, {how_far}; run it again to go on", limit.flag()));
    Status::Undecided
}

/// The inner error has been reported.
fn find(batch: &Batch, dir: &BatchDir, shard: Shard) -> Result<Result<Search, Status>> {
    let (request, saved) = (&dir.head.request, dir.search());
    if let Some(saved) = &saved {
        console::say(&format!("  going on after {} wirings", saved.progress.tried()));
    }
    let mut progress = match saved {
        Some(search) if search.is_finished => return Ok(Ok(search)),
        saved => saved.map(|search| search.progress).unwrap_or_default(),
    };
    let (mut next_save, mut saving) = (Instant::now() + TIME_BETWEEN_SAVES, Ok(()));
    console::start_progress(1);
    let outcome = batch.run(shard, &mut progress, |progress| {
        console::show_activity(format!("{} found, {} tried", progress.found.len(), progress.tried()));
        let start = Instant::now();
        if start >= next_save && saving.is_ok() && !progress.found.is_empty() {
            saving = dir.save(&Search::new(progress.clone(), false));
            next_save = Instant::now() + TIME_BETWEEN_SAVES.max(start.elapsed() * SEARCHING_PER_SAVING);
        }
    });
    saving?;
    if progress.tried() > 0 {
        console::say(&report::tally(request, &progress));
    }
    match outcome {
        Ok(Ok(())) => Ok(Ok(Search::new(progress, true))),
        Ok(Err(shortfall)) => Ok(Err(report::shortfall(request, &shortfall, &progress))),
        Err(limit) => {
            let how_far = report::so_far(request, &progress);
            dir.save(&Search::new(progress, false))?;
            Ok(Err(stopped(limit, &how_far)))
        }
    }
}
