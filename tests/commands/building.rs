//! `level-build`, and the other commands on what it writes.

use std::fs;

use crate::support::{Desk, LEVEL_BUILD, LEVEL_VIEW, PACK_EXPORT, WAYPOINT_GEN, in_repository};

const MAZE: &str = "[maze]\nrooms = 4\n";

fn text(desk: &Desk, name: &str) -> String {
    String::from_utf8(desk.bytes(name)).unwrap()
}

#[test]
fn the_thesis_maze_goes_from_its_spec_through_every_command() {
    let desk = Desk::new();
    desk.put("spec.toml", fs::read(in_repository("examples/thesis-maze/spec.toml")).unwrap());
    for map in ["my maps/Maze.VMF", "my maps/Maze.bsp"] {
        assert!(desk.run(LEVEL_BUILD, &["spec.toml", "-o", map], 0).contains("13 rooms, 10 doors"));
        desk.run(WAYPOINT_GEN, &[map], 0);
        let level = desk.level("Maze.level.json");
        assert_eq!((level.game.as_str(), level.players.count, level.areas.len()), ("borzh", 2, 13));
        assert!(level.areas.iter().any(|area| area.name == "area-gravity-gun"));
        desk.run(PACK_EXPORT, &[map, "--to", "botrix"], 0);
        desk.run(LEVEL_VIEW, &[map, "-o", "maze.svg"], 0);
        assert!(text(&desk, "maze.svg").contains("box (2)"));
    }
    let keys: toml::Table = toml::from_str(&text(&desk, "my maps/Maze.toml")).unwrap();
    assert_eq!(Vec::from_iter(keys.keys()), ["areas", "format", "game", "goal", "players", "starts"]);
}

#[test]
fn a_map_is_replaced_only_when_told_to_and_an_edited_authors_file_never() {
    let desk = Desk::new();
    desk.put("spec.toml", MAZE);
    let build = |more: &[&str], status| {
        desk.run(LEVEL_BUILD, &[&["spec.toml", "-o", "a.vmf"], more].concat(), status)
    };
    build(&[], 0);
    let first = [desk.bytes("a.vmf"), desk.bytes("a.toml")];
    build(&[], 0);
    assert!(build(&["--seed", "5"], 2).contains("--force"));
    assert!(desk.run(LEVEL_BUILD, &["spec.toml", "-o", "a.bsp", "--seed", "5"], 2).contains("another map"));
    assert_eq!([desk.bytes("a.vmf"), desk.bytes("a.toml")], first);

    desk.put("a.toml", text(&desk, "a.toml").replace('\n', "\r\n"));
    assert!(build(&["--seed", "5", "--force"], 0).contains("wrote a.toml"));
    assert!(desk.bytes("a.vmf") != first[0] && desk.bytes("a.toml") != first[1]);
    let edited = text(&desk, "a.toml").replace("room0", "lobby");
    desk.put("a.toml", &edited);
    assert!(build(&["--force"], 0).contains("kept a.toml"));
    assert_eq!(text(&desk, "a.toml"), edited);

    assert!(
        desk.run(LEVEL_BUILD, &["spec.toml", "-o", "spec.vmf", "--force"], 2).contains("the spec's place")
    );
    assert!(text(&desk, "spec.toml") == MAZE && !desk.path("spec.vmf").exists());
}

#[test]
fn a_random_maze_can_be_spelt_out_to_be_changed() {
    let desk = Desk::new();
    desk.put("random.toml", format!("\u{feff}{}", MAZE.replace('\n', "\r\n")));
    for [spec, output] in [["random.toml", "spelt.toml"], ["random.toml", "a.vmf"], ["spelt.toml", "b.vmf"]] {
        desk.run(LEVEL_BUILD, &[spec, "-o", output], 0);
    }
    assert!(text(&desk, "spelt.toml").contains("[[buttons]]") && desk.bytes("a.vmf") == desk.bytes("b.vmf"));
}

#[test]
fn a_mistake_in_a_spec_is_shown_in_place_and_nothing_is_written() {
    let desk = Desk::new();
    desk.put("spec.toml", "rooms = [{name = 'hall'}]\nspawns = [{room = 'hal'}]\n");
    let said = desk.run(LEVEL_BUILD, &["spec.toml", "-o", "a.bsp"], 2);
    assert!(said.contains("spec.toml:2:19") && said.contains("did you mean `hall`?"), "{said}");
    assert!(!desk.path("a.bsp").exists() && !desk.path("a.toml").exists());
}

#[test]
fn the_file_beside_a_built_map_is_not_taken_for_its_spec() {
    let desk = Desk::new();
    desk.put("spec.toml", MAZE);
    desk.run(LEVEL_BUILD, &["spec.toml", "-o", "a.vmf"], 0);
    assert!(desk.run(LEVEL_BUILD, &["a.toml", "-o", "b.vmf"], 2).contains("own MAP.toml, not a spec"));
}

#[test]
fn a_folder_run_takes_sources_but_not_their_instances_and_sees_those_change() {
    let desk = Desk::new();
    desk.put("spec.toml", MAZE);
    let build = |seed| {
        desk.run(LEVEL_BUILD, &["spec.toml", "-o", "maps/parts/maze.vmf", "--force", "--seed", seed], 0)
    };
    build("1");
    desk.put("maps/a.vmf", "world {} entity { classname func_instance file parts/maze.vmf }");
    desk.put("maps/prefabs/unused.vmf", "world {}");
    let run = || desk.run(WAYPOINT_GEN, &["maps", "-o", "out"], 0);
    assert!(run().contains("1 written, 0 skipped") && run().contains("0 written, 1 skipped"));
    let door = desk.level("out/a.level.json").doors[0].label.clone();
    assert_eq!(
        (door.name.as_str(), door.source.file.as_deref()),
        ("InstanceAuto1-door0", Some("parts/maze.vmf"))
    );
    build("2");
    assert!(run().contains("1 written, 0 skipped"));
}
