use miette::Diagnostic;
use thiserror::Error;

/// Why there is no picture.
#[derive(Debug, Error, Diagnostic)]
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
