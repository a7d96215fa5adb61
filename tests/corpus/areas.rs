//! What holds of every level's areas.

use std::collections::BTreeSet;

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use waysmith_level::{MAX_AREAS, WaypointId};

use crate::support::{level_of, source_maps};

#[test]
#[ignore = "needs the corpus"]
fn areas_are_connected_inside_and_doors_lie_between_them() {
    for level in source_maps().iter().map(|map| level_of(map)) {
        let (map, area) = (&level.map, |id: WaypointId| level.waypoint(id).area);
        let names: BTreeSet<&str> = level.areas.iter().map(|area| area.name.as_str()).collect();
        assert!(names.len() == level.areas.len() && names.len() <= MAX_AREAS, "{map}");

        let inner = level.links.iter().filter(|link| area(link.from) == area(link.to));
        let mut graph = DiGraphMap::<_, ()>::from_edges(inner.map(|link| (link.from, link.to)));
        (0..level.waypoints.len() as u32).for_each(|id| _ = graph.add_node(WaypointId(id)));
        assert_eq!(tarjan_scc(&graph).len(), level.areas.len(), "{map}");

        for door in &level.doors {
            assert!(door.sides.is_none_or(|[a, b]| area(a) != area(b)), "{map}: {door:?}");
        }
    }
}
