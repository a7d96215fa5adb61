//! What is drawn over the level: an imported nav mesh, the findings of its audit, a heat map, a route or lanes.

use std::fmt::Write;

use glam::{Vec2, Vec3};
use svg::Node;
use svg::node::element::{Circle, Group, Path};
use waysmith_navgen::route::{LanesReport, RouteReport};
use waysmith_paintball::HeatCell;

use super::frame::Frame;
use super::{heat, routes};
use crate::palette;
use crate::text::svg_text;

#[derive(Clone, Debug)]
pub struct Overlay {
    /// The rectangles of a mesh, each by two opposite corners.
    pub areas: Vec<[Vec3; 2]>,
    /// Positions to ring, each with its caption.
    pub faults: Vec<(Vec3, String)>,
    /// Lines, each with how often it was passed.
    pub traffic: Vec<([Vec3; 2], u32)>,
    /// The hits of matches, under a title.
    pub hits: Option<(String, Vec<HeatCell>)>,
    pub route: Option<RouteReport>,
    pub lanes: Option<LanesReport>,
}

impl Overlay {
    pub const NONE: Self = Self {
        areas: Vec::new(),
        faults: Vec::new(),
        traffic: Vec::new(),
        hits: None,
        route: None,
        lanes: None,
    };

    /// Whether it is what the picture is about, so that the floor is best left grey.
    pub(super) fn wants_plain_floor(&self) -> bool {
        !self.traffic.is_empty() || self.hits.is_some() || self.route.is_some() || self.lanes.is_some()
    }

    pub(super) fn draw(&self, frame: &Frame, height: f32) -> Group {
        let mut outlines = String::new();
        for corners in self.areas.iter().filter(|[a, b]| frame.shows_any(a.z.min(b.z), a.z.max(b.z))) {
            let [a, b] = corners.map(|corner| frame.pixel(corner));
            _ = write!(outlines, "M{:.1} {:.1}H{:.1}V{:.1}H{:.1}z", a.x, a.y, b.x, b.y, a.x);
        }
        let outlines = Path::new()
            .set("fill", "none")
            .set("stroke", palette::WIRE)
            .set("stroke-width", 0.6)
            .set("d", outlines);
        let mut group = Group::new().set("font-size", 12);
        if !self.traffic.is_empty() {
            group.append(heat::draw(frame, &self.traffic, height));
        }
        if let Some((title, cells)) = &self.hits {
            group.append(heat::draw_hits(frame, title, cells, height));
        }
        if let Some(route) = &self.route {
            group.append(routes::corridor(frame, route));
        }
        if let Some(lanes) = &self.lanes {
            group.append(routes::lanes(frame, lanes));
        }
        if !self.areas.is_empty() {
            group.append(outlines);
        }
        for (position, caption) in self.faults.iter().filter(|(at, _)| frame.shows_any(at.z, at.z)) {
            let Vec2 { x, y } = frame.pixel(*position).round();
            let ring = Circle::new().set("cx", x).set("cy", y).set("r", 9).set("fill", "none");
            group.append(ring.set("stroke", palette::FAULT).set("stroke-width", 2));
            let (anchor, aside) = if x > 0.75 * frame.size.x { ("end", -12.0) } else { ("start", 12.0) };
            let caption = svg_text(caption, 40)
                .set("text-anchor", anchor)
                .set("x", x + aside)
                .set("y", y + 4.0)
                .set("fill", palette::FAULT);
            group.append(
                caption
                    .set("stroke", palette::BACKGROUND)
                    .set("stroke-width", 3)
                    .set("paint-order", "stroke"),
            );
        }
        group
    }
}
