//! Finding the areas of a nav mesh by position, with an R-tree.

use glam::{Vec3, Vec3Swizzles};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use waysmith_packs::nav::{NavArea, NavFile, Portal};
use waysmith_sim::Tolerance;

/// How far from an area a position still counts as on it. The games' own meshes end up to a cell of 25 before a wall.
const COVERED: Tolerance = Tolerance { horizontal: 30.0, vertical: 48.0 };

/// The valid areas, in the order of the graph's nodes.
pub struct AreaIndex<'a> {
    pub areas: Vec<&'a NavArea>,
    index: RTree<GeomWithData<Rectangle<[f32; 2]>, usize>>,
}

impl<'a> AreaIndex<'a> {
    pub fn new(nav: &'a NavFile) -> Self {
        let areas = Vec::from_iter(nav.areas.iter().filter(|area| area.is_valid()));
        let entries = areas.iter().enumerate().map(|(index, area)| {
            GeomWithData::new(
                Rectangle::from_corners(area.corners()[0].into(), area.corners()[1].into()),
                index,
            )
        });
        Self { index: RTree::bulk_load(entries.collect()), areas }
    }

    /// The areas at a position or beside it, with their horizontal distances.
    pub fn around(&self, feet: Vec3) -> impl Iterator<Item = (usize, f32)> {
        let space = AABB::from_corners(
            (feet.xy() - COVERED.horizontal).into(),
            (feet.xy() + COVERED.horizontal).into(),
        );
        self.index.locate_in_envelope_intersecting(space).filter_map(move |entry| {
            let offset = self.areas[entry.data].nearest(feet.xy()) - feet;
            (offset.z.abs() <= COVERED.vertical).then_some((entry.data, offset.xy().length()))
        })
    }

    pub fn under(&self, feet: Vec3) -> Option<usize> {
        self.around(feet).min_by_key(|(index, distance)| (distance.to_bits(), *index)).map(|(index, _)| index)
    }

    pub fn crossing(&self, ends: [usize; 2]) -> Portal {
        self.areas[ends[0]].portal_to(self.areas[ends[1]])
    }
}
