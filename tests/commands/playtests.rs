//! `bot-playtest` on puzzles and with roaming bots, and `puzzle-gen --played`.

use serde_json::Value;
use waysmith_map::testing::cuboid;

use crate::support::*;

/// Runs `bot-playtest --format json`, and validates the result against the schema of its `kind`.
fn json(dir: &TestDir, arguments: &str, kind: &str) -> Value {
    let printed = dir.run(BOT_PLAYTEST, &format!("{arguments} --format json"), 0);
    let value = serde_json::Deserializer::from_str(&printed).into_iter().next().unwrap().unwrap();
    jsonschema::validate(&schema(&format!("{kind}.schema.json")), &value).unwrap();
    value
}

#[test]
fn all_three_kinds_of_player_are_reported_alike_with_any_number_of_threads() {
    let dir = TestDir::new();
    dir.build_two_rooms("m.vmf", "gate,Open");
    let games = json(&dir, "m.vmf --games 30 --threads 1", "playtest-games");
    assert_eq!(games, json(&dir, "m.vmf --games 30 --threads 3", "playtest-games"));
    assert_eq!([&games["games"], &games["finished"], &games["shortest_steps"]], [30, 30, 2]);
    assert!(games["random"]["mean_steps"]["value"].as_f64() > games["bots"]["mean_steps"]["value"].as_f64());
    assert_eq!(games["learner"]["reliable"], 8);
    assert!(dir.run(BOT_PLAYTEST, "m.vmf --players 3", 0).contains("Carmen from area-near"));
    assert!(json(&dir, "m.vmf --trips --games 5", "playtest-trips")["snags"].is_array());
}

#[test]
fn the_same_seed_gives_the_same_transcript_from_a_map_and_its_level_with_bodies_or_without() {
    let dir = TestDir::new();
    dir.build_maze("maze.vmf");
    dir.run(WAYPOINT_GEN, "maze.vmf", 0);
    let transcript = |arguments: &str| dir.run(BOT_PLAYTEST, &format!("{arguments} --transcript"), 0);
    let first = transcript("maze.vmf --seed 7");
    assert!(first.contains("finished after") && first.contains("Bruno: Ada, "), "{first}");
    assert_eq!(first, transcript("maze.level.json --seed 7 --embodied"));
    assert_ne!(first, transcript("maze.vmf --seed 8"));
}

#[test]
fn wirings_are_played_by_bots_and_their_shortest_plans_by_bodies() {
    let dir = TestDir::new();
    dir.build_maze("maze.vmf");
    dir.write("w.txt", "# as built, harder, and unsolvable\r\n0,5 1,3 6 2,7 0,8 6,9 0,7 1,4 5,7 0,9\r\n1,9 3,7 5 0 4,5 2,4 4,6 2,3 8,9 0,5\r\n0 0 0 0 0 0 0 0 0 0\r\n");
    let bots = json(&dir, "maze.vmf --wirings w.txt --games 2", "playtest-wirings");
    assert_eq!([&bots["games"], &bots["unsolvable"], &bots["wirings"][0]["finished"]], [4, 1, 2]);
    let bodies = json(
        &dir,
        "maze.vmf --wirings w.txt --embodied --shortest-plan --time-limit 200",
        "playtest-wirings",
    );
    assert_eq!([&bodies["finished"], &bodies["wirings"][1]["shortest_steps"]], [2, 123]);
}

#[test]
fn a_person_talks_and_plays_in_the_terminal() {
    let dir = TestDir::new();
    dir.build_two_rooms("m.vmf", "gate,Open");
    let script = b"\xef\xbb\xbfwait\r\nfl\xe4rp \x1b[2J\r\nAda, push buton 0\r\n/look\r\n/dance\r\n/Go to area-far\r\nyour turn\r\n\r\n\r\n";
    let printed = dir.run_with_input(BOT_PLAYTEST, &["m.vmf", "--players", "2", "--interactive=2"], script);
    for words in [
        "You are Bruno",
        "Ada: Bruno, ",
        "works gate",
        "You can /go to area-far",
        "no order",
        "finished after 3 steps",
    ] {
        assert!(printed.contains(words), "{words}: {printed}");
    }
    assert!(!printed.contains('\x1b'));
    assert!(dir.run(BOT_PLAYTEST, "m.vmf --interactive=2", 2).contains("no player 2"));
}

