//! Physics objects as walls, as steps and on plates.

use waysmith_check::Verdict;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Entity};

use crate::support::*;

const FROZEN: u32 = 8;
const PLATE: Bounds = cuboid([192, 224, 0], [288, 320, 48]);
const BEFORE_THE_GATE: [i32; 3] = [128, 224, 21];
const BEHIND_THE_GATE: [i32; 3] = [600, 300, 21];

fn prop(model: &str) -> Entity {
    named("prop_physics_override", "box").with("model", format!("models/{model}.mdl"))
}

/// Of 30 kg.
fn light_crate() -> Entity {
    prop("props_junk/wood_crate001a")
}

/// Of 60 kg, which is too much for bare hands.
fn heavy_crate() -> Entity {
    prop("props_junk/wood_crate002a")
}

/// The exit is on a ledge that is 80 high.
fn ledge() -> Scene {
    with_exit(hall(784, 384).block(cuboid([512, 0, 0], [784, 384, 80])), [720, 128, 80])
}

/// The only way leads through a duct that is 48 wide and high.
fn duct(length: i32, plug: Entity) -> Scene {
    let wall = hall(1024, 384).block(cuboid([384, 0, 0], [384 + length, 384, 448]));
    let scene = wall.carve(cuboid([384, 104, 0], [384 + length, 152, 48])).entity(plug, [416, 128, 21]);
    with_exit(scene, [960, 128, 0])
}

fn plate() -> Entity {
    Entity::new("trigger_multiple")
        .with("spawnflags", 8)
        .with("OnStartTouch", "gate,Open,,0,-1")
        .with("OnEndTouchAll", "gate,Close,,0,-1")
}

fn gate_with(plate: Entity) -> Scene {
    with_door(door("gate")).brush_entity(plate, PLATE)
}

#[test]
fn a_box_that_nobody_can_lift_is_a_step_where_it_lies() {
    check(&ledge()).is_blocked("80 high");
    check(&ledge().entity(heavy_crate(), [487, 128, 21])).passes();
    check(&ledge().entity(light_crate().with("spawnflags", FROZEN), [487, 128, 21])).passes();
    check_with(&ledge().entity(light_crate(), [487, 128, 21]), "game = 'css'\ngoal = 'exit'").passes();
}

#[test]
fn a_heavy_box_far_from_a_ledge_may_be_pushed_there_and_a_frozen_one_may_not() {
    check(&ledge().entity(heavy_crate(), [256, 256, 21])).is(Verdict::Unknown, &["?undecided"]);
    check(&ledge().entity(light_crate().with("spawnflags", FROZEN), [64, 320, 21])).is_blocked("80 high");
}

#[test]
fn a_frozen_box_plugs_a_duct_until_it_thaws() {
    let plugged = duct(64, light_crate().with("spawnflags", FROZEN));
    check(&plugged).is_blocked("`box`");
    check(&plugged.brush_entity(button("thaw", "box,EnableMotion"), panel(128))).passes();
    check(&duct(64, light_crate())).passes();
}

#[test]
fn a_frozen_prop_whose_model_sets_its_health_may_break() {
    let plain =
        named("prop_physics", "box").with("model", light_crate().text("model")).with("spawnflags", FROZEN);
    check(&duct(64, plain.clone())).is_blocked("`box`");
    check(&duct(64, plain).point("weapon_crowbar", [128, 128, 8])).is(Verdict::Unknown, &["?undecided"]);
}

#[test]
fn a_loose_prop_of_unknown_shape_may_plug_a_duct() {
    let scene = duct(64, prop("props_lab/unheard_of"));
    check(&scene).is(Verdict::Unknown, &["?undecided"]).says("is not known");
    check_ignoring_missing_models(&scene).passes();
}

