//! `puzzle-gen`: who may write to a batch's folder, and what stays in it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::solving::desk_with_rooms;
use crate::support::*;

const BATCH: &str = "rooms.pddl --count 4 --solutions -o b";

#[test]
fn each_file_that_someone_has_made_or_edited_is_kept() {
    let desk = desk_with_rooms();
    desk.put("b/index.csv", "mine");
    desk.refuses(PUZZLE_GEN, BATCH, "index.csv");
    fs::remove_dir_all(desk.path("b")).unwrap();
    desk.line(PUZZLE_GEN, BATCH, 0);
    let whole = desk.files("b");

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
            desk.edit(&path, old, new);
            let edited = desk.bytes(&path);
            desk.refuses(PUZZLE_GEN, &format!("{BATCH}{other}"), "--force");
            desk.line(PUZZLE_GEN, &format!("{BATCH}{other} --force"), 0);
            assert!(desk.bytes(&format!("b/replaced-1/{name}")) == edited, "{name}");
            fs::remove_dir_all(desk.path("b/replaced-1")).unwrap();
            desk.line(PUZZLE_GEN, &format!("{BATCH} --force"), 0);
            assert!(desk.files("b") == whole, "{name}");
        }
    }
}

#[test]
fn a_folder_takes_one_writer_but_for_the_shards_of_its_batch() {
    let desk = Desk::new();
    desk.put_maze("maze.bsp");
    let endless = "maze.bsp --count 1000000 -o b";
    let mut first = Command::new(PUZZLE_GEN);
    first.args(endless.split(' ')).args(["--shard", "1/2", "--threads", "1"]).current_dir(desk.path(""));
    // It says that it goes on only once it has the folder.
    desk.line(PUZZLE_GEN, &format!("{endless} --shard 1/2 --time-limit 0"), 3);
    let mut first = first.stderr(Stdio::piped()).spawn().unwrap();
    assert!(BufReader::new(first.stderr.take().unwrap()).lines().any(|it| it.unwrap().contains("going on")));

    let rivals =
        ["--seed 2 --force", "--shard 1/2", "--shard 2/3", "--shard 2/2", "--threads 1"].map(|options| {
            let arguments = format!("{endless} --time-limit 0 {options}");
            let rival =
                Command::new(PUZZLE_GEN).args(arguments.split(' ')).current_dir(desk.path("")).output();
            rival.map(|it| String::from_utf8_lossy(&it.stderr).contains("another puzzle-gen")).ok()
        });
    first.kill().and_then(|()| first.wait()).unwrap();
    assert_eq!(rivals, [true, true, true, false, true].map(Some));

    desk.line(PUZZLE_GEN, "maze.bsp --count 2 -o b", 0);
    assert_eq!(desk.files("b").len(), 5);
}

#[test]
fn runs_that_start_together_make_one_whole_batch() {
    let desk = desk_with_rooms();
    let statuses = |folder: &str, options: [&str; 3]| {
        let runs = options.map(|options| {
            let arguments = format!("rooms.pddl --count 60 -o {folder} {options}");
            let mut run = Command::new(PUZZLE_GEN);
            run.args(arguments.split(' ')).current_dir(desk.path("")).stderr(Stdio::null()).spawn().unwrap()
        });
        runs.map(|mut run| run.wait().unwrap().code().unwrap())
    };
    let seeds = ["--seed 1", "--seed 2", "--seed 3"];
    let ends = statuses("rivals", seeds);
    assert_eq!(ends.iter().sum::<i32>(), 4, "{ends:?}");
    let winner = seeds[ends.iter().position(|status| *status == 0).unwrap()];
    desk.line(PUZZLE_GEN, &format!("rooms.pddl --count 60 -o alone {winner}"), 0);
    assert!(desk.files("rivals") == desk.files("alone"));

    let shards = [1, 2, 3].map(|number| format!("{winner} --shard {number}/3"));
    assert_eq!(statuses("shards", shards.each_ref().map(String::as_str)), [0; 3]);
    let mut merged = desk.files("shards");
    merged.retain(|name, _| !name.to_string_lossy().starts_with("shard-"));
    assert!(merged == desk.files("alone"));
}

