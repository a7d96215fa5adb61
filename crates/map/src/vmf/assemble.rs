//! Turns the entities of a `.vmf` into a map, by the compiler's rule for each class.

use glam::Vec3;

use super::document::VmfEntity;
use super::leak;
use super::materials::DETAIL;
use crate::compiler::{self, BrushRule, EntityRule, WORLDSPAWN};
use crate::{Contents, Entity, Map, MapProblem, Prop, Solid};

pub fn map(entities: Vec<VmfEntity>) -> Result<Map, MapProblem> {
    let mut map = Map { models: vec![Vec::new()], is_from_vmf: true, ..Map::default() };
    let mut sealing_brushes = Vec::new();
    // The entities that must not be reachable from the void.
    let mut occupants = Vec::new();
    for VmfEntity { mut entity, connections, mut solids, terrain } in entities {
        let (brush_rule, entity_rule) = compiler::rules_for(entity.class());
        map.terrain.extend(terrain);
        if brush_rule == BrushRule::Structural {
            sealing_brushes
                .extend(solids.iter().map(|(solid, _)| solid).filter(|solid| seals(solid)).cloned());
        }
        if matches!(brush_rule, BrushRule::Structural | BrushRule::Detail) {
            for (solid, site) in solids.drain(..).filter(|(solid, _)| solid.contents != Contents::EMPTY) {
                map.models[0].push(solid);
                map.world_brush_sites.push(site);
            }
        }

        let is_world = entity.class() == WORLDSPAWN;
        let is_removed = match entity_rule {
            // Each instance has a worldspawn of its own.
            EntityRule::Kept => is_world && !map.entities.is_empty(),
            EntityRule::KeptIfNamed => entity.text("targetname").is_empty(),
            EntityRule::Removed => true,
            EntityRule::RemovedLate | EntityRule::StaticProp => false,
        };
        if is_removed {
            continue;
        }
        if !is_world && entity.origin() != Vec3::ZERO {
            occupants.push(entity.clone());
        }

        if entity_rule == EntityRule::StaticProp {
            add_static_prop(&mut map, entity);
        } else if entity_rule != EntityRule::RemovedLate {
            if brush_rule == BrushRule::Model && !solids.is_empty() {
                entity = entity.replacing("model", format!("*{}", map.models.len()));
                map.models.push(solids.into_iter().map(|(solid, _)| solid).collect());
            }
            for (output, value) in connections {
                entity = entity.with(&output, value);
            }
            map.entities.push(entity);
        }
    }
    map.leak = leak::find(&sealing_brushes, &occupants)?;
    Ok(map)
}

fn seals(solid: &Solid) -> bool {
    solid.contents.intersects(Contents::SOLID) && !solid.contents.intersects(DETAIL)
}

fn add_static_prop(map: &mut Map, mut entity: Entity) {
    if let Some(model) = entity.get("model") {
        map.static_models.insert(model.into(), entity.origin());
    }
    if let Some(scale) = entity.get("uniformscale").map(str::to_owned) {
        entity = entity.with("modelscale", scale);
    }
    map.props.extend(Prop::of_entity(&entity, None));
}
