//! Applies one stimulus to a few devices, and runs the event queue of the entity I/O until they are at rest.

use glam::Vec3;
use itertools::Itertools;
use waysmith_entity_io::{Activator, DeviceSnapshot, IoState, TriggerCrossing};
use waysmith_level::{DeviceId, DeviceInput, DeviceMemory, DeviceState, Level, Mechanism};

/// Entity I/O that is still busy after so many inputs is taken to loop for ever.
const MAX_INPUTS: usize = 2_000;
/// The state that a stimulus ends must last this many seconds longer for anyone to make use of it.
const MIN_REMAINING_SECONDS: f32 = 2.0;
/// The least time between two actions of a player.
pub const REACTION_SECONDS: f32 = 0.3;
/// The end of a device's last interval.
pub const NEVER: u32 = u32::MAX;

/// What a player or a box does to one device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DeviceAction {
    Send(DeviceInput),
    /// Enters a trigger and leaves it again at once.
    PassThrough,
    /// Enters a trigger, and stays.
    Enter,
    Leave,
}

/// Everything that one step of a player does to the entity I/O.
#[derive(Clone, Debug, Default)]
pub struct Stimulus {
    pub actions: Vec<(DeviceId, DeviceAction)>,
    // Both describe the activator.
    pub team: Option<u8>,
    pub position: Option<Vec3>,
}

impl Stimulus {
    pub fn devices(&self) -> impl Iterator<Item = DeviceId> {
        self.actions.iter().map(|(device, _)| *device)
    }
}

/// A device at rest, which is one value of its state variable.
#[derive(Clone, Debug, PartialEq)]
pub struct RestState {
    pub snapshot: DeviceSnapshot,
    /// The further states that a player only has to wait for, in ascending order.
    pub recurring: Vec<DeviceState>,
    /// The number of players and boxes in a trigger.
    pub occupants: usize,
}

impl RestState {
    pub fn add_recurring(&mut self, states: impl IntoIterator<Item = DeviceState>) {
        self.recurring.extend(states);
        self.recurring.sort_unstable();
        self.recurring.dedup();
    }

    /// Whether a player who needs the device in one of `states` finds it so, at once or by waiting.
    pub fn satisfies(&self, states: &[DeviceState]) -> bool {
        states.contains(&self.snapshot.memory.state)
            || self.recurring.iter().any(|state| states.contains(state))
    }
}

/// The time that a device spends in one state, in milliseconds after the stimulus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateInterval {
    pub device: DeviceId,
    pub state: DeviceState,
    /// When the device has arrived in the state, or `None` for a mover that turns back before it does.
    pub start: Option<u32>,
    pub end: u32,
}

/// What a stimulus does to one device.
pub struct DeviceResponse {
    pub rest: RestState,
    /// The transient states that last long enough to be used, followed by the final one. Empty if there are
    /// none.
    pub intervals: Vec<StateInterval>,
    /// Whether a second stimulus could find the device with another lock, number or switch position than it
    /// ends with.
    pub can_be_raced: bool,
}

/// A device's memory after each change, with the seconds since the first input.
type MemoryHistory = [(f32, DeviceMemory)];

pub struct Settler<'a> {
    level: &'a Level,
    io: IoState<'a>,
    max_occupants: usize,
    /// The number of inputs delivered in all calls together.
    pub inputs_delivered: usize,
}

impl<'a> Settler<'a> {
    pub fn new(level: &'a Level, max_occupants: usize) -> Self {
        Self { level, io: IoState::load(&level.devices, &level.wires), max_occupants, inputs_delivered: 0 }
    }

    /// A device as the map loads it. This is valid only before the first stimulus.
    pub fn loaded_state(&self, device: DeviceId) -> RestState {
        RestState { snapshot: self.io.snapshot(device), recurring: Vec::new(), occupants: 0 }
    }

    /// Runs a stimulus on the given devices alone, and watches `target`, whose state is `before`.
    pub fn respond(
        &mut self,
        devices: &[(DeviceId, &RestState)],
        stimulus: &Stimulus,
        target: DeviceId,
        before: &RestState,
    ) -> DeviceResponse {
        self.io.resume(devices.iter().map(|(device, state)| (*device, &state.snapshot)));
        let mut occupants = Vec::from_iter(devices.iter().map(|(device, state)| (*device, state.occupants)));
        let mut sends = Vec::new();
        for &(device, action) in &stimulus.actions {
            let Some((_, count)) = occupants.iter_mut().find(|(other, _)| *other == device) else { continue };
            let inputs = self.inputs_for(action, count);
            if !inputs.is_empty() {
                sends.push((device, inputs));
            }
        }
        let mut response =
            DeviceResponse { rest: before.clone(), intervals: Vec::new(), can_be_raced: false };
        response.rest.occupants =
            occupants.iter().find(|(device, _)| *device == target).map_or(0, |(_, count)| *count);
        let activator = Activator { position: stimulus.position, team: stimulus.team };
        // Each action settles before the next, except that the map's start-up events all begin at once.
        for simultaneous in sends.chunk_by(|(_, a), (_, b)| *a == [DeviceInput::Trigger] && a == b) {
            for (device, inputs) in simultaneous {
                for input in inputs {
                    self.io.send(*device, *input, activator);
                }
            }
            self.settle(target, simultaneous[0].1 == [DeviceInput::Leave], &mut response);
        }
        response
    }

