//! Nav meshes exported from small scenes.

use glam::{Vec3, Vec3Swizzles, vec3};
use waysmith_level::PlayerSize;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Contents, Entity};
use waysmith_packs::nav::{AVOID, COMPLETELY_VISIBLE, CROUCH, Layout, NavArea, NavFile};
use waysmith_packs::{Pack, PackTarget};

use crate::support::{analysed, level_of, reloaded, two_rooms};

fn mesh(scene: &Scene, game: &str) -> NavFile {
    let level = level_of(scene, game);
    let Pack::Nav(nav) = reloaded(&level, PackTarget::Nav(Layout::of_game(game, &level.player))).0 else {
        panic!()
    };
    nav
}

fn at(nav: &NavFile, feet: Vec3) -> Option<&NavArea> {
    nav.areas.iter().find(|area| area.nearest(feet.xy()).distance(feet) <= 6.0)
}

#[track_caller]
fn leads(nav: &NavFile, from: Vec3, to: Vec3) -> bool {
    let graph = Pack::Nav(nav.clone()).stored_graph(&PlayerSize::default());
    let mut found = vec![at(nav, from).unwrap().id];
    for _ in &nav.areas {
        let ids = graph.edges.iter().map(|edge| edge.ends.map(|end| graph.nodes[end].id));
        for [a, b] in ids {
            if found.contains(&a) && !found.contains(&b) {
                found.push(b);
            }
        }
    }
    found.contains(&at(nav, to).unwrap().id)
}

fn hall() -> Scene {
    Scene::default().room(cuboid([0, 0, 0], [768, 384, 448])).point("info_player_terrorist", [64, 128, 1])
}

#[test]
fn two_rooms_take_a_few_rectangles_that_cover_their_floor_and_no_wall() {
    let nav = mesh(&two_rooms(), "hl2dm");
    assert!(nav.areas.len() <= 8, "{}", nav.areas.len());
    for (x, y) in itertools::iproduct!((0..12).map(|step| 20 + 30 * step), (0..12).map(|step| 20 + 30 * step))
    {
        assert!(
            [0, 400].iter().all(|room| at(&nav, vec3((x + room) as f32, y as f32, 0.0)).is_some()),
            "{x} {y}"
        );
    }
    assert!(at(&nav, vec3(392.0, 300.0, 0.0)).is_none() && at(&nav, vec3(392.0, 128.0, 0.0)).is_some());
    assert!(leads(&nav, vec3(64.0, 64.0, 0.0), vec3(700.0, 300.0, 0.0)));
}

#[test]
fn a_connection_is_listed_under_the_side_that_it_leaves_by() {
    let nav = mesh(&two_rooms(), "hl2dm");
    let pairs = Vec::from_iter(nav.areas.iter().flat_map(|area| area.neighbours().map(move |it| (area, it))));
    for (area, (side, id)) in &pairs {
        let ([min, max], [other_min, other_max]) =
            (area.corners(), nav.areas.iter().find(|it| it.id == *id).unwrap().corners());
        let gaps = [min.y - other_max.y, other_min.x - max.x, other_min.y - max.y, min.x - other_max.x];
        assert_eq!(gaps[*side], 0.0);
    }
    assert!(pairs.len() >= 4);
}

#[test]
fn a_low_passage_has_the_crouch_attribute() {
    let nav = mesh(&hall().block(cuboid([300, 0, 58], [460, 384, 448])), "css");
    let is_low = |x: f32| at(&nav, vec3(x, 192.0, 0.0)).unwrap().attributes & CROUCH != 0;
    assert!(is_low(380.0) && !is_low(100.0) && !is_low(700.0));
}

#[test]
fn a_ledge_is_jumped_onto_and_a_cliff_only_dropped_from() {
    for (height, has_way_up) in [(48, true), (120, false)] {
        let scene = hall()
            .block(cuboid([400, 0, 0], [768, 384, height]))
            .point("info_player_terrorist", [700, 64, height + 1]);
        let (nav, low, high) =
            (mesh(&scene, "css"), vec3(100.0, 100.0, 0.0), vec3(600.0, 100.0, height as f32));
        assert_eq!((leads(&nav, low, high), leads(&nav, high, low)), (has_way_up, true));
    }
}

#[test]
fn a_drop_to_the_floor_underneath_is_listed_under_the_open_edge() {
    // A balcony with a wall to its north, its east and its west.
    let walls = [
        cuboid([200, 256, 112], [500, 272, 448]),
        cuboid([184, 96, 112], [200, 272, 448]),
        cuboid([500, 96, 112], [516, 272, 448]),
    ];
    let scene = walls.into_iter().fold(hall().block(cuboid([200, 96, 112], [500, 256, 128])), Scene::block);
    let nav = mesh(&scene.point("info_player_terrorist", [350, 200, 129]), "css");
    let is_below = |id: u32| nav.areas.iter().any(|area| area.id == id && area.centre().z < 64.0);
    let drops = nav
        .areas
        .iter()
        .filter(|area| area.centre().z > 64.0)
        .flat_map(NavArea::neighbours)
        .filter(|(_, id)| is_below(*id));
    assert_eq!(std::collections::BTreeSet::from_iter(drops.map(|(side, _)| side)), [0].into());
}

