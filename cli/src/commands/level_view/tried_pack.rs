//! `--to`: a level's pack as its bots get it, with the places where they stick.

use miette::Result;
use waysmith_api::{GraphFile, Level, LoadedMap};
use waysmith_view::ImportedGraph;

use crate::bot_choice::BotChoice;

/// As many as `bot-playtest` makes, so that both name the same places.
const TRIPS: u32 = 1000;

pub fn import(map: &LoadedMap, level: &Level, bot: BotChoice) -> Result<ImportedGraph> {
    let (exporter, target) = (map.exporter(level)?, bot.target(&level.game, &level.player));
    let graph = GraphFile { path: map.path().into(), pack: exporter.pack(target)? };
    Ok(ImportedGraph {
        name: target.file_name(map.name()),
        outline: graph.pack.stored_graph(&level.player),
        areas: graph.area_corners(),
        findings: Vec::new(),
        snags: exporter.playtest(&graph.pack, TRIPS, 1).snags,
    })
}