    /// The inputs that an action sends to its device. Updates the number of the device's occupants.
    fn inputs_for(&self, action: DeviceAction, occupants: &mut usize) -> Vec<DeviceInput> {
        let before = *occupants;
        match action {
            DeviceAction::Send(input) => vec![input],
            DeviceAction::PassThrough => [TriggerCrossing::Enter, TriggerCrossing::Leave]
                .iter()
                .filter_map(|crossing| crossing.input(before))
                .collect(),
            DeviceAction::Enter => {
                *occupants = self.max_occupants.min(before + 1);
                Vec::from_iter(TriggerCrossing::Enter.input(before))
            }
            DeviceAction::Leave if before > 0 => {
                *occupants = before - 1;
                Vec::from_iter(TriggerCrossing::Leave.input(before - 1))
            }
            DeviceAction::Leave => Vec::new(),
        }
    }

    /// Empties the event queue, and records in `response` what happens to `target`.
    fn settle(&mut self, target: DeviceId, is_leaving: bool, response: &mut DeviceResponse) {
        let mut history = vec![(0.0, self.io.memories()[target.index()])];
        // In a loop, the states of its second half are taken to recur.
        let mut late_states = Vec::new();
        let mut start_time = None;
        let mut inputs = 0;
        while inputs < MAX_INPUTS
            && let Some((_, time)) = self.io.advance()
        {
            inputs += 1;
            let elapsed = time - *start_time.get_or_insert(time);
            let memory = self.io.memories()[target.index()];
            if history[history.len() - 1].1 != memory {
                history.push((elapsed, memory));
            }
            if inputs > MAX_INPUTS / 2 && !late_states.contains(&memory.state) {
                late_states.push(memory.state);
            }
        }
        self.inputs_delivered += inputs;
        let mechanism = &self.level.devices[target.index()].mechanism;
        response.rest.snapshot = self.io.snapshot(target);
        if inputs == MAX_INPUTS {
            response.rest.snapshot.memory.busy &= matches!(mechanism, Mechanism::Trigger { .. });
            if late_states.len() > 1 {
                response.rest.add_recurring(late_states);
            }
            return;
        }
        let timeline = DeviceTimeline {
            device: target,
            mechanism,
            history: &history,
            last: response.rest.snapshot.memory,
            min_first_seconds: if is_leaving { REACTION_SECONDS } else { MIN_REMAINING_SECONDS },
        };
        response.can_be_raced |= timeline.can_be_raced();
        response.intervals = timeline.intervals();
    }
}

/// What one device went through before it came to rest.
struct DeviceTimeline<'a> {
    device: DeviceId,
    mechanism: &'a Mechanism,
    history: &'a MemoryHistory,
    last: DeviceMemory,
    /// How long the state from before the stimulus must go on to be of use.
    min_first_seconds: f32,
}

impl DeviceTimeline<'_> {
    /// Whether a player can act within the `index`th period of the timeline.
    fn is_usable(&self, index: usize, start: f32, end: f32) -> bool {
        end - start >= if index == 0 { self.min_first_seconds } else { REACTION_SECONDS }
    }

    fn can_be_raced(&self) -> bool {
        let differs_from_last = |memory: DeviceMemory| match self.mechanism {
            Mechanism::Door { .. } | Mechanism::Button { .. } => memory.locked != self.last.locked,
            Mechanism::Train { .. } => false,
            _ => (memory.state, memory.value) != (self.last.state, self.last.value),
        };
        (self.history.iter().tuple_windows().enumerate()).any(|(index, (&(start, memory), &(end, _)))| {
            differs_from_last(memory) && self.is_usable(index, start, end)
        })
    }

    fn intervals(&self) -> Vec<StateInterval> {
        let periods = Vec::from_iter(self.history.chunk_by(|(_, a), (_, b)| a.state == b.state));
        let mut intervals = Vec::new();
        for (index, (period, next)) in periods.iter().tuple_windows().enumerate() {
            let (start, end) = (period[0].0, next[0].0);
            if self.is_usable(index, start, end) {
                intervals.push(self.interval(period, milliseconds(end)));
            }
        }
        if intervals.iter().all(|interval| interval.state == self.last.state) {
            return Vec::new();
        }
        intervals.push(self.interval(periods[periods.len() - 1], NEVER));
        intervals
    }

    /// `period` is a part of the history in which the state does not change.
    fn interval(&self, period: &MemoryHistory, end: u32) -> StateInterval {
        let is_mover = matches!(self.mechanism, Mechanism::Door { .. } | Mechanism::Train { .. });
        let arrival = period.iter().find(|(_, memory)| !is_mover || !memory.busy);
        let start = arrival.map(|(time, _)| milliseconds(*time));
        StateInterval { device: self.device, state: period[0].1.state, start, end }
    }
}

/// Rounds down.
pub fn milliseconds(seconds: f32) -> u32 {
    (seconds * 1000.0) as u32
}
