//! Crouching, lying down and standing up.

use glam::Vec3;

use super::Tick;

const STAND_UP_SECONDS: f32 = 0.2;

impl Tick<'_> {
    /// On the ground the hull changes after a delay and the feet stay. In the air it changes at
    /// once and the feet move, which is what makes a crouch-jump higher.
    pub(super) fn update_crouch(&mut self) {
        let (body, player) = (&self.profile.body, &mut *self.player);
        if self.command.prone && player.on_ground && body.prone_height.is_some() {
            (player.prone, player.crouched) = (true, true);
        } else if player.prone && !self.command.prone {
            player.prone = !self.world.fits(body.hull(true), player.position);
        }
        if player.prone {
            return;
        }
        player.tuck_seconds = (player.tuck_seconds - self.seconds).max(0.0);
        let wants_crouch = self.command.crouch || player.tuck_seconds > 0.0;
        if wants_crouch == player.crouched {
            player.crouch_seconds = 0.0;
            return;
        }
        let lift = Vec3::Z * if player.on_ground { 0.0 } else { body.air_crouch_lift };
        let (position, delay) = if wants_crouch {
            (player.position + lift, body.crouch_seconds)
        } else {
            (player.position - lift, STAND_UP_SECONDS)
        };
        if !wants_crouch && !self.world.fits(body.hull(false), position) {
            player.crouch_seconds = 0.0;
            return;
        }
        player.crouch_seconds += self.seconds;
        if !player.on_ground || player.crouch_seconds >= delay {
            player.position = position;
            player.crouched = wants_crouch;
            player.crouch_seconds = 0.0;
        }
    }
}
