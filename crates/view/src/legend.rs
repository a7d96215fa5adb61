//! The column beside the plan: what the level is, and what the colours mean.

use std::collections::BTreeMap;

use glam::{Vec3, vec2};
use svg::Node;
use svg::node::element::{Group, Rectangle};
use waysmith_level::{Level, LinkKind};

use crate::palette::{self, MARKERS};
use crate::plan::{Plan, dot, line};
use crate::wiring;

pub const WIDTH: f32 = 270.0;
pub const HEIGHT: f32 = 862.0;
const ROW: f32 = 22.0;
const BAR: f32 = 220.0;
const LONGEST_LINE: usize = 29;

struct Column {
    group: Group,
    y: f32,
}

impl Column {
    fn text(&mut self, indent: f32, words: &str, colour: &str) {
        let text = crate::words(words, LONGEST_LINE);
        self.group.append(text.set("x", indent).set("y", self.y + 5.0).set("fill", colour));
        self.y += ROW;
    }

    /// A row with a sample, unless the plan has none of the thing.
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

pub fn draw(level: &Level, plan: &Plan) -> Group {
    let group =
        Group::new().set("transform", format!("translate({} 0)", plan.size.x + 8.0)).set("font-size", 14);
    let mut column = Column { group, y: 32.0 };
    column.text(0.0, &level.map, palette::TEXT);
    column.text(
        0.0,
        &[level.game.as_str(), level.class.as_deref().unwrap_or_default()].join(" "),
        palette::TEXT,
    );
    column.y += ROW / 2.0;

    for marker in MARKERS {
        let count = plan.waypoints.iter().filter(|waypoint| palette::marker(waypoint) == marker).count();
        column.counted(dot(vec2(14.0, column.y), marker), marker.name, count);
    }
    let door = wiring::door_shape(wiring::rectangle(vec2(14.0, column.y), vec2(24.0, 5.0)));
    column.counted(door, "door", wiring::doors(plan).count());
    column.counted(wiring::box_shape(vec2(14.0, column.y), 12.0), "box", wiring::boxes(plan).count());
    let button = Group::new()
        .add(wiring::wire_shape(format!("M4 {}h26", column.y)))
        .add(wiring::button_shape(vec2(4.0, column.y)));
    column.counted(button, "button and wires", wiring::buttons(plan).count());
    column.y += ROW / 2.0;

    let mut counts: BTreeMap<LinkKind, usize> = BTreeMap::new();
    plan.links.iter().for_each(|link| *counts.entry(link.kind).or_default() += 1);
    for (kind, count) in counts {
        column.counted(line(kind, false, format!("M0 {}h28", column.y)), kind.name(), count);
    }
    let with_needs = plan.links.iter().filter(|link| !link.needs.is_empty()).count();
    column.counted(line(LinkKind::Walk, true, format!("M0 {}h28", column.y)), "conditional", with_needs);
    if !plan.links.is_empty() {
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
    column.text(0.0, &format!("floor height {:.0} to {:.0}", plan.min.z, plan.max.z), palette::TEXT);
    if plan.is_tinted {
        column.text(0.0, &format!("tinted by area ({})", level.areas.len()), palette::TEXT);
    }
    column.y += ROW / 2.0;

    let units = (BAR / plan.pixels_per_unit).log2().floor().exp2();
    column.bar(0.0, units * plan.pixels_per_unit, 3.0, palette::TEXT);
    column.y += ROW * 0.75;
    column.text(0.0, &format!("{units} units"), palette::TEXT);
    column.text(0.0, &format!("x {:.0} to {:.0}", plan.min.x, plan.max.x), palette::TEXT);
    column.text(0.0, &format!("y {:.0} to {:.0}", plan.min.y, plan.max.y), palette::TEXT);
    if level.omissions.props_without_model > 0 {
        column.text(
            0.0,
            &format!("solid props left out: {}", level.omissions.props_without_model),
            palette::WARNING,
        );
    }
    column.group
}
