//! Encoding nodes and links as Botrix's records, with their flags and arguments.

use glam::{Vec2, Vec3};
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use waysmith_level::{Aim, Level, LinkKind, Tag};

use super::entity_numbers::EntityNumbers;
use crate::export::bot_graph::{BotAbilities, BotGraph, BotLink, BotNode, is_tagged_by_edit};
use crate::export::floor_index::FloorIndex;
use crate::formats::binary::flags_where;
use crate::formats::way::flags::{bit_of, encode_aim, in_both_halves, path, point, timing_argument};
use crate::formats::way::{BotrixPath, BotrixWaypoint, WayFile};

/// A waypoint has only one argument. Of its flags that need one, it gets the one whose use is listed first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ArgumentUse {
    ButtonForLink,
    UseForLink,
    Charger,
    Button,
    ShotOrUnproved,
    Vantage,
}

/// What a tag or an outgoing link adds to a waypoint.
enum WaypointMark {
    Flags(u16),
    WithArgument(ArgumentUse, u16, u32),
}

/// A file with the graph's nodes in their order, and with no areas and no visibility table.
pub fn to_file(level: &Level, numbers: &EntityNumbers, graph: &BotGraph, bot: &BotAbilities) -> WayFile {
    let floor = FloorIndex::new(&level.floor);
    let mut points = Vec::from_iter(graph.node_indices().map(|id| encode_node(level, numbers, graph, id)));
    let can_stop =
        Vec::from_iter(graph.node_weights().map(|node| bot.stops && stop_ends(level, &floor, node, bot)));
    for ((point, can_stop), node) in points.iter_mut().zip(&can_stop).zip(graph.node_weights()) {
        // The generator's own stops are not worth the halt, since a trial of the pack adds those that bots need.
        if !can_stop || !is_tagged_by_edit(level, level.waypoint(node.waypoint).position) {
            point.flags &= !point::STOP;
        }
    }
    let paths_from = |from: NodeIndex| {
        let start = &points[from.index()];
        let mut paths = Vec::from_iter(graph.edges(from).map(|edge| {
            let link = BotLink {
                stops_first: edge.weight().stops_first && can_stop[from.index()],
                ..*edge.weight()
            };
            encode_link(numbers, &link, start, edge.target())
        }));
        paths.sort_by_key(|path| path.target);
        paths
    };
    let paths = graph.node_indices().map(paths_from).collect();
    WayFile::new(&level.map, points, paths)
}

/// Whether a bot's braking at a node comes to an end. It does only with the bot's eyes at the node's height.
fn stop_ends(level: &Level, floor: &FloorIndex, node: &BotNode, bot: &BotAbilities) -> bool {
    const MAX_UNEVENNESS: f32 = 3.0;
    let waypoint = level.waypoint(node.waypoint);
    let feet = waypoint.position;
    let is_level = |patch: usize| {
        let corners = [Vec2::NEG_ONE, Vec2::ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)];
        let under_hull = corners.map(|corner| level.floor[patch].nearest(feet.truncate() + corner * 8.0));
        under_hull.iter().all(|point| (point.z - feet.z).abs() <= MAX_UNEVENNESS)
    };
    let stands = [Tag::Crouch, Tag::Ladder, Tag::Water].iter().all(|tag| !waypoint.has(tag));
    stands
        && node.position == feet + Vec3::Z * bot.standing_height
        && floor.around(feet, Vec3::new(8.0, 8.0, 18.0)).all(is_level)
}

fn encode_node(level: &Level, numbers: &EntityNumbers, graph: &BotGraph, id: NodeIndex) -> BotrixWaypoint {
    let node = graph[id];
    let tags = if node.is_added { &[] } else { level.waypoint(node.waypoint).tags.as_slice() };
    let for_links = graph.edges(id).filter_map(|edge| mark_for_press(numbers, edge.weight()));
    let for_tags = tags.iter().filter_map(|tag| mark_for_tag(level, numbers, tag));
    let mut flags = 0;
    let mut candidates = Vec::new();
    for mark in for_links.chain(for_tags) {
        match mark {
            WaypointMark::Flags(bits) => flags |= bits,
            WaypointMark::WithArgument(purpose, bits, argument) => candidates.push((purpose, bits, argument)),
        }
    }
    let (bits, argument) =
        candidates.into_iter().min().map_or((0, 0), |(_, bits, argument)| (bits, argument));
    BotrixWaypoint { position: node.position.into(), flags: flags | bits, area: 0, argument }
}

