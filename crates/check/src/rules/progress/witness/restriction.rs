//! What another plan must do without.

use std::collections::BTreeSet;

use waysmith_level::{Control, DeviceId, Level, Link, Tag, WaypointId};

#[derive(Clone, Default, PartialEq)]
pub struct Restriction {
    /// By their ends.
    pub links: BTreeSet<[WaypointId; 2]>,
    /// The buttons and triggers that players keep off.
    pub controls: BTreeSet<DeviceId>,
    /// The devices whose outputs are not relied on.
    pub silenced: BTreeSet<DeviceId>,
}

impl Restriction {
    pub fn without_links<'a>(links: impl IntoIterator<Item = &'a Link>) -> Self {
        Self { links: links.into_iter().map(|link| [link.from, link.to]).collect(), ..Self::default() }
    }

    /// Both restrictions. `None` if the other one adds nothing.
    pub fn tightened_by(&self, other: &Self) -> Option<Self> {
        let both = Self {
            links: &self.links | &other.links,
            controls: &self.controls | &other.controls,
            silenced: &self.silenced | &other.silenced,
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
