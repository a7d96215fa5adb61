//! A map's entity I/O: what its buttons, triggers and doors do to each other.
//!
//! `read` turns entities and their connections into devices and wires, as the entity table says. `transition` is
//! the one statement of what a device does with an input. [`IoState`] applies it in time, as the game's event queue
//! does, and `reachability` applies it to everything that could ever happen, which gives the states that each device
//! may get into. `effects` follows one control through that result. [`EntityIo`] holds all of it.

mod aliases;
mod analysis;
mod changes;
mod connection;
mod context;
mod device;
mod effects;
mod entity_ref;
mod event_queue;
mod faults;
mod filters;
mod first_cause;
mod limit;
mod motion;
mod occupancy;
mod reachability;
mod read;
mod templates;
mod toughness;
mod transition;
mod triggers;
mod unmodelled;
mod weapons;

pub use analysis::{DeviceFacts, EntityIo, Prompts};
pub use changes::Changes;
pub use connection::{Connection, connections, receivers_of};
pub use context::{IoContext, MapEntry, entity_ref, source_location};
pub use device::{
    Activation, ControlEffect, Device, DeviceId, DeviceInput, DeviceMemory, DeviceState, Mechanism,
    WeaponKind, Wire,
};
pub use effects::TracedControl;
pub use entity_ref::{EntityRef, SourceLocation};
pub use event_queue::{Delivery, DeviceSnapshot, IoState, START_UP_SECONDS};
pub use faults::{IoFault, io_faults};
pub use filters::{PlayerFilter, admits_object, passes_filter, players_admitted};
pub use first_cause::FirstCauses;
pub use limit::IoLimitExceeded;
pub use motion::{DoorStyle, Driving, TrackBranch, TrackLeg, TrackNode, Wheel};
pub use occupancy::TriggerCrossing;
pub use read::{Blast, MoverPose, SideEffect, admits_character, named_by_keys};
pub use transition::Activator;
pub use triggers::{destroys_boxes, kills_or_moves_players};
pub use unmodelled::{UnmodelledEntity, UnmodelledReason};
pub use weapons::{given_by, starting_weapons};
