//! Triggers that can be dodged, boxes that can be lost, and what it takes to prove a soft-lock.

use waysmith_check::Verdict;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Contents, Entity};

use crate::support::*;

const GATE: Bounds = cuboid([1024, 96, 0], [1040, 160, 112]);

fn gated(width: i32, gate: Entity) -> Scene {
    let hall = hall(1400, width).block(cuboid([1024, 0, 0], [1040, width, 448])).carve(GATE);
    with_exit(hall, [1340, 128, 0]).brush_entity(gate.with("speed", 1000), GATE)
}

fn once(output: &str) -> Entity {
    named("trigger_once", "wire").with("OnTrigger", format!("{output},,0,-1"))
}

/// Triggers across a hall that is 256 wide: one to jump over, one to walk round and one to duck under.
const DODGED: [Bounds; 3] = [
    cuboid([300, 0, 0], [308, 256, 8]),
    cuboid([300, 0, 0], [308, 192, 448]),
    cuboid([300, 0, 48], [308, 256, 448]),
];
const FULL: Bounds = cuboid([300, 0, 0], [308, 256, 448]);

#[test]
fn a_trigger_that_is_needed_can_be_skipped_before_a_drop() {
    let with = |volume: Bounds| {
        gated(256, door("gate"))
            .carve(cuboid([600, 0, -128], [1024, 256, 0]))
            .trigger(once("gate,Open"), volume)
    };
    // Steps lead out of the hollow on the far side only.
    let with_steps = |scene: Scene| {
        (0..7).fold(scene, |scene, step| {
            scene.block(cuboid([800 + 24 * step, 0, -128], [1024, 256, -112 + 16 * step]))
        })
    };
    for volume in DODGED {
        in_every_pose(&with_steps(with(volume)), "", |checked| {
            _ = checked.is(Verdict::Solvable, &["soft-lock"])
        });
    }
    check(&with_steps(with(FULL))).passes();
}

#[test]
fn an_alarm_that_can_be_dodged_does_not_stop_the_player() {
    let with = |volume: Bounds| {
        check(&gated(256, door("gate").with("spawnpos", 1)).trigger(once("gate,Close"), volume))
    };
    for volume in DODGED {
        with(volume).is(Verdict::Solvable, &["soft-lock"]);
    }
    assert_eq!(with(FULL).0.verdict, Verdict::Unsolvable);
}

fn alarmed() -> Scene {
    gated(512, door("gate").with("spawnpos", 1))
        .trigger(once("gate,Close"), cuboid([400, 400, 0], [528, 512, 64]))
}

#[test]
fn a_soft_lock_is_doubted_only_for_what_can_undo_it() {
    let with_dice = |output: &str| {
        let dice = named("logic_case", "dice").with("OnCase01", format!("{output},,0,-1"));
        let other = (alarmed()
            .block(cuboid([0, 400, 0], [128, 416, 448]))
            .block(cuboid([128, 400, 0], [144, 512, 448])))
        .carve(cuboid([32, 400, 0], [96, 416, 112]))
        .brush_entity(door("closet"), cuboid([32, 400, 0], [96, 416, 112]));
        check(&other.entity(dice, [32, 32, 32]).brush_entity(button("rolls", "dice,PickRandom"), panel(200)))
    };
    with_dice("closet,Open").is(Verdict::Solvable, &["soft-lock"]);
    with_dice("gate,Open").is(Verdict::Solvable, &["?soft-lock", "?stuck-door"]);
}

#[test]
fn a_soft_lock_that_a_fast_player_may_get_out_of_is_a_warning() {
    let with_time = |seconds: f32| {
        let reopens = button("reopens", "gate,Open").with("OnPressed", format!("gate,Close,,{seconds},-1"));
        check(&alarmed().brush_entity(reopens.with("wait", 5), panel(32)))
    };
    with_time(1.0).is(Verdict::Solvable, &["soft-lock"]);
    with_time(2.8).is(Verdict::Solvable, &["?soft-lock"]);
}

