//! Trains: switched tracks, drivers, and path corners.

use glam::Vec3;
use waysmith_entity_io::DeviceState::Node;
use waysmith_map::Entity;

use crate::support::{IoFixture, button, named};

const NO_USER_CONTROL: u32 = 2;

/// The node `n0` leads to `n1`, which is 100 further, and so on.
fn node(class: &str, index: u8) -> Entity {
    named(class, &format!("n{index}"))
        .with("target", format!("n{}", index + 1))
        .with_vector("origin", Vec3::X * 100.0 * f32::from(index))
}

fn track(index: u8) -> Entity {
    node("path_track", index)
}

fn car(flags: u32) -> Entity {
    named("func_tracktrain", "car").with("target", "n0").with("spawnflags", flags)
}

/// How far along the car is after each use.
fn places(entities: impl IntoIterator<Item = Entity>, uses: &[&str]) -> Vec<f32> {
    let buttons = [
        button("on", "car,StartForward,,0,-1"),
        button("back", "car,StartBackward,,0,-1"),
        button("idle", ""),
    ];
    let fixture = IoFixture::new(entities.into_iter().chain(buttons));
    let poses = &fixture.0.facts[fixture.id("car").index()].poses;
    let place = |state| {
        let pose = poses.iter().find(|pose| pose.state == state).unwrap();
        assert!(pose.rests && fixture.device("car").states.contains(&state));
        pose.placement.origin.x
    };
    fixture.states_after("car", uses).into_iter().map(place).collect()
}

#[test]
fn a_train_stops_before_a_disabled_node() {
    let entities = [car(NO_USER_CONTROL), track(0), track(1), track(2).with("spawnflags", 1), track(3)];
    let switches = [button("enable", "n2,EnablePath,,0,-1"), button("disable", "n1,DisablePath,,0,-1")];
    assert_eq!(places(entities.clone(), &["on", "on"]), [100.0, 100.0]);
    let uses = ["on", "enable", "on", "disable", "back"];
    assert_eq!(places(entities.into_iter().chain(switches), &uses), [100.0, 100.0, 300.0, 300.0, 200.0]);
}

#[test]
fn a_train_takes_an_alternate_path_only_while_that_is_enabled() {
    let points = button("points", "n1,ToggleAlternatePath,,0,-1");
    let entities =
        [car(NO_USER_CONTROL), track(0), track(1).with("altpath", "n5"), track(2), track(5), points];
    let uses = ["on", "back", "points", "on", "back", "points", "on"];
    assert_eq!(places(entities, &uses), [200.0, 0.0, 0.0, 500.0, 0.0, 0.0, 200.0]);
}

#[test]
fn a_player_drives_a_train_unless_a_flag_forbids_it() {
    let driven = |flags| places([car(flags), track(0), track(1), track(2)], &["car"; 3]);
    assert_eq!(driven(0), [100.0, 200.0, 100.0]);
    assert_eq!(driven(4), [100.0, 200.0, 200.0]);
    assert_eq!(driven(NO_USER_CONTROL), [0.0; 3]);
}

#[test]
fn the_speed_of_its_first_node_starts_a_train_that_nobody_may_drive() {
    let after = |flags| places([car(flags), track(0).with("speed", 20), track(1)], &["idle"]);
    assert_eq!([after(NO_USER_CONTROL), after(0)], [[100.0], [0.0]]);
}

#[test]
fn a_train_on_corners_waits_where_they_say() {
    let corners = |middle: Entity| {
        let train = named("func_train", "car").with("target", "n0");
        [train, node("path_corner", 0), middle, node("path_corner", 2), button("go", "car,Start,,0,-1")]
    };
    let middle = || node("path_corner", 1);
    assert_eq!(places(corners(middle()), &["idle", "go"]), [0.0, 200.0]);
    assert_eq!(places(corners(middle().with("spawnflags", 1)), &["go", "idle", "go"]), [100.0, 100.0, 200.0]);
    assert_eq!(places(corners(middle().with("wait", 15)), &["go", "idle"]), [100.0, 200.0]);
    assert_eq!(places(corners(middle().with("wait", -1)), &["go", "go"]), [100.0, 100.0]);
}

#[test]
fn a_train_without_a_name_starts_by_itself() {
    let train = Entity::new("func_train").with("target", "n0");
    let fixture = IoFixture::new([train, node("path_corner", 0), node("path_corner", 1)]);
    assert_eq!(fixture.0.devices[0].start, Node(1));
}
