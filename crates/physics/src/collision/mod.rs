//! Rays and swept boxes against convex pieces.
//!
//! [`piece`] clips a sweep against one piece, four planes at a time. Nearly all sweeps are a few
//! units long, and take their candidates from one cell of [`grid`]. Longer ones, and rays, walk a
//! bounding volume hierarchy.

mod grid;
mod piece;

use glam::{Vec3, Vec3A, vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode};
use waysmith_map::{Bounds, Contents, Solid};

use grid::Grid;
use piece::{Clip, Piece, PlanePacket, Sweep};

/// How far from a surface a swept box comes to rest.
pub const SURFACE_GAP: f32 = 1.0 / 32.0;

/// An upright box that never turns. Its position is the centre of its bottom face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hull {
    /// Half of the width, the depth and the height.
    pub half: Vec3,
}

impl Hull {
    /// No size at all: sweeping it traces a ray.
    pub const POINT: Self = Self { half: Vec3::ZERO };

    /// A box with a square footprint.
    pub const fn new(width: f32, height: f32) -> Self {
        Self { half: vec3(width / 2.0, width / 2.0, height / 2.0) }
    }

    /// From the feet to the head.
    pub const fn height(self) -> f32 {
        self.half.z * 2.0
    }
}

/// How a sweep ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trace {
    /// The share of the move that was made, from 0 to 1.
    pub fraction: f32,
    /// Where the box stopped.
    pub end: Vec3,
    /// Of the surface that stopped it; zero if none did.
    pub normal: Vec3,
    /// The highest point of the piece that stopped it.
    pub obstacle_top: f32,
    /// The box began inside something. That stops it only if it never gets out, with fraction 0.
    pub started_solid: bool,
}

impl Trace {
    /// Whether something stopped the box.
    pub fn hit(&self) -> bool {
        self.fraction < 1.0
    }
}

/// The pieces that blocked the latest rays. Rays from one place tend to meet the same few walls.
#[derive(Default)]
pub struct SightCache {
    pieces: arrayvec::ArrayVec<u32, 6>,
}

/// A fixed set of convex pieces.
pub struct Collider {
    pieces: Vec<Piece>,
    planes: Vec<PlanePacket>,
    hierarchy: Bvh,
    grid: Grid,
}

impl Collider {
    /// Indexes the solids. Queries that name a piece use its position in this order.
    pub fn new(solids: impl IntoIterator<Item = Solid>) -> Self {
        let mut planes = Vec::new();
        let pieces: Vec<Piece> = solids.into_iter().map(|solid| Piece::new(&solid, &mut planes)).collect();
        let boxes: Vec<Aabb> =
            pieces.iter().map(|piece| Aabb::new(piece.min.into(), piece.max.into())).collect();
        let bounds = Bounds::around(boxes.iter().flat_map(|aabb| [aabb.mins, aabb.maxs]));
        let hierarchy = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        Self { pieces, planes, hierarchy, grid: Grid::new(bounds) }
    }

    /// The box round everything.
    pub fn bounds(&self) -> Bounds {
        self.grid.bounds
    }

    /// Moves the box from `start` by `delta` until it meets something in `mask`.
    pub fn sweep(&self, hull: Hull, start: Vec3, delta: Vec3, mask: Contents) -> Trace {
        self.sweep_among(hull, start, delta, mask, |_| true)
    }

    /// The same among the pieces whose indices `counts` accepts.
    pub(crate) fn sweep_among(
        &self,
        hull: Hull,
        start: Vec3,
        delta: Vec3,
        mask: Contents,
        counts: impl Fn(usize) -> bool,
    ) -> Trace {
        let sweep = Sweep::new(hull, start, delta);
        let mut trace =
            Trace { fraction: 1.0, end: start, normal: Vec3::ZERO, obstacle_top: 0.0, started_solid: false };
        self.for_each_candidate(&sweep, mask, |index| {
            let piece = &self.pieces[index];
            match piece.clip(&sweep, &self.planes) {
                Clip::Miss => {}
                _ if !counts(index) => {}
                Clip::Inside { escapes } => {
                    trace.started_solid = true;
                    if !escapes {
                        (trace.fraction, trace.normal) = (0.0, Vec3::ZERO);
                    }
                }
                Clip::Hit { fraction, side } if fraction <= trace.fraction => {
                    let normal = piece.normal(side, &self.planes);
                    // Between equals the flatter one wins, so that a box on a crease finds its floor.
                    if fraction < trace.fraction || normal.z > trace.normal.z {
                        (trace.fraction, trace.normal, trace.obstacle_top) = (fraction, normal, piece.max.z);
                    }
                }
                Clip::Hit { .. } => {}
            }
        });
        trace.end = start + delta * trace.fraction;
        trace
    }

