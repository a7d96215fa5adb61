//! The links whose floor is dark, according to the map's own lightmaps.

use glam::{Vec3, Vec3Swizzles};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use waysmith_level::{Level, Link};
use waysmith_map::LitFloor;

/// Linear light that shows a white floor at about a sixth of full brightness.
const DARK: f32 = 0.02;
/// A clip or a prop may hold the feet this far above the face that is seen.
const MAX_HEIGHT_ABOVE_FACE: f32 = 48.0;

/// The indices of the links that are dark at two or more of their two ends and their middle.
pub fn dark_links(level: &Level, floors: &[LitFloor]) -> Vec<usize> {
    let sampler = LightSampler::new(floors);
    let lights = Vec::from_iter(level.waypoints.iter().map(|waypoint| sampler.light_at(waypoint.position)));
    // The game draws a map that has no light at all at full brightness.
    if lights.iter().flatten().all(|light| *light == 0.0) {
        return Vec::new();
    }
    let is_dim = |light: Option<f32>| light.is_some_and(|light| light < DARK);
    let is_dark = |link: &Link| match [link.from, link.to].map(|end| is_dim(lights[end.index()])) {
        [true, true] => true,
        [false, false] => false,
        [true, false] | [false, true] => {
            let (from, to) = level.ends(link);
            is_dim(sampler.light_at(from.midpoint(to)))
        }
    };
    level.links.iter().enumerate().filter(|(_, link)| is_dark(link)).map(|(index, _)| index).collect()
}

struct LightSampler<'a> {
    floors: &'a [LitFloor],
    /// The outline of each floor as seen from above, with its index.
    outlines: RTree<GeomWithData<Rectangle<[f32; 2]>, usize>>,
}

impl<'a> LightSampler<'a> {
    fn new(floors: &'a [LitFloor]) -> Self {
        let outline = |(index, floor): (usize, &LitFloor)| {
            let [min, max] = [floor.bounds.min, floor.bounds.max].map(|corner| corner.xy().to_array());
            GeomWithData::new(Rectangle::from_corners(min, max), index)
        };
        Self { floors, outlines: RTree::bulk_load(floors.iter().enumerate().map(outline).collect()) }
    }

    /// The light on the highest face below a player's feet.
    fn light_at(&self, feet: Vec3) -> Option<f32> {
        let sample = |index: usize| {
            let floor = &self.floors[index];
            if !(floor.bounds.min.z - 4.0..=floor.bounds.max.z + MAX_HEIGHT_ABOVE_FACE).contains(&feet.z) {
                return None;
            }
            Some((floor.bounds.max.z.min(feet.z), index, floor.brightness_at(feet)?))
        };
        self.outlines
            .locate_all_at_point(feet.xy().to_array())
            .filter_map(|entry| sample(entry.data))
            .max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)))
            .map(|(.., light)| light)
    }
}
