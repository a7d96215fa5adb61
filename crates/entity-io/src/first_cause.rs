//! Following connections backwards, to what a player does.

use std::collections::VecDeque;

use waysmith_map::{Map, NameIndex};

use crate::analysis::EntityIo;
use crate::connection::connections;
use crate::device::DeviceId;

/// Finds the trigger or button behind an input. The entities in between need not be modelled.
pub struct FirstCauses<'a> {
    map: &'a Map,
    /// For each entity, those that have a connection to it.
    senders: Vec<Vec<usize>>,
}

impl<'a> FirstCauses<'a> {
    pub fn new(map: &'a Map, names: &NameIndex) -> Self {
        let mut senders = vec![Vec::new(); map.entities.len()];
        for (sender, entity) in map.entities.iter().enumerate() {
            for target in connections(entity).flat_map(|(.., connection)| names.all(connection.target)) {
                senders[target].push(sender);
            }
        }
        Self { map, senders }
    }

    /// The index of the nearest brush entity whose outputs lead to a device.
    pub fn of(&self, io: &EntityIo, device: DeviceId) -> Option<usize> {
        let wires = io.wires.iter().filter(|wire| wire.to == device);
        let mut open =
            VecDeque::from_iter(wires.map(|wire| io.devices[wire.from.index()].label.entity as usize));
        let mut is_followed = vec![false; self.senders.len()];
        while let Some(index) = open.pop_front() {
            if self.map.entities[index].brush_model().is_some() {
                return Some(index);
            }
            if !std::mem::replace(&mut is_followed[index], true) {
                open.extend(&self.senders[index]);
            }
        }
        None
    }
}
