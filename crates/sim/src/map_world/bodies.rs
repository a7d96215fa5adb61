//! The entities that have a shape, in each place where they can be. Pictures of a map are drawn from these.

use waysmith_game::{ClassFamily, EntityClass};
use waysmith_level::{DeviceId, DeviceState};
use waysmith_map::{Entity, Placement, Solid};
use waysmith_physics::Appearance;

use super::{MapWorld, objects};

/// An entity with a shape.
pub struct EntityBody {
    /// Its index in the map.
    pub entity: usize,
    pub solidity: Solidity,
    /// Its solids in its own space, at its own scale.
    pub solids: Vec<Solid>,
    /// The body is in the first of these whose conditions hold. If none holds, it is not there.
    pub poses: Vec<BodyPose>,
}

/// What a body is to a player.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Solidity {
    /// It is in the way, or holds water.
    Obstacle,
    /// It is a physics object, which players push aside.
    Loose,
    /// It notices or moves whoever enters it.
    Trigger,
    /// It hurts.
    Hazard,
}

/// One place of a body.
pub struct BodyPose {
    pub placement: Placement,
    /// The pose applies when each of these devices is in one of the listed states.
    pub when: Vec<(DeviceId, Vec<DeviceState>)>,
}

impl MapWorld<'_> {
    /// The entities with a shape, in the order of the map file.
    pub fn bodies(&self) -> Vec<EntityBody> {
        let body = |(index, entity): (usize, &Entity)| {
            let substance = self.solidity(index, entity)?;
            let poses = self.appearances(index).into_iter().map(|it| self.pose(it));
            let solids = self.shapes.solids(entity, Placement::IDENTITY);
            Some(EntityBody { entity: index, solidity: substance, solids, poses: poses.collect() })
        };
        self.shapes.map.entities.iter().enumerate().filter_map(body).collect()
    }

    fn solidity(&self, index: usize, entity: &Entity) -> Option<Solidity> {
        let is_brush_device = self.entity_io.device_of(index).is_some() && entity.brush_model().is_some();
        let is_hazard = || self.trigger_effects(index).is_some_and(|effects| effects.damage_rate > 0.0);
        if self.shapes.is_obstacle(entity) {
            Some(Solidity::Obstacle)
        } else if objects::is_loose(self.shapes, entity) {
            Some(Solidity::Loose)
        } else if EntityClass::of(entity).family == ClassFamily::Trigger || is_brush_device {
            Some(if is_hazard() { Solidity::Hazard } else { Solidity::Trigger })
        } else {
            None
        }
    }

    fn pose(&self, Appearance { placement, when }: Appearance) -> BodyPose {
        let when = when.into_iter().flatten().filter_map(|(dynamic, states)| {
            Some((self.devices.device_of(dynamic)?, self.device_states(dynamic, states)))
        });
        BodyPose { placement, when: when.collect() }
    }
}
