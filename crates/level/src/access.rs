//! What it takes to get past doors and other devices at one moment of a round.

use glam::Vec3;
use waysmith_entity_io::{Activation, DeviceId, DeviceState};

use crate::model::{Control, Door, Level, Link, Need};

/// A trigger opens a door for those who walk up to it only if it comes this near to the door.
const DOOR_TRIGGER_REACH: f32 = 96.0;

/// What a player has to do to meet a need, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// Nothing: it is met.
    Open,
    /// Walk up to a door.
    ByTouch,
    /// Break something.
    ByBreaking,
    /// Press the use key at a door.
    ByUse,
    /// Press a button, fetch a box, or do something else first.
    ByDetour,
    /// Nothing that this player does will meet it.
    Shut,
}

/// The state of each device at one moment of a round.
#[derive(Clone)]
pub struct RoundState<'a> {
    level: &'a Level,
    states: Vec<DeviceState>,
    /// For each device, the buttons and triggers that have an effect on it.
    controls: Vec<Vec<&'a Control>>,
}

impl<'a> RoundState<'a> {
    /// The map after those of its mode's events that have these indices.
    pub fn after(level: &'a Level, events: &[usize]) -> Self {
        let mut states = Vec::from_iter(level.devices.iter().map(|device| device.start));
        for (device, state) in events.iter().flat_map(|index| &level.mode.events[*index].changes) {
            states[device.index()] = *state;
        }
        let mut controls = vec![Vec::new(); states.len()];
        for control in level.buttons.iter().chain(&level.triggers).filter(|it| it.untagged.is_none()) {
            for effect in &control.effects {
                controls[effect.device.index()].push(control);
            }
        }
        Self { level, states, controls }
    }

    /// The map once setup has ended.
    pub fn after_setup(level: &'a Level) -> Self {
        Self::after(level, &level.mode.events_before(None))
    }

    pub fn state(&self, device: DeviceId) -> DeviceState {
        self.states[device.index()]
    }

    /// What one need takes. With no `team`, anything that is for one team only counts as being for this player.
    pub fn access(&self, need: &Need, team: Option<u8>) -> Access {
        let admits = |only: Option<u8>| only.zip(team).is_none_or(|(only, team)| only == team);
        let Some((device, states)) = self.level.states_needed(need) else {
            return match need {
                Need::Team { team: only } if admits(Some(*only)) => Access::Open,
                Need::Team { .. } => Access::Shut,
                _ => Access::ByDetour,
            };
        };
        if states.contains(&self.state(device)) {
            return Access::Open;
        }
        if let Need::Break { .. } = need {
            return Access::ByBreaking;
        }
        if let Need::Door { door, .. } = need
            && !states.contains(&DeviceState::Closed)
        {
            let door = &self.level.doors[*door as usize];
            if self.level.touch_triggers(door).any(|trigger| admits(trigger.team)) {
                return Access::ByTouch;
            }
            if door.by.contains(&Activation::Use) && !door.locked {
                return Access::ByUse;
            }
        }
        let is_worked = self.controls[device.index()].iter().any(|control| admits(control.team));
        if is_worked { Access::ByDetour } else { Access::Shut }
    }

    /// The most that any of the needs takes.
    pub fn access_to_all(&self, needs: &[Need], team: Option<u8>) -> Access {
        needs.iter().map(|need| self.access(need, team)).max().unwrap_or(Access::Open)
    }

    /// Whether a player of the team can take a link, if need be after doing something else first.
    pub fn allows(&self, link: &Link, team: Option<u8>) -> bool {
        // A lift that no player starts, such as a payload cart, is no way to get anywhere.
        let is_started = link.ride.as_ref().is_none_or(|ride| !self.controls[ride.device.index()].is_empty());
        is_started && self.access_to_all(&link.needs, team) != Access::Shut
    }
}

impl Level {
    /// The triggers that open a door for a player who walks up to it.
    pub fn touch_triggers<'a>(&'a self, door: &'a Door) -> impl Iterator<Item = &'a Control> {
        let [door_min, door_max] = door.bounds;
        let is_near = move |[min, max]: [Vec3; 2]| {
            (min - door_max).max(door_min - max).max_element() <= DOOR_TRIGGER_REACH
        };
        let triggers = door.triggers.iter().map(|index| &self.triggers[*index as usize]);
        triggers.filter(move |it| it.by.contains(&Activation::Touch) && it.bounds.is_some_and(is_near))
    }

    /// The one team that can meet the needs, because of a filter or of a door that opens only at that team's touch.
    pub fn only_team(&self, needs: &[Need]) -> Option<u8> {
        needs.iter().find_map(|need| match need {
            Need::Team { team } => Some(*team),
            Need::Door { door, states } if !states.contains(&DeviceState::Closed) => {
                let mut teams = self.touch_triggers(&self.doors[*door as usize]).map(|trigger| trigger.team);
                let first = teams.next()?;
                if teams.all(|team| team == first) { first } else { None }
            }
            Need::Door { .. } | Need::Break { .. } | Need::Device { .. } | Need::Box { .. } => None,
        })
    }

    /// Whether a capture puts a device into a state that meets the need.
    pub fn is_met_by_capture(&self, need: &Need) -> bool {
        let Some((device, states)) = self.states_needed(need) else { return false };
        let captures = self.mode.events.iter().filter(|event| event.capture.is_some());
        captures.flat_map(|event| &event.changes).any(|(id, state)| *id == device && states.contains(state))
    }
}
