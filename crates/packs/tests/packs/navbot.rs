//! Meshes for NavBot, with what a `.nav` has no field for.

use glam::Vec3;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Contents, Entity};
use waysmith_packs::smnav::{Prerequisite, SmnavFile, elevator_type, move_type};
use waysmith_packs::{Pack, PackTarget};

use crate::game_modes::three_points;
use crate::support::{level_of, reloaded, two_rooms};

fn smnav(scene: &Scene, game: &str) -> SmnavFile {
    let Pack::Smnav(file) = reloaded(&level_of(scene, game), PackTarget::NavBot).0 else { panic!() };
    *file
}

fn terrace(height: i32) -> Scene {
    Scene::default()
        .room(cuboid([0, 0, 0], [784, 384, 448]))
        .block(cuboid([400, 0, 0], [784, 384, height]))
        .point("info_player_deathmatch", [64, 128, 1])
        .point("item_battery", [700, 200, height + 8])
}

fn door() -> Entity {
    Entity::new("func_door").with("targetname", "gate").with("movedir", "-90 0 0").with("spawnflags", 0)
}

fn button() -> Entity {
    Entity::new("func_button").with("spawnflags", 1025).with("wait", 1).with("OnPressed", "gate,Open,,0,-1")
}

#[test]
fn jumps_and_teleports_are_off_mesh_links() {
    let teleport = Entity::new("trigger_teleport").with("spawnflags", 1).with("target", "top");
    let sent = terrace(160)
        .trigger(teleport, cuboid([200, 300, 0], [264, 364, 96]))
        .entity(Entity::new("info_teleport_destination").with("targetname", "top"), [600, 100, 170]);
    for (scene, kind) in [(terrace(48), move_type::JUMP_UP), (sent, move_type::TELEPORT)] {
        let file = smnav(&scene, "hl2dm");
        let mut links = file.areas.iter().flat_map(|area| &area.off_mesh_links.0);
        assert!(links.any(|link| link.kind == kind && link.start[2] < 32.0 && link.end[0] > 380.0), "{kind}");
    }
}

#[test]
fn a_ladder_and_a_lift_have_their_records() {
    let ladder =
        terrace(200).brush(cuboid([398, 160, 0], [400, 192, 200]), Contents::LADDER | Contents::GRATE);
    let file = smnav(&ladder.point("info_player_terrorist", [64, 128, 1]), "css");
    assert!(
        matches!(&file.ladders[..], [it] if it.top[2] - it.bottom[2] == 200.0)
            && file.game_folder() == "cstrike"
    );

    let lift = terrace(160)
        .brush_entity(door().with("lip", -144).with("wait", 4), cuboid([272, 0, 0], [400, 128, 8]))
        .brush_entity(button().with("parentname", "gate"), cuboid([328, 0, 56], [344, 4, 72]));
    let file = smnav(&lift.entity_ladder([382, 300, 1], [382, 300, 170], &[[420, 300, 161]]), "hl2dm");
    let [elevator] = &file.elevators[..] else { panic!() };
    assert_eq!((elevator.kind, elevator.floors.0.len()), (elevator_type::DOOR, 2));
    assert_eq!(elevator.floors.0[0].use_button.target().unwrap().0, "func_button");
}

#[test]
fn a_door_with_a_far_button_gets_a_prerequisite() {
    let keys = [cuboid([0, 300, 48], [4, 316, 64]), cuboid([780, 300, 48], [784, 316, 64])];
    let scene = two_rooms().brush_entity(door(), cuboid([388, 96, 0], [396, 160, 112]));
    let file = smnav(&keys.into_iter().fold(scene, |scene, key| scene.brush_entity(button(), key)), "hl2dm");
    for key in keys {
        let leads_there = |it: &&Prerequisite| it.target.target().unwrap().1.distance(key.centre()) < 8.0;
        let task = file.prerequisites.iter().find(leads_there).unwrap();
        assert!(task.task == Prerequisite::USE && (Vec3::from(task.origin).x < 392.0) == (key.min.x < 392.0));
    }
}

#[test]
fn tactical_spots_are_hint_waypoints_with_a_team_and_an_aim() {
    let file = smnav(&three_points(), "tf2");
    assert!(
        file.waypoints.len() >= 20
            && file.waypoints.iter().all(|it| [2, 3].contains(&it.team) && it.aim_count == 1)
    );
}

#[test]
fn a_locked_door_has_navbots_test_for_an_unlocked_one_inverted() {
    let unlock = Entity::new("func_button").with("spawnflags", 1025).with("OnPressed", "gate,Unlock,,0,-1");
    let scene = two_rooms()
        .brush_entity(door().with("spawnflags", 256 | 2048), cuboid([388, 96, 0], [396, 160, 112]));
    let keys = [cuboid([0, 300, 48], [4, 316, 64]), cuboid([780, 300, 48], [784, 316, 64])];
    let file =
        smnav(&keys.into_iter().fold(scene, |scene, key| scene.brush_entity(unlock.clone(), key)), "hl2dm");
    assert_eq!((file.prerequisites[0].condition.kind, file.prerequisites[0].condition.is_inverted), (4, 1));
}
