//! Movers that stand upright across a way, such as doors, and the rough shape that tells them from floors.

use glam::{Vec2, Vec3, Vec3Swizzles};
use waysmith_map::{Bounds, Solid};
use waysmith_physics::{DynamicId, StateAssignment};

/// Something thinner than this is not meant to be stood on.
const THINNEST_FLOOR: f32 = 24.0;

/// Something upright that closes a way in some states.
pub struct Barrier {
    pub dynamic: DynamicId,
    /// The states, of it and of what carries it, in which it stands here.
    pub when: StateAssignment,
    pub outline: Outline,
}

/// The rough shape of a mover, and which way it faces.
pub struct Outline {
    pub bounds: Bounds,
    /// The normal of its largest upright face.
    pub normal: Vec2,
    pub centre: Vec3,
    /// Its extent along the normal.
    pub thickness: f32,
}

impl Outline {
    pub(super) fn of(solids: &[Solid]) -> Option<Self> {
        let bodies: Vec<_> = solids.iter().map(Solid::polyhedron).collect();
        let upright = bodies.iter().flat_map(|body| body.face_areas()).map(|area| area.xy());
        let normal = upright.max_by(|a, b| a.length().total_cmp(&b.length()))?.try_normalize()?;
        let corners = bodies.iter().flat_map(|body| body.faces.iter().flatten());
        let turned =
            Bounds::around(corners.map(|at| Vec3::new(at.xy().dot(normal), normal.perp_dot(at.xy()), at.z)));
        let middle = turned.centre();
        let centre = (normal * middle.x + normal.perp() * middle.y).extend(middle.z);
        Some(Self { bounds: Bounds::of_solids(solids), normal, centre, thickness: turned.size().x })
    }

    /// Whether it is too thin and tall to be a floor.
    pub(super) fn is_slab(&self) -> bool {
        self.thickness < THINNEST_FLOOR && self.bounds.size().z >= 2.0 * self.thickness
    }
}
