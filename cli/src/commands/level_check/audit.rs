//! `--graph` and `--fix`: auditing and repairing a bot's waypoint file or a nav mesh.

use std::path::Path;

use miette::Result;
use waysmith_api::{CheckedMap, Checker, GraphFile, LoadedMap, MapReport, Severity};
use waysmith_files::count;
use waysmith_level::PlayerSize;

use super::args::LevelCheckArgs;
use crate::reader::Reader;
use crate::{console, output};

/// With `--fix`, the result is that of the repaired copy.
pub fn run(
    args: &LevelCheckArgs,
    reader: &Reader,
    checker: &Checker,
    map: &Path,
    graph: &GraphFile,
) -> Result<CheckedMap> {
    let map = reader.map(map)?;
    // A mistake in the waivers must stop the run before a file is written.
    map.config_file().policy()?;
    let mut report = audit(&map, graph)?;
    if let Some(path) = &args.output {
        let before = describe(graph, &report);
        let repaired = GraphFile { path: path.clone(), pack: graph.repair(&map)? };
        output::check_extension(path, repaired.pack.target().extension(), args.force)?;
        output::write(output::to(path, args.force), &repaired.pack.to_bytes())?;
        report = audit(&map, &repaired)?;
        let after = describe(&repaired, &report);
        console::say(&format!(
            "wrote {} with {after}\n  {} has {before}",
            path.display(),
            graph.path.display()
        ));
    }
    reader.load(|_| checker.accept_audit(&map, report))
}

fn audit(map: &LoadedMap, graph: &GraphFile) -> Result<MapReport> {
    Ok(graph.audit(map, &waysmith_files::slashed(&graph.path))?)
}

fn describe(GraphFile { pack, .. }: &GraphFile, report: &MapReport) -> String {
    let outline = pack.stored_graph(&PlayerSize::default());
    let counts = [
        (outline.nodes.len(), pack.target().noun()),
        (outline.edges.len(), "link"),
        (report.count(Severity::Error), "error"),
        (report.count(Severity::Warning), "warning"),
    ];
    counts.map(|(number, noun)| count(number, noun)).join(", ")
}
