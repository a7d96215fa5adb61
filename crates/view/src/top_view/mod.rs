//! The level from above, as SVG. North is up, and higher floor covers lower.

mod captions;
mod entities;
mod frame;
mod game_mode;
mod graph;
mod heat;
mod legend;
mod overlay;
mod routes;

use std::ops::RangeInclusive;

use frame::Frame;
use glam::{Vec2, vec2};
pub use overlay::Overlay;
use svg::node::element::{Group, Rectangle};
use svg::{Document, Node};
use waysmith_level::Level;
use waysmith_paintball::MatchReport;

use crate::error::ViewError;
use crate::palette;
use crate::text::FONT;

/// What to draw, and how large.
#[derive(Clone, Debug)]
pub struct PictureOptions {
    /// Only what lies at these heights is drawn.
    pub heights: RangeInclusive<f32>,
    /// The length of the picture's longer side, in pixels.
    pub size: u32,
    pub overlay: Overlay,
}

/// Draws the floor tinted by area and shaded by height, the links coloured by kind, the doors with their
/// buttons, the game mode, and a legend.
pub fn svg(level: &Level, options: &PictureOptions) -> Result<String, ViewError> {
    let (picture, size) = draw(level, options)?;
    Ok(document(picture, size))
}

/// Four pictures in one: a row for each team, with where its players hit from and where they are hit.
pub fn heat_maps(level: &Level, report: &MatchReport, size: u32) -> Result<String, ViewError> {
    let (mut all, mut each) = (Group::new(), Vec2::ZERO);
    for (team, row) in report.teams.iter().zip([0.0, 1.0]) {
        for (words, cells, column) in [("hits from", &team.hits_from, 0.0), ("is hit", &team.hit_at, 1.0)] {
            let overlay = Overlay {
                hits: Some((format!("Where team {} {words}", team.team), cells.clone())),
                ..Overlay::NONE
            };
            let (picture, size) =
                draw(level, &PictureOptions { heights: f32::MIN..=f32::MAX, size, overlay })?;
            all.append(picture.set("transform", format!("translate({} {})", column * size.x, row * size.y)));
            each = size;
        }
    }
    Ok(document(all, 2.0 * each))
}

fn draw(level: &Level, options: &PictureOptions) -> Result<(Group, Vec2), ViewError> {
    let is_tinted = !options.overlay.wants_plain_floor();
    let frame = Frame::new(level, &options.heights, options.size, is_tinted)?;
    let mut picture = Group::new().add(graph::floor(&frame, is_tinted));
    if frame.shows_graph {
        picture.append(routes::level_lanes(&frame));
    }
    picture.append(graph::links(&frame));
    for dot in graph::waypoints(&frame) {
        picture.append(dot);
    }
    if let Some(goal) = frame.unreached_goal {
        picture.append(graph::unreached_goal(frame.pixel(goal)));
    }
    picture.append(entities::draw(&frame));
    if options.overlay.hits.is_none() {
        picture.append(captions::draw(&frame));
    }
    picture.append(game_mode::draw(&frame));

    let (legend, legend_height) = legend::draw(level, &frame, is_tinted);
    let size = vec2(frame.size.x + legend::WIDTH, frame.size.y.max(legend_height));
    Ok((Group::new().add(picture).add(options.overlay.draw(&frame, size.y)).add(legend), size))
}

fn document(picture: Group, Vec2 { x: width, y: height }: Vec2) -> String {
    let document = Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", format!("{FONT}, monospace"))
        .add(Rectangle::new().set("width", width).set("height", height).set("fill", palette::BACKGROUND))
        .add(picture);
    document.to_string() + "\n"
}
