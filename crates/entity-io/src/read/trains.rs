//! A train and the track that it runs on.

use std::collections::{BTreeMap, VecDeque};

use glam::{Vec3, Vec3Swizzles};
use waysmith_map::{Entity, Names, Placement};

use super::doors::seconds;
use super::{Description, MoverPose};
use crate::device::{DeviceState, Mechanism};

/// A longer track is followed this far.
const MOST_NODES: usize = 256;

/// Which path entity leads to which.
pub struct Tracks {
    next: BTreeMap<usize, usize>,
    previous: BTreeMap<usize, usize>,
}

impl Tracks {
    pub fn new(entities: &[Entity], names: &Names) -> Self {
        let is_node = |index: &usize| entities[*index].class() == "path_track";
        let nodes = (0..entities.len()).filter(is_node);
        let next: BTreeMap<usize, usize> = nodes
            .filter_map(|node| Some((node, names.first(entities[node].text("target")).filter(is_node)?)))
            .collect();
        Self { previous: next.iter().map(|(from, to)| (*to, *from)).collect(), next }
    }

    /// The nodes of the track through one, and whether it loops.
    fn through(&self, start: usize) -> (Vec<usize>, bool) {
        let mut nodes = VecDeque::from([start]);
        let is_new =
            |nodes: &VecDeque<usize>, node: &usize| nodes.len() < MOST_NODES && !nodes.contains(node);
        while let Some(node) = self.next.get(&nodes[nodes.len() - 1]).filter(|node| is_new(&nodes, node)) {
            nodes.push_back(*node);
        }
        let loops = nodes.len() > 1 && self.next.get(&nodes[nodes.len() - 1]) == Some(&start);
        while let Some(node) = self.previous.get(&nodes[0]).filter(|node| !loops && is_new(&nodes, node)) {
            nodes.push_front(*node);
        }
        (nodes.into(), loops)
    }

    pub fn describe(&self, entities: &[Entity], names: &Names, train: &Entity) -> Description {
        const FIXED_ORIENTATION: u32 = 16;
        let placed = train.placement();
        let Some(start) = names.first(train.text("target")) else {
            let still =
                Description::new(Mechanism::Train { legs: Vec::new(), loops: false }, DeviceState::Node(0));
            return Description { poses: vec![MoverPose::at_rest(DeviceState::Node(0), placed)], ..still };
        };
        let (nodes, loops) = self.through(start);
        let point = |index: usize| entities[nodes[index % nodes.len()]].origin();
        let leg_count = nodes.len() - usize::from(!loops);
        let top_speed = train.number_or("startspeed", 100.0);
        let leg = |index: usize| {
            seconds(
                point(index).distance(point(index + 1)),
                entities[nodes[index]].number_or("speed", top_speed),
            )
        };
        let turns = !train.has_flag(FIXED_ORIENTATION) && train.text("orientationtype") != "0";
        let pose = |index: usize| {
            let along = index.min(leg_count.saturating_sub(1));
            let heading = (point(along + 1) - point(along)).xy().try_normalize().filter(|_| turns);
            let angles = heading.map_or(placed.angles, |way| Vec3::Y * way.to_angle().to_degrees().round());
            let origin = point(index) + Vec3::Z * train.number("height");
            let is_end = !loops && (index == 0 || index == leg_count);
            let rests = is_end || nodes[index] == start;
            MoverPose {
                state: DeviceState::Node(index as u32),
                placement: Placement { origin, angles, ..placed },
                rests,
            }
        };
        let first = nodes.iter().position(|node| *node == start).unwrap_or(0) as u32;
        let mechanism = Mechanism::Train { legs: (0..leg_count).map(leg).collect(), loops };
        let poses = (0..nodes.len()).map(pose).collect();
        Description { poses, track: nodes, ..Description::new(mechanism, DeviceState::Node(first)) }
    }
}
