//! The particulars of doors, wheels and tracks, and how long their moves take.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::device::{DeviceState, Mechanism, is_default};

/// Which of the engine's rules a door follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DoorStyle {
    /// It cannot be used while it moves.
    #[default]
    Brush,
    /// Like `brush`, but using it while it closes opens it again.
    Reopening,
    /// Using it while it closes or is ajar opens it, even if it is locked.
    Prop,
    /// Like `prop`, but using it uses its master.
    Slave,
    /// It has no lock, and can be sent to any position.
    Linear,
    /// It takes no input while it moves.
    Platform,
}

/// A button that turns for as long as the use key is held.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Wheel {
    /// How many uses take it from one end to the other.
    pub notches: u8,
    /// How long a player goes on holding it at its end, for what it drives to catch up.
    pub hold: f32,
    /// The time that it takes to turn all the way back by itself, if it can.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unwinds: Option<f32>,
}

/// A wheel that turns back reports its position this many times.
pub const UNWINDING_STEPS: u8 = 8;

/// The way from one node of a track to another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TrackLeg {
    /// The index of the node at its end.
    pub to: u32,
    /// The time that it takes at the train's top speed.
    pub seconds: f32,
}

/// An alternate path, which a train takes while one of its flags is set.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TrackBranch {
    /// Where it leads. Without a leg, the track ends here.
    pub leg: Option<TrackLeg>,
    /// The number of the flag.
    pub flag: u8,
    /// It replaces the way back, and not the way on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub backwards: bool,
}

/// A node of a track.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TrackNode {
    /// The way on.
    #[serde(skip_serializing_if = "is_default")]
    pub next: Option<TrackLeg>,
    /// The way back.
    #[serde(skip_serializing_if = "is_default")]
    pub previous: Option<TrackLeg>,
    /// Its alternate path.
    #[serde(skip_serializing_if = "is_default")]
    pub branch: Option<TrackBranch>,
    /// No train comes here while its flag of this number is set.
    #[serde(skip_serializing_if = "is_default")]
    pub disabled_by: Option<u8>,
    /// A train that has no driver goes on at this share of its top speed.
    #[serde(skip_serializing_if = "is_default")]
    pub speed: Option<f32>,
    /// How long a train waits here.
    #[serde(skip_serializing_if = "is_default")]
    pub wait: f32,
    /// A train stops here until it is started again.
    #[serde(skip_serializing_if = "is_default")]
    pub halts: bool,
    /// Players cannot drive a train that has been here.
    #[serde(skip_serializing_if = "is_default")]
    pub ends_control: bool,
}

impl TrackNode {
    /// A node of a track that is a plain line or loop.
    pub(crate) fn on_line(legs: &[f32], loops: bool, at: u32) -> Self {
        let count = legs.len() as u32;
        let leg = |index: u32, to: u32| legs.get(index as usize).map(|&seconds| TrackLeg { to, seconds });
        let before = at.checked_sub(1).or(count.checked_sub(1).filter(|_| loops));
        let after = at.saturating_add(1);
        Self {
            next: leg(at, if loops && after == count { 0 } else { after }),
            previous: before.and_then(|before| leg(before, before)),
            ..Self::default()
        }
    }
}

/// How players drive a train. One use takes it on, and at the end of the track back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Driving {
    /// It can be driven backwards.
    pub reverses: bool,
    /// The driver stops at each node, and not only at the ends of the track.
    pub stops_at_nodes: bool,
}

impl Mechanism {
    /// A node of a train's track. Any other mechanism has only dead ends.
    pub fn track_node(&self, at: u32) -> TrackNode {
        match self {
            Self::Train { legs, loops, nodes, .. } if nodes.is_empty() => {
                TrackNode::on_line(legs, *loops, at)
            }
            Self::Train { nodes, .. } => nodes.get(at as usize).copied().unwrap_or_default(),
            _ => TrackNode::default(),
        }
    }

    /// Whether a train can get from one node to another in one direction, with its switches set to suit.
    pub fn track_leads(&self, from: u32, to: u32, backwards: bool) -> bool {
        let (mut seen, mut open) = (BTreeSet::new(), vec![from]);
        while let Some(at) = open.pop() {
            let node = self.track_node(at);
            let branch =
                node.branch.filter(|branch| branch.backwards == backwards).and_then(|branch| branch.leg);
            let legs = [if backwards { node.previous } else { node.next }, branch];
            open.extend(legs.into_iter().flatten().map(|leg| leg.to).filter(|next| seen.insert(*next)));
        }
        seen.contains(&to)
    }

    /// How far open a door is in a state, from 0 to 1. `None` if it is ajar.
    pub fn door_position(&self, state: DeviceState) -> Option<f32> {
        match (self, state) {
            (_, DeviceState::Closed) => Some(0.0),
            (_, DeviceState::Open | DeviceState::OpenBack) => Some(1.0),
            (Self::Door { stops, .. }, DeviceState::Node(stop)) => stops.get(stop as usize).copied(),
            _ => None,
        }
    }

    /// The longest that a door may still be on its way, once it has left a state.
    pub fn seconds_to_leave(&self, state: DeviceState) -> f32 {
        match self {
            Self::Door { seconds, slowest, .. } => {
                let position = self.door_position(state).filter(|position| *position > 0.0);
                slowest.unwrap_or(*seconds) * position.unwrap_or(1.0)
            }
            _ => 0.0,
        }
    }

    /// How long a player stays to work it, which is no time unless it is a wheel.
    pub fn seconds_held(&self) -> f32 {
        match self {
            Self::Button { seconds, wheel: Some(wheel), .. } => {
                seconds / f32::from(wheel.notches.max(1)) + wheel.hold
            }
            _ => 0.0,
        }
    }
}
