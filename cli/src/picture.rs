//! The kinds of picture that commands write.

use std::path::Path;

use miette::Result;
use waysmith_files::Stamp;

use crate::files::about;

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

    pub fn stamp(self) -> Stamp {
        match self {
            Self::Svg => Stamp::Markup,
            Self::Png => Stamp::Png,
        }
    }
}
