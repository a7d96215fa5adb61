//! From entities and their connections to devices and wires.
//!
//! `roles` gives each entity a node of the `graph`, by its role in the entity table. `connect` turns each connection
//! into wires by way of `vocabulary`, or hands it to `unmodelled`. `marks` adds the keys, flags and classes that are
//! not modelled, `implied` what the engine does without a connection, `players` and `touchers` what concerns players
//! and whatever else is in triggers, and `relevance` drops all that cannot affect a route.

mod activators;
mod added_outputs;
mod blasts;
mod breakables;
mod buttons;
mod characters;
mod connect;
mod door_links;
mod doors;
mod endings;
mod graph;
mod implied;
mod marks;
mod masters;
mod node;
mod objects;
mod players;
mod references;
mod relevance;
mod roles;
mod scenes;
mod side_effects;
mod touchers;
mod tracks;
mod trains;
mod unmodelled;
mod vocabulary;

pub use blasts::Blast;
use graph::IoGraph;
pub use marks::named_by_keys;
pub use node::{IoNode, MoverPose, PlayerInputs, SideEffect};
pub use touchers::admits_character;
use waysmith_game::StartRule;
use waysmith_map::Map;

use crate::connection::Connection;
use crate::context::{IoContext, entity_ref};
use crate::device::{Device, Wire};
use crate::limit::IoLimitExceeded;

pub struct RelevantIo {
    /// Their `start` and `states` are still to be worked out.
    pub devices: Vec<Device>,
    pub wires: Vec<Wire>,
    /// Indexed like `devices`.
    pub nodes: Vec<IoNode>,
}

pub fn relevant_io(map: &Map, context: &IoContext) -> Result<RelevantIo, IoLimitExceeded> {
    let mut graph = IoGraph::new(map, context)?;
    graph.link_makers()?;
    let is_single_player = context.profile.start_rule() == StartRule::OneSpawn;
    for (index, entity) in map.entities.iter().enumerate() {
        // A manager thinks before the events of its frame are served.
        for connection in
            entity.pairs().filter_map(|(key, text)| Connection::of_manager_key(entity, key, text))
        {
            graph.connect(index, "ontrigger", &connection)?;
        }
        // The game queues an output's connections last first.
        for (output, text) in entity.pairs().rev() {
            let never_fires = context.entry.rules_out(output)
                || (is_single_player && matches!(output, "onmultinewmap" | "onmultinewround"));
            if let Some(connection) = Connection::of_pair(output, text).filter(|_| !never_fires) {
                graph.connect_output(index, output, &connection)?;
            }
        }
    }
    marks::add_doubts(&mut graph, context.profile)?;
    graph.doubt_references()?;
    implied::add_wires(&mut graph, context)?;
    graph.link_blasts(context)?;
    graph.link_scenes(context)?;
    graph.link_characters(context)?;
    graph.switch_loose_objects(context);
    graph.link_other_touchers()?;
    graph.link_triggers_at_start(context)?;
    graph.link_players()?;
    graph.refuse_players_use()?;
    graph.test_other_activators()?;
    marks::link_stand_ins(&mut graph)?;
    let (nodes, wires) = relevance::prune(&map.entities, graph.nodes, graph.wires);
    let device = |node: &IoNode| Device {
        label: entity_ref(&map.entities[node.entity], node.entity, context.model_bounds[node.entity]),
        mechanism: node.mechanism.clone(),
        loaded: node.loaded,
        templated: node.templated,
        sheltered: node.sheltered,
        start: node.loaded.state,
        states: Vec::new(),
    };
    Ok(RelevantIo { devices: nodes.iter().map(device).collect(), wires, nodes })
}
