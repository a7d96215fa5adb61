//! Packs for Botrix 1.0.

use itertools::iproduct;
use waysmith_level::Level;

use super::entity_numbers::EntityNumbers;
use super::{abilities, door_binding, encode, item_binding, padding};
use crate::error::PackError;
use crate::export::bot_graph::{BotGraph, pack_links, select, shape_links};
use crate::export::{BuiltPack, Corrections};
use crate::formats::way::WayFile;
use crate::pack::Pack;

pub fn export(level: &Level, corrections: &Corrections) -> Result<BuiltPack, PackError> {
    let numbers = EntityNumbers::new(level);
    let is_reserved = |position| door_binding::is_reserved(level, &numbers, position);
    let bot = abilities::current(&level.player);
    let (mut graph, mut report) = select(level, &bot, corrections)?;
    report.guiding_waypoints = shape_links(level, &mut graph, &bot, is_reserved);
    item_binding::make_own_nearest(level, &mut graph);
    door_binding::make_sides_nearest(level, &numbers, &mut graph);
    report.added_waypoints = padding::pad(&mut graph, is_reserved);
    door_binding::report_doors(level, &numbers, &graph, &mut report);
    report.add_unsupported("names of areas, which Botrix would mix up", level.areas.len());
    let mut file = encode::to_file(level, &numbers, &graph, &bot);
    copy_visibility(level, &graph, &mut file);
    Ok(BuiltPack { pack: Pack::Way(file), report, links: pack_links(&graph) })
}

/// Two nodes see each other if their waypoints in the level do, or if they have the same one.
fn copy_visibility(level: &Level, graph: &BotGraph, file: &mut WayFile) {
    let mut nodes_of = vec![Vec::new(); level.waypoints.len()];
    for id in graph.node_indices() {
        nodes_of[graph[id].waypoint.index()].push(id.index());
    }
    let itself = (0..level.waypoints.len()).map(|index| (index, index));
    let pairs = level.sight_pairs().map(|(a, b)| (a.index(), b.index())).chain(itself);
    file.set_visibility(
        pairs.flat_map(|(a, b)| iproduct!(&nodes_of[a], &nodes_of[b]).map(|(a, b)| [*a, *b])),
    );
}
