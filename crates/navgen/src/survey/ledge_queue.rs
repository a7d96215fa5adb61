//! The brinks that the flood has met, and the leaps from them. Those are looked for whenever a thread has nothing else to do.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use glam::IVec2;
use rayon::iter::Either;
use rayon::prelude::*;
use waysmith_sim::GroundProbe;

use super::{Lattice, LinkCandidate, NodeId, Place, ledges};

const LEDGES_IN_A_TASK: usize = 16;

/// Where walking ends. A direction of zero means a dive, a hatch, or a trigger overhead.
pub struct Ledge {
    pub node: NodeId,
    pub from: Place,
    pub direction: IVec2,
}

#[derive(Default)]
pub struct LedgeQueue {
    pub ledges: Vec<Ledge>,
    /// For the first of them, unless it takes the finished floor to tell.
    leaps: Vec<Option<Vec<LinkCandidate<Place>>>>,
}

impl LedgeQueue {
    /// Works on another thread, if one is idle, for as long as a job takes.
    pub fn beside<T: Send>(&mut self, ground_probe: &GroundProbe, job: impl FnOnce() -> T + Send) -> T {
        let is_done = AtomicBool::new(false);
        let job = || (job(), is_done.store(true, Ordering::Relaxed)).0;
        rayon::join(job, || self.look_until(ground_probe, || is_done.load(Ordering::Relaxed))).0
    }

    /// Does jobs in parallel. The first thread to find none left works until the others have finished.
    pub fn each_beside<Job: Sync, T: Send>(
        &mut self,
        ground_probe: &GroundProbe,
        jobs: &[Job],
        work: impl Fn(&Job) -> T + Sync,
    ) -> Vec<T> {
        let done = AtomicUsize::new(0);
        let turns = jobs.iter().enumerate().map(Either::Left).chain([Either::Right(self)]).par_bridge();
        let results = turns.filter_map(|turn| match turn {
            Either::Left((index, job)) => Some((index, (work(job), done.fetch_add(1, Ordering::Relaxed)).0)),
            Either::Right(ledge_queue) => {
                ledge_queue.look_until(ground_probe, || done.load(Ordering::Relaxed) == jobs.len());
                None
            }
        });
        results.collect::<BTreeMap<_, _>>().into_values().collect()
    }

    fn look_until(&mut self, ground_probe: &GroundProbe, is_time: impl Fn() -> bool) {
        for ledge in self.ledges[self.leaps.len()..].iter().take_while(|_| !is_time()) {
            let needs_floor = Cell::new(false);
            let leaps = ledges::leaps(ground_probe, ledge, &|_, _| needs_floor.replace(true));
            self.leaps.push((!needs_floor.get()).then_some(leaps));
        }
    }

    /// Of all the brinks, in their order.
    pub fn leaps(&mut self, ground_probe: &GroundProbe, lattice: &Lattice) -> Vec<LinkCandidate<Place>> {
        self.leaps.resize(self.ledges.len(), None);
        let unseen = self.leaps.par_iter_mut().zip(&self.ledges).with_max_len(LEDGES_IN_A_TASK);
        unseen.filter(|(leaps, _)| leaps.is_none()).for_each(|(leaps, ledge)| {
            let has_run_up = |ground_probe: &GroundProbe, axis: IVec2| {
                ground_probe.has_floor_under_centre(&lattice[lattice.along(ledge.node, -axis, 2)].spot)
            };
            *leaps = Some(ledges::leaps(ground_probe, ledge, &has_run_up));
        });
        self.leaps.drain(..).flatten().flatten().collect()
    }
}
