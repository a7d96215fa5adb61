//! Correcting a pack by what its own bots do on it.
//!
//! Each pass builds the pack and tries the links that are new or lie near a change. A link on which bots have trouble is
//! written in its next way. When none is left, it gets the best: it is dropped if bots die or mostly fail on it, and
//! otherwise avoided, so that it stays only where there is no other way. If it then does worse on whole trips than another way did, it gets that one.
//! Only a death costs bots their way to an objective.
//! When the links are quiet, whole trips are tried.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rstar::RTree;
use rustc_hash::FxHashSet;
use waysmith_level::{Level, TEAMS};
use waysmith_packs::{
    BuiltPack, Correction, Corrections, Fate, LinkId, PackError, PackLink, PackTarget, build_pack,
};
use waysmith_sim::{MapWorld, SimulationSetup};

use super::loaded_pack::LoadedPack;
use super::playtest;
use super::round::{Round, RoundKey};
use super::tally::{Tally, corrected};
use super::trials::Trials;
use super::trip::{Purpose, TripLog, TripOutcome};
use super::trips::Trips;

const MAX_PASSES: u64 = 44;
/// After this pass no further way of writing a link is tried.
const LAST_PASS_WITH_VARIANTS: u64 = 34;
/// How often at most whole trips are tried, and how many each time.
const TRIP_PASSES: u32 = 12;
const TRIPS_PER_PASS: u32 = 200;
/// No playtest is likely to be run with a seed from here on, so none repeats the trips that the pack was mended on.
const FIRST_SEED: u64 = 1 << 63;
/// A change makes the links within this distance due for another trial.
const CHANGE_RADIUS: f32 = 128.0;
/// A mesh over rubble has thousands of links that near.
const MAX_RETRIED_LINKS: usize = 1000;

/// Builds a level's pack, with the links mended or dropped on which simulated bots stick or die.
pub fn tried_pack(level: &Level, target: PackTarget, map_world: &MapWorld) -> Result<BuiltPack, PackError> {
    let mut mender = Mender::new(level);
    let mut built = build_pack(level, target, &mender.corrections)?;
    if built.links.is_empty() {
        return Ok(built);
    }
    let (setup, trips) = (SimulationSetup::new(map_world), Trips::from_spawns(level, map_world));
    let has_teams = trips.rounds.iter().any(|key| key.team.is_some());
    let teams = if has_teams { TEAMS.map(Some).to_vec() } else { vec![None] };
    let after_setup =
        |team| Round::new(&setup, level, &RoundKey { events: level.mode.events_before(None), team });
    let first_rounds = Vec::from_iter(teams.into_iter().map(after_setup));
    let all_rounds = Vec::from_iter(trips.rounds.iter().map(|key| Round::new(&setup, level, key)));

    let (mut tried, mut changes, mut trip_passes) = (BTreeSet::new(), RTree::<[f32; 3]>::new(), 0);
    let count_objective_routes = |corrections: &Corrections| {
        let Ok(built) = build_pack(level, target, corrections) else { return 0 };
        let journeys =
            playtest::journeys(&LoadedPack::of(&built.pack, map_world, level), &trips, &all_rounds);
        journeys
            .iter()
            .filter(|it| it.has_route && matches!(it.to.purpose, Purpose::Objective { .. }))
            .count()
    };
    for pass in 0..MAX_PASSES {
        let (pack, seed) = (LoadedPack::of(&built.pack, map_world, level), FIRST_SEED + pass);
        let due = due_links(&built, &pack, &tried, &changes);
        let mut logs = Trials::new(&pack, &built.links, map_world, &first_rounds, seed).run(&setup, due);
        let whole_trips = || {
            let mut journeys = playtest::journeys(&pack, &trips, &all_rounds);
            journeys.retain(|journey| journey.has_route);
            playtest::run(&pack, &all_rounds, &playtest::draw(&journeys, TRIPS_PER_PASS, seed), seed)
        };
        // A link that serves on real trips must not be dropped for failing from an odd start.
        if pass == 0 {
            logs.extend(whole_trips());
        }
        tried.extend(built.links.values().map(|link| link.id));
        let before = mender.corrections.clone();
        let has_variants = pass < LAST_PASS_WITH_VARIANTS;
        let mut changed = mender.correct(&built, &logs, has_variants);
        if changed.is_empty() && pass > 0 && trip_passes < TRIP_PASSES {
            changed = mender.correct(&built, &whole_trips(), has_variants);
            trip_passes += 1;
        }
        if changed.is_empty() {
            break;
        }
        let ends =
            built.links.iter().filter(|(_, link)| changed.contains(&link.id)).flat_map(|(ends, _)| *ends);
        changes = RTree::bulk_load(ends.map(|id| pack.feet_at(id).to_array()).collect());
        if !level.mode.objectives.is_empty() {
            mender.keep_objective_routes(before, &changed, count_objective_routes);
        }
        // If dropping leaves nothing, the pack before is the best that there is. Its playtest will tell.
        match build_pack(level, target, &mender.corrections) {
            Err(PackError::NoRoute) => break,
            result => built = result?,
        }
    }

    let kept = BTreeSet::from_iter(built.links.values().map(|link| link.id));
    let (mended, dropped): (Vec<_>, Vec<_>) =
        mender.corrections.iter().partition(|(id, _)| kept.contains(id));
    built.report.is_tried = true;
    built.report.mended_links =
        mended.iter().filter(|(_, it)| it.variant > 0 || it.landing.is_some()).count();
    built.report.dropped_links = dropped.len();
    Ok(built)
}

