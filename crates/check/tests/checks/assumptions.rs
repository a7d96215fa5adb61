//! The assumptions of `MAP.toml`, and the lines that an unknown verdict prints for it.

use waysmith_check::{AssumptionKind, Verdict};
use waysmith_map::Entity;
use waysmith_map::testing::{Scene, cuboid};

use crate::support::*;

const FIRES: &str =
    "[[assumptions]]\nentity = 'guard'\nfires = 'OnFoundPlayer'\nreason = 'he looks this way'\n";

fn guarded() -> Scene {
    with_door(door("gate"))
        .entity(named("npc_citizen", "guard").with("OnFoundPlayer", "gate,Open,,0,-1"), [256, 300, 1])
}

fn high_ledge() -> Scene {
    with_exit(hall(784, 384).block(cuboid([512, 0, 0], [784, 384, 128])), [720, 128, 128])
}

#[test]
fn the_lines_that_an_unknown_verdict_prints_settle_it() {
    let corridor = || with_exit(hall(784, 192), [720, 128, 0]);
    let maps = [
        guarded(),
        corridor().prop("models/mod/statue.mdl", [400, 96, 0], 0.0),
        corridor().point("mod_forcefield", [400, 96, 32]),
        high_ledge().prop("models/mod/stairs.mdl", [460, 128, 0], 0.0),
        with_door(door("gate"))
            .entity(named("logic_script", "story").with("vscripts", "story.nut"), [32, 32, 8]),
    ];
    for map in maps {
        let mut config = String::new();
        let mut checked = check(&map);
        assert_eq!(checked.0.verdict, Verdict::Unknown, "{checked}");
        for _ in 0..3 {
            if let Some(lines) = checked.0.findings.iter().find_map(|it| it.settled_by.clone()) {
                config += &format!("{lines}\n");
                checked = check_with(&map, &config);
            }
        }
        assert_eq!(checked.0.verdict, Verdict::Solvable, "{config}{checked}");
        assert!(checked.0.assumptions.iter().any(|it| it.kind == AssumptionKind::Given), "{checked}");
    }
}

#[test]
fn an_assumption_is_listed_with_its_reason_and_excuses_nothing_else() {
    let checked = check_with(&guarded(), FIRES);
    checked.passes().assumes(&[AssumptionKind::Given]);
    assert!(checked.to_string().contains("(he looks this way)"), "{checked}");
    check_with(&guarded().block(cuboid([560, 0, 0], [576, 384, 448])), FIRES)
        .is_blocked("a wall is in the way");
}

#[test]
fn an_assumption_that_is_not_needed_or_does_not_fit_is_reported() {
    let with_button = guarded().brush_entity(button("switch", "gate,Open"), panel(200));
    check_with(&with_button, FIRES).is(Verdict::Solvable, &["?unused-assumption"]).assumes(&[]);
    let misspelt = check_with(&with_button, &FIRES.replace("'guard'", "'gaurd'"));
    misspelt.is(Verdict::Solvable, &["?unfit-assumption"]).says("did you mean `guard`?");
    check_with(&with_button, &FIRES.replace("Found", "Lost")).says("that output has no connection");
}

#[test]
fn a_passage_does_not_lead_through_a_wall_that_was_built_since() {
    let passage = "[[assumptions]]\nfrom = [300, 128, 0]\nto = [500, 128, 1]\nreason = 'there was a gap'";
    check_with(&walled(), passage).is(Verdict::Unsolvable, &["goal-unreachable", "?unfit-assumption"]);
}

#[test]
fn players_arrive_with_a_weapon_or_a_global_state() {
    let boarded = with_door(Entity::new("func_breakable").with("health", 10));
    assert_eq!(check(&boarded).0.verdict, Verdict::Unsolvable);
    check_with(&boarded, "[[assumptions]]\narrive_with = ['weapon_crowbar']\nreason = 'from the mod'")
        .passes();
    let auto = Entity::new("logic_auto").with("globalstate", "power").with("OnMapSpawn", "gate,Open,,0,-1");
    let powered = with_door(door("gate")).entity(auto, [32, 32, 8]);
    assert_ne!(check(&powered).0.verdict, Verdict::Solvable);
    check_with(&powered, "[[assumptions]]\narrive_with = ['Power']\nreason = 'the generator'").passes();
}
