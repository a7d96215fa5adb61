//! What the world's gates stand for: devices and their states, and which of them bar or carry players.

use std::collections::BTreeMap;

use waysmith_level::{DeviceId, Means, Mechanism, Need, State};
use waysmith_map::{Bounds, Placement};
use waysmith_physics::{GateId, Setting, States, World};
use waysmith_wiring::Wiring;

use super::outline::Outline;
use crate::conditions::Course;
use crate::footing::Spot;

/// The gate whose states are the player's team: 2, and then 3.
pub const TEAM: GateId = 0;
const FIRST_TEAM: u8 = 2;

/// The states of a device that look the same.
#[derive(Clone)]
pub(super) struct Look {
    pub states: Vec<State>,
    pub placement: Option<Placement>,
}

/// Something upright that closes a way in some states.
pub struct Barrier {
    pub gate: GateId,
    /// The states of it, and of what carries it, in which it stands here.
    pub when: Setting,
    pub outline: Outline,
}

/// Something that may carry a player.
pub struct Lift {
    pub gate: GateId,
    pub device: DeviceId,
    pub trips: Vec<Trip>,
}

impl Lift {
    /// Whether a player at the spot is at least `margin` from wherever the lift goes.
    pub fn is_clear_of(&self, world: &World, spot: &Spot, margin: f32) -> bool {
        let player = Course::of_player(world, spot.position, spot.position, margin, 0.0).space();
        let mut legs = self.trips.iter().flat_map(|trip| trip.spaces.windows(2));
        legs.all(|leg| !leg[0].union(leg[1]).touches(&player))
    }
}

/// From one resting place to the next.
pub struct Trip {
    pub from: States,
    pub to: States,
    /// Both ends, and the bends between them.
    pub path: Vec<Placement>,
    /// The box round the lift at each of those.
    pub spaces: Vec<Bounds>,
}

pub struct Gates {
    /// By gate; nothing for [`TEAM`].
    pub(super) devices: Vec<Option<(DeviceId, Vec<Look>)>>,
    pub(super) of_device: BTreeMap<DeviceId, GateId>,
    /// For the devices that are doors, their index among those.
    pub(super) doors: BTreeMap<DeviceId, u32>,
    pub barriers: Vec<Barrier>,
    pub lifts: Vec<Lift>,
}

impl Gates {
    /// The setting in which the player is in a team.
    pub fn of_team(team: u8) -> Option<(GateId, States)> {
        (FIRST_TEAM..FIRST_TEAM + 2).contains(&team).then(|| (TEAM, 1 << (team - FIRST_TEAM)))
    }

    pub fn of_device(&self, device: DeviceId) -> Option<GateId> {
        self.of_device.get(&device).copied()
    }

    /// The states of a gate's device that a set of the gate's states stands for.
    pub fn device_states(&self, gate: GateId, states: States) -> Vec<State> {
        let looks = self.devices[usize::from(gate)].iter().flat_map(|(_, looks)| looks).enumerate();
        let mut named: Vec<State> = looks
            .filter(|(bit, _)| states >> bit & 1 != 0)
            .flat_map(|(_, look)| look.states.clone())
            .collect();
        named.sort_unstable();
        named
    }

    /// The other way round.
    pub fn gate_states(&self, device: DeviceId, states: &[State]) -> Option<(GateId, States)> {
        let gate = self.of_device(device)?;
        let looks = self.devices[usize::from(gate)].iter().flat_map(|(_, looks)| looks).enumerate();
        let meant = looks.filter(|(_, look)| look.states.iter().any(|state| states.contains(state)));
        Some((gate, meant.map(|(bit, _)| 1 << bit).sum()))
    }

    /// Sets of acceptable states, as the level file has them.
    pub fn needs(&self, wiring: &Wiring, needs: &Setting) -> Vec<Need> {
        let need = |(gate, states): &(GateId, States)| {
            let Some((device, _)) = self.devices[usize::from(*gate)] else {
                return Need::Team { team: FIRST_TEAM + states.trailing_zeros() as u8 };
            };
            let states = self.device_states(*gate, *states);
            let is_fragile = wiring.devices[device.index()].mechanism == Mechanism::Breakable
                && wiring.facts[device.index()].by.contains(&Means::Shoot);
            match self.doors.get(&device) {
                Some(door) => Need::Door { door: *door, states },
                None if is_fragile && states == [State::Gone] => Need::Break { device },
                None => Need::Device { device, states },
            }
        };
        needs.entries().iter().map(need).collect()
    }
}
