//! PDDL symbols and descriptions for a level's entities, values and regions. All of them are written to PDDL
//! files.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use glam::Vec3;
use itertools::Itertools;
use waysmith_game::{ClassTrait, EntityClass};
use waysmith_level::{
    Activation, Area, Control, Device, DeviceId, DeviceInput, DeviceState, DoorRole, EntityRef, Level,
    Mechanism, Waypoint, coordinates,
};
use waysmith_planner::{Name, Puzzle, RegionId, RegionMap};

use super::settling::{NEVER, RestState, StateInterval};
use super::tables::IoTables;

/// The most areas that the description of a region lists.
const MAX_AREAS_LISTED: usize = 8;
/// How much of an entity's name its symbol keeps.
const LONGEST_STEM: usize = 40;

/// Keeps ASCII letters and digits, in lower case, and puts a dash for each run of anything else.
pub fn to_symbol(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_ascii_lowercase).join("-")
}

/// The symbols that are taken, each with the last number that was put after it.
pub type Taken = HashMap<String, u32>;

/// Numbers a symbol from 2 if it is taken, and marks the result as taken.
fn claim_symbol(taken: &mut Taken, wanted: &str) -> String {
    let mut symbol = wanted.to_owned();
    let mut number = taken.get(wanted).copied().unwrap_or(1);
    while taken.contains_key(&symbol) {
        number += 1;
        symbol = format!("{wanted}-{number}");
    }
    taken.insert(symbol.clone(), 1);
    taken.insert(wanted.to_owned(), number);
    symbol
}

pub fn describe_entity(label: &EntityRef) -> String {
    let EntityRef { class, name, position, source, .. } = label;
    let name = if name.is_empty() { String::new() } else { format!(" {name:?}") };
    format!("{class}{name} at {}{source}", coordinates(*position))
}

/// The symbol is the kind followed by the index, such as `door3`.
pub fn entity_name(kind: &str, index: usize, label: &EntityRef) -> Name {
    Name { is_trigger: kind == "trigger", ..with_symbol(format!("{kind}{index}"), label) }
}

/// The entity's name, or else its class, followed by an index: `east_bridge_20`. No other symbol has an underscore,
/// so whatever a mapper calls an entity, this is unique and is no word of PDDL.
fn own_symbol(index: usize, label: &EntityRef) -> String {
    let words = [label.name.as_str(), &label.class].map(to_symbol);
    let mut stems = words.iter().map(|words| words.trim_start_matches(|it: char| !it.is_ascii_lowercase()));
    let stem = stems.find(|stem| !stem.is_empty()).unwrap_or("entity");
    format!("{}_{index}", stem[..stem.len().min(LONGEST_STEM)].replace('-', "_"))
}

fn with_symbol(symbol: String, label: &EntityRef) -> Name {
    Name {
        alias: if label.name == symbol { String::new() } else { label.name.clone() },
        symbol,
        label: String::new(),
        mentions: Vec::new(),
        description: describe_entity(label),
        entity: Some(label.entity),
        verb: None,
        is_trigger: false,
        is_lift: false,
        is_door: EntityClass::named(&label.class).has_trait(ClassTrait::Door),
    }
}

/// Each device is named by its index among the level's doors, or else its buttons or its triggers. The
/// others have the mapper's own names.
pub fn device_names(level: &Level, devices: &[DeviceId]) -> Vec<Name> {
    // Later entries replace earlier ones.
    let mut listed = BTreeMap::new();
    listed.extend(
        level.triggers.iter().enumerate().map(|(index, trigger)| (trigger.device, ("trigger", index))),
    );
    listed.extend(level.buttons.iter().enumerate().map(|(index, button)| (button.device, ("button", index))));
    listed.extend(level.doors.iter().enumerate().map(|(index, door)| (door.device, ("door", index))));
    let name = |device: &DeviceId| {
        let label = &level.devices[device.index()].label;
        match listed.get(device) {
            Some((kind, index)) => entity_name(kind, *index, label),
            None => with_symbol(own_symbol(device.index(), label), label),
        }
    };
    devices.iter().map(name).collect()
}

/// The symbols of the values of a device's variable.
pub fn value_symbols(device: &Device, values: &[RestState]) -> Vec<String> {
    let mut taken = Taken::new();
    values.iter().map(|value| claim_symbol(&mut taken, &value_symbol(device, value))).collect()
}

