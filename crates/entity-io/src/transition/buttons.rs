//! What buttons and wheels do with an input.

use super::DeviceTransition;
use crate::device::{DeviceInput, DeviceMemory, DeviceState, Mechanism};
use crate::motion::{UNWINDING_STEPS, Wheel};

// What a wheel is doing, as its `reference` holds it.
const AT_REST: f32 = 0.0;
const TURNED_BY_HAND: f32 = 1.0;
const HELD_AT_END: f32 = 2.0;
const TURNED_BY_INPUT: f32 = 3.0;
const UNWINDING: f32 = 4.0;

impl DeviceTransition {
    pub(super) fn button(&mut self, mechanism: &Mechanism, input: DeviceInput) {
        let Mechanism::Button { seconds, toggles, shot_presses, only_use_releases, .. } = *mechanism else {
            return;
        };
        let DeviceMemory { state, locked, busy, held, .. } = self.memory;
        let is_in = state == DeviceState::On;
        if input == DeviceInput::Damage {
            self.fire("ondamaged");
        }
        let is_pressed = match input {
            DeviceInput::Enable | DeviceInput::Disable => {
                return self.memory.held = input == DeviceInput::Disable;
            }
            DeviceInput::Arrive if busy => return self.button_arrives(mechanism),
            DeviceInput::Return if is_in => false,
            DeviceInput::PressIn if !locked && !is_in => true,
            DeviceInput::PressOut if !locked && is_in => true,
            DeviceInput::Use if locked && !busy => return self.fire("onuselocked"),
            _ if locked || busy => return,
            DeviceInput::Damage if !shot_presses => return,
            DeviceInput::Touch if held => return,
            DeviceInput::Touch | DeviceInput::Damage if is_in && only_use_releases => return,
            DeviceInput::Use | DeviceInput::Touch | DeviceInput::Damage if !is_in || toggles => true,
            DeviceInput::Press => true,
            _ => return,
        };
        if is_pressed {
            self.fire("onpressed");
        }
        // The master is asked only after `OnPressed` has fired.
        if held && !is_in {
            return;
        }
        self.memory.state = if is_in { DeviceState::Off } else { DeviceState::On };
        self.memory.busy = true;
        if seconds > 0.0 {
            self.think_after(DeviceInput::Arrive, None, seconds);
        } else {
            self.cancels_think = true;
            self.button_arrives(mechanism);
        }
    }

    fn button_arrives(&mut self, mechanism: &Mechanism) {
        let Mechanism::Button { returns_after, .. } = *mechanism else { return };
        let is_in = self.memory.state == DeviceState::On;
        // One that was locked on its way in never gets there, and so ignores players from now on.
        if is_in && (self.memory.locked || self.memory.held) {
            return;
        }
        self.memory.busy = false;
        if let Some(seconds) = returns_after.filter(|_| is_in) {
            self.think_after(DeviceInput::Return, None, seconds);
        }
        self.fire_value(if is_in { "onin" } else { "onout" }, f32::from(u8::from(is_in)));
    }

    /// A player who uses a wheel turns it to its next notch, holds it there, and lets go. Its value is the position
    /// that it reported last. It is on from when it makes for its far end until it makes for its start.
    pub(super) fn wheel(&mut self, mechanism: &Mechanism, wheel: Wheel, input: DeviceInput, number: f32) {
        let Mechanism::Button { seconds, returns_after, .. } = *mechanism else { return };
        let DeviceMemory { state, locked, held, value: position, reference: phase, .. } = self.memory;
        let is_in_hand = phase == TURNED_BY_HAND || phase == HELD_AT_END;
        match input {
            DeviceInput::Enable | DeviceInput::Disable => self.memory.held = input == DeviceInput::Disable,
            DeviceInput::Lock => {
                self.memory.locked = true;
                self.cancels_think = true;
                self.set_wheel_phase(AT_REST);
            }
            DeviceInput::Unlock => {
                self.memory.locked = false;
                if !is_in_hand {
                    self.unwind(wheel);
                }
            }
            DeviceInput::Use if held || is_in_hand => {}
            DeviceInput::Use if locked => self.fire("onuselocked"),
            DeviceInput::Use => {
                self.fire("onpressed");
                let turns_back = position >= 1.0 || (state == DeviceState::On && position > 0.0);
                let notches = f32::from(wheel.notches.max(1));
                let notch = if turns_back {
                    (position * notches).ceil() - 1.0
                } else {
                    (position * notches).floor() + 1.0
                };
                self.turn_wheel(notch / notches, TURNED_BY_HAND, seconds);
            }
            DeviceInput::SetPosition if number.clamp(0.0, 1.0) != position => {
                self.turn_wheel(number.clamp(0.0, 1.0), TURNED_BY_INPUT, seconds);
            }
            DeviceInput::Arrive if phase == TURNED_BY_HAND || phase == TURNED_BY_INPUT => {
                self.report_position(number);
                if number == 0.0 || number == 1.0 {
                    self.fire(if number == 1.0 { "onfullyclosed" } else { "onfullyopen" });
                }
                if is_in_hand {
                    self.set_wheel_phase(HELD_AT_END);
                    self.think_after(DeviceInput::Return, None, wheel.hold);
                } else {
                    self.set_wheel_phase(AT_REST);
                    self.fire("onreachedposition");
                }
            }
            DeviceInput::Return if phase == HELD_AT_END => {
                self.fire("onunpressed");
                self.set_wheel_phase(AT_REST);
                if returns_after.is_some() {
                    self.unwind(wheel);
                }
            }
            DeviceInput::Return if phase == UNWINDING => self.unwind(wheel),
            _ => {}
        }
    }

    fn set_wheel_phase(&mut self, phase: f32) {
        self.memory.reference = phase;
        self.memory.busy = phase != AT_REST && phase != HELD_AT_END;
    }

    fn turn_wheel(&mut self, to: f32, phase: f32, seconds: f32) {
        if to == 0.0 || to == 1.0 {
            self.memory.state = if to == 1.0 { DeviceState::On } else { DeviceState::Off };
        }
        self.set_wheel_phase(phase);
        self.think_after(DeviceInput::Arrive, Some(to), seconds * (to - self.memory.value).abs());
    }

    fn report_position(&mut self, position: f32) {
        if self.memory.value != position {
            self.memory.value = position;
            self.fire_value("position", position);
        }
    }

    /// Takes one step back. It reports where the step will end, so that no gate is taken to be higher than it is.
    fn unwind(&mut self, wheel: Wheel) {
        let Some(seconds) = wheel.unwinds.filter(|_| self.memory.value > 0.0) else { return };
        let steps = f32::from(UNWINDING_STEPS);
        let position = ((self.memory.value.min(1.0) * steps).ceil() - 1.0) / steps;
        self.memory.state = DeviceState::Off;
        self.report_position(position);
        self.cancels_think = true;
        self.set_wheel_phase(if position > 0.0 { UNWINDING } else { AT_REST });
        if position > 0.0 {
            self.think_after(DeviceInput::Return, None, seconds / steps);
        }
    }
}
