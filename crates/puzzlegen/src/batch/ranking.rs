//! Keeping the best wirings that a search has met.

use rayon::prelude::*;
use waysmith_planner::Limit;

use super::judge::Judgement;
use super::{AcceptedWiring, Batch, BatchProgress, Known, LONGEST_ROUND, Plan, Rejection, in_time};
use crate::Wiring;

impl Batch<'_> {
    /// One round of finding the best in a small space.
    pub(super) fn rank(
        &self,
        plan: &Plan,
        all: &[Wiring],
        known: &mut Known,
        progress: &mut BatchProgress,
    ) -> Result<bool, Limit> {
        let rest_of_round = (LONGEST_ROUND - progress.drawn % LONGEST_ROUND) as usize;
        let wirings = Vec::from_iter(all.iter().skip(progress.drawn as usize).take(rest_of_round));
        let judgements =
            wirings.par_iter().map(|wiring| self.with_judge(|judge| judge.judge(self.request, wiring)));
        let (judgements, stop) = in_time(judgements.collect());
        progress.drawn += judgements.len() as u64;
        self.keep_best(plan, wirings.into_iter().zip(judgements), known, progress);
        stop?;
        Ok(progress.drawn < all.len() as u64)
    }

    /// Of equals, the earlier stays.
    pub(super) fn keep_best<'w>(
        &self,
        plan: &Plan,
        judged: impl Iterator<Item = (&'w Wiring, Judgement)>,
        known: &mut Known,
        progress: &mut BatchProgress,
    ) {
        let bar = progress.found.get(self.request.count - 1).map(|worst| worst.merit);
        for (wiring, Judgement { outcome, .. }) in judged {
            let is_better = outcome.is_ok_and(|merit| bar.is_none_or(|bar| merit > bar));
            let outcome = if is_better && !known.insert(&plan.shape, wiring) {
                Err(Rejection::Duplicate)
            } else {
                outcome
            };
            progress.count(outcome.err());
            progress.found.extend(outcome.ok().filter(|_| is_better).map(|merit| AcceptedWiring {
                place: 0,
                wiring: wiring.clone(),
                merit,
            }));
        }
        progress.found.sort_by_key(|found| std::cmp::Reverse(found.merit));
        progress.found.truncate(self.request.count);
        progress.found.iter_mut().enumerate().for_each(|(place, found)| found.place = place);
    }
}
