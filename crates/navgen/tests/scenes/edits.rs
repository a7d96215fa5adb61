//! The edits of `MAP.toml`: what each does, and what is reported when one fails.

use glam::{Vec3, vec3};
use waysmith_level::{Aim, EditFailure, Level, Link, LinkKind, MapConfig, Need, Place, Routes, Tag};
use waysmith_map::Entity;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_sim::replay;

use crate::support::{BEYOND, DOORWAY, GeneratedLevel, SPAWN, SceneMap, button, door, game, hall, two_rooms};

/// Generates a scene with some edits, and asserts that exactly the links that are not forced can be replayed.
pub fn edited(scene: &Scene, edits: &[&str]) -> GeneratedLevel {
    let mut built = SceneMap::new(scene, &game("hl2dm"));
    let tables = Vec::from_iter(edits.iter().map(|edit| format!("{{ {edit} }}")));
    built.config = MapConfig::from_toml(&format!("edits = [{}]", tables.join(", "))).unwrap();
    let (level, map_world) = (built.generate().unwrap(), built.map_world());
    assert_eq!(Level::from_json(&level.to_json()).as_ref().ok(), Some(&level));
    assert_eq!(level.edits.len(), edits.len());
    for link in &level.links {
        assert_eq!(replay(&map_world, &level, link), !link.forced, "{link:?}");
    }
    GeneratedLevel::in_scene_coordinates(level)
}

pub fn failures(generated: &GeneratedLevel) -> Vec<Option<EditFailure>> {
    generated.level.edits.iter().map(|edit| edit.misfit).collect()
}

fn has_waypoint_at(generated: &GeneratedLevel, place: Vec3) -> bool {
    generated.positions().any(|at| at.distance(place) < 1.5)
}

fn link_between(generated: &GeneratedLevel, from: Vec3, to: Vec3) -> Option<&Link> {
    generated.level.links.iter().find(|link| {
        let (start, end) = generated.level.ends(link);
        start.distance(from) < 24.0 && end.distance(to) < 24.0
    })
}

fn is_strongly_connected(generated: &GeneratedLevel) -> bool {
    Routes::new(&generated.level).components(|_| true).len() == 1
}

pub fn ledge(height: i32) -> Scene {
    hall(784, 384).block(cuboid([400, 0, 0], [784, 384, height]))
}

#[test]
fn a_waypoint_is_added_below_the_eyes_and_changes_nothing_else() {
    let (before, place) = (edited(&hall(784, 384), &[]), vec3(760.0, 20.0, 0.0));
    let after = edited(&hall(784, 384), &["do = 'add', at = 'setpos 760 20 64.03;setang 10 90 0'"]);
    assert_eq!(failures(&after), [None]);
    assert!(
        !has_waypoint_at(&before, place) && has_waypoint_at(&after, place) && is_strongly_connected(&after)
    );
    assert!(before.positions().all(|at| has_waypoint_at(&after, at)));
    assert_eq!(after.level.waypoints.len(), before.level.waypoints.len() + 1);
}

#[test]
fn any_one_waypoint_can_be_removed_or_moved_and_the_rest_stay_joined() {
    let scene = hall(512, 384);
    let before = edited(&scene, &[]);
    for at in before.positions() {
        let (from, to) = (at.to_array(), at.move_towards(vec3(256.0, 0.0, at.z), 20.0));
        let removed = edited(&scene, &[&format!("do = 'remove', at = {from:?}")]);
        let moved = edited(&scene, &[&format!("do = 'move', from = {from:?}, to = {:?}", to.to_array())]);
        for generated in [&removed, &moved] {
            assert_eq!(failures(generated), [None], "{at}");
            assert!(!has_waypoint_at(generated, at) && is_strongly_connected(generated), "{at}");
            assert!(generated.level.waypoints.iter().any(|it| it.is_spawn()));
        }
        assert!(has_waypoint_at(&moved, to));
    }
}

#[test]
fn a_link_is_proved_with_the_move_that_it_takes() {
    let (below, above) = (vec3(340.0, 40.0, 0.0), vec3(440.0, 40.0, 48.0));
    let link = "do = 'link', from = [340, 40, 0], to = [440, 40, 48]";
    let generated = edited(&ledge(48), &[&format!("{link}, both_ways = true, flashlight = true")]);
    let [up, down] = [[below, above], [above, below]].map(|[a, b]| link_between(&generated, a, b).unwrap());
    assert_eq!((up.kind, down.kind, up.flashlight), (LinkKind::CrouchJump, LinkKind::Drop, true));
    assert_eq!(
        failures(&edited(&ledge(48), &[&format!("{link}, kind = 'walk'")])),
        [Some(EditFailure::Unproved)]
    );
}

