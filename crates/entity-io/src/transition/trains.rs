//! What a train does with an input.
//!
//! Its value is its speed as a share of its top speed, and negative going backwards. A train that stops keeps it, to
//! resume at. Its reference has a flag for each part of its track that can be switched.

use super::{DeviceTransition, has_flag, with_flag_input};
use crate::device::{DeviceInput, DeviceMemory, DeviceState, Mechanism};
use crate::motion::TrackLeg;

/// The parameter of a `Stop` or `Toggle` that a train sends itself as it passes a node.
pub const AT_NODE: f32 = -1.0;
/// A driver backs at this share of the top speed.
const BACKING_SPEED: f32 = 0.25;

/// The leg that a train with this memory takes next, unless its track ends.
fn leg_ahead(track: &Mechanism, memory: DeviceMemory) -> Option<TrackLeg> {
    let DeviceState::Node(at) = memory.state else { return None };
    let (node, backwards) = (track.track_node(at), memory.value < 0.0);
    let is_set = |flag: u8| has_flag(memory.reference, flag);
    let leg = match node.branch {
        Some(branch) if branch.backwards == backwards && is_set(branch.flag) => branch.leg,
        _ if backwards => node.previous,
        _ => node.next,
    };
    leg.filter(|leg| !track.track_node(leg.to).disabled_by.is_some_and(is_set))
}

impl DeviceTransition {
    pub(super) fn train(&mut self, track: &Mechanism, input: DeviceInput, number: Option<f32>) {
        let Mechanism::Train { driving, .. } = *track else { return };
        let DeviceState::Node(at) = self.memory.state else { return };
        let before = self.memory;
        let DeviceMemory { busy: is_moving, held: is_waiting, value: speed, .. } = before;
        let direction = if speed < 0.0 { -1.0 } else { 1.0 };
        let number = number.unwrap_or(1.0);
        let (goes, speed) = match input {
            DeviceInput::Forward => (true, number),
            DeviceInput::Backward => (true, -number),
            DeviceInput::Stop => (false, speed),
            DeviceInput::Resume if !is_waiting => (true, speed),
            DeviceInput::Return if is_waiting => (true, speed),
            DeviceInput::Toggle if is_moving || is_waiting => (false, speed),
            DeviceInput::Toggle => (true, direction),
            DeviceInput::Reverse => (is_moving, if speed == 0.0 { -1.0 } else { -speed }),
            DeviceInput::SetSpeed if number == 0.0 => (false, speed),
            DeviceInput::SetSpeed if number < 0.0 => (true, number.max(-1.0)),
            DeviceInput::SetSpeed => (true, number.min(1.0) * direction),
            DeviceInput::SetFlag | DeviceInput::ClearFlag | DeviceInput::ToggleFlag => {
                self.memory.reference = with_flag_input(before.reference, input, number);
                if !is_moving {
                    return;
                }
                (true, speed)
            }
            DeviceInput::Use if driving.is_some() && !before.locked && !is_moving => {
                return self.drive(track);
            }
            // It has been put on its track, which counts as arriving at the first node.
            DeviceInput::Trigger => {
                let new_speed = self.pass_node(track, at);
                (is_moving || new_speed.is_some(), new_speed.unwrap_or(speed))
            }
            DeviceInput::Arrive | DeviceInput::Halt
                if is_moving && leg_ahead(track, before).is_some_and(|leg| leg.to as f32 == number) =>
            {
                return self.train_arrives(track, number as u32, input == DeviceInput::Halt);
            }
            _ => return,
        };
        self.memory.value = speed;
        let leg = leg_ahead(track, self.memory).filter(|_| goes && speed != 0.0);
        if is_moving && leg.is_some() && (leg, speed) == (leg_ahead(track, before), before.value) {
            return;
        }
        self.run_along(leg, DeviceInput::Arrive);
        if is_moving && !goes && number != AT_NODE {
            self.fire("interrupted");
        }
        if goes && speed != 0.0 && !is_moving && !is_waiting {
            self.fire("onstart");
            // A train that is started against the end of its track arrives there again.
            if leg.is_none() && !track.track_node(at).halts && input != DeviceInput::Trigger {
                self.fire(format!("onpass{at}"));
            }
        }
    }

    /// Sets out on a leg, at whose end the train sends itself `arrival`. Without a leg it stops.
    fn run_along(&mut self, leg: Option<TrackLeg>, arrival: DeviceInput) {
        self.memory.busy = leg.is_some();
        self.memory.held = false;
        self.cancels_think = true;
        self.think = leg.map(|leg| (arrival, Some(leg.to as f32), leg.seconds / self.memory.value.abs()));
    }

    /// Returns the speed that the node gives the train, if any.
    fn pass_node(&mut self, track: &Mechanism, at: u32) -> Option<f32> {
        let node = track.track_node(at);
        let can_be_driven = matches!(track, Mechanism::Train { driving: Some(_), .. });
        self.memory.state = DeviceState::Node(at);
        self.memory.locked |= can_be_driven && node.ends_control;
        self.fire(format!("onpass{at}"));
        let speed = node.speed.filter(|speed| *speed > 0.0 && (!can_be_driven || self.memory.locked))?;
        Some(if self.memory.value < 0.0 { -speed } else { speed })
    }

    fn train_arrives(&mut self, track: &Mechanism, at: u32, driver_stops: bool) {
        let node = track.track_node(at);
        if let Some(speed) = self.pass_node(track, at) {
            self.memory.value = speed;
        }
        let stops = node.halts || (driver_stops && !self.memory.locked);
        let leg = leg_ahead(track, self.memory).filter(|_| !stops);
        if leg.is_some() && node.wait > 0.0 {
            self.memory.busy = false;
            self.memory.held = true;
            self.think_after(DeviceInput::Return, None, node.wait);
        } else {
            self.run_along(leg, DeviceInput::Arrive);
        }
    }

    /// A driver goes on in the train's direction, and turns back where the track ends.
    fn drive(&mut self, track: &Mechanism) {
        let Mechanism::Train { driving: Some(driving), .. } = *track else { return };
        let speeds = if self.memory.value < 0.0 { [-BACKING_SPEED, 1.0] } else { [1.0, -BACKING_SPEED] };
        for speed in speeds.into_iter().filter(|speed| *speed > 0.0 || driving.reverses) {
            if let Some(leg) = leg_ahead(track, DeviceMemory { value: speed, ..self.memory }) {
                self.memory.value = speed;
                self.fire("onstart");
                let arrival = if driving.stops_at_nodes { DeviceInput::Halt } else { DeviceInput::Arrive };
                return self.run_along(Some(leg), arrival);
            }
        }
    }
}
