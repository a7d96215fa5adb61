//! The members of templates, and the names that their copies get.
//!
//! A copy's name gets an ending such as `&0001` if a key or a connection of any member has that name. The members
//! go on finding each other, but the rest of the map then needs a wildcard.

use std::collections::{BTreeMap, BTreeSet};

use waysmith_game::{EntityRole, Spawnflag};
use waysmith_map::{Entity, NameIndex, output_separator};

use crate::limit::IoLimitExceeded;

/// How many numbered keys a template has.
const SLOTS: usize = 16;
/// The limit on the members of all templates together. Real maps have a few hundred.
const MAX_MEMBERS: usize = 500_000;

/// An entity's part in one template.
pub struct Membership {
    pub template: usize,
    pub is_renamed: bool,
    /// The entity is removed as the map loads.
    pub is_removed: bool,
}

#[derive(Default)]
pub struct Templates {
    by_member: BTreeMap<usize, Vec<Membership>>,
}

impl Templates {
    pub fn new(entities: &[Entity], names: &NameIndex) -> Result<Self, IoLimitExceeded> {
        let mut templates = Self::default();
        let mut count = 0;
        for (template, entity) in entities.iter().enumerate() {
            if EntityRole::of(entity) != EntityRole::Template {
                continue;
            }
            let members = members_of(entity, names);
            count += members.len();
            IoLimitExceeded::check("members of templates", count, MAX_MEMBERS)?;
            let mut mentioned = BTreeSet::new();
            if !Spawnflag::PreserveNames.is_set(entity) {
                mentioned.extend(members.iter().flat_map(|member| names_mentioned(&entities[*member])));
            }
            let is_removed = !Spawnflag::DontRemoveTemplateEntities.is_set(entity);
            for member in members {
                let is_renamed =
                    mentioned.contains(&entities[member].text("targetname").to_ascii_lowercase());
                templates.by_member.entry(member).or_default().push(Membership {
                    template,
                    is_renamed,
                    is_removed,
                });
            }
        }
        Ok(templates)
    }

    pub fn of(&self, member: usize) -> &[Membership] {
        self.by_member.get(&member).map_or(&[], Vec::as_slice)
    }

    /// Whether an entity is gone until a template spawns it.
    pub fn removes(&self, member: usize) -> bool {
        self.of(member).iter().any(|membership| membership.is_removed)
    }

    /// Whether a sender's connection to an entity's plain name finds nothing, because only renamed copies exist.
    pub fn hides(&self, member: usize, sender: usize) -> bool {
        let is_hidden = |own: &Membership| {
            own.is_renamed && self.of(sender).iter().all(|other| other.template != own.template)
        };
        self.removes(member) && self.of(member).iter().all(is_hidden)
    }

    /// The entities that a sender's connection finds by name.
    pub fn targets(&self, names: &NameIndex, sender: usize, target: &str) -> Vec<usize> {
        let mut found = names.all(target);
        if !target.contains('*') {
            found.retain(|member| !self.hides(*member, sender));
        }
        if target.contains("&*") {
            found.extend(self.copies_named(names, target));
        }
        found
    }

    /// The members whose copies a target with an ending may find. Which number a copy gets is not known.
    pub fn copies_named(&self, names: &NameIndex, target: &str) -> Vec<usize> {
        let Some((stem, _)) = target.rsplit_once('&') else { return Vec::new() };
        let mut found = names.all(stem);
        found.retain(|member| self.of(*member).iter().any(|membership| membership.is_renamed));
        found
    }
}

/// The entities that a template names.
pub fn members_of(template: &Entity, names: &NameIndex) -> BTreeSet<usize> {
    (1..=SLOTS).flat_map(|slot| names.all(template.text(&format!("template{slot:02}")))).collect()
}

/// The value of each key, or the target of each connection, in lower case.
fn names_mentioned(member: &Entity) -> impl Iterator<Item = String> {
    let values = member.pairs().filter(|(key, _)| *key != "targetname").map(|(_, value)| value);
    values.filter_map(|value| value.split(output_separator(value)).next()).map(str::to_ascii_lowercase)
}
