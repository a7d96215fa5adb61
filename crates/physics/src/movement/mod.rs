//! One server frame of a player's movement.
//!
//! [`Tick::run`] gives the order of the stages. [`slide`] resolves a move against the world, and [`crouch`],
//! [`water`] and [`ladder`] hold the states that change how the player moves.

mod crouch;
mod ladder;
mod player;
mod slide;
mod water;

use glam::{Vec2, Vec3, Vec3Swizzles};
pub use player::{Grip, Player, UserCommand, WaterLevel};
pub use water::SWIM_SHARE_OF_RUN_SPEED;
use waysmith_game::{Hull, ModifierChange, Profile};

use crate::collision::{Trace, WALKABLE_NORMAL_Z};
use crate::launch::Launch;
use crate::triggers::Teleport;
use crate::world::World;

/// The limit on each component of a velocity.
const SPEED_LIMIT: f32 = 3500.0;
/// Rising faster than this, a player has left the ground before the tick begins.
const LAUNCH_SPEED: f32 = 250.0;
/// Air control builds no more speed than this along the wished direction.
pub const AIR_WISH_SPEED: f32 = 30.0;
/// How far below the feet the ground may be for the player to stand on it.
pub const GROUND_REACH: f32 = 2.0;
/// The share of the top speed that a crouched player has on the ground.
pub const CROUCH_SPEED_SHARE: f32 = 1.0 / 3.0;
const PRONE_SPEED: f32 = 50.0;
/// A player who stays in a catapult is thrown again after this long.
const RELAUNCH_SECONDS: f32 = 0.5;

impl World {
    /// A player at rest at a position, crouched if asked or if there is no room to stand.
    pub fn player_at(&self, position: Vec3, crouched: bool) -> Player {
        let crouched = crouched || !self.fits(self.profile.body.hull(false), position);
        let mut player = Player { position, crouched, modifiers: self.modifiers(), ..Player::default() };
        Tick::new(self, &mut player, UserCommand::default()).find_ground();
        player
    }

    /// Advances the player by one server frame.
    pub fn tick(&self, player: &mut Player, command: UserCommand) {
        Tick::new(self, player, command).run();
    }
}

/// One tick in progress.
struct Tick<'a> {
    world: &'a World,
    profile: &'a Profile,
    player: &'a mut Player,
    command: UserCommand,
    /// The time that passes for the player.
    seconds: f32,
    /// The move has ended by putting the feet on ground, which need not be looked for again.
    has_settled: bool,
}

impl<'a> Tick<'a> {
    fn new(world: &'a World, player: &'a mut Player, command: UserCommand) -> Self {
        let disabled = player.modifiers.disabled;
        let command = UserCommand {
            jump: command.jump && !disabled.jump,
            crouch: command.crouch && !disabled.crouch,
            sprint: command.sprint && !disabled.sprint,
            mount: command.mount && !disabled.interact,
            ..command
        };
        let seconds = world.profile.server.tick_seconds * player.modifiers.speed;
        Self { world, profile: &world.profile, player, command, seconds, has_settled: false }
    }

    fn run(&mut self) {
        if self.player.velocity.z > LAUNCH_SPEED {
            self.player.on_ground = false;
        }
        let fall_speed = if self.player.on_ground { 0.0 } else { -self.player.velocity.z };
        self.update_crouch();
        if !self.climb() {
            if self.player.water < WaterLevel::Waist {
                self.apply_half_gravity();
                self.player.velocity.z += self.player.push.z * self.seconds;
            }
            if !self.continue_water_jump() {
                if self.player.water >= WaterLevel::Waist {
                    self.swim()
                } else {
                    self.walk_or_fall()
                }
                self.finish_move(fall_speed);
            }
        }
        self.player.jump_held = self.command.jump;
        self.player.velocity =
            self.player.velocity.clamp(Vec3::splat(-SPEED_LIMIT), Vec3::splat(SPEED_LIMIT));
        self.touch_triggers();
    }

    fn hull(&self) -> Hull {
        self.player.hull(&self.profile.body)
    }

    fn sweep(&self, start: Vec3, delta: Vec3) -> Trace {
        self.world.sweep(self.hull(), start, delta)
    }

