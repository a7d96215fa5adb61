//! Where a device is in each of its states.

use waysmith_entity_io::EntityIo;
use waysmith_level::{DeviceId, DeviceState, Mechanism};
use waysmith_map::Placement;
use waysmith_physics::{Shapes, StateSet};

/// The states of a device that collision cannot tell apart. Each group is one state of its dynamic entity.
pub struct PoseGroup {
    pub states: Vec<DeviceState>,
    /// `None` if the device is not there in these states.
    pub placement: Option<Placement>,
}

/// Groups the states of a device by where they put it. The first group holds its start state.
pub fn groups(shapes: Shapes, io: &EntityIo, id: DeviceId) -> Vec<PoseGroup> {
    let (device, poses) = (&io.devices[id.index()], &io.facts[id.index()].poses);
    let stored = shapes.map.entities[device.label.entity as usize].placement();
    let resting = poses.iter().filter(|pose| pose.rests && device.states.contains(&pose.state)).count();
    let later_states = device.states.iter().copied().filter(|state| *state != device.start);
    let mut groups: Vec<PoseGroup> = Vec::new();
    for state in std::iter::once(device.start).chain(later_states) {
        let pose = poses.iter().find(|pose| pose.state == state);
        let placement = match (state, pose, &device.mechanism) {
            (DeviceState::Gone, ..)
            | (DeviceState::Off, _, Mechanism::Switch | Mechanism::Trigger { .. } | Mechanism::FallFilter) => {
                None
            }
            // Places that a train only passes are left out. One that never stops again keeps one of them,
            // since it is not always where it began.
            (_, Some(pose), _) if !pose.rests && !groups.is_empty() && (resting > 1 || groups.len() > 1) => {
                continue;
            }
            (_, pose, _) => Some(pose.map_or(stored, |pose| pose.placement)),
        };
        match groups.iter_mut().find(|group| group.placement == placement) {
            Some(group) => group.states.push(state),
            None => groups.push(PoseGroup { states: vec![state], placement }),
        }
    }
    groups.truncate(StateSet::BITS as usize);
    groups
}

/// The set of the groups that `is_wanted` accepts.
pub fn set_of(groups: &[PoseGroup], is_wanted: impl Fn(&PoseGroup) -> bool) -> StateSet {
    groups.iter().enumerate().filter(|(_, group)| is_wanted(group)).map(|(bit, _)| 1 << bit).sum()
}
