//! Why an entity never does what the way needs of it.

use std::collections::{BTreeSet, VecDeque};

use waysmith_entity_io::IoFault;
use waysmith_files::closest_name;
use waysmith_level::{Activation, Device, DeviceId, DeviceInput, DeviceState, EntityRef, Level, Mechanism};
use waysmith_map::Mark;
use waysmith_navgen::inspect::PlayerFit;

use crate::case::Case;
use crate::words::{entity, list, quoted};

pub const WIRE_IT: &str = "wire a button or a trigger to it, or let players open it themselves";

pub const CLEAR_THE_WAY: &str = "make room to walk into it, and at its target";
const MOST_SENDERS: usize = 64;

pub struct Stuck {
    pub words: String,
    pub remedy: &'static str,
    /// The others that are involved.
    pub entities: Vec<EntityRef>,
    /// The key that is at fault, if that has a finding of its own.
    pub mark: Option<Mark>,
}

impl Stuck {
    pub fn new(words: String, remedy: &'static str) -> Self {
        Self { words, remedy, entities: Vec::new(), mark: None }
    }

    /// Of a door, or anything else that stays in the way.
    pub fn of_obstacle(case: &Case, label: &EntityRef) -> Self {
        let (level, name) = (case.level, entity(label));
        let Some(door) = level.doors.iter().find(|door| door.label == *label) else {
            let device =
                level.devices.iter().position(|device| device.label == *label).map(|id| DeviceId(id as u32));
            return Self::new(format!("{name} is in the way, and nothing removes it"), WIRE_IT)
                .with_cause(device.and_then(|device| Self::upstream_of(level, device)));
        };
        let controls = (door.buttons.iter().map(|it| &level.buttons[*it as usize]))
            .chain(door.triggers.iter().map(|it| &level.triggers[*it as usize]));
        let controls =
            Vec::from_iter(controls.map(|control| control.label.clone()).filter(|other| other != label));
        let (words, remedy) = match (level.devices[door.device.index()].states.len(), door.locked) {
            (2.., _) => {
                let remedy = "check its direction, and its lip or distance";
                return Self::new(format!("{name} moves, but not out of the way"), remedy);
            }
            (_, true) => (
                format!("{name} is locked, and nothing unlocks it"),
                "send it `Unlock`, or let it start unlocked",
            ),
            _ if controls.is_empty() => (format!("nothing opens {name}"), WIRE_IT),
            _ => (
                format!("{name} is wired to {}, but never opened", list(controls.iter().map(entity))),
                "send it `Open` or `Toggle`",
            ),
        };
        let cause = Self::misfire(case, label).or_else(|| Self::upstream_of(level, door.device));
        Self { entities: controls, ..Self::new(words, remedy) }.with_cause(cause)
    }

    pub fn with_cause(self, cause: Option<Self>) -> Self {
        let Some(cause) = cause else { return self };
        Self {
            words: format!("{}; {}", self.words, cause.words),
            entities: [self.entities, cause.entities].concat(),
            ..cause
        }
    }

    /// An output that was meant for the entity.
    pub fn misfire(case: &Case, label: &EntityRef) -> Option<Self> {
        case.flaws.iter().find_map(|(mark, flaw)| {
            let deed = match flaw {
                IoFault::NoTarget(target) if closest_name(target, [label.name.as_str()]).is_some() => {
                    format!("fires at {} instead", quoted(target))
                }
                IoFault::NoInput { input, target, .. } if *target == label.entity as usize => {
                    format!("sends it {}, which it does not take", quoted(input))
                }
                _ => return None,
            };
            let sender = case.field.label(mark.entity);
            let words = format!("{} {deed}", entity(&sender));
            Some(Self {
                words,
                remedy: "correct that output",
                entities: vec![sender],
                mark: Some(mark.clone()),
            })
        })
    }

