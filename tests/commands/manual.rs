//! Each of our commands that the manual shows in a `sh` block is run, page by page. It must end with status 0, or with the
//! one that its comment names.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use rayon::prelude::*;
use waysmith_map::Entity;
use waysmith_map::testing::{courtyard, cuboid};

use crate::support::*;

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|it| it == "md"))
        .chain(["README.md", "CHANGELOG.md"].map(in_repository))
        .collect()
}

fn commands_in(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let lines = text.split("```sh").skip(1).flat_map(|block| block.split("```").next().unwrap().lines());
    let lines = lines.map(|line| line.trim().replace("cargo run --release --bin ", "").replace(" -- ", " "));
    let others = ["cargo ", "scripts/", "#"];
    lines.filter(|line| !line.is_empty() && !others.iter().any(|it| line.starts_with(it))).collect()
}

/// A folder with the files that the manual assumes its reader has.
fn readers_dir() -> TestDir {
    let dir = TestDir::new();
    dir.copy_from_repository("examples", "examples");
    dir.copy_from_repository("fixtures", "fixtures");
    dir.build_maze("maze.vmf");
    dir.build_maze("maze.bsp");
    dir.write("wirings.txt", "0,5 1,3 6 2,7 0,8 6,9 0,7 1,4 5,7 0,9\n");
    for name in ["dm_example.bsp", "cp_example.bsp", "hl2mp/maps/dm_example.bsp"] {
        dir.write_map(name, &courtyard());
    }
    for game in ["hl2mp", "Half-Life 2 Deathmatch/hl2mp"] {
        dir.write(&format!("{game}/gameinfo.txt"), "");
    }
    dir.run(PACK_EXPORT, "dm_example.bsp --to botrix", 0);
    dir.write("old.way", dir.bytes("dm_example.way"));
    let lava = Entity::new("trigger_multiple").with("targetname", "lava_pool");
    let keep = room(2048).trigger(lava, cuboid([1400, 0, 0], [1600, 200, 64]));
    dir.write_map("keep.bsp", &keep);
    dir.write_map("keep_v1.bsp", &keep);
    dir.write("spec.toml", TWO_ROOMS.replace("opener", "lever"));
    dir.run(LEVEL_BUILD, "spec.toml -o maps/keep.vmf", 0);
    dir
}

fn run(dir: &TestDir, line: &str) {
    let mut words = shlex::split(line).unwrap();
    let mut command = Command::new(Path::new(WAYPOINT_GEN).with_file_name(words.remove(0)));
    command.current_dir(dir.path("")).stdin(Stdio::null());
    if let Some(mark) = words.iter().position(|word| word == ">") {
        command.stdout(File::create(dir.path(&words.split_off(mark)[1])).unwrap());
    }
    if words.contains(&"--edit".into()) {
        let (printed, pipe) = std::io::pipe().unwrap();
        let mut server = command.args(words).stdout(pipe.try_clone().unwrap()).stderr(pipe).spawn().unwrap();
        drop(command);
        let serves = BufReader::new(printed).lines().any(|it| it.unwrap().contains("http://127.0.0.1:"));
        server.kill().and_then(|()| server.wait()).unwrap();
        return assert!(serves, "{line}");
    }
    let output = command.args(words).output().unwrap();
    let status = line.split_once("status ").map_or(0, |(_, rest)| rest[..1].parse().unwrap());
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(status), "{line}\n{printed}");
}

/// Runs the commands that need another planner, or all the others. Returns how many there were.
fn run_all(with_planner: bool) -> usize {
    let of_page = |page: &PathBuf| {
        let mut lines = commands_in(page);
        lines.retain(|line| line.contains("--planner") == with_planner);
        if !lines.is_empty() {
            let dir = readers_dir();
            for line in &lines {
                run(&dir, line);
            }
        }
        lines.len()
    };
    pages().par_iter().map(of_page).sum()
}

#[test]
fn the_commands_in_the_manual_work() {
    assert!(run_all(false) > 60);
}

#[test]
#[ignore = "needs up-fast-downward"]
fn the_commands_in_the_manual_that_need_another_planner_work() {
    assert!(run_all(true) > 0);
}

#[test]
fn every_link_in_the_manual_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        heading
            .trim()
            .to_lowercase()
            .replace(' ', "-")
            .replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
    };
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has = |text: String| {
                text.lines().any(|it| it.starts_with('#') && anchor(it.trim_start_matches('#')) == heading)
            };
            assert!(
                target.exists() && (heading.is_empty() || has(fs::read_to_string(target).unwrap())),
                "{page:?}: {link}"
            );
        }
    }
}
