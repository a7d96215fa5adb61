//! Gravity, speed modifiers, pushes and conveyors: what they make possible, and what they prove impossible.

use waysmith_check::Verdict;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Entity};

use crate::support::{button, check, check_with, hall, hurt, named, panel, with_exit};

fn across(x: i32) -> Bounds {
    cuboid([x, 0, 0], [x + 32, 256, 448])
}

/// A deadly pit of this width that begins at 900.
fn pit(width: i32) -> Scene {
    let scene = hall(1700, 256).carve(cuboid([900, 0, -256], [900 + width, 256, 0]));
    with_exit(scene.trigger(hurt(), cuboid([900, 0, -256], [900 + width, 256, -128])), [1640, 128, 0])
}

fn ledge(height: i32) -> Scene {
    with_exit(hall(1280, 256).block(cuboid([900, 0, 0], [1280, 256, height])), [1200, 128, height])
}

fn gravity(factor: f32) -> Entity {
    named("trigger_gravity", "field").with("gravity", factor)
}

fn with_speed_mod(scene: Scene, flags: u32, settings: &[(i32, f32)]) -> Scene {
    let scene = scene.entity(named("player_speedmod", "slow").with("spawnflags", flags), [32, 32, 32]);
    settings.iter().fold(scene, |scene, (x, speed)| {
        let output = format!("slow,ModifySpeed,{speed},0,-1");
        scene.trigger(Entity::new("trigger_multiple").with("OnStartTouch", output), across(*x))
    })
}

#[test]
fn low_gravity_helps_as_far_as_it_goes() {
    check(&ledge(100).trigger(gravity(0.2), across(200))).passes();
    check(&ledge(200).trigger(gravity(0.2), across(200)))
        .is_blocked("a crouch-jump clears 142")
        .says("`field`");
    check(&ledge(100).trigger(gravity(0.2).with("StartDisabled", 1), across(200))).is_blocked("clears 57");
    let undone = ledge(100).trigger(gravity(0.2), across(200)).trigger(gravity(1.0), across(400));
    check(&undone).is_blocked("clears 57");
}

#[test]
fn low_gravity_is_fetched_from_beside_the_route() {
    let scene = ledge(100).block(cuboid([200, 160, 0], [500, 176, 448]));
    check(&scene.trigger(gravity(0.2), cuboid([320, 176, 0], [380, 256, 96]))).passes();
}

#[test]
fn high_gravity_spoils_a_jump_unless_it_is_undone_or_can_be_avoided() {
    check(&pit(200)).passes();
    let heavy = pit(200).trigger(gravity(8.0), across(500));
    check(&heavy).is_blocked("the gap is 200 wide").says("`field`");
    check(&heavy.trigger(gravity(0.0), across(700))).passes();
    let low = pit(200).trigger(gravity(8.0), cuboid([500, 0, 0], [532, 256, 8]));
    assert_ne!(check(&low).0.verdict, Verdict::Unsolvable);
}

#[test]
fn a_speed_modifier_takes_the_jump_away_only_with_that_flag_and_until_it_is_reset() {
    check(&with_speed_mod(pit(200), 4, &[(400, 0.9)])).is_blocked("the gap is 200 wide").says("`slow`");
    check(&with_speed_mod(ledge(32), 4, &[(400, 0.9)])).is_blocked("the ledge is 32 high");
    check(&with_speed_mod(pit(200), 0, &[(400, 0.5)])).passes();
    check(&with_speed_mod(pit(200), 4, &[(400, 0.9), (600, 1.0)])).passes();
}

#[test]
fn a_speed_modifier_that_is_set_as_the_map_begins_holds_everywhere() {
    let auto = Entity::new("logic_auto").with("OnMapSpawn", "slow,ModifySpeed,0.9,0,-1");
    check(&with_speed_mod(pit(200), 4, &[]).entity(auto, [32, 32, 64])).is_blocked("`slow`");
}

#[test]
fn a_catapult_is_a_doubt_only_as_high_as_it_throws() {
    let thrown = |speed: i32| {
        let catapult =
            Entity::new("trigger_catapult").with("playerSpeed", speed).with("launchDirection", "-80 0 0");
        ledge(240).trigger(catapult, cuboid([780, 0, 0], [844, 256, 32]))
    };
    check(&thrown(640)).passes();
    check(&thrown(250)).is_blocked("the ledge is 240 high");
}

#[test]
fn a_button_that_gives_the_jump_back_is_pressed() {
    let reset = button("reset", "nothing,Kill").with("OnPressed", "slow,ModifySpeed,1,0,-1");
    let scene = with_speed_mod(pit(200), 4, &[(400, 0.9)]).brush_entity(reset, panel(600));
    assert_eq!(check(&scene).0.verdict, Verdict::Solvable);
}

#[test]
fn a_player_who_is_held_still_for_good_does_not_finish() {
    assert_ne!(check(&with_speed_mod(pit(100), 0, &[(400, 0.0)])).0.verdict, Verdict::Solvable);
}

#[test]
fn a_push_stops_only_players_who_are_slower() {
    let windy = |speed: i32| {
        let push = named("trigger_push", "wind").with("pushdir", "0 180 0").with("speed", speed);
        ledge(1).trigger(push, cuboid([300, 0, 0], [700, 256, 448]))
    };
    check(&windy(120)).passes();
    check(&windy(170)).passes();
    check(&windy(500)).is_blocked("`wind`");
}

#[test]
fn a_conveyor_stops_a_crawl_and_not_a_player_who_can_jump() {
    let belt =
        |yaw: i32| named("func_conveyor", "belt").with("movedir", format!("0 {yaw} 0")).with("speed", 400);
    let with_headroom = |height: i32, belt: Entity| {
        let wall = ledge(1).block(cuboid([300, 0, 0], [700, 256, 448]));
        wall.carve(cuboid([300, 96, 0], [700, 160, height]))
            .brush_entity(belt, cuboid([300, 96, 0], [700, 160, 8]))
    };
    check(&with_headroom(48, belt(180))).is_blocked("`belt`");
    check(&with_headroom(48, belt(0))).passes();
    assert_ne!(check(&with_headroom(200, belt(180))).0.verdict, Verdict::Unsolvable);
}

#[test]
fn a_gap_that_a_strafe_jump_may_clear_is_not_called_too_wide() {
    let with_suit = |width| pit(width).point("item_suit", [64, 128, 8]);
    check(&with_suit(250)).passes();
    assert_eq!(check(&with_suit(295)).0.verdict, Verdict::Unknown);
    check(&with_suit(320)).is_blocked("the gap is 320 wide");
}

#[test]
fn a_tunnel_is_too_low_only_if_a_prone_player_does_not_fit() {
    let tunnel = |height: i32| {
        ledge(1).block(cuboid([300, 0, 0], [400, 256, 448])).carve(cuboid([300, 96, 0], [400, 160, height]))
    };
    let config = "game = 'dods'\ngoal = 'exit'";
    check_with(&tunnel(32), config).passes();
    check_with(&tunnel(22), config).is_blocked("a prone player needs more than 24");
}
