//! Following one control, or one unknown, to the things in the way.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use rustc_hash::FxHashSet;

use crate::IoLimitExceeded;
use crate::device::{
    Activation, ControlEffect, Device, DeviceId, DeviceInput, DeviceMemory, DeviceState, EntityRef,
    Mechanism, UnmodelledEntity,
};
use crate::reach::Reach;
use crate::read::Offer;

const MOST_STEPS: usize = 20_000_000;
const MOST_EFFECTS: usize = 1_000_000;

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

/// How a message is reached. The plainest way sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Visit {
    milliseconds: u32,
    conditional: bool,
    once: bool,
    message: usize,
}

pub struct Tracer<'a> {
    devices: &'a [Device],
    reach: &'a Reach,
    /// For each device, its index among the doors.
    doors: Vec<Option<u32>>,
    steps: usize,
    effects: usize,
}

fn is_in_the_way(mechanism: &Mechanism) -> bool {
    use Mechanism::{Breakable, Button, Door, Exit, Switch, Train, Trigger};
    matches!(
        mechanism,
        Door { .. } | Train { .. } | Button { .. } | Trigger { .. } | Exit | Switch | Breakable
    )
}

fn works_once(mechanism: &Mechanism) -> bool {
    use Mechanism::{Breakable, Button, Relay, Trigger};
    matches!(
        mechanism,
        Breakable
            | Trigger { once: true }
            | Relay { once: true, .. }
            | Button { returns_after: None, toggles: false, .. }
    )
}

impl<'a> Tracer<'a> {
    pub fn new(devices: &'a [Device], reach: &'a Reach) -> Self {
        let mut numbers = 0..;
        let number =
            |device: &Device| matches!(device.mechanism, Mechanism::Door { .. }).then(|| numbers.next())?;
        Self { devices, reach, doors: devices.iter().map(number).collect(), steps: 0, effects: 0 }
    }

    /// The messages that follow from one, earliest first. One that comes again is listed again, but
    /// what follows from it is not.
    fn follow(
        &mut self,
        to: DeviceId,
        input: DeviceInput,
        through_unknowns: bool,
    ) -> Result<Vec<Visit>, IoLimitExceeded> {
        let Some(first) = self.reach.index_of(to, input) else { return Ok(Vec::new()) };
        let start = Visit { milliseconds: 0, conditional: false, once: false, message: first };
        let (mut open, mut seen, mut visits) =
            (BinaryHeap::from([Reverse(start)]), FxHashSet::default(), Vec::new());
        while let Some(Reverse(visit)) = open.pop() {
            visits.push(visit);
            if !seen.insert(visit.message) {
                continue;
            }
            let message = &self.reach.messages[visit.message];
            let mechanism = &self.devices[message.to.index()].mechanism;
            if matches!(mechanism, Mechanism::Unknown { .. }) && !through_unknowns {
                continue;
            }
            // What a device does next by itself, or when a player acts on it, counts as certain.
            let is_own_doing =
                visit.message == first || matches!(message.input, DeviceInput::Arrive | DeviceInput::Return);
            let is_ready = |memory: &&DeviceMemory| memory.state != DeviceState::Gone && !memory.busy;
            let ready = self.reach.devices[message.to.index()].memories.iter().filter(is_ready).count();
            for sequel in self.reach.sequels[visit.message].values() {
                self.steps += 1;
                open.push(Reverse(Visit {
                    milliseconds: visit.milliseconds.saturating_add((sequel.delay * 1000.0).round() as u32),
                    conditional: visit.conditional || (!is_own_doing && sequel.memories < ready),
                    once: visit.once || sequel.once || (visit.message != first && works_once(mechanism)),
                    message: sequel.message,
                }));
            }
        }
        self.effects += visits.len();
        IoLimitExceeded::check("steps to follow", self.steps, MOST_STEPS)?;
        IoLimitExceeded::check("effects", self.effects, MOST_EFFECTS)?;
        Ok(visits)
    }

    pub fn affected_by(&mut self, unknown: DeviceId) -> Result<Vec<DeviceId>, IoLimitExceeded> {
        let visits = self.follow(unknown, DeviceInput::Trigger, true)?;
        let reached: BTreeSet<DeviceId> =
            visits.iter().map(|visit| self.reach.messages[visit.message].to).collect();
        Ok(reached.into_iter().filter(|id| is_in_the_way(&self.devices[id.index()].mechanism)).collect())
    }

    pub fn control(
        &mut self,
        id: DeviceId,
        offer: &Offer,
        at_start: &DeviceMemory,
        unknowns: &[UnmodelledEntity],
    ) -> Result<TracedControl, IoLimitExceeded> {
        let device = &self.devices[id.index()];
        let (mut effects, mut met) = (Vec::new(), BTreeSet::new());
        let mut listed = FxHashSet::default();
        for input in offer.inputs() {
            for (rank, visit) in self.follow(id, input, false)?.into_iter().enumerate() {
                let message = &self.reach.messages[visit.message];
                met.extend(unknowns.binary_search_by_key(&message.to, |unknown| unknown.device).ok());
                let mechanism = &self.devices[message.to.index()].mechanism;
                let is_told = match message.input {
                    _ if rank == 0 => matches!(mechanism, Mechanism::Door { .. } | Mechanism::Exit),
                    DeviceInput::Arrive | DeviceInput::Return | DeviceInput::FireUser | DeviceInput::Test => {
                        false
                    }
                    _ => is_in_the_way(mechanism),
                };
                if is_told && listed.insert((visit.message, visit.milliseconds, input == DeviceInput::Leave))
                {
                    effects.push(ControlEffect {
                        device: message.to,
                        door: self.doors[message.to.index()],
                        input: message.input,
                        value: message.value.clone().filter(|value| !value.contains('\0')),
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
            by: offer.means(),
            team: offer.team,
            once: works_once(&device.mechanism),
            locked: at_start.locked
                || at_start.state == DeviceState::Gone
                || (at_start.state == DeviceState::Off && !is_button),
            effects,
            unknowns: met.into_iter().map(|index| index as u32).collect(),
        })
    }
}
