//! Links as the level has them: with their needs, their lifts' buttons, and the triggers that they touch.

use glam::Vec3;
use itertools::Itertools;
use petgraph::visit::{EdgeRef, IntoEdgeReferences};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use waysmith_entity_io::TracedControl;
use waysmith_level::{
    ControlEffect, DeviceId, DeviceInput, DeviceState, Level, Link, LinkKind, Need, Ride, Tag, WaypointId,
};
use waysmith_map::{Bounds, leading_number};
use waysmith_sim::prover::link_trajectory;
use waysmith_sim::{Lift, LiftTrip, Proof, Spot, dynamic_states, prover};

use super::Numbered;
use crate::anchors::Purpose;

/// How far a move may stray from the straight line between its ends.
const STRAYING: f32 = 128.0;

pub fn add(level: &mut Level, numbered: &Numbered) {
    let Numbered { field, graph, ids, homes, .. } = numbered;
    let mut trips = FxHashMap::default();
    for (index, anchor) in numbered.anchors.placed.iter().enumerate() {
        if let Purpose::Before { ride: Some(ride) } = anchor.purpose {
            let ride = &numbered.survey.rides[ride];
            let lift = &field.lifts()[ride.lift];
            trips.entry((homes[index], homes[index + 1])).or_insert((lift, &lift.trips[ride.trip]));
        }
    }
    let link = |(from, to, proof): (WaypointId, WaypointId, &Proof)| {
        let mut needs = field.needs(&proof.needs);
        needs.extend((proof.kind == LinkKind::Climb).then(|| box_need(numbered, from, to, proof)).flatten());
        let trip = trips.get(&(Some(from), Some(to))).filter(|_| proof.kind == LinkKind::Lift);
        let ride = trip.map(|(lift, trip)| ride(numbered, lift, trip));
        Link {
            technique: proof.technique,
            take_off: proof.take_off.map(|feet| feet.round() + 0.0),
            scrapes: proof.scraped && proof.take_off.is_none(),
            damage: proof.damage,
            needs,
            ride,
            ..Link::plain(from, to, proof.kind)
        }
    };
    let edges = graph
        .edge_references()
        .map(|edge| (ids[edge.source().index()], ids[edge.target().index()], edge.weight()));
    let edges = edges.sorted_by_key(|(from, to, _)| (*from, *to)).collect_vec();
    level.links = edges.into_par_iter().with_max_len(32).map(link).collect();

    let touched: Vec<Vec<u32>> =
        level.links.par_iter().with_max_len(32).map(|link| touches(level, numbered, link)).collect();
    level.links.iter_mut().zip(touched).for_each(|(link, touches)| link.touches = touches);
    tag_waiting_spots(level, numbered);
}

fn box_need(numbered: &Numbered, from: WaypointId, to: WaypointId, proof: &Proof) -> Option<Need> {
    let (field, from, to) = (numbered.field, numbered.spot(from), numbered.spot(to));
    let world = dynamic_states::satisfying(field.world(), &proof.needs)?;
    let working: Vec<(Vec3, &[u32])> = field
        .box_steps()
        .iter()
        .filter_map(|step| Some((prover::place_box(&world, step, from, to)?, step.boxes.as_slice())))
        .collect();
    let mut boxes: Vec<u32> = working.iter().flat_map(|(_, boxes)| *boxes).copied().collect();
    boxes.sort_unstable();
    Some(Need::Box { boxes, at: (working.first()?.0 * 100.0).round() / 100.0 })
}

/// Whether an effect may start a mover that is in one state towards another.
fn sends(effect: &ControlEffect, from: DeviceState, to: DeviceState) -> bool {
    let number = effect.value.as_deref().map(leading_number);
    match (effect.input, from, to) {
        (DeviceInput::Forward, DeviceState::Node(from), DeviceState::Node(to)) => to > from || to == 0,
        (DeviceInput::Backward, DeviceState::Node(from), DeviceState::Node(to)) => to < from,
        (DeviceInput::SetSpeed, ..) => number != Some(0.0),
        (DeviceInput::SetPosition, ..) => {
            number.is_none_or(|share| (share >= 0.5) == (to != DeviceState::Closed))
        }
        (DeviceInput::Open, ..) => to != DeviceState::Closed,
        (DeviceInput::Close, ..) => to == DeviceState::Closed,
        (input, ..) => {
            matches!(
                input,
                DeviceInput::Toggle
                    | DeviceInput::Resume
                    | DeviceInput::Reverse
                    | DeviceInput::Use
                    | DeviceInput::Touch
            )
        }
    }
}

