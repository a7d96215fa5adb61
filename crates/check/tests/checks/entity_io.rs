//! Outputs, doors and buttons that do nothing.

use waysmith_check::Verdict::NoGoal;
use waysmith_map::Entity;
use waysmith_map::testing::{Scene, cuboid};

use crate::support::*;

fn pressing(output: &str) -> Scene {
    hall(512, 384)
        .brush_entity(button("switch", output), panel(32))
        .entity(named("light", "lamp"), [200, 200, 200])
}

#[test]
fn outputs_to_one_missing_name_are_one_finding_with_a_suggestion() {
    let checked = check(&pressing("lamb,Toggle").brush_entity(button("other", "LAMB,TurnOn"), panel(100)));
    checked.is(NoGoal, &["?missing-target"]).says("`switch` fires at `lamb`");
    assert_eq!(
        (checked.first().entities.len(), checked.first().remedy.as_str()),
        (2, "did you mean `lamp`?")
    );
}

#[test]
fn names_that_exist_only_in_play_or_by_a_pattern_are_no_fault() {
    let renaming = Entity::new("logic_auto").with("OnMapSpawn", "lamp,AddOutput,targetname later,0,-1");
    let maker = Entity::new("npc_maker").with("NPCTargetname", "guard");
    for target in
        ["LAMP", "la*", "light", "!activator", "player", "weapon_smg1", "later", "guard", "lamp&0001"]
    {
        let scene = pressing(&format!("{target},Kill"))
            .entity(renaming.clone(), [9, 9, 9])
            .entity(maker.clone(), [9, 9, 9]);
        check(&scene).is(NoGoal, &[]);
    }
}

#[test]
fn an_input_that_the_class_lacks_is_reported_unless_a_namesake_has_it() {
    let checked = check(&pressing("lamp,TurnOf"));
    assert_eq!(
        checked.is(NoGoal, &["?unknown-input"]).says("sends `TurnOf` to light `lamp`").first().remedy,
        "did you mean `turnoff`?"
    );
    check(&pressing("lamp,PlaySound").entity(named("ambient_generic", "lamp"), [9, 9, 9])).is(NoGoal, &[]);
    check(&pressing("gadget,Whirr").entity(named("mod_gadget", "gadget"), [9, 9, 9])).is(NoGoal, &[]);
}

#[test]
fn a_miswired_door_on_the_way_is_one_error_that_names_the_output() {
    let wired =
        |output: &str| check(&with_door(door("gate")).brush_entity(button("opener", output), panel(32)));
    assert_eq!(
        wired("gaet,Open").is_blocked("`opener` fires at `gaet` instead").first().remedy,
        "did you mean `gate`?"
    );
    wired("gate,Enable").is_blocked("sends it `Enable`");
    wired("gate,Close").is_blocked("is wired to func_button `opener`, but never opened");
}

#[test]
fn a_door_that_nothing_opens_is_reported_with_what_lies_behind_it_unless_it_is_scenery() {
    let rooms = || hall(784, 384).block(cuboid([384, 0, 0], [400, 384, 448])).carve(DOORWAY);
    let checked = check(&rooms().brush_entity(door("gate"), DOORWAY).point("weapon_smg1", [600, 200, 8]));
    assert_eq!(
        checked.is(NoGoal, &["?stuck-door"]).says("nothing opens func_door `gate`").first().entities.len(),
        2
    );
    check(&rooms().brush_entity(door("gate").with("spawnflags", 256), DOORWAY)).is(NoGoal, &[]);
    check(&rooms().brush_entity(door("").with("spawnflags", 256 | 2048), DOORWAY)).is(NoGoal, &[]);
    check(&hall(784, 384).brush_entity(door("painted"), cuboid([780, 96, 0], [784, 160, 112])))
        .is(NoGoal, &[]);
}

#[test]
fn a_button_does_nothing_with_no_output_a_wrong_one_or_an_empty_relay() {
    let bare = || named("func_button", "switch").with("spawnflags", 1025);
    let with = |button: Entity| {
        check(&hall(512, 384).brush_entity(button, panel(32)).entity(named("light", "lamp"), [200, 200, 200]))
    };
    with(bare()).is(NoGoal, &["?idle-button"]);
    with(bare().with("OnTrigger", "lamp,Toggle,,0,-1")).is(NoGoal, &["?idle-button"]);
    let relay = |relay: Entity| check(&pressing("relay,Trigger").entity(relay, [9, 9, 9]));
    relay(named("logic_relay", "relay"))
        .is(NoGoal, &["?idle-button"])
        .says("logic_relay `relay` has no outputs");
    relay(named("logic_relay", "relay").with("OnTrigger", "lamp,Toggle,,0,-1")).is(NoGoal, &[]);
}
