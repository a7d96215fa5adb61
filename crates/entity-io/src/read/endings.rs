//! Inputs that end the map: the credits, and console commands that leave it. Each gets an exit of its own.

use waysmith_game::{EntityClass, InputEffect, MapEnding};
use waysmith_map::Entity;

use super::graph::IoGraph;
use crate::connection::Connection;
use crate::device::Mechanism;

fn ending_of(target: &Entity, connection: &Connection) -> Option<MapEnding> {
    let class = EntityClass::of(target);
    if class.input_effect(&connection.input) == Some(InputEffect::EndsGame) {
        return Some(MapEnding { map: None });
    }
    if connection.input != "command" || !class.inputs()?.contains(&connection.input) {
        return None;
    }
    connection.parameter.split(';').find_map(MapEnding::of_command)
}

impl IoGraph<'_> {
    /// The exit that an input to an entity finishes, if the input ends the map.
    pub fn ending_node(&mut self, entity: usize, connection: &Connection) -> Option<usize> {
        let ending = ending_of(&self.entities[entity], connection)?;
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
