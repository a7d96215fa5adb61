//! The level file: everything that is known about a map's routes, with no need for the map.
//!
//! Lengths are map units, Z is up, and a position is the player's feet. Ids are indices.

mod author;
mod file;
mod fittings;
mod floor;
mod link;
mod outcome;
mod routes;
mod search;
mod sketch;
mod validity;
mod waypoint;

pub use author::{
    AreaChoice, ConfigDocument, Edit, ExtraClasses, InputError, LONGEST_AREA_NAME, LinkEdit, MOST_PLAYERS,
    MapConfig, Place, RuleLevel, RuleLevels, ServerSettings, TomlKind, Waiver, coordinates, setpos,
};
pub use file::{FORMAT, LevelError};
pub use fittings::{Control, Door, DoorRole, Goal, Lifter, LooseBox, Players, SkipReason};
pub use floor::{FloorPatch, Ladder, on_rectangle};
use glam::Vec3;
pub use link::{Link, LinkKind, Need, Ride, Skill, Technique};
pub use outcome::{EditFailure, EditOutcome};
pub use routes::{Route, Routes, ShortestPaths, WaypointSet};
use schemars::JsonSchema;
pub use search::RouteSearch;
use serde::{Deserialize, Serialize};
pub use sketch::{EdgeMove, GraphEdge, GraphNode, NodeFlag, WaypointGraph};
pub use waypoint::{Ability, Aim, Tag, Waypoint, WaypointId};
pub use waysmith_entity_io::{
    Activation, ControlEffect, Device, DeviceId, DeviceInput, DeviceMemory, DeviceState, EntityRef,
    Mechanism, SourceLocation, UnmodelledEntity, UnmodelledReason, Wire,
};

/// The most areas that a level has, which is as many as bots' formats can number.
pub const MOST_AREAS: usize = 254;

/// A map's waypoints and the proved moves between them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Level {
    /// The version of this file format.
    pub format: u32,
    /// The id of the profile that the links were proved with, such as `hl2dm`.
    pub game: String,
    /// The player's class, in a game with classes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    /// The map's name as the game knows it.
    #[serde(default)]
    pub map: String,
    /// The bytes of the compiled map, unpacked. A level made from a Hammer source has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map_size: Option<u32>,
    /// Hashes of what the level was made from and of its graph, for telling whether it is up to date.
    #[serde(default)]
    pub fingerprint: String,
    /// The files that it was generated from, for telling whether they have changed since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made_from: Option<MadeFrom>,
    /// The size of the player.
    #[serde(default)]
    pub player: PlayerSize,
    /// Who plays.
    #[serde(default)]
    pub players: Players,
    /// Where they must get to, if the level has an end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub goal: Option<Goal>,
    /// What the generator could not take into account.
    #[serde(default)]
    pub omissions: Omissions,
    /// What came of each edit in the author's file, in their order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub edits: Vec<EditOutcome>,
    /// Places to be.
    pub waypoints: Vec<Waypoint>,
    /// Directed moves, ordered by their source and then their target.
    pub links: Vec<Link>,
    /// Named groups of waypoints.
    pub areas: Vec<Area>,
    /// Every door entity, in the map's order.
    #[serde(default)]
    pub doors: Vec<Door>,
    /// Every button entity, in the map's order.
    #[serde(default)]
    pub buttons: Vec<Control>,
    /// Whatever else a player sets off that changes the way through.
    #[serde(default)]
    pub triggers: Vec<Control>,
    /// Loose objects to stand on.
    #[serde(default)]
    pub boxes: Vec<LooseBox>,
    /// The entities that change the way through, and those that are wired to them.
    #[serde(default)]
    pub devices: Vec<Device>,
    /// Their connections, in the order in which the game queues them.
    #[serde(default)]
    pub wires: Vec<Wire>,
    /// What is not modelled in the wiring.
    #[serde(default)]
    pub unknowns: Vec<UnmodelledEntity>,
    /// For each waypoint, the later waypoints that it sees from eye to eye, as ranges of ids with
    /// both ends included. Sight is mutual.
    #[serde(default)]
    pub sight: Vec<Vec<[WaypointId; 2]>>,
    /// The reachable floor.
    #[serde(default)]
    pub floor: Vec<FloorPatch>,
    /// The ladders between its patches.
    #[serde(default)]
    pub ladders: Vec<Ladder>,
}

/// What a level was generated from. The hashes of files are the same in every release.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MadeFrom {
    /// A hash of the map, with its `.lmp` files or instances.
    pub map: String,
    /// A hash of the settings in its `MAP.toml`.
    pub map_toml: String,
    /// The version of Waysmith and the revision of its generator.
    pub generator: String,
}

/// The player's box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlayerSize {
    /// Along both axes.
    pub width: f32,
    /// Upright.
    pub standing_height: f32,
    /// Crouched.
    pub crouched_height: f32,
}

impl Default for PlayerSize {
    fn default() -> Self {
        Self { width: 32.0, standing_height: 72.0, crouched_height: 36.0 }
    }
}

