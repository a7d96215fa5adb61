//! Symbols that are safe in PDDL, and what they stand for.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use waysmith_level::{Device, DeviceId, DeviceState, EntityRef, Level, Mechanism};
use waysmith_planner::reduce::Homes;
use waysmith_planner::{Name, RegionId};

use super::play::{FOR_GOOD, Glimpse, Value};
use super::tables::Tables;

/// Lower-case ASCII letters and digits, with a dash for each run of anything else.
pub fn plain(text: &str) -> String {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_ascii_lowercase).join("-")
}

pub fn described(label: &EntityRef) -> String {
    let EntityRef { class, name, position: at, source, .. } = label;
    let name = if name.is_empty() { String::new() } else { format!(" {name:?}") };
    format!("{class}{name} at {}{source}", waysmith_level::coordinates(*at))
}

pub fn of_entity(kind: &str, index: usize, label: &EntityRef) -> Name {
    let symbol = format!("{kind}{index}");
    Name {
        alias: if label.name == symbol { String::new() } else { label.name.clone() },
        symbol,
        about: described(label),
        entity: Some(label.entity),
    }
}

/// Each is numbered as in the first list of the level file that has it.
pub fn of_devices(level: &Level, devices: &[DeviceId]) -> Vec<Name> {
    let triggers =
        level.triggers.iter().zip(0..).map(|(trigger, index)| (trigger.device, ("trigger", index)));
    let buttons = level.buttons.iter().zip(0..).map(|(button, index)| (button.device, ("button", index)));
    let doors = level.doors.iter().zip(0..).map(|(door, index)| (door.device, ("door", index)));
    let mut listed = BTreeMap::new();
    listed.extend(triggers.chain(buttons).chain(doors));
    let name = |device: &DeviceId| {
        let (kind, index) = listed.get(device).copied().unwrap_or(("device", device.index()));
        of_entity(kind, index, &level.devices[device.index()].label)
    };
    devices.iter().map(name).collect()
}

fn unique(taken: &mut HashSet<String>, wanted: &str) -> String {
    let mut tries =
        std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{wanted}-{number}")));
    tries.find(|symbol| taken.insert(symbol.clone())).unwrap_or_default()
}

pub fn of_values(device: &Device, values: &[Value]) -> Vec<String> {
    let mut taken = HashSet::new();
    let symbol = |value: &Value| {
        let memory = value.snapshot.memory;
        let mut parts = vec![match (&device.mechanism, memory.state) {
            _ if !value.recurring.is_empty() => "moving".into(),
            (Mechanism::Exit, _) if memory.value != 0.0 => "finished".into(),

            (Mechanism::Branch, DeviceState::On) => {
                (if memory.value == 0.0 { "lowered" } else { "raised" }).into()
            }
            (
                Mechanism::Counter { .. } | Mechanism::Compare | Mechanism::Listener { .. },
                DeviceState::On,
            ) => {
                format!(
                    "count-{}{}",
                    if memory.value < 0.0 { "minus-" } else { "" },
                    plain(&memory.value.to_string())
                )
            }
            (_, state) => of_device_in(device, state),
        }];
        parts.extend(memory.locked.then(|| "locked".into()));
        parts.extend((value.weight > 0).then(|| format!("under-{}", value.weight)));
        unique(&mut taken, &parts.join("-"))
    };
    values.iter().map(symbol).collect()
}

fn of_device_in(device: &Device, state: DeviceState) -> String {
    match (&device.mechanism, state) {
        (Mechanism::Breakable, DeviceState::On) => "whole".into(),
        (Mechanism::Breakable, DeviceState::Gone) => "broken".into(),
        (Mechanism::Button { .. }, DeviceState::On) => "pressed".into(),
        (Mechanism::Button { .. }, DeviceState::Off) => "out".into(),
        _ => of_state(state),
    }
}

