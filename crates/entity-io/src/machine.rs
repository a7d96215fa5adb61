//! The wiring in time: a queue of inputs, ordered by when they are due and then by when they were sent.

use std::collections::BTreeMap;

use crate::device::{Device, DeviceId, DeviceInput, DeviceMemory, DeviceState, Mechanism, Wire};
use crate::step::{Activator, step};

/// What happens this soon after loading is over before a player can act.
pub const START_UP_SECONDS: f32 = 1.5;
/// A loop that has not ended after this many inputs never will.
const MOST_EVENTS: usize = 100_000;

#[derive(Clone)]
pub(crate) struct Event {
    pub to: DeviceId,
    pub input: DeviceInput,
    pub value: Option<String>,
    sender: DeviceId,
    /// How often its sender had withdrawn events of its sort when it was sent.
    withdrawals: u32,
    /// A device is waiting for it, and it came by no wire.
    is_reminder: bool,
    who: Activator,
}

/// All that one device holds, but for what it has queued.
#[derive(Clone, Debug, PartialEq)]
pub struct DeviceSnapshot {
    /// Its own.
    pub memory: DeviceMemory,
    /// For each of its wires that can be used up, how often it may still fire.
    pub times_left: Vec<u32>,
}

/// A level's wiring as it stands at one moment.
#[derive(Clone)]
pub struct IoState<'a> {
    pub(crate) devices: &'a [Device],
    pub(crate) wires: &'a [Wire],
    /// For each device, the indices of the wires from each of its outputs.
    pub(crate) outputs: Vec<BTreeMap<&'a str, Vec<usize>>>,
    pub(crate) times_left: Vec<Option<u32>>,
    memories: Vec<DeviceMemory>,
    /// For each device, how often it has withdrawn its outputs, and how often its reminders.
    withdrawals: Vec<[u32; 2]>,
    /// By the millisecond at which each is due, and its number.
    queue: BTreeMap<(u64, usize), Event>,
    now: u64,
    sent: usize,
    unknowns_met: Vec<DeviceId>,
    /// If only a part is played, its devices in order.
    part: Option<Vec<DeviceId>>,
}

impl<'a> IoState<'a> {
    /// The wiring before anything has happened.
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
            outputs,
            times_left: wires.iter().map(|wire| wire.times).collect(),
            memories: devices.iter().map(loaded).collect(),
            withdrawals: vec![[0; 2]; devices.len()],
            queue: BTreeMap::new(),
            now: 0,
            sent: 0,
            unknowns_met: Vec::new(),
            part: None,
        }
    }

    /// The wiring as players find it: loaded, and with its start-up events played.
    pub fn start(devices: &'a [Device], wires: &'a [Wire]) -> Self {
        let mut machine = Self::load(devices, wires);
        for (id, _) in
            (0..).map(DeviceId).zip(devices).filter(|(_, device)| device.mechanism == Mechanism::Start)
        {
            machine.send(id, DeviceInput::Trigger, Activator::default());
        }
        machine.run(START_UP_SECONDS);
        machine
    }

    /// Begins again at time 0 with nothing queued, and from now on plays only these devices.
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
        (self.part, self.now) = (Some(devices), 0);
        self.queue.clear();
    }

    /// What [`Machine::resume`] needs to bring a device back to where it is now.
    pub fn snapshot(&self, device: DeviceId) -> DeviceSnapshot {
        let wires = self.outputs[device.index()].values().flatten();
        let times_left = wires.filter_map(|wire| self.times_left[*wire]).collect();
        DeviceSnapshot { memory: self.memories[device.index()], times_left }
    }

    /// Delivers the next input, however far off. Returns its receiver, and the time in seconds.
    pub fn advance(&mut self) -> Option<(DeviceId, f32)> {
        self.deliver_next(u64::MAX).map(|device| (device, self.now as f32 / 1000.0))
    }

    /// What each device holds.
    pub fn memories(&self) -> &[DeviceMemory] {
        &self.memories
    }

    /// Where a device stands, or is going.
    pub fn state(&self, device: DeviceId) -> DeviceState {
        self.memories[device.index()].state
    }

    /// The devices for what is not modelled that have been set off. Nothing was played of them.
    pub fn unknowns_met(&self) -> &[DeviceId] {
        &self.unknowns_met
    }

    /// Queues what a player does. A trigger is touched by the first to enter, and left by the last.
    pub fn send(&mut self, to: DeviceId, input: DeviceInput, who: Activator) {
        self.enqueue(
            0.0,
            Event { to, input, value: None, sender: to, withdrawals: 0, is_reminder: false, who },
        );
    }

    /// Lets time pass. False if a loop kept the wiring busy, and was cut short.
    pub fn run(&mut self, seconds: f32) -> bool {
        let (end, sent_before) = (self.now + milliseconds(seconds), self.sent);
        while self.deliver_next(end).is_some() {
            if self.sent - sent_before > MOST_EVENTS {
                return false;
            }
        }
        self.now = end;
        true
    }

    fn deliver_next(&mut self, end: u64) -> Option<DeviceId> {
        loop {
            let ((due, _), event) =
                self.queue.first_entry().filter(|next| next.key().0 <= end)?.remove_entry();
            if !self.is_withdrawn(&event) {
                self.now = due;
                self.deliver(&event);
                return Some(event.to);
            }
        }
    }

    /// Whether no event is waiting for its time.
    pub fn is_idle(&self) -> bool {
        self.pending().next().is_none()
    }

    pub(crate) fn pending(&self) -> impl Iterator<Item = &Event> {
        self.queue.values().filter(|event| !self.is_withdrawn(event))
    }

    fn is_withdrawn(&self, event: &Event) -> bool {
        event.withdrawals != self.withdrawals[event.sender.index()][usize::from(event.is_reminder)]
    }

    fn enqueue(&mut self, delay: f32, event: Event) {
        if self.part.as_ref().is_some_and(|part| part.binary_search(&event.to).is_err()) {
            return;
        }
        let withdrawals = self.withdrawals[event.sender.index()][usize::from(event.is_reminder)];
        self.queue.insert((self.now + milliseconds(delay), self.sent), Event { withdrawals, ..event });
        self.sent += 1;
    }

    fn deliver(&mut self, event: &Event) {
        let (id, device) = (event.to, &self.devices[event.to.index()]);
        if matches!(device.mechanism, Mechanism::Unknown { .. }) && !self.unknowns_met.contains(&id) {
            self.unknowns_met.push(id);
        }
        let step = step(device, self.memories[id.index()], event.input, event.value.as_deref(), event.who);
        self.memories[id.index()] = step.memory;
        self.withdrawals[id.index()][0] += u32::from(event.input == DeviceInput::CancelPending);
        self.withdrawals[id.index()][1] += u32::from(step.stops_waiting);
        let sent =
            |to, input, value, is_reminder| Event { to, input, value, sender: id, is_reminder, ..*event };
        for (output, own_value) in step.fired {
            for index in self.outputs[id.index()].get(output.as_ref()).cloned().unwrap_or_default() {
                let (wire, times_left) = (&self.wires[index], &mut self.times_left[index]);
                if *times_left != Some(0) {
                    *times_left = times_left.map(|times| times - 1);
                    let value = wire.value.clone().or(own_value.map(|value| value.to_string()));
                    self.enqueue(wire.delay, sent(wire.to, wire.input, value, false));
                }
            }
        }
        if let Some((input, value, delay)) = step.later {
            self.enqueue(delay, sent(id, input, value.map(|value| value.to_string()), true));
        }
    }
}

fn milliseconds(seconds: f32) -> u64 {
    u64::from((seconds * 1000.0).round() as u32)
}
