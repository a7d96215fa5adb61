//! Which areas see each other, by the rules of the games' own analysis.
//!
//! A point sees an area if it sees its middle or one of its corners. An area is completely visible from another if each
//! of its sample points sees that other, and potentially visible if any does, or the other way round.

use glam::{Vec2, Vec3};
use itertools::{EitherOrBoth, Itertools, iproduct};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use waysmith_map::Contents;
use waysmith_physics::{SightCache, World};

use crate::formats::nav::{COMPLETELY_VISIBLE, NavArea, PARTLY_VISIBLE};

/// Areas whose middles are further apart do not see each other.
const VIEW_DISTANCE: f32 = 6000.0;
/// Lines of sight run this high above the floor.
const EYE_HEIGHT: f32 = 53.25;
/// A line within this cosine of the line between two middles is taken to be as clear as that is.
const SAME_DIRECTION: f32 = 0.98;
/// Nearer than this, every sample point is tried.
const NEAR: f32 = 1000.0;
/// The games sample every 25 units. Here there are no more than this many samples along a side.
const MAX_SAMPLES_PER_SIDE: f32 = 4.0;
const SAMPLE_MARGIN: f32 = 12.5;

/// For each area, the indices of those that it sees in ascending order, each with its flags.
pub type Visibility = Vec<Vec<(u32, u8)>>;

struct Viewpoints {
    middle: Vec3,
    corners: [Vec3; 4],
    samples: Vec<Vec3>,
}

impl Viewpoints {
    fn of(area: &NavArea) -> Self {
        let eye = |point: Vec2| area.nearest(point) + Vec3::Z * EYE_HEIGHT;
        let [min, max] = area.corners();
        let inner = (max - min - 2.0 * SAMPLE_MARGIN).max(Vec2::ZERO);
        let counts = (inner / (2.0 * SAMPLE_MARGIN) + 1.0).floor().min(Vec2::splat(MAX_SAMPLES_PER_SIDE));
        let sample = |(x, y): (u32, u32)| {
            let from_middle = Vec2::new(x as f32, y as f32) - (counts - 1.0) / 2.0;
            eye(min.midpoint(max) + from_middle * inner / (counts - 1.0).max(Vec2::ONE))
        };
        // A corner may lie in the very face of a wall.
        let [low, high] = [min + 1.0, max - 1.0];
        Self {
            middle: eye(min.midpoint(max)),
            corners: [low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)].map(eye),
            samples: iproduct!(0..counts.x as u32, 0..counts.y as u32).map(sample).collect(),
        }
    }

    fn is_seen_from(&self, eye: Vec3, is_clear: &mut impl FnMut(Vec3, Vec3) -> bool) -> bool {
        let ahead = (self.middle - eye).normalize_or_zero();
        let mut apart =
            self.corners.iter().filter(|it| (**it - eye).normalize_or_zero().dot(ahead) < SAME_DIRECTION);
        is_clear(eye, self.middle) || apart.any(|corner| is_clear(eye, *corner))
    }

    /// How much of this area the other sees.
    fn visibility_from(&self, other: &Self, is_clear: &mut impl FnMut(Vec3, Vec3) -> bool) -> u8 {
        let line = self.middle - other.middle;
        let is_apart = |sample: &&Vec3| {
            line.length() <= NEAR
                || (**sample - other.middle).normalize_or_zero().dot(line.normalize()) < SAME_DIRECTION
        };
        let is_middle_seen = other.is_seen_from(self.middle, is_clear);
        let mut samples = self.samples.iter().filter(is_apart);
        let is_mixed = samples.any(|sample| other.is_seen_from(*sample, is_clear) != is_middle_seen);
        match (is_mixed, is_middle_seen) {
            (true, _) => PARTLY_VISIBLE,
            (false, true) => PARTLY_VISIBLE | COMPLETELY_VISIBLE,
            (false, false) => 0,
        }
    }
}

pub fn between_all(world: &World, areas: &[NavArea]) -> Visibility {
    let viewpoints = Vec::from_iter(areas.iter().map(Viewpoints::of));
    // For each later area that is seen: how much of it this one sees, and how much of this one it sees.
    let row = |(index, own): (usize, &Viewpoints)| {
        let mut cache = SightCache::default();
        let is_clear = &mut |from, to| world.is_line_clear(from, to, Contents::BLOCKS_SIGHT, &mut cache);
        let later = viewpoints.iter().enumerate().skip(index + 1);
        let in_range = later.filter(|(_, other)| other.middle.distance(own.middle) <= VIEW_DISTANCE);
        let flags = in_range.map(|(to, other)| {
            (to, other.visibility_from(own, is_clear), own.visibility_from(other, is_clear))
        });
        Vec::from_iter(flags.filter(|(_, there, back)| there | back != 0))
    };
    let rows: Vec<_> = viewpoints.par_iter().enumerate().with_max_len(4).map(row).collect();
    let mut visible: Visibility = vec![Vec::new(); areas.len()];
    for (from, row) in rows.into_iter().enumerate() {
        visible[from].push((from as u32, PARTLY_VISIBLE | COMPLETELY_VISIBLE));
        for (to, there, back) in row {
            visible[from].push((to as u32, there | PARTLY_VISIBLE));
            visible[to].push((from as u32, back | PARTLY_VISIBLE));
        }
    }
    visible
}

/// Writes the lists. An area inherits that of a neighbour which has its own, if the differences take much less room.
pub fn store(visible: &Visibility, areas: &mut [NavArea]) {
    let ids = Vec::from_iter(areas.iter().map(|area| area.id));
    let indices = FxHashMap::from_iter(ids.iter().copied().zip(0_usize..));
    let mut has_own_list = vec![false; areas.len()];
    for (index, area) in areas.iter_mut().enumerate() {
        let neighbours = area.neighbours().filter_map(|(_, id)| indices.get(&id).copied());
        let anchors = neighbours.filter(|other| has_own_list[*other]);
        let best = anchors
            .map(|anchor| (differences(&visible[index], &visible[anchor]), anchor))
            .min_by_key(|it| it.0.len());
        let list = match best.filter(|(list, _)| 2 * list.len() < visible[index].len()) {
            Some((list, anchor)) => {
                area.inherits_visibility_from = ids[anchor];
                list
            }
            None => {
                has_own_list[index] = true;
                visible[index].clone()
            }
        };
        area.visible = list.into_iter().map(|(other, flags)| (ids[other as usize], flags)).collect();
    }
}

/// The entries that turn the `inherited` list into the `own` one. Those with no flags hide an area.
fn differences(own: &[(u32, u8)], inherited: &[(u32, u8)]) -> Vec<(u32, u8)> {
    let merged = own.iter().merge_join_by(inherited, |a, b| a.0.cmp(&b.0));
    let changed = merged.filter_map(|entries| match entries {
        EitherOrBoth::Both(own, inherited) if own == inherited => None,
        EitherOrBoth::Both(own, _) | EitherOrBoth::Left(own) => Some(*own),
        EitherOrBoth::Right((hidden, _)) => Some((*hidden, 0)),
    });
    changed.collect()
}
