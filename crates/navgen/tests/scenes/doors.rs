//! Doors, and the other dynamic entities that open and close a route.

use waysmith_level::LinkKind::Walk;
use waysmith_level::{Activation, DeviceInput, DeviceState, DoorRole, Level, Need, SkipReason, Tag};
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Bounds, Entity};

use crate::support::{
    BEYOND, DOORWAY, GeneratedLevel, SPAWN, button, door, game, hall_with_cellar, in_every_pose, two_rooms,
};

const FAR_BUTTON: Bounds = cuboid([0, 300, 48], [4, 316, 64]);
const LEAF: Bounds = cuboid([388, 96, 0], [396, 160, 112]);

fn needs_open() -> [Need; 1] {
    [Need::Door { door: 0, states: vec![DeviceState::Open] }]
}

/// Asserts that the two rooms are joined in both directions if these needs are met, and in neither otherwise.
fn assert_route_needs(generated: &GeneratedLevel, needs: &[Need]) {
    for (from, to) in [(SPAWN, BEYOND), (BEYOND, SPAWN)] {
        let is_met = |needed: &[Need]| needed.is_empty() || needed == needs;
        assert!(
            generated.has_route_where(from, to, |link| link.kind == Walk && is_met(&link.needs)),
            "{needs:?}"
        );
        assert!(!generated.has_route_where(from, to, |link| link.needs.is_empty()));
    }
}

fn assert_divides_areas(level: &Level) {
    let [a, b] = level.doors[0].sides.unwrap().map(|side| level.waypoint(side));
    assert!((a.position.x < 384.0) != (b.position.x < 384.0) && a.area != b.area, "{a:?} {b:?}");
    assert_eq!((level.areas.len(), level.doors[0].role), (2, Some(DoorRole::Passage)));
}

#[test]
fn a_door_is_tagged_with_the_far_button_whose_output_opens_it() {
    let relay = Entity::new("logic_relay").with("targetname", "relay").with("OnTrigger", "gate,Open,,0.5,-1");
    let scene = two_rooms()
        .brush_entity(door("gate"), LEAF)
        .brush_entity(button("lamp,Toggle,,0,-1"), cuboid([380, 180, 48], [384, 196, 64]))
        .brush_entity(button("relay,Trigger,,0,-1"), FAR_BUTTON)
        .entity(relay, [100, 100, 8]);
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        let level = &generated.level;
        assert_route_needs(generated, &needs_open());
        assert_divides_areas(level);
        assert!(level.doors[0].buttons == [1] && level.buttons[0].effects.is_empty());
        let effect = &level.buttons[1].effects[0];
        assert_eq!((effect.door, effect.input, effect.delay), (Some(0), DeviceInput::Open, 0.5));

        let spot = level.waypoint(level.buttons[1].waypoints[0]);
        let aims_at_it = |tag: &Tag| matches!(tag, Tag::Button { button: 1, aim, .. } if generated.looks_at(spot.position, *aim, FAR_BUTTON));
        assert!(spot.tags.iter().any(aims_at_it) && spot.position.distance(FAR_BUTTON.centre()) < 100.0);
    });
}

#[test]
fn a_locked_door_is_passable_only_if_something_unlocks_it() {
    let locked = two_rooms().brush_entity(door("gate").with("spawnflags", 256 | 2048), LEAF);
    let with_key = locked.clone().brush_entity(button("gate,Unlock,,0,-1"), FAR_BUTTON);
    in_every_pose(&with_key, &game("hl2dm"), |generated| {
        let (level, door) = (&generated.level, &generated.level.doors[0]);
        assert_route_needs(generated, &needs_open());
        assert!(door.locked && door.by == [Activation::Use] && door.buttons == [0]);
        assert_eq!(level.buttons[0].effects[0].input, DeviceInput::Unlock);
        let uses = |tag: &Tag| matches!(tag, Tag::Trigger { by: Activation::Use, .. });
        assert!(door.sides.unwrap().iter().all(|side| level.waypoint(*side).tags.iter().any(uses)));
    });
    in_every_pose(&locked, &game("hl2dm"), |generated| {
        assert!(generated.at(BEYOND).is_none());
        assert_eq!(generated.level.doors[0].untagged, Some(SkipReason::StaysLocked));
    });
}

#[test]
fn a_button_behind_its_door_is_not_pressed_through_the_thinnest_wall() {
    let scene = two_rooms()
        .carve(cuboid([384, 170, 0], [399, 300, 128]))
        .brush_entity(door("gate"), LEAF)
        .brush_entity(button("gate,Open,,0,-1"), cuboid([400, 200, 48], [404, 216, 64]));
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        let spots = generated.tagged(|tag| matches!(tag, Tag::Button { .. }));
        assert!(!spots.is_empty() && spots.iter().all(|spot| spot.x > 400.0), "{spots:?}");
    });
}

