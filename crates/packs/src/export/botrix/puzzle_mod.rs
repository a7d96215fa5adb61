//! Packs for BorzhMod, the puzzle mod in the Botrix of 2013.
//!
//! Its planner treats each area as a room, and knows only two things between rooms: doors that buttons open, and walls
//! that are climbed with a box. So the pack's areas are the strongly connected components of all other links.

use std::cmp::Reverse;

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::NodeIndex;
use petgraph::visit::{EdgeFiltered, EdgeRef};
use waysmith_level::{Activation, Aim, Control, Level, LinkKind, MAX_AREAS, Tag};

use super::entity_numbers::EntityNumbers;
use super::{abilities, door_binding, encode};
use crate::bot_params::botrix_params;
use crate::error::PackError;
use crate::export::Corrections;
use crate::export::bot_graph::{BotGraph, BotLink, select};
use crate::formats::way::flags::{encode_aim, path, point};
use crate::formats::way::{BotrixPath, WayFile};
use crate::report::ExportReport;

/// A group of nodes that becomes one area of the pack.
struct PlannerRoom {
    has_goal: bool,
    /// The level's area that it is named after.
    level_area: u32,
    name: String,
    nodes: Vec<NodeIndex>,
}

/// A node from which a button can be pressed or shot.
struct ButtonSpot {
    flag: u16,
    button: u32,
    node: usize,
    aim: Aim,
}

pub fn export(level: &Level) -> Result<(WayFile, ExportReport), PackError> {
    let numbers = EntityNumbers::new(level);
    let bot = abilities::puzzle_mod(&level.player);
    let (mut graph, mut report) = select(level, &bot, &Corrections::new())?;
    door_binding::make_sides_nearest(level, &numbers, &mut graph);
    let mut file = encode::to_file(level, &numbers, &graph, &bot);
    let rooms = find_rooms(level, &numbers, &graph);
    for (room, id) in rooms.iter().zip(1..=u8::MAX) {
        for node in &room.nodes {
            file.points[node.index()].area = id;
        }
    }
    for waypoint in &mut file.points {
        // Buttons are marked afresh below, and the higher flags did not exist yet.
        waypoint.flags &= point::BUTTON - 1;
    }
    mark_doors_and_walls(level, &numbers, &graph, &mut file);
    mark_buttons(level, &numbers, &graph, &mut file, &mut report);
    report_planner_limits(level, &file, &mut report);
    let names = rooms.into_iter().map(|room| room.name.into_bytes()).collect();
    Ok((file.into_2013(&level.map, names), report))
}

/// The number of the link's door, if the planner knows it. The mod's bots open a door only by its buttons.
fn planner_door(level: &Level, numbers: &EntityNumbers, link: &BotLink) -> Option<u8> {
    let mover = link.mover?;
    let number = numbers.of(mover);
    let has_buttons = level.doors.iter().any(|door| door.device == mover && !door.buttons.is_empty());
    (number != 0 && has_buttons).then_some(number)
}

/// The rooms in the order of their ids. The goal's is the last, which is where the planner looks for it.
fn find_rooms(level: &Level, numbers: &EntityNumbers, graph: &BotGraph) -> Vec<PlannerRoom> {
    let open_links = EdgeFiltered::from_fn(graph, |edge| {
        edge.weight().kind != LinkKind::Climb && planner_door(level, numbers, edge.weight()).is_none()
    });
    let area_of = |id: &NodeIndex| level.waypoint(graph[*id].waypoint).area;
    let goal = level.goal.as_ref().and_then(|goal| goal.waypoint);
    let mut rooms = Vec::new();
    for nodes in kosaraju_scc(&open_links) {
        let goal_area = nodes.iter().find(|id| Some(graph[**id].waypoint) == goal).map(area_of);
        let commonest =
            nodes.iter().map(area_of).counts().into_iter().max_by_key(|(area, count)| (*count, *area));
        let level_area = goal_area.or(commonest.map(|(area, _)| area)).unwrap_or(0);
        rooms.push(PlannerRoom { has_goal: goal_area.is_some(), level_area, name: String::new(), nodes });
    }
    // If there are too many, the smallest stay in area 0, which the planner does not know.
    rooms.sort_by_key(|room| (!room.has_goal, Reverse(room.nodes.len()), room.level_area));
    rooms.truncate(MAX_AREAS);
    for index in 0..rooms.len() {
        rooms[index].name = unique_name(level, rooms[index].level_area, &rooms[..index]);
    }
    rooms.sort_by_cached_key(|room| (room.has_goal, room.level_area, room.name.clone()));
    rooms
}

/// A name that the planner can parse, and that no earlier room has.
fn unique_name(level: &Level, level_area: u32, earlier: &[PlannerRoom]) -> String {
    let name = level.areas.get(level_area as usize).map_or("area", |area| &area.name).to_ascii_lowercase();
    let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_', "-");
    let stem = if name.starts_with("area") { name } else { format!("area-{name}") };
    let mut name = stem.clone();
    let mut part = 1;
    while earlier.iter().any(|room| room.name == name) {
        part += 1;
        name = format!("{stem}-part{part}");
    }
    name
}

