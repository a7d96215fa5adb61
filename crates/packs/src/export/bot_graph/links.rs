//! Translating each link of a level into what a bot must do on it, or into the reason why it cannot follow it.

use std::collections::BTreeSet;

use glam::Vec3Swizzles;
use itertools::Itertools;
use waysmith_level::{
    Access, Activation, DeviceId, DeviceState, Door, DoorRole, Level, Link, LinkKind, Need, RoundState,
    Skill, Tag, WaypointId,
};

use super::graph::{BotAbilities, BotLink, BotNode, UsePress};
use super::variants::{Variant, variants_of};
use crate::export::corrections::{Correction, Fate, LinkId, PackLink};
use crate::export::pruning::reachable;
use crate::formats::way::GRID;
use crate::report::Unusable;

/// A bot steers at the end of a ride, and would walk off a lift that travels further sideways than this.
const MAX_RIDE_OFFSET: f32 = 16.0;

pub struct LinkTranslator<'a> {
    level: &'a Level,
    bot: BotAbilities,
    state: RoundState<'a>,
    /// The waypoints on a lift at the end of each ride that the bot can take, with the lift and the state that it arrives in.
    arrivals: BTreeSet<(WaypointId, DeviceId, DeviceState)>,
    /// The waypoints on lifts that set off as soon as they are touched.
    pub sudden_lifts: BTreeSet<WaypointId>,
}

impl<'a> LinkTranslator<'a> {
    pub fn new(level: &'a Level, bot: BotAbilities) -> Self {
        let state = RoundState::after_setup(level);
        let mut translator =
            Self { level, bot, state, arrivals: BTreeSet::new(), sudden_lifts: BTreeSet::new() };
        for link in &level.links {
            if let Some(ride) = &link.ride
                && translator.can_ride(link)
            {
                translator.arrive(link.to, ride.device, ride.to);
                if ride.triggers.iter().any(|trigger| translator.is_touched(*trigger)) {
                    translator.sudden_lifts.insert(link.from);
                }
            }
        }
        translator
    }

    /// Records the end of a ride, and the waypoints on the lift that lead on from there.
    fn arrive(&mut self, end: WaypointId, lift: DeviceId, state: DeviceState) {
        let level = self.level;
        let is_on_lift = |link: &&Link| {
            let mut needed = link.needs.iter().filter_map(|need| level.states_needed(need));
            link.kind.is_on_foot() && needed.any(|(device, states)| device == lift && states.contains(&state))
        };
        let on_lift = level.links.iter().filter(is_on_lift).map(|link| [link.from.index(), link.to.index()]);
        let is_reached = reachable(level.waypoints.len(), on_lift, [end.index()]);
        // A waypoint from which any link needs no lift is not on it.
        let aboard = level
            .links
            .iter()
            .filter(|link| is_reached[link.from.index()])
            .into_group_map_by(|link| link.from);
        let aboard = aboard
            .into_iter()
            .filter(|(from, links)| *from == end || links.iter().all(|link| !link.needs.is_empty()));
        self.arrivals.extend(aboard.map(|(from, _)| (from, lift, state)));
    }

    pub fn translate(
        &self,
        ends: [&BotNode; 2],
        link: &Link,
        correction: Correction,
    ) -> Result<BotLink, Unusable> {
        if link.sent_by().is_some() {
            return Err(Unusable::Kind(link.kind));
        }
        self.check_move(ends, link)?;
        let Link { kind, mut technique, take_off, scrapes, damage, flashlight, .. } = *link;
        let (from, to) = self.level.ends(link);
        let descends_ladder = kind == LinkKind::Ladder && to.z < from.z && self.bot.flight.is_some();
        let variants = match correction.landing {
            None => variants_of(self.level, link, &self.bot),
            Some(_) if descends_ladder => vec![Variant::AsProved],
            Some(_) => vec![Variant::OverEdge],
        };
        let variant = variants.get(usize::from(correction.variant)).copied().unwrap_or(Variant::AsProved);
        technique.crouch |= variant == Variant::Crouching;
        if variant == Variant::Jumping {
            technique.jump_at.get_or_insert(0.0);
        }
        let (ride, team) = (link.ride.as_ref(), self.level.only_team(&link.needs));
        let mut translated = BotLink {
            start: from,
            end: to,
            kind,
            technique,
            take_off,
            is_unreliable: correction.fate == Fate::Avoided
                || (scrapes && kind == LinkKind::Drop)
                || (ride.is_none() && self.starts_lift(link)),
            damage,
            flashlight,
            breaks: false,
            // The puzzle mod's jumps are timed from rest.
            stops_first: matches!(variant, Variant::AfterStop(_))
                || (self.bot.solves_puzzles && !kind.is_on_foot() && technique.jump_at.is_some()),
            variant,
            team,
            opens_later: false,
            origin: PackLink {
                variants: variants.len() as u8,
                is_plain: kind == LinkKind::Walk && link.needs.is_empty() && !scrapes,
                may_land_elsewhere: variants.contains(&Variant::Led(0.0))
                    || (descends_ladder && correction.landing.is_none()),

                team,
                is_exempt: link.forced,
                ..PackLink::new(LinkId::Waypoints(link.from, link.to))
            },
            mover: ride.map(|ride| ride.device),
            press: ride.and_then(|ride| {
                self.button_at(link.from, &ride.buttons).or(self.use_at(link.from, ride.device))
            }),
        };
        for need in &link.needs {
            self.apply_need(&mut translated, link, need)?;
        }
        translated.origin.is_exempt |= translated.opens_later;
        Ok(translated)
    }

