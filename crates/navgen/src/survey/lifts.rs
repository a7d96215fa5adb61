//! Lift rides. For each trip of a lift whose floor the flood has reached, a simulated rider finds where the
//! trip ends.

use glam::{Vec3, Vec3Swizzles};
use waysmith_physics::{BaseStates, World};
use waysmith_sim::prover::{is_aboard, ride_end};
use waysmith_sim::{GroundProbe, Lift, LiftTrip, Medium, Spot, prover};

use super::lattice::Lattice;

/// How many spots on a lift are tried before it is assumed to carry nobody.
const MAX_TRIES: usize = 6;
/// Floor that is this much higher than a lift's lowest is its roof.
const ROOF_HEIGHT: f32 = 64.0;

#[derive(Clone, Copy)]
pub struct LiftRide {
    /// An index into the map's lifts.
    pub lift: usize,
    /// An index into that lift's trips.
    pub trip: usize,
    /// Where the rider is at the start and at the end.
    pub ends: [Spot; 2],
}

/// The rides that can now be started, and are not among the `known` ones.
pub fn new_rides(world: &World, lattice: &Lattice, lifts: &[Lift], known: &[LiftRide]) -> Vec<LiftRide> {
    let mut rides: Vec<LiftRide> = Vec::new();
    for (lift_index, lift) in lifts.iter().enumerate() {
        for (trip_index, trip) in lift.trips.iter().enumerate() {
            let mut of_lift = known.iter().chain(&rides).filter(|ride| ride.lift == lift_index);
            if of_lift.clone().any(|ride| ride.trip == trip_index) {
                continue;
            }
            // A trip starts where the one before it ended, if it can, so that both share a waypoint.
            let previous_end =
                of_lift.find(|ride| lift.trips[ride.trip].to == trip.from).map(|ride| ride.ends[1]);
            let mut starts = previous_end.into_iter().chain(spots_aboard(world, lattice, lift, trip));
            let worlds = [world.clone(), world.based_on(BaseStates::Clear)];
            let ends = starts.find_map(|from| {
                Some([from, worlds.iter().find_map(|world| ride_end(world, lift, trip, &from))?])
            });
            // Nobody rides a sliding hatch to where they could walk.
            if let Some(ends) = ends
                && prover::find_walk(world, &ends[0], &ends[1]).is_none()
            {
                rides.push(LiftRide { lift: lift_index, trip: trip_index, ends });
            }
        }
    }
    rides
}

/// Spots on the lift at the start of a trip: floor before roof, and nearest to the middle first.
fn spots_aboard(world: &World, lattice: &Lattice, lift: &Lift, trip: &LiftTrip) -> Vec<Spot> {
    let bounds = trip.spaces[0];
    let middle = bounds.centre().xy();
    let mut spots: Vec<Spot> = lattice
        .within(bounds.grown(Vec3::Z * 4.0))
        .map(|node| lattice[node].spot)
        .filter(|spot| spot.medium == Medium::Ground && is_aboard(world, lift, trip, spot))
        .collect();
    spots.sort_by_key(|spot| {
        (((spot.position.z - bounds.min.z) / ROOF_HEIGHT) as i32, spot.position.xy().distance(middle) as u32)
    });
    spots.truncate(MAX_TRIES);
    if let Some(nearest) = spots.first()
        && let Some(world) = world.with(lift.dynamic, trip.from)
        && let Ok(centred) = GroundProbe::new(&world).stride(nearest, middle.round())
        && centred.distance(nearest) < 32.0
    {
        spots.insert(0, centred);
    }
    spots
}
