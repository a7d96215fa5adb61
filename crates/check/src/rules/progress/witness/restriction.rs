//! What another plan must do without, or must see to.

use std::collections::BTreeSet;

use waysmith_level::{Control, DeviceId, DeviceState, Level, Link, Need, Tag, WaypointId};

use super::deadlines;

#[derive(Clone, Default, PartialEq)]
pub struct Restriction {
    /// By their ends.
    pub links: BTreeSet<[WaypointId; 2]>,
    /// The buttons and triggers that players keep off.
    pub controls: BTreeSet<DeviceId>,
    /// The devices whose outputs are not relied on.
    pub silenced: BTreeSet<DeviceId>,
    /// For a link, a state that a device must be in besides.
    pub needs: BTreeSet<([WaypointId; 2], DeviceId, DeviceState)>,
    /// Players hurry, and count on nothing that takes so many milliseconds.
    pub deadline: Option<u32>,
    /// Players wait in each trigger until it has done its work.
    pub lingers: bool,
    /// Players count on catching a lift that leaves as soon as its button is pressed.
    pub chases_lifts: bool,
}

impl Restriction {
    pub fn without_links<'a>(links: impl IntoIterator<Item = &'a Link>) -> Self {
        Self { links: links.into_iter().map(|link| [link.from, link.to]).collect(), ..Self::default() }
    }

    pub fn in_a_hurry(deadline: u32) -> Self {
        Self { deadline: Some(deadline), ..Self::default() }
    }

    /// Both restrictions. `None` if the other one adds nothing.
    pub fn tightened_by(&self, other: &Self) -> Option<Self> {
        let both = Self {
            links: &self.links | &other.links,
            controls: &self.controls | &other.controls,
            silenced: &self.silenced | &other.silenced,
            needs: &self.needs | &other.needs,
            deadline: self.deadline.or(other.deadline),
            lingers: self.lingers || other.lingers,
            chases_lifts: self.chases_lifts || other.chases_lifts,
        };
        (both != *self).then_some(both)
    }

    pub fn applied_to(&self, level: &Level) -> Level {
        let is_avoided = |list: &[Control], index: u32| self.controls.contains(&list[index as usize].device);
        let mut restricted = level.clone();
        restricted.links.retain(|link| {
            !self.links.contains(&[link.from, link.to])
                && !link.touches.iter().any(|it| is_avoided(&level.triggers, *it))
        });
        restricted.wires.retain(|wire| !self.silenced.contains(&wire.from));
        if let Some(deadline) = self.deadline {
            deadlines::remove(&mut restricted, deadline);
        }
        if self.chases_lifts {
            delay_lifts(&mut restricted);
        }
        for &(ends, device, state) in &self.needs {
            for link in restricted.links.iter_mut().filter(|link| [link.from, link.to] == ends) {
                link.needs.push(Need::Device { device, states: vec![state] });
            }
        }
        for waypoint in &mut restricted.waypoints {
            waypoint.tags.retain(|tag| match tag {
                Tag::Button { button, .. } | Tag::SeeButton { button, .. } => {
                    !is_avoided(&level.buttons, *button)
                }
                Tag::Trigger { trigger, .. } => !is_avoided(&level.triggers, *trigger),
                _ => true,
            });
        }
        restricted
    }
}

/// Has the planner take each lift to wait a moment for its riders. The simulated players get no such favour.
fn delay_lifts(level: &mut Level) {
    const HEAD_START: f32 = 3.0;
    let lifts = BTreeSet::from_iter(level.links.iter().filter_map(|link| Some(link.ride.as_ref()?.device)));
    for wire in level.wires.iter_mut().filter(|wire| lifts.contains(&wire.to) && wire.from != wire.to) {
        wire.delay += HEAD_START;
    }
}
