//! The picture formats that commands write.

use std::path::Path;

use miette::Result;
use waysmith_files::Stamp;

use crate::console::about;

#[derive(Clone, Copy)]
pub enum PictureFormat {
    Svg,
    Png,
}

impl PictureFormat {
    /// The format that a path's extension names, if it names one.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "svg" => Some(Self::Svg),
            "png" => Some(Self::Png),
            _ => None,
        }
    }

    /// Converts an SVG drawing to this format. An error names `path`.
    pub fn render(self, path: &Path, svg: String) -> Result<Vec<u8>> {
        match self {
            Self::Svg => Ok(svg.into_bytes()),
            Self::Png => about(path, waysmith_view::png(&svg)),
        }
    }

    pub fn stamp(self) -> Stamp {
        match self {
            Self::Svg => Stamp::Markup,
            Self::Png => Stamp::Png,
        }
    }
}
