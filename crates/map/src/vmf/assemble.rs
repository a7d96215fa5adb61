//! From entities with their brushes to a map: some are kept, and the compiler uses up the others.

use glam::Vec3;

use super::document::Object;
use super::leak;
use super::materials::DETAIL;
use crate::{Contents, Map, Problem, Prop};

/// Classes that leave no entity behind, though they show where the inside of the map is.
const USED_UP_LATE: [&str; 6] =
    ["prop_static", "static_prop", "prop_detail", "prop_detail_sprite", "detail_prop", "info_lighting"];
/// Those that are gone before the compiler looks for leaks.
const USED_UP_AT_ONCE: [&str; 9] = [
    "func_detail",
    "func_instance",
    "func_instance_parms",
    "func_instance_io_proxy",
    "func_viscluster",
    "env_cubemap",
    "info_overlay",
    "info_overlay_transition",
    "info_no_dynamic_shadow",
];

pub fn map(objects: Vec<Object>) -> Result<Map, Problem> {
    let mut map = Map { models: vec![Vec::new()], is_from_source: true, ..Map::default() };
    let (mut seal, mut occupants) = (Vec::new(), Vec::new());
    for object in objects {
        let is_worldly = object.is_worldly();
        let Object { mut entity, connections, mut solids, terrain } = object;
        let class = entity.class().to_owned();
        let class = class.as_str();
        if ["worldspawn", "func_ladder"].contains(&class) {
            let seals =
                |contents: Contents| contents.intersects(Contents::SOLID) && !contents.intersects(DETAIL);
            seal.extend(solids.iter().filter(|solid| seals(solid.contents)).cloned());
        }
        map.terrain.extend(terrain);
        if is_worldly && !class.starts_with("func_areaportal") {
            map.models[0].extend(solids.drain(..).filter(|solid| solid.contents != Contents::EMPTY));
        }
        let is_named_overlay = class == "info_overlay" && !entity.text("targetname").is_empty();
        let is_inner_world = class == "worldspawn" && !map.entities.is_empty();
        if is_inner_world || (USED_UP_AT_ONCE.contains(&class) && !is_named_overlay) {
            continue;
        }
        if class != "worldspawn" && entity.origin() != Vec3::ZERO {
            occupants.push(entity.clone());
        }
        if USED_UP_LATE.contains(&class) {
            let model = entity.get("model").filter(|_| class.contains("static"));
            map.static_models.extend(model.map(|model| (model.into(), entity.origin())));
            let entity = entity
                .get("uniformscale")
                .map_or(entity.clone(), |scale| entity.clone().with("modelscale", scale));
            map.props.extend(Prop::of_entity(&entity, None).filter(|_| class.contains("static")));
            continue;
        }
        if !solids.is_empty() && !is_worldly && class != "func_occluder" {
            entity = entity.replacing("model", format!("*{}", map.models.len()));
            map.models.push(solids);
        }
        map.entities
            .push(connections.iter().fold(entity, |entity, (output, value)| entity.with(output, value)));
    }
    map.leak = leak::find(&seal, &occupants)?;
    Ok(map)
}
