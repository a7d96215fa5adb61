//! Elevators, from the level's rides.
//!
//! NavBot routes from each floor of an elevator to each other. So where bots cannot call and start the lift, the platform
//! has no way onto it.

use std::collections::BTreeMap;

use glam::Vec3;
use waysmith_game::{EntityClass, EntityRole};
use waysmith_level::{Access, Activation, DeviceId, DeviceState, Level, Link, Need, Ride, Tag, WaypointId};

use super::ANY_TEAM;
use crate::export::corrections::{LinkId, PackLink};
use crate::export::floor_graph::{FloorEdge, FloorGraph, FloorMove};
use crate::formats::smnav::{Elevator, ElevatorFloor, EntityLink, elevator_type};

/// NavBot's default.
const FLOOR_DISTANCE: f32 = 48.0;
/// A place to wait is on a floor if it is this near to it in height.
const SAME_FLOOR: f32 = 36.0;

/// One stop of a lift.
pub struct Stop {
    waypoint: WaypointId,
    patch: usize,
    state: DeviceState,
    wait_position: Vec3,
    /// The ids of the button that starts the lift from here, and of the one that calls it.
    buttons: [Option<u32>; 2],
    starts_by_touch: bool,
}

pub type Lifts = BTreeMap<DeviceId, Vec<Stop>>;

/// Adds an edge for each ride that bots can start, and lets them onto the platform there.
pub fn add_edges(graph: &mut FloorGraph) -> Lifts {
    let (level, mut lifts) = (graph.level, Lifts::new());
    for (index, link) in level.links.iter().enumerate() {
        let Some(ride) = link.ride.as_ref().filter(|ride| kind_of(level, ride.device).is_some()) else {
            continue;
        };
        let Some((start, end)) =
            departure(graph, link, ride).zip(stop_at(graph, link.to, ride.device, ride.to))
        else {
            continue;
        };
        let ends = [start.patch, end.patch];
        let onto_platform =
            graph.edges.iter().filter(|edge| edge.ends[1] == start.patch).map(|edge| edge.ends);
        // A platform may have several patches.
        let is_platform = |patch: usize| level.floor[patch].needs == level.floor[end.patch].needs;
        let across =
            graph.edges.iter().filter(|edge| edge.ends.into_iter().all(is_platform)).map(|edge| edge.ends);
        let opened = Vec::from_iter(onto_platform.chain(across).chain([ends]));
        graph.boardings.extend(&opened);
        graph.opened.extend(opened);
        let id = LinkId::Waypoints(link.from, link.to);
        let origin = PackLink { is_exempt: link.forced, ..PackLink::new(id) };
        graph.edges.push(FloorEdge { ends, kind: FloorMove::OffMesh(index), origin, damage: 0 });
        let stops = lifts.entry(ride.device).or_default();
        stops.retain(|stop| stop.state != start.state);
        stops.push(start);
        if stops.iter().all(|stop| stop.state != end.state) {
            stops.push(end);
        }
    }
    lifts
}

/// The stop at which a ride begins, if bots can get the lift there and start it.
fn departure(graph: &FloorGraph, link: &Link, ride: &Ride) -> Option<Stop> {
    let level = graph.level;
    let state_of = |need: &Need| {
        level.states_needed(need).filter(|(device, _)| *device == ride.device)?.1.first().copied()
    };
    let mut stop = stop_at(graph, link.from, ride.device, link.needs.iter().find_map(state_of)?)?;
    let is_pressed = |button: &u32| level.buttons[*button as usize].by.contains(&Activation::Use);
    stop.buttons =
        [&ride.buttons, &ride.call_buttons].map(|buttons| buttons.iter().copied().find(is_pressed));
    stop.starts_by_touch =
        ride.triggers.iter().any(|id| level.triggers[*id as usize].by.contains(&Activation::Touch));
    let is_there = graph.state.access_to_all(&link.needs, None) == Access::Open;
    let can_ride = if stop.starts_by_touch {
        is_there
    } else {
        stop.buttons[0].is_some() && (is_there || stop.buttons[1].is_some())
    };
    can_ride.then_some(stop)
}

fn stop_at(graph: &FloorGraph, waypoint: WaypointId, lift: DeviceId, state: DeviceState) -> Option<Stop> {
    let aboard = graph.level.waypoint(waypoint).position;
    let landings =
        graph.level.waypoints.iter().filter(|it| it.has(&Tag::Wait { device: lift })).map(|it| it.position);
    let wait_position = landings
        .filter(|it| (it.z - aboard.z).abs() <= SAME_FLOOR)
        .min_by_key(|it| it.distance(aboard).to_bits())?;
    Some(Stop {
        waypoint,
        patch: graph.patch_under(waypoint)?,
        state,
        wait_position,
        buttons: [None; 2],
        starts_by_touch: false,
    })
}

fn kind_of(level: &Level, lift: DeviceId) -> Option<u32> {
    match EntityClass::named(&level.devices[lift.index()].label.class).role {
        EntityRole::SlidingDoor | EntityRole::Platform => Some(elevator_type::DOOR),
        EntityRole::LinearMover => Some(elevator_type::LINEAR_MOVER),
        EntityRole::Train | EntityRole::CornerTrain => Some(elevator_type::TRAIN),
        _ => None,
    }
}

/// The lifts of which a ride is still in the graph.
pub fn encode(graph: &FloorGraph, lifts: &Lifts) -> Vec<Elevator> {
    let level = graph.level;
    let is_ridden = |lift: &DeviceId| {
        graph.edges.iter().any(|edge| match edge.kind {
            FloorMove::OffMesh(index) => {
                level.links[index].ride.as_ref().is_some_and(|ride| ride.device == *lift)
            }
            FloorMove::Connection | FloorMove::Ladder(_) => false,
        })
    };
    let elevator = |((lift, stops), id): ((&DeviceId, &Vec<Stop>), u32)| {
        let device = &level.devices[lift.index()];
        let feet = |stop: &Stop| level.waypoint(stop.waypoint).position;
        // The map has the platform where it is closed, or at the first node of its track.
        let built = stops
            .iter()
            .find(|stop| matches!(stop.state, DeviceState::Closed | DeviceState::Node(0)))
            .unwrap_or(&stops[0]);
        let floor = |stop: &Stop| {
            let [use_button, call_button] = stop.buttons.map(|id| {
                id.map_or_else(EntityLink::default, |id| EntityLink::to(&level.buttons[id as usize].label))
            });
            ElevatorFloor {
                use_button,
                call_button,
                area: stop.patch as u32 + 1,
                position: (device.label.position + feet(stop) - feet(built)).into(),
                wait_position: stop.wait_position.into(),
                buttons_are_shot: 0,
                toggle_state: (stop.state == DeviceState::Closed).into(),
            }
        };
        let by_touch = stops.iter().any(|stop| stop.starts_by_touch).then_some(elevator_type::BY_TOUCH);
        Some(Elevator {
            id,
            team: ANY_TEAM,
            kind: by_touch.or(kind_of(level, *lift))?,
            floor_distance: FLOOR_DISTANCE,
            platform: EntityLink::to(&device.label),
            floors: stops.iter().map(floor).collect(),
        })
    };
    lifts.iter().filter(|(lift, _)| is_ridden(lift)).zip(0..).filter_map(elevator).collect()
}
