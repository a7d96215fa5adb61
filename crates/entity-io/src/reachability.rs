//! Relaxed reachability: an over-approximation of everything that could ever happen in the entity I/O.
//!
//! Each device is taken alone: every message that may reach it is applied to every memory that it
//! may have, until a fixed point is reached. Both are finite, so loops end. Order and counts of
//! firings are ignored, which leaves to a planner what is really possible.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::device::{Device, DeviceId, DeviceInput, DeviceMemory, DeviceState, Mechanism};
use crate::event_queue::IoState;
use crate::limit::IoLimitExceeded;
use crate::read::PlayerInputs;
use crate::transition::{Activator, takes_value, transition};

/// A device that could hold more values than this is taken to fire any output with any value.
const MAX_VALUES: usize = 64;
const MAX_STEPS: usize = 20_000_000;
/// Stands for any value that such a device passes on.
pub const ANY_VALUE: &str = "\0";

/// An input on its way to a device.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Message {
    pub to: DeviceId,
    pub input: DeviceInput,
    pub value: Option<String>,
}

/// A message that another one causes.
pub struct Consequence {
    pub message: usize,
    pub delay: f32,
    pub once: bool,
    /// How many of the receiver's memories lead to it.
    pub memories: usize,
}

#[derive(Default)]
pub struct PossibleStates {
    pub memories: Vec<DeviceMemory>,
    pub changes: BTreeSet<(DeviceState, DeviceState)>,
    messages: Vec<usize>,
    /// Where a door comes from that is still on its way when players appear.
    leaving: Option<DeviceState>,
}

impl PossibleStates {
    pub fn states(&self) -> Vec<DeviceState> {
        Vec::from_iter(BTreeSet::from_iter(
            self.memories.iter().map(|memory| memory.state).chain(self.leaving),
        ))
    }
}

#[derive(Default)]
pub struct IoReachability {
    pub devices: Vec<PossibleStates>,
    pub messages: Vec<Message>,
    /// For each message, its consequences by the wire that carries each, if one does, and by its message.
    pub consequences: Vec<BTreeMap<(Option<usize>, usize), Consequence>>,
    indices: FxHashMap<Message, usize>,
}

impl IoReachability {
    pub fn index_of(&self, to: DeviceId, input: DeviceInput) -> Option<usize> {
        self.indices.get(&Message { to, input, value: None }).copied()
    }
}

struct FixedPoint<'a> {
    started: &'a IoState<'a>,
    reachability: IoReachability,
    /// Pairs of a message and the index of a memory of its receiver.
    open: VecDeque<(usize, usize)>,
    steps: usize,
}

pub fn explore(started: &IoState, player_inputs: &[PlayerInputs]) -> Result<IoReachability, IoLimitExceeded> {
    let possible = |(memory, device): (&DeviceMemory, &Device)| {
        let mut possible = PossibleStates { memories: vec![*memory], ..PossibleStates::default() };
        if memory.busy
            && matches!(device.mechanism, Mechanism::Door { .. })
            && device.loaded.state != memory.state
        {
            possible.leaving = Some(device.loaded.state);
            possible.changes.insert((device.loaded.state, memory.state));
        }
        possible
    };
    let reachability = IoReachability {
        devices: started.memories().iter().zip(started.devices).map(possible).collect(),
        ..IoReachability::default()
    };
    let mut fixed_point = FixedPoint { started, reachability, open: VecDeque::new(), steps: 0 };
    for (to, inputs) in (0..).map(DeviceId).zip(player_inputs) {
        let is_unprompted = started.devices[to.index()].mechanism == Mechanism::Unknown { unprompted: true };
        for input in inputs.inputs().chain(is_unprompted.then_some(DeviceInput::Trigger)) {
            fixed_point.intern(Message { to, input, value: None });
        }
    }
    let unmodelled = started.unmodelled_triggered().iter().map(|to| Message {
        to: *to,
        input: DeviceInput::Trigger,
        value: None,
    });
    let pending = started.pending().map(|event| Message {
        to: event.to,
        input: event.input,
        value: event.value.clone(),
    });
    for message in unmodelled.chain(pending) {
        fixed_point.intern(message);
    }
    while let Some((message, memory)) = fixed_point.open.pop_front() {
        fixed_point.apply(message, memory);
        IoLimitExceeded::check("steps to follow", fixed_point.steps, MAX_STEPS)?;
    }
    Ok(fixed_point.reachability)
}

/// One activator for each case that the device tells apart.
fn activators(device: &Device) -> Vec<Activator> {
    let anyone = Activator::default();
    match device.mechanism {
        Mechanism::Door { front: Some(front), .. } => {
            let position: Vec3 = device.label.position + front * 64.0;
            vec![anyone, Activator { position: Some(position), ..anyone }]
        }
        Mechanism::Filter { team: team @ Some(_), .. } => vec![anyone, Activator { team, ..anyone }],
        _ => vec![anyone],
    }
}

