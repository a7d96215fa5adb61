//! The causal graph of a level's devices, whose edges are the connections of the entity I/O, and the
//! relevance analysis on it.

use std::collections::{BTreeMap, BTreeSet};

use waysmith_entity_io::DoorStyle;
use waysmith_level::{
    Activation, Control, DeviceId, DeviceInput, DeviceState, DoorRole, Level, Link, Mechanism, Need, Tag,
};

use super::fates::fateful_devices;
use super::options::Optimism;
use super::personal::weapon_devices;
use crate::leaves::leaf_leaders;

pub type DeviceSet = BTreeSet<DeviceId>;

/// A device, and the states of which some link or tag needs one.
type StateQuery<'a> = (DeviceId, &'a [DeviceState]);

/// The devices that the map may change without a player: all that its start-up events or its unmodelled
/// entities reach.
pub fn devices_driven_by_map(level: &Level) -> BTreeSet<DeviceId> {
    let mut receivers = vec![Vec::new(); level.devices.len()];
    let mut first_reached = Vec::new();
    for wire in &level.wires {
        receivers[wire.from.index()].push(wire.to);
        if matches!(level.devices[wire.from.index()].mechanism, Mechanism::Start | Mechanism::Unknown { .. })
        {
            first_reached.push(wire.to);
        }
    }
    reachable(first_reached, &receivers, |_| true)
}

/// The devices that can be reached from `start`, inclusive, without leaving those that are allowed.
fn reachable(
    start: impl IntoIterator<Item = DeviceId>,
    neighbours: &[Vec<DeviceId>],
    is_allowed: impl Fn(&DeviceId) -> bool,
) -> DeviceSet {
    let mut reached = DeviceSet::new();
    let mut open = Vec::from_iter(start);
    while let Some(device) = open.pop() {
        if is_allowed(&device) && reached.insert(device) {
            open.extend(&neighbours[device.index()]);
        }
    }
    reached
}

/// The outputs of unmodelled entities are not among its edges.
pub struct CausalGraph<'a> {
    pub level: &'a Level,
    pub is_optimistic: bool,
    receivers: Vec<Vec<DeviceId>>,
    senders: Vec<Vec<DeviceId>>,
    leaf_leaders: BTreeMap<DeviceId, DeviceId>,
    /// The devices on whose states the puzzle's preconditions or its goal depend.
    pub queried: DeviceSet,
    /// The queried devices and all their ancestors. Each becomes a state variable.
    pub relevant: DeviceSet,
}

impl<'a> CausalGraph<'a> {
    /// `is_armed` says whether the players start with a weapon that breaks things.
    pub fn new(level: &'a Level, is_armed: bool, optimism: Optimism) -> Self {
        let mut graph = Self {
            level,
            is_optimistic: optimism == Optimism::Optimistic,
            receivers: vec![Vec::new(); level.devices.len()],
            senders: vec![Vec::new(); level.devices.len()],
            leaf_leaders: leaf_leaders(level),
            queried: DeviceSet::new(),
            relevant: DeviceSet::new(),
        };
        for wire in &level.wires {
            if !matches!(level.devices[wire.from.index()].mechanism, Mechanism::Unknown { .. }) {
                graph.receivers[wire.from.index()].push(wire.to);
                graph.senders[wire.to.index()].push(wire.from);
            }
        }
        let tag_needs = level.waypoints.iter().flat_map(|waypoint| &waypoint.tags).flat_map(Tag::needs);
        let queries: BTreeSet<StateQuery> =
            (level.links.iter().flat_map(|link| &link.needs).chain(tag_needs))
                .filter_map(|need| level.states_needed(need))
                .map(|(device, states)| (graph.leader(device), states))
                .collect();
        let trivial = graph.trivial_obstacles(&queries, is_armed, optimism);
        let nontrivial = queries.iter().map(|(device, _)| *device).filter(|device| !trivial.contains(device));
        graph.queried = nontrivial.chain(graph.exit_with_state()).collect();
        graph.queried.extend(fateful_devices(level).chain(weapon_devices(level).map(|(device, _)| device)));
        graph.queried.extend(boxes_that_come_and_go(level));
        // A trivial obstacle whose outputs reach a relevant device must be modelled after all.
        loop {
            graph.relevant = reachable(graph.queried.iter().copied(), &graph.senders, |_| true);
            let count = graph.queried.len();
            graph.queried.extend(trivial.intersection(&graph.relevant));
            if graph.queried.len() == count {
                return graph;
            }
        }
    }

    /// The device whose variable stands for this one: itself, or the first leaf of its door.
    pub fn leader(&self, device: DeviceId) -> DeviceId {
        self.leaf_leaders.get(&device).copied().unwrap_or(device)
    }

    /// The goal's exit, unless it has a waypoint, and always ends the level when it is walked into.
    pub fn exit_with_state(&self) -> Option<DeviceId> {
        let level = self.level;
        let exit = level.goal.as_ref()?.device?;
        let is_walked_into = |trigger: &Control| {
            trigger.device == exit && trigger.by.contains(&Activation::Touch) && !trigger.locked
        };
        let has_inputs = level.wires.iter().any(|wire| wire.to == exit);
        (has_inputs || level.goal_waypoints().is_empty() || !level.triggers.iter().any(is_walked_into))
            .then_some(exit)
    }

