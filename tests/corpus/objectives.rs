//! Packs for the maps that have a game mode.

use std::process::Command;

use glam::Vec3;
use itertools::Itertools;
use waysmith_packs::Pack;
use waysmith_packs::rcw::RcwWaypoint;

use crate::support::{corpus, name_of, pack_in, rotation, scratch, succeed};

/// The bits of sentry, sniper, defend and teleporter spots.
const KINDS: [(&str, u32); 4] =
    [("sentry", 1 << 14), ("sniper", 1 << 11), ("defend", 1 << 18), ("teleporter", 3 << 16)];
const NEAR: f32 = 256.0;
const RANDOM_DRAWS: usize = 200;

#[test]
#[ignore = "needs the corpus"]
fn each_team_gets_to_each_objective_or_a_missing_prop_is_named() {
    let folders = ["tf2", "css"].map(|game| corpus().join("objectives").join(game));
    println!("\n| Map | Bot | Objectives | Trips with a route | Finished |");
    let mut faults = Vec::new();
    for bot in ["rcbot2", "nav", "navbot"] {
        for row in rotation(&folders, &["--to", bot]) {
            let (name, reach) = (name_of(row["path"].as_str().unwrap().as_ref()), &row["reach"]);
            let objectives = format!("{} of {}", reach["objectives_reached"], reach["objectives"]);
            println!("| {name} | {bot} | {objectives} | {} | {} |", row["routed"], row["finished"]);
            let missed = reach["missed_objectives"].as_array().unwrap();
            let names_props = missed.iter().all(|it| it["cause"].as_str().unwrap().contains(".mdl"));
            if !names_props || reach["objectives"].as_u64() < Some(2) || row["unfinished"]["died"] != 0 {
                faults.push(format!("{name}, {bot}: {missed:?}, {}", row["unfinished"]));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn positions(waypoints: &[RcwWaypoint], bits: u32) -> Vec<Vec3> {
    waypoints.iter().filter(|it| it.used != 0 && it.flags & bits != 0).map(|it| it.position.into()).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn more_hand_placed_spots_have_one_of_ours_near_than_a_random_waypoint() {
    let (folder, mut random) = (corpus().join("objectives/tf2"), fastrand::Rng::with_seed(1));
    println!(
        "\n| Pack | Spots | Placed by hand | Ours | Near one of ours | Near one of as many random waypoints |"
    );
    for (reference, map) in [("pl_minepit", "pl_minepit"), ("ctf_turbine", "ctf_turbine_destructible_v2")] {
        let (file, mut export) =
            (scratch("spots").join("ours.rcw"), Command::new(env!("CARGO_BIN_EXE_pack-export")));
        let level = scratch("spots-level").join("map.level.json");
        succeed(
            Command::new(env!("CARGO_BIN_EXE_waypoint-gen"))
                .arg(folder.join(format!("{map}.bsp.bz2")))
                .arg("-o")
                .arg(&level),
        );
        succeed(export.arg(level).args(["--to", "rcbot2", "-o"]).arg(&file));
        let [Pack::Rcw(theirs), Pack::Rcw(ours)] =
            [folder.join(format!("{reference}.rcw")), file].map(|it| pack_in(&it))
        else {
            panic!()
        };
        let (mut by_ours, mut by_chance) = (0.0, 0.0);
        for (kind, bits) in KINDS {
            let [placed, own] = [&theirs, &ours].map(|it| positions(&it.waypoints, bits));
            let matched = |spots: &[Vec3]| {
                placed.iter().filter(|it| spots.iter().any(|spot| spot.distance(**it) <= NEAR)).count() as f64
            };
            let mut draw =
                || random.choose_multiple(ours.waypoints.iter().map(|it| Vec3::from(it.position)), own.len());
            let draws = (0..RANDOM_DRAWS).map(|_| matched(&draw())).collect_vec();
            let chance = draws.iter().sum::<f64>() / RANDOM_DRAWS as f64;
            println!(
                "| {reference} | {kind} | {} | {} | {} | {chance:.1} |",
                placed.len(),
                own.len(),
                matched(&own)
            );
            (by_ours, by_chance) = (by_ours + matched(&own), by_chance + chance);
        }
        assert!(by_ours > by_chance);
    }
}
