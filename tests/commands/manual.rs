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

/// With the files that the manual takes its reader to have.
fn furnished_desk() -> Desk {
    let desk = Desk::new();
    desk.put_all("examples", "examples");
    desk.put_all("fixtures", "fixtures");
    desk.put_maze("maze.vmf");
    desk.put_maze("maze.bsp");
    desk.put("wirings.txt", "0,5 1,3 6 2,7 0,8 6,9 0,7 1,4 5,7 0,9\n");
    for name in ["dm_example.bsp", "cp_example.bsp", "hl2mp/maps/dm_example.bsp"] {
        desk.put_map(name, &courtyard());
    }
    for game in ["hl2mp", "Half-Life 2 Deathmatch/hl2mp"] {
        desk.put(&format!("{game}/gameinfo.txt"), "");
    }
    desk.line(PACK_EXPORT, "dm_example.bsp --to botrix", 0);
    desk.put("old.way", desk.bytes("dm_example.way"));
    let lava = Entity::new("trigger_multiple").with("targetname", "lava_pool");
    let keep = room(2048).trigger(lava, cuboid([1400, 0, 0], [1600, 200, 64]));
    ["keep.bsp", "keep_v1.bsp"].iter().for_each(|name| desk.put_map(name, &keep));
    desk.put("spec.toml", TWO_ROOMS.replace("opener", "lever"));
    desk.line(LEVEL_BUILD, "spec.toml -o maps/keep.vmf", 0);
    desk
}

fn run(desk: &Desk, line: &str) {
    let mut words = shlex::split(line).unwrap();
    let mut command = Command::new(Path::new(WAYPOINT_GEN).with_file_name(words.remove(0)));
    command.current_dir(desk.path("")).stdin(Stdio::null());
    if let Some(mark) = words.iter().position(|word| word == ">") {
        command.stdout(File::create(desk.path(&words.split_off(mark)[1])).unwrap());
    }
    if words.contains(&"--edit".into()) {
        let (said, pipe) = std::io::pipe().unwrap();
        let mut server = command.args(words).stdout(pipe.try_clone().unwrap()).stderr(pipe).spawn().unwrap();
        drop(command);
        let serves = BufReader::new(said).lines().any(|it| it.unwrap().contains("http://127.0.0.1:"));
        server.kill().and_then(|()| server.wait()).unwrap();
        return assert!(serves, "{line}");
    }
    let output = command.args(words).output().unwrap();
    let status = line.split_once("status ").map_or(0, |(_, rest)| rest[..1].parse().unwrap());
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(status), "{line}\n{said}");
}

/// Returns how many there were.
fn run_all(with_planner: bool) -> usize {
    let of_page = |page: &PathBuf| {
        let mut lines = commands_in(page);
        lines.retain(|line| line.contains("--planner") == with_planner);
        let desk = lines.first().map(|_| furnished_desk());
        desk.iter().for_each(|desk| lines.iter().for_each(|line| run(desk, line)));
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
fn those_with_another_planner_work_too() {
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
