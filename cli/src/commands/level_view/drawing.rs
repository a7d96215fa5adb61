//! A level from above, or its areas as a diagram, as an SVG or PNG picture.

use miette::Result;
use waysmith_api::{Finding, GraphFile, Level, MapOrLevel, Vec3};
use waysmith_view::{Overlay, PictureOptions};

use super::args::LevelViewArgs;
use super::tried_pack;
use crate::bot_choice::BotChoice;
use crate::console::about;
use crate::picture::PictureFormat;
use crate::reader::Reader;

/// Returns the level that was drawn, and the picture's bytes.
pub fn render(args: &LevelViewArgs, format: PictureFormat) -> Result<(Level, Vec<u8>)> {
    let reader = Reader::new(&args.map_options)?;
    let graph = args.graph.as_deref().map(|path| reader.graph(path)).transpose()?;
    let input = match &args.map {
        Some(map) => MapOrLevel::Level(Box::new(reader.level(&args.input, Some(map))?)),
        None => reader.map_or_level(&args.input)?,
    };
    let (level, overlay) = match (graph, args.to) {
        (Some(graph), _) => with_audited_graph(input, &graph)?,
        (None, Some(bot)) => with_tried_pack(&reader, input, bot)?,
        (None, None) => (input.into_level()?, Overlay::NONE),
    };
    let svg = if args.diagram {
        waysmith_view::diagram(&level, waysmith_view::DiagramTheme::Light)
    } else {
        let heights = args.min_height.unwrap_or(f32::MIN)..=args.max_height.unwrap_or(f32::MAX);
        about(&args.input, waysmith_view::svg(&level, &PictureOptions { heights, size: args.size, overlay }))?
    };
    Ok((level, format.render(&args.input, svg)?))
}

/// The graph takes the place of the level's own. If the input is a map, the findings of an audit are drawn over it.
fn with_audited_graph(input: MapOrLevel, graph: &GraphFile) -> Result<(Level, Overlay)> {
    let findings = match &input {
        MapOrLevel::Map(map) => graph.audit(map, "")?.findings,
        MapOrLevel::Level(_) => Vec::new(),
    };
    let placed = findings.iter().filter(|finding| finding.subject.is_none());
    let faults = placed.map(|finding| (finding.position, caption(finding))).collect();
    let level = input.into_level()?;
    let outline = graph.pack.stored_graph(&level.player);
    Ok((waysmith_view::with_graph(level, &outline), overlay(&graph.area_corners(), faults)))
}

fn with_tried_pack(reader: &Reader, input: MapOrLevel, bot: BotChoice) -> Result<(Level, Overlay)> {
    let (map, level) = reader.map_and_level(input)?;
    let pack = tried_pack::import(&map, &level, bot)?;
    let faults = pack.snags.iter().map(|snag| (snag.position, format!("stuck {}", snag.trips))).collect();
    Ok((waysmith_view::with_graph(level, &pack.outline), overlay(&pack.areas, faults)))
}

fn overlay(areas: &[[Vec3; 4]], faults: Vec<(Vec3, String)>) -> Overlay {
    Overlay { areas: areas.iter().map(|[low, _, high, _]| [*low, *high]).collect(), faults, ..Overlay::NONE }
}

/// The rule's code, and the ids of the waypoint or link.
fn caption(finding: &Finding) -> String {
    let ids = finding.waypoints.iter().take(2).map(|id| format!(" {id}"));
    finding.code.code().to_owned() + &String::from_iter(ids)
}
