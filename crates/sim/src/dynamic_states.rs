//! Searching the states of dynamic entities: first for an assignment in which something works, and then
//! for the states that it depends on.
//!
//! Both searches are local. They change one entity at a time, so their cost is linear in the number of
//! entities nearby. Where there are none, each question costs one index look-up.

use glam::Vec3;
use waysmith_game::Hull;
use waysmith_physics::{BaseStates, DynamicId, StateAssignment, StateSet, World};

use crate::spot::Spot;
use crate::swept_path::SweptPath;

/// The states of the dynamic entities in which a spot is stable.
pub enum Support {
    /// The given world will do, or no dynamic entity is near enough to matter.
    Unchanged,
    /// The spot is stable in this other world.
    Changed(World),
    /// The search found no world in which the spot is stable.
    NotFound,
}

impl Support {
    pub fn into_changed(self) -> Option<World> {
        match self {
            Self::Changed(world) => Some(world),
            Self::Unchanged | Self::NotFound => None,
        }
    }
}

/// Looks for states, as near as possible to those of `world`, in which a player can stay at the spot.
pub fn support(world: &World, spot: &Spot) -> Support {
    let player = SweptPath::at_rest(world, spot);
    let dynamics = world.dynamics_near(player.space());
    if dynamics.is_empty() || spot.is_stable(world) {
        return Support::Unchanged;
    }
    let mut cleared = world.clone();
    for &dynamic in &dynamics {
        if !player.hits(&cleared, dynamic) {
            continue;
        }
        let moved = variants(&cleared, dynamic).find(|moved| !player.hits(moved, dynamic));
        cleared = moved.unwrap_or(cleared);
    }
    let changed =
        dynamics.iter().flat_map(|dynamic| variants(&cleared, *dynamic).chain(variants(world, *dynamic)));
    let rebased = [BaseStates::Start, BaseStates::Clear].map(|base| world.based_on(base));
    let mut candidates = std::iter::once(cleared.clone()).chain(changed).chain(rebased);
    candidates.find(|world| spot.is_stable(world)).map_or(Support::NotFound, Support::Changed)
}

/// Like [`support`], for several spots at once.
pub(crate) struct JointSupport {
    /// The nearest world that was found, if that is not the given one.
    pub changed: Option<World>,
    /// Whether it supports every spot. The states that one spot needs may unsettle another.
    pub is_complete: bool,
}

pub(crate) fn joint_support(world: &World, spots: &[&Spot]) -> JointSupport {
    let mut changed: Option<World> = None;
    for spot in spots {
        if let Support::Changed(next) = support(changed.as_ref().unwrap_or(world), spot) {
            changed = Some(next);
        }
    }
    let is_complete = changed.as_ref().is_none_or(|world| spots.iter().all(|spot| spot.is_stable(world)));
    JointSupport { changed, is_complete }
}

/// The world with each entity of `needs` in the first of its acceptable states. `None` if a world cannot
/// override that many.
pub fn satisfying(world: &World, needs: &StateAssignment) -> Option<World> {
    let lowest_bit = |states: StateSet| states & states.wrapping_neg();
    needs
        .entries()
        .iter()
        .try_fold(world.clone(), |world, (dynamic, states)| world.with(*dynamic, lowest_bit(*states)))
}

/// Whether a door or the like stands on the line between two spots, in some state that `given` allows.
pub fn may_be_blocked(world: &World, given: &StateAssignment, a: &Spot, b: &Spot) -> bool {
    let (body, step) = (&world.profile.body, world.profile.server.step_height);
    let above_steps = Hull::new(body.width, body.crouched_height - step);
    let start = a.position + Vec3::Z * step;
    let blocks = |dynamic: DynamicId| {
        let states = given.get(dynamic).unwrap_or(StateSet::MAX);
        world.dynamic(dynamic).only_obstructs
            && world.meets_dynamic(dynamic, states, above_steps, start, b.position - a.position)
    };
    let path = SweptPath::of_player(world, a.position, b.position, 0.0, 0.0);
    world.dynamics_near(path.space()).into_iter().any(blocks)
}

