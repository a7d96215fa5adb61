//! What speed modifiers do to the player.

use waysmith_game::{Keys, ModifierChange};
use waysmith_level::{DeviceId, DeviceState};
use waysmith_physics::Player;

use super::Simulation;

impl Simulation<'_> {
    /// Applies those that have had an input in this tick.
    pub(super) fn modify_speed(&self, player: &mut Player) {
        for &device in &self.setup.speed_mods {
            if self.input_times(device).is_some_and(|times| times.last == self.now) {
                self.apply_speed_mod(device, player);
            }
        }
    }

    /// A player who has been in the map while its start-up events ran.
    pub(super) fn after_start_up(&self, mut player: Player) -> Player {
        for &device in &self.setup.speed_mods {
            if self.io.as_ref().is_some_and(|io| io.memories()[device.index()].value != 1.0) {
                self.apply_speed_mod(device, &mut player);
            }
        }
        player
    }

    fn apply_speed_mod(&self, device: DeviceId, player: &mut Player) {
        let (Some(io), map_world) = (&self.io, self.setup.map_world) else { return };
        let memory = io.memories()[device.index()];
        if memory.state != DeviceState::Gone {
            let keys =
                Keys::suppressed_by(map_world.entity(&map_world.entity_io().devices[device.index()].label));
            player.modifiers = player.modifiers.after(ModifierChange::Speed(memory.value, keys));
        }
    }
}