fn value_symbol(device: &Device, value: &RestState) -> String {
    let memory = value.snapshot.memory;
    let mut symbol = match (&device.mechanism, memory.state) {
        _ if !value.recurring.is_empty() => "moving".into(),
        (Mechanism::Exit, _) if memory.value != 0.0 => "finished".into(),
        (Mechanism::Characters { .. }, DeviceState::On | DeviceState::Off) => {
            match memory.value + memory.reference {
                0.0 => "dead".into(),
                left => format!("down-to-{left}-more"),
            }
        }
        (Mechanism::Scene { .. }, DeviceState::Gone) => "over".into(),
        (Mechanism::Branch, DeviceState::On) if memory.value == 0.0 => "lowered".into(),
        (Mechanism::Branch, DeviceState::On) => "raised".into(),
        (
            Mechanism::Counter { .. }
            | Mechanism::Compare
            | Mechanism::Combination { .. }
            | Mechanism::Listener { .. },
            DeviceState::On,
        ) => {
            let sign = if memory.value < 0.0 { "minus-" } else { "" };
            format!("count-{sign}{}", to_symbol(&memory.value.to_string()))
        }
        (_, state) => device_state_symbol(device, state),
    };
    if memory.locked {
        symbol += "-locked";
    }
    if value.occupants > 0 {
        symbol += &format!("-under-{}", value.occupants);
    }
    symbol
}

fn device_state_symbol(device: &Device, state: DeviceState) -> String {
    match (&device.mechanism, state) {
        (Mechanism::Breakable, DeviceState::On) => "whole".into(),
        (Mechanism::Breakable, DeviceState::Gone) => "broken".into(),
        (Mechanism::Button { .. }, DeviceState::On) => "pressed".into(),
        (Mechanism::Button { .. }, DeviceState::Off) => "out".into(),
        _ => state_symbol(state),
    }
}

fn state_symbol(state: DeviceState) -> String {
    match state {
        DeviceState::Node(node) => format!("at-node-{node}"),
        DeviceState::OpenBack => "open-back".into(),
        _ => format!("{state:?}").to_lowercase(),
    }
}

/// The inverse of [`value_symbols`]: the state that a value's symbol begins with. Symbols such as `moving`
/// have none.
pub fn device_state_of(device: &Device, symbol: &str) -> Option<DeviceState> {
    (device.states.iter().map(|state| (device_state_symbol(device, *state), *state)))
        .filter(|(prefix, _)| {
            symbol.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        })
        .max_by_key(|(prefix, _)| prefix.len())
        .map(|(_, state)| state)
}

/// The symbols of the values of the window variable. Each window is named after its first two transient
/// states.
pub fn window_symbols(level: &Level, tables: &IoTables) -> Vec<String> {
    let devices = device_names(level, &tables.devices);
    let mut taken = Taken::new();
    let mut symbols = vec!["idle".to_owned()];
    for window in &tables.windows {
        let is_final = |interval: &StateInterval| {
            (window.intervals.iter())
                .any(|last| (last.device, last.state, last.end) == (interval.device, interval.state, NEVER))
        };
        let parts = window.intervals.iter().filter(|interval| !is_final(interval)).filter_map(|interval| {
            let device = &devices[tables.variable_of(interval.device)?];
            Some(format!("{}-is-{}", device.symbol, state_symbol(interval.state)))
        });
        symbols
            .push(claim_symbol(&mut taken, &format!("{}-for-a-time", parts.unique().take(2).join("-and-"))));
    }
    symbols
}

/// For each area, the region that has most of its waypoints.
pub fn main_regions(level: &Level, region_map: &RegionMap) -> Vec<Option<RegionId>> {
    let overlaps = (level.waypoints.iter().zip(region_map))
        .filter_map(|(waypoint, region)| Some((waypoint.area as usize, (*region)?)))
        .counts();
    let mut main = vec![None; level.areas.len()];
    for ((area, region), _) in overlaps.into_iter().sorted_by_key(|(pair, count)| (Reverse(*count), *pair)) {
        main[area].get_or_insert(region);
    }
    main
}

pub fn area_symbol(taken: &mut Taken, name: &str) -> String {
    let name = to_symbol(name);
    let short = Area::short_name(&name);
    claim_symbol(taken, &format!("area-{}", if short.is_empty() { "unnamed" } else { short }))
}

/// Each of the `count` regions with its name, sorted by the areas that they are named after.
/// `place_waypoints` has the waypoint of each entry of `region_map`.
pub fn region_names(
    level: &Level,
    place_waypoints: &[usize],
    region_map: &RegionMap,
    count: usize,
) -> Vec<(RegionId, Name)> {
    let main = main_regions(level, region_map);
    let mut members: Vec<Vec<&Waypoint>> = vec![Vec::new(); count];
    for (waypoint, region) in place_waypoints.iter().zip(region_map) {
        if let Some(region) = region {
            members[*region].push(&level.waypoints[*waypoint]);
        }
    }
    // A region's areas, beginning with those of which it has the most, and then by size.
    let areas_of = |region: RegionId| {
        let sizes = members[region].iter().map(|waypoint| waypoint.area as usize).counts();
        sizes
            .keys()
            .copied()
            .sorted_by_key(|area| (main[*area] != Some(region), Reverse(sizes[area]), *area))
            .collect_vec()
    };
    // Of the regions named after one area, its main region comes first and gets the plain symbol.
    let regions = (0..count).map(|region| (region, areas_of(region))).sorted_by_key(|(region, areas)| {
        areas.first().map_or((usize::MAX, true), |area| (*area, main[*area] != Some(*region)))
    });
    let mut taken = Taken::new();
    let mut named = Vec::new();
    for (region, areas) in regions {
        let areas = areas.into_iter().map(|area| level.areas[area].name.as_str()).collect_vec();
        let symbol = area_symbol(&mut taken, areas.first().unwrap_or(&"goal"));
        named.push((
            region,
            Name {
                description: describe_region(&areas, members[region].first().copied()),
                label: surrounding_trigger(level, &members[region]).unwrap_or_default(),
                ..Name::plain(symbol)
            },
        ));
    }
    named
}

