//! What is not modelled counts only where the verdict or the finding depends on it.

use std::time::Duration;

use waysmith_check::Verdict::{Solvable, Unknown};
use waysmith_check::{Rule, SearchBudget};
use waysmith_map::Entity;
use waysmith_map::testing::{Scene, cuboid};

use crate::support::*;

const UNDECIDED: &[&str] = &["?undecided"];

fn behind_its_door() -> Scene {
    with_door(door("gate")).brush_entity(button("opener", "gate,Open"), panel(700))
}

fn with_command(scene: Scene, command: &str) -> Scene {
    let sender = named("func_button", "console")
        .with("spawnflags", 1025)
        .with("OnPressed", format!("server,Command,{command},0,-1"));
    scene.entity(named("point_servercommand", "server"), [9, 9, 9]).brush_entity(sender, panel(100))
}

fn high_ledge() -> Scene {
    with_exit(hall(1600, 512).block(cuboid([1300, 0, 0], [1600, 512, 100])), [1500, 128, 100])
}

#[test]
fn a_command_leaves_a_blocked_way_unknown_only_if_it_can_open_that() {
    let checked = check(&with_command(behind_its_door(), "hurtme 1"));
    assert!(checked.is_blocked("`gate`").0.findings.iter().any(|finding| finding.code == Rule::NotModelled));
    check(&with_command(behind_its_door(), "ent_fire gate open"))
        .is(Unknown, UNDECIDED)
        .says("point_servercommand `server`");
    check(&with_command(behind_its_door(), "sv_gravity 100")).is_blocked("`gate`");
    check(&with_command(high_ledge(), "sv_gravity 100")).is(Unknown, UNDECIDED);
}

#[test]
fn a_script_may_open_any_named_door_and_put_players_anywhere() {
    let script = || Entity::new("logic_script").with("vscripts", "map.nut");
    check(&behind_its_door().entity(script(), [9, 9, 9])).is(Unknown, UNDECIDED);
    check(&high_ledge().entity(script(), [9, 9, 9])).is(Unknown, UNDECIDED).says("map.nut");
    check(&high_ledge().entity(Entity::new("logic_script"), [9, 9, 9])).is_blocked("the ledge");
}

#[test]
fn a_script_leaves_a_plan_unknown_only_if_it_runs_during_that() {
    let opener = || button("opener", "gate,Open");
    let wired = |opener: Entity| {
        with_door(door("gate"))
            .brush_entity(opener, panel(32))
            .entity(named("logic_script", "script"), [9, 9, 9])
    };
    let call = "script,RunScriptCode,Surprise(),0,-1";
    check(&wired(opener()).entity(Entity::new("logic_script").with("vscripts", "map.nut"), [9, 9, 9]))
        .is(Unknown, UNDECIDED);
    check(&wired(opener()).brush_entity(
        named("func_button", "aside").with("spawnflags", 1025).with("OnPressed", call),
        panel(100),
    ))
    .passes();
    check(&wired(opener().with("OnPressed", call))).is(Unknown, UNDECIDED).says("Surprise()");
}

#[test]
fn a_character_that_can_only_help_leaves_a_plan_certain() {
    let guarded = |event: &str, output: &str| {
        let guard = named("npc_citizen", "guard").with(event, format!("{output},,0,-1"));
        check(&with_door(door("gate").with("spawnflags", 256)).entity(guard, [200, 300, 1]))
    };
    guarded("OnFoundPlayer", "gate,Open").passes().assumes(&[]);
    guarded("OnFoundPlayer", "gate,Lock").is(Unknown, UNDECIDED).says("`guard`");
    guarded("OnDeath", "gate,Lock").passes().assumes(&[waysmith_check::AssumptionKind::Fight]);
}

#[test]
fn a_missing_model_counts_at_the_blocked_ledge_and_in_the_only_doorway() {
    let prop = |scene: Scene, place| check(&scene.prop("models/missing.mdl", place, 0.0));
    prop(high_ledge(), [300, 400, 0]).is_blocked("the ledge");
    prop(high_ledge(), [1250, 480, 0]).is(Unknown, UNDECIDED).says("models/missing.mdl");
    prop(with_door(door("gate")), [340, 300, 0]).is_blocked("`gate`");
    let open = || walled().carve(DOORWAY);
    assert_eq!(prop(open(), [200, 340, 0]).passes().first().code, Rule::UnknownShape);
    prop(open(), [392, 128, 0]).is(Unknown, UNDECIDED);
    let two_doorways = open().carve(cuboid([384, 280, 0], [400, 344, 112]));
    check(&two_doorways.prop("models/missing_chair.mdl", [392, 128, 0], 0.0)).passes();
}

#[test]
fn a_missing_model_weakens_the_pit_that_it_is_in_and_no_other() {
    let pits = with_exit(hall(1600, 512), [1500, 64, 0])
        .carve(cuboid([300, 300, -128], [428, 428, 0]))
        .carve(cuboid([1100, 300, -128], [1228, 428, 0]));
    check(&pits.prop("models/missing.mdl", [1160, 360, -128], 0.0))
        .is(Solvable, &["pit", "?pit"])
        .is_near([364, 364, -128], 80.0);
}

#[test]
fn a_point_teleport_matters_if_it_leads_to_new_floor() {
    let to = |place| {
        let teleport = named("point_teleport", "jump").with("target", "!player");
        check(&walled().entity(teleport, place).brush_entity(button("go", "jump,Teleport"), panel(32)))
    };
    to([500, 200, 1]).passes();
    to([200, 200, 1]).is_blocked("a wall");
}

#[test]
fn a_search_that_is_cut_short_is_unknown_or_a_warning_and_never_a_guess() {
    let (map, config, _) = crate::mazes::thesis();
    check_map(&map, &config, SearchBudget { time: Some(Duration::ZERO), ..AMPLE })
        .is(Unknown, UNDECIDED)
        .says("--time-limit");
    check_map(&map, &config, SearchBudget { work: Some(0), ..AMPLE })
        .is(Unknown, UNDECIDED)
        .says("--work-limit");
    check_map(&map, &config, SearchBudget { bytes: 2 << 20, ..AMPLE })
        .is(Solvable, &["?search-limit"])
        .says("--memory-limit");
    let checked = check_map(&map, &config, AMPLE);
    assert_eq!((checked.is(Solvable, &["soft-lock"]).steps().len(), checked.first().plan.len()), (39, 29));
}
