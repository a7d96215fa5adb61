//! Whether the activator of an output is a player. Logic passes its activator on, and movers put themselves in its
//! place.

use super::graph::IoGraph;
use super::touchers::CHARACTER;
use crate::device::{Activation, DeviceInput, Mechanism, UnmodelledReason, Wire};
use crate::limit::IoLimitExceeded;
use crate::motion::DoorStyle;

/// Who an input needs for its activator.
#[derive(Clone, Copy, PartialEq)]
pub enum NeededActivator {
    Player,
    NoPlayer,
}

/// Who may have begun the chain of events in which a node fires.
#[derive(Clone, Copy, Default, PartialEq)]
struct Origins {
    player: bool,
    map: bool,
}

impl IoGraph<'_> {
    /// Checks wires that work only with one kind of activator. Those that never have it are removed, and those
    /// that have it only sometimes become unmodelled.
    pub fn require_activator(
        &mut self,
        wires: &[usize],
        needed: NeededActivator,
    ) -> Result<(), IoLimitExceeded> {
        if wires.is_empty() {
            return Ok(());
        }
        let origins = self.origins(needed);
        let mut is_void = vec![false; self.wires.len()];
        for &index in wires {
            let wire = self.wires[index].clone();
            let Origins { player, map } = self.origins_of(&wire, &origins);
            is_void[index] = if needed == NeededActivator::Player { !player } else { !map };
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

    /// A mover is itself the activator of most of its outputs.
    fn origins_of(&self, wire: &Wire, origins: &[Origins]) -> Origins {
        let is_own = match self.nodes[wire.from.index()].mechanism {
            Mechanism::Train { .. } => !wire.output.starts_with("onuser"),
            Mechanism::Door {
                style: DoorStyle::Brush | DoorStyle::Reopening | DoorStyle::Linear, ..
            } => {
                matches!(wire.output.as_str(), "onopen" | "onclose" | "onfullyopen")
            }
            _ => false,
        };
        if is_own { Origins { player: false, map: true } } else { origins[wire.from.index()] }
    }

    /// Boxes and unmodelled entities count as the kind of activator that is needed.
    fn origins(&self, needed: NeededActivator) -> Vec<Origins> {
        let needs_player = needed == NeededActivator::Player;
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
                Mechanism::Unknown { .. } => (needs_player, !needs_player, false),
                _ => (by_player, !needs_player && node.player_inputs.allows(Activation::Box), true),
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
            if passes_on[wire.to.index()] && !is_silent && (wire.output != CHARACTER || !needs_player) {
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
