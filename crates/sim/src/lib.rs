//! A map in play: movers, triggers, and a steered player.
//!
//! [`MapWorld`] joins a map's collision with its entity I/O. Each device that changes what a player can
//! touch becomes a dynamic entity of the physics [`World`](waysmith_physics::World), with a shape for each state.
//! There are two ways to ask what a player can do in it.
//!
//! **With time standing still**, as the generator does, each dynamic entity is held in a chosen state:
//!
//! - [`GroundProbe`] finds [`Spot`]s where a player can stay, with a few hull sweeps.
//!   [`MapWorld::fit_node`] finds the spot that a node of someone else's graph stands for.
//! - [`prover`] plays a move from one spot to another with the movement tick, and returns a [`Proof`].
//! - [`ActionSearch`] looks for the inputs of a skilled player, where the prover's plain steering fails.
//! - [`Target`] is something to use, touch or shoot, and finds the aim that does so from a spot.
//! - [`dynamic_states`] serves the others: it searches for states in which something works, and then
//!   works out which of them it depends on.
//!
//! **With time running**, as the bots do, a [`Simulation`] runs the event queue, moves doors and lifts, and
//! fires the triggers that a player walks into.

mod action_search;
mod climbing_lines;
pub mod dynamic_states;
mod entity_tags;
mod ground_probe;
mod in_the_way;
mod jump_envelope;
mod jump_reach;
mod map_world;
mod node_fit;
pub mod prover;
mod queries;
mod simulation;
mod spot;
mod swept_path;
mod target;

pub use action_search::{ActionSearch, Input, InputRun, MoveKey};
pub use climbing_lines::ClimbingLine;
pub use entity_tags::{objective_tag, tag_of, unplaced};
pub use ground_probe::{DEEPEST_FALL, GroundProbe, Landing, StrideFailure};
pub use in_the_way::{Hindrance, ObjectsInTheWay};
pub use jump_envelope::JumpEnvelope;
pub use jump_reach::JumpReach;
pub use map_world::{
    Barrier, BodyPose, BoxStep, EntityBody, Hazard, Lift, LiftTrip, LooseObject, MapWorld, ModifierSource,
    ModifierSources, ObjectTrigger, Occasion, Outline, Solidity, WorldError, player_size, team_state,
};
pub use node_fit::{NodeFit, Tolerance};
pub use prover::{MoveEffort, Proof, replay};
pub use simulation::{
    FiredExit, Harm, InputTimes, PlaceAboard, Simulation, SimulationSetup, USE_RADIUS, Vitals,
};
pub use spot::{Medium, Spot};
pub use swept_path::SweptPath;
pub use target::{GRAVITY_GUN_REACH, ITEM_RADIUS, Subject, Target, USE_REACH};
