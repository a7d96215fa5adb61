//! The places from which players set things off.

use waysmith_level::{Activation, DeviceInput, Link, Mechanism, Need, Tag};
use waysmith_planner::Tools;

use super::{Builder, Station, is_volume};
use crate::extract::circuit::needs_of;
use crate::extract::names;
use crate::extract::play::Deed;

impl Builder<'_> {
    /// What is broken has no tags unless it sets something off.
    pub(super) fn add_blows(&mut self, link: &Link) {
        let (level, place) = (self.level, link.from.index());
        for need in &link.needs {
            let Need::Break { device } = *need else { continue };
            let Some(name) = self.breakables.get(&device).cloned() else { continue };
            let mut asks = self.asks(&link.needs);
            asks.retain(|(other, _)| level.devices[other.index()].mechanism != Mechanism::Breakable);
            for (team, event) in self.events(place, |_, _| vec![(device, Deed::Send(DeviceInput::Damage))]) {
                let (name, asks) = (name.clone(), asks.clone());
                self.result.stations.extend(event.map(|event| Station {
                    name,
                    place,
                    tool: Tools::BLOW,
                    asks,
                    team,
                    event,
                    unloading: None,
                    lag: 0.0,
                }));
            }
        }
    }

    pub(super) fn add_stations(&mut self, waypoint: usize) {
        let level = self.level;
        for tag in &level.waypoints[waypoint].tags {
            let (control, kind, index, means) = match *tag {
                Tag::Button { button, .. } => {
                    let control = &level.buttons[button as usize];
                    (
                        control,
                        "button",
                        button,
                        if control.by.contains(&Activation::Use) {
                            Activation::Use
                        } else {
                            Activation::Touch
                        },
                    )
                }
                Tag::SeeButton { button, .. } => {
                    (&level.buttons[button as usize], "button", button, Activation::Shoot)
                }
                Tag::Trigger { trigger, by, .. } => (
                    &level.triggers[trigger as usize],
                    if by == Activation::Box { "plate" } else { "trigger" },
                    trigger,
                    by,
                ),
                _ => continue,
            };
            let is_breakable = level.devices[control.device.index()].mechanism == Mechanism::Breakable;
            let (deed, tool) = match means {
                Activation::Use => (Deed::Send(DeviceInput::Use), Tools::NONE),
                Activation::Shoot => {
                    (Deed::Send(DeviceInput::Damage), if is_breakable { Tools::BLOW } else { Tools::SHOT })
                }
                Activation::Box => (Deed::Enter, Tools::NONE),
                Activation::Touch if !is_volume(level, control) => {
                    (Deed::Send(DeviceInput::Touch), Tools::NONE)
                }
                Activation::Touch if self.is_held[index as usize] => continue,
                Activation::Touch => (Deed::Brush, Tools::NONE),
            };
            let deeds = |deed: Deed| {
                move |_: &Self, team| {
                    Vec::from_iter(
                        control.team.is_none_or(|own| Some(own) == team).then_some((control.device, deed)),
                    )
                }
            };
            let unloadings =
                if means == Activation::Box { self.events(waypoint, deeds(Deed::Leave)) } else { Vec::new() };
            for (place, (team, event)) in self.events(waypoint, deeds(deed)).into_iter().enumerate() {
                let unloading = unloadings.get(place).and_then(|(_, event)| *event);
                let (name, asks) =
                    (names::of_entity(kind, index as usize, &control.label), self.asks(needs_of(tag)));
                self.result.stations.extend(event.map(|event| Station {
                    name,
                    place: waypoint,
                    tool,
                    asks,
                    team,
                    event,
                    unloading,
                    lag: 0.0,
                }));
            }
        }
    }
}
