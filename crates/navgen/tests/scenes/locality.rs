//! An edit changes only its own surroundings, and reports what it loses.

use fastrand::Rng;
use glam::{Vec3, vec3};
use waysmith_level::{LinkKind, MapConfig, Tag};
use waysmith_map::Entity;
use waysmith_map::testing::{Scene, cuboid};

use crate::edits::{edited, failures, ledge};
use crate::edits_at_random::{KINDS, far_changes, lost_tags, random_edit};
use crate::support::{
    DOORWAY, GeneratedLevel, SPAWN, SceneMap, button, door, game, hall, hall_with_cellar, two_rooms,
};

/// Pillars, ledges and pickups, a door, and a button to shoot from all over the hall.
fn cluttered_hall(rng: &mut Rng) -> Scene {
    let mut scene = hall(2200, 900)
        .block(cuboid([1800, 0, 0], [1816, 900, 448]))
        .carve(cuboid([1800, 96, 0], [1816, 160, 112]))
        .brush_entity(door("gate"), cuboid([1800, 96, 0], [1816, 160, 112]))
        .brush_entity(button("gate,Open,,0,-1"), cuboid([100, 0, 48], [116, 4, 64]))
        .brush_entity(
            button("gate,Open,,0,-1").with("spawnflags", 513),
            cuboid([900, 896, 300], [932, 900, 332]),
        );
    for _ in 0..14 {
        let min = [rng.i32(200..1500), rng.i32(100..700), 0];
        let height = [40, 48, 448][rng.usize(..3)];
        scene = scene.block(cuboid(min, [min[0] + rng.i32(32..200), min[1] + rng.i32(32..200), height]));
    }
    let pickups = ["weapon_357", "item_healthkit", "item_battery", "weapon_shotgun"];
    pickups.into_iter().zip(1..).fold(scene, |scene, (class, place)| scene.point(class, [400 * place, 40, 4]))
}

fn lost(generated: &GeneratedLevel) -> String {
    generated.level.edits.last().unwrap().lost.join("\n")
}

fn moving(from: Vec3, by: Vec3) -> String {
    format!("do = 'move', from = {:?}, to = {:?}", from.to_array(), (from + by).to_array())
}

#[test]
fn random_edits_change_nothing_far_away_and_report_what_they_lose() {
    let mut applied = 0;
    for seed in 0..3 {
        let mut rng = Rng::with_seed(seed);
        let (scene, mut edits) = (cluttered_hall(&mut rng), Vec::new());
        let mut before = edited(&scene, &[]).level;
        for kind in ["keep-out"; 3].into_iter().chain(KINDS).chain(KINDS).rev() {
            edits.push(random_edit(&mut rng, &before, kind));
            let after = edited(&scene, &Vec::from_iter(edits.iter().map(String::as_str))).level;
            assert_eq!(far_changes(&before, &after), [""; 0], "seed {seed}: {edits:#?}");
            let (lost, outcome) = (lost_tags(&before, &after), after.edits.last().unwrap());
            assert!(lost.is_empty() || !outcome.lost.is_empty(), "seed {seed}: {lost:?} by {edits:#?}");
            applied += usize::from(outcome.misfit.is_none());
            before = after;
        }
    }
    assert!(applied > 25, "{applied}");
}

#[test]
fn a_seed_and_a_mark_on_a_box_change_nothing_far_from_their_floor() {
    let chair = Entity::new("prop_physics").with("targetname", "chair").with("model", "models/unknown.mdl");
    let scene = cluttered_hall(&mut Rng::with_seed(1))
        .block(cuboid([0, 700, 0], [180, 900, 150]))
        .entity(chair, [150, 300, 20]);
    let before = edited(&scene, &[]).level;
    for edit in ["do = 'seed', at = [90, 800, 160]", "do = 'box', at = 'chair', size = [24, 24, 16]"] {
        let after = edited(&scene, &[edit]).level;
        assert_ne!(after.waypoints, before.waypoints, "{edit}");
        assert_eq!(far_changes(&before, &after), [""; 0], "{edit}");
    }
}

#[test]
fn a_name_for_seeded_floor_does_not_go_to_the_room_below() {
    let scene = hall(784, 384).block(cuboid([400, 0, 200], [784, 384, 216]));
    let mut built = SceneMap::new(&scene, &game("hl2dm"));
    let file =
        "areas = [{ name = 'loft', at = [600, 200, 220] }]\nedits = [{ do = 'seed', at = [600, 200, 220] }]";
    built.config = MapConfig::from_toml(file).unwrap();
    let generated = GeneratedLevel::in_scene_coordinates(built.generate().unwrap());
    assert_eq!([generated.area_at([600, 200, 216]), generated.area_at(SPAWN)], ["area-loft", "area-spawn"]);
}

#[test]
fn floor_that_only_a_region_led_to_keeps_its_waypoints() {
    let scene = hall(2000, 256);
    let (before, after) =
        (edited(&scene, &[]), edited(&scene, &["do = 'keep-out', at = [400, 0, 0], to = [420, 256, 0]"]));
    assert_eq!(far_changes(&before.level, &after.level), [""; 0]);
    assert!(after.has_route([1000, 128, 0], [1900, 128, 0]) && !after.has_route(SPAWN, [1900, 128, 0]));
}

