//! Heat maps: of traffic, in which a busier line is wider and brighter, and of the hits in matches.

use glam::{Vec2, Vec3, vec2, vec3};
use itertools::Itertools;
use svg::node::element::{Group, Path};
use waysmith_paintball::{HEAT_CELL, HeatCell};

use super::entities::rectangle;
use super::frame::Frame;
use crate::palette;
use crate::text::svg_text;

/// From the quietest to the busiest. Each is brighter than the last, so that they read in grey too.
const SCALE: [Vec3; 4] =
    [vec3(70.0, 20.0, 110.0), vec3(200.0, 45.0, 75.0), vec3(255.0, 150.0, 20.0), vec3(255.0, 255.0, 190.0)];
const SAMPLES: u8 = 4;

/// The square root keeps quiet places from vanishing beside the one busiest.
fn heat(count: u32, max: u32) -> f32 {
    (count as f32 / max as f32).sqrt()
}

fn colour(heat: f32) -> String {
    let along = heat * (SCALE.len() - 1) as f32;
    let lower = (along as usize).min(SCALE.len() - 2);
    palette::hex(SCALE[lower].lerp(SCALE[lower + 1], along - lower as f32))
}

fn line([from, to]: [Vec2; 2], heat: f32) -> Path {
    let path = Path::new().set("d", format!("M{:.1} {:.1}L{:.1} {:.1}", from.x, from.y, to.x, to.y));
    path.set("stroke", colour(heat)).set("stroke-width", (2.0 + 9.0 * heat).round())
}

/// The colour key, at the foot of a picture of this height.
fn key(frame: &Frame, max: u32, noun: &str, height: f32) -> impl Iterator<Item = Group> {
    let counts = (0..SAMPLES).map(move |row| max.div_ceil(1 << (2 * row))).dedup();
    counts.zip(0..).map(move |(count, row)| {
        let at = vec2(frame.size.x + 14.0, height - 24.0 * f32::from(SAMPLES - row));
        let text = svg_text(&waysmith_files::count(count as usize, noun), usize::MAX)
            .set("x", at.x + 34.0)
            .set("y", at.y + 5.0);
        Group::new()
            .add(line([at, at + Vec2::X * 18.0], heat(count, max)))
            .add(text.set("fill", palette::TEXT).set("font-size", 14))
    })
}

pub fn draw(frame: &Frame, traffic: &[([Vec3; 2], u32)], height: f32) -> Group {
    let max = traffic.iter().map(|(_, passes)| *passes).max().unwrap_or(1);
    let lines = traffic.iter().sorted_by_key(|(_, passes)| *passes);
    let lines = lines.map(|(ends, passes)| line(ends.map(|end| frame.pixel(end)), heat(*passes, max)));
    key(frame, max, "pass", height)
        .fold(lines.fold(Group::new().set("stroke-linecap", "round"), Group::add), Group::add)
}

pub fn draw_hits(frame: &Frame, title: &str, cells: &[HeatCell], height: f32) -> Group {
    let max = cells.iter().map(|cell| cell.hits).max().unwrap_or(1);
    let squares = cells.iter().map(|cell| {
        let outline = rectangle(frame.pixel(cell.position), Vec2::splat(HEAT_CELL * frame.pixels_per_unit));
        Path::new().set("d", outline).set("fill", colour(heat(cell.hits, max))).set("fill-opacity", 0.85)
    });
    let title = svg_text(title, 80).set("x", 24).set("y", 18).set("fill", palette::TEXT).set("font-size", 18);
    key(frame, max, "hit", height).fold(squares.fold(Group::new(), Group::add), Group::add).add(title)
}
