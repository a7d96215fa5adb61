//! Swimming, and the hop that gets a player out over a rim.

use glam::Vec3;
use waysmith_game::Hull;
use waysmith_map::Contents;

use super::Tick;
use super::player::{WaterJump, WaterLevel};
use crate::collision::WALKABLE_NORMAL_Z;
use crate::world::World;

const SINK_SPEED: f32 = 60.0;
const WATER_RISE_SPEED: f32 = 100.0;
const SLIME_RISE_SPEED: f32 = 80.0;
pub const SWIM_SHARE_OF_RUN_SPEED: f32 = 0.8;

impl World {
    /// How deep in water a player at this position is.
    pub fn water_level(&self, feet: Vec3, crouched: bool) -> WaterLevel {
        let body = &self.profile.body;
        let is_wet = |height: f32| self.is_in_liquid(feet + Vec3::Z * height);
        if !is_wet(1.0) {
            WaterLevel::Dry
        } else if !is_wet(body.hull(crouched).half.z) {
            WaterLevel::Feet
        } else if !is_wet(body.eye(crouched)) {
            WaterLevel::Waist
        } else {
            WaterLevel::Eyes
        }
    }
}

impl Tick<'_> {
    pub(super) fn swim(&mut self) {
        if self.player.water == WaterLevel::Waist {
            self.start_water_jump();
        }
        if self.command.jump && self.player.water_jump.is_none() {
            let liquid = self.world.contents(Hull::POINT, self.player.position + Vec3::Z, Contents::LIQUID);
            self.player.velocity.z =
                if liquid == Contents::SLIME { SLIME_RISE_SPEED } else { WATER_RISE_SPEED };
            self.player.on_ground = false;
        }
        let (server, top_speed) = (&self.profile.server, self.top_speed());
        let mut wish = self.command.view * self.wish_speed();
        wish.z += match (self.command.jump, self.command.forward) {
            (true, _) => top_speed,
            (false, true) => (wish.z * 2.0).clamp(0.0, top_speed),
            (false, false) => -SINK_SPEED,
        };
        let wish_speed = wish.length().min(top_speed) * SWIM_SHARE_OF_RUN_SPEED;
        self.player.velocity *= (1.0 - server.friction * self.seconds).max(0.0);
        let missing = wish_speed - self.player.velocity.length();
        let gained = missing.min(server.acceleration * wish_speed * self.seconds).max(0.0);
        self.player.velocity += wish.normalize_or_zero() * gained;
        self.with_push(if self.player.on_ground { Self::swim_on_the_bottom } else { Self::slide_move });
    }

    fn swim_on_the_bottom(&mut self) {
        if self.sweep(self.player.position, self.player.velocity * self.seconds).hit() {
            self.step_move();
        } else {
            self.slide_move();
        }
    }

    fn start_water_jump(&mut self) {
        let (player, movement) = (&*self.player, &self.profile.movement);
        let heading = self.heading();
        if player.velocity.z < -180.0 || player.velocity.dot(heading) < 0.0 {
            return;
        }
        let ahead = heading * movement.water_jump_reach;
        let wall = self.sweep(player.position + Vec3::Z * self.hull().half.z, ahead);
        if !wall.hit() {
            return;
        }
        let over =
            self.sweep(player.position + Vec3::Z * (self.profile.body.eye(player.crouched) + 8.0), ahead);
        if !over.hit() && self.sweep(over.end, Vec3::NEG_Z * 1024.0).normal.z >= WALKABLE_NORMAL_Z {
            self.player.velocity.z = movement.water_jump_impulse;
            self.player.water_jump = Some(WaterJump { velocity: wall.normal * -50.0, seconds_left: 2.0 });
        }
    }

    /// Makes the whole move of a player who is hopping out, and says whether the player was.
    pub(super) fn continue_water_jump(&mut self) -> bool {
        let Some(mut jump) = self.player.water_jump else { return false };
        jump.seconds_left -= self.seconds;
        self.player.water_jump =
            (jump.seconds_left > 0.0 && self.player.water > WaterLevel::Dry).then_some(jump);
        self.player.velocity = jump.velocity.with_z(self.player.velocity.z);
        self.slide_move();
        self.find_ground();
        if self.player.on_ground {
            self.player.water_jump = None;
        }
        true
    }
}
