//! Ballistic bounds on jumps, which rule out most candidates before any is simulated.

use waysmith_game::Profile;

/// An upper bound on what jumps can do in one game.
#[derive(Clone, Copy)]
pub struct JumpEnvelope {
    /// The highest that the feet get above the take-off.
    pub rise: f32,
    /// How high the feet get without crouching in the air, which is also how far the head rises.
    pub apex: f32,
    /// The deepest fall that does no harm.
    pub safe_fall: f32,
    /// The time from take-off to the top of the first jump.
    pub apex_seconds: f32,
    climb_seconds: f32,
    gravity: f32,
    /// The highest speed over the ground.
    pub speed: f32,
}

impl JumpEnvelope {
    /// With `all_out`, the player sprints and jumps again in the air if the game allows it.
    pub fn new(profile: &Profile, all_out: bool) -> Self {
        let (body, gravity) = (&profile.body, profile.server.gravity);
        let impulses = [body.jump_impulse, body.air_jump_impulse.filter(|_| all_out).unwrap_or(0.0)];
        let run = body.run_speed * if profile.movement.boosts_jumps { 1.5 } else { 1.0 };
        let sprint = body.sprint_speed.filter(|_| all_out).unwrap_or(0.0);
        let rise = impulses.iter().map(|impulse| impulse * impulse / (2.0 * gravity)).sum::<f32>()
            + body.air_crouch_lift;
        Self {
            rise,
            apex: rise - body.air_crouch_lift,
            safe_fall: profile.fall.safe_speed.powi(2) / (2.0 * gravity),
            apex_seconds: body.jump_impulse / gravity,
            climb_seconds: (impulses[0] + 2.0 * impulses[1]) / gravity,
            gravity,
            speed: run.max(sprint * if profile.movement.boosts_jumps { 1.1 } else { 1.0 }),
        }
    }

    /// The longest jump that lands `rise` above its take-off. Negative if none lands so high.
    pub fn reach(&self, rise: f32) -> f32 {
        if rise > self.rise {
            return -1.0;
        }
        self.speed * (self.climb_seconds + (2.0 * (self.rise - rise) / self.gravity).sqrt())
    }
}
