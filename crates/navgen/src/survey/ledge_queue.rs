//! The ledges that the flood has met, as background work. The flood has serial phases and uneven rounds, so
//! threads that would be idle scan the queued ledges for link candidates. How far they get changes no result.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use glam::IVec2;
use rayon::iter::Either;
use rayon::prelude::*;
use waysmith_sim::GroundProbe;

use super::candidate::LinkCandidate;
use super::lattice::{CellSpot, Lattice};
use super::ledges::{self, Ledge};

const LEDGES_PER_TASK: usize = 16;

#[derive(Default)]
pub struct LedgeQueue {
    pub ledges: Vec<Ledge>,
    /// The candidates of each ledge scanned so far; `None` where the scan depends on the finished lattice.
    scanned: Vec<Option<Vec<LinkCandidate<CellSpot>>>>,
}

impl LedgeQueue {
    /// Runs `job`. If another thread is idle, it scans ledges until the job is done.
    pub fn work_during<T: Send>(&mut self, probe: &GroundProbe, job: impl FnOnce() -> T + Send) -> T {
        let is_done = AtomicBool::new(false);
        let run = || {
            let result = job();
            is_done.store(true, Ordering::Relaxed);
            result
        };
        rayon::join(run, || self.scan_until(probe, || is_done.load(Ordering::Relaxed))).0
    }

    /// Runs jobs in parallel, and returns their results in order. The first thread to find no job left scans
    /// ledges until the others have finished.
    pub fn work_during_each<Job: Sync, T: Send>(
        &mut self,
        probe: &GroundProbe,
        jobs: &[Job],
        run: impl Fn(&Job) -> T + Sync,
    ) -> Vec<T> {
        let done = AtomicUsize::new(0);
        let tasks = jobs.iter().enumerate().map(Either::Left).chain([Either::Right(self)]).par_bridge();
        let results = tasks.filter_map(|task| match task {
            Either::Left((index, job)) => {
                let result = run(job);
                done.fetch_add(1, Ordering::Relaxed);
                Some((index, result))
            }
            Either::Right(queue) => {
                queue.scan_until(probe, || done.load(Ordering::Relaxed) == jobs.len());
                None
            }
        });
        results.collect::<BTreeMap<_, _>>().into_values().collect()
    }

    fn scan_until(&mut self, probe: &GroundProbe, should_stop: impl Fn() -> bool) {
        for ledge in &self.ledges[self.scanned.len()..] {
            if should_stop() {
                return;
            }
            // The lattice is still growing, so a scan that asks about it is discarded.
            let needs_lattice = Cell::new(false);
            let candidates = ledges::candidates(probe, ledge, &|_, _| needs_lattice.replace(true));
            self.scanned.push((!needs_lattice.get()).then_some(candidates));
        }
    }

    /// Scans the remaining ledges, and returns the candidates of all of them in the order of the ledges.
    pub fn take_candidates(
        &mut self,
        probe: &GroundProbe,
        lattice: &Lattice,
    ) -> Vec<LinkCandidate<CellSpot>> {
        self.scanned.resize(self.ledges.len(), None);
        let slots = self.scanned.par_iter_mut().zip(&self.ledges).with_max_len(LEDGES_PER_TASK);
        slots.filter(|(slot, _)| slot.is_none()).for_each(|(slot, ledge)| {
            let has_run_up = |probe: &GroundProbe, axis: IVec2| {
                probe.has_floor_under_centre(&lattice[lattice.along(ledge.node, -axis, 2)].spot)
            };
            *slot = Some(ledges::candidates(probe, ledge, &has_run_up));
        });
        self.scanned.drain(..).flatten().flatten().collect()
    }
}
