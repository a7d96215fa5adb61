//! The kinds of picture that commands write.

use std::path::Path;

use miette::Result;

use crate::files::about;
use crate::output;

#[derive(Clone, Copy)]
pub enum Picture {
    Svg,
    Png,
}

impl Picture {
    pub fn named(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "svg" => Some(Self::Svg),
            "png" => Some(Self::Png),
            _ => None,
        }
    }

    /// The file's bytes for a drawing in SVG.
    pub fn render(self, path: &Path, drawing: String) -> Result<Vec<u8>> {
        match self {
            Self::Svg => Ok(drawing.into_bytes()),
            Self::Png => about(path, waysmith_view::png(&drawing)),
        }
    }
}

/// Only a picture or one of the viewer's pages may be replaced.
pub fn check_path(path: &Path, is_forced: bool) -> Result<()> {
    let is_picture = |bytes: &[u8]| {
        [&b"\x89PNG"[..], b"<svg", b"<?xml"].iter().any(|it| bytes.starts_with(it))
            || waysmith_view::is_page(bytes)
    };
    if !is_forced && output::existing(path)?.is_some_and(|bytes| !is_picture(&bytes)) {
        return Err(output::refusal(path, "exists, and is not a picture"));
    }
    Ok(())
}
