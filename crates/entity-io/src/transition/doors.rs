//! What doors, linear movers and platforms do with an input.

use glam::Vec3;
use waysmith_map::leading_number;

use super::{Activator, DeviceTransition};
use crate::device::{Device, DeviceInput, DeviceMemory, DeviceState, Mechanism};
use crate::motion::DoorStyle;

/// The parameter of an `Open` that swings a prop door away from the activator. Without one it swings forwards.
pub const AWAY: &str = "away";
/// The parameter of an `Open` that swings a prop door backwards.
pub const BACK: &str = "back";
/// The parameter of an input that another door passes on. A slave obeys it even if it is locked.
pub const PASSED_ON: &str = "passed on";
/// Both [`PASSED_ON`] and [`AWAY`].
pub const PASSED_ON_AWAY: &str = "passed on, away";
/// A prop door stays open this much longer than its key says.
const PROP_DOOR_GRACE: f32 = 0.1;

/// Where an input sends a door.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    Open,
    OpenBack,
    OpenAway,
    Close,
    /// To the part-way stop with this index.
    Stop(u32),
}

impl DeviceTransition {
    pub(super) fn door(&mut self, device: &Device, input: DeviceInput, value: &str, activator: Activator) {
        let Mechanism::Door { style, toggles, ref stops, .. } = device.mechanism else { return };
        let number = leading_number(value);
        match input {
            DeviceInput::Use if value != PASSED_ON => self.fire("used"),
            DeviceInput::Touch if value != PASSED_ON => self.fire("touched"),
            _ => {}
        }
        let order = match (input, style) {
            (DeviceInput::Enable | DeviceInput::Disable, _) => {
                return self.memory.held = input == DeviceInput::Disable;
            }
            (DeviceInput::SetSpeed, _) => return self.set_travel_time(&device.mechanism, number),
            (DeviceInput::Arrive, _) => return self.door_arrives(&device.mechanism, number),
            (DeviceInput::Return, _) => Some(Order::Close),
            (DeviceInput::SetPosition, _) => {
                if number != 0.0 && number != 1.0 && !stops.contains(&number) {
                    self.fire("misplaced");
                }
                Some(order_for_position(stops, number))
            }
            (DeviceInput::Use, DoorStyle::Slave) => None,
            (_, DoorStyle::Prop | DoorStyle::Slave) => self.prop_door_order(input, value, toggles),
            (_, DoorStyle::Platform) => self.platform_order(input, toggles),
            (_, DoorStyle::Brush | DoorStyle::Reopening | DoorStyle::Linear) => {
                self.brush_door_order(input, toggles, style == DoorStyle::Reopening)
            }
        };
        if let Some(order) = order {
            self.move_door(device, order, activator);
        }
    }

    /// A door's reference is its time from one end to the other, once an input has changed that.
    fn set_travel_time(&mut self, mechanism: &Mechanism, seconds: f32) {
        self.memory.reference = seconds.max(0.0);
        let changes_at_once = matches!(mechanism, Mechanism::Door { style: DoorStyle::Linear, .. });
        if changes_at_once && self.memory.busy {
            self.think_after(DeviceInput::Arrive, mechanism.door_position(self.memory.state), seconds);
        }
    }

    fn is_open(&self) -> bool {
        matches!(self.memory.state, DeviceState::Open | DeviceState::OpenBack)
    }

    fn brush_door_order(&mut self, input: DeviceInput, toggles: bool, reopens: bool) -> Option<Order> {
        let DeviceMemory { locked, busy, held, .. } = self.memory;
        let is_open = self.is_open();
        let takes_use = if is_open { toggles && !busy } else { reopens || !busy };
        match input {
            DeviceInput::Close => return Some(Order::Close),
            DeviceInput::Open if !locked => return Some(Order::Open),
            DeviceInput::Toggle if !locked && !busy => {
                return Some(if is_open { Order::Close } else { Order::Open });
            }
            DeviceInput::Use | DeviceInput::Touch if locked => {
                if takes_use || input == DeviceInput::Touch {
                    self.fire("onlockeduse");
                }
                return None;
            }
            // Only use and touch ask the master.
            DeviceInput::Use | DeviceInput::Touch if takes_use && !held => {}
            _ => return None,
        }
        Some(if is_open { Order::Close } else { Order::OpenAway })
    }

