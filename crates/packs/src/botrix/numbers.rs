//! Botrix counts doors and buttons by itself, over fewer classes than a level has.

use std::collections::BTreeMap;

use waysmith_level::{DeviceId, Level, Mechanism};

use crate::way::numbered_classes;

/// Each is the index plus one, as arguments hold it. 0 stands for none.
pub(super) struct Numbers(BTreeMap<DeviceId, u8>);

impl Numbers {
    pub fn new(level: &Level) -> Self {
        let count = |classes: &'static [&str]| {
            let devices = (0..).map(DeviceId).zip(&level.devices).filter(move |(_, device)| {
                let is_the_entity = matches!(
                    device.mechanism,
                    Mechanism::Door { .. } | Mechanism::Train { .. } | Mechanism::Button { .. }
                );
                is_the_entity && !device.templated && classes.contains(&device.label.class.as_str())
            });
            devices.map(|(id, _)| id).zip(1..=u8::MAX)
        };
        Self(numbered_classes(&level.player).into_iter().flat_map(count).collect())
    }

    pub fn of(&self, device: DeviceId) -> u8 {
        self.0.get(&device).copied().unwrap_or(0)
    }
}
