//! Lift rides. For each trip of a lift whose floor the flood has reached, a simulated rider finds where the
//! trip ends.

use std::cell::LazyCell;
use std::cmp::Reverse;

use glam::{Vec3, Vec3Swizzles};
use waysmith_map::Bounds;
use waysmith_physics::{BaseStates, World};
use waysmith_sim::prover::{is_aboard, ride_end};
use waysmith_sim::{GroundProbe, Lift, LiftTrip, MapWorld, Medium, Spot, Target, prover};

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
pub fn new_rides(map_world: &MapWorld, lattice: &Lattice, known: &[LiftRide]) -> Vec<LiftRide> {
    let world = map_world.world();
    let mut rides: Vec<LiftRide> = Vec::new();
    for (lift_index, lift) in map_world.lifts().iter().enumerate() {
        let buttons = LazyCell::new(|| Target::buttons_for(map_world, lift.device));
        for (trip_index, trip) in lift.trips.iter().enumerate() {
            let mut of_lift = known.iter().chain(&rides).filter(|ride| ride.lift == lift_index);
            if of_lift.clone().any(|ride| ride.trip == trip_index) {
                continue;
            }
            // A trip starts where the one before it ended, if it can, so that both share a waypoint.
            let previous_end =
                of_lift.find(|ride| lift.trips[ride.trip].to == trip.from).map(|ride| ride.ends[1]);
            let aboard = spots_aboard(world, lattice, lift, trip);
            let centred = aboard.first().and_then(|nearest| centred(world, lift, trip, nearest));
            let mut starts =
                previous_end.into_iter().chain(centred).chain(aboard.iter().copied().take(MAX_TRIES));
            let worlds = [world.clone(), world.based_on(BaseStates::Clear)];
            let ride_from = |from: Spot| {
                Some([from, worlds.iter().find_map(|world| ride_end(world, lift, trip, &from))?])
            };
            // Nobody rides a sliding hatch to where they could walk.
            if let Some(ends) = starts.find_map(ride_from)
                && prover::find_walk(world, &ends[0], &ends[1]).is_none()
            {
                // Elsewhere the floor under the lift may have the button's waypoint, which the ride's would merge with.
                let tries = if trip.from == world.dynamic(lift.dynamic).start { MAX_TRIES } else { 0 };
                let mut better = nearer_to_buttons(world, &buttons, &ends[0], &aboard).take(tries);
                let ends = better.find_map(ride_from).unwrap_or(ends);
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
    spots
}

/// The very middle of the lift, if that is a short stride from a spot.
fn centred(world: &World, lift: &Lift, trip: &LiftTrip, spot: &Spot) -> Option<Spot> {
    let world = world.with(lift.dynamic, trip.from)?;
    let centred = GroundProbe::new(&world).stride(spot, trip.spaces[0].centre().xy().round()).ok()?;
    (centred.distance(spot) < 32.0).then_some(centred)
}

/// The spots `aboard` that have more buttons in reach than `start`, best first. The lift may leave as soon as one
/// is pressed, so the ride must begin where that is done.
fn nearer_to_buttons(
    world: &World,
    buttons: &[Target],
    start: &Spot,
    aboard: &[Spot],
) -> impl Iterator<Item = Spot> + use<> {
    let in_reach = |button: &Target, spot: &Spot| {
        button.surroundings(world).touches(&Bounds::around([spot.position]))
            && button.prove(world, spot).is_some()
    };
    let (reached, missed): (Vec<_>, Vec<_>) = buttons.iter().partition(|button| in_reach(button, start));
    let mut better = Vec::new();
    for spot in aboard.iter().filter(|spot| (spot.position.z - start.position.z).abs() < ROOF_HEIGHT) {
        let gained = missed.iter().filter(|button| in_reach(button, spot)).count();
        if gained > 0 && reached.iter().all(|button| in_reach(button, spot)) {
            better.push((gained, *spot));
        }
    }
    better.sort_by_key(|(gained, _)| Reverse(*gained));
    better.into_iter().map(|(_, spot)| spot)
}
