//! Playing one thing that a player does, on a few devices, until they have come to rest.

use glam::Vec3;
use waysmith_entity_io::{Activator, DeviceSnapshot, IoState, TriggerCrossing};
use waysmith_level::{DeviceId, DeviceInput, DeviceMemory, DeviceState, Level, Mechanism};

/// Wiring that is still busy after so many inputs is taken to go round for ever.
const MOST_INPUTS: usize = 2_000;
/// A state that a deed ends sooner than this is over before anyone can use it.
const SHORTEST_GRACE: f32 = 2.0;
/// Nobody does a second thing within less.
pub const REACTION_SECONDS: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Deed {
    Send(DeviceInput),
    /// Into a trigger and out again.
    Brush,
    /// A player or a box comes into a trigger, and stays.
    Enter,
    Leave,
}

#[derive(Clone, Debug, Default)]
pub struct Stimulus {
    pub deeds: Vec<(DeviceId, Deed)>,
    pub team: Option<u8>,
    pub position: Option<Vec3>,
}

/// One device at rest.
#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub snapshot: DeviceSnapshot,
    /// Further states that a player only has to wait for.
    pub recurring: Vec<DeviceState>,
    /// How many players and boxes are in it.
    pub weight: usize,
}

/// When the last state of a device closes.
pub const FOR_GOOD: u32 = u32::MAX;

/// A state that passes, or the one that follows such states. Times are milliseconds after the deed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Glimpse {
    pub device: DeviceId,
    pub state: DeviceState,
    /// When the device has arrived in it, if it does.
    pub opens: Option<u32>,
    pub closes: u32,
}

#[derive(Clone)]
pub struct Outcome {
    pub value: Value,
    pub glimpses: Vec<Glimpse>,
    /// For a while it was locked otherwise, or held another number or switch position, than at the end.
    pub wavers: bool,
}

pub struct Stage<'a> {
    level: &'a Level,
    machine: IoState<'a>,
    /// All that may be in one trigger.
    most_weight: usize,
    /// How many have been delivered in all.
    pub inputs: usize,
}

impl<'a> Stage<'a> {
    pub fn new(level: &'a Level, most_weight: usize) -> Self {
        Self { level, machine: IoState::load(&level.devices, &level.wires), most_weight, inputs: 0 }
    }

    /// Before anything has been played.
    pub fn loaded(&self, device: DeviceId) -> Value {
        Value { snapshot: self.machine.snapshot(device), recurring: Vec::new(), weight: 0 }
    }

    /// What becomes of `target`, which is among the devices of the part.
    pub fn play(
        &mut self,
        part: &[(DeviceId, &Value)],
        stimulus: &Stimulus,
        target: DeviceId,
        before: &Value,
    ) -> Outcome {
        self.machine.resume(part.iter().map(|(device, value)| (*device, &value.snapshot)));
        let who = Activator { position: stimulus.position, team: stimulus.team };
        let (mut weights, mut phases) =
            (Vec::from_iter(part.iter().map(|(device, value)| (*device, value.weight))), Vec::new());
        for (device, deed) in &stimulus.deeds {
            let Some((_, weight)) = weights.iter_mut().find(|(other, _)| other == device) else { continue };
            let (enter, leave) = (TriggerCrossing::Enter, TriggerCrossing::Leave);
            let mut inputs = Vec::new();
            match deed {
                Deed::Send(input) => inputs.push(*input),
                Deed::Brush => {
                    inputs.extend([enter.input(*weight), leave.input(*weight)].into_iter().flatten())
                }
                Deed::Enter => {
                    inputs.extend(enter.input(*weight));
                    *weight = self.most_weight.min(*weight + 1);
                }
                Deed::Leave if *weight > 0 => {
                    *weight -= 1;
                    inputs.extend(leave.input(*weight));
                }
                Deed::Leave => {}
            }
            if !inputs.is_empty() {
                phases.push((*device, inputs));
            }
        }
        let mut outcome = Outcome { value: before.clone(), glimpses: Vec::new(), wavers: false };
        outcome.value.weight =
            weights.iter().find(|(device, _)| *device == target).map_or(0, |(_, weight)| *weight);
        // The map's start-up events all begin at once.
        for phases in phases.chunk_by(|a, b| a.1 == [DeviceInput::Trigger] && b.1 == a.1) {
            for (device, inputs) in phases {
                inputs.iter().for_each(|input| self.machine.send(*device, *input, who));
            }
            self.settle(target, phases[0].1 == [DeviceInput::Leave], &mut outcome);
        }
        outcome
    }

