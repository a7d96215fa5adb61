//! Lanes and corridors, with their narrow places and where the teams meet.

use glam::{Vec2, Vec3};
use itertools::Itertools;
use svg::Node;
use svg::node::element::{Circle, Group, Path};
use waysmith_navgen::route::{CrossSection, LanesReport, RouteReport};

use super::frame::Frame;
use crate::palette;
use crate::text::svg_text;

/// In pixels. Each team's lanes keep to the right, so that both show where they share a way.
const LANE_WIDTH: f32 = 5.0;

fn line(points: impl Iterator<Item = Vec2>) -> String {
    format!("M{}", points.map(|at| format!("{:.1} {:.1}", at.x, at.y)).join("L"))
}

pub fn lane_shape(line: String, team: Option<u8>) -> Path {
    let path = Path::new().set("d", line).set("fill", "none").set("stroke", palette::team(team));
    path.set("stroke-width", LANE_WIDTH).set("stroke-linejoin", "round").set("stroke-linecap", "round")
}

fn lane(frame: &Frame, path: &[Vec3], team: Option<u8>) -> Path {
    let pixels = path.iter().map(|at| frame.pixel(*at)).collect_vec();
    let aside = |index: usize| {
        (pixels[(index + 1).min(pixels.len() - 1)] - pixels[index.saturating_sub(1)])
            .normalize_or_zero()
            .perp()
    };
    lane_shape(line(pixels.iter().enumerate().map(|(index, at)| *at + aside(index) * LANE_WIDTH * 0.6)), team)
}

/// The level's own lanes, faintly.
pub fn level_lanes(frame: &Frame) -> Group {
    let lanes = frame.level.mode.lanes.iter().map(|it| {
        lane(frame, &it.waypoints.iter().map(|id| frame.level.waypoint(*id).position).collect_vec(), it.team)
    });
    lanes.fold(Group::new().set("opacity", 0.45), Group::add)
}

fn label(at: Vec2, text: &str, colour: &str) -> impl Node {
    let text =
        svg_text(text, 40).set("x", (at.x + 10.0).round()).set("y", (at.y - 8.0).round()).set("fill", colour);
    text.set("stroke", palette::BACKGROUND).set("stroke-width", 3).set("paint-order", "stroke")
}

fn narrow_place(frame: &Frame, section: &CrossSection) -> Group {
    let [left, right] = [section.left, section.right].map(|end| frame.pixel(end));
    let beyond = (right - left).normalize_or(Vec2::X) * 6.0;
    let bar = Path::new()
        .set("d", line([left - beyond, right + beyond].into_iter()))
        .set("stroke", palette::WARNING)
        .set("stroke-width", 4);
    Group::new().add(bar).add(label(
        left.midpoint(right),
        &format!("{} wide", section.width),
        palette::WARNING,
    ))
}

pub fn lanes(frame: &Frame, report: &LanesReport) -> Group {
    let mut group =
        report.lanes.iter().map(|it| lane(frame, &it.path, it.team)).fold(Group::new(), Group::add);
    // Lanes share most of their narrow places and meetings.
    let mut marked = Vec::<Vec2>::new();
    let mut is_new = |position: Vec3| {
        let at = frame.pixel(position);
        let is_new = marked.iter().all(|other| other.distance(at) > 45.0);
        marked.extend(is_new.then_some(at));
        is_new
    };
    let meetings =
        report.lanes.iter().filter_map(|it| it.meeting).sorted_by(|a, b| a.seconds.total_cmp(&b.seconds));
    for meeting in meetings.filter(|it| is_new(it.position)) {
        let at = frame.pixel(meeting.position).round();
        group.append(Circle::new().set("cx", at.x).set("cy", at.y).set("r", 8).set("fill", palette::GOAL));
        group.append(label(at, &format!("meet after {} s", meeting.seconds), palette::GOAL));
    }
    for section in report.lanes.iter().flat_map(|it| &it.chokepoints).filter(|it| is_new(it.position)) {
        group.append(narrow_place(frame, section));
    }
    group
}

pub fn corridor(frame: &Frame, report: &RouteReport) -> Group {
    let rungs = report
        .corridor
        .iter()
        .map(|section| line([section.left, section.right].into_iter().map(|end| frame.pixel(end))))
        .join("");
    let rungs = Path::new().set("d", rungs).set("stroke", palette::WIRE).set("stroke-opacity", 0.4);
    let mut group =
        Group::new().add(rungs.set("stroke-width", frame.level.player.width * frame.pixels_per_unit));
    for leg in &report.legs {
        let track =
            lane_shape(line(leg.track.iter().map(|at| frame.pixel(*at))), None).set("stroke-width", 3);
        group.append(track.set("stroke", leg.kind.map_or(palette::FAULT, palette::link)));
    }
    report.narrowest.iter().map(|section| narrow_place(frame, section)).fold(group, Group::add)
}
