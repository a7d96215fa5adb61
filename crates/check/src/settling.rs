//! The lines of `MAP.toml` that would settle an unknown verdict.

use glam::Vec3;
use waysmith_entity_io::connections;
use waysmith_level::{Claim, EntityRef, Place, UnmodelledEntity, UnmodelledReason};

use crate::context::CheckContext;
use crate::finding::Finding;

/// An entity's name if that finds it alone, and otherwise its position.
pub fn place_of(context: &CheckContext, label: &EntityRef) -> Place {
    let is_plain = label.name.chars().all(|letter| letter.is_ascii_graphic() && letter != '*');
    match label.name.parse() {
        Ok(name @ Place::Name(_)) if is_plain && context.map_world.names().all(&label.name).len() == 1 => {
            name
        }
        _ => Place::Position(label.position),
    }
}

/// The claim that an unmodelled part of the entity I/O does its work, for players who wait at a place.
pub fn output_of(context: &CheckContext, unknown: &UnmodelledEntity, at: Vec3) -> Option<Claim> {
    let label = &context.level.devices[unknown.device.index()].label;
    let own = Vec::from_iter(connections(context.map_world.entity(label)).map(|(output, ..)| output));
    let mut wires = context.level.wires.iter().filter(|wire| wire.from == unknown.device);
    let output = wires.find_map(|wire| own.iter().find(|output| **output == wire.output)).or(own.first())?;
    let is_about_outputs = matches!(unknown.cause, UnmodelledReason::Class | UnmodelledReason::Combat);
    is_about_outputs.then(|| Claim::Fires {
        entity: place_of(context, label),
        output: (*output).into(),
        at: Some(Place::Position(at)),
    })
}

/// The line of `MAP.toml` that makes an entity the goal.
pub fn goal_line(context: &CheckContext, label: &EntityRef) -> String {
    format!("goal = {}", place_of(context, label).to_toml())
}

pub fn passage(from: Vec3, to: Vec3) -> Claim {
    Claim::Passage { from: Place::Position(from), to: Place::Position(to) }
}

impl Finding {
    pub(crate) fn settled_by(self, claim: &Claim) -> Self {
        Self { settled_by: Some(claim.to_toml()), ..self }
    }

    /// For something that may stop players. Without an entity, it is a prop or an instance at the finding's position.
    pub(crate) fn settled_if_harmless(self, context: &CheckContext, label: Option<&EntityRef>) -> Self {
        let place = label.map_or(Place::Position(self.position), |label| place_of(context, label));
        self.settled_by(&Claim::DoesNotBlock(place))
    }

    /// Notes that the doubt is about a random pick, if it is, so that each of its outcomes is checked.
    pub(crate) fn noting_pick(self, context: &CheckContext, unknown: &UnmodelledEntity) -> Self {
        let is_pick = unknown.cause == UnmodelledReason::Random && unknown.detail.starts_with("pickrandom");
        let random_pick = is_pick.then(|| context.level.devices[unknown.device.index()].label.clone());
        Self { random_pick: self.random_pick.or(random_pick), ..self }
    }
}
