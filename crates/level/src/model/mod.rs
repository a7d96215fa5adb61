//! The types that make up a level file. Their doc comments are the descriptions in its JSON schema.

mod aim;
mod edit_outcome;
mod entities;
mod floor;
mod level;
mod link;
mod link_kind;
mod mode;
mod need;
mod node_flag;
mod omissions;
mod players;
mod tag;
mod waypoint;

pub use aim::Aim;
pub use edit_outcome::{EditFailure, EditOutcome};
pub use entities::{Control, Door, DoorRole, Lifter, LooseBox, SkipReason};
pub use floor::{FloorPatch, Ladder, nearest_on_rectangle};
pub use level::{Area, Level, MAX_AREAS, MadeFrom};
pub use link::{Link, Ride, Technique};
pub use link_kind::LinkKind;
pub use mode::{
    GameMode, Lane, Locker, Objective, ObjectiveKind, PayloadTrack, RoundEvent, SpawnRoom, SpotKind, TEAMS,
    TacticalSpot, enemy_of,
};
pub use need::Need;
pub use node_flag::NodeFlag;
pub use omissions::{LeakReport, MissingInstance, Omissions, UnplacedEntity};
pub use players::{Goal, MAX_PLAYERS, PlayerSize, Players, SprintLimit, default_player_name};
pub use tag::{Ability, ShotRange, Tag};
pub use waypoint::{Waypoint, WaypointId};
