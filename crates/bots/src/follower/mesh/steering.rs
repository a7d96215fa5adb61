//! A mesh bot on its path: when it has passed a point, when it jumps, and what it does when it sticks.

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};
use waysmith_level::Access;
use waysmith_packs::nav::{CROUCH, JUMP, PRECISE};
use waysmith_packs::smnav::Condition;
use waysmith_physics::UserCommand;

use super::pack::{MeshPack, STEP_HEIGHT};
use super::path::{self, PathPoint, Step};
use super::{climbing, elevators, senses};
use crate::follower::body::Body;
use crate::follower::round::Round;

/// A point is reached from this near, as seen from above.
const GOAL_TOLERANCE: f32 = 25.0;
/// Points that are nearer than this may be left out.
const LOOK_AHEAD: f32 = 300.0;
/// A bot is stuck if it stays within this distance for as long as a tenth of its speed would take it further.
const STUCK_RADIUS: f32 = 100.0;
/// How often a bot whose feelers touch nothing tries them again.
const AVOID_INTERVAL: f32 = 0.5;
/// A bot that has not reached a point after this long is circling it.
const LONGEST_LEG_SECONDS: f32 = 30.0;
/// A bot does a prerequisite no more often than this.
const TASK_INTERVAL: f32 = 10.0;

pub enum PathOutcome {
    Arrived,
    /// The bot has to plan again, unless it is dead or out of time.
    Failed,
    /// A prerequisite sends it to a place, to use the thing that is at the second point.
    MustPress(Vec3, Vec3),
}

pub struct MeshBot<'a, 'b> {
    pub pack: &'a MeshPack,
    pub body: &'a mut Body<'b>,
    /// For each area.
    pub blocked: Arc<[bool]>,
    /// It is on its way to a button.
    pub has_task: bool,
    takes_task_at: f32,
    avoids_at: f32,
    uses_at: f32,
    /// It has jumped, and steers here until it lands.
    landing: Option<Vec3>,
}

impl<'a, 'b> MeshBot<'a, 'b> {
    pub fn new(pack: &'a MeshPack, body: &'a mut Body<'b>, round: &Round) -> Self {
        let blocked = pack.blocked(round);
        Self {
            pack,
            body,
            blocked,
            has_task: false,
            takes_task_at: 0.0,
            avoids_at: 0.0,
            uses_at: 0.0,
            landing: None,
        }
    }

    pub fn follow(&mut self, route: &[u32], goal: Vec3) -> PathOutcome {
        let path = path::build(self.pack, self.body.simulation.world(), route, [self.body.feet(), goal]);
        let stuck_seconds = STUCK_RADIUS / (0.1 * self.body.profile().body.run_speed);
        let (mut next, mut anchor, mut begun) = (1, (self.body.feet(), self.body.now()), self.body.now());
        while let Some(point) = path.get(next) {
            if let Some((stance, button)) = self.due_task() {
                return PathOutcome::MustPress(stance, button);
            }
            if self.has_reached(&path, next) {
                if !self.take_step(&path, next) {
                    return self.fail(point);
                }
                let onwards = self.next_point(&path, next);
                for passed in path[next..onwards].iter().filter(|it| it.areas[0] != it.areas[1]) {
                    self.body.note_passed(passed.areas.map(|index| self.pack.areas[index as usize].id));
                }
                if !matches!(point.step, Step::Walk | Step::Touch) {
                    anchor = (self.body.feet(), self.body.now());
                }
                (next, begun) = (onwards, self.body.now());
                continue;
            }
            let command = self.command(&path, &mut next);
            self.body.tick(command);

            let (point, feet, now) = (&path[next], self.body.feet(), self.body.now());
            if feet.distance(anchor.0) > STUCK_RADIUS {
                anchor = (feet, now);
            }
            let offset = point.position - feet;
            let has_fallen_off = self.body.player.on_ground
                && offset.z > self.pack.habits.max_rise
                && offset.xy().length() < GOAL_TOLERANCE;
            if self.body.fate().is_some() || has_fallen_off {
                return self.fail(point);
            }
            if now > anchor.1 + stuck_seconds || now > begun + LONGEST_LEG_SECONDS {
                let outcome = self.fail(point);
                self.wiggle(command.view);
                return outcome;
            }
        }
        PathOutcome::Arrived
    }

    fn fail(&mut self, point: &PathPoint) -> PathOutcome {
        let [from, to] = point.areas.map(|index| self.pack.areas[index as usize].id);
        self.body.note_failure((from != to).then_some(from), to);
        self.landing = None;
        PathOutcome::Failed
    }

    /// A stuck bot jumps, and steps to one side.
    fn wiggle(&mut self, ahead: Vec3) {
        let aside = ahead.xy().perp().extend(0.0) * if self.body.random.bool() { 1.0 } else { -1.0 };
        let (view, start) = ((ahead + aside).normalize_or_zero(), self.body.now());
        while self.body.now() < start + 0.6 {
            let (jump, crouch) = (self.body.now() < start + 0.1, !self.body.player.on_ground);
            self.body.tick(UserCommand { view, forward: true, jump, crouch, ..UserCommand::default() });
        }
    }

