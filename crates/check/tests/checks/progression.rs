//! Doors, boxes, lifts and teleports on the way to the goal.

use waysmith_check::{Reachability, Verdict};
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Contents, Entity};

use crate::support::*;

/// The spawn stands 128 above the rest.
fn below_a_ledge() -> Scene {
    with_exit(hall(1024, 512).carve(cuboid([256, 0, -128], [1024, 512, 0])), [940, 128, -128])
}

const PIT: waysmith_map::Bounds = cuboid([512, 320, -256], [640, 448, -128]);

#[test]
fn a_drop_out_of_the_spawn_room_passes_and_a_pit_fails() {
    in_every_pose(&below_a_ledge(), "", |checked| _ = checked.passes());
    in_every_pose(&below_a_ledge().carve(PIT), "", |checked| {
        checked.is(Verdict::Solvable, &["pit"]).says("drop 128 into it").is_near([576, 384, -256], 80.0);
        assert!(checked.first().plan[1].starts_with("drop to"), "{checked}");
    });
}

#[test]
fn a_pit_with_a_way_to_die_or_out_is_none() {
    let dug = || below_a_ledge().carve(PIT);
    check(&dug().trigger(hurt().with("damage", 5), cuboid([512, 320, -256], [640, 448, -240]))).passes();
    check(&dug().trigger(hurt(), cuboid([600, 320, -256], [640, 448, -240]))).passes();
    check(&dug().brush(cuboid([512, 320, -256], [640, 448, -200]), Contents::WATER)).passes();
    check(
        &dug()
            .block(cuboid([512, 320, -256], [552, 448, -172]))
            .block(cuboid([552, 320, -256], [592, 448, -214])),
    )
    .passes();
}

#[test]
fn a_slot_that_just_takes_a_player_is_a_pit() {
    let scene = below_a_ledge().carve(cuboid([512, 320, -256], [548, 356, -128]));
    in_every_pose(&scene, "", |checked| _ = checked.is(Verdict::Solvable, &["pit"]));
}

#[test]
fn a_pit_behind_the_exit_is_never_met() {
    check(
        &with_exit_in(hall(1024, 256), exit(), cuboid([400, 0, 0], [432, 256, 448]))
            .carve(cuboid([800, 64, -128], [928, 192, 0])),
    )
    .passes();
}

#[test]
fn a_teleport_passes_and_one_without_its_target_is_reported_with_the_goal() {
    let scene = |target: &str| {
        let teleport = named("trigger_teleport", "gate").with("target", target);
        walled()
            .trigger(teleport, cuboid([300, 300, 0], [364, 364, 96]))
            .entity(named("info_teleport_destination", "beyond"), [500, 200, 1])
    };
    assert_eq!(check(&scene("beyond")).passes().steps().len(), 1);
    let checked = check(&scene("beyund"));
    assert_eq!(checked.is_blocked("`gate` leads nowhere").first().remedy, "did you mean `beyond`?");
}

fn lift(outputs: [&str; 3]) -> Scene {
    let platform = door("lift").with("lip", -248).with("spawnflags", 32);
    let shaft = with_exit(hall(768, 256).block(cuboid([512, 0, 0], [768, 256, 256])), [700, 128, 256])
        .carve(cuboid([384, 0, -8], [512, 128, 0]));
    (shaft.brush_entity(platform, cuboid([384, 0, -8], [512, 128, 0])))
        .brush_entity(button("below", outputs[0]), panel(200))
        .brush_entity(button("aboard", outputs[1]).with("parentname", "lift"), panel(440))
        .brush_entity(button("above", outputs[2]), cuboid([600, 0, 304], [616, 2, 320]))
}

#[test]
fn a_lift_is_ridden_and_one_that_nothing_moves_is_named() {
    let checked = check(&lift(["lift,Close", "lift,Toggle", "lift,Open"]));
    assert!(checked.passes().steps().iter().any(|step| step.contains("rides")), "{:?}", checked.steps());
    check(&lift(["lift,Close"; 3]))
        .is_blocked("the ledge is 256 high; a crouch-jump clears 57, and nothing moves func_door `lift`");
}

