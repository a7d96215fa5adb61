//! Generated mazes, whole: the checker says of each what the referee does.

use std::path::Path;

use fastrand::Rng;
use rayon::prelude::*;
use waysmith_check::Verdict;
use waysmith_map::{Map, MapFile};
use waysmith_mapgen::Spec;

use crate::referee;
use crate::support::{AMPLE, check_map};

/// The map, its MAP.toml, and the spec with all spelt out.
pub fn built(spec: &Spec) -> Option<(Map, String, Spec)> {
    let built = waysmith_mapgen::build(spec).ok()?;
    let map = MapFile::from_bytes(Path::new("maze.vmf"), built.vmf.to_string().into_bytes()).parse().unwrap();
    Some((map, built.config_text, built.spec.unwrap()))
}

pub fn thesis() -> (Map, String, Spec) {
    built(&Spec::from_toml(include_str!("../../../../examples/thesis-maze/spec.toml")).unwrap()).unwrap()
}

/// From 4 to 7 rooms, with loops, walls and buttons to shoot.
pub fn random_spec(random: &mut Rng) -> Spec {
    loop {
        let (rooms, walls) = (random.u32(4..=7), random.u32(..3));
        let (doors, shots) = (rooms - 1 - walls + random.u32(..2), random.u32(..2));
        let (seed, players) = (random.u32(..), random.u32(1..=2));
        let text = format!(
            "[maze]\nseed = {seed}\nrooms = {rooms}\ndoors = {doors}\nwalls = {walls}\nshot_buttons = {shots}\nplayers = {players}"
        );
        if let Ok(built) = waysmith_mapgen::build(&Spec::from_toml(&text).unwrap()) {
            return built.spec.unwrap();
        }
    }
}

/// Half of them are rewired at random, which leaves many unsolvable or with a trap.
#[test]
fn a_maze_gets_an_error_exactly_if_the_referee_finds_it_unsolvable_or_a_trap_in_it() {
    let judge = |seed: u64| {
        let random = &mut Rng::with_seed(seed);
        let mut spec = random_spec(random);
        let doors = spec.doors.len();
        for button in spec.buttons.iter_mut().filter(|_| seed % 2 == 1) {
            let other = toml::Spanned::new(0..0, format!("door{}", random.usize(..doors)));
            button.toggles.retain(|own| *own != other && random.u8(..4) > 0);
            button.toggles.push(other);
        }
        let (ruling, (map, config, _)) = (referee::rule(&spec, &|_| true), built(&spec).unwrap());
        let checked = check_map(&map, &config, AMPLE);
        let errors =
            checked.0.findings.iter().filter(|finding| finding.severity == waysmith_check::Severity::Error);
        let errors = Vec::from_iter(errors.map(|finding| finding.code.code()));
        let (kind, agrees) = match (ruling.is_solvable, ruling.has_trap) {
            (true, false) => (0, checked.0.verdict == Verdict::Solvable && errors.is_empty()),
            (true, true) => (
                1,
                checked.0.verdict == Verdict::Solvable
                    && !errors.is_empty()
                    && errors.iter().all(|code| *code == "soft-lock"),
            ),
            (false, _) => (
                2,
                checked.0.verdict == Verdict::Unsolvable
                    && matches!(errors[..], ["goal-unreachable" | "too-few-players"]),
            ),
        };
        assert!(agrees, "seed {seed}, kind {kind}:\n{}\n{checked}", spec.to_toml());
        kind
    };
    let kinds: Vec<usize> = (0..crate::mutations::cases(24)).into_par_iter().map(judge).collect();
    let counts = [0, 1, 2].map(|kind| kinds.iter().filter(|own| **own == kind).count());
    println!("{counts:?} mazes were clean, had a trap, and were unsolvable");
    assert!(counts.iter().all(|count| *count > 0));
}
