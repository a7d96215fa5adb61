//! What outputs do to players: they rename, teleport, hurt, arm and disarm them.

use std::collections::BTreeMap;

use waysmith_game::{EntityClass, EntityRole, PickupKind, Profile, Spawnflag, TouchEffect};
use waysmith_map::{Entity, NameIndex};

use super::activators::NeededActivator;
use super::graph::IoGraph;
use super::node::{Behaviour, IoNode};
use crate::aliases::{Alias, Aliases, is_player_target};
use crate::changes::Changes;
use crate::connection::{Connection, connections};
use crate::device::{Activation, DeviceInput, DeviceState, Mechanism, WeaponKind};
use crate::filters::{PlayerFilter, RefusedDamage};
use crate::limit::IoLimitExceeded;
use crate::toughness::{health_set_by, toughening_entity};
use crate::unmodelled::UnmodelledReason;
use crate::weapons::{given_by, starting_weapons};

/// Harm that ends the attempt, whatever the player has.
const DEATH: Mechanism =
    Mechanism::Harm { damage: 1e6, sets_health: false, radius: None, deadly: true, strips_suit: false };
const LOSS_OF_SUIT: Mechanism =
    Mechanism::Harm { damage: 0.0, sets_health: false, radius: None, deadly: false, strips_suit: true };
/// A full suit of armour takes this much damage off a player.
const ARMOUR_ABSORBS: f32 = 200.0;

pub struct PlayerIo<'a> {
    profile: &'a Profile,
    pub aliases: Aliases,
    /// The inputs that stand for a renaming, each with its receiver.
    switched_by: BTreeMap<Alias, Vec<(usize, DeviceInput)>>,
    /// The wires that reach a player as `!activator`.
    to_activator: Vec<usize>,
    /// Some output lets players take more damage than usual.
    may_be_immune: bool,
    /// The node that says whether falls hurt, if some output sets a filter against them.
    fall_filter: Option<usize>,
}

impl<'a> PlayerIo<'a> {
    /// Also fills in the parts of the entities' nodes that concern players.
    pub fn new(
        entities: &[Entity],
        names: &NameIndex,
        changes: &Changes,
        profile: &'a Profile,
        nodes: &mut Vec<IoNode>,
    ) -> Self {
        let sent = entities.iter().flat_map(connections).map(|(.., connection)| connection);
        let damage_filters = sent
            .filter(|connection| connection.input == "setdamagefilter" && is_player_target(connection.target))
            .filter_map(|it| Some((names.first(it.parameter)?, RefusedDamage::by(names, it.parameter))));
        let damage_filters = Vec::from_iter(damage_filters);
        let mut io = Self {
            profile,
            aliases: Aliases::of(entities, changes.clone(), profile),
            switched_by: BTreeMap::new(),
            to_activator: Vec::new(),
            may_be_immune: toughening_entity(entities, names, profile).is_some(),
            fall_filter: None,
        };
        let has_armour = entities
            .iter()
            .map(|entity| profile.role(entity.class()))
            .any(|role| role.pickup() == Some(PickupKind::Armor) || role.charger().is_some());
        for (index, (entity, node)) in entities.iter().zip(nodes.iter_mut()).enumerate() {
            if let Some(own) = io.node_of(entity, has_armour) {
                *node = IoNode { entity: index, ..own };
            }
            match EntityRole::of(entity) {
                EntityRole::Trigger | EntityRole::TriggerOnce => io.admit_to_trigger(names, entity, node),
                EntityRole::Filter => io.admit_to_filter(names, entity, node),
                _ => {}
            }
        }
        if let Some((filter, _)) = damage_filters.iter().find(|(_, refused)| refused.falls) {
            io.fall_filter = Some(nodes.len());
            nodes.push(IoNode { entity: *filter, ..acting_node(Mechanism::FallFilter) });
        }
        io
    }

    fn node_of(&self, entity: &Entity, has_armour: bool) -> Option<IoNode> {
        let mechanism = match EntityRole::of(entity) {
            EntityRole::Equip | EntityRole::WeaponStrip => {
                return Some(IoNode::new(Mechanism::Relay { once: false, deaf_for: 0.0 }, DeviceState::On));
            }
            EntityRole::PointTeleport
                if is_player_target(entity.text("target")) && !Spawnflag::TeleportHome.is_set(entity) =>
            {
                Mechanism::Teleport
            }
            EntityRole::LoadSaved => DEATH,
            EntityRole::PointHurt => {
                let target = entity.text("damagetarget");
                if !target.is_empty() && !is_player_target(target) {
                    return None;
                }
                let positive =
                    |key, default| Some(entity.number(key)).filter(|it| *it > 0.0).unwrap_or(default);
                let damage = positive("damage", 2.0).min(1e6);
                let radius = target.is_empty().then(|| positive("damageradius", 128.0).min(1e6));
                let toughness = self.profile.body.health + if has_armour { ARMOUR_ABSORBS } else { 0.0 };
                let deadly = radius.is_none() && damage >= toughness && !self.may_be_immune;
                Mechanism::Harm { damage, sets_health: false, radius, deadly, strips_suit: false }
            }
            _ => return None,
        };
        let mut node = acting_node(mechanism);
        node.loaded.value = f32::from(u8::from(Spawnflag::StartsOn.is_set(entity)));
        Some(node)
    }

