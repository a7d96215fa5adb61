//! Adding the waypoints that lead a bot through a move, since all that it does is steer at the next one.
//!
//! A jump is proved from rest, with a run-up of some tenths of a second. A bot arrives at any speed and from any side,
//! so it is told where to jump instead of when. A teleport or a jump pad gets a waypoint inside its trigger, and a ride
//! one at every few floors, so that the bot is never out of range of its route.

use glam::{Vec3, Vec3Swizzles};
use petgraph::graph::{EdgeIndex, NodeIndex};
use waysmith_level::{Aim, Level, LinkKind, Technique};

use super::graph::{BotAbilities, BotGraph, BotLink, BotNode, UsePress};
use super::variants::Variant;
use crate::export::floor_index::FloorIndex;

/// With no run-up at all, a bot would touch both waypoints at once.
const MIN_RUN_UP: f32 = 2.0;
/// How far a bot runs between touching a waypoint and jumping.
const REACTION_DISTANCE: f32 = 4.0;
/// A run-up that descends no further than this can be walked back.
const STEP_HEIGHT: f32 = 18.0;
/// A bot that touches waypoints from further than this has its take-offs beyond the edge, or inside the ledge.
const NARROW_TOUCH: f32 = 16.0;
/// How far such a take-off is raised. It then clears the ledge, and is still touched.
const TAKE_OFF_RISE: f32 = 34.0;
/// How far a bot steps back for a run-up.
const STEP_BACK: f32 = 24.0;
/// The distance between the waypoints of a subdivided link.
const SUBDIVISION: f32 = 40.0;

/// Puts a node on an edge, with these links before and after it.
pub fn insert_node(
    graph: &mut BotGraph,
    edge: EdgeIndex,
    node: BotNode,
    links: [BotLink; 2],
) -> Option<(NodeIndex, EdgeIndex)> {
    let (from, to) = graph.edge_endpoints(edge)?;
    let added = graph.add_node(BotNode { is_added: true, ..node });
    graph.remove_edge(edge);
    graph.add_edge(from, added, links[0]);
    Some((added, graph.add_edge(added, to, links[1])))
}

/// Returns how many nodes were added. No take-off is put at a position that `is_reserved`.
pub fn shape_links(
    level: &Level,
    graph: &mut BotGraph,
    bot: &BotAbilities,
    is_reserved: impl Fn(Vec3) -> bool,
) -> usize {
    let (count_before, floor) = (graph.node_count(), FloorIndex::new(&level.floor));
    let all_ends = Vec::from_iter(graph.raw_edges().iter().map(|edge| (edge.source(), edge.target())));
    for (from, to) in all_ends {
        // The indices of edges change as others are removed.
        let Some(edge) = graph.find_edge(from, to) else { continue };
        let (link, length) = (graph[edge], graph[from].position.distance(graph[to].position));
        if let (Variant::Led(_) | Variant::OverEdge, Some(flight)) = (link.variant, bot.flight) {
            lead_through_air(graph, edge, &flight.waypoints(&floor, &link), bot, &is_reserved);
        } else if matches!(link.variant, Variant::AfterRunUp(_)) && link.mover.is_none() && !link.breaks {
            add_run_up(graph, edge, bot, &is_reserved);
        } else if let Some(via) = link.technique.via {
            add_trigger_node(graph, edge, via, bot);
        } else if link.kind == LinkKind::Lift {
            subdivide(graph, edge, (length / (0.75 * bot.range)).ceil());
        } else if link.jumps() && !link.breaks && (link.kind.is_jump() || bot.touch_radius > NARROW_TOUCH) {
            add_take_off(graph, edge, bot, &is_reserved);
        } else if let Variant::OutOfDoorway(offset) = link.variant {
            let node = BotNode { position: graph[from].position + offset, ..graph[from] };
            insert_node(graph, edge, node, [link, link.continued()]);
        } else if link.variant == Variant::Subdivided && link.mover.is_none() {
            subdivide(graph, edge, (length / SUBDIVISION).round().clamp(2.0, 4.0));
        }
    }
    graph.node_count() - count_before
}

/// Splits an edge into so many equal parts.
fn subdivide(graph: &mut BotGraph, mut edge: EdgeIndex, parts: f32) {
    let Some((from, to)) = graph.edge_endpoints(edge) else { return };
    for part in 1..parts as u32 {
        let position = graph[from].position.lerp(graph[to].position, part as f32 / parts);
        let link = graph[edge];
        let Some((_, rest)) =
            insert_node(graph, edge, BotNode { position, ..graph[from] }, [link, link.continued()])
        else {
            return;
        };
        edge = rest;
    }
}