fn ride(numbered: &Numbered, lift: &Lift, trip: &LiftTrip) -> Ride {
    let wiring = numbered.field.entity_io();
    let [from, to] = [trip.from, trip.to].map(|states| numbered.field.device_states(lift.dynamic, states)[0]);
    let toggles = !matches!(
        wiring.devices[lift.device.index()].mechanism,
        waysmith_level::Mechanism::Door { toggles: false, .. }
    );
    let senders = |controls: &[TracedControl], from: DeviceState, to: DeviceState| {
        let moves_it = |effect: &ControlEffect| {
            let only_opens = matches!(effect.input, DeviceInput::Use | DeviceInput::Touch)
                && !toggles
                && to == DeviceState::Closed;
            let wraps = matches!(
                (effect.input, from, to),
                (DeviceInput::Forward, DeviceState::Node(1..), DeviceState::Node(0))
            );
            let loops = matches!(
                wiring.devices[lift.device.index()].mechanism,
                waysmith_level::Mechanism::Train { loops: true, .. }
            );
            effect.device == lift.device && sends(effect, from, to) && !only_opens && (loops || !wraps)
        };
        controls
            .iter()
            .zip(0..)
            .filter(|(control, _)| control.effects.iter().any(moves_it))
            .map(|(_, index)| index)
            .collect()
    };
    Ride {
        device: lift.device,
        to,
        buttons: senders(&wiring.buttons, from, to),
        triggers: senders(&wiring.triggers, from, to),
        call_buttons: senders(&wiring.buttons, to, from),
    }
}

fn touches(level: &Level, numbered: &Numbered, link: &Link) -> Vec<u32> {
    let (from, to) = level.ends(link);
    let body = &numbered.field.world().profile.body;
    let straying = if link.kind.is_on_foot() { body.width } else { STRAYING };
    let space = Bounds::around([from, link.technique.via.unwrap_or(to), to])
        .grown(Vec3::new(straying, straying, STRAYING));
    let near = numbered.anchors.targets.iter().filter(|target| target.bounds.touches(&space));
    let mut near = near.filter_map(|target| Some((target.as_touch_trigger()?, target))).peekable();
    if near.peek().is_none() {
        return Vec::new();
    }
    let hull = body.hull(link.kind == LinkKind::Crouch || link.technique.crouch);
    let trail = link_trajectory(numbered.field, level, link);
    let mut touched: Vec<u32> = near
        .filter(|(_, target)| trail.iter().any(|part| target.is_touched(hull, part)))
        .map(|(index, _)| index)
        .collect();
    touched.dedup();
    touched
}

/// For each ride, the nearest waypoint that leads onto the lift and is clear of its path.
/// A landing that had one before the edits keeps it.
fn tag_waiting_spots(level: &mut Level, numbered: &Numbered) {
    const MOST_STEPS: usize = 3;
    let mut earlier = Vec::new();
    for (anchor, home) in numbered.anchors.placed.iter().zip(&numbered.homes) {
        if let (Purpose::Hint(tag @ Tag::Wait { device }), Some(home)) = (&anchor.purpose, home) {
            earlier.push((*device, numbered.spot(*home)));
            let tags = &mut level.waypoints[home.index()].tags;
            tags.extend((!tags.contains(tag)).then(|| tag.clone()));
        }
    }
    let rides = level.links.iter().filter_map(|link| Some((link.from, link.ride.as_ref()?.device)));
    for (aboard, device) in rides.collect::<Vec<(WaypointId, DeviceId)>>() {
        let Some(lift) = numbered.field.lifts().iter().find(|lift| lift.device == device) else {
            continue;
        };
        let before = |ids: &Vec<WaypointId>| {
            let points = ids.iter().map(|id| numbered.order[id.index()]);
            let incoming =
                points.flat_map(|point| numbered.graph.edges_directed(point, petgraph::Direction::Incoming));
            let boarding = incoming.filter(|edge| edge.weight().kind != LinkKind::Lift);
            Some(boarding.map(|edge| numbered.ids[edge.source().index()]).collect())
        };
        let here = numbered.spot(aboard);
        let is_level = |spot: &Spot| (spot.position.z - here.position.z).abs() < 64.0;
        if earlier.iter().any(|(own, spot)| *own == device && is_level(spot)) {
            continue;
        }
        let is_fit = |id: &WaypointId| {
            let spot = numbered.spot(*id);
            lift.is_clear_of(numbered.field.world(), spot, 1.0) && is_level(spot)
        };
        let near = std::iter::successors(Some(vec![aboard]), before).take(1 + MOST_STEPS).flatten();
        if let Some(id) =
            near.filter(is_fit).min_by_key(|id| (numbered.spot(*id).distance(here).to_bits(), *id))
        {
            let tags = &mut level.waypoints[id.index()].tags;
            tags.extend((!tags.contains(&Tag::Wait { device })).then_some(Tag::Wait { device }));
        }
    }
}
