//! Moves that only some games or some entities allow, each on both sides of its limit.

use waysmith_level::LinkKind::{Push, Walk};
use waysmith_level::{Link, Skill};
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Entity};

use crate::support::{SPAWN, game, hall, hall_with_cellar, in_every_pose};

const PAD: Bounds = cuboid([320, 0, 0], [384, 256, 32]);

fn ledge(height: i32) -> Scene {
    hall(768, 256).block(cuboid([448, 0, 0], [768, 256, height]))
}

fn takes(link: &Link, skill: Skill) -> bool {
    Skill::needed_for(link.kind, &link.technique).any(|needed| needed == skill)
}

/// Asserts that there is a route to a place if `skill` is given, and that it takes that skill.
fn assert_takes(scene: &Scene, id: &str, place: [i32; 3], skill: Option<Skill>) {
    in_every_pose(scene, &game(id), |generated| {
        assert_eq!(generated.has_route(SPAWN, place), skill.is_some());
        assert!(
            skill.is_none_or(|skill| !generated.has_route_where(SPAWN, place, |link| !takes(link, skill)))
        );
    });
}

#[test]
fn crouching_with_the_jump_key_adds_the_last_units() {
    for (id, height) in [("hl2dm", 57), ("css", 65), ("tf2", 72)] {
        assert_takes(&ledge(height), id, [640, 128, height], Some(Skill::CrouchFirst));
        assert_takes(&ledge(height + 1), id, [640, 128, height + 1], None);
    }
}

#[test]
fn a_ladder_that_begins_overhead_is_mounted_with_the_use_key() {
    for (bottom, skill) in [(100, Some(Skill::Mount)), (130, None)] {
        let scene = ledge(256).entity_ladder([428, 128, bottom], [428, 128, 260], &[[480, 128, 257]]);
        assert_takes(&scene, "hl2dm", [640, 128, 256], skill);
    }
}

#[test]
fn a_ladder_across_a_pit_is_jumped_to() {
    let scene = hall_with_cellar(768, 256).carve(cuboid([330, 0, -256], [448, 256, 0]));
    let scene = scene.block(cuboid([448, 0, 0], [768, 256, 256]));
    let scene = scene.entity_ladder([428, 128, 10], [428, 128, 260], &[[480, 128, 257]]);
    in_every_pose(&scene, &game("hl2dm"), |generated| assert!(generated.has_route(SPAWN, [640, 128, 256])));
}

#[test]
fn garrys_mod_has_entity_ladders_and_counter_strike_has_not() {
    let scene = ledge(256).entity_ladder([428, 128, 2], [428, 128, 260], &[[480, 128, 257]]);
    for (id, climbs) in [("gmod", true), ("css", false)] {
        in_every_pose(&scene, &game(id), |generated| {
            assert_eq!(generated.has_route(SPAWN, [640, 128, 256]), climbs)
        });
    }
}

#[test]
fn a_prone_player_crawls_under_what_is_higher_than_24() {
    for (id, height, skill) in [("dods", 32, Some(Skill::Prone)), ("dods", 22, None), ("css", 32, None)] {
        let scene = hall(1024, 256)
            .block(cuboid([384, 0, 0], [576, 256, 448]))
            .carve(cuboid([384, 96, 0], [576, 160, height]));
        assert_takes(&scene, id, [900, 128, 0], skill);
    }
}

#[test]
fn catapults_and_pushes_that_act_once_throw_players_up() {
    let catapult =
        |speed: i32| Entity::new("trigger_catapult").with("spawnflags", 1).with("playerSpeed", speed);
    let once = |speed: i32| {
        Entity::new("trigger_push").with("spawnflags", 129).with("pushdir", "-90 0 0").with("speed", speed)
    };
    let triggers = [
        (catapult(700).with("launchDirection", "-80 0 0"), true),
        (catapult(400).with("launchDirection", "-80 0 0"), false),
        (catapult(150).with("launchTarget", "aim"), true),
        (
            catapult(750)
                .with("launchTarget", "aim")
                .with("useExactVelocity", 1)
                .with("exactVelocityChoiceType", 1),
            true,
        ),
        (once(600), true),
        (once(200), false),
    ];
    for (trigger, reaches) in triggers {
        let scene = hall(768, 256).block(cuboid([448, 0, 0], [768, 256, 160]));
        let scene = scene.entity(Entity::new("info_target").with("targetname", "aim"), [520, 128, 200]);
        in_every_pose(&scene.brush_entity(trigger.clone(), PAD), &game("hl2dm"), |generated| {
            assert_eq!(generated.has_route_by(SPAWN, [640, 128, 160], &[Walk, Push]), reaches, "{trigger:?}");
        });
    }
}

#[test]
fn a_push_is_walked_against_while_a_player_is_faster() {
    for (speed, skill) in [(160, Some(Skill::Push)), (260, Some(Skill::Sprint)), (400, None)] {
        let push = Entity::new("trigger_push").with("pushdir", "0 180 0").with("speed", speed);
        assert_takes(
            &hall(1280, 256).trigger(push, cuboid([300, 0, 0], [1000, 256, 448])),
            "hl2dm",
            [1200, 128, 0],
            skill,
        );
    }
}

#[test]
fn a_conveyor_in_a_duct_leads_one_way_unless_it_is_slow_or_only_looks_like_one() {
    for (speed, flags, leads_back) in [(100, 0, false), (30, 0, true), (100, 1, true)] {
        let duct = hall(1280, 256)
            .block(cuboid([384, 0, 0], [768, 256, 448]))
            .carve(cuboid([384, 96, 0], [768, 160, 48]));
        let belt = Entity::new("func_conveyor")
            .with("movedir", "0 0 0")
            .with("speed", speed)
            .with("spawnflags", flags);
        in_every_pose(
            &duct.brush_entity(belt, cuboid([384, 96, 0], [768, 160, 4])),
            &game("hl2dm"),
            |generated| {
                assert!(generated.has_route(SPAWN, [1200, 128, 0]));
                assert_eq!(
                    generated.has_route([1200, 128, 0], SPAWN),
                    leads_back,
                    "{speed} with flags {flags}"
                );
            },
        );
    }
}

#[test]
fn posts_are_jumped_along_at_a_slant() {
    let pit = hall_with_cellar(1024, 384).carve(cuboid([200, 0, -256], [660, 384, 0]));
    let pit = pit
        .trigger(Entity::new("trigger_hurt").with("damage", 1000), cuboid([200, 0, -256], [660, 384, -200]));
    let posts = [[300, 100], [420, 150], [540, 100]];
    let scene =
        posts.into_iter().fold(pit, |scene, [x, y]| scene.block(cuboid([x, y, -256], [x + 4, y + 4, 0])));
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        assert!(generated.has_route(SPAWN, [960, 128, 0]));
    });
}

#[test]
fn low_gravity_lasts_beyond_its_trigger() {
    let gravity = |factor: f32| Entity::new("trigger_gravity").with("gravity", factor);
    let across = |x: i32| cuboid([x, 0, 0], [x + 16, 256, 448]);
    let light = ledge(100).trigger(gravity(0.2), across(128));
    in_every_pose(&light, &game("hl2dm"), |generated| {
        assert!(generated.has_route_where(SPAWN, [640, 128, 100], |link| !link.technique.needs_modifiers));
    });
    assert_takes(&light.trigger(gravity(1.0), across(256)), "hl2dm", [640, 128, 100], None);
    let aside = ledge(100).trigger(gravity(0.2), cuboid([128, 0, 0], [192, 64, 96]));
    assert_takes(&aside, "hl2dm", [640, 128, 100], Some(Skill::FetchModifiers));
}
