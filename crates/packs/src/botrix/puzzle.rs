//! Packs for BorzhMod, the puzzle mod of 2013. Its planner takes areas for rooms, and knows only doors and walls
//! between them.

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::NodeIndex;
use petgraph::visit::{EdgeFiltered, EdgeRef};
use waysmith_level::{Activation, Level, LinkKind, MOST_AREAS, Tag};

use super::numbers::Numbers;
use super::{binding, bot, written};
use crate::roaming::{Bot, Graph, Path, select};
use crate::way::flags::{angle, path, point};
use crate::way::{WayFile, habits};
use crate::{ExportReport, PackError};

pub fn export(level: &Level) -> Result<(WayFile, ExportReport), PackError> {
    let numbers = Numbers::new(level);
    let (mut graph, mut report) = select(level, &Bot { solves_puzzles: true, ..bot(&level.player) })?;
    binding::favour_pairs(level, &numbers, &mut graph);
    let is_door =
        |path: &Path| path.mover.is_some_and(|mover| numbers.of(mover) != 0 && is_worked(level, mover));
    let (area_of, names) = rooms(level, &graph, &is_door);
    let mut way = written(level, &numbers, &graph);
    for (point, area) in way.points.iter_mut().zip(&area_of) {
        // Buttons are told apart anew, and the other flags came later.
        (point.area, point.flags) = (*area, point.flags & (point::BUTTON - 1));
    }
    for edge in graph.edge_references() {
        let own = way.paths[edge.source().index()]
            .iter_mut()
            .filter(|it| it.target as usize == edge.target().index());
        for link in own {
            match edge.weight().mover {
                _ if edge.weight().kind == LinkKind::Climb => {
                    (link.flags, link.argument) = (path::TOTEM_IN_2013, [0; 2])
                }
                Some(door) if is_door(edge.weight()) => {
                    (link.flags, link.argument) =
                        ((link.flags & !path::JUMP) | path::DOOR, [numbers.of(door), 0])
                }
                _ if link.flags & path::DOOR != 0 => {
                    (link.flags, link.argument) = (link.flags & !path::DOOR, [0; 2])
                }
                _ => {}
            }
        }
    }
    mark_buttons(level, &numbers, &graph, &mut way, &mut report);
    tell_limits(level, &way, &mut report);
    Ok((way.for_2013(&level.map, names), report))
}

/// The mod's bots open a door only by its buttons.
fn is_worked(level: &Level, device: waysmith_level::DeviceId) -> bool {
    level.doors.iter().any(|door| door.device == device && !door.buttons.is_empty())
}

/// For each waypoint the id of its room, and their names. The goal's is the last.
fn rooms(level: &Level, graph: &Graph, is_door: &impl Fn(&Path) -> bool) -> (Vec<u8>, Vec<Vec<u8>>) {
    let open =
        EdgeFiltered::from_fn(graph, |edge| edge.weight().kind != LinkKind::Climb && !is_door(edge.weight()));
    let area = |id: &NodeIndex| level.waypoint(graph[*id].source).area;
    let goal = level.goal.as_ref().and_then(|goal| goal.waypoint);
    let mut rooms = Vec::from_iter(kosaraju_scc(&open).into_iter().map(|members| {
        let at_goal = members.iter().find(|id| Some(graph[**id].source) == goal);
        let commonest =
            members.iter().map(area).counts().into_iter().max_by_key(|(area, count)| (*count, *area));
        (at_goal.is_some(), at_goal.map(area).or(commonest.map(|(area, _)| area)).unwrap_or(0), members)
    }));
    // Those that are too many stay in area 0, which the planner does not know.
    rooms.sort_by_key(|(has_goal, area, members)| (!has_goal, std::cmp::Reverse(members.len()), *area));
    rooms.truncate(MOST_AREAS);
    let mut names: Vec<String> = Vec::new();
    for (_, area, _) in &rooms {
        let own = level.areas.get(*area as usize).map_or("area", |area| &area.name).to_ascii_lowercase();
        let own = own.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_', "-");
        let stem = if own.starts_with("area") { own } else { format!("area-{own}") };
        let mut choices =
            std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-part{number}")));
        names.extend(choices.find(|name| !names.contains(name)));
    }
    let rooms = rooms
        .into_iter()
        .zip(names)
        .sorted_by_key(|((has_goal, area, _), name)| (*has_goal, *area, name.clone()));
    let mut area_of = vec![0; graph.node_count()];
    let names = rooms.zip(1..=u8::MAX).map(|(((.., members), name), id)| {
        members.iter().for_each(|member| area_of[member.index()] = id);
        name.into_bytes()
    });
    let names = names.collect();
    (area_of, names)
}

