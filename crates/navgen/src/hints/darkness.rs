//! The links whose floor the map's own lightmaps leave dark.

use glam::{Vec3, Vec3Swizzles};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use waysmith_level::{Level, Link};
use waysmith_map::LitFloor;

/// Linear light that shows a white floor at about a sixth of full brightness.
const DARK: f32 = 0.02;
/// A clip or a prop may hold the feet this far above the face that is seen.
const DEEPEST_FLOOR: f32 = 48.0;

/// The indices of the links that are dark at two or more of their ends and middle.
pub fn dark_links(level: &Level, floors: &[LitFloor]) -> Vec<usize> {
    let outline = |(index, floor): (usize, &LitFloor)| {
        GeomWithData::new(
            Rectangle::from_corners(floor.bounds.min.xy().to_array(), floor.bounds.max.xy().to_array()),
            index,
        )
    };
    let index = RTree::bulk_load(floors.iter().enumerate().map(outline).collect());
    let light_at = |feet: Vec3| {
        let over =
            index.locate_all_at_point(feet.xy().to_array()).map(|entry| (entry.data, &floors[entry.data]));
        let below = over.filter(|(_, floor)| {
            (floor.bounds.min.z - 4.0..=floor.bounds.max.z + DEEPEST_FLOOR).contains(&feet.z)
        });
        let lit = below.filter_map(|(index, floor)| {
            Some((floor.bounds.max.z.min(feet.z), index, floor.brightness_at(feet)?))
        });
        lit.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|(.., light)| light)
    };
    let lights: Vec<Option<f32>> =
        level.waypoints.iter().map(|waypoint| light_at(waypoint.position)).collect();
    // The game draws a map with no light at all at full brightness.
    if lights.iter().flatten().all(|light| *light == 0.0) {
        return Vec::new();
    }
    let is_dim = |light: Option<f32>| light.is_some_and(|light| light < DARK);
    let is_dark = |link: &Link| match [link.from, link.to].map(|end| is_dim(lights[end.index()])) {
        [true, true] => true,
        [false, false] => false,
        _ => is_dim(light_at(level.ends(link).0.midpoint(level.ends(link).1))),
    };
    level.links.iter().enumerate().filter(|(_, link)| is_dark(link)).map(|(index, _)| index).collect()
}
