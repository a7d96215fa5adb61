//! Sampling: random puzzles are evaluated in parallel, and accepted in the order in which they were drawn.
//!
//! A maze is built to the request. A wiring that is solvable but misses a constraint is led to it by hill climbing.

use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use waysmith_planner::Limit;

use super::{BatchSearch, MAX_COMPARED, Proposer, USUAL_DISTANCE};
use crate::batch::evaluator::Evaluation;
use crate::batch::progress::{AcceptedDesign, BatchProgress};
use crate::batch::rejection::Rejection;
use crate::batch::source::Design;

const MIN_ROUND_LENGTH: u64 = 4;
/// A wiring that uses up its budget takes far longer than others, and so counts as this many tries. Any maze takes long.
const TRIES_PER_UNDECIDED_WIRING: u64 = 1000;
const TRIES_PER_UNDECIDED_MAZE: u64 = 20;
/// A climb ends after this many mutations in a row that gain nothing.
const CLIMBING_PATIENCE: u64 = 200;
/// The usual distance is lowered by this much for each puzzle that it has turned down, until one is accepted.
const DISTANCE_STEP: usize = 5;

struct DrawnDesign {
    design: Design,
    hash: u64,
    /// `None` if the design was not evaluated, because its lane has no position to fill.
    evaluation: Option<Evaluation>,
    tries: u64,
}

/// Indices into the designs that have been found.
pub struct AcceptedIndex {
    by_hash: FxHashMap<u64, Vec<usize>>,
    by_lane: Vec<Vec<usize>>,
}

impl AcceptedIndex {
    pub fn of(progress: &BatchProgress, lanes: usize) -> Self {
        let mut accepted = Self { by_hash: FxHashMap::default(), by_lane: vec![Vec::new(); lanes] };
        for (index, found) in progress.found.iter().enumerate() {
            accepted.add(index, found);
        }
        accepted
    }

    fn add(&mut self, index: usize, found: &AcceptedDesign) {
        let lanes = self.by_lane.len();
        self.by_hash.entry(found.hash).or_default().push(index);
        self.by_lane[found.place % lanes].push(index);
    }
}

impl BatchSearch<'_> {
    /// Returns whether another round should follow.
    pub(super) fn sampling_round(
        &self,
        accepted: &mut AcceptedIndex,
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
        for DrawnDesign { design, hash, evaluation, tries } in drawn {
            draws_missed += 1;
            let lane = self.lane_of(hash);
            let (Some(place), Some(Evaluation { outcome, solution, .. })) =
                (next_positions[lane], evaluation)
            else {
                continue;
            };
            let found = AcceptedDesign { place, design, merit: outcome.unwrap_or(0), hash, solution };
            let outcome =
                outcome.and_then(|merit| self.check_novelty(&found, accepted, progress).map(|()| merit));
            progress.record(outcome);
            match (outcome, &self.proposer) {
                (Ok(_), _) => {
                    accepted.add(progress.found.len(), &found);
                    progress.found.push(found);
                    next_positions[lane] = Some(place + self.lanes).filter(|next| *next < self.request.count);
                    draws_missed = 0;
                    tries_used = 0;
                }
                (Err(Rejection::Undecided), Proposer::Wirings(_)) => tries_used += TRIES_PER_UNDECIDED_WIRING,
                (Err(Rejection::Undecided | Rejection::NoMaze), _) => tries_used += TRIES_PER_UNDECIDED_MAZE,
                (Err(_), _) => tries_used += tries,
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

    fn lane_of(&self, hash: u64) -> usize {
        (hash % self.lanes as u64) as usize
    }

    fn check_novelty(
        &self,
        new: &AcceptedDesign,
        accepted: &AcceptedIndex,
        progress: &mut BatchProgress,
    ) -> Result<(), Rejection> {
        let mut same_hash = accepted.by_hash.get(&new.hash).into_iter().flatten();
        if same_hash.any(|index| self.proposer.are_isomorphic(&new.design, &progress.found[*index].design)) {
            return Err(Rejection::Duplicate);
        }
        let lane = self.lane_of(new.hash);
        let turned_down = progress.similar_in_a_row.entry(lane).or_default();
        // In a small space, a wiring that is turned down does not come again.
        let usual = if self.enumerated.is_some() {
            0
        } else {
            USUAL_DISTANCE.saturating_sub(DISTANCE_STEP * *turned_down)
        };
        let required = self.request.min_distance.unwrap_or(usual);
        let mut latest = accepted.by_lane[lane].iter().rev().take(MAX_COMPARED);
        if required > 0
            && latest.any(|index| new.solution.distance(&progress.found[*index].solution) < required)
        {
            *turned_down += 1;
            return Err(Rejection::Similar);
        }
        *turned_down = 0;
        Ok(())
    }

    /// The design with this index in the sequence of draws, which is the same for every shard.
    fn draw(
        &self,
        index: u64,
        repairs: bool,
        next_positions: &[Option<usize>],
    ) -> Result<DrawnDesign, Limit> {
        let rng = &mut self.rng(0, index);
        let design = match &self.enumerated {
            Some(all) => all[index as usize].clone(),
            None => self.proposer.random(self.request, repairs, rng),
        };
        let hash = self.proposer.hash(&design);
        if next_positions[self.lane_of(hash)].is_none() {
            return Ok(DrawnDesign { design, hash, evaluation: None, tries: 1 });
        }
        let evaluation = self.evaluate(&design)?;
        let misses_constraint =
            evaluation.outcome.is_err_and(|it| (Rejection::Steps..=Rejection::Trap).contains(&it));
        if misses_constraint && self.enumerated.is_none() && design.wiring().is_some() {
            return self.climb(design, hash, evaluation, rng);
        }
        Ok(DrawnDesign { design, hash, evaluation: Some(evaluation), tries: 1 })
    }

    /// Mutates a wiring until it meets the request and is in its first lane again. Returns the first if that fails.
    fn climb(
        &self,
        first: Design,
        hash: u64,
        evaluation: Evaluation,
        rng: &mut Rng,
    ) -> Result<DrawnDesign, Limit> {
        let (mut current, mut score, mut tries, mut last_gain) = (first.clone(), evaluation.score, 1, 0);
        while tries - last_gain < CLIMBING_PATIENCE {
            tries += 1;
            let design = self.proposer.mutate(&current, self.request, rng);
            let next = self.evaluate(&design)?;
            if next.outcome == Err(Rejection::Undecided) {
                break;
            }
            if next.outcome.is_ok() && self.lane_of(self.proposer.hash(&design)) == self.lane_of(hash) {
                return Ok(DrawnDesign {
                    hash: self.proposer.hash(&design),
                    design,
                    evaluation: Some(next),
                    tries,
                });
            }
            if next.score > score {
                last_gain = tries;
            }
            if next.score >= score {
                (current, score) = (design, next.score);
            }
        }
        Ok(DrawnDesign { design: first, hash, evaluation: Some(evaluation), tries })
    }
}