#[test]
fn bots_speak_another_language_and_a_mistake_in_it_is_shown_in_place() {
    let dir = TestDir::new();
    dir.build_maze("maze.vmf");
    let spanish = in_repository("examples/phrases-es.toml");
    let printed =
        dir.run_args(BOT_PLAYTEST, &["maze.vmf", "--transcript", "--phrases", spanish.to_str().unwrap()], 0);
    assert!(
        printed.contains("la puerta 4") && !printed.contains("I ") && printed.contains("finished after"),
        "{printed}"
    );
    dir.write(
        "mine.toml",
        dir.run(BOT_PLAYTEST, "--print-phrases", 0).replace("\"I took $weapon.\"", "\"I took it.\""),
    );
    let printed = dir.run(BOT_PLAYTEST, "maze.vmf --phrases mine.toml", 2);
    assert!(printed.contains("mine.toml:") && printed.contains("`$weapon`"), "{printed}");
    dir.write("mine.toml", "[names]\nplayer = []");
    assert!(dir.run(BOT_PLAYTEST, "maze.vmf --phrases mine.toml", 2).contains("no kind of thing"));
    dir.write("mine.toml", "[states]\nopen = 'open'\nclosed = ''");
    assert!(dir.run(BOT_PLAYTEST, "maze.vmf --phrases mine.toml", 2).contains("has no name"));
}

#[test]
fn bodies_have_no_plan_to_take_in_an_unsolvable_level() {
    let dir = TestDir::new();
    dir.build_two_rooms("m.vmf", "gate,Open");
    dir.run(PUZZLE_GEN, "m.vmf --apply - -o shut.vmf", 0);
    assert!(dir.run(BOT_PLAYTEST, "shut.vmf --embodied --shortest-plan", 1).contains("no plan"));
    assert_eq!(json(&dir, "shut.vmf --games 1", "playtest-games")["verdict"], "unsolvable");
}

#[test]
fn roaming_bots_crowd_the_only_doorway_and_a_far_spawn_takes_longer() {
    let dir = TestDir::new();
    let hall =
        room(1600).block(cuboid([800, 0, 0], [816, 512, 256])).carve(cuboid([800, 220, 0], [816, 284, 112]));
    let hall = hall.point("info_player_deathmatch", [1200, 256, 1]).point("weapon_rpg", [1520, 256, 8]);
    dir.write_map("dm.bsp", &hall.point("weapon_357", [64, 448, 8]));
    let roaming = json(&dir, "dm.bsp --games 50 --heat-map heat.svg", "playtest-trips")["roaming"].take();
    let seconds = |x: i32| {
        let spawn = roaming["spawns"].as_array().unwrap().iter().find(|it| it["position"][0] == f64::from(x));
        spawn.unwrap()["weapons"]["weapon_rpg"].as_f64().unwrap()
    };
    // Players run at 190.
    assert!((1.5..2.2).contains(&seconds(1200)) && (7.5..8.8).contains(&seconds(64)), "{roaming}");
    dir.run(WAYPOINT_GEN, "dm.bsp", 0);
    let level = dir.level("dm.level.json");
    let busiest =
        roaming["traffic"].as_array().unwrap().iter().max_by_key(|it| it["passes"].as_u64()).unwrap();
    let at = level.waypoints[busiest["waypoints"][0].as_u64().unwrap() as usize].position;
    assert!((500.0..1100.0).contains(&at.x), "{at}");
    assert!(dir.text("heat.svg").contains("passes"));
}

#[test]
fn a_batch_is_ranked_and_filtered_by_how_bots_fare() {
    let dir = TestDir::new();
    dir.build_maze("maze.vmf");
    let played = |arguments: &str, folder: &str| {
        dir.run(PUZZLE_GEN, &format!("maze.vmf --count 4 --played=2 -o {folder}{arguments}"), 0);
        let index = dir.batch_index(folder);
        let all = index.puzzles.iter().map(|it| (it.played.unwrap().rank, it.played.unwrap().steps));
        Vec::from_iter(itertools::sorted(all))
    };
    let all = played("", "all");
    assert!(
        all.iter().map(|it| it.0).eq(1..=4) && all.is_sorted_by_key(|it| it.1) && all[0].1 < all[2].1,
        "{all:?}"
    );
    assert!(played(&format!(" --played-steps {}..", all[2].1), "hard").iter().all(|it| it.1 >= all[2].1));
    let printed = dir.run(PUZZLE_GEN, "maze.vmf --played-steps ..5 --played=1 --tries 60 -o none", 3);
    assert!(printed.contains("--played-steps 0..5"), "{printed}");
}