#[test]
fn a_box_in_the_way_must_be_light_enough_to_push_and_have_room() {
    let of_mass = |kilograms: f32| light_crate().with("massscale", kilograms / 30.0);
    check(&duct(64, of_mass(60.0))).passes();
    check(&duct(64, of_mass(900.0))).is(Verdict::Unknown, &["?undecided"]).says("too heavy or too wedged");
    check(&duct(400, of_mass(60.0))).is(Verdict::Unknown, &["?undecided"]);
    check(&with_exit(hall(784, 256), [720, 128, 0]).entity(of_mass(900.0), [416, 128, 21])).passes();
}

#[test]
fn any_object_that_players_lift_holds_a_plate() {
    check(&gate_with(plate())).is_blocked("`gate`");
    check(&gate_with(plate()).entity(light_crate(), BEFORE_THE_GATE)).passes();
    check(&gate_with(plate()).entity(prop("items/car_battery01"), BEFORE_THE_GATE)).passes();
}

#[test]
fn debris_and_frozen_props_hold_no_plate() {
    for flags in [4, FROZEN] {
        let scene = gate_with(plate()).entity(light_crate().with("spawnflags", flags), BEFORE_THE_GATE);
        check(&scene).is_blocked("`gate`");
    }
}

#[test]
fn an_object_that_is_heavy_or_unknown_may_hold_a_plate() {
    for object in [heavy_crate(), prop("props_lab/unheard_of")] {
        let checked = check_ignoring_missing_models(&gate_with(plate()).entity(object, BEFORE_THE_GATE));
        checked.is(Verdict::Unknown, &["?undecided"]);
    }
}

#[test]
fn an_object_that_falls_on_a_plate_holds_it_from_the_start() {
    for height in [21, 200] {
        check(&gate_with(plate()).entity(heavy_crate(), [240, 272, height])).passes();
    }
}

#[test]
fn a_thawed_object_is_carried_to_a_plate_or_drops_on_it() {
    let frozen = |object: Entity, at| gate_with(plate()).entity(object.with("spawnflags", FROZEN), at);
    for scene in [frozen(light_crate(), BEFORE_THE_GATE), frozen(heavy_crate(), [240, 272, 200])] {
        check(&scene).is_blocked("`gate`");
        check(&scene.brush_entity(button("thaw", "box,EnableMotion"), panel(128))).passes();
    }
}

#[test]
fn a_plate_notices_only_what_its_filter_passes() {
    let filtered = |key_at, other_at| {
        gate_with(plate().with("filtername", "only"))
            .entity(named("filter_activator_name", "only").with("filtername", "key"), [32, 32, 32])
            .entity(named("prop_physics", "key").with("model", light_crate().text("model")), key_at)
            .entity(light_crate(), other_at)
    };
    check(&filtered(BEHIND_THE_GATE, BEFORE_THE_GATE)).is_blocked("`gate`");
    let checked = check(&filtered(BEFORE_THE_GATE, [128, 64, 21]));
    assert!(
        checked.passes().steps().iter().any(|step| step.contains("puts") && step.contains("key")),
        "{checked}"
    );
}

#[test]
fn a_box_in_a_template_is_there_once_it_is_spawned() {
    let template = named("point_template", "mould").with("spawnflags", 2).with("Template01", "box");
    let stored = |at| gate_with(plate()).entity(light_crate(), at).entity(template.clone(), at);
    check(&stored(BEFORE_THE_GATE)).is_blocked("`gate`");
    check(&stored(BEFORE_THE_GATE).brush_entity(button("spawn", "mould,ForceSpawn"), panel(128))).passes();
    check(&stored(BEHIND_THE_GATE).brush_entity(button("spawn", "mould,ForceSpawn"), panel(128)))
        .is_blocked("`gate`");

    let made_at = |at| {
        stored(BEHIND_THE_GATE)
            .entity(named("env_entity_maker", "maker").with("EntityTemplate", "mould"), at)
            .brush_entity(button("spawn", "maker,ForceSpawn"), panel(128))
    };
    check(&made_at([128, 224, 300])).passes();
    check(&made_at([500, 300, 64])).is_blocked("`gate`");
}
