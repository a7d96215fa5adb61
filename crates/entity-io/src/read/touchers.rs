//! Whoever may set off a trigger in ways that are not modelled: characters, players in vehicles, and players whom a
//! filter may or may not pass.

use std::collections::BTreeSet;

use glam::Vec3;
use waysmith_game::{ClassTrait, EntityClass, EntityRole, Spawnflag};
use waysmith_map::{Bounds, Entity, NameIndex};

use super::graph::IoGraph;
use super::node::Behaviour;
use crate::context::IoContext;
use crate::device::{Activation, DeviceInput, Mechanism};
use crate::filters::{PlayerFilter, passes_filter};
use crate::limit::IoLimitExceeded;

/// The output by which a character touches a trigger.
pub const CHARACTER: &str = "character";
/// With more characters, one of them is taken to pass any filter.
const MAX_CHARACTERS_TESTED: usize = 512;

impl IoGraph<'_> {
    pub fn link_other_touchers(&mut self) -> Result<(), IoLimitExceeded> {
        let entities = self.entities;
        let characters = Vec::from_iter(
            entities.iter().filter(|entity| EntityClass::of(entity).has_trait(ClassTrait::Character)),
        );
        let has_vehicle = entities.iter().any(|it| EntityClass::of(it).has_trait(ClassTrait::Vehicle));
        for (index, trigger) in entities.iter().enumerate() {
            let node = &self.nodes[index];
            if !matches!(node.mechanism, Mechanism::Trigger { .. }) || node.behaviour != Behaviour::OfClass {
                continue;
            }
            let is_doubtful =
                self.players.aliases.of_trigger(&self.names, trigger).players == PlayerFilter::Doubtful;
            let by_vehicle = has_vehicle
                && (Spawnflag::OnlyClientsInVehicles.is_set(trigger)
                    || Spawnflag::PhysicsObjects.is_set(trigger))
                && !node.player_inputs.allows(Activation::Touch);
            let toucher = if is_doubtful {
                "filter"
            } else if by_vehicle {
                "vehicle"
            } else if self.admits_any(trigger, &characters) {
                CHARACTER
            } else {
                continue;
            };
            // Without outputs, it matters only as it acts on players.
            if toucher != "filter" && crate::connection::connections(trigger).next().is_none() {
                continue;
            }
            let unmodelled = self.unprompted_node(index, toucher);
            self.add_wire(unmodelled, toucher, index, DeviceInput::Touch)?;
            self.add_wire(unmodelled, toucher, index, DeviceInput::Leave)?;
        }
        Ok(())
    }

    /// A trigger round a spawn that is enabled for a moment as the map begins is touched before anyone can leave.
    pub fn link_triggers_at_start(&mut self, context: &IoContext) -> Result<(), IoLimitExceeded> {
        /// In seconds.
        const LATEST: f32 = 2.0;
        /// How tall a player is, and how far above the floor a spawn may be.
        const HOVER: Vec3 = Vec3::new(0.0, 0.0, 72.0);
        let entities = self.entities;
        let spawns =
            Vec::from_iter(entities.iter().filter(|it| context.profile.role(it.class()).spawn().is_some()));

        let at_start = Vec::from_iter(
            self.wires.iter().filter(|it| self.nodes[it.from.index()].mechanism == Mechanism::Start).cloned(),
        );
        let disabled = BTreeSet::from_iter(
            at_start.iter().filter(|it| it.input == DeviceInput::Disable).map(|it| it.to),
        );
        for wire in at_start
            .iter()
            .filter(|it| it.input == DeviceInput::Enable && it.delay <= LATEST && disabled.contains(&it.to))
        {
            let (index, node) = (wire.to.index(), &self.nodes[wire.to.index()]);
            if !matches!(node.mechanism, Mechanism::Trigger { .. })
                || !node.player_inputs.allows(Activation::Touch)
            {
                continue;
            }
            let (model, origin) = (context.model_bounds[node.entity], entities[node.entity].origin());
            let space = Bounds { min: model.min + origin - HOVER, max: model.max + origin + HOVER };
            let is_inside = |place: &&Entity| space.nearest(place.origin()) == place.origin();
            if spawns.iter().any(is_inside) {
                self.add_wire(wire.from.index(), &wire.output, index, DeviceInput::Touch)?.delay =
                    wire.delay + 0.02;
                self.add_wire(wire.from.index(), &wire.output, index, DeviceInput::Leave)?.delay =
                    wire.delay + 0.04;
            }
        }
        Ok(())
    }

    fn admits_any(&self, trigger: &Entity, characters: &[&Entity]) -> bool {
        // A maker's characters have names and classes of their own.
        let may_pass = |character: &&Entity| {
            EntityRole::of(character) == EntityRole::CharacterMaker
                || admits_character(&self.names, trigger, character) != Some(false)
        };
        notices_characters(trigger)
            && (characters.len() > MAX_CHARACTERS_TESTED || characters.iter().any(may_pass))
    }
}

fn notices_characters(trigger: &Entity) -> bool {
    use Spawnflag::{Characters, Everything, OnlyAllyCharacters, OnlyCharactersInVehicles};
    [Characters, Everything, OnlyAllyCharacters, OnlyCharactersInVehicles]
        .iter()
        .any(|flag| flag.is_set(trigger))
}

/// Whether a character who walks into a trigger sets it off. `None` if that is not known.
pub fn admits_character(names: &NameIndex, trigger: &Entity, character: &Entity) -> Option<bool> {
    if !notices_characters(trigger) {
        return Some(false);
    }
    let is_picky =
        Spawnflag::OnlyAllyCharacters.is_set(trigger) || Spawnflag::OnlyCharactersInVehicles.is_set(trigger);
    passes_filter(names, trigger, character, None).filter(|passes| !(*passes && is_picky))
}
