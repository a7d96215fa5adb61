//! The graphs that people and the games have made: read, written back, followed, audited and repaired.

use std::fs;
use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use serde_json::Value;
use waysmith_packs::Pack;

use crate::support::{corpus, graphs, level_of, name_of, pack_in, rotation, scratch, succeed};

const ALL: [&str; 3] = ["way", "rcw", "nav"];

/// The trips that are finished, and the share of the pickups that is reached.
fn playtest(map: &Path, options: &[&std::ffi::OsStr]) -> [f64; 2] {
    let said = succeed(
        Command::new(env!("CARGO_BIN_EXE_bot-playtest"))
            .arg(map)
            .args(options)
            .args(["--trips", "--format", "json"]),
    );
    let result: Value = serde_json::from_str(&said).unwrap();
    [&result["finished"], &result["reach"]["pickups"]].map(|it| it.as_f64().unwrap())
}

/// Each finding's severity and code.
fn audit(map: &Path, graph: &Path, repaired: Option<&Path>) -> Vec<String> {
    let mut check = Command::new(env!("CARGO_BIN_EXE_level-check"));
    check.arg(map).arg("--graph").arg(graph).args(["--format", "json"]);
    if let Some(path) = repaired {
        check.args(["--fix", "-o"]).arg(path);
    }
    let report: Value = serde_json::from_slice(&check.output().unwrap().stdout).unwrap();
    let findings = report["maps"][0]["findings"].as_array().unwrap().iter();
    findings
        .map(|it| format!("{} {}", it["severity"].as_str().unwrap(), it["code"].as_str().unwrap()))
        .collect()
}

#[test]
#[ignore = "needs the corpus"]
fn every_graph_is_written_back_to_the_byte_and_is_an_error_when_cut() {
    for (graph, _) in graphs(&ALL) {
        let bytes = fs::read(&graph).unwrap();
        assert!(pack_in(&graph).to_bytes() == bytes, "{graph:?}");
        assert!((1..40).all(|part| Pack::read(&bytes[..bytes.len() * part / 40]).is_err()), "{graph:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn no_deathmatch_pack_does_worse_than_the_one_that_people_made() {
    println!("\n| Graph | Finished on it | Pickups | Finished on ours | Pickups |");
    for (graph, map) in graphs(&["way", "rcw"]).into_iter().filter(|(_, map)| level_of(map).game == "hl2dm") {
        let bot = if graph.extension() == Some("way".as_ref()) { "botrix" } else { "rcbot2" };
        let [theirs, ours] = [["--graph".as_ref(), graph.as_ref()], ["--to", bot].map(AsRef::as_ref)]
            .map(|it| playtest(&map, &it));
        println!("| {} | {} | {} | {} | {} |", name_of(&graph), theirs[0], theirs[1], ours[0], ours[1]);
        assert!(ours[0] >= theirs[0]);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn most_deathmatch_packs_reach_the_pickups_and_no_bot_dies() {
    let folders = ["maps/hl2dm", "objectives/hl2dm"].map(|folder| corpus().join(folder));
    for bot in ["botrix", "rcbot2"] {
        let rows = rotation(&folders, &["--to", bot, "--games", "1000"]);
        println!("\n| Map, for {bot} | Trips with a route | Finished | Pickups |");
        for row in &rows {
            let name = name_of(row["path"].as_str().unwrap().as_ref());
            println!("| {name} | {} | {} | {} |", row["routed"], row["finished"], row["reach"]["pickups"]);
            assert_eq!(row["unfinished"]["died"], 0, "{name}");
        }
        let reaching = rows.iter().filter(|row| row["reach"]["pickups"].as_f64() >= Some(0.8));
        assert!(10 * reaching.count() >= 9 * rows.len());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_repaired_graph_has_no_errors() {
    let folder = scratch("repairs");
    let tally = |findings: &[String]| {
        findings.iter().sorted().dedup_with_count().map(|(count, it)| format!("{count} {it}")).join(", ")
    };
    for (graph, map) in graphs(&ALL) {
        let (before, after) =
            (audit(&map, &graph, None), audit(&map, &graph, Some(&folder.join(name_of(&graph)))));
        println!("\n{}: {}\n  repaired: {}", name_of(&graph), tally(&before), tally(&after));
        assert!(after.iter().all(|finding| !finding.starts_with("error")), "{graph:?}");
    }
}