fn holds_values(mechanism: &Mechanism) -> bool {
    matches!(
        mechanism,
        Mechanism::Counter { .. }
            | Mechanism::Compare
            | Mechanism::Case { .. }
            | Mechanism::Combination { .. }
            | Mechanism::Listener { .. }
            | Mechanism::Breakable
    )
}

impl FixedPoint<'_> {
    /// The index of a message. A new one is queued with each memory of its receiver.
    fn intern(&mut self, mut message: Message) -> usize {
        let reachability = &mut self.reachability;
        let to = message.to.index();
        let is_flooded =
            reachability.devices[to].messages.len() > 4 * MAX_VALUES && takes_value(message.input);
        if is_flooded && message.value.is_some() && !reachability.indices.contains_key(&message) {
            message.value = Some(ANY_VALUE.into());
        }
        *reachability.indices.entry(message).or_insert_with_key(|message| {
            let index = reachability.messages.len();
            reachability.messages.push(message.clone());
            reachability.consequences.push(BTreeMap::new());
            reachability.devices[to].messages.push(index);
            self.open.extend((0..reachability.devices[to].memories.len()).map(|memory| (index, memory)));
            self.steps += reachability.devices[to].memories.len();
            index
        })
    }

    /// False if the device has too many memories to take another.
    fn remember(&mut self, id: DeviceId, before: DeviceState, mut memory: DeviceMemory) -> bool {
        // Where a train can get to depends on its direction, and not on its speed.
        if matches!(self.started.devices[id.index()].mechanism, Mechanism::Train { .. })
            && memory.value != 0.0
        {
            memory.value = memory.value.signum();
        }
        let possible = &mut self.reachability.devices[id.index()];
        if before != memory.state {
            possible.changes.insert((before, memory.state));
        }
        if possible.memories.contains(&memory) {
            return true;
        }
        let is_new_state = possible.memories.iter().all(|known| known.state != memory.state);
        let is_full =
            holds_values(&self.started.devices[id.index()].mechanism) && possible.memories.len() > MAX_VALUES;
        if is_new_state || !is_full {
            self.open.extend(possible.messages.iter().map(|message| (*message, possible.memories.len())));
            self.steps += possible.messages.len();
            possible.memories.push(memory);
        }
        !is_full
    }

    fn apply(&mut self, index: usize, memory: usize) {
        let started = self.started;
        let Message { to, input, value } = self.reachability.messages[index].clone();
        let device = &started.devices[to.index()];
        let outputs = &started.outputs[to.index()];
        let memory = self.reachability.devices[to.index()].memories[memory];
        let is_any = value.as_deref() == Some(ANY_VALUE);
        let values = if is_any { vec![Some("0"), Some("1"), Some("-1")] } else { vec![value.as_deref()] };
        let mut fires_all = matches!(device.mechanism, Mechanism::Unknown { .. })
            || (is_any && holds_values(&device.mechanism));

        // Each with the wire that carries it, and its delay.
        let mut sent: Vec<(Option<usize>, Message, f32)> = Vec::new();
        let may_fire = |wire: &&usize| device.templated || started.times_left[**wire] != Some(0);
        let mut fire = |wires: &[usize], own_value: Option<String>| {
            for index in wires.iter().filter(may_fire) {
                let wire = &started.wires[*index];
                let value = wire.value.clone().or(own_value.clone().filter(|_| takes_value(wire.input)));
                sent.push((Some(*index), Message { to: wire.to, input: wire.input, value }, wire.delay));
            }
        };
        let mut thinks = Vec::new();
        let players = activators(device);
        for (activator, value) in
            players.iter().flat_map(|activator| values.iter().map(move |value| (*activator, *value)))
        {
            let transition = transition(device, memory, input, value, activator);
            if transition.memory != memory {
                fires_all |= !self.remember(to, memory.state, transition.memory);
            }
            for (output, value) in transition.fired {
                fire(
                    outputs.get(output.as_ref()).map_or(&[], Vec::as_slice),
                    value.map(|value| value.to_string()),
                );
            }
            if let Some((input, value, delay)) = transition.think {
                thinks.push((
                    None,
                    Message { to, input, value: value.map(|value| value.to_string()) },
                    delay,
                ));
            }
        }
        if fires_all {
            for wires in outputs.values() {
                fire(wires, Some(ANY_VALUE.into()));
            }
            // Its health is no longer followed, and may run out.
            if device.mechanism == Mechanism::Breakable {
                self.remember(to, memory.state, DeviceState::Gone.into());
            }
        }
        self.steps += sent.len();
        let is_certain =
            !fires_all && !is_any && !matches!(device.mechanism, Mechanism::Filter { team: Some(_), .. });
        let mut counted = BTreeSet::new();
        for (wire, message, delay) in sent.into_iter().chain(thinks) {
            let message = self.intern(message);
            let once = wire.is_some_and(|wire| started.wires[wire].times == Some(1));
            let consequence = Consequence { message, delay, once, memories: 0 };
            let consequence =
                self.reachability.consequences[index].entry((wire, message)).or_insert(consequence);
            consequence.memories += usize::from(is_certain && counted.insert((wire, message)));
        }
    }
}