    /// Calls `visit` with the index of each piece in `mask` that the box touches on its way.
    pub fn for_each_touched(
        &self,
        hull: Hull,
        start: Vec3,
        delta: Vec3,
        mask: Contents,
        mut visit: impl FnMut(usize),
    ) {
        let sweep = Sweep::new(hull, start, delta);
        self.for_each_candidate(&sweep, mask, |index| {
            if !matches!(self.pieces[index].clip(&sweep, &self.planes), Clip::Miss) {
                visit(index);
            }
        });
    }

    /// Everything in `mask` that the box overlaps.
    pub(crate) fn contents_among(
        &self,
        hull: Hull,
        position: Vec3,
        mask: Contents,
        counts: impl Fn(usize) -> bool,
    ) -> Contents {
        let mut found = Contents::EMPTY;
        self.for_each_touched(hull, position, Vec3::ZERO, mask, |index| {
            if counts(index) {
                found |= self.pieces[index].contents;
            }
        });
        Contents(found.0 & mask.0)
    }

    /// Whether no piece in `mask` that `counts` accepts lies between two points.
    pub fn is_line_clear(
        &self,
        from: Vec3,
        to: Vec3,
        mask: Contents,
        counts: impl Fn(usize) -> bool,
        cache: &mut SightCache,
    ) -> bool {
        let ray = Sweep::new(Hull::POINT, from, to - from);
        let blocks = |index: &u32| {
            let piece = &self.pieces[*index as usize];
            piece.contents.intersects(mask)
                && !matches!(piece.clip(&ray, &self.planes), Clip::Miss)
                && counts(*index as usize)
        };
        if let Some(rank) = cache.pieces.iter().position(blocks) {
            cache.pieces[..=rank].rotate_right(1);
            return false;
        }
        let Some(blocker) = self.along(&ray).find(blocks) else { return true };
        cache.pieces.truncate(cache.pieces.capacity() - 1);
        cache.pieces.insert(0, blocker);
        false
    }

    #[inline]
    fn for_each_candidate(&self, sweep: &Sweep, mask: Contents, mut visit: impl FnMut(usize)) {
        let (min, max) = sweep.reach();
        // One call of `visit` for both ways of finding candidates, so that it is inlined.
        let (mut near, mut far) = match self.grid.cell(min, max, &self.hierarchy, &self.pieces) {
            Some(cell) if cell.contents.intersects(mask) => (Some(cell.overlaps(min, max)), None),
            Some(_) => return,
            None => (None, Some(self.along(sweep))),
        };
        while let Some(index) = near.as_mut().map_or_else(|| far.as_mut()?.next(), Iterator::next) {
            if self.pieces[index as usize].contents.intersects(mask) {
                visit(index as usize);
            }
        }
    }

    /// The pieces whose bounds the sweep passes through.
    fn along(&self, sweep: &Sweep) -> impl Iterator<Item = u32> {
        let (centre, half) = (sweep.centre, sweep.half + SURFACE_GAP);
        let is_still = sweep.delta.abs().cmplt(Vec3A::splat(1e-9));
        let inverse = Vec3A::select(is_still, Vec3A::splat(1e9), sweep.delta.recip());
        self.hierarchy.leaves(move |node: &BvhNode| {
            let near = (Vec3A::from(node.mins()) - half - centre) * inverse;
            let far = (Vec3A::from(node.maxs()) + half - centre) * inverse;
            near.min(far).max_element().max(0.0) <= near.max(far).min_element().min(1.0)
        })
    }
}