/// The state that one of [`of_values`]' symbols begins with, if it is one that shows.
pub fn state_in(device: &Device, symbol: &str) -> Option<DeviceState> {
    let named = device.states.iter().map(|state| (of_device_in(device, *state), *state));
    let fitting = named.filter(|(word, _)| format!("{symbol}-").starts_with(&format!("{word}-")));
    fitting.max_by_key(|(word, _)| word.len()).map(|(_, state)| state)
}

/// Each after what it lets players make use of.
pub fn of_windows(level: &Level, tables: &Tables) -> Vec<String> {
    let (devices, mut taken) = (of_devices(level, &tables.devices), HashSet::new());
    let symbol = |(_, glimpses): &(usize, Vec<Glimpse>)| {
        let lasts = |state: &Glimpse| {
            glimpses
                .iter()
                .any(|it| (it.device, it.state, it.closes) == (state.device, state.state, FOR_GOOD))
        };
        let parts = glimpses.iter().filter(|glimpse| !lasts(glimpse)).filter_map(|glimpse| {
            Some(format!(
                "{}-is-{}",
                devices[tables.variable_of(glimpse.device)?].symbol,
                of_state(glimpse.state)
            ))
        });
        unique(&mut taken, &format!("{}-for-a-time", parts.unique().take(2).join("-and-")))
    };
    std::iter::once("idle".into()).chain(tables.windows.iter().map(symbol)).collect()
}

fn of_state(state: DeviceState) -> String {
    match state {
        DeviceState::Node(node) => format!("at-node-{node}"),
        DeviceState::OpenBack => "open-back".into(),
        _ => format!("{state:?}").to_lowercase(),
    }
}

/// For each area, the region that has most of its waypoints.
pub fn main_regions(level: &Level, homes: &Homes) -> Vec<Option<RegionId>> {
    let pairs = level
        .waypoints
        .iter()
        .zip(homes)
        .filter_map(|(waypoint, home)| Some((waypoint.area as usize, (*home)?)));
    let mut main = vec![None; level.areas.len()];
    for ((area, region), _) in
        pairs.counts().into_iter().sorted_by_key(|(pair, count)| (Reverse(*count), *pair))
    {
        main[area].get_or_insert(region);
    }
    main
}

pub fn of_area(taken: &mut HashSet<String>, name: &str) -> String {
    let name = plain(name);
    let rest = waysmith_level::Area::short(&name);
    unique(taken, &format!("area-{}", if rest.is_empty() { "unnamed" } else { rest }))
}

/// Each region with its name, in the order of the areas that they are named after. `places` has the waypoint
/// of each of `homes`.
pub fn of_regions(level: &Level, places: &[usize], homes: &Homes, count: usize) -> Vec<(RegionId, Name)> {
    let (mut members, main) = (vec![Vec::new(); count], main_regions(level, homes));
    for (waypoint, home) in places.iter().zip(homes) {
        home.iter().for_each(|region| members[*region].push(&level.waypoints[*waypoint]));
    }
    let ranked = members.iter().enumerate().map(|(region, waypoints)| {
        let areas = waypoints.iter().map(|waypoint| waypoint.area as usize).counts();
        let ranks = areas
            .into_iter()
            .map(|(area, count)| (main[area] != Some(region), Reverse(count), area))
            .sorted()
            .collect_vec();
        (ranks.first().map_or((usize::MAX, true), |(is_minor, _, area)| (*area, *is_minor)), region, ranks)
    });
    let mut taken = HashSet::new();
    let named = ranked.sorted().map(|(_, region, ranks)| {
        let areas = ranks.iter().map(|(.., area)| level.areas[*area].name.as_str()).collect_vec();
        let symbol = of_area(&mut taken, areas.first().unwrap_or(&"goal"));
        let about = members[region].first().map_or("no way to it was found".into(), |waypoint| {
            let (at, more) = (waypoint.position, if areas.len() > 8 { " and more" } else { "" });
            format!(
                "{}{more}; a waypoint is at {}",
                areas.iter().take(8).join(", "),
                waysmith_level::coordinates(at)
            )
        });
        (region, Name { about, ..Name::plain(symbol) })
    });
    named.collect()
}
