//! Doors where they stand when closed, boxes, and a line from each button to what it changes.

use std::collections::BTreeSet;
use std::fmt::Write;

use glam::{Vec2, Vec3};
use svg::node::element::{Group, Path};
use waysmith_level::{Control, Door, LooseBox, Mechanism};

use super::frame::Frame;
use crate::palette;

/// A door is drawn at least this thick, in pixels.
const THINNEST_DOOR: f32 = 3.0;
const BUTTON_SIZE: f32 = 7.0;

pub fn doors<'a>(frame: &Frame<'a>) -> impl Iterator<Item = &'a Door> {
    let is_shown =
        |door: &&Door| door.role.is_some() && frame.shows_any(door.bounds[0].z - 18.0, door.bounds[1].z);
    frame.level.doors.iter().filter(is_shown)
}

pub fn buttons<'a>(frame: &Frame<'a>) -> impl Iterator<Item = &'a Control> {
    let is_shown = |button: &&Control| {
        let height = button.label.position.z;
        frame.shows_any(height - frame.level.player.standing_height, height)
    };
    frame.level.buttons.iter().filter(is_shown)
}

pub fn boxes<'a>(frame: &Frame<'a>) -> impl Iterator<Item = &'a LooseBox> {
    let is_shown = |loose: &&LooseBox| {
        let height = loose.label.position.z;
        loose.waypoint.is_some() && frame.shows_any(height - loose.size.z, height)
    };
    frame.level.boxes.iter().filter(is_shown)
}

pub fn box_shape(middle: Vec2, side: f32) -> Path {
    Path::new()
        .set("d", rectangle(middle, Vec2::splat(side)))
        .set("fill", palette::BOX)
        .set("stroke", palette::BACKGROUND)
}

pub fn rectangle(middle: Vec2, size: Vec2) -> String {
    let corner = middle - size / 2.0;
    format!("M{:.1} {:.1}h{:.1}v{:.1}h{:.1}z", corner.x, corner.y, size.x, size.y, -size.x)
}

pub fn door_shape(outline: String) -> Path {
    Path::new()
        .set("d", outline)
        .set("fill", palette::DOOR)
        .set("fill-opacity", 0.45)
        .set("stroke", palette::DOOR)
}

pub fn button_shape(middle: Vec2) -> Path {
    let outline = rectangle(middle, Vec2::splat(BUTTON_SIZE));
    Path::new()
        .set("d", outline)
        .set("fill", palette::BACKGROUND)
        .set("stroke", palette::WIRE)
        .set("stroke-width", 2)
}

pub fn wire_shape(line: String) -> Path {
    let path = Path::new().set("d", line).set("fill", "none").set("stroke", palette::WIRE);
    path.set("stroke-width", 1.5).set("stroke-dasharray", "2 3")
}

pub fn draw(frame: &Frame) -> Group {
    let door = |door: &Door| {
        let [low, high] = door.bounds.map(|corner| frame.pixel(corner));
        door_shape(rectangle(low.midpoint(high), (high - low).abs().max(Vec2::splat(THINNEST_DOOR))))
    };
    let mut lines = String::new();
    for button in buttons(frame) {
        let changed: BTreeSet<_> = button.effects.iter().map(|effect| effect.device).collect();
        let devices = changed.into_iter().map(|device| &frame.level.devices[device.index()]);
        // Buttons lock each other while a lift runs, which does not affect any route.
        for device in devices.filter(|device| !matches!(device.mechanism, Mechanism::Button { .. })) {
            let [from, to] = [button.label.position, device.label.position].map(|at: Vec3| frame.pixel(at));
            _ = write!(lines, "M{:.1} {:.1}L{:.1} {:.1}", from.x, from.y, to.x, to.y);
        }
    }
    let wires = (!lines.is_empty()).then(|| wire_shape(lines));
    let marks = buttons(frame).map(|button| button_shape(frame.pixel(button.label.position)));
    let loose = |loose: &LooseBox| {
        let side = loose.size.x.min(loose.size.y) * frame.pixels_per_unit;
        box_shape(frame.pixel(loose.label.position), side.max(THINNEST_DOOR))
    };
    doors(frame)
        .map(door)
        .chain(boxes(frame).map(loose))
        .chain(wires)
        .chain(marks)
        .fold(Group::new(), Group::add)
}
