//! Breakables: what players can do to them, and what else may break them.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use waysmith_game::{
    ClassFamily, ClassTrait, Coverage, EntityClass, EntityRole, FilterTest, PickupKind, Profile, Spawnflag,
    TouchEffect,
};
use waysmith_map::{Bounds, Entity, NameIndex};

use super::graph::IoGraph;
use super::node::{Behaviour, IoNode, PlayerInputs};
use crate::context::{IoContext, entity_ref};
use crate::device::{Activation, DeviceInput, DeviceState, Mechanism, Wire};
use crate::filters::{self, PlayerFilter};
use crate::limit::IoLimitExceeded;
use crate::transition::{MAX_TOUCHED_HEALTH, takes_value};
use crate::weapons::given_by;

/// The most health that players are taken to wear down. A crowbar needs about half an hour for it.
const MAX_STRUCK_HEALTH: f32 = 50_000.0;
/// The same in a map without a melee weapon, where ammunition runs out.
const MAX_SHOT_HEALTH: f32 = 500.0;
/// Bounds the time that a map with thousands takes.
const MAX_POINT_HURTS: usize = 256;
/// The damage of the weakest weapon.
const WEAKEST_HIT: f32 = 5.0;
/// The damage of a touch, for each unit of speed.
const TOUCH_DAMAGE: f32 = 0.01;

pub fn breakable(entity: &Entity, names: &NameIndex, model: Bounds) -> IoNode {
    const UNBREAKABLE_GLASS: f32 = 7.0;
    let is_pane = EntityRole::of(entity) == EntityRole::BreakableSurface;
    if entity.number("material") == UNBREAKABLE_GLASS && !is_pane {
        return IoNode { behaviour: Behaviour::Fallback, ..IoNode::new(Mechanism::Switch, DeviceState::On) };
    }
    let has = |flag: Spawnflag| flag.is_set(entity) && !Spawnflag::OnlyBreakOnTrigger.is_set(entity);
    let mut node = IoNode::new(Mechanism::Breakable, DeviceState::On);
    node.loaded.value = entity.number_or("health", entity.number("propdata")).trunc();
    let is_bumped = has(Spawnflag::BreakOnTouch)
        && node.loaded.value <= MAX_TOUCHED_HEALTH
        && !is_filtered(entity, names);
    let is_stood_on = has(Spawnflag::BreakOnPressure) && !is_bumped;
    if is_stood_on {
        node.loaded.reference = entity.number("pressuredelay").clamp(0.01, 1e6);
    }
    let is_shot = (is_pane || takes_damage(entity)) && !resists_shots(entity, names);
    node.player_inputs =
        PlayerInputs::of(&[(Activation::Touch, is_bumped || is_stood_on), (Activation::Shoot, is_shot)])
            .standing_in(is_stood_on.then(|| model.grown(Vec3::splat(64.0))));
    node
}

fn takes_damage(entity: &Entity) -> bool {
    !Spawnflag::OnlyBreakOnTrigger.is_set(entity)
        && entity.number_or("health", entity.number("propdata")) > 0.0
}

pub fn yields_to_any_damage(entity: &Entity, names: &NameIndex) -> bool {
    takes_damage(entity)
        && names.find(entity.text("damagefilter")).is_none()
        && entity.number("minhealthdmg") <= entity.number("health")
}

/// Whether its filter may refuse the damage that players do.
fn is_filtered(entity: &Entity, names: &NameIndex) -> bool {
    let refuses_shots = |filter: &Entity| {
        if EntityClass::of(filter).filter == Some(&FilterTest::DamageType) {
            !filters::is_negated(filter)
        } else {
            matches!(PlayerFilter::of_filter(names, filter), PlayerFilter::Nobody | PlayerFilter::Doubtful)
        }
    };
    names.find(entity.text("damagefilter")).is_some_and(refuses_shots)
}

/// Whether damage breaks it, but only damage of a kind or strength that a plain shot may lack.
fn resists_shots(entity: &Entity, names: &NameIndex) -> bool {
    (entity.number("minhealthdmg") > WEAKEST_HIT || is_filtered(entity, names))
        && !Spawnflag::OnlyBreakOnTrigger.is_set(entity)
}

/// Whether an entity may damage a breakable, or be thrown at one, or throw a player at one.
fn may_do_damage(entity: &Entity, profile: &Profile) -> bool {
    let (class, role) = (EntityClass::of(entity), profile.role(entity.class()));
    let is_harmless = class.coverage != Coverage::Unmodelled || role.is_pickup() || role.spawn().is_some();
    !is_harmless
        || role.is_box()
        || role.is_gravity_gun()
        || matches!(class.family, ClassFamily::PhysicsProp | ClassFamily::PhysicsBrush)
        || class.touch != TouchEffect::Nothing
        || entity.number("explodemagnitude") > 0.0
}

