//! The level from above, as SVG. North is up, and higher floor covers lower.

mod captions;
mod entities;
mod frame;
mod game_mode;
mod graph;
mod heat;
mod legend;
mod overlay;

use std::ops::RangeInclusive;

use frame::Frame;
pub use overlay::Overlay;
use svg::node::element::{Group, Rectangle};
use svg::{Document, Node};
use waysmith_level::Level;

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
    let frame = Frame::new(level, &options.heights, options.size)?;
    // Under a heat map the floor is grey, since tints would read as heat.
    let is_tinted = options.overlay.traffic.is_empty();
    let mut picture = Group::new().add(graph::floor(&frame, is_tinted)).add(graph::links(&frame));
    for dot in graph::waypoints(&frame) {
        picture.append(dot);
    }
    if let Some(goal) = frame.unreached_goal {
        picture.append(graph::unreached_goal(frame.pixel(goal)));
    }
    picture.append(entities::draw(&frame));
    picture.append(captions::draw(&frame));
    picture.append(game_mode::draw(&frame));

    let (legend, legend_height) = legend::draw(level, &frame, is_tinted);
    let (width, height) = (frame.size.x + legend::WIDTH, frame.size.y.max(legend_height));
    let document = Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", format!("{FONT}, monospace"))
        .add(Rectangle::new().set("width", width).set("height", height).set("fill", palette::BACKGROUND))
        .add(picture)
        .add(options.overlay.draw(&frame, height))
        .add(legend);
    Ok(document.to_string() + "\n")
}
