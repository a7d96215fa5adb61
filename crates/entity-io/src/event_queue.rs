//! Entity I/O in time: an event queue, ordered as the game's is by when an input is due, and then by when it was sent.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::device::{Device, DeviceId, DeviceInput, DeviceMemory, DeviceState, Mechanism, Wire};
use crate::transition::{Activator, is_direct_call, takes_value, transition};

/// Events this soon after loading are over before a player can act.
pub const START_UP_SECONDS: f32 = 1.5;
/// A loop that has not ended after this many inputs is taken to be endless.
const MAX_EVENTS: usize = 100_000;
/// A longer queue comes from a loop that multiplies, and takes no event twice for one moment.
const LONG_QUEUE: usize = 1024;

#[derive(Clone)]
pub(crate) struct IoEvent {
    pub to: DeviceId,
    pub input: DeviceInput,
    pub value: Option<String>,
    sender: DeviceId,
    /// Its sender's count of cancellations when it was sent. It is void once that count has changed.
    cancellations: u32,
    /// The device sent it to itself, as an entity's think function does in the game.
    is_think: bool,
    activator: Activator,
    /// The seconds from when it was sent until it is due.
    delay: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    DirectCall,
    Queued,
}

/// How often a device has cancelled its queued events. Counting that is cheaper than searching the queue for them.
#[derive(Clone, Copy, Default)]
struct Cancellations {
    outputs: u32,
    thinks: u32,
}

impl Cancellations {
    const fn of(self, is_think: bool) -> u32 {
        if is_think { self.thinks } else { self.outputs }
    }
}

/// An input that has been delivered.
#[derive(Clone, Copy)]
pub struct Delivery {
    pub to: DeviceId,
    /// The device sent it to itself, as a door does that arrives.
    pub is_think: bool,
    pub seconds: f32,
}

/// The state of one device, without the events that it has queued.
#[derive(Clone, Debug, PartialEq)]
pub struct DeviceSnapshot {
    pub memory: DeviceMemory,
    /// For each of its wires that can be used up, how often it may still fire.
    pub times_left: Vec<u32>,
}

/// The state of all devices and of the event queue at one moment.
#[derive(Clone)]
pub struct IoState<'a> {
    pub(crate) devices: &'a [Device],
    pub(crate) wires: &'a [Wire],
    /// For each device, the indices of the wires from each of its outputs.
    pub(crate) outputs: Arc<[BTreeMap<&'a str, Vec<usize>>]>,
    pub(crate) times_left: Vec<Option<u32>>,
    memories: Vec<DeviceMemory>,
    /// Indexed by device.
    cancellations: Vec<Cancellations>,
    /// By the millisecond at which each is due, and its rank among those.
    queue: BTreeMap<(u64, (Urgency, usize)), IoEvent>,
    now: u64,
    sent: usize,
    unmodelled_triggered: Vec<DeviceId>,
    /// If only some devices are simulated, those in order.
    part: Option<Vec<DeviceId>>,
    /// Nobody waits for an event that was sent with at least this delay.
    deadline: f32,
}

impl<'a> IoState<'a> {
    /// The state before any event.
    pub fn load(devices: &'a [Device], wires: &'a [Wire]) -> Self {
        let mut outputs = vec![BTreeMap::<_, Vec<_>>::new(); devices.len()];
        for (index, wire) in wires.iter().enumerate() {
            outputs[wire.from.index()].entry(wire.output.as_str()).or_default().push(index);
        }
        let loaded =
            |device: &Device| if device.templated { DeviceState::Gone.into() } else { device.loaded };
        Self {
            devices,
            wires,
            outputs: outputs.into(),
            times_left: wires.iter().map(|wire| wire.times).collect(),
            memories: devices.iter().map(loaded).collect(),
            cancellations: vec![Cancellations::default(); devices.len()],
            queue: BTreeMap::new(),
            now: 0,
            sent: 0,
            unmodelled_triggered: Vec::new(),
            part: None,
            deadline: f32::INFINITY,
        }
    }

    /// The state that players find: loaded, and with the start-up events run.
    pub fn start(devices: &'a [Device], wires: &'a [Wire]) -> Self {
        let mut started = Self::load(devices, wires);
        for (id, _) in
            (0..).map(DeviceId).zip(devices).filter(|(_, device)| device.mechanism == Mechanism::Start)
        {
            started.send(id, DeviceInput::Trigger, Activator::default());
        }
        started.run(START_UP_SECONDS);
        started
    }

