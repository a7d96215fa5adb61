//! Packs for the Botrix plugin, version 1.0.
//!
//! Its bots roam to any waypoint over any link, so [`export`] first selects what they can do and
//! come back from, clears the way for its binding of doors, pads the graph to the size at which
//! they start to move, and writes it.

mod binding;
mod file;
mod marks;
mod numbers;
mod padding;
mod paths;
mod selection;
mod stamp;

use std::collections::BTreeMap;

use glam::Vec3;
use miette::Diagnostic;
use petgraph::graph::DiGraph;
use thiserror::Error;
use waysmith_level::{Level, Tag, WaypointId};

use numbers::Numbers;
pub use paths::Unusable;
pub use stamp::Origin;

/// With fewer waypoints than this, bots stand still.
const FEWEST_WAYPOINTS: usize = 65;
/// The visibility table of this many waypoints takes 128 MB.
const MOST_WAYPOINTS: usize = 32_768;
/// A bot looks its waypoint up again when it is further from it than this.
const SAFE_LENGTH: f32 = 256.0;

/// A finished `.way` file.
pub struct Pack {
    /// The file.
    pub bytes: Vec<u8>,
    /// How it differs from the level.
    pub report: Report,
}

/// What a pack holds, and what it leaves out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// Waypoints in the pack.
    pub waypoints: usize,
    /// Links in the pack.
    pub links: usize,
    /// Links that Botrix cannot follow, by cause.
    pub unusable_links: BTreeMap<Unusable, usize>,
    /// Waypoints that only those links lead to.
    pub unreachable_waypoints: usize,
    /// Waypoints from which a bot could not get back.
    pub trapped_waypoints: usize,
    /// Waypoints of small, empty places whose only way in or out is a long or harmful fall.
    pub risky_waypoints: usize,
    /// How many parts there are with no link between them.
    pub separate_parts: usize,
    /// Spawns that are among the waypoints left out.
    pub lost_spawns: usize,
    /// Pickups that are.
    pub lost_pickups: usize,
    /// Waypoints added to reach the least number that Botrix takes.
    pub added_waypoints: usize,
    /// Doors that links of the pack lead through.
    pub doors: usize,
    /// Those of them that start closed, and open only from where no bot would go to do it.
    pub doors_left_shut: usize,
    /// Those for which Botrix may take another waypoint for one of the two sides.
    pub doors_bound_amiss: usize,
}

/// Why a level gives no pack.
#[derive(Debug, Error, Diagnostic)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each case means")]
pub enum PackError {
    #[error("no spawn leads to a route that Botrix can follow")]
    #[diagnostic(help(
        "its bots cannot swim or use teleports and jump pads; look at the level with level-view"
    ))]
    NoRoute,

    #[error("the level has {0} waypoints, and a pack is limited to {MOST_WAYPOINTS}")]
    #[diagnostic(help("clip off the parts of the map where players are not meant to go"))]
    TooLarge(usize),
}

/// A waypoint of the pack.
#[derive(Clone, Copy)]
struct Stop {
    /// Botrix places waypoints at the height of the eyes.
    eye: Vec3,
    /// The waypoint of the level that it is, or whose sight it borrows.
    source: WaypointId,
    is_added: bool,
}

type Graph = DiGraph<Stop, paths::Path>;

/// The figures in Botrix's own configuration for a game.
struct Game {
    standing_eye: f32,
    crouched_eye: f32,
    /// It takes deeper falls for harmful.
    safe_fall: f32,
    door_classes: &'static [&'static str],
    button_classes: &'static [&'static str],
}

impl Game {
    fn of(level: &Level) -> Self {
        // By size and not by name, so that a user's own profile for the game counts too.
        match level.player.width >= 48.0 {
            true => Self {
                standing_eye: 68.0,
                crouched_eye: 48.0,
                safe_fall: 269.0,
                door_classes: &[],
                button_classes: &[],
            },
            false => Self {
                standing_eye: 64.0,
                crouched_eye: 36.0,
                safe_fall: 185.0,
                door_classes: &["prop_door_rotating", "func_door", "func_tracktrain"],
                button_classes: &["func_button"],
            },
        }
    }

    fn eye(&self, level: &Level, id: WaypointId) -> Vec3 {
        let waypoint = level.waypoint(id);
        waypoint.position
            + Vec3::Z * if waypoint.has(&Tag::Crouch) { self.crouched_eye } else { self.standing_eye }
    }
}

/// The pack for a level.
pub fn export(level: &Level) -> Result<Pack, PackError> {
    if level.waypoints.len() > MOST_WAYPOINTS {
        return Err(PackError::TooLarge(level.waypoints.len()));
    }
    let game = Game::of(level);
    let numbers = Numbers::new(level, &game);
    let (mut graph, mut report) = selection::select(level, &game);
    if graph.edge_count() == 0 {
        return Err(PackError::NoRoute);
    }
    binding::favour_pairs(level, &numbers, &mut graph);
    padding::pad(&mut graph, |eye| binding::is_reserved(level, &numbers, eye));
    binding::report(level, &numbers, &graph, &mut report);
    (report.waypoints, report.links) = (graph.node_count(), graph.edge_count());
    report.added_waypoints = graph.node_weights().filter(|stop| stop.is_added).count();
    let mut bytes = file::write(level, &numbers, &graph);
    stamp::apply(&mut bytes, level.source().unwrap_or_default());
    Ok(Pack { bytes, report })
}

/// The name under which Botrix looks for a map's pack.
pub fn file_name(map: &str) -> String {
    map.to_ascii_lowercase() + ".way"
}
