//! Specs with every mechanic, and batches that are made from specs.

use std::fs;

use crate::support::*;

const ROOMS: &str = r#"
goal = "vault"
rooms = [{ name = "hall" }, { name = "yard" }, { name = "shed" }, { name = "vault" }]
spawns = [{ name = "Ivo", room = "hall" }]
doors = [
    { name = "gate", between = ["hall", "yard"] },
    { name = "hatch", between = ["hall", "shed"] },
    { name = "portal", between = ["yard", "vault"] },
]
buttons = [{ name = "lever", room = "hall" }, { name = "knob", room = "yard" }, { name = "wheel", room = "shed" }]
"#;
const MAZES: &str = "[maze]\nrooms = 7\nplates = 1\nkeys = 1\nteleporters = 1\n";

fn with_example() -> TestDir {
    let dir = TestDir::new();
    dir.write("spec.toml", fs::read(in_repository("examples/mechanics/spec.toml")).unwrap());
    dir
}

#[test]
fn each_mechanic_is_read_from_the_map_and_carried_out_under_the_names_of_the_spec() {
    let dir = with_example();
    dir.run(LEVEL_BUILD, "spec.toml -o a.vmf", 0);
    assert!(dir.run(LEVEL_CHECK, "a.vmf", 0).contains("solvable in 23 steps; no findings"));
    for input in ["a.vmf -o of-map", "spec.toml -o of-spec", "spec.toml --strips -o strips"] {
        let said = dir.run(PDDL_GEN, &format!("{input} --traps"), 0);
        for words in [
            "23 steps",
            "no trap",
            "Alice",
            "shoots target: gate is open",
            "brass-key: lock is unlocked",
            "rides to area-loft",
        ] {
            assert!(said.contains(words), "{words}: {said}");
        }
    }
    assert!(dir.text("of-spec/plan.txt").contains("brass-key"));
    assert!(
        !["when", "forall", "(or"]
            .iter()
            .any(|word| dir.text("strips/domain.pddl").contains(&format!("{word} (")))
    );
    dir.run(BOT_PLAYTEST, "a.vmf --embodied --shortest-plan", 0);
    dir.run(LEVEL_VIEW, "a.vmf --diagram -o a.svg", 0);
    assert!(["brass-key", "shutter", "hoist", "pad"].iter().all(|name| dir.text("a.svg").contains(name)));
}

#[test]
fn a_short_transcript_has_fewer_lines_and_the_same_names() {
    let dir = TestDir::new();
    dir.write(
        "spec.toml",
        ROOMS.replace(
            r#"room = "hall" }, { name = "knob", room = "yard""#,
            r#"room = "hall", opens = ["gate"] }, { name = "knob", room = "yard", opens = ["portal"]"#,
        ),
    );
    dir.run(LEVEL_BUILD, "spec.toml -o a.vmf", 0);
    let [full, short] =
        ["--transcript", "--transcript=short"].map(|form| dir.run(BOT_PLAYTEST, &format!("a.vmf {form}"), 0));
    assert!(short.lines().count() < full.lines().count(), "{short}");
    assert!(["Ivo", "lever", "gate"].iter().all(|name| short.contains(name)), "{short}");
}

#[test]
fn each_maze_of_a_batch_has_a_map_and_a_spec_with_the_length_of_the_index() {
    let dir = TestDir::new();
    dir.write("spec.toml", MAZES);
    let request = "spec.toml --count 3 --steps 12.. --trap-free --cooperation --maps copy";
    dir.run(PUZZLE_GEN, &format!("{request} -o batch"), 0);
    for entry in dir.batch_index("batch").puzzles {
        let (stem, steps) = (entry.problem.replace(".pddl", ""), entry.steps.unwrap());
        assert!(steps >= 12 && entry.measures.unwrap().handovers > 0);
        let said = dir.run(LEVEL_CHECK, &format!("batch/{stem}.vmf"), 0);
        assert!(said.contains(&format!("solvable in {steps} steps; no findings")), "{said}");
        dir.run(LEVEL_BUILD, &format!("batch/{stem}.spec.toml -o {stem}.vmf"), 0);
        assert!(dir.bytes(&format!("{stem}.vmf")) == dir.bytes(&format!("batch/{stem}.vmf")));
        dir.run(PDDL_GEN, &format!("batch/{stem}.spec.toml --solve --players 1 -o {stem}"), 1);
    }
    assert!(dir.run(PDDL_GEN, "batch --solve -o plans", 0).contains("3 inputs: 3 solvable"));

    let mut on_one_thread = dir.command(PUZZLE_GEN, &format!("{request} -o again"));
    assert!(on_one_thread.env("RAYON_NUM_THREADS", "1").output().unwrap().status.success());
    for shard in ["2/2", "1/2"] {
        dir.run(PUZZLE_GEN, &format!("{request} -o shards --shard {shard}"), 0);
    }
    assert!(
        ["again", "shards"]
            .iter()
            .all(|it| dir.text(&format!("{it}/index.json")) == dir.text("batch/index.json"))
    );
}

#[test]
fn quick_puzzles_have_a_plan_and_a_bound_that_enclose_the_shortest() {
    let dir = TestDir::new();
    dir.write("spec.toml", MAZES);
    dir.run(PUZZLE_GEN, "spec.toml --count 4 --quick --maps copy -o batch", 0);
    for entry in dir.batch_index("batch").puzzles {
        let stem = entry.problem.replace(".pddl", "");
        dir.run(PDDL_GEN, &format!("batch/{stem}.spec.toml --solve -o {stem}"), 0);
        let shortest =
            dir.text(&format!("{stem}/plan.txt")).lines().filter(|line| line.starts_with('(')).count();
        assert!((entry.min_steps.unwrap()..=entry.steps.unwrap()).contains(&shortest));
    }
}

#[test]
fn a_spec_with_rooms_is_rewired_round_its_pins_and_written_back() {
    let dir = TestDir::new();
    dir.write("spec.toml", ROOMS);
    dir.run(PUZZLE_GEN, "spec.toml --count 3 --pin lever=gate --walking ..70 -o batch", 0);
    for entry in dir.batch_index("batch").puzzles {
        let wiring = entry.named_wiring.unwrap();
        assert!(wiring.starts_with("lever=gate ") && entry.measures.unwrap().walking <= 70, "{wiring}");
        let spec = format!("{}.spec.toml", entry.number);
        dir.run_args(PUZZLE_GEN, &["spec.toml", "--apply", &wiring, "-o", &spec], 0);
        let said = dir.run(PDDL_GEN, &format!("{spec} --solve -o {}", entry.number), 0);
        assert!(
            said.contains(&format!("has {} steps", entry.steps.unwrap()))
                && said.contains("Ivo presses lever"),
            "{said}"
        );
    }
    dir.assert_refused(PUZZLE_GEN, "spec.toml --pin lever=gates -o other", "gates");
}

#[test]
fn the_thesis_maze_has_no_wiring_without_a_trap_and_the_reason_is_given() {
    let dir = TestDir::new();
    dir.write("spec.toml", fs::read(in_repository("examples/thesis-maze/spec.toml")).unwrap());
    let said = dir.run(PUZZLE_GEN, "spec.toml --trap-free --cooperation -o batch", 1);
    assert!(
        said.contains("no wiring prevents that") && said.contains("puts box0 down in area-high"),
        "{said}"
    );
}
