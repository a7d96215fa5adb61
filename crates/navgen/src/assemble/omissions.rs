//! What a level lacks: the entities that got no waypoint, and the parts of the map that could not be read.

use std::collections::BTreeSet;

use glam::Vec3;
use waysmith_level::{LeakReport, MissingInstance, Omissions, Tag, UnplacedEntity};
use waysmith_map::Entity;
use waysmith_physics::props_without_model;
use waysmith_sim::unplaced;

use super::numbered::NumberedGraph;
use crate::anchors::AnchorKind;
use crate::input::GenerateInput;

pub fn list(input: GenerateInput, numbered: &NumberedGraph) -> Omissions {
    let props = props_without_model(input.map, input.models);

    let unreached = unreached_entities(numbered);
    let unreached_with = |is_wanted: fn(&Tag) -> bool| {
        Vec::from_iter(
            unreached.iter().filter(|(tag, _)| is_wanted(tag)).map(|(_, entity)| (*entity).clone()),
        )
    };
    let mut unusable_spawns = numbered.anchors.unusable_spawns.clone();
    unusable_spawns.extend(unreached_with(|tag| matches!(tag, Tag::Spawn { .. })));

    // Adding 0 turns −0 into 0.
    let rounded = |point: Vec3| point.clamp_length_max(1e6).round() + 0.0;
    let missing_instance = |instance: &Entity| MissingInstance {
        file: instance.text("file").into(),
        entity: unplaced(instance),
    };
    Omissions {
        props_without_model: props.len(),
        missing_models: Vec::from_iter(BTreeSet::from_iter(props.into_iter().map(|prop| prop.model))),
        unread_prop_version: input.map.unread_prop_version,
        unusable_spawns,
        unreached_pickups: unreached_with(|tag| tag.pickup_class().is_some()),
        unreached_objectives: unreached_with(|tag| matches!(tag, Tag::Objective { .. })),
        unmatched_areas: Vec::new(),
        leak: input.map.leak.as_ref().map(|leak| LeakReport {
            entity: unplaced(&leak.entity),
            way: leak.way.iter().copied().map(rounded).collect(),
            outside: numbered.survey.first_outside.map(rounded),
        }),
        missing_instances: input.map.missing_instances.iter().map(missing_instance).collect(),
    }
}

/// The entities that got no anchor, and then those whose anchor got no waypoint.
fn unreached_entities<'a>(numbered: &'a NumberedGraph) -> Vec<(&'a Tag, &'a UnplacedEntity)> {
    let mut unreached = Vec::from_iter(numbered.anchors.unreached.iter().map(|(tag, entity)| (tag, entity)));
    let mut reached = Vec::new();
    for (anchor, waypoint) in numbered.anchors_with_waypoints() {
        if let AnchorKind::Entity { tag, entity } = &anchor.kind {
            let list = if waypoint.is_some() { &mut reached } else { &mut unreached };
            list.push((tag, entity));
        }
    }
    // An edit may have opened a route to an entity, which then has a second anchor.
    unreached.retain(|entity| !reached.contains(entity));
    unreached
}