/// `in_air` has the feet at each waypoint.
fn lead_through_air(
    graph: &mut BotGraph,
    mut edge: EdgeIndex,
    in_air: &[Vec3],
    bot: &BotAbilities,
    is_reserved: impl Fn(Vec3) -> bool,
) {
    let (Some((from, _)), link) = (graph.edge_endpoints(edge), graph[edge]) else { return };
    let falling = BotLink {
        kind: LinkKind::Drop,
        damage: link.damage,
        mover: None,
        breaks: false,
        ..link.as_walk().continued()
    };
    let mut first = None;
    for feet in in_air {
        let node = BotNode { position: *feet + Vec3::Z * bot.standing_height, ..graph[from] };
        let Some((added, rest)) =
            insert_node(graph, edge, node, [BotLink { damage: 0, ..graph[edge] }, falling])
        else {
            return;
        };
        first.get_or_insert(added);
        edge = rest;
    }
    if let Some(jump) =
        first.and_then(|first| graph.find_edge(from, first)).filter(|_| link.jumps() && !link.breaks)
    {
        add_take_off(graph, jump, bot, is_reserved);
    }
}

/// Only a press of the use key makes a bot stand still until it has turned.
fn add_run_up(graph: &mut BotGraph, edge: EdgeIndex, bot: &BotAbilities, is_reserved: impl Fn(Vec3) -> bool) {
    let (Some((from, _)), jump) = (graph.edge_endpoints(edge), graph[edge]) else { return };
    let ahead = (jump.end - jump.start).with_z(0.0).normalize_or_zero();
    let node = BotNode { position: graph[from].position - ahead * STEP_BACK, ..graph[from] };
    let press = Some(UsePress { button: None, aim: Aim::along(ahead) });
    let links = [
        BotLink { stops_first: true, ..jump.as_walk() },
        BotLink { start: jump.start - ahead * STEP_BACK, press, ..jump },
    ];
    let Some((added, rest)) = insert_node(graph, edge, node, links) else { return };
    graph.add_edge(added, from, jump.as_way_back());
    add_take_off(graph, rest, bot, is_reserved);
}

fn add_trigger_node(graph: &mut BotGraph, edge: EdgeIndex, via: Vec3, bot: &BotAbilities) {
    let (Some((from, _)), link) = (graph.edge_endpoints(edge), graph[edge]) else { return };
    let ahead = (via - link.start).with_z(0.0).normalize_or_zero();
    // The bot has to touch it just as it enters the trigger, or it would come back for it.
    let beyond = ahead * (link.variant.shift() + (bot.touch_radius - NARROW_TOUCH).max(0.0));
    let position = graph[from].position + (via - link.start) + beyond;
    let entry = BotLink { kind: LinkKind::Walk, damage: 0, ..link };
    let carried = BotLink { kind: link.kind, damage: link.damage, ..link.as_walk().continued() };
    insert_node(graph, edge, BotNode { position, ..graph[from] }, [entry, carried]);
}

fn add_take_off(
    graph: &mut BotGraph,
    edge: EdgeIndex,
    bot: &BotAbilities,
    is_reserved: impl Fn(Vec3) -> bool,
) {
    let (Some((from, to)), jump) = (graph.edge_endpoints(edge), graph[edge]) else { return };
    let run_up = jump.take_off.map_or(Vec3::ZERO, |feet| feet - jump.start);
    let offset = (graph[to].position - graph[from].position).xy();
    let before_jump = (run_up.xy().length() - REACTION_DISTANCE + jump.variant.shift()).max(MIN_RUN_UP);
    let distance = before_jump + bot.touch_radius;
    let touches_widely = bot.touch_radius > NARROW_TOUCH;
    let is_ledge = jump.end.z > jump.start.z + run_up.z - STEP_HEIGHT;
    let rise = run_up.z + if touches_widely && is_ledge { TAKE_OFF_RISE } else { 0.0 };
    let position = graph[from].position + (offset.normalize_or_zero() * distance).extend(rise);
    // Such a bot has its jump flag on a waypoint, so it needs one whatever the room. Another can go by the link's timer.
    if !touches_widely
        && (distance + bot.touch_radius + MIN_RUN_UP >= offset.length() || is_reserved(position))
    {
        let shifted =
            |at: f32| (at + jump.variant.shift() / bot.flight.map_or(f32::INFINITY, |it| it.speed)).max(0.0);
        graph[edge].technique.jump_at = jump.technique.jump_at.map(shifted);
        return;
    }

    let air_jump_at =
        jump.technique.air_jump_at.zip(jump.technique.jump_at).map(|(second, first)| second - first);
    let technique = Technique { jump_at: Some(0.0), air_jump_at, ..jump.technique };
    let airborne = BotLink { technique, mover: None, ..jump.continued() };
    let added = insert_node(graph, edge, BotNode { position, ..graph[from] }, [jump.as_walk(), airborne]);
    // A way back, for a bot that finds itself there. One whose jump flag is on the waypoint would jump on it too.
    if let Some((take_off, _)) =
        added.filter(|_| !touches_widely && run_up.z >= -STEP_HEIGHT && jump.mover.is_none())
    {
        graph.add_edge(take_off, from, jump.as_way_back());
    }
}
