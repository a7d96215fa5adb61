//! Platforms that carry a player.

use waysmith_level::LinkKind::{Lift, Walk};
use waysmith_level::{DeviceState, DoorRole, Link, Need, Tag};
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Entity};

use crate::support::{
    GeneratedLevel, SPAWN, button, door, game, hall_with_cellar, in_every_pose, try_generate,
};

const UPSTAIRS: [i32; 3] = [700, 192, 256];
const PLATFORM: Bounds = cuboid([384, 128, -8], [512, 256, 0]);

/// A roof 256 up, and a hollow for the platform at its foot.
fn building() -> Scene {
    hall_with_cellar(896, 384).block(cuboid([512, 0, 0], [896, 384, 256])).carve(PLATFORM)
}

fn assert_joins_floors(generated: &GeneratedLevel) {
    assert!(
        generated.has_route_by(SPAWN, UPSTAIRS, &[Walk, Lift])
            && generated.has_route_by(UPSTAIRS, SPAWN, &[Walk, Lift])
    );
    assert!(!generated.has_route_where(SPAWN, UPSTAIRS, |link| link.kind != Lift));
    assert_ne!(generated.area_at(SPAWN), generated.area_at(UPSTAIRS));
    let waits = generated.tagged(|tag| matches!(tag, Tag::Wait { .. }));
    let is_clear = |at: &glam::Vec3| !(368.0..528.0).contains(&at.x) || !(112.0..272.0).contains(&at.y);
    assert!(waits.iter().all(is_clear), "{waits:?}");
    assert!(waits.iter().any(|at| at.z < 8.0) && waits.iter().any(|at| at.z > 248.0), "{waits:?}");
}

#[test]
fn an_elevator_goes_to_the_floors_that_it_is_sent_to() {
    let elevator = Entity::new("func_elevator")
        .with("targetname", "lift")
        .with("bottom", "448 192 -4")
        .with("top", "448 192 252");
    let floor = |name: &str| Entity::new("info_elevator_floor").with("targetname", name);
    let scene = building()
        .brush_entity(elevator, PLATFORM)
        .entity(floor("cellar"), [448, 192, -4])
        .entity(floor("roof"), [448, 192, 252])
        .brush_entity(button("lift,MoveToFloor,roof,0,-1"), cuboid([508, 220, 48], [512, 236, 64]))
        .brush_entity(button("lift,MoveToFloor,cellar,0,-1"), cuboid([516, 220, 304], [520, 236, 320]));
    let level = try_generate(&scene, &game("hl2dm")).unwrap();
    let rides = level.links.iter().filter(|link| link.kind == Lift).map(|link| level.ends(link));
    let mut rises = Vec::from_iter(rides.map(|(from, to)| (to.z - from.z).round() as i32));
    rises.sort_unstable();
    assert!(rises == [-256, 256] && level.unknowns.is_empty(), "{rises:?}");
}

#[test]
fn a_door_that_is_a_lift_joins_the_floors_and_names_its_buttons() {
    let scene = building()
        .brush_entity(door("lift").with("lip", -248).with("spawnflags", 32), PLATFORM)
        .brush_entity(button("lift,Close,,0,-1"), cuboid([508, 300, 48], [512, 316, 64]))
        .brush_entity(button("lift,Open,,0,-1"), cuboid([600, 380, 304], [616, 384, 320]))
        .brush_entity(
            button("lift,Toggle,,0,-1").with("parentname", "lift"),
            cuboid([440, 250, 40], [456, 256, 56]),
        );
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        let level = &generated.level;
        assert_joins_floors(generated);
        assert_eq!((level.doors[0].role, generated.links_of(Lift).len()), (Some(DoorRole::Lift), 2));
        for link in generated.links_of(Lift) {
            let (ride, (from, to)) = (link.ride.as_ref().unwrap(), level.ends(link));
            let (start, end, sends, calls) = if to.z > from.z {
                (DeviceState::Closed, DeviceState::Open, 1, 0)
            } else {
                (DeviceState::Open, DeviceState::Closed, 0, 1)
            };
            assert_eq!(link.needs, [Need::Door { door: 0, states: vec![start] }]);
            assert!(
                ride.to == end && ride.buttons == [sends, 2] && ride.call_buttons == [calls, 2],
                "{ride:?}"
            );
            assert!(level.buttons[2].waypoints.contains(&link.from), "{:?}", level.buttons[2]);
        }
        assert!(level.buttons.iter().all(|button| button.untagged.is_none()));
    });
}

