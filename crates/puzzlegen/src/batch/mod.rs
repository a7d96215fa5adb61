//! Many wirings of one layout.
//!
//! A [`request`] allows a [`space`] of wirings, and a [`judge`] tests each. They come from [`draws`], with
//! [`mending`] if need be, or from [`annealing`], whose best make a [`ranking`]. A small space is gone through
//! whole. All of these advance in rounds whose results do not depend on the threads, and the [`Progress`]
//! between two rounds is all that it takes to go on.

mod annealing;
mod bounds;
mod draws;
mod index;
mod judge;
mod mending;
mod playtest;
mod ranking;
mod request;
mod space;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use fastrand::Rng;
pub use index::{BatchEntry, BatchIndex, INDEX_FORMAT};
pub use judge::AcceptedWiring;
use judge::Judge;
pub use request::{
    BatchError, BatchRequest, BatchStrategy, PlayRequest, PlayedDifficulty, Range, Rejection, Shard,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use space::Space;
use waysmith_planner::{Budget, Limit, SearchResult};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::wirings::Shape;
use crate::{PuzzleLayout, Wiring};

/// A space of no more wirings is gone through whole, which proves what cannot be had.
const SMALL_SPACE: usize = 100_000;
const MOST_LANES: usize = 60;
/// With fewer, a lane may run dry while others have wirings to spare.
const PLACES_IN_A_LANE: usize = 8;
const LONGEST_ROUND: u64 = 1024;

/// How far a batch has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BatchProgress {
    /// How many wirings have been drawn.
    drawn: u64,
    /// Whether draws are mended, since hardly any has a chance otherwise.
    pub mends: bool,
    /// How many have met the request.
    pub accepted: u64,
    /// How many have been turned down, by the first reason.
    pub refused: BTreeMap<Rejection, u64>,
    /// In a search, the best so far.
    pub found: Vec<AcceptedWiring>,
    /// Where each chain of a search stands, with its score.
    chains: Vec<(Wiring, i64)>,
    /// How many have been drawn, and how many judged, since the last that was accepted.
    misses: [u64; 2],
    /// Where the round of draws ends that the deadline has cut short.
    end_of_round: u64,
}

impl BatchProgress {
    /// How many wirings have been judged.
    pub fn tried(&self) -> u64 {
        self.accepted + self.refused.values().sum::<u64>()
    }

    fn count(&mut self, fault: Option<Rejection>) {
        *fault.map_or(&mut self.accepted, |fault| self.refused.entry(fault).or_default()) += 1;
    }
}

/// Of the results of a round, those before the first that the deadline stopped, and whether it did. They are kept so
/// that a run gets on even if it is shorter than a round.
fn in_time<T>(results: Vec<Result<T, Limit>>) -> (Vec<T>, Result<(), Limit>) {
    let stop = results.iter().find_map(|result| result.as_ref().err().copied());
    (results.into_iter().map_while(Result::ok).collect(), stop.map_or(Ok(()), Err))
}

/// A batch in the making.
pub struct Batch<'a> {
    layout: &'a PuzzleLayout,
    request: &'a BatchRequest,
    budget: Budget,
    /// Those that no thread is using.
    judges: Mutex<Vec<Judge<'a>>>,
}

/// What stays the same from round to round.
struct Plan {
    space: Space,
    shape: Shape,
    /// Of a small space.
    all: Option<Vec<Wiring>>,
    /// For each lane, whether this run fills it.
    lanes: Vec<bool>,
    mends: bool,
}

/// The wirings that have been found, by their signatures.
#[derive(Default)]
struct Known(FxHashMap<u64, Vec<Wiring>>);

impl Known {
    /// False if one like it is known.
    fn insert(&mut self, shape: &Shape, wiring: &Wiring) -> bool {
        let similar = self.0.entry(shape.signature(wiring)).or_default();
        let is_new = !similar.iter().any(|other| shape.are_alike(wiring, other));
        similar.extend(is_new.then(|| wiring.clone()));
        is_new
    }
}

impl<'a> Batch<'a> {
    /// The budget is for each question about each wiring.
    pub fn new(layout: &'a PuzzleLayout, request: &'a BatchRequest, budget: Budget) -> Self {
        Self {
            layout,
            request,
            budget: Budget { states: request.state_limit, ..budget },
            judges: Mutex::default(),
        }
    }

