//! The graphs that people and the games have made: read, written back, followed, audited and repaired.

use std::fs;
use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use serde_json::Value;
use waysmith_packs::Pack;

use crate::support::{graphs, judge, name_of, pack_in, scratch, source_maps, succeed};

const ALL: [&str; 3] = ["way", "rcw", "nav"];

fn playtest(map: &Path, options: &[&std::ffi::OsStr]) -> [u64; 2] {
    let said = succeed(
        Command::new(env!("CARGO_BIN_EXE_bot-playtest"))
            .arg(map)
            .args(options)
            .args(["--trips", "--format", "json"]),
    );
    let result: Value = serde_json::from_str(&said).unwrap();
    ["finished", "smooth"].map(|key| result[key].as_u64().unwrap())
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
fn on_the_same_trips_bots_finish_97_percent_and_no_fewer_than_on_a_hand_placed_graph() {
    println!("\n| Graph | Placed by hand | Finished on it | Never stuck | Finished on ours | Never stuck |");
    for (graph, map) in graphs(&["way"]) {
        let is_trail = judge("way.py", &["stats".as_ref(), graph.as_ref()]).contains("\ttrail\t");
        let [theirs, ours] =
            ["--graph", "--trips-from"].map(|option| playtest(&map, &[option.as_ref(), graph.as_ref()]));
        println!(
            "| {} | {} | {} | {} | {} | {} |",
            name_of(&graph),
            !is_trail,
            theirs[0],
            theirs[1],
            ours[0],
            ours[1]
        );
        assert!(ours[0] >= theirs[0] && (is_trail || ours[0] >= 970));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn bots_finish_most_trips_on_most_maps() {
    let results =
        source_maps().into_iter().map(|map| (playtest(&map, &[])[0], name_of(&map))).sorted().collect_vec();
    println!("\nof 1,000 trips over each own pack: {results:?}");
    assert!(results[results.len() / 2].0 >= 970);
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
