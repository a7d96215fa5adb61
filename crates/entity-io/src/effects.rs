//! Tracing one control, or one unmodelled entity, to the devices that it changes. This is Dijkstra's algorithm over
//! the messages of the reachability analysis, with delays for lengths.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use rustc_hash::FxHashSet;

use crate::analysis::Prompts;
use crate::device::{
    Activation, ControlEffect, Device, DeviceId, DeviceInput, DeviceMemory, DeviceState, Mechanism,
};
use crate::entity_ref::EntityRef;
use crate::event_queue::IoState;
use crate::limit::IoLimitExceeded;
use crate::reachability::{ANY_VALUE, IoReachability};
use crate::read::PlayerInputs;
use crate::unmodelled::UnmodelledEntity;

const MAX_STEPS: usize = 20_000_000;
const MAX_EFFECTS: usize = 1_000_000;

/// A button, or anything else that a player activates, and what follows from that.
#[derive(Clone, Debug, PartialEq)]
pub struct TracedControl {
    pub label: EntityRef,
    pub device: DeviceId,
    pub by: Vec<Activation>,
    /// Only players of this team activate it.
    pub team: Option<u8>,
    /// It works only once.
    pub once: bool,
    /// Players find it locked or disabled.
    pub locked: bool,
    /// The inputs that reach devices which affect routes, earliest first.
    pub effects: Vec<ControlEffect>,
    /// The unmodelled entities that it triggers, as indices into [`crate::EntityIo::unknowns`].
    pub unknowns: Vec<u32>,
}

/// How a message is reached. The earliest sorts first, and then the one with the fewest reservations.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MessageVisit {
    milliseconds: u32,
    conditional: bool,
    once: bool,
    message: usize,
}

pub struct Tracer<'a> {
    devices: &'a [Device],
    reachability: &'a IoReachability,
    /// For each device, its index among the doors.
    doors: Vec<Option<u32>>,
    steps: usize,
    effects: usize,
}

/// Whether the state of such a device can open or close a route, as that of a logic entity cannot.
fn affects_routes(mechanism: &Mechanism) -> bool {
    use Mechanism::{Armed, Breakable, Button, Door, Exit, FallFilter, Switch, Train, Trigger};
    let is_about_player =
        mechanism.acts_on_player() || matches!(mechanism, Armed { .. } | FallFilter | Mechanism::SpeedMod);
    is_about_player
        || matches!(
            mechanism,
            Door { .. } | Train { .. } | Button { .. } | Trigger { .. } | Exit | Switch | Breakable
        )
}

fn works_once(mechanism: &Mechanism) -> bool {
    use Mechanism::{Breakable, Button, Relay, Trigger};
    matches!(
        mechanism,
        Breakable
            | Trigger { once: true, .. }
            | Relay { once: true, .. }
            | Mechanism::Scene { once: true }
            | Button { returns_after: None, toggles: false, .. }
    )
}

impl<'a> Tracer<'a> {
    pub fn new(devices: &'a [Device], reachability: &'a IoReachability) -> Self {
        let mut numbers = 0..;
        let mut doors = Vec::new();
        for device in devices {
            doors.push(if matches!(device.mechanism, Mechanism::Door { .. }) {
                numbers.next()
            } else {
                None
            });
        }
        Self { devices, reachability, doors, steps: 0, effects: 0 }
    }

    /// The messages that follow from one, earliest first. One that comes again is listed again, but
    /// what follows from it is not.
    fn follow(
        &mut self,
        to: DeviceId,
        input: DeviceInput,
        through_unmodelled: bool,
    ) -> Result<Vec<MessageVisit>, IoLimitExceeded> {
        use DeviceInput::{Disable, Enable, Spawn, Toggle, Unlock};
        let Some(first) = self.reachability.index_of(to, input) else { return Ok(Vec::new()) };
        let start = MessageVisit { milliseconds: 0, conditional: false, once: false, message: first };
        let mut open = BinaryHeap::from([Reverse(start)]);
        let mut seen = FxHashSet::default();
        let mut visits = Vec::new();
        while let Some(Reverse(visit)) = open.pop() {
            visits.push(visit);
            if !seen.insert(visit.message) {
                continue;
            }
            let message = &self.reachability.messages[visit.message];
            let mechanism = &self.devices[message.to.index()].mechanism;
            if matches!(mechanism, Mechanism::Unknown { .. }) && !through_unmodelled {
                continue;
            }
            // What a device does next by itself, or when a player acts on it, counts as certain.
            let is_certain = visit.message == first
                || matches!(message.input, DeviceInput::Arrive | DeviceInput::Halt | DeviceInput::Return);
            let is_ready = |memory: &&DeviceMemory| memory.state != DeviceState::Gone && !memory.busy;
            let ready =
                self.reachability.devices[message.to.index()].memories.iter().filter(is_ready).count();
            // What a trigger does to whoever is in it as it is switched is its own effect, and not the switch's.
            let switches_trigger = !through_unmodelled
                && matches!(mechanism, Mechanism::Trigger { .. })
                && matches!(message.input, Enable | Disable | Toggle | Unlock | Spawn);
            for consequence in self.reachability.consequences[visit.message].values() {
                self.steps += 1;
                let receiver = &self.devices[self.reachability.messages[consequence.message].to.index()];
                if switches_trigger && receiver.mechanism != Mechanism::Teleport {
                    continue;
                }
                open.push(Reverse(MessageVisit {
                    milliseconds: visit
                        .milliseconds
                        .saturating_add((consequence.delay * 1000.0).round() as u32),
                    conditional: visit.conditional || (!is_certain && consequence.memories < ready),
                    once: visit.once || consequence.once || (visit.message != first && works_once(mechanism)),
                    message: consequence.message,
                }));
            }
        }
        self.effects += visits.len();
        IoLimitExceeded::check("steps to follow", self.steps, MAX_STEPS)?;
        IoLimitExceeded::check("effects", self.effects, MAX_EFFECTS)?;
        Ok(visits)
    }

