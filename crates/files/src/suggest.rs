//! "Did you mean": finding the known name that a written one is a misspelling of.

/// Longer names are not compared, which bounds the quadratic cost of the edit distance.
const LONGEST_NAME: usize = 120;

/// The known name at the least edit distance from `written`, ignoring case, if it is close enough to be a typing
/// error: one edit for every four letters, and from one to three in all. Swapping two neighbours is one edit.
pub fn closest_name<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = written.trim().to_ascii_lowercase();
    let max_edits = (written.len() / 4).clamp(1, 3);
    known
        .into_iter()
        .filter(|name| (1..=LONGEST_NAME).contains(&name.len()))
        .filter(|name| name.len().abs_diff(written.len()) <= max_edits)
        .map(|name| (strsim::osa_distance(&written, &name.to_ascii_lowercase()), name))
        .filter(|(edits, _)| *edits <= max_edits)
        .min()
        .map(|(_, name)| name)
}

/// Whether one name is a whole word of the other, as `gravity` is of `sv_gravity`.
pub fn shares_whole_name(a: &str, b: &str) -> bool {
    let is_word_of = |word: &str, name: &str| {
        !word.is_empty() && name.split(['_', '-']).any(|part| part.eq_ignore_ascii_case(word))
    };
    is_word_of(a, b) || is_word_of(b, a)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn longer_names_may_have_more_typing_errors() {
        let known = ["", "goal", "Exit_Trigger"];
        assert_eq!(closest_name("gaol", known), Some("goal"));
        assert_eq!(closest_name("gaul", known), None);
        assert_eq!(closest_name("exit-triger2", known), Some("Exit_Trigger"));
        assert_eq!(closest_name("", known), None);
    }
}
