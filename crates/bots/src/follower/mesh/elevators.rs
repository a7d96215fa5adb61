//! NavBot's ride on an elevator: it calls the lift, gets on, starts it, and gets off at the other floor.

use glam::Vec3;
use waysmith_packs::smnav::{Elevator, elevator_type};

use super::pack::{MeshPack, STEP_HEIGHT};
use crate::follower::body::Body;

/// The bot is at a place when it is this near.
const ARRIVAL_RADIUS: f32 = 16.0;
const LONGEST_RIDE_SECONDS: f32 = 25.0;

/// Returns whether the bot got to the other floor.
pub fn ride(body: &mut Body, pack: &MeshPack, elevator: &Elevator, floors: [usize; 2]) -> bool {
    let [from, to] = floors.map(|index| &elevator.floors.0[index]);
    let [boarding, arrival] = [from, to].map(|floor| pack.centre_of(floor.area));
    let has_platform = |body: &Body| {
        let world = body.simulation.world();
        let fall = world.sweep(
            world.profile.body.hull(true),
            boarding + Vec3::Z * STEP_HEIGHT,
            Vec3::NEG_Z * 1.5 * STEP_HEIGHT,
        );
        fall.hit() && !fall.started_solid
    };
    let starts_by_touch = elevator.kind == elevator_type::BY_TOUCH;
    if !starts_by_touch && !has_platform(body) {
        let Some((_, button)) = from.call_button.target() else { return false };
        body.go_and_use(button);
        if !wait_for(body, has_platform) {
            return false;
        }
    }
    if !body.walk_to(boarding, ARRIVAL_RADIUS, 4.0) {
        return false;
    }
    if !starts_by_touch {
        let Some((_, button)) = from.use_button.target() else { return false };
        body.go_and_use(button);
    }
    let has_arrived =
        |body: &Body| (body.feet().z - arrival.z).abs() < 4.0 && body.feet().distance(arrival) < 256.0;
    wait_for(body, has_arrived) && body.walk_to(to.wait_position.into(), ARRIVAL_RADIUS, 4.0)
}

fn wait_for(body: &mut Body, is_done: impl Fn(&Body) -> bool) -> bool {
    let end = body.now() + LONGEST_RIDE_SECONDS;
    while !is_done(body) && body.now() < end && body.fate().is_none() {
        body.wait(0.01);
    }
    is_done(body)
}
