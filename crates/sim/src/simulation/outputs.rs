//! What outputs do to the player: teleports and harm.

use glam::Vec3;
use waysmith_game::Hull;
use waysmith_level::{DeviceId, DeviceInput, DeviceState, Mechanism};
use waysmith_physics::Player;

use super::{Harm, Simulation};
use crate::map_world::LONGEST_WIRED_DELAY;

/// How far from its destination a player may be put, to be clear of the floor.
const LIFTS: [f32; 6] = [0.0, 0.125, 1.0, 2.0, 4.0, 6.0];
/// A teleport over a shorter distance, with nothing in between, leaves the player on their way.
const SHORTEST_TRIP: f32 = 128.0;

/// The active player's latest teleport.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub position: Vec3,
    pub seconds: f32,
}

impl Simulation<'_> {
    /// The device that has teleported the player since [`Self::land`] was last called.
    pub fn sent_by(&self) -> Option<DeviceId> {
        self.sent_by
    }

    /// Lets a player whom an output has teleported come down, and walk to a point. Returns whether that works.
    pub fn land(&mut self, player: &mut Player, point: Vec3) -> bool {
        self.sent_by = None;
        self.run_to(player, point, false)
    }

    /// `before` is the player at the start of the tick.
    pub(super) fn act_on_player(&mut self, before: &Player, player: &mut Player) {
        if player.teleports > before.teleports {
            self.arrival = Some(Arrival { position: player.position, seconds: self.now });
        }
        let setup = self.setup;
        for &id in &setup.acting_devices {
            let Some(memory) = self.io.as_ref().map(|io| io.memories()[id.index()]) else { return };
            let has_fired = memory.state == DeviceState::On;
            if has_fired {
                self.send(id, DeviceInput::Return, player);
            }
            let device = &setup.map_world.entity_io().devices[id.index()];
            let Mechanism::Harm { damage, sets_health, radius, strips_suit, .. } = device.mechanism else {
                if has_fired {
                    self.teleport(id, player);
                }
                continue;
            };
            if has_fired && strips_suit {
                self.vitals[self.active_player].has_suit = self.world.profile.survival.suit.is_none();
            }
            let mut times = f32::from(u8::from(has_fired));
            if memory.value != 0.0 {
                let interval = setup.map_world.entity(&device.label).number_or("damagedelay", 0.1).max(0.01);
                times += self.world.profile.server.tick_seconds / interval;
            }
            let centre = player.position.midpoint(self.eye(player));
            let share =
                radius.map_or(1.0, |radius| (1.0 - centre.distance(device.label.position) / radius).max(0.0));
            let lost = if sets_health { self.vitals().loss() } else { 0.0 };
            self.hurt((times * share * damage - lost).max(0.0), Harm::Hazard);
        }
    }

    fn teleport(&mut self, device: DeviceId, player: &mut Player) {
        let Some(destination) = self.setup.map_world.destination(device, player.position) else { return };
        // A trigger that always sets the device off has done its work already.
        let is_done = |arrival: Arrival| {
            arrival.position.distance(destination) < 8.0
                && self.now - arrival.seconds <= LONGEST_WIRED_DELAY + 0.1
        };
        if self.arrival.is_some_and(is_done) {
            return;
        }
        let (waist, trip) = (player.position.midpoint(self.eye(player)), destination - player.position);
        if trip.length() > SHORTEST_TRIP || self.world.sweep(Hull::POINT, waist, trip).hit() {
            self.sent_by = Some(device);
        }
        let hull = player.hull(&self.world.profile.body);
        let mut lifted = LIFTS.into_iter().map(|lift| destination + Vec3::Z * lift);
        player.position = lifted.find(|at| self.world.fits(hull, *at)).unwrap_or(destination);
        player.on_ground = false;
        player.grip = None;
        player.teleports += 1;
        self.carrier = None;
    }
}
