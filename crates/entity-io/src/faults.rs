//! Connections that the game silently drops, and buttons that lead to nothing.

use std::collections::BTreeSet;

use waysmith_game::{ClassTrait, EntityClass, EntityRole, OutputEffect, is_input_of_every_entity};
use waysmith_map::{Entity, EntityKey, Fgd, Map, NameIndex, output_separator};

use crate::connection::{Connection, class_as_target, connections};
use crate::templates::Templates;

/// Keys that give a name to an entity that is spawned later.
const NAMING_KEYS: [&str; 2] = ["npctargetname", "childtargetname"];

/// What is wrong with a connection or a button.
#[derive(Clone, Debug, PartialEq)]
pub enum IoFault {
    /// No entity has this name or class.
    NoTarget(String),
    /// The name finds only a member of a template, whose copies get other names.
    Renamed {
        /// The index of that member.
        target: usize,
        /// The index of its template.
        template: usize,
    },
    /// None of the targets accepts the input.
    NoInput {
        /// As it is written.
        input: String,
        /// The index of the first target.
        target: usize,
        /// The inputs that are particular to that target's class, in lower case.
        known: Vec<String>,
    },
    /// The game's FGD files declare no such output for a class of a mod's own.
    NoOutput {
        /// Those that they declare, in lower case.
        known: Vec<String>,
    },
    /// Pressing the button changes nothing, although none of the connections on the way is faulty.
    IdleButton {
        /// The index of a logic entity that gets its signal and has no connections.
        dead_end: Option<usize>,
    },
}

/// The faults in the order of the map, each with the keyvalue that has it.
pub fn io_faults(map: &Map) -> Vec<(EntityKey, IoFault)> {
    let targets = TargetIndex::new(map);
    let mut faults = Vec::new();
    for (index, entity) in map.entities.iter().enumerate() {
        for (output, text, connection) in connections(entity) {
            if let Some(fault) = targets
                .output_fault(entity, output)
                .or_else(|| targets.connection_fault(index, text, &connection))
            {
                faults
                    .push((EntityKey { entity: index, key: output.into(), value: Some(text.into()) }, fault));
            }
        }
        if EntityRole::of(entity).is_button()
            && let Some(fault) = targets.button_fault(index)
        {
            faults.push((EntityKey { entity: index, key: "classname".into(), value: None }, fault));
        }
    }
    faults
}

struct TargetIndex<'a> {
    entities: &'a [Entity],
    fgd: &'a Fgd,
    names: NameIndex<'a>,
    classes: NameIndex<'a>,
    templates: Templates,
    /// Names that entities get while the map runs, in lower case.
    later_names: BTreeSet<String>,
    /// Entities that are parents, or that `AddOutput` changes.
    has_other_use: BTreeSet<usize>,
    has_branch_listener: bool,
}

impl<'a> TargetIndex<'a> {
    fn new(map: &'a Map) -> Self {
        let entities = &map.entities[..];
        let names = NameIndex::new(entities);
        let mut later_names = BTreeSet::new();
        let mut has_other_use = BTreeSet::new();
        for entity in entities {
            later_names
                .extend(NAMING_KEYS.iter().filter_map(|key| entity.get(key)).map(str::to_ascii_lowercase));
            has_other_use.extend(names.parent_of(entity));
            for (.., added) in connections(entity).filter(|(.., connection)| connection.input == "addoutput")
            {
                let text = added.parameter.trim().to_ascii_lowercase();
                if let Some(("targetname" | "classname", name)) = text.split_once(' ') {
                    later_names.insert(name.trim().into());
                } else {
                    has_other_use.extend(names.all(added.target));
                }
            }
        }
        Self {
            entities,
            fgd: &map.fgd,
            // A map that exceeds the limit is refused as its entity I/O is read.
            templates: Templates::new(entities, &names).unwrap_or_default(),
            names,
            classes: NameIndex::by_key(entities, "classname"),
            later_names,
            has_other_use,
            has_branch_listener: entities
                .iter()
                .any(|it| class_as_target(it).role == EntityRole::BranchListener),
        }
    }

