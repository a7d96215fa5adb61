//! A file is replaced unasked only if it is ours and untouched, and an input never is.

use std::fs;

use waysmith_map::testing::{cuboid, write_phy};
use waysmith_map::{Contents, Solid};

use crate::support::*;

/// With `m.vmf`, which has a goal, and `a.bsp`, whose prop has its model in `game`.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.put_rooms("m.vmf", "gate,Open");
    change_map(&desk, 768);
    desk
}

fn change_map(desk: &Desk, length: i32) {
    let post = Solid::cuboid(cuboid([0, 0, 0], [16, length / 16, 256]), Contents::SOLID).polyhedron();
    desk.put("game/models/post.phy", write_phy(&[post]));
    desk.put_map("a.bsp", &room(length).prop("models/post.mdl", [384, 0, 0], 0.0));
}

#[test]
fn each_kind_of_file_is_renewed_while_untouched_and_kept_once_edited() {
    let kinds = [
        (WAYPOINT_GEN, "a.bsp -o", "x.json"),
        (PROP_HULLS, "a.bsp --game-dir game -o", "x.hulls"),
        (PACK_EXPORT, "a.bsp --to botrix -o", "x.way"),
        (PACK_EXPORT, "a.bsp --to rcbot2 -o", "x.rcw"),
        (PACK_EXPORT, "a.bsp --to nav -o", "x.nav"),
        (LEVEL_VIEW, "a.bsp --size 200 -o", "x.svg"),
        (LEVEL_VIEW, "a.bsp --size 200 -o", "x.png"),
        (LEVEL_VIEW, "a.bsp -o", "x.html"),
        (BOT_PLAYTEST, "a.bsp --games 3 --heat-map", "heat.svg"),
    ];
    for (command, arguments, name) in kinds {
        let (desk, arguments) = (desk(), format!("{arguments} {name}"));
        desk.line(command, &arguments, 0);
        let first = desk.bytes(name);
        change_map(&desk, 1024);
        desk.line(command, &arguments, 0);
        let mut edited = desk.bytes(name);
        assert!(edited != first, "{name}");

        change_map(&desk, 768);
        let digit =
            edited.len() / 2 + edited[edited.len() / 2..].iter().position(u8::is_ascii_digit).unwrap_or(0);
        edited[digit] ^= 1;
        for theirs in [edited, b"<svg>our logo</svg>".into(), b"\x89PNG our logo".into()] {
            desk.put(name, theirs);
            desk.refuses(command, &arguments, "--force");
        }
        desk.line(command, &format!("{arguments} --force"), 0);
        assert!(desk.bytes(name) == first, "{name}");
    }
}

#[test]
fn a_level_is_kept_wherever_it_was_edited_and_if_it_has_a_graph() {
    let desk = desk();
    for arguments in ["m.vmf -o out/", "m.vmf m.vmf -o out"] {
        desk.line(WAYPOINT_GEN, "m.vmf -o out/ --force", 0);
        desk.edit("out/m.level.json", "area-near", "area-porch");
        desk.refuses(WAYPOINT_GEN, arguments, "has been edited");

        desk.line(PACK_EXPORT, "m.vmf --to botrix", 0);
        desk.line(WAYPOINT_GEN, "m.vmf --graph m.way -o out/ --force", 0);
        desk.refuses(WAYPOINT_GEN, arguments, "--graph");
        desk.line(WAYPOINT_GEN, "m.vmf --graph m.way --game hl2 -o out/", 0);
    }
}

#[test]
fn an_edited_plan_or_trap_is_kept() {
    let desk = Desk::new();
    desk.put_maze("maze.bsp");
    desk.line(PDDL_GEN, "maze.bsp --traps -o p", 0);
    let answers = desk.files("p");
    desk.line(PDDL_GEN, "maze.bsp -o p", 0);
    assert!(desk.files("p") == answers);
    for name in ["p/plan.txt", "p/trap.txt"] {
        let own = desk.text(name);
        desk.put(name, own.split_once('\n').unwrap().1);
        desk.refuses(PDDL_GEN, "maze.bsp --traps -o p", name);
        desk.refuses(PDDL_GEN, "maze.bsp --players 1 -o p", name);
        desk.put(name, own.replace('\n', "\r\n"));
    }
    desk.line(PDDL_GEN, "maze.bsp --players 1 -o p", 0);
    desk.put("p/plan.txt", "(my own plan)\n");
    desk.refuses(PDDL_GEN, "maze.bsp --solve -o p", "plan.txt");
}

