//! `.vmf` maps that leak: the level reports it, and the survey stays inside the shell.

use glam::vec3;
use waysmith_level::Level;
use waysmith_map::testing::cuboid;
use waysmith_map::{Bounds, BoxBrush, Entity, VmfBuilder};

use crate::support::{SceneMap, game};

/// Runs on for 1,500 units east of the room.
const GROUND: Bounds = cuboid([-16, -16, -16], [2000, 528, 0]);
const ROOF: Bounds = cuboid([-16, -16, 256], [528, 528, 272]);
const EAST_WALL: Bounds = cuboid([512, 0, 0], [528, 512, 256]);
const OTHER_WALLS: [Bounds; 3] = [
    cuboid([-16, 0, 0], [0, 512, 256]),
    cuboid([0, -16, 0], [512, 0, 256]),
    cuboid([0, 512, 0], [512, 528, 256]),
];

fn level(brushes: &[&[Bounds]]) -> Level {
    let world = brushes.concat().into_iter().map(|bounds| BoxBrush::new(bounds, "wall")).collect();
    let mut source = VmfBuilder { world, ..VmfBuilder::default() };
    source.add_point_entity(Entity::new("info_player_start"), vec3(64.0, 64.0, 1.0));
    SceneMap::of_file("a.vmf", source.to_string().into(), &game("hl2")).generate().unwrap()
}

fn farthest(level: &Level) -> f32 {
    level.waypoints.iter().map(|waypoint| waypoint.position.x).fold(0.0, f32::max)
}

#[test]
fn the_ground_beyond_a_missing_wall_gets_no_waypoints() {
    let level = level(&[&[GROUND, ROOF], &OTHER_WALLS]);
    assert!((400.0..=528.0).contains(&farthest(&level)), "{}", farthest(&level));
    let leak = level.omissions.leak.unwrap();
    assert!(leak.outside.is_some_and(|at| at.x >= 528.0));
    assert_eq!(
        (leak.entity.source.file.as_deref(), leak.entity.class.as_str()),
        (Some("a.vmf"), "info_player_start")
    );
}

#[test]
fn a_missing_roof_costs_no_floor() {
    let [open, sealed] = [&[][..], &[ROOF]].map(|roof| level(&[&[GROUND, EAST_WALL], &OTHER_WALLS, roof]));
    assert!(open.omissions.leak.is_some() && sealed.omissions.leak.is_none());
    assert_eq!(open.floor, sealed.floor);
}

#[test]
fn a_map_with_no_shell_yet_is_surveyed_whole() {
    assert!(farthest(&level(&[&[GROUND]])) > 1800.0);
}
