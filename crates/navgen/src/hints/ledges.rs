//! Stop tags for the waypoints at which a narrow ledge begins. A bot that arrives at full speed would swing wide
//! and fall. Rays to both sides of each walk find the drops.

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_level::{Level, Link, Tag, WaypointId};
use waysmith_physics::World;
use waysmith_sim::JumpEnvelope;

/// How far to each side of its line a walk must have floor in order to be safe, in player widths.
const SAFE_HALF_WIDTH: f32 = 0.9;

/// Tags each waypoint that has a link along a ledge going out, and another kind of link coming in.
pub fn stops(level: &Level, world: &World) -> Vec<(WaypointId, Tag)> {
    let mut leads_onto_ledge = vec![false; level.waypoints.len()];
    let mut is_entered_at_speed = vec![false; level.waypoints.len()];
    for link in &level.links {
        if is_along_ledge(level, world, link) {
            leads_onto_ledge[link.from.index()] = true;
        } else {
            is_entered_at_speed[link.to.index()] = true;
        }
    }
    (0..level.waypoints.len() as u32)
        .map(WaypointId)
        .filter(|id| leads_onto_ledge[id.index()] && is_entered_at_speed[id.index()])
        .map(|id| (id, Tag::Stop))
        .collect()
}

fn is_along_ledge(level: &Level, world: &World, link: &Link) -> bool {
    if !link.kind.is_on_foot() || !link.needs.is_empty() {
        return false;
    }
    let body = &world.profile.body;
    let waist = Vec3::Z * body.crouched_height;
    // A fall that a jump undoes is not worth stopping for.
    let depth = waist + Vec3::Z * JumpEnvelope::new(&world.profile, false).rise;
    let (from, to) = level.ends(link);
    let left = (to - from).xy().perp().normalize_or_zero().extend(0.0) * (body.width * SAFE_HALF_WIDTH);
    let is_narrow_at = |fraction: f32| {
        let centre = from.lerp(to, fraction) + waist;
        let is_wall = |side: Vec3| world.sweep(Hull::POINT, centre, side).hit();
        let is_drop = |side: Vec3| {
            let below = world.sweep(Hull::POINT, centre + side, -depth);
            !below.hit() && !below.started_solid && !is_wall(side)
        };
        match [left, -left].map(is_drop) {
            [true, true] => true,
            [true, false] => is_wall(-left),
            [false, true] => is_wall(left),
            [false, false] => false,
        }
    };
    is_narrow_at(0.5) && (is_narrow_at(0.35) || is_narrow_at(0.65))
}
