//! The picture formats that commands write.

use std::path::Path;

use miette::{Result, miette};
use waysmith_files::Stamp;

use crate::console::{self, about};
use crate::output;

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

    pub fn required_of(path: &Path) -> Result<Self> {
        Self::of_path(path).ok_or_else(|| {
            miette!(help = "end the name in .png or .svg", "{}: unknown kind of picture", path.display())
        })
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

/// Writes a drawing in the format that the path names, and says so.
pub fn write(path: &Path, svg: Result<String, waysmith_view::ViewError>, is_forced: bool) -> Result<()> {
    let format = PictureFormat::required_of(path)?;
    output::write(
        output::to(path, is_forced).stamped(format.stamp()),
        &format.render(path, about(path, svg)?)?,
    )?;
    console::say(&format!("wrote {}", path.display()));
    Ok(())
}
