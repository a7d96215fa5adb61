//! Doors, trains and walls: where they stand, and when.

use glam::{Vec3, vec3};
use waysmith_entity_io::DeviceState::{self, Closed, Gone, Node, Off, On, Open, OpenBack};
use waysmith_entity_io::{Activator, DeviceInput, Mechanism};
use waysmith_map::{Entity, Placement};

use crate::support::{IoFixture, button, door, named};

fn placement(entity: Entity, state: DeviceState) -> Placement {
    let fixture = IoFixture::new([entity]);
    fixture.0.facts[0].poses.iter().find(|pose| pose.state == state).unwrap().placement
}

#[test]
fn a_sliding_door_travels_its_size_less_its_lip() {
    let up = placement(door("d").with("movedir", "-90 0 0").with("lip", 4), Open).origin;
    assert!(up.distance(Vec3::Z * 60.0) < 1e-3, "{up}");

    let linear = named("func_movelinear", "d").with("MoveDistance", 100).with("StartPosition", 0.25);
    let ends = [Closed, Open].map(|state| placement(linear.clone(), state).origin.x);
    assert_eq!(ends, [-25.0, 75.0]);
}

#[test]
fn a_turning_door_follows_its_flags() {
    let angles = |flags: u32, state| {
        placement(named("func_door_rotating", "d").with("distance", 80).with("spawnflags", flags), state)
            .angles
    };
    assert_eq!([angles(0, Open), angles(0, OpenBack)], [Vec3::Y * 80.0, Vec3::Y * -80.0]);
    assert_eq!([angles(64 | 2, Open), angles(128, Open)], [Vec3::Z * -80.0, Vec3::X * 80.0]);
    assert_eq!([angles(1, Closed), angles(1, Open)], [Vec3::Y * 80.0, Vec3::ZERO]);
}

#[test]
fn a_prop_door_swings_away_from_its_user_and_takes_its_twin_along() {
    let leaf = named("prop_door_rotating", "pair").with("returndelay", -1);
    let fixture = IoFixture::new([leaf.clone(), leaf]);
    for (x, state) in [(-40.0, Open), (40.0, OpenBack)] {
        let mut running = fixture.started();
        running.send(
            fixture.id("pair"),
            DeviceInput::Use,
            Activator { position: Some(vec3(x, 0.0, 0.0)), team: None },
        );
        running.run(2.0);
        assert_eq!(Vec::from_iter(running.memories().iter().map(|memory| memory.state)), [state; 2]);
    }
}

#[test]
fn a_door_closes_again_after_its_travel_and_its_wait() {
    let fixture = IoFixture::new([door("gate").with("wait", 4), button("b", "gate,Open,,2,-1")]);
    assert!(matches!(fixture.device("gate").mechanism, Mechanism::Door { returns_after: Some(4.0), .. }));
    let mut running = fixture.started();
    running.send(fixture.id("b"), DeviceInput::Use, Activator::default());
    let states = [1.9, 0.2, 4.8, 0.2].map(|seconds| {
        running.run(seconds);
        running.state(fixture.id("gate"))
    });
    assert_eq!(states, [Closed, Open, Open, Closed]);
}

#[test]
fn a_lock_stops_opening_but_not_closing() {
    let fixture = IoFixture::new([
        door("gate").with("spawnflags", 256 | 2048).with("spawnpos", 1),
        button("shut", "gate,Close,,0,-1"),
        button("key", "gate,Unlock,,0,-1"),
    ]);
    assert_eq!(
        fixture.states_after("gate", &["shut", "gate", "key", "gate"]),
        [Closed, Closed, Closed, Open]
    );
}

#[test]
fn each_kind_of_wall_takes_only_its_own_inputs() {
    let cases = [
        (named("func_brush", "wall"), "Disable", Off),
        (named("func_brush", "wall").with("Solidity", 2), "Disable", On),
        (named("func_wall_toggle", "wall"), "Toggle", Off),
        (named("func_wall_toggle", "wall"), "Disable", On),
        (named("prop_dynamic", "wall"), "DisableCollision", Off),
        (named("prop_dynamic", "wall"), "Disable", On),
        (named("func_useableladder", "wall"), "Disable", Off),
        (named("func_breakable", "wall"), "Break", Gone),
        (named("func_breakable", "wall").with("material", 7), "Break", On),
    ];
    for (wall, input, state) in cases {
        let press = button("b", &format!("wall,{input},,0,-1"));
        let fixture = IoFixture::new([wall.clone(), press, button("keeps it", "wall,Kill,,0,-1")]);
        assert_eq!(fixture.states_after("wall", &["b"]), [state], "{wall:?} {input}");
    }
}

#[test]
fn what_is_killed_takes_its_children_with_it() {
    let child = named("func_brush", "child").with("parentname", "PARENT,hand");
    let fixture = IoFixture::new([named("info_target", "parent"), child, button("b", "parent,Kill,,0,-1")]);
    assert_eq!(fixture.states_after("child", &["b"]), [Gone]);
}

#[test]
fn a_train_starts_on_its_track_and_stops_where_a_node_says() {
    let node = |index: i32| {
        named("path_track", &format!("n{index}"))
            .with("target", format!("n{}", index + 1))
            .with_vector("origin", Vec3::Z * 100.0 * index as f32)
    };
    let fixture = IoFixture::new([
        named("func_tracktrain", "lift")
            .with("target", "n0")
            .with("height", 4)
            .with("origin", "9 9 9")
            .with("spawnflags", 2),
        node(0),
        node(1),
        node(2).with("OnPass", "lift,Stop,,0,-1"),
        node(3),
        button("up", "lift,StartForward,,0,-1"),
        button("down", "lift,StartBackward,,0,-1"),
    ]);
    assert_eq!(fixture.states_after("lift", &["up", "up", "down", "down"]), [2, 3, 2, 0].map(Node));
    let rests = fixture.0.facts[fixture.id("lift").index()].poses.iter().filter(|pose| pose.rests);
    let origins = Vec::from_iter(rests.map(|pose| pose.placement.origin));
    assert_eq!(origins, [4.0, 204.0, 304.0].map(|height| Vec3::Z * height));
}
