//! Why a door, a teleport or another entity never gets into the state that a route needs.

use std::collections::{BTreeSet, VecDeque};

use waysmith_entity_io::IoFault;
use waysmith_files::{closest_name, list};
use waysmith_game::starts_disabled;
use waysmith_level::{Activation, Device, DeviceId, DeviceInput, DeviceState, EntityRef, Level, Mechanism};
use waysmith_map::EntityKey;
use waysmith_navgen::inspect::PlayerFit;

use crate::context::CheckContext;
use crate::wording::{entity, located, quoted};

pub const WIRE_IT: &str = "wire a button or a trigger to it, or let players open it themselves";
const MAX_SENDERS: usize = 64;

/// What is wrong with an entity, and the remedy.
pub struct Diagnosis {
    pub description: String,
    pub remedy: &'static str,
    /// The other entities that are involved.
    pub entities: Vec<EntityRef>,
    /// The key that is at fault, if that has a finding of its own.
    pub mark: Option<EntityKey>,
    /// Nothing was found to be wrong with it, and only the simulated player failed.
    pub is_unexplained: bool,
}

impl Diagnosis {
    pub fn new(description: String, remedy: &'static str) -> Self {
        Self { description, remedy, entities: Vec::new(), mark: None, is_unexplained: false }
    }

