//! How entities, names and positions are written in messages.

use waysmith_level::{EntityRef, coordinates};

const MAX_NAME: usize = 120;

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
