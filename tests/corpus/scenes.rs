//! Small sources that each isolate one rule of the game. `docs/quality.md` has the results.

use crate::support::{corpus, judge};

/// The judge fails on a wrong answer, and lists those that are unknown.
#[test]
#[ignore = "needs the corpus"]
fn no_scene_is_wrong_and_few_are_unknown() {
    let scenes = corpus().join("scenes");
    let marks = judge("judge_scenes.py", &[env!("CARGO_BIN_EXE_level-check").as_ref(), scenes.as_os_str()]);
    println!("{marks}");
    let total = std::fs::read_to_string(scenes.join("expected.tsv")).unwrap().lines().count() - 1;
    let unknown = marks.lines().filter(|line| line.starts_with("unknown ")).count();
    assert!(20 * unknown <= total, "{unknown} of {total} are unknown");
}
