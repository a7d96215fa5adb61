//! Whether the activator of an output is a player. Logic passes its activator on, and movers put themselves in its
//! place.

use super::graph::IoGraph;
use super::touchers::CHARACTER;
use crate::device::{Activation, DeviceInput, Mechanism, UnmodelledReason};
use crate::limit::IoLimitExceeded;

/// Who may have begun the chain of events in which a node fires.
#[derive(Clone, Copy, Default, PartialEq)]
struct Origins {
    player: bool,
    map: bool,
}

impl IoGraph<'_> {
    /// Checks wires that work only if their activator is a player. Those that never have one are removed, and those
    /// that have one only sometimes become unmodelled.
    pub fn require_player_activator(&mut self, wires: &[usize]) -> Result<(), IoLimitExceeded> {
        if wires.is_empty() {
            return Ok(());
        }
        let origins = self.origins();
        let mut is_void = vec![false; self.wires.len()];
        for &index in wires {
            let wire = self.wires[index].clone();
            let Origins { player, map } = origins[wire.from.index()];
            is_void[index] = !player;
            if player && map {
                let entity = self.nodes[wire.from.index()].entity;
                let node = self.add_unmodelled_node(entity, UnmodelledReason::Input, "!activator");
                self.wires[index].to = self.add_wire(node, "maybe", wire.to.index(), wire.input)?.from;
                self.wires[index].input = DeviceInput::Trigger;
            }
        }
        let mut is_void = is_void.into_iter();
        self.wires.retain(|_| is_void.next() != Some(true));
        Ok(())
    }

    fn origins(&self) -> Vec<Origins> {
        let mut origins = Vec::new();
        let mut passes_on = Vec::new();
        for node in &self.nodes {
            let by_player = node.player_inputs.activations().iter().any(|by| *by != Activation::Box);
            let (player, map, passes) = match node.mechanism {
                Mechanism::Start | Mechanism::Timer { .. } | Mechanism::Template => (false, true, false),
                // Some of their outputs name whoever set them off.
                Mechanism::Door { .. } | Mechanism::Train { .. } | Mechanism::Listener { .. } => {
                    (true, true, false)
                }
                Mechanism::Unknown { .. } => (true, false, false),
                _ => (by_player, false, true),
            };
            origins.push(Origins { player, map });
            passes_on.push(passes);
        }
        let mut receivers = vec![Vec::new(); self.nodes.len()];
        for wire in &self.wires {
            use DeviceInput::{CancelPending, Disable, Enable, Kill, Lock, Set, SetReference, Spawn, Unlock};
            let is_silent = matches!(
                wire.input,
                CancelPending | Disable | Enable | Kill | Lock | Set | SetReference | Spawn | Unlock
            );
            if passes_on[wire.to.index()] && !is_silent && wire.output != CHARACTER {
                receivers[wire.from.index()].push(wire.to.index());
            }
        }
        let mut open = Vec::from_iter(0..self.nodes.len());
        while let Some(from) = open.pop() {
            for &to in &receivers[from] {
                let [sent, own] = [origins[from], origins[to]];
                origins[to] = Origins { player: sent.player || own.player, map: sent.map || own.map };
                if origins[to] != own {
                    open.push(to);
                }
            }
        }
        origins
    }
}
