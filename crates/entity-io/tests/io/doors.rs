//! Double doors, chained doors, masters, and the inputs that give doors other positions and speeds.

use waysmith_entity_io::DeviceState::{Closed, Node, Open};
use waysmith_entity_io::{Activator, DeviceInput};
use waysmith_map::Entity;

use crate::support::{IoFixture, at_start, button, door, named};

const USE_OPENS: u32 = 256;
const LOCKED: u32 = 2048;

fn leaf(name: &str, flags: u32) -> Entity {
    named("prop_door_rotating", name).with("returndelay", -1).with("spawnflags", flags)
}

#[test]
fn only_the_masters_lock_counts_in_a_double_door() {
    for (master, slave, state) in [(0, 0, Open), (LOCKED, 0, Closed), (0, LOCKED, Open)] {
        let fixture = IoFixture::new([leaf("left", master).with("slavename", "right"), leaf("right", slave)]);
        for (used, watched) in [("left", "right"), ("right", "left"), ("right", "right")] {
            assert_eq!(fixture.states_after(watched, &[used]), [state], "{master} {slave} {used}");
        }
    }
}

#[test]
fn an_input_to_a_slave_leaves_its_master_alone() {
    let doors =
        [leaf("left", 0).with("slavename", "right"), leaf("right", 0), button("b", "right,Open,,0,-1")];
    let fixture = IoFixture::new(doors);
    assert_eq!(["left", "right"].map(|name| fixture.states_after(name, &["b"])[0]), [Closed, Open]);
}

#[test]
fn the_old_flag_starts_a_prop_door_open() {
    assert_eq!([1, 0].map(|flags| IoFixture::new([leaf("d", flags)]).device("d").start), [Open, Closed]);
}

#[test]
fn a_chain_passes_on_use_and_no_input() {
    let second = |flags: u32, used: &str| {
        let first = door("first").with("chainstodoor", "second").with("spawnflags", USE_OPENS | LOCKED);
        let open = button("b", "first,Open,,1,-1").with("OnPressed", "first,Unlock,,0,-1");
        IoFixture::new([first, door("second").with("spawnflags", flags), open])
            .states_after("second", &[used])[0]
    };
    assert_eq!(
        [second(USE_OPENS, "first"), second(0, "first"), second(USE_OPENS, "b")],
        [Open, Closed, Closed]
    );
}

#[test]
fn only_a_player_needs_the_use_flag() {
    assert_eq!(IoFixture::new([door("gate"), at_start("gate,Use,,0,-1")]).device("gate").start, Open);
    for (flags, state) in [(0, Closed), (USE_OPENS, Open)] {
        let fixture = IoFixture::new([door("gate").with("spawnflags", flags), button("b", "gate,Use,,0,-1")]);
        assert_eq!(fixture.states_after("gate", &["b"]), [state]);
    }
}

#[test]
fn an_input_that_a_class_lacks_does_nothing() {
    for (input, states) in [("GoUp", &[Closed][..]), ("Open", &[Closed, Open])] {
        let fixture = IoFixture::new([door("gate"), button("b", &format!("gate,{input},,0,-1"))]);
        assert_eq!(fixture.device("gate").states, states);
    }
}

fn mastered() -> Entity {
    door("gate").with("spawnflags", USE_OPENS).with("master", "power")
}

#[test]
fn a_master_needs_each_of_its_sources_and_forbids_no_input() {
    let source = |name| button(name, "power,Use,,0,-1").with("target", "power");
    let fixture = IoFixture::new([
        mastered(),
        named("multisource", "power"),
        source("a"),
        source("b"),
        button("override", "gate,Open,,0,-1"),
    ]);
    assert_eq!(fixture.states_after("gate", &["a", "gate", "b", "gate"]), [Closed, Closed, Closed, Open]);
    assert_eq!(fixture.states_after("gate", &["a", "a", "b", "gate"]), [Closed; 4]);
    assert_eq!(fixture.states_after("gate", &["override"]), [Open]);
    for master in [named("multisource", "power"), named("info_target", "power")] {
        assert_eq!(IoFixture::new([mastered(), master]).states_after("gate", &["gate"]), [Open]);
    }
}

#[test]
fn a_master_asks_for_its_global_state() {
    let master = || named("multisource", "power").with("globalstate", "mains");
    let global = |name| named("env_global", name).with("globalstate", "Mains");
    let switched =
        IoFixture::new([mastered(), master(), global("x"), global("y"), button("b", "y,TurnOn,,0,-1")]);
    assert_eq!(switched.states_after("gate", &["gate", "b", "gate"]), [Closed, Closed, Open]);
    let preset =
        IoFixture::new([mastered(), master(), global("x").with("spawnflags", 1).with("initialstate", 1)]);
    assert_eq!(preset.states_after("gate", &["gate"]), [Open]);

    let exit = |map| Entity::new("trigger_changelevel").with("map", map);
    assert_eq!(IoFixture::new([mastered(), master(), exit("next")]).device("gate").states, [Closed]);
    assert_eq!(IoFixture::new([mastered(), master(), exit("next"), exit("last")]).in_doubt(), ["gate"]);
}

#[test]
fn a_linear_mover_stops_where_it_is_sent() {
    let mover = named("func_movelinear", "m").with("MoveDistance", 100);
    let fixture = IoFixture::new([mover, button("b", "m,SetPosition,0.4,0,-1")]);
    assert_eq!(fixture.states_after("m", &["b"]), [Node(0)]);
    let poses = &fixture.0.facts[fixture.id("m").index()].poses;
    assert_eq!(poses.iter().find(|pose| pose.state == Node(0)).unwrap().placement.origin.x.round(), 40.0);
}

#[test]
fn a_door_moves_at_the_speed_that_it_was_given() {
    for (speed, is_moving) in [(8, true), (64, false)] {
        let press = button("b", "gate,Open,,0.1,-1").with("OnPressed", format!("gate,SetSpeed,{speed},0,-1"));
        let fixture = IoFixture::new([door("gate"), press]);
        let mut running = fixture.started();
        running.send(fixture.id("b"), DeviceInput::Use, Activator::default());
        running.run(7.0);
        assert_eq!(running.memories()[fixture.id("gate").index()].busy, is_moving);
    }
}
