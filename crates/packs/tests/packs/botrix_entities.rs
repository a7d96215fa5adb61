//! Doors, buttons, items and lifts in packs for Botrix.

use glam::{Vec3, vec3};
use waysmith_level::Aim;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Entity};
use waysmith_packs::{ExportReport, PackTarget, Unusable, export};

use crate::support::{level_of, two_rooms};
use crate::way::{DOOR_LINK, Point, Way, read};

const LEAF: Bounds = cuboid([388, 96, 0], [396, 160, 112]);
const BUTTON: u16 = 0x200;
const USE: u16 = 0x800;

fn door(flags: u32) -> Entity {
    Entity::new("func_door").with("targetname", "gate").with("movedir", "-90 0 0").with("spawnflags", flags)
}

fn button(output: &str) -> Entity {
    Entity::new("func_button").with("spawnflags", 1025).with("OnPressed", output)
}

fn pack(scene: &Scene) -> (Way, ExportReport) {
    let pack = export(&level_of(scene, "hl2dm"), PackTarget::Botrix).unwrap();
    (read(&pack.bytes), pack.report)
}

fn looks_at(point: &Point, target: Bounds) -> bool {
    let [pitch, yaw] = [(point.argument as i16) >> 9, ((point.argument as i16) << 7) >> 7].map(f32::from);
    let direction = Aim([pitch, yaw]).direction();
    (0..200).any(|step| target.touches(&Bounds::around([point.eye + direction * step as f32 / 2.0])))
}

/// The two waypoints that Botrix binds to the door, which must be linked through it both ways.
#[track_caller]
fn bound_pair(way: &Way, origin: Vec3, number: u8) -> [&Point; 2] {
    let [a, b, ..] = way.near(origin, |_| true)[..] else { panic!("no pair is near {origin}") };
    assert!(way.through(number).contains(&[a, b]) && way.through(number).contains(&[b, a]));
    [a, b].map(|id| &way.points[id as usize])
}

#[test]
fn a_door_is_bound_to_its_own_sides_even_with_items_nearby() {
    let prop = Entity::new("prop_door_rotating").with("model", "models/lost.mdl").with("returndelay", -1);
    let hinged = two_rooms().block(cuboid([384, 144, 0], [400, 160, 112])).entity(prop, [392, 97, 54]);
    for (scene, origin) in
        [(two_rooms().brush_entity(door(256), LEAF), LEAF.centre()), (hinged, vec3(392.0, 97.0, 54.0))]
    {
        let cluttered = scene.clone().point("item_battery", [360, 60, 8]).point("weapon_357", [424, 170, 8]);
        for scene in [scene, cluttered] {
            let (way, report) = pack(&scene);
            let [a, b] = bound_pair(&way, origin, 1);
            assert!((a.eye.x < 392.0) != (b.eye.x < 392.0));
            assert!([a, b].iter().all(|side| side.flags & USE != 0 && looks_at(side, LEAF)));
            assert_eq!((report.doors, report.misbound_doors), (1, 0));
        }
    }
}

#[test]
fn numbers_count_only_the_classes_that_botrix_knows() {
    let (away, key) = (cuboid([0, 0, 400], [8, 8, 408]), cuboid([380, 170, 48], [384, 186, 64]));
    let others = ["func_door_rotating", "func_door", "func_tracktrain", "func_rot_button", "func_button"];
    let scene =
        others.into_iter().fold(two_rooms(), |scene, class| scene.brush_entity(Entity::new(class), away));
    let scene = [key, cuboid([400, 170, 48], [404, 186, 64])]
        .into_iter()
        .fold(scene, |scene, key| scene.brush_entity(button("gate,Open,,0,-1"), key));
    let (way, _) = pack(&scene.brush_entity(door(0), LEAF));
    let presser = bound_pair(&way, LEAF.centre(), 3).into_iter().find(|side| side.eye.x < 392.0).unwrap();
    assert!(presser.flags & BUTTON != 0 && presser.argument >> 16 == 0x0302 && looks_at(presser, key));
    let is_pressed_first = |link: &&(u32, u32, u16, u16)| link.2 & DOOR_LINK != 0 && link.3 == 0x0203;
    let sources = way.links.iter().filter(is_pressed_first).map(|link| way.points[link.0 as usize].eye);
    assert_eq!(Vec::from_iter(sources), [presser.eye]);
}

