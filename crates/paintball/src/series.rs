//! Many matches between two agents.

use std::sync::atomic::{AtomicUsize, Ordering};

use fastrand::Rng;
use rayon::prelude::*;
use waysmith_level::TEAMS;

use crate::agents::Agent;
use crate::field::Field;
use crate::game::Game;
use crate::record::{Ending, MatchRecord, Outcome};
use crate::report::MatchReport;
use crate::rules::{Rules, TURN_SECONDS};

pub struct Series<'a> {
    pub field: &'a Field<'a>,
    pub rules: &'a Rules,
    /// Of teams 2 and 3.
    pub agents: [&'a Agent; 2],
    /// That of the first match. The others' are drawn from it, and are small enough for any reader of JSON.
    pub seed: u64,
    /// The agents change sides after each match.
    pub swaps_sides: bool,
}

impl Series<'_> {
    /// An agent that forfeits a match forfeits all later ones too, so that one that stalls is waited for only once.
    pub fn play(&self, games: usize, on_match: &(dyn Fn() + Sync)) -> MatchReport {
        let mut random = Rng::with_seed(self.seed);
        let seeds = Vec::from_iter(
            (0..games).map(|index| if index == 0 { self.seed } else { random.u32(..).into() }),
        );
        let first_forfeit = AtomicUsize::new(usize::MAX);
        let play = |index: usize| {
            if index > first_forfeit.load(Ordering::Relaxed) {
                return None;
            }
            let outcome = Game::play(self.field, self.rules, self.line_up(index), seeds[index], None);
            if outcome.forfeit.is_some() {
                first_forfeit.fetch_min(index, Ordering::Relaxed);
            }
            on_match();
            Some(outcome)
        };
        let played: Vec<Option<Outcome>> = (0..games).into_par_iter().with_max_len(1).map(play).collect();
        let mut outcomes =
            Vec::from_iter(played.into_iter().take(first_forfeit.into_inner().saturating_add(1)).flatten());
        let last = outcomes.len().saturating_sub(1);
        if let Some(loser) =
            outcomes.last().and_then(|it| Some(self.side_of(it.forfeit.as_ref()?.side, last)))
        {
            outcomes.extend((last + 1..games).map(|index| self.walkover(index, seeds[index], 1 - loser)));
        }
        MatchReport::new(self, outcomes)
    }

    /// The first match.
    pub fn record(&self) -> MatchRecord {
        let mut turns = Vec::new();
        let outcome = Game::play(self.field, self.rules, self.agents, self.seed, Some(&mut turns));
        let teams = TEAMS
            .into_iter()
            .flat_map(|team| std::iter::repeat_n(team, self.rules.players as usize))
            .collect();
        MatchRecord { forfeit: outcome.forfeit_message(), outcome, turn_seconds: TURN_SECONDS, teams, turns }
    }

    /// The side that an agent has in a match. It also gives the agent that a side has.
    pub(crate) fn side_of(&self, agent: usize, index: usize) -> usize {
        if self.swaps_sides { (agent + index) % 2 } else { agent }
    }

    fn line_up(&self, index: usize) -> [&Agent; 2] {
        [0, 1].map(|side| self.agents[self.side_of(side, index)])
    }

    fn walkover(&self, index: usize, seed: u64, winning_agent: usize) -> Outcome {
        Outcome {
            seed,
            agents: self.line_up(index).map(|agent| agent.name().into()),
            winner: Some(TEAMS[self.side_of(winning_agent, index)]),
            ending: Ending::Forfeit,
            seconds: 0.0,
            scores: [0; 2],
            tallies: Default::default(),
            hits: Vec::new(),
            forfeit: None,
        }
    }
}
