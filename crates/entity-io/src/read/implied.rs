//! Wires for what the engine does without any connection.

use std::collections::{BTreeMap, BTreeSet};

use waysmith_game::starts_disabled;

use super::graph::IoGraph;
use super::node::Behaviour;
use super::roles;
use crate::context::IoContext;
use crate::device::{DeviceInput, Mechanism};
use crate::limit::IoLimitExceeded;
use crate::unmodelled::UnmodelledReason;

pub fn add_wires(graph: &mut IoGraph, context: &IoContext) -> Result<(), IoLimitExceeded> {
    graph.link_chained_doors()?;
    graph.link_double_doors()?;
    graph.link_masters()?;
    graph.link_breakables(context)?;
    let positions = graph.link_wheels(context.model_bounds)?;
    graph.add_stops(positions)?;
    for (index, entity) in graph.entities.iter().enumerate() {
        match graph.nodes[index].mechanism {
            Mechanism::Listener { .. } => link_listener(graph, index)?,
            Mechanism::Timer { .. } if !starts_disabled(entity) => {
                send_at_start(graph, index, DeviceInput::Enable)?
            }
            Mechanism::Relay { once: true, .. } if entity.get("onspawn").is_some() => {
                send_at_start(graph, index, DeviceInput::Kill)?
            }
            Mechanism::Train { .. } => graph.start_train(index)?,
            Mechanism::Button { .. } if entity.number("auto_disable") != 0.0 => {
                graph.add_wire(index, "onfullyclosed", index, DeviceInput::Disable)?;
            }
            _ => {}
        }
        let is_random = entity.number("userandomtime") != 0.0
            && entity.number("lowerrandombound") < entity.number("upperrandombound");
        if is_random && matches!(graph.nodes[index].mechanism, Mechanism::Timer { .. }) {
            let sooner = graph.add_unprompted_node(index, UnmodelledReason::Random, "userandomtime");
            graph.add_wire(sooner, "maybe", index, DeviceInput::Trigger)?;
        }
        link_templates(graph, index)?;
        if !entity.text("vscripts").is_empty() {
            graph.add_entity_script(index, entity.text("vscripts"))?;
        }
    }
    stop_idle_counters(graph);
    graph.link_random_cases();
    graph.finish_tracks()?;
    link_children(graph)
}

fn send_at_start(graph: &mut IoGraph, entity: usize, input: DeviceInput) -> Result<(), IoLimitExceeded> {
    let start = graph.add_start_node(entity)?;
    graph.add_wire(start, "start", entity, input)?;
    Ok(())
}

fn link_templates(graph: &mut IoGraph, member: usize) -> Result<(), IoLimitExceeded> {
    let memberships =
        Vec::from_iter(graph.templates.of(member).iter().map(|it| (it.template, it.is_renamed)));
    for &(template, is_renamed) in &memberships {
        graph.add_wire(template, "spawning", member, DeviceInput::Spawn)?;
        // One device cannot stand for both the entity and a copy that has another name.
        if is_renamed && !graph.nodes[member].templated {
            let copy = graph.add_unmodelled_node(template, UnmodelledReason::Input, "forcespawn");
            graph.add_wire(template, "spawning", copy, DeviceInput::Trigger)?;
            graph.add_wire(copy, "maybe", member, DeviceInput::Test)?;
        }
    }
    if graph.nodes[member].mechanism == Mechanism::Start && !memberships.is_empty() {
        graph.add_wire(member, "spawned", member, DeviceInput::Trigger)?;
    }
    Ok(())
}

/// A counter without limits never reaches one. Unless its value is read, it may as well keep that.
fn stop_idle_counters(graph: &mut IoGraph) {
    let read = graph.wires.iter().filter(|wire| matches!(wire.output.as_str(), "outvalue" | "ongetvalue"));
    let read = BTreeSet::from_iter(read.map(|wire| wire.from));
    for wire in graph.wires.iter_mut().filter(|wire| !read.contains(&wire.to)) {
        if graph.nodes[wire.to.index()].mechanism == (Mechanism::Counter { min: 0.0, max: 0.0 })
            && matches!(wire.input, DeviceInput::Add | DeviceInput::Subtract)
        {
            wire.value = Some("0".into());
        }
    }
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
    let removes_itself = |parent: &usize| {
        use Mechanism::{Breakable, Relay, Trigger};
        let node = &graph.nodes[*parent];
        node.behaviour == Behaviour::OfClass
            && matches!(node.mechanism, Breakable | Trigger { once: true, .. } | Relay { once: true, .. })
    };
    let mut removed: Vec<usize> = killed.chain(children.keys().copied().filter(removes_itself)).collect();
    while let Some(parent) = removed.pop() {
        for child in children.remove(&parent).unwrap_or_default() {
            graph.add_wire(parent, "removed", child, DeviceInput::Kill)?;
            removed.push(child);
        }
    }
    Ok(())
}