    /// The nearest of the devices that are wired to one, directly or not, and that never pass a signal on.
    pub fn upstream_of(level: &Level, device: DeviceId) -> Option<Self> {
        let (mut open, mut seen, mut senders) =
            (VecDeque::from([device]), BTreeSet::from([device]), Vec::new());
        senders.extend((level.devices[device.index()].mechanism == Mechanism::Exit).then_some(device));
        while let Some(receiver) = open.pop_front().filter(|_| senders.len() < MOST_SENDERS) {
            for wire in level.wires.iter().filter(|wire| wire.to == receiver && seen.insert(wire.from)) {
                senders.push(wire.from);
                open.push_back(wire.from);
            }
        }
        let blame = |device: &Device, (fault, remedy): (&str, &'static str)| Self {
            entities: vec![device.label.clone()],
            ..Self::new(format!("{} {fault}", entity(&device.label)), remedy)
        };
        let devices = || senders.iter().map(|id| (*id, &level.devices[id.index()]));
        let counter = || devices().find(|(_, it)| matches!(it.mechanism, Mechanism::Counter { .. }));
        (devices().find_map(|(id, device)| Some(blame(device, silence(level, id)?)))).or_else(|| {
            let fault =
                ("may never count that far", "check the counter's limits, and how often each button works");
            Some(blame(counter()?.1, fault))
        })
    }

    /// Of a `trigger_teleport` that no link leads through.
    pub fn of_teleport(case: &Case, label: &EntityRef) -> Self {
        let (name, index) = (entity(label), label.entity as usize);
        let is_off = case.map.entities[index].starts_disabled();
        let own = case.teleporters.iter().find(|teleporter| teleporter.label == *label);
        let (words, remedy, mark) = match own.map(|own| (&own.destination, own.fit)) {
            None => {
                ("leads there, but is not for players", "set its Clients flag, and check its filter", None)
            }
            Some((None, _)) => ("leads nowhere", "give it a target", Some((index, "target"))),
            Some((Some(end), PlayerFit::Wedged | PlayerFit::Buried)) => (
                "leads into something solid",
                "move its target into the open",
                Some((end.entity as usize, "classname")),
            ),
            Some((Some(end), _)) if case.survey.floor_below(end.position).is_none() => (
                "leads to where players die, or have no floor",
                "move its target to above a safe floor",
                None,
            ),
            Some(_) if is_off => {
                ("leads there, but is disabled", "send it `Enable`, or let it start enabled", None)
            }
            Some(_) => ("leads there, but no way through it was found", CLEAR_THE_WAY, None),
        };
        let mark = mark.map(|(entity, key)| Mark { entity, key: key.into(), value: None });
        Self { mark, ..Self::new(format!("{name} {words}"), remedy) }
    }
}

/// Why a device never fires, and the remedy.
fn silence(level: &Level, id: DeviceId) -> Option<(&'static str, &'static str)> {
    let device = &level.devices[id.index()];
    let control = level.buttons.iter().chain(&level.triggers).find(|control| control.device == id);
    let is_told =
        |inputs: &[DeviceInput]| level.wires.iter().any(|wire| wire.to == id && inputs.contains(&wire.input));
    match device.mechanism {
        Mechanism::Button { .. } if device.loaded.locked && !is_told(&[DeviceInput::Unlock]) => {
            Some(("is locked, and nothing unlocks that", "unlock the button, or let it start unlocked"))
        }
        Mechanism::Button { .. }
            if control.is_none_or(|it| it.by.is_empty())
                && !is_told(&[DeviceInput::Press, DeviceInput::Use]) =>
        {
            Some(("cannot be pressed", "set the button's flag for use, touch or damage"))
        }
        Mechanism::Trigger { .. } | Mechanism::Relay { .. } | Mechanism::Timer { .. } | Mechanism::Exit
            if device.states == [DeviceState::Off] =>
        {
            Some(("is disabled, and nothing enables that", "send it `Enable`, or let it start enabled"))
        }
        Mechanism::Trigger { .. } if control.is_none_or(|it| !it.by.contains(&Activation::Touch)) => {
            Some(("is not set off by players", "set the trigger's Clients flag, and check its filter"))
        }
        Mechanism::Exit if control.is_none_or(|it| it.by.is_empty()) && !is_told(&[DeviceInput::Finish]) => {
            Some(("does not react to touch", "clear its flag against touch, or send it `ChangeLevel`"))
        }
        _ => None,
    }
}
