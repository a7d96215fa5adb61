//! Rendering an SVG drawing with resvg and the embedded font.

use resvg::{tiny_skia, usvg};

use crate::error::ViewError;

/// The bytes of a PNG file of the drawing.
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
