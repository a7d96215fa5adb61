//! What a bot makes of each link of a level, or why it cannot follow it.

use std::collections::BTreeSet;
use std::fmt;

use glam::{Vec3, Vec3Swizzles};
use waysmith_level::{
    Activation, Aim, DeviceId, DeviceState, Door, DoorRole, Level, Link, LinkKind, Need, Tag, Technique,
    WaypointId,
};

use super::{Bot, Stop};
use crate::way::GRID;

/// A bot steers at the end of a ride, and would walk off a lift that goes further sideways.
const WIDEST_RIDE: f32 = 16.0;

/// Why a bot cannot follow a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unusable {
    /// It has no logic for this kind of move.
    Kind(LinkKind),
    /// Its sprint does not work.
    Sprint,
    /// It jumps only once.
    AirJump,
    /// It loses its route on a link of over twice its range.
    TooLong,
    /// An end lies outside its grid.
    OutsideGrid,
    /// It would not wait for a bridge or a platform to be there.
    Floor,
}

impl fmt::Display for Unusable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Kind(kind) => kind.name(),
            Self::Sprint => "sprint",
            Self::AirJump => "air jump",
            Self::TooLong => "too long",
            Self::OutsideGrid => "outside its grid",
            Self::Floor => "over something that moves",
        })
    }
}

/// A link of the pack.
#[derive(Clone, Copy)]
pub struct Path {
    pub ends: (WaypointId, WaypointId),
    pub kind: LinkKind,
    pub technique: Technique,
    pub take_off: Option<Vec3>,
    /// It may leave a bot somewhere else: it falls along a wall, or sets off a lift under it.
    pub is_delicate: bool,
    pub damage: u32,
    pub flashlight: bool,
    pub breaks: bool,
    /// It was proved from rest, and may fail with speed from the link before.
    pub starts_at_rest: bool,
    /// The door that it leads through, or the lift that it rides.
    pub mover: Option<DeviceId>,
    /// What opens that, from where the path begins.
    pub press: Option<Press>,
    /// At the start something is in the way that a bot can do nothing about.
    pub is_shut: bool,
}

#[derive(Clone, Copy)]
pub struct Press {
    /// Without one, it is the mover itself that is used.
    pub button: Option<DeviceId>,
    pub aim: Aim,
}

impl Path {
    pub fn jumps(&self) -> bool {
        self.technique.jump_at.is_some() || matches!(self.kind, LinkKind::Jump | LinkKind::CrouchJump)
    }
}

pub struct Translator<'a> {
    level: &'a Level,
    bot: Bot,
    /// Where the rides that a bot can take end, with the lift and its state there.
    arrivals: BTreeSet<(WaypointId, DeviceId, DeviceState)>,
}

impl<'a> Translator<'a> {
    pub fn new(level: &'a Level, bot: Bot) -> Self {
        let mut translator = Self { level, bot, arrivals: BTreeSet::new() };
        let rides = level.links.iter().filter(|link| translator.can_ride(link));
        let arrivals =
            rides.filter_map(|link| link.ride.as_ref().map(|ride| (link.to, ride.device, ride.to)));
        translator.arrivals = arrivals.collect();
        translator
    }

    /// The lift goes straight up or down from where it rests, and starts for a bot that stands on it.
    fn can_ride(&self, link: &Link) -> bool {
        let (from, to) = self.level.ends(link);
        link.ride.as_ref().is_some_and(|ride| {
            let is_touched =
                |trigger: &u32| self.level.triggers[*trigger as usize].by.contains(&Activation::Touch);
            let starts = self.press(link.from, ride.device, &ride.buttons).is_some()
                || ride.triggers.iter().any(is_touched);
            let is_at_hand = link.needs.iter().all(|need| self.level.is_met_at_start(need));
            starts && from.xy().distance(to.xy()) <= WIDEST_RIDE && is_at_hand && !self.bot.solves_puzzles
        })
    }

    fn sets_off_lift(&self, link: &Link) -> bool {
        let is_lift = |device: DeviceId| {
            self.level.doors.iter().any(|door| door.device == device && door.role == Some(DoorRole::Lift))
        };
        link.touches.iter().any(|trigger| is_lift(self.level.triggers[*trigger as usize].device))
    }

