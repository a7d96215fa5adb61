//! Doubts about entities that depend on another which may change: a destination, a parent, or a template.

use waysmith_game::{EntityClass, EntityRole, Spawnflag, TouchEffect};
use waysmith_map::Entity;

use super::graph::IoGraph;
use super::node::SideEffect;
use crate::device::{DeviceInput, Mechanism};
use crate::limit::IoLimitExceeded;
use crate::toughness::sets_global;
use crate::unmodelled::UnmodelledReason;

/// Parents of parents are followed this far, which also ends a loop of them.
const DEEPEST_HIERARCHY: usize = 16;

impl IoGraph<'_> {
    pub fn doubt_references(&mut self) -> Result<(), IoLimitExceeded> {
        for (index, entity) in self.entities.iter().enumerate() {
            if EntityClass::of(entity).touch == TouchEffect::Teleport {
                self.doubt_destination(index);
            }
            if self.has_ancestor(entity, |parent| self.moves_unfollowed(parent))
                && entity.brush_model().is_some()
                && self.nodes[index].mechanism != Mechanism::Passive
            {
                self.doubt_key(index, "parentname", index)?;
            }
            if self.changes.concern(entity.text("damagefilter")) {
                self.doubt_key(index, "damagefilter", index)?;
            }
            if sets_global(entity, "suit_no_sprint") {
                self.add_lasting_effect(index, "globalstate", SideEffect::HindersPlayers);
            }
            self.doubt_copies(index)?;
        }
        Ok(())
    }

    fn has_ancestor(&self, entity: &Entity, is_wanted: impl Fn(usize) -> bool) -> bool {
        let parent_of = |child: &usize| self.names.parent_of(&self.entities[*child]);
        std::iter::successors(self.names.parent_of(entity), parent_of).take(DEEPEST_HIERARCHY).any(is_wanted)
    }

    fn moves(&self, entity: usize) -> bool {
        !self.nodes[entity].poses.is_empty() || self.moves_unfollowed(entity)
    }

    /// Whether an entity turns or slides, and has no poses for that.
    fn moves_unfollowed(&self, entity: usize) -> bool {
        let own = &self.entities[entity];
        let role = EntityRole::of(own);
        self.nodes[entity].poses.is_empty()
            && (role == EntityRole::Rotator
                || (role.is_button() && role != EntityRole::TimedButton && !Spawnflag::DontMove.is_set(own)))
    }

    fn key_text(&self, entity: usize, key: &str) -> String {
        format!("{key} {}", self.entities[entity].text(key))
    }

    /// Lets a key of one entity do anything to another.
    fn doubt_key(&mut self, entity: usize, key: &str, affected: usize) -> Result<(), IoLimitExceeded> {
        let node = self.add_unprompted_node(entity, UnmodelledReason::Key, &self.key_text(entity, key));
        self.put_in_doubt(node, affected)
    }

    /// Adds a node for what a key may do to players at any time.
    fn add_lasting_effect(&mut self, entity: usize, key: &str, effect: SideEffect) {
        let node = self.add_side_effect(entity, UnmodelledReason::Key, &self.key_text(entity, key), effect);
        self.nodes[node].mechanism = Mechanism::Unknown { unprompted: true };
    }

    fn doubt_destination(&mut self, teleport: usize) {
        let may_change = |key: &&str| {
            let name = self.entities[teleport].text(key);
            self.changes.concern(name)
                || self
                    .names
                    .find(name)
                    .is_some_and(|end| self.has_ancestor(end, |parent| self.moves(parent)))
        };
        if let Some(key) = ["target", "landmark"].into_iter().find(may_change) {
            self.add_lasting_effect(teleport, key, SideEffect::RedirectsTeleport);
        }
    }

    /// Copies appear wherever their template has got to, and an earlier copy stays beside a new one.
    fn doubt_copies(&mut self, member: usize) -> Result<(), IoLimitExceeded> {
        let Some(template) = self.templates.of(member).first().map(|it| it.template) else { return Ok(()) };
        if self.entities[member].brush_model().is_none() {
            return Ok(());
        }
        if self.has_ancestor(&self.entities[template], |parent| self.moves(parent)) {
            self.doubt_key(template, "parentname", member)?;
        }
        if matches!(self.nodes[member].mechanism, Mechanism::Door { .. } | Mechanism::Switch) {
            let node = self.add_side_effect(
                member,
                UnmodelledReason::Input,
                "a second copy",
                SideEffect::LeavesCopy,
            );
            self.add_wire(member, "doubled", node, DeviceInput::Trigger)?;
        }
        Ok(())
    }
}
