//! A kill, a full disk or a closed pipe leaves no half-written file, and causes no panic.

use std::collections::BTreeMap;
use std::fs::{self, File};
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

fn desk() -> Desk {
    let desk = Desk::new();
    desk.put_rooms("maze.vmf", "gate,Open");
    desk.put("old", "from before");
    desk.put("wirings", "0\n");
    desk
}

fn files(desk: &Desk) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = walkdir::WalkDir::new(desk.path("")).into_iter().map(|it| it.unwrap().into_path());
    paths.filter(|it| it.is_file()).map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

/// No file may grow past one block. The system kills a process that tries, unless the signal is ignored.
fn with_small_files(desk: &Desk, prelude: &str, command: &str, arguments: &str) -> Output {
    let script = format!("{prelude} ulimit -c 0; ulimit -f 1; exec \"$0\" {arguments} --force");
    Command::new("sh").args(["-c", &script, command]).current_dir(desk.path("")).output().unwrap()
}

#[test]
fn a_kill_or_a_full_disk_in_the_middle_of_a_file_leaves_no_part_of_it() {
    let desk = desk();
    desk.line(WAYPOINT_GEN, "maze.vmf", 0);
    for (command, arguments) in WRITERS {
        let is_whole = |(path, bytes): &(PathBuf, Vec<u8>)| {
            path.ends_with("old") == (bytes == b"from before") && bytes.len() != 512
        };
        let full = with_small_files(&desk, "trap '' XFSZ;", command, arguments);
        let said = String::from_utf8_lossy(&full.stderr);
        assert!(full.status.code() == Some(2) && said.contains("the disk has room"), "{arguments}: {said}");
        assert!(files(&desk).into_iter().all(|file| is_whole(&file)), "{arguments}");

        assert_eq!(with_small_files(&desk, "", command, arguments).status.code(), None, "{arguments}");
        // Some file systems cannot make a file without a name, and keep a hidden one.
        let is_hidden = |path: &PathBuf| path.file_name().unwrap().to_string_lossy().starts_with('.');
        assert!(files(&desk).into_iter().all(|file| is_hidden(&file.0) || is_whole(&file)), "{arguments}");
    }
}

#[test]
fn a_closed_pipe_is_no_failure_and_a_full_device_is() {
    let desk = desk();
    for (command, arguments) in PRINTERS {
        let closed = || Stdio::from(std::io::pipe().unwrap().1);
        let status = |stdout: Stdio| {
            let mut command = Command::new(command);
            command.args(arguments.split(' ')).current_dir(desk.path("")).stdout(stdout).stderr(closed());
            command.status().unwrap().code()
        };
        assert_eq!(status(closed()), Some(0), "{arguments}");
        assert_eq!(status(File::create("/dev/full").unwrap().into()), Some(2), "{arguments}");
    }
}