/// A waypoint names one button. Those that are pushed come first, and each that is shot gets one waypoint in each room.
fn mark_buttons(
    level: &Level,
    numbers: &Numbers,
    graph: &Graph,
    way: &mut WayFile,
    report: &mut ExportReport,
) {
    let tags = graph.node_indices().flat_map(|id| {
        level.waypoint(graph[id].source).tags.iter().filter_map(move |tag| match *tag {
            Tag::Button { button, aim, .. } => Some((point::BUTTON, button, id.index(), aim)),
            Tag::SeeButton { button, aim, .. }
                if !level.buttons[button as usize].by.contains(&Activation::Use) =>
            {
                Some((point::SEE_BUTTON, button, id.index(), aim))
            }
            _ => None,
        })
    });
    let groups = tags.into_group_map_by(|(flag, button, id, _)| (*flag, *button, way.points[*id].area));
    for ((flag, button, _), choices) in
        groups.into_iter().sorted_by_key(|(key, choices)| (key.0, choices.len(), *key))
    {
        let number = numbers.of(level.buttons[button as usize].device);
        let free = choices
            .into_iter()
            .find(|(_, _, id, _)| way.points[*id].flags & (point::BUTTON | point::SEE_BUTTON) == 0);
        match free.filter(|_| number != 0) {
            Some((_, _, id, aim)) => {
                let own = &mut way.points[id];
                own.flags = (own.flags
                    & !(point::CAMPER | point::SNIPER | point::HEALTH_CHARGER | point::ARMOR_CHARGER))
                    | flag;
                own.argument = angle(aim) | u32::from(number) << 16;
            }
            None => {
                report.cannot_say("buttons that are of another class, or that share their only waypoint", 1)
            }
        }
    }
}

fn tell_limits(level: &Level, way: &WayFile, report: &mut ExportReport) {
    let area = |id: u32| way.points[id as usize].area;
    let between = way.links().filter(|(from, link)| area(*from) != area(link.target));
    let pairs = |flags: u16| {
        between
            .clone()
            .filter(move |(_, link)| link.flags & flags != 0)
            .map(|(from, link)| (area(from), area(link.target)))
    };
    let walls = pairs(path::TOTEM_IN_2013).collect_vec();
    let plain = between.clone().filter(|(_, link)| link.flags & (path::DOOR | path::TOTEM_IN_2013) == 0);
    let unknown = plain
        .map(|(from, link)| (area(link.target), area(from)))
        .unique()
        .filter(|back| !walls.contains(back));
    let is_door = |link: &crate::way::Path| link.flags & path::DOOR != 0;
    let within = way
        .links()
        .filter(|(from, link)| is_door(link) && area(*from) == area(link.target))
        .map(|(_, link)| link.argument);
    let roomy = (0..)
        .zip(&way.paths)
        .filter(|(_, links)| !links.iter().any(is_door))
        .map(|(id, _)| area(id))
        .unique()
        .count();
    let is_near = |button: &&waysmith_level::Control| {
        way.points
            .iter()
            .any(|it| button.label.position.distance(it.position.into()) < habits(&level.player).item_range)
    };
    let only_shot = level.buttons.iter().filter(|button| button.by == [Activation::Shoot]);
    report.cannot_say("ways between areas that are neither a door nor a wall", unknown.count());
    report.cannot_say("doors with one area on both sides", within.unique().count());
    report.cannot_say(
        "areas that are all doorway, in which the planner hangs",
        way.points.iter().map(|it| it.area).unique().count() - roomy,
    );
    report.cannot_say(
        "buttons to shoot that lie so near a waypoint that bots will push them",
        only_shot.filter(is_near).count(),
    );
    report.cannot_say(
        "levels with no goal, for which the last area is taken",
        usize::from(level.goal.as_ref().and_then(|goal| goal.waypoint).is_none()),
    );
}
