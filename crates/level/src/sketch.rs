//! A graph that someone else made, in terms that no one format has a claim to. Nothing in it has been proved.

use std::collections::BTreeSet;

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Aim;

/// What a waypoint of such a graph is said to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "most are named as the tags are")]
pub enum NodeFlag {
    Stop,
    Camper,
    Sniper,
    Weapon,
    Ammo,
    Health,
    Armor,
    HealthCharger,
    ArmorCharger,
    Button,
    SeeButton,
    /// The use key is pressed here.
    Use,
    Lift,
    Ladder,
    Crouch,
    /// A flag to take, or a place to bring hostages to.
    Flag,
    /// A place to hold or to blow up.
    Point,
    /// Only team 2 may go here.
    FirstTeam,
    /// Only team 3 may.
    SecondTeam,
    /// It is shut when the map starts.
    OpensLater,
}

impl NodeFlag {
    /// Whether it means nothing without a direction to look in.
    pub const fn is_aimed(self) -> bool {
        use NodeFlag::{ArmorCharger, Button, Camper, HealthCharger, SeeButton, Sniper, Use};
        matches!(self, Camper | Sniper | HealthCharger | ArmorCharger | Button | SeeButton | Use)
    }
}

/// A waypoint, or the middle of an area of a mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GraphNode {
    /// As its file numbers it.
    pub id: u32,
    /// Where the feet would be of a player who stood there.
    pub feet: Vec3,
    /// What it is said to be.
    pub claims: BTreeSet<NodeFlag>,
    /// Where to look.
    pub aim: Option<Aim>,
    /// How far from it a bot may stray.
    pub radius: f32,
}

/// What a bot is told to do on a link, besides steering at its end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the names say it")]
pub struct EdgeMove {
    /// In seconds from the start.
    pub jump_at: Option<f32>,
    pub jumps_twice: bool,
    pub crouches: bool,
    pub sprints: bool,
    pub stops_first: bool,
    pub climbs_ladder: bool,
    pub climbs_box: bool,
    pub rides_lift: bool,
    pub passes_door: bool,
    pub breaks: bool,
    pub hurts: bool,
    pub is_dark: bool,
}

/// A directed link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GraphEdge {
    /// Indices of its stations.
    pub ends: [usize; 2],
    /// How it is made.
    pub motion: EdgeMove,
}

/// Its positions lie within the world, and no link is there twice or leads to its own start.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WaypointGraph {
    /// In the order of the file.
    pub stations: Vec<GraphNode>,
    /// Likewise.
    pub legs: Vec<GraphEdge>,
}

impl WaypointGraph {
    /// Keeps some stations, by their index, and the legs between those.
    pub fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        let mut numbers = 0..;
        let new =
            Vec::from_iter((0..self.stations.len()).map(|index| is_kept(index).then(|| numbers.next())?));
        let mut old = new.iter();
        self.stations.retain(|_| old.next().is_some_and(Option::is_some));
        self.legs.retain_mut(|leg| {
            new[leg.ends[0]].zip(new[leg.ends[1]]).map(|ends| leg.ends = ends.into()).is_some()
        });
    }

    /// From feet to feet.
    pub fn length(&self, leg: &GraphEdge) -> f32 {
        self.stations[leg.ends[0]].feet.distance(self.stations[leg.ends[1]].feet)
    }
}
