//! The followers on small maps: on generated packs, and on graphs that are drawn to show one habit each.

use glam::IVec3;
use waysmith_bots::{Trips, TripsReport, playtest, tried_pack};
use waysmith_game::Profile;
use waysmith_level::{EdgeMove, GraphEdge, GraphNode, Level, MapConfig, WaypointGraph};
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Entity, PropModels};
use waysmith_navgen::{GenerateInput, generate};
use waysmith_packs::nav::Layout;
use waysmith_packs::{Pack, PackTarget, convert, export};
use waysmith_sim::MapWorld;

const GAMES: u32 = 100;
const ALL_TARGETS: [PackTarget; 4] =
    [PackTarget::Botrix, PackTarget::Rcbot2, PackTarget::Nav(Layout::Plain), PackTarget::NavBot];

fn in_map<T>(scene: &Scene, game: &str, job: impl FnOnce(&Level, &MapWorld) -> T) -> T {
    let (map, profile) = (&scene.to_map().unwrap(), &Profile::named(game).unwrap());
    let (models, config) = (&PropModels::default(), &MapConfig::default());
    let input = GenerateInput { name: "scene", map, map_fingerprint: 0, models, profile, config };
    job(&generate(input, &mut |_| {}).unwrap(), &input.map_world().unwrap())
}

/// Trips from the spawns, along the pack that is exported for the scene.
fn play(scene: &Scene, game: &str, target: PackTarget) -> TripsReport {
    in_map(scene, game, |level, map_world| {
        let pack = tried_pack(level, target, map_world).unwrap().pack;
        playtest(&pack, level, map_world, &Trips::from_spawns(level, map_world), GAMES, 1)
    })
}

/// Trips between the nodes of a graph.
fn follow(scene: &Scene, target: PackTarget, graph: &WaypointGraph) -> TripsReport {
    in_map(scene, "hl2dm", |level, map_world| {
        let export = convert(graph.clone(), level, target, map_world.world(), |_| Vec::new()).unwrap();
        playtest(
            &Pack::read(&export.bytes).unwrap(),
            level,
            map_world,
            &Trips::within(graph, level, map_world),
            GAMES,
            1,
        )
    })
}

/// A graph in which each place is linked to the next, both ways.
fn chain(places: &[[i32; 3]], motion: EdgeMove) -> WaypointGraph {
    let stations = places.iter().zip(0..).map(|(feet, id)| GraphNode {
        id,
        feet: IVec3::from(*feet).as_vec3(),
        ..GraphNode::default()
    });
    let legs =
        (1..places.len()).flat_map(|id| [[id - 1, id], [id, id - 1]]).map(|ends| GraphEdge { ends, motion });
    WaypointGraph { nodes: stations.collect(), edges: legs.collect() }
}

fn hall() -> Scene {
    let shell = Scene::default().room(cuboid([0, 0, -300], [800, 400, 448]));
    shell.block(cuboid([0, 0, -300], [800, 400, 0])).point("info_player_start", [64, 200, 1])
}

fn with_doorway(entity: Entity) -> Scene {
    let leaf = cuboid([392, 160, 0], [400, 240, 112]);
    hall().block(cuboid([392, 0, 0], [400, 400, 448])).carve(leaf).brush_entity(entity, leaf)
}

fn door(flags: u32) -> Entity {
    Entity::new("func_door").with("targetname", "gate").with("movedir", "-90 0 0").with("spawnflags", flags)
}

fn button() -> Entity {
    Entity::new("func_button").with("spawnflags", 1025).with("wait", 1).with("OnPressed", "gate,Open,,0,-1")
}

fn lava() -> Entity {
    Entity::new("trigger_hurt").with("damage", 1000)
}

#[test]
fn a_walk_takes_as_long_as_the_games_speed_says_and_rcbot2_stops_short() {
    let walk = chain(&[[100, 200, 0], [340, 200, 0]], EdgeMove::default());
    let [botrix, rcbot2] =
        [PackTarget::Botrix, PackTarget::Rcbot2].map(|target| follow(&hall(), target, &walk));
    assert_eq!([botrix.smooth, rcbot2.smooth], [GAMES; 2]);
    assert!(
        (1.3..=1.5).contains(&botrix.mean_seconds) && rcbot2.mean_seconds == 1.1,
        "{botrix:?} {rcbot2:?}"
    );
}

#[test]
fn bots_steer_straight_so_they_stick_at_a_wall_and_say_where() {
    let scene = hall().block(cuboid([200, 0, 0], [216, 400, 448]));
    let stuck =
        follow(&scene, PackTarget::Botrix, &chain(&[[100, 200, 0], [340, 200, 0]], EdgeMove::default()));
    assert_eq!((stuck.finished, stuck.unfinished.stuck, stuck.fit), (0, GAMES, false));
    assert!(stuck.snags.iter().any(|link| link.waypoints == [0, 1] && link.position.x == 184.0));
}

