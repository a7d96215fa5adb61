//! Finding keys and timing that make a move work in one setting of the gates, plainest first.

use arrayvec::ArrayVec;
use glam::Vec3;
use waysmith_level::{LinkKind, Technique};
use waysmith_physics::World;

use super::pilot::{MovePlan, MoveResult, fly};
use super::{Envelope, Proof};
use crate::ground_probe::{Medium, Spot};

/// A longer run-up drifts too far from its timetable in a real game.
const LATEST_JUMP_TENTHS: i32 = 7;

/// How much a move may ask of the player.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum MoveEffort {
    /// Running, crouching and one jump.
    Plain,
    /// Also sprinting and jumping in the air.
    AllOut,
}

/// A walk, crouch or swim from one spot to the other.
pub fn walk(world: &World, from: &Spot, to: &Spot) -> Option<Proof> {
    let attempt = |crouch| {
        let plan = MovePlan {
            technique: Technique { crouch, ..Technique::default() },
            tucks: false,
            stays_down: true,
        };
        fly(world, from, to, &plan)
    };
    if !from.is_low && !to.is_low {
        let upright = attempt(false);
        if upright.proof.is_some() || upright.met_wall.is_none() {
            return upright.proof;
        }
    }
    attempt(true).proof
}

/// Any move from one spot to the other, through the trigger at `via` if that is given.
pub fn leap(world: &World, from: &Spot, to: &Spot, via: Option<Vec3>, effort: MoveEffort) -> Option<Proof> {
    let body = &world.profile.body;
    let search = Search { world, from, to };
    let plain = Technique { via, ..Technique::default() };
    let sprint = body.sprint_speed.map(|_| Technique { sprint: true, ..plain });
    search.with(plain, false).or_else(|| {
        (effort == MoveEffort::AllOut).then_some(())?;
        let sprinting = || search.with(sprint?, false);
        sprinting().or_else(|| body.air_jump_impulse.and_then(|_| search.with(plain, true)))
    })
}

struct Search<'a> {
    world: &'a World,
    from: &'a Spot,
    to: &'a Spot,
}

impl Search<'_> {
    fn fly(&self, technique: Technique, tucks: bool) -> MoveResult {
        fly(self.world, self.from, self.to, &MovePlan { technique, tucks, stays_down: false })
    }

    fn with(&self, technique: Technique, air_jump: bool) -> Option<Proof> {
        let is_low = self.from.is_low || self.to.is_low;
        let run = self.fly(Technique { crouch: self.from.is_low, ..technique }, false);
        if run.proof.is_some() {
            return run.proof;
        }
        let is_below = self.to.position.z < self.from.position.z;
        let may_crouch = is_low || self.from.medium.is_water() || (is_below && run.met_wall.is_some());
        let crouched = || self.fly(Technique { crouch: true, ..technique }, false).proof;
        if let Some(proof) = (may_crouch && !self.from.is_low).then(crouched).flatten() {
            return Some(proof);
        }
        if self.from.medium.is_water() {
            return None;
        }
        self.take_off_times(&run).into_iter().find_map(|at| {
            let second = Envelope::new(&self.world.profile, false).apex_seconds + at;
            let air_jump_at = air_jump.then_some((second * 10.0).round() / 10.0);
            self.jump(Technique { jump_at: Some(at), air_jump_at, ..technique })
        })
    }

    /// Whole tenths of a second, since that is how bots are told. Those with a margin come first.
    fn take_off_times(&self, run: &MoveResult) -> ArrayVec<f32, 3> {
        let tenths = |seconds: f32| (seconds * 10.0).floor() as i32;
        let choices = match (run.left_ground, run.met_wall) {
            _ if self.from.medium == Medium::Ladder => [0; 3],
            (edge, Some(wall)) if edge.is_none_or(|edge| wall < edge) => {
                [-0.17, -0.27, -0.05].map(|lead| tenths(wall + lead))
            }
            (Some(edge), _) => [-0.06, -0.01, -0.16].map(|lead| tenths(edge + lead)),
            (None, _) => [1, 0, 0],
        };
        let mut times = ArrayVec::new();
        for choice in choices.into_iter().filter(|choice| *choice <= LATEST_JUMP_TENTHS) {
            let seconds = choice.max(0) as f32 / 10.0;
            if !times.contains(&seconds) {
                times.push(seconds);
            }
        }
        times
    }

    /// Some bots crouch in every jump, so a plain jump counts only if that would work too.
    fn jump(&self, technique: Technique) -> Option<Proof> {
        let on_ground = |spot: &Spot| spot.medium == Medium::Ground;
        if technique.via.is_some() || !on_ground(self.from) || !on_ground(self.to) {
            let works_tucked =
                |proof: &Proof| proof.kind != LinkKind::Ladder || self.fly(technique, true).arrived;
            return self.fly(technique, false).proof.filter(works_tucked);
        }
        let tucked = self.fly(technique, true).proof?;

        // A game that tucks the legs by itself does not make a crouch-jump any less of one.
        let apex = Envelope::new(&self.world.profile, technique.air_jump_at.is_some()).apex;
        if self.to.position.z - self.from.position.z > apex {
            return Some(tucked);
        }
        let plain = self.fly(technique, false).proof.filter(|plain| plain.kind == LinkKind::Jump);
        Some(plain.map_or(tucked, |plain| Proof { damage: plain.damage.max(tucked.damage), ..plain }))
    }
}
