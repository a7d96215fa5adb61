//! What a player gets at in the course of a jump, wherever it ends.

use glam::Vec3;
use waysmith_game::Hull;
use waysmith_map::{Bounds, Contents};
use waysmith_physics::World;
use waysmith_sim::{DEEPEST_FALL, JumpEnvelope};

/// A jump at a volume.
pub struct Leap<'a> {
    pub world: &'a World,
    pub envelope: JumpEnvelope,
    pub volume: Bounds,
    /// How far from the player's body the volume may be: nothing for a touch, and more for the use key.
    pub reach: f32,
}

impl Leap<'_> {
    /// The space in which the feet of a player who gets at the volume may take off.
    pub fn surroundings(&self) -> Bounds {
        /// How far above the volume a take-off is looked for.
        const HIGHEST: f32 = 1024.0;
        let body = &self.world.profile.body;
        let mut space =
            self.volume.grown(Vec3::splat(self.reach + body.width + self.envelope.longest_jump(-HIGHEST)));
        space.min.z = self.volume.min.z - self.reach - body.standing_height - self.envelope.highest_ledge();
        space.max.z = self.volume.max.z + HIGHEST;
        space
    }

    /// Whether nothing is in the way up, across and down from `feet`, and the way across is no longer than `range`
    /// gives for its rise.
    pub fn works_from(&self, feet: Vec3, range: impl Fn(f32) -> f32) -> bool {
        self.works_towards(feet, feet, &range)
    }

    /// The same for a player who first steps aside to any side, as off the edge above a volume.
    pub fn works_off_edge(&self, feet: Vec3, range: impl Fn(f32) -> f32) -> bool {
        let aside =
            [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y].map(|side| side * self.world.profile.body.width);
        self.volume.max.z < feet.z
            && aside.into_iter().any(|offset| self.works_towards(feet, feet + offset, &range))
    }

    /// The jump goes for the part of the volume that is nearest to `aim`.
    fn works_towards(&self, feet: Vec3, aim: Vec3, range: &impl Fn(f32) -> f32) -> bool {
        let (world, body) = (self.world, &self.world.profile.body);
        let hull = body.hull(true);
        let mut wanted = self.volume.grown(Vec3::splat(self.reach) + hull.half.with_z(0.0) - 0.1);
        wanted.min.z -= hull.height();
        let end = wanted.nearest(aim);
        // The hull is the crouched one, which stands for the upper body as well as for the lower.
        let upper_body = body.standing_height - hull.height();
        let highest = self.envelope.apex + upper_body;
        let least = (end.z - feet.z).max(0.0);
        let rise = (end.z - feet.z - upper_body).max((end.z - feet.z).min(0.0));
        if least > highest || (end - feet).truncate().length() > range(rise) {
            return false;
        }
        // Whoever touches it just before a deadly landing still lands.
        let ground = world.sweep(hull, end, Vec3::NEG_Z * 2.0 * body.standing_height);
        let speed = (2.0 * self.envelope.gravity * (feet.z - ground.end.z).max(0.0)).sqrt();
        if ground.hit()
            && world.fall_damage(speed) >= body.health
            && !world.is_in_liquid(ground.end + Vec3::Z)
        {
            return false;
        }

        [least, least.max(self.envelope.apex)].into_iter().any(|lift| {
            let mut at = feet;
            for way in [
                Vec3::Z * lift,
                (end - feet).with_z(0.0),
                Vec3::NEG_Z * (feet.z + lift - end.z).min(DEEPEST_FALL),
            ] {
                let next = world.sweep(hull, at, way).end;
                let effects = world.effects(hull, at, (next - at).move_towards(Vec3::ZERO, 1.0));
                if effects.kills_on_touch(body.health)
                    || effects.teleport.is_some()
                    || self.gets_heavier(at, next)
                {
                    return false;
                }
                at = next;
                if wanted.nearest(at).distance(at) < 0.05
                    && self.is_in_sight(at + Vec3::Z * body.crouched_eye)
                {
                    return true;
                }
            }
            false
        })
    }

    /// Whether a trigger on the way raises the player's gravity.
    fn gets_heavier(&self, from: Vec3, to: Vec3) -> bool {
        let (world, usual) = (self.world, self.world.profile.server.gravity);
        let hull = world.profile.body.hull(true);
        // A sweep tells of only one of the triggers that it touches.
        let steps =
            if self.envelope.gravity < usual { (from.distance(to) / 32.0).ceil().max(1.0) } else { 1.0 };
        let step = (to - from) / steps;
        let mut factors =
            (0..steps as usize).filter_map(|it| world.effects(hull, from + step * it as f32, step).gravity);
        factors.any(|factor| factor * usual > self.envelope.gravity + 1.0)
    }

    fn is_in_sight(&self, eye: Vec3) -> bool {
        let way = (self.volume.nearest(eye) - eye).move_towards(Vec3::ZERO, 0.5);
        self.reach == 0.0 || !self.world.trace(Hull::POINT, eye, way, Contents::BLOCKS_USE).hit()
    }
}
