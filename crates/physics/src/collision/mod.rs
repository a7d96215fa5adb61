//! Rays and swept boxes against convex pieces.
//!
//! [`piece`] is the narrow phase: it clips a sweep against one piece, eight planes at a time. Nearly all
//! sweeps are a few units long, and take their candidates from one cell of [`grid`]. Longer ones, and rays,
//! walk a bounding volume hierarchy. Each query runs in the widest SIMD instructions that the processor has.

mod grid;
mod piece;
mod trace;

use fearless_simd::{Level, Simd, dispatch};
use glam::{Vec3, Vec3A};
use grid::Grid;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode};
use piece::{Clip, Piece, PlanePacket, Sweep};
pub use trace::{SURFACE_GAP, Trace, WALKABLE_NORMAL_Z};
use waysmith_game::Hull;
use waysmith_map::{Bounds, Contents, Solid};

/// The pieces that blocked the latest rays, most recent first. Rays from one place tend to hit the same few
/// walls.
#[derive(Default)]
pub struct SightCache {
    pieces: arrayvec::ArrayVec<u32, 6>,
}

/// Tells by a piece's index whether it is present.
type Presence<'a> = &'a dyn Fn(usize) -> bool;

/// A fixed set of convex pieces.
pub struct Collider {
    pieces: Vec<Piece>,
    planes: Vec<PlanePacket>,
    hierarchy: Bvh,
    grid: Grid,
    level: Level,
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
        Self { pieces, planes, hierarchy, grid: Grid::new(bounds), level: Level::new() }
    }

    /// The bounds of all the pieces.
    pub fn bounds(&self) -> Bounds {
        self.grid.bounds
    }

    /// Moves the box from `start` by `delta` until it meets something in `mask`.
    pub fn sweep(&self, hull: Hull, start: Vec3, delta: Vec3, mask: Contents) -> Trace {
        self.sweep_among(hull, start, delta, mask, &|_| true)
    }

    /// Like [`Self::sweep`], among the pieces that are present.
    #[inline]
    pub(crate) fn sweep_among(
        &self,
        hull: Hull,
        start: Vec3,
        delta: Vec3,
        mask: Contents,
        is_present: Presence,
    ) -> Trace {
        let trace = self.first_hit(&Sweep::new(hull, start, delta), mask, is_present);
        Trace { end: start + delta * trace.fraction, ..trace }
    }

    fn first_hit(&self, sweep: &Sweep, mask: Contents, is_present: Presence) -> Trace {
        let space = sweep.reach();
        match self.grid.cell(space, &self.hierarchy, &self.pieces) {
            Some(cell) if !cell.contents.intersects(mask) => Trace::FREE,
            Some(cell) => {
                dispatch!(self.level, simd => self.first_hit_among(simd, cell.overlaps(simd, space, mask), sweep, is_present))
            }
            None => {
                dispatch!(self.level, simd => self.first_hit_among(simd, self.along(sweep, mask), sweep, is_present))
            }
        }
    }

    #[inline(always)]
    fn first_hit_among(
        &self,
        simd: impl Simd,
        candidates: impl Iterator<Item = u32>,
        sweep: &Sweep,
        is_present: Presence,
    ) -> Trace {
        let mut trace = Trace::FREE;
        for index in candidates {
            let piece = &self.pieces[index as usize];
            match piece.clip(simd, sweep, &self.planes) {
                Clip::Inside { escapes } if is_present(index as usize) => {
                    trace.started_solid = true;
                    if !escapes {
                        trace.fraction = 0.0;
                        trace.normal = Vec3::ZERO;
                    }
                }
                Clip::Hit { fraction, rank } if fraction <= trace.fraction => {
                    let normal = piece.normal(rank, &self.planes);
                    // Between equals the flatter one wins, so that a box on a crease finds its floor.
                    if (fraction < trace.fraction || normal.z > trace.normal.z) && is_present(index as usize)
                    {
                        trace.fraction = fraction;
                        trace.normal = normal;
                        trace.obstacle_top = piece.max.z;
                    }
                }
                _ => {}
            }
        }
        trace
    }

    /// Calls `visit` with the index of each piece in `mask` that the box touches on its way.
    #[inline]
    pub fn for_each_touched(
        &self,
        hull: Hull,
        start: Vec3,
        delta: Vec3,
        mask: Contents,
        mut visit: impl FnMut(usize),
    ) {
        self.find_touched(&Sweep::new(hull, start, delta), mask, &mut |index| {
            visit(index);
            false
        });
    }

    fn find_touched(
        &self,
        sweep: &Sweep,
        mask: Contents,
        accepts: &mut dyn FnMut(usize) -> bool,
    ) -> Option<u32> {
        let space = sweep.reach();
        match self.grid.cell(space, &self.hierarchy, &self.pieces) {
            Some(cell) if !cell.contents.intersects(mask) => None,
            Some(cell) => {
                dispatch!(self.level, simd => self.find_touched_among(simd, cell.overlaps(simd, space, mask), sweep, accepts))
            }
            None => {
                dispatch!(self.level, simd => self.find_touched_among(simd, self.along(sweep, mask), sweep, accepts))
            }
        }
    }

    #[inline(always)]
    fn find_touched_among(
        &self,
        simd: impl Simd,
        candidates: impl Iterator<Item = u32>,
        sweep: &Sweep,
        accepts: &mut dyn FnMut(usize) -> bool,
    ) -> Option<u32> {
        for index in candidates {
            let clip = self.pieces[index as usize].clip(simd, sweep, &self.planes);
            if !matches!(clip, Clip::Miss) && accepts(index as usize) {
                return Some(index);
            }
        }
        None
    }

    /// Everything in `mask` that the box overlaps.
    pub(crate) fn contents_among(
        &self,
        hull: Hull,
        position: Vec3,
        mask: Contents,
        is_present: impl Fn(usize) -> bool,
    ) -> Contents {
        let mut found = Contents::EMPTY;
        self.for_each_touched(hull, position, Vec3::ZERO, mask, |index| {
            if is_present(index) {
                found |= self.pieces[index].contents;
            }
        });
        Contents(found.0 & mask.0)
    }

    /// Whether no piece in `mask` that is present lies between two points.
    pub fn is_line_clear(
        &self,
        from: Vec3,
        to: Vec3,
        mask: Contents,
        is_present: Presence,
        cache: &mut SightCache,
    ) -> bool {
        let ray = &Sweep::new(Hull::POINT, from, to - from);
        let known = cache
            .pieces
            .iter()
            .copied()
            .filter(|index| self.pieces[*index as usize].contents.intersects(mask));
        let blocker = dispatch!(self.level, simd => self.find_touched_among(simd, known, ray, &mut |index| is_present(index)));
        let Some(blocker) = blocker.or_else(|| self.find_touched(ray, mask, &mut |index| is_present(index)))
        else {
            return true;
        };
        cache.pieces.retain(|index| *index != blocker);
        cache.pieces.truncate(cache.pieces.capacity() - 1);
        cache.pieces.insert(0, blocker);
        false
    }

    /// The pieces in `mask` whose bounds the sweep passes through.
    #[inline(always)]
    fn along(&self, sweep: &Sweep, mask: Contents) -> impl Iterator<Item = u32> {
        let (centre, half) = (sweep.centre, sweep.half + SURFACE_GAP);
        let is_still = sweep.delta.abs().cmplt(Vec3A::splat(1e-9));
        let inverse = Vec3A::select(is_still, Vec3A::splat(1e9), sweep.delta.recip());
        let leaves = self.hierarchy.leaves(move |node: &BvhNode| {
            let near = (Vec3A::from(node.mins()) - half - centre) * inverse;
            let far = (Vec3A::from(node.maxs()) + half - centre) * inverse;
            near.min(far).max_element().max(0.0) <= near.max(far).min_element().min(1.0)
        });
        leaves.filter(move |index| self.pieces[*index as usize].contents.intersects(mask))
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;
    use waysmith_map::Placement;

    use super::*;

    #[test]
    fn every_instruction_set_gives_the_same_bits() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut within = |size: f32| (vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0) * size;
        let cube = Solid::cuboid(Bounds { min: Vec3::splat(-40.0), max: Vec3::splat(40.0) }, Contents::SOLID);
        let placed = |_| cube.placed(&Placement { origin: within(300.0), angles: within(180.0), scale: 1.0 });
        let mut collider = Collider::new(Vec::from_iter((0..60).filter_map(placed)));
        let moves = Vec::from_iter((0..4000).map(|round| (within(300.0), within([20.0, 400.0][round % 2]))));
        let mut traces = |level: Level| {
            collider.level = level;
            let sweep =
                |(start, delta): &_| collider.sweep(Hull::new(32.0, 72.0), *start, *delta, Contents::SOLID);
            Vec::from_iter(moves.iter().map(sweep))
        };
        let (baseline, best) = (traces(Level::baseline()), Level::new());
        assert!(baseline.iter().filter(|trace| trace.normal != Vec3::ZERO).count() > 500);
        let mut levels = vec![best];
        #[cfg(target_arch = "x86_64")]
        levels.extend(best.as_sse4_2().map(Level::Sse4_2).into_iter().chain(best.as_avx2().map(Level::Avx2)));
        for level in levels.drain(..) {
            assert_eq!(format!("{:?}", traces(level)), format!("{baseline:?}"), "{level:?}");
        }
    }
}
