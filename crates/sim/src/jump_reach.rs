//! The limits of a player's best jump, as figures for people to read. Searches use [`JumpEnvelope`].

use waysmith_game::Profile;

use crate::jump_envelope::JumpEnvelope;

/// The height and width of the best jump, in map units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JumpReach {
    /// The highest ledge that a player gets onto.
    pub height: f32,
    /// No wider gap in level ground can be crossed.
    pub width: f32,
}

impl JumpReach {
    pub fn of(profile: &Profile) -> Self {
        let (envelope, body) = (JumpEnvelope::new(profile, true), &profile.body);
        // Gravity acts for half a tick before the first move.
        let height = (envelope.rise - body.jump_impulse * profile.server.tick_seconds / 2.0).floor();
        Self { height, width: (envelope.reach(0.0) + body.width).ceil() }
    }
}