#[test]
fn a_link_that_fails_leaves_no_trace_unless_it_is_forced() {
    let link = "do = 'link', from = [340, 340, 0], to = [440, 340, 0]";
    let [plain, failed] = [&[][..], &[link]].map(|edits| edited(&two_rooms(), edits));
    assert_eq!(failures(&failed), [Some(EditFailure::Unproved)]);
    assert_eq!((&failed.level.waypoints, &failed.level.links), (&plain.level.waypoints, &plain.level.links));
    let forced = edited(&two_rooms(), &[&format!("{link}, force = true")]);
    assert_eq!(failures(&forced), [Some(EditFailure::Forced)]);
    assert!(link_between(&forced, vec3(340.0, 340.0, 0.0), vec3(440.0, 340.0, 0.0)).unwrap().forced);
}

#[test]
fn a_link_through_a_door_needs_it_open() {
    let scene = two_rooms().brush_entity(door("gate"), DOORWAY);
    let scene = scene.brush_entity(button("gate,Open,,0,-1"), cuboid([100, 0, 48], [116, 4, 64]));
    let generated = edited(&scene, &["do = 'link', from = [200, 128, 0], to = [600, 128, 0]"]);
    let link = link_between(&generated, vec3(200.0, 128.0, 0.0), vec3(600.0, 128.0, 0.0)).unwrap();
    assert!(matches!(link.needs[..], [Need::Door { door: 0, .. }]), "{link:?}");
    assert_ne!(generated.area_at(SPAWN), generated.area_at(BEYOND));
}

#[test]
fn what_was_unlinked_is_not_linked_again_by_a_later_edit() {
    let before = edited(&hall(784, 384), &[]);
    let (from, to) = before.level.ends(before.level.links.last().unwrap());
    let [a, b, aside] = [from, to, from + Vec3::Y * 8.0].map(|at| at.to_array());
    let edits = [
        format!("do = 'unlink', from = {a:?}, to = {b:?}"),
        format!("do = 'move', from = {a:?}, to = {aside:?}"),
    ];
    let after = edited(&hall(784, 384), &[&edits[0], &edits[1], &edits[0]]);
    assert_eq!(failures(&after), [None, None, Some(EditFailure::NoLink)]);
    assert!(link_between(&after, from, to).is_none() && link_between(&after, to, from).is_some());
}

#[test]
fn tags_are_added_aimed_and_removed() {
    let scene = hall(784, 384).point("item_healthkit", [700, 60, 4]);
    let generated = edited(
        &scene,
        &[
            "do = 'tag', at = [300, 350, 0], tag = 'sniper', aim = [5, 45]",
            "do = 'tag', at = [300, 350, 0], tag = 'sniper', target = [600, 350, 64.03]",
            "do = 'untag', at = [700, 60, 0], tag = 'health'",
            "do = 'untag', at = [700, 60, 0], tag = 'health'",
        ],
    );
    assert_eq!(failures(&generated), [None, None, None, Some(EditFailure::NoTag)]);
    let tags = &generated.level.waypoint(generated.at([300, 350, 0]).unwrap()).tags;
    assert!(
        matches!(tags[..], [Tag::Sniper { aim: Aim([pitch, yaw]) }] if pitch.abs() + yaw.abs() < 5.0),
        "{tags:?}"
    );
    assert!(generated.tagged(|tag| matches!(tag, Tag::Health { .. })).is_empty());
}

#[test]
fn a_button_tag_is_proved_from_its_waypoint() {
    let switch = button("gate,Open,,0,-1").with("targetname", "switch");
    let scene = two_rooms()
        .brush_entity(door("gate"), DOORWAY)
        .brush_entity(switch, cuboid([200, 0, 48], [216, 4, 64]));
    let tag = |at: &str| format!("do = 'tag', at = {at}, tag = 'button', target = 'switch'");
    let generated = edited(&scene, &[&tag("[245, 20, 0]"), &tag("[200, 340, 0]")]);
    assert_eq!(failures(&generated), [None, Some(EditFailure::OutOfReach)]);
    assert!(generated.level.buttons[0].waypoints.contains(&generated.at([245, 20, 0]).unwrap()));
}

