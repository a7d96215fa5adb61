//! A train and the track of path nodes that it runs on.

use std::collections::{BTreeMap, VecDeque};

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::{EntityRole, Spawnflag};
use waysmith_map::{Entity, NameIndex, Placement};

use super::doors::travel_seconds;
use super::node::{IoNode, MoverPose};
use crate::device::{DeviceState, Mechanism};

/// A longer track is followed this far.
const MAX_NODES: usize = 256;

/// Which path node leads to which, by the indices of their entities.
pub struct Tracks<'a> {
    entities: &'a [Entity],
    next: BTreeMap<usize, usize>,
    previous: BTreeMap<usize, usize>,
}

impl<'a> Tracks<'a> {
    pub fn new(entities: &'a [Entity], names: &NameIndex) -> Self {
        let is_node = |index: &usize| EntityRole::of(&entities[*index]) == EntityRole::PathNode;
        let nodes = (0..entities.len()).filter(is_node);
        let next: BTreeMap<usize, usize> = nodes
            .filter_map(|node| Some((node, names.first(entities[node].text("target")).filter(is_node)?)))
            .collect();
        Self { entities, previous: next.iter().map(|(from, to)| (*to, *from)).collect(), next }
    }

    /// The nodes of the track that passes through `start`, and whether it loops.
    fn through(&self, start: usize) -> (Vec<usize>, bool) {
        let mut nodes = VecDeque::from([start]);
        let is_new = |nodes: &VecDeque<usize>, node: &usize| nodes.len() < MAX_NODES && !nodes.contains(node);
        while let Some(node) = self.next.get(&nodes[nodes.len() - 1]).filter(|node| is_new(&nodes, node)) {
            nodes.push_back(*node);
        }
        let loops = nodes.len() > 1 && self.next.get(&nodes[nodes.len() - 1]) == Some(&start);
        while let Some(node) = self.previous.get(&nodes[0]).filter(|node| !loops && is_new(&nodes, node)) {
            nodes.push_front(*node);
        }
        (nodes.into(), loops)
    }

    /// The train rests where it starts and at the ends of its track. Its connections may add other stops.
    pub fn train(&self, names: &NameIndex, train: &Entity) -> IoNode {
        let placed = train.placement();
        let Some(start) = names.first(train.text("target")) else {
            let still =
                IoNode::new(Mechanism::Train { legs: Vec::new(), loops: false }, DeviceState::Node(0));
            return IoNode { poses: vec![MoverPose::at_rest(DeviceState::Node(0), placed)], ..still };
        };
        let (nodes, loops) = self.through(start);
        let point = |index: usize| self.entities[nodes[index % nodes.len()]].origin();
        let segments = nodes.len() - usize::from(!loops);
        let top_speed = train.number_or("startspeed", 100.0);
        let segment_seconds = |index: usize| {
            let speed = self.entities[nodes[index]].number_or("speed", top_speed);
            travel_seconds(point(index).distance(point(index + 1)), speed)
        };
        let turns = !Spawnflag::FixedOrientation.is_set(train) && train.text("orientationtype") != "0";
        let pose = |index: usize| {
            let segment = index.min(segments.saturating_sub(1));
            let heading = (point(segment + 1) - point(segment)).xy().try_normalize().filter(|_| turns);
            let angles =
                heading.map_or(placed.angles, |heading| Vec3::Y * heading.to_angle().to_degrees().round());
            let origin = point(index) + Vec3::Z * train.number("height");
            let is_end = !loops && (index == 0 || index == segments);
            MoverPose {
                state: DeviceState::Node(index as u32),
                placement: Placement { origin, angles, ..placed },
                rests: is_end || nodes[index] == start,
            }
        };
        let first = nodes.iter().position(|node| *node == start).unwrap_or(0) as u32;
        let mechanism = Mechanism::Train { legs: (0..segments).map(segment_seconds).collect(), loops };
        let poses = (0..nodes.len()).map(pose).collect();
        IoNode { poses, track: nodes, ..IoNode::new(mechanism, DeviceState::Node(first)) }
    }
}