    /// For a door, or any other entity that stays in the way.
    pub fn of_obstacle(context: &CheckContext, label: &EntityRef) -> Self {
        let (level, name) = (context.level, located(label));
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
        let (description, remedy) = match (level.devices[door.device.index()].states.len(), door.locked) {
            (2.., _) => {
                let remedy = "check its direction, and its lip or distance";
                return Self::new(format!("{name} moves, but not out of the way"), remedy);
            }
            _ if level.devices[door.device.index()].loaded.held => (
                format!("{name} has a master that is never on"),
                "have each of the master's sources use it, or clear the `master` key",
            ),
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
        let cause =
            Self::misdirected_output(context, label).or_else(|| Self::upstream_of(level, door.device));
        Self { entities: controls, ..Self::new(description, remedy) }.with_cause(cause)
    }

    pub fn with_cause(self, cause: Option<Self>) -> Self {
        let Some(cause) = cause else { return self };
        Self {
            description: format!("{}; {}", self.description, cause.description),
            entities: [self.entities, cause.entities].concat(),
            ..cause
        }
    }

    /// Finds an output that was meant for the entity, but has a misspelt target or a wrong input.
    pub fn misdirected_output(context: &CheckContext, label: &EntityRef) -> Option<Self> {
        context.io_faults.iter().find_map(|(mark, io_fault)| {
            let action = match io_fault {
                IoFault::NoTarget(target) if closest_name(target, [label.name.as_str()]).is_some() => {
                    format!("fires at {} instead", quoted(target))
                }
                IoFault::Renamed { target, .. } if *target == label.entity as usize => {
                    "fires at its name, which its template changes".into()
                }
                IoFault::NoInput { input, target, .. } if *target == label.entity as usize => {
                    format!("sends it {}, which it does not take", quoted(input))
                }
                _ => return None,
            };
            let sender = context.map_world.label(mark.entity);
            let description = format!("{} {action}", entity(&sender));
            Some(Self {
                entities: vec![sender],
                mark: Some(mark.clone()),
                ..Self::new(description, "correct that output")
            })
        })
    }

    /// Searches the connections backwards from a device, breadth first, for one that never fires its outputs.
    pub fn upstream_of(level: &Level, device: DeviceId) -> Option<Self> {
        let (mut open, mut seen, mut senders) =
            (VecDeque::from([device]), BTreeSet::from([device]), Vec::new());
        if level.devices[device.index()].mechanism == Mechanism::Exit {
            senders.push(device);
        }
        while let Some(receiver) = open.pop_front().filter(|_| senders.len() < MAX_SENDERS) {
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
        (devices().find_map(|(id, device)| Some(blame(device, why_never_fires(level, id)?)))).or_else(|| {
            let fault =
                ("may never count that far", "check the counter's limits, and how often each button works");
            Some(blame(counter()?.1, fault))
        })
    }

    /// For a `trigger_teleport` that no link leads through.
    pub fn of_teleport(context: &CheckContext, label: &EntityRef) -> Self {
        let (name, index) = (located(label), label.entity as usize);
        let is_off = starts_disabled(&context.map.entities[index]);
        let own = context.teleporters.iter().find(|teleporter| teleporter.label == *label);
        let (description, remedy, mark) = match own.map(|own| (&own.destination, own.fit)) {
            None => {
                ("leads there, but is not for players", "set its Clients flag, and check its filter", None)
            }
            Some((None, _)) => ("leads nowhere", "give it a target", Some((index, "target"))),
            Some((Some(end), PlayerFit::Wedged | PlayerFit::Buried)) => (
                "leads into something solid",
                "move its target into the open",
                Some((end.entity as usize, "classname")),
            ),
            Some((Some(end), _)) if context.survey.floor_below(end.position).is_none() => (
                "leads to where players die, or have no floor",
                "move its target to above a safe floor",
                None,
            ),
            Some(_) if is_off => {
                ("leads there, but is disabled", "send it `Enable`, or let it start enabled", None)
            }
            Some(_) => {
                let description = format!("{name} leads there, but no way through it was found");
                let remedy = "make room to walk into it, and at its target";
                return Self { is_unexplained: true, ..Self::new(description, remedy) };
            }
        };
        let mark = mark.map(|(entity, key)| EntityKey { entity, key: key.into(), value: None });
        Self { mark, ..Self::new(format!("{name} {description}"), remedy) }
    }
}

/// Whether a button has an `OnIn` connection, and locks itself within the `seconds` that it takes to get in.
fn locks_on_its_way_in(level: &Level, button: DeviceId, seconds: f32) -> bool {
    let own = || level.wires.iter().filter(|wire| wire.from == button);
    own().any(|wire| wire.output == "onin")
        && own().any(|wire| {
            (wire.to, wire.input, wire.output.as_str()) == (button, DeviceInput::Lock, "onpressed")
                && wire.delay < seconds
        })
}

/// Why a device never fires, and the remedy.
fn why_never_fires(level: &Level, id: DeviceId) -> Option<(&'static str, &'static str)> {
    let device = &level.devices[id.index()];
    let control = level.buttons.iter().chain(&level.triggers).find(|control| control.device == id);
    let receives =
        |inputs: &[DeviceInput]| level.wires.iter().any(|wire| wire.to == id && inputs.contains(&wire.input));
    match device.mechanism {
        Mechanism::Door { .. }
            if device.loaded.locked && !receives(&[DeviceInput::Unlock]) && device.states.len() == 1 =>
        {
            Some(("is locked, and nothing unlocks that", "send it `Unlock`, or let it start unlocked"))
        }
        Mechanism::Button { seconds, wheel: None, .. } if locks_on_its_way_in(level, id, seconds) => {
            Some(("is locked on its way in, and so never fires `OnIn`", "lock it from `OnIn` instead"))
        }
        Mechanism::Button { .. } if device.loaded.locked && !receives(&[DeviceInput::Unlock]) => {
            Some(("is locked, and nothing unlocks that", "unlock the button, or let it start unlocked"))
        }
        Mechanism::Button { .. }
            if control.is_none_or(|it| it.by.is_empty())
                && !receives(&[DeviceInput::Press, DeviceInput::Use]) =>
        {
            Some(("cannot be pressed", "set the button's flag for use, touch or damage"))
        }
        Mechanism::Trigger { .. } | Mechanism::Relay { .. } | Mechanism::Timer { .. } | Mechanism::Exit
            if device.states == [DeviceState::Off] =>
        {
            Some(("is disabled, and nothing enables that", "send it `Enable`, or let it start enabled"))
        }
        Mechanism::Scene { .. } if !receives(&[DeviceInput::Trigger]) => Some((
            "would do that, but nothing starts it",
            "start it from a trigger, or from the scene before",
        )),
        Mechanism::Scene { .. } if device.loaded.held && !receives(&[DeviceInput::Enable]) => {
            Some(("would do that, but its actor is not in the map", "correct its Target NPC"))
        }
        Mechanism::Relay { .. }
            if control.is_none()
                && !receives(&[DeviceInput::Trigger, DeviceInput::Test, DeviceInput::FireUser]) =>
        {
            Some(("would do that, but nothing triggers it", "send it `Trigger`"))
        }
        Mechanism::Characters { .. }
            if device.loaded.value == 0.0
                && !receives(&[DeviceInput::Enable, DeviceInput::Toggle, DeviceInput::Trigger]) =>
        {
            Some(("would do that, but nothing starts it", "send it `Enable`, or let it start enabled"))
        }
        Mechanism::Trigger { .. } if control.is_none_or(|it| !it.by.contains(&Activation::Touch)) => {
            Some(("is not triggered by players", "set the trigger's Clients flag, and check its filter"))
        }
        Mechanism::Exit if control.is_none_or(|it| it.by.is_empty()) && !receives(&[DeviceInput::Finish]) => {
            Some(("does not react to touch", "clear its Disable Touch flag, or send it `ChangeLevel`"))
        }
        _ => None,
    }
}