    /// Where to stand and what to use, if the bot is in an area whose prerequisite is due.
    fn due_task(&mut self) -> Option<(Vec3, Vec3)> {
        if self.pack.prerequisites.is_empty() || self.has_task || self.body.now() < self.takes_task_at {
            return None;
        }
        let (prerequisite, entity) = self.pack.prerequisites.get(&self.pack.locate(self.body.feet())?)?;
        let condition = &prerequisite.condition;
        let holds = match condition.kind {
            Condition::ALWAYS => true,
            Condition::IS_UNLOCKED => {
                self.body.simulation.is_locked((*entity)?) == (condition.is_inverted != 0)
            }
            Condition::HAS_TOGGLE_STATE => {
                (self.body.simulation.is_closed((*entity)?) == (condition.number == 1))
                    != (condition.is_inverted != 0)
            }
            _ => false,
        };
        let (_, button) = prerequisite.target.target().filter(|_| holds)?;
        self.takes_task_at = self.body.now() + TASK_INTERVAL;
        // NavBot goes to the target itself, and uses it from as near as the mesh leads.
        let area = self.pack.locate(button - Vec3::Z * self.body.profile().body.standing_eye / 2.0)?;
        let stance = self.pack.areas[area as usize].nearest(button.xy());
        Some((stance.move_towards(self.pack.areas[area as usize].centre(), GOAL_TOLERANCE), button))
    }

    fn distance_to(&self, area: u32, feet: Vec3) -> f32 {
        self.pack.areas[area as usize].nearest(feet.xy()).xy().distance(feet.xy())
    }

    fn has_attribute(&self, area: u32, attribute: u32) -> bool {
        self.pack.areas[area as usize].attributes & attribute != 0
    }

    fn has_reached(&self, path: &[PathPoint], next: usize) -> bool {
        let (feet, point) = (self.body.feet(), &path[next]);
        let offset = point.position - feet;
        let is_near = offset.xy().length() < GOAL_TOLERANCE;
        let Some(after) = path.get(next + 1).map(|it| it.position) else {
            let has_footing = self.body.player.on_ground || self.body.is_swimming();
            return is_near && has_footing && offset.z.abs() < self.body.profile().body.standing_height;
        };
        match point.step {
            Step::Drop => feet.z - after.z < STEP_HEIGHT,
            Step::ClimbUp if self.body.is_swimming() && is_near => true,
            Step::ClimbUp => {
                offset.z < -STEP_HEIGHT
                    && (self.body.player.on_ground || offset.xy().length() <= self.pack.habits.climb_range)
            }
            Step::Launch => {
                offset.z < -STEP_HEIGHT
                    || offset.xy().length() < 8.0
                    || feet.distance(after) < offset.length()
            }
            Step::LadderUp(_) | Step::LadderDown(_) => is_near || self.body.player.grip.is_some(),
            Step::Elevator(..) | Step::Cheat => is_near,
            Step::Walk | Step::Touch | Step::JumpGap => {
                // The bot is past the plane that halves the bend, and can go on from where it is.
                let heading = |from: Vec3, to: Vec3| (to - from).normalize_or_zero().xy();
                let bend = heading(path[next - 1].position, point.position) + heading(point.position, after);
                let is_past = offset.xy().dot(bend) < 0.0001
                    && (-self.body.profile().body.standing_height..STEP_HEIGHT).contains(&offset.z);
                is_near || (is_past && senses::looks_walkable(self.body.simulation.world(), feet, after))
            }
        }
    }

    /// Does whatever begins at a point that the bot has reached. Returns whether that worked.
    fn take_step(&mut self, path: &[PathPoint], next: usize) -> bool {
        let onwards = path.get(next + 1).map_or(Vec3::ZERO, |it| it.position);
        match path[next].step {
            Step::LadderUp(index) => climbing::go_up(self.body, &self.pack.ladders[index], onwards),
            Step::LadderDown(index) => climbing::go_down(self.body, &self.pack.ladders[index], onwards),
            Step::Elevator(index, floors) => {
                elevators::ride(self.body, self.pack, &self.pack.elevators[index], floors)
            }
            Step::Cheat => {
                self.body.player.position = onwards + Vec3::Z;
                true
            }
            Step::Walk | Step::Touch | Step::Drop | Step::ClimbUp | Step::JumpGap | Step::Launch => true,
        }
    }

