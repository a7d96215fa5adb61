//! A plan counts only if a simulated player carries it out.

use waysmith_check::AssumptionKind;
use waysmith_check::Verdict::{Solvable, Unknown};
use waysmith_map::Entity;
use waysmith_map::testing::{Scene, cuboid};

use crate::support::*;

/// A ceiling that comes down over and over, and stays up for `pause` seconds.
fn crusher(length: i32, pause: f32) -> Scene {
    let press = door("press")
        .with("movedir", "90 0 0")
        .with("speed", 448)
        .with("lip", 0)
        .with("dmg", 1000)
        .with("forceclosed", 1)
        .with("OnFullyOpen", "press,Close,,0,-1")
        .with("OnFullyClosed", format!("press,Open,,{pause},-1"));
    with_exit(hall(length + 600, 192), [length + 560, 96, 0])
        .brush_entity(press, cuboid([300, 0, 224], [300 + length, 192, 448]))
        .entity(Entity::new("logic_auto").with("OnMapSpawn", "press,Open,,0,-1"), [9, 9, 9])
}

#[test]
fn a_player_waits_for_the_right_moment_to_pass_a_crusher() {
    assert_eq!(check(&crusher(128, 2.0)).0.verdict, Solvable);
    assert_ne!(check(&crusher(1400, 1.0)).0.verdict, Solvable);
}

#[test]
fn missing_models_are_ignored_only_on_request_and_the_report_says_so() {
    let scene = walled().carve(DOORWAY).prop("models/missing.mdl", [392, 128, 0], 0.0);
    let careful = check(&scene);
    assert!(careful.is(Unknown, &["?undecided"]).0.assumptions.is_empty());
    let bold = check_ignoring_missing_models(&scene);
    assert_eq!(
        Vec::from_iter(bold.passes().0.assumptions.iter().map(|it| it.kind)),
        [AssumptionKind::MissingModels]
    );
}

#[test]
fn a_trigger_that_rides_on_a_lift_is_not_left_by_the_rider() {
    let lift = door("lift").with("lip", -192).with("speed", 100);
    let cabin = named("trigger_multiple", "cabin")
        .with("parentname", "lift")
        .with("OnStartTouch", "lift,Open,,1,-1")
        .with("OnEndTouch", "lift,Close,,0,-1");
    let scene = with_exit(hall(900, 192).block(cuboid([592, 0, 0], [900, 192, 200])), [860, 96, 200])
        .brush_entity(lift, cuboid([400, 0, 0], [592, 192, 8]))
        .trigger(cabin, cuboid([416, 0, 8], [592, 192, 80]));
    assert_eq!(check(&scene).0.verdict, Solvable);
}

#[test]
fn a_fire_is_in_the_way_only_if_it_burns() {
    const START_ON: u32 = 4;
    let with_fire = |flags: u32| {
        let fire = Entity::new("env_fire").with("firesize", 64).with("spawnflags", flags);
        check(&walled().carve(DOORWAY).entity(fire, [392, 128, 0]))
    };
    assert_eq!([0, START_ON].map(|flags| with_fire(flags).0.verdict), [Solvable, Unknown]);
}

#[test]
fn a_trigger_that_strips_weapons_matters_only_before_one_is_used() {
    let stripped_at = |x: i32| {
        let scene =
            with_door(Entity::new("func_breakable").with("health", 1)).point("weapon_crowbar", [64, 128, 8]);
        check(&scene.trigger(Entity::new("trigger_weapon_strip"), cuboid([x, 0, 0], [x + 16, 384, 448])))
    };
    assert_eq!([200, 600].map(|x| stripped_at(x).0.verdict), [Unknown, Solvable]);
}
