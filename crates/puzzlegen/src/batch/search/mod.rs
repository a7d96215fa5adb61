//! The search for puzzles that meet a request.
//!
//! A [`proposer`] draws and mutates [`wirings`] or mazes. For a batch of any solvable puzzles the search uses
//! [`sampling`]. For the best puzzles it uses parallel [`tempering`], or an exhaustive [`ranking`] if the space is
//! small.

mod proposer;
mod ranking;
mod sampling;
mod tempering;
mod wirings;

use fastrand::Rng;
pub use proposer::Proposer;
use waysmith_planner::{Budget, Limit};
pub use wirings::WiringProposer;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::bounds::max_explorable;
use super::evaluator::Evaluation;
use super::progress::BatchProgress;
use super::rejection::{BatchError, Rejection};
use super::request::{BatchRequest, BatchStrategy};
use super::shard::Shard;
use super::source::Design;

const MAX_LANES: usize = 60;
/// With fewer, one lane may run out of puzzles while others have some to spare.
const MIN_POSITIONS_PER_LANE: usize = 8;
/// A solution is compared with so many others at most. A batch of no more is searched as one lane, so that all of its
/// solutions are compared.
const MAX_COMPARED: usize = 100;
/// The percentage in which solutions are to differ, unless the request says.
const USUAL_DISTANCE: usize = 30;

/// Only the sampling of a large space can be split into lanes. See [`shard`](super::shard).
pub fn lane_count(request: &BatchRequest, is_small: bool) -> usize {
    if request.strategy == BatchStrategy::Draw && !is_small {
        (request.count / MIN_POSITIONS_PER_LANE).clamp(1, MAX_LANES)
    } else {
        1
    }
}

/// What stays the same from round to round.
pub struct BatchSearch<'a> {
    proposer: Proposer<'a>,
    request: &'a BatchRequest,
    budget: &'a Budget,
    /// Every wiring of a small space, in a random order.
    enumerated: Option<Vec<Design>>,
    shard: Shard,
    lanes: usize,
    /// A merit that no puzzle can exceed, if one is known.
    max_merit: Option<usize>,
}

impl<'a> BatchSearch<'a> {
    const MAX_ROUND_LENGTH: u64 = 1024;

    pub fn new(proposer: Proposer<'a>, request: &'a BatchRequest, budget: &'a Budget, shard: Shard) -> Self {
        let mut search =
            Self { proposer, request, budget, enumerated: None, shard, lanes: 1, max_merit: None };
        if let Proposer::Wirings(WiringProposer { layout, space, .. }) = &search.proposer {
            let all = space.is_small().then(|| space.enumerate(&mut search.rng(0, 0)));
            search.enumerated = all.map(|all| all.into_iter().map(Design::Wiring).collect());
            search.max_merit =
                (request.strategy == BatchStrategy::Unsolvable).then(|| max_explorable(layout));
        }
        if request.count > MAX_COMPARED {
            search.lanes = lane_count(request, search.enumerated.is_some());
        }
        search
    }

    /// See [`Batch::run`](super::Batch::run).
    pub fn run(
        &self,
        progress: &mut BatchProgress,
        mut on_round: impl FnMut(&BatchProgress),
    ) -> Result<Result<(), BatchError>, Limit> {
        if let (Proposer::Wirings(wirings), None) = (&self.proposer, &self.enumerated) {
            progress.mends = wirings.needs_repair(self.rng(u64::MAX, 0));
        }
        let mut accepted = sampling::AcceptedIndex::of(progress, self.lanes);
        loop {
            self.budget.check_time_and_work()?;
            let goes_on = match (self.request.strategy, &self.enumerated) {
                (BatchStrategy::Draw, _) => self.sampling_round(&mut accepted, progress)?,
                (_, Some(all)) => self.ranking_round(all, progress)?,
                (_, None) => self.tempering_round(progress)?,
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

    fn evaluate(&self, design: &Design) -> Result<Evaluation, Limit> {
        self.proposer.evaluate(design, self.request, self.budget)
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
        let is_firm = |rejection: &Rejection| match rejection {
            Rejection::Undecided => false,
            Rejection::Similar => self.request.min_distance.is_some(),
            _ => true,
        };
        let rejections = progress.refused.keys().copied().filter(is_firm);
        let fallback = if progress.accepted == 0 { Rejection::Undecided } else { Rejection::Duplicate };
        let last_constraint = rejections.max().unwrap_or(fallback);
        let tried = match &self.enumerated {
            // Another choice of the first puzzles might have left room for more.
            _ if last_constraint == Rejection::Similar => return BatchError::GaveUp(last_constraint),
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
