//! Spawns, things, ladders, teleports, ways out and teams, with or without a goal.

use waysmith_check::Verdict::{NoGoal, Unsolvable};
use waysmith_map::testing::{Scene, courtyard, cuboid};
use waysmith_map::{Contents, Entity};

use crate::support::*;

const DEATHMATCH: &str = "game = 'hl2dm'";
const CSS: &str = "game = 'css'";

fn arena() -> Scene {
    hall(1024, 512).point("info_player_deathmatch", SPAWN).point("info_player_deathmatch", [900, 400, 1])
}

fn spawn(name: &str) -> Entity {
    named("info_player_deathmatch", name)
}

#[test]
fn a_deathmatch_map_with_every_kind_of_move_has_no_goal_and_no_finding() {
    assert!(check_with(&courtyard(), DEATHMATCH).is(NoGoal, &[]).0.findings.is_empty());
}

#[test]
fn a_spawn_in_solid_is_an_error_and_a_tight_one_a_warning() {
    let pillar = arena().block(cuboid([400, 200, 0], [528, 328, 448]));
    let at = |place| check_with(&pillar.clone().entity(spawn("bad"), place), DEATHMATCH);
    at([464, 264, 1]).is(NoGoal, &["spawn-in-solid"]).says("`bad`").is_near([464, 264, 1], 0.0);
    at([394, 264, 1]).is(NoGoal, &["?spawn-in-solid"]);
    at([386, 264, -4]).is(NoGoal, &[]);
}

#[test]
fn a_spawn_is_an_error_over_a_hazard_and_fine_over_a_floor_or_a_teleport() {
    let shaft = cuboid([400, 200, -600], [528, 328, 0]);
    let over = |scene: Scene| check_with(&scene.entity(spawn("high"), [464, 264, 300]), DEATHMATCH);
    over(arena()).is(NoGoal, &[]);
    over(arena().carve(shaft).trigger(hurt(), cuboid([400, 200, -600], [528, 328, -500])))
        .is(NoGoal, &["spawn-over-hazard"]);
    let back = Entity::new("trigger_teleport").with("target", "safe");
    let caught = arena()
        .carve(shaft)
        .trigger(back, cuboid([400, 200, -600], [528, 328, -200]))
        .entity(named("info_target", "safe"), [200, 400, 1]);
    over(caught).is(NoGoal, &[]);
}

#[test]
fn a_map_whose_only_spawn_is_bad_or_missing_gets_findings_and_a_verdict() {
    let buried = walled().block(cuboid([0, 0, 0], [200, 384, 448]));
    check(&buried).is(Unsolvable, &["spawn-in-solid"]);
    let named_start = walled().carve(DOORWAY).entity(named("info_target", "start"), [200, 200, -200]);
    check_with(&named_start, "starts = ['start']").is(Unsolvable, &["spawn-in-solid"]);
    check(&Scene::default().room(cuboid([0, 0, 0], [256, 256, 256]))).is(NoGoal, &["no-spawn"]);
}

#[test]
fn spawns_that_meet_no_others_are_one_finding() {
    let cell =
        arena().point("info_player_deathmatch", [500, 400, 1]).room(cuboid([0, 600, 0], [256, 856, 128]));
    let checked =
        check_with(&cell.entity(spawn("a"), [64, 700, 1]).entity(spawn("b"), [160, 700, 1]), DEATHMATCH);
    assert_eq!(checked.is(NoGoal, &["spawn-cut-off"]).says("the other 3 spawns").first().entities.len(), 2);
}

#[test]
fn teams_may_stay_apart_if_they_can_shoot_at_each_other() {
    let teams = |contents| {
        let sides = hall(1024, 512)
            .point("info_player_terrorist", [64, 64, 1])
            .point("info_player_counterterrorist", [900, 64, 1]);
        check_with(&sides.brush(cuboid([500, 0, 0], [516, 512, 448]), contents), CSS)
    };
    teams(Contents::PLAYER_CLIP).is(NoGoal, &[]);
    teams(Contents::SOLID).is(NoGoal, &["?spawn-cut-off"]);
}

