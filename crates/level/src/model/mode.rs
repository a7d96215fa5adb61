//! The game mode: what the teams play for, and how the map changes in the course of a round.

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use waysmith_entity_io::{DeviceId, DeviceState, EntityRef};

use super::aim::Aim;
use super::waypoint::WaypointId;
use crate::defaults::is_default;

/// The numbers of the two teams that play, in every game.
pub const TEAMS: [u8; 2] = [2, 3];

/// The team that plays against this one.
pub const fn enemy_of(team: u8) -> u8 {
    if team == TEAMS[0] { TEAMS[1] } else { TEAMS[0] }
}

/// What two teams play for on a map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GameMode {
    /// Control points and checkpoints are listed in their order. An objective's id is its index.
    pub objectives: Vec<Objective>,
    /// The flag is a bomb that waves of robots carry.
    #[serde(skip_serializing_if = "is_default")]
    pub has_robots: bool,
    /// The track of each payload cart.
    #[serde(skip_serializing_if = "is_default")]
    pub tracks: Vec<PayloadTrack>,
    /// The rooms that belong to the team that spawns in them.
    #[serde(skip_serializing_if = "is_default")]
    pub spawn_rooms: Vec<SpawnRoom>,
    /// The resupply lockers that have a waypoint.
    #[serde(skip_serializing_if = "is_default")]
    pub lockers: Vec<Locker>,
    /// The ids of the doors that open when setup ends.
    #[serde(skip_serializing_if = "is_default")]
    pub setup_gates: Vec<u32>,
    /// What the end of setup and each capture do to the map.
    #[serde(skip_serializing_if = "is_default")]
    pub events: Vec<RoundEvent>,
    /// Where to build, defend and snipe.
    #[serde(skip_serializing_if = "is_default")]
    pub spots: Vec<TacticalSpot>,
    /// The distinct ways from each team's spawns to each objective, the shortest first.
    #[serde(skip_serializing_if = "is_default")]
    pub lanes: Vec<Lane>,
}

/// One of the ways that players take to a place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Lane {
    /// The team from whose spawns it leads.
    pub team: Option<u8>,
    /// The id of the objective that it leads to.
    pub objective: Option<u32>,
    /// From its start to its end.
    pub waypoints: Vec<WaypointId>,
    /// One of those that lies well apart from the other lanes.
    pub via: WaypointId,
}

/// A place that a team must get to in order to win.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Objective {
    /// What is done there.
    pub kind: ObjectiveKind,
    /// The entity.
    #[serde(flatten)]
    pub label: EntityRef,
    /// The index that the map gives to a control point, or to the one that a bomb target belongs to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub point_index: Option<u32>,
    /// The team that holds it when a round begins.
    #[serde(default, skip_serializing_if = "is_default")]
    pub owner: Option<u8>,
    /// The teams that can take it, or that score there.
    pub teams: Vec<u8>,
    /// The lowest and the highest corner of the space in which that is done.
    #[schemars(with = "[[f32; 3]; 2]")]
    pub bounds: [Vec3; 2],
    /// The waypoints in it, the nearest to its middle first. There are none if it is out of reach.
    pub waypoints: Vec<WaypointId>,
}

/// What is done at an objective.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ObjectiveKind {
    /// Players take it by standing on it.
    ControlPoint,
    /// A payload cart begins its way here.
    Cart,
    /// Players take it by pushing a cart here.
    Checkpoint,
    /// Players pick a flag up.
    Flag,
    /// Players deliver a flag.
    CaptureZone,
    /// Terrorists plant the bomb.
    BombSite,
    /// Counter-terrorists fetch a hostage.
    Hostage,
    /// Counter-terrorists bring hostages or a VIP here.
    RescueZone,
    /// Terrorists escape.
    EscapeZone,
    /// Players plant a bomb from a dispenser.
    BombTarget,
    /// Players fetch such a bomb.
    BombDispenser,
}

impl ObjectiveKind {
    /// The name that messages use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::ControlPoint => "control point",
            Self::Cart => "cart",
            Self::Checkpoint => "checkpoint",
            Self::Flag => "flag",
            Self::CaptureZone => "capture zone",
            Self::BombSite => "bomb site",
            Self::Hostage => "hostage",
            Self::RescueZone => "rescue zone",
            Self::EscapeZone => "escape zone",
            Self::BombTarget => "bomb target",
            Self::BombDispenser => "bomb dispenser",
        }
    }

    /// Whether the game counts it as a control point.
    pub const fn is_point(self) -> bool {
        matches!(self, Self::ControlPoint | Self::Checkpoint)
    }
}

impl Objective {
    /// The teams that go there, to take it or to defend it.
    pub fn visiting_teams(&self) -> impl Iterator<Item = u8> {
        TEAMS.into_iter().filter(|team| self.teams.contains(team) || self.owner == Some(*team))
    }

