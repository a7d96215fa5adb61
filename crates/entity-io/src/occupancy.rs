//! When a trigger is first entered and last left: the rule of `OnStartTouchAll` and `OnEndTouchAll`.

use crate::device::DeviceInput;

/// A player or a box crosses the boundary of a trigger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TriggerCrossing {
    Enter,
    Leave,
}

impl TriggerCrossing {
    /// The input that the trigger receives, given how many other players and boxes are inside it.
    /// Only the first to enter and the last to leave cause one.
    pub fn input(self, others_inside: usize) -> Option<DeviceInput> {
        let input = match self {
            Self::Enter => DeviceInput::Touch,
            Self::Leave => DeviceInput::Leave,
        };
        (others_inside == 0).then_some(input)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_to_enter_and_the_last_to_leave_fire_a_trigger() {
        assert_eq!(TriggerCrossing::Enter.input(0), Some(DeviceInput::Touch));
        assert_eq!(TriggerCrossing::Leave.input(0), Some(DeviceInput::Leave));
        assert_eq!(TriggerCrossing::Enter.input(1), None);
        assert_eq!(TriggerCrossing::Leave.input(1), None);
    }
}
