//! The parts of brushes that face the inside of a map. With only those, a camera outside looks in through the near
//! walls and the roof.

use glam::Vec3;
use waysmith_game::Hull;
use waysmith_map::{Bounds, Contents, Face, Solid};
use waysmith_physics::Collider;

/// A brush this near to a face hides it.
const GAP: f32 = 0.125;

pub struct Exposure<'a> {
    brushes: &'a [Solid],
    collider: Collider,
    /// In a map that leaks, the inside cannot be told from the void.
    is_sealed: bool,
}

impl<'a> Exposure<'a> {
    /// `inside` are points that players get to.
    pub fn new(brushes: &'a [Solid], mut inside: impl Iterator<Item = Vec3>) -> Self {
        let exposure = Self { brushes, collider: Collider::new(brushes.iter().cloned()), is_sealed: false };
        Self { is_sealed: !inside.any(|point| exposure.sees_void(point)), ..exposure }
    }

    fn sees_void(&self, point: Vec3) -> bool {
        let far = self.collider.bounds().size().length();
        let mut directions = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        directions
            .any(|way| !self.collider.sweep(Hull::POINT, point, way * far, Contents::BLOCKS_PLAYER).hit())
    }

    /// Clips the face by the brushes that `covers` accepts, and drops the pieces that face the void. No brush
    /// divides a piece, so one point of it tells whether it is inside.
    pub fn pieces(&self, face: Face, covers: impl Fn(&Solid) -> bool) -> Vec<Face> {
        let (mut open, mut pieces) = (vec![(self.near(&face, covers), face)], Vec::new());
        while let Some((mut near, face)) = open.pop() {
            let Some(rest) = std::iter::from_fn(|| near.pop()).find_map(|brush| face.subtract(brush, GAP))
            else {
                pieces.push(face);
                continue;
            };
            open.extend(rest.into_iter().map(|piece| {
                let space = surroundings(&piece);
                (near.iter().copied().filter(|brush| brush.bounds.touches(&space)).collect(), piece)
            }));
        }
        pieces.retain(|piece| !(self.is_sealed && self.sees_void(piece.middle() + piece.normal * GAP)));
        pieces
    }

    /// The brushes that touch a face, the largest last, since cutting with those first leaves the fewest pieces.
    fn near(&self, face: &Face, covers: impl Fn(&Solid) -> bool) -> Vec<&'a Solid> {
        let (space, mut indices) = (surroundings(face), Vec::new());
        let (hull, foot) = (Hull { half: space.size() / 2.0 }, space.centre().with_z(space.min.z));
        self.collider
            .for_each_touched(hull, foot, Vec3::ZERO, Contents(u32::MAX), |index| indices.push(index));
        indices.retain(|index| covers(&self.brushes[*index]));
        indices.sort_by_key(|index| (self.brushes[*index].bounds.size().length().to_bits(), *index));
        indices.into_iter().map(|index| &self.brushes[index]).collect()
    }
}

fn surroundings(face: &Face) -> Bounds {
    face.bounds().grown(Vec3::splat(2.0 * GAP))
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    /// The six slabs overlap at the edges of the room, which is 100 each way.
    fn room() -> Vec<Solid> {
        let slab = |axis: Vec3, offset: f32| {
            let min = Vec3::splat(-10.0) + axis * offset;
            Solid::cuboid(Bounds { min, max: min + 120.0 - axis * 110.0 }, Contents::SOLID)
        };
        Vec3::AXES.into_iter().flat_map(|axis| [slab(axis, 0.0), slab(axis, 110.0)]).collect()
    }

    fn shown(brushes: &[Solid]) -> Vec<Bounds> {
        let exposure = Exposure::new(brushes, [vec3(50.0, 50.0, 30.0)].into_iter());
        let pieces = brushes.iter().flat_map(Solid::faces).flat_map(|face| exposure.pieces(face, |_| true));
        pieces.map(|piece| piece.bounds()).collect()
    }

    #[test]
    fn a_sealed_room_shows_just_its_inside_and_an_open_one_its_outside_too() {
        let (inside, sealed) = (Bounds { min: Vec3::ZERO, max: Vec3::splat(100.0) }, shown(&room()));
        assert_eq!((sealed.len(), sealed.into_iter().fold(Bounds::EMPTY, Bounds::union)), (6, inside));
        assert_eq!(
            shown(&room()[..5]).into_iter().fold(Bounds::EMPTY, Bounds::union).min,
            Vec3::splat(-10.0)
        );
    }
}
