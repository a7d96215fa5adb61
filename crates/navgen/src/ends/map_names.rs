//! What names say of the order of two maps. Each answer is positive if the other map comes first, and 0 if the
//! names say nothing.

use std::cmp::Ordering;

use itertools::Itertools;

/// Numbered maps are nearly always played in order.
const BY_NUMBER: i32 = 3;
/// Lettered maps often are not, since mappers add them later.
const BY_LETTER: i32 = 1;
const BY_LANDMARK: i32 = 2;
const BY_WORD: i32 = 1;

/// In lower case, without its folder and without the suffix that decompilers add.
fn plain(name: &str) -> String {
    let name = name.rsplit(['/', '\\']).next().unwrap_or(name).to_ascii_lowercase();
    name.strip_suffix("_d").unwrap_or(&name).to_owned()
}

/// The runs of digits, and those of letters.
fn words(name: &str) -> Vec<String> {
    let runs = name.chars().chunk_by(|letter| (letter.is_alphanumeric(), letter.is_ascii_digit()));
    runs.into_iter().filter(|((is_word, _), _)| *is_word).map(|(_, run)| run.collect()).collect()
}

/// The words of both names. A copy's prefix, such as the `sdk_` of Valve's samples, is dropped from the first.
fn aligned(own: &str, other: &str) -> (Vec<String>, Vec<String>) {
    let (mut own, other) = (words(&plain(own)), words(&plain(other)));
    let prefix = own.iter().take(2).position(|word| Some(word) == other.first());
    own.drain(..prefix.unwrap_or(0));
    (own, other)
}

/// The name by which exits know a map whose file may be a decompiled copy, or one of Valve's samples.
pub fn name_in_game(name: &str) -> String {
    let name = plain(name);
    name.strip_prefix("sdk_").unwrap_or(&name).to_owned()
}

pub fn is_same(own: &str, other: &str) -> bool {
    let own = words(&name_in_game(own));
    own == words(&plain(other)) && own.len() > 1
}

/// By the first word that differs, after a common beginning.
pub fn sequence(own: &str, other: &str) -> i32 {
    let (own, other) = aligned(own, other);
    let common = own.iter().zip(&other).take_while(|(a, b)| a == b).count();
    let [own, other] = [&own, &other].map(|words| words.get(common).map_or("", String::as_str));
    let is_letter = |word: &str| word.len() <= 1 && !word.starts_with(|it: char| it.is_ascii_digit());
    match (own.parse::<u32>(), other.parse::<u32>()) {
        _ if common == 0 => 0,
        (Ok(own), Ok(other)) => own.cmp(&other) as i32 * BY_NUMBER,
        // The first of a series often has no number.
        (Ok(2..), Err(_)) if other.is_empty() => BY_NUMBER,
        (Err(_), Ok(2..)) if own.is_empty() => -BY_NUMBER,
        _ if is_letter(own) && is_letter(other) => own.cmp(other) as i32 * BY_LETTER,
        _ => 0,
    }
}

/// Mappers name a landmark after the maps that it joins, in the order of play: `yard_to_mill`, or `yard_to_2`.
pub fn in_landmark(own: &str, other: &str, landmark: &str) -> i32 {
    const SHORTEST_NAME: usize = 3;
    let landmark = landmark.to_ascii_lowercase();
    // Where both begin at one place, the shorter is only a part of the longer.
    let place = |name: &str| {
        let name = Some(plain(name)).filter(|name| (SHORTEST_NAME..landmark.len()).contains(&name.len()))?;
        Some((landmark.find(&name)?, std::cmp::Reverse(name.len())))
    };
    let begins_a_pair = |(at, length): (usize, std::cmp::Reverse<usize>)| {
        at == 0 && landmark[length.0..].trim_start_matches(['_', '-']).starts_with("to")
    };
    let order = match (place(own), place(other)) {
        (Some(own), Some(other)) => own.cmp(&other),
        (Some(own), None) if begins_a_pair(own) => Ordering::Less,
        (None, Some(other)) if begins_a_pair(other) => Ordering::Greater,
        _ => Ordering::Equal,
    };
    order as i32 * BY_LANDMARK
}

/// Mappers name an exit after its part, as in `changelevel_start`, and so too a map that is still to be made.
/// A landmark has both parts, one in each map.
pub fn in_exit_name(name: &str) -> i32 {
    let words = words(&name.to_ascii_lowercase());
    let has_any = |wanted: &[&str]| i32::from(words.iter().any(|word| wanted.contains(&word.as_str())));
    (has_any(&["back", "before", "prev", "previous", "start", "entry", "entrance"])
        - has_any(&["next", "end", "exit", "out"]))
        * BY_WORD
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_say_more_than_letters_and_words_nothing() {
        let others = ["mill_9", "MILL_11", "mill_10a", "mill_yard", "yard_01", ""];
        assert_eq!(others.map(|other| sequence("sdk_mill_10_d", other)), [3, -3, -1, 0, 0, 0]);
        assert_eq!([sequence("mill2_final", "mill"), sequence("mill", "mill2")], [3, -3]);
        assert!(is_same("sdk_mill_10_d", "mill_10") && !is_same("mill_10", "mill_1"));
    }

    #[test]
    fn only_whole_words_of_an_exits_name_count() {
        assert_eq!(
            ["Changelevel_Start", "exit2", "exit_back", "backyard", ""].map(in_exit_name),
            [1, -1, 0, 0, 0]
        );
    }

    #[test]
    fn a_landmark_names_the_earlier_map_first() {
        let landmarks = ["lm_yard_mill", "mill-yard", "yard_to_2", "milltoy", "yard_landmark", "yard"];
        assert_eq!(landmarks.map(|name| in_landmark("mill", "yard", name)), [2, -2, 2, -2, 0, 0]);
    }
}