    fn prop_door_order(&mut self, input: DeviceInput, value: &str, use_closes: bool) -> Option<Order> {
        let DeviceMemory { state, locked, busy, .. } = self.memory;
        let is_open = self.is_open();
        let is_shut = state == DeviceState::Closed && !busy;
        match input {
            DeviceInput::Open if value == PASSED_ON => Some(Order::Open),
            DeviceInput::Open if value == PASSED_ON_AWAY => Some(Order::OpenAway),
            DeviceInput::Close if value == PASSED_ON => Some(Order::Close),
            // These two inputs fire their output themselves, and the move then fires it again.
            DeviceInput::Open if !locked && !is_open => {
                self.fire("onopen");
                Some(match value {
                    AWAY => Order::OpenAway,
                    BACK => Order::OpenBack,
                    _ => Order::Open,
                })
            }
            DeviceInput::Close if !is_shut => {
                self.fire("onclose");
                Some(Order::Close)
            }
            DeviceInput::Toggle if is_shut && !locked => Some(Order::Open),
            DeviceInput::Toggle if is_open && !busy => Some(Order::Close),
            DeviceInput::Use if is_open && !use_closes => None,
            DeviceInput::Use if locked && !busy && state != DeviceState::Ajar => {
                self.fire("onlockeduse");
                None
            }
            DeviceInput::Use => Some(if is_open { Order::Close } else { Order::OpenAway }),
            _ => None,
        }
    }

    fn platform_order(&self, input: DeviceInput, toggles: bool) -> Option<Order> {
        match input {
            _ if self.memory.busy => None,
            DeviceInput::Open | DeviceInput::Touch => Some(Order::Open),
            DeviceInput::Toggle | DeviceInput::Use if toggles && !self.is_open() => Some(Order::Open),
            DeviceInput::Toggle | DeviceInput::Use | DeviceInput::Close => Some(Order::Close),
            _ => None,
        }
    }

    fn move_door(&mut self, device: &Device, order: Order, activator: Activator) {
        let Mechanism::Door { seconds, front, .. } = device.mechanism else { return };
        let is_in_front = |(front, at): (Vec3, Vec3)| front.dot(at - device.label.position) > 0.0;
        let state = match order {
            Order::Close => DeviceState::Closed,
            Order::Stop(stop) => DeviceState::Node(stop),
            _ if self.is_open() => return,
            Order::OpenBack if front.is_some() => DeviceState::OpenBack,
            Order::OpenAway if front.zip(activator.position).is_some_and(is_in_front) => {
                DeviceState::OpenBack
            }
            _ => DeviceState::Open,
        };
        if state == self.memory.state {
            return;
        }
        let to = device.mechanism.door_position(state).unwrap_or_default();
        // A door that is on its way could be anywhere.
        let from = device.mechanism.door_position(self.memory.state).filter(|_| !self.memory.busy);
        let share = from.map_or(to.abs().max(1.0), |from| (to - from).abs());
        let seconds = if self.memory.reference > 0.0 { self.memory.reference } else { seconds };
        self.memory.state = state;
        self.memory.busy = true;
        self.fire(if order == Order::Close { "onclose" } else { "onopen" });
        self.fire(match order {
            Order::Close => "shut",
            Order::OpenAway => "swungaway",
            _ => "swung",
        });
        self.think_after(DeviceInput::Arrive, Some(to), seconds * share);
    }

    fn door_arrives(&mut self, mechanism: &Mechanism, position: f32) {
        let Mechanism::Door { returns_after, style, .. } = *mechanism else { return };
        if !self.memory.busy || mechanism.door_position(self.memory.state) != Some(position) {
            return;
        }
        self.memory.busy = false;
        if self.is_open() {
            let is_prop = matches!(style, DoorStyle::Prop | DoorStyle::Slave);
            if let Some(seconds) = returns_after {
                let grace = if is_prop { PROP_DOOR_GRACE } else { 0.0 };
                self.think_after(DeviceInput::Return, None, seconds + grace);
            }
            self.fire("onfullyopen");
        } else if self.memory.state == DeviceState::Closed {
            self.fire("onfullyclosed");
        }
    }
}

/// A position that is no stop counts as the next lower one.
fn order_for_position(stops: &[f32], position: f32) -> Order {
    let ends = [(0.0, Order::Close), (1.0, Order::Open)];
    let places = stops.iter().copied().zip((0..).map(Order::Stop)).chain(ends);
    let below = places.filter(|(place, _)| *place <= position);
    below.max_by(|(a, _), (b, _)| a.total_cmp(b)).map_or(Order::Close, |(_, order)| order)
}