/// The links that are new, and those nearest to the last changes.
fn due_links(
    built: &BuiltPack,
    pack: &LoadedPack,
    tried: &BTreeSet<LinkId>,
    changes: &RTree<[f32; 3]>,
) -> Vec<[u32; 2]> {
    let (mut due, mut near) = (Vec::new(), Vec::new());
    for (ends, link) in built.links.iter().filter(|(_, link)| !link.is_exempt && !link.is_obvious) {
        if !tried.contains(&link.id) {
            due.push(*ends);
            continue;
        }
        let [from, to] = ends.map(|id| {
            let feet = pack.feet_at(id);
            changes.nearest_neighbor(feet.into()).map_or(f32::MAX, |change| feet.distance((*change).into()))
        });
        if from.min(to) <= CHANGE_RADIUS {
            near.push(((from + to).to_bits(), *ends));
        }
    }
    due.extend(near.into_iter().k_smallest(MAX_RETRIED_LINKS).map(|(_, ends)| ends));
    due
}

struct Mender<'a> {
    level: &'a Level,
    corrections: Corrections,
    /// For each link that has had trouble, how each way of writing it went.
    history: BTreeMap<LinkId, Vec<Tally>>,
    /// The links on which a bot has died.
    fatal: BTreeSet<LinkId>,
    /// The links whose last correction was taken back.
    spared: BTreeSet<LinkId>,
}

impl<'a> Mender<'a> {
    fn new(level: &'a Level) -> Self {
        let (fatal, spared) = Default::default();
        Self { level, corrections: Corrections::new(), history: BTreeMap::new(), fatal, spared }
    }

    /// Takes back each change since `before` that costs a route to an objective, unless a bot has died on its link.
    fn keep_objective_routes(
        &mut self,
        mut before: Corrections,
        changed: &BTreeSet<LinkId>,
        count_routes: impl Fn(&Corrections) -> usize,
    ) {
        let mut changes = Vec::from_iter(changed.iter().map(|id| (*id, self.corrections[id])));
        before.extend(changes.extract_if(.., |(id, _)| self.fatal.contains(id)));
        let routes = count_routes(&before);
        let with = |changes: &[(LinkId, Correction)]| {
            let mut corrections = before.clone();
            corrections.extend(changes.iter().copied());
            corrections
        };
        while count_routes(&with(&changes)) < routes {
            let ends = Vec::from_iter(0..changes.len());
            let culprit = ends.partition_point(|end| count_routes(&with(&changes[..=*end])) >= routes);
            self.spared.insert(changes.remove(culprit).0);
        }
        self.corrections = with(&changes);
    }

