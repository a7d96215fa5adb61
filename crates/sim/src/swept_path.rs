//! The space that a move passes through, for finding the dynamic entities that can affect it.

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_map::Bounds;
use waysmith_physics::{DynamicId, StateSet, World};

use crate::spot::{GROUND_REACH, Spot};

/// A hull that moves in a straight line.
#[derive(Clone, Copy)]
pub struct SweptPath {
    pub(crate) hull: Hull,
    pub(crate) start: Vec3,
    pub(crate) end: Vec3,
}

impl SweptPath {
    /// The path of a standing player, whose hull is grown by `aside` on each side and `overhead` at the top.
    pub fn of_player(world: &World, start: Vec3, end: Vec3, aside: f32, overhead: f32) -> Self {
        let body = &world.profile.body;
        Self { hull: Hull::new(body.width + 2.0 * aside, body.standing_height + overhead), start, end }
    }

    pub(crate) fn at_rest(world: &World, spot: &Spot) -> Self {
        Self { hull: world.profile.body.hull(spot.is_low), start: spot.position, end: spot.position }
    }

    /// The bounds of the path and of the ground under it.
    pub fn space(&self) -> Bounds {
        let Bounds { min, max } =
            Bounds::around([self.start, self.end]).grown(self.hull.half.xy().extend(0.0));
        Bounds { min: min - Vec3::Z * GROUND_REACH, max: max + Vec3::Z * self.hull.height() }
    }

    /// The dynamic entities that can affect a player who keeps to the path as seen from above.
    pub(crate) fn dynamics(&self, world: &World) -> Vec<DynamicId> {
        let (space, step) = (self.space(), world.profile.server.step_height);
        let column = Hull::new(2.0 * self.hull.half.x + 2.0, space.size().z + 2.0 * step);
        let start = self.start.with_z(space.min.z - step);
        let delta = (self.end - self.start).with_z(0.0);
        let mut dynamics = world.dynamics_near(space);
        dynamics.retain(|dynamic| {
            !world.dynamic(*dynamic).is_only_solid
                || world.meets_dynamic(*dynamic, StateSet::MAX, column, start, delta)
        });
        dynamics
    }

    /// Whether the hull hits a dynamic entity in the state that `world` has it in.
    pub(crate) fn hits(&self, world: &World, dynamic: DynamicId) -> bool {
        world.meets_dynamic(dynamic, world.states(dynamic), self.hull, self.start, self.end - self.start)
    }
}
