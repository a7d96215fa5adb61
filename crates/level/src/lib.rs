//! The level file: everything that is known about a map's routes, usable without the map.
//!
//! - [`Level`] is the file, and [`Routes`] answers questions about its graph.
//! - [`MapConfig`] is `MAP.toml`, which holds what the mapper has decided. [`ConfigDocument`] edits its text.
//! - [`WaypointGraph`] is another program's graph, in terms that belong to no one format.
//! - [`RouteSearch`] is the Dijkstra and A* search that runs over all of these graphs.
//!
//! Lengths are in map units, Z is up, and a position is that of the player's feet. Ids are indices.

mod access;
mod config;
mod defaults;
mod file;
mod model;
mod position;
mod routes;
mod search;
mod skill;
mod waypoint_graph;

pub use access::{Access, RoundState};
pub use config::{
    AreaConfig, Arrival, Claim, ConfigDocument, Edit, ExtraClasses, LinkEdit, MAX_AREA_NAME_BYTES,
    MapAssumption, MapConfig, Place, RuleLevel, RuleLevels, ServerSettings, Waiver,
};
pub use file::{FORMAT, LevelError};
pub use model::{
    Ability, Aim, Area, Control, Door, DoorRole, EditFailure, EditOutcome, FloorPatch, GameMode, Goal,
    Ladder, Lane, LeakReport, Level, Lifter, Link, LinkKind, Locker, LooseBox, MAX_AREAS, MAX_PLAYERS,
    MadeFrom, MissingInstance, Need, NodeFlag, Objective, ObjectiveKind, Omissions, PayloadTrack, PlayerSize,
    Players, Ride, RoundEvent, ShotRange, SkipReason, SpawnRoom, SpotKind, SprintLimit, TEAMS, TacticalSpot,
    Tag, Technique, UnplacedEntity, Waypoint, WaypointId, default_player_name, enemy_of,
    nearest_on_rectangle,
};
pub use position::{coordinates, setpos};
pub use routes::{Route, Routes, ShortestPaths, WaypointSet};
pub use search::RouteSearch;
pub use skill::Skill;
pub use waypoint_graph::{EdgeMove, GraphEdge, GraphNode, WaypointGraph};
pub use waysmith_entity_io::{
    Activation, ControlEffect, Device, DeviceId, DeviceInput, DeviceMemory, DeviceState, EntityRef,
    Mechanism, SourceLocation, UnmodelledEntity, UnmodelledReason, WeaponKind, Wire,
};
