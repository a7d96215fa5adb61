//! `--graph` and `--fix`.

use std::path::Path;

use miette::Result;
use waysmith_check::{Baseline, MapReport, RepairError};
use waysmith_level::PlayerSize;
use waysmith_packs::Pack;

use super::arguments::Arguments;
use super::one_map::Checked;
use crate::files::about;
use crate::graph::GraphFile;
use crate::input::Reader;
use crate::loaded_map::LoadedMap;
use crate::summary::count;
use crate::{console, output};

pub fn check(
    path: &Path,
    reader: &Reader,
    graph: &GraphFile,
    baseline: Option<Baseline>,
    arguments: &Arguments,
) -> Result<Checked> {
    let map = reader.map(path)?;
    let policy = map.author.policy()?;
    let repaired =
        arguments.output.as_ref().map(|output| repair(&map, graph, output, arguments.force)).transpose()?;
    let report = findings_of(&map, repaired.as_ref().unwrap_or(graph))?;
    Ok(Checked::new(path, MapReport { path: path.display().to_string(), ..report }, policy, baseline))
}

fn findings_of(map: &LoadedMap, graph: &GraphFile) -> Result<MapReport> {
    map.outcome(waysmith_check::audit(map.source(), &graph.pack, &graph.path.display().to_string()))
}

fn repair(map: &LoadedMap, graph: &GraphFile, path: &Path, is_forced: bool) -> Result<GraphFile> {
    if !is_forced && output::existing(path)?.is_some() {
        return Err(output::refusal(path, "exists, and may be someone's work"));
    }
    let pack = match waysmith_check::repair(map.source(), &graph.pack, &mut |stage| map.show(stage)) {
        Err(RepairError::Generate(error)) => map.outcome(Err(error)),
        result => about(&graph.path, result),
    }?;
    output::write(path, &pack.to_bytes())?;
    let size = |pack: &Pack| {
        let outline = pack.outline(&PlayerSize::default());
        let noun = pack.target().noun();
        format!("{} and {}", count(outline.stations.len(), noun), count(outline.legs.len(), "link"))
    };
    console::say(&format!(
        "wrote {} with {}; {} has {}",
        path.display(),
        size(&pack),
        graph.path.display(),
        size(&graph.pack)
    ));
    Ok(GraphFile { path: path.into(), pack })
}