#[test]
fn a_ladder_joins_two_floors() {
    let scene = hall()
        .block(cuboid([400, 0, 0], [768, 384, 200]))
        .brush(cuboid([398, 160, 0], [400, 192, 200]), Contents::LADDER | Contents::GRATE);
    assert!(leads(&mesh(&scene, "css"), vec3(100.0, 100.0, 0.0), vec3(600.0, 100.0, 200.0)));
}

#[test]
fn each_layout_has_the_maps_size_and_is_not_called_analysed_without_the_map() {
    for (game, subversion) in [("hl2dm", 0), ("css", 1), ("tf2", 2)] {
        let level = waysmith_level::Level {
            map_size: Some(4321),
            ..level_of(&two_rooms().point("info_player_start", [64, 64, 1]), game)
        };
        let (pack, _) = reloaded(&level, PackTarget::Nav(Layout::of_game(game, &level.player)));
        assert_eq!(pack.to_bytes()[4..17], [16, 0, 0, 0, subversion, 0, 0, 0, 0xE1, 0x10, 0, 0, 0]);
        assert!(pack.map_mismatch("", Some(4321)).is_none() && pack.map_mismatch("", Some(4322)).is_some());
    }
}

#[test]
fn an_area_sees_its_own_room_completely_and_nothing_behind_three_walls() {
    let scene = Scene::default()
        .room(cuboid([0, 0, 0], [1600, 384, 448]))
        .block(cuboid([384, 96, 0], [400, 384, 448]))
        .block(cuboid([784, 0, 0], [800, 288, 448]))
        .block(cuboid([1184, 96, 0], [1200, 384, 448]))
        .point("info_player_teamspawn", [64, 300, 1]);
    let (pack, bytes) = analysed(&scene, "tf2");
    let nav = pack.mesh().unwrap();
    let [west, door, east] = [vec3(100.0, 300.0, 0.0), vec3(392.0, 48.0, 0.0), vec3(1500.0, 300.0, 0.0)]
        .map(|it| at(nav, it).unwrap());
    let flags = |from: &NavArea, to: &NavArea| {
        let inherited = nav.areas.iter().filter(|it| it.id == from.inherits_visibility_from);
        [from]
            .into_iter()
            .chain(inherited)
            .flat_map(|it| &it.visible.0)
            .find(|it| it.0 == to.id)
            .map_or(0, |it| it.1)
    };
    assert_eq!((flags(west, west) & COMPLETELY_VISIBLE, flags(west, east), bytes[16]), (2, 0, 1));
    assert_ne!(flags(west, door), 0);
}

#[test]
fn counter_strike_gets_encounter_paths_and_only_its_own_names_of_places() {
    let scene = two_rooms()
        .point("info_player_terrorist", [64, 300, 1])
        .point("info_player_counterterrorist", [720, 40, 1])
        .trigger(Entity::new("func_bomb_target"), cuboid([500, 200, 0], [700, 380, 96]));
    let (pack, bytes) = analysed(&scene, "css");
    let has = |name: &str| bytes.windows(name.len()).any(|it| it == name.as_bytes());
    assert!(has("TSpawn\0") && has("Bombsite") && !has("area-"));
    assert!(pack.mesh().unwrap().areas.iter().any(|area| !area.encounter_paths.0.is_empty()));
}

#[test]
fn no_connection_leads_into_a_pit_or_through_a_door_that_stays_shut() {
    let pit = Scene::default()
        .room(cuboid([0, 0, -128], [768, 384, 448]))
        .block(cuboid([0, 0, -128], [768, 384, 0]))
        .carve(cuboid([600, 200, -128], [768, 384, 0]))
        .point("info_player_terrorist", [64, 128, 1]);
    let (nav, start, bottom) = (mesh(&pit, "css"), vec3(64.0, 128.0, 0.0), vec3(700.0, 300.0, -128.0));
    assert!(!leads(&nav, start, bottom) && at(&nav, bottom).unwrap().attributes & AVOID != 0);

    let door =
        Entity::new("func_door").with("targetname", "gate").with("movedir", "-90 0 0").with("spawnflags", 0);
    let button = Entity::new("func_button").with("spawnflags", 1025).with("OnPressed", "gate,Open,,0,-1");
    let shut = two_rooms()
        .point("info_player_terrorist", [64, 128, 1])
        .brush_entity(door, cuboid([388, 96, 0], [396, 160, 112]))
        .brush_entity(button, cuboid([0, 300, 48], [4, 316, 64]));
    assert!(!leads(&mesh(&shut, "css"), start, vec3(700.0, 128.0, 0.0)));
}

#[test]
fn a_mesh_has_no_limit_of_waypoints() {
    let mut level = level_of(&two_rooms(), "hl2dm");
    level.waypoints.resize(40_000, level.waypoints[0].clone());
    assert!(waysmith_packs::export(&level, PackTarget::Nav(Layout::Plain)).is_ok());
    assert!(waysmith_packs::export(&level, PackTarget::Botrix).is_err());
}