/// The mark that makes a bot press the use key before it takes a link.
fn mark_for_press(numbers: &EntityNumbers, link: &BotLink) -> Option<WaypointMark> {
    let press = link.press?;
    // A bot presses a button only before a door or lift link, and a timed link can be neither.
    let Some((button, mover)) = press.button.zip(link.mover).filter(|_| !is_timed(link)) else {
        return Some(WaypointMark::WithArgument(ArgumentUse::UseForLink, point::USE, encode_aim(press.aim)));
    };
    // Botrix's test for a closed door is inverted, so it would only press the button of an open one. The use flag
    // does not ask.
    let lift = if link.kind == LinkKind::Lift { point::ELEVATOR } else { 0 };
    let argument = button_argument(press.aim, numbers.of(button), numbers.of(mover));
    Some(WaypointMark::WithArgument(ArgumentUse::ButtonForLink, point::BUTTON | point::USE | lift, argument))
}

fn mark_for_tag(level: &Level, numbers: &EntityNumbers, tag: &Tag) -> Option<WaypointMark> {
    use WaypointMark::{Flags, WithArgument};
    let for_button = |index: u32, aim: Aim| {
        let button = &level.buttons[index as usize];
        let on_doors = button.effects.iter().filter(|effect| effect.door.is_some());
        let door = on_doors.map(|effect| numbers.of(effect.device)).find(|number| *number != 0);
        button_argument(aim, numbers.of(button.device), door.unwrap_or(0))
    };
    Some(match *tag {
        Tag::Stop => Flags(point::STOP),
        Tag::Ladder => Flags(point::LADDER),
        Tag::Weapon { .. } => Flags(point::WEAPON),
        Tag::Ammo { .. } => Flags(point::AMMO),
        Tag::Health { .. } => Flags(point::HEALTH),
        Tag::Armor { .. } => Flags(point::ARMOR),
        Tag::Claimed { claim, aim: None } => Flags(bit_of(claim)),
        Tag::HealthCharger { aim } => {
            WithArgument(ArgumentUse::Charger, point::HEALTH_CHARGER, encode_aim(aim))
        }
        Tag::ArmorCharger { aim } => {
            WithArgument(ArgumentUse::Charger, point::ARMOR_CHARGER, encode_aim(aim))
        }
        Tag::Button { button, aim, .. } => {
            WithArgument(ArgumentUse::Button, point::BUTTON, for_button(button, aim))
        }
        Tag::SeeButton { button, aim, .. } => {
            WithArgument(ArgumentUse::ShotOrUnproved, point::SEE_BUTTON, for_button(button, aim))
        }
        Tag::Claimed { claim, aim: Some(aim) } => {
            WithArgument(ArgumentUse::ShotOrUnproved, bit_of(claim), encode_aim(aim))
        }
        Tag::Sniper { aim } => {
            WithArgument(ArgumentUse::Vantage, point::SNIPER, in_both_halves(encode_aim(aim)))
        }
        Tag::Camper { aim } => {
            WithArgument(ArgumentUse::Vantage, point::CAMPER, in_both_halves(encode_aim(aim)))
        }
        Tag::Spawn { .. }
        | Tag::Item { .. }
        | Tag::Objective { .. }
        | Tag::Exit { .. }
        | Tag::Goal
        | Tag::Trigger { .. }
        | Tag::Box { .. }
        | Tag::Wait { .. }
        | Tag::Crouch
        | Tag::Water => return None,
    })
}

fn button_argument(aim: Aim, button: u8, door: u8) -> u32 {
    encode_aim(aim) | u32::from_le_bytes([0, 0, button, door])
}

/// Whether the link's argument is needed for timing, and so cannot hold the number of a door.
fn is_timed(link: &BotLink) -> bool {
    link.jumps() || link.breaks
}

fn encode_link(
    numbers: &EntityNumbers,
    link: &BotLink,
    start: &BotrixWaypoint,
    target: NodeIndex,
) -> BotrixPath {
    let mover = link.mover.filter(|_| !is_timed(link));
    let flags = flags_where([
        (link.crouches(), path::CROUCH),
        (link.jumps(), path::JUMP),
        (link.breaks, path::BREAK),
        (link.kind == LinkKind::Ladder, path::LADDER),
        (link.stops_first, path::STOP),
        (link.damage > 0, path::DAMAGE),
        (link.flashlight, path::FLASHLIGHT),
        (mover.is_some(), if link.kind == LinkKind::Lift { path::ELEVATOR } else { path::DOOR }),
    ]);
    let argument = match mover.map(|mover| numbers.of(mover)) {
        Some(number) => {
            let [.., button, door] = start.argument.to_le_bytes();
            let has_its_button = start.flags & point::BUTTON != 0 && door == number;
            [number, if has_its_button { button } else { 0 }]
        }
        None => timing_argument(link.technique.jump_at, link.breaks),
    };
    BotrixPath { target: target.index() as u32, flags, argument }
}
