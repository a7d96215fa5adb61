//! The thesis maze, exported for the puzzle mod of 2013.

use std::collections::BTreeSet;

use waysmith_level::MapConfig;
use waysmith_map::MapFile;
use waysmith_mapgen::{Spec, build};
use waysmith_packs::way::flags::{path, point};
use waysmith_packs::{Pack, PackTarget};

use crate::support::{level_with, reloaded};

#[test]
fn rooms_are_areas_with_the_goal_last_and_only_doors_and_walls_lie_between_them() {
    let built =
        build(&Spec::from_toml(include_str!("../../../../examples/thesis-maze/spec.toml")).unwrap()).unwrap();
    let map = MapFile::from_bytes("maze.bsp".as_ref(), built.vmf.to_bsp().unwrap()).parse().unwrap();
    let level = level_with(&map, "borzh", &MapConfig::from_toml(&built.config_text).unwrap());
    let (Pack::Way(way), report) = reloaded(&level, PackTarget::Botrix2013) else { panic!() };
    assert_eq!(report.unsupported, [].into());
    let names = Vec::from_iter(way.area_names.iter().map(|name| str::from_utf8(name).unwrap()));
    assert!(
        names.iter().all(|name| name.starts_with("area")) && BTreeSet::from_iter(&names).len() == names.len()
    );
    let goal = level.waypoint(level.goal.as_ref().unwrap().waypoint.unwrap()).position + glam::Vec3::Z * 64.0;
    let at_goal = way.points.iter().find(|it| goal.distance(it.position.into()) < 30.0).unwrap();
    assert!(usize::from(at_goal.area) == names.len() && way.points.iter().all(|it| it.area != 0));

    let area = |id: u32| way.points[id as usize].area;
    let between = way.links().filter(|(from, link)| area(*from) != area(link.target));
    let doors =
        between.clone().filter(|(_, link)| link.flags & path::DOOR != 0).map(|(_, link)| link.argument);
    assert_eq!(BTreeSet::from_iter(doors), (1..=level.doors.len() as u8).map(|number| [number, 0]).collect());
    let walls = Vec::from_iter(between.filter(|(_, link)| link.flags == path::TOTEM_IN_2013));
    let height = |id: u32| way.points[id as usize].position[2];
    assert!(!walls.is_empty() && walls.iter().all(|(from, link)| height(link.target) > height(*from) + 56.0));

    let numbers = |flag: u16| {
        BTreeSet::from_iter(way.points.iter().filter(|it| it.flags & flag != 0).map(|it| it.argument >> 16))
    };
    let (pushed, shot) = (numbers(point::BUTTON), numbers(point::SEE_BUTTON));
    assert!(!shot.is_empty() && pushed.is_disjoint(&shot));
    assert_eq!(&pushed | &shot, (1..=level.buttons.len() as u32).collect());
}
