//! Another program's graph in place of the level's own, and the faults that were found in it.

use std::fmt::Write;

use glam::{Vec2, Vec3};
use svg::Node;
use svg::node::element::{Circle, Group, Path};
use waysmith_level::{Area, EdgeMove, Level, Link, LinkKind, Waypoint, WaypointGraph, WaypointId};

use crate::plan::Plan;
use crate::{heat, palette, words};

/// What is drawn over the plan.
#[derive(Clone, Debug)]
pub struct Overlay {
    /// The rectangles of a mesh, each by two opposite corners.
    pub areas: Vec<[Vec3; 2]>,
    /// Each with its caption.
    pub faults: Vec<(Vec3, String)>,
    /// Lines, each with how often it was passed.
    pub traffic: Vec<([Vec3; 2], u32)>,
}

impl Overlay {
    /// Nothing.
    pub const NONE: Self = Self { areas: Vec::new(), faults: Vec::new(), traffic: Vec::new() };

    pub(crate) fn draw(&self, plan: &Plan) -> Group {
        let mut outlines = String::new();
        for corners in self.areas.iter().filter(|[a, b]| plan.shows_any(a.z.min(b.z), a.z.max(b.z))) {
            let [a, b] = corners.map(|corner| plan.pixel(corner));
            _ = write!(outlines, "M{:.1} {:.1}H{:.1}V{:.1}H{:.1}z", a.x, a.y, b.x, b.y, a.x);
        }
        let outlines = Path::new()
            .set("fill", "none")
            .set("stroke", palette::WIRE)
            .set("stroke-width", 0.6)
            .set("d", outlines);
        let mut group = Group::new().set("font-size", 12);
        self.traffic.first().into_iter().for_each(|_| group.append(heat::draw(plan, &self.traffic)));
        self.areas.first().into_iter().for_each(|_| group.append(outlines.clone()));
        for (position, caption) in self.faults.iter().filter(|(at, _)| plan.shows_any(at.z, at.z)) {
            let Vec2 { x, y } = plan.pixel(*position).round();
            let ring = Circle::new().set("cx", x).set("cy", y).set("r", 9).set("fill", "none");
            group.append(ring.set("stroke", palette::FAULT).set("stroke-width", 2));
            let (anchor, aside) = if x > 0.75 * plan.size.x { ("end", -12.0) } else { ("start", 12.0) };
            let caption = words(caption, 40)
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

/// The level's floor and fittings with a sketch's waypoints and links. It is only fit to be drawn.
pub fn with_graph(level: Level, sketch: &WaypointGraph) -> Level {
    let area = |feet: Vec3| {
        let nearest = level.waypoints.iter().min_by_key(|it| it.position.distance_squared(feet).to_bits());
        nearest.map_or(0, |it| it.area)
    };
    let waypoints = sketch.stations.iter().map(|it| Waypoint {
        position: it.feet,
        area: area(it.feet),
        tags: Vec::new(),
    });
    let links = sketch.legs.iter().map(|leg| {
        let [from, to] = leg.ends.map(|end| WaypointId(end as u32));
        Link::plain(from, to, kind_of(&leg.motion))
    });
    let waypoints = waypoints.collect();
    let areas = if level.areas.is_empty() { vec![Area { name: String::new() }] } else { level.areas };
    Level { waypoints, links: links.collect(), areas, ..level }
}

pub fn kind_of(motion: &EdgeMove) -> LinkKind {
    match motion {
        EdgeMove { climbs_ladder: true, .. } => LinkKind::Ladder,
        EdgeMove { rides_lift: true, .. } => LinkKind::Lift,
        EdgeMove { climbs_box: true, .. } => LinkKind::Climb,
        EdgeMove { jump_at: Some(_), .. } => LinkKind::Jump,
        EdgeMove { crouches: true, .. } => LinkKind::Crouch,
        _ => LinkKind::Walk,
    }
}
