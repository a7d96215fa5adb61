//! What a `func_instance` does to the entities of its file: variables, names and placement.
//!
//! The compiler learns from the game's FGD which keys hold names, positions and angles. The tables
//! here have those keys of the stock classes that bear on the way through.

use std::collections::HashSet;

use glam::Vec3;

use super::document::Object;
use crate::{Entity, Placement, output_separator};

/// Without any digits at their end, as in `Template01`.
const NAME_KEYS: [&str; 19] = [
    "targetname",
    "parentname",
    "target",
    "damagefilter",
    "landmark",
    "slavename",
    "chainstodoor",
    "altpath",
    "template",
    "entitytemplate",
    "branch",
    "laddername",
    "lasertarget",
    "lightningstart",
    "lightningend",
    "respawnroomname",
    "area_cap_point",
    "attach",
    "master",
];
/// Compilers differ on these, so they are renamed only if that finds a filter of the instance.
const FILTER_KEYS: [&str; 2] = ["filtername", "filter"];
const DIRECTION_KEYS: [&str; 3] = ["movedir", "pushdir", "ajarangles"];
/// The compiler leaves a value alone that would grow beyond this.
const LONGEST_VALUE: usize = 1024;
/// How an output or input names an entity inside an instance: `instance:NAME;Input`.
const PROXY: &str = "instance:";

pub struct FixUp {
    name: String,
    style: i32,
    placement: Placement,
    /// In the order in which they are replaced, with the names in lower case.
    variables: Vec<(String, String)>,
}

impl FixUp {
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

    /// The file's objects as they are in the map. `outputs` are the instance's own connections.
    pub fn apply(&self, objects: &[Object], outputs: &[(String, String)]) -> Vec<Object> {
        let own_name = |object: &Object| self.filled(object.entity.text("targetname")).to_ascii_lowercase();
        let names: HashSet<String> = objects.iter().map(own_name).collect();
        let fixed = |object: &Object| {
            let name = own_name(object);
            let relayed = outputs.iter().filter_map(|(output, value)| {
                let (_, output) = inside(output).filter(|(inner, _)| inner.eq_ignore_ascii_case(&name))?;
                Some((output.to_owned(), value.clone()))
            });
            let own = object.connections.iter().map(|(output, value)| {
                let value = self.filled(value);
                let (target, rest) =
                    value.split_at(value.find(output_separator(&value)).unwrap_or(value.len()));
                (output.clone(), self.renamed(target) + rest)
            });
            let (entity, connections) =
                (self.renamed_keys(&object.entity, &names), own.chain(relayed).collect());
            let mut terrain = object.terrain.clone();
            terrain.iter_mut().for_each(|terrain| terrain.place(&self.placement));
            if object.is_worldly() {
                let solids = object.solids.iter().filter_map(|solid| solid.placed(&self.placement)).collect();
                Object { entity, connections, solids, terrain }
            } else {
                // An entity's own brushes follow its origin and angles.
                Object { entity: self.placed(entity), connections, solids: object.solids.clone(), terrain }
            }
        };
        objects.iter().map(fixed).collect()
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

    fn filled(&self, written: &str) -> String {
        let fill = |text: String, (variable, value): &(String, String)| {
            let (mut filled, mut done) = (String::new(), 0);
            for (start, _) in text.to_ascii_lowercase().match_indices(variable) {
                filled.extend([&text[done..start], value]);
                done = start + variable.len();
                (filled.len() < LONGEST_VALUE).then_some(())?;
            }
            Some(filled + &text[done..])
        };
        self.variables.iter().try_fold(written.to_owned(), fill).unwrap_or_else(|| written.into())
    }

    fn renamed_keys(&self, entity: &Entity, names: &HashSet<String>) -> Entity {
        entity.with_values(|key, value| {
            let (stem, value) =
                (key.trim_end_matches(|letter: char| letter.is_ascii_digit()), self.filled(value));
            let is_own_filter = FILTER_KEYS.contains(&stem) && names.contains(&value.to_ascii_lowercase());
            if NAME_KEYS.contains(&stem) || is_own_filter { self.renamed(&value) } else { value }
        })
    }

    fn placed(&self, mut entity: Entity) -> Entity {
        let to_world = self.placement.to_world();
        let turned = |angles| {
            Placement { angles, ..Placement::IDENTITY }.carried(&Placement::IDENTITY, &self.placement)
        };
        let mut changes =
            vec![("origin", to_world(entity.origin())), ("angles", turned(entity.placement().angles).angles)];
        let has = |key: &&str| entity.get(key).is_some();
        changes.extend(
            ["point0", "point1"].into_iter().filter(has).map(|key| (key, to_world(entity.vector(key)))),
        );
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

/// The entity's name and the plain output or input, of one that reaches into an instance.
pub fn inside(written: &str) -> Option<(&str, &str)> {
    let (start, rest) = written.split_at_checked(PROXY.len())?;
    rest.split_once(';').filter(|_| start.eq_ignore_ascii_case(PROXY))
}
