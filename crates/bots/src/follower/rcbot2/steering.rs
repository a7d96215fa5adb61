//! An RCBot2 bot on its way to one waypoint. It runs straight at it, and has touched it from 48 away.

use glam::{Vec2, Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_level::NodeFlag;
use waysmith_map::Contents;
use waysmith_packs::rcw::flags::{CROUCH, DOUBLE_JUMP, JUMP, LADDER, LIFT, SPRINT};
use waysmith_packs::{BotGame, BotParams};
use waysmith_physics::UserCommand;

use super::pack::RcbotPack;
use crate::follower::body::Body;

const PARAMS: BotParams = BotParams::RCBOT2;
/// Each time that a bot sticks, its touch distance shrinks by a tenth, down to this.
const MIN_TOUCH_RADIUS: f32 = 16.0;
/// A ladder waypoint is touched from less than this below.
const LADDER_TOUCH: f32 = 42.0;
/// A bot that moves less than this share of its speed in a second is stuck.
const STUCK_SHARE: f32 = 0.1;
/// It does not look for that again for this long.
const STUCK_PAUSE: f32 = 2.04;
/// A bot gives a waypoint up when it has not seen it for this long.
const UNSEEN_SECONDS: f32 = 2.0;
/// A bot that stands this near to a waypoint which it cannot touch takes it for touched after a while.
const PARKED_RADIUS: f32 = 50.0;
/// A bot does not move towards a waypoint that is this near, as seen from above.
const DEAD_ZONE: f32 = 8.0;
/// A lift waypoint has the nearest button within this distance pressed.
const BUTTON_RANGE: f32 = 300.0;
/// The seconds from the first jump to the second.
const DOUBLE_JUMP_DELAY: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub enum LinkOutcome {
    Touched,
    Failed,
}

/// A waypoint as a bot heads for it.
#[derive(Clone, Copy)]
pub struct Target {
    position: Vec3,
    pub flags: u32,
    yaw: f32,
}

impl Target {
    /// With a `random`, it is any point within the waypoint's radius along both axes.
    pub fn of(pack: &RcbotPack, id: u32, random: Option<&mut fastrand::Rng>) -> Self {
        let waypoint = &pack.waypoints[id as usize];
        let scatter = random.map_or(Vec2::ZERO, |it| Vec2::new(it.f32(), it.f32()) * 2.0 - 1.0)
            * waypoint.radius.max(0.0);
        Self {
            position: pack.position(id) + scatter.extend(0.0),
            flags: waypoint.flags,
            yaw: (waypoint.yaw as f32).to_radians(),
        }
    }

    pub fn at_feet(feet: Vec3) -> Self {
        Self { position: feet + Vec3::Z * PARAMS.height, flags: 0, yaw: 0.0 }
    }

    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

pub struct RcBot<'a, 'b> {
    pub pack: &'a RcbotPack,
    pub body: &'a mut Body<'b>,
    /// When the jump key last went down. It is held for half a second, and cannot be pressed for as long again.
    jumped_at: f32,
    jumps_twice: bool,
    ducks_until: f32,
    sprints: bool,
    /// Where the bot was a second ago, when that was, and how fast it had been until then.
    sample: (Vec3, f32, Vec3),
    checks_progress_at: f32,
}

impl<'a, 'b> RcBot<'a, 'b> {
    pub fn new(pack: &'a RcbotPack, body: &'a mut Body<'b>) -> Self {
        let (sample, checks_progress_at) = ((body.feet(), body.now(), Vec3::ZERO), body.now() + 1.1);
        Self {
            pack,
            body,
            jumped_at: f32::MIN,
            jumps_twice: false,
            ducks_until: 0.0,
            sprints: false,
            sample,
            checks_progress_at,
        }
    }

    fn jump(&mut self) {
        if self.body.now() >= self.jumped_at + 1.0 {
            self.jumped_at = self.body.now();
        }
    }

    /// Does what a waypoint's flags ask for once it is touched.
    pub fn touch(&mut self, touched: &Target, next: &Target) {
        self.jumps_twice = touched.has(DOUBLE_JUMP) && self.pack.game == BotGame::TeamFortress;
        if touched.has(JUMP) || self.jumps_twice {
            self.jump();
        }
        self.sprints = touched.has(SPRINT);
        if touched.has(self.pack.mask(NodeFlag::Door)) {
            let (world, start) = (self.body.simulation.world(), touched.position + Vec3::Z * 16.0);
            let line =
                world.trace(Hull::POINT, start, next.position - touched.position, Contents::BLOCKS_PLAYER);
            if line.hit() {
                self.pause_for(|body| body.go_and_use(line.end));
            }
        }
        if touched.has(LIFT) && self.pack.game == BotGame::HalfLife && !self.body.simulation.is_riding() {
            let near =
                self.pack.buttons.iter().copied().filter(|it| it.distance(touched.position) <= BUTTON_RANGE);
            if let Some(button) = near.min_by_key(|it| it.distance(touched.position).to_bits()) {
                self.pause_for(|body| body.go_and_use(button));
            }
        }
    }

    fn pause_for(&mut self, task: impl FnOnce(&mut Body)) {
        task(self.body);
        self.checks_progress_at = self.body.now() + STUCK_PAUSE;
    }

    /// `link` has the ids under which trouble is noted. Its start is `None` if the bot is on no link.
    pub fn go_to(&mut self, target: &Target, link: [Option<u32>; 2]) -> LinkOutcome {
        let note_failure = |body: &mut Body| body.note_failure(link[0], link[1].unwrap_or(0));
        let (mut touch_radius, mut seen_at, mut moved_at) =
            (PARAMS.touch_radius, self.body.now(), self.body.now());
        let gives_up_at = self.body.now() + 7.5 + 5.0 * self.body.random.f32();
        while !self.is_touching(target, touch_radius) {
            let command = self.command(target);
            self.body.tick(command);
            let (feet, now) = (self.body.feet(), self.body.now());
            if now >= self.sample.1 + 1.0 {
                self.sample = (feet, now, feet - self.sample.0);
            }
            if now > seen_at + UNSEEN_SECONDS / 2.0
                && self.pack.index.is_clear(self.body.eye(), target.position)
            {
                seen_at = now;
            }
            if self.body.fate().is_some() || now > gives_up_at || now > seen_at + UNSEEN_SECONDS {
                note_failure(self.body);
                return LinkOutcome::Failed;
            }
            let is_waiting =
                self.body.simulation.is_riding() || (target.has(LADDER) && self.body.player.grip.is_some());
            if is_waiting
                || self.body.player.velocity.length() >= 16.0
                || feet.xy().distance(target.position.xy()) >= PARKED_RADIUS
            {
                moved_at = now;
            } else if now > moved_at + if target.has(LADDER) { 4.0 } else { 1.5 } {
                note_failure(self.body);
                self.jump();
                return LinkOutcome::Touched;
            }
            if now >= self.checks_progress_at && self.is_stuck() {
                self.checks_progress_at = now + STUCK_PAUSE;
                if !self.body.simulation.strike(&self.body.player, target.position - self.body.eye()) {
                    note_failure(self.body);
                    self.jump();
                    touch_radius = (touch_radius * 0.9).max(MIN_TOUCH_RADIUS);
                }
            }
        }
        LinkOutcome::Touched
    }

    fn is_stuck(&self) -> bool {
        let speed = self.body.profile().body.run_speed / if self.body.player.crouched { 2.0 } else { 1.0 };
        self.sample.2.length() < STUCK_SHARE * speed
    }

    fn is_touching(&self, target: &Target, radius: f32) -> bool {
        let offset = target.position - self.body.feet();
        if target.has(LADDER) {
            self.body.player.grip.is_some() && offset.xy().length() <= radius && offset.z < LADDER_TOUCH
        } else if self.body.is_swimming() {
            offset.length() < radius
        } else {
            offset.xy().length() <= radius && offset.z.abs() <= PARAMS.touch_height
        }
    }

    fn command(&mut self, target: &Target) -> UserCommand {
        let (offset, now) = (target.position - self.body.feet(), self.body.now());
        if target.has(CROUCH) {
            self.ducks_until = now + 1.0;
        }
        let since_jump = now - self.jumped_at;
        let is_second_jump =
            self.jumps_twice && (DOUBLE_JUMP_DELAY + 0.05..DOUBLE_JUMP_DELAY + 0.1).contains(&since_jump);
        let mut command = UserCommand {
            view: offset.with_z(0.0).normalize_or_zero(),
            forward: target.has(LADDER) || offset.xy().length() >= DEAD_ZONE,
            jump: since_jump < 0.5 || is_second_jump,
            crouch: now < self.ducks_until || (0.2..0.5).contains(&since_jump),
            sprint: self.sprints,
            mount: target.has(LADDER) && self.body.player.grip.is_none(),
            ..UserCommand::default()
        };
        if self.body.player.grip.is_some() {
            // The bot looks at a point that lies 64 beyond a ladder waypoint along its yaw, and 64 above it.
            let beyond = if target.has(LADDER) {
                (Vec2::from_angle(target.yaw) * 64.0).extend(64.0)
            } else {
                Vec3::ZERO
            };
            (command.view, command.forward) =
                ((target.position + beyond - self.body.eye()).normalize_or_zero(), true);
        } else if self.body.is_swimming() {
            (command.view, command.forward) = (offset.normalize_or_zero(), true);
        } else if target.has(LIFT) && self.sample.2.z.abs() > 16.0 && self.body.simulation.is_riding() {
            command.forward = false;
        }
        command
    }
}
