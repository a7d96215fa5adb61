//! The narrow phase. Every side of a convex piece is pushed out by the box, which gives their Minkowski sum,
//! and the path of the box's centre is clipped against the result.
//!
//! The arithmetic is plain and lane by lane, so every instruction set gives the same bits. Whatever takes a
//! [`Simd`] must be inlined into the dispatch, or it would be compiled without that set.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8};
use glam::{Vec3, Vec3A};
use waysmith_game::Hull;
use waysmith_map::{Contents, Plane, Solid};

use super::trace::SURFACE_GAP;

pub const LANES: usize = 8;
/// A move that ends nearer to a side than this has reached it. Without the slack, rounding far
/// from the origin could leave the box inside.
const GRAZE: f32 = 0.004;
/// The first lanes are the sides of the bounds.
const AXIAL: [Vec3; LANES] =
    [Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z, Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, Vec3::ZERO];
/// The plane for unused lanes. Everything is behind it.
const NO_SIDE: Plane = Plane { normal: Vec3::ZERO, distance: 1.0 };
/// Of sides that are hit at the same time, the one of the lowest rank counts: X before Y before Z, whichever
/// way they face. Side `n` has the rank `n % 4 * RANKS_OF_AN_AXIS + n / 4`.
const RANKS_OF_AN_AXIS: i32 = 1 << 20;

#[derive(Clone, Copy)]
pub struct Sweep {
    pub centre: Vec3A,
    pub half: Vec3A,
    pub delta: Vec3A,
}

impl Sweep {
    #[inline]
    pub fn new(hull: Hull, feet: Vec3, delta: Vec3) -> Self {
        Self { centre: (feet + Vec3::Z * hull.half.z).into(), half: hull.half.into(), delta: delta.into() }
    }

    /// The lowest and highest corner of the space that the box passes through.
    #[inline]
    pub fn reach(&self) -> [Vec3A; 2] {
        let (end, half) = (self.centre + self.delta, self.half + 2.0 * GRAZE);
        [self.centre.min(end) - half, self.centre.max(end) + half]
    }
}

/// Eight planes, as a structure of arrays.
#[repr(align(64))]
pub struct PlanePacket {
    normal: [[f32; LANES]; 3],
    distance: [f32; LANES],
}

pub struct Piece {
    pub min: Vec3A,
    pub max: Vec3A,
    pub contents: Contents,
    packets: Range<u32>,
}

pub enum Clip {
    Miss,
    /// The box starts inside the piece, and may get out of it during the move.
    Inside {
        escapes: bool,
    },
    /// `rank` identifies the side that was hit, for [`Piece::normal`].
    Hit {
        fraction: f32,
        rank: f32,
    },
}

impl Piece {
    pub fn new(solid: &Solid, packets: &mut Vec<PlanePacket>) -> Self {
        let first = packets.len() as u32;
        packets.extend(solid.planes.chunks(LANES).map(|planes| {
            let lanes: [_; LANES] = std::array::from_fn(|lane| planes.get(lane).unwrap_or(&NO_SIDE));
            PlanePacket {
                normal: [0, 1, 2].map(|axis| lanes.map(|plane| plane.normal[axis])),
                distance: lanes.map(|plane| plane.distance),
            }
        }));
        let (min, max) = (solid.bounds.min.into(), solid.bounds.max.into());
        Self { min, max, contents: solid.contents, packets: first..packets.len() as u32 }
    }

    #[inline(always)]
    pub fn clip<S: Simd>(&self, simd: S, sweep: &Sweep, packets: &[PlanePacket]) -> Clip {
        let Sweep { centre, half, delta } = *sweep;
        let mut span = Span::new(simd);
        let start = both_ways(simd, self.min - half - centre, centre - half - self.max, -1.0);
        if !span.clip(start, both_ways(simd, -delta, delta, 0.0)) {
            return Clip::Miss;
        }
        for packet in &packets[self.packets.start as usize..self.packets.end as usize] {
            let [x, y, z] = &packet.normal;
            let (x, y, z) = (
                f32x8::load_array_ref(simd, x),
                f32x8::load_array_ref(simd, y),
                f32x8::load_array_ref(simd, z),
            );
            let pushed_out =
                f32x8::load_array_ref(simd, &packet.distance) + dot([x.abs(), y.abs(), z.abs()], half);
            if !span.clip(dot([x, y, z], centre) - pushed_out, dot([x, y, z], delta)) {
                return Clip::Miss;
            }
        }
        span.finish()
    }

