//! Proving links. [`pilot`] plays a given plan with the movement tick, and [`search`] looks for a
//! plan that works, within the [`Envelope`] of what a jump can do at all. [`climbs`] and [`lifts`]
//! have the moves that need a box or a lift. Near gates, the plan is played again in each of their
//! states, and that gives what the link needs.

pub mod climbs;
mod envelope;
pub mod lifts;
pub mod pilot;
mod replay;
pub mod search;

pub use envelope::Envelope;
use glam::Vec3;
use pilot::MovePlan;
pub use pilot::coast;
pub use replay::{replay, spot_of, trail_of};
pub use search::MoveEffort;
use waysmith_level::{LinkKind, Technique};
use waysmith_map::Bounds;
use waysmith_physics::{DynamicId, StateAssignment, World};

use crate::conditions::{self, SweptPath, holds};
use crate::ground_probe::Spot;

/// A move that worked.
#[derive(Clone, Copy, Debug)]
pub struct Proof {
    pub kind: LinkKind,
    pub technique: Technique,
    pub damage: u32,
    /// The player slid along a wall on the way.
    pub scraped: bool,
    /// Where the jump key was pressed.
    pub take_off: Option<Vec3>,
    /// The states of gates in which it works.
    pub needs: StateAssignment,
}

impl Proof {
    /// With no keys but the forward one, and no harm.
    pub fn plain(kind: LinkKind, needs: StateAssignment) -> Self {
        Self { kind, technique: Technique::default(), damage: 0, scraped: false, take_off: None, needs }
    }

    /// Whether it works only with a box, or in some states of a gate.
    pub fn is_conditional(&self) -> bool {
        !self.needs.is_empty() || self.kind == LinkKind::Climb
    }
}

/// A walk, crouch or swim from one spot to the other.
pub fn walk(world: &World, from: &Spot, to: &Spot) -> Option<Proof> {
    let course = SweptPath::of_player(world, from.position, to.position, 1.0, 0.0);
    conditions::first(world, &course, &[from, to], |world| {
        walk_with_needs(world, from, to, search::walk(world, from, to)?)
    })
}

/// The walk there and back, if it touches no wall and works whenever `given` is met.
pub fn walks_given(world: &World, given: &StateAssignment, a: &Spot, b: &Spot) -> Option<[Proof; 2]> {
    (!conditions::may_be_barred(world, given, a, b)).then_some(())?;
    let world = &conditions::meeting(world, given)?;
    (!world.has_dynamics() || (holds(world, a) && holds(world, b))).then_some(())?;
    let clear = |from, to| search::walk(world, from, to).filter(|proof| !proof.scraped);
    let (there, back) = (clear(a, b)?, clear(b, a)?);
    let settled =
        |from, to, proof| walk_with_needs(world, from, to, proof).filter(|proof| given.implies(&proof.needs));
    Some([settled(a, b, there)?, settled(b, a, back)?])
}

fn walk_with_needs(world: &World, from: &Spot, to: &Spot, proof: Proof) -> Option<Proof> {
    let course = SweptPath::of_player(world, from.position, to.position, 1.0, 0.0);
    let keeps_its_line = proof.kind.is_on_foot() && !proof.scraped;
    with_needs(world, from, to, proof, || match keeps_its_line {
        true => course.dynamics(world),
        false => world.dynamics_near(course.space()),
    })
}

/// Any move from one spot to the other, through the trigger at `via` if that is given.
pub fn leap(world: &World, from: &Spot, to: &Spot, via: Option<Vec3>, effort: MoveEffort) -> Option<Proof> {
    let attempt = |world: &World| leap_in(world, from, to, via, effort);
    conditions::first(world, &course(world, from, to, via), &[from, to], attempt)
}

/// A walk if there is one, and else any leap that needs no trigger.
pub fn walk_or_leap(world: &World, from: &Spot, to: &Spot, effort: MoveEffort) -> Option<Proof> {
    walk(world, from, to).or_else(|| leap(world, from, to, None, effort))
}

/// The move that these very keys make, if it is of the kind.
pub fn as_told(world: &World, from: &Spot, to: &Spot, kind: LinkKind, technique: Technique) -> Option<Proof> {
    let course = course(world, from, to, None);
    conditions::first(world, &course, &[from, to], |world| {
        let proof =
            pilot::fly(world, from, to, &MovePlan::of(kind, technique)).proof.filter(|it| it.kind == kind)?;
        with_needs(world, from, to, proof, || world.dynamics_near(course.space()))
    })
}

/// A leap where no gate is thought to be in the way, so that other settings are not worth a try.
pub fn open_leap(world: &World, from: &Spot, to: &Spot, effort: MoveEffort) -> Option<Proof> {
    match conditions::likeliest(world, &[from, to]) {
        (moved, true) => leap_in(moved.as_ref().unwrap_or(world), from, to, None, effort),
        (_, false) => leap(world, from, to, None, effort),
    }
}

fn leap_in(world: &World, from: &Spot, to: &Spot, via: Option<Vec3>, effort: MoveEffort) -> Option<Proof> {
    let proof = search::leap(world, from, to, via, effort)?;
    with_needs(world, from, to, proof, || {
        // Playing it again for its trail is a waste where no gate is anywhere near.
        let around = course(world, from, to, via).space().grown(Vec3::splat(2.0 * world.profile.body.width));
        if via.is_none() && proof.kind != LinkKind::Push && world.dynamics_near(around).is_empty() {
            return Vec::new();
        }
        let dynamics_near = |part: &Vec<Vec3>| {
            let Bounds { min, max } = Bounds::around(part.iter().copied());
            world.dynamics_near(SweptPath::of_player(world, min, max, 1.0, 0.0).space())
        };
        pilot::trail(world, from, to, &MovePlan::of(proof.kind, proof.technique))
            .iter()
            .flat_map(dynamics_near)
            .collect()
    })
}

/// Roughly where a leap goes, before it has been played.
fn course(world: &World, from: &Spot, to: &Spot, via: Option<Vec3>) -> SweptPath {
    SweptPath::of_player(
        world,
        from.position,
        via.unwrap_or(to.position),
        1.0,
        Envelope::new(&world.profile, false).apex,
    )
}

/// Whether a move comes off in this very world, as the same kind and with no more damage.
fn repeats(world: &World, from: &Spot, to: &Spot, kind: LinkKind, technique: Technique, damage: u32) -> bool {
    let flight = || pilot::fly(world, from, to, &MovePlan::of(kind, technique)).proof;
    holds(world, from)
        && holds(world, to)
        && flight().is_some_and(|again| again.kind == kind && again.damage <= damage)
}

fn with_needs(
    world: &World,
    from: &Spot,
    to: &Spot,
    proof: Proof,
    dynamics: impl FnOnce() -> Vec<DynamicId>,
) -> Option<Proof> {
    if !world.has_dynamics() {
        return Some(proof);
    }
    let mut dynamics = dynamics();
    dynamics.sort_unstable();
    dynamics.dedup();
    // The likeliest world may lack the floor of a spot that takes several gates to be there.
    (dynamics.len() < 2 || (holds(world, from) && holds(world, to))).then_some(())?;
    let works = |world: &World| repeats(world, from, to, proof.kind, proof.technique, proof.damage);
    Some(Proof { needs: conditions::needs(world, &dynamics, works)?, ..proof })
}