#[test]
fn a_stop_hangs_at_a_waypoint_that_is_not_at_eye_height() {
    for (height, is_finished) in [(0, true), (20, false)] {
        let places = [100, 200, 300].map(|x| [x, 200, height]);
        let played = follow(
            &hall(),
            PackTarget::Botrix,
            &chain(&places, EdgeMove { stops_first: true, ..EdgeMove::default() }),
        );
        assert_eq!(played.finished == GAMES, is_finished, "{played:?}");
    }
}

#[test]
fn a_jump_is_made_when_its_timer_says() {
    let scene = hall()
        .carve(cuboid([190, 0, -300], [260, 400, 0]))
        .trigger(lava(), cuboid([190, 0, -300], [260, 400, -200]));
    let died = [0.4, 0.9].map(|at| {
        let graph =
            chain(&[[120, 200, 0], [330, 200, 0]], EdgeMove { jump_at: Some(at), ..EdgeMove::default() });
        follow(&scene, PackTarget::Botrix, &graph).unfinished.died
    });
    assert!(died[0] < GAMES / 4 && died[1] == GAMES, "{died:?}");
}

#[test]
fn all_bots_get_over_a_gap_and_up_a_ledge_and_none_dies() {
    let scene = hall()
        .carve(cuboid([320, 0, -300], [400, 400, 0]))
        .block(cuboid([600, 0, 0], [800, 400, 40]))
        .trigger(lava(), cuboid([320, 0, -300], [400, 400, -200]));
    for (game, target) in itertools::iproduct!(["hl2dm", "tf2"], ALL_TARGETS) {
        let played = play(&scene, game, target);
        assert!(played.finished == GAMES && played.mean_seconds > 1.0, "{game}: {played:?}");
    }
}

#[test]
fn botrix_is_led_over_the_edge_of_a_steep_drop() {
    let tower = Scene::default()
        .room(cuboid([0, 0, 0], [800, 400, 1000]))
        .block(cuboid([0, 0, 0], [200, 400, 700]))
        .point("info_player_deathmatch", [64, 200, 701])
        .point("item_battery", [700, 200, 8]);
    assert_eq!(play(&tower, "hl2dm", PackTarget::Botrix).finished, GAMES);
}

#[test]
fn waypoint_bots_and_navbot_take_a_teleport_and_a_lift_that_starts_at_a_touch() {
    let terrace = hall().block(cuboid([500, 0, 0], [800, 400, 160])).point("item_battery", [700, 200, 168]);
    let teleport = terrace
        .clone()
        .trigger(
            Entity::new("trigger_teleport").with("spawnflags", 1).with("target", "top"),
            cuboid([200, 300, 0], [264, 364, 96]),
        )
        .entity(Entity::new("info_teleport_destination").with("targetname", "top"), [600, 100, 170]);
    let lift = terrace
        .brush_entity(door(1024).with("lip", -152).with("wait", 3), cuboid([372, 0, -8], [500, 128, 2]));
    for (scene, target) in
        itertools::iproduct!([&teleport, &lift], [PackTarget::Botrix, PackTarget::Rcbot2, PackTarget::NavBot])
    {
        let played = play(scene, "hl2dm", target);
        assert_eq!(played.finished, GAMES, "{played:?}");
    }
}

#[test]
fn botrix_opens_doors_by_hand_by_touch_and_by_a_near_button_and_breaks_panes() {
    let [west, east] = [388, 400].map(|x| cuboid([x, 244, 48], [x + 4, 260, 64]));
    let worked = with_doorway(door(0)).brush_entity(button(), west).brush_entity(button(), east);
    let pane = Entity::new("func_breakable").with("health", 5);
    for (index, scene) in [with_doorway(door(256 | 32)), with_doorway(door(1024)), worked, with_doorway(pane)]
        .into_iter()
        .enumerate()
    {
        let played = play(&scene.point("item_battery", [700, 200, 8]), "hl2dm", PackTarget::Botrix);
        assert_eq!(played.finished, GAMES, "{index}: {played:?}");
    }
}

#[test]
fn only_navbot_goes_to_a_far_button_and_what_the_others_leave_out_counts_against_them() {
    let scene = with_doorway(door(0).with("wait", -1))
        .brush_entity(button(), cuboid([0, 300, 48], [4, 316, 64]))
        .brush_entity(button(), cuboid([796, 300, 48], [800, 316, 64]))
        .point("item_battery", [200, 100, 8])
        .point("item_battery", [700, 100, 8]);
    for target in ALL_TARGETS {
        let (played, goes) = (play(&scene, "hl2dm", target), target == PackTarget::NavBot);
        assert_eq!(
            (played.reach.unwrap().pickups, played.fit),
            (Some(if goes { 1.0 } else { 0.5 }), goes),
            "{target:?}"
        );
        assert_eq!((played.finished, played.finished == GAMES), (played.routed, goes));
    }
    assert_eq!(
        play(&scene.carve(cuboid([392, 0, 0], [400, 64, 112])), "hl2dm", PackTarget::Botrix).smooth,
        GAMES
    );
}

