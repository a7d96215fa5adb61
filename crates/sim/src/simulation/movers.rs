//! Keeping the collision in step with the devices.
//!
//! The world holds each mover only at its resting places. So a door counts as moved once most of its travel
//! is over, and a player on a lift is carried along its path without collision.

use glam::Vec3;
use waysmith_level::{DeviceId, DeviceState, Mechanism};
use waysmith_physics::{Player, StateSet};

use super::Simulation;
use crate::spot::GROUND_REACH;

/// The share of a door's travel after which a player gets past it.
const PASSABLE_SHARE: f32 = 0.6;
/// The speed assumed for every train, in units a second.
const TRAIN_SPEED: f32 = 100.0;

#[derive(Clone, Copy)]
pub(super) struct MoverState {
    /// The state that its collision is in.
    collision: StateSet,
    /// The state that its device had at the last tick.
    device: DeviceState,
    /// The state that its collision will change to, and the time at which that is due.
    pending: Option<(StateSet, f32)>,
}

impl MoverState {
    pub fn at_rest(collision: StateSet, device: DeviceState) -> Self {
        Self { collision, device, pending: None }
    }

    pub fn is_moving(&self) -> bool {
        self.pending.is_some()
    }
}

/// The active player's trip on a lift.
#[derive(Clone)]
pub(super) struct ActiveRide {
    path: Vec<Vec3>,
    starts_at: f32,
    ends_at: f32,
}

impl Simulation<'_> {
    /// Whether a device is in one of `states`, and its collision has followed.
    pub fn has_arrived(&self, device: DeviceId, states: &[DeviceState]) -> bool {
        let index = self.setup.movers.iter().position(|(_, own)| *own == device);
        let mover = index.and_then(|index| self.movers.get(index));
        match mover.zip(self.setup.map_world.dynamic_states(device, states)) {
            Some((mover, (_, wanted))) => mover.collision & wanted != 0,
            None => self.state(device).is_none_or(|state| states.contains(&state)),
        }
    }

    /// Whether a lift is carrying the active player.
    pub fn is_riding(&self) -> bool {
        self.ride.is_some()
    }

    /// Puts the player where the ride has got to, and ends the ride when its time is up.
    pub(super) fn carry(&mut self, player: &mut Player) {
        let Some(ActiveRide { path, starts_at, ends_at }) = &self.ride else { return };
        let along = ((self.now - starts_at) / (ends_at - starts_at)).min(1.0) * (path.len() - 1) as f32;
        let segment = (along as usize).min(path.len() - 2);
        player.position = path[segment].lerp(path[segment + 1], along - segment as f32);
        player.velocity = Vec3::ZERO;
        if self.now >= *ends_at {
            self.ride = None;
        }
    }

    pub(super) fn update_movers(&mut self, player: &Player) {
        let hull = self.world.profile.body.hull(player.crouched);
        let above_floor = player.position + Vec3::Z * GROUND_REACH;
        let mut has_changed = false;
        for (index, &(dynamic, device)) in self.setup.movers.iter().enumerate() {
            let state = self.state(device).unwrap_or(DeviceState::Off);
            if self.movers[index].device != state {
                self.movers[index].device = state;
                self.start_moving(index, player);
            }
            let mover = &mut self.movers[index];
            // A door waits while the player is in its way.
            if let Some((states, due)) = mover.pending
                && due <= self.now
                && !self.world.meets_dynamic(dynamic, states, hull, above_floor, Vec3::ZERO)
            {
                mover.collision = states;
                mover.pending = None;
                has_changed = true;
            }
        }
        if has_changed {
            self.rebuild_world(player);
        }
    }

    /// A world can override the states of only a few entities, so those nearest to the player go first.
    pub(super) fn rebuild_world(&mut self, player: &Player) {
        let devices = &self.setup.map_world.entity_io().devices;
        let mut moved = Vec::from_iter(self.setup.movers.iter().zip(&self.movers));
        moved.retain(|((dynamic, _), mover)| mover.collision != self.start_world.states(*dynamic));
        moved.sort_by_key(|((_, device), _)| {
            devices[device.index()].label.position.distance(player.position).to_bits()
        });
        let mut world = self.start_world.clone();
        for ((dynamic, _), mover) in moved {
            world = world.with(*dynamic, mover.collision).unwrap_or(world);
        }
        self.world = match self.climbed_box {
            Some(bounds) => world.with_box(bounds),
            None => world,
        };
    }

    /// Schedules a mover's arrival in its device's state, and takes along a player who stands on it.
    fn start_moving(&mut self, index: usize, player: &Player) {
        let map_world = self.setup.map_world;
        let (dynamic, device) = self.setup.movers[index];
        let MoverState { collision: current, device: state, .. } = self.movers[index];
        let Some((_, wanted @ 1..)) = map_world.dynamic_states(device, &[state]) else { return };
        let lifts = map_world.lifts().iter().filter(|lift| lift.dynamic == dynamic);
        let path = lifts
            .flat_map(|lift| &lift.trips)
            .find(|trip| (trip.from, trip.to) == (current, wanted))
            .map(|trip| trip.rider_path(player.position));
        let mechanism = &map_world.entity_io().devices[device.index()].mechanism;
        let seconds = if let Mechanism::Door { seconds, .. } = *mechanism {
            seconds
        } else {
            let segments = path.iter().flat_map(|path| path.windows(2));
            segments.map(|segment| segment[0].distance(segment[1]) / TRAIN_SPEED).sum()
        };

        let (hull, down) = (self.world.profile.body.hull(player.crouched), Vec3::NEG_Z * GROUND_REACH);
        let ridden_path = path.filter(|_| {
            player.on_ground && self.world.meets_dynamic(dynamic, current, hull, player.position, down)
        });
        let due = self.now + seconds.max(0.01) * if ridden_path.is_some() { 1.0 } else { PASSABLE_SHARE };
        self.movers[index].pending = (wanted != current).then_some((wanted, due));
        if let Some(path) = ridden_path {
            self.ride = Some(ActiveRide { path, starts_at: self.now, ends_at: due });
        }
    }
}