    fn heading(&self) -> Vec3 {
        self.command.view.with_z(0.0).normalize_or_zero()
    }

    fn top_speed(&self) -> f32 {
        let body = &self.profile.body;
        body.sprint_speed.filter(|_| self.command.sprint).unwrap_or(body.run_speed)
    }

    fn wish_speed(&self) -> f32 {
        let speed = self.command.speed.map_or(self.top_speed(), |asked| asked.min(self.top_speed()));
        match (self.command.forward, self.player.crouched && self.player.on_ground) {
            (false, _) => 0.0,
            _ if self.player.prone => PRONE_SPEED,
            (true, true) => speed * CROUCH_SPEED_SHARE,
            (true, false) => speed,
        }
    }

    /// Gravity is applied half before the move and half after it, which makes a jump an exact parabola.
    fn apply_half_gravity(&mut self) {
        self.player.velocity.z -=
            self.profile.server.gravity * self.player.modifiers.gravity * self.seconds / 2.0;
    }

    fn walk_or_fall(&mut self) {
        let (server, wish_speed) = (&self.profile.server, self.wish_speed());
        if self.command.jump && !self.player.jump_held {
            self.jump();
        }
        if self.player.on_ground {
            self.player.velocity.z = 0.0;
            let speed = self.player.velocity.length();
            if speed > 0.0 {
                let lost = speed.max(server.stop_speed) * server.friction * self.seconds;
                self.player.velocity *= (speed - lost).max(0.0) / speed;
            }
            self.accelerate(wish_speed, server.acceleration * wish_speed);
            if self.profile.movement.caps_ground_speed {
                self.player.velocity = self.player.velocity.clamp_length_max(self.top_speed());
            }
            self.with_push(Self::ground_move);
        } else {
            let control = if self.player.rising_slowly { 0.25 } else { 1.0 };
            self.accelerate(wish_speed.min(AIR_WISH_SPEED), server.air_acceleration * wish_speed * control);
            self.with_push(Self::slide_move);
        }
    }

    fn accelerate(&mut self, up_to: f32, rate: f32) {
        let heading = self.heading();
        let missing = up_to - self.player.velocity.dot(heading);
        self.player.velocity += heading * missing.min(rate * self.seconds).max(0.0);
    }

    /// Makes a move with the horizontal part of a push added for its duration.
    fn with_push(&mut self, make_move: fn(&mut Self)) {
        let push = self.player.push.with_z(0.0);
        self.player.velocity += push;
        make_move(self);
        self.player.velocity -= push;
    }

    fn jump(&mut self) {
        let (body, movement) = (&self.profile.body, &self.profile.movement);
        if !self.player.on_ground {
            if let Some(impulse) = body.air_jump_impulse.filter(|_| !self.player.air_jumped) {
                self.player.velocity = (self.heading() * self.wish_speed()).with_z(impulse);
                self.player.air_jumped = true;
            }
            return;
        }
        let is_standing_up = self.player.crouched && self.player.crouch_seconds > 0.0;
        if is_standing_up || self.player.prone || (self.player.crouched && !movement.jumps_while_crouched) {
            return;
        }
        let is_crouching = self.player.crouched || self.command.crouch;
        self.player.velocity.z = body.jump_impulse + if is_crouching { 0.0 } else { self.player.velocity.z };
        if movement.boosts_jumps {
            let share = if self.command.sprint || self.player.crouched { 0.1 } else { 0.5 };
            let room = self.top_speed() * (1.0 + share) - self.player.velocity.xy().length();
            self.player.velocity += self.heading() * (self.wish_speed() * share).min(room);
        }
        self.player.tuck_seconds = movement.tuck_seconds;
        self.player.on_ground = false;
        self.apply_half_gravity();
    }

    fn finish_move(&mut self, fall_speed: f32) {
        self.find_ground();
        if self.player.water < WaterLevel::Waist {
            self.apply_half_gravity();
        }
        if self.player.on_ground {
            self.player.velocity.z = 0.0;
            if self.player.water == WaterLevel::Dry {
                let damage = self.world.fall_damage(fall_speed);
                self.player.damage += damage;
                self.player.fall_damage += damage;
            }
        }
    }

