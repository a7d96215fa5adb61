//! Health and breath are kept along the whole way.

use waysmith_check::Verdict::{Solvable, Unknown};
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Contents, Entity};

use crate::support::*;

fn corridor(length: i32) -> Scene {
    with_exit(hall(length, 192), [length - 32, 96, 0]).point("item_suit", [64, 128, 8])
}

fn with_gas(scene: Scene, gas: Entity, [from, to]: [i32; 2]) -> Scene {
    scene.trigger(gas, cuboid([from, 0, 0], [to, 192, 448]))
}

fn gas(damage: i32) -> Entity {
    named("trigger_hurt", "gas").with("damage", damage)
}

fn gassed(damage: i32, length: i32) -> Scene {
    with_gas(corridor(length + 600), gas(damage), [300, 300 + length])
}

#[test]
fn a_hazard_that_a_player_lives_through_is_crossed() {
    check(&gassed(30, 32)).passes();
    check(&gassed(150, 32)).passes();
    check(&gassed(25, 600)).passes();
    check(&gassed(10, 1500)).passes();
}

#[test]
fn a_hazard_that_is_too_long_is_the_obstacle() {
    check(&gassed(20, 2400)).is_blocked("the shortest way through trigger_hurt `gas` does at least 1");
    check(&gassed(100, 480)).is_blocked("a player dies of 100");
    check(&gassed(200, 480)).is_blocked("kills");
}

#[test]
fn the_damage_of_separate_hazards_adds_up() {
    let two = with_gas(with_gas(corridor(2400), gas(20), [300, 1100]), gas(20), [1300, 2100]);
    check(&two).is(Unknown, &["?undecided"]).says("the player dies in a hazard");
    let kits = (0..3).fold(two, |scene, kit| scene.point("item_healthkit", [1200, 32 + 64 * kit, 4]));
    assert_eq!(check(&kits).0.verdict, Solvable);
}

#[test]
fn armour_and_health_kits_keep_a_long_hazard_from_being_a_proof() {
    for (class, place) in [("item_battery", [100, 40, 4]), ("item_healthkit", [1500, 96, 4])] {
        check(&gassed(20, 2400).point(class, place)).is(Unknown, &["?undecided"]);
    }
}

#[test]
fn a_trigger_that_heals_keeps_a_long_hazard_from_being_a_proof() {
    check(&with_gas(gassed(20, 2400), gas(-20), [300, 2700])).is(Unknown, &["?undecided"]);
}

#[test]
fn a_hazard_whose_switch_lies_behind_it_is_crossed_only_if_it_is_short() {
    let switched =
        |length: i32| gassed(50, length).brush_entity(button("valve", "gas,Disable"), panel(length + 400));
    assert_eq!(check(&switched(64)).0.verdict, Solvable);
    check(&switched(1200)).is_blocked("`gas`");
}

#[test]
fn a_player_goes_round_a_hazard_that_would_kill() {
    let wide = with_exit(hall(3000, 512), [2960, 96, 0]).block(cuboid([300, 192, 0], [2700, 208, 448]));
    let gate = cuboid([1500, 208, 0], [1516, 512, 448]);
    let scene = with_gas(wide, gas(15), [300, 2700])
        .brush_entity(door("gate"), gate)
        .brush_entity(button("opener", "gate,Open"), panel(100));
    let checked = check(&scene);
    assert!(checked.passes().steps().iter().any(|step| step.contains("opener")), "{checked}");
}

/// A flooded tunnel with a pool at each end.
fn tunnel(length: i32) -> Scene {
    let pools = cuboid([200, 0, -192], [length + 600, 192, 0]);
    let roof = cuboid([400, 0, -64], [length + 400, 192, 448]);
    let water = cuboid([200, 0, -192], [length + 600, 192, -4]);
    corridor(length + 800).carve(pools).block(roof).brush(water, Contents::WATER)
}

#[test]
fn a_dive_lasts_as_long_as_the_air_and_the_health_do() {
    check(&tunnel(2000)).passes();
    check(&tunnel(12_000)).is_blocked("a player drowns in 32 s");
}

#[test]
fn a_place_to_breathe_divides_a_dive() {
    let vents = (1..6).map(|vent| cuboid([2000 * vent, 0, -64], [2000 * vent + 192, 192, 64]));
    let scene = vents.fold(tunnel(12_000), |scene, vent| {
        scene.carve(vent).brush(waysmith_map::Bounds { max: vent.max.with_z(-4.0), ..vent }, Contents::WATER)
    });
    assert_eq!(check(&scene).0.verdict, Solvable);
}

#[test]
fn falls_add_up() {
    let stairs = |steps: i32| {
        let room = Scene::default().room(cuboid([0, 0, 0], [256 * (steps + 1), 192, 480 * steps + 200]));
        let add_step = |scene: Scene, step: i32| {
            scene.block(cuboid([256 * step, 0, 0], [256 * (step + 1), 192, 480 * (steps - step)]))
        };
        let scene = (0..steps).fold(room, add_step).point("info_player_start", [64, 96, 480 * steps + 1]);
        check(&with_exit(scene, [256 * steps + 200, 96, 0]))
    };
    stairs(1).passes();
    stairs(3).is(Unknown, &["?undecided"]).says("the player dies of a fall");
}