    #[inline]
    pub fn normal(&self, rank: f32, packets: &[PlanePacket]) -> Vec3 {
        let side = (rank as i32 % RANKS_OF_AN_AXIS * 4 + rank as i32 / RANKS_OF_AN_AXIS) as usize;
        let Some(plane) = side.checked_sub(LANES) else { return AXIAL[side] };
        let packet = &packets[self.packets.start as usize + plane / LANES];
        Vec3::from_array(packet.normal.each_ref().map(|component| component[plane % LANES]))
    }
}

/// Packs values for the low and the high sides of the bounds into lanes, in the order of [`AXIAL`].
#[inline(always)]
fn both_ways<S: Simd>(simd: S, low: Vec3A, high: Vec3A, spare: f32) -> f32x8<S> {
    f32x4::load_array(simd, low.extend(spare).to_array())
        .combine(f32x4::load_array(simd, high.extend(spare).to_array()))
}

#[inline(always)]
fn dot<S: Simd>([x, y, z]: [f32x8<S>; 3], vector: Vec3A) -> f32x8<S> {
    x * vector.x + y * vector.y + z * vector.z
}

/// The part of the move that lies behind all the sides seen so far, lane by lane.
struct Span<S: Simd> {
    entry: f32x8<S>,
    entry_rank: f32x8<S>,
    exit: f32x8<S>,
    next_ranks: f32x8<S>,
}

impl<S: Simd> Span<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let axes =
            f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 0.0, 1.0, 2.0, 3.0]) * RANKS_OF_AN_AXIS as f32;
        Self {
            entry: f32x8::splat(simd, f32::MIN),
            entry_rank: f32x8::splat(simd, 0.0),
            exit: f32x8::splat(simd, f32::MAX),
            next_ranks: axes + f32x8::load_array(simd, [0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0]),
        }
    }

    /// Narrows the span by eight sides, each given as the start's height above it and the change of that over
    /// the move. Returns false if the whole move stays in front of one.
    #[inline(always)]
    fn clip(&mut self, start: f32x8<S>, change: f32x8<S>) -> bool {
        let (end, outside) = (start + change, start.simd_gt(0.0));
        if (outside & (end.simd_gt(GRAZE) | change.simd_gt(-1e-5))).any_true() {
            return false;
        }
        let (gap, none) = (f32x8::splat(start.simd, SURFACE_GAP), f32x8::splat(start.simd, 0.0));
        let crossing = (outside.select(gap, none) - start) / change;
        let is_later = outside & crossing.simd_gt(self.entry);
        self.entry = is_later.select(crossing, self.entry);
        self.entry_rank = is_later.select(self.next_ranks, self.entry_rank);
        self.exit = (!outside & end.simd_gt(0.0)).select(self.exit.min(crossing), self.exit);
        self.next_ranks += (LANES / 4) as f32;
        true
    }

    #[inline(always)]
    fn finish(&self) -> Clip {
        let (entry, exit) = (self.entry.reduce_max(), self.exit.reduce_min());
        if entry == f32::MIN {
            Clip::Inside { escapes: exit < f32::MAX }
        } else if entry < exit {
            let ranks =
                self.entry.simd_eq(entry).select(self.entry_rank, f32x8::splat(self.entry.simd, f32::MAX));
            Clip::Hit { fraction: if entry > 0.0 { entry } else { 0.0 }, rank: ranks.reduce_min() }
        } else {
            Clip::Miss
        }
    }
}
