//! The limits of a player's best jump, as figures for people to read. Searches use [`JumpEnvelope`].

use waysmith_game::{Modifiers, Profile};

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
        Self::under(profile, Modifiers::NONE)
    }

    pub fn under(profile: &Profile, modifiers: Modifiers) -> Self {
        let envelope = JumpEnvelope::under(profile, modifiers, true);
        // Without a jump, a player at the foot of a ledge cannot get into the air to crouch there.
        let height = if modifiers.disabled.jump { profile.server.step_height } else { envelope.rise.floor() };
        Self { height, width: (envelope.longest_jump(0.0) + profile.body.width).ceil() }
    }
}
