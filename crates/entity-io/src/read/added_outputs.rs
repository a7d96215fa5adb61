//! Connections that `AddOutput` makes while the map runs. Each is there from the start, behind a relay that is off.

use super::graph::IoGraph;
use super::vocabulary::{self, OutputMeaning};
use crate::connection::Connection;
use crate::device::{DeviceInput, DeviceState, Mechanism};
use crate::limit::IoLimitExceeded;

impl IoGraph<'_> {
    /// The relay to enable, if a connection of the node `from` adds an output to an entity. `None` for any other
    /// connection, and where the output or its effect is not modelled.
    pub fn added_output(
        &mut self,
        from: usize,
        entity: usize,
        connection: &Connection,
    ) -> Result<Option<usize>, IoLimitExceeded> {
        let text = connection.parameter.trim().split_once(' ').filter(|_| connection.input == "addoutput");
        let Some((output, value)) = text else { return Ok(None) };
        let (output, fields) = (output.to_ascii_lowercase(), Vec::from_iter(value.split([':', ','])));
        if fields.len() < 2 || fields[1].eq_ignore_ascii_case("addoutput") || self.nodes[entity].templated {
            return Ok(None);
        }
        let OutputMeaning::FiresWith(outputs) =
            vocabulary::output(&self.entities[entity], &self.nodes[entity], &output)
        else {
            return Ok(None);
        };
        let relay = self.add_node(entity, Mechanism::Relay { once: false, deaf_for: 0.0 });
        self.nodes[relay].loaded.state = DeviceState::Off;
        for output in outputs {
            self.add_wire(entity, output, relay, DeviceInput::Trigger)?;
        }
        let (added, first) = (Connection::of_fields(&fields), self.wires.len());
        self.connect(relay, "ontrigger", &added)?;

        // Each time that it is added, it fires once more. A relay also passes no value on.
        let is_added_once = connection.times == Some(1)
            || matches!(
                self.nodes[from].mechanism,
                Mechanism::Start
                    | Mechanism::Trigger { once: true, .. }
                    | Mechanism::Relay { once: true, .. }
            );
        let mut wires =
            Vec::from_iter(self.wires[first..].iter().filter(|it| it.from.index() == relay).cloned());
        wires.retain(|wire| {
            let lacks_value = crate::transition::takes_value(wire.input) && wire.value.is_none();
            lacks_value || !(is_added_once || (wire.input.is_idempotent() && added.times.is_none()))
        });
        self.doubt_wires(&wires, "ontrigger")?;
        Ok(Some(relay))
    }
}
