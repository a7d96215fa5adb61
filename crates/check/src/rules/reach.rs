//! Pickups, objectives and buttons that players do not get to.

use waysmith_game::{ClassTrait, EntityClass};
use waysmith_level::{EntityRef, WaypointId, coordinates};

use crate::Rule;
use crate::blockage::Blockage;
use crate::causes::Causes;
use crate::context::CheckContext;
use crate::destinations::{Destination, DestinationKind};
use crate::doubts;
use crate::wording::entity;

pub fn unreachable(
    context: &CheckContext,
    destinations: &[Destination],
    kind: DestinationKind,
    causes: &mut Causes,
) {
    let rule = match kind {
        DestinationKind::Objective => Rule::ObjectiveUnreachable,
        DestinationKind::Button => Rule::ButtonUnreachable,
        DestinationKind::Pickup => Rule::PickupUnreachable,
    };
    for Destination { label, waypoints, .. } in
        destinations.iter().filter(|destination| destination.kind == kind)
    {
        let blocking = |destination: &EntityRef, ends: &[WaypointId]| {
            Blockage::of_entity(context, &context.reachable, destination, ends)
        };
        if causes.involves(label) {
            continue;
        }
        let Some(blockage) = blocking(label, waypoints) else { continue };
        let mut blockage = blockage.root_cause(blocking);
        if causes.explains(&blockage.cause, Some(label)) {
            continue;
        }
        let is_pulled = || {
            let is_loose = kind == DestinationKind::Pickup
                && !EntityClass::named(&label.class).has_trait(ClassTrait::Charger)
                && context.map.entities[label.entity as usize].brush_model().is_none();
            is_loose
                && context.level.players.gravity_gun
                && context.survey.is_in_sight([blockage.position, label.position - glam::Vec3::Z * 48.0])
        };
        blockage.doubt = blockage
            .doubt
            .clone()
            .or_else(|| doubts::anywhere(context))
            .or_else(|| is_pulled().then(|| "the gravity gun may pull it".into()));
        blockage.entities.insert(0, label.clone());
        blockage.notes.insert(0, format!("players get as far as {}", coordinates(blockage.position)));
        blockage.position = label.position;
        causes.add(
            Some(blockage.cause.clone()),
            blockage.finding(rule, &format!("{} is out of reach", entity(label))),
        );
    }
}
