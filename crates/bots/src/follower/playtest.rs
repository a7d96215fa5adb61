//! Sending bots on many trips.

use itertools::Itertools;
use rayon::prelude::*;
use waysmith_level::Level;
use waysmith_packs::Pack;
use waysmith_sim::{MapWorld, SimulationSetup};

use super::botrix::DeletedLinks;
use super::fitness;
use super::loaded_pack::LoadedPack;
use super::report::{TripsReport, summarise};
use super::round::Round;
use super::trip::{Destination, Purpose, TripLog};
use super::trips::{Departure, Trips};

/// So many trips are made one after another, as on one server until the map changes. Botrix remembers its failures for so long.
const TRIPS_PER_MAP_CHANGE: usize = 100;

/// One trip that can be drawn.
#[derive(Clone, Copy)]
pub(super) struct Journey<'a> {
    pub departure: &'a Departure,
    pub to: Destination,
    pub team: Option<u8>,
    /// The pack has a route for it.
    pub has_route: bool,
}

/// Makes `games` trips along a pack, each by a bot that has the map to itself. The result does not depend on the number of
/// threads.
pub fn playtest(
    pack: &Pack,
    level: &Level,
    map_world: &MapWorld,
    trips: &Trips,
    games: u32,
    seed: u64,
) -> TripsReport {
    let (setup, loaded) = (SimulationSetup::new(map_world), LoadedPack::of(pack, map_world, level));
    let rounds = Vec::from_iter(trips.rounds.iter().map(|key| Round::new(&setup, level, key)));
    let all = journeys(&loaded, trips, &rounds);
    let drawn = draw(&all, games, seed);
    let logs = run(&loaded, &rounds, &drawn, seed);
    let mut report = summarise(pack.target(), &logs, seed);
    fitness::judge(
        &mut report,
        fitness::Evidence { pack, level, map_world, trips, all: &all, drawn: &drawn, logs: &logs },
    );
    report
}

pub(super) fn journeys<'a>(pack: &LoadedPack, trips: &'a Trips, rounds: &[Round]) -> Vec<Journey<'a>> {
    let from = |departure: &'a Departure| {
        let round = &rounds[departure.round];
        let has_routes = pack.has_routes(&departure.start, round, &departure.destinations);
        let team = round.team;
        departure.destinations.iter().zip(has_routes).map(move |(to, has_route)| Journey {
            departure,
            to: *to,
            team,
            has_route,
        })
    };
    trips.departures.par_iter().flat_map_iter(from).collect()
}

/// Half of the trips go to objectives, if there are any, and each team's to each of its own in turn.
pub(super) fn draw<'a>(all: &[Journey<'a>], games: u32, seed: u64) -> Vec<Journey<'a>> {
    let objective_of = |journey: &Journey| match journey.to.purpose {
        Purpose::Objective { id, .. } => Some((id, journey.team)),
        Purpose::Pickup | Purpose::Place => None,
    };
    let (to_objectives, others): (Vec<Journey>, Vec<Journey>) =
        all.iter().partition(|it| objective_of(it).is_some());
    let to_objectives = to_objectives.into_iter().sorted_by_key(objective_of).collect_vec();
    let mut groups = to_objectives.chunk_by(|a, b| objective_of(a) == objective_of(b)).cycle();
    let mut random = fastrand::Rng::with_seed(seed);
    let mut draw_one = |game: u32| {
        let group = if game.is_multiple_of(2) || others.is_empty() { groups.next() } else { None };
        random.choice(group.unwrap_or(&others)).copied()
    };
    (0..games).filter_map(&mut draw_one).collect()
}

pub(super) fn run(pack: &LoadedPack, rounds: &[Round], journeys: &[Journey], seed: u64) -> Vec<TripLog> {
    let one_map = |(number, journeys): (usize, &[Journey])| {
        let mut deleted = DeletedLinks::default();
        let mut random =
            fastrand::Rng::with_seed(seed.wrapping_add(number as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let travel = |journey: &Journey| {
            let round = &rounds[journey.departure.round];
            pack.travel(
                round.body_at(journey.departure.start, random.u64(..)),
                round,
                journey.to,
                &mut deleted,
            )
        };
        journeys.iter().map(travel).collect_vec()
    };
    journeys.par_chunks(TRIPS_PER_MAP_CHANGE).enumerate().flat_map_iter(one_map).collect()
}
