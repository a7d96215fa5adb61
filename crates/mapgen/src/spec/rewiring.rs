//! The buttons and doors of a spec that can be wired anew without changing its other mechanics.

use super::{Spec, SpecName, unspanned};

/// The `targetname`s of buttons and doors, in the spec's order.
pub struct WirableNames {
    pub buttons: Vec<String>,
    pub doors: Vec<String>,
}

fn key(name: &SpecName) -> String {
    name.get_ref().trim().to_ascii_lowercase()
}

impl Spec {
    fn door_name(&self, number: usize) -> String {
        self.doors[number].name.as_ref().map_or_else(|| format!("door{number}"), key)
    }

    fn button_name(&self, number: usize) -> String {
        self.buttons[number].name.as_ref().map_or_else(|| format!("button{number}"), key)
    }

    /// The largest sets of buttons that only flip doors, and of doors that only those buttons move.
    pub fn wirable(&self) -> WirableNames {
        let of_groups = self.button_groups.iter().flat_map(|group| {
            [group.buttons.get_ref(), &group.toggles, &group.opens, &group.closes].into_iter().flatten()
        });
        let held = self.plates.iter().flat_map(|plate| &plate.holds);
        let locked = self.keys.iter().flat_map(|key| &key.unlocks);
        let mut fixed = Vec::from_iter(of_groups.chain(held).chain(locked).map(key));
        let is_plain =
            |number: &usize| !self.doors[*number].by_hand && self.doors[*number].closes_after.is_none();
        let mut doors = Vec::from_iter((0..self.doors.len()).filter(is_plain).map(|it| self.door_name(it)));
        loop {
            doors.retain(|door| !fixed.contains(door));
            let (count, mut buttons) = (fixed.len(), Vec::new());
            for (number, button) in self.buttons.iter().enumerate() {
                let name = self.button_name(number);
                let only_flips = button.opens.is_empty() && button.closes.is_empty() && !button.once;
                if fixed.contains(&name)
                    || !only_flips
                    || !button.toggles.iter().all(|it| doors.contains(&key(it)))
                {
                    let targets = [&button.toggles, &button.opens, &button.closes].into_iter().flatten();
                    fixed.extend(targets.map(key).filter(|door| doors.contains(door)));
                } else {
                    buttons.push(name);
                }
            }
            if fixed.len() == count {
                return WirableNames { buttons, doors };
            }
        }
    }

    /// The indices of those of the named doors that start open.
    pub fn open_doors(&self, names: &WirableNames) -> Vec<usize> {
        let open = (0..self.doors.len()).filter(|number| self.doors[*number].open);
        open.filter_map(|number| names.doors.iter().position(|name| *name == self.door_name(number)))
            .collect()
    }

    /// A copy in which each of the named buttons flips the doors with the numbers in `toggles`, and those in `open`
    /// start open. The numbers are indices into the named doors.
    pub fn rewired(&self, names: &WirableNames, toggles: &[Vec<usize>], open: &[usize]) -> Self {
        let mut spec = self.clone();
        for (number, button) in spec.buttons.iter_mut().enumerate() {
            if let Some(index) = names.buttons.iter().position(|name| *name == self.button_name(number)) {
                button.toggles =
                    toggles[index].iter().map(|door| unspanned(names.doors[*door].clone())).collect();
            }
        }
        for (number, door) in spec.doors.iter_mut().enumerate() {
            if let Some(index) = names.doors.iter().position(|name| *name == self.door_name(number)) {
                door.open = open.contains(&index);
            }
        }
        spec
    }
}
