//! Instance fixup: what a `func_instance` does to the variables, names and placement of the entities in its file.

use std::collections::HashSet;

use glam::Vec3;

use super::document::{VmfEntity, placed};
use crate::compiler::{self, DIRECTION_KEYS, FixupRule, POSITION_KEYS};
use crate::{Entity, Placement, output_separator};
/// The compiler leaves a value alone that would grow beyond this.
const MAX_VALUE_BYTES: usize = 1024;
/// Begins an output or input of an entity inside an instance.
const PROXY_PREFIX: &str = "instance:";

pub struct Fixup {
    name: String,
    /// The `fixup_style` key: 0 for a prefix, 1 for a postfix, and anything else for none.
    style: i32,
    placement: Placement,
    /// In the order in which they are replaced, with the names in lower case.
    variables: Vec<(String, String)>,
}

impl Fixup {
    /// `number` counts the map's instances from 1.
    pub fn of(instance: &Entity, number: usize) -> Self {
        let given =
            ["targetname", "name"].into_iter().map(|key| instance.text(key)).find(|name| !name.is_empty());
        let definitions = instance.pairs().rev().filter(|(key, _)| key.starts_with("replace"));
        let variables =
            definitions.filter_map(|(_, text)| text.split_once(' ')).filter(|(name, _)| !name.is_empty());
        Self {
            name: given.map_or_else(|| format!("InstanceAuto{number}"), str::to_owned),
            style: instance.number("fixup_style") as i32,
            placement: instance.placement(),
            variables: variables.map(|(name, value)| (name.to_ascii_lowercase(), value.into())).collect(),
        }
    }

    /// The entities of the instance's file as they are in the map. `outputs` are the `func_instance`'s own.
    pub fn apply(&self, entities: &[VmfEntity], outputs: &[(String, String)]) -> Vec<VmfEntity> {
        let local_names = entities.iter().map(|original| self.local_name(original)).collect();
        entities.iter().map(|original| self.apply_to(original, &local_names, outputs)).collect()
    }

    fn apply_to(
        &self,
        original: &VmfEntity,
        local_names: &HashSet<String>,
        outputs: &[(String, String)],
    ) -> VmfEntity {
        let mut connections = Vec::new();
        for (output, value) in &original.connections {
            let value = self.substituted(value);
            let (target, rest) = value.split_at(value.find(output_separator(&value)).unwrap_or(value.len()));
            connections.push((output.clone(), self.renamed(target) + rest));
        }
        let local_name = self.local_name(original);
        for (output, value) in outputs {
            if let Some((name, output)) = split_proxy(output)
                && name.eq_ignore_ascii_case(&local_name)
            {
                connections.push((output.to_owned(), value.clone()));
            }
        }
        let mut terrain = original.terrain.clone();
        for surface in &mut terrain {
            surface.place(&self.placement);
        }
        let entity = self.renamed_keys(&original.entity, local_names);
        if compiler::has_brushes_in_world_space(entity.class()) {
            let solids = placed(&original.solids, &self.placement);
            VmfEntity { entity, connections, solids, terrain }
        } else {
            // An entity's own brushes follow its origin and angles.
            VmfEntity { entity: self.placed(entity), connections, solids: original.solids.clone(), terrain }
        }
    }

    /// An entity's name within the instance, in lower case.
    fn local_name(&self, original: &VmfEntity) -> String {
        self.substituted(original.entity.text("targetname")).to_ascii_lowercase()
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn renamed(&self, name: &str) -> String {
        match self.style {
            _ if name.is_empty() || name.starts_with(['@', '!']) => name.into(),
            0 => format!("{}-{name}", self.name),
            1 => format!("{name}-{}", self.name),
            _ => name.into(),
        }
    }

    /// Substitutes the instance's `$variables`.
    fn substituted(&self, written: &str) -> String {
        let mut text = written.to_owned();
        for (variable, value) in &self.variables {
            let mut result = String::new();
            let mut copied = 0;
            for (start, _) in text.to_ascii_lowercase().match_indices(variable) {
                result.extend([&text[copied..start], value]);
                copied = start + variable.len();
                if result.len() >= MAX_VALUE_BYTES {
                    return written.into();
                }
            }
            text = result + &text[copied..];
        }
        text
    }

    fn renamed_keys(&self, entity: &Entity, local_names: &HashSet<String>) -> Entity {
        entity.with_values(|key, value| {
            let value = self.substituted(value);
            let is_renamed = match compiler::name_key(key).map(|row| row.fixup) {
                Some(FixupRule::Always) => true,
                Some(FixupRule::IfLocal) => local_names.contains(&value.to_ascii_lowercase()),
                None => false,
            };
            if is_renamed { self.renamed(&value) } else { value }
        })
    }

    fn placed(&self, mut entity: Entity) -> Entity {
        let to_world = self.placement.to_world();
        let turned = |angles| {
            Placement { angles, ..Placement::IDENTITY }
                .moved_with_parent(&Placement::IDENTITY, &self.placement)
        };
        let mut changes =
            vec![("origin", to_world(entity.origin())), ("angles", turned(entity.placement().angles).angles)];
        let has = |key: &&str| entity.get(key).is_some();
        changes.extend(POSITION_KEYS.into_iter().filter(has).map(|key| (key, to_world(entity.vector(key)))));
        changes.extend(
            DIRECTION_KEYS.into_iter().filter(has).map(|key| (key, turned(entity.vector(key)).angles)),
        );
        for (key, value) in changes {
            // Adding 0 turns −0 into 0.
            let Vec3 { x, y, z } = value + 0.0;
            entity = entity.replacing(key, format!("{x} {y} {z}"));
        }
        entity
    }
}

/// Splits an output or input of the form `instance:NAME;Input` into the entity's name and the rest.
pub fn split_proxy(written: &str) -> Option<(&str, &str)> {
    let (start, rest) = written.split_at_checked(PROXY_PREFIX.len())?;
    rest.split_once(';').filter(|_| start.eq_ignore_ascii_case(PROXY_PREFIX))
}