#[test]
fn a_link_on_which_bots_die_is_mended_or_dropped() {
    let gaps = [[200, 310], [374, 480]].map(|[from, to]| cuboid([from, 0, -300], [to, 400, 0]));
    let scene =
        gaps.into_iter().fold(hall(), Scene::carve).trigger(lava(), cuboid([200, 0, -300], [480, 400, -200]));
    in_map(&scene.point("item_battery", [700, 200, 8]), "hl2dm", |level, map_world| {
        let untried = Pack::read(&export(level, PackTarget::Rcbot2).unwrap().bytes).unwrap();
        let tried = tried_pack(level, PackTarget::Rcbot2, map_world).unwrap();
        let trips = Trips::from_spawns(level, map_world);
        let died = [&untried, &tried.pack]
            .map(|pack| playtest(pack, level, map_world, &trips, GAMES, 1).unfinished.died);
        assert!(
            died[0] > 0 && died[1] == 0 && tried.report.mended_links + tried.report.dropped_links > 0,
            "{died:?}"
        );
    });
}

#[test]
fn rcbot2_attacks_a_point_only_if_its_waypoint_has_an_area_number() {
    let scene = hall()
        .entity(Entity::new("info_player_teamspawn").with("TeamNum", 2), [64, 64, 1])
        .entity(Entity::new("info_player_teamspawn").with("TeamNum", 3), [736, 64, 1])
        .entity(Entity::new("team_control_point").with("targetname", "hill"), [400, 200, 0])
        .trigger(
            Entity::new("trigger_capture_area").with("area_cap_point", "hill"),
            cuboid([300, 100, 0], [500, 300, 128]),
        );
    in_map(&scene, "tf2", |level, map_world| {
        let Pack::Rcw(mut file) = tried_pack(level, PackTarget::Rcbot2, map_world).unwrap().pack else {
            panic!()
        };
        let trips = Trips::from_spawns(level, map_world);
        assert!(playtest(&Pack::Rcw(file.clone()), level, map_world, &trips, GAMES, 1).fit);
        for waypoint in &mut file.waypoints {
            waypoint.area = 0;
        }
        let played = playtest(&Pack::Rcw(file), level, map_world, &trips, GAMES, 1);
        assert!(
            played.finished == 0
                && played
                    .unfit_because
                    .concat()
                    .contains("red and blu bots do not get to control point `hill`")
        );
    });
}

#[test]
fn navbot_presses_a_button_that_is_beside_its_door_or_that_unlocks_it() {
    let unlock = Entity::new("func_button").with("spawnflags", 1025).with("OnPressed", "gate,Unlock,,0,-1");
    for (door, button) in [(door(0), button()), (door(256 | 2048), unlock)] {
        let keys = [388, 400].map(|x| cuboid([x, 260, 48], [x + 4, 276, 64]));
        let scene =
            keys.into_iter().fold(with_doorway(door), |scene, key| scene.brush_entity(button.clone(), key));
        let played = play(&scene.point("item_battery", [700, 200, 8]), "hl2dm", PackTarget::NavBot);
        assert_eq!(played.finished, GAMES, "{played:?}");
    }
}

#[test]
fn a_map_is_unfit_if_enemies_never_meet_a_team_has_no_spawn_or_a_hostage_cannot_be_brought_out() {
    let police = hall().point("info_player_counterterrorist", [64, 64, 1]);
    let both = police.clone().point("info_player_terrorist", [736, 64, 1]);
    let site =
        |scene: Scene| scene.trigger(Entity::new("func_bomb_target"), cuboid([500, 200, 0], [700, 380, 96]));
    let pit =
        both.clone().carve(cuboid([400, 200, -150], [800, 400, 0])).point("hostage_entity", [700, 300, -149]);
    for (scene, reason) in [
        (both.clone().block(cuboid([392, 0, 0], [400, 400, 448])), "cut off at 2 of 2"),
        (site(police), "only one team has spawns"),
        (pit, "no route leads there from what they fetch"),
    ] {
        let reasons = play(&scene, "css", PackTarget::NavBot).unfit_because;
        assert!(reasons.concat().contains(reason), "{reasons:?}");
    }
    assert!(play(&site(both), "css", PackTarget::Nav(Layout::CounterStrike)).fit);
}

#[test]
fn a_point_behind_a_wall_that_a_bomb_opens_is_reached() {
    let target =
        Entity::new("dod_bomb_target").with("bombing_team", 2).with("OnBombExploded", "wall,Kill,,0,-1");
    let scene = with_doorway(Entity::new("func_brush").with("targetname", "wall"))
        .point("info_player_allies", [64, 64, 1])
        .point("info_player_axis", [736, 64, 1])
        .entity(target, [360, 200, 8])
        .entity(Entity::new("dod_control_point").with("targetname", "far"), [600, 300, 0])
        .trigger(
            Entity::new("dod_capture_area").with("area_cap_point", "far"),
            cuboid([500, 200, 0], [700, 380, 96]),
        );
    for target in [PackTarget::Rcbot2, PackTarget::NavBot] {
        let played = play(&scene, "dods", target);
        assert!(played.reach.as_ref().unwrap().missed_objectives.is_empty(), "{played:?}");
    }
}
