//! What scenes and characters do with an input.

use super::DeviceTransition;
use crate::device::{DeviceInput, DeviceState};

/// How long a scene is taken to play before its cues, and after them. Its real length is in files of the game.
pub const HALF_A_SCENE: f32 = 2.0;

impl DeviceTransition {
    /// A scene is held while its actor is not there. It is locked if it has been triggered then, or is paused. While it plays,
    /// its value is 1 once its cues have fired.
    pub(super) fn scene(&mut self, once: bool, input: DeviceInput) {
        let memory = self.memory;
        match input {
            DeviceInput::Trigger if memory.held => self.memory.locked = true,
            DeviceInput::Trigger if !memory.busy => self.begin_scene(),
            DeviceInput::Disable if !memory.busy => self.memory.held = true,
            DeviceInput::Lock if memory.busy => (self.memory.locked, self.cancels_think) = (true, true),
            DeviceInput::Unlock if memory.busy && memory.locked => {
                self.memory.locked = false;
                let next = if memory.value == 0.0 { DeviceInput::Arrive } else { DeviceInput::Halt };
                self.think_after(next, None, HALF_A_SCENE);
            }
            DeviceInput::Enable if !memory.busy => {
                (self.memory.held, self.memory.locked) = (false, false);
                if memory.locked {
                    self.begin_scene();
                }
            }
            DeviceInput::Arrive if memory.busy && !memory.locked => {
                self.memory.value = 1.0;
                self.fire("oncue");
                self.think_after(DeviceInput::Halt, None, HALF_A_SCENE);
            }
            DeviceInput::Halt if memory.busy && !memory.locked => {
                (self.memory.busy, self.memory.value) = (false, 0.0);
                self.fire("oncompletion");
                if once {
                    self.remove();
                }
            }
            DeviceInput::Stop if memory.busy => {
                (self.memory.busy, self.memory.locked, self.memory.value) = (false, false, 0.0);
                self.cancels_think = true;
                self.fire("oncanceled");
            }
            _ => {}
        }
    }

    fn begin_scene(&mut self) {
        self.memory.busy = true;
        self.fire("onstart");
        self.think_after(DeviceInput::Arrive, None, HALF_A_SCENE);
    }

    pub(super) fn characters(&mut self, at_once: u32, endless: bool, input: DeviceInput) {
        let was_on = self.memory.state == DeviceState::On;
        match input {
            DeviceInput::Enable => self.memory.state = DeviceState::On,
            DeviceInput::Toggle if !was_on => self.memory.state = DeviceState::On,
            DeviceInput::Disable | DeviceInput::Toggle => self.memory.state = DeviceState::Off,
            DeviceInput::Trigger => _ = self.spawn_character(at_once, endless),
            DeviceInput::Damage if self.memory.value > 0.0 => self.kill_character(endless),
            _ => return,
        }
        while self.memory.state == DeviceState::On && self.spawn_character(at_once, endless) {}
    }

    /// Returns whether there was one left, and room for it.
    fn spawn_character(&mut self, at_once: u32, endless: bool) -> bool {
        if self.memory.value >= at_once as f32 || (self.memory.reference <= 0.0 && !endless) {
            return false;
        }
        self.memory.value += 1.0;
        self.fire("onspawnnpc");
        if !endless {
            self.memory.reference -= 1.0;
            if self.memory.reference <= 0.0 {
                self.fire("onallspawned");
            }
        }
        true
    }

    fn kill_character(&mut self, endless: bool) {
        self.memory.value -= 1.0;
        self.fire("ondeath");
        if self.memory.value <= 0.0 {
            self.fire("onalllivechildrendead");
            if !endless && self.memory.reference <= 0.0 {
                self.fire("onallspawneddead");
            }
        }
    }
}
