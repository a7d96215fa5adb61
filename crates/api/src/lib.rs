//! Waysmith as a library: open a Source-engine map or a level file, generate waypoints, find a route, check the map,
//! and export the files that bots load. The commands are built on this crate.
//!
//! Start with a [`Loader`]. It opens a map as a [`LoadedMap`], together with its `MAP.toml`, game profile, saved hulls
//! and prop models, or a level file as a [`LoadedLevel`], after checking that it is not stale. A [`Level`] is plain
//! data: waypoints, and the links between them that a simulated player has travelled. Lengths are map units, Z is up,
//! and a position is a player's feet.
//!
//! Nothing here prints or keeps global state. Failures are [`Error`]s, which are [`miette::Diagnostic`]s with a
//! remedy, and warnings wait in [`Loader::take_warnings`]. Work runs on the current rayon pool, and its result does
//! not depend on the number of threads.
//!
//! # Finding a route
//!
//! A bot runtime needs only the level file.
//!
//! ```
//! use waysmith_api::Loader;
//!
//! let level = Loader::default().open_level("../../fixtures/format-1/yard.level.json")?.level;
//! let start = level.players.starts[0];
//! let goal = level.goal.as_ref().and_then(|goal| goal.waypoint).expect("the yard has a goal");
//!
//! let route = level.route(start, goal).expect("it can be reached");
//! for link in &route.links {
//!     println!("{} to {}", link.kind.name(), level.waypoint(link.to).position);
//! }
//! assert_eq!(route.waypoints().last(), Some(goal));
//! # Ok::<(), waysmith_api::Error>(())
//! ```
//!
//! # Generating and exporting
//!
//! An [`Exporter`] has simulated bots try a pack in its map. Without the map, [`export`] makes one that is untried. An
//! [`OutputFile`] replaces a file only if Waysmith wrote it and nobody has edited it since.
//!
//! ```
//! use waysmith_api::{LevelFile, Loader, OutputFile, PackTarget};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path();
//! let loader = Loader::default();
//! let map = loader.open_map("../../fixtures/courtyard.bsp")?;
//! let file = LevelFile::new(&map, map.generate()?);
//! let level_path = folder.join("courtyard.level.json");
//! file.save(OutputFile::new(&level_path, false, loader.inputs()))?;
//! assert!(map.is_source_of(&level_path)?);
//!
//! let pack = map.exporter(&file.level)?.export(PackTarget::Rcbot2)?;
//! let pack_path = folder.join(PackTarget::Rcbot2.file_name(map.name()));
//! OutputFile::new(&pack_path, false, loader.inputs()).write(&pack.bytes)?;
//! assert!(pack.report.waypoints > 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Checking
//!
//! [`Checker::check_one`] gives the report that `level-check` prints.
//!
//! ```
//! use waysmith_api::{CheckOptions, Checker, Loader, Verdict};
//!
//! let report = Checker::check_one(&Loader::default(), "../../fixtures/courtyard.bsp", CheckOptions::default())?;
//! for finding in &report.findings {
//!     println!("{} at {}: {}", finding.code.code(), finding.position, finding.message);
//! }
//! assert_eq!(report.verdict, Verdict::NoGoal);
//! # Ok::<(), waysmith_api::Error>(())
//! ```
//!
//! # Other types
//!
//! The crates that define the parts of a level, a report or a pack are re-exported, as [`level`], [`check`],
//! [`packs`] and so on, so a program needs to depend only on this one.

#![warn(missing_docs)]

mod checking;
mod config;
mod editing;
mod error;
mod exporter;
mod graph;
mod hulls;
mod level_file;
mod loaded_level;
mod loaded_map;
mod loader;
mod options;
pub mod paths;
mod staleness;
mod warning;

pub use checking::{Campaign, CheckOptions, CheckedMap, Checker, PolicyFiles, is_excluded};
pub use config::ConfigFile;
pub use editing::{AreaChange, Change, ChangeOutcome, EditRefusal, Editor};
pub use error::{EditError, Error, Result};
pub use exporter::Exporter;
pub use glam::Vec3;
pub use graph::GraphFile;
pub use hulls::HullsUpdate;
pub use level_file::LevelFile;
pub use loaded_level::{LoadedLevel, MapOrLevel};
pub use loaded_map::{Generation, LoadedMap};
pub use loader::Loader;
pub use options::{GameChoice, LoadOptions, StageCallback};
pub use warning::Warning;
pub use waysmith_check::{Finding, MapReport, SearchBudget, Severity, Verdict};
pub use waysmith_files::OutputFile;
pub use waysmith_level::{Level, Link, LinkKind, Place, Route, Routes, Tag, Waypoint, WaypointId};
pub use waysmith_navgen::Stage;
pub use waysmith_packs::{Export, PackTarget, export};
pub use {
    waysmith_bots as bots, waysmith_check as check, waysmith_files as files, waysmith_game as game,
    waysmith_level as level, waysmith_map as map, waysmith_navgen as navgen, waysmith_packs as packs,
    waysmith_sim as sim,
};
