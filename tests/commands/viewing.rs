//! What `level-view` puts into a page and a diagram. `tests/page` tries the page in a browser.

use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::support::*;

fn scene_of(page: &str) -> Value {
    let packed = page.split_once(r#"type="text/plain">"#).unwrap().1.split_once('<').unwrap().0.trim();
    let mut json = String::new();
    flate2::read::ZlibDecoder::new(&BASE64_STANDARD.decode(packed).unwrap()[..])
        .read_to_string(&mut json)
        .unwrap();
    serde_json::from_str::<Value>(&json).unwrap()["scene"].take()
}

#[test]
fn a_page_is_the_same_from_the_map_and_from_its_level_file() {
    let dir = TestDir::new();
    dir.build_two_rooms("maps/m.vmf", "gate,Open");
    dir.run(WAYPOINT_GEN, "maps/m.vmf --game hl2 -o maps/m.level.json", 0);
    dir.run(LEVEL_VIEW, "maps/m.vmf --game hl2 -o m.html --threads 1", 0);
    let page = dir.text("m.html");
    dir.run(LEVEL_VIEW, "maps/m.level.json -o m.html", 0);
    assert!(dir.text("m.html") == page && !page.contains("://"));
    let scene = scene_of(&page);
    assert_eq!(scene["verdict"], "solvable");
    let door = &scene["level"]["doors"][0]["device"];
    assert_eq!(scene["solution"]["steps"][0]["states"], serde_json::json!([[door, "open"]]));
}

#[test]
fn a_missing_map_is_named_and_another_page_is_not_replaced() {
    let dir = TestDir::new();
    dir.write_map("maps/dm_far.bsp", &room(512));
    dir.run(WAYPOINT_GEN, "maps/dm_far.bsp -o level.json", 0);
    assert!(dir.run(LEVEL_VIEW, "level.json -o a.html", 2).contains("dm_far.bsp, is missing"));
    assert!(dir.run(LEVEL_VIEW, "level.json --map gone.bsp -o a.html", 2).contains("gone.bsp"));
    dir.write("index.html", "<!doctype html><p>Mine");
    dir.run(LEVEL_VIEW, "level.json --map maps/dm_far.bsp -o index.html", 2);
    dir.run(LEVEL_VIEW, "level.json --map maps/dm_far.bsp -o index.html --force", 0);
}

#[test]
fn every_replay_of_the_maze_walks_along_links_and_the_solution_ends_in_the_goal() {
    let dir = TestDir::new();
    dir.build_maze("maze.vmf");
    dir.run(LEVEL_VIEW, "maze.vmf -o maze.html --time-limit 120", 0);
    let scene = scene_of(&dir.text("maze.html"));
    let level: waysmith_level::Level = serde_json::from_value(scene["level"].clone()).unwrap();
    let waypoint = |at: &Value| level.nearest(serde_json::from_value(at.clone()).unwrap()).unwrap();
    let ends_of = |replay: &Value| {
        let mut places = Vec::from_iter(replay["starts"].as_array().unwrap().iter().map(waypoint));
        let mut states = Vec::from_iter(level.devices.iter().map(|device| device.start));
        for step in replay["steps"].as_array().unwrap() {
            let place = &mut places[step["player"].as_u64().unwrap() as usize];
            for next in step["links"].as_array().unwrap().iter().map(|leg| waypoint(&leg["to"])) {
                let link = level.links.iter().find(|it| (it.from, it.to) == (*place, next)).unwrap();
                let mut needs = link.needs.iter().filter_map(|need| level.states_needed(need));
                assert!(needs.all(|(device, wanted)| wanted.contains(&states[device.index()])), "{step}");
                *place = next;
            }
            let changes: Vec<(usize, _)> = serde_json::from_value(step["states"].clone()).unwrap();
            for (device, state) in changes {
                states[device] = state;
            }
        }
        Vec::from_iter(places.into_iter().map(|id| level.waypoint(id).area))
    };
    assert_eq!(scene["solution"]["steps"].as_array().unwrap().len(), 39);
    let goal = level.waypoint(level.goal.as_ref().unwrap().waypoint.unwrap()).area;
    assert!(ends_of(&scene["solution"]).contains(&goal));
    let trap = scene["findings"].as_array().unwrap().iter().find(|it| it["code"] == "soft-lock").unwrap();
    assert!(!ends_of(&trap["replay"]).contains(&goal));
}

#[test]
fn a_diagram_has_the_rooms_their_door_and_its_button() {
    let dir = TestDir::new();
    dir.build_two_rooms("m.vmf", "gate,Open");
    dir.write("m.vmf", dir.text("m.vmf").replace("opener", "</svg><b>&"));
    dir.run(LEVEL_VIEW, "m.vmf --diagram -o m.svg", 0);
    let lines = Vec::from_iter(dir.text("m.svg").lines().map(str::to_owned));
    for text in ["near", "far", "gate", "goal", "press &lt;/svg&gt;&lt;b&gt;&amp;: opens gate"] {
        assert!(lines.iter().any(|line| line == text), "{text}: {lines:#?}");
    }
    dir.run(LEVEL_VIEW, "m.vmf --diagram -o m.png", 0);
    dir.run(LEVEL_VIEW, "m.vmf --diagram -o m.html", 2);
}
