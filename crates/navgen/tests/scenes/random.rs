//! Invariants of every level, tested on seeded random scenes of blocks, ramps and water.

use fastrand::Rng;
use glam::Vec3;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use waysmith_level::{Tag, WaypointId};
use waysmith_map::Contents;
use waysmith_map::testing::{Scene, cuboid};
use waysmith_sim::replay;

use crate::support::{SceneMap, game, try_generate};

fn random_clutter(rng: &mut Rng) -> Scene {
    let mut scene =
        Scene::default().room(cuboid([0, 0, 0], [1024, 1024, 512])).point("info_player_start", [40, 40, 400]);
    for _ in 0..24 {
        let min = [rng.i32(80..900), rng.i32(80..900), if rng.u8(..4) == 0 { rng.i32(30..160) } else { 0 }];
        let bounds =
            cuboid(min, [min[0] + rng.i32(4..240), min[1] + rng.i32(4..240), min[2] + rng.i32(4..140)]);
        scene = match rng.u8(..8) {
            0 => scene.brush(bounds, Contents::WATER),
            1 | 2 => {
                scene.ramp(bounds, [Vec3::X, Vec3::Y, -Vec3::X, -Vec3::Y][rng.usize(..4)], Contents::SOLID)
            }
            _ => scene.block(bounds),
        };
    }
    scene.moved([0.0, 0.0, 17.0, 45.0][rng.usize(..4)], Vec3::ZERO)
}

#[test]
fn every_waypoint_fits_and_is_reached_every_link_replays_and_every_area_is_connected() {
    for seed in 0..24 {
        let profile = game(["hl2dm", "css", "tf2", "hl2"][seed as usize % 4]);
        let built = SceneMap::new(&random_clutter(&mut Rng::with_seed(seed)), &profile);
        let (level, map_world) = (built.generate().unwrap(), built.map_world());
        for (waypoint, id) in level.waypoints.iter().zip((0..).map(WaypointId)) {
            assert!(
                map_world.world().fits(profile.body.hull(waypoint.has(&Tag::Crouch)), waypoint.position),
                "seed {seed}: {waypoint:?}"
            );
            assert!(
                waypoint.is_spawn() || level.links.iter().any(|link| link.to == id),
                "seed {seed}: {waypoint:?}"
            );
            assert!(
                level.links.iter().filter(|link| link.from == id).count() <= 8,
                "seed {seed}: {waypoint:?}"
            );
        }
        for link in &level.links {
            assert!(replay(&map_world, &level, link), "seed {seed}: {link:?}");
        }
        let area = |id: WaypointId| level.waypoint(id).area;
        let inner = level.links.iter().filter(|link| area(link.from) == area(link.to));
        let mut graph = DiGraph::<(), ()>::from_edges(inner.map(|link| (link.from.0, link.to.0)));
        while graph.node_count() < level.waypoints.len() {
            graph.add_node(());
        }
        assert_eq!(kosaraju_scc(&graph).len(), level.areas.len(), "seed {seed}");
    }
}

#[test]
fn the_level_is_the_same_at_any_thread_count() {
    let scene = waysmith_map::testing::courtyard();
    let [one, many] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| try_generate(&scene, &game("hl2dm")).unwrap().to_json())
    });
    assert!(one == many);
}
