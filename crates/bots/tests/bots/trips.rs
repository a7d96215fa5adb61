//! The follower on small maps: on generated packs, and on graphs that are drawn to show one habit each.

use glam::IVec3;
use waysmith_bots::{LoadedPack, Trips, TripsReport, playtest};
use waysmith_game::Profile;
use waysmith_level::{EdgeMove, GraphEdge, GraphNode, MapConfig, WaypointGraph};
use waysmith_map::testing::{Scene, cuboid};
use waysmith_map::{Entity, PropModels};
use waysmith_navgen::{GenerateInput, generate};
use waysmith_packs::way::WayFile;
use waysmith_packs::{ExportReport, Pack, PackTarget, export};

const GAMES: u32 = 100;

/// Runs the follower on `graph`, or on the pack that is generated for the scene.
fn play(scene: &Scene, game: &str, graph: Option<&WaypointGraph>) -> TripsReport {
    let (map, profile) = (&scene.to_map().unwrap(), &Profile::named(game).unwrap());
    let (models, config) = (&PropModels::default(), &MapConfig::default());
    let input = GenerateInput { name: "scene", map, map_fingerprint: 0, models, profile, config };
    let map_world = input.map_world().unwrap();
    let pack = match graph {
        Some(graph) => Pack::Way(WayFile::from_graph(
            graph,
            "scene",
            &map_world.player(),
            false,
            &mut ExportReport::default(),
        )),
        None => {
            Pack::read(&export(&generate(input, &mut |_| {}).unwrap(), PackTarget::Botrix).unwrap().bytes)
                .unwrap()
        }
    };
    let trips = Trips::within(&pack.waypoint_graph(&map_world.player()), &map_world).unwrap();
    playtest(&LoadedPack::of(&pack, map, &map_world), &map_world, &trips, GAMES, 1)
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

#[test]
fn a_walk_takes_as_long_as_the_games_speed_says() {
    let walked = play(&hall(), "hl2dm", Some(&chain(&[[100, 200, 0], [340, 200, 0]], EdgeMove::default())));
    assert_eq!((walked.finished, walked.smooth, walked.mean_seconds), (GAMES, GAMES, 1.3));
}

#[test]
fn bots_steer_straight_so_they_stick_at_a_wall_and_say_where() {
    let scene = hall().block(cuboid([200, 0, 0], [216, 400, 448]));
    let stuck = play(&scene, "hl2dm", Some(&chain(&[[100, 200, 0], [340, 200, 0]], EdgeMove::default())));
    assert_eq!((stuck.finished, stuck.unfinished.stuck), (0, GAMES));
    assert!(stuck.snags.iter().any(|link| link.waypoints == [0, 1] && link.position.x == 184.0));
}

#[test]
fn a_jump_is_made_when_its_timer_says() {
    let lava = Entity::new("trigger_hurt").with("damage", 1000);
    let scene = hall()
        .carve(cuboid([190, 0, -300], [260, 400, 0]))
        .trigger(lava, cuboid([190, 0, -300], [260, 400, -200]));
    for (at, finished, died) in [(0.4, GAMES, 0), (0.9, 0, GAMES)] {
        let graph =
            chain(&[[120, 200, 0], [330, 200, 0]], EdgeMove { jump_at: Some(at), ..EdgeMove::default() });
        let jumped = play(&scene, "hl2dm", Some(&graph));
        assert_eq!((jumped.finished, jumped.unfinished.died), (finished, died), "{at}");
    }
}

#[test]
fn generated_packs_are_followed_over_gaps_and_ledges_in_games_that_accelerate_differently() {
    let scene =
        hall().carve(cuboid([300, 0, -300], [400, 400, 0])).block(cuboid([600, 0, 0], [800, 400, 48]));
    let scene = scene
        .trigger(Entity::new("trigger_hurt").with("damage", 1000), cuboid([300, 0, -300], [400, 400, -200]));
    for game in ["hl2dm", "css", "tf2"] {
        let played = play(&scene, game, None);
        // A trip that begins on a take-off has no run-up.
        assert!(played.finished >= 95 && played.mean_seconds > 1.5, "{game}: {played:?}");
    }
}

#[test]
fn bots_open_doors_by_hand_by_touch_and_by_a_near_button_and_break_panes() {
    let [west, east] = [388, 400].map(|x| cuboid([x, 244, 48], [x + 4, 260, 64]));
    let worked = with_doorway(door(0)).brush_entity(button(), west).brush_entity(button(), east);
    let pane = Entity::new("func_breakable").with("health", 5);
    for (index, scene) in [with_doorway(door(256 | 32)), with_doorway(door(1024)), worked, with_doorway(pane)]
        .iter()
        .enumerate()
    {
        let played = play(scene, "hl2dm", None);
        assert_eq!(played.finished, GAMES, "{index}: {played:?}");
    }
}

#[test]
fn bots_go_to_no_far_button_so_the_pack_leads_round_its_door_if_it_can() {
    let scene = with_doorway(door(0)).brush_entity(button(), cuboid([0, 300, 48], [4, 316, 64]));
    assert!((20..80).contains(&play(&scene, "hl2dm", None).unfinished.stuck));
    assert_eq!(play(&scene.carve(cuboid([392, 0, 0], [400, 64, 112])), "hl2dm", None).smooth, GAMES);
}