fn wired_door() -> Scene {
    (with_door(door("gate"))
        .entity(named("logic_relay", "relay").with("OnTrigger", "gate,Open,,0,-1"), [32, 32, 32]))
    .brush_entity(button("far", "relay,Trigger"), panel(32))
    .brush_entity(button("beside", "lamp,Toggle"), cuboid([382, 170, 48], [384, 186, 64]))
    .entity(named("light", "lamp"), [200, 200, 200])
}

#[test]
fn the_far_button_is_pressed_and_then_the_door_passed() {
    let checked = check(&wired_door());
    assert!(
        matches!(checked.passes().steps(), [press, _] if press.contains("`far`")),
        "{:?}",
        checked.steps()
    );
    let answer = why(&wired_door(), "exit");
    assert_eq!((answer.verdict, answer.plan.len()), (Reachability::Reachable, 2));
}

#[test]
fn a_button_behind_its_door_is_one_finding_that_names_both() {
    let scene = with_door(door("gate"))
        .brush_entity(button("opener", "gate,Open"), panel(700))
        .point("weapon_smg1", [600, 300, 8]);
    let checked = check(&scene);
    checked
        .is_blocked("`gate` must be open, but func_button `opener`, which operates it, is behind it")
        .is_near([368, 128, 0], 32.0);
    let classes = Vec::from_iter(checked.first().entities.iter().map(|entity| entity.class.as_str()));
    assert_eq!(classes, ["func_door", "func_button", "weapon_smg1"]);
    assert!(why(&scene, "opener").message.contains("is behind it"));
}

#[test]
fn a_door_whose_button_lies_behind_a_stuck_door_blames_that() {
    let way = cuboid([96, 256, 0], [160, 272, 112]);
    let closet = with_door(door("gate"))
        .block(cuboid([0, 256, 0], [384, 272, 448]))
        .carve(way)
        .brush_entity(door("closet"), way);
    let checked =
        check(&closet.brush_entity(button("opener", "gate,Open"), cuboid([300, 382, 48], [316, 384, 64])));
    checked.is_blocked("nothing opens func_door `closet`").is_near([128, 240, 0], 48.0);
    assert_eq!(
        checked.first().notes,
        ["that keeps players from func_button `opener`, which func_door `gate` needs"]
    );
}

#[test]
fn a_button_on_a_high_ledge_is_explained_with_its_door() {
    let shelf = with_door(door("gate")).block(cuboid([0, 256, 0], [160, 384, 100]));
    let checked =
        check(&shelf.brush_entity(button("opener", "gate,Open"), cuboid([0, 370, 150], [2, 384, 166])));
    checked.is_blocked("`opener` is out of reach");
    assert!(checked.first().notes[0].contains("the ledge is 100 high"), "{checked}");
}

#[test]
fn a_locked_door_is_unlocked_or_is_a_wall() {
    let locked = with_door(door("gate").with("spawnflags", 256 | 2048));
    let checked = check(&locked.clone().brush_entity(button("key", "gate,Unlock"), panel(32)));
    assert!(
        matches!(checked.passes().steps(), [press, open, _] if press.contains("key") && open.contains("uses")),
        "{:?}",
        checked.steps()
    );
    check(&locked).is_blocked("`gate` is locked, and nothing unlocks it").is_near([368, 128, 0], 48.0);
}

#[test]
fn a_door_that_shuts_behind_is_a_soft_lock_with_its_steps() {
    let second = cuboid([900, 96, 0], [916, 160, 112]);
    let rooms = hall(1200, 384)
        .block(cuboid([384, 0, 0], [400, 384, 448]))
        .block(cuboid([900, 0, 0], [916, 384, 448]));
    let scene = with_exit(rooms.carve(DOORWAY).carve(second), [1100, 128, 0])
        .brush_entity(door("behind").with("spawnpos", 1), DOORWAY)
        .brush_entity(door("last"), second)
        .brush_entity(button("opener", "last,Open"), panel(32))
        .trigger(
            named("trigger_once", "tripwire").with("OnTrigger", "behind,Close,,0,-1"),
            cuboid([600, 0, 0], [616, 384, 448]),
        );
    let checked = check(&scene);
    checked.is(Verdict::Solvable, &["soft-lock"]).says("`behind` is closed");
    assert!(checked.first().plan.iter().all(|step| !step.contains("opener")), "{checked}");
    assert_eq!(checked.first().entities[0].name, "tripwire");
    assert!((checked.first().position.x - 608.0).abs() < 16.0, "{checked}");
}

