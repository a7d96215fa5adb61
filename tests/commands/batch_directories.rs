//! `puzzle-gen`: who may write to a batch directory, and what stays in it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use crate::support::*;

const BATCH: &str = "rooms.pddl --count 4 --solutions -o b";

#[test]
fn each_file_that_someone_has_made_or_edited_is_kept() {
    let dir = TestDir::with_example_problem();
    dir.write("b/index.csv", "mine");
    dir.assert_refused(PUZZLE_GEN, BATCH, "index.csv");
    fs::remove_dir_all(dir.path("b")).unwrap();
    dir.run(PUZZLE_GEN, BATCH, 0);
    let whole = dir.files("b");

    let edits = [
        ("index.csv", "puzzle-0001", "my favourite"),
        ("index.json", "\"presses\":", "\"presses\":1"),
        ("domain.pddl", "bots-domain", "my-domain"),
        ("puzzle-0002.pddl", "(:init", "(:init "),
        ("puzzle-0003.plan.txt", "(", "; mine\n("),
    ];
    for (name, old, new) in edits {
        for other in ["", " --seed 2"] {
            let path = format!("b/{name}");
            dir.edit(&path, old, new);
            let edited = dir.bytes(&path);
            dir.assert_refused(PUZZLE_GEN, &format!("{BATCH}{other}"), "--force");
            dir.run(PUZZLE_GEN, &format!("{BATCH}{other} --force"), 0);
            assert!(dir.bytes(&format!("b/replaced-1/{name}")) == edited, "{name}");
            fs::remove_dir_all(dir.path("b/replaced-1")).unwrap();
            dir.run(PUZZLE_GEN, &format!("{BATCH} --force"), 0);
            assert!(dir.files("b") == whole, "{name}");
        }
    }
}

#[test]
fn only_shards_of_one_batch_may_write_to_a_folder_at_the_same_time() {
    let dir = TestDir::new();
    dir.build_maze("maze.bsp");
    let endless = "maze.bsp --count 1000000 -o b";
    let mut first = dir.command(PUZZLE_GEN, &format!("{endless} --shard 1/2 --threads 1"));
    // Resuming a saved search prints a line, which shows that the run has locked the folder.
    dir.run(PUZZLE_GEN, &format!("{endless} --shard 1/2 --time-limit 0"), 3);
    let mut first = first.stderr(Stdio::piped()).spawn().unwrap();
    assert!(BufReader::new(first.stderr.take().unwrap()).lines().any(|it| it.unwrap().contains("going on")));

    let rivals =
        ["--seed 2 --force", "--shard 1/2", "--shard 2/3", "--shard 2/2", "--threads 1"].map(|options| {
            let rival = dir.command(PUZZLE_GEN, &format!("{endless} --time-limit 0 {options}")).output();
            rival.map(|it| String::from_utf8_lossy(&it.stderr).contains("another puzzle-gen")).ok()
        });
    first.kill().and_then(|()| first.wait()).unwrap();
    assert_eq!(rivals, [true, true, true, false, true].map(Some));

    dir.run(PUZZLE_GEN, "maze.bsp --count 2 -o b", 0);
    assert_eq!(dir.files("b").len(), 5);
}

#[test]
fn runs_that_start_together_make_one_whole_batch() {
    let dir = TestDir::with_example_problem();
    let statuses = |folder: &str, options: [&str; 3]| {
        let runs = options.map(|options| {
            let arguments = format!("rooms.pddl --count 60 -o {folder} {options}");
            dir.command(PUZZLE_GEN, &arguments).stderr(Stdio::null()).spawn().unwrap()
        });
        runs.map(|mut run| run.wait().unwrap().code().unwrap())
    };
    let seeds = ["--seed 1", "--seed 2", "--seed 3"];
    let ends = statuses("rivals", seeds);
    assert_eq!(ends.iter().sum::<i32>(), 4, "{ends:?}");
    let winner = seeds[ends.iter().position(|status| *status == 0).unwrap()];
    dir.run(PUZZLE_GEN, &format!("rooms.pddl --count 60 -o alone {winner}"), 0);
    assert!(dir.files("rivals") == dir.files("alone"));

    let shards = [1, 2, 3].map(|number| format!("{winner} --shard {number}/3"));
    assert_eq!(statuses("shards", shards.each_ref().map(String::as_str)), [0; 3]);
    let mut merged = dir.files("shards");
    merged.retain(|name, _| !name.to_string_lossy().starts_with("shard-"));
    assert!(merged == dir.files("alone"));
}

