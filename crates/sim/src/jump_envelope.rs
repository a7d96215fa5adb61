//! Ballistic bounds on jumps. They rule out most candidates before any is simulated, and tell the checker which
//! ledges and gaps no player gets past.

use waysmith_game::{Modifiers, Profile};
use waysmith_physics::{AIR_WISH_SPEED, GROUND_REACH, World};

/// A player with less gravity than this share, or who falls upwards, gets anywhere that is open to the air.
const LEAST_GRAVITY: f32 = 0.001;

/// An upper bound on what a jump from a straight run can do. Speed that is gathered by hopping or circling is left
/// out.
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
    /// The speed over the ground at take-off.
    pub speed: f32,
    pub gravity: f32,
    /// The upward speed that gravity takes away before the last fall begins.
    climb_speed: f32,
    /// How far above the floor a player who is just landing can jump again.
    hover: f32,
    /// The most that strafing in the air adds to the square of the speed in a second.
    strafe_gain: f32,
}

impl JumpEnvelope {
    /// With `all_out`, the player sprints and jumps again in the air if the game allows it.
    pub fn new(profile: &Profile, all_out: bool) -> Self {
        Self::under(profile, Modifiers::NONE, all_out)
    }

    /// For the players of a world, with their modifiers.
    pub fn of(world: &World, all_out: bool) -> Self {
        Self::under(&world.profile, world.modifiers(), all_out)
    }

    pub fn under(profile: &Profile, modifiers: Modifiers, all_out: bool) -> Self {
        let (Profile { body, movement, server, .. }, disabled) = (profile, modifiers.disabled);
        let gravity = server.gravity * modifiers.gravity.max(LEAST_GRAVITY);
        let impulses = [body.jump_impulse, body.air_jump_impulse.filter(|_| all_out).unwrap_or(0.0)];
        let impulses = if disabled.jump { [0.0; 2] } else { impulses };
        let boosts = if movement.boosts_jumps && !disabled.jump { [1.5, 1.1] } else { [1.0; 2] };
        let sprint = body.sprint_speed.filter(|_| all_out && !disabled.sprint).unwrap_or(0.0);
        let apex = impulses.iter().map(|impulse| impulse * impulse / (2.0 * gravity)).sum::<f32>();
        let tucks = !disabled.crouch || (movement.tuck_seconds > 0.0 && !disabled.jump);
        Self {
            rise: apex + if tucks { body.air_crouch_lift } else { 0.0 },
            apex,
            safe_fall: profile.fall.safe_speed.powi(2) / (2.0 * gravity),
            apex_seconds: impulses[0] / gravity,
            speed: (body.run_speed * boosts[0]).max(sprint * boosts[1]),
            climb_speed: impulses[0] + 2.0 * impulses[1],
            gravity,
            hover: if movement.snaps_to_ground || disabled.jump { 0.0 } else { GROUND_REACH },
            strafe_gain: AIR_WISH_SPEED.powi(2) / server.tick_seconds,
        }
    }

    /// The bound from the point on at which a jump carries the player into the gravity of another envelope.
    pub fn carried_into(self, other: &Self) -> Self {
        Self { gravity: other.gravity, ..self }
    }

    /// The longest straight jump that lands `rise` above its take-off. Negative if none lands so high.
    pub fn reach(&self, rise: f32) -> f32 {
        if rise > self.rise { -1.0 } else { self.speed * self.flight_seconds(self.rise - rise) }
    }

    /// How long a jump on level ground lasts.
    pub fn airtime(&self) -> f32 {
        self.flight_seconds(self.rise)
    }

    /// No player gets onto a higher ledge, however good.
    pub fn highest_ledge(&self) -> f32 {
        self.rise + self.hover
    }

    /// Like [`Self::reach`], for a player who strafes perfectly and loses no ground by it.
    pub fn longest_jump(&self, rise: f32) -> f32 {
        if rise > self.highest_ledge() {
            return -1.0;
        }
        let gained = self.strafe_gain * self.flight_seconds(self.highest_ledge() - rise);
        ((self.speed.powi(2) + gained).powf(1.5) - self.speed.powi(3)) / (1.5 * self.strafe_gain)
    }

    /// The highest that the feet can be at a distance from the take-off: the inverse of [`Self::longest_jump`].
    pub fn rise_at(&self, distance: f32) -> f32 {
        let last_speed = (1.5 * self.strafe_gain * distance + self.speed.powi(3)).cbrt();
        let seconds = (last_speed.powi(2) - self.speed.powi(2)) / self.strafe_gain;
        self.highest_ledge() - self.gravity * (seconds - self.flight_seconds(0.0)).max(0.0).powi(2) / 2.0
    }

    /// The time from take-off until the feet have fallen this far from their highest point.
    fn flight_seconds(&self, fall: f32) -> f32 {
        self.climb_speed / self.gravity + (2.0 * fall / self.gravity).sqrt()
    }
}
