//! One convex piece against one sweep: every side is pushed out by the box, and the box's centre
//! is clipped against the result.

use std::ops::Range;

use glam::{Vec3, Vec3A};
use waysmith_map::{Contents, Solid};
use wide::f32x4;

use super::{Hull, SURFACE_GAP};

/// A move that ends nearer to a side than this has reached it. Without the slack, rounding far
/// from the origin could leave the box inside.
const GRAZE: f32 = 0.004;
/// Sides are numbered −X, −Y, −Z, none, +X, +Y, +Z, none, and then the slanted ones.
const AXIAL_LANES: usize = 8;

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
    pub fn reach(&self) -> (Vec3A, Vec3A) {
        let (end, half) = (self.centre + self.delta, self.half + 2.0 * GRAZE);
        (self.centre.min(end) - half, self.centre.max(end) + half)
    }
}

/// Four planes, component by component.
pub struct PlanePacket {
    normal: [f32x4; 3],
    distance: f32x4,
}

pub struct Piece {
    pub min: Vec3A,
    pub max: Vec3A,
    pub contents: Contents,
    packets: Range<u32>,
}

pub enum Clip {
    Miss,
    Inside { escapes: bool },
    Hit { fraction: f32, side: usize },
}

impl Piece {
    pub fn new(solid: &Solid, packets: &mut Vec<PlanePacket>) -> Self {
        let first = packets.len() as u32;
        packets.extend(solid.planes.chunks(4).map(|planes| {
            // Spare lanes repeat a plane, which changes nothing.
            let lanes: [_; 4] = std::array::from_fn(|lane| planes[lane.min(planes.len() - 1)]);
            PlanePacket {
                normal: [0, 1, 2].map(|axis| lanes.map(|plane| plane.normal[axis]).into()),
                distance: lanes.map(|plane| plane.distance).into(),
            }
        }));
        let (min, max) = (solid.bounds.min.into(), solid.bounds.max.into());
        Self { min, max, contents: solid.contents, packets: first..packets.len() as u32 }
    }

    #[inline(always)]
    pub fn clip(&self, sweep: &Sweep, packets: &[PlanePacket]) -> Clip {
        self.span(sweep, packets).map_or(Clip::Miss, |span| span.finish())
    }

    #[inline(always)]
    fn span(&self, sweep: &Sweep, packets: &[PlanePacket]) -> Option<Span> {
        let lanes = |vector: Vec3A, spare: f32| f32x4::from(vector.extend(spare).to_array());
        let delta = lanes(sweep.delta, 0.0);
        let mut span = Span::new();
        span.clip(lanes(self.min - sweep.half - sweep.centre, -1.0), -delta)?;
        span.clip(lanes(sweep.centre - sweep.half - self.max, -1.0), delta)?;
        let dot = |[x, y, z]: [f32x4; 3], vector: Vec3A| x * vector.x + y * vector.y + z * vector.z;
        for packet in &packets[self.packets.start as usize..self.packets.end as usize] {
            let pushed_out = packet.distance + dot(packet.normal.map(f32x4::abs), sweep.half);
            span.clip(dot(packet.normal, sweep.centre) - pushed_out, dot(packet.normal, sweep.delta))?;
        }
        Some(span)
    }

    pub fn normal(&self, side: usize, packets: &[PlanePacket]) -> Vec3 {
        match side.checked_sub(AXIAL_LANES) {
            None if side < 4 => -Vec3::AXES[side],
            None => Vec3::AXES[side - 4],
            Some(plane) => {
                let packet = &packets[self.packets.start as usize + plane / 4];
                Vec3::from_array(packet.normal.map(|component| component.to_array()[plane % 4]))
            }
        }
    }
}

/// The part of the move that lies behind all the sides seen so far, lane by lane.
struct Span {
    entry: f32x4,
    entry_side: f32x4,
    exit: f32x4,
    next_sides: f32x4,
}

impl Span {
    #[inline]
    fn new() -> Self {
        Self {
            entry: f32x4::splat(f32::MIN),
            entry_side: f32x4::ZERO,
            exit: f32x4::splat(f32::MAX),
            next_sides: [0.0, 1.0, 2.0, 3.0].into(),
        }
    }

    /// Takes four sides, as the start's height above each and its change over the move.
    /// `None` if the move stays in front of one.
    #[inline]
    fn clip(&mut self, start: f32x4, change: f32x4) -> Option<()> {
        let (end, outside) = (start + change, start.simd_gt(f32x4::ZERO));
        if (outside & (end.simd_gt(f32x4::splat(GRAZE)) | change.simd_gt(f32x4::splat(-1e-5)))).any() {
            return None;
        }
        let crossing = ((outside & f32x4::splat(SURFACE_GAP)) - start) / change;
        let is_later = outside & crossing.simd_gt(self.entry);
        self.entry = is_later.select(crossing, self.entry);
        self.entry_side = is_later.select(self.next_sides, self.entry_side);
        let leaves = !outside & end.simd_gt(f32x4::ZERO);
        self.exit = leaves.select(self.exit.fast_min(crossing), self.exit);
        self.next_sides += f32x4::splat(4.0);
        Some(())
    }

    #[inline]
    fn finish(&self) -> Clip {
        let entries = self.entry.to_array();
        let lane = (1..4).fold(0, |best, lane| if entries[lane] > entries[best] { lane } else { best });
        let exit = self
            .exit
            .to_array()
            .into_iter()
            .fold(f32::MAX, |least, exit| if exit < least { exit } else { least });
        if entries[lane] == f32::MIN {
            Clip::Inside { escapes: exit < f32::MAX }
        } else if entries[lane] < exit {
            Clip::Hit { fraction: entries[lane].max(0.0), side: self.entry_side.to_array()[lane] as usize }
        } else {
            Clip::Miss
        }
    }
}
