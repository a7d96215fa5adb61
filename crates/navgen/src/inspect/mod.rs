//! Questions about a map that its level file does not answer. [`Inspector`] is the one entry point.
//!
//! | To learn | Ask |
//! |---|---|
//! | Where players start, what ends the map, and whether an exit works | [`Inspector::ends`], [`Inspection::exit_fault`] |
//! | What becomes of players at spawns and teleport destinations | [`Inspector::spawns`], [`Inspector::teleporters`] |
//! | Which nodes and edges of another program's graph a player can use | [`Inspector::snap_nodes`], [`Inspector::keep_proved`], [`Inspector::best_move`] |
//! | What such a graph should cover | [`Inspector::surveyed_floor`] |
//! | Where the floor is, and which waypoint it belongs to | [`Inspector::survey`], and then [`BareSurvey::with_level`], which gives an [`Inspection`] |
//! | Why a place is out of reach | [`GapFinder`] |
//! | Where players might get with unmodelled help | [`Inspection::wider_reach`] |
//! | Where players are trapped or leave the map, and where boxes are lost | [`Inspection::pits`], [`Inspection::out_of_bounds_moves`], [`Inspection::box_sinks`] |
//! | Which hazards and dives players live through | [`Inspection::cut_deadly_links`], [`Inspection::add_hazard_crossings`] |
//! | Which ladders cannot be used | [`Inspection::faulty_ladders`] |

mod arrivals;
mod bare_survey;
mod box_sinks;
mod characters;
mod coverage;
mod crossings;
mod currents;
mod exits;
mod exposure;
mod fatal_triggers;
mod gaps;
mod inspection;
mod inspector;
mod jumps;
mod ladders;
mod obstacles;
mod out_of_bounds;
mod pits;
mod skilled_sites;
mod spans;
mod validate;
mod wider_reach;

pub use arrivals::{PlayerFit, SpawnCheck, SpawnFault, Teleporter};
pub use bare_survey::BareSurvey;
pub use box_sinks::BoxSink;
pub use coverage::SurveyedFloor;
pub use crossings::{DeadlyLink, Endurance, Peril};
pub use exits::ExitFault;
pub use gaps::{Gap, GapFinder};
pub use inspection::Inspection;
pub use inspector::Inspector;
pub use ladders::{FaultyLadder, LadderFault};
pub use obstacles::{Culprit, Obstruction};
pub use out_of_bounds::{OutOfBounds, OutOfBoundsMove};
pub use pits::Pit;

pub use crate::ends::{Ending, EndingKind, Ends, Start, StartKind, landmark_of, name_in_game};
pub use wider_reach::{Aid, ArmsReach, Lead, WiderReach};