/// What is in the map but not in the level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Omissions {
    /// How many solid props had no model. Links may pass through them.
    pub props_without_model: usize,
    /// The models that those props need.
    pub missing_models: Vec<String>,
    /// The version of the static prop lump, if it is unknown and no static props were read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unread_prop_version: Option<u16>,
    /// Spawns at which no player can stand.
    pub unusable_spawns: Vec<Unplaced>,
    /// Pickups to which no way was found.
    pub unreached_pickups: Vec<Unplaced>,
    /// Chargers, objectives and exits to which none was.
    #[serde(skip_serializing_if = "is_default")]
    pub unreached_objectives: Vec<Unplaced>,
    /// Positions of areas in the author's file that have no reachable floor below them.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(with = "Vec<[f32; 3]>")]
    pub unmatched_areas: Vec<Vec3>,
    /// In a Hammer source, a leak. What lies outside the map has no waypoints.
    #[serde(skip_serializing_if = "is_default")]
    pub leak: Option<Leak>,
    /// In a Hammer source, the instances whose files were not found.
    #[serde(skip_serializing_if = "is_default")]
    pub missing_instances: Vec<MissingInstance>,
}

/// A `func_instance` whose contents the level lacks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MissingInstance {
    /// The file, as the entity names it.
    pub file: String,
    /// The entity.
    pub entity: Unplaced,
}

/// An entity that has no waypoint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Unplaced {
    /// Its class name.
    pub class: String,
    /// Its origin.
    #[schemars(with = "[f32; 3]")]
    pub position: Vec3,
    /// Where its author finds it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub source: SourceLocation,
}

impl std::fmt::Display for Unplaced {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { class, position: at, source } = self;
        write!(out, "{class} at {}{source}", coordinates(*at))
    }
}

/// A way from an entity to the void, which a sealed map does not have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Leak {
    /// Where it begins.
    pub entity: Unplaced,
    /// Its corners, from the entity outwards.
    #[schemars(with = "Vec<[f32; 3]>")]
    pub way: Vec<Vec3>,
    /// A place outside the map that players get to, and that was left without waypoints.
    #[serde(default, skip_serializing_if = "is_default")]
    #[schemars(with = "Option<[f32; 3]>")]
    pub outside: Option<Vec3>,
}

impl std::fmt::Display for Leak {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let corners = Vec::from_iter(self.way.iter().skip(1).map(|at| coordinates(*at)));
        if corners.is_empty() {
            write!(out, "{} lies in the void", self.entity)
        } else {
            write!(out, "from {} a way leads out by {}", self.entity, corners.join(", then "))
        }
    }
}

/// A named group of waypoints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Area {
    /// Unique within the level.
    pub name: String,
}

impl Area {
    /// A name without the `area-` that each begins with.
    pub fn short(name: &str) -> &str {
        name.strip_prefix("area-").unwrap_or(name)
    }
}

impl Level {
    /// The waypoint with this id.
    pub fn waypoint(&self, id: WaypointId) -> &Waypoint {
        &self.waypoints[id.index()]
    }

    /// The waypoint that is nearest to someone's feet or eyes.
    pub fn nearest(&self, point: Vec3) -> Option<WaypointId> {
        let distance =
            |feet: Vec3| point.distance(point.clamp(feet, feet + Vec3::Z * self.player.standing_height));
        let waypoints = self.waypoints.iter().zip((0..).map(WaypointId));
        waypoints
            .min_by_key(|(it, _)| (distance(it.position).to_bits(), it.position != point))
            .map(|(_, id)| id)
    }

    /// Where a link begins and ends.
    pub fn ends(&self, link: &Link) -> (Vec3, Vec3) {
        (self.waypoint(link.from).position, self.waypoint(link.to).position)
    }

    /// The device that a need is about, and the states that meet it.
    pub fn states_needed<'a>(&self, need: &'a Need) -> Option<(DeviceId, &'a [DeviceState])> {
        match need {
            Need::Door { door, states } => Some((self.doors[*door as usize].device, states)),
            Need::Break { device } => Some((*device, &[DeviceState::Gone])),
            Need::Device { device, states } => Some((*device, states)),
            Need::Team { .. } | Need::Box { .. } => None,
        }
    }

    /// Whether a need is about a device, and is met when the map starts.
    pub fn is_met_at_start(&self, need: &Need) -> bool {
        self.states_needed(need)
            .is_some_and(|(device, states)| states.contains(&self.devices[device.index()].start))
    }

    /// Each pair of waypoints that see each other, once.
    pub fn sight_pairs(&self) -> impl Iterator<Item = (WaypointId, WaypointId)> {
        self.sight.iter().zip(0..).flat_map(|(ranges, from)| {
            let seen = ranges.iter().flat_map(|[first, last]| first.0..=last.0);
            seen.map(move |to| (WaypointId(from), WaypointId(to)))
        })
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
