//! Moves between two spots in any state of the dynamic entities, each with the states that it needs.

use glam::Vec3;
use waysmith_level::{LinkKind, Technique};
use waysmith_map::Bounds;
use waysmith_physics::{DynamicId, StateAssignment, World};

use super::proof::Proof;
use super::search::{self, MoveEffort};
use super::steering::{self, MovePlan};
use crate::dynamic_states;
use crate::jump_envelope::JumpEnvelope;
use crate::spot::Spot;
use crate::swept_path::SweptPath;

/// Finds a walk, crouch or swim from one spot to the other.
pub fn find_walk(world: &World, from: &Spot, to: &Spot) -> Option<Proof> {
    dynamic_states::first_success(world, &walk_path(world, from, to), &[from, to], |world| {
        walk_with_needs(world, from, to, search::walk(world, from, to)?)
    })
}

/// Finds walks there and back that touch no wall, and work in every state that `given` allows.
pub fn find_two_way_walk(world: &World, given: &StateAssignment, a: &Spot, b: &Spot) -> Option<[Proof; 2]> {
    if dynamic_states::may_be_blocked(world, given, a, b) {
        return None;
    }
    let world = &dynamic_states::satisfying(world, given)?;
    if world.has_dynamics() && !(a.is_stable(world) && b.is_stable(world)) {
        return None;
    }
    let clear_walk = |from, to| search::walk(world, from, to).filter(|proof| !proof.scraped);
    let (there, back) = (clear_walk(a, b)?, clear_walk(b, a)?);
    let if_given_suffices =
        |from, to, proof| walk_with_needs(world, from, to, proof).filter(|proof| given.implies(&proof.needs));
    Some([if_given_suffices(a, b, there)?, if_given_suffices(b, a, back)?])
}

/// Finds a move of any kind from one spot to the other, through the trigger at `via` if that is given.
pub fn find_move(
    world: &World,
    from: &Spot,
    to: &Spot,
    via: Option<Vec3>,
    effort: MoveEffort,
) -> Option<Proof> {
    dynamic_states::first_success(world, &jump_path(world, from, to, via), &[from, to], |world| {
        move_with_needs(world, from, to, via, effort)
    })
}

/// Prefers a walk, and otherwise finds any move that is not steered through a trigger.
pub fn find_walk_or_move(world: &World, from: &Spot, to: &Spot, effort: MoveEffort) -> Option<Proof> {
    find_walk(world, from, to).or_else(|| find_move(world, from, to, None, effort))
}

/// A cheaper [`find_move`] for a caller who has seen no dynamic entity in the way. It tries other states
/// only if the two spots themselves call for that.
pub fn find_unobstructed_move(world: &World, from: &Spot, to: &Spot, effort: MoveEffort) -> Option<Proof> {
    let support = dynamic_states::joint_support(world, &[from, to]);
    if support.is_complete {
        move_with_needs(support.changed.as_ref().unwrap_or(world), from, to, None, effort)
    } else {
        find_move(world, from, to, None, effort)
    }
}

/// Plays exactly the given technique. It counts only if it makes a move of the given kind.
pub fn verify_move(
    world: &World,
    from: &Spot,
    to: &Spot,
    kind: LinkKind,
    technique: Technique,
) -> Option<Proof> {
    let path = jump_path(world, from, to, None);
    dynamic_states::first_success(world, &path, &[from, to], |world| {
        let result = steering::play(world, from, to, &MovePlan::of(kind, technique));
        let proof = result.proof.filter(|proof| proof.kind == kind)?;
        with_needs(world, from, to, proof, || world.dynamics_near(path.space()))
    })
}

/// The positions of the player's feet along a proved move. Each teleport begins a new polyline.
pub fn proof_trajectory(world: &World, from: &Spot, to: &Spot, proof: &Proof) -> Vec<Vec<Vec3>> {
    let plan = MovePlan::of(proof.kind, proof.technique);
    let world = dynamic_states::satisfying(world, &proof.needs);
    world.map(|world| steering::trajectory(&world, from, to, &plan)).unwrap_or_default()
}

fn walk_path(world: &World, from: &Spot, to: &Spot) -> SweptPath {
    SweptPath::of_player(world, from.position, to.position, 1.0, 0.0)
}

/// Roughly where a move goes, before it has been played: straight, with room overhead for a jump.
pub(super) fn jump_path(world: &World, from: &Spot, to: &Spot, via: Option<Vec3>) -> SweptPath {
    let apex = JumpEnvelope::of(world, false).apex;
    SweptPath::of_player(world, from.position, via.unwrap_or(to.position), 1.0, apex)
}

fn walk_with_needs(world: &World, from: &Spot, to: &Spot, proof: Proof) -> Option<Proof> {
    let path = walk_path(world, from, to);
    let keeps_to_path = proof.kind.is_on_foot() && !proof.scraped;
    with_needs(world, from, to, proof, || {
        if keeps_to_path { path.dynamics(world) } else { world.dynamics_near(path.space()) }
    })
}

fn move_with_needs(
    world: &World,
    from: &Spot,
    to: &Spot,
    via: Option<Vec3>,
    effort: MoveEffort,
) -> Option<Proof> {
    let proof = search::any_move(world, from, to, via, effort)?;
    with_needs(world, from, to, proof, || {
        // The trajectory costs another run, which is saved where no dynamic entity is anywhere near.
        let around =
            jump_path(world, from, to, via).space().grown(Vec3::splat(2.0 * world.profile.body.width));
        if via.is_none() && proof.kind != LinkKind::Push && world.dynamics_near(around).is_empty() {
            return Vec::new();
        }
        let dynamics_near = |part: &Vec<Vec3>| {
            let Bounds { min, max } = Bounds::around(part.iter().copied());
            world.dynamics_near(SweptPath::of_player(world, min, max, 1.0, 0.0).space())
        };
        let trajectory = steering::trajectory(world, from, to, &MovePlan::of(proof.kind, proof.technique));
        trajectory.iter().flat_map(dynamics_near).collect()
    })
}

/// Whether a move works in `world` as it is, as the same kind of move and with no more damage.
pub(super) fn repeats(
    world: &World,
    from: &Spot,
    to: &Spot,
    kind: LinkKind,
    technique: Technique,
    damage: u32,
) -> bool {
    if !from.is_stable(world) || !to.is_stable(world) {
        return false;
    }
    let result = steering::play(world, from, to, &MovePlan::of(kind, technique));
    // Where water has risen, the same keys make a swim.
    let is_alike = |again: LinkKind| {
        again == kind || (again == LinkKind::Swim && (kind.is_on_foot() || kind == LinkKind::Drop))
    };
    result.proof.is_some_and(|again| is_alike(again.kind) && again.damage <= damage)
}

/// Fills in which states of the `nearby` entities a move needs, given that it has worked in `world`.
fn with_needs(
    world: &World,
    from: &Spot,
    to: &Spot,
    proof: Proof,
    nearby: impl FnOnce() -> Vec<DynamicId>,
) -> Option<Proof> {
    if !world.has_dynamics() {
        return Some(proof);
    }
    let mut dynamics = nearby();
    dynamics.sort_unstable();
    dynamics.dedup();
    // A move is also tried where no support was found for its spots. Their floor may then be missing from this
    // world, and the move must not count.
    if !dynamics.is_empty() && [from, to].iter().any(|end| !end.is_stable(world)) {
        return None;
    }
    let works = |world: &World| repeats(world, from, to, proof.kind, proof.technique, proof.damage);
    Some(Proof { needs: dynamic_states::required(world, &dynamics, works)?, ..proof })
}
