//! Changing a map's `MAP.toml`. Each change is tried on the map, by generating its level, before it is saved.

mod areas;
mod change;
mod editor;

pub use change::{AreaChange, Change, ChangeOutcome, EditRefusal};
pub use editor::Editor;
