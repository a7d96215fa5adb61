//! What doors, linear movers and platforms do with an input.

use glam::Vec3;

use super::{Activator, DeviceTransition};
use crate::device::{Device, DeviceInput, DeviceMemory, DeviceState, Mechanism};

impl DeviceTransition {
    pub(super) fn door(&mut self, device: &Device, input: DeviceInput, number: f32, activator: Activator) {
        let Mechanism::Door { seconds, returns_after, toggles, front } = device.mechanism else { return };
        let DeviceMemory { state, locked, busy, .. } = self.memory;
        let is_open = matches!(state, DeviceState::Open | DeviceState::OpenBack);
        let opens = match input {
            DeviceInput::Use if locked && (!is_open || toggles) => return self.fire("onlockeduse"),
            DeviceInput::Open | DeviceInput::Toggle | DeviceInput::Use | DeviceInput::Touch if locked => {
                return;
            }
            DeviceInput::Toggle | DeviceInput::Use | DeviceInput::Touch if busy => return,
            DeviceInput::Use | DeviceInput::Touch if is_open && !toggles => return,
            DeviceInput::Toggle | DeviceInput::Use | DeviceInput::Touch => !is_open,
            DeviceInput::Open => true,
            DeviceInput::Close | DeviceInput::Return => false,
            DeviceInput::SetPosition => number >= 0.5,
            DeviceInput::Arrive if busy && is_open == (number == 1.0) => {
                self.memory.busy = false;
                if let Some(seconds) = returns_after.filter(|_| is_open) {
                    self.think_after(DeviceInput::Return, None, seconds);
                }
                return self.fire(if is_open { "onfullyopen" } else { "onfullyclosed" });
            }
            _ => return,
        };
        if opens != is_open || state == DeviceState::Ajar {
            let is_in_front = |(front, at): (Vec3, Vec3)| front.dot(at - device.label.position) > 0.0;
            let open = if front.zip(activator.position).is_some_and(is_in_front) {
                DeviceState::OpenBack
            } else {
                DeviceState::Open
            };
            self.memory.state = if opens { open } else { DeviceState::Closed };
            self.memory.busy = true;
            self.fire(if opens { "onopen" } else { "onclose" });
            self.think_after(DeviceInput::Arrive, Some(f32::from(u8::from(opens))), seconds);
        }
    }
}
