//! Finding keys and timing that make a move work, plainest first, with the dynamic entities held still.

use arrayvec::ArrayVec;
use glam::Vec3;
use waysmith_level::{LinkKind, Technique};
use waysmith_physics::World;

use super::proof::Proof;
use super::steering::{self, MovePlan, MoveResult};
use crate::jump_envelope::JumpEnvelope;
use crate::spot::{Medium, Spot};

/// The longest run-up, in tenths of a second. A longer one drifts too far from its timetable in a real game.
const LATEST_JUMP_TENTHS: i32 = 7;

/// How much a move may ask of the player.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum MoveEffort {
    /// Running, crouching and one jump.
    Plain,
    /// Also sprinting and jumping in the air.
    AllOut,
}

/// Finds a walk, crouch or swim from one spot to the other.
pub fn walk(world: &World, from: &Spot, to: &Spot) -> Option<Proof> {
    let attempt = |crouch| {
        let technique = Technique { crouch, ..Technique::default() };
        steering::play(world, from, to, &MovePlan { technique, crouch_jumps: false, stays_grounded: true })
    };
    if !from.is_low && !to.is_low {
        let upright = attempt(false);
        if upright.proof.is_some() || upright.met_wall.is_none() {
            return upright.proof;
        }
    }
    attempt(true).proof
}

/// Finds a move of any kind from one spot to the other, through the trigger at `via` if that is given.
pub fn any_move(
    world: &World,
    from: &Spot,
    to: &Spot,
    via: Option<Vec3>,
    effort: MoveEffort,
) -> Option<Proof> {
    let body = &world.profile.body;
    let search = TechniqueSearch { world, from, to };
    let plain = Technique { via, ..Technique::default() };
    let mut proof = search.run_or_jump(plain, false);
    if effort == MoveEffort::AllOut {
        if proof.is_none() && body.sprint_speed.is_some() {
            proof = search.run_or_jump(Technique { sprint: true, ..plain }, false);
        }
        if proof.is_none() && body.air_jump_impulse.is_some() {
            proof = search.run_or_jump(plain, true);
        }
    }
    proof
}

struct TechniqueSearch<'a> {
    world: &'a World,
    from: &'a Spot,
    to: &'a Spot,
}

impl TechniqueSearch<'_> {
    fn play(&self, technique: Technique, crouch_jumps: bool) -> MoveResult {
        let plan = MovePlan { technique, crouch_jumps, stays_grounded: false };
        steering::play(self.world, self.from, self.to, &plan)
    }

    /// Runs straight at the target. If that fails, where it failed tells when to jump.
    fn run_or_jump(&self, technique: Technique, air_jump: bool) -> Option<Proof> {
        let run = self.play(Technique { crouch: self.from.is_low, ..technique }, false);
        if run.proof.is_some() {
            return run.proof;
        }
        let is_below = self.to.position.z < self.from.position.z;
        let crouching_may_help =
            self.to.is_low || self.from.medium.is_water() || (is_below && run.met_wall.is_some());
        if crouching_may_help
            && !self.from.is_low
            && let Some(proof) = self.play(Technique { crouch: true, ..technique }, false).proof
        {
            return Some(proof);
        }
        if self.from.medium.is_water() {
            return None;
        }
        self.take_off_times(&run).into_iter().find_map(|at| {
            let apex_at = JumpEnvelope::new(&self.world.profile, false).apex_seconds + at;
            let air_jump_at = air_jump.then_some((apex_at * 10.0).round() / 10.0);
            self.jump(Technique { jump_at: Some(at), air_jump_at, ..technique })
        })
    }

    /// Times shortly before the run met a wall or an edge, those with a safety margin first. They are whole
    /// tenths of a second, since that is how packs store them.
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

    /// Some bots crouch in every jump, so a plain jump counts only if a crouch-jump works too.
    fn jump(&self, technique: Technique) -> Option<Proof> {
        let on_ground = |spot: &Spot| spot.medium == Medium::Ground;
        if technique.via.is_some() || !on_ground(self.from) || !on_ground(self.to) {
            let works_crouched =
                |proof: &Proof| proof.kind != LinkKind::Ladder || self.play(technique, true).arrived;
            return self.play(technique, false).proof.filter(works_crouched);
        }
        let crouched = self.play(technique, true).proof?;

        // A jump above the plain apex is a crouch-jump, even in a game that crouches the player by itself.
        let apex = JumpEnvelope::new(&self.world.profile, technique.air_jump_at.is_some()).apex;
        if self.to.position.z - self.from.position.z > apex {
            return Some(crouched);
        }
        let plain = self.play(technique, false).proof.filter(|plain| plain.kind == LinkKind::Jump);
        Some(plain.map_or(crouched, |plain| Proof { damage: plain.damage.max(crouched.damage), ..plain }))
    }
}
