//! How entities, names and positions are written in messages.

use waysmith_level::{EntityRef, SourceLocation, coordinates};
use waysmith_map::{BrushSite, Map};

const MAX_NAME: usize = 120;

/// The advice for a doubt, alone and after a remedy.
pub const TRY_IT: &str = "try it in the game";
pub const IF_IT_WORKS: &str = "or try it in the game";

/// Text from a map must not be able to drive a terminal, or to begin a line of its own.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "?")
}

pub fn quoted(name: &str) -> String {
    let end = name.floor_char_boundary(MAX_NAME);
    format!("`{}{}`", &name[..end], if end < name.len() { "…" } else { "" })
}

/// Its class, and its name or else its position.
pub fn entity(label: &EntityRef) -> String {
    match label.name.as_str() {
        "" => format!("{} at {}", label.class, coordinates(label.position)),
        name => format!("{} {}", label.class, quoted(name)),
    }
}

/// The same, followed by its line and Hammer id as far as those are known.
pub fn located(label: &EntityRef) -> String {
    format!("{}{}", entity(label), label.source)
}

/// A world brush by its corners, followed by its line and Hammer id if the map is a `.vmf`.
pub fn brush(map: &Map, index: usize) -> String {
    let source = map.world_brush_sites.get(index).map_or_else(
        SourceLocation::default,
        |BrushSite { site, hammer_id }| SourceLocation {
            file: Some(site.file.to_string()),
            line: Some(site.line),
            hammer_id: *hammer_id,
        },
    );
    let bounds = map.models[0][index].bounds;
    format!("the brush from {} to {}{source}", coordinates(bounds.min), coordinates(bounds.max))
}
