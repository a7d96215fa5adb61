//! How things are named in messages.

use itertools::Itertools;
use waysmith_level::EntityRef;
pub use waysmith_level::coordinates as place;

const MOST_LISTED: usize = 5;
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

/// `a`, `a and b`, or `a, b, c, d, e and 7 more`.
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter().collect_vec();
    if items.len() > MOST_LISTED + 1 {
        let more = items.split_off(MOST_LISTED).len();
        items.push(format!("{more} more"));
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// `3 links`, `1 link`, `2 boxes`.
pub fn count(number: usize, noun: &str) -> String {
    let plural = if noun.ends_with('x') { "es" } else { "s" };
    format!("{number} {noun}{}", if number == 1 { "" } else { plural })
}
