//! `pddl-gen`.

use std::fs;

use waysmith_map::Entity;
use waysmith_map::testing::{Scene, cuboid};

use crate::support::{Desk, PDDL_GEN, WAYPOINT_GEN, in_repository, room};

pub fn desk_with_rooms() -> Desk {
    let desk = Desk::new();
    desk.put("rooms.pddl", fs::read(in_repository("examples/four-rooms.pddl")).unwrap());
    desk
}

#[test]
fn the_thesis_maze_takes_39_steps_from_each_form_of_it() {
    let desk = Desk::new();
    desk.put_maze("maze.vmf");
    desk.put_maze("maze.bsp");
    desk.line(WAYPOINT_GEN, "maze.bsp", 0);
    for input in ["maze.vmf", "maze.bsp", "maze.level.json", "out/problem.pddl"] {
        let said = desk.line(PDDL_GEN, &format!("{input} -o out --solve"), 0);
        assert!(
            said.contains("in bots-domain") && said.contains(" 39. bot") && said.contains("climbs on box0"),
            "{said}"
        );
        assert_eq!(desk.text("out/plan.txt").lines().filter(|line| line.starts_with('(')).count(), 39);
    }
    let said = desk.line(PDDL_GEN, "maze.bsp -o out --traps", 0);
    assert!(
        said.contains(" 29. bot1 drops down to area-wall") && desk.text("out/trap.txt").lines().count() == 29,
        "{said}"
    );
    for (goal, text) in [
        ("--goal-box Wall1", "(or (box-at box0 area-wall1) (box-at box1 area-wall1))"),
        ("--goal-test button2 door9", "(or (at bot0 area-button3) (at bot1 area-button3))"),
        ("--goal crossbow --players 3", "(at bot2 area-crossbow)"),
    ] {
        desk.line(PDDL_GEN, &format!("maze.bsp -o out --quick {goal}"), 0);
        assert!(
            desk.text("out/problem.pddl").contains(text) && !desk.path("out/trap.txt").exists(),
            "{goal}"
        );
    }
    assert!(desk.line(PDDL_GEN, "maze.bsp -o out --goal attic", 2).contains("area-crossbow"));
    assert!(desk.line(PDDL_GEN, "maze.bsp -o out --solve --time-limit 0", 3).contains("--time-limit"));
    assert!(desk.line(PDDL_GEN, "maze.bsp -o out --traps --memory-limit 1", 3).contains("--memory-limit"));
}

fn gated(output: &str) -> Scene {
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
    let desk = Desk::new();
    desk.put_map("a.bsp", &gated("gate,Open,,0,-1"));
    assert!(desk.line(PDDL_GEN, "a.bsp -o out", 2).contains("has no goal"));
    desk.put("a.toml", "goal = [700, 128, 0]");
    for (output, status, words) in [
        (
            "gate,Open,,0,-1",
            0,
            "an extended domain, because button0 does more to door0 \"gate\" than flip it",
        ),
        (
            "gate,Close,,0,-1",
            1,
            "unsolvable: even if no step undid anything, bot0 would not get to area-goal",
        ),
        ("dice,PickRandom,,0,-1", 3, "it picks at random"),
    ] {
        desk.put_map("a.bsp", &gated(output));
        let said = desk.line(PDDL_GEN, "a.bsp -o out --solve", status);
        assert!(said.contains(words) && desk.path("out/plan.txt").exists() == (status == 0), "{said}");
    }
}

#[test]
fn a_problem_is_read_however_it_was_saved_and_is_never_replaced() {
    let desk = desk_with_rooms();
    let (text, clean) = (desk.text("rooms.pddl"), desk.line(PDDL_GEN, "rooms.pddl -o out --solve", 0));
    desk.put(
        "rooms.pddl",
        [b"\xef\xbb\xbf; bot\xf3n\r\n", text.to_uppercase().replace('\n', "\r\n").as_bytes()].concat(),
    );
    assert_eq!(desk.line(PDDL_GEN, "rooms.pddl -o out --solve", 0), clean);
    desk.put("rooms.pddl", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    assert!(desk.line(PDDL_GEN, "rooms.pddl -o out", 2).contains("save it as UTF-8"));
    desk.put("rooms.pddl", text.replace("(at bob hall)", "(at bob hal)"));
    let said = desk.line(PDDL_GEN, "rooms.pddl -o out", 2);
    assert!(said.contains("rooms.pddl:11:13") && said.contains("did you mean `hall`?"), "{said}");

    desk.put("mine/problem.pddl", &text);
    assert!(desk.line(PDDL_GEN, "mine/problem.pddl -o mine --goal study", 2).contains("--force"));
    desk.line(PDDL_GEN, "mine/problem.pddl -o mine --solve", 0);
    assert!(desk.text("mine/problem.pddl") == text && desk.path("mine/plan.txt").exists());
    desk.put("out/problem.pddl", desk.text("out/problem.pddl").replace('\n', "\r\n"));
    desk.line(PDDL_GEN, "mine/problem.pddl -o out", 0);
    desk.put("out/problem.pddl", desk.text("out/problem.pddl") + "; my notes");
    assert!(desk.line(PDDL_GEN, "mine/problem.pddl -o out", 2).contains("edited"));
    desk.put("notes/plan.txt", "buy milk");
    desk.line(PDDL_GEN, "mine/problem.pddl -o notes", 2);
    desk.line(PDDL_GEN, "mine/problem.pddl -o notes --force", 0);
}

#[cfg(unix)]
#[test]
fn another_planners_plan_is_replayed() {
    let desk = desk_with_rooms();
    desk.line(PDDL_GEN, "rooms.pddl -o ours --solve", 0);
    let plan = desk.text("ours/plan.txt");
    desk.put("theirs", plan.to_uppercase());
    desk.put("wrong", plan.replacen("button0", "button1", 1));
    for (planner, status, words) in [
        ("sh -c 'test -f \"$1\" && cp theirs \"$2\"' - {problem} {plan}", 0, "replays to the goal"),
        ("sh -c 'test -f \"$2\" && cat theirs' -", 0, "replays to the goal"),
        ("sh -c 'cat wrong'", 2, "step 1 of the plan cannot be taken"),
        ("sh -c 'echo out of ideas; exit 4'", 3, "out of ideas"),
        ("sh -c 'exec sleep 60'", 3, "--time-limit"),
        ("no-such-planner", 2, "cannot be started"),
    ] {
        let limit = if planner.contains("sleep") { "0.1" } else { "60" };
        let said = desk.run(
            PDDL_GEN,
            &["rooms.pddl", "-o", "a b", "--planner", planner, "--time-limit", limit],
            status,
        );
        assert!(said.contains(words), "{said}");
        assert_eq!(fs::read_to_string(desk.path("a b/plan.txt")).ok(), (status == 0).then(|| plan.clone()));
    }
}

#[test]
fn a_plan_stays_for_as_long_as_its_problem_does() {
    let desk = Desk::new();
    desk.put_rooms("keep.vmf", "gate,Open");
    for (arguments, has_plan) in [("--solve", true), ("--players 1", true), ("--players 2", false)] {
        desk.line(PDDL_GEN, &format!("keep.vmf -o task {arguments}"), 0);
        assert_eq!(desk.path("task/plan.txt").exists(), has_plan, "{arguments}");
    }
}
