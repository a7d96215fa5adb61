//! Translating between devices, with their named states, and dynamic entities, whose states are bits.

use std::collections::BTreeMap;

use waysmith_entity_io::EntityIo;
use waysmith_level::{Activation, DeviceId, DeviceState, Mechanism, Need};
use waysmith_physics::{DynamicId, Shapes, StateAssignment, StateSet};

use super::error::WorldError;
use super::poses::{self, PoseGroup};

/// The player's team is modelled as a dynamic entity without a device, whose two states are teams 2 and 3.
pub const TEAM: DynamicId = 0;
const FIRST_TEAM: u8 = 2;
/// Four times the entities that the engine can hold.
const MAX_DYNAMICS: usize = 8192;

/// The state that stands for playing in a team, if it is one of the two playing teams.
pub fn team_state(team: u8) -> Option<(DynamicId, StateSet)> {
    (FIRST_TEAM..FIRST_TEAM + 2).contains(&team).then(|| (TEAM, 1 << (team - FIRST_TEAM)))
}

pub struct DeviceMap {
    /// By device. One with more than one group is a dynamic entity.
    groups: Vec<Vec<PoseGroup>>,
    /// By dynamic entity. `None` for [`TEAM`].
    devices: Vec<Option<DeviceId>>,
    dynamics: BTreeMap<DeviceId, DynamicId>,
    /// For each device that is a door, its index among the level's doors.
    doors: BTreeMap<DeviceId, u32>,
}

impl DeviceMap {
    pub fn new(shapes: Shapes, io: &EntityIo) -> Result<Self, WorldError> {
        let ids = || (0..io.devices.len() as u32).map(DeviceId);
        let groups: Vec<_> = ids().map(|id| poses::groups(shapes, io, id)).collect();
        let movers: Vec<_> = ids().filter(|id| groups[id.index()].len() > 1).collect();
        if movers.len() > MAX_DYNAMICS {
            return Err(WorldError::TooManyMovers(MAX_DYNAMICS));
        }
        let doors = ids().filter(|id| matches!(io.devices[id.index()].mechanism, Mechanism::Door { .. }));
        Ok(Self {
            groups,
            devices: std::iter::once(None).chain(movers.iter().copied().map(Some)).collect(),
            dynamics: movers.into_iter().zip(TEAM + 1..).collect(),
            doors: doors.zip(0..).collect(),
        })
    }

    /// The number of dynamic entities, [`TEAM`] included.
    pub fn dynamic_count(&self) -> usize {
        self.devices.len()
    }

    pub fn dynamic_of(&self, device: DeviceId) -> Option<DynamicId> {
        self.dynamics.get(&device).copied()
    }

    pub fn device_of(&self, dynamic: DynamicId) -> Option<DeviceId> {
        self.devices[usize::from(dynamic)]
    }

    pub fn groups(&self, device: DeviceId) -> &[PoseGroup] {
        &self.groups[device.index()]
    }

    pub fn device_states(&self, dynamic: DynamicId, states: StateSet) -> Vec<DeviceState> {
        let Some(device) = self.device_of(dynamic) else { return Vec::new() };
        let groups = self.groups(device).iter().enumerate().filter(|(bit, _)| states >> bit & 1 != 0);
        let mut named: Vec<_> = groups.flat_map(|(_, group)| &group.states).copied().collect();
        named.sort_unstable();
        named
    }

    pub fn dynamic_states(&self, device: DeviceId, states: &[DeviceState]) -> Option<(DynamicId, StateSet)> {
        let has_any = |group: &PoseGroup| group.states.iter().any(|state| states.contains(state));
        Some((self.dynamic_of(device)?, poses::set_of(self.groups(device), has_any)))
    }

    pub fn needs(&self, io: &EntityIo, needs: &StateAssignment) -> Vec<Need> {
        let need = |&(dynamic, states): &(DynamicId, StateSet)| {
            let Some(device) = self.device_of(dynamic) else {
                return Need::Team { team: FIRST_TEAM + states.trailing_zeros() as u8 };
            };
            let states = self.device_states(dynamic, states);
            match self.doors.get(&device) {
                Some(&door) => Need::Door { door, states },
                None if breaks_to_weapons(io, device) && states == [DeviceState::Gone] => {
                    Need::Break { device }
                }
                None => Need::Device { device, states },
            }
        };
        needs.entries().iter().map(need).collect()
    }
}

pub fn breaks_to_weapons(io: &EntityIo, device: DeviceId) -> bool {
    io.devices[device.index()].mechanism == Mechanism::Breakable
        && !io.devices[device.index()].loaded.locked
        && io.facts[device.index()].activations.contains(&Activation::Shoot)
}
