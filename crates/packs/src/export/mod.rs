//! Making packs, from a level or from another program's graph.
//!
//! There is one exporter for each program. Those for waypoint bots, `botrix` and `rcbot2`, start from the `bot_graph`:
//! the part of a level that their bots can use. `nav_mesh` and `navbot` start from the `floor_graph`, which is the same
//! for the level's floor. `pruning` takes out of either graph whatever would strand or hurt a bot.

mod bot_graph;
mod botrix;
mod corrections;
mod floor_graph;
mod floor_index;
mod hazards;
mod nav_mesh;
mod navbot;
mod pruning;
mod rcbot2;

use rustc_hash::FxHashMap;
use waysmith_level::{Level, Skill, WaypointGraph};
use waysmith_physics::World;

pub use self::corrections::{Correction, Corrections, Fate, LinkId, PackLink};
pub use self::hazards::is_under_lift;
pub use self::rcbot2::sparsify as sparsify_for_rcbot2;
use crate::error::PackError;
use crate::formats::MAX_WAYPOINTS;
use crate::formats::nav::Layout;
use crate::formats::rcw::RcwFile;
use crate::formats::way::WayFile;
use crate::pack::{Export, Pack};
use crate::report::ExportReport;
use crate::stamp;
use crate::target::PackTarget;

/// A pack that bots can follow, before the analysis that they only need for fighting.
pub struct BuiltPack {
    pub pack: Pack,
    pub report: ExportReport,
    /// What each of its links was made from, by the ids that the pack has for the link's ends.
    pub links: FxHashMap<[u32; 2], PackLink>,
}

impl BuiltPack {
    /// Completes the file, with a stamp that [`PackOrigin`](crate::PackOrigin) reads. A `.nav` is analysed if the map's
    /// `world` is given.
    pub fn finish(mut self, level: &Level, world: Option<&World>) -> Export {
        if let Pack::Nav(mesh) = &mut self.pack {
            nav_mesh::analyse(mesh, level, world);
        }
        let fingerprint = level.input_hash().unwrap_or_default();
        let fingerprint = if world.is_some() { fingerprint.into() } else { stamp::untried(fingerprint) };
        let mut export = self.pack.to_export(self.report);
        stamp::apply(self.pack, &mut export.bytes, &fingerprint);
        export
    }
}

/// Makes the file for a level alone. Without the map no bot can try it, and a `.nav` only gets estimated visibility.
pub fn export(level: &Level, target: PackTarget) -> Result<Export, PackError> {
    target.check_game(&level.game, &level.player)?;
    Ok(build_pack(level, target, &Corrections::new())?.finish(level, None))
}

/// Makes the pack for a level.
pub fn build_pack(
    level: &Level,
    target: PackTarget,
    corrections: &Corrections,
) -> Result<BuiltPack, PackError> {
    match target {
        PackTarget::Botrix | PackTarget::Botrix2013 if level.waypoints.len() > MAX_WAYPOINTS => {
            Err(PackError::TooLarge(level.waypoints.len(), MAX_WAYPOINTS))
        }
        PackTarget::Botrix => botrix::export(level, corrections),
        PackTarget::Botrix2013 => {
            let (way, report) = botrix::export_2013(level)?;
            Ok(BuiltPack { pack: Pack::Way(way), report, links: FxHashMap::default() })
        }
        PackTarget::Rcbot2 => rcbot2::export(level, corrections),
        PackTarget::Nav(Layout::Left4Dead) => Err(PackError::UnwrittenLayout),
        PackTarget::Nav(layout) => nav_mesh::export(level, layout, corrections),
        PackTarget::NavBot => navbot::export(level, corrections),
    }
}

/// The skills that a pack can give a target's bots.
fn usable_skills(target: PackTarget) -> &'static [Skill] {
    match target {
        // The format has a flag for sprinting, but it does not work.
        PackTarget::Botrix => &[Skill::Swim, Skill::Teleport, Skill::Push],
        PackTarget::Botrix2013 => &[Skill::BoxClimb],
        PackTarget::Rcbot2 => {
            &[Skill::Swim, Skill::Teleport, Skill::Push, Skill::Sprint, Skill::AirJump, Skill::Mount]
        }
        PackTarget::Nav(_) => &[Skill::Swim],
        PackTarget::NavBot => {
            &[Skill::Swim, Skill::Teleport, Skill::Push, Skill::AirJump, Skill::Mount, Skill::CrouchFirst]
        }
    }
}

/// Writes a nav mesh for other bots, area for area. `level` only supplies the map's name, game and sizes. Returns `None`
/// unless both the pack and the target are meshes.
pub fn convert_mesh(pack: &Pack, level: &Level, target: PackTarget, world: &World) -> Option<Export> {
    let (mesh, mut report) = (pack.mesh()?, ExportReport::default());
    let converted = match target {
        PackTarget::Nav(layout) => {
            let mut mesh = mesh.with_layout(layout);
            if let Pack::Smnav(_) = pack {
                pack.report_graph_losses(&level.player, &mut report);
                mesh.header.map_size = level.map_size.unwrap_or(0);
            }
            // Team Fortress 2's bots are blind without the lists.
            if layout == Layout::TeamFortress && mesh.areas.iter().all(|area| area.visible.0.is_empty()) {
                nav_mesh::analyse(&mut mesh, level, Some(world));
            }
            Pack::Nav(mesh)
        }
        PackTarget::NavBot => {
            if let Pack::Smnav(_) = pack {
                pack.report_graph_losses(&level.player, &mut report);
            }
            Pack::for_navbot(mesh, level)
        }
        PackTarget::Botrix | PackTarget::Botrix2013 | PackTarget::Rcbot2 => return None,
    };
    Some(converted.to_export(report))
}

/// Writes another program's pack in the target's format.
///
/// `graph` is the pack's, fitted to the map. `level` supplies the map's name, the player's size and, for a nav mesh that
/// is made from waypoints, the floor. `visible_pairs` returns the pairs of nodes that see each other, and is only called
/// if the format stores those.
pub fn convert(
    mut graph: WaypointGraph,
    level: &Level,
    target: PackTarget,
    world: &World,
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
            report.sparsified_waypoints = rcbot2::sparsify(&mut graph, &[]);
            Pack::Rcw(RcwFile::from_graph(&graph, &level.map, &level.player, &mut report))
        }
        PackTarget::Nav(Layout::Left4Dead) => return Err(PackError::UnwrittenLayout),
        PackTarget::Nav(layout) => {
            let mut mesh = nav_mesh::covered_by(level, layout, &graph)?;
            nav_mesh::analyse(&mut mesh, level, Some(world));
            Pack::Nav(mesh)
        }
        PackTarget::NavBot => Pack::for_navbot(&nav_mesh::covered_by(level, Layout::Plain, &graph)?, level),
    };
    Ok(pack.to_export(report))
}
