//! One link: what a bot does on touching its start, and how it steers until it touches its end.

use glam::{Vec3, Vec3Swizzles};
use waysmith_level::EdgeMove;
use waysmith_packs::way::Path;
use waysmith_packs::way::flags::{aim, path, point};
use waysmith_physics::{Player, UserCommand, WaterLevel};
use waysmith_sim::{Simulation, SimulationSetup, Spot};

use crate::LoadedPack;

/// A bot is stuck if it gets less far than this in a second.
const LEAST_PROGRESS: f32 = 30.0;
/// A waypoint on a ladder is touched only from this near in height.
const LADDER_TOUCH: f32 = 5.0;
/// The sine of the steepest look.
const STEEPEST: f32 = 0.866;
/// How long it takes to aim at something to use. Botrix's figure depends on the bot's skill.
const AIM_SECONDS: f32 = 0.3;
/// From the jump to the crouch.
const TUCK_DELAY: f32 = 0.1;
/// Slower than this, a bot that brakes has stopped.
const STANDSTILL: f32 = 15.0;
/// A bot that keeps moving for this long and never arrives is circling its waypoint.
const LONGEST_LINK_SECONDS: f32 = 12.0;

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Touched,
    Stuck,
    /// It is too far from both ends to know where it is.
    Strayed,
    Died,
}

pub struct Body<'a> {
    pub chart: &'a LoadedPack,
    pub round: Simulation<'a>,
    pub player: Player,
}

/// What a link's flags come to. Times are those of the round.
#[derive(Clone, Copy, Default)]
struct Orders {
    /// Where to come to a halt first.
    halt_at: Option<Vec3>,
    jump_at: Option<f32>,
    tuck: [f32; 2],
    swing: [f32; 2],
    crouches: bool,
    climbs: bool,
}

impl<'a> Body<'a> {
    pub fn new(chart: &'a LoadedPack, round: Simulation<'a>, stand: Spot) -> Self {
        let (world, feet) = (round.world(), stand.position);
        let player = stand
            .is_on_ladder()
            .then(|| world.climber_at(feet))
            .flatten()
            .unwrap_or_else(|| world.player_at(feet, false));
        Self { chart, round, player }
    }

    pub fn eye(&self) -> Vec3 {
        let body = &self.round.world().profile.body;
        // Only Botrix compares its waypoints with the eyes.
        let height = if self.chart.habits.height < body.crouched_height {
            self.chart.habits.height
        } else {
            body.eye(self.player.crouched)
        };
        self.player.position + Vec3::Z * height
    }

    fn is_dead(&self) -> bool {
        self.player.touched_hazard || self.player.damage >= self.round.world().profile.body.health
    }

    pub fn wait(&mut self, seconds: f32) {
        let end = self.round.seconds() + seconds;
        while self.round.seconds() < end {
            self.round.tick(&mut self.player, UserCommand::default());
        }
    }

    /// To a waypoint, with no link that leads there.
    pub fn approach(&mut self, to: u32) -> End {
        self.steer(None, to, Orders::default())
    }

    pub fn take(&mut self, from: u32, link: &Path) -> End {
        let (source, has) = (self.chart.way.points[from as usize], |flag: u16| link.flags & flag != 0);
        let (motion, [door, button]) = (link.motion(self.chart.way.is_of_2013()), link.argument);
        let number = usize::from(door).checked_sub(1).filter(|_| motion.passes_door);
        let is_closed =
            number.and_then(|index| self.chart.doors.get(index)).map(|door| self.round.is_closed(*door));
        let is_its_button = source.flags & point::BUTTON != 0
            && (motion.passes_door || motion.rides_lift)
            && source.argument >> 24 == u32::from(door)
            && is_closed != Some(false);
        if source.flags & point::USE != 0 || is_its_button {
            self.wait(AIM_SECONDS);
            self.round.press_use(&self.player, aim(source.argument).direction());
        } else if button == 0 && is_closed == Some(true) {
            self.round
                .press_use(&self.player, (self.chart.position(link.target) - self.eye()).normalize_or_zero());
        }
        // The timer starts now, even if the bot is to stop first.
        let start = self.round.seconds() + f32::from(link.argument[0]) / 10.0;
        let end = start + if link.argument[1] == 0 { 1.0 } else { f32::from(link.argument[1]) / 10.0 };
        let jumps = motion.jump_at.is_some() || motion.climbs_box;
        let orders = Orders {
            halt_at: (has(path::STOP) || source.flags & point::STOP != 0).then(|| source.position.into()),
            jump_at: jumps.then_some(start),
            tuck: if jumps { [start + TUCK_DELAY, end] } else { [0.0; 2] },
            swing: if motion.breaks { [start, end] } else { [0.0; 2] },
            crouches: motion.crouches,
            climbs: motion.climbs_ladder,
        };
        self.steer(Some(from), link.target, orders)
    }

