//! Trials of a pack's links: short routes that a bot would really take, so that it comes onto each link at speed, from
//! several sides, and has to go on from its end.

use glam::Vec3;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use waysmith_map::Bounds;
use waysmith_packs::PackLink;
use waysmith_sim::{MapWorld, NodeFit, SimulationSetup, Spot, Tolerance};

use super::body::Body;
use super::loaded_pack::LoadedPack;
use super::round::Round;
use super::trip::TripLog;
use super::trips::is_safe;

/// How many trials go over a plain walk, and over any other link.
const PLAIN_TRIALS: u32 = 3;
const OTHER_TRIALS: u32 = 12;
/// A trial begins at least this far before its link, and ends at least this far behind it.
const RUN_UP: f32 = 128.0;
/// It has no more links than this on either side.
const MAX_LINKS_ASIDE: usize = 16;
/// A bot that fails may stray this far from its route.
const STRAY_DISTANCE: f32 = 192.0;

pub struct Trials<'a> {
    pack: &'a LoadedPack,
    links: &'a FxHashMap<[u32; 2], PackLink>,
    map_world: &'a MapWorld<'a>,
    /// The map after setup, for each team.
    rounds: &'a [Round<'a>],
    /// For each node, its predecessors and its successors, each with where a bot stands there.
    neighbours: [FxHashMap<u32, Vec<(u32, Vec3)>>; 2],
    /// Where a bot can start at each node that has been asked about.
    starts: FxHashMap<u32, Option<Spot>>,
    random: fastrand::Rng,
}

struct Trial {
    route: Vec<u32>,
    start: Spot,
    round: usize,
    seed: u64,
}

impl<'a> Trials<'a> {
    pub fn new(
        pack: &'a LoadedPack,
        links: &'a FxHashMap<[u32; 2], PackLink>,
        map_world: &'a MapWorld<'a>,
        rounds: &'a [Round<'a>],
        seed: u64,
    ) -> Self {
        let mut neighbours = [FxHashMap::<u32, Vec<_>>::default(), FxHashMap::default()];
        for [from, to] in links.keys().copied().sorted() {
            neighbours[0].entry(to).or_default().push((from, pack.feet_at(from)));
            neighbours[1].entry(from).or_default().push((to, pack.feet_at(to)));
        }
        Self {
            pack,
            links,
            map_world,
            rounds,
            neighbours,
            starts: FxHashMap::default(),
            random: fastrand::Rng::with_seed(seed),
        }
    }

    pub fn run(mut self, setup: &'a SimulationSetup<'a>, mut due: Vec<[u32; 2]>) -> Vec<TripLog> {
        let (mut trials, mut planned) = (Vec::new(), FxHashMap::<[u32; 2], u32>::default());
        due.sort_by_key(|ends| (self.links[ends].is_plain, *ends));
        for ends in due {
            if self.pack.passes_by(ends, self.rounds) {
                continue;
            }
            let wanted = if self.links[&ends].is_plain { PLAIN_TRIALS } else { OTHER_TRIALS };
            for _ in 0..2 * wanted {
                if planned.get(&ends) >= Some(&wanted) {
                    break;
                }
                let Some(trial) = self.plan(ends) else { continue };
                // A bot that starts on a link does not come onto it from anywhere.
                for pair in trial.route.windows(2).skip(usize::from(trial.route[0] != ends[0])) {
                    *planned.entry([pair[0], pair[1]]).or_default() += 1;
                }
                trials.push(trial);
            }
        }
        trials.par_iter().map(|trial| self.play(setup, trial)).collect()
    }

    /// `None` if no bot would take the link between the two places that were drawn.
    fn plan(&mut self, [from, to]: [u32; 2]) -> Option<Trial> {
        let (first, last) = (self.wander(from, to, 0), self.wander(to, from, 1));
        let round = self.random.usize(..self.rounds.len());
        let route = self.pack.route([first, last], &self.rounds[round])?;
        if !route.windows(2).any(|pair| pair == [from, to]) {
            return None;
        }
        Some(Trial { start: self.start_at(first)?, route, round, seed: self.random.u64(..) })
    }

    /// Goes from a node along random links, backwards if `side` is 0 and else forwards, and away from `behind` if it can.
    fn wander(&mut self, node: u32, behind: u32, side: usize) -> u32 {
        let (mut here, mut before, mut length) = (node, behind, 0.0);
        let [mut feet, feet_behind] = [node, behind].map(|id| self.pack.feet_at(id));
        for _ in 0..MAX_LINKS_ASIDE {
            let others = self.neighbours[side]
                .get(&here)
                .into_iter()
                .flatten()
                .filter(|(id, _)| *id != before && *id != behind);
            let distance = feet.distance_squared(feet_behind);
            let (away, back): (Vec<_>, Vec<_>) =
                others.partition(|(_, other)| other.distance_squared(feet_behind) >= distance);
            let takes_any = away.is_empty() || self.random.u8(..4) == 0;
            let Some(&(next, next_feet)) =
                self.random.choice(if takes_any { [away, back].concat() } else { away })
            else {
                break;
            };
            length += feet.distance(next_feet);
            let is_plain = self.links[&if side == 0 { [next, here] } else { [here, next] }].is_plain;
            (before, here, feet) = (here, next, next_feet);
            // A trial neither begins nor ends in the middle of a jump or a ride.
            if length >= RUN_UP
                && if side == 1 { self.has_walk(here) } else { is_plain && self.start_at(here).is_some() }
            {
                break;
            }
        }
        here
    }

    fn has_walk(&self, node: u32) -> bool {
        self.neighbours[1].get(&node).into_iter().flatten().any(|(to, _)| self.links[&[node, *to]].is_plain)
    }

    /// `None` for a node in the air or on a ladder, and for one at which a bot is to jump.
    fn start_at(&mut self, node: u32) -> Option<Spot> {
        let has_walk = self.has_walk(node);
        *self.starts.entry(node).or_insert_with(|| {
            let has_one_way_on =
                self.neighbours[1].get(&node)?.len() == 1 && self.neighbours[0].contains_key(&node);
            let NodeFit::Supported(spot) =
                self.map_world.fit_node(self.pack.feet_at(node), Tolerance::HAND_PLACED)
            else {
                return None;
            };
            ((has_walk || !has_one_way_on) && !spot.is_on_ladder() && is_safe(self.map_world, &spot))
                .then_some(spot)
        })
    }

    fn play(&self, setup: &'a SimulationSetup<'a>, trial: &Trial) -> TripLog {
        let round = &self.rounds[trial.round];
        let space = Bounds::around(trial.route.iter().map(|id| self.pack.feet_at(*id)))
            .grown(Vec3::splat(STRAY_DISTANCE));
        // Where nothing moves, the entity I/O need not run.
        let body = if self.map_world.world().dynamics_near(space).is_empty() && !trial.start.medium.is_water()
        {
            Body::new(setup.start_frozen(), trial.start, round.team, trial.seed)
        } else {
            round.body_at(trial.start, trial.seed)
        };
        self.pack.follow(body, round, &trial.route)
    }
}
