//! The actions that the search offers a player, on the ground and in the air.

use glam::{Vec2, Vec3, Vec3Swizzles};
use waysmith_physics::{AIR_WISH_SPEED, Player, World};

use super::input::{Input, MoveKey};

/// Turning rates that a person manages, in degrees a second.
const STRAFE_RATES: [f32; 4] = [0.0, 90.0, 200.0, 340.0];
const CURVE_RATE: f32 = 160.0;
/// A slower player may set off in any direction.
const STANDSTILL: f32 = 50.0;

pub struct Actions<'a> {
    pub world: &'a World,
    pub target: Vec3,
    pub ticks: u32,
    pub may_sprint: bool,
}

fn yaw_of(direction: Vec2) -> f32 {
    direction.to_angle().to_degrees()
}

/// Printed inputs must be the very ones that were played.
fn rounded(angle: f32) -> f32 {
    (angle * 100.0).round() / 100.0 + 0.0
}

impl Actions<'_> {
    fn input(&self, key: MoveKey, yaw: f32, degrees_a_second: f32) -> Input {
        let turn = rounded(degrees_a_second * self.world.profile.server.tick_seconds);
        let sprint = self.may_sprint && self.world.profile.body.sprint_speed.is_some();
        Input {
            ticks: self.ticks,
            yaw: rounded(yaw.rem_euclid(360.0)),
            turn,
            key,
            sprint,
            ..Input::default()
        }
    }

    pub fn on_ground(&self, player: &Player, may_jump: bool) -> Vec<Input> {
        let (velocity, to_target) = (player.velocity.xy(), (self.target - player.position).xy());
        let run = |yaw: f32, rate: f32| self.input(MoveKey::Forward, yaw, rate);
        let tick_length = self.world.profile.body.run_speed * self.world.profile.server.tick_seconds;
        let until_there = (to_target.length() / tick_length) as u32 + 1;
        let mut inputs = vec![Input { ticks: self.ticks.min(until_there), ..run(yaw_of(to_target), 0.0) }];
        let heading = yaw_of(if velocity.length() < STANDSTILL { to_target } else { velocity });
        if velocity.length() < STANDSTILL {
            inputs.extend((0..8).map(|eighth| run(45.0 * eighth as f32, 0.0)));
        } else {
            inputs.extend([0.0, 20.0, -20.0, 70.0, -70.0, 180.0].map(|aside| run(heading + aside, 0.0)));
            inputs.extend([1.0, -1.0].map(|side| run(heading + side * 30.0, side * CURVE_RATE)));
        }
        if may_jump {
            inputs.push(Input { ticks: 1, jump: true, crouch: true, ..run(heading, 0.0) });
        }
        inputs
    }

    /// All are crouched, since that lifts the feet and costs nothing in the air.
    pub fn in_air(&self, player: &Player) -> Vec<Input> {
        let (heading, speed) = (yaw_of(player.velocity.xy()), player.velocity.xy().length());
        let mut inputs = vec![
            self.input(MoveKey::Forward, yaw_of((self.target - player.position).xy()), 0.0),
            self.input(MoveKey::Forward, heading, 0.0),
        ];
        for (key, side) in [(MoveKey::Left, 1.0), (MoveKey::Right, -1.0)] {
            for rate in STRAFE_RATES {
                // The view lags behind the velocity by as much as makes the key bite from the first tick.
                let gain = speed * rate.to_radians() * self.world.profile.server.tick_seconds;
                let lag =
                    if rate == 0.0 { 0.0 } else { (AIR_WISH_SPEED - gain).max(0.0) / speed.max(STANDSTILL) };
                inputs.push(self.input(key, heading - side * lag.to_degrees(), side * rate));
            }
        }
        if self.world.profile.body.air_jump_impulse.is_some() {
            inputs.push(Input { jump: true, ..inputs[0] });
        }
        inputs.into_iter().map(|input| Input { crouch: true, ..input }).collect()
    }

    /// Ways to come to rest after a landing.
    pub fn stops(&self, player: &Player) -> [Vec<Input>; 2] {
        let ticks = |seconds: f32| (seconds / self.world.profile.server.tick_seconds) as u32;
        let heading = yaw_of(player.velocity.xy());
        let held = |key, seconds| Input {
            ticks: ticks(seconds),
            crouch: player.crouched,
            sprint: false,
            ..self.input(key, heading, 0.0)
        };
        [vec![held(MoveKey::None, 0.7)], vec![held(MoveKey::Back, 0.15), held(MoveKey::None, 0.5)]]
    }
}
