//! The path nodes that trains run along, and the inputs that switch them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::Vec3;
use waysmith_game::{EntityRole, Spawnflag};
use waysmith_map::{Bounds, Entity, NameIndex, leading_number};

use super::graph::IoGraph;
use super::node::SideEffect;
use crate::connection::Connection;
use crate::device::{DeviceInput, DeviceState, Mechanism};
use crate::limit::IoLimitExceeded;
use crate::motion::TrackNode;
use crate::transition::{AT_NODE, MAX_FLAGS};
use crate::unmodelled::UnmodelledReason;

/// A longer track is followed this far.
const MAX_NODES: usize = 256;
/// The limit on a track's nodes times the settings of its switches, which the analysis goes through.
const MAX_SETTINGS: usize = 1024;
/// The flag of each alternate path that is never set.
pub const NEVER_SET: u8 = MAX_FLAGS as u8 - 1;
/// The flag of each node that stays disabled.
pub const ALWAYS_SET: u8 = MAX_FLAGS as u8 - 2;

/// Which path node leads to which, by the indices of their entities.
#[derive(Default)]
pub struct Tracks {
    pub next: BTreeMap<usize, usize>,
    pub previous: BTreeMap<usize, usize>,
    pub alternate: BTreeMap<usize, usize>,
    /// By the name of a train in lower case, the space in which its driver stands, measured from the train.
    pub controls: BTreeMap<String, Bounds>,
}

impl Tracks {
    pub fn new(entities: &[Entity], names: &NameIndex, models: &[Bounds]) -> Self {
        let mut tracks = Self::default();
        for (index, entity) in entities.iter().enumerate() {
            let role = EntityRole::of(entity);
            let linked = |key: &str| {
                names
                    .first(entity.text(key))
                    .filter(|to| *to != index && EntityRole::of(&entities[*to]) == role)
            };
            match role {
                EntityRole::PathCorner => tracks.next.extend(linked("target").map(|to| (index, to))),
                EntityRole::PathNode if !entity.text("targetname").is_empty() => {
                    for (key, links) in [("target", &mut tracks.next), ("altpath", &mut tracks.alternate)] {
                        let Some(to) = linked(key) else { continue };
                        links.insert(index, to);
                        // The last node to lead here is the way back, unless this one's alternate path leads there.
                        if !entity.is_named(entities[to].text("altpath")) {
                            tracks.previous.insert(to, index);
                        }
                    }
                }
                EntityRole::TrainControls => {
                    // The game measures it from its parent, and so gets it wrong unless that is the train.
                    let parent =
                        names.parent_of(entity).map_or(Vec3::ZERO, |parent| entities[parent].origin());
                    let (model, offset) = (models[index], entity.origin() - parent);
                    let space = Bounds { min: model.min + offset, max: model.max + offset };
                    tracks.controls.insert(entity.text("target").to_ascii_lowercase(), space);
                }
                _ => {}
            }
        }
        tracks
    }

    /// The nodes that a train may get to from `start`: first its own line in order, and then those of branches.
    pub fn around(&self, start: usize) -> Vec<usize> {
        let (mut nodes, mut seen) = (VecDeque::from([start]), BTreeSet::from([start]));
        let mut is_new = |node: &&usize| seen.len() < MAX_NODES && seen.insert(**node);
        while let Some(node) = self.next.get(&nodes[nodes.len() - 1]).filter(&mut is_new) {
            nodes.push_back(*node);
        }
        while let Some(node) = self.previous.get(&nodes[0]).filter(&mut is_new) {
            nodes.push_front(*node);
        }
        let mut followed = 0;
        while let Some(&node) = nodes.get(followed) {
            let linked = [&self.next, &self.alternate, &self.previous].map(|links| links.get(&node));
            nodes.extend(linked.into_iter().flatten().filter(&mut is_new));
            followed += 1;
        }
        nodes.into()
    }
}

/// A node, an input and its parameter.
type Receiver = (usize, DeviceInput, Option<String>);

