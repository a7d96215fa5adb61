//! A plan as the data for an animation.

use glam::Vec3;
use serde::Serialize;
use waysmith_level::{DeviceId, DeviceState, LinkKind};

/// Where the players of a plan go, and what moves.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Replay {
    /// The players' names, as the steps' sentences use them.
    pub players: Vec<String>,
    /// The position of each player's feet at the start.
    pub starts: Vec<Vec3>,
    /// One for each step of the plan.
    pub steps: Vec<ReplayStep>,
}

/// One step of a plan: a player follows a route, and then something changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ReplayStep {
    /// The step as a sentence.
    pub text: String,
    /// An index into the players.
    pub player: usize,
    /// The links of the route.
    pub links: Vec<ReplayLink>,
    /// The devices that change, with their new states.
    pub states: Vec<(DeviceId, DeviceState)>,
    /// The box that the player carries afterwards, as an index into the level's boxes.
    pub carries: Option<usize>,
    /// A box that is put down, with the position of the middle of its underside.
    pub puts: Option<(usize, Vec3)>,
}

/// One link of a route.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ReplayLink {
    pub to: Vec3,
    pub kind: LinkKind,
    /// The devices that change on the way, such as a door that is opened in passing or a lift that is ridden.
    pub states: Vec<(DeviceId, DeviceState)>,
}