/// The worlds that differ from `world` only in the state of one entity.
fn variants(world: &World, dynamic: DynamicId) -> impl Iterator<Item = World> {
    let others = world.dynamic(dynamic).each().filter(move |state| *state != world.states(dynamic));
    others.filter_map(move |state| world.with(dynamic, state))
}

/// The other worlds in which a move along `path` might succeed, and in which all the spots are stable.
/// Each changes one entity on the path, or puts all entities in their start or clear states.
pub fn alternatives<'a>(
    world: &'a World,
    path: &SweptPath,
    spots: &'a [&'a Spot],
) -> impl Iterator<Item = World> + use<'a> {
    let mut dynamics = path.dynamics(world);
    dynamics.retain(|dynamic| !world.dynamic(*dynamic).only_obstructs || path.hits(world, *dynamic));
    let changes_several = |base: &BaseStates| {
        let differs = |dynamic: &&DynamicId| world.dynamic(**dynamic).on(*base) != world.states(**dynamic);
        dynamics.iter().filter(differs).count() > 1
    };
    let rebased: Vec<World> = [BaseStates::Start, BaseStates::Clear]
        .into_iter()
        .filter(changes_several)
        .map(|base| world.based_on(base))
        .collect();
    let changed = dynamics.into_iter().flat_map(|dynamic| variants(world, dynamic));
    changed.chain(rebased).filter(|world| spots.iter().all(|spot| spot.is_stable(world)))
}

/// Tries `attempt` in the nearest world that supports the spots, and then in its [`alternatives`].
pub(crate) fn first_success<T>(
    world: &World,
    path: &SweptPath,
    spots: &[&Spot],
    attempt: impl Fn(&World) -> Option<T>,
) -> Option<T> {
    let support = joint_support(world, spots);
    let nearest = support.changed.as_ref().unwrap_or(world);
    if support.is_complete
        && let Some(result) = attempt(nearest)
    {
        return Some(result);
    }
    alternatives(nearest, path, spots).find_map(|other| attempt(&other))
}

/// Given something that works in `world`, finds which of `dynamics` it depends on, and the states of each
/// in which it still works. `None` if it works in no real state of one of them, or depends on more
/// entities than a [`StateAssignment`] holds.
pub fn required(
    world: &World,
    dynamics: &[DynamicId],
    works: impl Fn(&World) -> bool,
) -> Option<StateAssignment> {
    let mut needs = StateAssignment::EMPTY;
    let mut irrelevant = Vec::new();
    for &dynamic in dynamics {
        let works_in = |state: &StateSet| {
            *state == world.states(dynamic) || world.with(dynamic, *state).is_some_and(|other| works(&other))
        };
        match world.dynamic(dynamic).each().filter(works_in).sum() {
            0 => return None,
            states if states == world.dynamic(dynamic).every => irrelevant.push(dynamic),
            states => needs = needs.with(dynamic, states)?,
        }
    }

    // Entities that do not matter singly may matter together: either of two planks bears a player,
    // who falls if both are gone. Then as many as possible are changed, and the rest are required.
    let flipped = |world: World, dynamic: &DynamicId| {
        let other = world.dynamic(*dynamic).each().find(|state| state & world.states(*dynamic) == 0);
        other.and_then(|state| world.with(*dynamic, state)).unwrap_or(world)
    };
    if irrelevant.len() > 1 && !works(&irrelevant.iter().fold(world.clone(), flipped)) {
        let mut changed = world.clone();
        for dynamic in irrelevant {
            let further = flipped(changed.clone(), &dynamic);
            if works(&further) {
                changed = further;
            } else {
                needs = needs.with(dynamic, world.states(dynamic).max(1))?;
            }
        }
    }
    Some(needs)
}

/// The states in which a player can stay at a spot.
pub fn required_at(world: &World, spot: &Spot) -> StateAssignment {
    let dynamics = world.dynamics_near(SweptPath::at_rest(world, spot).space());
    if dynamics.is_empty() {
        return StateAssignment::EMPTY;
    }
    let changed = support(world, spot).into_changed();
    required(changed.as_ref().unwrap_or(world), &dynamics, |world| spot.is_stable(world)).unwrap_or_default()
}
