//! Collision and player movement, as the Source engine does them.
//!
//! A [`World`] is a map's collision for one game's player. It answers rays and swept hulls, and tells what
//! the triggers do at a place. [`World::tick`] advances a [`Player`] by one server frame.
//!
//! Doors, lifts and switched triggers are [`Dynamic`] entities. The world holds their shapes for every state
//! at once, so putting one in another state is cheap and rebuilds nothing. This crate does not know what
//! changes those states: its caller describes them in a [`DynamicLayout`].

mod collision;
mod dynamic_index;
mod dynamics;
mod ladders;
mod launch;
mod moment;
mod movement;
mod shapes;
mod triggers;
mod world;

pub use collision::{Collider, SURFACE_GAP, SightCache, Trace, WALKABLE_NORMAL_Z};
pub use dynamics::{Appearance, BaseStates, Dynamic, DynamicId, DynamicLayout, StateAssignment, StateSet};
pub use ladders::{LadderFace, LadderLine};
pub use launch::{Launch, LaunchArc};
pub use moment::{Moment, Sliding};
pub use movement::{
    AIR_WISH_SPEED, CROUCH_SPEED_SHARE, GROUND_REACH, Grip, Player, SWIM_SHARE_OF_RUN_SPEED, UserCommand,
    WaterLevel,
};
pub use shapes::{Shapes, props_needed, props_without_model};
pub use triggers::{HURT_PULSE_SECONDS, Teleport, TriggerEffects};
pub use world::{SharedCollision, World};
