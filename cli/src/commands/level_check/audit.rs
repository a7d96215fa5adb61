//! `--graph` and `--fix`.

use std::path::Path;

use miette::Result;
use waysmith_check::{Baseline, MapReport, RepairError, Severity};
use waysmith_level::PlayerSize;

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
    let mut report = findings_of(&map, graph)?;
    if let Some(output) = &arguments.output {
        let repaired = repair(&map, graph, output, arguments.force)?;
        let before = std::mem::replace(&mut report, findings_of(&map, &repaired)?);
        console::say(&format!(
            "wrote {} with {}\n  {} has {}",
            output.display(),
            state(&repaired, &report),
            graph.path.display(),
            state(graph, &before)
        ));
    }
    Ok(Checked::new(path, MapReport { path: path.display().to_string(), ..report }, policy, baseline))
}

fn findings_of(map: &LoadedMap, graph: &GraphFile) -> Result<MapReport> {
    map.outcome(waysmith_check::audit(map.source(), &graph.pack, &graph.path.display().to_string()))
}

fn repair(map: &LoadedMap, graph: &GraphFile, path: &Path, is_forced: bool) -> Result<GraphFile> {
    let pack = match waysmith_check::repair(map.source(), &graph.pack, &mut |stage| map.show(stage)) {
        Err(RepairError::Generate(error)) => map.outcome(Err(error)),
        result => about(&graph.path, result),
    }?;
    let bytes = pack.to_bytes();
    output::check_ending(path, pack.target().ending(), is_forced)?;
    output::to(path, is_forced).write(&bytes)?;
    Ok(GraphFile { path: path.into(), pack })
}

fn state(GraphFile { pack, .. }: &GraphFile, report: &MapReport) -> String {
    let outline = pack.outline(&PlayerSize::default());
    let counts = [
        (outline.stations.len(), pack.target().noun()),
        (outline.legs.len(), "link"),
        (report.count(Severity::Error), "error"),
        (report.count(Severity::Warning), "warning"),
    ];
    counts.map(|(number, noun)| count(number, noun)).join(", ")
}
