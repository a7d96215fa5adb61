//! The edits to a map's entities that give it a wiring.

use itertools::Itertools;
use waysmith_game::{EntityClass, EntityRole, Spawnflag};
use waysmith_level::{Control, Level};
use waysmith_map::{EntityEdit, Map, NewOutput, output_separator};

use super::parts::{WirableParts, activation_outputs};
use super::wiring::Wiring;

impl WirableParts {
    /// `level` must be that of the unedited map.
    pub(crate) fn edits(&self, level: &Level, map: &Map, wiring: &Wiring) -> Vec<EntityEdit> {
        let mut edits = Vec::new();
        // For each door, the entity of its first leaf.
        let mut targets = Vec::new();
        for (number, door) in self.doors.iter().enumerate() {
            let leaves = self.leaves(level, *door).map(|leaf| leaf.label.entity as usize).collect_vec();
            let name = new_targetname(map, &leaves);
            edits.extend(
                leaves.iter().map(|leaf| door_edit(map, *leaf, name.clone(), wiring.open.contains(&number))),
            );
            targets.push(leaves[0]);
        }
        for index in &self.cleared_buttons {
            let button = &level.buttons[*index];
            let mut edit = EntityEdit {
                entity: button.label.entity as usize,
                removed_outputs: modelled_outputs(level, map, button),
                ..EntityEdit::default()
            };
            if let Ok(number) = self.buttons.binary_search(index) {
                if button.once {
                    edit.keys.push(("wait", "1".into()));
                }
                for (output, door) in
                    activation_outputs(level, button).cartesian_product(&wiring.toggles[number])
                {
                    edit.added_outputs.push(NewOutput { output, target: targets[*door], input: "Toggle" });
                }
            }
            edits.push(edit);
        }
        edits
    }
}

/// The key-value pairs of the button's outputs that are wires in the level. Its others, such as sounds, are
/// kept.
fn modelled_outputs(level: &Level, map: &Map, button: &Control) -> Vec<(String, String)> {
    let wires = level.wires.iter().filter(|wire| wire.from == button.device).collect_vec();
    let is_wire = |(output, value): &(&str, &str)| {
        let target = value.split(output_separator(value)).next().unwrap_or_default().trim();
        wires.iter().filter(|wire| wire.output == *output).any(|wire| {
            let receiver = &map.entities[level.devices[wire.to.index()].label.entity as usize];
            receiver.is_named(target) || receiver.class().eq_ignore_ascii_case(target)
        })
    };
    let pairs = map.entities[button.label.entity as usize].pairs();
    pairs.filter(is_wire).map(|(output, value)| (output.into(), value.into())).collect()
}

/// A name by which an output finds these entities and no others, or `None` if their own will do.
fn new_targetname(map: &Map, leaves: &[usize]) -> Option<String> {
    let own = map.entities[leaves[0]].text("targetname");
    let entities_named =
        |name: &str| map.entities.iter().positions(|entity| entity.is_named(name)).collect_vec();
    let is_valid_target = own.trim() == own && !own.starts_with('!') && !own.contains([',', '\x1b', '*']);
    if is_valid_target && entities_named(own).iter().eq(leaves.iter().sorted()) {
        return None;
    }
    (0..)
        .map(|number| format!("wired_door_{}_{number}", leaves[0]))
        .find(|name| entities_named(name).is_empty())
}

/// Unlocks a door, sets how it starts, and makes it stay wherever it is sent.
fn door_edit(map: &Map, index: usize, name: Option<String>, is_open: bool) -> EntityEdit {
    let entity = &map.entities[index];
    let class = EntityClass::of(entity);
    let cleared: &[Spawnflag] = match class.role {
        // On this door "starts open" swaps the two ends, and so must stay.
        EntityRole::RotatingDoor => &[Spawnflag::StartsLocked],
        _ => &[Spawnflag::StartsLocked, Spawnflag::StartsOpen],
    };
    let flags = entity.number("spawnflags") as u32 & !class.spawnflags(cleared)
        | class.spawnflags(&[Spawnflag::Toggle]);
    let keys = [
        ("spawnflags", flags.to_string()),
        (if class.role == EntityRole::PropDoor { "returndelay" } else { "wait" }, "-1".into()),
        ("spawnpos", u8::from(is_open).to_string()),
    ];
    let keys = keys.into_iter().filter(|(key, value)| entity.get(key).unwrap_or("0") != value).collect();
    EntityEdit { entity: index, name, keys, ..EntityEdit::default() }
}