#[test]
fn every_class_of_door_is_a_passage_between_two_areas() {
    let hinged = Entity::new("func_door_rotating").with("origin", "392 96 56").with("distance", 90);
    let linear = Entity::new("func_movelinear").with("movedir", "0 90 0").with("movedistance", 64);
    let prop = Entity::new("prop_door_rotating").with("model", "models/lost.mdl").with("returndelay", -1);
    let scenes = [
        two_rooms().brush_entity(door("gate").with("spawnflags", 1024), LEAF),
        two_rooms().brush_entity(hinged.with("spawnflags", 256), cuboid([390, 96, 0], [394, 160, 112])),
        (two_rooms().brush_entity(linear.with("targetname", "gate"), LEAF))
            .brush_entity(button("gate,Open,,0,-1"), FAR_BUTTON),
        two_rooms().block(cuboid([384, 144, 0], [400, 160, 112])).entity(prop, [392, 97, 54]),
    ];
    for (index, scene) in scenes.iter().enumerate() {
        in_every_pose(scene, &game("hl2dm"), |generated| {
            assert!(
                generated.has_route_by(SPAWN, BEYOND, &[Walk])
                    && generated.has_route_by(BEYOND, SPAWN, &[Walk]),
                "{index}"
            );
            let is_open_anyway = |need: &Need| generated.level.is_met_at_start(need);
            assert!(!generated.has_route_where(SPAWN, BEYOND, |link| link.needs.iter().all(is_open_anyway)));
            assert_divides_areas(&generated.level);
            assert_eq!(generated.level.doors[0].assumed_size, index == 3);
        });
    }
}

#[test]
fn a_door_that_starts_open_and_shuts_behind_is_named_by_its_links() {
    let trap = Entity::new("trigger_once").with("OnTrigger", "gate,Close,,0,-1");
    let scene = two_rooms()
        .brush_entity(door("gate").with("spawnpos", 1), LEAF)
        .trigger(trap, cuboid([560, 0, 0], [592, 384, 128]));
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        let level = &generated.level;
        assert_route_needs(generated, &needs_open());
        assert!(level.is_met_at_start(&needs_open()[0]) && level.doors[0].triggers == [0]);
        assert!(level.triggers[0].once && level.triggers[0].untagged.is_none());
        assert!(!generated.has_route_where(SPAWN, [740, 128, 0], |link| link.touches.is_empty()));
    });
}

#[test]
fn a_breakable_pane_must_be_broken_and_an_unbreakable_one_is_a_wall() {
    let pane = |health| two_rooms().brush_entity(Entity::new("func_breakable").with("health", health), LEAF);
    in_every_pose(&pane(10), &game("hl2dm"), |generated| {
        assert_route_needs(generated, &[Need::Break { device: waysmith_level::DeviceId(0) }]);
    });
    in_every_pose(&pane(0), &game("hl2dm"), |generated| assert!(generated.at(BEYOND).is_none()));
}

fn needs_device(generated: &GeneratedLevel, state: DeviceState) -> [Need; 1] {
    [Need::Device { device: generated.level.buttons[0].effects[0].device, states: vec![state] }]
}

#[test]
fn a_wall_or_a_hazard_that_is_switched_must_be_off() {
    let wall = Entity::new("func_brush").with("targetname", "bar");
    let fire = Entity::new("trigger_hurt").with("targetname", "bar").with("damage", 5000);
    let scenes = [two_rooms().brush_entity(wall, LEAF), two_rooms().trigger(fire, DOORWAY)];
    for scene in scenes.map(|scene| scene.brush_entity(button("bar,Disable,,0,-1"), FAR_BUTTON)) {
        in_every_pose(&scene, &game("hl2dm"), |generated| {
            assert_route_needs(generated, &needs_device(generated, DeviceState::Off));
            assert_ne!(generated.area_at(SPAWN), generated.area_at(BEYOND));
        });
    }
}

