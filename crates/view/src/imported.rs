//! Another program's graph, to be drawn with the level.

use glam::Vec3;
use waysmith_bots::ProblemLink;
use waysmith_check::Finding;
use waysmith_level::{Area, EdgeMove, GameMode, Level, Link, LinkKind, Waypoint, WaypointGraph, WaypointId};

pub struct ImportedGraph {
    /// The file's name.
    pub name: String,
    pub outline: WaypointGraph,
    /// The rectangles of a mesh, each by its corners, anticlockwise.
    pub areas: Vec<[Vec3; 4]>,
    /// What its audit found.
    pub findings: Vec<Finding>,
    /// Where its simulated bots stick.
    pub snags: Vec<ProblemLink>,
}

/// Replaces the level's waypoints and links by the graph's. The result is fit only to be drawn.
pub fn with_graph(level: Level, graph: &WaypointGraph) -> Level {
    let area = |feet: Vec3| {
        let nearest = level.waypoints.iter().min_by_key(|it| it.position.distance_squared(feet).to_bits());
        nearest.map_or(0, |it| it.area)
    };
    let waypoints =
        graph.nodes.iter().map(|it| Waypoint { position: it.feet, area: area(it.feet), tags: Vec::new() });
    let links = graph.edges.iter().map(|edge| {
        let [from, to] = edge.ends.map(|end| WaypointId(end as u32));
        Link::plain(from, to, kind_of(&edge.motion))
    });
    let waypoints: Vec<Waypoint> = waypoints.collect();
    // The spots and lanes are at the level's waypoints, which are gone.
    let mode = GameMode { spots: Vec::new(), lanes: Vec::new(), lockers: Vec::new(), ..level.mode };
    let areas = if level.areas.is_empty() { vec![Area { name: String::new() }] } else { level.areas };
    Level { waypoints, links: links.collect(), areas, mode, ..level }
}

pub fn kind_of(motion: &EdgeMove) -> LinkKind {
    match motion {
        EdgeMove { climbs_ladder: true, .. } => LinkKind::Ladder,
        EdgeMove { rides_lift: true, .. } => LinkKind::Lift,
        EdgeMove { climbs_box: true, .. } => LinkKind::Climb,
        EdgeMove { jump_at: Some(_), .. } => LinkKind::Jump,
        EdgeMove { crouches: true, .. } => LinkKind::Crouch,
        EdgeMove { is_off_mesh: true, .. } => LinkKind::Teleport,
        _ => LinkKind::Walk,
    }
}
