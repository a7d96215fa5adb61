//! Triggers that can be dodged, boxes that can be lost, and what it takes to prove a soft-lock.

use waysmith_check::Verdict;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Entity};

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

fn plate(outputs: &[&str]) -> Entity {
    outputs.iter().fold(named("trigger_multiple", "plate").with("spawnflags", 9), |plate, door| {
        plate
            .with("OnStartTouchAll", format!("{door},Open,,0,-1"))
            .with("OnEndTouchAll", format!("{door},Close,,0,-1"))
    })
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
