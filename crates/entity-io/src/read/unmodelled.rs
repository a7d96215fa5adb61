//! Unmodelled inputs, outputs and scripts. Each gets a node, with wires for all that it might do.

use waysmith_game::{
    CommandEffect, Coverage, EntityClass, EntityRole, InputEffect, Onset, OtherInputs, PLAYER_CLASS,
};
use waysmith_map::Entity;

use super::graph::IoGraph;
use super::node::{SideEffect, UnmodelledAction};
use super::side_effects::{command_effect, side_effect};
use super::vocabulary::inputs_that_matter;
use crate::changes::is_cosmetic_key;
use crate::connection::{Connection, connections};
use crate::device::{DeviceId, DeviceInput, Mechanism, Wire};
use crate::limit::IoLimitExceeded;
use crate::unmodelled::UnmodelledReason;

/// The output of an unmodelled node, where the map has no name for it.
const MAYBE: &str = "maybe";
/// In characters.
const LONGEST_TEXT: usize = 120;

impl IoGraph<'_> {
    pub fn add_unmodelled_node(&mut self, entity: usize, reason: UnmodelledReason, text: &str) -> usize {
        let node = self.add_node(entity, Mechanism::Unknown { unprompted: false });
        self.set_action(node, reason, text);
        node
    }

    /// Adds a node that may act at any time.
    pub fn add_unprompted_node(&mut self, entity: usize, reason: UnmodelledReason, text: &str) -> usize {
        let node = self.add_unmodelled_node(entity, reason, text);
        self.nodes[node].mechanism = Mechanism::Unknown { unprompted: true };
        node
    }

    /// Adds a node that sends no inputs, and only does something to players or their way.
    pub fn add_side_effect(
        &mut self,
        entity: usize,
        reason: UnmodelledReason,
        text: &str,
        effect: SideEffect,
    ) -> usize {
        let node = self.add_node(entity, Mechanism::Unknown { unprompted: false });
        let text = text.chars().take(LONGEST_TEXT).collect();
        self.nodes[node].unmodelled = Some(UnmodelledAction { reason, text, side_effect: Some(effect) });
        self.nodes[node].is_always_relevant = true;
        node
    }

    fn set_action(&mut self, node: usize, reason: UnmodelledReason, text: &str) {
        let side_effect = side_effect(&self.entities[self.nodes[node].entity], reason, text.trim());
        let text = text.trim().chars().take(LONGEST_TEXT).collect();
        self.nodes[node].unmodelled = Some(UnmodelledAction { reason, text, side_effect });
    }

    /// The one node for all that an entity's class does beyond the model. It is named after the first such `text`.
    fn class_node(&mut self, entity: usize, text: &str) -> usize {
        if let Some(node) = self.unmodelled_nodes.get(&entity) {
            return *node;
        }
        let node = self.add_unmodelled_node(entity, UnmodelledReason::Class, text);
        self.unmodelled_nodes.insert(entity, node);
        node
    }

    /// The node that fires an entity's unmodelled outputs: at any time, unless its class waits for an input.
    pub fn unprompted_node(&mut self, entity: usize, output: &str) -> usize {
        let node = self.class_node(entity, output);
        let own = &self.entities[entity];
        let unprompted = EntityClass::of(own).onset_of(own) != Onset::Input;
        self.nodes[node].mechanism = Mechanism::Unknown { unprompted };
        node
    }

    /// Adds a node for what an entity may do beyond the model whenever it fires an output.
    pub fn add_doubt_after(
        &mut self,
        entity: usize,
        output: &str,
        text: &str,
    ) -> Result<usize, IoLimitExceeded> {
        let node = self.add_unmodelled_node(entity, UnmodelledReason::Class, text);
        self.add_wire(entity, output, node, DeviceInput::Trigger)?;
        Ok(node)
    }

    /// Lets wires of one output fire more often and with other values than in the model, after the output `after`.
    pub fn doubt_wires(&mut self, wires: &[Wire], after: &str) -> Result<(), IoLimitExceeded> {
        let Some(first) = wires.first() else { return Ok(()) };
        let node = self.add_doubt_after(first.from.index(), after, &first.output)?;
        for wire in wires {
            let copy = self.add_wire(node, &wire.output, wire.to.index(), wire.input)?;
            copy.value.clone_from(&wire.value);
            copy.delay = wire.delay;
        }
        Ok(())
    }

    /// Lets a random pick fire any of its entity's cases.
    pub fn link_random_cases(&mut self) {
        for index in 0..self.wires.len() {
            let wire = &self.wires[index];
            if wire.output.starts_with("oncase")
                && let Some(pick) = self.unmodelled_nodes.get(&wire.from.index())
            {
                self.wires.push(Wire { from: DeviceId(*pick as u32), ..wire.clone() });
            }
        }
    }

    /// Adds the node for a script that an entity runs by itself.
    pub fn add_entity_script(&mut self, entity: usize, file: &str) -> Result<(), IoLimitExceeded> {
        let node = self.add_script(entity, file, true)?;
        self.nodes[node].mechanism = Mechanism::Unknown { unprompted: true };
        Ok(())
    }

    /// Adds the node for a console command that an entity runs by itself, unless that is harmless.
    pub fn add_entity_command(&mut self, entity: usize, command: &str) -> Result<(), IoLimitExceeded> {
        if command_effect(command) != CommandEffect::Inert {
            let node = self.add_script(entity, &format!("command {command}"), false)?;
            self.nodes[node].mechanism = Mechanism::Unknown { unprompted: true };
        }
        Ok(())
    }

    /// The node that an unmodelled input to an entity triggers, unless the input is plainly harmless.
    pub fn unmodelled_input(
        &mut self,
        entity: usize,
        reason: UnmodelledReason,
        connection: &Connection,
    ) -> Result<Option<usize>, IoLimitExceeded> {
        let Connection { input, parameter, .. } = connection;
        let text = format!("{input} {parameter}");
        let node = match reason {
            UnmodelledReason::AddOutput => return self.add_output(entity, parameter),
            UnmodelledReason::Script
                if input == "command" && command_effect(parameter) == CommandEffect::Inert =>
            {
                return Ok(None);
            }
            UnmodelledReason::Script => self.add_script(entity, &text, input != "command")?,
            UnmodelledReason::Class if self.players.aliases.has(self.entities[entity].text("target")) => {
                let node = self.add_unmodelled_node(entity, UnmodelledReason::Input, &text);
                self.nodes[node].is_always_relevant = true;
                node
            }
            UnmodelledReason::Class => {
                let node = self.class_node(entity, &text);
                self.nodes[node].is_always_relevant |= acts_on_inputs(&self.entities[entity]);
                self.may_redirect_trains(node, entity)?;
                // An entity maker spawns copies of a template's entities somewhere else.
                if let Some(template) = self.names.first(self.entities[entity].text("entitytemplate")) {
                    self.add_wire(node, MAYBE, template, DeviceInput::Trigger)?;
                }
                node
            }
            UnmodelledReason::Random => {
                let node = self.class_node(entity, &text);
                self.set_action(node, reason, &text);
                node
            }
            UnmodelledReason::Input
            | UnmodelledReason::Key
            | UnmodelledReason::Combat
            | UnmodelledReason::GlobalName => {
                let node = self.add_unmodelled_node(entity, reason, &text);
                self.put_in_doubt(node, entity)?;
                node
            }
        };
        Ok(Some(node))
    }

    /// The node that an input to a player triggers, if it can move them or change their team.
    pub fn input_to_player(
        &mut self,
        sender: usize,
        connection: &Connection,
    ) -> Result<Option<usize>, IoLimitExceeded> {
        let text = format!("{} {} {}", connection.target, connection.input, connection.parameter);
        let key = first_word(connection.parameter);
        let node = match connection.input.as_str() {
            "addoutput" if is_cosmetic_key(&key) || ["health", "max_health", "effects"].contains(&&*key) => {
                return Ok(None);
            }
            "addoutput" if key.starts_with("on") => return self.add_output(sender, connection.parameter),
            "addoutput" => self.add_unmodelled_node(sender, UnmodelledReason::AddOutput, &text),
            input
                if EntityClass::named(PLAYER_CLASS).input_effect(input) == Some(InputEffect::Unmodelled) =>
            {
                self.add_unmodelled_node(sender, UnmodelledReason::Input, &text)
            }
            input if input.contains("script") => self.add_script(sender, &text, true)?,
            _ => return Ok(None),
        };
        self.nodes[node].is_always_relevant = true;
        Ok(Some(node))
    }

    /// Lets a node do anything to an entity, and fire any of its outputs.
    pub fn put_in_doubt(&mut self, node: usize, entity: usize) -> Result<(), IoLimitExceeded> {
        // The other kinds fire their outputs through the inputs that matter to them.
        if inputs_that_matter(&self.nodes[entity].mechanism).is_empty()
            || matches!(self.nodes[entity].mechanism, Mechanism::Trigger { .. })
        {
            self.stand_ins.entry(entity).or_default().push(node);
        }
        self.may_redirect_trains(node, entity)?;
        self.may_send_anything(node, entity)
    }

    fn may_redirect_trains(&mut self, node: usize, path_node: usize) -> Result<(), IoLimitExceeded> {
        for (train, _) in self.trains_at.get(&path_node).cloned().unwrap_or_default() {
            self.may_send_anything(node, train)?;
        }
        Ok(())
    }

    /// Adds a wire for each input that matters to an entity.
    fn may_send_anything(&mut self, node: usize, entity: usize) -> Result<(), IoLimitExceeded> {
        self.may_prompt(node, entity)?;
        let mut inputs = inputs_that_matter(&self.nodes[entity].mechanism);
        // These stay solid as they turn or animate. `Test` changes nothing, but marks the entity as affected.
        let stays_solid = match EntityRole::of(&self.entities[entity]) {
            EntityRole::Rotator => true,
            EntityRole::DynamicProp => self.nodes[node].entity == entity,
            _ => false,
        };
        if inputs.is_empty() || stays_solid {
            inputs = &[DeviceInput::Test];
        }
        for input in inputs {
            self.add_wire(node, MAYBE, entity, *input)?;
        }
        Ok(())
    }

    /// Lets a node set off an entity whose class waits for an input.
    fn may_prompt(&mut self, node: usize, entity: usize) -> Result<(), IoLimitExceeded> {
        let own = &self.entities[entity];
        if self.nodes[entity].mechanism == Mechanism::Passive
            && EntityClass::of(own).onset_of(own) == Onset::Input
        {
            let prompted = self.class_node(entity, "");
            self.nodes[prompted].is_always_relevant |= acts_on_inputs(own);
            let output = if self.broadcast == Some(node) { "ontrigger" } else { MAYBE };
            self.add_wire(node, output, prompted, DeviceInput::Trigger)?;
        }
        Ok(())
    }

    /// A script may send any input to the entities that it names. If it names none, `may_broadcast` lets it reach all.
    fn add_script(
        &mut self,
        entity: usize,
        text: &str,
        may_broadcast: bool,
    ) -> Result<usize, IoLimitExceeded> {
        let node = self.add_unmodelled_node(entity, UnmodelledReason::Script, text);
        self.nodes[node].is_always_relevant = true;
        let words = text.split(|letter: char| letter.is_whitespace() || "\"'`(),;".contains(letter)).skip(1);
        let mut named: Vec<usize> =
            words.filter(|word| *word != "*").flat_map(|word| self.names.all(word)).collect();
        // A command may also find entities by their class, or all of them by a wildcard.
        let commands = text.strip_prefix("command ").into_iter().flat_map(|line| line.split(';'));
        let operating = commands.filter(|command| CommandEffect::of(command) == CommandEffect::Operate);
        for target in operating.filter_map(|command| command.split_whitespace().nth(1)) {
            named.extend(self.classes.all(target));
        }
        if named.is_empty() && may_broadcast {
            let broadcast = self.broadcast_node()?;
            self.add_wire(node, MAYBE, broadcast, DeviceInput::Trigger)?;
        }
        for entity in named {
            self.may_send_anything(node, entity)?;
        }
        Ok(node)
    }

    fn broadcast_node(&mut self) -> Result<usize, IoLimitExceeded> {
        const WORLD: usize = 0;
        if let Some(relay) = self.broadcast {
            return Ok(relay);
        }
        let relay = self.add_node(WORLD, Mechanism::Relay { once: false, deaf_for: 0.0 });
        self.broadcast = Some(relay);
        for entity in self.names.all("*") {
            self.may_prompt(relay, entity)?;
            // If any script could end the map, no route in a scripted map would count as blocked.
            if self.nodes[entity].mechanism == Mechanism::Exit {
                continue;
            }
            for input in inputs_that_matter(&self.nodes[entity].mechanism) {
                self.add_wire(relay, "ontrigger", entity, *input)?;
            }
        }
        Ok(relay)
    }

    /// The parameter of `AddOutput` is a new connection, with colons for its commas, or a new value for a key.
    fn add_output(&mut self, entity: usize, parameter: &str) -> Result<Option<usize>, IoLimitExceeded> {
        let (key, value) = parameter.trim().split_once(' ').unwrap_or((parameter, ""));
        let key = key.to_ascii_lowercase();
        let fields: Vec<&str> = value.split([':', ',']).collect();
        let sets_key = fields.len() < 2;
        let is_moot = match (key.as_str(), &self.nodes[entity].mechanism) {
            // Under its new name it may get inputs, which can fire its outputs.
            ("targetname", Mechanism::Passive) => connections(&self.entities[entity]).next().is_none(),
            (_, Mechanism::Passive | Mechanism::Scene { .. } | Mechanism::Characters { .. }) => sets_key,
            ("health" | "max_health", mechanism) => *mechanism != Mechanism::Breakable,
            ("effects", _) => EntityRole::of(&self.entities[entity]) != EntityRole::Brush,
            _ => false,
        };
        if is_cosmetic_key(&key) || is_moot {
            return Ok(None);
        }
        let node = self.add_unmodelled_node(entity, UnmodelledReason::AddOutput, parameter);
        if sets_key {
            self.put_in_doubt(node, entity)?;
        } else if !fields[1].eq_ignore_ascii_case("addoutput") {
            self.connect(node, &key, &Connection::of_fields(&fields))?;
        }
        Ok(Some(node))
    }
}

/// Whether inputs to an entity with no modelled behaviour may do more than make it fire outputs.
fn acts_on_inputs(entity: &Entity) -> bool {
    let class = EntityClass::of(entity);
    class.other_inputs() != OtherInputs::Inert
        && (class.coverage == Coverage::Modelled || !class.influences().is_empty())
}

/// In lower case.
fn first_word(text: &str) -> String {
    text.split_whitespace().next().unwrap_or_default().to_ascii_lowercase()
}