    fn check_move(&self, [from, to]: [&BotNode; 2], link: &Link) -> Result<(), Unusable> {
        if link.kind == LinkKind::Lift && !self.can_ride(link) {
            return Err(Unusable::Kind(link.kind));
        }
        if link.kind != LinkKind::Lift && self.sudden_lifts.contains(&link.from) {
            return Err(Unusable::MovingFloor);
        }
        let mut needed = Skill::needed_for(link.kind, &link.technique);
        if let Some(missing) = needed.find(|skill| !self.bot.skills.contains(skill)) {
            return Err(missing.into());
        }
        // A bot that is carried or falls finds its place again where it arrives.
        let is_carried = matches!(link.kind, LinkKind::Teleport | LinkKind::Push | LinkKind::Lift);
        let offset = to.position - from.position;
        if !is_carried && offset.with_z(offset.z.max(0.0)).length() > 2.0 * self.bot.range {
            return Err(Unusable::TooLong);
        }
        let is_in_grid = |node: &BotNode| node.position.to_array().iter().all(|axis| GRID.contains(axis));
        if self.bot.has_grid && !(is_in_grid(from) && is_in_grid(to)) {
            return Err(Unusable::OutsideGrid);
        }
        Ok(())
    }

    /// Records what the bot must do to meet one of the link's needs, or fails if it cannot.
    fn apply_need(&self, translated: &mut BotLink, link: &Link, need: &Need) -> Result<(), Unusable> {
        let Some((device, states)) = self.level.states_needed(need) else { return Ok(()) };
        let has_arrived = states.iter().any(|state| self.arrivals.contains(&(link.from, device, *state)));
        let access = if has_arrived { Access::Open } else { self.state.access(need, None) };
        let door = match need {
            Need::Door { door, .. } => Some(&self.level.doors[*door as usize]),
            Need::Break { .. } | Need::Device { .. } | Need::Team { .. } | Need::Box { .. } => None,
        };
        let passage =
            door.filter(|it| it.role == Some(DoorRole::Passage) && !states.contains(&DeviceState::Closed));
        let mut is_met = matches!(access, Access::Open | Access::ByBreaking);
        translated.breaks |= access == Access::ByBreaking;
        if let Some(door) = passage.filter(|_| link.ride.is_none()) {
            let press = self.press_for(door, link.from).filter(|_| access > Access::ByTouch);
            is_met |= access == Access::ByTouch || press.is_some() || self.bot.solves_puzzles;
            if translated.press.is_none() {
                (translated.mover, translated.press) = (Some(device), press);
            }
        }
        if is_met {
            return Ok(());
        }
        // An obstacle that must go away only stops the bot. Floor that must appear lets it fall.
        let is_obstacle = passage.is_some()
            || states.iter().all(|state| matches!(state, DeviceState::Off | DeviceState::Gone));
        if !is_obstacle {
            return Err(Unusable::MovingFloor);
        }
        translated.opens_later = self.level.is_met_by_capture(need);
        if translated.opens_later || self.bot.solves_puzzles { Ok(()) } else { Err(Unusable::Shut) }
    }

    /// Whether the link's lift goes straight up or down from where it rests, and starts for a bot that stands on it.
    fn can_ride(&self, link: &Link) -> bool {
        let Some(ride) = &link.ride else { return false };
        let (from, to) = self.level.ends(link);
        let can_start = ride.triggers.iter().any(|trigger| self.is_touched(*trigger))
            || (self.bot.presses_lift_buttons && self.button_at(link.from, &ride.buttons).is_some())
            || (self.bot.presses_door_buttons && self.use_at(link.from, ride.device).is_some());
        let is_in_place = self.state.access_to_all(&link.needs, None) == Access::Open;
        can_start && is_in_place && from.xy().distance(to.xy()) <= MAX_RIDE_OFFSET && !self.bot.solves_puzzles
    }

    fn is_touched(&self, trigger: u32) -> bool {
        self.level.triggers[trigger as usize].by.contains(&Activation::Touch)
    }

    fn starts_lift(&self, link: &Link) -> bool {
        let is_lift = |device: DeviceId| {
            self.level.doors.iter().any(|door| door.device == device && door.role == Some(DoorRole::Lift))
        };
        link.touches.iter().any(|trigger| is_lift(self.level.triggers[*trigger as usize].device))
    }

    /// How a bot at a waypoint opens a door. A button comes first, since the door may be locked until that is pressed.
    fn press_for(&self, door: &Door, at: WaypointId) -> Option<UsePress> {
        let by_button = self.button_at(at, &door.buttons).filter(|_| self.bot.presses_door_buttons);
        by_button.or(self.use_at(at, door.device).filter(|_| self.bot.uses_doors && !door.locked))
    }

    fn button_at(&self, at: WaypointId, buttons: &[u32]) -> Option<UsePress> {
        self.level.waypoint(at).tags.iter().find_map(|tag| match *tag {
            Tag::Button { button, aim, .. } if buttons.contains(&button) => {
                Some(UsePress { button: Some(self.level.buttons[button as usize].device), aim })
            }
            _ => None,
        })
    }

    fn use_at(&self, at: WaypointId, mover: DeviceId) -> Option<UsePress> {
        self.level.waypoint(at).tags.iter().find_map(|tag| match *tag {
            Tag::Trigger { trigger, by: Activation::Use, aim, .. }
                if self.level.triggers[trigger as usize].device == mover =>
            {
                Some(UsePress { button: None, aim })
            }
            _ => None,
        })
    }
}
