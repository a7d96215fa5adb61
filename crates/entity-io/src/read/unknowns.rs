//! What is not modelled. Each such thing gets a node, with wires for all that it might do.

use super::connection::Connection;
use super::{Draft, classes, vocabulary};
use crate::IoLimitExceeded;
use crate::device::{DeviceId, DeviceInput, Mechanism, UnmodelledReason, Wire};

/// The output of an unknown's node, where the map has no name for it.
const MAYBE: &str = "maybe";
/// Keys that `AddOutput` can rewrite without changing the way.
const LOOKS: [&str; 8] = ["render", "skin", "message", "color", "alpha", "health", "max_health", "effects"];
/// Console commands that only make a noise or show a text.
const CHATTER: [&str; 5] = ["say", "say_team", "echo", "play", "r_screenoverlay"];
const LONGEST_DETAIL: usize = 120;

type Found = Result<Option<usize>, IoLimitExceeded>;

impl Draft<'_> {
    fn add_unknown(&mut self, entity: usize, cause: UnmodelledReason, detail: &str) -> usize {
        let node = self.add_node(entity, Mechanism::Unknown { unprompted: false });
        self.nodes[node].unknown = Some((cause, detail.trim().chars().take(LONGEST_DETAIL).collect()));
        node
    }

    fn opaque(&mut self, entity: usize, detail: &str) -> usize {
        let node = self
            .opaque
            .get(&entity)
            .copied()
            .unwrap_or_else(|| self.add_unknown(entity, UnmodelledReason::Class, detail));
        *self.opaque.entry(entity).or_insert(node)
    }

    /// The node that fires those outputs of an entity for which there is no rule.
    pub(super) fn unprompted(&mut self, entity: usize, output: &str) -> usize {
        let node = self.opaque(entity, output);
        self.nodes[node].mechanism = Mechanism::Unknown { unprompted: true };
        node
    }

    /// Lets a random pick fire any of its entity's cases.
    pub(super) fn random_cases(&mut self) {
        for index in 0..self.wires.len() {
            let wire = &self.wires[index];
            if let Some(pick) =
                self.opaque.get(&wire.from.index()).filter(|_| wire.output.starts_with("oncase"))
            {
                self.wires.push(Wire { from: DeviceId(*pick as u32), ..wire.clone() });
            }
        }
    }

    /// The node for a script that an entity runs by itself.
    pub(super) fn own_script(&mut self, entity: usize, file: &str) -> Result<(), IoLimitExceeded> {
        let node = self.script(entity, file, true)?;
        self.nodes[node].mechanism = Mechanism::Unknown { unprompted: true };
        Ok(())
    }

    pub(super) fn told_unknown(
        &mut self,
        entity: usize,
        cause: UnmodelledReason,
        connection: &Connection,
    ) -> Found {
        let Connection { input, value, .. } = connection;
        let (detail, entities) = (format!("{input} {value}"), self.entities);
        let node = match cause {
            UnmodelledReason::AddOutput => return self.added_output(entity, value),
            UnmodelledReason::Script if input == "command" => {
                let verb = value.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
                let is_chatter = CHATTER.contains(&verb.as_str()) && !value.contains(';');
                return (!is_chatter).then(|| self.script(entity, &detail, false)).transpose();
            }
            UnmodelledReason::Script => self.script(entity, &detail, true)?,
            UnmodelledReason::Class => {
                let node = self.opaque(entity, &detail);
                self.nodes[node].is_alarming |= !classes::is_harmless(&entities[entity]);
                self.may_spawn(node, entity)?;
                node
            }
            UnmodelledReason::Random => {
                let node = self.opaque(entity, &detail);
                self.nodes[node].unknown = Some((cause, detail));
                node
            }
            UnmodelledReason::Input => {
                let node = self.add_unknown(entity, cause, &detail);
                self.may_tell(node, entity)?;
                node
            }
        };
        Ok(Some(node))
    }

    /// Players have no node, but an input can move them or change what filters make of them.
    pub(super) fn told_to_player(&mut self, sender: usize, connection: &Connection) -> Found {
        let detail = format!("{} {} {}", connection.target, connection.input, connection.value);
        let key = connection.value.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
        let node = match connection.input.as_str() {
            "addoutput" if is_about_looks(&key) => return Ok(None),
            "addoutput" => self.add_unknown(sender, UnmodelledReason::AddOutput, &detail),
            "setteam" | "setparent" => self.add_unknown(sender, UnmodelledReason::Input, &detail),
            input if input.contains("script") => self.script(sender, &detail, true)?,
            _ => return Ok(None),
        };
        self.nodes[node].is_alarming = true;
        if key == "targetname" || key == "classname" {
            let is_filtered = |index: &usize| {
                let filter = self.names.find(self.entities[*index].text("filtername"));
                filter.is_some_and(|filter| !filter.class().ends_with("team"))
            };
            let triggers: Vec<usize> =
                self.classes.all("trigger_*").into_iter().filter(is_filtered).collect();
            triggers
                .into_iter()
                .try_for_each(|trigger| self.wire(node, MAYBE, trigger, DeviceInput::Touch).map(drop))?;
        }
        Ok(Some(node))
    }

    fn may_tell(&mut self, node: usize, entity: usize) -> Result<(), IoLimitExceeded> {
        let inputs = vocabulary::telling_inputs(&self.nodes[entity].mechanism);
        // What spins or changes its parent stays solid, so it is only named.
        let stays = self.entities[entity].class() == "func_rotating" || inputs.is_empty();
        let inputs = if stays { &[DeviceInput::Test] } else { inputs };
        inputs.iter().try_for_each(|input| self.wire(node, MAYBE, entity, *input).map(drop))
    }

    /// An entity maker puts copies of a template's entities somewhere else.
    fn may_spawn(&mut self, node: usize, maker: usize) -> Result<(), IoLimitExceeded> {
        let template = self.names.first(self.entities[maker].text("entitytemplate"));
        template.map_or(Ok(()), |template| self.wire(node, MAYBE, template, DeviceInput::Trigger).map(drop))
    }

    /// A script may tell anything to the entities that it names, or if it names none, to all.
    fn script(&mut self, entity: usize, text: &str, may_reach_all: bool) -> Result<usize, IoLimitExceeded> {
        let node = self.add_unknown(entity, UnmodelledReason::Script, text);
        self.nodes[node].is_alarming = true;
        let words = text.split(|letter: char| letter.is_whitespace() || "\"'`(),;".contains(letter)).skip(1);
        let named: Vec<usize> =
            words.filter(|word| *word != "*").flat_map(|word| self.names.all(word)).collect();
        if named.is_empty() && may_reach_all {
            let everything = self.everything()?;
            self.wire(node, MAYBE, everything, DeviceInput::Trigger)?;
        }
        named.into_iter().try_for_each(|entity| self.may_tell(node, entity))?;
        Ok(node)
    }

    fn everything(&mut self) -> Result<usize, IoLimitExceeded> {
        if let Some(relay) = self.everything {
            return Ok(relay);
        }
        let relay = self.add_node(0, Mechanism::Relay { once: false, deaf_for: 0.0 });
        for entity in self.names.all("*") {
            // If any script could end the map, no way in a scripted map would count as blocked.
            if self.nodes[entity].mechanism == Mechanism::Exit {
                continue;
            }
            for input in vocabulary::telling_inputs(&self.nodes[entity].mechanism) {
                self.wire(relay, "ontrigger", entity, *input)?;
            }
        }
        Ok(*self.everything.insert(relay))
    }

    /// Either a new connection, with colons for its commas, or a new value for a key.
    fn added_output(&mut self, entity: usize, text: &str) -> Found {
        let (key, value) = text.trim().split_once(' ').unwrap_or((text, ""));
        let fields: Vec<&str> = value.split([':', ',']).collect();
        let is_idle = self.nodes[entity].mechanism == Mechanism::Passive && fields.len() < 2;
        if is_idle || is_about_looks(&key.to_ascii_lowercase()) {
            return Ok(None);
        }
        let node = self.add_unknown(entity, UnmodelledReason::AddOutput, text);
        if fields.len() < 2 {
            self.may_tell(node, entity)?;
        } else if !fields[1].eq_ignore_ascii_case("addoutput") {
            self.connect(node, &key.to_ascii_lowercase(), &Connection::of_fields(&fields))?;
        }
        Ok(Some(node))
    }
}

fn is_about_looks(key: &str) -> bool {
    LOOKS.iter().any(|stem| key.starts_with(stem))
}
