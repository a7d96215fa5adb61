//! Generating a batch: the search for puzzles, then staging and publishing their files.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;

use miette::Result;
use waysmith_bots::{GameSetup, Phrasebook};
use waysmith_files::count;
use waysmith_planner::Limit;
use waysmith_puzzlegen::{
    Batch, BatchDir, BatchEntry, BatchProgress, BatchRequest, BatchSource, Design, MapForm, MapWriter,
    SavedSearch, SearchEnd, Shard, Staged, Staging,
};

use super::args::PuzzleGenArgs;
use super::report;
use crate::console::{self, Status, about};
use crate::output::INPUTS;

pub fn run(
    args: &PuzzleGenArgs,
    source: BatchSource,
    maps: Option<MapWriter>,
    folder: &Path,
) -> Result<Status> {
    let layout = if let BatchSource::Wirings(layout) = source { Some(layout) } else { None };
    let request = args.request(layout)?;
    let noun = if layout.is_some() { "wiring" } else { "maze" };
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    // These would otherwise fail only after the search.
    if let Some(layout) = layout.filter(|_| request.played.is_some()) {
        about(&args.input, GameSetup::new(layout.puzzle(), &Phrasebook::english()))?;
    }
    if let Some(MapWriter::Rewired(map, MapForm::Lmp)) = maps {
        map.lump_name()?;
    }
    let budget = args.puzzle_options.budget(args.time_limit);
    let batch = Batch::new(source, &request, budget.clone());
    let dir = BatchDir::open(folder, &batch, shard, args.force, &INPUTS)?;
    let positions = match batch.positions(shard) {
        Ok(positions) => positions,
        Err(error) => return Ok(report::failure(&request, &error, &BatchProgress::default())),
    };

    let indexed = positions.iter().map(|position| Some((*position, dir.entry(position + 1)?.design())));
    let (designs, progress): (BTreeMap<usize, Design>, _) = match indexed.collect() {
        Some(designs) => {
            console::say(&format!("  its {noun}s are in the folder already"));
            (designs, None)
        }
        None => {
            let progress = match search(&batch, &request, &dir, noun)? {
                ControlFlow::Continue(progress) => progress,
                ControlFlow::Break(status) => return Ok(status),
            };
            let own = progress.found.iter().filter(|found| positions.binary_search(&found.place).is_ok());
            (own.map(|found| (found.place, found.design.clone())).collect(), Some(progress))
        }
    };

    let finds_traps = args.traps || dir.has_traps();
    let staging = Staging {
        dir: &dir,
        batch: &batch,
        budget: &budget,
        writes_plans: args.solutions,
        finds_traps,
        maps,
    };
    let Staged { entries, is_ready, mismatched_maps } = staging
        .run(&designs, |begun| console::show_activity(format!("writing {begun} of {}", designs.len())))?;
    for number in mismatched_maps {
        console::say(&format!("  warning: as a map, puzzle {number} takes another number of steps"));
    }
    if !is_ready {
        if let Some(progress) = progress {
            dir.save_search(&SavedSearch::new(progress, true))?;
        }
        return Ok(stopped(Limit::Time, &format!("with {} of {} ready", entries.len(), designs.len())));
    }
    publish(&dir, folder, &request, entries, finds_traps)
}

/// Finishes the search that the folder has saved, or a new one. If that fails or stops, it says so and breaks.
fn search(
    batch: &Batch,
    request: &BatchRequest,
    dir: &BatchDir,
    noun: &str,
) -> Result<ControlFlow<Status, BatchProgress>> {
    let mut progress = BatchProgress::default();
    if let Some(saved) = dir.saved_search() {
        console::say(&format!("  going on after {} {noun}s", saved.progress.tried()));
        if saved.is_finished {
            return Ok(ControlFlow::Continue(saved.progress));
        }
        progress = saved.progress;
    }
    console::start_progress(1);
    let end = dir.search(batch, &mut progress, |progress| {
        console::show_activity(format!("{} found, {} tried", progress.found.len(), progress.tried()));
    })?;
    if progress.tried() > 0 {
        console::say(&report::acceptance(&progress, noun));
    }
    Ok(match end {
        SearchEnd::Finished => ControlFlow::Continue(progress),
        SearchEnd::Failed(error) => ControlFlow::Break(report::failure(request, &error, &progress)),
        SearchEnd::Stopped(limit) => ControlFlow::Break(stopped(limit, &report::so_far(request, &progress))),
    })
}

fn publish(
    dir: &BatchDir,
    folder: &Path,
    request: &BatchRequest,
    entries: Vec<BatchEntry>,
    has_traps: bool,
) -> Result<Status> {
    let mut lines = report::statistics(&entries, has_traps);
    let written = count(entries.len(), "puzzle");
    let published = dir.publish(entries)?;
    if let Some(aside) = published.aside {
        lines
            .push(format!("  moved maps, and files that someone has made or edited, to {}", aside.display()));
    }
    let rest = if published.puzzles < request.count {
        format!("; its index has {} of {} so far", published.puzzles, request.count)
    } else {
        String::new()
    };
    lines.push(format!("  wrote {written} to {}{rest}", folder.display()));
    console::say(&lines.join("\n"));
    Ok(Status::Done)
}

fn stopped(limit: Limit, how_far: &str) -> Status {
    console::say(&format!("  stopped at the {}, {how_far}; run it again to go on", limit.flag()));
    Status::Undecided
}
