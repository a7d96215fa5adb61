//! Everything that could ever happen in the wiring, erring towards too much.
//!
//! Each device is taken alone: every message that may reach it is applied to every memory that it
//! may have, until nothing new comes of that. Both are finite, so loops end. Order and counts of
//! firings are ignored, which leaves to a planner what is really possible.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::IoLimitExceeded;
use crate::device::{Device, DeviceId, DeviceInput, DeviceMemory, DeviceState, Mechanism};
use crate::machine::IoState;
use crate::read::Offer;
use crate::step::{Activator, step, takes_value};

/// A device that could hold more values than this is taken to fire any output with any value.
const MOST_VALUES: usize = 64;
const MOST_STEPS: usize = 20_000_000;
/// Stands for whatever such a device passes on.
const ANY_VALUE: &str = "\0";

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Message {
    pub to: DeviceId,
    pub input: DeviceInput,
    pub value: Option<String>,
}

/// One message leading to another.
pub struct Sequel {
    pub message: usize,
    pub delay: f32,
    pub once: bool,
    /// How many of the receiver's memories lead to it.
    pub memories: usize,
}

#[derive(Default)]
pub struct Possible {
    pub memories: Vec<DeviceMemory>,
    pub changes: BTreeSet<(DeviceState, DeviceState)>,
    messages: Vec<usize>,
}

impl Possible {
    pub fn states(&self) -> Vec<DeviceState> {
        Vec::from_iter(self.memories.iter().map(|memory| memory.state).collect::<BTreeSet<_>>())
    }
}

#[derive(Default)]
pub struct Reach {
    pub devices: Vec<Possible>,
    pub messages: Vec<Message>,
    /// For each message, by the wire that carries the sequel and the sequel's index.
    pub sequels: Vec<BTreeMap<(Option<usize>, usize), Sequel>>,
    indices: FxHashMap<Message, usize>,
}

impl Reach {
    pub fn index_of(&self, to: DeviceId, input: DeviceInput) -> Option<usize> {
        self.indices.get(&Message { to, input, value: None }).copied()
    }
}

struct Explorer<'a> {
    machine: &'a IoState<'a>,
    reach: Reach,
    /// Pairs of a message and the index of a memory of its receiver.
    open: VecDeque<(usize, usize)>,
    steps: usize,
}

pub fn explore(machine: &IoState, offers: &[Offer]) -> Result<Reach, IoLimitExceeded> {
    let possible = |memory: &DeviceMemory| Possible { memories: vec![*memory], ..Possible::default() };
    let reach = Reach { devices: machine.memories().iter().map(possible).collect(), ..Reach::default() };
    let mut explorer = Explorer { machine, reach, open: VecDeque::new(), steps: 0 };
    for (to, offer) in (0..).map(DeviceId).zip(offers) {
        let is_unprompted = machine.devices[to.index()].mechanism == Mechanism::Unknown { unprompted: true };
        for input in offer.inputs().chain(is_unprompted.then_some(DeviceInput::Trigger)) {
            explorer.note(Message { to, input, value: None });
        }
    }
    let met =
        machine.unknowns_met().iter().map(|to| Message { to: *to, input: DeviceInput::Trigger, value: None });
    let pending = machine.pending().map(|event| Message {
        to: event.to,
        input: event.input,
        value: event.value.clone(),
    });
    met.chain(pending).for_each(|message| _ = explorer.note(message));
    while let Some((message, memory)) = explorer.open.pop_front() {
        explorer.apply(message, memory);
        IoLimitExceeded::check("steps to follow", explorer.steps, MOST_STEPS)?;
    }
    Ok(explorer.reach)
}

/// One of each sort of player that the device tells apart.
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
        Mechanism::Counter { .. } | Mechanism::Compare | Mechanism::Case { .. } | Mechanism::Listener { .. }
    )
}

