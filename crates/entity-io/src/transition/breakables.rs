//! What a breakable does with an input.
//!
//! Its value is its health, and its reference how long it bears a player. It is locked if players cannot wear it down.

use super::DeviceTransition;
use crate::device::DeviceInput;

/// A touch does a hundredth of the player's speed in damage, and only if that is all the health that is left.
pub const MAX_TOUCHED_HEALTH: f32 = 1.0;

impl DeviceTransition {
    pub(super) fn breakable(&mut self, input: DeviceInput, number: f32) {
        let health = self.memory.value;
        match input {
            DeviceInput::Add => self.set_health(health + number.trunc()),
            DeviceInput::Subtract => self.set_health(health - number.trunc()),
            DeviceInput::Set => self.set_health(number.trunc()),
            // A player goes on hitting it until it breaks.
            DeviceInput::Damage => {
                self.fire("onhealthchanged");
                if !self.memory.locked {
                    self.shatter();
                }
            }
            DeviceInput::Touch if self.memory.busy => {}
            DeviceInput::Touch if self.memory.reference > 0.0 => {
                self.memory.busy = true;
                self.think_after(DeviceInput::Arrive, None, self.memory.reference);
            }
            DeviceInput::Arrive if self.memory.busy => self.shatter(),
            DeviceInput::Touch if health <= MAX_TOUCHED_HEALTH => self.shatter(),
            DeviceInput::Break => self.shatter(),
            _ => {}
        }
    }

    fn set_health(&mut self, health: f32) {
        if health == self.memory.value {
            return;
        }
        self.memory.value = health.min(f32::MAX);
        self.fire("onhealthchanged");
        if health <= 0.0 {
            self.shatter();
        }
    }

    fn shatter(&mut self) {
        self.fire("onbreak");
        self.remove();
    }
}
