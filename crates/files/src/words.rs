//! Counts, lists and paths as messages spell them.

use std::path::{MAIN_SEPARATOR, Path};

const MAX_LISTED: usize = 5;

/// A number with its noun, as in `1 link`, `3 links` or `2 boxes`.
pub fn count(number: usize, noun: &str) -> String {
    let plural = if ["x", "ch", "ss"].iter().any(|end| noun.ends_with(end)) { "es" } else { "s" };
    format!("{number} {noun}{}", if number == 1 { "" } else { plural })
}

/// Joins items as in `a`, `a and b`, or `a, b, c, d, e and 7 more`.
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    let mut items = Vec::from_iter(items);
    if items.len() > MAX_LISTED + 1 {
        let more = items.split_off(MAX_LISTED).len();
        items.push(format!("{more} more"));
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// A path with forward slashes, so that reports are the same on every system.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
