//! The names of places in Counter-Strike. The game knows only those of its own list, and another mixes up the rest.

use glam::Vec3;
use waysmith_level::{Area, Level, ObjectiveKind, TEAMS};

use crate::export::floor_graph::FloorGraph;
use crate::formats::nav::NavArea;

/// How far from a spawn or an objective its name goes, within the level's area.
const PLACE_RADIUS: f32 = 640.0;
const BOMB_SITES: [&str; 3] = ["BombsiteA", "BombsiteB", "BombsiteC"];
/// The other names of the game's list. An area of the level that is called so keeps its name.
const COMMON_PLACES: [&str; 34] = [
    "BackHall",
    "BackRoom",
    "BackWay",
    "BackYard",
    "Basement",
    "Bridge",
    "Courtyard",
    "Crawlspace",
    "Ducts",
    "Entrance",
    "Foyer",
    "House",
    "Inside",
    "Kitchen",
    "LongHall",
    "MainHall",
    "Market",
    "Middle",
    "Office",
    "Outside",
    "Overpass",
    "Patio",
    "Roof",
    "SideHall",
    "SideYard",
    "Stairs",
    "Stairwell",
    "StorageRoom",
    "Tunnel",
    "Underground",
    "Underpass",
    "Upstairs",
    "Village",
    "Windows",
];

/// Sets each area's place, and returns the names in the order of their numbers.
pub fn assign(graph: &FloorGraph, areas: &mut [NavArea]) -> Vec<&'static str> {
    let (level, mut names) = (graph.level, Vec::new());
    let landmarks = landmarks(level);
    for (area, patch) in areas.iter_mut().zip(&level.floor) {
        let distance = |position: Vec3| patch.nearest(position.truncate()).distance(position);
        let near = landmarks
            .iter()
            .filter(|(_, position, area)| *area == patch.area && distance(*position) <= PLACE_RADIUS);
        let landmark =
            near.min_by_key(|(_, position, _)| distance(*position).to_bits()).map(|(name, ..)| *name);
        let own_name = Area::short_name(&level.areas[patch.area as usize].name).replace('-', "");
        let Some(name) = landmark.or(COMMON_PLACES.into_iter().find(|it| it.eq_ignore_ascii_case(&own_name)))
        else {
            continue;
        };
        if !names.contains(&name) {
            names.push(name);
        }
        area.place = names.iter().position(|known| *known == name).map_or(0, |index| index as u16 + 1);
    }
    names
}

/// The name, the position and the level's area of each waypoint that gives its name to the floor around it.
fn landmarks(level: &Level) -> Vec<(&'static str, Vec3, u32)> {
    let mut sites =
        Vec::from_iter(level.mode.objectives.iter().filter(|it| it.kind == ObjectiveKind::BombSite));
    // Mappers who name the sites put the letter at the end.
    sites.sort_by_key(|site| site.label.name.bytes().last().map(|letter| letter.to_ascii_lowercase()));
    let others = level.mode.objectives.iter().filter_map(|objective| match objective.kind {
        ObjectiveKind::Hostage => Some((objective, "Hostages")),
        ObjectiveKind::RescueZone => Some((objective, "HostageRescueZone")),
        _ => None,
    });
    let objectives = sites.into_iter().zip(BOMB_SITES).chain(others);
    let at_objectives =
        objectives.flat_map(|(objective, name)| objective.waypoints.iter().map(move |id| (name, *id)));
    let at_spawns = level
        .spawns()
        .filter_map(|(id, team)| Some((if team? == TEAMS[0] { "TSpawn" } else { "CTSpawn" }, id)));
    at_objectives
        .chain(at_spawns)
        .map(|(name, id)| (name, level.waypoint(id).position, level.waypoint(id).area))
        .collect()
}