/// The name of the trigger, such as a plate, that all of a region's waypoints lie in.
fn surrounding_trigger(level: &Level, waypoints: &[&Waypoint]) -> Option<String> {
    let margin = Vec3::new(level.player.width / 2.0, level.player.width / 2.0, 1.0);
    let surrounds = |[min, max]: [Vec3; 2]| {
        !waypoints.is_empty()
            && waypoints.iter().all(|it| it.position.clamp(min - margin, max + margin) == it.position)
    };
    let mut touched =
        level.triggers.iter().filter(|it| it.by.contains(&Activation::Touch) && !it.label.name.is_empty());
    touched.find(|trigger| trigger.bounds.is_some_and(surrounds)).map(|trigger| trigger.label.name.clone())
}

/// Has plans call each entity by its `targetname`, if no other has that, and each weapon by its class.
pub fn label_objects(level: &Level, puzzle: &mut Puzzle) {
    let mut names = Vec::new();
    puzzle.for_each_name(|name| names.extend(name.entity.map(|entity| (entity, name.alias.clone()))));
    let uses = names.iter().unique().counts_by(|(_, alias)| alias.to_lowercase());
    let lifts = level
        .doors
        .iter()
        .filter(|door| door.role == Some(DoorRole::Lift))
        .map(|door| door.label.entity)
        .collect_vec();
    let keys =
        level.buttons.iter().filter(|button| is_key(level, button)).map(|key| key.label.entity).collect_vec();
    puzzle.for_each_name(|name| {
        let Some(entity) = name.entity else { return };
        if name.alias.is_empty() {
            // It has no name, or its symbol is its name.
            let is_named =
                level.devices.iter().any(|it| it.label.entity == entity && !it.label.name.is_empty());
            name.label = if is_named { name.symbol.clone() } else { String::new() };
        } else if uses[&name.alias.to_lowercase()] == 1 {
            name.label = name.alias.clone();
        }
        name.is_lift = lifts.contains(&entity);
        name.verb = keys.contains(&entity).then_some("takes");
    });
    let classes = puzzle.weapons.iter().counts_by(|weapon| weapon.name.alias.clone());
    for weapon in puzzle.weapons.iter_mut().filter(|weapon| classes[&weapon.name.alias] == 1) {
        weapon.name.label = weapon.name.alias.clone();
    }
}

/// A key is a button that unlocks a door and is then gone.
pub fn is_key(level: &Level, button: &Control) -> bool {
    let sends = |input, is_own: bool| {
        level
            .wires
            .iter()
            .any(|wire| wire.from == button.device && wire.input == input && (wire.to == wire.from) == is_own)
    };
    sends(DeviceInput::Unlock, false) && sends(DeviceInput::Kill, true)
}

fn describe_region(areas: &[&str], waypoint: Option<&Waypoint>) -> String {
    let Some(waypoint) = waypoint else { return "no way to it was found".into() };
    let listed = areas.iter().take(MAX_AREAS_LISTED).join(", ");
    let more = if areas.len() > MAX_AREAS_LISTED { " and more" } else { "" };
    format!("{listed}{more}; a waypoint is at {}", coordinates(waypoint.position))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_symbol_that_is_taken_gets_the_next_free_number() {
        let mut taken = Taken::new();
        let symbols = ["hall", "hall-3", "hall", "hall", "hall-2"].map(|it| claim_symbol(&mut taken, it));
        assert_eq!(symbols, ["hall", "hall-3", "hall-2", "hall-4", "hall-2-2"]);
    }

    #[test]
    fn any_name_gives_a_symbol_that_pddl_accepts() {
        let symbol = |name: &str| {
            own_symbol(
                7,
                &EntityRef { class: "func_brush".into(), name: name.into(), ..EntityRef::default() },
            )
        };
        let names = ["East-Bridge", "", "12", "3rd", "a) (:goal ;\n?b", "мост", "and"];
        let symbols =
            ["east_bridge_7", "func_brush_7", "func_brush_7", "rd_7", "a_goal_b_7", "func_brush_7", "and_7"];
        assert_eq!(names.map(symbol), symbols);
    }
}
