//! The entities that have a shape, wherever the wiring may put them.

use waysmith_level::{DeviceId, State};
use waysmith_map::{Entity, Placement, Solid};
use waysmith_physics::{Appearance, Effects};

use super::{Playfield, boxes};

/// An entity with a shape.
pub struct Body {
    /// Its index in the map.
    pub entity: usize,
    /// What it is to a player.
    pub substance: Substance,
    /// In its own space, at its own scale.
    pub solids: Vec<Solid>,
    /// The first whose conditions hold counts. With none, it is not there.
    pub poses: Vec<Pose>,
}

/// What a body is to a player.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Substance {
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
pub struct Pose {
    /// Where.
    pub placement: Placement,
    /// Each of these devices is in one of its states.
    pub when: Vec<(DeviceId, Vec<State>)>,
}

impl Playfield<'_> {
    /// In the order of the map.
    pub fn bodies(&self) -> Vec<Body> {
        let body = |(index, entity): (usize, &Entity)| {
            let substance = self.substance(index, entity)?;
            let poses = self.arrangement.appearances_of(index, entity).into_iter().map(|it| self.pose(it));
            let solids = self.shapes.solids(entity, Placement::IDENTITY);
            Some(Body { entity: index, substance, solids, poses: poses.collect() })
        };
        self.shapes.map.entities.iter().enumerate().filter_map(body).collect()
    }

    fn substance(&self, index: usize, entity: &Entity) -> Option<Substance> {
        let is_wired = self.wiring.device_of(index).is_some() && entity.brush_model().is_some();
        let is_hazard = || Effects::of(&self.names, entity).is_some_and(|effects| effects.damage_rate > 0.0);
        if self.shapes.is_obstacle(entity) {
            Some(Substance::Obstacle)
        } else if boxes::is_loose(self.shapes, entity) {
            Some(Substance::Loose)
        } else if entity.class().starts_with("trigger_") || is_wired {
            Some(if is_hazard() { Substance::Hazard } else { Substance::Trigger })
        } else {
            None
        }
    }

    fn pose(&self, Appearance { placement, when }: Appearance) -> Pose {
        let when = when.into_iter().flatten().filter_map(|(gate, states)| {
            let (device, _) = self.gates.devices[usize::from(gate)].as_ref()?;
            Some((*device, self.gates.device_states(gate, states)))
        });
        Pose { placement, when: when.collect() }
    }
}
