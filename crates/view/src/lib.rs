//! Pictures of a level, and the page that shows it in 3D.
//!
//! [`svg()`] draws it from above, [`diagram()`] draws its areas as boxes, and [`png`] renders either. [`html`] packs a
//! [`Scene`] with the script in the crate's `page` folder.

mod areas;
mod diagram;
mod geometry;
mod heat;
mod legend;
mod overlay;
mod page;
mod palette;
mod plan;
mod scene;
mod wiring;

use std::ops::RangeInclusive;

pub use geometry::Geometry;
use miette::Diagnostic;
pub use overlay::{Overlay, with_graph};
pub use page::html;
use plan::Plan;
use resvg::{tiny_skia, usvg};
pub use scene::{ImportedGraph, PageData, PlayedGame};
use svg::Document;
use svg::node::element::{Rectangle, Text};
use thiserror::Error;
use waysmith_level::Level;

/// The embedded font, so that a PNG looks the same on every machine.
const FONT: &str = "Hack";

/// What to draw, and how large.
#[derive(Clone, Debug)]
pub struct PictureOptions {
    /// Only what lies at these heights is drawn.
    pub heights: RangeInclusive<f32>,
    /// The length of the plan's longer side, in pixels.
    pub size: u32,
    /// What goes on top.
    pub overlay: Overlay,
}

/// Why there is no picture.
#[derive(Debug, Error, Diagnostic)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each case means")]
pub enum ViewError {
    #[error("nothing lies at the chosen heights")]
    #[diagnostic(help("the level's waypoints lie between heights {0:.0} and {1:.0}"))]
    NothingAtHeights(f32, f32),

    #[error("the level has no waypoints")]
    #[diagnostic(help("generate it again with waypoint-gen"))]
    Empty,

    #[error("the picture could not be rendered: {0}")]
    #[diagnostic(help("try a smaller --size, or write an SVG"))]
    Render(String),
}

/// The floor tinted by area and shaded by height, the links coloured by kind, the doors with their
/// buttons, and a legend.
pub fn svg(level: &Level, options: &PictureOptions) -> Result<String, ViewError> {
    let plan = Plan::new(level, options)?;
    let (width, height) = (plan.size.x + legend::WIDTH, plan.size.y.max(legend::HEIGHT));
    let document = Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", format!("{FONT}, monospace"))
        .add(Rectangle::new().set("width", width).set("height", height).set("fill", palette::BACKGROUND))
        .add(plan.draw())
        .add(options.overlay.draw(&plan))
        .add(legend::draw(level, &plan));
    Ok(document.to_string() + "\n")
}

/// Each area as a box with what is in it, and the ways between them.
pub fn diagram(level: &Level) -> String {
    diagram::draw(level).to_string() + "\n"
}

/// One of those drawings as a PNG file.
pub fn png(drawing: &str) -> Result<Vec<u8>, ViewError> {
    let failed = |error: &dyn ToString| ViewError::Render(error.to_string());
    let fonts = usvg::FontdbResolver::new(|| {
        let mut fonts = usvg::fontdb::Database::new();
        fonts.load_font_data(epaint_default_fonts::HACK_REGULAR.to_vec());
        fonts
    });
    let resolvers = usvg::Resolvers { font: &fonts, ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_str(drawing, &usvg::Options::default(), &resolvers)
        .map_err(|error| failed(&error))?;
    let size = tree.size().to_int_size();
    let mut pixmap =
        tiny_skia::Pixmap::new(size.width(), size.height()).ok_or_else(|| failed(&"it is too large"))?;
    resvg::render(&tree, tiny_skia::Transform::identity(), &mut pixmap.as_mut());
    pixmap.encode_png().map_err(|error| failed(&error))
}

/// The first letters of a text. XML cannot hold control characters, escaped or not.
fn words(text: &str, most: usize) -> Text {
    let is_printable = |letter: &char| !letter.is_control() && !('\u{fffe}'..='\u{ffff}').contains(letter);
    Text::new(text.chars().filter(is_printable).take(most).collect::<String>())
}