    fn settle(&mut self, target: DeviceId, is_leaving: bool, outcome: &mut Outcome) {
        let memory = |machine: &IoState| machine.memories()[target.index()];
        let (mut history, mut began, mut inputs) = (vec![(0.0, memory(&self.machine))], None, 0);
        let mut late = Vec::new();
        while inputs < MOST_INPUTS
            && let Some((_, time)) = self.machine.advance()
        {
            inputs += 1;
            let (time, now) = (time - *began.get_or_insert(time), memory(&self.machine));
            history.extend((history[history.len() - 1].1 != now).then_some((time, now)));
            late.extend((inputs > MOST_INPUTS / 2 && !late.contains(&now.state)).then_some(now.state));
        }
        self.inputs += inputs;
        let (mechanism, value) = (&self.level.devices[target.index()].mechanism, &mut outcome.value);
        value.snapshot = self.machine.snapshot(target);
        if inputs == MOST_INPUTS {
            value.snapshot.memory.busy &= matches!(mechanism, Mechanism::Trigger { .. });
            if late.len() > 1 {
                value.admit(late);
            }
            return;
        }
        let last = value.snapshot.memory;
        let differs = |memory: DeviceMemory| match mechanism {
            Mechanism::Door { .. } | Mechanism::Button { .. } => memory.locked != last.locked,
            Mechanism::Train { .. } => false,
            _ => (memory.state, memory.value) != (last.state, last.value),
        };
        let grace = |index: usize| if index == 0 && !is_leaving { SHORTEST_GRACE } else { REACTION_SECONDS };
        outcome.wavers |= history
            .windows(2)
            .zip(0..)
            .any(|(pair, index)| differs(pair[0].1) && pair[1].0 - pair[0].0 >= grace(index));
        let moves = matches!(mechanism, Mechanism::Door { .. } | Mechanism::Train { .. });
        let runs = Vec::from_iter(history.chunk_by(|a, b| a.1.state == b.1.state));
        let glimpse = |run: &[(f32, DeviceMemory)], closes: u32| {
            let opens =
                run.iter().find(|(_, memory)| !moves || !memory.busy).map(|(time, _)| (time * 1000.0) as u32);
            Glimpse { device: target, state: run[0].1.state, opens, closes }
        };
        let passing =
            runs.windows(2).zip(0..).filter(|(pair, index)| pair[1][0].0 - pair[0][0].0 >= grace(*index));
        outcome.glimpses =
            passing.map(|(pair, _)| glimpse(pair[0], (pair[1][0].0 * 1000.0) as u32)).collect();
        if outcome.glimpses.iter().all(|glimpse| glimpse.state == last.state) {
            outcome.glimpses.clear();
        } else {
            outcome.glimpses.extend(runs.last().map(|run| glimpse(run, FOR_GOOD)));
        }
    }
}

impl Value {
    pub fn admit(&mut self, states: impl IntoIterator<Item = DeviceState>) {
        self.recurring.extend(states);
        self.recurring.sort_unstable();
        self.recurring.dedup();
    }

    pub fn is_among(&self, states: &[DeviceState]) -> bool {
        states.contains(&self.snapshot.memory.state)
            || self.recurring.iter().any(|state| states.contains(state))
    }
}
