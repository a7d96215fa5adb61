//! A tint and a caption for each area.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use svg::Node;
use svg::node::element::Group;
use waysmith_level::Level;

use crate::palette::{self, TINTS};
use crate::plan::Plan;
use crate::words;

const FONT_SIZE: f32 = 12.0;
const LETTER_WIDTH: f32 = 0.6 * FONT_SIZE;

/// For each area, an index into the tints that differs from its neighbours' wherever there are enough.
pub fn tints(level: &Level) -> Vec<usize> {
    let mut neighbours = vec![BTreeSet::new(); level.areas.len()];
    for link in &level.links {
        let [a, b] = [link.from, link.to].map(|end| level.waypoint(end).area as usize);
        neighbours[a.max(b)].insert(a.min(b));
    }
    let mut tints: Vec<usize> = Vec::new();
    for (area, earlier) in neighbours.iter().enumerate() {
        let uses = |tint: &usize| earlier.iter().filter(|other| tints.get(**other) == Some(tint)).count();
        tints.push((area..area + TINTS.len()).map(|tint| tint % TINTS.len()).min_by_key(uses).unwrap_or(0));
    }
    tints
}

/// Each name at the middle of its area. Where two would overlap, the larger area's stays.
pub fn captions(plan: &Plan) -> Group {
    let mut members: Vec<(Vec<Vec3>, &str)> =
        plan.level.areas.iter().map(|area| (Vec::new(), area.name.as_str())).collect();
    plan.waypoints.iter().for_each(|at| members[at.area as usize].0.push(at.position));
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
        let name = waysmith_level::Area::short(name);
        let half = vec2(name.len() as f32 * LETTER_WIDTH, FONT_SIZE + 2.0) / 2.0;
        let at =
            (plan.pixel(*nearest) - Vec2::Y * FONT_SIZE).min(plan.size - half).max(half * vec2(1.0, 2.0));
        if taken.iter().all(|(other, reach)| (at - *other).abs().cmpge(half + *reach).any()) {
            taken.push((at, half));
            group.append(words(name, usize::MAX).set("x", at.x.round()).set("y", at.y.round()));
        }
    }
    group
}
