//! The part of a level that a height cut leaves in the picture, and the projection from map units to pixels.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use waysmith_level::{FloorPatch, Level, Link, Waypoint};

use crate::error::ViewError;
use crate::palette;

const MARGIN: f32 = 24.0;

pub struct Frame<'a> {
    pub level: &'a Level,
    heights: RangeInclusive<f32>,
    pub patches: Vec<&'a FloorPatch>,
    pub waypoints: Vec<&'a Waypoint>,
    pub links: Vec<&'a Link>,
    /// If not, the links, the level's lanes and the tactical spots are left out, and so are plain waypoints.
    pub shows_graph: bool,
    /// Where the goal is, if no route leads to it.
    pub unreached_goal: Option<Vec3>,
    /// The corners of what is shown, in the world.
    pub min: Vec3,
    pub max: Vec3,
    pub pixels_per_unit: f32,
    /// In pixels.
    pub size: Vec2,
}

impl<'a> Frame<'a> {
    pub fn new(
        level: &'a Level,
        heights: &RangeInclusive<f32>,
        longer_side: u32,
        shows_graph: bool,
    ) -> Result<Self, ViewError> {
        let is_shown = |position: Vec3| heights.contains(&position.z);
        let waypoints: Vec<&Waypoint> = level.waypoints.iter().filter(|at| is_shown(at.position)).collect();
        if waypoints.is_empty() {
            let all_heights = || level.waypoints.iter().map(|at| at.position.z);
            let range = all_heights().reduce(f32::min).zip(all_heights().reduce(f32::max));
            return Err(range.map_or(ViewError::Empty, |(low, high)| ViewError::NothingAtHeights(low, high)));
        }
        let links =
            level.links.iter().filter(|link| <[Vec3; 2]>::from(level.ends(link)).into_iter().any(is_shown));
        let patches: Vec<&FloorPatch> =
            level.floor.iter().filter(|patch| is_shown(corners(patch)[0])).collect();
        let points = waypoints.iter().map(|at| at.position).chain(patches.iter().copied().flat_map(corners));
        let unreached_goal = level.goal.as_ref().filter(|goal| goal.waypoint.is_none());
        let unreached_goal = unreached_goal.map(|goal| goal.position).filter(|at| is_shown(*at));
        let points = points.chain(unreached_goal);
        let (min, max) =
            points.fold((Vec3::MAX, Vec3::MIN), |(min, max), point| (min.min(point), max.max(point)));
        let extent = (max - min).xy().max(Vec2::splat(64.0));
        let pixels_per_unit = (longer_side as f32 - 2.0 * MARGIN) / extent.max_element();
        let size = (extent * pixels_per_unit + 2.0 * MARGIN).round();

        Ok(Self {
            level,
            heights: heights.clone(),
            patches,
            waypoints,
            links: links.filter(|_| shows_graph).collect(),
            shows_graph,
            unreached_goal,
            min,
            max,
            pixels_per_unit,
            size,
        })
    }

    /// The waypoints that get a dot.
    pub fn dots(&self) -> impl Iterator<Item = &'a Waypoint> {
        self.waypoints
            .iter()
            .copied()
            .filter(|waypoint| self.shows_graph || palette::marker(waypoint) != palette::MARKERS[0])
    }

    /// Whether the height cut shows anything from `low` to `high`.
    pub fn shows_any(&self, low: f32, high: f32) -> bool {
        low <= *self.heights.end() && high >= *self.heights.start()
    }

    pub fn pixel(&self, position: Vec3) -> Vec2 {
        vec2(position.x - self.min.x, self.max.y - position.y) * self.pixels_per_unit + MARGIN
    }
}

pub fn corners(patch: &FloorPatch) -> [Vec3; 2] {
    [patch.min(), patch.max()].map(|corner| corner.extend(patch.centre().z))
}