    fn find_ground(&mut self) {
        let movement = &self.profile.movement;
        let snaps =
            movement.snaps_to_ground && self.player.on_ground && self.player.water < WaterLevel::Waist;
        self.player.water = self.world.water_level(self.player.position, self.player.crouched);
        self.player.rising_slowly = false;
        if self.player.velocity.z > movement.leave_ground_speed {
            self.player.on_ground = false;
            return;
        }
        if self.has_settled {
            self.land();
            return;
        }
        let down = Vec3::NEG_Z * (GROUND_REACH + if snaps { self.profile.server.step_height } else { 0.0 });
        let trace = self.sweep(self.player.position, down);
        // On a steep surface, the player still stands if any quarter of the hull has walkable ground under it.
        let quarter = Hull { half: self.hull().half * Vec3::new(0.5, 0.5, 1.0) };
        let quarter_stands = |corner: Vec2| {
            let feet = self.player.position + (corner * quarter.half.xy()).extend(0.0);
            self.world.sweep(quarter, feet, down).normal.z >= WALKABLE_NORMAL_Z
        };
        let corners = [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)];
        let on_ground =
            trace.normal.z >= WALKABLE_NORMAL_Z || (trace.hit() && corners.into_iter().any(quarter_stands));
        self.player.on_ground = on_ground;
        if on_ground {
            self.land();
            if snaps {
                self.player.position = trace.end;
            }
        } else {
            self.player.rising_slowly = self.player.velocity.z > 0.0;
        }
    }

    fn land(&mut self) {
        self.player.air_jumped = false;
        self.player.tuck_seconds = 0.0;
        self.player.velocity.z = 0.0;
    }

    fn launch(&mut self, launch: Launch) {
        let player = &mut *self.player;
        match launch {
            Launch::Impulse { bit, .. } if player.spent_pushes & 1 << bit != 0 => return,
            Launch::Impulse { velocity, bit } => {
                player.spent_pushes |= 1 << bit;
                player.on_ground &= velocity.z <= 0.0;
            }
            Launch::Along(_) | Launch::At { .. } if player.launch_seconds > 0.0 => return,
            Launch::Along(_) | Launch::At { .. } => {
                player.launch_seconds = RELAUNCH_SECONDS;
                player.on_ground = false;
            }
        }
        let velocity = launch.velocity(player.position, player.velocity, self.profile.server.gravity);
        player.velocity = velocity.clamp(Vec3::splat(-SPEED_LIMIT), Vec3::splat(SPEED_LIMIT));
    }

    fn touch_triggers(&mut self) {
        let effects = self.world.effects(self.hull(), self.player.position, Vec3::ZERO);
        let player = &mut *self.player;
        player.damage += effects.damage_rate * self.profile.server.tick_seconds;
        player.touched_hazard |= effects.is_lethal();
        if effects.push == Vec3::ZERO {
            player.velocity += player.push.with_z(0.0);
        }
        player.push = effects.push;
        player.was_pushed |= effects.sweep_away(&self.profile.body, player.crouched && player.on_ground);
        if let Some(factor) = effects.gravity {
            player.modifiers = player.modifiers.after(ModifierChange::Gravity(factor));
        }
        if effects.push.z > 0.0 && player.on_ground {
            player.on_ground = false;
            self.player.position = self.sweep(self.player.position, Vec3::Z).end;
        }
        self.player.launch_seconds -= self.profile.server.tick_seconds;
        if let Some(launch) = effects.launch {
            self.launch(launch);
        }
        if let Some(teleport) = effects.teleport {
            let target = match teleport {
                Teleport::To(target) => target,
                Teleport::By(offset) => self.player.position + offset,
            };
            // The game frees a player who is put exactly on a floor or just inside it.
            let mut lifted = [0.0, 0.125, 1.0, 2.0, 4.0, 6.0].into_iter().map(|lift| target + Vec3::Z * lift);
            self.player.position = lifted.find(|at| self.world.fits(self.hull(), *at)).unwrap_or(target);
            self.player.on_ground = false;
            self.player.grip = None;
            self.player.teleports += 1;
        }
    }
}
