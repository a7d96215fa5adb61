//! `level-build`, and the other commands on what it writes.

use std::fs;

use crate::support::*;

const MAZE: &str = "[maze]\nrooms = 4\n";

#[test]
fn the_thesis_maze_goes_from_its_spec_through_every_command() {
    let dir = TestDir::new();
    dir.write("spec.toml", fs::read(in_repository("examples/thesis-maze/spec.toml")).unwrap());
    for map in ["my maps/Maze.VMF", "my maps/Maze.bsp"] {
        assert!(dir.run_args(LEVEL_BUILD, &["spec.toml", "-o", map], 0).contains("13 rooms, 10 doors"));
        dir.run_args(WAYPOINT_GEN, &[map], 0);
        let level = dir.level("Maze.level.json");
        assert_eq!((level.game.as_str(), level.players.count, level.areas.len()), ("borzh", 2, 13));
        assert!(level.areas.iter().any(|area| area.name == "area-gravity-gun"));
        dir.run_args(PACK_EXPORT, &[map, "--to", "botrix"], 0);
        dir.run_args(LEVEL_VIEW, &[map, "-o", "maze.svg"], 0);
        assert!(dir.text("maze.svg").contains("box (2)"));
    }
    let keys: toml::Table = toml::from_str(&dir.text("my maps/Maze.toml")).unwrap();
    assert_eq!(Vec::from_iter(keys.keys()), ["areas", "format", "game", "goal", "players", "starts"]);
}

#[test]
fn a_map_is_replaced_only_when_told_to_and_an_edited_map_toml_never() {
    let dir = TestDir::new();
    dir.write("spec.toml", MAZE);
    let build = |more: &[&str], status| {
        dir.run_args(LEVEL_BUILD, &[&["spec.toml", "-o", "a.vmf"], more].concat(), status)
    };
    build(&[], 0);
    let first = [dir.bytes("a.vmf"), dir.bytes("a.toml")];
    build(&[], 0);
    assert!(build(&["--seed", "5"], 2).contains("--force"));
    assert!(
        dir.run_args(LEVEL_BUILD, &["spec.toml", "-o", "a.bsp", "--seed", "5"], 2).contains("another map")
    );
    assert_eq!([dir.bytes("a.vmf"), dir.bytes("a.toml")], first);

    dir.write("a.toml", dir.text("a.toml").replace('\n', "\r\n"));
    assert!(build(&["--seed", "5", "--force"], 0).contains("wrote a.toml"));
    assert!(dir.bytes("a.vmf") != first[0] && dir.bytes("a.toml") != first[1]);
    let edited = dir.text("a.toml").replace("room0", "lobby");
    dir.write("a.toml", &edited);
    assert!(build(&["--force"], 0).contains("kept a.toml"));
    assert_eq!(dir.text("a.toml"), edited);

    assert!(
        dir.run_args(LEVEL_BUILD, &["spec.toml", "-o", "spec.vmf", "--force"], 2)
            .contains("the spec's place")
    );
    assert!(dir.text("spec.toml") == MAZE && !dir.path("spec.vmf").exists());
}

#[test]
fn a_random_maze_can_be_written_as_a_full_spec_that_builds_the_same_map() {
    let dir = TestDir::new();
    dir.write("random.toml", format!("\u{feff}{}", MAZE.replace('\n', "\r\n")));
    for [spec, output] in [["random.toml", "spelt.toml"], ["random.toml", "a.vmf"], ["spelt.toml", "b.vmf"]] {
        dir.run_args(LEVEL_BUILD, &[spec, "-o", output], 0);
    }
    assert!(dir.text("spelt.toml").contains("[[buttons]]") && dir.bytes("a.vmf") == dir.bytes("b.vmf"));
}

#[test]
fn a_mistake_in_a_spec_is_shown_in_place_and_nothing_is_written() {
    let dir = TestDir::new();
    dir.write("spec.toml", "rooms = [{name = 'hall'}]\nspawns = [{room = 'hal'}]\n");
    let printed = dir.run_args(LEVEL_BUILD, &["spec.toml", "-o", "a.bsp"], 2);
    assert!(printed.contains("spec.toml:2:19") && printed.contains("did you mean `hall`?"), "{printed}");
    assert!(!dir.path("a.bsp").exists() && !dir.path("a.toml").exists());
}

#[test]
fn the_file_beside_a_built_map_is_not_taken_for_its_spec() {
    let dir = TestDir::new();
    dir.write("spec.toml", MAZE);
    dir.run_args(LEVEL_BUILD, &["spec.toml", "-o", "a.vmf"], 0);
    assert!(dir.run_args(LEVEL_BUILD, &["a.toml", "-o", "b.vmf"], 2).contains("own MAP.toml, not a spec"));
}

#[test]
fn a_folder_run_takes_sources_but_not_their_instances_and_sees_those_change() {
    let dir = TestDir::new();
    dir.write("spec.toml", MAZE);
    let build = |seed| {
        dir.run_args(LEVEL_BUILD, &["spec.toml", "-o", "maps/parts/maze.vmf", "--force", "--seed", seed], 0)
    };
    build("1");
    dir.write("maps/a.vmf", "world {} entity { classname func_instance file parts/maze.vmf }");
    dir.write("maps/prefabs/unused.vmf", "world {}");
    let run = || dir.run_args(WAYPOINT_GEN, &["maps", "-o", "out"], 0);
    assert!(run().contains("1 written, 0 skipped") && run().contains("0 written, 1 skipped"));
    let door = dir.level("out/a.level.json").doors[0].label.clone();
    assert_eq!(
        (door.name.as_str(), door.source.file.as_deref()),
        ("InstanceAuto1-door0", Some("parts/maze.vmf"))
    );
    build("2");
    assert!(run().contains("1 written, 0 skipped"));
}
