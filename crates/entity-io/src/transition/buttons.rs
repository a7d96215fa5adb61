//! What buttons and wheels do with an input.

use super::DeviceTransition;
use crate::device::{DeviceInput, DeviceState, Mechanism};

impl DeviceTransition {
    pub(super) fn button(&mut self, mechanism: &Mechanism, input: DeviceInput) {
        let Mechanism::Button { seconds, returns_after, toggles, shot_presses } = *mechanism else { return };
        let is_in = self.memory.state == DeviceState::On;
        if input == DeviceInput::Damage {
            self.fire("ondamaged");
        }
        match input {
            DeviceInput::Arrive if self.memory.busy => {
                self.memory.busy = false;
                if let Some(seconds) = returns_after.filter(|_| is_in) {
                    self.think_after(DeviceInput::Return, None, seconds);
                }
                return self.fire_value(if is_in { "onin" } else { "onout" }, f32::from(u8::from(is_in)));
            }
            DeviceInput::Return if is_in => {}
            DeviceInput::Use if self.memory.locked => return self.fire("onuselocked"),
            _ if self.memory.locked || self.memory.busy => return,
            DeviceInput::Damage if !shot_presses => return,
            DeviceInput::Use | DeviceInput::Touch | DeviceInput::Damage if !is_in || toggles => {
                self.fire("onpressed")
            }
            DeviceInput::Press => self.fire("onpressed"),
            DeviceInput::PressIn | DeviceInput::PressOut if is_in == (input == DeviceInput::PressOut) => {
                self.fire("onpressed")
            }
            _ => return,
        }
        self.memory.state = if is_in { DeviceState::Off } else { DeviceState::On };
        self.memory.busy = true;
        self.think_after(DeviceInput::Arrive, None, seconds);
    }
}