    /// Whether a bot that takes the link gets a closed door open.
    fn opens(&self, door: &Door, link: &Link, press: Option<Press>) -> bool {
        let is_set_off = |index: &u32| {
            let trigger = &self.level.triggers[*index as usize];
            trigger.by.contains(&Activation::Touch)
                && (link.touches.contains(index) || trigger.waypoints.contains(&link.from))
        };
        press.is_some_and(|press| press.button.is_some() || !door.locked)
            || door.triggers.iter().any(is_set_off)
    }

    fn press(&self, at: WaypointId, mover: DeviceId, buttons: &[u32]) -> Option<Press> {
        let press = |tag: &Tag| match *tag {
            Tag::Trigger { trigger, by: Activation::Use, aim, .. }
                if self.level.triggers[trigger as usize].device == mover =>
            {
                Some(Press { button: None, aim })
            }
            Tag::Button { button, aim, .. } if buttons.contains(&button) => {
                Some(Press { button: Some(self.level.buttons[button as usize].device), aim })
            }
            _ => None,
        };
        // A door that is both used and has a button may be locked until that is pressed.
        self.level.waypoint(at).tags.iter().filter_map(press).min_by_key(|press| press.button.is_none())
    }

    pub fn path(&self, from: &Stop, to: &Stop, link: &Link) -> Result<Path, Unusable> {
        self.check_move(from, to, link)?;
        let Link { kind, technique, take_off, scrapes, damage, flashlight, .. } = *link;
        let ride = link.ride.as_ref();
        let mut path = Path {
            ends: (link.from, link.to),
            kind,
            technique,
            take_off,
            is_delicate: (scrapes && kind == LinkKind::Drop) || (ride.is_none() && self.sets_off_lift(link)),
            damage,
            flashlight,
            breaks: false,
            starts_at_rest: match kind {
                LinkKind::Ladder | LinkKind::Swim => false,
                LinkKind::Walk | LinkKind::Crouch | LinkKind::Drop => scrapes,
                _ => true,
            },
            mover: ride.map(|ride| ride.device),
            press: ride.and_then(|ride| self.press(link.from, ride.device, &ride.buttons)),
            is_shut: false,
        };
        link.needs.iter().try_for_each(|need| self.meet(&mut path, link, need))?;
        Ok(path)
    }

    fn meet(&self, path: &mut Path, link: &Link, need: &Need) -> Result<(), Unusable> {
        let level = self.level;
        let Some((device, states)) = level.states_needed(need) else { return Ok(()) };
        let has_arrived = states.iter().any(|state| self.arrivals.contains(&(link.from, device, *state)));
        let is_met = level.is_met_at_start(need) || has_arrived;
        let door = if let Need::Door { door, .. } = need { level.doors.get(*door as usize) } else { None };
        match (need, door) {
            (Need::Break { .. }, _) => path.breaks = true,
            (_, Some(door)) if door.role == Some(DoorRole::Passage) && link.ride.is_none() => {
                let press = self.press(link.from, device, &door.buttons).filter(|_| !is_met);
                if path.press.is_none() && !states.contains(&DeviceState::Closed) {
                    (path.mover, path.press) = (Some(device), press);
                    path.is_shut |= !is_met && !self.opens(door, link, press);
                }
            }
            _ if is_met => {}
            _ if states.iter().all(|state| matches!(state, DeviceState::Off | DeviceState::Gone)) => {
                path.is_shut = true
            }
            _ => return Err(Unusable::Floor),
        }
        Ok(())
    }

    fn check_move(&self, from: &Stop, to: &Stop, link: &Link) -> Result<(), Unusable> {
        use LinkKind::{Crouch, CrouchJump, Drop, Jump, Ladder, Walk};
        let is_in_grid = |stop: &Stop| stop.eye.to_array().iter().all(|coordinate| GRID.contains(coordinate));
        let is_known = matches!(link.kind, Walk | Crouch | Jump | CrouchJump | Drop | Ladder)
            || (link.kind == LinkKind::Swim && self.bot.is_agile)
            || (link.kind == LinkKind::Climb && self.bot.solves_puzzles);
        [
            (!is_known && !self.can_ride(link), Unusable::Kind(link.kind)),
            (link.technique.sprint && !self.bot.is_agile, Unusable::Sprint),
            (link.technique.air_jump_at.is_some() && !self.bot.is_agile, Unusable::AirJump),
            (from.eye.distance(to.eye) > 2.0 * self.bot.range, Unusable::TooLong),
            (!(self.bot.is_agile || [from, to].into_iter().all(is_in_grid)), Unusable::OutsideGrid),
        ]
        .into_iter()
        .try_for_each(|(applies, cause)| if applies { Err(cause) } else { Ok(()) })
    }
}
