//! Enemies that players can kill, and the makers of characters.

use std::collections::BTreeMap;

use waysmith_game::{ClassTrait, EntityClass, EntityRole, Spawnflag, TouchEffect, starts_disabled};
use waysmith_map::{Entity, NameIndex};

use super::graph::IoGraph;
use super::node::{IoNode, PlayerInputs};
use crate::context::{IoContext, entity_ref};
use crate::device::{Activation, DeviceInput, DeviceState, Mechanism};
use crate::limit::IoLimitExceeded;
use crate::unmodelled::UnmodelledReason;

/// A maker that spawns more is not followed to its end.
const MAX_CHILDREN: f32 = 32.0;
/// What is this near to an enemy may kill it.
const DANGER_DISTANCE: f32 = 1024.0;
/// With more things that do damage, one of them is taken to be near any enemy.
const MAX_DANGERS: usize = 1024;

fn can_be_killed(character: &Entity) -> bool {
    EntityRole::of(character) == EntityRole::Enemy && character.text("damagefilter").is_empty()
}

pub fn enemy(entity: &Entity) -> Option<IoNode> {
    if !can_be_killed(entity) || Spawnflag::Template.is_set(entity) {
        return None;
    }
    let pops_up = EntityClass::of(entity).has_trait(ClassTrait::PopsUp);
    let state = if pops_up { DeviceState::Off } else { DeviceState::On };
    let mut node = IoNode::new(Mechanism::Characters { at_once: 1, endless: pops_up }, state);
    node.loaded.value = f32::from(u8::from(!pops_up || Spawnflag::StartsOn.is_set(entity)));
    node.player_inputs = PlayerInputs::of(&[(Activation::Shoot, true)]);
    Some(node)
}

/// It is loaded off. An implied wire starts it with the map, unless it starts disabled.
pub fn maker(entity: &Entity, names: &NameIndex) -> Option<IoNode> {
    let (total, endless) = (entity.number("maxnpccount").trunc(), Spawnflag::InfiniteChildren.is_set(entity));
    if total > MAX_CHILDREN && !endless {
        return None;
    }
    let limit = Some(entity.number("maxlivechildren")).filter(|limit| *limit >= 1.0).unwrap_or(MAX_CHILDREN);
    let mut node = IoNode::new(
        Mechanism::Characters { at_once: limit.min(MAX_CHILDREN) as u32, endless },
        DeviceState::Off,
    );
    node.loaded.reference = if endless { 0.0 } else { total.max(0.0) };
    let of_class = Entity::new(entity.get("npctype").unwrap_or(entity.text("monstertype")));
    let child = names.find(entity.text("templatename")).unwrap_or(&of_class);
    node.player_inputs = PlayerInputs::of(&[(Activation::Shoot, can_be_killed(child))]);
    Some(node)
}

/// For each character that serves as a template, the makers that copy it.
pub fn makers_by_template(
    nodes: &[IoNode],
    entities: &[Entity],
    names: &NameIndex,
) -> BTreeMap<usize, Vec<usize>> {
    let mut makers = BTreeMap::<usize, Vec<usize>>::new();
    for (index, entity) in entities.iter().enumerate() {
        if matches!(nodes[index].mechanism, Mechanism::Characters { .. })
            && let Some(template) = names.first(entity.text("templatename"))
        {
            makers.entry(template).or_default().push(index);
        }
    }
    makers
}

/// Whether an entity may kill an enemy without a player's weapon.
fn is_dangerous(entity: &Entity) -> bool {
    let class = EntityClass::of(entity);
    let is_other_side = class.has_trait(ClassTrait::Character)
        && !matches!(class.role, EntityRole::Enemy | EntityRole::CharacterMaker);
    is_other_side
        || class.is_physical()
        || class.influences().contains(&waysmith_game::Influence::Hurt)
        || matches!(class.touch, TouchEffect::Hurt | TouchEffect::Beam | TouchEffect::Kill)
        || entity.number("dmg") > 0.0
}

impl IoGraph<'_> {
    /// Starts the makers, and adds a doubt for each character that may die without players, or that not every weapon kills.
    pub fn link_characters(&mut self, context: &IoContext) -> Result<(), IoLimitExceeded> {
        let entities = self.entities;
        let position =
            |index: usize| entity_ref(&entities[index], index, context.model_bounds[index]).position;
        let dangers =
            Vec::from_iter((0..entities.len()).filter(|it| is_dangerous(&entities[*it])).map(position));
        let has_several_kinds = {
            let mut enemies =
                entities.iter().filter(|it| EntityRole::of(it) == EntityRole::Enemy).map(Entity::class);
            enemies.next().is_some_and(|first| enemies.any(|class| class != first))
        };
        for (index, entity) in entities.iter().enumerate() {
            if !matches!(self.nodes[index].mechanism, Mechanism::Characters { .. }) {
                continue;
            }
            if EntityRole::of(entity) == EntityRole::CharacterMaker && !starts_disabled(entity) {
                let start = self.add_start_node(index)?;
                self.add_wire(start, "start", index, DeviceInput::Enable)?;
            }
            let is_near = |danger: &glam::Vec3| danger.distance(entity.origin()) <= DANGER_DISTANCE;
            let dies_otherwise = !self.nodes[index].player_inputs.allows(Activation::Shoot);
            if dies_otherwise
                || has_several_kinds
                || dangers.len() > MAX_DANGERS
                || dangers.iter().any(is_near)
            {
                let fight = self.add_unprompted_node(index, UnmodelledReason::Combat, "ondeath");
                self.add_wire(fight, "ondeath", index, DeviceInput::Damage)?;
            }
        }
        Ok(())
    }
}
