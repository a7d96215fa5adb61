//! The links on which an output teleports the player: one from each waypoint at which that can be set off.

use std::collections::BTreeSet;

use waysmith_level::{Control, DeviceId, DeviceState, Level, Link, LinkKind, Need, WaypointId};
use waysmith_sim::prover;

use super::numbered::NumberedGraph;

/// How many of the waypoints nearest to a landing are tried.
const MAX_TRIES: usize = 8;

/// The tags must be there already. The links stay sorted by their ends.
pub fn add(level: &mut Level, numbered: &NumberedGraph) {
    let map_world = numbered.map_world;
    for &(device, _) in &numbered.survey.arrivals {
        for from in departures(level, device) {
            let Some(landing) = prover::landing_of(map_world, device, level.waypoint(from).position) else {
                continue;
            };
            let mut near = Vec::from_iter((0..level.waypoints.len() as u32).map(WaypointId));
            near.sort_by_key(|id| numbered.spot(*id).distance(&landing).to_bits());
            let is_reached =
                |id: &WaypointId| prover::is_short_walk(map_world.world(), &landing, numbered.spot(*id));
            // Two waypoints have one link at most, and the one that is there may lead through a door.
            let free_slot = |to: WaypointId| {
                let index =
                    level.links.binary_search_by_key(&[from, to], |link| [link.from, link.to]).err()?;
                Some((index, to))
            };
            let reached = near.into_iter().take(MAX_TRIES).filter(is_reached);
            if let Some((index, to)) = reached.take_while(|to| *to != from).find_map(free_slot) {
                let needs = vec![Need::Device { device, states: vec![DeviceState::On] }];
                level.links.insert(index, Link { needs, ..Link::plain(from, to, LinkKind::Teleport) });
            }
        }
    }
}

/// The waypoints at which a player is just after setting a device off.
fn departures(level: &Level, device: DeviceId) -> BTreeSet<WaypointId> {
    let sets_it_off = |control: &Control| control.effects.iter().any(|effect| effect.device == device);
    let controls = level.buttons.iter().chain(&level.triggers).filter(|control| sets_it_off(control));
    let mut waypoints = BTreeSet::from_iter(controls.flat_map(|control| &control.waypoints).copied());
    for link in level.links.iter().filter(|link| link.kind != LinkKind::Teleport) {
        if link.touches.iter().any(|trigger| sets_it_off(&level.triggers[*trigger as usize])) {
            waypoints.insert(link.to);
        }
    }
    if level.devices[device.index()].start == DeviceState::On {
        waypoints.extend(
            (0..level.waypoints.len() as u32).map(WaypointId).filter(|id| level.waypoint(*id).is_spawn()),
        );
    }
    waypoints
}
