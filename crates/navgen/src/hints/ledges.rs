//! The waypoints from which a narrow ledge leads on. A bot that arrives at speed would swing wide and fall.

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_level::{Level, Link, Tag, WaypointId};
use waysmith_physics::World;
use waysmith_sim::JumpEnvelope;

/// How far to each side of its line a way must have floor, in player widths, to be no ledge.
const SAFE_HALF_WIDTH: f32 = 0.9;

pub fn stops(level: &Level, world: &World) -> Vec<(WaypointId, Tag)> {
    let body = &world.profile.body;
    let (aside, knee) = (body.width * SAFE_HALF_WIDTH, Vec3::Z * body.crouched_height);
    // A fall that a jump undoes is not worth stopping for.
    let depth = knee + Vec3::Z * JumpEnvelope::new(&world.profile, false).rise;
    let is_ledge = |link: &Link| {
        let (from, to) = level.ends(link);
        let side = (to - from).xy().perp().normalize_or_zero().extend(0.0) * aside;
        let is_narrow_at = |share: f32| {
            let middle = from.lerp(to, share) + knee;
            let is_wall = |side: Vec3| world.sweep(Hull::POINT, middle, side).hit();
            let is_drop = |side: Vec3| {
                let below = world.sweep(Hull::POINT, middle + side, -depth);
                !below.hit() && !below.started_solid && !is_wall(side)
            };
            // Beside a wall, it is the distance to the edge that counts.
            match [side, -side].map(is_drop) {
                [true, true] => true,
                [false, false] => false,
                [is_left, _] => is_wall(if is_left { -side } else { side }),
            }
        };
        link.kind.is_on_foot()
            && link.needs.is_empty()
            && is_narrow_at(0.5)
            && (is_narrow_at(0.35) || is_narrow_at(0.65))
    };
    let (mut leads_onto, mut comes_freely) =
        (vec![false; level.waypoints.len()], vec![false; level.waypoints.len()]);
    for link in &level.links {
        if is_ledge(link) {
            leads_onto[link.from.index()] = true
        } else {
            comes_freely[link.to.index()] = true
        }
    }
    let stops = (0..)
        .map(WaypointId)
        .zip(leads_onto.into_iter().zip(comes_freely))
        .filter(|(_, (onto, freely))| *onto && *freely);
    stops.map(|(id, _)| (id, Tag::Stop)).collect()
}
