//! Prints the route from the first spawn to the furthest weapon, using nothing but a level file's JSON.
//!
//!     cargo run --example route -- courtyard.level.json

use std::error::Error;

use petgraph::algo::astar;
use petgraph::graphmap::DiGraphMap;
use serde::Deserialize;

#[derive(Deserialize)]
struct Level {
    waypoints: Vec<Waypoint>,
    links: Vec<Link>,
}

#[derive(Deserialize)]
struct Waypoint {
    position: [f32; 3],
    tags: Vec<Tag>,
}

#[derive(Deserialize)]
struct Tag {
    kind: String,
}

#[derive(Deserialize)]
struct Link {
    from: usize,
    to: usize,
    kind: String,
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("give a level file")?;
    let level: Level = serde_json::from_slice(&std::fs::read(path)?)?;
    let graph: DiGraphMap<usize, &Link> = level.links.iter().map(|link| (link.from, link.to, link)).collect();
    let position = |id: usize| glam::Vec3::from(level.waypoints[id].position);
    let tagged = |kind: &'static str| {
        graph
            .nodes()
            .filter(|id| level.waypoints[*id].tags.iter().any(|tag| tag.kind == kind))
            .collect::<Vec<_>>()
    };

    let spawn = *tagged("spawn").first().ok_or("the level has no spawn")?;
    let route_to = |goal| {
        astar(&graph, spawn, |id| id == goal, |(from, to, _)| position(from).distance(position(to)), |_| 0.0)
    };
    let routes = tagged("weapon").into_iter().filter_map(route_to);
    let (length, route) = routes.max_by(|a, b| a.0.total_cmp(&b.0)).ok_or("no weapon can be reached")?;
    for step in route.windows(2) {
        println!("{:<12} to {:.0}", graph[(step[0], step[1])].kind, position(step[1]));
    }
    println!("{length:.0} units");
    Ok(())
}
