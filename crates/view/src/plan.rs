//! The level from above: north is up, and higher floor covers lower.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use svg::node::element::{Circle, Group, Path};
use waysmith_level::{FloorPatch, Level, Link, LinkKind, Waypoint};

use crate::palette::{self, Marker};
use crate::{PictureOptions, ViewError, areas, wiring};

const MARGIN: f32 = 24.0;
/// Floor is drawn in this many shades.
const SHADES: f32 = 48.0;

pub struct Plan<'a> {
    pub level: &'a Level,
    heights: RangeInclusive<f32>,
    patches: Vec<&'a FloorPatch>,
    pub waypoints: Vec<&'a Waypoint>,
    pub links: Vec<&'a Link>,
    /// The corners of what is shown, in the world.
    pub min: Vec3,
    pub max: Vec3,
    pub pixels_per_unit: f32,
    /// In pixels.
    pub size: Vec2,
    /// Under traffic the floor is grey, since tints would read as heat.
    pub is_tinted: bool,
}

impl<'a> Plan<'a> {
    pub fn new(level: &'a Level, options: &PictureOptions) -> Result<Self, ViewError> {
        let is_shown = |position: Vec3| options.heights.contains(&position.z);
        let waypoints: Vec<&Waypoint> = level.waypoints.iter().filter(|at| is_shown(at.position)).collect();
        if waypoints.is_empty() {
            let heights = || level.waypoints.iter().map(|at| at.position.z);
            let range = heights().reduce(f32::min).zip(heights().reduce(f32::max));
            return Err(range.map_or(ViewError::Empty, |(low, high)| ViewError::NothingAtHeights(low, high)));
        }
        let links =
            level.links.iter().filter(|link| <[Vec3; 2]>::from(level.ends(link)).into_iter().any(is_shown));
        let patches: Vec<&FloorPatch> =
            level.floor.iter().filter(|patch| is_shown(corners(patch)[0])).collect();
        let points = waypoints.iter().map(|at| at.position).chain(patches.iter().copied().flat_map(corners));
        let (min, max) =
            points.fold((Vec3::MAX, Vec3::MIN), |(min, max), point| (min.min(point), max.max(point)));
        let extent = (max - min).xy().max(Vec2::splat(64.0));
        let pixels_per_unit = (options.size as f32 - 2.0 * MARGIN) / extent.max_element();
        let size = (extent * pixels_per_unit + 2.0 * MARGIN).round();
        let heights = options.heights.clone();
        Ok(Self {
            level,
            heights,
            patches,
            waypoints,
            links: links.collect(),
            min,
            max,
            pixels_per_unit,
            size,
            is_tinted: options.overlay.traffic.is_empty(),
        })
    }

    pub fn draw(&self) -> Group {
        // On a large map, dots of the full size would hide the links between them.
        let shrink = (self.pixels_per_unit * 6.0).clamp(0.4, 1.0);
        let shrunk = |marker: Marker| Marker { radius: marker.radius * shrink, ..marker };
        let markers =
            self.waypoints.iter().map(|at| dot(self.pixel(at.position), shrunk(palette::marker(at))));
        let below = Group::new().add(self.floor()).add(self.arrows());
        markers.fold(below, Group::add).add(wiring::draw(self)).add(areas::captions(self))
    }

    /// Whether any height between two is drawn.
    pub fn shows_any(&self, low: f32, high: f32) -> bool {
        low <= *self.heights.end() && high >= *self.heights.start()
    }

    pub fn pixel(&self, position: Vec3) -> Vec2 {
        vec2(position.x - self.min.x, self.max.y - position.y) * self.pixels_per_unit + MARGIN
    }

    fn floor(&self) -> Group {
        let (tints, mut outlines) = (areas::tints(self.level), BTreeMap::<(u32, usize), String>::new());
        for patch in &self.patches {
            let [low, high] = corners(patch);
            let shade = (low.z - self.min.z) / (self.max.z - self.min.z).max(1.0) * SHADES;
            let (a, b) = (self.pixel(low), self.pixel(high));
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
            let tint = if self.is_tinted { palette::TINTS[tint] } else { Vec3::ONE };
            Path::new().set("fill", palette::floor(shade as f32 / SHADES, tint)).set("d", outline)
        };
        outlines.into_iter().map(layer).fold(Group::new(), Group::add)
    }

    /// A line for each link. One that has no twin of its kind the other way gets an arrowhead.
    fn arrows(&self) -> Group {
        let pairs: HashSet<_> =
            self.links.iter().map(|link| (link.from, link.to, link.kind.name())).collect();
        let mut strokes: BTreeMap<(LinkKind, bool), String> = BTreeMap::new();
        for link in &self.links {
            let is_two_way = pairs.contains(&(link.to, link.from, link.kind.name()));
            let (from, to) = self.level.ends(link);
            let (from, to, stroke) = (
                self.pixel(from),
                self.pixel(to),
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
}

fn corners(patch: &FloorPatch) -> [Vec3; 2] {
    [patch.min(), patch.max()].map(|corner| corner.extend(patch.centre().z))
}

pub fn line(kind: LinkKind, has_needs: bool, data: String) -> Path {
    let path = Path::new().set("fill", "none").set("stroke", palette::link(kind)).set("d", data);
    match kind {
        _ if has_needs => path.set("stroke-width", 1.5).set("stroke-dasharray", "4 2"),
        LinkKind::Walk => path.set("stroke-width", 1).set("stroke-opacity", 0.75),
        _ => path.set("stroke-width", 1.5),
    }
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