    /// A second to one side, with a jump in the middle of it.
    pub fn sidestep(&mut self, towards: u32, is_left: bool) {
        let (ahead, start) =
            ((self.chart.position(towards) - self.eye()).xy().normalize_or_zero(), self.round.seconds());
        let view = (ahead.perp() * if is_left { 1.0 } else { -1.0 }).extend(0.0);
        while let seconds @ ..1.0 = self.round.seconds() - start {
            self.round.tick(
                &mut self.player,
                UserCommand {
                    view,
                    forward: true,
                    jump: seconds >= 0.5,
                    crouch: seconds >= 0.6,
                    sprint: false,
                },
            );
        }
    }

    pub fn is_touching(&self, id: u32, on_ladder: bool) -> bool {
        let (offset, habits) = (self.chart.position(id) - self.eye(), &self.chart.habits);
        let is_exact = on_ladder && habits.height >= self.round.world().profile.body.crouched_height;
        offset.xy().length() <= habits.touch_radius
            && offset.z.abs() < if is_exact { LADDER_TOUCH } else { habits.touch_height }
    }

    fn steer(&mut self, from: Option<u32>, to: u32, mut orders: Orders) -> End {
        let (target, begun) = (self.chart.position(to), self.round.seconds());
        let mut checked = (self.eye(), begun);
        while !self.is_touching(to, orders.climbs) {
            let now = self.round.seconds();
            orders.halt_at.take_if(|_| self.player.velocity.length() < STANDSTILL || now > begun + 1.0);
            let input = UserCommand {
                view: self.heading(target, &orders),
                forward: true,
                jump: orders.jump_at.take_if(|at| *at <= now + 1e-4).is_some(),
                crouch: orders.crouches || (orders.tuck[0]..orders.tuck[1]).contains(&now),
                sprint: false,
            };
            if (orders.swing[0]..orders.swing[1]).contains(&now) {
                self.round.strike(&self.player, target - self.eye());
            }
            self.round.tick(&mut self.player, input);
            let is_far = |id: u32| self.chart.position(id).distance(self.eye()) > self.chart.habits.range;
            if self.is_dead() {
                return End::Died;
            } else if is_far(to) && from.is_none_or(is_far) {
                return End::Strayed;
            } else if orders.halt_at.is_some() || now < orders.tuck[1].max(orders.swing[1]) {
                checked = (self.eye(), now);
            } else if now >= checked.1 + 1.0 {
                if checked.0.distance(self.eye()) < LEAST_PROGRESS || now > begun + LONGEST_LINK_SECONDS {
                    return End::Stuck;
                }
                checked = (self.eye(), now);
            }
        }
        End::Touched
    }

    /// Botrix pushes along the difference between the velocity that it wants and the one that it has.
    fn heading(&self, target: Vec3, orders: &Orders) -> Vec3 {
        let (offset, velocity) = (target - self.eye(), self.player.velocity);
        if let Some(halt) = orders.halt_at {
            return (halt - self.eye() - velocity).with_z(0.0).normalize_or_zero();
        }
        if orders.climbs || self.player.grip.is_some() || self.player.water >= WaterLevel::Waist {
            let rise = offset.normalize_or_zero().z.clamp(-STEEPEST, STEEPEST);
            return (offset.xy().normalize_or(glam::Vec2::X) * (1.0 - rise * rise).sqrt()).extend(rise);
        }
        // At full speed the two cancel, so the wanted one counts double.
        let wanted = offset.xy().normalize_or_zero()
            * 2.0
            * self.round.world().profile.body.run_speed.max(velocity.xy().length());
        (wanted - velocity.xy()).normalize_or_zero().extend(0.0)
    }
}

/// Whether a bot that is at a link's start gets to its end, either from rest or arriving at a run, with all
/// that only obstructs out of the way. Without a motion it does as the pack says.
pub fn can_take(
    chart: &LoadedPack,
    arena: &SimulationSetup,
    stand: Spot,
    ends: [usize; 2],
    motion: Option<&EdgeMove>,
) -> bool {
    let [from, to] = ends.map(|end| end as u32);
    let link = motion.map(|motion| Path::of(ends[1], motion, chart.way.is_of_2013()));
    let Some(link) = link.or(chart.link(from, to).copied()) else { return false };
    let ahead = (chart.position(to) - chart.position(from)).with_z(0.0).normalize_or_zero();
    let speeds = &arena.profile().body;
    let sprint = speeds.sprint_speed.filter(|_| link.flags & path::SPRINT != 0);
    sprint.into_iter().chain([speeds.run_speed, 0.0]).any(|speed| {
        let mut body = Body::new(chart, arena.start_frozen(), stand);
        body.player.velocity = ahead * speed;
        body.take(from, &link) == End::Touched
    })
}
