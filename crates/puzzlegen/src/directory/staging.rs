//! Writing each puzzle's problem, plan and map to the staging folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use waysmith_files::Stamp;
use waysmith_planner::{Budget, PddlTask};

use super::batch_dir::BatchDir;
use super::contents::{map_listing, plan_text};
use super::error::{BatchDirError, Result};
use super::names::{SHARED_DOMAIN, plan_file};
use crate::batch::{Batch, BatchEntry};
use crate::rewirable_map::{MapForm, RewirableMap};
use crate::wirings::{PuzzleLayout, Wiring};

/// Publishing cannot be interrupted, so a run that has less time left leaves it to the next.
const TIME_TO_PUBLISH_A_PUZZLE: Duration = Duration::from_micros(100);

/// Which files a batch's puzzles get.
pub struct Staging<'a> {
    pub dir: &'a BatchDir<'a>,
    pub batch: &'a Batch<'a>,
    pub layout: &'a PuzzleLayout,
    pub budget: &'a Budget,
    pub writes_plans: bool,
    pub finds_traps: bool,
    pub maps: Option<(&'a RewirableMap<'a>, MapForm)>,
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
    /// Stages the puzzles that earlier runs have not, until the budget's deadline. `wirings` are keyed by
    /// their positions in the batch, which count from 0. `on_progress` gets the count of puzzles that have
    /// been begun.
    pub fn run(
        &self,
        wirings: &BTreeMap<usize, Wiring>,
        on_progress: impl Fn(usize) + Sync,
    ) -> Result<Staged> {
        self.stage_all(wirings, on_progress).inspect_err(|_| self.dir.discard_staged())
    }

    fn stage_all(
        &self,
        wirings: &BTreeMap<usize, Wiring>,
        on_progress: impl Fn(usize) + Sync,
    ) -> Result<Staged> {
        let maps = self.maps.map(|(map, form)| (map.fingerprint(), form));
        let (log, mut entries) =
            self.dir.open_log(&format!("{:?}", (self.writes_plans, self.finds_traps, maps)))?;
        entries.retain(|number, entry| wirings.get(&(number - 1)) == Some(&entry.wires));

        let rest =
            Vec::from_iter(wirings.iter().filter(|(position, _)| !entries.contains_key(&(*position + 1))));
        let begun = AtomicUsize::new(0);
        let stage = |(position, wiring): &(&usize, &Wiring)| {
            // Each run stages at least one puzzle, however late it is.
            let earlier = begun.fetch_add(1, Ordering::Relaxed);
            if earlier > 0 && self.budget.check_time_and_work().is_err() {
                return Ok(None);
            }
            on_progress(entries.len() + earlier + 1);
            let mut entry = self.stage_task(**position, wiring)?;
            let is_map_alike = self.stage_map(&mut entry, wiring)?;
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

        let published = Instant::now() + TIME_TO_PUBLISH_A_PUZZLE * wirings.len() as u32;
        let has_time = self.budget.deadline.is_none_or(|deadline| published < deadline);
        let is_ready = rest.is_empty() || (entries.len() == wirings.len() && has_time);
        if is_ready && let Some(entry) = entries.values().find(|entry| entry.domain == SHARED_DOMAIN) {
            self.stage_pddl(SHARED_DOMAIN, &self.layout.task(&entry.wires).domain())?;
        }
        Ok(Staged { entries: entries.into_values().collect(), is_ready, mismatched_maps })
    }

    /// The puzzle is solved again, unless the folder has an entry with all that is wanted.
    fn entry(&self, position: usize, wiring: &Wiring) -> Result<(BatchEntry, PddlTask)> {
        let number = position + 1;
        let old = self.dir.entry(number);
        if let Some(old) = old
            && (!self.finds_traps || old.has_trap.is_some() || old.plan.is_none())
        {
            return Ok((old.clone(), self.layout.task(wiring)));
        }
        let (mut entry, task) = self
            .batch
            .entry(position, wiring, self.finds_traps)
            .map_err(|limit| BatchDirError::Unsolved { number, limit })?;
        entry.maps = old.map(|old| old.maps.clone()).unwrap_or_default();
        Ok((entry, task))
    }

    fn stage_task(&self, position: usize, wiring: &Wiring) -> Result<BatchEntry> {
        let (entry, task) = self.entry(position, wiring)?;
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
    fn stage_map(&self, entry: &mut BatchEntry, wiring: &Wiring) -> Result<bool> {
        let Some((map, form)) = self.maps else { return Ok(true) };
        let stem = PathBuf::from(entry.stem());
        let name = match form {
            MapForm::Copy => stem.with_extension(map.extension()),
            MapForm::Lmp => stem.join(map.lump_name()?),
        };
        let rewired = map.with(wiring)?;
        let mut is_new = false;
        for (name, bytes) in rewired.files(form, &name)? {
            is_new |= self.dir.stage(&name, &bytes)?;
            let (name, checksum) = map_listing(&name, &bytes);
            entry.maps.insert(name, checksum);
        }
        // A puzzle that has been begun is finished, whatever the deadline.
        let budget = Budget { deadline: None, ..self.budget.clone() };
        Ok(!is_new || rewired.read_back(&budget)? == Ok(entry.steps))
    }
}
