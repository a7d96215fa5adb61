//! Applies one stimulus to a few devices, and runs the event queue of the entity I/O until they are at rest.

use glam::Vec3;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use waysmith_entity_io::{Activator, Delivery, DeviceSnapshot, IoState, TriggerCrossing};
use waysmith_level::{DeviceId, DeviceInput, DeviceMemory, DeviceState, DoorRole, Level, Mechanism};

/// Entity I/O that is still busy after so many inputs is taken to loop for ever.
const MAX_INPUTS: usize = 2_000;
/// The state that a stimulus ends must last this many seconds longer for anyone to make use of it.
const MIN_REMAINING_SECONDS: f32 = 2.0;
/// A door that moves for at least this many seconds can be passed, and a lift boarded, after it has set off.
const SLOW_DOOR_SECONDS: f32 = 0.75;
/// The least time between two actions of a player.
pub const REACTION_SECONDS: f32 = 0.3;
/// In milliseconds: the time of a loop's last input, later than any game ends.
const ENDLESS: u32 = 100_000_000;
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
    /// In a race, what is done before the `actions`, in order.
    pub lead_up: Vec<EarlierAction>,
    /// The timers that may find something changed afterwards. Those that run fire again.
    pub timers: Vec<DeviceId>,
    // Both describe the activator.
    pub team: Option<u8>,
    pub position: Option<Vec3>,
}

/// An action that the next one follows before the entity I/O is at rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EarlierAction {
    pub device: DeviceId,
    pub action: DeviceAction,
    /// The milliseconds until the next action, or [`NEVER`] if that waits after all.
    pub pause: u32,
}

impl Stimulus {
    /// How long the player stays to do it, which is no time unless a wheel is turned.
    pub fn seconds_held(&self, level: &Level) -> f32 {
        self.actions.iter().map(|(device, _)| level.devices[device.index()].mechanism.seconds_held()).sum()
    }

    pub fn devices(&self) -> impl Iterator<Item = DeviceId> {
        self.lead_up
            .iter()
            .map(|earlier| earlier.device)
            .chain(self.actions.iter().map(|(device, _)| *device))
            .chain(self.timers.iter().copied())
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
    /// When it sets off again. A train does so before the `end`, since it keeps its state until the next node.
    pub departure: u32,
    pub end: u32,
}

/// What a stimulus does to one device.
pub struct DeviceResponse {
    pub rest: RestState,
    /// The transient states that last long enough to be used, followed by the final one. Empty if there are
    /// none.
    pub intervals: Vec<StateInterval>,
    pub timing: Timing,
}

/// When a stimulus acts on a device, in milliseconds.
#[derive(Clone, Copy, Default)]
pub struct Timing {
    /// Until then, a second stimulus could find it with another lock, number or switch position than it ends with.
    pub unsettled: u32,
    /// When its first input arrives.
    pub latency: u32,
    /// When the last input from another device does.
    pub last_input: u32,
    /// When it last changes in any way.
    pub last_change: u32,
}

impl Timing {
    pub fn extend_to(&mut self, other: Self) {
        self.unsettled = self.unsettled.max(other.unsettled);
        self.latency = self.latency.max(other.latency);
        self.last_input = self.last_input.max(other.last_input);
        self.last_change = self.last_change.max(other.last_change);
    }
}

/// A device's memory after each change, with the seconds since the first input.
type MemoryHistory = [(f32, DeviceMemory)];

pub struct Settler<'a> {
    level: &'a Level,
    io: IoState<'a>,
    max_occupants: usize,
    /// The doors that take long to close, and the lifts and trains that players ride.
    slow_movers: FxHashMap<DeviceId, DoorRole>,
    /// The time of the event queue, in seconds.
    clock: f32,
    /// The number of inputs delivered in all calls together.
    pub inputs_delivered: usize,
}

impl<'a> Settler<'a> {
    pub fn new(level: &'a Level, max_occupants: usize) -> Self {
        let is_slow = |device: DeviceId| match level.devices[device.index()].mechanism {
            Mechanism::Door { seconds, .. } => seconds >= SLOW_DOOR_SECONDS,
            _ => true,
        };
        let doors = level.doors.iter().filter_map(|door| Some((door.device, door.role?)));
        let ridden = level.links.iter().filter_map(|link| Some((link.ride.as_ref()?.device, DoorRole::Lift)));
        Self {
            level,
            io: IoState::load(&level.devices, &level.wires),
            max_occupants,
            slow_movers: doors.chain(ridden).filter(|(device, _)| is_slow(*device)).collect(),
            clock: 0.0,
            inputs_delivered: 0,
        }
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
        let activator = Activator { position: stimulus.position, team: stimulus.team };
        self.clock = 0.0;
        for &EarlierAction { device, action, pause } in &stimulus.lead_up {
            if let Some((_, count)) = occupants.iter_mut().find(|(other, _)| *other == device) {
                for input in self.inputs_for(action, count) {
                    self.io.send(device, input, activator);
                }
            }
            self.pause(pause);
        }
        let mut sends = Vec::new();
        for &(device, action) in &stimulus.actions {
            let Some((_, count)) = occupants.iter_mut().find(|(other, _)| *other == device) else { continue };
            let inputs = self.inputs_for(action, count);
            if !inputs.is_empty() {
                sends.push((device, inputs));
            }
        }
        let mut response =
            DeviceResponse { rest: before.clone(), intervals: Vec::new(), timing: Timing::default() };
        response.rest.occupants =
            occupants.iter().find(|(device, _)| *device == target).map_or(0, |(_, count)| *count);
        if sends.is_empty() && !stimulus.lead_up.is_empty() {
            self.settle(target, false, &mut response);
        }
        // Each action settles before the next, except that the map's start-up events all begin at once.
        for simultaneous in sends.chunk_by(|(_, a), (_, b)| *a == [DeviceInput::Trigger] && a == b) {
            for (device, inputs) in simultaneous {
                for input in inputs {
                    self.io.send(*device, *input, activator);
                }
            }
            self.settle(target, simultaneous[0].1 == [DeviceInput::Leave], &mut response);
        }
        let is_running = |timer: &DeviceId| {
            devices.iter().any(|(device, _)| device == timer) && self.io.state(*timer) == DeviceState::On
        };
        let running = Vec::from_iter(stimulus.timers.iter().copied().filter(is_running));
        for timer in &running {
            self.io.send(*timer, DeviceInput::Arrive, activator);
        }
        if !running.is_empty() {
            response.rest.recurring.clear();
            self.settle(target, false, &mut response);
        }
        response
    }

