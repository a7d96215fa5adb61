//! Whether the activator of an output is a player. Logic passes its activator on, and movers put themselves in its
//! place.

use waysmith_game::EntityRole;

use super::graph::IoGraph;
use super::touchers::CHARACTER;
use crate::device::{Activation, DeviceId, DeviceInput, Mechanism, Wire};
use crate::filters::{Candidate, PlayerFilter};
use crate::limit::IoLimitExceeded;
use crate::motion::DoorStyle;
use crate::transition::{FAILS, PASSES};
use crate::unmodelled::UnmodelledReason;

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

/// Movers and timers are themselves the activators of most of their outputs.
pub fn is_own_activator(mechanism: &Mechanism, output: &str) -> bool {
    match mechanism {
        Mechanism::Train { .. } | Mechanism::Timer { .. } | Mechanism::Scene { .. } => {
            !output.starts_with("onuser")
        }
        Mechanism::Door { style: DoorStyle::Brush | DoorStyle::Reopening | DoorStyle::Linear, .. } => {
            matches!(output, "onopen" | "onclose" | "onfullyopen")
        }
        Mechanism::Door { .. } => output == "onfullyopen",
        Mechanism::Button { wheel: Some(_), .. } => {
            matches!(output, "position" | "onfullyopen" | "onfullyclosed" | "onreachedposition")
        }
        _ => false,
    }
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
                let maybe = self.add_wire(node, "maybe", wire.to.index(), wire.input)?;
                maybe.value.clone_from(&wire.value);
                self.wires[index] = Wire { to: maybe.from, input: DeviceInput::Trigger, value: None, ..wire };
            }
        }
        let mut is_void = is_void.into_iter();
        self.wires.retain(|_| is_void.next() != Some(true));
        Ok(())
    }

    /// A filter tests whoever set it off. Where that is the sender itself, the result is known. Where it is no player
    /// or not always one, the test may go either way.
    pub fn test_other_activators(&mut self) -> Result<(), IoLimitExceeded> {
        let is_test = |wire: &Wire| {
            wire.input == DeviceInput::Test
                && matches!(self.nodes[wire.to.index()].mechanism, Mechanism::Filter { .. })
                && !matches!(self.nodes[wire.from.index()].mechanism, Mechanism::Unknown { .. })
        };
        let tests = Vec::from_iter((0..self.wires.len()).filter(|index| is_test(&self.wires[*index])));
        if tests.is_empty() {
            return Ok(());
        }
        let origins = self.origins(NeededActivator::Player);
        for index in tests {
            let wire = self.wires[index].clone();
            let (sender, filter) = (&self.nodes[wire.from.index()], wire.to.index());
            let Origins { player, map } = self.origins_of(&wire, &origins);
            if is_own_activator(&sender.mechanism, &wire.output) {
                let candidate = Candidate::of(&self.entities[sender.entity], None);
                let verdict = PlayerFilter::of_candidate(&self.names, &self.entities[filter], candidate, 0);
                self.wires[index].value =
                    Some(if verdict == PlayerFilter::All { PASSES } else { FAILS }.into());
            } else if map {
                let node = self.add_unmodelled_node(filter, UnmodelledReason::Input, "testactivator");
                self.put_in_doubt(node, filter)?;
                let maybe =
                    Wire { to: DeviceId(node as u32), input: DeviceInput::Trigger, value: None, ..wire };
                if player { self.wires.push(maybe) } else { self.wires[index] = maybe }
            }
        }
        Ok(())
    }

    fn origins_of(&self, wire: &Wire, origins: &[Origins]) -> Origins {
        let is_own = is_own_activator(&self.nodes[wire.from.index()].mechanism, &wire.output);
        // The game whose code would say whom a manager names as the activator is not public.
        let is_manager =
            EntityRole::of(&self.entities[self.nodes[wire.from.index()].entity]) == EntityRole::MultiManager;
        let own = origins[wire.from.index()];
        if is_own {
            Origins { player: false, map: true }
        } else {
            Origins { map: own.map || (is_manager && wire.input == DeviceInput::Use), ..own }
        }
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
            if !passes_on[wire.to.index()] || is_silent || (wire.output == CHARACTER && needs_player) {
                continue;
            }
            if is_own_activator(&self.nodes[wire.from.index()].mechanism, &wire.output) {
                origins[wire.to.index()].map = true;
            } else {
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
