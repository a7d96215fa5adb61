//! The column beside the picture: what the level is, and what the colours mean.

use std::collections::BTreeMap;

use glam::{Vec3, vec2};
use itertools::Itertools;
use svg::Node;
use svg::node::element::{Group, Rectangle};
use waysmith_level::{Level, LinkKind, TEAMS};

use super::frame::Frame;
use super::graph::{dot, line, unreached_goal};
use super::{entities, game_mode, routes};
use crate::palette::{self, MARKERS};
use crate::text::svg_text;

pub const WIDTH: f32 = 270.0;
/// Under the legend there is room for the key of a heat map.
const FOOT: f32 = 140.0;
const ROW: f32 = 22.0;
const BAR: f32 = 220.0;
const MAX_LINE_CHARS: usize = 29;

struct Column {
    group: Group,
    y: f32,
}

impl Column {
    fn text(&mut self, indent: f32, text: &str, colour: &str) {
        let text = svg_text(text, MAX_LINE_CHARS);
        self.group.append(text.set("x", indent).set("y", self.y + 5.0).set("fill", colour));
        self.y += ROW;
    }

    /// Adds a row with a sample of how something is drawn, unless the picture has none of it.
    fn counted(&mut self, sample: impl Into<Box<dyn Node>>, name: &str, count: usize) {
        if count > 0 {
            self.group.append(sample);
            self.text(40.0, &format!("{name} ({count})"), palette::TEXT);
        }
    }

    fn bar(&mut self, x: f32, width: f32, height: f32, colour: &str) {
        let bar = Rectangle::new().set("x", x).set("y", self.y - height / 2.0);
        self.group.append(bar.set("width", width).set("height", height).set("fill", colour));
    }
}

fn add_game_mode(column: &mut Column, frame: &Frame) {
    let sample = |column: &Column| entities::rectangle(vec2(14.0, column.y), vec2(20.0, 12.0));
    for (kind, count) in game_mode::objectives(frame).counts_by(|it| it.kind).into_iter().sorted() {
        column.counted(game_mode::objective_shape(sample(column), None), kind.name(), count);
    }
    column.counted(
        game_mode::track_shape(format!("M0 {}h28", column.y), None),
        "payload track",
        frame.level.mode.tracks.len(),
    );
    column.counted(
        game_mode::room_shape(sample(column), None),
        "spawn room",
        game_mode::spawn_rooms(frame).count(),
    );
    let lanes = if frame.shows_graph { frame.level.mode.lanes.len() } else { 0 };
    column.counted(
        routes::lane_shape(format!("M2 {}h24", column.y), None).set("opacity", 0.45),
        "lane",
        lanes,
    );
    for (kind, count) in game_mode::spots(frame).counts_by(|it| it.kind).into_iter().sorted() {
        column.counted(game_mode::spot_shape(vec2(14.0, column.y), kind, None), kind.name(), count);
    }
    if !frame.level.mode.objectives.is_empty() {
        for team in TEAMS {
            column.text(0.0, &format!("team {team}'s"), palette::team(Some(team)));
        }
    }
}

/// Returns the column, and the height that it needs.
pub fn draw(level: &Level, frame: &Frame, is_tinted: bool) -> (Group, f32) {
    let group =
        Group::new().set("transform", format!("translate({} 0)", frame.size.x + 8.0)).set("font-size", 14);
    let mut column = Column { group, y: 32.0 };
    column.text(0.0, &level.map, palette::TEXT);
    column.text(
        0.0,
        &[level.game.as_str(), level.class.as_deref().unwrap_or_default()].join(" "),
        palette::TEXT,
    );
    column.y += ROW / 2.0;

    for marker in MARKERS {
        let count = frame.dots().filter(|waypoint| palette::marker(waypoint) == marker).count();
        column.counted(dot(vec2(14.0, column.y), marker), marker.name, count);
    }
    let ring = unreached_goal(vec2(14.0, column.y));
    column.counted(ring, "goal, not reached", usize::from(frame.unreached_goal.is_some()));
    let door = entities::door_shape(entities::rectangle(vec2(14.0, column.y), vec2(24.0, 5.0)));
    column.counted(door, "door", entities::doors(frame).count());
    column.counted(entities::box_shape(vec2(14.0, column.y), 12.0), "box", entities::boxes(frame).count());
    let button = Group::new()
        .add(entities::wire_shape(format!("M4 {}h26", column.y)))
        .add(entities::button_shape(vec2(4.0, column.y)));
    column.counted(button, "button and wires", entities::buttons(frame).count());
    add_game_mode(&mut column, frame);
    column.y += ROW / 2.0;

    let mut counts: BTreeMap<LinkKind, usize> = BTreeMap::new();
    for link in &frame.links {
        *counts.entry(link.kind).or_default() += 1;
    }
    for (kind, count) in counts {
        column.counted(line(kind, false, format!("M0 {}h28", column.y)), kind.name(), count);
    }
    let with_needs = frame.links.iter().filter(|link| !link.needs.is_empty()).count();
    column.counted(line(LinkKind::Walk, true, format!("M0 {}h28", column.y)), "conditional", with_needs);
    if !frame.links.is_empty() {
        column.text(0.0, "arrowheads mark one-way links", palette::TEXT);
    }
    column.y += ROW / 2.0;

    const STEPS: u8 = 11;
    for step in 0..STEPS {
        let width = BAR / f32::from(STEPS);
        column.bar(
            f32::from(step) * width,
            width,
            14.0,
            &palette::floor(f32::from(step) / f32::from(STEPS - 1), Vec3::ONE),
        );
    }
    column.y += ROW;
    column.text(0.0, &format!("floor height {:.0} to {:.0}", frame.min.z, frame.max.z), palette::TEXT);
    if is_tinted {
        column.text(0.0, &format!("tinted by area ({})", level.areas.len()), palette::TEXT);
    }
    column.y += ROW / 2.0;

    let units = (BAR / frame.pixels_per_unit).log2().floor().exp2();
    column.bar(0.0, units * frame.pixels_per_unit, 3.0, palette::TEXT);
    column.y += ROW * 0.75;
    column.text(0.0, &format!("{units} units"), palette::TEXT);
    column.text(0.0, &format!("x {:.0} to {:.0}", frame.min.x, frame.max.x), palette::TEXT);
    column.text(0.0, &format!("y {:.0} to {:.0}", frame.min.y, frame.max.y), palette::TEXT);
    if level.omissions.props_without_model > 0 {
        column.text(
            0.0,
            &format!("solid props left out: {}", level.omissions.props_without_model),
            palette::WARNING,
        );
    }
    (column.group, column.y + FOOT)
}