/// Flags the links through the planner's doors and up its walls. Links through other doors lose their door flag.
fn mark_doors_and_walls(level: &Level, numbers: &EntityNumbers, graph: &BotGraph, file: &mut WayFile) {
    for edge in graph.edge_references() {
        let target = edge.target().index() as u32;
        for stored in file.paths[edge.source().index()].iter_mut().filter(|stored| stored.target == target) {
            if edge.weight().kind == LinkKind::Climb {
                stored.flags = path::TOTEM_IN_2013;
                stored.argument = [0; 2];
            } else if let Some(door) = planner_door(level, numbers, edge.weight()) {
                stored.flags = (stored.flags & !path::JUMP) | path::DOOR;
                stored.argument = [door, 0];
            } else if stored.flags & path::DOOR != 0 {
                stored.flags &= !path::DOOR;
                stored.argument = [0; 2];
            }
        }
    }
}

/// Marks one waypoint for each button in each room that it can be activated from. A waypoint names only one button,
/// so pressed buttons choose before shot ones, and those with few waypoints before those with many.
fn mark_buttons(
    level: &Level,
    numbers: &EntityNumbers,
    graph: &BotGraph,
    file: &mut WayFile,
    report: &mut ExportReport,
) {
    const OTHER_AIMED_FLAGS: u16 =
        point::CAMPER | point::SNIPER | point::HEALTH_CHARGER | point::ARMOR_CHARGER;
    let groups = button_spots(level, graph)
        .into_iter()
        .into_group_map_by(|spot| (spot.flag, spot.button, file.points[spot.node].area));
    for ((flag, button, _), spots) in
        groups.into_iter().sorted_by_key(|(key, spots)| (key.0, spots.len(), *key))
    {
        let number = numbers.of(level.buttons[button as usize].device);
        let is_free =
            |spot: &&ButtonSpot| file.points[spot.node].flags & (point::BUTTON | point::SEE_BUTTON) == 0;
        if number != 0
            && let Some(spot) = spots.iter().find(is_free)
        {
            let waypoint = &mut file.points[spot.node];
            waypoint.flags = (waypoint.flags & !OTHER_AIMED_FLAGS) | flag;
            waypoint.argument = encode_aim(spot.aim) | u32::from(number) << 16;
        } else {
            report.add_unsupported("buttons that are of another class, or that share their only waypoint", 1);
        }
    }
}

fn button_spots(level: &Level, graph: &BotGraph) -> Vec<ButtonSpot> {
    let mut spots = Vec::new();
    for (node, weight) in graph.node_weights().enumerate() {
        for tag in &level.waypoint(weight.waypoint).tags {
            if let Tag::Button { button, aim, .. } = *tag {
                spots.push(ButtonSpot { flag: point::BUTTON, button, node, aim });
            } else if let Tag::SeeButton { button, aim, .. } = *tag
                && !level.buttons[button as usize].by.contains(&Activation::Use)
            {
                spots.push(ButtonSpot { flag: point::SEE_BUTTON, button, node, aim });
            }
        }
    }
    spots
}

/// Reports whatever the level has that the mod's planner would get wrong.
fn report_planner_limits(level: &Level, file: &WayFile, report: &mut ExportReport) {
    let area = |id: u32| file.points[id as usize].area;
    let is_door = |link: &BotrixPath| link.flags & path::DOOR != 0;
    let is_wall = |link: &BotrixPath| link.flags & path::TOTEM_IN_2013 != 0;

    // The planner takes the drop from the top of a wall for granted.
    let between_areas = file.links().filter(|(from, link)| area(*from) != area(link.target));
    let ends = |(from, link): (u32, &BotrixPath)| (area(from), area(link.target));
    let walls = between_areas.clone().filter(|(_, link)| is_wall(link)).map(ends).collect_vec();
    let others = between_areas.filter(|(_, link)| !is_door(link) && !is_wall(link)).map(ends);
    let unknown = others.unique().filter(|(from, to)| !walls.contains(&(*to, *from)));
    report.add_unsupported("ways between areas that are neither a door nor a wall", unknown.count());

    let inner_doors = file.links().filter(|(from, link)| is_door(link) && area(*from) == area(link.target));
    let inner_doors = inner_doors.map(|(_, link)| link.argument).unique();
    report.add_unsupported("doors with one area on both sides", inner_doors.count());

    let away_from_doors = (0..).zip(&file.paths).filter(|(_, links)| !links.iter().any(is_door));
    let areas_with_room = away_from_doors.map(|(id, _)| area(id)).unique().count();
    let areas = file.points.iter().map(|waypoint| waypoint.area).unique().count();
    report.add_unsupported("areas that are all doorway, in which the planner hangs", areas - areas_with_room);

    let range = botrix_params(&level.player).item_range;
    let is_near_waypoint = |button: &&Control| {
        file.points.iter().any(|it| button.label.position.distance(it.position.into()) < range)
    };
    let only_shot = level.buttons.iter().filter(|button| button.by == [Activation::Shoot]);
    report.add_unsupported(
        "buttons to shoot that lie so near a waypoint that bots will push them",
        only_shot.filter(is_near_waypoint).count(),
    );

    if level.goal.as_ref().and_then(|goal| goal.waypoint).is_none() {
        report.add_unsupported("levels with no goal, for which the last area is taken", 1);
    }
}
