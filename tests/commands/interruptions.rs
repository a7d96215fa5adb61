//! A kill, a full disk or a closed pipe leaves no half-written file, and causes no panic.

use std::fs::File;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use crate::support::*;

const WRITERS: [(&str, &str); 6] = [
    (WAYPOINT_GEN, "maze.vmf -o old"),
    (PACK_EXPORT, "maze.vmf --to nav -o old"),
    (LEVEL_VIEW, "maze.vmf -o new.svg"),
    (LEVEL_BUILD, "spec.toml -o new.vmf"),
    (PDDL_GEN, "maze.vmf -o new"),
    (PUZZLE_GEN, "maze.vmf --apply 0 -o new.vmf"),
];
const PRINTERS: [(&str, &str); 7] = [
    (WAYPOINT_GEN, "maze.vmf -o -"),
    (PACK_EXPORT, "maze.vmf --to botrix -o -"),
    (LEVEL_CHECK, "maze.vmf --format sarif"),
    (PDDL_GEN, "maze.vmf -o new --solve"),
    (PUZZLE_GEN, "maze.vmf --wirings wirings"),
    (BOT_PLAYTEST, "maze.vmf --transcript"),
    (WAYPOINT_EDIT, "maze.vmf area list"),
];

fn setup() -> TestDir {
    let dir = TestDir::new();
    dir.build_two_rooms("maze.vmf", "gate,Open");
    dir.write("old", "from before");
    dir.write("wirings", "0\n");
    dir
}

/// Runs a command under a limit on the size of files, in blocks. The system kills a process that tries, unless the signal is ignored.
fn with_files_up_to(blocks: u32, dir: &TestDir, prelude: &str, command: &str, arguments: &str) -> Output {
    let script = format!("{prelude} ulimit -c 0; ulimit -f {blocks}; exec \"$0\" {arguments} --force");
    Command::new("sh").args(["-c", &script, command]).current_dir(dir.path("")).output().unwrap()
}

#[test]
fn a_kill_or_a_full_disk_in_the_middle_of_a_file_leaves_no_part_of_it() {
    let dir = setup();
    dir.run(WAYPOINT_GEN, "maze.vmf", 0);
    for (command, arguments) in WRITERS {
        let is_whole = |(path, bytes): &(PathBuf, Vec<u8>)| {
            path.ends_with("old") == (bytes == b"from before") && bytes.len() != 512
        };
        let full = with_files_up_to(1, &dir, "trap '' XFSZ;", command, arguments);
        let printed = String::from_utf8_lossy(&full.stderr);
        assert!(
            full.status.code() == Some(2) && printed.contains("the disk has room"),
            "{arguments}: {printed}"
        );
        assert!(dir.files("").into_iter().all(|file| is_whole(&file)), "{arguments}");

        assert_eq!(with_files_up_to(1, &dir, "", command, arguments).status.code(), None, "{arguments}");
        // Some file systems cannot make a file without a name, and keep a hidden one.
        let is_hidden = |path: &PathBuf| path.file_name().unwrap().to_string_lossy().starts_with('.');
        assert!(dir.files("").into_iter().all(|file| is_hidden(&file.0) || is_whole(&file)), "{arguments}");
    }
}

#[test]
fn a_closed_pipe_is_no_failure_and_a_full_device_is() {
    let dir = setup();
    for (command, arguments) in PRINTERS {
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        let status = |stdout: Stdio| {
            dir.command(command, arguments).stdout(stdout).stderr(closed()).status().unwrap().code()
        };
        assert_eq!(status(closed()), Some(0), "{arguments}");
        assert_eq!(status(File::create("/dev/full").unwrap().into()), Some(2), "{arguments}");
    }
}

#[test]
fn a_full_disk_or_a_kill_leaves_the_old_batch_whole_and_the_next_run_cleans_up() {
    let (dir, other) = (TestDir::with_example_problem(), "rooms.pddl --count 9 --seed 2 --solutions -o");
    dir.run(PUZZLE_GEN, &format!("{other} clean"), 0);
    dir.run(PUZZLE_GEN, "rooms.pddl --count 20 --solutions -o b", 0);
    let old = dir.files("b");
    // One block stops it at a problem, and eight at the log or the index.
    for blocks in [1, 8] {
        let run = |prelude| {
            with_files_up_to(blocks, &dir, prelude, PUZZLE_GEN, &format!("{other} b")).status.code()
        };
        assert_eq!(run("trap '' XFSZ;"), Some(2));
        assert!(dir.files("b") == old);
        assert_eq!(run(""), None);
        assert!(
            dir.files("b")
                .into_iter()
                .filter(|(name, _)| !name.starts_with("puzzle-gen.work"))
                .eq(old.clone())
        );
    }
    dir.run(PUZZLE_GEN, &format!("{other} b --force"), 0);
    assert!(dir.files("b") == dir.files("clean") && !dir.path("b/puzzle-gen.work").exists());
}
