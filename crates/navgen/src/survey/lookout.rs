//! The brinks that the flood has met, and the leaps from them. Those are looked for whenever a thread has nothing else to do.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use glam::IVec2;
use rayon::iter::Either;
use rayon::prelude::*;

use super::{Lattice, Leap, NodeId, Place, brinks};
use crate::footing::Footing;

const BRINKS_IN_A_TASK: usize = 16;

/// Where walking ends. A direction of zero means a dive, a hatch, or a trigger overhead.
pub struct Brink {
    pub node: NodeId,
    pub from: Place,
    pub direction: IVec2,
}

#[derive(Default)]
pub struct Lookout {
    pub brinks: Vec<Brink>,
    /// For the first of them, unless it takes the finished floor to tell.
    leaps: Vec<Option<Vec<Leap<Place>>>>,
}

impl Lookout {
    /// Works on another thread, if one is idle, for as long as a job takes.
    pub fn beside<T: Send>(&mut self, footing: &Footing, job: impl FnOnce() -> T + Send) -> T {
        let is_done = AtomicBool::new(false);
        let job = || (job(), is_done.store(true, Ordering::Relaxed)).0;
        rayon::join(job, || self.look_until(footing, || is_done.load(Ordering::Relaxed))).0
    }

    /// Does jobs in parallel. The first thread to find none left works until the others have finished.
    pub fn each_beside<Job: Sync, T: Send>(
        &mut self,
        footing: &Footing,
        jobs: &[Job],
        work: impl Fn(&Job) -> T + Sync,
    ) -> Vec<T> {
        let done = AtomicUsize::new(0);
        let turns = jobs.iter().enumerate().map(Either::Left).chain([Either::Right(self)]).par_bridge();
        let results = turns.filter_map(|turn| match turn {
            Either::Left((index, job)) => Some((index, (work(job), done.fetch_add(1, Ordering::Relaxed)).0)),
            Either::Right(lookout) => {
                lookout.look_until(footing, || done.load(Ordering::Relaxed) == jobs.len());
                None
            }
        });
        results.collect::<BTreeMap<_, _>>().into_values().collect()
    }

    fn look_until(&mut self, footing: &Footing, is_time: impl Fn() -> bool) {
        for brink in self.brinks[self.leaps.len()..].iter().take_while(|_| !is_time()) {
            let needs_floor = Cell::new(false);
            let leaps = brinks::leaps(footing, brink, &|_, _| needs_floor.replace(true));
            self.leaps.push((!needs_floor.get()).then_some(leaps));
        }
    }

    /// Of all the brinks, in their order.
    pub fn leaps(&mut self, footing: &Footing, lattice: &Lattice) -> Vec<Leap<Place>> {
        self.leaps.resize(self.brinks.len(), None);
        let unseen = self.leaps.par_iter_mut().zip(&self.brinks).with_max_len(BRINKS_IN_A_TASK);
        unseen.filter(|(leaps, _)| leaps.is_none()).for_each(|(leaps, brink)| {
            let has_run_up = |footing: &Footing, axis: IVec2| {
                footing.is_firm(&lattice[lattice.along(brink.node, -axis, 2)].spot)
            };
            *leaps = Some(brinks::leaps(footing, brink, &has_run_up));
        });
        self.leaps.drain(..).flatten().flatten().collect()
    }
}
