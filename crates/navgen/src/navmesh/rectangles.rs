//! Covering the tiles with few rectangles. Each grows from the roomiest tile that is left, a side at a time.

use std::collections::VecDeque;

use glam::Vec2;
use waysmith_level::{FloorPatch, on_rectangle};

use super::cells::Tile;
use crate::survey::{SPACING, roomiest_first};

/// How far the floor may be from the plane of its rectangle, either way.
const UNEVENNESS: f32 = 12.0;
/// The games look for a player's area up to 5 above the feet.
const MOST_ABOVE: f32 = 4.0;
/// In tiles. An uneven rectangle is tested whole each time that it grows.
const LONGEST: usize = 64;
const MOST_UNEVEN_TILES: usize = 1024;

/// Rows of rising y, each of rising x.
struct Rectangle {
    rows: VecDeque<VecDeque<u32>>,
    lowest: f32,
    highest: f32,
}

/// The patches without their lists, and for each tile the index of its own.
pub fn cover(tiles: &[Tile]) -> (Vec<FloorPatch>, Vec<u32>) {
    let mut seeds = Vec::from_iter(0..tiles.len() as u32);
    seeds.sort_by_cached_key(|id| roomiest_first(tiles[*id as usize].clearance, tiles[*id as usize].cell));
    let (mut patches, mut owners) = (Vec::new(), vec![u32::MAX; tiles.len()]);
    for seed in seeds {
        if owners[seed as usize] == u32::MAX {
            let height = tiles[seed as usize].height;
            let mut rectangle = Rectangle { rows: [[seed].into()].into(), lowest: height, highest: height };
            let mut sides = vec![0, 1, 2, 3];
            while !sides.is_empty() {
                sides.retain(|side| rectangle.grow(tiles, &owners, *side));
            }
            rectangle.rows.iter().flatten().for_each(|tile| owners[*tile as usize] = patches.len() as u32);
            patches.push(rectangle.patch(tiles));
        }
    }
    (patches, owners)
}

impl Rectangle {
    fn counts(&self) -> [usize; 2] {
        [self.rows[0].len(), self.rows.len()]
    }

    fn edge(&self, side: usize) -> Vec<u32> {
        let [columns, rows] = self.counts();
        match side {
            0 | 2 => self.rows.iter().map(|row| row[if side == 0 { columns - 1 } else { 0 }]).collect(),
            _ => self.rows[if side == 1 { rows - 1 } else { 0 }].iter().copied().collect(),
        }
    }

    fn grow(&mut self, tiles: &[Tile], owners: &[u32], side: usize) -> bool {
        let sort = tiles[self.rows[0][0] as usize].sort;
        let is_free = |next: &u32| owners[*next as usize] == u32::MAX && tiles[*next as usize].sort == sort;
        let beyond =
            self.edge(side).into_iter().map(|tile| tiles[tile as usize].beside[side].filter(is_free));
        let are_joined = |new: &Vec<u32>| {
            new.windows(2).all(|pair| tiles[pair[0] as usize].beside[1 - side % 2] == Some(pair[1]))
        };
        let new = beyond
            .collect::<Option<Vec<u32>>>()
            .filter(|new| are_joined(new) && self.counts()[side % 2] < LONGEST);
        let Some(new) = new else { return false };
        let heights = new.iter().map(|tile| tiles[*tile as usize].height);
        let (lowest, highest) =
            (heights.clone().fold(self.lowest, f32::min), heights.fold(self.highest, f32::max));
        match side {
            0 => self.rows.iter_mut().zip(new).for_each(|(row, tile)| row.push_back(tile)),
            1 => self.rows.push_back(new.into()),
            2 => self.rows.iter_mut().zip(new).for_each(|(row, tile)| row.push_front(tile)),
            _ => self.rows.push_front(new.into()),
        }
        let fits = highest - lowest <= UNEVENNESS
            || (self.counts().iter().product::<usize>() <= MOST_UNEVEN_TILES
                && self.excesses(tiles).all(|excess| excess.abs() <= UNEVENNESS));
        match side {
            _ if fits => (self.lowest, self.highest) = (lowest, highest),
            0 => self.rows.iter_mut().for_each(|row| _ = row.pop_back()),
            1 => _ = self.rows.pop_back(),
            2 => self.rows.iter_mut().for_each(|row| _ = row.pop_front()),
            _ => _ = self.rows.pop_front(),
        }
        fits
    }

    fn corners<'a>(&self, tiles: &'a [Tile]) -> [&'a Tile; 4] {
        let [x, y] = self.counts().map(|count| count - 1);
        [(0, 0), (x, 0), (x, y), (0, y)].map(|(x, y)| &tiles[self.rows[y][x] as usize])
    }

    /// How far the surface through the corner tiles is above each tile.
    fn excesses(&self, tiles: &[Tile]) -> impl Iterator<Item = f32> {
        let corners = self.corners(tiles);
        let (span, heights) =
            ([corners[0], corners[2]].map(|it| it.cell.as_vec2()), corners.map(|it| it.height));
        let own = self.rows.iter().flatten().map(|tile| &tiles[*tile as usize]);
        own.map(move |tile| on_rectangle(span, heights, tile.cell.as_vec2()).z - tile.height)
    }

    fn patch(&self, tiles: &[Tile]) -> FloorPatch {
        let corners = self.corners(tiles);
        let (spacing, (crouch, area)) = (SPACING as i32, corners[0].sort);
        let (min, max) = (corners[0].cell * spacing - spacing / 2, corners[2].cell * spacing + spacing / 2);
        let sunk = self.excesses(tiles).fold(MOST_ABOVE, f32::max) - MOST_ABOVE;
        // The corners lie half a tile beyond the middles of their tiles.
        let beyond = 0.5 / (corners[2].cell - corners[0].cell).as_vec2().max(Vec2::ONE);
        let height = |corner: usize| {
            let rise = |other: usize| corners[corner].height - corners[other].height;
            (corners[corner].height + rise(corner ^ 1) * beyond.x + rise(3 - corner) * beyond.y - sunk)
                .round() as i32
        };
        FloorPatch {
            bounds: [min.x, min.y, max.x, max.y],
            heights: std::array::from_fn(height),
            area,
            crouch,
            ..FloorPatch::default()
        }
    }
}
