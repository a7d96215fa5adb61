//! Waypoints in the air, which lead a Botrix bot over an edge and along its flight.
//!
//! Such a bot wants to move straight at its waypoint, also where that is far below. So it dithers at the edge of a steep
//! drop, and brakes in the air. A waypoint that is level with its eyes keeps it going.

use glam::{Vec3, Vec3Swizzles};

use super::graph::BotLink;
use super::variants::Variant;
use crate::export::floor_index::FloorIndex;

/// The first waypoint lies this far beyond the edge. The bot passes it before it has fallen out of touch.
const FIRST_DISTANCE: f32 = 56.0;
const MIN_DISTANCE: f32 = 28.0;
const SPACING: f32 = 32.0;
/// Each lies this far above the bot's flight, and is still touched.
const RAISE: f32 = 40.0;
/// From this high above its landing a bot does not brake much.
const LAST_HEIGHT: f32 = 24.0;
/// A bot that falls faster would brake for the next waypoint whatever is done.
const MAX_FALL_SPEED: f32 = 480.0;

/// How a bot moves through the air, in units and seconds.
#[derive(Clone, Copy)]
pub struct Flight {
    pub speed: f32,
    pub jump_speed: f32,
    pub gravity: f32,
}

impl Flight {
    /// Where the feet would be at each waypoint, on the way along a link.
    pub fn waypoints(&self, floor: &FloorIndex, link: &BotLink) -> Vec<Vec3> {
        let landing = link.end;
        let edge = link
            .take_off
            .filter(|_| link.jumps())
            .unwrap_or_else(|| edge_towards(floor, link.start, landing));
        let (ahead, length) =
            ((landing - link.start).xy().normalize_or_zero(), landing.xy().distance(edge.xy()));
        // A landing right under the edge is touched from the floor above.
        let length = length.max(MIN_DISTANCE) + if link.jumps() { 0.0 } else { link.variant.shift() };
        let rise_speed = if link.jumps() { self.jump_speed } else { 0.0 };
        let mut waypoints = Vec::new();
        for step in 0.. {
            let distance = (FIRST_DISTANCE + step as f32 * SPACING).min(length);
            let seconds = distance / self.speed;
            let height = edge.z + (rise_speed - self.gravity * seconds / 2.0) * seconds;
            if step > 0
                && (height < landing.z + LAST_HEIGHT || self.gravity * seconds - rise_speed > MAX_FALL_SPEED)
            {
                break;
            }
            waypoints.push((edge.xy() + ahead * distance).extend((height + RAISE).min(edge.z + 8.0)));
            if distance + SPACING / 2.0 >= length || link.variant == Variant::OverEdge {
                break;
            }
        }
        waypoints
    }
}

/// The last place with floor on the line from `start` towards a point.
fn edge_towards(floor: &FloorIndex, start: Vec3, towards: Vec3) -> Vec3 {
    const STEP: f32 = 8.0;
    let (ahead, length) = (towards - start).xy().normalize_and_length();
    let mut feet = start;
    for _ in 0..(length / STEP) as u32 {
        let next = feet + (ahead * STEP).extend(0.0);
        let Some(height) = floor.height_near(next) else { break };
        feet = next.with_z(height);
    }
    feet
}
