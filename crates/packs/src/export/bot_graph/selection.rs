//! Selecting the part of a level that bots can roam without getting stranded.

use glam::Vec3Swizzles;
use petgraph::algo::connected_components;
use petgraph::graph::NodeIndex;
use waysmith_level::{Level, LinkKind, Waypoint, WaypointId};

use super::graph::{BotAbilities, BotGraph, BotLink};
use super::links::LinkTranslator;
use crate::error::PackError;
use crate::export::corrections::{Corrections, Fate, LinkId};
use crate::export::hazards::is_under_lift;
use crate::export::pruning::{Edge, Places, Pruned, prune, reachable};
use crate::report::ExportReport;

/// A waypoint that is this much too high is still touched.
const RAISE_ON_LIFT: f32 = 48.0;

pub fn select(
    level: &Level,
    bot: &BotAbilities,
    corrections: &Corrections,
) -> Result<(BotGraph, ExportReport), PackError> {
    let mut report = ExportReport::default();
    let usable = usable_links(level, bot, corrections, &mut report);
    let (count, places) = (usable.node_count(), places(level));
    let is_crushed = Vec::from_iter(level.waypoints.iter().map(|it| is_under_lift(level, it.position)));
    let edges = Vec::from_iter(usable.raw_edges().iter().map(|edge| {
        let (ends, link) = ([edge.source().index(), edge.target().index()], &edge.weight);
        let risk = risk_of(level, link, ends, bot) + if is_crushed[ends[1]] { 100.0 } else { 0.0 };
        Edge { ends, risk, team: link.team, opens_later: link.opens_later }
    }));
    let Pruned { is_kept, leads_back } = if bot.solves_puzzles {
        Pruned { is_kept: vec![true; edges.len()], leads_back: vec![true; count] }
    } else {
        prune(count, &edges, &places)
    };

    let spawns = || places.spawns.iter().map(|(node, _)| *node);
    let kept_edges =
        || edges.iter().zip(&is_kept).filter(|(_, is_kept)| **is_kept).map(|(edge, _)| edge.ends);
    // A bot that is knocked off its route must find a waypoint where it lands, though no link of the pack leads there.
    let falls = level
        .links
        .iter()
        .filter(|link| link.kind.can_fall() && !link.kind.is_jump() && link.needs.is_empty());
    let falls = falls
        .map(|link| [link.from.index(), link.to.index()])
        .filter(|[_, to]| !is_crushed[*to] && !bot.solves_puzzles);
    let may_be_at = reachable(count, kept_edges().chain(falls), spawns());
    let mut selected = usable.filter_map(
        |id, node| (may_be_at[id.index()] && leads_back[id.index()]).then_some(*node),
        |id, link| is_kept[id.index()].then_some(*link),
    );
    selected.retain_nodes(|graph, id| graph.neighbors_undirected(id).next().is_some());
    if selected.edge_count() == 0 {
        return Err(PackError::NoRoute);
    }

    let is_reached = reachable(count, edges.iter().map(|edge| edge.ends), spawns());
    let mut is_selected = vec![false; count];
    for node in selected.node_weights() {
        is_selected[node.waypoint.index()] = true;
    }
    for node in (0..count).filter(|node| !is_selected[*node]) {
        match (is_reached[node] || may_be_at[node], leads_back[node]) {
            (false, _) => report.unreachable_waypoints += 1,
            (true, false) => report.trapped_waypoints += 1,
            (true, true) => report.risky_waypoints += 1,
        }
    }
    let is_routed = reachable(count, kept_edges(), spawns());
    report.lost_spawns = level.spawns().filter(|(id, _)| !is_selected[id.index()]).count();
    report.lost_pickups =
        places.pickups.iter().filter(|node| !is_routed[**node] || !is_selected[**node]).count();
    report.components = connected_components(&selected);
    Ok((selected, report))
}

/// A node for each waypoint, and an edge for each link that the bot can follow.
fn usable_links(
    level: &Level,
    bot: &BotAbilities,
    corrections: &Corrections,
    report: &mut ExportReport,
) -> BotGraph {
    let mut graph = BotGraph::new();
    for id in (0..level.waypoints.len() as u32).map(WaypointId) {
        graph.add_node(bot.node_for(level, id));
    }
    let (translator, mut elsewhere) = (LinkTranslator::new(level, *bot), Vec::new());
    // A bot that has to be led would brake for a waypoint below it, and stay on the edge of the rising lift.
    for id in translator.sudden_lifts.iter().filter(|_| bot.flight.is_some()) {
        graph[NodeIndex::new(id.index())].position.z += RAISE_ON_LIFT;
    }
    for link in level.links.iter().filter(|link| link.from != link.to) {
        let (from, to) = (NodeIndex::new(link.from.index()), NodeIndex::new(link.to.index()));
        let correction = corrections.get(&LinkId::Waypoints(link.from, link.to)).copied().unwrap_or_default();
        match translator.translate([&graph[from], &graph[to]], link, correction) {
            Ok(_) if correction.fate == Fate::Dropped => {}
            Ok(link) => match correction.landing.map(|id| NodeIndex::new(id.index())) {
                Some(landing) => elsewhere.push((from, landing, link)),
                None => _ = graph.update_edge(from, to, link),
            },
            Err(cause) => *report.unusable_links.entry(cause).or_default() += 1,
        }
    }
    for (from, landing, link) in elsewhere {
        if from != landing && !graph.contains_edge(from, landing) {
            graph.add_edge(from, landing, link);
        }
    }
    graph
}

/// In a level with no spawn, bots may start anywhere.
fn places(level: &Level) -> Places {
    let with = |is_wanted: fn(&Waypoint) -> bool| {
        Vec::from_iter((0..level.waypoints.len()).filter(|index| is_wanted(&level.waypoints[*index])))
    };
    let mut spawns = Vec::from_iter(level.spawns().map(|(id, team)| (id.index(), team)));
    if spawns.is_empty() {
        spawns.extend((0..level.waypoints.len()).map(|node| (node, None)));
    }
    let objectives = level.mode.objectives.iter().filter_map(|it| Some(it.waypoints.first()?.index()));
    Places { spawns, objectives: objectives.collect(), pickups: with(Waypoint::is_pickup) }
}

/// Above 0 for a link that hurts, that is shut at first, or that a bot may stray from.
fn risk_of(level: &Level, link: &BotLink, ends: [usize; 2], bot: &BotAbilities) -> f32 {
    let offset = level.waypoints[ends[1]].position - level.waypoints[ends[0]].position;
    let is_sent = matches!(link.kind, LinkKind::Teleport | LinkKind::Push);
    let is_long_fall =
        link.kind.can_fall() && !is_sent && -offset.z >= bot.safe_fall.max(offset.xy().length());
    let is_long = offset.length() > bot.range && link.kind != LinkKind::Lift && !is_sent;
    let risks = [
        (link.opens_later && !bot.sees_what_is_shut, 50.0),
        (link.is_unreliable, 30.0),
        (link.damage > 0, link.damage as f32),
        (is_long_fall || is_long, 1.0 + offset.length() / 1024.0),
    ];
    risks.into_iter().filter(|(applies, _)| *applies).map(|(_, risk)| risk).fold(0.0, |sum, risk| sum + risk)
}
