//! Patterns of the files and folders that a search for maps leaves out.

use std::path::Path;

use wildmatch::WildMatch;

/// Whether one of the patterns matches a file, or a folder that it lies in. `relative` is its path from where the
/// patterns are measured. One without a slash matches a name at any depth, as in a `.gitignore`.
pub fn is_excluded(patterns: &[String], relative: &Path) -> bool {
    let parts = relative.iter().map(|part| part.to_string_lossy().to_lowercase()).filter(|part| part != ".");
    let parts = Vec::from_iter(parts);
    patterns.iter().any(|pattern| {
        let pattern = pattern.trim().to_lowercase().replace('\\', "/");
        let pattern = pattern.trim_end_matches('/');
        let words = pattern.split('/').filter(|word| !["", "."].contains(word));
        let anywhere = (!pattern.contains('/')).then_some("**");
        !pattern.is_empty() && begins(&Vec::from_iter(anywhere.into_iter().chain(words)), &parts)
    })
}

/// Whether the parts of a pattern match the first parts of a path.
fn begins(pattern: &[&str], path: &[String]) -> bool {
    // For each number of the path's parts, whether the pattern so far matches exactly those.
    let mut matched = Vec::from_iter((0..=path.len()).map(|count| count == 0));
    for word in pattern {
        let (before, word_pattern) = (matched.clone(), WildMatch::new(word));
        for count in 0..=path.len() {
            matched[count] = match *word {
                "**" => before[..=count].contains(&true),
                _ => count > 0 && before[count - 1] && word_pattern.matches(&path[count - 1]),
            };
        }
    }
    matched.contains(&true)
}
