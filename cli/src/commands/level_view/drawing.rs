//! A level from above, or its areas as a diagram, as an SVG or PNG picture.

use miette::Result;
use waysmith_api::{Finding, GraphFile, Level, MapOrLevel};
use waysmith_view::{Overlay, PictureOptions};

use super::args::LevelViewArgs;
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
    let overlay = match &graph {
        Some(graph) => overlay_of(graph, &input)?,
        None => Overlay::NONE,
    };
    let mut level = input.into_level()?;
    if let Some(graph) = graph {
        let outline = graph.pack.stored_graph(&level.player);
        level = waysmith_view::with_graph(level, &outline);
    }
    let svg = if args.diagram {
        waysmith_view::diagram(&level)
    } else {
        let heights = args.min_height.unwrap_or(f32::MIN)..=args.max_height.unwrap_or(f32::MAX);
        about(&args.input, waysmith_view::svg(&level, &PictureOptions { heights, size: args.size, overlay }))?
    };
    Ok((level, format.render(&args.input, svg)?))
}

/// A nav mesh's areas and, if the input is a map, the findings of the graph's audit.
fn overlay_of(graph: &GraphFile, input: &MapOrLevel) -> Result<Overlay> {
    let findings = match input {
        MapOrLevel::Map(map) => graph.audit(map, "")?.findings,
        MapOrLevel::Level(_) => Vec::new(),
    };
    let placed = findings.iter().filter(|finding| finding.subject.is_none());
    Ok(Overlay {
        areas: graph.area_corners().into_iter().map(|[low, _, high, _]| [low, high]).collect(),
        faults: placed.map(|finding| (finding.position, caption(finding))).collect(),
        ..Overlay::NONE
    })
}

/// The rule's code, and the ids of the waypoint or link.
fn caption(finding: &Finding) -> String {
    let ids = finding.waypoints.iter().take(2).map(|id| format!(" {id}"));
    finding.code.code().to_owned() + &String::from_iter(ids)
}