#[test]
fn each_run_gets_further_and_the_old_batch_stays_until_the_new_one_is_whole() {
    let dir = TestDir::with_example_problem();
    dir.run(PUZZLE_GEN, "rooms.pddl --count 4 --solutions -o clean", 0);
    dir.run(PUZZLE_GEN, BATCH, 0);
    let old = dir.files("b");
    // With its wirings in the folder there is no search, and a run with no time does one puzzle.
    for ready in 1..=4 {
        let printed = dir.run(PUZZLE_GEN, &format!("{BATCH} --traps --time-limit 0"), 3);
        assert!(printed.contains(&format!("with {ready} of 4 ready")), "{printed}");
        assert!(
            dir.files("b")
                .into_iter()
                .filter(|(name, _)| !name.starts_with("puzzle-gen.work"))
                .eq(old.clone())
        );
    }
    dir.run(PUZZLE_GEN, &format!("{BATCH} --traps --time-limit 0"), 0);
    dir.run(PUZZLE_GEN, "rooms.pddl --count 4 --solutions --traps -o clean", 0);
    assert!(dir.files("b") == dir.files("clean") && dir.files("b") != old);
}

#[test]
fn a_swap_that_was_killed_is_finished_by_the_next_run() {
    let dir = TestDir::with_example_problem();
    let other = "rooms.pddl --count 150 --seed 2 --solutions --force -o";
    dir.run(PUZZLE_GEN, &format!("{other} clean"), 0);
    let (journal, mut killed) = (dir.path("b/puzzle-gen.work/swap.json"), 0);
    // The swap is over in a moment, so a kill may come too late.
    for _ in 0..200 {
        dir.run(PUZZLE_GEN, "rooms.pddl --count 170 --solutions --force -o b", 0);
        let mut run = dir.command(PUZZLE_GEN, &format!("{other} b")).stderr(Stdio::null()).spawn().unwrap();
        while !journal.exists() && run.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(200));
        }
        run.kill().and_then(|()| run.wait()).unwrap();
        killed += usize::from(journal.exists());
        dir.run(PUZZLE_GEN, &format!("{other} b"), 0);
        assert!(dir.files("b") == dir.files("clean"));
        if killed == 2 {
            return;
        }
    }
    panic!("only {killed} runs were killed in their swap");
}

#[test]
fn puzzles_that_have_lost_their_index_are_not_mixed_with_new_ones() {
    let dir = TestDir::with_example_problem();
    dir.run(PUZZLE_GEN, BATCH, 0);
    for name in ["b/index.json", "b/index.csv"] {
        fs::remove_file(dir.path(name)).unwrap();
    }
    dir.assert_refused(PUZZLE_GEN, "rooms.pddl --count 2 --seed 3 -o b", "no index");
    dir.run(PUZZLE_GEN, "rooms.pddl --count 2 --seed 3 -o b --force", 0);
    assert_eq!([dir.files("b").len(), dir.files("b/replaced-1").len()], [5 + 4, 4]);
}

#[test]
fn what_is_added_to_a_batch_of_shards_stays_and_its_untouched_maps_are_renewed() {
    let (dir, batch) = (TestDir::new(), "maze.bsp --count 2 -o b");
    dir.build_maze("maze.bsp");
    for options in ["--shard 1/2", "--shard 2/2", "--traps --maps copy"] {
        dir.run(PUZZLE_GEN, &format!("{batch} {options}"), 0);
    }
    let whole = dir.files("b");
    dir.run(PUZZLE_GEN, batch, 0);
    assert!(dir.files("b") == whole && dir.text("b/index.json").contains("has_trap"));

    dir.write("maze.toml", dir.text("maze.toml") + "# ours\n");
    dir.run(PUZZLE_GEN, &format!("{batch} --maps copy"), 0);
    assert!(dir.text("b/puzzle-0001.toml").ends_with("# ours\n"));
    dir.edit("b/puzzle-0001.toml", "ours", "mine");
    dir.assert_refused(PUZZLE_GEN, &format!("{batch} --maps copy"), "puzzle-0001.toml");
}
