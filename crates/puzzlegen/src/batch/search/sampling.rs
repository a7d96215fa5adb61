//! Rejection sampling: random wirings are evaluated in parallel, and accepted in the order in which they were
//! drawn.

use rayon::prelude::*;
use waysmith_planner::Limit;

use super::WiringSearch;
use crate::batch::progress::{AcceptedWiring, BatchProgress};
use crate::batch::rejection::Rejection;
use crate::wirings::{DistinctWirings, Wiring};

const MIN_ROUND_LENGTH: u64 = 4;
/// A wiring that uses up its budget takes far longer than others, and so counts as this many tries.
const TRIES_PER_UNDECIDED: u64 = 1000;

struct DrawnWiring {
    wiring: Wiring,
    lane: usize,
    /// `None` if the wiring was not evaluated, because its lane has no position to fill.
    outcome: Option<Result<usize, Rejection>>,
}

impl WiringSearch<'_, '_> {
    /// Returns whether another round should follow.
    pub(super) fn sampling_round(
        &self,
        distinct: &mut DistinctWirings,
        progress: &mut BatchProgress,
    ) -> Result<bool, Limit> {
        let mut next_positions = self.next_positions(progress);
        if progress.drawn >= progress.end_of_round {
            // Rounds grow, so that a small batch wastes few evaluations.
            progress.end_of_round =
                progress.drawn + (progress.drawn / 4).clamp(MIN_ROUND_LENGTH, Self::MAX_ROUND_LENGTH);
        }
        let space_size = self.enumerated.as_ref().map(|all| all.len() as u64);
        let end = progress.end_of_round.min(space_size.unwrap_or(u64::MAX));
        let results = (progress.drawn..end)
            .into_par_iter()
            .map(|index| self.draw(index, progress.mends, &next_positions));
        let (drawn, deadline) = Self::until_deadline(results.collect());
        progress.drawn += drawn.len() as u64;

        let [mut draws_missed, mut tries_used] = progress.misses;
        for DrawnWiring { wiring, lane, outcome } in drawn {
            draws_missed += 1;
            let (Some(position), Some(mut outcome)) = (next_positions[lane], outcome) else { continue };
            if outcome.is_ok() && !distinct.insert(&self.graph, &wiring) {
                outcome = Err(Rejection::Duplicate);
            }
            progress.record(outcome);
            match outcome {
                Ok(merit) => {
                    progress.found.push(AcceptedWiring { place: position, wiring, merit });
                    next_positions[lane] =
                        Some(position + self.lanes).filter(|next| *next < self.request.count);
                    draws_missed = 0;
                    tries_used = 0;
                }
                Err(Rejection::Undecided) => tries_used += TRIES_PER_UNDECIDED,
                Err(_) => tries_used += 1,
            }
        }
        progress.misses = [draws_missed, tries_used];
        deadline?;

        let may_go_on = match space_size {
            Some(size) => end < size,
            None => {
                tries_used < self.request.tries && draws_missed / (self.lanes as u64) < self.request.tries
            }
        };
        Ok(may_go_on && next_positions.iter().any(Option::is_some))
    }

    /// The wiring with this index in the sequence of draws, which is the same for every shard.
    fn draw(
        &self,
        index: u64,
        repairs: bool,
        next_positions: &[Option<usize>],
    ) -> Result<DrawnWiring, Limit> {
        let wiring = match &self.enumerated {
            Some(all) => all[index as usize].clone(),
            None => self.random_wiring(repairs, &mut self.rng(0, index)),
        };
        let lane = if self.lanes == 1 {
            0
        } else {
            (self.graph.invariant_hash(&wiring) % self.lanes as u64) as usize
        };
        let outcome =
            if next_positions[lane].is_some() { Some(self.evaluate(&wiring)?.outcome) } else { None };
        Ok(DrawnWiring { wiring, lane, outcome })
    }
}
