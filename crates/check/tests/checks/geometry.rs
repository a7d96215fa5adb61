//! Verdicts that depend on sizes, on both sides of each limit.

use glam::Vec3;
use waysmith_check::{Reachability, Verdict};
use waysmith_map::Contents;
use waysmith_map::testing::{Scene, cuboid};

use crate::support::*;

fn passes(scene: &Scene) {
    in_every_pose(scene, "", |checked| _ = checked.passes());
}

fn is_blocked(scene: &Scene, words: &str, at: [i32; 3], reach: f32) {
    in_every_pose(scene, "", |checked| _ = checked.is_blocked(words).is_near(at, reach));
}

fn ledge(height: i32) -> Scene {
    with_exit(hall(640, 256).block(cuboid([400, 0, 0], [640, 256, height])), [560, 128, height])
}

#[test]
fn a_doorway_of_33_is_passed_and_one_of_31_is_named() {
    let doorway = |width: i32| walled().carve(cuboid([384, 101, 0], [400, 101 + width, 96]));
    passes(&doorway(33));
    is_blocked(&doorway(31), "the opening is 31 wide; a player needs more than 32", [368, 116, 0], 32.0);
}

#[test]
fn a_ledge_is_climbed_up_to_the_height_that_the_message_gives() {
    for height in [18, 48, 56, 57] {
        passes(&ledge(height));
    }
    for height in [60, 61, 80] {
        is_blocked(
            &ledge(height),
            &format!("the ledge is {height} high; a crouch-jump clears 57"),
            [384, 128, 0],
            64.0,
        );
    }
}

#[test]
fn the_jump_that_a_message_gives_is_made_in_every_game_and_a_few_units_more_is_not() {
    for game in ["hl2dm", "css", "tf2", "csgo", "l4d2", "dods", "gmod"] {
        let config = format!("game = '{game}'\nstarts = ['64 128 1']");
        let message = check_with(&ledge(160), &config).is_blocked("clears").first().message.clone();
        let mut words = message.split([' ', ';']).skip_while(|word| *word != "clears");
        let height: i32 = words.nth(1).unwrap().parse().unwrap();
        assert_eq!(check_with(&ledge(height), &config).0.verdict, Verdict::Solvable, "{game} {height}");
        // Outside Team Fortress 2, a player who jumps again on landing takes off from up to 2 above the floor.
        let two_more = if game == "tf2" { Verdict::Unsolvable } else { Verdict::Unknown };
        assert_eq!(check_with(&ledge(height + 2), &config).0.verdict, two_more, "{game} {height}");
        // In two games, the jump is a hair short of the next whole unit.
        let too_high = height + if ["csgo", "l4d2"].contains(&game) { 4 } else { 3 };
        assert_eq!(check_with(&ledge(too_high), &config).0.verdict, Verdict::Unsolvable, "{game} {height}");
    }
}

#[test]
fn stairs_pass_with_or_without_a_clip() {
    let step =
        |scene: Scene, step: i32| scene.block(cuboid([208 + 12 * step, 0, 0], [400, 256, 8 + 8 * step]));
    let stairs = (0..16).fold(ledge(128), step);
    passes(&stairs);
    passes(&stairs.ramp(cuboid([196, 0, 0], [388, 256, 128]), Vec3::X, Contents::PLAYER_CLIP));
}

#[test]
fn a_vent_of_37_is_passed_and_one_of_35_is_named() {
    let vent = |height: i32| {
        let rooms = hall(896, 256).block(cuboid([320, 0, 0], [576, 256, 448]));
        with_exit(rooms.carve(cuboid([320, 100, 0], [576, 140, height])), [800, 128, 0])
    };
    passes(&vent(37));
    is_blocked(
        &vent(35),
        "the opening is 35 high; a crouched player needs more than 36",
        [304, 120, 0],
        32.0,
    );
}

#[test]
fn a_fence_is_passed_by_its_opening_and_named_without_one() {
    let fence = |end: i32, contents| {
        with_exit(hall(640, 384).brush(cuboid([320, 0, 0], [322, end, 448]), contents), [560, 128, 0])
    };
    passes(&fence(320, Contents::GRATE));
    is_blocked(&fence(384, Contents::GRATE), "glass or a grate", [304, 128, 0], 64.0);
    is_blocked(&fence(384, Contents::PLAYER_CLIP), "a player clip", [304, 128, 0], 64.0);
    is_blocked(&fence(384, Contents::SOLID), "a wall", [304, 128, 0], 64.0);
}

#[test]
fn a_gap_of_64_is_jumped_and_one_of_400_is_measured() {
    let gap = |width: i32| {
        let chasm = hall(960, 256).carve(cuboid([256, 0, -256], [256 + width, 256, 0]));
        with_exit(chasm.trigger(hurt(), cuboid([256, 0, -256], [256 + width, 256, -128])), [880, 128, 0])
    };
    passes(&gap(64));
    is_blocked(&gap(400), "the gap is 400 wide", [256, 128, 0], 64.0);
}

