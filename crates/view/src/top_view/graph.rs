//! The floor, the links and the waypoints.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use glam::{Vec2, Vec3};
use svg::node::element::{Circle, Group, Path};
use waysmith_level::LinkKind;

use super::frame::{Frame, corners};
use crate::palette::{self, Marker};

/// The number of brightness levels between the lowest floor and the highest.
const SHADES: f32 = 48.0;

pub fn floor(frame: &Frame, is_tinted: bool) -> Group {
    let (tints, mut outlines) = (palette::area_tints(frame.level), BTreeMap::<(u32, usize), String>::new());
    for patch in &frame.patches {
        let [low, high] = corners(patch);
        let shade = (low.z - frame.min.z) / (frame.max.z - frame.min.z).max(1.0) * SHADES;
        let (a, b) = (frame.pixel(low), frame.pixel(high));
        _ = write!(
            outlines.entry((shade as u32, tints[patch.area as usize])).or_default(),
            "M{:.1} {:.1}H{:.1}V{:.1}H{:.1}z",
            a.x,
            a.y,
            b.x,
            b.y,
            a.x
        );
    }
    let layer = |((shade, tint), outline): ((u32, usize), String)| {
        let tint = if is_tinted { palette::TINTS[tint] } else { Vec3::ONE };
        Path::new().set("fill", palette::floor(shade as f32 / SHADES, tint)).set("d", outline)
    };
    outlines.into_iter().map(layer).fold(Group::new(), Group::add)
}

/// A line for each link, with an arrowhead unless a link of the same kind leads back.
pub fn links(frame: &Frame) -> Group {
    let pairs: HashSet<_> = frame.links.iter().map(|link| (link.from, link.to, link.kind.name())).collect();
    let mut strokes: BTreeMap<(LinkKind, bool), String> = BTreeMap::new();
    for link in &frame.links {
        let is_two_way = pairs.contains(&(link.to, link.from, link.kind.name()));
        let (from, to) = frame.level.ends(link);
        let (from, to, stroke) = (
            frame.pixel(from),
            frame.pixel(to),
            strokes.entry((link.kind, !link.needs.is_empty())).or_default(),
        );
        let back = (from - to).normalize_or_zero();
        // Keeping to one side lets a jump up and the drop back both show.
        let aside = back.perp() * if is_two_way { 0.0 } else { 1.5 };
        let (from, to) = (from + aside, to + aside);
        if !is_two_way {
            let tip = to + back * 3.0;
            let [left, right] = [1.0, -1.0].map(|side| tip + back * 5.0 + back.perp() * 2.5 * side);
            _ = write!(
                stroke,
                "M{:.1} {:.1}L{:.1} {:.1}L{:.1} {:.1}",
                left.x, left.y, tip.x, tip.y, right.x, right.y
            );
        }
        if !is_two_way || link.from < link.to {
            _ = write!(stroke, "M{:.1} {:.1}L{:.1} {:.1}", from.x, from.y, to.x, to.y);
        }
    }
    let stroke = |((kind, has_needs), data)| line(kind, has_needs, data);
    strokes.into_iter().map(stroke).fold(Group::new(), Group::add)
}

pub fn waypoints(frame: &Frame) -> impl Iterator<Item = Circle> {
    // On a large map, dots of the full size would hide the links between them.
    let shrink = (frame.pixels_per_unit * 6.0).clamp(0.4, 1.0);
    frame.dots().map(move |waypoint| {
        let marker = palette::marker(waypoint);
        dot(frame.pixel(waypoint.position), Marker { radius: marker.radius * shrink, ..marker })
    })
}

pub fn line(kind: LinkKind, has_needs: bool, data: String) -> Path {
    let path = Path::new().set("fill", "none").set("stroke", palette::link(kind)).set("d", data);
    match kind {
        _ if has_needs => path.set("stroke-width", 1.5).set("stroke-dasharray", "4 2"),
        LinkKind::Walk => path.set("stroke-width", 1).set("stroke-opacity", 0.75),
        _ => path.set("stroke-width", 1.5),
    }
}

pub fn unreached_goal(at: Vec2) -> Circle {
    let ring = dot(at, Marker { name: "goal", colour: "none", radius: 7.0 });
    ring.set("stroke", palette::GOAL).set("stroke-width", 2.5)
}

pub fn dot(at: Vec2, marker: Marker) -> Circle {
    let [x, y] = at.to_array().map(|coordinate| format!("{coordinate:.1}"));
    Circle::new()
        .set("cx", x)
        .set("cy", y)
        .set("r", marker.radius)
        .set("fill", marker.colour)
        .set("stroke", palette::BACKGROUND)
}