/// The damage of a player who falls through the whole height of the map, and hits it at twice a sprint.
fn hardest_touch(context: &IoContext) -> f32 {
    let (body, server) = (&context.profile.body, &context.profile.server);
    let height = context.model_bounds.first().map_or(0.0, |world| world.size().z.max(0.0));
    TOUCH_DAMAGE
        * (2.0 * server.gravity * height).sqrt().hypot(2.0 * body.sprint_speed.unwrap_or(body.run_speed))
}

impl IoGraph<'_> {
    /// Settles what depends on the rest of the map, and adds a doubt for each way to break that is not modelled.
    pub fn link_breakables(&mut self, context: &IoContext) -> Result<(), IoLimitExceeded> {
        let (entities, profile) = (self.entities, context.profile);
        let follows_another_map = self.may_follow_another_map();
        let is_sheltered =
            !follows_another_map && !entities.iter().skip(1).any(|entity| may_do_damage(entity, profile));
        let equips = entities.iter().filter(|entity| EntityRole::of(entity) == EntityRole::Equip);
        let mut weapons = Vec::from_iter(equips.flat_map(|equip| given_by(equip, profile)));
        weapons.extend(profile.body.weapons.iter().map(String::as_str));
        let is_weapon = |class: &&str| profile.role(class).pickup() == Some(PickupKind::Weapon);
        weapons.extend(entities.iter().map(Entity::class).filter(is_weapon));
        let may_be_hit = !is_sheltered || !weapons.is_empty();
        let has_melee = follows_another_map
            || weapons.iter().any(|class| EntityClass::named(class).has_trait(ClassTrait::Melee));
        let max_health = if has_melee { MAX_STRUCK_HEALTH } else { MAX_SHOT_HEALTH };

        let hurts_all =
            |it: &&Entity| EntityRole::of(it) == EntityRole::PointHurt && it.text("damagetarget").is_empty();
        let hurts = Vec::from_iter(entities.iter().filter(hurts_all).take(MAX_POINT_HURTS));
        let mut health_changes = BTreeSet::new();
        let mut sensors = BTreeMap::<usize, Vec<Wire>>::new();
        for wire in &self.wires {
            if matches!(wire.input, DeviceInput::Add | DeviceInput::Subtract | DeviceInput::Set) {
                health_changes.insert(wire.to.index());
            }
            if wire.output == "onhealthchanged" && !wire.input.is_idempotent() {
                sensors.entry(wire.from.index()).or_default().push(wire.clone());
            }
        }
        for (index, entity) in entities.iter().enumerate() {
            let node = &mut self.nodes[index];
            if node.mechanism != Mechanism::Breakable {
                continue;
            }
            let (is_shot, is_tough) =
                (node.player_inputs.allows(Activation::Shoot), node.loaded.value > max_health);
            node.sheltered = is_sheltered;
            node.loaded.locked = is_shot && is_tough;
            let by_players = !Spawnflag::OnlyBreakOnTrigger.is_set(entity);
            let may_change = by_players && health_changes.contains(&index);
            let may_be_rammed = by_players
                && Spawnflag::BreakOnTouch.is_set(entity)
                && (node.loaded.reference > 0.0 || !node.player_inputs.allows(Activation::Touch))
                && (may_change || node.loaded.value <= hardest_touch(context));
            let is_near = |hurt: &&Entity| {
                let centre = entity_ref(entity, index, context.model_bounds[index]).position;
                let reach =
                    hurt.number_or("damageradius", 128.0) + context.model_bounds[index].size().length() / 2.0;
                hurt.origin().distance(centre) <= reach
            };
            let may_be_hurt = takes_damage(entity) && hurts.iter().any(is_near);
            let doubt = if may_be_rammed || may_be_hurt || (may_be_hit && resists_shots(entity, &self.names))
            {
                Some(self.unprompted_node(index, "damage"))
            } else if may_be_hit && ((is_shot && is_tough) || (may_change && !is_shot)) {
                // Any health that it is given lets weapons damage it.
                Some(self.add_doubt_after(index, "onhealthchanged", "damage")?)
            } else {
                None
            };
            if let Some(doubt) = doubt {
                self.add_wire(doubt, "damage", index, DeviceInput::Break)?;
            }
            // The model has no share of health to pass on, and takes all the hits that break it for one.
            let mut wires = sensors.remove(&index).unwrap_or_default();
            wires.retain(|wire| (is_shot && !is_tough) || (takes_value(wire.input) && wire.value.is_none()));
            self.doubt_wires(&wires, "onhealthchanged")?;
        }
        Ok(())
    }
}