#[test]
fn a_jump_that_a_region_blocks_is_made_beside_it() {
    let generated = edited(&ledge(48), &["do = 'keep-out', at = [330, 0, 0], to = [470, 300, 200]"]);
    assert!(generated.links_through(cuboid([330, 0, 0], [470, 300, 200])).is_empty());
    assert!(generated.has_route(SPAWN, [640, 128, 48]) && generated.has_route([640, 128, 48], SPAWN));
}

#[test]
fn a_pickups_tag_moves_along_while_the_player_touches_it() {
    let scene = hall(784, 384).point("weapon_357", [500, 200, 4]);
    let is_weapon = |tag: &Tag| matches!(tag, Tag::Weapon { .. });
    let at = edited(&scene, &[]).tagged(is_weapon)[0];
    let near = edited(&scene, &[&moving(at, Vec3::X * 25.0)]);
    assert!(near.tagged(is_weapon)[0].distance(at + Vec3::X * 25.0) < 1.0 && lost(&near).is_empty());
    let far = edited(&scene, &[&moving(at, Vec3::X * 60.0)]);
    assert!(far.tagged(is_weapon).is_empty());
    assert!(lost(&far).contains("the waypoint of weapon_357 at 500 200 4"), "{}", lost(&far));

    let beside = edited(&scene, &["do = 'keep-out', at = [400, 100, 0], to = [500, 300, 0]"]);
    assert!(
        beside.tagged(is_weapon)[0].x > 516.0
            && beside.has_route(SPAWN, [520, 200, 0])
            && lost(&beside).is_empty()
    );
    assert!(lost(&edited(&scene, &["do = 'keep-out', at = [500, 200, 0]"])).contains("weapon_357"));
}

#[test]
fn the_loss_of_a_buttons_only_spot_is_reported_until_it_has_another() {
    let scene = two_rooms()
        .brush_entity(door("gate"), DOORWAY)
        .brush_entity(button("gate,Open,,0,-1"), cuboid([200, 380, 48], [216, 384, 64]));
    let at = edited(&scene, &[]).tagged(|tag| matches!(tag, Tag::Button { .. }))[0];
    let [remove, untag] =
        ["remove", "untag"].map(|action| format!("do = '{action}', at = {:?}", at.to_array()));
    for edit in [&remove, &untag, "do = 'keep-out', at = [208, 380, 0], radius = 100"] {
        let generated = edited(&scene, &[edit]);
        assert!(lost(&generated).contains("the only spot for button 0"), "{edit}: {}", lost(&generated));
    }
    let repaired = edited(&scene, &[&remove, "do = 'add', at = [230, 350, 0]"]).level;
    assert!(repaired.buttons[0].waypoints.len() == 1 && repaired.edits[0].lost.is_empty());
    assert!(
        lost(&edited(&scene, &["do = 'keep-out', at = [392, 128, 0]"]))
            .contains("the way through func_door `gate`")
    );
}

#[test]
fn what_is_lost_with_a_waypoint_or_a_box_is_reported() {
    let tag = "do = 'tag', at = [300, 350, 0], tag = 'sniper', aim = [5, 45]";
    assert!(
        lost(&edited(&hall(784, 384), &[tag, "do = 'remove', at = [300, 350, 0]"]))
            .contains("what edit 1 added")
    );

    let crate_ = Entity::new("func_physbox").with("targetname", "crate").with("material", 1);
    let scene = ledge(80)
        .point("weapon_357", [640, 128, 84])
        .brush_entity(crate_, cuboid([200, 300, 0], [236, 336, 36]));
    assert!(!edited(&scene, &[]).links_of(LinkKind::Climb).is_empty());
    let generated = edited(&scene, &["do = 'no-box', at = 'crate'"]);
    assert!(
        generated.links_of(LinkKind::Climb).is_empty() && lost(&generated).contains("weapon_357"),
        "{}",
        lost(&generated)
    );
}

#[test]
fn a_region_that_cuts_the_route_back_reports_it() {
    let scene = hall_with_cellar(1200, 384).carve(cuboid([400, 0, -100], [1200, 384, 0])).ramp(
        cuboid([400, 0, -100], [700, 80, 0]),
        -Vec3::X,
        waysmith_map::Contents::SOLID,
    );
    assert!(edited(&scene, &[]).has_route([1000, 200, -100], SPAWN));
    let generated = edited(&scene, &["do = 'keep-out', at = [380, 0, -100], to = [700, 90, 100]"]);
    assert!(lost(&generated).contains("the way back from"), "{}", lost(&generated));
}

#[test]
fn a_two_way_link_names_the_direction_that_fails() {
    let seed = "do = 'seed', at = [600, 200, 200]";
    let generated = edited(
        &ledge(150),
        &[seed, "do = 'link', from = [430, 40, 150], to = [330, 40, 0], both_ways = true"],
    );
    assert!(failures(&generated)[1].is_some());
    let [from, to] = generated.level.edits[1].failed_way.unwrap();
    assert!(from.distance(vec3(330.0, 40.0, 0.0)) < 25.0 && to.distance(vec3(430.0, 40.0, 150.0)) < 25.0);
    let neither =
        edited(&two_rooms(), &["do = 'link', from = [340, 340, 0], to = [440, 340, 0], both_ways = true"]);
    assert!(failures(&neither)[0].is_some() && neither.level.edits[0].failed_way.is_none());
}
