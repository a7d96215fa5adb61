//! Masters, which keep doors and buttons from working, and the global states that they ask for.

use std::collections::BTreeMap;

use waysmith_game::{Coverage, EntityClass, EntityRole, KNOWN_GLOBAL_CLASS, Spawnflag};
use waysmith_map::{Entity, NameIndex};

use super::graph::IoGraph;
use super::node::IoNode;
use crate::device::{DeviceId, DeviceInput, DeviceState, Mechanism};
use crate::limit::IoLimitExceeded;
use crate::transition::MAX_FLAGS;

/// A global state is a branch that nothing tests.
pub fn global(entity: &Entity) -> IoNode {
    let mut node = IoNode::new(Mechanism::Branch, DeviceState::On);
    let is_on = Spawnflag::SetInitialState.is_set(entity) && entity.number("initialstate") == 1.0;
    node.loaded.value = f32::from(u8::from(is_on));
    // The next map may ask for it.
    node.is_always_relevant = true;
    node
}

fn global_name(entity: &Entity) -> String {
    entity.text("globalstate").to_ascii_lowercase()
}

pub fn known_globals(entities: &[Entity]) -> BTreeMap<String, bool> {
    let known = entities.iter().filter(|entity| entity.class() == KNOWN_GLOBAL_CLASS);
    known.map(|entity| (global_name(entity), entity.number("initialstate") == 1.0)).collect()
}

impl IoGraph<'_> {
    /// Whether the global state is on that a start-up event waits for. `None` if that depends on earlier maps.
    pub fn global_condition(&self, entity: usize) -> Option<bool> {
        if self.nodes[entity].mechanism != Mechanism::Start
            || self.entities[entity].text("globalstate").is_empty()
        {
            return Some(true);
        }
        self.known_globals.get(&global_name(&self.entities[entity])).copied()
    }

    pub fn link_masters(&mut self) -> Result<(), IoLimitExceeded> {
        let entities = self.entities;
        let globals = self.merge_globals();
        let by_target = NameIndex::by_key(entities, "target");
        let follows_another_map = self.may_follow_another_map();
        let mut sources_of = BTreeMap::new();
        for master in
            (0..entities.len()).filter(|index| EntityRole::of(&entities[*index]) == EntityRole::Master)
        {
            let sources = by_target.all(entities[master].text("targetname"));
            self.nodes[master].mechanism = Mechanism::Master { sources: sources.len().min(MAX_FLAGS) as u32 };
            let state = global_name(&entities[master]);
            if sources.len() > MAX_FLAGS
                || (follows_another_map && !state.is_empty() && !self.known_globals.contains_key(&state))
            {
                let doubt =
                    self.unprompted_node(master, if state.is_empty() { "target" } else { "globalstate" });
                self.add_wire(doubt, "maybe", master, DeviceInput::Enable)?;
                self.add_wire(doubt, "maybe", master, DeviceInput::Disable)?;
            }
            if !state.is_empty() {
                self.nodes[master].loaded.held = true;
            }
            if let Some(&global) = globals.get(&state).filter(|_| !state.is_empty()) {
                self.nodes[master].loaded.held = self.nodes[global].loaded.value == 0.0;
                self.switch_with(global, master)?;
            }
            sources_of.insert(master, sources);
        }
        for wire in self.wires.iter_mut().filter(|wire| wire.input == DeviceInput::ToggleFlag) {
            if let Some(sources) = sources_of.get(&wire.to.index()) {
                // The game takes any other sender for the last source.
                let own = sources.binary_search(&self.nodes[wire.from.index()].entity);
                wire.value = Some(own.unwrap_or(sources.len().saturating_sub(1)).to_string());
            }
        }
        for (index, entity) in entities.iter().enumerate() {
            if EntityRole::of(entity).obeys_master()
                && let Some(master) = self.names.first(entity.text("master"))
            {
                self.obey(index, master)?;
            }
        }
        Ok(())
    }

    /// Lets the first entity of each global state stand for all of them. Returns those by the states' names.
    fn merge_globals(&mut self) -> BTreeMap<String, usize> {
        let (mut globals, mut firsts) = (BTreeMap::new(), BTreeMap::new());
        for (index, entity) in self.entities.iter().enumerate() {
            if EntityRole::of(entity) == EntityRole::Global {
                let first = *globals.entry(global_name(entity)).or_insert(index);
                let known =
                    self.known_globals.get(&global_name(entity)).map(|is_on| f32::from(u8::from(*is_on)));
                self.nodes[first].loaded.value =
                    known.unwrap_or(self.nodes[first].loaded.value.max(self.nodes[index].loaded.value));
                firsts.insert(index, first);
            }
        }
        for wire in &mut self.wires {
            if matches!(wire.input, DeviceInput::Set | DeviceInput::Toggle | DeviceInput::ToggleAndTest)
                && let Some(first) = firsts.get(&wire.to.index())
            {
                wire.to = DeviceId(*first as u32);
            }
        }
        globals
    }

    fn obey(&mut self, entity: usize, master: usize) -> Result<(), IoLimitExceeded> {
        if let Mechanism::Master { sources } = self.nodes[master].mechanism {
            self.nodes[entity].loaded.held = sources > 0 || self.nodes[master].loaded.held;
            self.switch_with(master, entity)?;
            // A master that is gone forbids nothing.
            self.add_wire(master, "removed", entity, DeviceInput::Enable)?;
            if self.nodes[master].templated || self.nodes[entity].templated {
                let doubt = self.unprompted_node(master, "master");
                self.add_wire(doubt, "master", entity, DeviceInput::Enable)?;
                self.add_wire(doubt, "master", entity, DeviceInput::Disable)?;
            }
        } else if EntityClass::of(&self.entities[master]).coverage == Coverage::Unmodelled {
            let doubt = self.unprompted_node(master, "master");
            self.add_wire(doubt, "master", entity, DeviceInput::Disable)?;
        }
        Ok(())
    }

    fn switch_with(&mut self, from: usize, to: usize) -> Result<(), IoLimitExceeded> {
        self.add_wire(from, "raised", to, DeviceInput::Enable)?;
        self.add_wire(from, "lowered", to, DeviceInput::Disable)?;
        Ok(())
    }
}
