//! Whoever may set off a trigger in ways that are not modelled: characters, players in vehicles, and players whom a
//! filter may or may not pass.

use waysmith_game::{ClassTrait, EntityClass, EntityRole, Spawnflag};
use waysmith_map::{Entity, NameIndex};

use super::graph::IoGraph;
use super::node::Behaviour;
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
