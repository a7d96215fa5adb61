//! Whom a blow hits, and where a grenade lands and whom it hits.

use glam::{Vec2, Vec3};
use serde::Serialize;
use waysmith_game::Hull;
use waysmith_map::Contents;

use crate::body::Body;
use crate::field::Field;
use crate::rules::Rules;

/// A flight is traced in straight parts of this length.
const FLIGHT_STEP_SECONDS: f32 = 0.1;
const LONGEST_FLIGHT_SECONDS: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Weapon {
    Shot,
    HeadShot,
    Melee,
    Grenade,
}

/// A grenade from its throw until it goes off.
#[derive(Clone, Copy, Debug)]
pub struct LiveGrenade {
    pub thrower: usize,
    /// The thrower's feet.
    pub from: Vec3,
    pub landing: Vec3,
    /// The time of the match at which it lands.
    pub lands_at: f32,
}

/// Where a grenade lands, and after how long. It does not bounce: from a wall, it drops.
pub fn flight(field: &Field, start: Vec3, [yaw, pitch]: [f32; 2], speed: f32) -> (Vec3, f32) {
    let [heading, climb] = [yaw, pitch].map(|degrees| Vec2::from_angle(degrees.to_radians()));
    let (mut position, mut velocity, mut seconds) = (start, (heading * climb.x).extend(climb.y) * speed, 0.0);
    let fall = Vec3::NEG_Z * field.world.profile.server.gravity * FLIGHT_STEP_SECONDS;
    while seconds < LONGEST_FLIGHT_SECONDS {
        let trace = field.world.trace(
            Hull::POINT,
            position,
            (velocity + fall / 2.0) * FLIGHT_STEP_SECONDS,
            Contents::BLOCKS_SHOTS,
        );
        (position, velocity, seconds) = (trace.end, velocity + fall, seconds + FLIGHT_STEP_SECONDS);
        if trace.hit() {
            if trace.normal.z > 0.5 {
                break;
            }
            (position, velocity) = (position + trace.normal, Vec3::ZERO);
        }
    }
    (position + Vec3::Z * 8.0, seconds)
}

pub fn is_in_blast(field: &Field, rules: &Rules, centre: Vec3, body: &Body) -> bool {
    body.feet.distance(centre) <= rules.grenade.radius
        && body.parts(field).into_iter().any(|part| field.is_clear(centre, part, Contents::BLOCKS_SHOTS))
}

pub fn is_in_reach_of_blow(field: &Field, rules: &Rules, attacker: &Body, other: &Body) -> bool {
    attacker.has_in_sector(other.feet, rules.melee.arc, rules.melee.range)
        && field.is_clear(attacker.eyes(field), other.eyes(field), Contents::BLOCKS_SHOTS)
}
