//! The numbers that Botrix gives to doors and buttons. It counts fewer classes than a level does.

use std::collections::BTreeMap;

use waysmith_level::{Device, DeviceId, Level, Mechanism};

use crate::formats::way::numbered_classes;

/// Doors and buttons are numbered separately, each from 1 in the map's order.
pub struct EntityNumbers(BTreeMap<DeviceId, u8>);

impl EntityNumbers {
    pub fn new(level: &Level) -> Self {
        let mut numbers = BTreeMap::new();
        for classes in numbered_classes(&level.player) {
            let is_counted = |device: &Device| {
                // An entity may have several devices. This one stands for the entity itself.
                let is_main_device = matches!(
                    device.mechanism,
                    Mechanism::Door { .. } | Mechanism::Train { .. } | Mechanism::Button { .. }
                );
                is_main_device && !device.templated && classes.contains(&device.label.class.as_str())
            };
            let counted = (0..).map(DeviceId).zip(&level.devices).filter(|(_, device)| is_counted(device));
            numbers.extend(counted.map(|(id, _)| id).zip(1..=u8::MAX));
        }
        Self(numbers)
    }

    /// The number as arguments hold it: 0 for a device that Botrix does not count.
    pub fn of(&self, device: DeviceId) -> u8 {
        self.0.get(&device).copied().unwrap_or(0)
    }
}
