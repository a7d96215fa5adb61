//! What a player can do in a map: collision, the movement tick, and the games' own constants.
//!
//! A [`Profile`] describes a game. A [`World`] is a map as that game's player meets it, and answers
//! rays and swept boxes. [`World::tick`] advances a [`Player`] by one server frame.

mod collision;
mod gates;
mod ladders;
mod movement;
mod profile;
mod shapes;
mod triggers;
mod world;

pub use collision::{Collider, Hull, SURFACE_GAP, SightCache, Trace};
pub use gates::{Appearance, Arrangement, Base, Gate, GateId, Setting, States};
pub use ladders::{LadderFace, LadderLine};
pub use movement::{Grip, Input, Player, WaterLevel};
pub use profile::{Body, Entities, Ladders, Profile, ProfileError, StockModel};
pub use shapes::{Shapes, props_needed, solid_props};
pub use triggers::{Effects, Teleport};
pub use world::{Scenery, WALKABLE_NORMAL_Z, World};
