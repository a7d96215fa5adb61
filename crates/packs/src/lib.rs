//! Other programs' graph formats.
//!
//! A [`Pack`] is a file of one of them, field for field: [`way`], [`rcw`] or [`nav`]. Each can say its faults, and
//! turn into and come from a [`Sketch`], which is how one is converted to another. [`export`] makes a pack from a
//! level: `roaming` selects what a bot can do for `botrix` and `rcbot`, and `mesh` writes out the floor.

mod botrix;
mod bytes;
mod mesh;
pub mod nav;
mod pack;
mod rcbot;
pub mod rcw;
mod report;
mod roaming;
mod stamp;
pub mod way;

use std::path::{Path, PathBuf};

pub use bytes::{MOST_BYTES, ReadError};
use miette::Diagnostic;
pub use pack::{BotParams, GraphRepair, Pack, PackFault};
pub use report::ExportReport;
pub use roaming::Unusable;
pub use stamp::PackOrigin;
use thiserror::Error;
use waysmith_level::{Level, WaypointGraph};

/// The visibility table of this many waypoints takes 128 MB.
const MOST_WAYPOINTS: usize = 32_768;

/// The program that is to load a pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackTarget {
    /// Botrix 1.0.
    Botrix,
    /// The Botrix of 2013, with its puzzle mod.
    Botrix2013,
    /// RCBot2.
    Rcbot2,
    /// A game's own bots, or NavBot.
    Nav(nav::Layout),
}

impl PackTarget {
    /// For messages.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Botrix => "Botrix",
            Self::Botrix2013 => "Botrix 2013",
            Self::Rcbot2 => "RCBot2",
            Self::Nav(nav::Layout::Plain) => "a plain .nav",
            Self::Nav(nav::Layout::CounterStrike) => "Counter-Strike's .nav",
            Self::Nav(nav::Layout::TeamFortress) => "Team Fortress 2's .nav",
            Self::Nav(nav::Layout::Left4Dead) => "Left 4 Dead 2's .nav",
        }
    }

    /// What its graphs are made of, for messages.
    pub const fn noun(self) -> &'static str {
        if let Self::Nav(_) = self { "area" } else { "waypoint" }
    }

    /// The name under which it looks for a map's pack.
    pub fn file_name(self, map: &str) -> String {
        let is_lower_case = matches!(self, Self::Botrix | Self::Botrix2013);
        let name = format!("{map}.{}", self.ending());
        if is_lower_case { name.to_ascii_lowercase() } else { name }
    }

    /// Of its files' names, without the dot.
    pub fn ending(self) -> &'static str {
        match self {
            Self::Botrix | Self::Botrix2013 => "way",
            Self::Rcbot2 => "rcw",
            Self::Nav(_) => "nav",
        }
    }

    /// Where it looks for that, within the folder of a game that has this name.
    pub fn folder(self, game: impl AsRef<Path>) -> PathBuf {
        match self {
            Self::Botrix | Self::Botrix2013 => ["addons", "botrix", "waypoints"].iter().collect(),
            Self::Rcbot2 => PathBuf::from_iter(["addons", "rcbot2", "waypoints"]).join(game),
            Self::Nav(_) => "maps".into(),
        }
    }
}

/// A finished file.
pub struct Export {
    /// The file.
    pub bytes: Vec<u8>,
    /// Whom it is for.
    pub target: PackTarget,
    /// What that would trip over.
    pub faults: Vec<PackFault>,
    /// How it differs from what it was made from.
    pub report: ExportReport,
}

/// Why there is no pack.
#[derive(Debug, Error, Diagnostic)]
#[expect(missing_docs, reason = "the messages say what each case means")]
pub enum PackError {
    #[error("no spawn leads to a route that the bots can follow")]
    #[diagnostic(help(
        "they use no teleports or jump pads, and Botrix's do not swim; look at the level with level-view"
    ))]
    NoRoute,

    #[error("there is no floor to make a mesh of")]
    #[diagnostic(help("give the map itself, or a graph that lies on its floor"))]
    NoFloor,

    #[error("there are {0} waypoints, and this kind of pack is limited to {1}")]
    #[diagnostic(help("clip off the parts of the map where players are not meant to go"))]
    TooLarge(usize, usize),
}

/// The file for a level, with a stamp that [`Origin`] reads.
pub fn export(level: &Level, target: PackTarget) -> Result<Export, PackError> {
    let (pack, report) = make(level, target)?;
    let mut export = pack.finish(report);
    stamp::apply(pack, &mut export.bytes, level.source().unwrap_or_default());
    Ok(export)
}

/// The same before it is written.
pub fn make(level: &Level, target: PackTarget) -> Result<(Pack, ExportReport), PackError> {
    if level.waypoints.len() > MOST_WAYPOINTS && !matches!(target, PackTarget::Nav(_)) {
        return Err(PackError::TooLarge(level.waypoints.len(), MOST_WAYPOINTS));
    }
    match target {
        PackTarget::Botrix => botrix::export(level).map(|(way, report)| (Pack::Way(way), report)),
        PackTarget::Botrix2013 => botrix::puzzle::export(level).map(|(way, report)| (Pack::Way(way), report)),
        PackTarget::Rcbot2 => rcbot::export(level).map(|(rcw, report)| (Pack::Rcw(rcw), report)),
        PackTarget::Nav(layout) => {
            mesh::export(level, layout, None).map(|(nav, report)| (Pack::Nav(nav), report))
        }
    }
}

/// Another program's graph for a target. Of `level` it takes the names and sizes, and for a mesh the floor.
/// `sight` gives the pairs of some stations that see each other.
pub fn convert(
    mut sketch: WaypointGraph,
    level: &Level,
    target: PackTarget,
    sight: impl FnOnce(&WaypointGraph) -> Vec<[usize; 2]>,
) -> Result<Export, PackError> {
    let mut report = ExportReport::default();
    let pack = match target {
        PackTarget::Botrix | PackTarget::Botrix2013 if sketch.stations.len() > MOST_WAYPOINTS => {
            return Err(PackError::TooLarge(sketch.stations.len(), MOST_WAYPOINTS));
        }
        PackTarget::Botrix | PackTarget::Botrix2013 => {
            let mut way = way::WayFile::of_sketch(
                &sketch,
                &level.map,
                &level.player,
                target == PackTarget::Botrix2013,
                &mut report,
            );
            if target == PackTarget::Botrix {
                way.set_sight(sight(&sketch));
            }
            Pack::Way(way)
        }
        PackTarget::Rcbot2 => {
            report.thinned_waypoints = rcbot::thin(&mut sketch)?;
            Pack::Rcw(rcw::RcwFile::of_sketch(&sketch, &level.map, &level.player, &mut report))
        }
        PackTarget::Nav(layout) => {
            let nav;
            (nav, report) = mesh::export(level, layout, Some(&sketch))?;
            Pack::Nav(nav)
        }
    };
    Ok(pack.finish(report))
}
