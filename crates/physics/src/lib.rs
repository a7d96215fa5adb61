//! What a player can do in a map: collision, the movement tick, and the games' own constants.
//!
//! A [`Profile`] describes a game. A [`World`] is a map as that game's player meets it, and answers
//! rays and swept boxes. [`World::tick`] advances a [`Player`] by one server frame.

mod collision;
mod dynamics;
mod ladders;
mod movement;
mod shapes;
mod triggers;
mod world;

pub use collision::{Collider, SURFACE_GAP, SightCache, Trace};
pub use dynamics::{Appearance, BaseStates, Dynamic, DynamicId, DynamicLayout, StateAssignment, StateSet};
pub use ladders::{LadderFace, LadderLine};
pub use movement::{Grip, Player, UserCommand, WaterLevel};
pub use shapes::{Shapes, props_needed, solid_props};
pub use triggers::{Teleport, TriggerEffects};
pub use world::{SharedCollision, WALKABLE_NORMAL_Z, World};