#[test]
fn each_run_gets_further_and_the_old_batch_stays_until_the_new_one_is_whole() {
    let desk = desk_with_rooms();
    desk.line(PUZZLE_GEN, "rooms.pddl --count 4 --solutions -o clean", 0);
    desk.line(PUZZLE_GEN, BATCH, 0);
    let old = desk.files("b");
    // With its wirings in the folder there is no search, and a run with no time does one puzzle.
    for ready in 1..=4 {
        let said = desk.line(PUZZLE_GEN, &format!("{BATCH} --traps --time-limit 0"), 3);
        assert!(said.contains(&format!("with {ready} of 4 ready")), "{said}");
        assert!(
            desk.files("b")
                .into_iter()
                .filter(|(name, _)| !name.starts_with("puzzle-gen.work"))
                .eq(old.clone())
        );
    }
    desk.line(PUZZLE_GEN, &format!("{BATCH} --traps --time-limit 0"), 0);
    desk.line(PUZZLE_GEN, "rooms.pddl --count 4 --solutions --traps -o clean", 0);
    assert!(desk.files("b") == desk.files("clean") && desk.files("b") != old);
}

#[test]
fn a_swap_that_was_killed_is_finished_by_the_next_run() {
    let desk = desk_with_rooms();
    let other = "rooms.pddl --count 150 --seed 2 --solutions --force -o";
    desk.line(PUZZLE_GEN, &format!("{other} clean"), 0);
    let (journal, mut killed) = (desk.path("b/puzzle-gen.work/swap.json"), 0);
    // The swap is over in a moment, so a kill may come too late.
    for _ in 0..200 {
        desk.line(PUZZLE_GEN, "rooms.pddl --count 170 --solutions --force -o b", 0);
        let mut run = Command::new(PUZZLE_GEN);
        run.args(other.split(' ')).arg("b").current_dir(desk.path("")).stderr(Stdio::null());
        let mut run = run.spawn().unwrap();
        while !journal.exists() && run.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(200));
        }
        run.kill().and_then(|()| run.wait()).unwrap();
        killed += usize::from(journal.exists());
        desk.line(PUZZLE_GEN, &format!("{other} b"), 0);
        assert!(desk.files("b") == desk.files("clean"));
        if killed == 2 {
            return;
        }
    }
    panic!("only {killed} runs were killed in their swap");
}

#[test]
fn puzzles_that_have_lost_their_index_are_not_mixed_with_new_ones() {
    let desk = desk_with_rooms();
    desk.line(PUZZLE_GEN, BATCH, 0);
    ["b/index.json", "b/index.csv"].iter().for_each(|name| fs::remove_file(desk.path(name)).unwrap());
    desk.refuses(PUZZLE_GEN, "rooms.pddl --count 2 --seed 3 -o b", "no index");
    desk.line(PUZZLE_GEN, "rooms.pddl --count 2 --seed 3 -o b --force", 0);
    assert_eq!([desk.files("b").len(), desk.files("b/replaced-1").len()], [5 + 4, 4]);
}

#[test]
fn what_is_added_to_a_batch_of_shards_stays_and_its_untouched_maps_are_renewed() {
    let (desk, batch) = (Desk::new(), "maze.bsp --count 2 -o b");
    desk.put_maze("maze.bsp");
    for options in ["--shard 1/2", "--shard 2/2", "--traps --maps copy"] {
        desk.line(PUZZLE_GEN, &format!("{batch} {options}"), 0);
    }
    let whole = desk.files("b");
    desk.line(PUZZLE_GEN, batch, 0);
    assert!(desk.files("b") == whole && desk.text("b/index.json").contains("has_trap"));

    desk.put("maze.toml", desk.text("maze.toml") + "# ours\n");
    desk.line(PUZZLE_GEN, &format!("{batch} --maps copy"), 0);
    assert!(desk.text("b/puzzle-0001.toml").ends_with("# ours\n"));
    desk.edit("b/puzzle-0001.toml", "ours", "mine");
    desk.refuses(PUZZLE_GEN, &format!("{batch} --maps copy"), "puzzle-0001.toml");
}
