//! Relevance analysis: keeping the nodes that affect routes, and all from which wires lead to those.

use waysmith_game::{EntityClass, TouchEffect};
use waysmith_map::Entity;

use super::node::IoNode;
use crate::device::{DeviceId, DeviceState, Mechanism, Wire};

/// The relevant nodes in the order of their entities, and the wires between them, renumbered.
pub fn prune(entities: &[Entity], nodes: Vec<IoNode>, mut wires: Vec<Wire>) -> (Vec<IoNode>, Vec<Wire>) {
    let mut senders = vec![Vec::new(); nodes.len()];
    for wire in &wires {
        senders[wire.to.index()].push(wire.from.index());
    }
    let affects_routes = |index: &usize| {
        let node = &nodes[*index];
        let may_change = node.templated || !senders[*index].is_empty();
        match node.mechanism {
            Mechanism::Door { .. } | Mechanism::Train { .. } | Mechanism::Button { .. } => true,
            Mechanism::Breakable | Mechanism::Exit => true,
            // A switch that gets no input still says whether its entity is there.
            Mechanism::Switch => may_change || node.loaded.state != DeviceState::On,
            Mechanism::SpeedMod => may_change,
            Mechanism::Trigger { .. }
                if EntityClass::of(&entities[node.entity]).touch == TouchEffect::Gravity =>
            {
                true
            }
            Mechanism::Trigger { .. } => {
                (may_change || node.loaded.locked)
                    && EntityClass::of(&entities[node.entity]).touch.acts_on_players()
            }
            _ => node.is_always_relevant,
        }
    };
    let mut open: Vec<usize> = (0..nodes.len()).filter(affects_routes).collect();
    let mut is_kept = vec![false; nodes.len()];
    while let Some(index) = open.pop() {
        if !is_kept[index] {
            is_kept[index] = true;
            open.extend(&senders[index]);
        }
    }

    let mut kept: Vec<(usize, IoNode)> =
        nodes.into_iter().enumerate().filter(|(index, _)| is_kept[*index]).collect();
    kept.sort_by_key(|(_, node)| node.entity);
    let mut ids = vec![DeviceId(0); is_kept.len()];
    for ((index, _), id) in kept.iter().zip(0..) {
        ids[*index] = DeviceId(id);
    }
    wires.retain(|wire| is_kept[wire.to.index()]);
    for wire in &mut wires {
        wire.from = ids[wire.from.index()];
        wire.to = ids[wire.to.index()];
    }
    (kept.into_iter().map(|(_, node)| node).collect(), wires)
}
