//! What a train does with an input.

use super::DeviceTransition;
use crate::device::{DeviceInput, DeviceMemory, DeviceState};

impl DeviceTransition {
    pub(super) fn train(&mut self, legs: &[f32], loops: bool, input: DeviceInput, number: f32) {
        let DeviceState::Node(at) = self.memory.state else { return };
        // The node that comes next, and the time that it takes.
        let leg = |at: u32, direction: f32| {
            let count = legs.len() as u32;
            let leg = if direction < 0.0 {
                at.checked_sub(1).or(count.checked_sub(1).filter(|_| loops))?
            } else {
                at
            };
            let seconds = *legs.get(leg as usize)?;
            Some((if direction < 0.0 { leg } else { (at + 1) % (count + u32::from(!loops)) }, seconds))
        };
        let is_moving = self.memory.busy;
        let direction = if self.memory.value < 0.0 { -1.0 } else { 1.0 };
        let (at, goes, direction) = match input {
            DeviceInput::Forward => (at, true, 1.0),
            DeviceInput::Backward => (at, true, -1.0),
            DeviceInput::Stop => (at, false, direction),
            DeviceInput::Resume => (at, true, direction),
            DeviceInput::Toggle => (at, !is_moving, direction),
            DeviceInput::Reverse => (at, is_moving, -direction),
            DeviceInput::SetSpeed => (at, number != 0.0, if number < 0.0 { -1.0 } else { direction }),
            DeviceInput::Arrive
                if is_moving && leg(at, direction).is_some_and(|(next, _)| next as f32 == number) =>
            {
                self.fire(format!("onpass{number}"));
                (number as u32, true, direction)
            }
            _ => return,
        };
        let next = leg(at, direction).filter(|_| goes);
        // A train that is started against the end of its track arrives there again.
        if goes && !is_moving && next.is_none() && !legs.is_empty() {
            self.fire(format!("onpass{at}"));
        }
        let moved = DeviceMemory {
            state: DeviceState::Node(at),
            busy: next.is_some(),
            value: direction,
            ..self.memory
        };
        let has_changed = self.memory != moved;
        self.memory = moved;
        if has_changed {
            self.cancels_think = true;
            self.think = next.map(|(node, seconds)| (DeviceInput::Arrive, Some(node as f32), seconds));
            if next.is_some() && !is_moving {
                self.fire("onstart");
            }
        }
    }
}
