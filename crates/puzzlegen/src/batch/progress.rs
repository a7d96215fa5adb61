//! The state of a search for puzzles, which is saved so that it can be resumed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::rejection::Rejection;
use super::solution::Solution;
use super::source::Design;

/// A wiring or a maze that meets the request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AcceptedDesign {
    /// Its position in the batch, from 0.
    pub place: usize,
    pub design: Design,
    /// The length of its shortest plan, or what else the search is for. If it has no plan, the number of areas that
    /// players can reach.
    pub merit: usize,
    /// It is the same for isomorphic designs.
    pub(super) hash: u64,
    pub(super) solution: Solution,
}

/// How far a batch has come. The default is its beginning.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BatchProgress {
    /// How many wirings have been proposed.
    pub(super) drawn: u64,
    /// Whether random wirings are repaired, because hardly any is solvable as it is drawn.
    pub mends: bool,
    /// How many wirings have met the request.
    pub accepted: u64,
    /// How many have been rejected, by the first reason.
    pub refused: BTreeMap<Rejection, u64>,
    /// The wirings of the batch so far. A search for the best replaces them as it finds better ones.
    pub found: Vec<AcceptedDesign>,
    /// The current wiring and score of each chain of parallel tempering.
    pub(super) chains: Vec<(Design, i64)>,
    /// Since the last accepted wiring: how many were drawn in all lanes, and how many tries this shard has
    /// used.
    pub(super) misses: [u64; 2],
    /// By lane, how many were rejected as similar since it last accepted one.
    pub(super) similar_in_a_row: BTreeMap<usize, usize>,
    /// The value of `drawn` at which the current round of draws ends. A deadline may cut a round short.
    pub(super) end_of_round: u64,
}

impl BatchProgress {
    /// How many wirings have been evaluated.
    pub fn tried(&self) -> u64 {
        self.accepted + self.refused.values().sum::<u64>()
    }

    pub(super) fn record(&mut self, outcome: Result<usize, Rejection>) {
        match outcome {
            Ok(_) => self.accepted += 1,
            Err(rejection) => *self.refused.entry(rejection).or_default() += 1,
        }
    }
}
