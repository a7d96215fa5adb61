//! Packs for RCBot2.

use glam::vec3;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use waysmith_level::{Level, Link, LinkKind, NodeFlag, Tag, Waypoint, WaypointId};
use waysmith_map::testing::cuboid;
use waysmith_packs::PackTarget;

use crate::support::{level_of, reloaded, two_rooms};

#[test]
fn waypoints_are_32_above_the_feet_with_their_flags_and_a_jump_is_marked_where_it_takes_off() {
    let scene =
        two_rooms().block(cuboid([600, 0, 0], [784, 384, 48])).point("item_healthkit", [700, 200, 56]);
    let level = level_of(&scene, "hl2dm");
    let pack = reloaded(&level, PackTarget::Rcbot2).0;
    let (bytes, graph) = (pack.to_bytes(), pack.waypoint_graph(&level.player));
    let first = f32::from_le_bytes(bytes[156 + 8..156 + 12].try_into().unwrap());
    assert!(bytes[16..].starts_with(b"Scene\0") && first == level.waypoints[0].position.z + 32.0);
    let health = graph.nodes.iter().find(|it| it.flags.contains(&NodeFlag::Health)).unwrap();
    assert!(health.feet.distance(vec3(700.0, 200.0, 48.0)) < 24.0 && health.radius == 0.0);
    let ends = graph.edges.iter().map(|edge| (edge.ends.map(|end| graph.nodes[end].feet), edge.motion));
    let climbs = Vec::from_iter(ends.filter(|([from, to], _)| to.z > 40.0 && from.z < 40.0));
    assert!(
        !climbs.is_empty()
            && climbs.iter().all(|([from, _], motion)| motion.jump_at.is_some() && from.x > 500.0)
    );
    assert!(graph.nodes.iter().any(|node| node.radius >= 16.0));
}

#[test]
fn a_large_level_is_sparsified_to_2048_and_stays_connected_with_its_pickups() {
    const SIDE: u32 = 60;
    let mut level = Level::default();
    for (id, (y, x)) in (0..).zip(itertools::iproduct!(0..SIDE, 0..SIDE)) {
        let tags = Vec::from_iter((id % 100 == 7).then(|| Tag::Ammo { class: "item_ammo_357".into() }));
        level.waypoints.push(Waypoint { position: vec3(x as f32, y as f32, 0.0) * 96.0, area: 0, tags });
        for other in [(x > 0).then(|| id - 1), (y > 0).then(|| id - SIDE)].into_iter().flatten() {
            level.links.extend(
                [(id, other), (other, id)]
                    .map(|(a, b)| Link::plain(WaypointId(a), WaypointId(b), LinkKind::Walk)),
            );
        }
    }
    let (pack, report) = reloaded(&level, PackTarget::Rcbot2);
    let graph = pack.waypoint_graph(&level.player);
    assert_eq!((graph.nodes.len(), report.sparsified_waypoints), (2048, 3600 - 2048));
    assert_eq!(graph.nodes.iter().filter(|it| it.flags.contains(&NodeFlag::Ammo)).count(), 36);
    let digraph = DiGraph::<(), ()>::from_edges(
        graph.edges.iter().map(|edge| (edge.ends[0] as u32, edge.ends[1] as u32)),
    );
    assert_eq!((digraph.node_count(), kosaraju_scc(&digraph).len()), (2048, 1));
    assert!(
        level
            .waypoints
            .iter()
            .all(|gone| graph.nodes.iter().any(|it| it.feet.distance(gone.position) <= 278.0))
    );
}