    /// The doors and breakables that any player can get out of the way in passing, and that therefore need no
    /// variable.
    fn trivial_obstacles(
        &self,
        queries: &BTreeSet<StateQuery>,
        is_armed: bool,
        optimism: Optimism,
    ) -> DeviceSet {
        let level = self.level;
        let mechanism = |device: DeviceId| &level.devices[device.index()].mechanism;
        let mut trivial = DeviceSet::new();
        for trigger in &level.triggers {
            // A breakable that bears a player for a while must be stood on, which is not done in passing.
            let device = &level.devices[trigger.device.index()];
            let needs_pressure = device.mechanism == Mechanism::Breakable && device.loaded.reference > 0.0;
            let by_hand = trigger.by.iter().any(|by| matches!(by, Activation::Use | Activation::Touch));
            let can_activate =
                (by_hand && !needs_pressure) || (is_armed && trigger.by.contains(&Activation::Shoot));
            if can_activate && trigger.team.is_none() && !trigger.locked && trigger.untagged.is_none() {
                trivial.insert(trigger.device);
            }
        }
        // Optimistically, a thrown prop or a player's weight breaks what would otherwise take a weapon.
        let is_optimistic = optimism == Optimism::Optimistic;
        let shots =
            level.waypoints.iter().flat_map(|it| &it.tags).filter(|tag| matches!(tag, Tag::SeeButton { .. }));
        for need in shots.flat_map(Tag::needs) {
            // Whoever can shoot a button can shoot what is before it.
            if let Need::Break { device } = *need
                && !level.links.iter().any(|link| link.needs.contains(need))
            {
                trivial.insert(device);
            }
        }
        for need in level.links.iter().flat_map(|link| &link.needs) {
            let may_be_smashed = |device: DeviceId| is_optimistic && !level.devices[device.index()].sheltered;
            if let Need::Break { device } = *need
                && (is_armed || may_be_smashed(device))
            {
                trivial.insert(device);
            }
            if let Need::Device { device, .. } = *need
                && may_be_smashed(device)
                && self.senders[device.index()].is_empty()
                && *mechanism(device) == Mechanism::Breakable
            {
                trivial.insert(device);
            }
        }

        for door in level.doors.iter().filter(|door| door.role.is_some_and(|role| role != DoorRole::Passage))
        {
            trivial.remove(&door.device);
        }
        for wire in &level.wires {
            if matches!(wire.input, DeviceInput::Lock | DeviceInput::Spawn | DeviceInput::Disable) {
                trivial.remove(&wire.to);
            }
        }
        // Using the slave of a double door uses its master.
        for wire in level.wires.iter().filter(|wire| wire.input == DeviceInput::Use) {
            if matches!(mechanism(wire.from), Mechanism::Door { style: DoorStyle::Slave, .. })
                && !trivial.contains(&wire.to)
            {
                trivial.remove(&wire.from);
            }
        }
        for (device, states) in queries {
            if !can_be_put_in(mechanism(*device), states) {
                trivial.remove(device);
            }
        }
        let queried = DeviceSet::from_iter(queries.iter().map(|(device, _)| *device));
        &trivial & &queried
    }

    /// The relevant devices that the outputs of `sources` can reach, including the relevant sources
    /// themselves.
    pub fn descendants(&self, sources: impl IntoIterator<Item = DeviceId>) -> DeviceSet {
        reachable(sources, &self.receivers, |device| self.relevant.contains(device))
    }

    /// The relevant timers that are not among some devices, but whose outputs reach one.
    pub fn timers_beside(&self, devices: &DeviceSet) -> Vec<DeviceId> {
        let mut found =
            reachable(devices.iter().copied(), &self.senders, |device| self.relevant.contains(device));
        found.retain(|it| {
            !devices.contains(it)
                && matches!(self.level.devices[it.index()].mechanism, Mechanism::Timer { .. })
        });
        found.into_iter().collect()
    }

    /// The members of `within` whose outputs can reach `device`, including the device itself.
    pub fn ancestors(&self, device: DeviceId, within: &DeviceSet) -> DeviceSet {
        reachable([device], &self.senders, |device| within.contains(device))
    }
}

/// The devices of the boxes that players may lift, if there is any use for that.
fn boxes_that_come_and_go(level: &Level) -> impl Iterator<Item = DeviceId> {
    let is_useful = level.links.iter().any(Link::takes_box)
        || level.triggers.iter().any(|trigger| trigger.by.contains(&Activation::Box));
    level
        .boxes
        .iter()
        .filter(move |loose| is_useful && loose.waypoint.is_some())
        .filter_map(|loose| loose.device)
}

/// Whether a player who can activate a device can always get it into one of `states`.
fn can_be_put_in(mechanism: &Mechanism, states: &[DeviceState]) -> bool {
    match mechanism {
        Mechanism::Breakable => states.contains(&DeviceState::Gone),
        Mechanism::Door { toggles, returns_after, .. } => {
            let can_close = *toggles || returns_after.is_some();
            states.contains(&DeviceState::Open)
                || states.contains(&DeviceState::OpenBack)
                || (can_close && states.contains(&DeviceState::Closed))
        }
        _ => false,
    }
}