    /// The index of the point to steer at after the one that is reached. Near ones are left out if the way looks clear.
    fn next_point(&self, path: &[PathPoint], reached: usize) -> usize {
        let (feet, mut furthest) = (self.body.feet(), reached);
        let is_precise = |point: &PathPoint| {
            self.pack.habits.heeds_attributes && point.areas.iter().any(|it| self.has_attribute(*it, PRECISE))
        };
        while let Some([point, after, ..]) = path.get(furthest..)
            && self.body.player.on_ground
            && [point.step, after.step] == [Step::Walk; 2]
            && !is_precise(point)
            && point.position.distance(feet) < LOOK_AHEAD
            && after.position.z <= feet.z + STEP_HEIGHT
            && senses::looks_walkable(self.body.simulation.world(), feet, after.position)
        {
            furthest += 1;
        }
        furthest.max(reached + 1)
    }

    /// A jump over a gap moves `next` on to the landing.
    fn command(&mut self, path: &[PathPoint], next: &mut usize) -> UserCommand {
        let (feet, is_on_ground) = (self.body.feet(), self.body.player.on_ground);
        if is_on_ground || self.body.is_swimming() {
            self.landing = None;
        }
        let jump = is_on_ground && self.takes_off(path, next);
        let point = &path[*next];
        let offset = self.landing.unwrap_or(point.position) - feet;
        let mut view = offset.with_z(0.0).normalize_or_zero();
        if self.body.is_swimming() {
            let rises = point.step == Step::ClimbUp || offset.z > STEP_HEIGHT;
            return UserCommand {
                view: offset.normalize_or_zero(),
                forward: true,
                jump: rises,
                ..UserCommand::default()
            };
        }
        let is_at_ledge = point.step == Step::ClimbUp && offset.xy().length() <= 50.0;
        if is_on_ground
            && !jump
            && !is_at_ledge
            && self.body.now() >= self.avoids_at
            && !self.has_attribute(point.areas[0], PRECISE)
        {
            // The feelers lie along the ground.
            let slope = (offset.z / offset.xy().length().max(1.0)).clamp(0.0, 1.0);
            match senses::avoid(self.body.simulation.world(), feet, view.with_z(slope)) {
                Some(aside) => view = aside,
                None => self.avoids_at = self.body.now() + AVOID_INTERVAL,
            }
        }
        self.clear_the_way(view);
        let mut near_low = path[*next - 1..]
            .iter()
            .take(3)
            .flat_map(|it| it.areas)
            .filter(|it| self.has_attribute(*it, CROUCH));
        let is_low = self.pack.habits.crouches && near_low.any(|area| self.distance_to(area, feet) < 48.0);
        // A bot that has caught hold of a ladder by accident jumps off.
        let lets_go = self.body.player.grip.is_some() && self.body.random.u8(..8) == 0;
        UserCommand {
            view,
            forward: true,
            jump: jump || lets_go,
            crouch: !is_on_ground || (is_low && !jump),
            ..UserCommand::default()
        }
    }

    fn takes_off(&mut self, path: &[PathPoint], next: &mut usize) -> bool {
        let (feet, point, width) = (self.body.feet(), &path[*next], self.body.profile().body.width);
        if point.step == Step::ClimbUp && point.position.distance(feet) <= self.pack.habits.climb_range {
            self.landing = Some(
                self.pack.areas[point.areas[1] as usize]
                    .nearest(feet.xy())
                    .lerp(path[*next + 1].position, 0.25),
            );
            return true;
        }
        let is_near_gap = |index: &usize| {
            path[*index].step == Step::JumpGap
                && (*index < *next || path[*index].position.distance(feet) <= 2.0 * width)
        };
        if let Some(gap) = (*next - 1..=*next).find(is_near_gap) {
            let ahead = (path[gap + 1].position - path[gap].position).with_z(0.0).normalize_or_zero();
            if senses::is_gap(self.body.simulation.world(), feet + ahead * width / 2.0) {
                (*next, self.landing) = (gap + 1, Some(path[gap + 1].position));
                return true;
            }
        }
        let is_in_jump_area =
            |area: &u32| self.has_attribute(*area, JUMP) && self.distance_to(*area, feet) == 0.0;
        self.pack.habits.jumps_in_jump_areas && point.areas.iter().any(is_in_jump_area)
    }

    /// Uses a closed door that the bot has come up to, and breaks what holds it up.
    fn clear_the_way(&mut self, ahead: Vec3) {
        let (eye, body) = (self.body.eye(), &mut *self.body);
        if self.pack.habits.access < Access::ByUse || body.now() < self.uses_at {
            return;
        }
        let in_front = eye + ahead * 32.0;
        let door = self.pack.doors.iter().find(|(entity, bounds)| {
            bounds.nearest(in_front).distance(in_front) < 24.0 && body.simulation.is_closed(*entity)
        });
        if let Some((_, bounds)) = door {
            body.simulation
                .press_use(&body.player, (bounds.centre().with_z(eye.z) - eye).normalize_or_zero());
            self.uses_at = body.now() + 1.0;
        } else if body.player.velocity.length() < 0.3 * body.profile().body.run_speed
            && body.simulation.strike(&body.player, ahead)
        {
            self.uses_at = body.now() + 0.5;
        }
    }
}
