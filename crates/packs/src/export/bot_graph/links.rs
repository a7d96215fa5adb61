//! Translating each link of a level into what a bot must do on it, or into the reason why it cannot follow it.

use std::collections::BTreeSet;

use glam::Vec3Swizzles;
use waysmith_level::{
    Activation, DeviceId, DeviceState, Door, DoorRole, Level, Link, LinkKind, Need, Skill, Tag, WaypointId,
};

use super::graph::{BotAbilities, BotLink, BotNode, UsePress};
use crate::formats::way::GRID;
use crate::report::Unusable;

/// A bot steers at the end of a ride, and would walk off a lift that travels further sideways than this.
const MAX_RIDE_OFFSET: f32 = 16.0;

pub struct LinkTranslator<'a> {
    level: &'a Level,
    bot: BotAbilities,
    /// The end of each ride that the bot can take, with the lift and the state that it arrives in.
    arrivals: BTreeSet<(WaypointId, DeviceId, DeviceState)>,
}

impl<'a> LinkTranslator<'a> {
    pub fn new(level: &'a Level, bot: BotAbilities) -> Self {
        let mut translator = Self { level, bot, arrivals: BTreeSet::new() };
        for link in &level.links {
            if let Some(ride) = &link.ride
                && translator.can_ride(link)
            {
                translator.arrivals.insert((link.to, ride.device, ride.to));
            }
        }
        translator
    }

    pub fn translate(&self, from: &BotNode, to: &BotNode, link: &Link) -> Result<BotLink, Unusable> {
        if link.sent_by().is_some() {
            return Err(Unusable::Kind(link.kind));
        }
        self.check_move(from, to, link)?;
        let Link { kind, technique, take_off, scrapes, damage, flashlight, .. } = *link;
        let ride = link.ride.as_ref();
        let mut translated = BotLink {
            ends: (link.from, link.to),
            kind,
            technique,
            take_off,
            is_unreliable: (scrapes && kind == LinkKind::Drop) || (ride.is_none() && self.starts_lift(link)),
            damage,
            flashlight,
            breaks: false,
            starts_at_rest: match kind {
                LinkKind::Ladder | LinkKind::Swim => false,
                LinkKind::Walk | LinkKind::Crouch | LinkKind::Drop => scrapes,
                LinkKind::Jump
                | LinkKind::CrouchJump
                | LinkKind::Teleport
                | LinkKind::Push
                | LinkKind::Lift
                | LinkKind::Climb => true,
            },
            mover: ride.map(|ride| ride.device),
            press: ride.and_then(|ride| self.press_at(link.from, ride.device, &ride.buttons)),
            is_blocked: false,
        };
        for need in &link.needs {
            self.apply_need(&mut translated, link, need)?;
        }
        Ok(translated)
    }

    fn check_move(&self, from: &BotNode, to: &BotNode, link: &Link) -> Result<(), Unusable> {
        if link.kind == LinkKind::Lift && !self.can_ride(link) {
            return Err(Unusable::Kind(link.kind));
        }
        let mut needed = Skill::needed_for(link.kind, &link.technique);
        if let Some(missing) = needed.find(|skill| !self.bot.skills.contains(skill)) {
            return Err(missing.into());
        }
        if from.position.distance(to.position) > 2.0 * self.bot.range {
            return Err(Unusable::TooLong);
        }
        let is_in_grid = |node: &BotNode| node.position.to_array().iter().all(|axis| GRID.contains(axis));
        if self.bot.has_grid && !(is_in_grid(from) && is_in_grid(to)) {
            return Err(Unusable::OutsideGrid);
        }
        Ok(())
    }

    /// Records what the bot must do, or cannot do, to meet one of the link's needs.
    fn apply_need(&self, translated: &mut BotLink, link: &Link, need: &Need) -> Result<(), Unusable> {
        let Some((device, states)) = self.level.states_needed(need) else { return Ok(()) };
        let door = match need {
            Need::Break { .. } => {
                translated.breaks = true;
                return Ok(());
            }
            Need::Door { door, .. } => self.level.doors.get(*door as usize),
            Need::Device { .. } | Need::Team { .. } | Need::Box { .. } => None,
        };
        let has_arrived = states.iter().any(|state| self.arrivals.contains(&(link.from, device, *state)));
        let is_met = self.level.is_met_at_start(need) || has_arrived;
        if let Some(door) = door
            && door.role == Some(DoorRole::Passage)
            && link.ride.is_none()
        {
            if translated.press.is_none() && !states.contains(&DeviceState::Closed) {
                let press = if is_met { None } else { self.press_at(link.from, device, &door.buttons) };
                translated.mover = Some(device);
                translated.press = press;
                translated.is_blocked |= !is_met && !self.opens(door, link, press);
            }
        } else if !is_met {
            // An obstacle that must go away only stops the bot. Floor that must appear lets it fall.
            if !states.iter().all(|state| matches!(state, DeviceState::Off | DeviceState::Gone)) {
                return Err(Unusable::MovingFloor);
            }
            translated.is_blocked = true;
        }
        Ok(())
    }

    /// Whether the link's lift goes straight up or down from where it rests, and starts for a bot that stands on it.
    fn can_ride(&self, link: &Link) -> bool {
        let Some(ride) = &link.ride else { return false };
        let (from, to) = self.level.ends(link);
        let is_touched =
            |trigger: &u32| self.level.triggers[*trigger as usize].by.contains(&Activation::Touch);
        let can_start = self.press_at(link.from, ride.device, &ride.buttons).is_some()
            || ride.triggers.iter().any(is_touched);
        let is_in_place = link.needs.iter().all(|need| self.level.is_met_at_start(need));
        can_start && is_in_place && from.xy().distance(to.xy()) <= MAX_RIDE_OFFSET && !self.bot.solves_puzzles
    }

    fn starts_lift(&self, link: &Link) -> bool {
        let is_lift = |device: DeviceId| {
            self.level.doors.iter().any(|door| door.device == device && door.role == Some(DoorRole::Lift))
        };
        link.touches.iter().any(|trigger| is_lift(self.level.triggers[*trigger as usize].device))
    }

    /// Whether a bot that takes the link gets a closed door open.
    fn opens(&self, door: &Door, link: &Link, press: Option<UsePress>) -> bool {
        let is_touched = |index: &u32| {
            let trigger = &self.level.triggers[*index as usize];
            trigger.by.contains(&Activation::Touch)
                && (link.touches.contains(index) || trigger.waypoints.contains(&link.from))
        };
        press.is_some_and(|press| press.button.is_some() || !door.locked)
            || door.triggers.iter().any(is_touched)
    }

    /// How a bot at a waypoint activates a mover: by one of its buttons, or by using the mover itself.
    fn press_at(&self, at: WaypointId, mover: DeviceId, buttons: &[u32]) -> Option<UsePress> {
        let mut direct_use = None;
        for tag in &self.level.waypoint(at).tags {
            // A button comes first, since a door that has one may be locked until that is pressed.
            if let Tag::Button { button, aim, .. } = *tag
                && buttons.contains(&button)
            {
                return Some(UsePress { button: Some(self.level.buttons[button as usize].device), aim });
            }
            if let Tag::Trigger { trigger, by: Activation::Use, aim, .. } = *tag
                && self.level.triggers[trigger as usize].device == mover
            {
                direct_use.get_or_insert(UsePress { button: None, aim });
            }
        }
        direct_use
    }
}
