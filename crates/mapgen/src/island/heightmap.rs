//! The island's heights: a plateau for each Voronoi cell, blended, roughened by fractal noise, and limited in slope so
//! that all of it can be walked.
//!
//! Everything is the same after a half turn about the middle, which is what makes the arena fair, unless one half is raised.

use fastnoise_lite::{FastNoiseLite, FractalType};
use fastrand::Rng;
use glam::{IVec2, Vec2, ivec2};

use crate::grid::rectangle;

/// The distance between the terrain's vertices.
pub const SPACING: f32 = 64.0;
pub const SEA_BED: f32 = -128.0;
/// The level ground round a team's spawns.
pub const BASE_RADIUS: f32 = 256.0;
/// About the width of a Voronoi cell.
const CELL_WIDTH: f32 = 560.0;
/// How far a cell's height is felt beyond its border.
const BLEND: f32 = 200.0;
const LOWEST_LAND: f32 = 40.0;
/// The greatest rise between neighbouring vertices. A triangle that rises so along both its legs can still be walked.
const MAX_RISE: f32 = 36.0;

pub struct Heightmap {
    /// The number of vertices from the middle to the rim.
    radius: i32,
    heights: Vec<f32>,
    /// The middle of one team's base. The other's is opposite.
    pub base: Vec2,
}

impl Heightmap {
    pub fn new(size: f32, highest: f32, random: &mut Rng) -> Self {
        let half = size / 2.0;
        let base =
            (Vec2::from_angle(random.f32() * std::f32::consts::PI) * 0.52 * half / SPACING).round() * SPACING;
        let mut noise = FastNoiseLite::with_seed(random.i32(..));
        noise.set_fractal_type(Some(FractalType::FBm));
        noise.set_frequency(Some(1.0));
        let symmetric_noise = |at: Vec2| noise.get_noise_2d(at.x, at.y) + noise.get_noise_2d(-at.x, -at.y);
        // The road runs straight from base to base.
        let to_road = |at: Vec2| at.distance(base * (at.dot(base) / base.length_squared()).clamp(-1.0, 1.0));

        let cells = (half / CELL_WIDTH).ceil() as i32;
        let mut sites = Vec::new();
        for square in rectangle(ivec2(-cells, 0), ivec2(2 * cells, cells)) {
            let site = (square.as_vec2() + 0.15 + 0.7 * Vec2::new(random.f32(), random.f32())) * CELL_WIDTH;
            let inland = 1.0 - site.length() / (0.8 * half) + 0.3 * symmetric_noise(site / half);
            let is_lake = random.u8(..6) == 0;
            let is_land = to_road(site) < CELL_WIDTH / 2.0 || (inland > 0.0 && !is_lake);
            let share = (1.6 * inland).clamp(0.1, 1.0) * random.f32();
            let height = if is_land { LOWEST_LAND + (highest - LOWEST_LAND) * share } else { SEA_BED };
            sites.extend([(site, height), (-site, height)]);
        }
        let blended = |at: Vec2| {
            let nearest = sites.iter().map(|(site, _)| site.distance(at)).fold(f32::MAX, f32::min);
            let weight = |site: Vec2| (1.0 - (site.distance(at) - nearest) / BLEND).max(0.0);
            let sum: Vec2 = sites.iter().map(|(site, height)| Vec2::new(*height, 1.0) * weight(*site)).sum();
            sum.x / sum.y
        };
        let base_height = blended(base).clamp(LOWEST_LAND, 2.0 * LOWEST_LAND);
        let height = |at: Vec2| {
            let natural = (blended(at) + 14.0 * symmetric_noise(at / 400.0)).clamp(SEA_BED, highest);
            let shore = SEA_BED + (half - at.abs().max_element() - SPACING).max(0.0) / 2.0;
            let from_base = (at.distance(base).min(at.distance(-base)) - BASE_RADIUS).max(0.0);
            // The base is level, and the land falls gently away from it and from the road.
            let least = (base_height - 0.35 * from_base).max(LOWEST_LAND - 0.35 * to_road(at));
            natural.min(shore).max(least).min(base_height + 0.35 * from_base).round()
        };

        let radius = (half / SPACING) as i32;
        let mut heights: Vec<f32> = vertices(radius)
            .map(|vertex| vertex.as_vec2() * SPACING)
            .take((2 * radius * (radius + 1) + 1) as usize)
            .map(height)
            .collect();
        // The second half is copied, so that rounding cannot favour a team.
        heights.extend(heights.clone().into_iter().rev().skip(1));
        let mut heightmap = Self { radius, heights, base };
        heightmap.limit_slopes();
        heightmap
    }

    /// Makes the land round the first base a plateau, whose rim overlooks the middle, and levels the rest to match.
    pub fn raise_first_half(&mut self, rise: f32) {
        let (towards_base, rim) = (self.base.normalize(), self.base.length() / 3.0);
        // Hills as high as the plateau would leave it no view.
        let flatness = 1.0 / (1.0 + rise / 64.0);
        for (vertex, height) in vertices(self.radius).zip(&mut self.heights) {
            let below_rim =
                (rim - (vertex.as_vec2() * SPACING).dot(towards_base)).max(0.0) * MAX_RISE / SPACING * 0.8;
            let hill = (*height - LOWEST_LAND).max(0.0);
            *height += ((rise - below_rim).max(0.0) * (*height / LOWEST_LAND).clamp(0.0, 1.0)
                - hill * (1.0 - flatness))
                .round();
        }
        self.limit_slopes();
    }

    fn index(&self, vertex: IVec2) -> usize {
        let place = vertex.clamp(IVec2::splat(-self.radius), IVec2::splat(self.radius)) + self.radius;
        (place.y * (2 * self.radius + 1) + place.x) as usize
    }

    /// Lowers what is too steep. Two passes from opposite corners find the highest surface that is not.
    fn limit_slopes(&mut self) {
        for sign in [1, -1] {
            for vertex in vertices(self.radius).map(|vertex| vertex * sign) {
                let behind = IVec2::AXES.map(|axis| self.heights[self.index(vertex - axis * sign)]);
                let index = self.index(vertex);
                self.heights[index] = self.heights[index].min(behind[0].min(behind[1]) + MAX_RISE);
            }
        }
    }

    /// The height at the nearest vertex.
    pub fn at(&self, point: Vec2) -> f32 {
        self.heights[self.index((point / SPACING).round().as_ivec2())]
    }

    /// The lowest and the highest ground within a square round a point.
    pub fn range(&self, middle: Vec2, half: f32) -> [f32; 2] {
        let (low, high) =
            (((middle - half) / SPACING).floor().as_ivec2(), ((middle + half) / SPACING).ceil().as_ivec2());
        rectangle(low, high - low + 1)
            .map(|vertex| self.heights[self.index(vertex)])
            .fold([f32::MAX, f32::MIN], |[low, high], height| [low.min(height), high.max(height)])
    }
}

fn vertices(radius: i32) -> impl Iterator<Item = IVec2> {
    rectangle(IVec2::splat(-radius), IVec2::splat(2 * radius + 1))
}
