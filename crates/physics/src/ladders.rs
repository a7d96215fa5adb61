//! Where the ladders are. [`movement`](crate::movement) climbs them.

use glam::Vec3;
use waysmith_game::{EntityRole, Spawnflag};
use waysmith_map::{Bounds, COORDINATE_LIMIT, Contents, Entity, Map, Plane, Solid};

use crate::collision::WALKABLE_NORMAL_Z;
use crate::dynamics::{Appearance, DynamicLayout, When};

/// A `func_useableladder`: a line that the player's feet travel along.
#[derive(Clone, Debug, PartialEq)]
pub struct LadderLine {
    pub bottom: Vec3,
    pub top: Vec3,
    /// The places at which the game puts a player who leaves it.
    pub dismounts: Vec<Vec3>,
    pub(crate) when: When,
}

impl LadderLine {
    /// How far a dismount point may be from the player.
    pub(crate) const DISMOUNT_REACH: f32 = 100.0;

    /// A player who walks at the line mounts it from this near.
    pub const MOUNT_REACH: f32 = 32.0;

    /// A player who presses the use key mounts it from this near.
    pub const USE_REACH: f32 = 64.0;

    pub(crate) fn surroundings(&self) -> Solid {
        Solid::cuboid(
            Bounds::around([self.bottom, self.top]).grown(Vec3::splat(Self::USE_REACH)),
            Contents::SOLID,
        )
    }

    /// The point of the line that is nearest to `point`.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        let (axis, length) = (self.top - self.bottom).normalize_and_length();
        self.bottom + axis * (point - self.bottom).dot(axis).clamp(0.0, length)
    }
}

/// An upright side of a ladder brush.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LadderFace {
    /// The middle of its lowest part.
    pub bottom: Vec3,
    /// The middle of its highest part.
    pub top: Vec3,
    /// Points away from the ladder, at the climber.
    pub normal: Vec3,
}

pub(crate) fn entity_ladders(map: &Map, layout: &DynamicLayout) -> Vec<LadderLine> {
    let dismounts: Vec<&Entity> = EntityRole::LadderDismount.entities_in(map).collect();
    let line = |(ladder, Appearance { placement, when }): (&Entity, Appearance)| {
        let [a, b] =
            ["point0", "point1"].map(|key| ladder.vector(key) + (placement.origin - ladder.origin()));
        let (bottom, top) = if a.z <= b.z { (a, b) } else { (b, a) };
        let mut line = LadderLine { bottom, top, dismounts: Vec::new(), when };
        let serves =
            |point: &&&Entity| point.text("target").is_empty() || ladder.is_named(point.text("target"));
        let points = dismounts.iter().filter(serves).map(|point| point.origin());
        line.dismounts =
            points.filter(|at| line.nearest(*at).distance(*at) <= LadderLine::DISMOUNT_REACH).collect();
        (a.distance(b) >= 1.0 && a.abs().max(b.abs()).max_element() <= COORDINATE_LIMIT).then_some(line)
    };
    let ladders = map.entities.iter().enumerate();
    let real = ladders.filter(|(_, ladder)| {
        EntityRole::of(ladder) == EntityRole::Ladder && !Spawnflag::FakeLadder.is_set(ladder)
    });
    let placed = real.flat_map(|(index, ladder)| {
        layout.appearances_of(index, ladder).into_iter().map(move |appearance| (ladder, appearance))
    });
    placed.filter_map(line).collect()
}

pub(crate) fn brush_ladders(solids: &[Solid]) -> Vec<LadderFace> {
    /// Narrower sides are the edges of a ladder that is climbed from its front.
    const NARROWEST: f32 = 8.0;
    let is_ladder = |solid: &&Solid| {
        solid.contents.intersects(Contents::LADDER) && solid.contents.intersects(Contents::BLOCKS_PLAYER)
    };
    let mut faces = Vec::new();
    for solid in solids.iter().filter(is_ladder) {
        let mut sides = Vec::new();
        for corners in solid.polyhedron().faces {
            let contains_face =
                |plane: &Plane| corners.iter().all(|at| (plane.normal.dot(*at) - plane.distance).abs() < 0.1);
            let Some(normal) = solid.sides().find(contains_face).map(|plane| plane.normal) else { continue };
            if normal.z.abs() >= WALKABLE_NORMAL_Z {
                continue;
            }
            let across = normal.cross(Vec3::Z).normalize();
            let up = across.cross(normal);
            let extent = Bounds::around(
                corners.iter().map(|at| Vec3::new(at.dot(across), at.dot(up), at.dot(normal))),
            );
            let middle = across * extent.centre().x + normal * extent.centre().z;
            let face =
                LadderFace { bottom: middle + up * extent.min.y, top: middle + up * extent.max.y, normal };
            sides.push((extent.max.x - extent.min.x, face));
        }
        let widest = sides.iter().map(|(width, _)| *width).fold(0.0, f32::max);
        let is_front = |width: f32| width >= NARROWEST.min(widest) && width >= widest * 0.6;
        faces.extend(sides.into_iter().filter(|(width, _)| is_front(*width)).map(|(_, face)| face));
    }
    faces
}
