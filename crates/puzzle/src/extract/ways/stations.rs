//! The places from which players set things off.

use waysmith_level::{Input, Link, Means, Mechanism, Need, Tag};

use super::{Builder, Station, is_volume};
use crate::Tools;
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
            for (team, event) in self.events(place, |_, _| vec![(device, Deed::Send(Input::Damage))]) {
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
                        if control.by.contains(&Means::Use) { Means::Use } else { Means::Touch },
                    )
                }
                Tag::SeeButton { button, .. } => {
                    (&level.buttons[button as usize], "button", button, Means::Shoot)
                }
                Tag::Trigger { trigger, by, .. } => (
                    &level.triggers[trigger as usize],
                    if by == Means::Box { "plate" } else { "trigger" },
                    trigger,
                    by,
                ),
                _ => continue,
            };
            let is_breakable = level.devices[control.device.index()].mechanism == Mechanism::Breakable;
            let (deed, tool) = match means {
                Means::Use => (Deed::Send(Input::Use), Tools::NONE),
                Means::Shoot => {
                    (Deed::Send(Input::Damage), if is_breakable { Tools::BLOW } else { Tools::SHOT })
                }
                Means::Box => (Deed::Enter, Tools::NONE),
                Means::Touch if !is_volume(level, control) => (Deed::Send(Input::Touch), Tools::NONE),
                Means::Touch if self.is_held[index as usize] => continue,
                Means::Touch => (Deed::Brush, Tools::NONE),
            };
            let deeds = |deed: Deed| {
                move |_: &Self, team| {
                    Vec::from_iter(
                        control.team.is_none_or(|own| Some(own) == team).then_some((control.device, deed)),
                    )
                }
            };
            let unloadings =
                if means == Means::Box { self.events(waypoint, deeds(Deed::Leave)) } else { Vec::new() };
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