#[test]
fn either_kind_of_ladder_leads_to_a_roof() {
    passes(&ledge(256).entity_ladder([380, 128, 2], [380, 128, 260], &[[340, 128, 1], [432, 128, 257]]));
    let brush = ledge(256).brush(cuboid([398, 112, 0], [400, 144, 256]), Contents::LADDER | Contents::GRATE);
    in_every_pose(&brush, "game = 'css'", |checked| _ = checked.passes());
}

#[test]
fn a_flooded_tunnel_passes() {
    let rooms = hall(1024, 256).block(cuboid([384, 0, 0], [640, 256, 448]));
    let pools = [cuboid([192, 32, -136], [384, 224, 0]), cuboid([640, 32, -136], [832, 224, 0])];
    let dug = pools.into_iter().fold(rooms, Scene::carve).carve(cuboid([384, 96, -136], [640, 160, -72]));
    passes(&with_exit(dug.brush(cuboid([192, 32, -136], [832, 224, -8]), Contents::WATER), [950, 128, 0]));
}

#[test]
fn terrain_with_a_prop_on_it_passes() {
    let hill = |at: glam::Vec2| 40.0 * (1.0 - at.distance(glam::vec2(384.0, 256.0)) / 200.0).max(0.0);
    let ground = hall(768, 512).terrain(cuboid([0, 0, 0], [768, 512, 0]), 3, hill);
    let prop = ground.packed_model("models/rock.mdl", &[cuboid([-48, -48, -40], [48, 48, 120])]).prop(
        "models/rock.mdl",
        [384, 200, 20],
        20.0,
    );
    passes(&with_exit(prop, [700, 128, 0]));
}

#[test]
fn a_lethal_floor_is_gone_round_or_named() {
    let strip = |end: i32| {
        with_exit(hall(960, 512).trigger(hurt(), cuboid([256, 0, 0], [656, end, 16])), [880, 128, 0])
    };
    passes(&strip(384));
    is_blocked(&strip(512), "the floor kills", [240, 128, 0], 64.0);
    let walled_off = strip(384).block(cuboid([256, 384, 0], [656, 512, 448]));
    is_blocked(&walled_off, "the floor kills", [240, 128, 0], 64.0);
}

#[test]
fn a_spawn_in_a_sealed_room_is_named_and_the_others_finish() {
    let skybox = |scene: Scene| {
        scene.room(cuboid([2000, 0, 0], [2400, 400, 200])).point("sky_camera", [2200, 200, 50])
    };
    let second =
        |scene: Scene| skybox(with_exit(scene, [560, 128, 0])).point("info_player_start", [64, 176, 1]);
    for y in [-400, 600] {
        let cell = hall(640, 256).room(cuboid([0, y, 0], [256, y + 256, 128]));
        let scene = second(cell.entity(named("info_player_start", "third"), [128, y + 128, 1]));
        check(&scene).passes();
        in_every_pose(&scene, "game = 'gmod'", |checked| {
            checked
                .is(Verdict::Solvable, &["spawn-cut-off"])
                .says("`third` cannot reach the goal")
                .is_near([128, y + 128, 1], 1.0);
        });
    }
}

#[test]
fn why_gives_the_nearest_point_and_what_is_missing() {
    let scene = ledge(61).entity(named("info_target", "shelf"), [600, 200, 70]);
    for place in ["shelf", "SHELF", "600 200 125", "setpos 600 200 125;setang 0 0 0", "exit"] {
        let answer = why(&scene, place);
        assert_eq!(answer.verdict, Reachability::Unreachable);
        assert!(
            answer.message.contains("the ledge is 61 high; a crouch-jump clears 57"),
            "{}",
            answer.message
        );
        assert!((answer.position.x - 380.0).abs() < 16.0 && answer.position.z == 0.0, "{}", answer.position);
    }
    assert_eq!(why(&scene, "300 200 64").verdict, Reachability::Reachable);
    assert!(why(&scene, "300 200 -300").message.contains("inside something solid"));
}

#[test]
fn the_first_of_several_obstacles_is_the_one_named() {
    let scene = hall(1200, 384)
        .block(cuboid([384, 0, 0], [400, 384, 448]))
        .carve(DOORWAY)
        .brush_entity(door("first"), DOORWAY);
    let checked = check(&with_exit(scene.block(cuboid([900, 0, 0], [1200, 384, 100])), [1100, 128, 100]));
    checked.is_blocked("nothing opens func_door `first`");
    assert!(checked.first().notes[0].contains("1 more obstacle"), "{checked}");
}