fn box_and_ledge() -> Scene {
    crate_at(
        with_exit(hall(1024, 512).block(cuboid([800, 0, 0], [1024, 512, 80])), [940, 128, 80]),
        "crate",
        [200, 200],
    )
}

fn with_shaft(scene: Scene, depth: i32) -> Scene {
    scene
        .carve(cuboid([400, 320, -depth], [528, 448, 0]))
        .brush(cuboid([400, 320, -depth], [528, 448, 448]), Contents::PLAYER_CLIP)
}

#[test]
fn a_box_is_a_step_and_a_shaft_that_swallows_it_is_a_soft_lock() {
    let checked = check(&box_and_ledge());
    assert!(checked.passes().steps().last().unwrap().contains("climbs on"), "{:?}", checked.steps());
    for game in ["hl2", "hl2dm"] {
        in_every_pose(&with_shaft(box_and_ledge(), 256), &format!("game = '{game}'"), |checked| {
            checked
                .is(Verdict::Solvable, &["box-lost"])
                .says("soft-lock: the goal needs prop_physics `crate`")
                .is_near([464, 384, 0], 128.0);
        });
    }
}

#[test]
fn a_box_that_can_be_fetched_or_spared_or_cannot_fall_is_not_lost() {
    check(&with_shaft(box_and_ledge(), 48)).passes();
    check_with(&with_shaft(box_and_ledge(), 128), "game = 'hl2dm'").passes();
    let net = with_shaft(box_and_ledge(), 256)
        .brush_entity(Entity::new("func_clip_vphysics"), cuboid([400, 320, -8], [528, 448, 448]));
    check(&net).passes();
    let steps = with_shaft(box_and_ledge(), 256).block(cuboid([736, 0, 0], [800, 64, 40]));
    check(&steps).passes();
}

#[test]
fn two_boxes_can_both_be_lost_and_a_trigger_can_destroy_one() {
    check(&with_shaft(crate_at(box_and_ledge(), "spare", [200, 300]), 256))
        .is(Verdict::Solvable, &["box-lost"])
        .says("`crate` and prop_physics `spare`");
    let grid =
        named("trigger_multiple", "grid").with("spawnflags", 8).with("OnStartTouch", "!activator,Kill,,0,-1");
    check(&box_and_ledge().brush_entity(grid, cuboid([400, 400, 0], [416, 512, 128])))
        .is(Verdict::Solvable, &["box-lost"])
        .says("`grid`");
}

#[test]
fn a_box_that_is_shut_away_or_too_low_is_named() {
    let higher = box_and_ledge().block(cuboid([800, 0, 0], [816, 512, 120]));
    let checked = check(&higher);
    checked.is_blocked("the ledge is 120 high");
    assert!(checked.first().notes[0].contains("`crate`, a crouch-jump clears 97"), "{checked}");
    // Nobody lifts in this game, but the crate may be pushed to the ledge.
    check_with(&box_and_ledge(), "game = 'css'")
        .is(Verdict::Unknown, &["?undecided"])
        .says("`crate` is loose");
    check_with(&higher, "game = 'css'").is_blocked("the ledge is 120 high");
}

/// The run from the button at 32 to the door is about 1,500 long, or 4.7 s.
fn far_door(door: Entity) -> Scene {
    let way = cuboid([1536, 96, 0], [1552, 160, 112]);
    let rooms = hall(1800, 256).block(cuboid([1536, 0, 0], [1552, 256, 448])).carve(way);
    let rooms = rooms.point("item_suit", [64, 128, 8]);
    rooms.brush_entity(door.with("speed", 400), way)
}

