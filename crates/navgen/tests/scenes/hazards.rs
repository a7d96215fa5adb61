//! Gaps, lethal floors and the routes around them.

use waysmith_level::LinkKind::{CrouchJump, Jump, Walk};
use waysmith_map::Entity;
use waysmith_map::testing::{Scene, cuboid};

use crate::support::{SPAWN, game, hall, hall_with_cellar, in_every_pose};

const FAR_SIDE: [i32; 3] = [1000, 128, 0];

fn hurt(damage: i32) -> Entity {
    Entity::new("trigger_hurt").with("damage", damage)
}

fn gap(width: i32) -> Scene {
    let pit = cuboid([400, 0, -256], [400 + width, 256, 0]);
    hall_with_cellar(1088, 256)
        .carve(pit)
        .trigger(hurt(1000), cuboid([400, 0, -256], [400 + width, 256, -128]))
}

#[test]
fn a_gap_of_64_is_jumped_each_way_and_never_walked() {
    for id in ["hl2", "hl2dm", "css", "tf2"] {
        in_every_pose(&gap(64), &game(id), |generated| {
            for (from, to) in [(SPAWN, FAR_SIDE), (FAR_SIDE, SPAWN)] {
                assert!(generated.has_route_by(from, to, &[Walk, Jump]));
            }
            let across = generated.links_through(cuboid([431, 0, -1], [433, 256, 1]));
            assert!(across.iter().all(|link| link.kind == Jump), "{across:?}");
            assert!(generated.positions().all(|at| at.z > -1.0));
        });
    }
}

#[test]
fn a_gap_of_400_is_not_crossed() {
    in_every_pose(&gap(400), &game("hl2dm"), |generated| {
        assert!(generated.positions().all(|at| at.x < 416.0 && at.z > -1.0))
    });
}

#[test]
fn a_wide_gap_takes_a_run_up_and_a_wider_one_a_sprint() {
    in_every_pose(&gap(140), &game("hl2dm"), |generated| {
        assert!(generated.has_route_where(SPAWN, FAR_SIDE, |link| !link.technique.sprint));
        assert!(generated.links_of(CrouchJump).iter().all(|link| link.technique.jump_at > Some(0.0)));
    });
    in_every_pose(&gap(200), &game("hl2dm"), |generated| {
        assert!(
            generated.has_route(SPAWN, FAR_SIDE)
                && !generated.has_route_where(SPAWN, FAR_SIDE, |link| !link.technique.sprint)
        );
    });
}

#[test]
fn a_narrow_beam_and_a_narrow_ledge_lead_over_a_pit() {
    let beam = gap(400).block(cuboid([400, 123, -8], [800, 127, 0]));
    let ledge = gap(400).block(cuboid([400, 0, -8], [800, 6, 0]));
    for scene in [beam, ledge] {
        in_every_pose(&scene, &game("hl2dm"), |generated| {
            assert!(generated.has_route_by(SPAWN, FAR_SIDE, &[Walk]))
        });
    }
}

#[test]
fn nothing_touches_a_lethal_floor_and_the_route_around_it_is_found() {
    let scene = hall(1088, 768).trigger(hurt(1000), cuboid([344, 0, 0], [744, 600, 8]));
    let touching = cuboid([328, -16, -1], [760, 616, 8]);
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        assert!(generated.has_route_by(SPAWN, FAR_SIDE, &[Walk]));
        assert!(!generated.has_waypoint_in(touching) && generated.links_through(touching).is_empty());
    });
    let walled_off = scene.block(cuboid([500, 600, 0], [516, 768, 448]));
    in_every_pose(&walled_off, &game("hl2dm"), |generated| assert!(generated.at(FAR_SIDE).is_none()));
}

#[test]
fn a_mild_hazard_is_crossed_only_if_it_must_be() {
    let strip = |width: i32| hall(1088, 768).trigger(hurt(10), cuboid([344, 0, 0], [744, width, 8]));
    in_every_pose(&strip(768), &game("hl2dm"), |generated| {
        assert!(
            generated.has_route(SPAWN, FAR_SIDE)
                && !generated.has_route_where(SPAWN, FAR_SIDE, |link| link.damage == 0)
        );
    });
    in_every_pose(&strip(400), &game("hl2dm"), |generated| {
        assert!(generated.has_route_where(SPAWN, FAR_SIDE, |link| link.damage == 0));
    });
}

#[test]
fn a_trigger_that_spares_players_is_no_hazard() {
    let only_crates =
        Entity::new("filter_activator_class").with("targetname", "crates").with("filterclass", "prop_*");
    let floor = cuboid([344, 0, 0], [744, 256, 8]);
    let scenes = [
        hall(1088, 256).trigger(hurt(1000).with("StartDisabled", 1), floor),
        hall(1088, 256).trigger(hurt(-10), floor),
        hall(1088, 256).brush_entity(hurt(1000).with("spawnflags", 2), floor),
        hall(1088, 256)
            .trigger(hurt(1000).with("filtername", "crates"), floor)
            .entity(only_crates, [0, 0, 0]),
    ];
    for scene in scenes {
        in_every_pose(&scene, &game("hl2dm"), |generated| {
            assert!(generated.has_route_where(SPAWN, FAR_SIDE, |link| link.damage == 0))
        });
    }
}
