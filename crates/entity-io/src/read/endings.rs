//! Inputs that end the map: the credits, and console commands that leave it. Each gets an exit of its own.

use waysmith_game::{EntityClass, InputEffect};
use waysmith_map::Entity;

use super::graph::IoGraph;
use crate::connection::Connection;
use crate::device::Mechanism;

/// Commands that load the map which they name.
const LOADING_COMMANDS: [&str; 3] = ["changelevel", "changelevel2", "map"];
const LEAVING_COMMANDS: [&str; 4] = ["disconnect", "startupmenu", "quit", "exit"];

/// How an input ends the map.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EndingInput {
    /// The map that it loads.
    pub map: Option<String>,
}

impl EndingInput {
    fn of(target: &Entity, connection: &Connection) -> Option<Self> {
        let class = EntityClass::of(target);
        if class.input_effect(&connection.input) == Some(InputEffect::EndsGame) {
            return Some(Self { map: None });
        }
        if connection.input != "command" || !class.inputs()?.contains(&connection.input) {
            return None;
        }
        connection.parameter.split(';').find_map(|command| {
            let mut words = command.split_whitespace();
            let verb = words.next()?.to_ascii_lowercase();
            if LOADING_COMMANDS.contains(&verb.as_str()) {
                return Some(Self { map: Some(words.next()?.into()) });
            }
            LEAVING_COMMANDS.contains(&verb.as_str()).then_some(Self { map: None })
        })
    }
}

impl IoGraph<'_> {
    /// The exit that an input to an entity finishes, if the input ends the map.
    pub fn ending_node(&mut self, entity: usize, connection: &Connection) -> Option<usize> {
        let ending = EndingInput::of(&self.entities[entity], connection)?;
        let key = (entity, ending);
        if let Some(node) = self.ending_nodes.get(&key) {
            return Some(*node);
        }
        let node = self.add_node(entity, Mechanism::Exit);
        self.nodes[node].ending = Some(key.1.clone());
        self.ending_nodes.insert(key, node);
        Some(node)
    }
}
