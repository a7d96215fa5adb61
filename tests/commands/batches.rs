//! `puzzle-gen`: batches and answers.

use std::collections::BTreeMap;
use std::fs;

use waysmith_planner::PddlTask;
use waysmith_puzzlegen::BatchIndex;

use crate::generated_files::schema;
use crate::solving::desk_with_rooms;
use crate::support::{Desk, PUZZLE_GEN};

pub fn index(desk: &Desk, folder: &str) -> BatchIndex {
    serde_json::from_slice(&desk.bytes(&format!("{folder}/index.json"))).unwrap()
}

/// But for those whose names have this in them.
fn files(desk: &Desk, folder: &str, except: &str) -> BTreeMap<String, Vec<u8>> {
    let names = fs::read_dir(desk.path(folder))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names
        .filter(|name| !name.contains(except))
        .map(|name| (name.clone(), desk.bytes(&format!("{folder}/{name}"))))
        .collect()
}

#[test]
fn same_seed() {
    let desk = desk_with_rooms();
    for (folder, options) in [
        ("a", "--threads 1"),
        ("b", "--threads 4"),
        ("c", "--threads 1 --solutions"),
        ("d", "--threads 3 --solutions"),
    ] {
        let said =
            desk.line(PUZZLE_GEN, &format!("rooms.pddl --count 100 --seed 7 -o {folder} {options}"), 0);
        assert!(said.contains("accepted 100 of") && said.contains("####"), "{said}");
        assert!(files(&desk, folder, "plan") == files(&desk, "a", "?"));
    }
    assert!(files(&desk, "c", "?") == files(&desk, "d", "?") && files(&desk, "c", "?").len() == 203);
    for entry in index(&desk, "c").puzzles {
        let task = PddlTask::read(&desk.text(&format!("c/{}", entry.problem))).unwrap();
        assert_eq!(
            task.replay(&desk.text(&format!("c/{}.plan.txt", entry.stem()))).ok().map(|plan| plan.len()),
            entry.steps
        );
    }
    jsonschema::validate(
        &schema("batch-index.schema.json"),
        &serde_json::from_slice(&desk.bytes("a/index.json")).unwrap(),
    )
    .unwrap();
    assert_eq!(desk.text("a/index.csv").lines().count(), 101);
}

#[test]
fn impossible_request() {
    let desk = Desk::new();
    desk.put(
        "pair.pddl",
        "(define (problem pair) (:domain bots-domain) (:objects me - bot a b - area d - door k - button)
           (:init (at me a) (empty me) (between d a b) (button-at k a)) (:goal (at me b)))",
    );
    assert!(
        desk.line(PUZZLE_GEN, "pair.pddl --count 1 --presses 10.. -o out", 1)
            .contains("cannot meet --presses 10..")
    );
    assert!(desk.line(PUZZLE_GEN, "pair.pddl --count 2 -o out", 1).contains("cannot meet --count 2"));
    assert!(!desk.path("out").exists());
}

#[test]
fn shards_and_interrupted_runs_end_in_the_same_files() {
    let desk = Desk::new();
    desk.put_maze("maze.bsp");
    let run = |options: &str, status| {
        desk.line(PUZZLE_GEN, &format!("maze.bsp --count 24 --seed 5 {options}"), status)
    };
    run("-o whole", 0);
    assert!(run("-o parts --shard 3/3", 0).contains("8 of 24 so far"));
    run("-o parts --shard 1/3", 0);
    run("-o parts --shard 2/3", 0);
    assert!(files(&desk, "parts", "shard") == files(&desk, "whole", "?"));

    run("-o late --time-limit 0", 3);
    assert!(run("-o late", 0).contains("going on after"));
    fs::remove_file(desk.path("late/puzzle-0007.pddl")).unwrap();
    assert!(run("-o late", 0).contains("already"));
    assert!(files(&desk, "late", "?") == files(&desk, "whole", "?"));
}

#[test]
fn another_batch_is_replaced_only_by_force() {
    let desk = desk_with_rooms();
    desk.line(PUZZLE_GEN, "rooms.pddl --count 9 --traps -o out", 0);
    desk.line(PUZZLE_GEN, "rooms.pddl --count 9 --solutions -o out", 0);
    assert!(index(&desk, "out").puzzles.iter().all(|entry| entry.has_trap.is_some()));
    ["notes.txt", "puzzle-0001.vmf", "puzzle-0002.pddl"]
        .into_iter()
        .for_each(|name| desk.put(&format!("out/{name}"), "mine"));
    assert!(desk.line(PUZZLE_GEN, "rooms.pddl --count 9 -o out", 2).contains("puzzle-0002.pddl"));
    let before = files(&desk, "out", "?");
    assert!(desk.line(PUZZLE_GEN, "rooms.pddl --count 2 -o out", 2).contains("another batch"));
    desk.line(PUZZLE_GEN, "rooms.pddl --count 2 --steps 99 -o out --force", 1);
    assert!(files(&desk, "out", "?") == before);
    desk.line(PUZZLE_GEN, "rooms.pddl --count 2 --unsolvable -o out --force", 0);
    assert_eq!([files(&desk, "out", "replaced").len(), files(&desk, "out/replaced-1", "?").len()], [6, 2]);
    assert!(
        index(&desk, "out").puzzles.iter().all(|entry| entry.steps.is_none() && entry.explorable >= Some(3))
    );
}

#[test]
fn given_wirings_get_one_answer_each() {
    let desk = desk_with_rooms();
    desk.put("w.txt", "0,0 0,3 2,3\r\n1 1 1\r\n- - - open=2,3\r\n");
    assert_eq!(desk.line(PUZZLE_GEN, "rooms.pddl --wirings w.txt", 0), "10\nunsolvable\n4\n");
    assert!(
        desk.line(PUZZLE_GEN, "rooms.pddl --wirings w.txt --state-limit 0", 3)
            .starts_with("unknown\nunsolvable\n")
    );
    desk.put("w.txt", "0 1 2\n0 1 9\n");
    assert!(desk.line(PUZZLE_GEN, "rooms.pddl --wirings w.txt", 2).contains("w.txt:2:5"));
}
