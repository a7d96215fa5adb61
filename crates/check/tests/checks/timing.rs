//! Timed runs, races and lifts.

use waysmith_check::Verdict;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Entity};

use crate::support::*;

/// A hall with a gate at `x`, and the exit behind that.
fn gated(x: i32, gate: Entity) -> Scene {
    let doorway = cuboid([x, 96, 0], [x + 16, 160, 112]);
    let hall = hall(x + 400, 256).block(cuboid([x, 0, 0], [x + 16, 256, 448])).carve(doorway);
    with_exit(hall, [x + 340, 128, 0]).brush_entity(gate, doorway)
}

fn quick_gate() -> Entity {
    door("gate").with("speed", 1000)
}

#[test]
fn a_long_run_is_slower_once_the_sprint_is_spent() {
    let with_wait = |seconds: i32| {
        let scene = gated(4128, quick_gate().with("wait", seconds));
        check_with(&scene.brush_entity(button("opens", "gate,Open"), panel(128)), "game = 'hl2dm'")
    };
    with_wait(13).is(Verdict::Unsolvable, &["timed-door"]);
    with_wait(16).is(Verdict::Unknown, &["?undecided"]);
    with_wait(20).passes();
}

#[test]
fn a_slow_gate_is_passed_while_it_closes() {
    let with_speed = |speed: i32| {
        let plate = named("trigger_multiple", "plate")
            .with("OnStartTouch", "gate,Open,,0,-1")
            .with("OnEndTouch", "gate,Close,,0,-1");
        let scene = gated(1024, door("gate").with("speed", speed));
        check(&scene.trigger(plate, cuboid([500, 104, 0], [548, 152, 8])))
    };
    with_speed(8).passes();
    assert_eq!(with_speed(100).0.verdict, Verdict::Unsolvable);
}

#[test]
fn a_gate_that_shuts_a_while_after_the_start_is_run_for() {
    let closes = Entity::new("logic_auto").with("OnMapSpawn", "gate,Close,,10,-1");
    let scene = gated(800, quick_gate().with("spawnpos", 1)).entity(closes, [32, 32, 32]);
    assert_eq!(check(&scene).0.verdict, Verdict::Solvable);
}

/// Each button counts for so many seconds, and the gate opens at a count of `max`.
fn counted(max: i32, seconds: f32, wait: f32, buttons: &[i32]) -> Scene {
    let counter = named("math_counter", "sum").with("max", max).with("OnHitMax", "gate,Open,,0,-1");
    buttons.iter().fold(gated(2400, quick_gate()).entity(counter, [32, 32, 32]), |scene, x| {
        let counts = named("func_button", &format!("at{x}"))
            .with("spawnflags", 1025)
            .with("wait", wait)
            .with("OnPressed", "sum,Add,1,0,-1")
            .with("OnPressed", format!("sum,Subtract,1,{seconds},-1"));
        scene.brush_entity(counts, panel(*x))
    })
}

#[test]
fn two_buttons_at_once_take_two_players_unless_they_are_near() {
    let far = counted(2, 1.0, 1.0, &[128, 1328]);
    check(&far).is(Verdict::Unsolvable, &["too-few-players"]).says("it takes 2 players");
    let step = check_with(&far, "players = 2").passes().steps()[0].to_string();
    assert!(["Ada", "just after", "Bruno"].iter().all(|words| step.contains(words)), "{step}");
    check(&counted(2, 3.0, 4.0, &[128, 400])).passes();
    check(&counted(2, 1.0, 1.0, &[128, 560])).is(Verdict::Unknown, &["?undecided"]);
}

#[test]
fn three_buttons_at_once_take_three_players() {
    let scene = counted(3, 1.0, 1.0, &[128, 1100, 2100]);
    check(&scene).is(Verdict::Unsolvable, &["too-few-players"]).says("it takes 3 players");
    check_with(&scene, "players = 3").passes();
}

#[test]
fn one_button_counts_twice_if_it_comes_out_in_time() {
    check(&counted(2, 3.0, 1.0, &[128])).passes();
    assert_eq!(check(&counted(2, 3.0, 4.0, &[128])).0.verdict, Verdict::Unsolvable);
}

#[test]
fn a_button_that_is_unlocked_for_a_time_is_raced_for() {
    let with_second_at = |x: i32| {
        let unlocks = button("first", "second,Unlock").with("OnPressed", "second,Lock,,3,-1").with("wait", 4);
        let locked = button("second", "gate,Open").with("spawnflags", 1025 + 2048);
        check(&gated(2400, quick_gate()).brush_entity(unlocks, panel(128)).brush_entity(locked, panel(x)))
    };
    with_second_at(400).passes();
    assert_eq!(with_second_at(2000).0.verdict, Verdict::Unsolvable);
}

const PLATFORM: Bounds = cuboid([576, 8, -8], [768, 248, 0]);

/// A lift in a shallow pit, and the exit on a ledge above it.
fn shaft(wait: i32) -> Scene {
    let ledge = hall(1280, 256).block(cuboid([768, 0, 0], [1280, 256, 256]));
    let lift = door("lift").with("lip", -248).with("speed", 100).with("wait", wait);
    with_exit(ledge, [1200, 128, 256]).carve(cuboid([576, 0, -8], [768, 256, 0])).brush_entity(lift, PLATFORM)
}

#[test]
fn a_rider_presses_a_button_on_the_wall_of_the_shaft_or_of_the_landing() {
    for x in [680, 556] {
        in_every_pose(&shaft(4).brush_entity(button("up", "lift,Open"), panel(x)), "", |checked| {
            checked.passes();
        });
    }
    assert_eq!(
        check(&shaft(4).brush_entity(button("up", "lift,Open"), panel(32))).0.verdict,
        Verdict::Unsolvable
    );
}

#[test]
fn a_lift_that_is_called_down_is_waited_for() {
    let ledge = with_exit(hall(1280, 256).block(cuboid([768, 0, 0], [1280, 256, 192])), [1200, 128, 192]);
    let lift = door("lift").with("movedir", "90 0 0").with("lip", -176).with("wait", 4).with("dmg", 1000);
    let scene = ledge.brush_entity(lift, cuboid([640, 0, 184], [768, 128, 192]));
    check(&scene.brush_entity(button("call", "lift,Open"), panel(560))).passes();
}

#[test]
fn a_lift_that_never_returns_is_lost_by_sending_it_off_empty() {
    let once = |delay: f32| {
        let sends = named("func_button", "up").with("spawnflags", 1025).with("wait", -1);
        sends.with("OnPressed", format!("lift,Open,,{delay},-1"))
    };
    check(&shaft(-1).brush_entity(once(0.0), panel(556))).is(Verdict::Solvable, &["soft-lock"]);
    let aboard = |delay: f32| {
        let place = cuboid([760, 120, 56], [764, 136, 72]);
        check(&shaft(-1).brush_entity(once(delay).with("parentname", "lift"), place))
    };
    aboard(1.5).is(Verdict::Solvable, &["soft-lock"]).says("runs to");
    aboard(0.0).is(Verdict::Solvable, &["soft-lock"]).says("drops down");
}
