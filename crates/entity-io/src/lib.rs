//! What a map's buttons, triggers and doors really do.
//!
//! `read` turns entities and their outputs into devices and wires. `step` is the one statement of
//! what a device does with an input. [`Machine`] plays that in time, as the game's event queue does,
//! and `reach` applies it to everything that could ever happen, which tells the states that each
//! device may get into. `effects` follows one control through the result.

mod device;
mod effects;
mod machine;
mod occupancy;
mod reach;
mod read;
mod step;

use std::collections::BTreeMap;

pub use device::{
    Activation, ControlEffect, Device, DeviceId, DeviceInput, DeviceMemory, DeviceState, EntityRef,
    Mechanism, SourceLocation, UnmodelledEntity, UnmodelledReason, Wire,
};
pub use effects::TracedControl;
pub use machine::{DeviceSnapshot, IoState, START_UP_SECONDS};
use miette::Diagnostic;
pub use occupancy::TriggerCrossing;
pub use read::{
    IoFault, MoverPose, PlayerFilter, admission, destroys_boxes, disposes_of_players, flaws, is_known_class,
    label, provenance, receivers_of,
};
pub use step::Activator;
use thiserror::Error;
use waysmith_map::{Bounds, Entity, Map};

/// What the wiring needs to know and cannot tell from the entities alone.
pub struct IoContext<'a> {
    /// The box round an entity's model, in the model's own space.
    pub model_bounds: &'a dyn Fn(&Entity) -> Bounds,
    /// Whether players pick up entities of a class.
    pub is_item: &'a dyn Fn(&str) -> bool,
}

/// A map's wiring, as far as it can change the way through.
#[derive(Default)]
pub struct EntityIo {
    /// In the order of their entities.
    pub devices: Vec<Device>,
    /// In the order in which they are queued.
    pub wires: Vec<Wire>,
    /// What is not modelled.
    pub unknowns: Vec<UnmodelledEntity>,
    /// Every button.
    pub buttons: Vec<TracedControl>,
    /// All else that a player sets off to some effect.
    pub triggers: Vec<TracedControl>,
    /// More about each device.
    pub facts: Vec<DeviceFacts>,
    by_entity: BTreeMap<usize, DeviceId>,
}

/// What is known of a device beyond what the level file keeps.
pub struct DeviceFacts {
    /// Where it stands in each state, if it moves.
    pub poses: Vec<MoverPose>,
    /// How players set it off.
    pub by: Vec<Activation>,
    /// What it holds once the start-up events have run.
    pub at_start: DeviceMemory,
    /// Whether it is ever unlocked.
    pub may_be_unlocked: bool,
    /// Every change of state that may happen.
    pub changes: Vec<(DeviceState, DeviceState)>,
}

/// Why the wiring was not followed.
#[derive(Debug, Error, Diagnostic)]
#[error("the wiring has more than {limit} {what}")]
#[diagnostic(help("that is far beyond what the game can run; look for a wildcard that matches too much"))]
pub struct IoLimitExceeded {
    what: &'static str,
    limit: usize,
}

impl IoLimitExceeded {
    fn check(what: &'static str, count: usize, limit: usize) -> Result<(), Self> {
        if count > limit { Err(Self { what, limit }) } else { Ok(()) }
    }
}

impl EntityIo {
    /// Reads the wiring, plays its start-up events, and works out what may follow.
    pub fn of(map: &Map, context: &IoContext) -> Result<Self, IoLimitExceeded> {
        let read::Circuit { mut devices, wires, notes } = read::circuit(map, context)?;
        let offers: Vec<_> = notes.iter().map(|note| note.offer.clone()).collect();
        let machine = IoState::start(&devices, &wires);
        let reach = reach::explore(&machine, &offers)?;
        let at_start = machine.memories().to_vec();

        let mut wiring = Self::default();
        let mut tracer = effects::Tracer::new(&devices, &reach);
        for (id, note) in (0..).map(DeviceId).zip(&notes) {
            if let Some((cause, detail)) = note.unknown.clone() {
                wiring.unknowns.push(UnmodelledEntity {
                    device: id,
                    cause,
                    detail,
                    affects: tracer.affected_by(id)?,
                });
            } else {
                wiring.by_entity.entry(devices[id.index()].label.entity as usize).or_insert(id);
            }
        }
        for (id, offer) in (0..).map(DeviceId).zip(&offers) {
            let control = tracer.control(id, offer, &at_start[id.index()], &wiring.unknowns)?;
            if matches!(devices[id.index()].mechanism, Mechanism::Button { .. }) {
                wiring.buttons.push(control);
            } else if !control.effects.is_empty() || !control.unknowns.is_empty() {
                wiring.triggers.push(control);
            }
        }
        for (((device, note), at_start), possible) in
            devices.iter_mut().zip(notes).zip(at_start).zip(reach.devices)
        {
            (device.start, device.states) = (at_start.state, possible.states());
            let may_be_unlocked = possible.memories.iter().any(|memory| !memory.locked);
            let changes = Vec::from_iter(possible.changes);
            wiring.facts.push(DeviceFacts {
                poses: note.poses,
                by: note.offer.means(),
                at_start,
                may_be_unlocked,
                changes,
            });
        }
        Ok(Self { devices, wires, ..wiring })
    }

    /// The device of the entity with this index, if it has one.
    pub fn device_of(&self, entity: usize) -> Option<DeviceId> {
        self.by_entity.get(&entity).copied()
    }
}
