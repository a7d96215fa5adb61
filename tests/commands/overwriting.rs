//! A file is replaced unasked only if it is ours and untouched, and an input never is.

use std::fs;

use waysmith_map::testing::{cuboid, write_phy};
use waysmith_map::{Contents, Solid};

use crate::support::*;

/// A folder with `m.vmf`, which has a goal, and `a.bsp`, whose prop has its model in `game`.
fn setup() -> TestDir {
    let dir = TestDir::new();
    dir.build_two_rooms("m.vmf", "gate,Open");
    change_map(&dir, 768);
    dir
}

fn change_map(dir: &TestDir, length: i32) {
    let post = Solid::cuboid(cuboid([0, 0, 0], [16, length / 16, 256]), Contents::SOLID).polyhedron();
    dir.write("game/models/post.phy", write_phy(&[post]));
    dir.write_map("a.bsp", &room(length).prop("models/post.mdl", [384, 0, 0], 0.0));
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
        let (dir, arguments) = (setup(), format!("{arguments} {name}"));
        dir.run(command, &arguments, 0);
        let first = dir.bytes(name);
        change_map(&dir, 1024);
        dir.run(command, &arguments, 0);
        let mut edited = dir.bytes(name);
        assert!(edited != first, "{name}");

        change_map(&dir, 768);
        let digit =
            edited.len() / 2 + edited[edited.len() / 2..].iter().position(u8::is_ascii_digit).unwrap_or(0);
        edited[digit] ^= 1;
        for theirs in [edited, b"<svg>our logo</svg>".into(), b"\x89PNG our logo".into()] {
            dir.write(name, theirs);
            dir.assert_refused(command, &arguments, "--force");
        }
        dir.run(command, &format!("{arguments} --force"), 0);
        assert!(dir.bytes(name) == first, "{name}");
    }
}

#[test]
fn a_level_is_kept_wherever_it_was_edited_and_if_it_has_a_graph() {
    let dir = setup();
    for arguments in ["m.vmf -o out/", "m.vmf m.vmf -o out"] {
        dir.run(WAYPOINT_GEN, "m.vmf -o out/ --force", 0);
        dir.edit("out/m.level.json", "area-near", "area-porch");
        dir.assert_refused(WAYPOINT_GEN, arguments, "has been edited");

        dir.run(PACK_EXPORT, "m.vmf --to botrix", 0);
        dir.run(WAYPOINT_GEN, "m.vmf --graph m.way -o out/ --force", 0);
        dir.assert_refused(WAYPOINT_GEN, arguments, "--graph");
        dir.run(WAYPOINT_GEN, "m.vmf --graph m.way --game hl2 -o out/", 0);
    }
}

#[test]
fn an_edited_plan_or_trap_is_kept() {
    let dir = TestDir::new();
    dir.build_maze("maze.bsp");
    dir.run(PDDL_GEN, "maze.bsp --traps -o p", 0);
    let answers = dir.files("p");
    dir.run(PDDL_GEN, "maze.bsp -o p", 0);
    assert!(dir.files("p") == answers);
    for file in ["plan.txt", "trap.txt"] {
        let name = &format!("p{}{file}", std::path::MAIN_SEPARATOR);
        let own = dir.text(name);
        dir.write(name, own.split_once('\n').unwrap().1);
        dir.assert_refused(PDDL_GEN, "maze.bsp --traps -o p", name);
        dir.assert_refused(PDDL_GEN, "maze.bsp --players 1 -o p", name);
        dir.write(name, own.replace('\n', "\r\n"));
    }
    dir.run(PDDL_GEN, "maze.bsp --players 1 -o p", 0);
    dir.write("p/plan.txt", "(my own plan)\n");
    dir.assert_refused(PDDL_GEN, "maze.bsp --solve -o p", "plan.txt");
}

#[test]
fn what_the_first_release_wrote_is_recognised() {
    let dir = TestDir::of_first_release();
    let old = dir.files("");
    dir.edit("m.toml", "\"near\"", "\"porch\"");
    dir.run(WAYPOINT_GEN, "m.vmf", 0);
    dir.run(PDDL_GEN, "m.vmf --solve -o task", 0);
    for bot in ["botrix", "rcbot2", "nav"] {
        dir.run(PACK_EXPORT, &format!("m.vmf --to {bot}"), 0);
    }
    let changed =
        dir.files("").into_iter().filter(|(name, bytes)| old.get(name).is_some_and(|old| old != bytes));
    assert_eq!(changed.count(), 7);
    // Version 0.1 left no checksum of these two, so they may have been edited.
    for name in ["m.level.json", "task/plan.txt"] {
        assert!(dir.bytes(&format!("{name}.bak")) == old[std::path::Path::new(name)]);
    }
    assert_eq!(dir.files("").len(), old.len() + 2);
}

#[test]
fn an_input_is_never_replaced_however_its_path_is_spelt() {
    let dir = setup();
    dir.write("k.toml", TWO_ROOMS);
    dir.write("own.toml", dir.run(WAYPOINT_GEN, "--print-profile --game hl2dm", 0));
    dir.run(PACK_EXPORT, "a.bsp --to botrix", 0);
    dir.run(WAYPOINT_GEN, "a.bsp", 0);
    dir.write("p/problem.pddl", fs::read(in_repository("examples/four-rooms.pddl")).unwrap());
    dir.run(PUZZLE_GEN, "p/problem.pddl --count 2 -o b", 0);
    fs::hard_link(dir.path("a.bsp"), dir.path("twin.svg")).unwrap();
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
        dir.assert_refused(command, &format!("{arguments} --force"), "is an input");
    }
    dir.assert_refused(LEVEL_BUILD, "k.toml -o ./absent/../k.bsp --force", "the spec's place");
    dir.write("logo.svg", "mine");
    dir.assert_refused(LEVEL_VIEW, "a.bsp -o absent/../logo.svg", "--force");
}

#[test]
fn saved_hulls_do_not_shrink() {
    let dir = setup();
    dir.run(PROP_HULLS, "a.bsp --game-dir game", 0);
    let saved = dir.bytes("a.hulls");
    dir.write("a.vmf", dir.text("m.vmf"));
    dir.run(PROP_HULLS, "a.vmf", 0);
    assert!(dir.bytes("a.hulls") == saved);

    dir.write("a.vmf", dir.text("m.vmf") + "entity { classname func_instance file lost.vmf }\n");
    for arguments in ["a.vmf", "a.vmf --force", "a.bsp --force"] {
        let printed = dir.run(PROP_HULLS, arguments, 0);
        assert!(printed.contains("warning") && dir.bytes("a.hulls") == saved, "{printed}");
    }
    dir.write("a.vmf", dir.text("m.vmf"));
    dir.run(PROP_HULLS, "a.vmf --force", 0);
    assert!(!dir.text("a.hulls").contains("post"));
}
