//! Where the level is divided into areas, and what those are called.

use std::collections::BTreeSet;

use waysmith_level::{MAX_AREAS, MapConfig};
use waysmith_map::testing::{Scene, cuboid};

use crate::support::{
    BEYOND, SPAWN, SceneMap, button, door, game, hall, hall_with_cellar, in_every_pose, try_generate,
    two_rooms,
};

#[test]
fn an_open_doorway_divides_two_rooms_that_are_named_after_what_is_in_them() {
    in_every_pose(&two_rooms().point("weapon_crossbow", [700, 300, 8]), &game("hl2dm"), |generated| {
        assert_eq!([SPAWN, BEYOND].map(|place| generated.area_at(place)), ["area-spawn", "area-crossbow"]);
        assert_eq!(generated.level.areas.len(), 2);
    });
    let with_button =
        two_rooms().brush_entity(button("a,Open,,0,-1"), cuboid([780, 300, 48], [784, 316, 64]));
    in_every_pose(&with_button, &game("hl2dm"), |generated| {
        assert_eq!(generated.area_at(BEYOND), "area-button-0")
    });
}

#[test]
fn crates_low_walls_pillars_and_long_corridors_do_not_divide_an_area() {
    let cluttered = hall(1024, 768)
        .block(cuboid([300, 300, 0], [364, 364, 48]))
        .block(cuboid([700, 200, 0], [796, 296, 40]))
        .block(cuboid([600, 500, 0], [664, 564, 448]))
        .point("item_battery", [332, 332, 56]);
    let corridor =
        Scene::default().room(cuboid([0, 80, 0], [3000, 176, 128])).point("info_player_start", SPAWN);
    let low_wall = hall(1536, 1024).block(cuboid([300, 500, 0], [1200, 580, 48]));
    for scene in [cluttered, corridor, low_wall] {
        in_every_pose(&scene, &game("hl2dm"), |generated| assert_eq!(generated.level.areas.len(), 1));
    }
}

#[test]
fn objectives_at_the_ends_of_an_open_field_have_an_area_each() {
    let site = |name| waysmith_map::Entity::new("func_bomb_target").with("targetname", name);
    let scene = hall(2400, 1024)
        .brush_entity(site("a"), cuboid([600, 400, 0], [700, 500, 64]))
        .brush_entity(site("b"), cuboid([2100, 400, 0], [2200, 500, 64]));
    in_every_pose(&scene, &game("css"), |generated| {
        assert_eq!((generated.level.areas.len(), generated.area_at([2150, 450, 0])), (2, "area-b"));
    });
}

#[test]
fn a_one_way_drop_divides_two_areas() {
    let scene = Scene::default()
        .room(cuboid([0, 0, -128], [784, 384, 256]))
        .block(cuboid([0, 0, -128], [384, 384, 0]))
        .point("info_player_start", SPAWN);
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        assert!(
            generated.level.areas.len() == 2
                && generated.area_at(SPAWN) != generated.area_at([640, 128, -128])
        );
    });
}

#[test]
fn a_ledge_on_the_way_down_is_not_in_the_area_of_floor_that_cannot_reach_it() {
    let scene = Scene::default()
        .room(cuboid([0, 0, -320], [900, 384, 256]))
        .block(cuboid([0, 0, -320], [384, 384, 0]))
        .block(cuboid([384, 96, -320], [448, 192, -160]))
        .point("info_player_start", SPAWN);
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        assert_eq!((generated.level.areas.len(), generated.area_at([416, 144, -160])), (3, "area-ledge"));
    });
}

#[test]
fn a_row_of_three_hundred_rooms_has_as_many_areas_as_bots_can_number() {
    let start =
        Scene::default().room(cuboid([0, 64, 0], [300 * 160, 192, 128])).point("info_player_start", SPAWN);
    let scene = (1..300).fold(start, |scene, room| {
        scene.brush_entity(
            door("").with("spawnflags", 1024),
            cuboid([room * 160, 64, 0], [room * 160 + 8, 192, 128]),
        )
    });
    let level = try_generate(&scene, &game("hl2dm")).unwrap();
    let names: BTreeSet<&str> = level.areas.iter().map(|area| area.name.as_str()).collect();
    assert_eq!((level.areas.len(), names.len()), (MAX_AREAS, MAX_AREAS));
}

#[test]
fn the_config_names_splits_and_merges_areas_by_position() {
    let level = |text| {
        let mut built = SceneMap::new(&two_rooms(), &game("hl2dm"));
        built.config = MapConfig::from_toml(text).unwrap();
        built.generate().unwrap()
    };
    let names = |text| level(text).areas.into_iter().map(|area| area.name).collect::<Vec<_>>();
    assert!(names("[[areas]]\nname = 'Vault'\nat = [600, 200, 64]").contains(&"area-vault".into()));
    assert_eq!(names("[[areas]]\nname = 'all'\nat = [600, 200, 0]\nmerge = [[90, 90, 0]]"), ["area-all"]);
    let halves = names("areas = [{name = 'a', at = [40, 40, 0]}, {name = 'b', at = [340, 340, 0]}]");
    assert!(
        halves.len() == 3 && halves.contains(&"area-a".into()) && halves.contains(&"area-b".into()),
        "{halves:?}"
    );
    assert_eq!(level("[[areas]]\nname = 'lost'\nat = [5000, 0, 0]").omissions.unmatched_areas.len(), 1);
}

#[test]
fn two_teams_bases_in_the_open_are_two_areas_but_mixed_spawns_are_not() {
    let names = |combine: [i32; 2], rebel: [i32; 2]| {
        let spawns = combine
            .map(|x| ("info_player_combine", x))
            .into_iter()
            .chain(rebel.map(|x| ("info_player_rebel", x)));
        let open_ground = Scene::default().room(cuboid([0, 0, 0], [2000, 1200, 256]));
        let scene = spawns.fold(open_ground, |scene, (class, x)| scene.point(class, [x, 600, 1]));
        BTreeSet::from_iter(
            try_generate(&scene, &game("hl2dm")).unwrap().areas.into_iter().map(|area| area.name),
        )
    };
    assert_eq!(
        names([100, 200], [1800, 1900]),
        ["area-combine-spawn".into(), "area-rebel-spawn".into()].into()
    );
    assert_eq!(names([100, 1800], [200, 1900]).len(), 1);
}

#[test]
fn the_bed_of_a_lake_is_in_the_area_of_its_surface() {
    let scene = hall_with_cellar(1400, 900)
        .carve(cuboid([300, 0, -200], [1400, 900, 0]))
        .brush(cuboid([300, 0, -200], [1400, 900, -4]), waysmith_map::Contents::WATER);
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        let in_lake = || generated.level.waypoints.iter().filter(|at| at.position.x > 500.0);
        assert!(in_lake().any(|at| at.position.z < -190.0));
        assert_eq!(BTreeSet::from_iter(in_lake().map(|at| at.area)).len(), 1);
    });
}
