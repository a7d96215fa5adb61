//! What the world's gates stand for: devices and their states, and which of them bar or carry players.

use std::collections::BTreeMap;

use waysmith_entity_io::EntityIo;
use waysmith_level::{Activation, DeviceId, DeviceState, Mechanism, Need};
use waysmith_map::Placement;
use waysmith_physics::{DynamicId, StateAssignment, StateSet};

use super::lift::Lift;
use super::outline::Outline;

/// The gate whose states are the player's team: 2, and then 3.
pub const TEAM: DynamicId = 0;
const FIRST_TEAM: u8 = 2;

/// The state that stands for playing in a team, if it is one of the two playing teams.
pub fn team_state(team: u8) -> Option<(DynamicId, StateSet)> {
    (FIRST_TEAM..FIRST_TEAM + 2).contains(&team).then(|| (TEAM, 1 << (team - FIRST_TEAM)))
}

/// The states of a device that look the same.
#[derive(Clone)]
pub(super) struct Look {
    pub states: Vec<DeviceState>,
    pub placement: Option<Placement>,
}

/// Something upright that closes a way in some states.
pub struct Barrier {
    pub dynamic: DynamicId,
    /// The states of it, and of what carries it, in which it stands here.
    pub when: StateAssignment,
    pub outline: Outline,
}

pub struct Dynamics {
    /// By gate; nothing for [`TEAM`].
    pub(super) devices: Vec<Option<(DeviceId, Vec<Look>)>>,
    pub(super) of_device: BTreeMap<DeviceId, DynamicId>,
    /// For the devices that are doors, their index among those.
    pub(super) doors: BTreeMap<DeviceId, u32>,
    pub barriers: Vec<Barrier>,
    pub lifts: Vec<Lift>,
}

impl Dynamics {
    pub fn of_device(&self, device: DeviceId) -> Option<DynamicId> {
        self.of_device.get(&device).copied()
    }

    /// The states of a gate's device that a set of the gate's states stands for.
    pub fn device_states(&self, dynamic: DynamicId, states: StateSet) -> Vec<DeviceState> {
        let looks = self.devices[usize::from(dynamic)].iter().flat_map(|(_, looks)| looks).enumerate();
        let mut named: Vec<DeviceState> = looks
            .filter(|(bit, _)| states >> bit & 1 != 0)
            .flat_map(|(_, look)| look.states.clone())
            .collect();
        named.sort_unstable();
        named
    }

    /// The other way round.
    pub fn dynamic_states(&self, device: DeviceId, states: &[DeviceState]) -> Option<(DynamicId, StateSet)> {
        let dynamic = self.of_device(device)?;
        let looks = self.devices[usize::from(dynamic)].iter().flat_map(|(_, looks)| looks).enumerate();
        let meant = looks.filter(|(_, look)| look.states.iter().any(|state| states.contains(state)));
        Some((dynamic, meant.map(|(bit, _)| 1 << bit).sum()))
    }

    /// Sets of acceptable states, as the level file has them.
    pub fn needs(&self, wiring: &EntityIo, needs: &StateAssignment) -> Vec<Need> {
        let need = |(dynamic, states): &(DynamicId, StateSet)| {
            let Some((device, _)) = self.devices[usize::from(*dynamic)] else {
                return Need::Team { team: FIRST_TEAM + states.trailing_zeros() as u8 };
            };
            let states = self.device_states(*dynamic, *states);
            let is_fragile = wiring.devices[device.index()].mechanism == Mechanism::Breakable
                && wiring.facts[device.index()].by.contains(&Activation::Shoot);
            match self.doors.get(&device) {
                Some(door) => Need::Door { door: *door, states },
                None if is_fragile && states == [DeviceState::Gone] => Need::Break { device },
                None => Need::Device { device, states },
            }
        };
        needs.entries().iter().map(need).collect()
    }
}
