//! Teleports that outputs set off, and the triggers whose outputs always kill or teleport whoever touches them. To a
//! moving player, those are hazards and teleports like any other.

use std::collections::BTreeMap;

use glam::Vec3;
use waysmith_entity_io::{EntityIo, TracedControl};
use waysmith_level::{Activation, ControlEffect, DeviceId, DeviceInput, Mechanism};
use waysmith_map::{Bounds, Contents};
use waysmith_physics::{Collider, Shapes, Teleport, TriggerEffects};

use super::MapWorld;

/// In seconds. With a longer delay, a player has time for too much else.
pub const LONGEST_WIRED_DELAY: f32 = 3.0;
/// No player is taken to be faster, in units a second.
const TOP_SPEED: f32 = 500.0;
const DEADLY_RATE: f32 = 1e5;

/// By the index of the trigger's entity.
pub fn find(shapes: Shapes, io: &EntityIo) -> BTreeMap<usize, TriggerEffects> {
    let mut found = BTreeMap::new();
    for trigger in io.triggers.iter().filter(|trigger| trigger.by.contains(&Activation::Touch)) {
        let entity = &shapes.map.entities[trigger.label.entity as usize];
        if !matches!(io.devices[trigger.device.index()].mechanism, Mechanism::Trigger { .. })
            || entity.brush_model().is_none()
        {
            continue;
        }
        // After it has fired, such a trigger lets players pass for a while.
        if matches!(io.devices[trigger.device.index()].mechanism, Mechanism::Trigger { deaf_for, .. } if deaf_for > 0.0)
        {
            continue;
        }
        for effect in trigger.effects.iter().filter(|effect| is_sure(effect)) {
            let device = &io.devices[effect.device.index()];
            let receiver = &shapes.map.entities[device.label.entity as usize];
            let effects = match device.mechanism {
                Mechanism::Harm { deadly: true, .. } => {
                    TriggerEffects { damage_rate: DEADLY_RATE, ..TriggerEffects::default() }
                }
                Mechanism::Teleport if !trigger.once && !effect.once && receiver.brush_model().is_none() => {
                    TriggerEffects {
                        teleport: Some(Teleport::To(receiver.origin())),
                        ..TriggerEffects::default()
                    }
                }
                _ => continue,
            };
            let bounds = Bounds::of_solids(&shapes.solids(entity, entity.placement()));
            if effect.delay == 0.0 || !has_control_near(shapes, io, trigger, bounds, effect.delay * TOP_SPEED)
            {
                found.insert(trigger.label.entity as usize, effects);
                break;
            }
        }
    }
    found
}

fn is_sure(effect: &ControlEffect) -> bool {
    effect.input == DeviceInput::Trigger
        && !effect.conditional
        && !effect.on_leaving
        && effect.delay <= LONGEST_WIRED_DELAY
}

/// Whether a player could get to an exit, a button or another trigger before the delay is over.
fn has_control_near(shapes: Shapes, io: &EntityIo, own: &TracedControl, bounds: Bounds, reach: f32) -> bool {
    let near = bounds.grown(Vec3::splat(reach + crate::USE_REACH));
    io.buttons.iter().chain(&io.triggers).filter(|other| other.device != own.device).any(|other| {
        let entity = &shapes.map.entities[other.label.entity as usize];
        near.touches(&Bounds::of_solids(&shapes.solids(entity, entity.placement())))
    })
}

impl MapWorld<'_> {
    /// What a trigger or a beam does to players, by itself or through its outputs.
    pub fn trigger_effects(&self, entity: usize) -> Option<TriggerEffects> {
        let wired = self.layout.wired_effects.get(&entity).copied();
        wired.or_else(|| TriggerEffects::of(&self.names, &self.shapes.map.entities[entity]))
    }

    /// Where a teleport device puts a player whose feet are at a position. `None` if it leaves that player alone.
    pub fn destination(&self, teleport: DeviceId, feet: Vec3) -> Option<Vec3> {
        let entity = self.entity(&self.entity_io.devices[teleport.index()].label);
        if entity.brush_model().is_none() {
            return Some(entity.origin());
        }
        let solids = self.shapes.solids(entity, entity.placement());
        let volume = Collider::new(
            solids.into_iter().map(|solid| waysmith_map::Solid { contents: Contents::SOLID, ..solid }),
        );
        if !volume
            .sweep(self.shapes.profile.body.hull(false), feet, Vec3::ZERO, Contents::SOLID)
            .started_solid
        {
            return None;
        }
        Some(match TriggerEffects::of(&self.names, entity)?.teleport? {
            Teleport::To(position) => position,
            Teleport::By(offset) => feet + offset,
        })
    }
}