    /// The devices that affect routes and that an unmodelled entity may change.
    pub fn affected_by(&mut self, unmodelled: DeviceId) -> Result<Vec<DeviceId>, IoLimitExceeded> {
        let visits = self.follow(unmodelled, DeviceInput::Trigger, true)?;
        let reached: BTreeSet<DeviceId> =
            visits.iter().map(|visit| self.reachability.messages[visit.message].to).collect();
        Ok(reached.into_iter().filter(|id| affects_routes(&self.devices[id.index()].mechanism)).collect())
    }

    /// What sets each of the unknowns off without a player.
    pub fn prompts(
        &mut self,
        started: &IoState,
        unknowns: &[UnmodelledEntity],
    ) -> Result<Vec<Prompts>, IoLimitExceeded> {
        let reachability = self.reachability;
        let unknown_at = |message: usize| {
            unknowns.binary_search_by_key(&reachability.messages[message].to, |unknown| unknown.device).ok()
        };
        let mut prompts = vec![Prompts::default(); unknowns.len()];
        for (index, unknown) in unknowns.iter().enumerate() {
            prompts[index].by_map = started.unmodelled_triggered().contains(&unknown.device)
                || self.devices[unknown.device.index()].mechanism == Mechanism::Unknown { unprompted: true };
            let visits = self.follow(unknown.device, DeviceInput::Trigger, true)?;
            for other in BTreeSet::from_iter(visits.iter().filter_map(|visit| unknown_at(visit.message))) {
                if other != index {
                    prompts[other].by_unknowns.push(index as u32);
                }
            }
        }
        let waiting = FxHashSet::from_iter(started.pending().map(|event| (event.to, event.input)));
        let mut open = Vec::from_iter((0..reachability.messages.len()).filter(|index| {
            waiting.contains(&(reachability.messages[*index].to, reachability.messages[*index].input))
        }));
        let mut seen = FxHashSet::from_iter(open.iter().copied());
        while let Some(message) = open.pop() {
            if let Some(index) = unknown_at(message) {
                prompts[index].by_map = true;
                continue;
            }
            let next = reachability.consequences[message].values().map(|consequence| consequence.message);
            open.extend(next.filter(|next| seen.insert(*next)));
        }
        Ok(prompts)
    }

    pub fn control(
        &mut self,
        id: DeviceId,
        inputs: &PlayerInputs,
        at_start: &DeviceMemory,
        unknowns: &[UnmodelledEntity],
    ) -> Result<TracedControl, IoLimitExceeded> {
        let device = &self.devices[id.index()];
        let mut effects = Vec::new();
        let mut unmodelled = BTreeSet::new();
        let mut listed = FxHashSet::default();
        for input in inputs.inputs() {
            for (rank, visit) in self.follow(id, input, false)?.into_iter().enumerate() {
                let message = &self.reachability.messages[visit.message];
                unmodelled.extend(unknowns.binary_search_by_key(&message.to, |unknown| unknown.device).ok());
                let mechanism = &self.devices[message.to.index()].mechanism;
                let is_effect = match message.input {
                    // What needs no weapon must be known as a control, even if it has no outputs.
                    DeviceInput::Touch if rank == 0 && *mechanism == Mechanism::Breakable => true,
                    _ if rank == 0 => matches!(
                        mechanism,
                        Mechanism::Door { .. } | Mechanism::Train { .. } | Mechanism::Exit
                    ),
                    DeviceInput::Arrive
                    | DeviceInput::Halt
                    | DeviceInput::Return
                    | DeviceInput::FireUser
                    | DeviceInput::Test => false,
                    _ => affects_routes(mechanism),
                };
                if is_effect
                    && listed.insert((visit.message, visit.milliseconds, input == DeviceInput::Leave))
                {
                    effects.push(ControlEffect {
                        device: message.to,
                        door: self.doors[message.to.index()],
                        input: message.input,
                        value: message.value.clone().filter(|value| !value.contains(ANY_VALUE)),
                        delay: visit.milliseconds as f32 / 1000.0,
                        once: visit.once,
                        conditional: visit.conditional,
                        on_leaving: input == DeviceInput::Leave,
                    });
                }
            }
        }
        effects.sort_by(|a, b| a.on_leaving.cmp(&b.on_leaving).then(a.delay.total_cmp(&b.delay)));
        let is_button = matches!(device.mechanism, Mechanism::Button { .. });
        Ok(TracedControl {
            label: device.label.clone(),
            device: id,
            by: inputs.activations(),
            team: inputs.team,
            once: works_once(&device.mechanism),
            locked: at_start.locked
                || at_start.held
                || at_start.state == DeviceState::Gone
                || (at_start.state == DeviceState::Off && !is_button),
            effects,
            unknowns: unmodelled.into_iter().map(|index| index as u32).collect(),
        })
    }
}