    /// Returns the links whose correction has changed.
    fn correct(&mut self, built: &BuiltPack, logs: &[TripLog], has_variants: bool) -> BTreeSet<LinkId> {
        let mut changed = BTreeSet::new();
        for (id, (link, tally)) in self.tallies(built, logs) {
            let old = self.corrections.get(&id).copied().unwrap_or_default();
            if !tally.has_trouble() && old.fate == Fate::Kept {
                continue;
            }
            if tally.deaths > 0 {
                self.fatal.insert(id);
            } else if self.spared.contains(&id) {
                continue;
            }
            let history = self.history.entry(id).or_default();
            let mut new = corrected(old, tally, history, has_variants.then_some(link.variants));
            // A fall that ends somewhere else may still be the way down.
            let landing = [tally].iter().chain(&*history).find_map(|it| self.level.nearest(it.landing?));
            if new.fate == Fate::Dropped && link.may_land_elsewhere && tally.deaths == 0 && landing.is_some()
            {
                new = Correction { landing, ..Correction::default() };
                history.clear();
            }
            if new != old {
                self.corrections.insert(id, new);
                changed.insert(id);
            }
        }
        changed
    }

    fn tallies(&self, built: &BuiltPack, logs: &[TripLog]) -> BTreeMap<LinkId, (PackLink, Tally)> {
        let mut tallies = BTreeMap::<LinkId, (PackLink, Tally)>::new();
        let mut add = |link: &PackLink, count: &dyn Fn(&mut Tally)| {
            if !link.is_exempt {
                count(&mut tallies.entry(link.id).or_insert((*link, Tally::default())).1);
            }
        };
        // A link may have several parts, and is passed only with its last.
        let parts = built.links.iter().filter(|(_, link)| !link.is_exempt);
        let goes_on = FxHashSet::from_iter(parts.map(|(ends, link)| (ends[0], link.id)));
        for log in logs {
            let failed = Vec::from_iter(
                log.failures.iter().map(|it| it.from.and_then(|from| built.links.get(&[from, it.to]))),
            );
            for (ends, link) in log.passed.iter().filter_map(|ends| built.links.get_key_value(ends)) {
                if !goes_on.contains(&(ends[1], link.id)) {
                    add(link, &|tally| tally.passes += 1);
                }
            }
            for (index, (failure, link)) in log.failures.iter().zip(&failed).enumerate() {
                let outcome = if index + 1 == failed.len() { log.outcome } else { TripOutcome::Finished };
                // What is past mending, or is no link at all, may only fail because of how the bot came onto it.
                let is_settled = link
                    .is_none_or(|it| self.corrections.get(&it.id).is_some_and(|it| it.fate != Fate::Kept));
                let before = failure.after.and_then(|ends| built.links.get(&ends)).filter(|_| is_settled);
                if let Some(before) = before.filter(|before| link.is_none_or(|it| it.id != before.id)) {
                    let is_fatal = link.is_none() && outcome == TripOutcome::Died;
                    add(before, &|tally| *if is_fatal { &mut tally.deaths } else { &mut tally.snags } += 1);
                }
                if let Some(link) = link {
                    add(link, &|tally| tally.landing = tally.landing.or(failure.landing));
                    add(link, &|tally| match outcome {
                        TripOutcome::Finished => tally.snags += 1,
                        TripOutcome::Died => tally.deaths += 1,
                        TripOutcome::Lost | TripOutcome::NoRoute | TripOutcome::Stuck | TripOutcome::Late => {
                            tally.defeats += 1
                        }
                    });
                }
            }
        }
        tallies
    }
}
