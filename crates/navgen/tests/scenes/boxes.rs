//! Boxes: what lifts them, and which walls they help with.

use waysmith_level::LinkKind::{Climb, Drop, Walk};
use waysmith_level::{Activation, Lifter, Need, Tag};
use waysmith_map::Entity;
use waysmith_map::testing::{Scene, cuboid};

use crate::support::{SPAWN, door, game, hall, in_every_pose, try_generate, two_rooms};

fn ledge(height: i32) -> Scene {
    hall(768, 384).block(cuboid([512, 0, 0], [768, 384, height]))
}

fn with_box(scene: Scene, entity: Entity, height: i32) -> Scene {
    scene.brush_entity(entity.with("material", 1), cuboid([200, 280, 0], [240, 320, height]))
}

fn crate_of(mass_scale: f32) -> Entity {
    Entity::new("func_physbox").with("massScale", mass_scale)
}

#[test]
fn a_box_is_a_step_up_a_wall_and_the_way_back_is_a_drop() {
    in_every_pose(&with_box(ledge(80), crate_of(1.0), 40), &game("hl2"), |generated| {
        let (level, top) = (&generated.level, [680, 192, 80]);
        assert!(
            generated.has_route_by(SPAWN, top, &[Walk, Climb])
                && generated.has_route_by(top, SPAWN, &[Walk, Drop])
        );
        assert!(!generated.has_route_where(SPAWN, top, |link| link.needs.is_empty()));
        for link in generated.links_of(Climb) {
            assert!(matches!(link.needs.as_slice(), [Need::Box { boxes, .. }] if *boxes == [0]), "{link:?}");
        }
        let loose = &level.boxes[0];
        assert!(loose.size.to_array() == [40.0; 3] && loose.assumed_mass && !loose.assumed_size);
        assert!(level.waypoint(loose.waypoint.unwrap()).has(&Tag::Box { index: 0 }));
        assert!(level.areas.len() == 2 && generated.area_at(SPAWN) != generated.area_at(top));
    });
}

#[test]
fn a_box_that_is_too_low_or_too_heavy_is_no_step() {
    let frozen = crate_of(1.0).with("spawnflags", 0x8000);
    for (height, entity, box_height) in
        [(80, crate_of(1.0), 16), (120, crate_of(1.0), 40), (80, crate_of(3.0), 40), (80, frozen, 40)]
    {
        in_every_pose(&with_box(ledge(height), entity, box_height), &game("hl2"), |generated| {
            assert!(generated.at([680, 192, height]).is_none() && generated.links_of(Climb).is_empty());
        });
    }
}

#[test]
fn the_gravity_gun_lifts_what_hands_do_not() {
    for (mass_scale, lifter) in [(1.0, Some(Lifter::Hands)), (3.0, Some(Lifter::GravityGun)), (20.0, None)] {
        let scene = with_box(ledge(80), crate_of(mass_scale), 40).point("weapon_physcannon", [128, 64, 8]);
        let level = try_generate(&scene, &game("hl2")).unwrap();
        assert_eq!(level.boxes[0].lifted_by, lifter);
        assert_eq!(level.links.iter().any(|link| link.kind == Climb), lifter.is_some());
    }
}

#[test]
fn a_stock_crate_without_its_model_has_an_assumed_size() {
    let prop = Entity::new("prop_physics").with("model", "models/props_junk/Wood_Crate001a.mdl");
    let level = try_generate(&ledge(80).entity(prop, [220, 300, 20]), &game("hl2")).unwrap();
    assert!(level.boxes[0].assumed_size && level.links.iter().any(|link| link.kind == Climb));
}

#[test]
fn a_plate_opens_its_door_until_the_box_is_taken_off() {
    let plate = Entity::new("trigger_multiple")
        .with("spawnflags", 8)
        .with("OnStartTouch", "gate,Open,,0,-1")
        .with("OnEndTouch", "gate,Close,,0,-1");
    let scene = with_box(two_rooms(), crate_of(1.0), 40)
        .brush_entity(door("gate"), cuboid([388, 96, 0], [396, 160, 112]))
        .brush_entity(plate, cuboid([100, 20, 0], [164, 84, 8]));
    let level = try_generate(&scene, &game("hl2")).unwrap();
    let plate = &level.triggers[0];
    assert!(plate.by == [Activation::Box] && !plate.waypoints.is_empty());
    assert_eq!(plate.effects.iter().map(|effect| effect.on_leaving).collect::<Vec<_>>(), [false, true]);
}
