//! A spatial index of the dynamic entities.

use std::ops::RangeInclusive;

use glam::{UVec2, Vec2, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use waysmith_map::Bounds;

use crate::dynamics::{DynamicId, When};

/// Finds the dynamic entities that have a part in a space, in any of their states.
pub(crate) struct DynamicIndex {
    hierarchy: Bvh,
    owners: Vec<When>,
    /// A 64 by 64 bitmap of the map from above, set wherever there is any part. It answers most queries
    /// alone.
    occupancy: [u64; 64],
    corner: Vec2,
    cells_per_unit: Vec2,
}

impl DynamicIndex {
    pub fn new(parts: impl IntoIterator<Item = (Bounds, When)>) -> Self {
        let dynamic_parts =
            parts.into_iter().filter(|(bounds, when)| *when != [None; 2] && *bounds != Bounds::EMPTY);
        let (boxes, owners): (Vec<Aabb>, _) =
            dynamic_parts.map(|(bounds, when)| (Aabb::new(bounds.min, bounds.max), when)).unzip();
        let whole = Bounds::around(boxes.iter().flat_map(|part| [part.mins, part.maxs]));
        // A margin of empty cells stands for all that lies outside.
        let cell = (whole.size().xy() / 60.0).max(Vec2::ONE);
        let hierarchy = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        let (corner, cells_per_unit) = (whole.min.xy() - 2.0 * cell, cell.recip());
        let mut index = Self { hierarchy, owners, occupancy: [0; 64], corner, cells_per_unit };
        for part in boxes {
            let (rows, columns) = index.cells(Bounds { min: part.mins, max: part.maxs });
            for row in &mut index.occupancy[rows] {
                *row |= columns;
            }
        }
        index
    }

    /// The rows of the bitmap that a space covers, and the mask of its columns.
    #[inline]
    fn cells(&self, space: Bounds) -> (RangeInclusive<usize>, u64) {
        let cell =
            |point: Vec2| ((point - self.corner) * self.cells_per_unit).as_uvec2().min(UVec2::splat(63));
        let low = cell(space.min.xy());
        let high = cell(space.max.xy()).max(low);
        (low.y as usize..=high.y as usize, (u64::MAX << low.x) & (u64::MAX >> (63 - high.x)))
    }

    pub fn is_empty(&self) -> bool {
        self.owners.is_empty()
    }

    #[inline]
    pub fn near(&self, space: Bounds) -> Vec<DynamicId> {
        let (rows, columns) = self.cells(space);
        if self.occupancy[rows].iter().all(|row| row & columns == 0) {
            Vec::new()
        } else {
            self.search(space)
        }
    }

    fn search(&self, space: Bounds) -> Vec<DynamicId> {
        let space = Aabb::new(space.min, space.max);
        let parts = self.hierarchy.intersect_aabb(&space).flat_map(|part| self.owners[part as usize]);
        let mut dynamics: Vec<DynamicId> = parts.flatten().map(|(dynamic, _)| dynamic).collect();
        dynamics.sort_unstable();
        dynamics.dedup();
        dynamics
    }
}
