//! Finding a batch, and writing it.

use std::path::Path;
use std::time::{Duration, Instant};

use miette::{Result, miette};
use rayon::prelude::*;
use waysmith_play::{Phrasebook, Setting};
use waysmith_puzzle::{Batch, Entry, Layout, Progress, Puzzle, Shard, Task, Wiring};

use super::arguments::Arguments;
use super::report;
use crate::console::{self, Status};
use crate::files::about;
use crate::output;
use crate::playable::{self, Form, Playable};
use crate::puzzles::{self, flag_of};
use crate::shelf::Shelf;
use crate::summary::count;

const TIME_BETWEEN_SAVES: Duration = Duration::from_secs(1);

pub fn run(
    arguments: &Arguments,
    layout: &Layout,
    maps: Option<(&Playable, Form)>,
    folder: &Path,
) -> Result<Status> {
    let (request, shard) = (arguments.request(), arguments.shard.unwrap_or(Shard::WHOLE));
    let phrasebook = Phrasebook::english();
    request
        .played
        .map(|_| about(&arguments.input, Setting::new(layout.puzzle(), &phrasebook)))
        .transpose()?;
    let playtester = |puzzle: &Puzzle, games| waysmith_play::played(puzzle, &phrasebook, games);
    let batch = Batch::new(layout, &request, arguments.solving.budget(arguments.time_limit))
        .with_playtester(&playtester);
    let shelf = Shelf { folder, head: batch.index(), shard };
    let lump = maps.filter(|(_, form)| *form == Form::Lmp).map(|(map, _)| map.lump_name()).transpose()?;
    let stock = shelf.stock(arguments.force)?;
    puzzles::is_ours(&folder.join("domain.pddl"), arguments.force)?;

    let places = match batch.places(shard) {
        Ok(places) => places,
        Err(shortfall) => return Ok(report::shortfall(&request, &shortfall, &Progress::default())),
    };
    let stocked =
        places.iter().map(|place| stock.get(&(place + 1)).map(|entry| (*place, entry.wires.clone())));
    let wirings: Vec<(usize, Wiring)> = match stocked.collect() {
        Some(wirings) => {
            console::say("  its wirings are in the folder already");
            wirings
        }
        None => match find(&batch, &shelf)? {
            Ok(progress) => progress
                .found
                .into_iter()
                .filter(|it| places.binary_search(&it.place).is_ok())
                .map(|it| (it.place, it.wiring))
                .collect(),
            Err(status) => return Ok(status),
        },
    };
    if let Some(aside) = shelf.clear_others()? {
        console::say(&format!("  moved the old batch's maps and edited files to {}", aside.display()));
    }
    let has_traps = arguments.traps || stock.values().any(|entry| entry.has_trap.is_some());
    let writer = Writer { arguments, folder, maps, lump };
    let entries = wirings.par_iter().map(|(place, wiring)| {
        let limited = |limit| {
            miette!(
                help = format!("raise the {}", flag_of(limit)),
                "puzzle {} cannot be solved again",
                place + 1
            )
        };
        let (entry, task) = batch.entry(*place, wiring, has_traps).map_err(limited)?;
        writer.write(&entry, &task).map(|()| (entry, task.misfit().is_none()))
    });
    let (mut entries, are_classic): (Vec<Entry>, Vec<bool>) =
        entries.collect::<Result<Vec<_>>>()?.into_iter().unzip();
    if let Some(classic) = are_classic.iter().position(|is_classic| *is_classic) {
        output::write(
            &folder.join("domain.pddl"),
            &puzzles::marked(&layout.task(&entries[classic].wires).domain()),
        )?;
    }
    entries.sort_by_key(|entry| entry.number);
    let (summary, written) = (report::contents(&entries, has_traps), count(entries.len(), "puzzle"));
    let indexed = shelf.enter(entries)?;
    let rest = if indexed < request.count {
        format!("; its index has {indexed} of {} so far", request.count)
    } else {
        String::new()
    };
    console::say(
        &[summary, vec![format!("  wrote {written} to {}{rest}", folder.display())]].concat().join("\n"),
    );
    Ok(Status::Done)
}

/// The inner error has been reported.
fn find(batch: &Batch, shelf: &Shelf) -> Result<Result<Progress, Status>> {
    let (request, saved) = (&shelf.head.request, shelf.progress());
    saved.iter().for_each(|saved| console::say(&format!("  going on after {} wirings", saved.tried())));
    let (mut progress, mut saved_at, mut saving) = (saved.unwrap_or_default(), Instant::now(), Ok(()));
    console::start_progress(1);
    let outcome = batch.run(shelf.shard, &mut progress, |progress| {
        console::show_activity(format!("{} found, {} tried", progress.found.len(), progress.tried()));
        if saved_at.elapsed() >= TIME_BETWEEN_SAVES && saving.is_ok() && !progress.found.is_empty() {
            (saving, saved_at) = (shelf.save(progress), Instant::now());
        }
    });
    saving?;
    if progress.tried() > 0 {
        console::say(&report::tally(request, &progress));
    }
    match outcome {
        Ok(Ok(())) => Ok(Ok(progress)),
        Ok(Err(shortfall)) => Ok(Err(report::shortfall(request, &shortfall, &progress))),
        Err(limit) => {
            shelf.save(&progress)?;
            console::say(&format!(
                "  stopped at the {}, {}; run it again to go on",
                flag_of(limit),
                report::so_far(request, &progress)
            ));
            Ok(Err(Status::Undecided))
        }
    }
}

struct Writer<'a> {
    arguments: &'a Arguments,
    folder: &'a Path,
    maps: Option<(&'a Playable<'a>, Form)>,
    lump: Option<String>,
}

impl Writer<'_> {
    fn write(&self, entry: &Entry, task: &Task) -> Result<()> {
        let (folder, force) = (self.folder, self.arguments.force);
        let own_domain = task.misfit().map(|_| (&entry.domain, task.domain()));
        for (name, text) in own_domain.into_iter().chain([(&entry.problem, task.problem())]) {
            puzzles::is_ours(&folder.join(name), force)?;
            output::write(&folder.join(name), &puzzles::marked(&text))?;
        }
        if let Some(plan) = entry.plan.as_ref().filter(|_| self.arguments.solutions) {
            output::write(&folder.join(format!("{}.plan.txt", entry.stem())), &puzzles::plan_bytes(plan))?;
        }
        let Some((map, form)) = self.maps else { return Ok(()) };
        if map.read_back(&entry.wires, &self.arguments.solving.budget(None))? != Ok(entry.steps) {
            console::say(&format!(
                "  warning: as a map, puzzle {} takes another number of steps",
                entry.number
            ));
        }
        let path = match &self.lump {
            Some(name) => folder.join(entry.stem()).join(name),
            None => folder.join(entry.stem()).with_extension(map.extension()),
        };
        playable::write_all(&map.files(&entry.wires, form, &path)?, force)
    }
}
