//! Both kinds of ladder, entities and brush faces, as the line that a climber's feet follow.

use glam::{Vec3, Vec3Swizzles};
use waysmith_physics::{LadderFace, SURFACE_GAP};

use crate::ground_probe::GroundProbe;

/// How far below the top of a ladder brush its line ends.
const TOP_MARGIN: f32 = 8.0;

#[derive(Clone, Copy)]
pub struct ClimbingLine<'a> {
    pub bottom: Vec3,
    pub top: Vec3,
    /// The points at which the game lets a player off a ladder entity.
    pub dismounts: &'a [Vec3],
}

impl ClimbingLine<'_> {
    pub(crate) fn nearest(&self, point: Vec3) -> Vec3 {
        let (axis, length) = (self.top - self.bottom).normalize_and_length();
        self.bottom + axis * (point - self.bottom).dot(axis).clamp(0.0, length)
    }
}

impl GroundProbe<'_> {
    pub fn climbing_lines(&self) -> impl Iterator<Item = ClimbingLine<'_>> {
        let entities = self.world.ladder_lines.iter().map(|line| ClimbingLine {
            bottom: line.bottom,
            top: line.top,
            dismounts: &line.dismounts,
        });
        entities.chain(self.world.ladder_faces.iter().map(|face| self.line_on_face(face)))
    }

    fn line_on_face(&self, face: &LadderFace) -> ClimbingLine<'static> {
        let hull = self.standing;
        // The hull leans on a slanted ladder with its bottom edge, or with its top edge if the ladder overhangs.
        let below_head = if face.normal.z < 0.0 { hull.height() } else { 0.0 };
        let clearance = face.normal.xy().abs().element_sum() * hull.half.x + 4.0 * SURFACE_GAP;
        let offset = (face.normal.xy() * clearance / face.normal.xy().length_squared()).extend(-below_head);
        let up = (face.top - face.bottom).normalize_or(Vec3::Z);
        ClimbingLine {
            bottom: face.bottom + offset - up * hull.half.z,
            top: face.top + offset - up * TOP_MARGIN,
            dismounts: &[],
        }
    }
}
