//! Objectives, payload tracks, spawn rooms and tactical spots, each in the colour of its team.

use glam::{Vec2, Vec3};
use itertools::Itertools;
use svg::Node;
use svg::node::element::{Circle, Group, Path};
use waysmith_level::{Objective, SpawnRoom, SpotKind, TacticalSpot};

use super::entities::rectangle;
use super::frame::Frame;
use crate::palette;
use crate::text::svg_text;

/// In pixels.
const SMALLEST_OBJECTIVE: f32 = 14.0;
const SPOT_RADIUS: f32 = 6.5;
const AIM_LENGTH: f32 = 20.0;

pub fn objectives<'a>(frame: &Frame<'a>) -> impl Iterator<Item = &'a Objective> {
    frame.level.mode.objectives.iter().filter(|it| shows(frame, it.bounds))
}

pub fn spawn_rooms<'a>(frame: &Frame<'a>) -> impl Iterator<Item = &'a SpawnRoom> {
    frame.level.mode.spawn_rooms.iter().filter(|it| shows(frame, it.bounds))
}

pub fn spots<'a>(frame: &Frame<'a>) -> impl Iterator<Item = &'a TacticalSpot> {
    frame
        .level
        .mode
        .spots
        .iter()
        .filter(|it| frame.shows_graph && shows(frame, [frame.level.waypoint(it.waypoint).position; 2]))
}

fn shows(frame: &Frame, [low, high]: [Vec3; 2]) -> bool {
    frame.shows_any(low.z, high.z)
}

pub fn objective_shape(outline: String, owner: Option<u8>) -> Path {
    let path = Path::new().set("d", outline).set("fill", palette::team(owner)).set("fill-opacity", 0.3);
    path.set("stroke", palette::team(owner)).set("stroke-width", 2.5)
}

pub fn room_shape(outline: String, team: Option<u8>) -> Path {
    let path = Path::new().set("d", outline).set("fill", "none").set("stroke", palette::team(team));
    path.set("stroke-width", 1.5).set("stroke-dasharray", "6 4")
}

pub fn track_shape(line: String, team: Option<u8>) -> Path {
    let path = Path::new().set("d", line).set("fill", "none").set("stroke", palette::team(team));
    path.set("stroke-width", 4).set("stroke-opacity", 0.7).set("stroke-linejoin", "round")
}

/// A disc with a letter for the kind.
pub fn spot_shape(at: Vec2, kind: SpotKind, team: Option<u8>) -> Group {
    let letter = match kind {
        SpotKind::Sentry => "G",
        SpotKind::TeleporterEntrance => "T",
        SpotKind::TeleporterExit => "X",
        SpotKind::Defend => "D",
        SpotKind::Sniper => "S",
        SpotKind::MachineGun => "M",
    };
    let at = at.round();
    let disc = Circle::new().set("cx", at.x).set("cy", at.y).set("r", SPOT_RADIUS);
    let text = svg_text(letter, 1)
        .set("x", at.x)
        .set("y", at.y + 3.5)
        .set("font-size", 10)
        .set("text-anchor", "middle");
    Group::new()
        .add(disc.set("fill", palette::team(team)).set("stroke", palette::BACKGROUND))
        .add(text.set("fill", palette::BACKGROUND))
}

pub fn draw(frame: &Frame) -> Group {
    let outline = |bounds: [Vec3; 2]| {
        let [low, high] = bounds.map(|corner| frame.pixel(corner));
        rectangle(low.midpoint(high), (high - low).abs().max(Vec2::splat(SMALLEST_OBJECTIVE)))
    };
    let mut group = Group::new();
    for room in spawn_rooms(frame) {
        group.append(room_shape(outline(room.bounds), room.team));
    }
    for track in &frame.level.mode.tracks {
        let points = track
            .nodes
            .iter()
            .map(|node| frame.pixel(*node))
            .map(|at| format!("{:.1} {:.1}", at.x, at.y))
            .join("L");
        group.append(track_shape(format!("M{points}"), Some(track.team)));
    }
    for objective in objectives(frame) {
        group.append(objective_shape(outline(objective.bounds), objective.owner));
    }
    for spot in spots(frame) {
        let at = frame.pixel(frame.level.waypoint(spot.waypoint).position);
        let tip = at + (frame.pixel(spot.watches) - at).normalize_or_zero() * AIM_LENGTH;
        let aim = Path::new().set("d", format!("M{:.1} {:.1}L{:.1} {:.1}", at.x, at.y, tip.x, tip.y));
        group.append(aim.set("stroke", palette::team(Some(spot.team))).set("stroke-width", 2));
        group.append(spot_shape(at, spot.kind, Some(spot.team)));
    }
    group
}
