//! The follower's steering on one link: what a bot does on touching its start, and how it moves until it
//! touches its end.
//!
//! Do not share this code with the prover's steering in `waysmith-sim`. The follower reads only the pack, and
//! moves as Botrix does. That it gets along the links which the prover established is evidence only because
//! the two are independent: with shared steering, a mistake would pass both.

use glam::{Vec2, Vec3, Vec3Swizzles};
use waysmith_level::EdgeMove;
use waysmith_packs::way::BotrixPath;
use waysmith_packs::way::flags::{decode_aim, path, point};
use waysmith_physics::{Player, UserCommand, WaterLevel};
use waysmith_sim::{Simulation, SimulationSetup, Spot};

use super::loaded_pack::LoadedPack;

/// A bot is stuck if it moves less than this in a second.
const MIN_PROGRESS: f32 = 30.0;
/// A waypoint on a ladder is touched only from this near in height.
const LADDER_TOUCH: f32 = 5.0;
/// The sine of the steepest angle at which a bot looks up or down.
const STEEPEST: f32 = 0.866;
/// How long it takes to aim at something to use. Botrix's figure depends on the bot's skill.
const AIM_SECONDS: f32 = 0.3;
/// The seconds from a jump to the crouch that follows it.
const CROUCH_DELAY: f32 = 0.1;
/// Slower than this, a bot that brakes has stopped.
const STANDSTILL: f32 = 15.0;
/// A bot that keeps moving for this long and never arrives is circling its waypoint.
const LONGEST_LINK_SECONDS: f32 = 12.0;

/// How an attempt at a link ends.
#[derive(Clone, Copy, PartialEq)]
pub enum LinkOutcome {
    Touched,
    Stuck,
    /// The bot is too far from both ends of the link to know where it is.
    Strayed,
    Died,
}

/// One bot in its own simulation of the map.
pub struct Follower<'a> {
    pub pack: &'a LoadedPack,
    pub simulation: Simulation<'a>,
    pub player: Player,
}

/// What a link's flags tell a bot to do. Times are those of the simulation.
#[derive(Clone, Copy, Default)]
struct LinkActions {
    /// Where to stop before setting off.
    stop_at: Option<Vec3>,
    jump_at: Option<f32>,
    /// From when to when to crouch in the jump.
    crouch_between: [f32; 2],
    /// From when to when to strike at what is in the way.
    strike_between: [f32; 2],
    crouches: bool,
    climbs: bool,
}

impl<'a> Follower<'a> {
    pub fn new(pack: &'a LoadedPack, simulation: Simulation<'a>, spot: Spot) -> Self {
        let world = simulation.world();
        let climber = if spot.is_on_ladder() { world.climber_at(spot.position) } else { None };
        let player = climber.unwrap_or_else(|| world.player_at(spot.position, false));
        Self { pack, simulation, player }
    }

    pub fn eye(&self) -> Vec3 {
        let body = &self.simulation.world().profile.body;
        // Only Botrix compares its waypoints with the eyes.
        let height = if self.pack.params.height < body.crouched_height {
            self.pack.params.height
        } else {
            body.eye(self.player.crouched)
        };
        self.player.position + Vec3::Z * height
    }

    fn is_dead(&self) -> bool {
        self.player.touched_hazard || self.player.damage >= self.simulation.world().profile.body.health
    }

    pub fn wait(&mut self, seconds: f32) {
        self.simulation.wait(&mut self.player, seconds);
    }

    /// Steers straight at a waypoint, as a bot does that has no link to it.
    pub fn approach(&mut self, to: u32) -> LinkOutcome {
        self.steer(None, to, LinkActions::default())
    }

    /// Takes a link from its start, after pressing whatever the flags of the link and its waypoint ask for.
    pub fn take(&mut self, from: u32, link: &BotrixPath) -> LinkOutcome {
        let source = self.pack.way.points[from as usize];
        let has = |flag: u16| link.flags & flag != 0;
        let motion = link.motion(self.pack.way.is_2013());
        let [door, button] = link.argument;
        let number = usize::from(door).checked_sub(1).filter(|_| motion.passes_door);
        let is_closed =
            number.and_then(|index| self.pack.doors.get(index)).map(|door| self.simulation.is_closed(*door));
        let is_its_button = source.flags & point::BUTTON != 0
            && (motion.passes_door || motion.rides_lift)
            && source.argument >> 24 == u32::from(door)
            && is_closed != Some(false);
        if source.flags & point::USE != 0 || is_its_button {
            self.wait(AIM_SECONDS);
            self.simulation.press_use(&self.player, decode_aim(source.argument).direction());
        } else if button == 0 && is_closed == Some(true) {
            self.simulation
                .press_use(&self.player, (self.pack.position(link.target) - self.eye()).normalize_or_zero());
        }
        // The timer starts now, even if the bot is to stop first.
        let start = self.simulation.seconds() + f32::from(link.argument[0]) / 10.0;
        let end = start + if link.argument[1] == 0 { 1.0 } else { f32::from(link.argument[1]) / 10.0 };
        let jumps = motion.jump_at.is_some() || motion.climbs_box;
        let actions = LinkActions {
            stop_at: (has(path::STOP) || source.flags & point::STOP != 0).then(|| source.position.into()),
            jump_at: jumps.then_some(start),
            crouch_between: if jumps { [start + CROUCH_DELAY, end] } else { [0.0; 2] },
            strike_between: if motion.breaks { [start, end] } else { [0.0; 2] },
            crouches: motion.crouches,
            climbs: motion.climbs_ladder,
        };
        self.steer(Some(from), link.target, actions)
    }

