//! Keeping what is in the way, and whatever is wired to that.

use waysmith_map::Entity;

use super::{Description, classes};
use crate::device::{DeviceId, DeviceState, Mechanism, Wire};

pub fn keep(
    entities: &[Entity],
    nodes: Vec<Description>,
    mut wires: Vec<Wire>,
) -> (Vec<Description>, Vec<Wire>) {
    let mut senders = vec![Vec::new(); nodes.len()];
    wires.iter().for_each(|wire| senders[wire.to.index()].push(wire.from.index()));
    let matters = |index: &usize| {
        let node = &nodes[*index];
        let may_change = node.templated || !senders[*index].is_empty();
        match node.mechanism {
            Mechanism::Door { .. } | Mechanism::Train { .. } | Mechanism::Button { .. } => true,
            Mechanism::Breakable | Mechanism::Exit => true,
            // A switch that nothing is wired to still says whether its entity is there.
            Mechanism::Switch => may_change || node.loaded.state != DeviceState::On,
            Mechanism::Trigger { .. } => may_change && classes::acts_on_touch(&entities[node.entity]),
            _ => node.is_alarming,
        }
    };
    let mut open: Vec<usize> = (0..nodes.len()).filter(matters).collect();
    let mut is_kept = vec![false; nodes.len()];
    while let Some(index) = open.pop() {
        if !std::mem::replace(&mut is_kept[index], true) {
            open.extend(&senders[index]);
        }
    }

    let mut kept: Vec<(usize, Description)> =
        nodes.into_iter().enumerate().filter(|(index, _)| is_kept[*index]).collect();
    kept.sort_by_key(|(_, node)| node.entity);
    let mut ids = vec![DeviceId(0); is_kept.len()];
    kept.iter().zip(0..).for_each(|((index, _), id)| ids[*index] = DeviceId(id));
    wires.retain(|wire| is_kept[wire.to.index()]);
    wires.iter_mut().for_each(|wire| (wire.from, wire.to) = (ids[wire.from.index()], ids[wire.to.index()]));
    (kept.into_iter().map(|(_, node)| node).collect(), wires)
}
