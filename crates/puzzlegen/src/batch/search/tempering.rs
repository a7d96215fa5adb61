//! Parallel tempering: Metropolis chains at several temperatures. After each round neighbouring chains swap
//! puzzles if the warmer one has scored at least as well, so that the colder chains refine what the warmer
//! ones find.

use rayon::prelude::*;
use waysmith_planner::Limit;

use super::BatchSearch;
use crate::batch::evaluator::Evaluation;
use crate::batch::progress::BatchProgress;
use crate::batch::source::Design;

/// For each chain from the coldest on, the probability of accepting a puzzle that scores 1 less:
/// `exp(-1 / T)`. Powers of these are computed by multiplication, which unlike `exp` gives the same result on
/// every platform.
const ACCEPTANCE: [f64; 8] = [0.25, 0.35, 0.45, 0.5, 0.55, 0.6, 0.65, 0.72];
/// A greater loss of score is treated as this one.
const MAX_LOSS: usize = 64;
const TRIES_PER_CHAIN: u64 = 32;
const TRIES_PER_ROUND: u64 = TRIES_PER_CHAIN * ACCEPTANCE.len() as u64;
/// The score of a chain's first puzzle, which is never evaluated. Any mutation of it is accepted.
const UNSCORED: i64 = i64::MIN / 2;

/// One round of one chain.
struct ChainRound {
    /// The puzzle at which the chain ends, and its score.
    end: (Design, i64),
    evaluated: Vec<(Design, Evaluation)>,
}

impl BatchSearch<'_> {
    /// Returns whether another round should follow.
    pub(super) fn tempering_round(&self, progress: &mut BatchProgress) -> Result<bool, Limit> {
        let is_optimal = self.max_merit.is_some() && self.least_merit(progress) == self.max_merit;
        if progress.drawn >= self.request.tries || is_optimal {
            return Ok(false);
        }
        let chains = (0..ACCEPTANCE.len()).into_par_iter().with_max_len(1);
        let rounds: Vec<ChainRound> =
            chains.map(|chain| self.run_chain(chain, progress)).collect::<Result<_, _>>()?;
        progress.chains = rounds.iter().map(|round| round.end.clone()).collect();
        self.keep_best(rounds.into_iter().flat_map(|round| round.evaluated), progress);

        // Even and odd rounds pair each chain with its two neighbours in turn.
        let first_paired = (progress.drawn / TRIES_PER_ROUND % 2) as usize;
        for pair in progress.chains[first_paired..].chunks_exact_mut(2) {
            let (colder_score, warmer_score) = (pair[0].1, pair[1].1);
            if warmer_score >= colder_score {
                pair.swap(0, 1);
            }
        }
        progress.drawn += TRIES_PER_ROUND;
        Ok(true)
    }

    fn run_chain(&self, chain: usize, progress: &BatchProgress) -> Result<ChainRound, Limit> {
        let mut rng = self.rng(1 + chain as u64, progress.drawn);
        let (mut current, mut score) = match progress.chains.get(chain) {
            Some(saved) => saved.clone(),
            None => (self.proposer.random(self.request, progress.mends, &mut rng), UNSCORED),
        };
        let mut evaluated = Vec::new();
        for _ in 0..TRIES_PER_CHAIN {
            let proposal = self.proposer.mutate(&current, self.request, &mut rng);
            let evaluation = self.evaluate(&proposal)?;
            let probability =
                (evaluation.score..score).take(MAX_LOSS).fold(1.0, |product, _| product * ACCEPTANCE[chain]);
            if rng.f64() < probability {
                current = proposal.clone();
                score = evaluation.score;
            }
            evaluated.push((proposal, evaluation));
        }
        Ok(ChainRound { end: (current, score), evaluated })
    }
}
