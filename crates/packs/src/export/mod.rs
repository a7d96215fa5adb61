//! Making packs, from a level or from another program's graph.
//!
//! There is one exporter for each program. Those for waypoint bots, `botrix` and `rcbot2`, start from the
//! `bot_graph`: the part of a level that their bots can use. `nav_mesh` writes out the level's floor.

mod bot_graph;
mod botrix;
mod floor_index;
mod nav_mesh;
mod rcbot2;

use waysmith_level::{Level, WaypointGraph};

use crate::error::PackError;
use crate::formats::MAX_WAYPOINTS;
use crate::formats::rcw::RcwFile;
use crate::formats::way::WayFile;
use crate::pack::{Export, Pack};
use crate::report::ExportReport;
use crate::stamp;
use crate::target::PackTarget;

/// Makes the file for a level, with a stamp that [`PackOrigin`](crate::PackOrigin) reads.
pub fn export(level: &Level, target: PackTarget) -> Result<Export, PackError> {
    let (pack, report) = build_pack(level, target)?;
    let mut export = pack.to_export(report);
    stamp::apply(pack, &mut export.bytes, level.input_hash().unwrap_or_default());
    Ok(export)
}

/// Makes the pack for a level, without serialising or stamping it.
pub fn build_pack(level: &Level, target: PackTarget) -> Result<(Pack, ExportReport), PackError> {
    if level.waypoints.len() > MAX_WAYPOINTS && !matches!(target, PackTarget::Nav(_)) {
        return Err(PackError::TooLarge(level.waypoints.len(), MAX_WAYPOINTS));
    }
    match target {
        PackTarget::Botrix => botrix::export(level).map(|(way, report)| (Pack::Way(way), report)),
        PackTarget::Botrix2013 => botrix::export_2013(level).map(|(way, report)| (Pack::Way(way), report)),
        PackTarget::Rcbot2 => rcbot2::export(level).map(|(rcw, report)| (Pack::Rcw(rcw), report)),
        PackTarget::Nav(layout) => {
            nav_mesh::export(level, layout, None).map(|(nav, report)| (Pack::Nav(nav), report))
        }
    }
}

/// Writes another program's graph in the target's format.
///
/// `level` supplies the map's name, the player's size and, for a nav mesh, the floor. `visible_pairs` returns the
/// pairs of nodes that see each other, and is only called if the format stores those.
pub fn convert(
    mut graph: WaypointGraph,
    level: &Level,
    target: PackTarget,
    visible_pairs: impl FnOnce(&WaypointGraph) -> Vec<[usize; 2]>,
) -> Result<Export, PackError> {
    let mut report = ExportReport::default();
    let pack = match target {
        PackTarget::Botrix | PackTarget::Botrix2013 => {
            if graph.nodes.len() > MAX_WAYPOINTS {
                return Err(PackError::TooLarge(graph.nodes.len(), MAX_WAYPOINTS));
            }
            let is_2013 = target == PackTarget::Botrix2013;
            let mut way = WayFile::from_graph(&graph, &level.map, &level.player, is_2013, &mut report);
            if !is_2013 {
                way.set_visibility(visible_pairs(&graph));
            }
            Pack::Way(way)
        }
        PackTarget::Rcbot2 => {
            report.sparsified_waypoints = rcbot2::sparsify(&mut graph)?;
            Pack::Rcw(RcwFile::from_graph(&graph, &level.map, &level.player, &mut report))
        }
        PackTarget::Nav(layout) => {
            let (nav, mesh_report) = nav_mesh::export(level, layout, Some(&graph))?;
            report = mesh_report;
            Pack::Nav(nav)
        }
    };
    Ok(pack.to_export(report))
}
