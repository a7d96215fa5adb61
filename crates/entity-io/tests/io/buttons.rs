//! Buttons and wheels.

use waysmith_entity_io::DeviceState::{Closed, Node, Open};
use waysmith_entity_io::{Activator, DeviceInput};
use waysmith_map::Entity;

use crate::support::{IoFixture, button, door, named};

#[test]
fn a_button_that_is_locked_on_its_way_in_never_gets_there() {
    for (flags, delay, state) in [(1024, 0, Closed), (1024, 5, Open), (1025, 0, Open)] {
        let press = button("b", &format!("!self,Lock,,{delay},-1")).with("OnIn", "gate,Open,,0,-1");
        let fixture = IoFixture::new([door("gate"), press.with("spawnflags", flags)]);
        assert_eq!(fixture.states_after("gate", &["b"]), [state], "{flags} {delay}");
    }
}

#[test]
fn a_button_whose_master_is_off_is_pressed_but_does_not_move() {
    for (output, state) in [("OnPressed", Open), ("OnIn", Closed)] {
        let press = button("b", "").with("master", "power").with(output, "gate,Open,,0,-1");
        let fixture =
            IoFixture::new([door("gate"), press, named("multisource", "power").with("globalstate", "g")]);
        assert_eq!(fixture.states_after("gate", &["b"]), [state]);
    }
}

#[test]
fn a_lever_never_starts_locked() {
    for (class, state) in [("func_rot_button", Open), ("func_button", Closed)] {
        let press = named(class, "b").with("spawnflags", 1024 | 2048).with("OnPressed", "gate,Open,,0,-1");
        assert_eq!(IoFixture::new([door("gate"), press]).states_after("gate", &["b"]), [state]);
    }
}

/// It takes a second to turn.
fn wheel(return_speed: u32) -> Entity {
    named("momentary_rot_button", "wheel")
        .with("spawnflags", 1024)
        .with("distance", 100)
        .with("returnspeed", return_speed)
}

fn driving(wheel: Entity) -> IoFixture {
    let mover = named("func_movelinear", "m").with("MoveDistance", 100);
    IoFixture::new([mover, wheel.with("Position", "m,SetPosition,,0,-1")])
}

#[test]
fn what_a_wheel_has_raised_sinks_as_it_turns_back() {
    let fixture = driving(wheel(5));
    let mut running = fixture.started();
    running.send(fixture.id("wheel"), DeviceInput::Use, Activator::default());
    let positions = [2.0, 3.0, 7.0, 12.0].map(|seconds| {
        running.run(seconds);
        fixture.device("m").mechanism.door_position(running.state(fixture.id("m"))).unwrap()
    });
    assert_eq!(positions, [1.0, 0.75, 0.5, 0.0]);
}

#[test]
fn a_wheel_that_locks_itself_at_the_end_stays_there() {
    assert_eq!(
        driving(wheel(100).with("OnFullyClosed", "!self,Lock,,0,-1")).states_after("m", &["wheel"]),
        [Open]
    );
    assert_eq!(driving(wheel(100)).states_after("m", &["wheel"]), [Closed]);
}

#[test]
fn a_wheel_can_leave_a_platform_part_of_the_way() {
    assert_eq!(
        driving(wheel(0)).states_after("m", &["wheel"; 5]),
        [Node(0), Node(1), Node(2), Open, Node(2)]
    );
}

#[test]
fn what_a_compare_makes_of_a_wheels_position_is_in_doubt() {
    let compare = named("logic_compare", "c").with("CompareValue", 0.3).with("OnEqualTo", "gate,Open,,0,-1");
    let fixture =
        IoFixture::new([door("gate"), compare, wheel(0).with("Position", "c,SetValueCompare,,0,-1")]);
    assert!(fixture.in_doubt().contains(&"gate"));
    assert!(driving(wheel(0)).in_doubt().is_empty());
}
