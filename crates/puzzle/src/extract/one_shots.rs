//! The relays and scenes that get one input in a whole game. That finds each as it began, so nothing need be
//! remembered of it, and the tables for a chain of them do not double with every link.

use waysmith_level::{DeviceId, DeviceInput, Level, Mechanism, Wire};

use super::causal_graph::DeviceSet;

pub fn of(level: &Level) -> DeviceSet {
    let mechanism = |id: DeviceId| &level.devices[id.index()].mechanism;
    let retires_itself =
        |wire: &Wire| wire.from == wire.to && matches!(wire.input, DeviceInput::Kill | DeviceInput::Disable);
    let (mut inputs, mut outputs) = (vec![0; level.devices.len()], vec![Vec::new(); level.devices.len()]);
    for wire in level
        .wires
        .iter()
        .filter(|it| !matches!(mechanism(it.from), Mechanism::Unknown { .. }) && !retires_itself(it))
    {
        inputs[wire.to.index()] += 1;
        outputs[wire.from.index()].push(wire);
    }
    for control in level.buttons.iter().chain(&level.triggers) {
        inputs[control.device.index()] += 1;
    }
    let fires_once = |wire: &&Wire| {
        let ends_itself = match mechanism(wire.from) {
            Mechanism::Trigger { once, .. } | Mechanism::Relay { once, .. } => {
                *once && matches!(&*wire.output, "ontrigger" | "onstarttouch")
            }
            Mechanism::Breakable => wire.output == "onbreak",
            _ => false,
        };
        !level.devices[wire.from.index()].templated && (wire.times == Some(1) || ends_itself)
    };
    let mut open = Vec::from_iter(outputs.iter().flatten().copied().filter(fires_once));
    let mut found = DeviceSet::new();
    while let Some(wire) = open.pop() {
        let passes_it_on = matches!(mechanism(wire.to), Mechanism::Relay { .. } | Mechanism::Scene { .. });
        if passes_it_on
            && wire.input == DeviceInput::Trigger
            && inputs[wire.to.index()] == 1
            && found.insert(wire.to)
        {
            open.extend(&outputs[wire.to.index()]);
        }
    }
    found
}