impl IoGraph<'_> {
    /// What the trains get if a connection switches or removes a path node. `None` for any other input or entity.
    pub fn switch_track(
        &mut self,
        path_node: usize,
        connection: &Connection,
    ) -> Result<Option<Vec<Receiver>>, IoLimitExceeded> {
        let (input, is_alternate) = match connection.input.as_str() {
            "kill" | "killhierarchy" if self.trains_at.contains_key(&path_node) => {
                (DeviceInput::SetFlag, false)
            }
            _ if EntityRole::of(&self.entities[path_node]) != EntityRole::PathNode => return Ok(None),
            "disablepath" => (DeviceInput::SetFlag, false),
            "enablepath" => (DeviceInput::ClearFlag, false),
            "togglepath" => (DeviceInput::ToggleFlag, false),
            "enablealternatepath" => (DeviceInput::SetFlag, true),
            "disablealternatepath" => (DeviceInput::ClearFlag, true),
            "togglealternatepath" => (DeviceInput::ToggleFlag, true),
            _ => return Ok(None),
        };
        let mut receivers = Vec::new();
        for (train, place) in self.trains_at.get(&path_node).cloned().unwrap_or_default() {
            if is_alternate && self.nodes[train].mechanism.track_node(place as u32).branch.is_none() {
                continue;
            }
            if let Some(flag) = self.flag_for(train, place, is_alternate) {
                receivers.push((train, input, Some(flag.to_string())));
            } else if let Some(doubt) = self.unmodelled_input(train, UnmodelledReason::Input, connection)? {
                receivers.push((doubt, DeviceInput::Trigger, None));
            }
        }
        Ok(Some(receivers))
    }

    /// Gives a switch a flag of its own, unless it has one. `None` if the track has too many switches.
    fn flag_for(&mut self, train: usize, place: usize, is_alternate: bool) -> Option<u8> {
        let train = &mut self.nodes[train];
        let Mechanism::Train { nodes, .. } = &mut train.mechanism else { return None };
        let flags = nodes.iter().flat_map(|node| [node.disabled_by, node.branch.map(|branch| branch.flag)]);
        let fresh = flags.flatten().filter(|flag| *flag < ALWAYS_SET).count() as u8;
        let has_room = nodes.len() << (fresh + 1) <= MAX_SETTINGS;
        let node = &mut nodes[place];
        let flag = if is_alternate {
            &mut node.branch.as_mut()?.flag
        } else {
            node.disabled_by.get_or_insert(NEVER_SET)
        };
        if *flag >= ALWAYS_SET && has_room {
            if *flag == ALWAYS_SET {
                train.loaded.reference += f32::from(1_u16 << fresh);
            }
            *flag = fresh;
        }
        (*flag < ALWAYS_SET).then_some(*flag)
    }

    /// Marks where each train may rest, and stores a plain track as no more than its legs.
    pub fn finish_tracks(&mut self) -> Result<(), IoLimitExceeded> {
        self.mark_stops_by_input();
        self.doubt_stops_between_nodes()?;
        for index in 0..self.entities.len() {
            let train = &mut self.nodes[index];
            let Mechanism::Train { legs, loops, nodes, .. } = &mut train.mechanism else { continue };
            for (node, pose) in nodes.iter().zip(&mut train.poses) {
                let mut ways =
                    [node.next, node.previous].into_iter().chain(node.branch.map(|branch| branch.leg));
                pose.rests |=
                    ways.any(|leg| leg.is_some_and(|leg| nodes[leg.to as usize].disabled_by.is_some()));
            }
            if nodes.iter().zip(0..).all(|(node, at)| *node == TrackNode::on_line(legs, *loops, at)) {
                nodes.clear();
            }
            let teleports =
                train.track.iter().any(|node| Spawnflag::TeleportHere.is_set(&self.entities[*node]));
            if teleports || train.track.len() == MAX_NODES {
                let doubt = self.add_doubt_after(index, "onstart", "target")?;
                self.add_wire(doubt, "maybe", index, DeviceInput::Test)?;
            }
        }
        Ok(())
    }

    /// A train that is stopped on its way counts as being at the node before, which no witness may rely on.
    fn doubt_stops_between_nodes(&mut self) -> Result<(), IoLimitExceeded> {
        let mut interrupted = BTreeSet::new();
        for wire in
            self.wires.iter_mut().filter(|it| matches!(it.input, DeviceInput::Stop | DeviceInput::Toggle))
        {
            if wire.from == wire.to && wire.output.starts_with("onpass") && wire.delay == 0.0 {
                wire.value = Some(AT_NODE.to_string());
            } else if matches!(self.nodes[wire.to.index()].mechanism, Mechanism::Train { .. }) {
                interrupted.insert(wire.to.index());
            }
        }
        for train in interrupted {
            let node = self.add_side_effect(
                train,
                UnmodelledReason::Input,
                "a stop between two nodes",
                SideEffect::StopsBetweenNodes,
            );
            self.add_wire(train, "interrupted", node, DeviceInput::Trigger)?;
        }
        Ok(())
    }

    /// A train rests at the path nodes that stop it, and at any node if something else can stop it.
    fn mark_stops_by_input(&mut self) {
        for wire in &self.wires {
            let stops = match wire.input {
                DeviceInput::Stop | DeviceInput::Toggle => true,
                DeviceInput::SetSpeed => {
                    wire.value.as_deref().is_none_or(|speed| leading_number(speed) == 0.0)
                }
                _ => false,
            };
            let train = &mut self.nodes[wire.to.index()];
            if stops && matches!(train.mechanism, Mechanism::Train { .. }) {
                let passed = wire.output.strip_prefix("onpass").filter(|_| wire.from == wire.to);
                let passed = passed.and_then(|node| node.parse().ok()).map(DeviceState::Node);
                for pose in &mut train.poses {
                    pose.rests |= passed.is_none_or(|node| node == pose.state);
                }
            }
        }
    }
}
