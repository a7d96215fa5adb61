//! `puzzle-gen`: wirings in maps.

use std::fs;

use waysmith_map::Entity;
use waysmith_map::testing::cuboid;

use crate::support::*;

/// The doors of each button and those that start open, as `waypoint-gen` finds them, and the plan's length.
fn read_back(dir: &TestDir, map: &str) -> (Vec<Vec<usize>>, Vec<usize>, Option<usize>) {
    dir.run(WAYPOINT_GEN, &format!("{map} -o back.json"), 0);
    dir.run(PDDL_GEN, &format!("{map} -o back --solve"), 0);
    let level = dir.level("back.json");
    let toggles = level.buttons.iter().map(|button| {
        let mut doors = Vec::from_iter(button.effects.iter().map(|effect| effect.door.unwrap() as usize));
        doors.sort_unstable();
        doors
    });
    let open =
        (0..level.doors.len()).filter(|door| level.doors[*door].start == waysmith_level::DeviceState::Open);
    (toggles.collect(), open.collect(), Some(dir.text("back/plan.txt").lines().count()))
}

#[test]
fn each_form_reads_back_with_its_wiring_and_its_steps() {
    let dir = TestDir::new();
    for (map, form, folder) in
        [("maze.vmf", "copy", "vmf"), ("maze.bsp", "copy", "bsp"), ("maze.bsp", "lmp", "lmp")]
    {
        dir.build_maze(map);
        let before = dir.bytes(map);
        let printed = dir.run(
            PUZZLE_GEN,
            &format!("{map} --count 3 --doors-per-button 1..3 --open-doors 0..2 --maps {form} -o {folder}"),
            0,
        );
        assert!(!printed.contains("warning") && dir.bytes(map) == before, "{printed}");
        for entry in dir.batch_index(folder).puzzles {
            let mut path = format!("{folder}/{}.{folder}", entry.stem());
            if form == "lmp" {
                fs::copy(dir.path(&format!("lmp/{}/maze_l_0.lmp", entry.stem())), dir.path("maze_l_0.lmp"))
                    .unwrap();
                path = map.into();
            }
            assert_eq!(read_back(&dir, &path), (entry.wires.toggles, entry.wires.open, entry.steps));
        }
    }
}

#[test]
fn a_map_that_is_wired_otherwise_or_not_at_all_keeps_its_other_outputs() {
    let door = |name: &str| {
        Entity::new("func_door").with("targetname", name).with("movedir", "-90 0 0").with("wait", 4)
    };
    let button = || {
        Entity::new("func_button")
            .with("spawnflags", 1025)
            .with("wait", -1)
            .with("OnPressed", "bell,PlaySound,,0,-1")
    };
    let relay = Entity::new("logic_relay").with("targetname", "r").with("OnTrigger", "first,Open,,0,-1");
    let mut scene = room(1200)
        .entity(relay, [32, 32, 32])
        .entity(Entity::new("ambient_generic").with("targetname", "bell"), [32, 32, 64]);
    for (x, door, button) in [
        (384, door("first"), button().with("OnPressed", "r,Trigger,,0,-1")),
        (784, door("").with("spawnflags", 2048), button()),
    ] {
        scene =
            scene.block(cuboid([x, 0, 0], [x + 16, 512, 256])).carve(cuboid([x, 96, 0], [x + 16, 160, 112]));
        scene = scene
            .brush_entity(door, cuboid([x + 4, 96, 0], [x + 12, 160, 112]))
            .brush_entity(button, cuboid([x - 200, 0, 48], [x - 184, 4, 64]));
    }
    let dir = TestDir::new();
    dir.write_map("a.bsp", &scene);
    dir.write("a.toml", "goal = [1100, 128, 0]");
    assert!(
        dir.run_args(PUZZLE_GEN, &["a.bsp", "--apply", "0 0,1", "-o", "b.bsp"], 0).contains("has 4 steps")
    );
    assert_eq!(read_back(&dir, "b.bsp"), (vec![vec![0], vec![0, 1]], vec![], Some(4)));
    assert!(
        dir.run_args(PUZZLE_GEN, &["a.bsp", "--apply", "1 0", "-o", "a_l_0.lmp"], 0).contains("unsolvable")
    );
    let lump = String::from_utf8_lossy(&dir.bytes("a_l_0.lmp")).into_owned();
    assert!(lump.matches("bell,PlaySound").count() == 2 && !lump.contains("r,Trigger"), "{lump}");

    for (output, words) in [("a.bsp", "--force"), ("b.bsp", "--force"), ("b.vmf", ".bsp or .lmp")] {
        assert!(dir.run_args(PUZZLE_GEN, &["a.bsp", "--apply", "0,1 -", "-o", output], 2).contains(words));
    }
}

#[test]
fn a_wiring_that_is_not_solved_in_time_is_written_with_an_unknown_answer() {
    let dir = TestDir::new();
    dir.build_maze("maze.vmf");
    let wiring = "1,9 3,7 5 0 4,5 2,4 4,6 2,3 8,9 0,5";
    let printed =
        dir.run_args(PUZZLE_GEN, &["maze.vmf", "--apply", wiring, "-o", "b.vmf", "--time-limit", "0"], 3);
    assert!(printed.contains("unknown at the --time-limit") && dir.path("b.vmf").is_file(), "{printed}");
}

#[test]
fn the_leaves_of_a_double_door_are_one_door() {
    let mut scene =
        room(800).block(cuboid([384, 0, 0], [400, 512, 256])).carve(cuboid([384, 96, 0], [400, 224, 112]));
    for (y, way) in [(96, "0 270 0"), (160, "0 90 0")] {
        let leaf =
            Entity::new("func_door").with("targetname", "gate").with("movedir", way).with("spawnflags", 32);
        scene = scene.brush_entity(leaf, cuboid([388, y, 0], [396, y + 64, 112]));
    }
    let button = Entity::new("func_button").with("spawnflags", 1025);
    let dir = TestDir::new();
    dir.write_map("a.bsp", &scene.brush_entity(button, cuboid([20, 0, 48], [36, 4, 64])));
    dir.write("a.toml", "goal = [700, 128, 0]");
    assert!(dir.run(PUZZLE_GEN, "a.bsp --apply 0 -o b.bsp", 0).contains("1 button and 1 door can"));
    assert_eq!(read_back(&dir, "b.bsp"), (vec![vec![0, 1]], vec![], Some(2)));
    assert!(dir.text("back/problem.pddl").contains("(toggle button0 door0 door0)"));
}
