//! Writing each puzzle's problem, plan and map to the staging folder.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use waysmith_files::Stamp;
use waysmith_planner::{Budget, PddlTask};

use super::batch_dir::BatchDir;
use super::contents::{map_listing, plan_text};
use super::error::{BatchDirError, Result};
use super::map_writer::MapWriter;
use super::names::{SHARED_DOMAIN, plan_file};
use crate::batch::{Batch, BatchEntry, Design};

/// Publishing cannot be interrupted, so a run that has less time left leaves it to the next.
const TIME_TO_PUBLISH_A_PUZZLE: Duration = Duration::from_micros(100);

/// Which files a batch's puzzles get.
pub struct Staging<'a> {
    pub dir: &'a BatchDir<'a>,
    pub batch: &'a Batch<'a>,
    pub budget: &'a Budget,
    pub writes_plans: bool,
    pub finds_traps: bool,
    pub maps: Option<MapWriter<'a>>,
}

pub struct Staged {
    /// In the order of their numbers.
    pub entries: Vec<BatchEntry>,
    /// All puzzles are staged, and there is time left to [publish](BatchDir::publish) them.
    pub is_ready: bool,
    /// The numbers of the puzzles whose maps, read back, take another number of steps.
    pub mismatched_maps: Vec<usize>,
}

impl Staging<'_> {
    /// Stages the puzzles that earlier runs have not, until the budget's deadline. `designs` are keyed by
    /// their positions in the batch, which count from 0. `on_progress` gets the count of puzzles that have
    /// been begun.
    pub fn run(
        &self,
        designs: &BTreeMap<usize, Design>,
        on_progress: impl Fn(usize) + Sync,
    ) -> Result<Staged> {
        self.stage_all(designs, on_progress).inspect_err(|_| self.dir.discard_staged())
    }

    fn stage_all(
        &self,
        designs: &BTreeMap<usize, Design>,
        on_progress: impl Fn(usize) + Sync,
    ) -> Result<Staged> {
        let maps = self.maps.map(MapWriter::fingerprint);
        let (log, mut entries) =
            self.dir.open_log(&format!("{:?}", (self.writes_plans, self.finds_traps, maps)))?;
        entries.retain(|number, entry| designs.get(&(number - 1)).is_some_and(|design| entry.is_of(design)));

        let rest =
            Vec::from_iter(designs.iter().filter(|(position, _)| !entries.contains_key(&(*position + 1))));
        let begun = AtomicUsize::new(0);
        let stage = |(position, design): &(&usize, &Design)| {
            // Each run stages at least one puzzle, however late it is.
            let earlier = begun.fetch_add(1, Ordering::Relaxed);
            if earlier > 0 && self.budget.check_time_and_work().is_err() {
                return Ok(None);
            }
            on_progress(entries.len() + earlier + 1);
            let mut entry = self.stage_task(**position, design)?;
            let is_map_alike = self.stage_map(&mut entry, design)?;
            log.add(&entry)?;
            Ok(Some((entry, is_map_alike)))
        };
        let new = rest.par_iter().map(stage).collect::<Result<Vec<_>>>()?;
        let mut mismatched_maps = Vec::new();
        for (entry, is_map_alike) in new.into_iter().flatten() {
            if !is_map_alike {
                mismatched_maps.push(entry.number);
            }
            entries.insert(entry.number, entry);
        }

        let published = Instant::now() + TIME_TO_PUBLISH_A_PUZZLE * designs.len() as u32;
        let has_time = self.budget.deadline.is_none_or(|deadline| published < deadline);
        let is_ready = rest.is_empty() || (entries.len() == designs.len() && has_time);
        if is_ready && let Some(entry) = entries.values().find(|entry| entry.domain == SHARED_DOMAIN) {
            self.stage_pddl(SHARED_DOMAIN, &self.batch.task(&entry.design())?.domain())?;
        }
        Ok(Staged { entries: entries.into_values().collect(), is_ready, mismatched_maps })
    }

    /// The puzzle is solved again, unless the folder has an entry with all that is wanted.
    fn entry(&self, position: usize, design: &Design) -> Result<(BatchEntry, PddlTask)> {
        let number = position + 1;
        let (old, task) = (self.dir.entry(number), self.batch.task(design)?);
        if let Some(old) = old
            && old.is_of(design)
            && (!self.finds_traps || old.has_trap.is_some() || old.plan.is_none())
        {
            return Ok((old.clone(), task));
        }
        let entry = self.batch.entry(position, design, &task, self.finds_traps);
        let mut entry = entry.map_err(|limit| BatchDirError::Unsolved { number, limit })?;
        entry.maps = old.map(|old| old.maps.clone()).unwrap_or_default();
        Ok((entry, task))
    }

    fn stage_task(&self, position: usize, design: &Design) -> Result<BatchEntry> {
        let (entry, task) = self.entry(position, design)?;
        self.stage_pddl(&entry.problem, &task.problem())?;
        if entry.domain != SHARED_DOMAIN {
            self.stage_pddl(&entry.domain, &task.domain())?;
        }
        if self.writes_plans
            && let Some(plan) = &entry.plan
        {
            self.dir.stage(Path::new(&plan_file(entry.stem())), plan_text(plan).as_bytes())?;
        }
        Ok(entry)
    }

    fn stage_pddl(&self, name: &str, text: &str) -> Result<bool> {
        self.dir.stage(Path::new(name), &Stamp::Pddl.apply(text.as_bytes()))
    }

    /// Stages the puzzle's map, if maps are wanted, and lists its files in the entry. Returns false if a new
    /// map's shortest plan has another length than the entry's.
    fn stage_map(&self, entry: &mut BatchEntry, design: &Design) -> Result<bool> {
        let Some(writer) = self.maps else { return Ok(true) };
        let mut is_new = false;
        for (name, bytes) in writer.files(Path::new(entry.stem()), design)? {
            is_new |= self.dir.stage(&name, &bytes)?;
            let (name, checksum) = map_listing(&name, &bytes);
            entry.maps.insert(name, checksum);
        }
        // A puzzle that has been begun is finished, whatever the deadline.
        let budget = Budget { deadline: None, ..self.budget.clone() };
        Ok(!is_new || entry.min_steps.is_some() || writer.has_steps(design, entry.steps, &budget)?)
    }
}