#[test]
fn spawn_rooms_may_drop_into_an_arena_but_not_into_a_pit() {
    let balconies = arena().carve(cuboid([200, 0, -128], [800, 512, 0]));
    check_with(&balconies, DEATHMATCH).is(NoGoal, &[]);
    check_with(&balconies.carve(cuboid([400, 200, -256], [528, 328, -128])), DEATHMATCH)
        .is(NoGoal, &["pit"])
        .is_near([464, 264, -256], 80.0);
    check_with(&arena().carve(cuboid([400, 200, -128], [528, 328, 0])), DEATHMATCH).is(NoGoal, &["pit"]);
}

#[test]
fn all_that_one_ledge_cuts_off_is_one_finding() {
    let shelf = hall(1024, 512).block(cuboid([700, 0, 0], [1024, 512, 100]));
    let stocked =
        [40, 200, 400].into_iter().fold(shelf, |scene, y| scene.point("weapon_smg1", [900, y, 108]));
    let checked = check(&stocked.point("item_battery", [300, 300, 8]));
    checked.is(NoGoal, &["?pickup-unreachable"]).says("the ledge is 100 high").is_near([900, 40, 108], 0.0);
    assert_eq!(checked.first().entities.len(), 3);
}

#[test]
fn a_pickup_that_a_jump_touches_is_in_reach() {
    let rack = |height: i32| {
        check(
            &hall(512, 512)
                .block(cuboid([300, 0, height - 4], [340, 8, height]))
                .point("weapon_smg1", [320, 4, height + 2]),
        )
    };
    rack(110).is(NoGoal, &[]);
    rack(200).is(NoGoal, &["?pickup-unreachable"]);
}

#[test]
fn an_objective_out_of_reach_is_an_error_and_a_button_a_warning() {
    let shelf =
        hall(1024, 512).point("info_player_terrorist", SPAWN).block(cuboid([700, 0, 0], [1024, 512, 100]));
    let site = shelf
        .clone()
        .brush_entity(Entity::new("func_bomb_target"), cuboid([900, 100, 100], [1000, 200, 164]));
    check_with(&site, CSS).is(NoGoal, &["objective-unreachable"]).says("the ledge is 100 high");
    let high = shelf
        .entity(named("light", "lamp"), [64, 64, 300])
        .brush_entity(button("switch", "lamp,Toggle"), cuboid([200, 0, 300], [216, 2, 316]));
    check_with(&high, CSS)
        .is(NoGoal, &["?button-unreachable"])
        .says("it is 300 from the nearest place to stand");
}

#[test]
fn a_ladder_that_begins_too_high_or_ends_too_low_or_is_blocked_is_reported() {
    let tower =
        || hall(640, 256).block(cuboid([400, 0, 0], [640, 256, 300])).point("weapon_awp", [560, 128, 308]);
    let ladder = |scene: Scene, bottom: i32, top: i32| {
        check_with(
            &scene.brush(cuboid([398, 112, bottom], [400, 144, top]), Contents::LADDER | Contents::GRATE),
            CSS,
        )
    };
    ladder(tower(), 0, 300).is(NoGoal, &[]);
    ladder(tower(), 160, 300).is(NoGoal, &["?broken-ladder"]).says("cannot be mounted");
    ladder(tower(), 0, 180).is(NoGoal, &["?broken-ladder"]).says("cannot be left");
    let clipped = tower().brush(cuboid([370, 100, 0], [390, 156, 448]), Contents::PLAYER_CLIP);
    ladder(clipped, 0, 300).is(NoGoal, &["?broken-ladder"]).says("no room");
    let line = tower().entity_ladder([380, 128, 2], [380, 128, 150], &[[340, 128, 1]]);
    assert_eq!(check(&line).is(NoGoal, &["?broken-ladder"]).first().entities[0].class, "func_useableladder");
}

#[test]
fn a_teleport_into_solid_is_an_error_but_a_cage_of_the_players_size_is_none() {
    let to = |scene: Scene, place| {
        let teleport = Entity::new("trigger_teleport").with("target", "end");
        check_with(
            &scene
                .trigger(teleport, cuboid([300, 0, 0], [364, 64, 96]))
                .entity(named("info_target", "end"), place),
            DEATHMATCH,
        )
    };
    let pillar = arena().block(cuboid([400, 200, 0], [528, 328, 448]));
    to(pillar.clone(), [464, 264, 1]).is(NoGoal, &["teleport-into-solid"]).is_near([464, 264, 1], 0.0);
    to(pillar.clone(), [600, 264, 1]).is(NoGoal, &[]);
    to(pillar.carve(cuboid([448, 248, 0], [480, 280, 128])), [464, 264, 4]).is(NoGoal, &[]);
}

