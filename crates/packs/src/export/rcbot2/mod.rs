//! The exporter for RCBot2.
//!
//! Its links have no flags, and a waypoint's flags count for every link of it. So whatever holds for one link only gets
//! a waypoint of its own, and so does each objective and tactical spot. `nodes` works out the flags of the graph's nodes,
//! `mode` adds those of the game mode, and `sparsify` fits the result into RCBot2's table.

mod backbone;
mod mode;
mod nodes;
mod sparsify;

use rustc_hash::FxHashMap;
pub use sparsify::sparsify;
use waysmith_level::{Level, Tag};

use super::bot_graph::{BotAbilities, BotGraph, BotLink, insert_node, pack_links, select, shape_links};
use super::{BuiltPack, Corrections, usable_skills};
use crate::bot_game::BotGame;
use crate::bot_params::{BotParams, safe_fall};
use crate::error::PackError;
use crate::formats::rcw::RcwFile;
use crate::pack::Pack;
use crate::target::PackTarget;

pub fn export(level: &Level, corrections: &Corrections) -> Result<BuiltPack, PackError> {
    let bot = abilities(level);
    let (mut bot_graph, mut report) = select(level, &bot, corrections)?;
    add_gates(&mut bot_graph);
    report.guiding_waypoints = shape_links(level, &mut bot_graph, &bot, |_| false);
    let mut graph = nodes::to_waypoint_graph(level, &bot_graph);
    let originals = bot_graph.node_weights().zip(0..).filter(|(node, _)| !node.is_added);
    let node_of = FxHashMap::from_iter(originals.map(|(node, index)| (node.waypoint, index)));
    mode::add(level, &node_of, &mut graph, &mut report);
    let spawns = Vec::from_iter(level.spawns().filter_map(|(id, _)| node_of.get(&id).copied()));
    report.sparsified_waypoints = sparsify(&mut graph, &spawns);

    let tags = node_of.keys().flat_map(|id| &level.waypoint(*id).tags);
    let weapons = tags.filter(|tag| matches!(tag, Tag::Weapon { .. }));
    report.add_unsupported("weapons, which its bots find by themselves", weapons.count());
    report.add_unsupported("names of areas", level.areas.len());
    let file = RcwFile::from_graph(&graph, &level.map, &level.player, &mut report);

    // A node's id is still its index in the graph that was thinned.
    let origins = pack_links(&bot_graph);
    let links = graph.edges.iter().filter_map(|edge| {
        Some((edge.ends.map(|end| end as u32), *origins.get(&edge.ends.map(|end| graph.nodes[end].id))?))
    });
    Ok(BuiltPack { pack: Pack::Rcw(file), report, links: links.collect() })
}

fn abilities(level: &Level) -> BotAbilities {
    let (game, params) = (BotGame::of(&level.player), BotParams::RCBOT2);
    BotAbilities {
        standing_height: params.height,
        crouched_height: params.height,
        safe_fall: safe_fall(&level.player),
        range: params.range,
        touch_radius: params.touch_radius,
        skills: usable_skills(PackTarget::Rcbot2),
        uses_doors: game == BotGame::CounterStrike,
        presses_door_buttons: false,
        presses_lift_buttons: game == BotGame::HalfLife,
        stops: false,
        flight: None,
        sees_what_is_shut: true,
        has_grid: false,
        solves_puzzles: false,
    }
}

/// Gives each link that is for one team or opens later a node of its own at its end, to carry that flag.
fn add_gates(graph: &mut BotGraph) {
    let gated = graph.raw_edges().iter().filter(|edge| edge.weight.team.is_some() || edge.weight.opens_later);
    for (from, to) in Vec::from_iter(gated.map(|edge| (edge.source(), edge.target()))) {
        let Some(edge) = graph.find_edge(from, to) else { continue };
        let link = graph[edge];
        let mut onwards =
            BotLink { team: None, opens_later: false, mover: None, ..link.as_walk().continued() };
        onwards.technique.via = None;
        insert_node(graph, edge, graph[to], [link, onwards]);
    }
}
