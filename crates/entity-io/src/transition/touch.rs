//! The transitions of triggers, and of the devices that act on the player.
//!
//! A trigger is busy while someone is in it, even if it is off. Its reference is 1 while it has reported that. It is
//! locked while its filter refuses the player's name: it is then off, and its value is 1 if it is enabled.

use super::DeviceTransition;
use crate::device::{Device, DeviceInput, DeviceMemory, DeviceState, Mechanism};

impl DeviceTransition {
    pub(super) fn trigger(&mut self, device: &Device, input: DeviceInput) {
        let before = self.memory;
        if before.state == DeviceState::Gone {
            match input {
                DeviceInput::Touch | DeviceInput::Leave if device.templated => {
                    self.memory.busy = input == DeviceInput::Touch
                }
                DeviceInput::Spawn => {
                    self.memory = DeviceMemory { busy: before.busy, ..device.loaded };
                    if self.memory.state == DeviceState::On {
                        self.come_on(device);
                    }
                }
                _ => {}
            }
            return;
        }
        let was_on = before.state == DeviceState::On;
        let was_enabled = was_on || before.value != 0.0;
        let (is_enabled, locked) = match input {
            DeviceInput::Enable => (true, before.locked),
            DeviceInput::Disable => (false, before.locked),
            DeviceInput::Toggle => (!was_enabled, before.locked),
            DeviceInput::Lock => (was_enabled, true),
            DeviceInput::Unlock => (was_enabled, false),
            _ => return self.notice(device, input),
        };
        let is_on = is_enabled && !locked;
        self.memory.state = if is_on { DeviceState::On } else { DeviceState::Off };
        self.memory.locked = locked;
        self.memory.value = f32::from(u8::from(is_enabled && locked));
        if !is_enabled {
            self.end_touch();
        } else if is_on && !was_on && input == DeviceInput::Unlock {
            // The filter is asked at every touch, but a touch starts only once.
            self.fire("enabled");
            self.notice(device, DeviceInput::Trigger);
        } else if is_on && !was_on {
            self.come_on(device);
        }
    }

    /// A trigger that comes on touches whoever is in it.
    fn come_on(&mut self, device: &Device) {
        self.fire("enabled");
        if self.memory.busy {
            self.notice(device, DeviceInput::Touch);
        }
    }

    /// `Trigger` says that someone is still in it.
    fn notice(&mut self, device: &Device, input: DeviceInput) {
        let Mechanism::Trigger { once, deaf_for } = device.mechanism else { return };
        let is_on = self.memory.state == DeviceState::On;
        match input {
            DeviceInput::Touch => {
                self.memory.busy = true;
                if is_on {
                    self.memory.reference = 1.0;
                    self.fire("onstarttouch");
                    self.notice(device, DeviceInput::Trigger);
                }
            }
            DeviceInput::Trigger if is_on && self.memory.busy && !self.memory.held => {
                self.fire("ontrigger");
                if once {
                    self.remove();
                } else if deaf_for > 0.0 {
                    self.memory.held = true;
                    self.think_after(DeviceInput::Return, None, deaf_for);
                }
            }
            DeviceInput::Return => self.memory.held = false,
            DeviceInput::Join if is_on => self.fire("onstarttouch"),
            DeviceInput::Part if is_on => self.fire("onendtouch"),
            DeviceInput::Leave => {
                self.memory.busy = false;
                self.end_touch();
            }
            DeviceInput::Test if is_on || self.memory.value != 0.0 => {
                self.fire(if self.memory.reference != 0.0 { "ontouching" } else { "onnottouching" });
            }
            _ => {}
        }
    }

    fn end_touch(&mut self) {
        if self.memory.reference != 0.0 {
            self.memory.reference = 0.0;
            self.fire("onendtouch");
        }
    }

    pub(super) fn act_on_player(&mut self, input: DeviceInput) {
        match input {
            DeviceInput::Trigger => self.memory.state = DeviceState::On,
            DeviceInput::Return => self.memory.state = DeviceState::Off,
            DeviceInput::Enable => self.memory.value = 1.0,
            DeviceInput::Disable => self.memory.value = 0.0,
            DeviceInput::Toggle => self.memory.value = 1.0 - self.memory.value,
            _ => {}
        }
    }
}
