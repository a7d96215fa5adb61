//! From one connection to wires: one for each node that fires it and each target that it finds.

use waysmith_game::{EntityClass, EntityRole, PLAYER_CLASS};

use super::activators::is_own_activator;
use super::graph::IoGraph;
use super::scenes;
use super::vocabulary::{self, InputMeaning, OutputMeaning};
use crate::connection::{Connection, connections};
use crate::device::{DeviceInput, Mechanism};
use crate::limit::IoLimitExceeded;
use crate::transition::takes_value;
use crate::unmodelled::UnmodelledReason;
use waysmith_map::Entity;

/// A `logic_auto` fires this long after the map has loaded, and so after all that fires as it spawns.
const AUTO_DELAY: f32 = 0.2;

impl IoGraph<'_> {
    /// Adds a connection of one of an entity's outputs.
    pub fn connect_output(
        &mut self,
        entity: usize,
        output: &str,
        connection: &Connection,
    ) -> Result<(), IoLimitExceeded> {
        if output == "onpass"
            && let Some(trains) = self.trains_at.get(&entity)
        {
            for (train, place) in trains.clone() {
                self.connect(train, &format!("onpass{place}"), connection)?;
            }
            return Ok(());
        }
        if output == "ondeath"
            && let Some(makers) = self.makers_of.get(&entity)
        {
            for maker in makers.clone() {
                self.connect(maker, output, connection)?;
            }
            return Ok(());
        }
        let meaning = match self.global_condition(entity) {
            Some(true) => vocabulary::output(&self.entities[entity], &self.nodes[entity], output),
            Some(false) => return Ok(()),
            None => OutputMeaning::Unmodelled,
        };
        match meaning {
            OutputMeaning::FiresWith(outputs) => {
                let first = self.wires.len();
                for output in outputs {
                    self.connect(entity, output, connection)?;
                }
                for wire in self.wires[first..].iter_mut().filter(|wire| wire.from.index() == entity) {
                    wire.for_each = matches!(output, "onstarttouch" | "onendtouch");
                    if wire.output == "start" {
                        wire.delay += AUTO_DELAY;
                    } else if wire.output == "oncue" {
                        wire.delay += scenes::cue_delay(output);
                    }
                }
                Ok(())
            }
            OutputMeaning::AtSpawn => {
                let start = self.add_start_node(entity)?;
                self.connect(start, "start", connection)
            }
            OutputMeaning::Combat => {
                let node = self.add_unprompted_node(entity, UnmodelledReason::Combat, output);
                self.connect(node, output, connection)
            }
            OutputMeaning::Unmodelled if EntityRole::of(&self.entities[entity]) == EntityRole::Finale => {
                let node = self.add_doubt_after(entity, "onchangelevel", output)?;
                self.connect(node, output, connection)
            }
            OutputMeaning::Unmodelled => {
                let node = self.unprompted_node(entity, output);
                self.connect(node, output, connection)
            }
        }
    }

    /// The entities that send a counter `GetValue`, and so are the callers of its answer.
    fn askers_of(&self, counter: usize) -> Vec<usize> {
        let asks = |entity: &&Entity| {
            connections(entity)
                .any(|(.., it)| it.input == "getvalue" && self.entities[counter].is_named(it.target))
        };
        self.entities.iter().enumerate().filter(|(_, entity)| asks(entity)).map(|(index, _)| index).collect()
    }

    /// Adds a connection of one of a node's outputs.
    pub fn connect(
        &mut self,
        from: usize,
        output: &str,
        connection: &Connection,
    ) -> Result<(), IoLimitExceeded> {
        let sender = self.nodes[from].entity;
        let target = connection.target.to_ascii_lowercase();
        let mut targets = match target.as_str() {
            // These outputs name the player as their caller.
            "!self" | "!caller" if output == "onlockeduse" => Vec::new(),
            "!self" | "!caller" if output == "ongetvalue" => self.askers_of(sender),
            "!self" | "!caller" => vec![sender],
            "!activator" if is_own_activator(&self.nodes[from].mechanism, output) => vec![sender],
            name => self.templates.targets(&self.names, sender, name),
        };
        let mut receivers = Vec::new();
        let is_for_players = self.connect_to_players(from, output, connection)?;
        if targets.is_empty() {
            if !is_for_players
                && (target.starts_with('!') || target == PLAYER_CLASS)
                && let Some(node) = self.input_to_player(sender, connection)?
            {
                receivers.push((node, DeviceInput::Trigger, None));
            }
            targets = self.classes.all(&target);
        }
        if targets.is_empty() {
            for copy in self.templates.copies_named(&self.names, &target) {
                let node = self.unmodelled_input(copy, UnmodelledReason::Input, connection)?;
                receivers.extend(node.map(|node| (node, DeviceInput::Trigger, None)));
            }
        }
        for to in targets {
            if let Some(ending) = self.ending_node(to, connection) {
                receivers.push((ending, DeviceInput::Finish, None));
                continue;
            }
            receivers.extend(self.suit_strip_node(to, connection).map(|it| (it, DeviceInput::Trigger, None)));
            if let Some(relay) = self.added_output(from, to, connection)? {
                receivers.push((relay, DeviceInput::Enable, None));
                continue;
            }
            if let Some(trains) = self.switch_track(to, connection)? {
                receivers.extend(trains);
                continue;
            }
            let target = &self.entities[to];
            let is_the_mods_own = EntityClass::of(target).lacks_input(&connection.input)
                && self.fgd.declares_input(target.class(), &connection.input);
            let meaning = match vocabulary::input(&self.names, target, &self.nodes[to], connection) {
                InputMeaning::Nothing
                    if is_the_mods_own && self.nodes[to].mechanism != Mechanism::Passive =>
                {
                    InputMeaning::Unmodelled(UnmodelledReason::Input)
                }
                meaning => meaning,
            };
            match meaning {
                InputMeaning::Nothing => {}
                InputMeaning::Input(input) => receivers.push((to, input, None)),
                InputMeaning::InputWith(input, value) => receivers.push((to, input, Some(value))),
                InputMeaning::Unmodelled(reason) => {
                    if let Some(node) = self.unmodelled_input(to, reason, connection)? {
                        receivers.push((node, DeviceInput::Trigger, None));
                    }
                }
            }
        }
        for (to, input, own_value) in receivers {
            let value = match input {
                DeviceInput::FireUser => connection.input.trim_start_matches(char::is_alphabetic),
                _ if takes_value(input) => connection.parameter,
                _ => "",
            };
            let wire = self.add_wire(from, output, to, input)?;
            wire.value = own_value.or((!value.is_empty()).then(|| value.into()));
            wire.delay = connection.delay;
            wire.times = connection.times;
        }
        Ok(())
    }
}
