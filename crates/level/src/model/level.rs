//! The top level of the file.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use waysmith_entity_io::{Device, DeviceId, DeviceInput, DeviceState, Mechanism, UnmodelledEntity, Wire};

use super::edit_outcome::EditOutcome;
use super::entities::{Control, Door, LooseBox};
use super::floor::{FloorPatch, Ladder};
use super::link::Link;
use super::mode::GameMode;
use super::need::Need;
use super::omissions::Omissions;
use super::players::{Goal, PlayerSize, Players};
use super::tag::Tag;
use super::waypoint::{Waypoint, WaypointId};
use crate::defaults::is_default;

/// The most areas that a level can have, which is as many as the bots' formats can number.
pub const MAX_AREAS: usize = 254;

/// A map's waypoints, the proved moves between them, and the entities that affect those moves. Lengths are in map
/// units, Z is up, and every id is an index into the list of its kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Level {
    /// The version of this file format.
    pub format: u32,
    /// The id of the game profile that the links were proved with, such as `hl2dm`.
    pub game: String,
    /// The player's class, in a game with classes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    /// The map's name as the game knows it.
    #[serde(default)]
    pub map: String,
    /// The size of the uncompressed `.bsp` in bytes. Absent for a level made from a `.vmf`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map_size: Option<u32>,
    /// The revision of the `.bsp`, which Hammer raises with each save. Absent for a level made from a `.vmf`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub map_revision: Option<u32>,
    /// A hash of the generator's input and a checksum of the graph, for telling whether the level is up to date.
    #[serde(default)]
    pub fingerprint: String,
    /// Hashes of the files that the level was generated from, for telling whether they have changed since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub made_from: Option<MadeFrom>,
    /// The size of the player that the links were proved for.
    #[serde(default)]
    pub player: PlayerSize,
    /// How many play, where they start and what they carry.
    #[serde(default)]
    pub players: Players,
    /// Where the players must get to, if the level has an end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub goal: Option<Goal>,
    /// What two teams play for, if anything.
    #[serde(default, skip_serializing_if = "is_default")]
    pub mode: GameMode,
    /// What the map has and the level lacks.
    #[serde(default)]
    pub omissions: Omissions,
    /// The outcome of each edit in `MAP.toml`, in the same order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub edits: Vec<EditOutcome>,
    /// The nodes of the graph.
    pub waypoints: Vec<Waypoint>,
    /// The directed edges of the graph, ordered by `from` and then by `to`.
    pub links: Vec<Link>,
    /// Named groups of waypoints.
    pub areas: Vec<Area>,
    /// Every door entity, in the map's order.
    #[serde(default)]
    pub doors: Vec<Door>,
    /// Every button entity, in the map's order.
    #[serde(default)]
    pub buttons: Vec<Control>,
    /// Every other entity that a player can activate and that can affect a route, such as a trigger or a door that
    /// opens with the use key.
    #[serde(default)]
    pub triggers: Vec<Control>,
    /// The physics objects that a player can stand on.
    #[serde(default)]
    pub boxes: Vec<LooseBox>,
    /// The entities that can affect a route, and those that are connected to them by entity I/O.
    #[serde(default)]
    pub devices: Vec<Device>,
    /// The entity I/O connections between devices, in the order in which the game queues them.
    #[serde(default)]
    pub wires: Vec<Wire>,
    /// The parts of the entity I/O that are not modelled.
    #[serde(default)]
    pub unknowns: Vec<UnmodelledEntity>,
    /// For each waypoint, the waypoints with higher ids that it sees from eye to eye within 2,048 units. They are given
    /// as ranges of ids with both ends included. Sight is mutual.
    #[serde(default)]
    pub sight: Vec<Vec<[WaypointId; 2]>>,
    /// The reachable floor, as a nav mesh of rectangles.
    #[serde(default)]
    pub floor: Vec<FloorPatch>,
    /// The ladders that join patches of the floor.
    #[serde(default)]
    pub ladders: Vec<Ladder>,
}

/// The files that a level was generated from. A file has the same hash in every release.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MadeFrom {
    /// A hash of the map, with its `.lmp` files or instances.
    pub map: String,
    /// A hash of the settings in `MAP.toml`.
    pub map_toml: String,
    /// The version of Waysmith and the revision of its generator.
    pub generator: String,
}

/// A named group of waypoints, such as a room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Area {
    /// Unique within the level. It begins with `area-`.
    pub name: String,
}

