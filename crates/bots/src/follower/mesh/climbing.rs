//! A mesh bot on a ladder. It faces the ladder to get on, climbs to its end, and gets off towards the next area.

use glam::Vec3;
use waysmith_packs::nav::{NavLadder, OUTWARDS};
use waysmith_physics::UserCommand;

use super::pack::STEP_HEIGHT;
use crate::follower::body::Body;

/// How long a bot tries to get on a ladder, and to get off it.
const MOUNT_SECONDS: f32 = 2.0;
/// A bot climbs no slower than this, in units per second.
const MIN_CLIMB_SPEED: f32 = 50.0;

/// Holds the forward key and looks along `view` until `is_done`. Returns whether that was in time.
fn push(
    body: &mut Body,
    seconds: f32,
    mount: bool,
    view: impl Fn(&Body) -> Vec3,
    is_done: impl Fn(&Body) -> bool,
) -> bool {
    let end = body.now() + seconds;
    while !is_done(body) {
        if body.now() > end || body.fate().is_some() {
            return false;
        }
        body.tick(UserCommand {
            view: view(body).normalize_or_zero(),
            forward: true,
            mount,
            ..UserCommand::default()
        });
    }
    true
}

fn climb_seconds(ladder: &NavLadder) -> f32 {
    MOUNT_SECONDS + (ladder.top[2] - ladder.bottom[2]).abs() / MIN_CLIMB_SPEED
}

/// A ladder that goes on past the landing is left with a jump.
fn get_off(body: &mut Body, towards: Vec3, rise: f32) -> bool {
    let ahead = |body: &Body| (towards - body.feet()).with_z(0.0).normalize_or_zero();
    let is_off = |body: &Body| body.player.grip.is_none() && (body.player.on_ground || body.is_swimming());
    let patience = if rise > 0.0 { 0.3 } else { 0.06 };
    if !push(body, patience, false, |body| ahead(body).with_z(rise), is_off) && body.player.grip.is_some() {
        body.tick(UserCommand { view: ahead(body), forward: true, jump: true, ..UserCommand::default() });
    }
    push(body, MOUNT_SECONDS, false, |body| ahead(body).with_z(rise), is_off)
}

pub fn go_up(body: &mut Body, ladder: &NavLadder, onwards: Vec3) -> bool {
    let inwards = -OUTWARDS[ladder.facing as usize % 4].extend(0.0);
    let to_foot = |body: &Body| (Vec3::from(ladder.bottom) + inwards * 8.0 - body.feet()).with_z(0.0);
    let top = ladder.top[2] - STEP_HEIGHT;
    push(body, MOUNT_SECONDS, true, to_foot, |body| body.player.grip.is_some())
        && push(
            body,
            climb_seconds(ladder),
            false,
            |_| inwards + Vec3::Z * 2.0,
            |body| body.feet().z >= top || body.player.grip.is_none(),
        )
        && get_off(body, onwards, 0.5)
        && body.feet().z >= top - 2.0 * STEP_HEIGHT
}

pub fn go_down(body: &mut Body, ladder: &NavLadder, onwards: Vec3) -> bool {
    let outwards = OUTWARDS[ladder.facing as usize % 4].extend(0.0);
    let edge = Vec3::from(ladder.top) + outwards * body.profile().body.width;
    // The bot walks over the edge, and turns to the ladder as it drops.
    let to_ladder =
        |body: &Body| if body.player.on_ground { (edge - body.feet()).with_z(0.0) } else { -outwards };
    let bottom = ladder.bottom[2] + STEP_HEIGHT;
    let is_down = |body: &Body| body.feet().z <= bottom;
    push(body, MOUNT_SECONDS + 1.0, true, to_ladder, |body| body.player.grip.is_some() || is_down(body))
        && push(
            body,
            climb_seconds(ladder),
            false,
            |_| -outwards / 4.0 - Vec3::Z,
            |body| is_down(body) || (body.player.on_ground && body.player.grip.is_none()),
        )
        && get_off(body, onwards, -0.5)
}
