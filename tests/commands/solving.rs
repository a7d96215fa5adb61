//! `pddl-gen`.

use waysmith_map::Entity;
use waysmith_map::testing::{Scene, cuboid};

use crate::support::*;

#[test]
fn the_thesis_maze_takes_39_steps_from_each_form_of_it() {
    let dir = TestDir::new();
    dir.build_maze("maze.vmf");
    dir.build_maze("maze.bsp");
    dir.run(WAYPOINT_GEN, "maze.bsp", 0);
    for input in ["maze.vmf", "maze.bsp", "maze.level.json", "out/problem.pddl"] {
        let printed = dir.run(PDDL_GEN, &format!("{input} -o out --solve"), 0);
        assert!(
            printed.contains("in bots-domain")
                && printed.contains(if input.ends_with(".pddl") { " 39. bot0" } else { " 39. Ada" })
                && printed.contains("climbs on box0"),
            "{printed}"
        );
        assert_eq!(dir.text("out/plan.txt").lines().filter(|line| line.starts_with('(')).count(), 39);
    }
    let printed = dir.run(PDDL_GEN, "maze.bsp -o out --traps", 0);
    assert!(
        printed.contains(" 29. Bruno drops down to area-wall")
            && dir.text("out/trap.txt").lines().count() == 29,
        "{printed}"
    );
    for (goal, text) in [
        ("--goal-box Wall1", "(or (box-at box0 area-wall1) (box-at box1 area-wall1))"),
        ("--goal-test button2 door9", "(or (at bot0 area-button3) (at bot1 area-button3))"),
        ("--goal crossbow --players 3", "(at bot2 area-crossbow)"),
    ] {
        dir.run(PDDL_GEN, &format!("maze.bsp -o out --quick {goal}"), 0);
        assert!(dir.text("out/problem.pddl").contains(text) && !dir.path("out/trap.txt").exists(), "{goal}");
    }
    assert!(dir.run(PDDL_GEN, "maze.bsp -o out --goal attic", 2).contains("area-crossbow"));
    assert!(dir.run(PDDL_GEN, "maze.bsp -o out --solve --time-limit 0", 3).contains("--time-limit"));
    assert!(dir.run(PDDL_GEN, "maze.bsp -o out --traps --memory-limit 1", 3).contains("--memory-limit"));
}

/// Two rooms with a door between them, and a button with this output.
fn door_and_button(output: &str) -> Scene {
    let door =
        Entity::new("func_door").with("targetname", "gate").with("movedir", "-90 0 0").with("wait", -1);
    let dice = Entity::new("logic_case").with("targetname", "dice").with("OnCase01", "gate,Open,,0,-1");
    let button = Entity::new("func_button").with("spawnflags", 1025).with("OnPressed", output);
    let scene =
        room(800).block(cuboid([384, 0, 0], [400, 512, 256])).carve(cuboid([384, 96, 0], [400, 160, 112]));
    let scene = scene.brush_entity(door, cuboid([388, 96, 0], [396, 160, 112])).entity(dice, [32, 32, 32]);
    scene.brush_entity(button, cuboid([20, 0, 48], [36, 4, 64]))
}

#[test]
fn the_exit_status_gives_the_verdict() {
    let dir = TestDir::new();
    dir.write_map("a.bsp", &door_and_button("gate,Open,,0,-1"));
    assert!(dir.run(PDDL_GEN, "a.bsp -o out", 2).contains("has no goal"));
    dir.write("a.toml", "goal = [700, 128, 0]");
    for (output, status, words) in [
        ("gate,Open,,0,-1", 0, "an extended domain, because button0 does more to gate than flip it"),
        ("gate,Close,,0,-1", 1, "unsolvable: even if no step undid anything, Ada would not get to area-goal"),
        ("dice,PickRandom,,0,-1", 3, "it picks at random"),
    ] {
        dir.write_map("a.bsp", &door_and_button(output));
        let printed = dir.run(PDDL_GEN, "a.bsp -o out --solve", status);
        assert!(printed.contains(words) && dir.path("out/plan.txt").exists() == (status == 0), "{printed}");
    }
}

