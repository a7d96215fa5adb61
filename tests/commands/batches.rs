//! `puzzle-gen`: batches, and the answers for given wirings.

use std::collections::BTreeMap;
use std::fs;

use waysmith_planner::PddlTask;

use crate::support::*;

/// The files directly in a folder, without those whose names contain `except`.
fn files(dir: &TestDir, folder: &str, except: &str) -> BTreeMap<String, Vec<u8>> {
    let names = fs::read_dir(dir.path(folder))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names
        .filter(|name| !name.contains(except))
        .map(|name| (name.clone(), dir.bytes(&format!("{folder}/{name}"))))
        .collect()
}

#[test]
fn the_same_seed_gives_the_same_batch_with_any_number_of_threads() {
    let dir = TestDir::with_example_problem();
    for (folder, options) in [
        ("a", "--threads 1"),
        ("b", "--threads 4"),
        ("c", "--threads 1 --solutions"),
        ("d", "--threads 3 --solutions"),
    ] {
        let printed =
            dir.run(PUZZLE_GEN, &format!("rooms.pddl --count 100 --seed 7 -o {folder} {options}"), 0);
        assert!(printed.contains("accepted 100 of") && printed.contains("####"), "{printed}");
        assert!(files(&dir, folder, "plan") == files(&dir, "a", "?"));
    }
    assert!(files(&dir, "c", "?") == files(&dir, "d", "?") && files(&dir, "c", "?").len() == 203);
    for entry in dir.batch_index("c").puzzles {
        let task = PddlTask::read(&dir.text(&format!("c/{}", entry.problem))).unwrap();
        assert_eq!(
            task.replay(&dir.text(&format!("c/{}.plan.txt", entry.stem()))).ok().map(|plan| plan.len()),
            entry.steps
        );
    }
    jsonschema::validate(&schema("batch-index.schema.json"), &dir.read_json("a/index.json")).unwrap();
    assert_eq!(dir.text("a/index.csv").lines().count(), 101);
}

#[test]
fn an_impossible_request_names_its_constraint_and_writes_nothing() {
    let dir = TestDir::new();
    dir.write(
        "pair.pddl",
        "(define (problem pair) (:domain bots-domain) (:objects me - bot a b - area d - door k - button)
           (:init (at me a) (empty me) (between d a b) (button-at k a)) (:goal (at me b)))",
    );
    assert!(
        dir.run(PUZZLE_GEN, "pair.pddl --count 1 --presses 10.. -o out", 1)
            .contains("cannot meet --presses 10..")
    );
    assert!(dir.run(PUZZLE_GEN, "pair.pddl --count 2 -o out", 1).contains("cannot meet --count 2"));
    assert!(!dir.path("out").exists());
}

#[test]
fn shards_and_interrupted_runs_end_in_the_same_files() {
    let dir = TestDir::new();
    dir.build_maze("maze.bsp");
    let run = |options: &str, status| {
        dir.run(PUZZLE_GEN, &format!("maze.bsp --count 24 --seed 5 {options}"), status)
    };
    run("-o whole", 0);
    assert!(run("-o parts --shard 3/3", 0).contains("8 of 24 so far"));
    run("-o parts --shard 1/3", 0);
    run("-o parts --shard 2/3", 0);
    assert!(files(&dir, "parts", "shard") == files(&dir, "whole", "?"));

    run("-o late --time-limit 0", 3);
    assert!(run("-o late", 0).contains("going on after"));
    fs::remove_file(dir.path("late/puzzle-0007.pddl")).unwrap();
    assert!(run("-o late", 0).contains("already"));
    assert!(files(&dir, "late", "?") == files(&dir, "whole", "?"));
}

#[test]
fn another_batch_is_replaced_only_by_force() {
    let dir = TestDir::with_example_problem();
    dir.run(PUZZLE_GEN, "rooms.pddl --count 9 --traps -o out", 0);
    dir.run(PUZZLE_GEN, "rooms.pddl --count 9 --solutions -o out", 0);
    assert!(dir.batch_index("out").puzzles.iter().all(|entry| entry.has_trap.is_some()));
    for name in ["notes.txt", "puzzle-0001.vmf", "puzzle-0002.pddl"] {
        dir.write(&format!("out/{name}"), "mine");
    }
    assert!(dir.run(PUZZLE_GEN, "rooms.pddl --count 9 -o out", 2).contains("puzzle-0002.pddl"));
    let before = files(&dir, "out", "?");
    assert!(dir.run(PUZZLE_GEN, "rooms.pddl --count 2 -o out", 2).contains("another batch"));
    dir.run(PUZZLE_GEN, "rooms.pddl --count 2 --steps 99 -o out --force", 1);
    assert!(files(&dir, "out", "?") == before);
    dir.run(PUZZLE_GEN, "rooms.pddl --count 2 --unsolvable -o out --force", 0);
    assert_eq!([files(&dir, "out", "replaced").len(), files(&dir, "out/replaced-1", "?").len()], [6, 2]);
    assert!(
        dir.batch_index("out")
            .puzzles
            .iter()
            .all(|entry| entry.steps.is_none() && entry.explorable >= Some(3))
    );
}

#[test]
fn given_wirings_get_one_answer_each() {
    let dir = TestDir::with_example_problem();
    dir.write("w.txt", "0,0 0,3 2,3\r\n1 1 1\r\n- - - open=2,3\r\n");
    assert_eq!(dir.run(PUZZLE_GEN, "rooms.pddl --wirings w.txt", 0), "10\nunsolvable\n4\n");
    assert!(
        dir.run(PUZZLE_GEN, "rooms.pddl --wirings w.txt --state-limit 0", 3)
            .starts_with("unknown\nunsolvable\n")
    );
    dir.write("w.txt", "0 1 2\n0 1 9\n");
    assert!(dir.run(PUZZLE_GEN, "rooms.pddl --wirings w.txt", 2).contains("w.txt:2:5"));
}