#[test]
fn one_opening_into_the_void_is_one_finding_unless_something_kills_there() {
    let open = || arena().carve(cuboid([1024, 0, 0], [1040, 512, 200]));
    let checked = check_with(&open(), DEATHMATCH);
    assert!(checked.is(NoGoal, &["out-of-map"]).says("into the void").first().position.x > 1000.0);
    check_with(&open().trigger(hurt(), cuboid([1040, -200, -400], [1400, 712, -300])), DEATHMATCH)
        .is(NoGoal, &[]);
    check_with(&open().brush(cuboid([1024, 0, 0], [1040, 512, 200]), Contents::PLAYER_CLIP), DEATHMATCH)
        .is(NoGoal, &[]);
    let hatch = open()
        .brush_entity(door("wall"), cuboid([1024, 0, 0], [1040, 512, 200]))
        .brush_entity(button("go", "wall,Open"), panel(32));
    check_with(&hatch, DEATHMATCH).is(NoGoal, &["?out-of-map"]);
}

#[test]
fn a_way_out_behind_a_prop_of_unknown_shape_is_in_doubt() {
    let open = || hall(3072, 256).carve(cuboid([3072, 0, 0], [3088, 256, 200]));
    check(&open()).is(NoGoal, &["out-of-map"]);
    check(&open().prop("models/missing.mdl", [1500, 128, 0], 0.0)).is(NoGoal, &["?out-of-map"]);
}

#[test]
fn with_no_route_to_the_goal_any_prop_of_unknown_shape_may_fence_a_way_out_off() {
    let open = hall(4096, 256)
        .carve(cuboid([-16, 0, 0], [0, 256, 200]))
        .block(cuboid([3800, 0, 0], [3832, 256, 448]));
    let open = with_exit(open, [4000, 128, 0]);
    let severity = |scene: &Scene| {
        check(scene).0.findings.iter().find(|it| it.code == waysmith_check::Rule::OutOfMap).unwrap().severity
    };
    assert_eq!(severity(&open), waysmith_check::Severity::Error);
    assert_eq!(
        severity(&open.prop("models/missing.mdl", [2000, 128, 0], 0.0)),
        waysmith_check::Severity::Warning
    );
}

#[test]
fn a_hole_in_the_terrain_leads_out_of_the_map() {
    let shell =
        Scene::default().room(cuboid([0, 0, -200], [768, 512, 300])).point("info_player_start", SPAWN);
    check(&shell.terrain(cuboid([0, 0, 0], [704, 512, 0]), 2, |_| 0.0))
        .is(NoGoal, &["out-of-map"])
        .says("under the terrain");
}

#[test]
fn a_team_that_is_much_further_from_the_objectives_is_reported() {
    let site_at = |x: i32| {
        let sides = hall(3000, 256)
            .point("info_player_terrorist", [64, 64, 1])
            .point("info_player_counterterrorist", [2900, 64, 1]);
        check_with(
            &sides.brush_entity(Entity::new("func_bomb_target"), cuboid([x, 100, 0], [x + 64, 164, 64])),
            CSS,
        )
    };
    site_at(1600).is(NoGoal, &[]);
    site_at(2500).is(NoGoal, &["?uneven-teams"]).is_near([64, 64, 0], 8.0);
    // Three times as far is usual for attackers, and not for one of two teams that want the same point.
    site_at(2150).is(NoGoal, &[]);
    let spawn = |team: u8| Entity::new("info_player_teamspawn").with("TeamNum", team);
    let area = Entity::new("trigger_capture_area").with("area_cap_point", "hill");
    let hill = hall(3000, 256)
        .entity(spawn(2), [64, 64, 1])
        .entity(spawn(3), [2900, 64, 1])
        .entity(Entity::new("team_control_point").with("targetname", "hill"), [2182, 132, 1])
        .trigger(area, cuboid([2150, 100, 0], [2214, 164, 64]));
    check_with(&hill, "game = 'tf2'").is(NoGoal, &["?uneven-teams"]);
}