#[test]
fn a_lock_that_a_lift_undoes_stays_if_the_lift_is_there_already() {
    let lift = named("func_movelinear", "lift")
        .with("movedir", "-90 0 0")
        .with("movedistance", 248)
        .with("speed", 100);
    let doorway = cuboid([560, 96, 0], [576, 160, 112]);
    let shaft = with_exit(hall(1280, 256).block(cuboid([768, 0, 0], [1280, 256, 256])), [1200, 128, 256])
        .block(cuboid([560, 0, 0], [576, 256, 448]))
        .carve(doorway)
        .brush_entity(door("gate").with("spawnflags", 256).with("wait", 3), doorway)
        .brush_entity(lift.with("OnFullyClosed", "gate,Unlock,,0,-1"), cuboid([576, 0, 0], [768, 256, 8]))
        .brush_entity(
            button("up", "lift,Open").with("parentname", "lift"),
            cuboid([760, 120, 56], [764, 136, 72]),
        );
    let call = button("call", "gate,Lock").with("OnPressed", "lift,Close,,0,-1");
    check(&shaft.clone().brush_entity(call.clone(), panel(400))).is(Verdict::Solvable, &["soft-lock"]);
    check(&shaft.brush_entity(call.with("OnPressed", "gate,Unlock,,4,-1"), panel(400))).passes();
}

#[test]
fn a_box_that_is_left_behind_cannot_be_thrown_onto_its_plate() {
    let doorway = cuboid([400, 96, 0], [416, 160, 112]);
    let rooms = crate_at(gated(256, door("gate")), "crate", [200, 128])
        .block(cuboid([400, 0, 0], [416, 256, 448]))
        .carve(doorway)
        .brush_entity(door("back").with("spawnpos", 1).with("speed", 400), doorway)
        .brush_entity(plate(&["gate"]), cuboid([700, 104, 0], [748, 152, 8]));
    let shuts = cuboid([600, 0, 0], [632, 256, 448]);
    check(&rooms.clone().trigger(once("back,Close"), shuts)).is(Verdict::Solvable, &["soft-lock"]);
    check(&rooms).passes();
}

#[test]
fn a_carried_box_trips_what_it_is_carried_through() {
    let with_alarm_up_to = |height: i32| {
        let alarm = once("gate,Lock").with("spawnflags", 8);
        let scene = yard(16, &["gate"]).brush_entity(alarm, cuboid([340, 0, 0], [356, 272, height]));
        check(&scene).0.verdict
    };
    assert_eq!(with_alarm_up_to(16), Verdict::Solvable);
    assert_ne!(with_alarm_up_to(448), Verdict::Solvable);
}

fn plate(outputs: &[&str]) -> Entity {
    outputs.iter().fold(named("trigger_multiple", "plate").with("spawnflags", 9), |plate, door| {
        plate
            .with("OnStartTouchAll", format!("{door},Open,,0,-1"))
            .with("OnEndTouchAll", format!("{door},Close,,0,-1"))
    })
}

/// The crate must go on the plate. Beside that is a yard which only players are kept out of.
fn yard(depth: i32, outputs: &[&str]) -> Scene {
    crate_at(gated(256 + depth, door("gate")), "crate", [200, 128])
        .brush_entity(plate(outputs), cuboid([536, 166, 0], [584, 214, 8]))
        .brush(cuboid([400, 256, 0], [912, 256 + depth, 448]), Contents::PLAYER_CLIP)
}

#[test]
fn a_box_is_lost_by_throwing_it_behind_a_clip() {
    check(&yard(512, &["gate"])).is(Verdict::Solvable, &["box-lost"]).says("thrown");
    check(&yard(64, &["gate"])).passes();
}

#[test]
fn a_box_is_lost_behind_a_shutter_only_while_that_is_open() {
    let shuttered = |scene: Scene| {
        let walls =
            scene.block(cuboid([384, 250, 0], [400, 768, 448])).block(cuboid([912, 250, 0], [928, 768, 448]));
        walls.brush_entity(door("shutter").with("speed", 1000), cuboid([400, 250, 0], [912, 254, 448]))
    };
    check(&shuttered(yard(512, &["gate", "shutter"]))).is(Verdict::Solvable, &["box-lost"]);
    assert!(check(&shuttered(yard(512, &["gate"]))).0.findings.iter().all(|it| it.code.code() != "box-lost"));
}

#[test]
fn a_slow_grate_shuts_a_player_in() {
    let with_speed = |speed: i32| {
        let doorway = cuboid([512, 256, 0], [608, 272, 112]);
        let closet = gated(512, door("gate")).block(cuboid([0, 256, 0], [1024, 272, 448])).carve(doorway);
        let closet = closet.brush_entity(door("grate").with("speed", speed), doorway);
        let place = cuboid([536, 116, 0], [584, 164, 8]);
        check(&crate_at(closet, "crate", [200, 128]).brush_entity(plate(&["gate", "grate"]), place))
    };
    assert!(with_speed(20).0.findings.iter().any(|it| it.code.code() == "soft-lock" && it.doubt.is_none()));
    assert!(with_speed(1000).0.findings.iter().all(|it| it.code.code() != "soft-lock"));
}
