//! Blind draws. They are split among shards by lanes: a wiring's lane follows from its signature, so like
//! wirings meet in one lane, and each lane fills its own places of the batch.

use rayon::prelude::*;
use waysmith_planner::Limit;

use super::judge::Judgement;
use super::{AcceptedWiring, Batch, BatchProgress, Known, LONGEST_ROUND, Plan, Rejection, in_time};

/// A wiring that uses up its budget takes far longer than others, and counts for more.
const TRIES_FOR_AN_UNDECIDED: u64 = 1000;

impl Batch<'_> {
    /// For each lane, the next place to fill, if this run has any left in it.
    pub(super) fn vacancies(&self, plan: &Plan, progress: &BatchProgress) -> Vec<Option<usize>> {
        let (lanes, mut next) = (plan.lanes.len(), Vec::from_iter(0..plan.lanes.len()));
        progress.found.iter().for_each(|found| next[found.place % lanes] += lanes);
        next.into_iter()
            .zip(&plan.lanes)
            .map(|(place, is_own)| (*is_own && place < self.request.count).then_some(place))
            .collect()
    }

    /// One round of blind draws. Returns whether to go on.
    pub(super) fn draw(
        &self,
        plan: &Plan,
        known: &mut Known,
        progress: &mut BatchProgress,
    ) -> Result<bool, Limit> {
        let (mut vacancies, lanes) = (self.vacancies(plan, progress), plan.lanes.len());
        // Rounds grow, so that a small batch wastes little.
        if progress.drawn >= progress.end_of_round {
            progress.end_of_round = progress.drawn + (progress.drawn / 4).clamp(4, LONGEST_ROUND);
        }
        let end = progress.end_of_round.min(plan.all.as_ref().map_or(u64::MAX, |all| all.len() as u64));
        let drawn = (progress.drawn..end).into_par_iter().map(|index| {
            let listed = plan.all.as_ref().map(|all| all[index as usize].clone());
            let wiring = listed.unwrap_or_else(|| self.drawn(plan, &mut self.random(0, index)));
            let lane = if lanes == 1 { 0 } else { (plan.shape.signature(&wiring) % lanes as u64) as usize };
            let judgement =
                vacancies[lane].map(|_| self.with_judge(|judge| judge.judge(self.request, &wiring)));
            Ok((wiring, lane, judgement.transpose()?))
        });
        let (drawn, stop) = in_time(drawn.collect());
        progress.drawn += drawn.len() as u64;
        for (wiring, lane, judgement) in drawn {
            progress.misses[0] += 1;
            let Some((place, Judgement { outcome, .. })) = vacancies[lane].zip(judgement) else { continue };
            let outcome = outcome.and_then(|merit| {
                known.insert(&plan.shape, &wiring).then_some(merit).ok_or(Rejection::Duplicate)
            });
            progress.count(outcome.err());
            progress.misses[1] +=
                if outcome == Err(Rejection::Undecided) { TRIES_FOR_AN_UNDECIDED } else { 1 };
            if let Ok(merit) = outcome {
                progress.found.push(AcceptedWiring { place, wiring, merit });
                (vacancies[lane], progress.misses) =
                    (Some(place + lanes).filter(|next| *next < self.request.count), [0; 2]);
            }
        }
        stop?;
        let has_more = plan.all.as_ref().map_or_else(
            || {
                progress.misses[1] < self.request.tries
                    && progress.misses[0] / (lanes as u64) < self.request.tries
            },
            |all| end < all.len() as u64,
        );
        Ok(has_more && vacancies.iter().any(Option::is_some))
    }
}
