//! Triggers that throw a player: catapults, and pushes that act once.

use glam::{Vec3, Vec3Swizzles};
use waysmith_map::{Entity, NameIndex, Placement};

/// A catapult aims the feet this far below its target.
const BELOW_TARGET: f32 = 32.0;
/// A catapult that points straight up throws this much faster than its key says.
const UPRIGHT_FACTOR: f32 = 1.5;

/// How a trigger throws a player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Launch {
    /// Adds to the velocity, after which the trigger is gone. `bit` stands for it in [`Player::spent_pushes`].
    ///
    /// [`Player::spent_pushes`]: crate::Player::spent_pushes
    Impulse { velocity: Vec3, bit: u8 },
    /// Sets the velocity.
    Along(Vec3),
    /// Sets the velocity so that the feet come to `target`.
    At { target: Vec3, speed: f32, arc: LaunchArc },
}

/// Which parabola a catapult chooses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LaunchArc {
    /// The one that takes as long as a straight line would at the catapult's speed.
    Timed,
    /// The steeper of the two that begin at exactly that speed.
    High,
    Low,
    /// Of those two, the one that is nearer to the way that the player is going.
    Nearest,
}

impl Launch {
    /// `None` for a catapult that first tests how fast players come, which is not modelled.
    pub(crate) fn of_catapult(names: &NameIndex, entity: &Entity) -> Option<Self> {
        if entity.number("usethresholdcheck") != 0.0 {
            return None;
        }
        let speed = entity.number("playerspeed").clamp(-1e5, 1e5);
        if let Some(target) = names.find(entity.text("launchtarget")) {
            let arc = match entity.number("exactvelocitychoicetype") {
                _ if entity.number("useexactvelocity") == 0.0 => LaunchArc::Timed,
                1.0 => LaunchArc::High,
                2.0 => LaunchArc::Low,
                _ => LaunchArc::Nearest,
            };
            return (speed > 0.0).then(|| Self::At {
                target: target.origin() - Vec3::Z * BELOW_TARGET,
                speed,
                arc,
            });
        }
        if entity.number("onlyvelocitycheck") != 0.0 {
            return None;
        }
        let velocity = Placement::rotation(entity.vector("launchdirection")) * Vec3::X * speed;
        let is_upright = velocity.xy().abs().max_element() <= 0.001;
        Some(Self::Along(if is_upright { Vec3::Z * speed * UPRIGHT_FACTOR } else { velocity }))
    }

    /// The velocity that it gives a player. `gravity` is the server's: a catapult ignores the player's own.
    pub fn velocity(self, feet: Vec3, before: Vec3, gravity: f32) -> Vec3 {
        let (offset, speed, arc) = match self {
            Self::Impulse { velocity, .. } => return before + velocity,
            Self::Along(velocity) => return velocity,
            Self::At { target, speed, arc } => (target - feet, speed, arc),
        };
        let (heading, distance) = offset.xy().normalize_and_length();
        let discriminant =
            speed.powi(4) - gravity * (gravity * distance.powi(2) + 2.0 * offset.z * speed.powi(2));
        if arc == LaunchArc::Timed || distance == 0.0 || discriminant <= 0.0 {
            return offset.normalize_or_zero() * speed + Vec3::Z * gravity * offset.length() / speed / 2.0;
        }
        let [high, low] = [1.0, -1.0].map(|sign| {
            let slope = (speed.powi(2) + sign * discriminant.sqrt()) / (gravity * distance);
            heading.extend(slope).normalize_or_zero() * speed
        });
        let is_high =
            arc == LaunchArc::High || (arc == LaunchArc::Nearest && before.dot(high) > before.dot(low));
        if is_high { high } else { low }
    }
}