    /// Its kind and its name, or else its position.
    pub fn describe(&self) -> String {
        if self.label.name.is_empty() {
            return format!("the {} at {}", self.kind.name(), crate::coordinates(self.label.position));
        }
        format!("{} `{}`", self.kind.name(), self.label.name)
    }
}

/// The way that a payload cart takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PayloadTrack {
    /// The team that pushes the cart.
    pub team: u8,
    /// The positions of the track's nodes, from the start to the goal.
    #[schemars(with = "Vec<[f32; 3]>")]
    pub nodes: Vec<Vec3>,
    /// The id of each checkpoint on it, with the index of its node.
    pub checkpoints: Vec<(u32, u32)>,
}

/// A room that belongs to the team that spawns in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SpawnRoom {
    /// Absent if it belongs to whoever spawns there.
    #[serde(default, skip_serializing_if = "is_default")]
    pub team: Option<u8>,
    /// Its lowest and its highest corner.
    #[schemars(with = "[[f32; 3]; 2]")]
    pub bounds: [Vec3; 2],
}

/// A resupply locker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Locker {
    /// Absent if both teams can use it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub team: Option<u8>,
    /// The waypoint from which it is touched.
    pub waypoint: WaypointId,
}

/// A moment of a round at which the game fires outputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RoundEvent {
    /// The id of the objective that is taken, and the team that takes it. Absent for the end of setup.
    #[serde(default, skip_serializing_if = "is_default")]
    pub capture: Option<(u32, u8)>,
    /// The outputs in the order in which they fire, each after the index of its entity.
    pub outputs: Vec<(u32, String)>,
    /// The devices that are in another state afterwards, each with that state.
    pub changes: Vec<(DeviceId, DeviceState)>,
}

impl RoundEvent {
    /// How long the effects of one output are taken to last.
    pub const SECONDS_PER_OUTPUT: f32 = 12.0;
}

/// A place from which a team holds or attacks an objective.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TacticalSpot {
    /// What is done there.
    pub kind: SpotKind,
    /// The waypoint at which it is done.
    pub waypoint: WaypointId,
    /// The team that it is for.
    pub team: u8,
    /// The id of the objective that it serves. A teleporter's entrance serves all.
    #[serde(default, skip_serializing_if = "is_default")]
    pub objective: Option<u32>,
    /// Where to look.
    pub aim: Aim,
    /// The point that the aim leads to. Nothing stops a shot on the way there.
    #[schemars(with = "[f32; 3]")]
    pub watches: Vec3,
}

/// What is done at a tactical spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SpotKind {
    /// An engineer builds a sentry gun.
    Sentry,
    /// An engineer builds the entrance of a teleporter.
    TeleporterEntrance,
    /// An engineer builds its exit.
    TeleporterExit,
    /// A player waits for the attackers.
    Defend,
    /// A sniper watches the enemy's way.
    Sniper,
    /// A machine gunner watches it.
    MachineGun,
}

impl SpotKind {
    /// The name that messages use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Sentry => "sentry",
            Self::TeleporterEntrance => "teleporter entrance",
            Self::TeleporterExit => "teleporter exit",
            Self::Defend => "defend",
            Self::Sniper => "sniper",
            Self::MachineGun => "machine gun",
        }
    }
}

impl GameMode {
    /// The ids of the control points and checkpoints that a team has to take, in the order in which it does.
    pub fn capture_order(&self, team: u8) -> Vec<u32> {
        let points = || self.objectives.iter().zip(0..).filter(|(it, _)| it.kind.is_point());
        let to_take = points().filter(|(it, _)| it.teams.contains(&team) && it.owner != Some(team));
        let mut order = Vec::from_iter(to_take.map(|(_, id)| id));
        // A team works its way outwards from its own end of the list.
        if points().last().is_some_and(|(last, _)| last.owner == Some(team)) {
            order.reverse();
        }
        order
    }

    /// The indices of the events that have happened by the time that a team fights for an objective. With no
    /// objective, that is only the end of setup.
    pub fn events_before(&self, fight: Option<(u32, u8)>) -> Vec<usize> {
        let mut captures = vec![None];
        if let Some((objective, team)) = fight {
            let Objective { owner, teams, .. } = &self.objectives[objective as usize];
            let attacks = teams.contains(&team) && *owner != Some(team);
            let attacker = if attacks { team } else { enemy_of(team) };
            let order = self.capture_order(attacker);
            let taken = order.iter().position(|id| *id == objective).unwrap_or(0);
            captures.extend(order[..taken].iter().map(|id| Some((*id, attacker))));
            // A wall that the team can bomb is taken to be open by then.
            let is_wall = |it: &Objective| it.kind == ObjectiveKind::BombTarget && it.point_index.is_none();
            let walls = self
                .objectives
                .iter()
                .zip(0..)
                .filter(|(it, id)| is_wall(it) && *id != objective && it.teams.contains(&team));
            captures.extend(walls.map(|(it, id)| Some((id, it.teams[0]))));
        }
        let index_of = |capture| self.events.iter().position(|event| event.capture == capture);
        captures.into_iter().filter_map(index_of).collect()
    }
}