#[test]
fn a_timed_door_is_made_or_missed_or_too_close_to_call() {
    let timed = |wait: f32| {
        far_door(door("gate").with("wait", wait)).brush_entity(button("opener", "gate,Open"), panel(32))
    };
    let with_goal = |wait| check(&with_exit(timed(wait), [1720, 128, 0]));
    with_goal(6.0).passes();
    with_goal(3.6).is(Verdict::Unknown, &["?undecided"]).says("a very fast player");
    with_goal(1.0)
        .is(Verdict::Unsolvable, &["timed-door"])
        .says("returns 1.3 s after func_button `opener` is activated, and the run from there takes 4.");
    let aside = with_exit(timed(1.0), [800, 200, 0]).point("weapon_smg1", [1700, 128, 8]);
    check(&aside).is(Verdict::Solvable, &["timed-door"]);
}

#[test]
fn a_plate_takes_a_second_player() {
    let plate = named("trigger_multiple", "plate")
        .with("OnStartTouch", "gate,Open,,0,-1")
        .with("OnEndTouchAll", "gate,Close,,0,-1");
    let scene =
        with_exit(far_door(door("gate")), [1720, 128, 0]).trigger(plate, cuboid([200, 0, 0], [264, 64, 16]));
    let checked = check(&scene);
    checked.is(Verdict::Unsolvable, &["too-few-players"]).says("it takes 2 players");
    assert!(checked.first().notes[0].contains("left behind"), "{checked}");
    let latch = button("latch", "plate,Kill").with("OnPressed", "gate,Open,,1,-1");
    let both = scene.brush_entity(latch, panel(1700));
    assert!(
        check(&both)
            .is(Verdict::Unsolvable, &["too-few-players"])
            .first()
            .remedy
            .starts_with("set `players = 2`")
    );
    assert_eq!(check_with(&both, "players = 2").0.verdict, Verdict::Solvable);
}

#[test]
fn doors_that_are_never_open_together_name_the_one_that_fails() {
    let second = cuboid([600, 96, 0], [616, 160, 112]);
    let lock = with_door(door("outer").with("spawnflags", 32).with("speed", 1000))
        .block(cuboid([600, 0, 0], [616, 384, 448]))
        .carve(second);
    let flip = button("flip", "outer,Toggle").with("OnPressed", "inner,Toggle,,0,-1");
    let scene = lock
        .brush_entity(door("inner").with("spawnflags", 32).with("spawnpos", 1).with("speed", 1000), second)
        .brush_entity(flip, panel(32));
    check(&scene)
        .is_blocked("`inner` must be open, but players who use func_button `flip` cannot then get through");
}

#[test]
fn an_exit_that_is_never_enabled_or_set_off_is_named() {
    let rooms = hall(784, 384).block(cuboid([384, 0, 0], [400, 384, 448]));
    let rooms = with_exit_in(rooms, exit().with("spawnflags", 2), cuboid([200, 200, 0], [264, 264, 72]));
    check(&rooms.clone().brush_entity(button("leave", "exit,ChangeLevel"), panel(32))).passes();
    check(&rooms.brush_entity(button("leave", "exit,ChangeLevel"), panel(700)))
        .is_blocked("`exit` must be triggered, but func_button `leave` is out of reach");
}

#[test]
fn a_lift_that_is_called_where_it_stands_opens_its_door_again() {
    let node = |name: &str| named("path_track", name);
    let call = button("call", "train,StartBackward").with("OnPressed", "gate,Close,,0,-1");
    let scene = with_door(door("gate").with("spawnpos", 1))
        .entity(node("bottom").with("target", "top").with("OnPass", "gate,Open,,1,-1"), [100, 320, 300])
        .entity(node("top"), [100, 320, 400])
        .brush_entity(
            named("func_tracktrain", "train").with("target", "bottom"),
            cuboid([90, 310, 295], [110, 330, 305]),
        )
        .brush_entity(call, panel(32));
    check(&scene).passes();
}

#[test]
fn a_plan_calls_entities_by_their_own_names() {
    let bars = named("func_brush", "Iron bars");
    let timed = button("lever", "Iron bars,Disable").with("OnPressed", "Iron bars,Enable,,5,-1");
    for lever in [button("lever", "Iron bars,Disable"), timed] {
        let checked = check(&with_door(bars.clone()).brush_entity(lever, panel(300)));
        let step = &checked.steps()[0];
        assert!(
            step.starts_with("the player presses func_button `lever`: func_brush `Iron bars` is off"),
            "{step}"
        );
    }
}
