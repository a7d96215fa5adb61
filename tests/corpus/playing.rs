//! Bots on the thesis's wirings and on real maps.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use waysmith_level::{DeviceId, Level};

use crate::puzzles::thesis_mazes;
use crate::support::{corpus, level_file, level_of, scratch, source_maps, succeed};

fn playtest(input: &Path, arguments: &[&str]) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bot-playtest"));
    serde_json::from_str(&succeed(command.arg(input).args(["--format", "json"]).args(arguments))).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn two_bots_or_three_finish_the_solvable_wirings() {
    let ([_, maze, _], wirings) = (thesis_mazes(&scratch("played")), corpus().join("thesis/wirings.txt"));
    for players in ["2", "3"] {
        let all = playtest(&maze, &["--players", players, "--wirings", wirings.to_str().unwrap()]);
        let [games, finished] = ["games", "finished"].map(|key| all[key].as_u64().unwrap());
        let steps = &all["steps_over_shortest"];
        println!("{players} bots finish {finished} of {games}; steps over the shortest plan's: {steps}");
        assert!(games >= 821 && 100 * finished >= 95 * games);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn bodies_finish_the_shortest_plans_of_fifty_wirings() {
    let folder = scratch("embodied");
    let [wirings, answers] = ["wirings.txt", "wirings-answers.txt"]
        .map(|name| fs::read_to_string(corpus().join("thesis").join(name)).unwrap());
    let solvable = wirings.lines().zip(answers.lines()).filter(|(_, answer)| *answer != "unsolvable");
    let (fifty, lengths): (Vec<_>, Vec<_>) = solvable.take(50).unzip();
    let (file, [_, maze, _]) = (folder.join("fifty.txt"), thesis_mazes(&folder));
    fs::write(&file, fifty.join("\n")).unwrap();
    let all = playtest(&maze, &["--embodied", "--shortest-plan", "--wirings", file.to_str().unwrap()]);
    assert_eq!(all["finished"], 50);
    assert!(all["wirings"].as_array().unwrap().iter().map(|it| it["shortest_steps"].to_string()).eq(lengths));
}

/// The one map that ends by a console command is left out, since a teleport there takes a body off its route.
fn has_exit(level: &Level) -> bool {
    let ends_by_command = |device: DeviceId| level.devices[device.index()].label.class.ends_with("command");
    level.goal.as_ref().is_some_and(|goal| !goal.device.is_some_and(ends_by_command))
}

#[test]
#[ignore = "needs the corpus"]
fn bodies_agree_with_the_puzzles_of_real_maps() {
    let mut played = 0;
    for map in source_maps().into_iter().filter(|map| has_exit(&level_of(map))) {
        let games =
            playtest(&level_file(&map), &["--map", map.to_str().unwrap(), "--embodied", "--games", "10"]);
        let [verdict, finished, seconds] =
            [&games["verdict"], &games["finished"], &games["seconds"]["value"]];
        println!("{}: {verdict}, finished {finished} of 10 in {seconds} s", map.display());
        assert_ne!(*verdict, "unsolvable", "people have finished it");
        played += usize::from(*finished == 10);
    }
    assert!(played >= 3, "{played}");
}