    /// The entities that a target finds, or `None` where only the running game can tell.
    fn resolve(&self, sender: usize, target: &str) -> Option<Vec<usize>> {
        let target = target.to_ascii_lowercase();
        if matches!(target.as_str(), "!self" | "!caller") {
            return Some(vec![sender]);
        }
        // A template gives each copy's name an ending such as `&0001`.
        let stem = target.split(['*', '&']).next().unwrap_or_default();
        let later = self.later_names.range(stem.to_owned()..).next();
        let is_later =
            later.is_some_and(|name| name == stem || (target.contains('*') && name.starts_with(stem)));
        if target.starts_with('!') || (is_later && !stem.is_empty()) {
            return None;
        }
        let named = self.names.all(if target.contains('&') { stem } else { &target });
        if !named.is_empty() {
            return Some(named);
        }
        let of_class = self.classes.all(&target);
        if of_class.is_empty() && EntityClass::named(&target).has_trait(ClassTrait::MadeInPlay) {
            return None;
        }
        Some(of_class)
    }

    /// The FGD files add to what the entity table lists. Of a mod's own class they are all that is known.
    fn lacks_input(&self, target: &Entity, input: &str) -> bool {
        let class = EntityClass::of(target);
        let is_declared = || !class.is_listed && self.fgd.inputs(target.class()).is_some();
        (class.lacks_input(input) || (is_declared() && !is_input_of_every_entity(input)))
            && !self.fgd.declares_input(target.class(), input)
    }

    fn inputs_of(&self, target: &Entity) -> Vec<String> {
        let mut inputs = EntityClass::of(target).inputs().unwrap_or_default().to_vec();
        let declared = self.fgd.inputs(target.class()).unwrap_or_default().into_iter();
        let more = declared.filter(|it| !is_input_of_every_entity(it) && inputs.iter().all(|own| own != it));
        inputs.extend(Vec::from_iter(more.map(String::from)));
        inputs
    }

    fn output_fault(&self, sender: &Entity, output: &str) -> Option<IoFault> {
        let known = self.fgd.outputs(sender.class()).filter(|_| !EntityClass::of(sender).is_listed)?;
        (!known.contains(output) && !output.starts_with("onuser"))
            .then(|| IoFault::NoOutput { known: known.into_iter().map(String::from).collect() })
    }

    fn connection_fault(&self, sender: usize, text: &str, connection: &Connection) -> Option<IoFault> {
        let targets = self.resolve(sender, connection.target)?;
        let Some(&target) = targets.first() else { return Some(IoFault::NoTarget(connection.target.into())) };
        let is_hidden = |target: &usize| self.templates.hides(*target, sender);
        if self.entities[target].is_named(connection.target)
            && !connection.target.contains('*')
            && targets.iter().all(is_hidden)
        {
            return Some(IoFault::Renamed { target, template: self.templates.of(target).first()?.template });
        }
        if !targets.iter().all(|index| self.lacks_input(&self.entities[*index], &connection.input)) {
            return None;
        }
        Some(IoFault::NoInput {
            input: text.split(output_separator(text)).nth(1).unwrap_or_default().into(),
            target,
            known: self.inputs_of(&self.entities[target]),
        })
    }

    /// Follows a button's signal through logic entities, and gives up as soon as it may have an effect.
    fn button_fault(&self, button: usize) -> Option<IoFault> {
        let class = EntityClass::of(&self.entities[button]);
        let button_fires = |output: &str| {
            output.starts_with("onuser")
                || class.output_effect(output).is_some_and(|it| *it != OutputEffect::Inert)
        };
        let mut open = vec![button];
        let mut seen = BTreeSet::from([button]);
        while let Some(index) = open.pop() {
            let entity = &self.entities[index];
            let acts_by_key = ["target", "vscripts"].iter().any(|key| !entity.text(key).is_empty());
            let is_watched = self.has_branch_listener && EntityRole::of(entity) == EntityRole::Branch;
            if acts_by_key || is_watched || self.has_other_use.contains(&index) {
                return None;
            }
            for (output, text, connection) in connections(entity) {
                if index == button && !button_fires(output) {
                    continue;
                }
                if self.connection_fault(index, text, &connection).is_some() {
                    return None;
                }
                for target in self.resolve(index, connection.target)? {
                    let role = EntityRole::of(&self.entities[target]);
                    if !role.only_passes_signals_on() || connection.input.contains("script") {
                        return None;
                    }
                    if seen.insert(target) {
                        open.push(target);
                    }
                }
            }
        }
        let is_dead_end =
            |index: &usize| *index != button && connections(&self.entities[*index]).next().is_none();
        Some(IoFault::IdleButton { dead_end: seen.into_iter().find(is_dead_end) })
    }
}
