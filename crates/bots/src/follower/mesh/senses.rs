//! The traces by which a mesh bot cuts corners, finds gaps and steers round obstacles.

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_physics::World;

use super::pack::STEP_HEIGHT;

/// How far ahead the two feelers reach.
const FEELER_RANGE: f32 = 50.0;
/// Ground that lies further below than a jump is high makes a gap.
const GAP_DEPTH: f32 = 72.0;

/// A hull of half the bot's width, which passes over steps.
fn probe(world: &World) -> Hull {
    Hull::new(world.profile.body.width / 2.0, world.profile.body.crouched_height - STEP_HEIGHT)
}

pub fn is_gap(world: &World, feet: Vec3) -> bool {
    let fall = world.sweep(
        Hull::new(2.0, 1.0),
        feet + Vec3::Z * STEP_HEIGHT,
        Vec3::NEG_Z * (STEP_HEIGHT + GAP_DEPTH),
    );
    !fall.hit() && !fall.started_solid
}

/// Whether the bot takes the straight line for clear, and for having ground under it.
pub fn looks_walkable(world: &World, from: Vec3, to: Vec3) -> bool {
    let line = world.sweep(probe(world), from + Vec3::Z * STEP_HEIGHT, to - from);
    let steps = (from.distance(to) / (world.profile.body.width / 2.0)).ceil();
    !line.hit()
        && !line.started_solid
        && (0..steps as u32).all(|step| !is_gap(world, from.lerp(to, step as f32 / steps)))
}

/// The direction in which to pass what the feelers touch. `None` if they touch nothing.
pub fn avoid(world: &World, feet: Vec3, ahead: Vec3) -> Option<Vec3> {
    let (left, hull) = (ahead.xy().perp().extend(0.0), probe(world));
    let [on_left, on_right] = [left, -left].map(|side| {
        let start = feet + side * (hull.half.x + 2.0) + Vec3::Z * (STEP_HEIGHT + 0.1);
        let feeler = world.sweep(hull, start, ahead * FEELER_RANGE);
        if feeler.started_solid { 1.0 } else { 1.0 - feeler.fraction }
    });
    if (on_left - on_right).abs() < 0.01 {
        return None;
    }
    let to_the_right = if on_right > on_left { -on_right } else { on_left };
    Some((ahead.with_z(0.0) / 2.0 - left * to_the_right).normalize_or_zero())
}
