//! Which unmodelled parts of the entity I/O can come about. A script behind a door is no reason to doubt that door.

use std::collections::BTreeSet;

use waysmith_game::{EntityClass, Onset, starts_disabled};
use waysmith_level::{
    Control, DeviceId, DeviceInput, DeviceState, Level, UnmodelledEntity, UnmodelledReason, WaypointSet,
};
use waysmith_puzzle::Optimism;

use crate::context::{CheckContext, MAX_STARTS, from_every_start};
use crate::planning::PlannerQuery;

/// Each round extracts a puzzle. After so many, every control that might be reached is taken to be.
const MAX_ROUNDS: usize = 3;

/// For each of the level's `unknowns`, whether the map or a player can set it off.
pub fn unknowns(context: &CheckContext) -> Vec<bool> {
    let level = context.level;
    let at_most = set_off_from(context, &context.reachable);
    let mut live = set_off_from(context, &vec![false; level.waypoints.len()]);
    for _ in 0..MAX_ROUNDS {
        if live == at_most || context.starts.len() > MAX_STARTS {
            break;
        }
        let level = restricted(&from_every_start(level, &context.starts), &live);
        let more = set_off_from(
            context,
            &PlannerQuery::with_all_regions(&level, Optimism::Optimistic).reach_of_anyone(),
        );
        if more == live {
            return live;
        }
        live = more;
    }
    at_most
}

/// A copy of a level in which only the live unknowns affect anything, and only where that may help players.
pub fn restricted(level: &Level, live: &[bool]) -> Level {
    let helped = helped_devices(level, live);
    let mut level = level.clone();
    for (unknown, is_live) in level.unknowns.iter_mut().zip(live) {
        unknown.affects.retain(|device| *is_live && helped.contains(device));
    }
    level
}

/// The devices to which the live unknowns may send, directly or not, an input that could open a route.
pub fn helped_devices(level: &Level, live: &[bool]) -> BTreeSet<DeviceId> {
    let mut wires_from = vec![Vec::new(); level.devices.len()];
    for wire in &level.wires {
        wires_from[wire.from.index()].push(wire);
    }
    let sources = level.unknowns.iter().zip(live).filter(|(_, is_live)| **is_live);
    let mut open = Vec::from_iter(sources.map(|(unknown, _)| unknown.device));
    let mut helped = BTreeSet::new();
    while let Some(from) = open.pop() {
        for wire in &wires_from[from.index()] {
            let receiver = &level.devices[wire.to.index()];
            // Otherwise a lock may keep a door open, and a lift may help by closing.
            let is_useless = match wire.input {
                DeviceInput::Lock => receiver.loaded.locked || receiver.states.len() == 1,
                DeviceInput::Close => receiver.states == [DeviceState::Closed],
                _ => false,
            };
            if !is_useless && helped.insert(wire.to) {
                open.push(wire.to);
            }
        }
    }
    helped
}

fn set_off_from(context: &CheckContext, reached: &WaypointSet) -> Vec<bool> {
    let (level, prompts) = (context.level, &context.map_world.entity_io().prompts);
    let taken = level.links.iter().filter(|link| reached[link.from.index()]);
    let touched = BTreeSet::from_iter(
        taken.flat_map(|link| &link.touches).map(|it| level.triggers[*it as usize].device),
    );
    let is_reached = |control: &&Control| {
        if control.waypoints.is_empty() && !touched.contains(&control.device) {
            let bounds = context.map_world.bounds(control.label.entity as usize);
            return !control.by.is_empty() && context.is_near_floor(reached, bounds);
        }
        touched.contains(&control.device) || control.waypoints.iter().any(|id| reached[id.index()])
    };
    let waits_for_touch = |unknown: &UnmodelledEntity| {
        let label = &level.devices[unknown.device.index()].label;
        let own = context.map_world.entity(label);
        unknown.cause == UnmodelledReason::Class
            && EntityClass::of(own).onset_of(own) == Onset::Touch
            && own.text("parentname").is_empty()
            && level.wires.iter().all(|wire| wire.to != unknown.device)
            && (starts_disabled(own)
                || !context.is_near_floor(reached, context.map_world.bounds(label.entity as usize)))
    };
    let by_map =
        prompts.iter().zip(&level.unknowns).map(|(prompt, it)| prompt.by_map && !waits_for_touch(it));
    let mut direct = Vec::from_iter(by_map);
    let controls = level.buttons.iter().chain(&level.triggers).filter(|control| !control.unknowns.is_empty());
    for index in controls.filter(is_reached).flat_map(|control| &control.unknowns) {
        direct[*index as usize] = true;
    }
    let is_led_to =
        prompts.iter().map(|prompt| prompt.by_unknowns.iter().any(|other| direct[*other as usize]));
    is_led_to.zip(&direct).map(|(is_led_to, is_direct)| is_led_to || *is_direct).collect()
}
