//! What of a level the bots that follow waypoints get. They roam to any waypoint over any link, so [`selection`] keeps
//! what they can do and come back from, as [`paths`] tells. Then each jump gets one of the [`take_offs`].

mod paths;
mod selection;
mod take_offs;

use glam::Vec3;
pub use paths::{Path, Unusable};
use petgraph::graph::DiGraph;
pub use selection::select;
pub use take_offs::add_take_offs;
use waysmith_level::{Level, Tag, WaypointId};

/// A waypoint of the pack.
#[derive(Clone, Copy)]
pub struct Stop {
    /// Where the pack has it, which for Botrix is at the height of the eyes.
    pub eye: Vec3,
    /// The waypoint of the level that it is, or whose sight it borrows.
    pub source: WaypointId,
    pub is_added: bool,
}

pub type Graph = DiGraph<Stop, Path>;

/// What a program's bots can do, in one game.
#[derive(Clone, Copy)]
pub struct Bot {
    /// Of a waypoint above the feet, where a player stands and where one must crouch.
    pub heights: [f32; 2],
    /// It takes deeper falls for harmful.
    pub safe_fall: f32,
    /// It looks its waypoint up again when it is further from it than this.
    pub range: f32,
    /// It swims, sprints and jumps in the air, and has no grid to stay within.
    pub is_agile: bool,
    /// It plans its way to the goal, and fetches boxes. So it needs no way back.
    pub solves_puzzles: bool,
}

impl Bot {
    fn eye(&self, level: &Level, id: WaypointId) -> Vec3 {
        let waypoint = level.waypoint(id);
        waypoint.position + Vec3::Z * self.heights[usize::from(waypoint.has(&Tag::Crouch))]
    }
}
