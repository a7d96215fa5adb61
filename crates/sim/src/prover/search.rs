//! Finding keys and timing that make a move work, plainest first, with the dynamic entities held still.

use arrayvec::ArrayVec;
use glam::Vec3;
use waysmith_game::{Hull, Modifiers};
use waysmith_level::{LinkKind, Technique};
use waysmith_map::Contents;
use waysmith_physics::{LadderLine, StateAssignment, TriggerEffects, World};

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
    /// Also sprinting, jumping in the air, crouching before a jump, lying down and the use key.
    AllOut,
}

/// Finds a walk, crouch or swim from one spot to the other.
pub fn walk(world: &World, from: &Spot, to: &Spot) -> Option<Proof> {
    if is_level_and_clear(world, from, to) {
        return Some(Proof::plain(LinkKind::Walk, StateAssignment::EMPTY));
    }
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

/// Whether a run has level floor all the way, and touches nothing else. Each of its ticks would then be the same, so they
/// need not be played.
fn is_level_and_clear(world: &World, from: &Spot, to: &Spot) -> bool {
    const SOLE: Hull = Hull::new(2.0, 2.0);
    const TOLERANCE: f32 = 0.05;
    let (body, along) = (&world.profile.body, to.position - from.position);
    let is_upright = |spot: &Spot| spot.medium == Medium::Ground && !spot.is_low;
    if along.z != 0.0
        || !is_upright(from)
        || !is_upright(to)
        || along.length() > 2.0 * body.run_speed
        || world.modifiers() != Modifiers::NONE
    {
        return false;
    }
    // Wherever the hull is, it covers one of these points.
    let samples = (along.length() / (body.width - 8.0).max(1.0)).ceil().max(1.0);
    let has_floor = |sample: u32| {
        let feet = from.position + along * (sample as f32 / samples);
        let floor = world.sweep(SOLE, feet, Vec3::NEG_Z * TOLERANCE);
        floor.normal == Vec3::Z
            && world.ladder_line_near(feet, LadderLine::MOUNT_REACH + body.width).is_none()
    };
    // A run ends a few units from its spot, and ladders are found by a reach beyond the hull.
    let roomy = Hull::new(body.width + 16.0, body.standing_height);
    let is_clear = || {
        let trace = world.trace(
            roomy,
            from.position,
            along,
            Contents::BLOCKS_PLAYER | Contents::LIQUID | Contents::LADDER,
        );
        !trace.hit()
            && !trace.started_solid
            && world.effects(roomy, from.position, along) == TriggerEffects::default()
    };
    (0..=samples as u32).all(has_floor) && is_clear()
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
    let plain = Technique { via, modifiers: world.modifiers().of_movement(), ..Technique::default() };
    let proof = search.run_or_jump(plain, false);
    if proof.is_some() || effort == MoveEffort::Plain {
        return proof;
    }
    let rise = to.position.z - from.position.z;
    let is_dry = via.is_none() && from.medium == Medium::Ground && to.medium == Medium::Ground;
    // Any other jump loses half a tick of its speed to gravity.
    let at_stake = body.jump_impulse * world.profile.server.tick_seconds;
    let is_at_limit = |all_out| is_dry && (rise - JumpEnvelope::of(world, all_out).rise).abs() < at_stake;
    let can_sprint = body.sprint_speed.is_some() && !plain.modifiers.disabled.sprint;
    let can_air_jump = body.air_jump_impulse.is_some();
    let is_to_line = to.is_on_ladder() && !from.is_on_ladder() && !world.ladder_lines.is_empty();
    let harder = [
        (can_sprint, Technique { sprint: true, ..plain }, false),
        (is_at_limit(false), Technique { crouch_first: true, ..plain }, false),
        (can_air_jump, plain, true),
        (can_air_jump && is_at_limit(true), Technique { crouch_first: true, ..plain }, true),
        (is_to_line, Technique { mount: true, ..plain }, false),
        (is_to_line, Technique { mount: true, crouch_first: true, ..plain }, false),
        (
            is_to_line && can_sprint,
            Technique { mount: true, crouch_first: true, sprint: true, ..plain },
            false,
        ),
    ];
    let mut worth_trying = harder.into_iter().filter(|(may_help, ..)| *may_help);
    worth_trying.find_map(|(_, technique, air_jump)| search.run_or_jump(technique, air_jump)).or_else(|| {
        let may_crawl = is_dry && body.prone_height.is_some() && rise.abs() < from.flat_distance(to);
        let technique = Technique { crouch: true, prone: true, ..plain };
        let plan = MovePlan { technique, crouch_jumps: false, stays_grounded: true };
        may_crawl.then(|| steering::play(world, from, to, &plan).proof)?
    })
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
        let may_duck_under = self.to.position.z < self.from.position.z || technique.via.is_some();
        let crouching_may_help =
            self.to.is_low || self.from.medium.is_water() || (may_duck_under && run.met_wall.is_some());
        if crouching_may_help && !self.from.is_low {
            let crouched = Technique { crouch: true, ..technique };
            let crawl = self.play(crouched, false);
            // A low ceiling may leave no room to step onto a conveyor.
            let hop = |at| self.play(Technique { jump_at: Some(at), ..crouched }, false).proof;
            let hops = || {
                technique
                    .via
                    .and(crawl.met_wall)
                    .and_then(|_| self.take_off_times(&crawl).into_iter().find_map(hop))
            };
            if let Some(proof) = crawl.proof.or_else(hops) {
                return Some(proof);
            }
        }
        if self.from.medium.is_water() || technique.modifiers.disabled.jump {
            return None;
        }
        self.take_off_times(&run).into_iter().find_map(|at| {
            let apex_at = JumpEnvelope::of(self.world, false).apex_seconds + at;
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
            return self.play(technique, technique.crouch_first).proof.filter(works_crouched);
        }
        let crouched = self.play(technique, true).proof?;

        // A jump above the plain apex is a crouch-jump, even in a game that crouches the player by itself.
        let apex = JumpEnvelope::of(self.world, technique.air_jump_at.is_some()).apex;
        if self.to.position.z - self.from.position.z > apex {
            return Some(crouched);
        }
        let plain = self.play(technique, false).proof.filter(|plain| plain.kind == LinkKind::Jump);
        Some(plain.map_or(crouched, |plain| Proof { damage: plain.damage.max(crouched.damage), ..plain }))
    }
}
