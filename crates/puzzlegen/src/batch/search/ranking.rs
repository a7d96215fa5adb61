//! Keeps the best puzzles that a search has evaluated, and searches a small space exhaustively.
//!
//! A puzzle whose solution is near that of a better one is kept only to fill the batch. Else the best would all be
//! variations of one.

use std::cmp::Reverse;

use rayon::prelude::*;
use waysmith_planner::Limit;

use super::{BatchSearch, MAX_COMPARED, USUAL_DISTANCE};
use crate::batch::evaluator::Evaluation;
use crate::batch::progress::{AcceptedDesign, BatchProgress};
use crate::batch::rejection::Rejection;
use crate::batch::request::BatchStrategy;
use crate::batch::source::Design;

impl BatchSearch<'_> {
    /// Evaluates the next wirings of `all`. Returns whether another round should follow.
    pub(super) fn ranking_round(&self, all: &[Design], progress: &mut BatchProgress) -> Result<bool, Limit> {
        let designs =
            Vec::from_iter(all.iter().skip(progress.drawn as usize).take(Self::MAX_ROUND_LENGTH as usize));
        let evaluations: Vec<Evaluation> =
            designs.par_iter().map(|design| self.evaluate(design)).collect::<Result<_, _>>()?;
        progress.drawn += evaluations.len() as u64;
        self.keep_best(designs.into_iter().cloned().zip(evaluations), progress);
        Ok(progress.drawn < all.len() as u64)
    }

    /// The merit of the worst puzzle that is kept, once the batch is full.
    pub(super) fn least_merit(&self, progress: &BatchProgress) -> Option<usize> {
        progress.found.get(self.request.count - 1).map(|worst| worst.merit)
    }

    /// Merges newly evaluated puzzles into the best so far. A tie goes to the earlier.
    pub(super) fn keep_best(
        &self,
        evaluated: impl Iterator<Item = (Design, Evaluation)>,
        progress: &mut BatchProgress,
    ) {
        let mut all = std::mem::take(&mut progress.found);
        for (design, Evaluation { mut outcome, solution, .. }) in evaluated {
            if let Ok(merit) = outcome {
                let hash = self.proposer.hash(&design);
                if all
                    .iter()
                    .any(|other| other.hash == hash && self.proposer.are_isomorphic(&design, &other.design))
                {
                    outcome = Err(Rejection::Duplicate);
                } else {
                    all.push(AcceptedDesign { place: 0, design, merit, hash, solution });
                }
            }
            progress.record(outcome);
        }
        all.sort_by_key(|found| Reverse(found.merit));

        let has_solutions = self.request.strategy != BatchStrategy::Unsolvable;
        let required = self.request.min_distance.unwrap_or(if has_solutions { USUAL_DISTANCE } else { 0 });
        let (mut kept, mut similar) = (Vec::<AcceptedDesign>::new(), Vec::new());
        for found in all {
            let mut best = kept.iter().take(if required > 0 { MAX_COMPARED } else { 0 });
            if kept.len() == self.request.count {
                break;
            } else if best.any(|other| found.solution.distance(&other.solution) < required) {
                similar.push(found);
            } else {
                kept.push(found);
            }
        }
        if self.request.min_distance.is_none() {
            kept.extend(similar);
        } else if !similar.is_empty() {
            progress.refused.entry(Rejection::Similar).or_default();
        }
        kept.truncate(self.request.count);
        kept.sort_by_key(|found| Reverse(found.merit));
        progress.found =
            kept.into_iter().enumerate().map(|(place, found)| AcceptedDesign { place, ..found }).collect();
    }
}