#[test]
fn routes_go_around_a_keep_out_region() {
    let region = cuboid([300, 0, -1], [500, 250, 72]);
    let pools = [cuboid([300, 0, 0], [500, 50, 8]), cuboid([300, 200, 0], [500, 250, 8])];
    let named = || Entity::new("trigger_multiple").with("targetname", "pool");
    let scene = pools.into_iter().fold(hall(784, 384), |scene, pool| scene.trigger(named(), pool));
    assert!(edited(&scene, &[]).has_waypoint_in(region));
    for edit in ["do = 'keep-out', at = [300, 0, 0], to = [500, 250, 0]", "do = 'keep-out', at = 'Pool'"] {
        let generated = edited(&scene, &[edit]);
        assert_eq!(failures(&generated), [None]);
        assert!(generated.links_through(region).is_empty() && generated.has_route(SPAWN, BEYOND));
        assert!(
            generated
                .level
                .floor
                .iter()
                .all(|it| it.nearest([400.0, 125.0].into()).distance(vec3(400.0, 125.0, 0.0)) > 90.0)
        );
    }
}

#[test]
fn seeded_floor_gets_waypoints_and_a_forced_link_leads_there() {
    let link = "do = 'link', from = [340, 40, 0], to = [440, 40, 150], kind = 'jump', force = true";
    assert_eq!(failures(&edited(&ledge(150), &[link])), [Some(EditFailure::Unreached)]);
    let seeded = edited(&ledge(150), &["do = 'seed', at = [600, 200, 200]"]);
    assert!(seeded.has_route([640, 128, 150], SPAWN) && !seeded.has_route(SPAWN, [640, 128, 150]));
    assert!(
        edited(&ledge(150), &[link, "do = 'seed', at = [600, 200, 200]"]).has_route(SPAWN, [640, 128, 150])
    );
}

#[test]
fn a_marked_box_opens_a_climb_and_an_unmarked_one_does_not() {
    let chair = Entity::new("prop_physics").with("targetname", "chair").with("model", "models/unknown.mdl");
    let scene = ledge(80).entity(chair, [200, 300, 20]);
    let (mark, top) = ("do = 'box', at = 'chair', size = [40, 40, 40]", [640, 128, 80]);
    assert!(!edited(&scene, &[]).has_route(SPAWN, top) && edited(&scene, &[mark]).has_route(SPAWN, top));
    assert!(!edited(&scene, &[mark, "do = 'no-box', at = [205, 300, 30]"]).has_route(SPAWN, top));
    assert_eq!(failures(&edited(&scene, &["do = 'box', at = 'chair'"])), [Some(EditFailure::NoShape)]);
}

#[test]
fn every_edit_that_fails_is_reported_and_does_nothing() {
    let plain = edited(&two_rooms(), &[]);
    let [first, last] =
        [plain.positions().nth(3), plain.positions().last()].map(|at| Place::Position(at.unwrap()));
    let cases = [
        ("do = 'add', at = 'nobody'", EditFailure::NoEntity),
        ("do = 'keep-out', at = [0, 0, 0], to = 'nobody'", EditFailure::NoEntity),
        ("do = 'add', at = [5000, 0, 0]", EditFailure::NoFloor),
        (&format!("do = 'move', from = '{first}', to = '{last}'"), EditFailure::Occupied),
        ("do = 'keep-out', at = [64, 128, 0]", EditFailure::Needed),
        ("do = 'keep-out', at = [5000, 0, 0]", EditFailure::Remote),
        ("do = 'box', at = [64, 128, 0]", EditFailure::NoObject),
        (
            "do = 'link', from = [340, 340, 0], to = [440, 340, 0], force = true, door = [0, 0, 0]",
            EditFailure::NoDoor,
        ),
    ];
    for (edit, failure) in cases {
        let generated = edited(&two_rooms(), &[edit]);
        assert_eq!(failures(&generated), [Some(failure)], "{edit}");
        assert_eq!(
            (&generated.level.waypoints, &generated.level.links),
            (&plain.level.waypoints, &plain.level.links)
        );
    }
}

#[test]
fn a_climb_is_proved_again_when_its_end_is_moved() {
    let chair = Entity::new("prop_physics").with("targetname", "chair").with("model", "models/unknown.mdl");
    let (scene, mark) =
        (ledge(80).entity(chair, [200, 300, 20]), "do = 'box', at = 'chair', size = [40, 40, 40]");
    let before = edited(&scene, &[mark]);
    let top = before.level.ends(before.links_of(LinkKind::Climb)[0]).1;
    let edit =
        format!("do = 'move', from = {:?}, to = {:?}", top.to_array(), (top + Vec3::X * 4.0).to_array());
    assert_eq!(
        edited(&scene, &[mark, &edit]).links_of(LinkKind::Climb).len(),
        before.links_of(LinkKind::Climb).len()
    );
}
