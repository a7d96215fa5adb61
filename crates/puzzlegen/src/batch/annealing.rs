//! The search for the best wirings: Metropolis chains at several temperatures, of which the colder take over
//! what the warmer have found.

use rayon::prelude::*;
use waysmith_planner::Limit;

use super::bounds::most_explorable;
use super::judge::Judgement;
use super::{Batch, BatchProgress, BatchStrategy, Known, Plan};
use crate::Wiring;

/// For each chain, the chance that it takes a wiring that is one step worse. Powers of these are exact enough
/// to be the same on every platform, which `exp` is not.
const LENIENCE: [f64; 8] = [0.25, 0.35, 0.45, 0.5, 0.55, 0.6, 0.65, 0.72];
const TRIES_IN_A_ROUND: u64 = 32;

impl Batch<'_> {
    /// One round. Returns whether to go on.
    pub(super) fn anneal(
        &self,
        plan: &Plan,
        known: &mut Known,
        progress: &mut BatchProgress,
    ) -> Result<bool, Limit> {
        let worst = progress
            .found
            .get(self.request.count - 1)
            .filter(|_| self.request.strategy == BatchStrategy::Unsolvable);
        if progress.drawn >= self.request.tries
            || worst.is_some_and(|worst| worst.merit == most_explorable(self.layout))
        {
            return Ok(false);
        }
        let walks =
            (0..LENIENCE.len()).into_par_iter().with_max_len(1).map(|chain| self.walk(plan, chain, progress));
        let (ends, judged): (Vec<_>, Vec<_>) = walks.collect::<Result<Vec<_>, Limit>>()?.into_iter().unzip();
        self.keep_best(
            plan,
            judged.iter().flatten().map(|(wiring, judgement)| (wiring, *judgement)),
            known,
            progress,
        );
        progress.chains = ends;
        let round = progress.drawn / (TRIES_IN_A_ROUND * LENIENCE.len() as u64);
        for pair in
            progress.chains[round as usize % 2..].chunks_exact_mut(2).filter(|pair| pair[1].1 >= pair[0].1)
        {
            pair.swap(0, 1);
        }
        progress.drawn += TRIES_IN_A_ROUND * LENIENCE.len() as u64;
        Ok(true)
    }

    /// Where a chain ends, and all that it has tried.
    #[expect(clippy::type_complexity, reason = "it is taken apart at once")]
    fn walk(
        &self,
        plan: &Plan,
        chain: usize,
        progress: &BatchProgress,
    ) -> Result<((Wiring, i64), Vec<(Wiring, Judgement)>), Limit> {
        let mut random = self.random(1 + chain as u64, progress.drawn);
        let mut here = progress
            .chains
            .get(chain)
            .cloned()
            .unwrap_or_else(|| (self.drawn(plan, &mut random), i64::MIN / 2));
        let mut judged = Vec::new();
        for _ in 0..TRIES_IN_A_ROUND {
            let wiring = plan.space.near(&here.0, &mut random);
            let judgement = self.with_judge(|judge| judge.judge(self.request, &wiring))?;
            let chance = (judgement.score..here.1).take(64).fold(1.0, |chance, _| chance * LENIENCE[chain]);
            if random.f64() < chance {
                here = (wiring.clone(), judgement.score);
            }
            judged.push((wiring, judgement));
        }
        Ok((here, judged))
    }
}