    fn admit_to_trigger(&mut self, names: &NameIndex, trigger: &Entity, node: &mut IoNode) {
        let admission = self.aliases.of_trigger(names, trigger);
        node.player_inputs.admit(admission.players);
        if !admission.at_first {
            node.loaded.value = f32::from(u8::from(node.loaded.state == DeviceState::On));
            node.loaded.state = DeviceState::Off;
            node.loaded.locked = true;
        }
        self.switch(node.entity, admission.after, [DeviceInput::Lock, DeviceInput::Unlock]);
    }

    fn admit_to_filter(&mut self, names: &NameIndex, filter: &Entity, node: &mut IoNode) {
        let admission = self.aliases.of_filter(names, filter);
        if admission.players == PlayerFilter::Doubtful {
            node.mechanism = Mechanism::Passive;
            node.behaviour = Behaviour::Fallback;
        } else if !admission.after.is_empty() {
            let team = if let PlayerFilter::Team(team) = admission.players { Some(team) } else { None };
            node.mechanism = Mechanism::Filter { passes: true, team };
            node.loaded.state = if admission.at_first { DeviceState::On } else { DeviceState::Off };
            self.switch(node.entity, admission.after, [DeviceInput::Disable, DeviceInput::Enable]);
        }
    }

    fn switch(&mut self, node: usize, after: Vec<(Alias, bool)>, [refuse, pass]: [DeviceInput; 2]) {
        for (alias, passes) in after {
            self.switched_by.entry(alias).or_default().push((node, if passes { pass } else { refuse }));
        }
    }

    /// The harm that an input does to a player.
    fn harm_of(&self, connection: &Connection) -> Option<Mechanism> {
        if ["kill", "killhierarchy"].contains(&connection.input.as_str()) {
            return Some(DEATH);
        }
        let health = health_set_by(connection).filter(|health| *health < self.profile.body.health)?;
        Some(Mechanism::Harm {
            damage: self.profile.body.health - health,
            sets_health: true,
            radius: None,
            deadly: health <= 0.0 && !self.may_be_immune,
            strips_suit: false,
        })
    }
}

pub fn acting_node(mechanism: Mechanism) -> IoNode {
    IoNode { is_always_relevant: true, ..IoNode::new(mechanism, DeviceState::Off) }
}

