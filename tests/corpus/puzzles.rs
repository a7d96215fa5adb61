//! The thesis's exact answers, and real maps as puzzles.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use waysmith_map::map_name;

use crate::support::{corpus, level_file, level_of, scratch, source_maps, succeed};

fn pddl_gen(input: &Path, folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pddl-gen"));
    command.arg(input).arg("-o").arg(folder);
    command
}

fn steps_in(folder: &Path, file: &str) -> Option<usize> {
    fs::read_to_string(folder.join(file)).ok().map(|plan| plan.lines().count())
}

/// As a problem, as a source and as a compiled map.
pub fn thesis_mazes(folder: &Path) -> [PathBuf; 3] {
    let spec = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/thesis-maze/spec.toml");
    let [source, compiled] = ["maze.vmf", "maze.bsp"].map(|name| folder.join(name));
    for map in [&source, &compiled] {
        succeed(Command::new(env!("CARGO_BIN_EXE_level-build")).arg(&spec).arg("-o").arg(map));
    }
    [corpus().join("thesis/appendix-d.pddl"), source, compiled]
}

#[test]
#[ignore = "needs the corpus"]
fn all_ten_thousand_wirings_get_the_exact_answer() {
    let (thesis, folder) = (corpus().join("thesis"), scratch("wirings"));
    let answers = fs::read_to_string(thesis.join("wirings-answers.txt")).unwrap();
    assert_eq!(answers.lines().count(), 10_000);
    for maze in thesis_mazes(&folder) {
        let said = succeed(
            Command::new(env!("CARGO_BIN_EXE_puzzle-gen"))
                .arg(&maze)
                .arg("--wirings")
                .arg(thesis.join("wirings.txt")),
        );
        assert!(said.lines().eq(answers.lines()), "{maze:?}");
    }
}

#[test]
#[ignore = "needs the corpus and up-fast-downward"]
fn appendix_d_takes_39_steps_by_either_planner() {
    let folder = scratch("appendix-d");
    for maze in thesis_mazes(&folder) {
        for arguments in [&["--traps"][..], &["--traps", "--planner", "fast-downward"]] {
            succeed(pddl_gen(&maze, &folder).args(arguments));
            assert_eq!([steps_in(&folder, "plan.txt"), steps_in(&folder, "trap.txt")], [Some(39), Some(29)]);
        }
    }
}

/// Each map is asked for its own goal, if it has one, and for its last area.
#[test]
#[ignore = "needs the corpus and up-fast-downward"]
fn fast_downward_agrees_on_real_maps() {
    let (folder, mut solved) = (scratch("real-puzzles"), Vec::new());
    for map in source_maps() {
        let (level, name) = (level_of(&map), map_name(&map).unwrap());
        let last = ["--goal", level.areas.last().unwrap().name.as_str()];
        for goal in level.goal.as_ref().map(|_| &[][..]).into_iter().chain([&last[..]]) {
            let [ours, theirs] = [&["--solve"][..], &["--planner", "fast-downward"]].map(|solver| {
                let status =
                    pddl_gen(&level_file(&map), &folder).args(goal).args(solver).output().unwrap().status;
                (status.code().unwrap(), steps_in(&folder, "plan.txt"))
            });
            assert!(ours == theirs && ours.0 != 2, "{name} {goal:?}: {ours:?} against {theirs:?}");
            if goal.is_empty() {
                println!("{name}: status {}, steps {:?}", ours.0, ours.1);
                assert_ne!(ours.0, 1, "people have finished {name}");
                solved.extend(ours.1);
            }
        }
    }
    assert!(solved.len() >= 3, "{solved:?}");
}