    /// Runs to one side for a second, with a jump in the middle, to get round an obstacle.
    pub fn sidestep(&mut self, towards: u32, is_left: bool) {
        let ahead = (self.pack.position(towards) - self.eye()).xy().normalize_or_zero();
        let start = self.simulation.seconds();
        let view = (ahead.perp() * if is_left { 1.0 } else { -1.0 }).extend(0.0);
        while let seconds @ ..1.0 = self.simulation.seconds() - start {
            self.simulation.tick(
                &mut self.player,
                UserCommand {
                    view,
                    forward: true,
                    jump: seconds >= 0.5,
                    crouch: seconds >= 0.6,
                    ..UserCommand::default()
                },
            );
        }
    }

    fn is_touching(&self, id: u32, on_ladder: bool) -> bool {
        let offset = self.pack.position(id) - self.eye();
        let params = &self.pack.params;
        let is_exact = on_ladder && params.height >= self.simulation.world().profile.body.crouched_height;
        offset.xy().length() <= params.touch_radius
            && offset.z.abs() < if is_exact { LADDER_TOUCH } else { params.touch_height }
    }

    fn steer(&mut self, from: Option<u32>, to: u32, mut actions: LinkActions) -> LinkOutcome {
        let target = self.pack.position(to);
        let begun = self.simulation.seconds();
        // Progress is checked once a second, but not while the bot brakes, jumps or strikes.
        let mut checked = (self.eye(), begun);
        while !self.is_touching(to, actions.climbs) {
            let now = self.simulation.seconds();
            if self.player.velocity.length() < STANDSTILL || now > begun + 1.0 {
                actions.stop_at = None;
            }
            let command = UserCommand {
                view: self.heading(target, &actions),
                forward: true,
                jump: actions.jump_at.take_if(|at| *at <= now + 1e-4).is_some(),
                crouch: actions.crouches
                    || (actions.crouch_between[0]..actions.crouch_between[1]).contains(&now),
                ..UserCommand::default()
            };
            if (actions.strike_between[0]..actions.strike_between[1]).contains(&now) {
                self.simulation.strike(&self.player, target - self.eye());
            }
            self.simulation.tick(&mut self.player, command);
            let is_far = |id: u32| self.pack.position(id).distance(self.eye()) > self.pack.params.range;
            if self.is_dead() {
                return LinkOutcome::Died;
            } else if is_far(to) && from.is_none_or(is_far) {
                return LinkOutcome::Strayed;
            } else if actions.stop_at.is_some()
                || now < actions.crouch_between[1].max(actions.strike_between[1])
            {
                checked = (self.eye(), now);
            } else if now >= checked.1 + 1.0 {
                if checked.0.distance(self.eye()) < MIN_PROGRESS || now > begun + LONGEST_LINK_SECONDS {
                    return LinkOutcome::Stuck;
                }
                checked = (self.eye(), now);
            }
        }
        LinkOutcome::Touched
    }

    /// Botrix pushes along the difference between the velocity that it wants and the one that it has.
    fn heading(&self, target: Vec3, actions: &LinkActions) -> Vec3 {
        let (offset, velocity) = (target - self.eye(), self.player.velocity);
        if let Some(stop) = actions.stop_at {
            return (stop - self.eye() - velocity).with_z(0.0).normalize_or_zero();
        }
        if actions.climbs || self.player.grip.is_some() || self.player.water >= WaterLevel::Waist {
            let rise = offset.normalize_or_zero().z.clamp(-STEEPEST, STEEPEST);
            return (offset.xy().normalize_or(Vec2::X) * (1.0 - rise * rise).sqrt()).extend(rise);
        }
        // At full speed the two would cancel, so the wanted velocity counts double.
        let wanted = offset.xy().normalize_or_zero()
            * 2.0
            * self.simulation.world().profile.body.run_speed.max(velocity.xy().length());
        (wanted - velocity.xy()).normalize_or_zero().extend(0.0)
    }
}

/// Whether a bot at a link's start gets to its end, either from rest or arriving at a run, with whatever only
/// obstructs out of the way. If `motion` is given, it replaces what the pack says of the link.
pub fn can_take(
    pack: &LoadedPack,
    setup: &SimulationSetup,
    spot: Spot,
    ends: [usize; 2],
    motion: Option<&EdgeMove>,
) -> bool {
    let [from, to] = ends.map(|end| end as u32);
    let link = motion.map(|motion| BotrixPath::from_motion(ends[1], motion, pack.way.is_2013()));
    let Some(link) = link.or(pack.link(from, to).copied()) else { return false };
    let ahead = (pack.position(to) - pack.position(from)).with_z(0.0).normalize_or_zero();
    let speeds = &setup.profile().body;
    let sprint = speeds.sprint_speed.filter(|_| link.flags & path::SPRINT != 0);
    sprint.into_iter().chain([speeds.run_speed, 0.0]).any(|speed| {
        let mut bot = Follower::new(pack, setup.start_frozen(), spot);
        bot.player.velocity = ahead * speed;
        bot.take(from, &link) == LinkOutcome::Touched
    })
}
