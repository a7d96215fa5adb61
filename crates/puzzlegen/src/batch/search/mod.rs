//! The search for wirings that meet a request.
//!
//! For a batch of any solvable puzzles it uses rejection [`sampling`], with [`repair`] if nearly every sample
//! would be rejected. For the best puzzles it uses parallel [`tempering`], or an exhaustive [`ranking`] if
//! the space is small.

mod ranking;
mod repair;
mod sampling;
mod tempering;

use fastrand::Rng;
use waysmith_planner::Limit;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::bounds::max_explorable;
use super::evaluator::{Evaluation, EvaluatorPool};
use super::progress::BatchProgress;
use super::rejection::{BatchError, Rejection};
use super::request::{BatchRequest, BatchStrategy};
use super::shard::Shard;
use super::space::WiringSpace;
use crate::wirings::{DistinctWirings, LayoutGraph, PuzzleLayout, Wiring};

const MAX_LANES: usize = 60;
/// With fewer, one lane may run out of wirings while others have some to spare.
const MIN_POSITIONS_PER_LANE: usize = 8;

/// Only the sampling of a large space can be split into lanes. See [`shard`](super::shard).
pub fn lane_count(request: &BatchRequest, space: &WiringSpace) -> usize {
    if request.strategy == BatchStrategy::Draw && !space.is_small() {
        (request.count / MIN_POSITIONS_PER_LANE).clamp(1, MAX_LANES)
    } else {
        1
    }
}

/// What stays the same from round to round.
pub struct WiringSearch<'a, 'layout> {
    layout: &'a PuzzleLayout,
    request: &'a BatchRequest,
    evaluators: &'a EvaluatorPool<'layout>,
    space: WiringSpace,
    graph: LayoutGraph,
    /// Every wiring of a small space, in a random order.
    enumerated: Option<Vec<Wiring>>,
    shard: Shard,
    lanes: usize,
    /// A merit that no wiring can exceed, if one is known.
    max_merit: Option<usize>,
}

impl<'a, 'layout> WiringSearch<'a, 'layout> {
    const MAX_ROUND_LENGTH: u64 = 1024;

    pub fn new(
        layout: &'a PuzzleLayout,
        request: &'a BatchRequest,
        evaluators: &'a EvaluatorPool<'layout>,
        space: WiringSpace,
        shard: Shard,
    ) -> Self {
        let mut search = Self {
            layout,
            request,
            evaluators,
            graph: LayoutGraph::new(layout),
            enumerated: None,
            shard,
            lanes: lane_count(request, &space),
            max_merit: (request.strategy == BatchStrategy::Unsolvable).then(|| max_explorable(layout)),
            space,
        };
        if search.space.is_small() {
            search.enumerated = Some(search.space.enumerate(&mut search.rng(0, 0)));
        }
        search
    }

    /// See [`Batch::run`](super::Batch::run).
    pub fn run(
        &self,
        progress: &mut BatchProgress,
        mut on_round: impl FnMut(&BatchProgress),
    ) -> Result<Result<(), BatchError>, Limit> {
        progress.mends = self.enumerated.is_none() && self.needs_repair();
        let mut distinct = DistinctWirings::default();
        for found in &progress.found {
            distinct.insert(&self.graph, &found.wiring);
        }
        loop {
            self.evaluators.budget.check_time_and_work()?;
            let goes_on = match (self.request.strategy, &self.enumerated) {
                (BatchStrategy::Draw, _) => self.sampling_round(&mut distinct, progress)?,
                (_, Some(all)) => self.ranking_round(all, &mut distinct, progress)?,
                (_, None) => self.tempering_round(&mut distinct, progress)?,
            };
            on_round(progress);
            if !goes_on {
                let is_full = self.next_positions(progress).iter().all(Option::is_none);
                return Ok(if is_full { Ok(()) } else { Err(self.explain_shortfall(progress)) });
            }
        }
    }

    /// A generator that depends only on the request's seed and its arguments, and so not on which thread
    /// asks.
    fn rng(&self, stream: u64, index: u64) -> Rng {
        Rng::with_seed(xxh3_64_with_seed(
            [stream, index].map(u64::to_le_bytes).as_flattened(),
            self.request.seed,
        ))
    }

    fn evaluate(&self, wiring: &Wiring) -> Result<Evaluation, Limit> {
        self.evaluators.with(|evaluator| evaluator.evaluate(self.request, wiring))
    }

    /// Splits the results of a round at the first that the deadline stopped. Those before it are kept, so
    /// that a run makes progress even if it is shorter than a round.
    fn until_deadline<T>(results: Vec<Result<T, Limit>>) -> (Vec<T>, Result<(), Limit>) {
        let mut finished = Vec::with_capacity(results.len());
        for result in results {
            match result {
                Ok(value) => finished.push(value),
                Err(limit) => return (finished, Err(limit)),
            }
        }
        (finished, Ok(()))
    }

    /// For each lane, the next position to fill, or `None` if it is full or belongs to another shard.
    fn next_positions(&self, progress: &BatchProgress) -> Vec<Option<usize>> {
        let mut next = Vec::from_iter(0..self.lanes);
        for found in &progress.found {
            next[found.place % self.lanes] += self.lanes;
        }
        let is_open = |lane: usize, position: usize| {
            self.shard.searches(lane, self.lanes) && position < self.request.count
        };
        next.into_iter()
            .enumerate()
            .map(|(lane, position)| is_open(lane, position).then_some(position))
            .collect()
    }

    /// The request is proved impossible only if every wiring was tried, and every search was decided.
    fn explain_shortfall(&self, progress: &BatchProgress) -> BatchError {
        let rejections =
            progress.refused.keys().copied().filter(|rejection| *rejection != Rejection::Undecided);
        let fallback = if progress.accepted == 0 { Rejection::Undecided } else { Rejection::Duplicate };
        let last_constraint = rejections.max().unwrap_or(fallback);
        let tried = match &self.enumerated {
            None => return BatchError::GaveUp(last_constraint),
            Some(_) if progress.refused.contains_key(&Rejection::Undecided) => {
                return BatchError::GaveUp(last_constraint);
            }
            Some(all) if all.len() == 1 => "the only wiring was tried".into(),
            Some(all) => format!("all {} wirings were tried", all.len()),
        };
        match progress.found.len() {
            0 => BatchError::Impossible(last_constraint, tried),
            found => {
                let why = format!("{tried}, which gave only {found} that meet the request and differ");
                BatchError::Impossible(Rejection::Duplicate, why)
            }
        }
    }
}
