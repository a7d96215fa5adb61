//! Which devices have a say in the way through, and which of them reach which.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use waysmith_level::{
    Activation, Control, DeviceId, DeviceInput, DeviceState, DoorRole, Level, Mechanism, Need, Tag,
};

use super::Optimism;
use crate::leaves::first_leaves;

pub type Devices = BTreeSet<DeviceId>;

pub struct Circuit<'a> {
    pub level: &'a Level,
    receivers: Vec<Vec<DeviceId>>,
    senders: Vec<Vec<DeviceId>>,
    /// For each leaf of a door that always moves with its first, that one.
    leaders: BTreeMap<DeviceId, DeviceId>,
    /// Those whose states links, tags or the goal ask about.
    pub watched: Devices,
    /// Those, and all that are wired to them.
    pub relevant: Devices,
}

pub fn needs_of(tag: &Tag) -> &[Need] {
    match tag {
        Tag::Button { needs, .. } | Tag::SeeButton { needs, .. } | Tag::Trigger { needs, .. } => needs,
        _ => &[],
    }
}

fn closure(
    first: impl IntoIterator<Item = DeviceId>,
    next: &[Vec<DeviceId>],
    within: impl Fn(&DeviceId) -> bool,
) -> Devices {
    let (mut found, mut open) = (Devices::new(), Vec::from_iter(first));
    while let Some(device) = open.pop() {
        if within(&device) && found.insert(device) {
            open.extend(&next[device.index()]);
        }
    }
    found
}

/// For each leaf of a door that always moves with an earlier one, that one.
pub fn leaders(level: &Level) -> BTreeMap<DeviceId, DeviceId> {
    let inputs =
        level.wires.iter().map(|it| (it.to, (it.from, &it.output, it.input, &it.value, it.delay, it.times)));
    let inputs = inputs.into_group_map();
    // One that swings either way may open to another side than its fellow.
    let conduct = |door: usize| match level.devices[level.doors[door].device.index()].mechanism {
        Mechanism::Door { returns_after, front: None, .. } => {
            Some((returns_after, inputs.get(&level.doors[door].device)))
        }
        _ => None,
    };
    let pairs = first_leaves(level).into_iter().enumerate();
    let alike = pairs.filter(|(door, first)| {
        door != first && conduct(*door).is_some() && conduct(*door) == conduct(*first)
    });
    alike.map(|(door, first)| (level.doors[door].device, level.doors[first].device)).collect()
}

impl<'a> Circuit<'a> {
    pub fn of(level: &'a Level, is_armed: bool, outlook: Optimism) -> Self {
        let (mut receivers, mut senders) =
            (vec![Vec::new(); level.devices.len()], vec![Vec::new(); level.devices.len()]);
        let is_known =
            |device: DeviceId| !matches!(level.devices[device.index()].mechanism, Mechanism::Unknown { .. });
        for wire in level.wires.iter().filter(|wire| is_known(wire.from)) {
            receivers[wire.from.index()].push(wire.to);
            senders[wire.to.index()].push(wire.from);
        }
        let of_tags = level.waypoints.iter().flat_map(|waypoint| &waypoint.tags).flat_map(needs_of);
        let needs = level.links.iter().flat_map(|link| &link.needs).chain(of_tags);
        let (leaders, watched, relevant) = (leaders(level), Devices::new(), Devices::new());
        let mut circuit = Self { level, receivers, senders, leaders, watched, relevant };
        let asked = needs.filter_map(|need| level.states_needed(need));
        let asked = BTreeSet::from_iter(asked.map(|(device, states)| (circuit.leader(device), states)));
        let casual = circuit.casual(&asked, is_armed, outlook);
        let all = asked.iter().map(|(device, _)| *device).filter(|device| !casual.contains(device));
        circuit.watched = all.chain(circuit.wired_exit()).collect();
        // What is casual but sets off something that is not must be played after all.
        loop {
            circuit.relevant = closure(circuit.watched.iter().copied(), &circuit.senders, |_| true);
            let count = circuit.watched.len();
            circuit.watched.extend(casual.intersection(&circuit.relevant));
            if circuit.watched.len() == count {
                return circuit;
            }
        }
    }

    /// The device whose variable tells the state of this one.
    pub fn leader(&self, device: DeviceId) -> DeviceId {
        self.leaders.get(&device).copied().unwrap_or(device)
    }

    /// The goal's exit, if walking up to it is not all there is to it.
    pub fn wired_exit(&self) -> Option<DeviceId> {
        let (level, exit) = (self.level, self.level.goal.as_ref()?.device?);
        let is_walked_into =
            |it: &Control| it.device == exit && it.by.contains(&Activation::Touch) && !it.locked;
        (level.wires.iter().any(|wire| wire.to == exit) || !level.triggers.iter().any(is_walked_into))
            .then_some(exit)
    }

    /// The doors and breakables that any player deals with in passing, to no lasting harm.
    fn casual(
        &self,
        asked: &BTreeSet<(DeviceId, &[DeviceState])>,
        is_armed: bool,
        outlook: Optimism,
    ) -> Devices {
        let level = self.level;
        let by_hand = |means: &Activation| matches!(means, Activation::Use | Activation::Touch);
        let handled = level.triggers.iter().filter(|trigger| {
            let is_easy =
                trigger.by.iter().any(by_hand) || (is_armed && trigger.by.contains(&Activation::Shoot));
            is_easy && trigger.team.is_none() && !trigger.locked && trigger.untagged.is_none()
        });
        let mut casual = Devices::from_iter(handled.map(|trigger| trigger.device));
        // A thrown prop or a player's weight may break what otherwise takes a weapon.
        let is_hopeful = outlook == Optimism::Hopeful;
        casual.extend(level.links.iter().flat_map(|link| &link.needs).filter_map(|need| match need {
            Need::Break { device } if is_armed || is_hopeful => Some(*device),
            Need::Device { device, .. } if is_hopeful && self.senders[device.index()].is_empty() => {
                (level.devices[device.index()].mechanism == Mechanism::Breakable).then_some(*device)
            }
            _ => None,
        }));
        for door in level.doors.iter().filter(|door| door.role.is_some_and(|role| role != DoorRole::Passage))
        {
            casual.remove(&door.device);
        }
        for wire in level.wires.iter().filter(|wire| {
            matches!(wire.input, DeviceInput::Lock | DeviceInput::Spawn | DeviceInput::Disable)
        }) {
            casual.remove(&wire.to);
        }
        for (device, states) in asked {
            let is_at_will = match level.devices[device.index()].mechanism {
                Mechanism::Breakable => states.contains(&DeviceState::Gone),
                Mechanism::Door { toggles, returns_after, .. } => {
                    let shuts = states.contains(&DeviceState::Closed) && (toggles || returns_after.is_some());
                    shuts || states.contains(&DeviceState::Open) || states.contains(&DeviceState::OpenBack)
                }
                _ => false,
            };
            casual.retain(|other| is_at_will || other != device);
        }
        casual.retain(|device| {
            asked.range((*device, &[][..])..).next().is_some_and(|(other, _)| other == device)
        });
        casual
    }

    /// The relevant devices that these may reach, with themselves.
    pub fn cone(&self, first: impl IntoIterator<Item = DeviceId>) -> Devices {
        closure(first, &self.receivers, |device| self.relevant.contains(device))
    }

    /// The devices of a cone that may reach one, with itself.
    pub fn support(&self, device: DeviceId, cone: &Devices) -> Devices {
        closure([device], &self.senders, |device| cone.contains(device))
    }
}
