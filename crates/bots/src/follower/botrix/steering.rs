//! A Botrix bot on one link: what it does on touching the start, and how it moves until it touches the end.

use std::ops::Range;

use glam::{Vec3, Vec3Swizzles};
use waysmith_packs::way::BotrixPath;
use waysmith_packs::way::flags::{decode_aim, path, point};
use waysmith_physics::UserCommand;

use super::aim::View;
use super::pack::BotrixPack;
use crate::follower::body::Body;

/// A bot is stuck if it moves less than this in a second.
const MIN_PROGRESS: f32 = 30.0;
/// A waypoint on a ladder is touched only from this near in height.
const LADDER_TOUCH: f32 = 5.0;
/// The seconds from a jump to the crouch that follows it.
const CROUCH_DELAY: f32 = 0.1;
/// How long it takes to draw the melee weapon.
const WEAPON_CHANGE_SECONDS: f32 = 0.5;
/// The engine stops a walking player who is slower than this. Only then does a stop end.
const STANDSTILL: f32 = 1.0;
/// A bot that has not stopped after this long never will, and one that has not arrived is circling its waypoint.
const LONGEST_LINK_SECONDS: f32 = 12.0;
/// The speed that Botrix asks for in Team Fortress 2, where the game caps it.
const UNCAPPED_SPEED: f32 = 800.0;

/// How an attempt at a link ends.
#[derive(Clone, Copy, PartialEq)]
pub enum LinkOutcome {
    Touched,
    Stuck,
    /// The bot brakes for ever, and does not notice.
    Hung,
    /// The bot has lost its route.
    Strayed,
    /// The bot is dead or out of time.
    Ended,
}

pub struct BotrixBot<'a, 'b> {
    pub pack: &'a BotrixPack,
    pub body: &'a mut Body<'b>,
    view: View,
    /// As Botrix measures it: that of the eyes over the last frame.
    velocity: Vec3,
    /// A crouch link holds the duck until then, even on the next link.
    ducks_until: f32,
}

/// What a link's flags tell a bot to do. Times are those of the simulation.
#[derive(Default)]
struct LinkActions {
    stops: bool,
    uses: bool,
    jump_at: Option<f32>,
    ducks: Range<f32>,
    strikes: Range<f32>,
    crouches: bool,
    climbs: bool,
    /// The bot keeps looking at the link's end.
    keeps_aim: bool,
}

impl<'a, 'b> BotrixBot<'a, 'b> {
    pub fn new(pack: &'a BotrixPack, body: &'a mut Body<'b>, view: View) -> Self {
        Self { pack, velocity: body.player.velocity, body, view, ducks_until: 0.0 }
    }

    fn tick(&mut self, command: UserCommand) {
        let (eye, frame) = (self.body.eye(), self.body.profile().server.tick_seconds);
        self.body.tick(command);
        self.velocity = (self.body.eye() - eye) / frame;
        self.view.advance(self.body.eye(), self.body.now(), frame);
    }

    fn look_at(&mut self, point: Vec3) {
        self.view.look_at(point, self.body.eye(), self.body.now());
    }

    /// Steers straight at a waypoint, as a bot does that has no link to it.
    pub fn approach(&mut self, to: u32, after: Option<u32>) -> LinkOutcome {
        self.steer(None, to, after, LinkActions::default())
    }

    /// Takes a link from its start, after pressing whatever the flags of the link and its waypoint ask for.
    pub fn take(&mut self, from: u32, link: &BotrixPath, after: Option<u32>) -> LinkOutcome {
        let source = self.pack.way.points[from as usize];
        let motion = link.motion(self.pack.way.is_2013());
        let [door, button] = link.argument;
        let is_its_button = source.flags & point::BUTTON != 0
            && (motion.passes_door || motion.rides_lift)
            && source.argument >> 24 == u32::from(door)
            && (!motion.passes_door || self.takes_for_closed(door) != Some(false));
        if source.flags & point::USE != 0 || is_its_button {
            self.look_at(self.body.eye() + decode_aim(source.argument).direction() * 1000.0);
            while self.view.is_turning() {
                self.tick(UserCommand { crouch: self.body.player.crouched, ..UserCommand::default() });
            }
            self.body.simulation.press_use(&self.body.player, self.view.direction());
            // The door has not moved yet, so the test below still sees it as it was.
            let actions = LinkActions { uses: false, ..self.actions_for(from, link) };
            return self.steer(Some(from), link.target, after, actions);
        }
        let uses = motion.passes_door && button == 0 && self.takes_for_closed(door) == Some(true);
        let actions = LinkActions { uses, ..self.actions_for(from, link) };
        self.steer(Some(from), link.target, after, actions)
    }

    /// What Botrix's test says of the door with this number. It is inverted: a door that is open counts as closed.
    fn takes_for_closed(&self, number: u8) -> Option<bool> {
        let door = self.pack.doors.get(usize::from(number).checked_sub(1)?)?;
        Some(!door.has_waypoints || !self.body.simulation.is_closed(door.entity))
    }

