//! The doubts that the entity table raises without any connection: keys and spawnflags that are not modelled, and
//! unmodelled classes that act on the entities that they name.

use waysmith_game::{Coverage, EntityClass, EntityRole, Influence, OtherInputs, Profile};
use waysmith_map::{Entity, NameIndex};

use super::blasts::Blast;
use super::graph::IoGraph;
use super::vocabulary::responds_to_inputs;
use crate::connection::Connection;
use crate::device::{DeviceInput, Mechanism};
use crate::limit::IoLimitExceeded;
use crate::unmodelled::UnmodelledReason;

/// Keys that hold a name without acting on the entities that have it.
const PASSIVE_KEYS: [&str; 7] =
    ["classname", "targetname", "parentname", "spawnflags", "id", "hammerid", "model"];
/// Bounds the work for a name that thousands of entities have.
const MAX_NAMED: usize = 256;

/// The entities whose names are in an entity's values. In GoldSrc's way a key may be a name too, with a delay for its value.
pub fn named_by_keys(names: &NameIndex, entity: &Entity) -> Vec<usize> {
    let pairs = entity.pairs().filter(|(key, value)| !PASSIVE_KEYS.contains(key) && !value.starts_with('*'));
    let words = pairs.flat_map(|(key, value)| {
        let name = key.split('#').next().filter(|_| value.parse::<f32>().is_ok());
        name.into_iter().chain([value])
    });
    let mut named = Vec::from_iter(words.flat_map(|word| names.all(word)).take(MAX_NAMED));
    named.sort_unstable();
    named.dedup();
    named
}

pub fn add_doubts(graph: &mut IoGraph, profile: &Profile) -> Result<(), IoLimitExceeded> {
    let follows_another_map = graph.may_follow_another_map();
    for (index, entity) in graph.entities.iter().enumerate() {
        let class = EntityClass::of(entity);
        if let Some(command) = class.command_key.and_then(|key| entity.get(key)) {
            graph.add_entity_command(index, command)?;
        }
        match class.coverage {
            Coverage::Modelled => {
                doubt_keys(graph, index, &class, follows_another_map)?;
                if graph.nodes[index].mechanism == Mechanism::Passive {
                    doubt_named(graph, index, &class)?;
                }
            }
            Coverage::Unmodelled if !profile.role(entity.class()).is_known() => {
                doubt_named(graph, index, &class)?;
            }
            Coverage::Unmodelled | Coverage::Inert => {}
        }
    }
    Ok(())
}

fn doubt_keys(
    graph: &mut IoGraph,
    index: usize,
    class: &EntityClass,
    follows_another_map: bool,
) -> Result<(), IoLimitExceeded> {
    let entity = &graph.entities[index];
    let is_passive = graph.nodes[index].mechanism == Mechanism::Passive;
    let has_no_part = if is_passive {
        class.other_inputs() == OtherInputs::Inert || class.role == EntityRole::Filter
    } else {
        class.role == EntityRole::Rotator && !responds_to_inputs(entity, &graph.nodes[index])
    };
    if has_no_part {
        return Ok(());
    }
    if !entity.text("globalname").is_empty() && follows_another_map {
        let node = graph.add_unprompted_node(index, UnmodelledReason::GlobalName, entity.text("globalname"));
        graph.put_in_doubt(node, index)?;
    }
    // What its blast does to players is modelled, and it does nothing before it breaks.
    let explodes = Blast::of(entity).is_some();
    if explodes {
        let node = graph.add_unmodelled_node(index, UnmodelledReason::Key, "explodemagnitude");
        graph.nodes[node].is_always_relevant = true;
        graph.add_wire(index, "onbreak", node, DeviceInput::Trigger)?;
    }
    let is_unmodelled = |(key, value): &(&str, &str)| {
        class.is_unmodelled_key(key, value)
            && Connection::of_pair(key, value).is_none()
            && !(explodes && key.starts_with("explode"))
    };
    let text = match (entity.pairs().find(is_unmodelled), class.unmodelled_flags(entity)) {
        (Some((key, value)), _) => format!("{key} {value}"),
        (None, 0) => return Ok(()),
        (None, bits) => format!("spawnflags {bits}"),
    };
    let node = graph.add_unprompted_node(index, UnmodelledReason::Key, &text);
    graph.nodes[node].is_always_relevant = is_passive && class.role != EntityRole::PathNode;
    graph.put_in_doubt(node, index)
}

fn doubt_named(graph: &mut IoGraph, index: usize, class: &EntityClass) -> Result<(), IoLimitExceeded> {
    if !class.influences().contains(&Influence::Operate) {
        return Ok(());
    }
    for named in named_by_keys(&graph.names, &graph.entities[index]) {
        let node = graph.unprompted_node(index, "");
        graph.put_in_doubt(node, named)?;
    }
    Ok(())
}

/// Gives each node that stands in for an entity a copy of that entity's wires.
pub fn link_stand_ins(graph: &mut IoGraph) -> Result<(), IoLimitExceeded> {
    let stand_ins = std::mem::take(&mut graph.stand_ins);
    for index in 0..graph.wires.len() {
        for node in stand_ins.get(&graph.wires[index].from.index()).into_iter().flatten() {
            let wire = graph.wires[index].clone();
            let copy = graph.add_wire(*node, &wire.output, wire.to.index(), wire.input)?;
            copy.value = wire.value;
            copy.delay = wire.delay;
        }
    }
    Ok(())
}
