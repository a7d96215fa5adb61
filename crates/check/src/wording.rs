//! How things are named in messages.

pub use waysmith_files::{count, list};
use waysmith_level::EntityRef;
pub use waysmith_level::coordinates as place;

const LONGEST_NAME: usize = 120;

/// Text from a map must not be able to drive a terminal, or to begin a line of its own.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "?")
}

pub fn quoted(name: &str) -> String {
    let end = name.floor_char_boundary(LONGEST_NAME);
    format!("`{}{}`", &name[..end], if end < name.len() { "…" } else { "" })
}

/// By its name, or else by its place.
pub fn entity(label: &EntityRef) -> String {
    match label.name.as_str() {
        "" => format!("{} at {}", label.class, place(label.position)),
        name => format!("{} {}", label.class, quoted(name)),
    }
}
