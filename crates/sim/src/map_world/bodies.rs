//! The entities that have a shape, wherever the wiring may put them.

use waysmith_game::{ClassFamily, EntityClass};
use waysmith_level::{DeviceId, DeviceState};
use waysmith_map::{Entity, Placement, Solid};
use waysmith_physics::{Appearance, TriggerEffects};

use super::{MapWorld, boxes};

/// An entity with a shape.
pub struct EntityBody {
    /// Its index in the map.
    pub entity: usize,
    /// What it is to a player.
    pub substance: Solidity,
    /// In its own space, at its own scale.
    pub solids: Vec<Solid>,
    /// The first whose conditions hold counts. With none, it is not there.
    pub poses: Vec<BodyPose>,
}

/// What a body is to a player.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Solidity {
    /// It is in the way, or holds water.
    Obstacle,
    /// It lies about, and is pushed aside.
    Loose,
    /// It notices or moves whoever enters it.
    Trigger,
    /// It hurts.
    Hazard,
}

/// One place of a body.
pub struct BodyPose {
    /// Where.
    pub placement: Placement,
    /// Each of these devices is in one of its states.
    pub when: Vec<(DeviceId, Vec<DeviceState>)>,
}

impl MapWorld<'_> {
    /// In the order of the map.
    pub fn bodies(&self) -> Vec<EntityBody> {
        let body = |(index, entity): (usize, &Entity)| {
            let substance = self.substance(index, entity)?;
            let poses = self.arrangement.appearances_of(index, entity).into_iter().map(|it| self.pose(it));
            let solids = self.shapes.solids(entity, Placement::IDENTITY);
            Some(EntityBody { entity: index, substance, solids, poses: poses.collect() })
        };
        self.shapes.map.entities.iter().enumerate().filter_map(body).collect()
    }

    fn substance(&self, index: usize, entity: &Entity) -> Option<Solidity> {
        let is_wired = self.wiring.device_of(index).is_some() && entity.brush_model().is_some();
        let is_hazard =
            || TriggerEffects::of(&self.names, entity).is_some_and(|effects| effects.damage_rate > 0.0);
        if self.shapes.is_obstacle(entity) {
            Some(Solidity::Obstacle)
        } else if boxes::is_loose(self.shapes, entity) {
            Some(Solidity::Loose)
        } else if EntityClass::of(entity).family == ClassFamily::Trigger || is_wired {
            Some(if is_hazard() { Solidity::Hazard } else { Solidity::Trigger })
        } else {
            None
        }
    }

    fn pose(&self, Appearance { placement, when }: Appearance) -> BodyPose {
        let when = when.into_iter().flatten().filter_map(|(dynamic, states)| {
            let (device, _) = self.dynamics.devices[usize::from(dynamic)].as_ref()?;
            Some((*device, self.dynamics.device_states(dynamic, states)))
        });
        BodyPose { placement, when: when.collect() }
    }
}
