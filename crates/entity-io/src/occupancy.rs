//! What a trigger makes of players and boxes that come and go.

use crate::device::DeviceInput;

/// A player or a box crosses the boundary of a trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TriggerCrossing {
    Enter,
    Leave,
}

impl TriggerCrossing {
    /// The input that the trigger receives, given how many other players and boxes are inside it.
    pub fn input(self, others_inside: usize) -> DeviceInput {
        match (self, others_inside) {
            (Self::Enter, 0) => DeviceInput::Touch,
            (Self::Enter, _) => DeviceInput::Join,
            (Self::Leave, 0) => DeviceInput::Leave,
            (Self::Leave, _) => DeviceInput::Part,
        }
    }
}
