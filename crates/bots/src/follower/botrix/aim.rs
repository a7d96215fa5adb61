//! A Botrix bot's view, which takes up to a second to turn to where the bot wants to look.

use glam::{Vec2, Vec3};
use waysmith_level::Aim;

/// The seconds that a turn takes, for each of Botrix's five levels of skill and each 40 degrees.
const TURN_SECONDS: [[f32; 5]; 5] = [
    [0.40, 0.55, 0.70, 0.85, 1.00],
    [0.30, 0.42, 0.54, 0.66, 0.80],
    [0.20, 0.30, 0.40, 0.50, 0.60],
    [0.15, 0.20, 0.25, 0.30, 0.35],
    [0.10, 0.10, 0.15, 0.20, 0.25],
];
pub const SKILL_LEVELS: usize = TURN_SECONDS.len();
/// A bot looks no further up or down.
const MAX_PITCH: f32 = 60.0;

pub struct View {
    /// The pitch and the yaw, in degrees.
    angles: Vec2,
    skill: usize,
    /// The point that it is turning to, and when it is to get there.
    turn: Option<(Vec3, f32)>,
}

fn angles_of(direction: Vec3) -> Vec2 {
    Vec2::new(-direction.z.atan2(direction.truncate().length()), direction.y.atan2(direction.x))
        .map(f32::to_degrees)
}

impl View {
    pub fn new(direction: Vec3, skill: usize) -> Self {
        Self { angles: angles_of(direction), skill, turn: None }
    }

    pub fn direction(&self) -> Vec3 {
        Aim(self.angles.into()).direction()
    }

    pub fn is_turning(&self) -> bool {
        self.turn.is_some()
    }

    fn turn_to(&self, direction: Vec3) -> Vec2 {
        (angles_of(direction) - self.angles).map(|angle| (angle + 180.0).rem_euclid(360.0) - 180.0)
    }

    pub fn look_at(&mut self, point: Vec3, eye: Vec3, now: f32) {
        let step = (self.turn_to(point - eye).abs().max_element() / 40.0) as usize;
        self.turn = Some((point, now + TURN_SECONDS[self.skill][step.min(4)]));
    }

    /// Turns by an equal share of what is left in each remaining frame.
    pub fn advance(&mut self, eye: Vec3, now: f32, frame: f32) {
        let Some((point, end)) = self.turn else { return };
        let frames_left = ((end - now) / frame).floor();
        self.angles += self.turn_to(point - eye) / frames_left.max(1.0);
        self.angles.x = self.angles.x.clamp(-MAX_PITCH, MAX_PITCH);
        if frames_left < 1.0 {
            self.turn = None;
        }
    }

    /// Of forward, back, left and right, the key that is nearest to a direction. Returns where that key leads.
    pub fn nearest_key(&self, wanted: Vec3) -> Vec3 {
        let (view, left) =
            (self.direction(), Vec2::from_angle(self.angles.y.to_radians()).perp().extend(0.0));
        match self.turn_to(wanted).y {
            -45.0..=45.0 => view,
            45.0..135.0 => left,
            -135.0..-45.0 => -left,
            _ => -view,
        }
    }
}