    /// The same for runs that make the same puzzles.
    pub fn fingerprint(&self) -> String {
        let tries = if self.request.strategy == BatchStrategy::Draw { 0 } else { self.request.tries };
        let unwired =
            Wiring { toggles: vec![Vec::new(); self.layout.buttons.len()], open: self.layout.open.clone() };
        let (task, request) = (self.layout.task(&unwired), BatchRequest { tries, ..self.request.clone() });
        let request = serde_json::to_string(&request).unwrap_or_default();
        format!("{:016x}", xxh3_64([task.domain(), task.problem(), request].concat().as_bytes()))
    }

    fn with_judge<T>(&self, work: impl FnOnce(&mut Judge<'a>) -> T) -> T {
        let idle = || self.judges.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut judge = spare.unwrap_or_else(|| Judge::new(self.layout, self.budget.clone()));
        let result = work(&mut judge);
        idle().push(judge);
        result
    }

    /// A shortest plan for any wiring of the layout.
    pub fn solve(&self, wiring: &Wiring) -> Result<SearchResult, Limit> {
        self.with_judge(|judge| judge.shortest(wiring))
    }

    fn random(&self, stream: u64, index: u64) -> Rng {
        Rng::with_seed(xxh3_64_with_seed(
            [stream, index].map(u64::to_le_bytes).as_flattened(),
            self.request.seed,
        ))
    }

    fn plan(&self, shard: Shard) -> Result<Plan, BatchError> {
        let space = Space::new(self.layout, self.request)?;
        let all = space.all(SMALL_SPACE, &mut self.random(0, 0));
        let is_split = all.is_none() && self.request.strategy == BatchStrategy::Draw;
        let lanes = if is_split { (self.request.count / PLACES_IN_A_LANE).clamp(1, MOST_LANES) } else { 1 };
        let is_own = |lane: usize| lanes < shard.of || lane % shard.of == shard.number - 1;
        Ok(Plan {
            space,
            shape: Shape::of(self.layout),
            all,
            lanes: (0..lanes).map(is_own).collect(),
            mends: false,
        })
    }

    /// The places of the batch that a shard writes.
    pub fn places(&self, shard: Shard) -> Result<Vec<usize>, BatchError> {
        let lanes = self.plan(shard)?.lanes.len();
        let owner = |place: usize| if lanes < shard.of { place % shard.of } else { place % lanes % shard.of };
        Ok((0..self.request.count).filter(|place| owner(*place) == shard.number - 1).collect())
    }

    /// Goes on until the shard's places are filled. `on_round` is called whenever `progress` could be saved.
    /// The outer error is the deadline.
    pub fn run(
        &self,
        shard: Shard,
        progress: &mut BatchProgress,
        mut on_round: impl FnMut(&BatchProgress),
    ) -> Result<Result<(), BatchError>, Limit> {
        let mut plan = match self
            .plan(shard)
            .and_then(|plan| bounds::check(self.layout, self.request, &self.budget).map(|()| plan))
        {
            Ok(plan) => plan,
            Err(shortfall) => return Ok(Err(shortfall)),
        };
        plan.mends = plan.all.is_none() && self.needs_mending(&plan);
        progress.mends = plan.mends;
        let mut known = Known::default();
        progress.found.iter().for_each(|found| _ = known.insert(&plan.shape, &found.wiring));
        loop {
            self.budget.check_effort()?;
            let goes_on = match (self.request.strategy, &plan.all) {
                (BatchStrategy::Draw, _) => self.draw(&plan, &mut known, progress)?,
                (_, Some(all)) => self.rank(&plan, all, &mut known, progress)?,
                (_, None) => self.anneal(&plan, &mut known, progress)?,
            };
            on_round(progress);
            if !goes_on {
                return Ok(self.shortfall(&plan, progress).map_or(Ok(()), Err));
            }
        }
    }

    fn shortfall(&self, plan: &Plan, progress: &BatchProgress) -> Option<BatchError> {
        self.vacancies(plan, progress).iter().find(|place| place.is_some())?;
        let faults = progress.refused.keys().copied().filter(|fault| *fault != Rejection::Undecided);
        let last = faults.max().unwrap_or(if progress.accepted == 0 {
            Rejection::Undecided
        } else {
            Rejection::Duplicate
        });
        let Some(all) = plan.all.as_ref().filter(|_| !progress.refused.contains_key(&Rejection::Undecided))
        else {
            return Some(BatchError::GaveUp(last));
        };
        let tried = if all.len() == 1 {
            "the only wiring was tried".into()
        } else {
            format!("all {} wirings were tried", all.len())
        };
        Some(match progress.found.len() {
            0 => BatchError::Impossible(last, tried),
            found => BatchError::Impossible(
                Rejection::Duplicate,
                format!("{tried}, which gave only {found} that meet the request and differ"),
            ),
        })
    }
}
