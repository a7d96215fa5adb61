//! Hull sweeps beyond the edge of the floor: over obstacles, and down to where a player would land.

use glam::{Vec2, Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_sim::{DEEPEST_FALL, GroundProbe, JumpEnvelope, Landing, Spot};

use super::lattice::{AXES, LatticeNode, cell_centre};

/// A fall straight down.
#[derive(Clone, Copy)]
pub struct StraightFall {
    pub start: Vec3,
    pub landing: Landing,
}

impl StraightFall {
    pub fn depth(&self) -> f32 {
        self.start.z - self.landing.position.z
    }

    /// Whether there is nothing at all below the start.
    pub fn is_endless(&self) -> bool {
        self.depth() > DEEPEST_FALL - 1.0
    }
}

/// Moves a hull horizontally to above `to`, raising it as little as it takes and no higher than `max_z`.
pub fn move_over(probe: &GroundProbe, hull: Hull, mut at: Vec3, to: Vec2, max_z: f32) -> Option<Vec3> {
    /// A slope is climbed in increments, since its top may be far higher than the hull has to go.
    const SLOPE_INCREMENT: f32 = 12.0;
    loop {
        let ahead = probe.world.sweep(hull, at, (to - at.xy()).extend(0.0));
        if !ahead.hit() {
            return Some(to.extend(at.z));
        }
        let top = ahead.obstacle_top + 0.1;
        let z = if ahead.normal.z > 0.01 { top.min(at.z + SLOPE_INCREMENT).min(max_z) } else { top };
        if z > max_z || z <= at.z || probe.world.sweep(hull, at, Vec3::Z * (z - at.z)).hit() {
            return None;
        }
        at.z = z;
    }
}

/// The falls of a player who steps or jumps off one side of a node, nearest first.
pub fn falls_from(probe: &GroundProbe, node: &LatticeNode, side: usize) -> Vec<StraightFall> {
    /// How many cells beyond the edge a player is assumed to get.
    const CELLS: i32 = 3;
    let hull = probe.crouched;
    let max_z = node.spot.position.z + JumpEnvelope::new(&probe.world.profile, false).rise;
    let mut falls = Vec::new();
    let mut at = node.spot.position;
    for cells in 1..=CELLS {
        let to = cell_centre(node.cell + AXES[side] * cells);
        let Some(start) = move_over(probe, hull, at, to, max_z) else { break };
        falls.push(StraightFall { start, landing: probe.sweep_down(hull, start, DEEPEST_FALL) });
        at = start;
    }
    falls
}

/// Whether a player with full health survives a fall of `depth` onto a spot.
pub fn is_survivable(probe: &GroundProbe, landing: &Spot, depth: f32) -> bool {
    let profile = &probe.world.profile;
    let gravity = profile.server.gravity * probe.world.modifiers().gravity.max(0.0);
    let speed = (2.0 * gravity * depth.max(0.0)).sqrt();
    probe.world.fall_damage(speed) < profile.body.health
        || probe.world.is_in_liquid(landing.position + Vec3::Z)
}
