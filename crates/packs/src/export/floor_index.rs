//! An R-tree over a level's floor patches.

use glam::Vec3;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use waysmith_level::FloorPatch;

/// How far from a position the patch under it may be, along each axis.
const SEARCH_DISTANCE: f32 = 48.0;

/// Finds the patches of a level's floor by position.
pub struct FloorIndex<'a> {
    patches: &'a [FloorPatch],
    tree: RTree<GeomWithData<Rectangle<[f32; 3]>, usize>>,
}

impl<'a> FloorIndex<'a> {
    pub fn new(patches: &'a [FloorPatch]) -> Self {
        let entry = |(index, patch): (usize, &FloorPatch)| {
            let heights = patch.heights.map(|height| height as f32);
            let min = patch.min().extend(heights.into_iter().fold(f32::MAX, f32::min));
            let max = patch.max().extend(heights.into_iter().fold(f32::MIN, f32::max));
            GeomWithData::new(Rectangle::from_corners(min.into(), max.into()), index)
        };
        Self { patches, tree: RTree::bulk_load(patches.iter().enumerate().map(entry).collect()) }
    }

    /// The indices of the patches that touch a box around `point`.
    pub fn around(&self, point: Vec3, half_size: Vec3) -> impl Iterator<Item = usize> {
        let bounds = AABB::from_corners((point - half_size).into(), (point + half_size).into());
        self.tree.locate_in_envelope_intersecting(bounds).map(|entry| entry.data)
    }

    /// The height of the floor that is right at these feet, or a step away.
    pub fn height_near(&self, feet: Vec3) -> Option<f32> {
        const STEP_HEIGHT: f32 = 18.0;
        let heights = self
            .around(feet, Vec3::new(1.0, 1.0, STEP_HEIGHT))
            .map(|index| self.patches[index].nearest(feet.truncate()).z);
        heights.filter(|height| (height - feet.z).abs() <= STEP_HEIGHT).max_by(f32::total_cmp)
    }

    /// The index of the patch that a player stands on, or else of the nearest that is close by.
    pub fn under(&self, feet: Vec3) -> Option<usize> {
        let distance = |index: usize| self.patches[index].nearest(feet.truncate()).distance(feet);
        self.around(feet, Vec3::splat(SEARCH_DISTANCE))
            .min_by_key(|&index| (distance(index).to_bits(), index))
    }
}