    /// Begins again at time 0 with nothing queued, and from now on simulates only these devices.
    pub fn resume<'s>(&mut self, part: impl IntoIterator<Item = (DeviceId, &'s DeviceSnapshot)>) {
        let mut devices = Vec::new();
        for (device, snapshot) in part {
            self.memories[device.index()] = snapshot.memory;
            let mut counts = snapshot.times_left.iter();
            for wire in self.outputs[device.index()].values().flatten() {
                self.times_left[*wire] = self.wires[*wire].times.and_then(|_| counts.next().copied());
            }
            devices.push(device);
        }
        devices.sort_unstable();
        self.part = Some(devices);
        self.now = 0;
        self.queue.clear();
    }

    /// The devices and wires of a map that loads in this state. A further device sends what is still queued.
    pub fn as_loaded(&self) -> (Vec<Device>, Vec<Wire>) {
        let mut devices = self.devices.to_vec();
        for (device, memory) in devices.iter_mut().zip(&self.memories) {
            device.start = memory.state;
            if !device.templated || memory.state != DeviceState::Gone {
                (device.loaded, device.templated) = (*memory, false);
            }
        }
        let may_fire = |wire: &Wire| {
            wire.times != Some(0) && self.devices[wire.from.index()].mechanism != Mechanism::Start
        };
        let worn = self
            .wires
            .iter()
            .zip(&self.times_left)
            .map(|(wire, times)| Wire { times: *times, ..wire.clone() });
        let mut wires = Vec::from_iter(worn.filter(may_fire));
        let from = DeviceId(devices.len() as u32);
        for ((due, _), event) in self.queue.iter().filter(|(_, event)| !self.is_cancelled(event)) {
            let (to, input, value, delay) =
                (event.to, event.input, event.value.clone(), (due - self.now) as f32 / 1000.0);
            wires.push(Wire {
                from,
                output: "start".into(),
                to,
                input,
                value,
                delay,
                times: None,
                for_each: false,
            });
        }
        if let Some(event) = self.pending().next() {
            let on = DeviceState::On;
            let sender = devices[event.sender.index()].clone();
            devices.push(Device {
                mechanism: Mechanism::Start,
                loaded: on.into(),
                templated: false,
                start: on,
                states: vec![on],
                ..sender
            });
        }
        (devices, wires)
    }

    /// What [`Self::resume`] needs to bring a device back to where it is now.
    pub fn snapshot(&self, device: DeviceId) -> DeviceSnapshot {
        let wires = self.outputs[device.index()].values().flatten();
        let times_left = wires.filter_map(|wire| self.times_left[*wire]).collect();
        DeviceSnapshot { memory: self.memories[device.index()], times_left }
    }

    /// Delivers the next input, however far off.
    pub fn advance(&mut self) -> Option<Delivery> {
        let IoEvent { to, is_think, .. } = self.deliver_next(u64::MAX)?;
        Some(Delivery { to, is_think, seconds: self.now as f32 / 1000.0 })
    }

    /// Indexed by device.
    pub fn memories(&self) -> &[DeviceMemory] {
        &self.memories
    }

    /// Where a device stands, or is going.
    pub fn state(&self, device: DeviceId) -> DeviceState {
        self.memories[device.index()].state
    }

    /// The unmodelled devices that have received an input. They fire no outputs here.
    pub fn unmodelled_triggered(&self) -> &[DeviceId] {
        &self.unmodelled_triggered
    }

    /// Queues what a player does. A trigger is touched by the first to enter, and left by the last.
    pub fn send(&mut self, to: DeviceId, input: DeviceInput, activator: Activator) {
        self.enqueue(
            0.0,
            Urgency::Queued,
            IoEvent {
                to,
                input,
                value: None,
                sender: to,
                cancellations: 0,
                is_think: false,
                activator,
                delay: 0.0,
            },
        );
    }

    /// Fires an output that the game decides on, such as the end of setup. `entity` is an index into the map's entities.
    pub fn fire_output(&mut self, entity: u32, output: &str) {
        let is_fired =
            |wire: &&Wire| wire.output == output && self.devices[wire.from.index()].label.entity == entity;
        for wire in Vec::from_iter(self.wires.iter().filter(is_fired)) {
            let event = IoEvent {
                to: wire.to,
                input: wire.input,
                value: wire.value.clone(),
                sender: wire.from,
                cancellations: 0,
                is_think: false,
                activator: Activator { position: None, team: None },
                delay: 0.0,
            };
            self.enqueue(wire.delay, Urgency::Queued, event);
        }
    }

    /// Lets time pass. False if an endless loop was cut short.
    pub fn run(&mut self, seconds: f32) -> bool {
        self.run_observed(seconds, |_| {})
    }

    /// Like [`Self::run`], and tells `on_input` of each device that gets an input.
    pub fn run_observed(&mut self, seconds: f32, mut on_input: impl FnMut(DeviceId)) -> bool {
        let end = self.now + milliseconds(seconds);
        let sent_before = self.sent;
        while let Some(event) = self.deliver_next(end) {
            on_input(event.to);
            if self.sent - sent_before > MAX_EVENTS {
                return false;
            }
        }
        self.now = end;
        true
    }

    fn deliver_next(&mut self, end: u64) -> Option<IoEvent> {
        loop {
            let ((due, _), event) =
                self.queue.first_entry().filter(|next| next.key().0 <= end)?.remove_entry();
            if !self.is_cancelled(&event) {
                self.now = due;
                self.deliver(&event);
                return Some(event);
            }
        }
    }

    /// Takes events with at least this delay for deadlines. They still come, but the queue counts as idle before.
    pub fn hurry_before(&mut self, delay: f32) {
        self.deadline = delay;
    }

    pub fn has_deadline(&self) -> bool {
        self.deadline.is_finite()
    }

    /// Whether the queue has nothing in it to wait for.
    pub fn is_idle(&self) -> bool {
        self.pending().all(|event| event.delay >= self.deadline)
    }

    /// The seconds until the last event of the queue is due.
    pub fn seconds_to_last_event(&self) -> f32 {
        let last =
            self.queue.iter().rfind(|(_, event)| !self.is_cancelled(event) && event.delay < self.deadline);
        last.map_or(0.0, |((due, _), _)| (due - self.now) as f32 / 1000.0)
    }

    /// For a mover that is on its way, the state that it is making for, and the seconds until it is there.
    pub fn destination(&self, device: DeviceId) -> Option<(DeviceState, f32)> {
        let memory = self.memories[device.index()];
        if !memory.busy {
            return None;
        }
        let ((due, _), arrival) = self.queue.iter().find(|(_, event)| {
            event.to == device
                && event.is_think
                && matches!(event.input, DeviceInput::Arrive | DeviceInput::Halt)
                && !self.is_cancelled(event)
        })?;
        let state = match self.devices[device.index()].mechanism {
            Mechanism::Train { .. } => DeviceState::Node(arrival.value.as_ref()?.parse().ok()?),
            _ => memory.state,
        };
        Some((state, (due - self.now) as f32 / 1000.0))
    }

    pub(crate) fn pending(&self) -> impl Iterator<Item = &IoEvent> {
        self.queue.values().filter(|event| !self.is_cancelled(event))
    }

    fn is_cancelled(&self, event: &IoEvent) -> bool {
        event.cancellations != self.cancellations[event.sender.index()].of(event.is_think)
    }

    fn enqueue(&mut self, delay: f32, urgency: Urgency, event: IoEvent) {
        if self.part.as_ref().is_some_and(|part| part.binary_search(&event.to).is_err()) {
            return;
        }
        let cancellations = self.cancellations[event.sender.index()].of(event.is_think);
        let due = self.now + milliseconds(delay);
        if self.queue.len() > LONG_QUEUE && event.input == DeviceInput::Trigger {
            let same_moment = self.queue.range((due, (urgency, 0))..(due, (urgency, self.sent)));
            if same_moment.rev().take(LONG_QUEUE).any(|(_, it)| (it.to, it.input) == (event.to, event.input))
            {
                return;
            }
        }
        self.queue.insert((due, (urgency, self.sent)), IoEvent { cancellations, delay, ..event });
        self.sent += 1;
    }

    fn deliver(&mut self, event: &IoEvent) {
        let id = event.to;
        let device = &self.devices[id.index()];
        if matches!(device.mechanism, Mechanism::Unknown { .. }) && !self.unmodelled_triggered.contains(&id) {
            self.unmodelled_triggered.push(id);
        }
        let transition = transition(
            device,
            self.memories[id.index()],
            event.input,
            event.value.as_deref(),
            event.activator,
        );
        self.memories[id.index()] = transition.memory;
        self.cancellations[id.index()].outputs += u32::from(event.input == DeviceInput::CancelPending);
        self.cancellations[id.index()].thinks += u32::from(transition.cancels_think);
        if event.input == DeviceInput::Spawn {
            // A new copy has all its connections again.
            for wire in self.outputs[id.index()].values().flatten() {
                self.times_left[*wire] = self.wires[*wire].times;
            }
        }
        let sent = |to, input, value, is_think| IoEvent { to, input, value, sender: id, is_think, ..*event };
        for (output, own_value) in transition.fired {
            let urgency = if is_direct_call(&output) { Urgency::DirectCall } else { Urgency::Queued };
            for index in self.outputs[id.index()].get(output.as_ref()).cloned().unwrap_or_default() {
                let (wire, times_left) = (&self.wires[index], &mut self.times_left[index]);
                let is_due = wire.for_each || !matches!(event.input, DeviceInput::Join | DeviceInput::Part);
                if *times_left != Some(0) && is_due {
                    *times_left = times_left.map(|times| times - 1);
                    let own_value = own_value.filter(|_| takes_value(wire.input));
                    let value = wire.value.clone().or(own_value.map(|value| value.to_string()));
                    self.enqueue(wire.delay, urgency, sent(wire.to, wire.input, value, false));
                }
            }
        }
        if let Some((input, value, delay)) = transition.think {
            self.enqueue(delay, Urgency::Queued, sent(id, input, value.map(|value| value.to_string()), true));
        }
    }
}

fn milliseconds(seconds: f32) -> u64 {
    u64::from((seconds * 1000.0).round() as u32)
}
