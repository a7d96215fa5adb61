//! How long a door or a lift is still of use once it has set off: a slow gate leaves room below it, and a slow lift
//! can be stepped onto.

use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use waysmith_level::{DeviceId, DeviceState, Door, DoorRole, Level, Mechanism};

use super::options::Optimism;
use super::settling::milliseconds;

/// A door is tested at so many points of its travel.
const SAMPLES: u8 = 32;
/// Any player walks up a step of this height.
const LOW_STEP: f32 = 16.0;

pub struct Leeway<'a> {
    level: &'a Level,
    doors: FxHashMap<DeviceId, &'a Door>,
    is_optimistic: bool,
}

impl<'a> Leeway<'a> {
    pub fn new(level: &'a Level, optimism: Optimism) -> Self {
        let doors = level.doors.iter().map(|door| (door.device, door)).collect();
        Self { level, doors, is_optimistic: optimism == Optimism::Optimistic }
    }

    /// How long a door takes to get away from a state, in milliseconds. A wheel may slow it, which is not relied on.
    pub fn longest(&self, device: DeviceId, state: DeviceState) -> u32 {
        match &self.level.devices[device.index()].mechanism {
            mechanism if self.is_optimistic => milliseconds(mechanism.seconds_to_leave(state)),
            Mechanism::Door { seconds, .. } => milliseconds(*seconds),
            _ => 0,
        }
    }

    /// For how many milliseconds a move between two `ends` still works, after a device has left a state that the
    /// move needs.
    pub fn after(&self, device: DeviceId, state: DeviceState, ends: [Vec3; 2]) -> u32 {
        let share = self.doors.get(&device).and_then(|door| match (door.role?, state) {
            (DoorRole::Passage, DeviceState::Open) => self.share_with_room(door, ends),
            (DoorRole::Lift, DeviceState::Closed) => self.share_in_reach(door, door.travel?, ends),
            (DoorRole::Lift, DeviceState::Open) => self.share_in_reach(door, -door.travel?, ends),
            _ => None,
        });
        let unknown_share = if self.is_optimistic { 1.0 } else { 0.0 };
        (share.unwrap_or(unknown_share).clamp(0.0, 1.0) * self.longest(device, state) as f32) as u32
    }

    /// The share of its way that a sliding door closes before it leaves no room. Optimistically, the player ducks.
    fn share_with_room(&self, door: &Door, [from, to]: [Vec3; 2]) -> Option<f32> {
        let (travel, size) = (door.travel?, self.level.player);
        // Only a gate that comes straight down leaves the same room wherever it is passed.
        if self.is_optimistic && !rises(travel) {
            return None;
        }
        let top = if self.is_optimistic {
            from.z.min(to.z) + size.crouched_height
        } else {
            from.z.max(to.z) + size.standing_height
        };
        let half = Vec3::new(size.width, size.width, 0.0) / 2.0;
        let (low, high) = (from.min(to) - half + Vec3::Z, from.max(to).with_z(top) + half);
        let blocks = |sample: &u8| {
            let offset = travel * (1.0 - f32::from(*sample) / f32::from(SAMPLES));
            (door.bounds[0] + offset).cmplt(high).all() && (door.bounds[1] + offset).cmpgt(low).all()
        };
        // If its bounds are in the way of a move that works, they say nothing of its shape.
        let last_with_room = (0..=SAMPLES).find(blocks)?.checked_sub(1)?;
        Some(f32::from(last_with_room + u8::from(self.is_optimistic)) / f32::from(SAMPLES))
    }

    /// The share of its way that a lift rises before it is too high to board. Optimistically, the player jumps.
    fn share_in_reach(&self, lift: &Door, travel: Vec3, [from, to]: [Vec3; 2]) -> Option<f32> {
        let starts_aboard = distance_to_bounds(lift, from) < self.level.player.width / 2.0;
        let reach = if self.is_optimistic { self.level.players.jump_height } else { LOW_STEP };
        (rises(travel) && !starts_aboard).then(|| (from.z + reach - to.z) / travel.z)
    }
}

fn rises(travel: Vec3) -> bool {
    travel.z > 0.0 && travel.xy().length() < 1.0
}

fn distance_to_bounds(door: &Door, point: Vec3) -> f32 {
    point.max(door.bounds[0]).min(door.bounds[1]).xy().distance(point.xy())
}