#[test]
fn what_the_first_release_wrote_is_recognised() {
    let desk = Desk::of_first_release();
    desk.line(WAYPOINT_GEN, "m.vmf", 0);
    assert!(desk.level("m.level.json").made_from.is_some() && !desk.path("m.level.json.bak").exists());

    let desk = Desk::of_first_release();
    let old = desk.files("");
    desk.edit("m.toml", "\"near\"", "\"porch\"");
    desk.line(WAYPOINT_GEN, "m.vmf", 0);
    desk.line(PDDL_GEN, "m.vmf --solve -o task", 0);
    for bot in ["botrix", "rcbot2", "nav"] {
        desk.line(PACK_EXPORT, &format!("m.vmf --to {bot}"), 0);
    }
    let changed =
        desk.files("").into_iter().filter(|(name, bytes)| old.get(name).is_some_and(|old| old != bytes));
    assert_eq!(changed.count(), 7);
    // It left no checksum of these two, so they may have been edited.
    for name in ["m.level.json", "task/plan.txt"] {
        assert!(desk.bytes(&format!("{name}.bak")) == old[std::path::Path::new(name)]);
    }
    assert_eq!(desk.files("").len(), old.len() + 2);
}

#[test]
fn an_input_is_no_output_however_it_is_spelt() {
    let desk = desk();
    desk.put("k.toml", TWO_ROOMS);
    desk.put("own.toml", desk.line(WAYPOINT_GEN, "--print-profile --game hl2dm", 0));
    desk.line(PACK_EXPORT, "a.bsp --to botrix", 0);
    desk.line(WAYPOINT_GEN, "a.bsp", 0);
    desk.put("p/problem.pddl", fs::read(in_repository("examples/four-rooms.pddl")).unwrap());
    desk.line(PUZZLE_GEN, "p/problem.pddl --count 2 -o b", 0);
    fs::hard_link(desk.path("a.bsp"), desk.path("twin.svg")).unwrap();
    for (command, arguments) in [
        (WAYPOINT_GEN, "a.bsp -o ./absent/../a.bsp"),
        (WAYPOINT_GEN, "m.vmf -o game/../m.toml"),
        (WAYPOINT_GEN, "a.bsp --profile own.toml -o own.toml"),
        (PACK_EXPORT, "a.level.json --to nav -o a.level.json"),
        (PACK_EXPORT, "a.level.json --to nav -o a.bsp"),
        (PACK_EXPORT, "a.bsp --graph a.way --to rcbot2 -o a.way"),
        (PROP_HULLS, "a.bsp --game-dir game -o a.bsp"),
        (LEVEL_VIEW, "a.bsp -o twin.svg"),
        (LEVEL_BUILD, "k.toml -o absent/../k.toml"),
        (PUZZLE_GEN, "m.vmf --apply 0 -o ./m.vmf"),
        (PUZZLE_GEN, "b/puzzle-0002.pddl --count 1 --seed 3 -o b"),
        (PDDL_GEN, "p/problem.pddl --goal hall -o p/absent/.."),
    ] {
        desk.refuses(command, &format!("{arguments} --force"), "is an input");
    }
    desk.refuses(LEVEL_BUILD, "k.toml -o ./absent/../k.bsp --force", "the spec's place");
    desk.put("logo.svg", "mine");
    desk.refuses(LEVEL_VIEW, "a.bsp -o absent/../logo.svg", "--force");
}

#[test]
fn saved_hulls_do_not_shrink() {
    let desk = desk();
    desk.line(PROP_HULLS, "a.bsp --game-dir game", 0);
    let saved = desk.bytes("a.hulls");
    desk.put("a.vmf", desk.text("m.vmf"));
    desk.line(PROP_HULLS, "a.vmf", 0);
    assert!(desk.bytes("a.hulls") == saved);

    desk.put("a.vmf", desk.text("m.vmf") + "entity { classname func_instance file lost.vmf }\n");
    for arguments in ["a.vmf", "a.vmf --force", "a.bsp --force"] {
        let said = desk.line(PROP_HULLS, arguments, 0);
        assert!(said.contains("warning") && desk.bytes("a.hulls") == saved, "{said}");
    }
    desk.put("a.vmf", desk.text("m.vmf"));
    desk.line(PROP_HULLS, "a.vmf --force", 0);
    assert!(!desk.text("a.hulls").contains("post"));
}
