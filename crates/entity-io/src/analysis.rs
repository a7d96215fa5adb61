//! The whole analysis of one map's entity I/O.

use std::collections::{BTreeMap, BTreeSet};

use waysmith_game::MapEnding;
use waysmith_map::{Bounds, Entity, Map, NameIndex};

use crate::aliases::Aliases;
use crate::changes::Changes;
use crate::context::IoContext;
use crate::device::{Activation, Device, DeviceId, DeviceMemory, DeviceState, Mechanism, Wire};
use crate::effects::{TracedControl, Tracer};
use crate::event_queue::IoState;
use crate::filters::PlayerFilter;
use crate::limit::IoLimitExceeded;
use crate::reachability;
use crate::read::{self, MoverPose, RelevantIo, SideEffect};
use crate::toughness::toughening_entity;
use crate::unmodelled::UnmodelledEntity;

/// The part of a map's entity I/O that can affect a route.
#[derive(Default)]
pub struct EntityIo {
    /// In the order of their entities.
    pub devices: Vec<Device>,
    /// In the order in which the game queues them.
    pub wires: Vec<Wire>,
    /// In the order of their devices.
    pub unknowns: Vec<UnmodelledEntity>,
    /// What sets each of the `unknowns` off, besides the controls that list it.
    pub prompts: Vec<Prompts>,
    /// The index of an entity whose outputs let players take more damage than usual.
    pub toughens_players: Option<usize>,
    /// Every button, even one that does nothing.
    pub buttons: Vec<TracedControl>,
    /// Everything else that a player activates to some effect.
    pub triggers: Vec<TracedControl>,
    /// Indexed like `devices`.
    pub facts: Vec<DeviceFacts>,
    pub changes: Changes,
    by_entity: BTreeMap<usize, DeviceId>,
    aliases: Aliases,
}

/// What sets something unmodelled off without a player.
#[derive(Clone, Default)]
pub struct Prompts {
    /// It acts by itself, or the map's start-up events lead to it.
    pub by_map: bool,
    /// The unknowns that lead to it, directly or not, as indices into [`EntityIo::unknowns`].
    pub by_unknowns: Vec<u32>,
}

/// What is known of a device beyond what the level file keeps.
pub struct DeviceFacts {
    /// Where it stands in each state, if it moves.
    pub poses: Vec<MoverPose>,
    /// How players activate it.
    pub activations: Vec<Activation>,
    /// If they must stand on it to use or touch it: where their feet must be, in its own space.
    pub foothold: Option<Bounds>,
    /// Its memory once the start-up events have run.
    pub at_start: DeviceMemory,
    pub may_be_unlocked: bool,
    /// Every change of state that may happen, as the states before and after.
    pub changes: Vec<(DeviceState, DeviceState)>,
    /// What it may do besides sending inputs, if it stands for something unmodelled.
    pub side_effect: Option<SideEffect>,
    /// Set if it stands for an input that ends the map.
    pub ending: Option<MapEnding>,
}

impl EntityIo {
    /// Reads the entity I/O, runs its start-up events, and works out what may follow.
    pub fn of(map: &Map, context: &IoContext) -> Result<Self, IoLimitExceeded> {
        let RelevantIo { mut devices, wires, nodes } = read::relevant_io(map, context)?;
        let player_inputs: Vec<_> = nodes.iter().map(|node| node.player_inputs.clone()).collect();
        let started = IoState::start(&devices, &wires);
        let reachability = reachability::explore(&started, &player_inputs)?;
        let at_start = started.memories().to_vec();

        let names = NameIndex::new(&map.entities);
        let changes = Changes::of(&map.entities, &names);
        let mut io = Self {
            aliases: Aliases::of(&map.entities, changes.clone(), context.profile),
            changes,
            toughens_players: toughening_entity(&map.entities, &names, context.profile),
            ..Self::default()
        };
        let mut tracer = Tracer::new(&devices, &reachability);
        for (id, node) in (0..).map(DeviceId).zip(&nodes) {
            if let Some(unmodelled) = &node.unmodelled {
                io.unknowns.push(UnmodelledEntity {
                    device: id,
                    cause: unmodelled.reason,
                    detail: unmodelled.text.clone(),
                    affects: tracer.affected_by(id)?,
                });
            } else if node.ending.is_none() {
                io.by_entity.entry(devices[id.index()].label.entity as usize).or_insert(id);
            }
        }
        io.prompts = tracer.prompts(&started, &io.unknowns)?;
        // One that only sets some logic has no effects of its own, but changes those of others.
        let senders =
            BTreeSet::from_iter(wires.iter().filter(|wire| wire.from != wire.to).map(|wire| wire.from));
        for (id, inputs) in (0..).map(DeviceId).zip(&player_inputs) {
            let control = tracer.control(id, inputs, &at_start[id.index()], &io.unknowns)?;
            if matches!(devices[id.index()].mechanism, Mechanism::Button { .. }) {
                io.buttons.push(control);
            } else if !control.effects.is_empty()
                || (!control.by.is_empty() && senders.contains(&id))
                || control.label.sets_gravity()
            {
                io.triggers.push(control);
            }
        }
        for (index, (node, possible)) in nodes.into_iter().zip(reachability.devices).enumerate() {
            devices[index].start = at_start[index].state;
            devices[index].states = possible.states();
            io.facts.push(DeviceFacts {
                poses: node.poses,
                activations: node.player_inputs.activations(),
                foothold: node.player_inputs.foothold,
                at_start: at_start[index],
                may_be_unlocked: possible.memories.iter().any(|memory| !memory.locked && !memory.held),
                changes: Vec::from_iter(possible.changes),
                side_effect: node.unmodelled.and_then(|unmodelled| unmodelled.side_effect),
                ending: node.ending,
            });
        }
        Ok(Self { devices, wires, ..io })
    }

    /// The players that activate a trigger under some name. Its device is off while they have another.
    pub fn players_admitted(&self, names: &NameIndex, trigger: &Entity) -> PlayerFilter {
        self.aliases.of_trigger(names, trigger).players
    }

    /// The device of the entity with this index, if it has one.
    pub fn device_of(&self, entity: usize) -> Option<DeviceId> {
        self.by_entity.get(&entity).copied()
    }
}