    fn actions_for(&mut self, from: u32, link: &BotrixPath) -> LinkActions {
        let motion = link.motion(self.pack.way.is_2013());
        // The timer starts now, even if the bot is to stop first.
        let start = self.body.now() + f32::from(link.argument[0]) / 10.0;
        let end = start + if link.argument[1] == 0 { 1.0 } else { f32::from(link.argument[1]) / 10.0 };
        let jumps = motion.jump_at.is_some() || motion.climbs_box;
        if motion.crouches {
            self.ducks_until = self.body.now() + 1.0;
        }
        LinkActions {
            stops: motion.stops_first || self.pack.way.points[from as usize].flags & point::STOP != 0,
            uses: false,
            jump_at: jumps.then_some(start),
            ducks: if jumps { start + CROUCH_DELAY..end } else { 0.0..0.0 },
            strikes: if motion.breaks { start + WEAPON_CHANGE_SECONDS..end } else { 0.0..0.0 },
            crouches: motion.crouches,
            climbs: motion.climbs_ladder,
            keeps_aim: link.flags
                & (path::DOOR | path::JUMP | path::BREAK | path::SPRINT | path::LADDER | path::STOP)
                != 0,
        }
    }

    /// Runs to one side for a second, with a jump in the middle, to get round an obstacle.
    pub fn sidestep(&mut self, towards: u32, is_left: bool) {
        let start = self.body.now();
        while let seconds @ ..1.0 = self.body.now() - start {
            let aside = (self.pack.position(towards) - self.body.eye()).xy().perp().extend(0.0);
            let view = self.key_towards(if is_left { aside } else { -aside });
            self.tick(UserCommand {
                view,
                forward: true,
                jump: seconds >= 0.5,
                crouch: seconds >= 0.6,
                ..UserCommand::default()
            });
        }
    }

    fn is_touching(&self, id: u32, on_ladder: bool) -> bool {
        let (offset, params) = (self.pack.position(id) - self.body.eye(), &self.pack.params);
        offset.xy().length() <= params.touch_radius
            && offset.z.abs() < if on_ladder { LADDER_TOUCH } else { params.touch_height }
    }

    fn steer(
        &mut self,
        from: Option<u32>,
        to: u32,
        after: Option<u32>,
        mut actions: LinkActions,
    ) -> LinkOutcome {
        let (target, begun) = (self.pack.position(to), self.body.now());
        let mut current = from.unwrap_or(to);
        let mut looks_to = self.pack.position(if from.is_none() { after.unwrap_or(to) } else { to });
        if actions.keeps_aim {
            self.look_at(target);
        }
        // Progress is checked once a second, but not while the bot brakes, jumps or strikes.
        let mut checked = (self.body.eye(), begun);
        while !self.is_touching(to, actions.climbs) {
            let (eye, now) = (self.body.eye(), self.body.now());
            let distance = self.pack.position(current).distance(eye);
            let is_out_of_range = distance > self.pack.params.range;
            if is_out_of_range && self.pack.locate(eye) != Some(to) {
                return LinkOutcome::Strayed;
            }
            // From the middle of a link on, the bot looks to the waypoint after its end.
            if current != to && (is_out_of_range || target.distance(eye) < distance) {
                current = to;
                looks_to = self.pack.position(after.unwrap_or(to));
                if !actions.keeps_aim {
                    self.look_at(looks_to);
                }
            }
            if !self.view.is_turning() {
                if std::mem::take(&mut actions.uses) {
                    self.body.simulation.press_use(&self.body.player, self.view.direction());
                }
                self.look_at(eye + (looks_to - eye) * 1000.0);
            }
            if actions.strikes.contains(&now) {
                self.body.simulation.strike(&self.body.player, self.view.direction());
            }
            actions.stops &= self.velocity.length() >= STANDSTILL;
            let command = self.command(self.pack.position(current), target, &mut actions);
            self.tick(command);

            if self.body.fate().is_some() {
                return LinkOutcome::Ended;
            } else if now > begun + LONGEST_LINK_SECONDS {
                return if actions.stops { LinkOutcome::Hung } else { LinkOutcome::Stuck };
            } else if actions.stops || now < actions.ducks.end.max(actions.strikes.end) {
                checked = (self.body.eye(), now);
            } else if now >= checked.1 + 1.0 {
                if checked.0.distance(self.body.eye()) < MIN_PROGRESS {
                    return LinkOutcome::Stuck;
                }
                checked = (self.body.eye(), now);
            }
        }
        LinkOutcome::Touched
    }

    fn command(&self, current: Vec3, target: Vec3, actions: &mut LinkActions) -> UserCommand {
        let (eye, now) = (self.body.eye(), self.body.now());
        let mut command = UserCommand {
            forward: true,
            jump: actions.jump_at.take_if(|at| *at <= now + 1e-4).is_some(),
            crouch: actions.crouches || actions.ducks.contains(&now) || now < self.ducks_until,
            ..UserCommand::default()
        };
        if self.body.player.grip.is_some() {
            // Only the forward key climbs, and it is held only on a ladder link.
            (command.view, command.forward) = (self.view.direction(), actions.climbs);
        } else if actions.stops {
            // The height of the waypoint above the eyes is part of this, though no key can change it.
            let braking = current - eye - self.velocity;
            (command.view, command.speed) = (self.view.nearest_key(braking), Some(braking.length()));
        } else {
            command.view = self.key_towards(target - eye);
        }
        command
    }

    /// A bot presses the key that is nearest to the difference between the velocity that it wants and the one that it has.
    fn key_towards(&self, direction: Vec3) -> Vec3 {
        let profile = self.body.profile();
        let speed = if profile.movement.caps_ground_speed { UNCAPPED_SPEED } else { profile.body.run_speed };
        self.view.nearest_key(direction.normalize_or_zero() * speed - self.velocity)
    }
}
