//! Pictures of a level, and the HTML page that shows it in 3D.
//!
//! [`svg()`] draws the level from above, [`diagram()`] draws its areas as boxes, and [`png()`] renders either.
//! [`html`] packs [`PageData`] into one file with the script in this crate's `page` folder.

mod diagram;
mod error;
mod geometry;
mod imported;
mod page;
mod page_data;
mod palette;
mod png;
mod text;
mod top_view;

pub use diagram::{DiagramTheme, diagram};
pub use error::ViewError;
pub use geometry::Geometry;
pub use imported::{ImportedGraph, with_graph};
pub use page::html;
pub use page_data::{PageData, PlayedGame};
pub use png::png;
pub use top_view::{Overlay, PictureOptions, heat_maps, svg};
