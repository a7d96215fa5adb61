//! Proving links. [`pilot`] plays a given plan with the movement tick, and [`search`] looks for a
//! plan that works, within the [`Envelope`] of what a jump can do at all. [`climbs`] and [`lifts`]
//! have the moves that need a box or a lift. Near gates, the plan is played again in each of their
//! states, and that gives what the link needs.

pub(crate) mod climbs;
mod envelope;
pub(crate) mod lifts;
mod pilot;
mod replay;
mod search;

use glam::Vec3;
use waysmith_level::{LinkKind, Technique};
use waysmith_map::Bounds;
use waysmith_physics::{Setting, World};

pub(crate) use envelope::Envelope;
pub(crate) use pilot::coast;
pub use replay::replay;
pub(crate) use replay::{spot_of, trail_of};
pub(crate) use search::Effort;

use crate::conditions::{self, Course, holds};
use crate::footing::Spot;
use pilot::Plan;

/// A move that worked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Proof {
    pub kind: LinkKind,
    pub technique: Technique,
    pub damage: u32,
    /// The player slid along a wall on the way.
    pub scraped: bool,
    /// The states of gates in which it works.
    pub needs: Setting,
}

impl Proof {
    /// Whether it works only with a box, or in some states of a gate.
    pub fn is_conditional(&self) -> bool {
        !self.needs.is_empty() || self.kind == LinkKind::Climb
    }
}

/// A walk, crouch or swim from one spot to the other.
pub(crate) fn walk(world: &World, from: &Spot, to: &Spot) -> Option<Proof> {
    let course = Course::of_player(world, from.position, to.position, 1.0, 0.0);
    conditions::first(world, &course, &[from, to], |world| {
        with_needs(world, from, to, search::walk(world, from, to)?, || vec![course.space()])
    })
}

/// Any move from one spot to the other, through the trigger at `via` if that is given.
pub(crate) fn leap(
    world: &World,
    from: &Spot,
    to: &Spot,
    via: Option<Vec3>,
    effort: Effort,
) -> Option<Proof> {
    conditions::first(world, &course(world, from, to, via), &[from, to], |world| {
        let proof = search::leap(world, from, to, via, effort)?;
        with_needs(world, from, to, proof, || {
            let trail = pilot::trail(world, from, to, &Plan::of(proof.kind, proof.technique));
            let space = |part: &Vec<Vec3>| {
                let Bounds { min, max } = Bounds::around(part.iter().copied());
                Course::of_player(world, min, max, 1.0, 0.0).space()
            };
            trail.iter().map(space).collect()
        })
    })
}

/// Roughly where a leap goes, before it has been played.
fn course(world: &World, from: &Spot, to: &Spot, via: Option<Vec3>) -> Course {
    Course::of_player(
        world,
        from.position,
        via.unwrap_or(to.position),
        1.0,
        Envelope::new(&world.profile, false).apex,
    )
}

/// Whether a move comes off in this very world, as the same kind and with no more damage.
fn repeats(world: &World, from: &Spot, to: &Spot, kind: LinkKind, technique: Technique, damage: u32) -> bool {
    let flight = || pilot::fly(world, from, to, &Plan::of(kind, technique)).proof;
    holds(world, from)
        && holds(world, to)
        && flight().is_some_and(|again| again.kind == kind && again.damage <= damage)
}

fn with_needs(
    world: &World,
    from: &Spot,
    to: &Spot,
    proof: Proof,
    spaces: impl FnOnce() -> Vec<Bounds>,
) -> Option<Proof> {
    if !world.has_gates() {
        return Some(proof);
    }
    let mut gates: Vec<_> = spaces().into_iter().flat_map(|space| world.gates_near(space)).collect();
    gates.sort_unstable();
    gates.dedup();
    let works = |world: &World| repeats(world, from, to, proof.kind, proof.technique, proof.damage);
    Some(Proof { needs: conditions::needs(world, &gates, works)?, ..proof })
}
