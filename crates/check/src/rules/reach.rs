//! Pickups, objectives and buttons that players do not get to.

use waysmith_game::{ClassTrait, EntityClass};
use waysmith_level::{EntityRef, WaypointId};

use crate::Rule;
use crate::blockage::Blockage;
use crate::case::Case;
use crate::causes::Causes;
use crate::things::{Kind, Thing};
use crate::words::entity;

pub fn things(case: &Case, things: &[Thing], kind: Kind, causes: &mut Causes) {
    let rule = match kind {
        Kind::Objective => Rule::ObjectiveUnreachable,
        Kind::Button => Rule::ButtonUnreachable,
        Kind::Pickup => Rule::PickupUnreachable,
    };
    for Thing { label, waypoints, .. } in things.iter().filter(|thing| thing.kind == kind) {
        let blocking =
            |thing: &EntityRef, ends: &[WaypointId]| Blockage::of_thing(case, &case.attained, thing, ends);
        let Some(blockage) = (!causes.names(label)).then(|| blocking(label, waypoints)).flatten() else {
            continue;
        };
        let mut blockage = blockage.traced(blocking);
        if causes.explains(&blockage.cause, Some(label)) {
            continue;
        }
        let is_pulled = || {
            let is_loose = kind == Kind::Pickup
                && !EntityClass::named(&label.class).has_trait(ClassTrait::Charger)
                && case.map.entities[label.entity as usize].brush_model().is_none();
            is_loose
                && case.level.players.gravity_gun
                && case.survey.is_in_sight([blockage.position, label.position - glam::Vec3::Z * 48.0])
        };
        blockage.doubt = blockage
            .doubt
            .clone()
            .or_else(|| case.limits().anywhere())
            .or_else(|| is_pulled().then(|| "the gravity gun may pull it".into()));
        blockage.entities.insert(0, label.clone());
        blockage.notes.insert(0, format!("players get as far as {}", crate::words::place(blockage.position)));
        blockage.position = label.position;
        causes.add(
            Some(blockage.cause.clone()),
            blockage.finding(rule, &format!("{} is out of reach", entity(label))),
        );
    }
}
