//! The waypoints by which RCBot2's bots play the game mode.
//!
//! A team bit keeps the other team from passing, so each of these is a dead end beside a waypoint of the graph.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use waysmith_level::{
    EdgeMove, GraphEdge, GraphNode, Lane, Level, NodeFlag, Objective, ObjectiveKind, SpotKind, WaypointGraph,
    WaypointId,
};

use super::nodes::{clearance, team_flag};
use crate::bot_game::BotGame;
use crate::export::floor_index::FloorIndex;
use crate::report::ExportReport;

/// Team Fortress 2's bots map no higher number back to its control point.
const MAX_POINT_NUMBER: u32 = 7;
/// The largest radius of a control point's waypoint. It is also that of the hatch that robots carry their bomb to.
const MAX_POINT_RADIUS: f32 = 96.0;
/// A bot guards a planted bomb only if there is a waypoint of the site within 256, so large sites get several.
const BOMB_SITE_SPACING: f32 = 200.0;

/// `node_of` has the index of each waypoint's node.
pub fn add(
    level: &Level,
    node_of: &FxHashMap<WaypointId, usize>,
    graph: &mut WaypointGraph,
    report: &mut ExportReport,
) {
    let (mode, floor) = (&level.mode, FloorIndex::new(&level.floor));
    let numbers = objective_numbers(level, report);
    for (objective, number) in mode.objectives.iter().zip(&numbers) {
        let Some(flag) = flag_of(objective) else { continue };
        let mut bases = Vec::<usize>::new();
        for base in objective.waypoints.iter().filter_map(|id| node_of.get(id)) {
            let is_far = |other: &usize| {
                graph.nodes[*other].feet.distance(graph.nodes[*base].feet) >= BOMB_SITE_SPACING
            };
            if bases.is_empty() || (objective.kind == ObjectiveKind::BombSite && bases.iter().all(is_far)) {
                bases.push(*base);
            }
        }
        for base in bases {
            // An attack is dropped unless a waypoint with no flags at all leads to the point.
            let plain = add_dead_end(graph, base, GraphNode::default());
            let room = clearance(level, &floor, graph.nodes[base].feet);
            let mut node = GraphNode {
                objective: *number,
                radius: radius_of(level, objective, room),
                ..GraphNode::default()
            };
            node.flags.extend([flag].into_iter().chain(only_team(level, objective).map(team_flag)));
            add_dead_end(graph, plain, node);
        }
    }
    for locker in &mode.lockers {
        let Some(&base) = node_of.get(&locker.waypoint) else { continue };
        let flags = [NodeFlag::Resupply].into_iter().chain(locker.team.map(team_flag)).collect();
        add_dead_end(graph, base, GraphNode { flags, ..GraphNode::default() });
    }
    for spot in &mode.spots {
        let Some(&base) = node_of.get(&spot.waypoint) else { continue };
        let node = GraphNode {
            flags: [spot_flag(spot.kind), team_flag(spot.team)].into(),
            aim: Some(spot.aim),
            objective: spot.objective.map_or(0, |id| numbers[id as usize]),
            ..GraphNode::default()
        };
        add_dead_end(graph, base, node);
    }
    // A bot picks among the route waypoints that have its objective's number, so a lone lane needs none.
    let choices = mode
        .lanes
        .chunk_by(|a, b| (a.team, a.objective) == (b.team, b.objective))
        .filter(|lanes| lanes.len() > 1);
    let number_of = |lane: &Lane| match BotGame::of(&level.player) {
        BotGame::DayOfDefeat => 0,
        _ => lane.objective.map_or(0, |id| numbers[id as usize]),
    };
    let routes = BTreeSet::from_iter(
        choices.flatten().filter_map(|lane| Some((*node_of.get(&lane.via)?, lane.team?, number_of(lane)))),
    );
    for (base, team, objective) in routes {
        add_dead_end(
            graph,
            base,
            GraphNode { flags: [NodeFlag::Route, team_flag(team)].into(), objective, ..GraphNode::default() },
        );
    }
}

/// Adds a node in the same place as `base`, and links the two both ways. Returns its index.
fn add_dead_end(graph: &mut WaypointGraph, base: usize, node: GraphNode) -> usize {
    let index = graph.nodes.len();
    graph.nodes.push(GraphNode { id: index as u32, feet: graph.nodes[base].feet, ..node });
    graph
        .edges
        .extend([[base, index], [index, base]].map(|ends| GraphEdge { ends, motion: EdgeMove::default() }));
    index
}

/// For each objective, the area number of its waypoint and of the spots that serve it.
fn objective_numbers(level: &Level, report: &mut ExportReport) -> Vec<u32> {
    let mut numbers = Vec::new();
    let mut last = 0;
    for objective in &level.mode.objectives {
        if BotGame::of(&level.player) == BotGame::DayOfDefeat {
            numbers.push(objective.point_index.unwrap_or(0));
        } else if objective.kind.is_point() || objective.kind == ObjectiveKind::BombSite {
            last += 1;
            numbers.push(if last <= MAX_POINT_NUMBER { last } else { 0 });
        } else {
            numbers.push(0);
        }
    }
    report.add_unsupported(
        "control points after the seventh, which its bots ignore",
        last.saturating_sub(MAX_POINT_NUMBER) as usize,
    );
    numbers
}

/// `None` for what the bots find as an entity, or do not know.
fn flag_of(objective: &Objective) -> Option<NodeFlag> {
    match objective.kind {
        ObjectiveKind::ControlPoint
        | ObjectiveKind::Checkpoint
        | ObjectiveKind::CaptureZone
        | ObjectiveKind::BombSite => Some(NodeFlag::Point),
        ObjectiveKind::BombTarget => objective.point_index.map(|_| NodeFlag::Point),
        ObjectiveKind::Flag | ObjectiveKind::RescueZone => Some(NodeFlag::Flag),
        ObjectiveKind::BombDispenser => Some(NodeFlag::BombDispenser),
        ObjectiveKind::Cart | ObjectiveKind::Hostage | ObjectiveKind::EscapeZone => None,
    }
}

/// A bot fetches any flag and delivers to any zone that its team may use, so only team bits tell them apart.
fn only_team(level: &Level, objective: &Objective) -> Option<u8> {
    let is_told_apart = matches!(
        objective.kind,
        ObjectiveKind::Flag | ObjectiveKind::CaptureZone | ObjectiveKind::BombDispenser
    );
    match objective.teams[..] {
        [team] if is_told_apart && !level.mode.has_robots => Some(team),
        _ => None,
    }
}

/// Bots that stand on a point spread over this radius. `room` is how far the floor is sure to go.
fn radius_of(level: &Level, objective: &Objective, room: f32) -> f32 {
    if objective.kind == ObjectiveKind::CaptureZone && level.mode.has_robots {
        return MAX_POINT_RADIUS;
    }
    if !objective.kind.is_point() {
        return 0.0;
    }
    let [min, max] = objective.bounds;
    let to_edge = (max - min).truncate().min_element() / 2.0 - level.player.width / 2.0;
    to_edge.min(room + level.player.width).clamp(0.0, MAX_POINT_RADIUS).floor()
}

fn spot_flag(kind: SpotKind) -> NodeFlag {
    match kind {
        SpotKind::Sentry => NodeFlag::Sentry,
        SpotKind::TeleporterEntrance => NodeFlag::TeleporterEntrance,
        SpotKind::TeleporterExit => NodeFlag::TeleporterExit,
        SpotKind::Defend => NodeFlag::Camper,
        SpotKind::Sniper => NodeFlag::Sniper,
        SpotKind::MachineGun => NodeFlag::MachineGun,
    }
}
