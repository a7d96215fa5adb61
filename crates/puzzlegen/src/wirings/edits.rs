//! The changes to a map's entities that give it a wiring.

use itertools::Itertools;
use waysmith_game::{EntityClass, EntityRole, Spawnflag};
use waysmith_level::Level;
use waysmith_map::{EntityEdit, Map, NewOutput, output_separator};

use super::Wiring;
use super::panel::{WirableParts, outputs_of};

impl WirableParts {
    /// What gives the map a wiring. The level is that of the map as it is.
    pub fn edits(&self, level: &Level, map: &Map, wiring: &Wiring) -> Vec<EntityEdit> {
        let (mut targets, mut edits) = (Vec::new(), Vec::new());
        for (number, door) in self.doors.iter().enumerate() {
            let leaves = self.leaves(level, *door).map(|leaf| leaf.label.entity as usize).collect_vec();
            let name = new_name(map, &leaves);
            edits.extend(
                leaves.iter().map(|leaf| door_edit(map, *leaf, name.clone(), wiring.open.contains(&number))),
            );
            targets.push(leaves[0]);
        }
        for button in &self.cleared {
            let (control, index) = (&level.buttons[*button], level.buttons[*button].label.entity as usize);
            let (entity, mut edit) =
                (&map.entities[index], EntityEdit { entity: index, ..EntityEdit::default() });
            let wires = level.wires.iter().filter(|wire| wire.from == control.device).collect_vec();
            let is_wired = |(output, value): &(&str, &str)| {
                let target = value.split(output_separator(value)).next().unwrap_or_default().trim();
                wires.iter().filter(|wire| wire.output == *output).any(|wire| {
                    let receiver = &map.entities[level.devices[wire.to.index()].label.entity as usize];
                    receiver.is_named(target) || receiver.class().eq_ignore_ascii_case(target)
                })
            };
            edit.removed_outputs = entity
                .pairs()
                .filter(is_wired)
                .map(|(output, value)| (output.into(), value.into()))
                .collect();
            if let Ok(place) = self.buttons.binary_search(button) {
                edit.keys.extend(control.once.then(|| ("wait", "1".into())));
                for (output, door) in outputs_of(level, *button).cartesian_product(&wiring.toggles[place]) {
                    edit.added_outputs.push(NewOutput { output, target: targets[*door], input: "Toggle" });
                }
            }
            edits.push(edit);
        }
        edits
    }
}

/// One by which an output finds these entities and no others, unless their own will do.
fn new_name(map: &Map, leaves: &[usize]) -> Option<String> {
    let own = map.entities[leaves[0]].text("targetname");
    let bearers = |name: &str| map.entities.iter().positions(|other| other.is_named(name)).collect_vec();
    let fits_an_output = own.trim() == own && !own.starts_with('!') && !own.contains([',', '\x1b', '*']);
    if fits_an_output && bearers(own).iter().eq(leaves.iter().sorted()) {
        return None;
    }
    (0..).map(|number| format!("wired_door_{}_{number}", leaves[0])).find(|name| bearers(name).is_empty())
}

/// Makes a door stay where it is sent.
fn door_edit(map: &Map, index: usize, name: Option<String>, is_open: bool) -> EntityEdit {
    let entity = &map.entities[index];
    let class = EntityClass::of(entity);
    let is_prop = class.role == EntityRole::PropDoor;
    let cleared: &[Spawnflag] = match class.role {
        // On this door the flag swaps the two ends, and so must stay.
        EntityRole::RotatingDoor => &[Spawnflag::StartsLocked],
        _ => &[Spawnflag::StartsLocked, Spawnflag::StartsOpen],
    };
    let flags = entity.number("spawnflags") as u32 & !class.spawnflags(cleared)
        | class.spawnflags(&[Spawnflag::Toggle]);
    let keys = [
        ("spawnflags", flags.to_string()),
        (if is_prop { "returndelay" } else { "wait" }, "-1".into()),
        ("spawnpos", u8::from(is_open).to_string()),
    ];
    let keys = keys.into_iter().filter(|(key, value)| entity.get(key).unwrap_or("0") != value).collect();
    EntityEdit { entity: index, name, keys, ..EntityEdit::default() }
}
