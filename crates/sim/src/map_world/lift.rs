//! Movers that can carry a player.

use std::collections::BTreeSet;

use glam::Vec3;
use waysmith_entity_io::EntityIo;
use waysmith_level::{DeviceId, DeviceState, Mechanism};
use waysmith_map::{Bounds, Placement};
use waysmith_physics::{DynamicId, StateSet, World};

use crate::spot::Spot;
use crate::swept_path::SweptPath;

/// A mover with a floor: a lift, a train, or a door that can be stood on.
pub struct Lift {
    pub dynamic: DynamicId,
    pub device: DeviceId,
    pub trips: Vec<LiftTrip>,
}

impl Lift {
    /// Whether a player at the spot is at least `margin` from wherever the lift goes.
    pub fn is_clear_of(&self, world: &World, spot: &Spot, margin: f32) -> bool {
        let player = SweptPath::of_player(world, spot.position, spot.position, margin, 0.0).space();
        let mut segments = self.trips.iter().flat_map(|trip| trip.spaces.windows(2));
        segments.all(|segment| !segment[0].union(segment[1]).touches(&player))
    }
}

/// A lift's way from one resting place to the next.
pub struct LiftTrip {
    pub from: StateSet,
    pub to: StateSet,
    /// The lift's placement at both ends, and at the bends between them.
    pub path: Vec<Placement>,
    /// The bounds of the lift at each point of the path.
    pub spaces: Vec<Bounds>,
}

impl LiftTrip {
    /// The feet of a rider who starts at `feet`, at each point of the path.
    pub(crate) fn rider_path(&self, feet: Vec3) -> Vec<Vec3> {
        let rider = Placement { origin: feet, ..Placement::IDENTITY };
        self.path.iter().map(|place| rider.moved_with_parent(&self.path[0], place).origin).collect()
    }
}

/// The states that a mover goes through from each place where it may rest to each that it may rest at next.
pub(super) fn ways_between_rests(io: &EntityIo, device: DeviceId) -> Vec<Vec<DeviceState>> {
    let (facts, mechanism) = (&io.facts[device.index()], &io.devices[device.index()].mechanism);
    let resting = BTreeSet::from_iter(facts.poses.iter().filter(|pose| pose.rests).map(|pose| pose.state));
    // Where only a switch or a driver stops a train, it may also run through.
    let may_run_through = |state: DeviceState| match (mechanism, state) {
        (Mechanism::Train { nodes, driving, .. }, DeviceState::Node(_)) => {
            let is_switched = nodes.iter().any(|node| node.branch.is_some() || node.disabled_by.is_some());
            !resting.contains(&state) || is_switched || driving.is_some_and(|it| it.stops_at_nodes)
        }
        _ => false,
    };
    let is_stopped_anywhere =
        matches!(mechanism, Mechanism::Train { .. }) && resting.len() == facts.poses.len();
    let is_end = |state: DeviceState| match state {
        DeviceState::Node(at) => {
            mechanism.track_node(at).next.is_none() || mechanism.track_node(at).previous.is_none()
        }
        _ => true,
    };
    let mut ways = Vec::new();
    for &(from, next) in facts.changes.iter().filter(|(from, _)| resting.contains(from)) {
        let mut seen = BTreeSet::from([from, next]);
        let mut open = vec![vec![from, next]];
        while let Some(way) = open.pop() {
            let last = way[way.len() - 1];
            // A train that an input may stop anywhere also runs from end to end.
            let is_next_rest = way[1..way.len() - 1].iter().all(|state| may_run_through(*state));
            if may_run_through(last) || (is_end(from) && !is_end(last) && is_stopped_anywhere) {
                let onward = facts.changes.iter().filter(|(at, onward)| *at == last && seen.insert(*onward));
                open.extend(onward.map(|(_, onward)| [&way[..], &[*onward]].concat()));
            }
            if resting.contains(&last) && (is_next_rest || is_end(last)) {
                ways.push(way);
            }
        }
    }
    ways
}
