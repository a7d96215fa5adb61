//! Entity I/O that goes on while players act: deadlines, timers that poll, and triggers that keep time.

use waysmith_check::Verdict;
use waysmith_map::Entity;
use waysmith_map::testing::{Scene, cuboid};

use crate::support::*;

const LOGIC: [i32; 3] = [32, 32, 32];

fn at_start(scene: Scene, output: &str) -> Scene {
    scene.entity(Entity::new("logic_auto").with("OnMapSpawn", output), LOGIC)
}

fn gate_and(control: Entity) -> Scene {
    with_door(door("gate").with("speed", 1000)).brush_entity(control, panel(200))
}

#[test]
fn a_deadline_that_can_be_met_is_a_soft_lock_unless_it_ends_the_game() {
    let scene = || gate_and(button("opener", "gate,Open"));
    check(&at_start(scene(), "opener,Lock,,30,-1"))
        .is(Verdict::Solvable, &["soft-lock"])
        .says("if players let the time run out at the start");
    let bomb = scene().entity(named("player_loadsaved", "bomb"), LOGIC);
    check(&at_start(bomb.clone(), "bomb,Reload,,30,-1")).passes();
    assert_ne!(check(&at_start(bomb, "bomb,Reload,,2,-1")).0.verdict, Verdict::Solvable);
    assert_eq!(check(&at_start(scene(), "opener,Lock,,0,-1")).0.verdict, Verdict::Unsolvable);
}

#[test]
fn a_slow_gate_that_the_map_sets_off_is_still_on_its_way() {
    let with = |speed| {
        at_start(with_door(door("gate").with("spawnpos", 1).with("speed", speed)), "gate,Close,,0,-1")
    };
    assert_eq!(check(&with(2)).0.verdict, Verdict::Solvable);
    assert_eq!(check(&with(1000)).0.verdict, Verdict::Unsolvable);
}

#[test]
fn a_timer_finds_what_a_player_has_changed() {
    let with = |is_disabled: u8| {
        let timer = Entity::new("logic_timer").with("RefireTime", 0.5).with("StartDisabled", is_disabled);
        let set =
            named("func_button", "set").with("spawnflags", 1025).with("OnPressed", "flag,SetValue,1,0,-1");
        let scene = gate_and(set)
            .entity(timer.with("OnTimer", "flag,Test,,0,-1"), LOGIC)
            .entity(named("logic_branch", "flag").with("OnTrue", "gate,Open,,0,-1"), LOGIC);
        check(&scene)
    };
    with(0).passes();
    assert_eq!(with(1).0.verdict, Verdict::Unsolvable);
}

#[test]
fn a_player_stays_in_a_trigger_that_asks_for_it() {
    let zone = Entity::new("trigger_multiple")
        .with("OnStartTouch", "wait,Trigger,,0,-1")
        .with("OnEndTouch", "wait,CancelPending,,0,-1");
    let scene = with_door(door("gate"))
        .trigger(zone, cuboid([200, 0, 0], [264, 384, 448]))
        .entity(named("logic_relay", "wait").with("OnTrigger", "gate,Open,,5,-1"), LOGIC);
    check(&scene).passes();
}

#[test]
fn a_trigger_that_waits_long_may_be_passed_the_second_time() {
    let with = |wait| {
        let alarm = Entity::new("trigger_multiple").with("wait", wait).with("OnTrigger", "gate,Close,,0,-1");
        check(&gate_and(button("opener", "gate,Open")).trigger(alarm, cuboid([290, 0, 0], [306, 384, 448])))
    };
    assert_ne!(with(30).0.verdict, Verdict::Unsolvable);
    assert_ne!(with(1).0.verdict, Verdict::Solvable);
}

#[test]
fn a_door_with_no_time_to_wait_stays_open() {
    let far_gate = |wait| {
        let scene = with_exit(hall(3000, 256), [2950, 128, 0]).brush_entity(
            door("gate").with("wait", wait).with("speed", 2000),
            cuboid([2800, 0, 0], [2816, 256, 448]),
        );
        check(&scene.brush_entity(button("opener", "gate,Open"), panel(100))).0.verdict
    };
    assert_eq!([0.0, 0.5].map(far_gate), [Verdict::Solvable, Verdict::Unsolvable]);
}

#[test]
fn a_relay_that_multiplies_itself_does_not_hold_the_check_up() {
    let relay = named("logic_relay", "loop")
        .with("spawnflags", 2)
        .with("OnTrigger", "loop,Trigger,,0.1,-1")
        .with("OnTrigger", "loop,Trigger,,0.2,-1")
        .with("OnTrigger", "gate,Open,,0,-1");
    check(&gate_and(button("opener", "loop,Trigger")).entity(relay, LOGIC)).passes();
}
