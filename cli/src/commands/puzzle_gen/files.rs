//! The files of a batch's puzzles, made ready to go into its folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use miette::{Result, miette};
use rayon::prelude::*;
use waysmith_files::Stamp;
use waysmith_planner::{Budget, PddlTask};
use waysmith_puzzlegen::{Batch, BatchEntry, PuzzleLayout, Wiring};

use super::arguments::Arguments;
use crate::batch_dir::{BatchDir, SHARED_DOMAIN, listing_of_map};
use crate::playable::{Form, Playable};
use crate::{console, puzzles};

/// Publishing cannot be stopped, so a run that has less time left leaves it to the next.
const TIME_TO_PUBLISH_A_PUZZLE: Duration = Duration::from_micros(100);

pub struct PuzzleFiles<'a> {
    pub arguments: &'a Arguments,
    pub batch: &'a Batch<'a>,
    pub layout: &'a PuzzleLayout,
    pub dir: &'a BatchDir<'a>,
    pub maps: Option<(&'a Playable<'a>, Form)>,
    pub lump: Option<String>,
    pub has_traps: bool,
}

impl PuzzleFiles<'_> {
    /// Goes on from where earlier runs stopped. Returns the puzzles that are staged, by their numbers, and whether
    /// they are all, with time left to publish them. `wirings` are by their places.
    pub fn stage(
        &self,
        wirings: &BTreeMap<usize, Wiring>,
        budget: &Budget,
    ) -> Result<(Vec<BatchEntry>, bool)> {
        let maps = self.maps.map(|(map, form)| (map.fingerprint(), form));
        let options = format!("{:?}", (self.arguments.solutions, self.has_traps, maps));
        let (log, mut entries) = self.dir.staged_entries(&options)?;
        entries.retain(|number, entry| wirings.get(&(number - 1)) == Some(&entry.wires));

        let rest = Vec::from_iter(wirings.iter().filter(|(place, _)| !entries.contains_key(&(*place + 1))));
        let (before, begun) = (entries.len(), AtomicUsize::new(0));
        let stage = |(place, wiring): &(&usize, &Wiring)| {
            // Each run does at least one, however late it is.
            let earlier = begun.fetch_add(1, Ordering::Relaxed);
            if earlier > 0 && budget.check_effort().is_err() {
                return None;
            }
            console::show_activity(format!("writing {} of {}", before + earlier + 1, wirings.len()));
            Some(self.stage_puzzle(**place, wiring).and_then(|entry| log.add(&entry).map(|()| entry)))
        };
        let new = rest.par_iter().filter_map(stage).collect::<Result<Vec<_>>>()?;
        entries.extend(new.into_iter().map(|entry| (entry.number, entry)));

        let published = Instant::now() + TIME_TO_PUBLISH_A_PUZZLE * wirings.len() as u32;
        let has_time = budget.deadline.is_none_or(|deadline| published < deadline);
        let is_ready = rest.is_empty() || (entries.len() == wirings.len() && has_time);
        if is_ready && let Some(entry) = entries.values().find(|entry| entry.domain == SHARED_DOMAIN) {
            self.stage_pddl(SHARED_DOMAIN, &self.layout.task(&entry.wires).domain())?;
        }
        Ok((entries.into_values().collect(), is_ready))
    }

    fn stage_pddl(&self, name: &str, text: &str) -> Result<bool> {
        self.dir.stage(Path::new(name), &Stamp::Pddl.apply(text.as_bytes()))
    }

    fn entry(&self, place: usize, wiring: &Wiring) -> Result<(BatchEntry, PddlTask)> {
        let is_complete =
            |entry: &&BatchEntry| !self.has_traps || entry.has_trap.is_some() || entry.plan.is_none();
        if let Some(entry) = self.dir.contents.entry(place + 1).filter(is_complete) {
            return Ok((entry.clone(), self.layout.task(wiring)));
        }
        self.batch.entry(place, wiring, self.has_traps).map_err(|limit| {
            miette!(
                help = format!("raise the {}", limit.flag()),
                "puzzle {} cannot be solved again",
                place + 1
            )
        })
    }

    fn stage_puzzle(&self, place: usize, wiring: &Wiring) -> Result<BatchEntry> {
        let (mut entry, task) = self.entry(place, wiring)?;
        entry.maps = self.dir.contents.entry(entry.number).map(|old| old.maps.clone()).unwrap_or_default();
        self.stage_pddl(&entry.problem, &task.problem())?;
        if entry.domain != SHARED_DOMAIN {
            self.stage_pddl(&entry.domain, &task.domain())?;
        }
        let stem = PathBuf::from(entry.stem());
        if let Some(plan) = entry.plan.as_ref().filter(|_| self.arguments.solutions) {
            self.dir.stage(&stem.with_extension("plan.txt"), puzzles::plan_text(plan).as_bytes())?;
        }
        let Some((map, form)) = self.maps else { return Ok(entry) };
        let name =
            self.lump.as_ref().map_or_else(|| stem.with_extension(map.extension()), |lump| stem.join(lump));
        let mut is_new = false;
        for (name, bytes) in map.files(wiring, form, &name)? {
            is_new |= self.dir.stage(&name, &bytes)?;
            entry.maps.extend([listing_of_map(&name, &bytes)]);
        }
        if is_new && map.read_back(wiring, &self.arguments.solving.budget(None))? != Ok(entry.steps) {
            console::say(&format!(
                "  warning: as a map, puzzle {} takes another number of steps",
                entry.number
            ));
        }
        Ok(entry)
    }
}