#[test]
fn a_far_button_has_its_waypoint_and_no_link_leads_through_its_door() {
    let key = cuboid([0, 300, 48], [4, 316, 64]);
    let (way, report) =
        pack(&two_rooms().brush_entity(door(0), LEAF).brush_entity(button("gate,Open,,0,-1"), key));
    let presser = &way.points[way.near(key.centre(), |_| true)[0] as usize];
    assert!(presser.flags & BUTTON != 0 && presser.argument >> 16 == 0x0101 && looks_at(presser, key));
    assert!(way.points.iter().all(|point| point.eye.x < 392.0) && report.unusable_links[&Unusable::Shut] > 0);
}

#[test]
fn a_link_through_a_breakable_has_the_break_flag() {
    let (way, _) = pack(&two_rooms().brush_entity(Entity::new("func_breakable").with("health", 5), LEAF));
    let is_west = |id: u32| way.points[id as usize].eye.x < 392.0;
    let crossings: Vec<_> = way.links.iter().filter(|link| is_west(link.0) != is_west(link.1)).collect();
    assert!(crossings.len() >= 2 && crossings.iter().all(|link| (link.2, link.3) == (0x4, 0x1400)));
}

#[test]
fn items_and_chargers_are_flagged_where_botrix_binds_them() {
    let items =
        [("weapon_357", 0x8), ("item_ammo_357", 0x10), ("item_healthkit", 0x20), ("item_battery", 0x40)];
    let place = |index: usize| [100 + 160 * index as i32, 300, 8];
    let charger = cuboid([200, 0, 32], [232, 8, 80]);
    let scene =
        items.iter().enumerate().fold(two_rooms(), |scene, (index, item)| scene.point(item.0, place(index)));
    let (way, _) = pack(&scene.brush_entity(Entity::new("func_healthcharger"), charger));
    let bound = |origin: Vec3| &way.points[way.near(origin, |_| true)[0] as usize];
    for (index, (class, flag)) in items.into_iter().enumerate() {
        assert_eq!(bound(glam::IVec3::from(place(index)).as_vec3()).flags & 0x78, flag, "{class}");
    }
    assert!(bound(charger.centre()).flags & 0x80 != 0 && looks_at(bound(charger.centre()), charger));
}

#[test]
fn a_lift_is_ridden_with_its_button() {
    let (platform, key) = (cuboid([272, 0, 0], [400, 128, 8]), cuboid([328, 0, 56], [344, 4, 72]));
    let scene = Scene::default()
        .room(cuboid([0, 0, 0], [784, 384, 448]))
        .block(cuboid([400, 0, 0], [784, 384, 160]))
        .point("info_player_deathmatch", [64, 128, 1])
        .brush_entity(door(0).with("lip", -144).with("wait", 4), platform)
        .brush_entity(button("gate,Open,,0,-1").with("parentname", "gate"), key);
    let (way, _) = pack(&scene);
    let rides: Vec<_> = way.links.iter().filter(|link| link.2 & 0x200 != 0).collect();
    let [(from, to, 0x200, 0x0101)] = rides[..] else { panic!("{rides:?}") };
    let [from, to] = [from, to].map(|id| &way.points[*id as usize]);
    assert!(
        from.flags & 0x1200 == 0x1200 && looks_at(from, key) && (to.eye.z - from.eye.z - 152.0).abs() < 1.0
    );
    assert!(way.points.iter().any(|point| point.eye.x > 600.0));
}
