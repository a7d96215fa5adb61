//! The names of the areas.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use svg::Node;
use svg::node::element::Group;

use super::frame::Frame;
use crate::palette;
use crate::text::svg_text;

const FONT_SIZE: f32 = 12.0;
const LETTER_WIDTH: f32 = 0.6 * FONT_SIZE;

/// Writes each name at the middle of its area. Where two would overlap, the larger area's stays.
pub fn draw(frame: &Frame) -> Group {
    let mut members: Vec<(Vec<Vec3>, &str)> =
        frame.level.areas.iter().map(|area| (Vec::new(), area.name.as_str())).collect();
    for waypoint in &frame.waypoints {
        members[waypoint.area as usize].0.push(waypoint.position);
    }
    members.sort_by_key(|(positions, _)| std::cmp::Reverse(positions.len()));

    let mut group = Group::new()
        .set("font-size", FONT_SIZE)
        .set("text-anchor", "middle")
        .set("fill", palette::TEXT)
        .set("stroke", palette::BACKGROUND)
        .set("stroke-width", 3)
        .set("stroke-linejoin", "round")
        .set("paint-order", "stroke");
    let mut taken: Vec<(Vec2, Vec2)> = Vec::new();
    for (positions, name) in members {
        let middle = (positions.iter().sum::<Vec3>() / positions.len() as f32).xy();
        let Some(nearest) = positions.iter().min_by_key(|at| at.xy().distance(middle).to_bits()) else {
            continue;
        };
        let name = waysmith_level::Area::short_name(name);
        let half = vec2(name.len() as f32 * LETTER_WIDTH, FONT_SIZE + 2.0) / 2.0;
        let at =
            (frame.pixel(*nearest) - Vec2::Y * FONT_SIZE).min(frame.size - half).max(half * vec2(1.0, 2.0));
        if taken.iter().all(|(other, reach)| (at - *other).abs().cmpge(half + *reach).any()) {
            taken.push((at, half));
            group.append(svg_text(name, usize::MAX).set("x", at.x.round()).set("y", at.y.round()));
        }
    }
    group
}