#[test]
fn a_train_on_an_upright_track_is_a_lift_too() {
    let train = Entity::new("func_tracktrain").with("targetname", "lift").with("target", "low");
    let node = |name| Entity::new("path_track").with("targetname", name);
    let scene = building()
        .brush_entity(train.with("spawnflags", 2 | 16), PLATFORM)
        .entity(node("low").with("target", "high"), [448, 192, -4])
        .entity(node("high"), [448, 192, 252])
        .brush_entity(button("lift,StartForward,,1,-1"), cuboid([508, 300, 48], [512, 316, 64]))
        .brush_entity(button("lift,StartBackward,,1,-1"), cuboid([600, 380, 304], [616, 384, 320]));
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        assert_joins_floors(generated);
        for ride in generated.links_of(Lift).iter().map(|link| link.ride.as_ref().unwrap()) {
            assert_eq!(ride.buttons, [u32::from(ride.to == DeviceState::Node(0))]);
        }
    });
}

#[test]
fn nobody_rides_into_a_ceiling() {
    let scene = building()
        .block(cuboid([320, 0, 160], [512, 384, 176]))
        .brush_entity(door("lift").with("lip", -248).with("spawnflags", 1024), PLATFORM);
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        assert!(generated.at(UPSTAIRS).is_none() && generated.links_of(Lift).is_empty());
    });
}

#[test]
fn a_lift_that_starts_upstairs_is_boarded_over_its_shallow_pit_whatever_lies_there() {
    let lift = door("lift").with("lip", -248).with("spawnflags", 32).with("spawnpos", 1);
    let scene = building()
        .brush_entity(lift, PLATFORM)
        .brush_entity(button("lift,Toggle,,3,-1"), cuboid([508, 300, 48], [512, 316, 64]));
    let in_the_pit = scene.clone().point("item_battery", [448, 192, 0]);
    let at_both_ends = in_the_pit.clone().point("item_battery", [458, 186, 264]);
    for scene in [scene, in_the_pit, at_both_ends] {
        in_every_pose(&scene, &game("hl2dm"), |generated| {
            assert_joins_floors(generated);
            assert_eq!(generated.level.omissions.unreached_pickups, []);
        });
    }
}

/// A lift that starts upstairs, with double doors in the wall and on the car, each at some depth.
fn lift_with_doors(outer: i32, inner: i32) -> Scene {
    let train = Entity::new("func_tracktrain").with("targetname", "lift").with("target", "high");
    let node = |name| Entity::new("path_track").with("targetname", name);
    let press = button("lift,StartBackward,,0,-1").with("OnPressed", "leaf,Open,,2,-1");
    let mut scene = building()
        .carve(cuboid([384, 128, -16], [512, 256, 0]))
        .block(cuboid([336, 0, 0], [384, 384, 200]))
        .carve(cuboid([336, 120, 0], [384, 264, 120]))
        .brush_entity(train.with("spawnflags", 2 | 16), cuboid([384, 128, 248], [512, 256, 256]))
        .entity(node("low").with("target", "high"), [448, 192, -4])
        .entity(node("high"), [448, 192, 252])
        .brush_entity(button("lift,StartForward,,3,-1"), cuboid([332, 300, 48], [336, 316, 64]))
        .brush_entity(press, cuboid([332, 60, 48], [336, 76, 64]));
    for (y, direction) in [(120, "0 270 0"), (192, "0 90 0")] {
        let leaf = || door("leaf").with("movedir", direction);
        scene = scene.brush_entity(leaf(), cuboid([outer, y, 0], [outer + 8, y + 72, 120])).brush_entity(
            leaf().with("parentname", "lift"),
            cuboid([inner, y, 256], [inner + 4, y + 72, 376]),
        );
    }
    scene
}

#[test]
fn a_lift_with_doors_is_boarded_without_going_through_its_pit() {
    for (outer, inner) in [(340, 394), (360, 410), (376, 386)] {
        in_every_pose(&lift_with_doors(outer, inner), &game("hl2dm"), |generated| {
            let level = &generated.level;
            let is_met_once_called = |need: &Need| {
                let states = level.states_needed(need).unwrap().1;
                states.contains(&DeviceState::Open) || states.contains(&DeviceState::Node(0))
            };
            let is_upstairs = |link: &Link| level.ends(link).0.z > 128.0;
            assert!(generated.has_route_where(SPAWN, UPSTAIRS, |link| is_upstairs(link)
                || link.needs.iter().all(is_met_once_called)));
        });
    }
}
