//! The paths that a map gives for its models, materials and instances. Either kind of slash may separate the parts.

/// Converts to lower case with forward slashes, and drops empty parts and `.`.
pub fn normalised(path: &str) -> String {
    let lower = path.to_ascii_lowercase();
    lower.split(['/', '\\']).filter(|part| !["", "."].contains(part)).collect::<Vec<_>>().join("/")
}

/// The greatest number of folders by which a path rises above its start on the way.
pub fn levels_up(path: &str) -> usize {
    let (mut depth, mut least) = (0isize, 0);
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => depth -= 1,
            _ => depth += 1,
        }
        least = least.min(depth);
    }
    least.unsigned_abs()
}

/// True for `C:\maps` and `\\server\maps`. The game takes a path with one leading slash to be within its folder.
pub fn is_absolute(path: &str) -> bool {
    path.get(1..2) == Some(":") || path.starts_with("\\\\") || path.starts_with("//")
}
