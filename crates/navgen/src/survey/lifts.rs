//! Where lifts take a player who has got onto them.

use glam::Vec3Swizzles;
use waysmith_physics::{BaseStates, World};
use waysmith_sim::prover::{is_aboard, ride_end};
use waysmith_sim::{GroundProbe, Lift, LiftTrip, Medium, Spot, prover};

use super::lattice::Lattice;

/// How many places on a lift are tried before it is taken to carry nobody.
const MOST_TRIES: usize = 6;
/// Floor this much higher than a lift's lowest is its roof.
const STOREY: f32 = 64.0;

/// One trip of one lift, by their indices, with the rider's place at both ends.
#[derive(Clone, Copy)]
pub struct Ride {
    pub lift: usize,
    pub trip: usize,
    pub ends: [Spot; 2],
}

/// The trips that can be begun now and are not yet known. A trip goes on from where another ended.
pub fn new_rides(world: &World, lattice: &Lattice, lifts: &[Lift], known: &[Ride]) -> Vec<Ride> {
    let mut rides: Vec<Ride> = Vec::new();
    for (lift_index, lift) in lifts.iter().enumerate() {
        for (trip_index, trip) in lift.trips.iter().enumerate() {
            let mut own = known.iter().chain(&rides).filter(|ride| ride.lift == lift_index);
            if own.clone().any(|ride| ride.trip == trip_index) {
                continue;
            }
            let arrival = own.find(|ride| lift.trips[ride.trip].to == trip.from).map(|ride| ride.ends[1]);
            let mut starts = arrival.into_iter().chain(places_aboard(world, lattice, lift, trip));
            let worlds = [world.clone(), world.based_on(BaseStates::Clear)];
            let ends = starts.find_map(|from| {
                Some([from, worlds.iter().find_map(|world| ride_end(world, lift, trip, &from))?])
            });
            // Nobody rides a sliding hatch to where two steps would lead.
            let ends = ends.filter(|[from, to]| prover::find_walk(world, from, to).is_none());
            rides.extend(ends.map(|ends| Ride { lift: lift_index, trip: trip_index, ends }));
        }
    }
    rides
}

/// Best first.
fn places_aboard(world: &World, lattice: &Lattice, lift: &Lift, trip: &LiftTrip) -> Vec<Spot> {
    let space = trip.spaces[0];
    let within = lattice.within(space.grown(glam::Vec3::Z * 4.0)).map(|node| lattice[node].spot);
    let mut spots: Vec<Spot> =
        within.filter(|spot| spot.medium == Medium::Ground && is_aboard(world, lift, trip, spot)).collect();
    let middle = space.centre().xy();
    spots.sort_by_key(|spot| {
        (((spot.position.z - space.min.z) / STOREY) as i32, spot.position.xy().distance(middle) as u32)
    });
    spots.truncate(MOST_TRIES);
    let centred = spots.first().zip(world.with(lift.dynamic, trip.from)).and_then(|(nearest, world)| {
        GroundProbe::new(&world)
            .stride(nearest, middle.round())
            .ok()
            .filter(|spot| spot.distance(nearest) < 32.0)
    });
    centred.into_iter().chain(spots).collect()
}
