//! Wires for what the engine does without any connection.

use std::collections::BTreeMap;

use waysmith_game::{EntityRole, Spawnflag, starts_disabled};
use waysmith_map::leading_number;

use super::graph::IoGraph;
use super::roles::{self, SLOTS};
use crate::device::{DeviceInput, DeviceState, Mechanism};
use crate::limit::IoLimitExceeded;

pub fn add_wires(graph: &mut IoGraph) -> Result<(), IoLimitExceeded> {
    for (index, entity) in graph.entities.iter().enumerate() {
        match graph.nodes[index].mechanism {
            Mechanism::Door { .. } => link_double_doors(graph, index)?,
            Mechanism::Breakable if roles::resists_shots(entity, &graph.names) => {
                let damage = graph.unprompted_node(index, "damage");
                graph.add_wire(damage, "damage", index, DeviceInput::Break)?;
            }
            Mechanism::Template => link_template(graph, index)?,
            Mechanism::Listener { .. } => link_listener(graph, index)?,
            Mechanism::Timer { .. } if !starts_disabled(entity) => {
                send_at_start(graph, index, DeviceInput::Enable)?
            }
            Mechanism::Train { .. } if entity.number("speed") != 0.0 => {
                send_at_start(graph, index, DeviceInput::Forward)?;
            }
            _ => {}
        }
        if !entity.text("vscripts").is_empty() {
            graph.add_entity_script(index, entity.text("vscripts"))?;
        }
    }
    graph.link_random_cases();
    mark_train_stops(graph);
    link_children(graph)
}

fn send_at_start(graph: &mut IoGraph, entity: usize, input: DeviceInput) -> Result<(), IoLimitExceeded> {
    let start = graph.add_node(entity, Mechanism::Start);
    graph.add_wire(start, "start", entity, input)?;
    Ok(())
}

/// Makes the doors that are paired with one open and close with it.
fn link_double_doors(graph: &mut IoGraph, door: usize) -> Result<(), IoLimitExceeded> {
    let entity = &graph.entities[door];
    let is_prop = EntityRole::of(entity) == EntityRole::PropDoor;
    let keys: &[&str] = if is_prop { &["targetname", "slavename"] } else { &["chainstodoor"] };
    let mut others: Vec<usize> = keys.iter().flat_map(|key| graph.names.all(entity.text(key))).collect();
    others.retain(|other| *other != door && graph.entities[*other].class() == entity.class());
    for other in others {
        move_together(graph, door, other)?;
        // A slave moves its master too, but a chain runs one way. A door of the same name adds its own wires.
        if is_prop && !graph.entities[other].is_named(entity.text("targetname")) {
            move_together(graph, other, door)?;
        }
    }
    Ok(())
}

fn move_together(graph: &mut IoGraph, leader: usize, follower: usize) -> Result<(), IoLimitExceeded> {
    graph.add_wire(leader, "onopen", follower, DeviceInput::Open)?;
    graph.add_wire(leader, "onclose", follower, DeviceInput::Close)?;
    Ok(())
}

fn link_template(graph: &mut IoGraph, template: usize) -> Result<(), IoLimitExceeded> {
    let entity = &graph.entities[template];
    let removes_originals = !Spawnflag::DontRemoveTemplateEntities.is_set(entity);
    for slot in 1..=SLOTS {
        for member in graph.names.all(entity.text(&format!("template{slot:02}"))) {
            graph.nodes[member].templated |= removes_originals;
            graph.add_wire(template, "onentityspawned", member, DeviceInput::Spawn)?;
        }
    }
    Ok(())
}

/// A listener's value has one bit for each branch.
fn link_listener(graph: &mut IoGraph, listener: usize) -> Result<(), IoLimitExceeded> {
    let branches = roles::watched_branches(&graph.entities[listener], &graph.names);
    for (bit, branch) in branches.into_iter().enumerate() {
        graph.nodes[listener].loaded.value += graph.nodes[branch].loaded.value * (1 << bit) as f32;
        graph.add_wire(branch, "raised", listener, DeviceInput::Add)?.value = Some(bit.to_string());
        graph.add_wire(branch, "lowered", listener, DeviceInput::Subtract)?.value = Some(bit.to_string());
    }
    Ok(())
}

/// A train rests at the path nodes that stop it, and at any node if something else can stop it.
fn mark_train_stops(graph: &mut IoGraph) {
    for wire in &graph.wires {
        let stops = match wire.input {
            DeviceInput::Stop | DeviceInput::Toggle => true,
            DeviceInput::SetSpeed => wire.value.as_deref().is_none_or(|speed| leading_number(speed) == 0.0),
            _ => false,
        };
        let train = &mut graph.nodes[wire.to.index()];
        if stops && matches!(train.mechanism, Mechanism::Train { .. }) {
            let passed = wire.output.strip_prefix("onpass").filter(|_| wire.from == wire.to);
            let passed = passed.and_then(|node| node.parse().ok()).map(DeviceState::Node);
            for pose in &mut train.poses {
                pose.rests |= passed.is_none_or(|node| node == pose.state);
            }
        }
    }
}

/// An entity that is removed takes its children with it.
fn link_children(graph: &mut IoGraph) -> Result<(), IoLimitExceeded> {
    let mut children: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (child, entity) in graph.entities.iter().enumerate() {
        if let Some(parent) = graph.names.parent_of(entity) {
            children.entry(parent).or_default().push(child);
        }
    }
    let killed =
        graph.wires.iter().filter(|wire| wire.input == DeviceInput::Kill).map(|wire| wire.to.index());
    let breakable =
        children.keys().copied().filter(|parent| graph.nodes[*parent].mechanism == Mechanism::Breakable);
    let mut removed: Vec<usize> = killed.chain(breakable).collect();
    while let Some(parent) = removed.pop() {
        for child in children.remove(&parent).unwrap_or_default() {
            graph.add_wire(parent, "removed", child, DeviceInput::Kill)?;
            removed.push(child);
        }
    }
    Ok(())
}
