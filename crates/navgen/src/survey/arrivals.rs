//! The floor that players get to when an output teleports them.

use waysmith_level::{DeviceId, DeviceState, Mechanism};
use waysmith_sim::{MapWorld, Spot, Subject, Target, prover};

use super::lattice::Lattice;

/// How many nodes near a control are tried for one from which the teleport takes a player.
const MAX_TRIES: usize = 8;

/// The landings of the teleport devices that can now be set off, and are not among the `known` ones.
pub fn new_arrivals(
    map_world: &MapWorld,
    lattice: &Lattice,
    spawns: &[Spot],
    known: &[(DeviceId, Spot)],
) -> Vec<(DeviceId, Spot)> {
    let io = map_world.entity_io();
    let is_new = |id: &DeviceId| {
        io.devices[id.index()].mechanism == Mechanism::Teleport
            && io.devices[id.index()].states.contains(&DeviceState::On)
            && known.iter().all(|(other, _)| other != id)
    };
    let teleports = Vec::from_iter((0..io.devices.len() as u32).map(DeviceId).filter(is_new));
    if teleports.is_empty() {
        return Vec::new();
    }
    let targets = Target::all(map_world, None);
    let arrival = |teleport: DeviceId| {
        let sets_it_off = |target: &&Target| {
            let control = match target.subject {
                Subject::Button(index) => &io.buttons[index as usize],
                Subject::Trigger(index) => &io.triggers[index as usize],
                _ => return false,
            };
            control.effects.iter().any(|effect| effect.device == teleport)
        };
        let at_controls = targets.iter().filter(sets_it_off).flat_map(|target| {
            let near =
                lattice.within(target.surroundings(map_world.world())).map(|id| lattice[id].spot.position);
            let mut near = Vec::from_iter(near);
            near.sort_by_key(|feet| feet.distance(target.bounds.centre()).to_bits());
            near.into_iter().take(MAX_TRIES)
        });
        let is_at_start = io.devices[teleport.index()].start == DeviceState::On;
        let at_spawns = spawns.iter().filter(|_| is_at_start).map(|spawn| spawn.position);
        let landing =
            at_spawns.chain(at_controls).find_map(|feet| prover::landing_of(map_world, teleport, feet));
        Some((teleport, landing?))
    };
    teleports.into_iter().filter_map(arrival).collect()
}
