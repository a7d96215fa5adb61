//! One player's body: where it is, and how it moves along the level's links.

use glam::{Vec2, Vec3, Vec3Swizzles};
use waysmith_level::{LinkKind, WaypointId};

use crate::field::{Field, Step};
use crate::protocol::Pace;
use crate::rules::TURN_SECONDS;

#[derive(Clone, Debug)]
pub struct Body {
    /// An index into the field's sides.
    pub side: usize,
    pub feet: Vec3,
    pub facing: Vec2,
    pub is_crouched: bool,
    /// How the player moved in the last turn, if at all.
    pub pace: Option<Pace>,
    /// The enemy who was aimed at in the last turn.
    pub aiming_at: Option<usize>,
    /// The waypoint that was passed last.
    passed: WaypointId,
    /// The steps that are left, the current one last.
    route: Vec<Step>,
    /// The effort that has gone into the current step.
    progress: f32,
    /// Decides which ways the player likes, for one life.
    taste: u64,
}

impl Body {
    pub fn at(field: &Field, side: usize, waypoint: WaypointId, facing: Vec2, taste: u64) -> Self {
        let feet = field.position(waypoint);
        Self {
            side,
            feet,
            facing,
            is_crouched: false,
            pace: None,
            aiming_at: None,
            passed: waypoint,
            route: Vec::new(),
            progress: 0.0,
            taste,
        }
    }

    pub fn eyes(&self, field: &Field) -> Vec3 {
        let body = &field.world.profile.body;
        self.feet + Vec3::Z * if self.is_crouched { body.crouched_eye } else { body.standing_eye }
    }

    /// The head, the chest and the legs.
    pub fn parts(&self, field: &Field) -> [Vec3; 3] {
        [1.0, 0.7, 0.35].map(|share| self.feet.lerp(self.eyes(field), share))
    }

    pub fn yaw(&self) -> f32 {
        self.facing.to_angle().to_degrees()
    }

    pub fn has_in_sector(&self, point: Vec3, arc: f32, range: f32) -> bool {
        let offset = point - self.feet;
        offset.length_squared() <= range * range
            && self.facing.dot(offset.xy())
                >= offset.xy().length() * Vec2::from_angle(arc.to_radians() / 2.0).x - 0.01
    }

    pub fn face(&mut self, point: Vec3) {
        self.facing = (point - self.feet).xy().normalize_or(self.facing);
    }

    pub fn is_on_the_way(&self) -> bool {
        !self.route.is_empty()
    }

    pub fn stand(&mut self, pace: Pace) {
        self.pace = None;
        self.is_crouched =
            pace == Pace::Crouch || self.route.last().is_some_and(|step| step.kind == LinkKind::Crouch);
    }

    /// Moves for one turn.
    pub fn go(&mut self, field: &Field, goal: Vec3, pace: Pace) {
        self.head_for(field, field.sides[self.side].nearest(goal));
        let share = match pace {
            Pace::Run => 1.0,
            Pace::Walk => 0.5,
            Pace::Crouch => 1.0 / 3.0,
        };
        let has_moved = self.is_on_the_way();
        self.progress += field.world.profile.body.run_speed * share * TURN_SECONDS;
        while let Some(step) = self.route.pop_if(|step| step.effort <= self.progress) {
            (self.passed, self.progress) = (step.to, self.progress - step.effort);
            self.face(field.position(step.to));
        }
        self.feet = field.position(self.passed);
        if let Some(step) = self.route.last().copied() {
            // Only a walk is known to keep to the straight line. Any other move would take the player through walls.
            let done = self.progress / step.effort;
            self.face(field.position(step.to));
            let towards = |share: f32| self.feet.lerp(field.position(step.to), share);
            self.feet =
                if step.kind.is_on_foot() { field.ground(towards(done)) } else { towards(done.round()) };
        } else {
            self.progress = 0.0;
        }
        self.stand(pace);
        self.pace = has_moved.then_some(pace);
    }

    fn head_for(&mut self, field: &Field, goal: WaypointId) {
        if self.route.first().map_or(self.passed, |last| last.to) == goal {
            return;
        }
        let Some(current) = self.route.last().copied().filter(|_| self.progress > 0.0) else {
            self.route = field.route(self.side, self.passed, goal, self.taste);
            return;
        };
        self.route = field.route(self.side, current.to, goal, self.taste);
        match self.route.last() {
            Some(back) if back.to == self.passed && back.kind.is_on_foot() && current.kind.is_on_foot() => {
                (self.passed, self.progress) =
                    (current.to, back.effort * (1.0 - self.progress / current.effort));
            }
            _ => self.route.push(current),
        }
    }
}