impl IoGraph<'_> {
    pub fn add_node_of(&mut self, entity: usize, node: IoNode) -> usize {
        self.nodes.push(IoNode { entity, ..node });
        self.nodes.len() - 1
    }

    /// The node that takes the suit away, if an input to an entity does that.
    pub fn suit_strip_node(&mut self, entity: usize, connection: &Connection) -> Option<usize> {
        let strips = EntityRole::of(&self.entities[entity]) == EntityRole::WeaponStrip
            && connection.input == "stripweaponsandsuit";
        strips.then(|| self.add_node_of(entity, acting_node(LOSS_OF_SUIT)))
    }

    /// Adds the wires of a connection that renames, hurts or protects a player. Returns whether they say all that it does.
    pub fn connect_to_players(
        &mut self,
        from: usize,
        output: &str,
        connection: &Connection,
    ) -> Result<bool, IoLimitExceeded> {
        let is_sure = is_player_target(connection.target);
        if !is_sure && !self.players.aliases.has(connection.target) {
            return Ok(false);
        }
        let entity = self.nodes[from].entity;
        let mut is_modelled = true;
        let mut receivers = if let Some(alias) = Alias::given_by(connection) {
            self.players.switched_by.get(&alias).cloned().unwrap_or_default()
        } else if connection.input == "setdamagefilter" {
            let refused = RefusedDamage::by(&self.names, connection.parameter);
            is_modelled = !refused.others;
            let input = if refused.falls { DeviceInput::Enable } else { DeviceInput::Disable };
            Vec::from_iter(self.players.fall_filter.map(|node| (node, input)))
        } else if let Some(harm) = self.players.harm_of(connection) {
            vec![(self.add_node_of(entity, acting_node(harm)), DeviceInput::Trigger)]
        } else {
            return Ok(false);
        };
        // Whether a player has that name at the time is not followed.
        if !is_sure {
            let text = format!("{} {} {}", connection.target, connection.input, connection.parameter);
            let node = self.add_unmodelled_node(entity, UnmodelledReason::Input, &text);
            for (to, input) in std::mem::replace(&mut receivers, vec![(node, DeviceInput::Trigger)]) {
                self.add_wire(node, "maybe", to, input)?;
            }
        }
        for (to, input) in receivers {
            if connection.target.eq_ignore_ascii_case("!activator") {
                self.players.to_activator.push(self.wires.len());
            }
            let wire = self.add_wire(from, output, to, input)?;
            wire.delay = connection.delay;
            wire.times = connection.times;
        }
        Ok(is_modelled)
    }

    /// Adds what follows from the connections, once all of them are there.
    pub fn link_players(&mut self) -> Result<(), IoLimitExceeded> {
        self.link_teleports()?;
        self.link_weapons()?;
        let has_teams = !self.players.profile.teams.is_empty();
        let mut wires = std::mem::take(&mut self.players.to_activator);
        for (index, wire) in
            self.wires.iter().enumerate().filter(|(_, wire)| wire.input == DeviceInput::Trigger)
        {
            let Some(receiver) = self.entities.get(wire.to.index()) else { continue };
            let names_activator = |key| receiver.text(key).eq_ignore_ascii_case("!activator");
            let acts_on_activator = match EntityRole::of(receiver) {
                EntityRole::PointTeleport => names_activator("target"),
                EntityRole::PointHurt => names_activator("damagetarget"),
                EntityRole::Equip => true,
                // Without an activator, it strips a lone player.
                EntityRole::WeaponStrip => has_teams,
                _ => false,
            };
            if acts_on_activator {
                wires.push(index);
            }
        }
        self.require_activator(&wires, NeededActivator::Player)
    }

    /// A teleport that comes on takes whoever is in it.
    fn link_teleports(&mut self) -> Result<(), IoLimitExceeded> {
        use DeviceInput::{Enable, Spawn, Toggle, Unlock};
        let switched =
            self.wires.iter().filter(|wire| matches!(wire.input, Enable | Spawn | Toggle | Unlock));
        let switched = std::collections::BTreeSet::from_iter(switched.map(|wire| wire.to.index()));
        for index in switched {
            let Some(trigger) = self.entities.get(index) else { continue };
            if EntityClass::of(trigger).touch == TouchEffect::Teleport
                && self.nodes[index].player_inputs.allows(Activation::Touch)
            {
                let teleport = self.add_node_of(index, acting_node(Mechanism::Teleport));
                self.add_wire(index, "enabled", teleport, DeviceInput::Trigger)?;
            }
        }
        Ok(())
    }

    /// Makes the player's weapons devices, if the map gives, takes, spawns or removes any.
    fn link_weapons(&mut self) -> Result<(), IoLimitExceeded> {
        let (entities, profile) = (self.entities, self.players.profile);
        let is_weapon = |entity: &Entity| {
            profile.role(entity.class()).pickup() == Some(PickupKind::Weapon)
                && !Spawnflag::DenyPickup.is_set(entity)
        };
        let changes_weapons = |index: &usize| {
            entities.get(*index).is_some_and(|entity| {
                is_weapon(entity)
                    || matches!(EntityRole::of(entity), EntityRole::Equip | EntityRole::WeaponStrip)
            })
        };
        let Some(owner) = self.wires.iter().map(|wire| wire.to.index()).find(changes_weapons) else {
            return Ok(());
        };
        let at_first = starting_weapons(entities, profile);
        for kind in WeaponKind::ALL {
            let is_of_kind = |class: &str| WeaponKind::of(profile, class).contains(&kind);
            let armed = self.add_node_of(owner, acting_node(Mechanism::Armed { with: kind }));
            if at_first.iter().any(|class| is_of_kind(class)) {
                self.nodes[armed].loaded.state = DeviceState::On;
            }
            for (index, entity) in entities.iter().enumerate() {
                let input = match EntityRole::of(entity) {
                    EntityRole::WeaponStrip => DeviceInput::Disable,
                    EntityRole::Equip if given_by(entity, profile).any(is_of_kind) => DeviceInput::Enable,
                    _ if is_weapon(entity) && is_of_kind(entity.class()) => DeviceInput::Enable,
                    _ => continue,
                };
                self.add_wire(index, "ontrigger", armed, input)?;
            }
        }
        Ok(())
    }
}