#[test]
fn a_bridge_must_be_extended() {
    let pit = cuboid([160, 0, -256], [560, 384, 0]);
    let chasm: Scene = hall_with_cellar(784, 384)
        .carve(pit)
        .trigger(Entity::new("trigger_hurt").with("damage", 5000), cuboid([160, 0, -256], [560, 384, -64]))
        .brush_entity(button("bridge,Open,,0,-1"), FAR_BUTTON);
    let slides = door("bridge").with("movedir", "0 0 0");
    in_every_pose(
        &chasm.brush_entity(slides, cuboid([-240, 64, -16], [160, 192, -8])),
        &game("hl2dm"),
        |generated| {
            assert_route_needs(generated, &needs_open());
            assert_eq!(generated.level.doors[0].role, Some(DoorRole::Obstacle));
            assert_ne!(generated.area_at(SPAWN), generated.area_at(BEYOND));
        },
    );
}

#[test]
fn a_spawn_rooms_barrier_lets_only_its_team_through() {
    let room = Entity::new("func_respawnroom").with("targetname", "home").with("TeamNum", 2);
    let barrier = Entity::new("func_respawnroomvisualizer").with("respawnroomname", "home");
    let scene = two_rooms()
        .entity(Entity::new("info_player_teamspawn").with("TeamNum", 2), SPAWN)
        .brush_entity(room, cuboid([0, 0, 0], [384, 384, 128]))
        .brush_entity(barrier, LEAF);
    in_every_pose(&scene, &game("tf2"), |generated| {
        assert_route_needs(generated, &[Need::Team { team: 2 }]);
        assert_eq!(generated.area_at(SPAWN), "area-red-spawn");
    });
}

#[test]
fn a_teleport_that_starts_disabled_must_be_on() {
    let teleport = Entity::new("trigger_teleport").with("targetname", "port").with("StartDisabled", 1);
    let scene = two_rooms()
        .block(DOORWAY)
        .trigger(teleport.with("target", "there"), cuboid([300, 0, 0], [384, 84, 96]))
        .entity(Entity::new("info_target").with("targetname", "there"), BEYOND)
        .brush_entity(button("port,Enable,,0,-1"), FAR_BUTTON);
    in_every_pose(&scene, &game("hl2dm"), |generated| {
        let on = needs_device(generated, DeviceState::On);
        assert!(generated.has_route_where(SPAWN, BEYOND, |link| link.needs.is_empty() || link.needs == on));
        assert!(!generated.has_route_where(SPAWN, BEYOND, |link| link.needs.is_empty()));
    });
}

#[test]
fn a_trapdoor_leads_to_what_is_under_it() {
    let (hatch, cellar) = (cuboid([304, 96, -8], [352, 144, 0]), [330, 130, -128]);
    let scene = hall_with_cellar(784, 384)
        .carve(cuboid([200, 0, -128], [500, 384, -8]))
        .carve(hatch)
        .brush_entity(door("hatch").with("movedir", "0 0 0"), hatch)
        .brush_entity(button("hatch,Open,,0,-1"), FAR_BUTTON);
    let teleport = Entity::new("trigger_teleport").with("target", "vault");
    let with_teleport = (scene.clone().trigger(teleport, cuboid([200, 0, -128], [500, 384, -40])))
        .room(cuboid([1200, 0, 0], [1600, 256, 128]))
        .entity(Entity::new("info_target").with("targetname", "vault"), [1400, 128, 1]);
    for (scene, beyond) in [(scene, cellar), (with_teleport, [1400, 128, 0])] {
        in_every_pose(&scene, &game("hl2dm"), |generated| {
            assert!(
                generated.has_route_where(SPAWN, beyond, |link| link.needs.is_empty()
                    || link.needs == needs_open())
            );
            assert!(!generated.has_route_where(SPAWN, beyond, |link| link.needs.is_empty()));
            assert_eq!(generated.level.doors[0].role, Some(DoorRole::Passage));
        });
    }
}

#[test]
fn a_door_that_only_carries_a_prop_says_if_the_model_is_missing() {
    let bars = Entity::new("prop_dynamic").with("model", "models/bars.mdl").with("solid", 6);
    let carrier = two_rooms().brush_entity(door("gate").with("spawnflags", 8), LEAF);
    let carrier = carrier.brush_entity(button("gate,Open,,0,-1"), FAR_BUTTON);
    let with_prop = carrier.clone().entity(bars.with("parentname", "gate"), [392, 128, 0]);
    let whole = with_prop.clone().packed_model("models/bars.mdl", &[cuboid([-2, -32, 0], [2, 32, 110])]);
    for (scene, reason) in
        [(carrier, Some(SkipReason::NotSolid)), (with_prop, Some(SkipReason::MissingModel)), (whole, None)]
    {
        in_every_pose(&scene, &game("hl2dm"), |generated| {
            assert_eq!(generated.level.doors[0].untagged, reason)
        });
    }
}
