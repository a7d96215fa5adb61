//! Moving through the world: sliding along what is hit, and stepping over what is low.

use arrayvec::ArrayVec;
use glam::{Vec3, Vec3Swizzles};

use super::Tick;
use crate::collision::{SURFACE_GAP, WALKABLE_NORMAL_Z};

const MAX_BUMPS: usize = 4;
/// A slope of about 30 degrees.
const STEEP_NORMAL_Z: f32 = 0.86;

/// The velocity without its part into the plane. The slight excess keeps rounding from turning the
/// next sweep back into the same plane.
fn clipped(velocity: Vec3, normal: Vec3) -> Vec3 {
    velocity - normal * (velocity.dot(normal) - 0.01)
}

impl Tick<'_> {
    pub(super) fn ground_move(&mut self) {
        if self.player.velocity.length_squared() < 1.0 {
            self.player.velocity = Vec3::ZERO;
            return;
        }
        let level = self.sweep(self.player.position, self.player.velocity * self.seconds);
        if level.hit() {
            self.player.climbed |= level.normal.z < STEEP_NORMAL_Z;
            self.step_move();
        } else {
            self.player.position = level.end;
        }
        self.stick_to_ground();
    }

    /// Collide and slide: moves until something is hit, clips the velocity to it, and goes on with the time left.
    pub(super) fn slide_move(&mut self) {
        let initial = self.player.velocity;
        let mut reference = initial;
        let mut planes = ArrayVec::<Vec3, MAX_BUMPS>::new();
        let mut seconds = self.seconds;
        let mut progressed = false;
        for _ in 0..MAX_BUMPS {
            let trace = self.sweep(self.player.position, self.player.velocity * seconds);
            if trace.fraction > 0.0 {
                self.player.position = trace.end;
                reference = self.player.velocity;
                progressed = true;
                planes.clear();
            }
            if !trace.hit() || trace.normal == Vec3::ZERO {
                break;
            }
            self.player.touched_wall |= trace.normal.z < WALKABLE_NORMAL_Z;
            seconds *= 1.0 - trace.fraction;
            planes.push(trace.normal);
            if planes.len() == 1 && !self.player.on_ground {
                reference = clipped(reference, trace.normal);
                self.player.velocity = reference;
                continue;
            }
            let mut along_one = planes.iter().map(|plane| clipped(reference, *plane));
            let velocity = along_one.find(|velocity| planes.iter().all(|plane| velocity.dot(*plane) >= 0.0));
            self.player.velocity = velocity.unwrap_or_else(|| match planes[..] {
                [first, second] => {
                    let crease = first.cross(second).normalize_or_zero();
                    crease * crease.dot(self.player.velocity) + (first + second) * 0.01
                }
                _ => Vec3::ZERO,
            });
            if self.player.velocity.dot(initial) <= 0.0 {
                self.player.velocity = Vec3::ZERO;
                break;
            }
        }
        if !progressed {
            self.player.velocity = Vec3::ZERO;
        }
    }

    /// Tries the move both level and a step higher, and keeps the better one.
    pub(super) fn step_move(&mut self) {
        let before = *self.player;
        self.slide_move();
        let level = std::mem::replace(self.player, before);

        let step = Vec3::Z * (self.profile.server.step_height + SURFACE_GAP);
        let raised = self.sweep(before.position, step);
        self.player.position = raised.end;
        self.slide_move();
        let down = self.sweep(self.player.position, -step);
        let progress = |position: Vec3| position.xy().distance_squared(before.position.xy());
        let level_is_better = if self.profile.movement.prefers_steps {
            progress(down.end) == 0.0
        } else {
            progress(level.position) > progress(down.end)
        };
        if down.normal.z < WALKABLE_NORMAL_Z || level_is_better {
            *self.player = level;
        } else {
            self.player.position = down.end;
            self.player.velocity.z = level.velocity.z;
        }
        self.player.climbed |= raised.hit();
    }

    fn stick_to_ground(&mut self) {
        let down = self
            .sweep(self.player.position, Vec3::NEG_Z * (self.profile.server.step_height + 2.0 * SURFACE_GAP));
        if down.normal.z >= WALKABLE_NORMAL_Z && !down.started_solid {
            self.player.position = down.end;
            self.has_settled = true;
        }
    }
}
