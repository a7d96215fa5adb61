//! Getting up a wall by way of a box.

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_level::LinkKind;
use waysmith_map::Bounds;
use waysmith_physics::{WALKABLE_NORMAL_Z, World};

use super::moves::jump_path;
use super::proof::Proof;
use super::search::{self, MoveEffort};
use crate::dynamic_states;
use crate::jump_envelope::JumpEnvelope;
use crate::map_world::BoxStep;
use crate::spot::{Medium, Spot};

/// A climb over a box that lies in place begins and ends no further from it than this.
pub const RESTING_STEP_REACH: f32 = 128.0;

/// Plays the jumps onto a box and off it. If both work without damage, returns the middle of its underside.
pub fn place_box(world: &World, step: &BoxStep, from: &Spot, to: &Spot) -> Option<Vec3> {
    let space = match step.rests_in {
        Some(space) => {
            let near = space.grown(Vec3::splat(RESTING_STEP_REACH));
            [from, to].iter().all(|end| near.touches(&Bounds::around([end.position]))).then_some(space)?
        }
        None => push_to_wall(world, step, from, to)?,
    };
    let world = world.with_box(space);
    let position = space.centre().with_z(space.max.z + 0.04);
    let top = Spot { position, is_low: false, medium: Medium::Ground };
    let can_move = |from, to| {
        search::any_move(&world, from, to, None, MoveEffort::Plain).is_some_and(|proof| proof.damage == 0)
    };
    let has_room = step.rests_in.is_none() || (from.is_stable(&world) && to.is_stable(&world));
    (has_room && top.is_stable(&world) && can_move(&top, to) && can_move(from, &top))
        .then_some(position.with_z(space.min.z))
}

/// The space that a box fills once it has been pushed from the player's place to the wall.
fn push_to_wall(world: &World, step: &BoxStep, from: &Spot, to: &Spot) -> Option<Bounds> {
    let hull = Hull::new(step.width, step.height);
    let step_up = Vec3::Z * world.profile.server.step_height;
    let wall = world.sweep(hull, from.position + step_up, (to.position - from.position).with_z(0.0));
    let floor = world.sweep(hull, wall.end, step_up * -2.0);
    let clearance =
        (floor.end - from.position).xy().abs().max_element() - (step.width + world.profile.body.width) / 2.0;
    let fits = wall.hit() && !wall.started_solid && floor.normal.z >= WALKABLE_NORMAL_Z && clearance > 1.0;
    let half = hull.half.with_z(0.0);
    fits.then(|| Bounds { min: floor.end - half, max: floor.end + half + Vec3::Z * step.height })
}

/// Finds a climb with the first of the box sizes that serves.
pub fn find_climb(world: &World, steps: &[BoxStep], from: &Spot, to: &Spot) -> Option<Proof> {
    let path = jump_path(world, from, to, None);
    let highest_jump = JumpEnvelope::new(&world.profile, false).rise;
    let is_near = |space: Bounds| space.grown(Vec3::splat(RESTING_STEP_REACH)).touches(&path.space());
    let mut high_enough = steps.iter().filter(|step| {
        to.position.z - from.position.z <= step.height + highest_jump + 18.0
            && step.rests_in.is_none_or(is_near)
    });
    let needs = high_enough.find_map(|step| {
        let works = |world: &World| {
            from.is_stable(world) && to.is_stable(world) && place_box(world, step, from, to).is_some()
        };
        dynamic_states::first_success(world, &path, &[from, to], |world| {
            if !works(world) {
                return None;
            }
            dynamic_states::required(world, &world.dynamics_near(path.space()), works)
        })
    })?;
    Some(Proof::plain(LinkKind::Climb, needs))
}
