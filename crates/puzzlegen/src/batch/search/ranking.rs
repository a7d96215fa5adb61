//! Keeps the best wirings that a search has evaluated, and searches a small space exhaustively.

use std::cmp::Reverse;

use rayon::prelude::*;
use waysmith_planner::Limit;

use super::WiringSearch;
use crate::batch::evaluator::Evaluation;
use crate::batch::progress::{AcceptedWiring, BatchProgress};
use crate::batch::rejection::Rejection;
use crate::wirings::{DistinctWirings, Wiring};

impl WiringSearch<'_, '_> {
    /// Evaluates the next wirings of `all`. Returns whether another round should follow.
    pub(super) fn ranking_round(
        &self,
        all: &[Wiring],
        distinct: &mut DistinctWirings,
        progress: &mut BatchProgress,
    ) -> Result<bool, Limit> {
        let rest_of_round = (Self::MAX_ROUND_LENGTH - progress.drawn % Self::MAX_ROUND_LENGTH) as usize;
        let wirings = Vec::from_iter(all.iter().skip(progress.drawn as usize).take(rest_of_round));
        let (evaluations, deadline) =
            Self::until_deadline(wirings.par_iter().map(|wiring| self.evaluate(wiring)).collect());
        progress.drawn += evaluations.len() as u64;
        self.keep_best(wirings.into_iter().zip(evaluations), distinct, progress);
        deadline?;
        Ok(progress.drawn < all.len() as u64)
    }

    /// The merit of the worst wiring that is kept, once the batch is full.
    pub(super) fn merit_to_beat(&self, progress: &BatchProgress) -> Option<usize> {
        progress.found.get(self.request.count - 1).map(|worst| worst.merit)
    }

    /// Merges newly evaluated wirings into the best so far. A tie goes to the earlier.
    pub(super) fn keep_best<'w>(
        &self,
        evaluated: impl Iterator<Item = (&'w Wiring, Evaluation)>,
        distinct: &mut DistinctWirings,
        progress: &mut BatchProgress,
    ) {
        let to_beat = self.merit_to_beat(progress);
        for (wiring, Evaluation { mut outcome, .. }) in evaluated {
            if let Ok(merit) = outcome
                && to_beat.is_none_or(|to_beat| merit > to_beat)
            {
                if distinct.insert(&self.graph, wiring) {
                    progress.found.push(AcceptedWiring { place: 0, wiring: wiring.clone(), merit });
                } else {
                    outcome = Err(Rejection::Duplicate);
                }
            }
            progress.record(outcome);
        }
        progress.found.sort_by_key(|found| Reverse(found.merit));
        progress.found.truncate(self.request.count);
        for (place, found) in progress.found.iter_mut().enumerate() {
            found.place = place;
        }
    }
}
