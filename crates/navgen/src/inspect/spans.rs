//! The open space of a map as spans, in Recast's sense: for each cell, the ranges of height in which a player has room.
//! They are found as they are asked for.

use glam::{IVec2, Vec3};
use rustc_hash::FxHashMap;
use waysmith_game::Hull;
use waysmith_map::{Bounds, Contents};
use waysmith_physics::{Collider, World};

use crate::survey::{AXES, SPACING, cell_at, cell_centre};

/// The heights between which the feet of a crouched player can be in a cell.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub cell: IVec2,
    pub bottom: f32,
    pub top: f32,
}

impl Span {
    pub fn at(&self, height: f32) -> Vec3 {
        cell_centre(self.cell).extend(height)
    }
}

pub(super) struct Spans {
    world: World,
    /// Solids that count besides the world's.
    added: Collider,
    limits: Bounds,
    /// Smaller than a crouched player by the spacing of the samples, so that they miss no opening.
    hull: Hull,
    pub all: Vec<Span>,
    by_cell: FxHashMap<IVec2, Vec<usize>>,
}

impl Spans {
    pub fn new(world: World, added: Collider, limits: Bounds) -> Self {
        let height = (world.profile.body.crouched_height - SPACING).max(1.0);
        Self {
            world,
            added,
            limits,
            hull: Hull::new(SPACING, height),
            all: Vec::new(),
            by_cell: FxHashMap::default(),
        }
    }

    /// How far along a move a hull gets, from 0 to 1.
    fn free_share(&self, hull: Hull, start: Vec3, delta: Vec3, mask: Contents) -> f32 {
        self.world
            .trace(hull, start, delta, mask)
            .fraction
            .min(self.added.sweep(hull, start, delta, mask).fraction)
    }

    /// Whether a ray gets to a volume, or to the solid that fills it.
    pub fn sees(&self, eye: Vec3, target: Bounds, mask: Contents) -> bool {
        let ray = target.nearest(eye) - eye;
        (1.0 - self.free_share(Hull::POINT, eye, ray, mask)) * ray.length() <= 0.5
    }

    /// Whether a position is within the limits, seen from above.
    pub fn covers(&self, position: Vec3) -> bool {
        self.limits.nearest(position).truncate() == position.truncate()
    }

    /// The index of the span that holds a player whose feet are at this height.
    pub fn find(&mut self, cell: IVec2, height: f32) -> Option<usize> {
        let holds =
            |index: &&usize| (self.all[**index].bottom..=self.all[**index].top + SPACING).contains(&height);
        if let Some(index) = self.by_cell.get(&cell).and_then(|column| column.iter().find(holds)) {
            return Some(*index);
        }
        let (feet, mask) = (cell_centre(cell).extend(height), Contents::BLOCKS_PLAYER);
        if self.limits.nearest(feet) != feet
            || !self.world.fits(self.hull, feet)
            || self.added.sweep(self.hull, feet, Vec3::Z * 0.01, mask).started_solid
        {
            return None;
        }
        let [bottom, top] = [self.limits.min.z, self.limits.max.z].map(|limit| {
            height + (limit - height) * self.free_share(self.hull, feet, Vec3::Z * (limit - height), mask)
        });
        if top - bottom < SPACING {
            return None;
        }
        self.by_cell.entry(cell).or_default().push(self.all.len());
        self.all.push(Span { cell, bottom, top: top - SPACING });
        Some(self.all.len() - 1)
    }

    /// The span at or just above a position, which may be on a slope or sunk into the floor.
    pub fn near(&mut self, feet: Vec3) -> Option<usize> {
        [1.0, SPACING, 2.0 * SPACING].into_iter().find_map(|lift| self.find(cell_at(feet), feet.z + lift))
    }

    /// The spans of the four adjacent cells that overlap one.
    pub fn neighbours(&mut self, index: usize) -> Vec<usize> {
        let span = self.all[index];
        let mut found = Vec::new();
        for cell in AXES.map(|direction| span.cell + direction) {
            let mut height = span.bottom + 0.125;
            while height <= span.top + SPACING {
                if let Some(next) = self.find(cell, height) {
                    found.push(next);
                    height = height.max(self.all[next].top + SPACING);
                }
                height += SPACING;
            }
        }
        found
    }

    /// The indices of the spans found so far in the cells that a box covers.
    pub fn under(&self, space: Bounds) -> impl Iterator<Item = usize> {
        let [min, max] = [space.min, space.max].map(|corner| cell_at(self.limits.nearest(corner)));
        let cells = (min.x..=max.x).flat_map(move |x| (min.y..=max.y).map(move |y| IVec2::new(x, y)));
        cells.filter_map(|cell| self.by_cell.get(&cell)).flatten().copied()
    }
}
