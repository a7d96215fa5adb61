//! What ties doors to each other, and the positions and speeds that connections give them.

use std::collections::{BTreeMap, BTreeSet};

use waysmith_game::EntityRole;
use waysmith_map::{Placement, leading_number};

use super::activators::NeededActivator;
use super::graph::IoGraph;
use super::node::MoverPose;
use crate::device::{Activation, DeviceId, DeviceInput, DeviceState, Mechanism, Wire};
use crate::limit::IoLimitExceeded;
use crate::motion::DoorStyle;
use crate::transition::{PASSED_ON, PASSED_ON_AWAY};

/// With its ends, its start and being gone, a mover then has as many states as collision tells apart.
const MAX_STOPS: usize = 12;

impl IoGraph<'_> {
    fn is_brush_door(&self, node: usize) -> bool {
        self.entities.get(node).is_some_and(|entity| EntityRole::of(entity).is_brush_door())
    }

    /// A named prop door is the master of those with its `slavename`, or else its own name, that have no slaves yet.
    pub fn link_double_doors(&mut self) -> Result<(), IoLimitExceeded> {
        let entities = self.entities;
        let is_prop_door = |index: &usize| EntityRole::of(&entities[*index]) == EntityRole::PropDoor;
        let mut masters = BTreeMap::new();
        let mut have_slaves = BTreeSet::new();
        for door in (0..entities.len()).filter(is_prop_door) {
            let (name, slave_name) = (entities[door].text("targetname"), entities[door].text("slavename"));
            if name.is_empty() {
                continue;
            }
            for slave in self.names.all(if slave_name.is_empty() { name } else { slave_name }) {
                if slave == door || !is_prop_door(&slave) || have_slaves.contains(&slave) {
                    continue;
                }
                have_slaves.insert(door);
                masters.insert(slave, door);
                self.pass_on(door, "swung", slave, DeviceInput::Open, PASSED_ON)?;
                self.pass_on(door, "swungaway", slave, DeviceInput::Open, PASSED_ON_AWAY)?;
                self.pass_on(door, "shut", slave, DeviceInput::Close, PASSED_ON)?;
            }
        }
        // No door becomes a slave once it has one, so masters form no loop.
        for (&slave, &master) in &masters {
            let top = std::iter::successors(Some(master), |door| masters.get(door).copied()).last();
            self.add_wire(slave, "used", top.unwrap_or(master), DeviceInput::Use)?;
            // A slave whose master is gone is used by itself.
            let name = entities[master].text("targetname");
            if self.changes.concern(name) && !entities[slave].is_named(name) {
                let freed = self.add_doubt_after(master, "removed", "slavename")?;
                self.add_wire(freed, "maybe", slave, DeviceInput::Open)?;
            }
            if let Mechanism::Door { style, .. } = &mut self.nodes[slave].mechanism {
                *style = DoorStyle::Slave;
            }
        }
        Ok(())
    }

    fn pass_on(
        &mut self,
        from: usize,
        output: &str,
        to: usize,
        input: DeviceInput,
        value: &str,
    ) -> Result<(), IoLimitExceeded> {
        self.add_wire(from, output, to, input)?.value = Some(value.into());
        Ok(())
    }

    /// A brush door passes each use and touch on to the doors that it is chained to, even one that it refuses.
    pub fn link_chained_doors(&mut self) -> Result<(), IoLimitExceeded> {
        let mut chains = BTreeMap::new();
        for (door, entity) in self.entities.iter().enumerate().filter(|(door, _)| self.is_brush_door(*door)) {
            let mut others = self.names.all(entity.text("chainstodoor"));
            others.retain(|other| *other != door && self.is_brush_door(*other));
            chains.insert(door, others);
        }
        for index in 0..self.wires.len() {
            let wire = &mut self.wires[index];
            let Some(others) = chains.get(&wire.to.index()).filter(|_| wire.input == DeviceInput::Use) else {
                continue;
            };
            wire.value = Some(PASSED_ON.into());
            let wire = wire.clone();
            for &other in others {
                *self.add_wire(wire.from.index(), "", other, wire.input)? =
                    Wire { to: DeviceId(other as u32), ..wire.clone() };
            }
        }
        for (door, others) in chains {
            for other in others {
                self.chain_players_inputs(door, other)?;
            }
        }
        Ok(())
    }

    fn chain_players_inputs(&mut self, door: usize, other: usize) -> Result<(), IoLimitExceeded> {
        let allows = |node: usize, by| self.nodes[node].player_inputs.allows(by);
        let passes_use = allows(door, Activation::Use) && allows(other, Activation::Use);
        let touches = (allows(door, Activation::Touch), allows(other, Activation::Touch));
        if passes_use {
            self.pass_on(door, "used", other, DeviceInput::Use, PASSED_ON)?;
        }
        match touches {
            (true, true) => self.pass_on(door, "touched", other, DeviceInput::Touch, PASSED_ON),
            (false, true) => {
                let touch = self.unprompted_node(door, "chainstodoor");
                self.pass_on(touch, "touched", other, DeviceInput::Touch, PASSED_ON)
            }
            (_, false) => Ok(()),
        }
    }

    /// A brush door that players cannot use obeys `Use` only if the activator is no player.
    pub fn refuse_players_use(&mut self) -> Result<(), IoLimitExceeded> {
        let is_in_question = |wire: &Wire| {
            wire.input == DeviceInput::Use
                && self.is_brush_door(wire.to.index())
                && !self.nodes[wire.to.index()].player_inputs.allows(Activation::Use)
        };
        let wires = Vec::from_iter((0..self.wires.len()).filter(|index| is_in_question(&self.wires[*index])));
        self.require_activator(&wires, NeededActivator::NoPlayer)
    }

    /// Gives each door the speeds and part-way positions that it is sent, besides the `positions` of wheels.
    pub fn add_stops(&mut self, mut positions: BTreeMap<usize, Vec<f32>>) -> Result<(), IoLimitExceeded> {
        let mut in_doubt = Vec::new();
        let mut sent_to_wheels = BTreeMap::<usize, Vec<f32>>::new();
        for wire in self.wires.iter().filter(|wire| wire.input == DeviceInput::SetPosition) {
            if self.is_wheel(wire.to.index()) {
                let position = wire.value.as_deref().map(|value| leading_number(value).clamp(0.0, 1.0));
                sent_to_wheels.entry(wire.to.index()).or_default().extend(position);
            }
        }
        for wire in &self.wires {
            let (from, to) = (wire.from.index(), wire.to.index());
            let is_from_wheel = self.is_wheel(from);
            let Mechanism::Door { seconds, slowest, .. } = &mut self.nodes[to].mechanism else { continue };
            match (wire.input, wire.value.as_deref().map(leading_number)) {
                (DeviceInput::SetSpeed, Some(time)) => *slowest = Some(slowest.unwrap_or(*seconds).max(time)),
                (DeviceInput::SetPosition, Some(position)) => positions.entry(to).or_default().push(position),
                (DeviceInput::SetPosition, None) if is_from_wheel => {
                    positions.entry(to).or_default().extend(sent_to_wheels.get(&from).into_iter().flatten());
                }
                (DeviceInput::SetPosition, None) => in_doubt.push(to),
                _ => {}
            }
        }
        for (door, mut stops) in positions {
            stops.retain(|position| *position != 0.0 && *position != 1.0);
            stops.sort_by(f32::total_cmp);
            stops.dedup();
            if stops.len() > MAX_STOPS {
                stops.truncate(MAX_STOPS);
                in_doubt.push(door);
            }
            self.set_stops(door, stops);
        }
        for door in BTreeSet::from_iter(in_doubt) {
            let node = self.add_doubt_after(door, "misplaced", "setposition")?;
            self.add_wire(node, "maybe", door, DeviceInput::Open)?;
            self.add_wire(node, "maybe", door, DeviceInput::Close)?;
        }
        Ok(())
    }

    fn set_stops(&mut self, door: usize, positions: Vec<f32>) {
        let node = &mut self.nodes[door];
        let (Mechanism::Door { stops, .. }, [closed, open, ..]) = (&mut node.mechanism, &node.poses[..])
        else {
            return;
        };
        let (closed, open) = (closed.placement, open.placement);
        for (position, index) in positions.iter().zip(0..) {
            let placement = Placement {
                origin: closed.origin.lerp(open.origin, position.clamp(-100.0, 100.0)),
                ..closed
            };
            node.poses.push(MoverPose::at_rest(DeviceState::Node(index), placement));
        }
        *stops = positions;
    }
}