impl Explorer<'_> {
    fn note(&mut self, mut message: Message) -> usize {
        let (reach, to) = (&mut self.reach, message.to.index());
        let is_flooded =
            reach.devices[to].messages.len() > 4 * MOST_VALUES && message.input != DeviceInput::Arrive;
        if is_flooded && message.value.is_some() && !reach.indices.contains_key(&message) {
            message.value = Some(ANY_VALUE.into());
        }
        *reach.indices.entry(message).or_insert_with_key(|message| {
            let index = reach.messages.len();
            reach.messages.push(message.clone());
            reach.sequels.push(BTreeMap::new());
            reach.devices[to].messages.push(index);
            self.open.extend((0..reach.devices[to].memories.len()).map(|memory| (index, memory)));
            self.steps += reach.devices[to].memories.len();
            index
        })
    }

    /// False if the device has too many memories to take another.
    fn remember(&mut self, id: DeviceId, before: DeviceState, memory: DeviceMemory) -> bool {
        let possible = &mut self.reach.devices[id.index()];
        possible.changes.extend((before != memory.state).then_some((before, memory.state)));
        if possible.memories.contains(&memory) {
            return true;
        }
        let is_new_state = possible.memories.iter().all(|known| known.state != memory.state);
        let is_full = holds_values(&self.machine.devices[id.index()].mechanism)
            && possible.memories.len() > MOST_VALUES;
        if is_new_state || !is_full {
            self.open.extend(possible.messages.iter().map(|message| (*message, possible.memories.len())));
            self.steps += possible.messages.len();
            possible.memories.push(memory);
        }
        !is_full
    }

    fn apply(&mut self, index: usize, memory: usize) {
        let (machine, Message { to, input, value }) = (self.machine, self.reach.messages[index].clone());
        let (device, outputs) = (&machine.devices[to.index()], &machine.outputs[to.index()]);
        let memory = self.reach.devices[to.index()].memories[memory];
        let is_any = value.as_deref() == Some(ANY_VALUE);
        let values = if is_any { vec![Some("0"), Some("1"), Some("-1")] } else { vec![value.as_deref()] };
        let mut fires_all = matches!(device.mechanism, Mechanism::Unknown { .. })
            || (is_any && holds_values(&device.mechanism));

        // Each with the wire that carries it, and its delay.
        let mut sent: Vec<(Option<usize>, Message, f32)> = Vec::new();
        let mut fire = |wires: &[usize], own_value: Option<String>| {
            for index in wires.iter().filter(|index| machine.times_left[**index] != Some(0)) {
                let wire = &machine.wires[*index];
                let value = wire.value.clone().or(own_value.clone().filter(|_| takes_value(wire.input)));
                sent.push((Some(*index), Message { to: wire.to, input: wire.input, value }, wire.delay));
            }
        };
        let mut reminders = Vec::new();
        let players = activators(device);
        for (who, value) in players.iter().flat_map(|who| values.iter().map(move |value| (*who, *value))) {
            let step = step(device, memory, input, value, who);
            fires_all |= !self.remember(to, memory.state, step.memory);
            for (output, value) in step.fired {
                fire(
                    outputs.get(output.as_ref()).map_or(&[], Vec::as_slice),
                    value.map(|value| value.to_string()),
                );
            }
            reminders.extend(step.later.map(|(input, value, delay)| {
                (None, Message { to, input, value: value.map(|value| value.to_string()) }, delay)
            }));
        }
        if fires_all {
            outputs.values().for_each(|wires| fire(wires, Some(ANY_VALUE.into())));
        }
        self.steps += sent.len();
        let is_certain =
            !fires_all && !is_any && !matches!(device.mechanism, Mechanism::Filter { team: Some(_), .. });
        let mut counted = BTreeSet::new();
        for (wire, message, delay) in sent.into_iter().chain(reminders) {
            let (message, once) =
                (self.note(message), wire.is_some_and(|wire| machine.wires[wire].times == Some(1)));
            let sequel = Sequel { message, delay, once, memories: 0 };
            let sequel = self.reach.sequels[index].entry((wire, message)).or_insert(sequel);
            sequel.memories += usize::from(is_certain && counted.insert((wire, message)));
        }
    }
}
