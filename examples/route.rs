//! Prints the route from a level's first spawn to its furthest weapon.
//!
//!     cargo run --example route -- fixtures/courtyard.bsp

use std::error::Error;

use waysmith_api::{Loader, Routes, Tag};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("give a map or a level file")?;
    let level = Loader::default().open(path)?.into_level()?;

    let routes = Routes::new(&level);
    let spawn = routes.ids().find(|id| level.waypoint(*id).is_spawn()).ok_or("the level has no spawn")?;
    let route = routes
        .ids()
        .filter(|id| level.waypoint(*id).tags.iter().any(|tag| matches!(tag, Tag::Weapon { .. })))
        .filter_map(|weapon| routes.shortest_route(spawn, weapon, |_| true))
        .max_by(|a, b| a.length.total_cmp(&b.length))
        .ok_or("no weapon can be reached")?;

    for link in &route.links {
        println!("{:<12} to {:.0}", link.kind.name(), level.waypoint(link.to).position);
    }
    println!("{:.0} units", route.length);
    Ok(())
}
