//! The devices that stand for the player's own name and weapons. They are exact for one player. With several, what
//! depends on them is never relied on, and never ruled out.

use waysmith_level::{DeviceId, DeviceInput, DeviceState, Level, Mechanism, WeaponKind};
use waysmith_planner::Tools;

use super::causal_graph::{CausalGraph, DeviceSet};
use super::options::Optimism;
use super::place_graph::{DeviceRequirement, PlaceGraph};
use super::settling::DeviceAction;

/// The devices that say which weapons the player has, if the map gives or takes any.
pub fn weapon_devices(level: &Level) -> impl Iterator<Item = (DeviceId, Tools)> {
    level.devices.iter().zip(0..).filter_map(|(device, id)| {
        let tool = match device.mechanism {
            Mechanism::Armed { with: WeaponKind::Melee } => Tools::BREAKING,
            Mechanism::Armed { with: WeaponKind::Gun } => Tools::SHOOTING,
            Mechanism::Armed { with: WeaponKind::GravityGun } => Tools::GRAVITY_GUN,
            _ => return None,
        };
        Some((DeviceId(id), tool))
    })
}

/// Whether players may lose their weapons.
pub fn may_be_disarmed(level: &Level) -> bool {
    let strips = |device: DeviceId| {
        let mut senders =
            level.wires.iter().filter(|wire| wire.to == device && wire.input == DeviceInput::Disable);
        senders.any(|strip| level.wires.iter().any(|wire| wire.to == strip.from))
    };
    weapon_devices(level).any(|(device, _)| strips(device))
}

/// Makes the controls that take a weapon ask its device, and not the weapons that the planner knows.
pub fn require_weapon_devices(level: &Level, places: &mut PlaceGraph, players: usize, optimism: Optimism) {
    let is_optimistic = optimism == Optimism::Optimistic;
    for (device, tool) in weapon_devices(level) {
        if is_optimistic && level.players.may_arrive_armed {
            places.initial_stimulus.actions.insert(0, (device, DeviceAction::Send(DeviceInput::Enable)));
        }
        if players > 1 && !is_optimistic {
            if may_be_disarmed(level) {
                places.controls.retain(|control| control.tool != tool);
            }
            continue;
        }
        for control in places.controls.iter_mut().filter(|control| control.tool == tool) {
            control.tool = Tools::NONE;
            if players == 1 {
                control.requirements.push(DeviceRequirement { device, states: vec![DeviceState::On] });
            }
        }
    }
}

/// The devices on routes that depend on a player's name or damage filter.
pub fn depending_on_names(graph: &CausalGraph) -> DeviceSet {
    let level = graph.level;
    let renamed = level.wires.iter().filter(|wire| {
        matches!(
            (&level.devices[wire.to.index()].mechanism, wire.input),
            (Mechanism::Trigger { .. }, DeviceInput::Lock | DeviceInput::Unlock)
                | (
                    Mechanism::Filter { .. } | Mechanism::FallFilter,
                    DeviceInput::Enable | DeviceInput::Disable
                )
        )
    });
    &graph.descendants(renamed.map(|wire| wire.to)) & &graph.queried
}
