//! Getting up a wall by way of a box.

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_level::LinkKind;
use waysmith_map::Bounds;
use waysmith_physics::{StateAssignment, WALKABLE_NORMAL_Z, World};

use super::search::{MoveEffort, leap};
use super::{Proof, course};
use crate::conditions;
use crate::ground_probe::{Medium, Spot};
use crate::map_world::BoxStep;

/// Pushes a box from the player's place to the wall, and plays the jumps onto it and off it.
/// Returns the middle of its underside.
pub fn with_step(world: &World, step: &BoxStep, from: &Spot, to: &Spot) -> Option<Vec3> {
    let (hull, lift) = (Hull::new(step.width, step.height), Vec3::Z * world.profile.server.step_height);
    let way = (to.position - from.position).with_z(0.0);
    let wall = world.sweep(hull, from.position + lift, way);
    let floor = world.sweep(hull, wall.end, lift * -2.0);
    let clearance =
        (floor.end - from.position).xy().abs().max_element() - (step.width + world.profile.body.width) / 2.0;
    (wall.hit() && !wall.started_solid && floor.normal.z >= WALKABLE_NORMAL_Z && clearance > 1.0)
        .then_some(())?;

    let at = floor.end;
    let half = hull.half.with_z(0.0);
    let world = world.with_box(Bounds { min: at - half, max: at + half + Vec3::Z * step.height });
    let top = Spot { position: at + Vec3::Z * (step.height + 0.04), is_low: false, medium: Medium::Ground };
    let makes =
        |from, to| leap(&world, from, to, None, MoveEffort::Plain).is_some_and(|proof| proof.damage == 0);
    (conditions::holds(&world, &top) && makes(&top, to) && makes(from, &top)).then_some(at)
}

pub fn prove(world: &World, steps: &[BoxStep], from: &Spot, to: &Spot) -> Option<Proof> {
    let course = course(world, from, to, None);
    let highest_jump = super::Envelope::new(&world.profile, false).rise;
    let mut high_enough =
        steps.iter().filter(|step| to.position.z - from.position.z <= step.height + highest_jump + 18.0);
    let needs: StateAssignment = high_enough.find_map(|step| {
        let works = |world: &World| {
            [from, to].iter().all(|spot| conditions::holds(world, spot))
                && with_step(world, step, from, to).is_some()
        };
        conditions::first(world, &course, &[from, to], |world| {
            works(world).then(|| conditions::needs(world, &world.dynamics_near(course.space()), works))?
        })
    })?;
    Some(Proof::plain(LinkKind::Climb, needs))
}