impl Area {
    /// A name without its `area-` prefix.
    pub fn short_name(name: &str) -> &str {
        name.strip_prefix("area-").unwrap_or(name)
    }
}

impl Level {
    /// The buttons and triggers that change a player's gravity, speed or keys.
    pub fn modifying_controls(&self) -> impl Iterator<Item = &Control> {
        let is_speed_mod = |device: DeviceId| self.devices[device.index()].mechanism == Mechanism::SpeedMod;
        let controls = self.buttons.iter().chain(&self.triggers);
        controls.filter(move |it| {
            it.label.sets_gravity() || it.effects.iter().any(|effect| is_speed_mod(effect.device))
        })
    }

    /// The goal's waypoint, and the others from which its exit is touched.
    pub fn goal_waypoints(&self) -> Vec<WaypointId> {
        let Some(goal) = &self.goal else { return Vec::new() };
        let mut waypoints = Vec::from_iter(goal.waypoint);
        let exits = self.triggers.iter().filter(|trigger| Some(trigger.device) == goal.device);
        for id in exits.flat_map(|exit| &exit.waypoints) {
            if !waypoints.contains(id) {
                waypoints.push(*id);
            }
        }
        waypoints
    }

    /// The waypoint with this id.
    ///
    /// # Panics
    ///
    /// If the level has no such waypoint.
    pub fn waypoint(&self, id: WaypointId) -> &Waypoint {
        &self.waypoints[id.index()]
    }

    /// The waypoint nearest to a point, which may be at any height from a player's feet to the top of the head.
    pub fn nearest(&self, point: Vec3) -> Option<WaypointId> {
        let distance =
            |feet: Vec3| point.distance(point.clamp(feet, feet + Vec3::Z * self.player.standing_height));
        let waypoints = self.waypoints.iter().zip((0..).map(WaypointId));
        waypoints
            .min_by_key(|(it, _)| (distance(it.position).to_bits(), it.position != point))
            .map(|(_, id)| id)
    }

    /// The positions at which a link begins and ends.
    pub fn ends(&self, link: &Link) -> (Vec3, Vec3) {
        (self.waypoint(link.from).position, self.waypoint(link.to).position)
    }

    /// The needs of a link that must be met before it is taken. A trigger on the way down may still make a fall safe.
    pub fn needs_beforehand(&self, link: &Link) -> Vec<Need> {
        let is_met_on_the_way = |need: &Need| {
            let Some((device, [DeviceState::On])) = self.states_needed(need) else { return false };
            let mut effects = link.touches.iter().flat_map(|index| &self.triggers[*index as usize].effects);
            self.devices[device.index()].mechanism == Mechanism::FallFilter
                && effects.any(|it| {
                    (it.device, it.input, it.delay) == (device, DeviceInput::Enable, 0.0) && !it.on_leaving
                })
        };
        link.needs.iter().filter(|need| !is_met_on_the_way(need)).cloned().collect()
    }

    /// The device that a need is about, and the states that meet it. `None` if it is not about a device.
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

    /// Each waypoint at which players start, with the team that does. That is `None` if both do.
    pub fn spawns(&self) -> impl Iterator<Item = (WaypointId, Option<u8>)> {
        self.waypoints.iter().zip((0..).map(WaypointId)).flat_map(|(waypoint, id)| {
            waypoint.tags.iter().filter_map(move |tag| match tag {
                Tag::Spawn { team, .. } => Some((id, *team)),
                _ => None,
            })
        })
    }

    /// The waypoints at which a team's players start.
    pub fn spawns_of(&self, team: u8) -> impl Iterator<Item = WaypointId> {
        self.spawns().filter(move |(_, only)| only.is_none_or(|it| it == team)).map(|(id, _)| id)
    }

    /// Whether the sight table has two waypoints see each other.
    pub fn has_sight(&self, a: WaypointId, b: WaypointId) -> bool {
        let ranges = self.sight.get(a.min(b).index());
        ranges.is_some_and(|ranges| ranges.iter().any(|[first, last]| (*first..=*last).contains(&a.max(b))))
    }

    /// Each pair of waypoints that see each other, once.
    pub fn sight_pairs(&self) -> impl Iterator<Item = (WaypointId, WaypointId)> {
        self.sight.iter().zip(0..).flat_map(|(ranges, from)| {
            let seen = ranges.iter().flat_map(|[first, last]| first.0..=last.0);
            seen.map(move |to| (WaypointId(from), WaypointId(to)))
        })
    }
}
