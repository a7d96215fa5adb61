//! Teleports, jump pads and wind.

use waysmith_level::LinkKind::{Push, Teleport, Walk};
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Entity};

use crate::support::{SPAWN, game, hall, hall_with_cellar, in_every_pose};

const VAULT: [i32; 3] = [1400, 128, 0];

fn teleport(scene: Scene, trigger: Bounds, target: &str) -> Scene {
    scene
        .room(cuboid([1200, 0, 0], [1600, 256, 128]))
        .trigger(Entity::new("trigger_teleport").with("target", target), trigger)
        .entity(Entity::new("info_teleport_destination").with("targetname", "Vault"), VAULT)
}

fn push(direction: &str, speed: i32) -> Entity {
    Entity::new("trigger_push").with("pushdir", direction).with("speed", speed)
}

#[test]
fn a_teleport_is_one_link_one_way() {
    let scene = teleport(hall(768, 256), cuboid([720, 96, 0], [768, 160, 96]), "vault");
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        assert!(
            generated.has_route_by(SPAWN, VAULT, &[Walk, Teleport]) && !generated.has_route(VAULT, SPAWN)
        );
        assert_eq!(generated.links_of(Teleport).len(), 1);
        assert!(!generated.has_waypoint_in(cuboid([704, 80, -1], [768, 176, 96])));
    });
}

#[test]
fn a_teleport_is_found_in_a_pit_overhead_and_on_a_pedestal() {
    let scenes = [
        teleport(
            hall_with_cellar(768, 256).carve(cuboid([500, 0, -256], [768, 256, 0])),
            cuboid([500, 0, -256], [768, 256, -200]),
            "vault",
        ),
        teleport(hall(768, 256), cuboid([500, 96, 84], [564, 160, 128]), "vault"),
        teleport(
            hall(768, 256).block(cuboid([500, 96, 0], [564, 160, 40])),
            cuboid([516, 112, 100], [548, 144, 140]),
            "vault",
        ),
    ];
    for scene in scenes {
        in_every_pose(&scene, &game("hl2dm"), |generated| assert!(generated.has_route(SPAWN, VAULT)));
    }
}

#[test]
fn a_teleport_to_nowhere_does_nothing() {
    let scene = teleport(hall(768, 256), cuboid([400, 0, 0], [464, 256, 96]), "typo");
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        assert!(generated.at(VAULT).is_none() && generated.has_route_by(SPAWN, [700, 128, 0], &[Walk]));
    });
}

#[test]
fn a_spawn_inside_a_teleport_starts_at_its_destination() {
    let scene = teleport(hall(256, 256), cuboid([0, 0, 0], [256, 256, 96]), "vault");
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        assert!(
            generated.level.waypoint(generated.at(VAULT).unwrap()).is_spawn()
                && generated.at(SPAWN).is_none()
        );
    });
}

#[test]
fn a_jump_pad_leads_to_the_roof_if_it_is_strong_enough() {
    for (direction, speed, reaches) in
        [("-90 0 0", 2400, true), ("-86 0 0", 3000, true), ("-90 0 0", 900, false)]
    {
        let building = hall(768, 384).block(cuboid([448, 0, 0], [768, 384, 256]));
        let scene = building.trigger(push(direction, speed), cuboid([320, 160, 0], [384, 224, 96]));
        in_every_pose(&scene, &game("hl2dm"), |generated| {
            assert_eq!(
                generated.has_route_by(SPAWN, [660, 192, 256], &[Walk, Push]),
                reaches,
                "{direction} at {speed}"
            );
        });
    }
}

#[test]
fn a_strong_push_is_crossed_one_way_and_a_weak_one_both_ways() {
    for (speed, leads_back) in [(600, false), (40, true)] {
        let scene = hall(1280, 256).trigger(push("0 0 0", speed), cuboid([384, 0, 0], [768, 256, 448]));
        in_every_pose(&scene, &game("hl2dm"), |generated| {
            assert!(generated.has_route(SPAWN, [1200, 128, 0]));
            assert_eq!(generated.has_route([1200, 128, 0], SPAWN), leads_back);
        });
    }
}