#[test]
fn a_problem_is_read_however_it_was_saved_and_is_never_replaced() {
    let dir = TestDir::with_example_problem();
    let (text, clean) = (dir.text("rooms.pddl"), dir.run(PDDL_GEN, "rooms.pddl -o out --solve", 0));
    dir.write(
        "rooms.pddl",
        [b"\xef\xbb\xbf; bot\xf3n\r\n", text.to_uppercase().replace('\n', "\r\n").as_bytes()].concat(),
    );
    assert_eq!(dir.run(PDDL_GEN, "rooms.pddl -o out --solve", 0), clean);
    dir.write("rooms.pddl", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    assert!(dir.run(PDDL_GEN, "rooms.pddl -o out", 2).contains("save it as UTF-8"));
    dir.write("rooms.pddl", text.replace("(at bob hall)", "(at bob hal)"));
    let printed = dir.run(PDDL_GEN, "rooms.pddl -o out", 2);
    assert!(printed.contains("rooms.pddl:11:13") && printed.contains("did you mean `hall`?"), "{printed}");

    dir.write("mine/problem.pddl", &text);
    assert!(dir.run(PDDL_GEN, "mine/problem.pddl -o mine --goal study", 2).contains("--force"));
    dir.run(PDDL_GEN, "mine/problem.pddl -o mine --solve", 0);
    assert!(dir.text("mine/problem.pddl") == text && dir.path("mine/plan.txt").exists());
    dir.write("out/problem.pddl", dir.text("out/problem.pddl").replace('\n', "\r\n"));
    dir.run(PDDL_GEN, "mine/problem.pddl -o out", 0);
    dir.write("out/problem.pddl", dir.text("out/problem.pddl") + "; my notes");
    assert!(dir.run(PDDL_GEN, "mine/problem.pddl -o out", 2).contains("edited"));
    dir.write("notes/plan.txt", "buy milk");
    dir.run(PDDL_GEN, "mine/problem.pddl -o notes", 2);
    dir.run(PDDL_GEN, "mine/problem.pddl -o notes --force", 0);
}

#[cfg(unix)]
#[test]
fn another_planners_plan_is_replayed() {
    let dir = TestDir::with_example_problem();
    dir.run(PDDL_GEN, "rooms.pddl -o ours --solve", 0);
    let plan = dir.text("ours/plan.txt");
    dir.write("theirs", plan.to_uppercase());
    dir.write("wrong", plan.replacen("button0", "button1", 1));
    for (planner, status, words) in [
        ("sh -c 'test -f \"$1\" && cp theirs \"$2\"' - {problem} {plan}", 0, "replays to the goal"),
        ("sh -c 'test -f \"$2\" && cat theirs' -", 0, "replays to the goal"),
        ("sh -c 'cat wrong'", 2, "step 1 of the plan cannot be taken"),
        ("sh -c 'echo out of ideas; exit 4'", 3, "out of ideas"),
        ("sh -c 'exec sleep 60'", 3, "--time-limit"),
        ("no-such-planner", 2, "cannot be started"),
    ] {
        let limit = if planner.contains("sleep") { "0.1" } else { "60" };
        let printed = dir.run_args(
            PDDL_GEN,
            &["rooms.pddl", "-o", "a b", "--planner", planner, "--time-limit", limit],
            status,
        );
        assert!(printed.contains(words), "{printed}");
        assert_eq!(
            std::fs::read_to_string(dir.path("a b/plan.txt")).ok(),
            (status == 0).then(|| plan.clone())
        );
    }
}

#[test]
fn a_plan_stays_for_as_long_as_its_problem_does() {
    let dir = TestDir::new();
    dir.build_two_rooms("keep.vmf", "gate,Open");
    for (arguments, has_plan) in [("--solve", true), ("--players 1", true), ("--players 2", false)] {
        dir.run(PDDL_GEN, &format!("keep.vmf -o task {arguments}"), 0);
        assert_eq!(dir.path("task/plan.txt").exists(), has_plan, "{arguments}");
    }
}