    /// Lets so many milliseconds pass.
    fn pause(&mut self, pause: u32) {
        if pause != NEVER {
            let seconds = pause as f32 / 1000.0;
            self.clock += seconds;
            self.inputs_delivered += if self.io.run(seconds) { 1 } else { MAX_INPUTS.pow(2) };
            return;
        }
        for delivery in std::iter::from_fn(|| self.io.advance()).take(MAX_INPUTS) {
            self.clock = delivery.seconds;
            self.inputs_delivered += 1;
        }
    }

    /// How long the state from before a stimulus must go on to be of use.
    fn min_first_seconds(&self, device: DeviceId, state: DeviceState, is_leaving: bool) -> f32 {
        match self.slow_movers.get(&device) {
            Some(DoorRole::Lift) => 0.0,
            Some(DoorRole::Passage) if state != DeviceState::Closed => 0.0,
            _ if is_leaving => REACTION_SECONDS,
            _ => MIN_REMAINING_SECONDS,
        }
    }

    /// The inputs that an action sends to its device. Updates the number of the device's occupants.
    fn inputs_for(&self, action: DeviceAction, occupants: &mut usize) -> Vec<DeviceInput> {
        let before = *occupants;
        match action {
            DeviceAction::Send(input) => vec![input],
            DeviceAction::PassThrough => {
                vec![TriggerCrossing::Enter.input(before), TriggerCrossing::Leave.input(before)]
            }
            DeviceAction::Enter => {
                *occupants = self.max_occupants.min(before + 1);
                vec![TriggerCrossing::Enter.input(before)]
            }
            DeviceAction::Leave if before > 0 => {
                *occupants = before - 1;
                vec![TriggerCrossing::Leave.input(before - 1)]
            }
            DeviceAction::Leave => Vec::new(),
        }
    }

    /// Empties the event queue, and records in `response` what happens to `target`.
    fn settle(&mut self, target: DeviceId, is_leaving: bool, response: &mut DeviceResponse) {
        let mut history = vec![(0.0, self.io.memories()[target.index()])];
        // In a loop, the states of its second half are taken to recur.
        let mut late_states = Vec::new();
        let (start_time, mut latency) = (self.clock, None);
        let mut inputs = 0;
        while inputs < MAX_INPUTS
            && let Some(Delivery { to: receiver, is_think, seconds: time }) = self.io.advance()
        {
            inputs += 1;
            self.clock = time;
            let elapsed = (time - start_time).max(0.0);
            if receiver == target {
                latency.get_or_insert(milliseconds(elapsed));
                let last_input = if inputs > MAX_INPUTS / 2 { ENDLESS } else { milliseconds(elapsed) };
                response.timing.last_input =
                    response.timing.last_input.max(if is_think { 0 } else { last_input });
            }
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
            min_first_seconds: self.min_first_seconds(target, history[0].1.state, is_leaving),
        };
        response.timing.extend_to(Timing {
            unsettled: timeline.unsettled(),
            latency: latency.unwrap_or(0),
            last_input: 0,
            last_change: milliseconds(history[history.len() - 1].0),
        });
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

    fn unsettled(&self) -> u32 {
        let differs_from_last = |memory: DeviceMemory| match self.mechanism {
            Mechanism::Door { .. } | Mechanism::Button { .. } => {
                (memory.locked, memory.held) != (self.last.locked, self.last.held)
            }
            Mechanism::Train { .. } => memory.reference != self.last.reference,
            _ => (memory.state, memory.value) != (self.last.state, self.last.value),
        };
        let periods = self.history.iter().tuple_windows();
        let differing =
            periods.filter(|((start, memory), (end, _))| end > start && differs_from_last(*memory));
        differing.last().map_or(0, |(_, (end, _))| milliseconds(*end))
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
        let is_moving = |(_, memory): &&(f32, DeviceMemory)| is_mover && memory.busy;
        let mut after_arrival = period.iter().skip_while(is_moving);
        let start = after_arrival.next().map(|(time, _)| milliseconds(*time));
        let sets_off = after_arrival.find(is_moving).filter(|_| end != NEVER);
        let departure = sets_off.map_or(end, |(time, _)| milliseconds(*time));
        StateInterval { device: self.device, state: period[0].1.state, start, departure, end }
    }
}

/// Rounds down.
pub fn milliseconds(seconds: f32) -> u32 {
    (seconds * 1000.0) as u32
}
