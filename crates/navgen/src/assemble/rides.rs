//! Lift links in the level's terms: which buttons and triggers start each ride, and where a player waits for it.

use petgraph::Direction::Incoming;
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;
use waysmith_entity_io::TracedControl;
use waysmith_level::{
    ControlEffect, DeviceId, DeviceInput, DeviceState, Level, LinkKind, Mechanism, Ride, Tag, WaypointId,
};
use waysmith_map::leading_number;
use waysmith_sim::{Lift, MapWorld, Spot};

use super::numbered::NumberedGraph;
use crate::anchors::AnchorKind;
use crate::survey::LiftRide;

/// The survey's lift rides, by the waypoints at their ends.
pub struct RideTable<'a> {
    map_world: &'a MapWorld<'a>,
    rides: FxHashMap<[WaypointId; 2], &'a LiftRide>,
}

impl<'a> RideTable<'a> {
    pub fn new(numbered: &NumberedGraph<'a>) -> Self {
        let mut rides = FxHashMap::default();
        for (index, (anchor, from)) in numbered.anchors_with_waypoints().enumerate() {
            if let AnchorKind::PairStart { ride: Some(ride) } = anchor.kind
                && let (Some(from), Some(to)) = (from, numbered.anchor_waypoints[index + 1])
            {
                rides.entry([from, to]).or_insert(&numbered.survey.rides[ride]);
            }
        }
        Self { map_world: numbered.map_world, rides }
    }

    pub fn ride(&self, from: WaypointId, to: WaypointId) -> Option<Ride> {
        let io = self.map_world.entity_io();
        let ride = self.rides.get(&[from, to])?;
        let lift = &self.map_world.lifts()[ride.lift];
        let trip = &lift.trips[ride.trip];
        let [start, end] =
            [trip.from, trip.to].map(|states| self.map_world.device_states(lift.dynamic, states)[0]);
        let mechanism = &io.devices[lift.device.index()].mechanism;
        let starting = |controls: &[TracedControl], from: DeviceState, to: DeviceState| {
            let starts_it = |effect: &ControlEffect| {
                effect.device == lift.device && may_send(mechanism, effect, from, to)
            };
            let indexed = controls.iter().zip(0..);
            indexed
                .filter(|(control, _)| control.effects.iter().any(starts_it))
                .map(|(_, index)| index)
                .collect()
        };
        Some(Ride {
            device: lift.device,
            to: end,
            buttons: starting(&io.buttons, start, end),
            triggers: starting(&io.triggers, start, end),
            call_buttons: starting(&io.buttons, end, start),
        })
    }
}

/// Whether an input may start a mover that is in one state towards another.
fn may_send(mechanism: &Mechanism, effect: &ControlEffect, from: DeviceState, to: DeviceState) -> bool {
    let number = effect.value.as_deref().map(leading_number);
    let closes = to == DeviceState::Closed;
    match (effect.input, from, to) {
        (DeviceInput::Forward | DeviceInput::Backward, DeviceState::Node(from), DeviceState::Node(to)) => {
            mechanism.track_leads(from, to, effect.input == DeviceInput::Backward)
        }
        (DeviceInput::SetSpeed, ..) => matches!(mechanism, Mechanism::Train { .. }) && number != Some(0.0),
        (DeviceInput::SetPosition, ..) => number.is_none() || number == mechanism.door_position(to),
        (DeviceInput::Open, ..) => !closes,
        (DeviceInput::Close, ..) => closes,
        // A door that does not toggle is only opened by use or touch.
        (DeviceInput::Use | DeviceInput::Touch, ..) => {
            !(closes && matches!(mechanism, Mechanism::Door { toggles: false, .. }))
        }
        (input, ..) => matches!(input, DeviceInput::Toggle | DeviceInput::Resume | DeviceInput::Reverse),
    }
}

/// Gives each ride a waypoint to wait at. A landing that had one before the edits keeps it.
pub fn tag_waiting_spots(level: &mut Level, numbered: &NumberedGraph) {
    let mut kept = Vec::new();
    for (anchor, waypoint) in numbered.anchors_with_waypoints() {
        if let (AnchorKind::Hint(Tag::Wait { device }), Some(waypoint)) = (&anchor.kind, waypoint) {
            kept.push((*device, numbered.spot(waypoint)));
            add_wait_tag(level, waypoint, *device);
        }
    }
    let rides =
        Vec::from_iter(level.links.iter().filter_map(|link| Some((link.from, link.ride.as_ref()?.device))));
    for (aboard, device) in rides {
        if kept.iter().any(|(own, spot)| *own == device && are_on_one_landing(spot, numbered.spot(aboard))) {
            continue;
        }
        if let Some(lift) = numbered.map_world.lifts().iter().find(|lift| lift.device == device)
            && let Some(waypoint) = waiting_spot(numbered, lift, aboard)
        {
            add_wait_tag(level, waypoint, device);
        }
    }
}

fn add_wait_tag(level: &mut Level, id: WaypointId, device: DeviceId) {
    let tags = &mut level.waypoints[id.index()].tags;
    if !tags.contains(&Tag::Wait { device }) {
        tags.push(Tag::Wait { device });
    }
}

fn are_on_one_landing(a: &Spot, b: &Spot) -> bool {
    (a.position.z - b.position.z).abs() < 64.0
}

/// The nearest waypoint that is clear of a lift's path, and a few links before the waypoint `aboard` it.
fn waiting_spot(numbered: &NumberedGraph, lift: &Lift, aboard: WaypointId) -> Option<WaypointId> {
    const MAX_LINKS: usize = 3;
    let predecessors = |ids: &Vec<WaypointId>| {
        let incoming =
            ids.iter().flat_map(|id| numbered.graph.edges_directed(numbered.vertices[id.index()], Incoming));
        let boarding = incoming.filter(|edge| edge.weight().kind != LinkKind::Lift);
        Some(boarding.map(|edge| numbered.id(edge.source())).collect())
    };
    let here = numbered.spot(aboard);
    let is_suitable = |id: &WaypointId| {
        let spot = numbered.spot(*id);
        lift.is_clear_of(numbered.map_world.world(), spot, 1.0) && are_on_one_landing(spot, here)
    };
    std::iter::successors(Some(vec![aboard]), predecessors)
        .take(1 + MAX_LINKS)
        .flatten()
        .filter(is_suitable)
        .min_by_key(|id| (numbered.spot(*id).distance(here).to_bits(), *id))
}
