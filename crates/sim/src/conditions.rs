//! Finding a setting of the gates in which something works, and then all the states in which it does.
//!
//! The survey and the thinning know no settings. They ask here wherever a gate is near, and
//! elsewhere each question costs one look-up.

use glam::{Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_map::Bounds;
use waysmith_physics::{BaseStates, DynamicId, StateAssignment, StateSet, World};

use crate::ground_probe::{GroundProbe, Medium, Spot};

/// How far below the feet the ground may be.
pub const GROUND_REACH: f32 = 2.0;

/// A box on its way, for asking which gates may matter to it.
#[derive(Clone, Copy)]
pub struct SweptPath {
    pub hull: Hull,
    pub start: Vec3,
    pub end: Vec3,
}

impl SweptPath {
    /// The standing player's, with some room on each side and overhead.
    pub fn of_player(world: &World, start: Vec3, end: Vec3, aside: f32, overhead: f32) -> Self {
        let body = &world.profile.body;
        Self { hull: Hull::new(body.width + 2.0 * aside, body.standing_height + overhead), start, end }
    }

    pub fn space(&self) -> Bounds {
        let Bounds { min, max } =
            Bounds::around([self.start, self.end]).grown(self.hull.half.xy().extend(0.0));
        Bounds { min: min - Vec3::Z * GROUND_REACH, max: max + Vec3::Z * self.hull.height() }
    }

    /// The gates that can matter to a player who keeps to the course, as seen from above.
    pub fn dynamics(&self, world: &World) -> Vec<DynamicId> {
        let (space, step) = (self.space(), world.profile.server.step_height);
        let column = Hull::new(2.0 * self.hull.half.x + 2.0, space.size().z + 2.0 * step);
        let (start, way) = (self.start.with_z(space.min.z - step), (self.end - self.start).with_z(0.0));
        let mut dynamics = world.dynamics_near(space);
        dynamics.retain(|dynamic| {
            !world.dynamic(*dynamic).is_only_solid || world.meets_dynamic(*dynamic, !0, column, start, way)
        });
        dynamics
    }

    fn meets(&self, world: &World, dynamic: DynamicId) -> bool {
        world.meets_dynamic(dynamic, world.states(dynamic), self.hull, self.start, self.end - self.start)
    }
}

fn at_rest(world: &World, spot: &Spot) -> SweptPath {
    SweptPath { hull: world.profile.body.hull(spot.is_low), start: spot.position, end: spot.position }
}

/// Whether a player can stay at the spot in this very world.
pub fn holds(world: &World, spot: &Spot) -> bool {
    let (hull, feet) = (world.profile.body.hull(spot.is_low), spot.position);
    let effects = world.effects(hull, feet, Vec3::ZERO);
    let is_held = || match spot.medium {
        Medium::Ground => world.sweep(hull, feet, Vec3::NEG_Z * GROUND_REACH).hit(),
        Medium::Ladder => world.climber_at(feet).is_some(),
        Medium::Afloat | Medium::Submerged => true,
    };
    let is_left_alone = spot.medium == Medium::Ladder || !GroundProbe::new(world).carries_off(&effects);
    !effects.is_lethal() && is_left_alone && world.fits(hull, feet) && is_held()
}

/// Whether a door or the like stands on the line between two spots, in some state that `given` allows.
pub fn may_be_barred(world: &World, given: &StateAssignment, a: &Spot, b: &Spot) -> bool {
    let (body, step) = (&world.profile.body, world.profile.server.step_height);
    let (waist, start) = (Hull::new(body.width, body.crouched_height - step), a.position + Vec3::Z * step);
    let bars = |dynamic: DynamicId| {
        let states = given.get(dynamic).unwrap_or(!0);
        world.dynamic(dynamic).only_obstructs
            && world.meets_dynamic(dynamic, states, waist, start, b.position - a.position)
    };
    world
        .dynamics_near(SweptPath::of_player(world, a.position, b.position, 0.0, 0.0).space())
        .into_iter()
        .any(bars)
}

/// The world with each of some gates in the first of its acceptable states.
pub fn meeting(world: &World, needs: &StateAssignment) -> Option<World> {
    let first = |states: StateSet| states & states.wrapping_neg();
    needs
        .entries()
        .iter()
        .try_fold(world.clone(), |world, (dynamic, states)| world.with(*dynamic, first(*states)))
}

/// The worlds that differ from one in a single gate.
fn variants(world: &World, dynamic: DynamicId) -> impl Iterator<Item = World> {
    let others = world.dynamic(dynamic).each().filter(move |state| *state != world.states(dynamic));
    others.filter_map(move |state| world.with(dynamic, state))
}

/// A world in which a player can stay at the spot, unless the given one is as good as any.
pub fn home(world: &World, spot: &Spot) -> Option<World> {
    let course = at_rest(world, spot);
    let dynamics = world.dynamics_near(course.space());
    if dynamics.is_empty() || holds(world, spot) {
        return None;
    }
    let out_of_the_way = dynamics.iter().fold(world.clone(), |world, dynamic| {
        let moved = course
            .meets(&world, *dynamic)
            .then(|| variants(&world, *dynamic).find(|moved| !course.meets(moved, *dynamic)));
        moved.flatten().unwrap_or(world)
    });
    let changed = dynamics
        .iter()
        .flat_map(|dynamic| variants(&out_of_the_way, *dynamic).chain(variants(world, *dynamic)));
    let rebased = [BaseStates::Start, BaseStates::Clear].map(|base| world.based_on(base));
    std::iter::once(out_of_the_way.clone()).chain(changed).chain(rebased).find(|world| holds(world, spot))
}

/// The other worlds in which a player on this course might fare better.
pub fn alternatives<'a>(
    world: &'a World,
    course: &SweptPath,
    spots: &'a [&'a Spot],
) -> impl Iterator<Item = World> + use<'a> {
    let mut dynamics = course.dynamics(world);
    dynamics.retain(|dynamic| !world.dynamic(*dynamic).only_obstructs || course.meets(world, *dynamic));
    let is_new = |base: &BaseStates| {
        dynamics
            .iter()
            .filter(|dynamic| world.dynamic(**dynamic).on(*base) != world.states(**dynamic))
            .count()
            > 1
    };
    let rebased: Vec<World> = [BaseStates::Start, BaseStates::Clear]
        .into_iter()
        .filter(is_new)
        .map(|base| world.based_on(base))
        .collect();
    let changed = dynamics.into_iter().flat_map(|dynamic| variants(world, dynamic));
    changed.chain(rebased).filter(|world| spots.iter().all(|spot| holds(world, spot)))
}

/// The likeliest world in which a player can stay at all the spots, and whether that is so.
pub fn likeliest(world: &World, spots: &[&Spot]) -> (Option<World>, bool) {
    let moved = spots
        .iter()
        .fold(None, |moved: Option<World>, spot| home(moved.as_ref().unwrap_or(world), spot).or(moved));
    let is_sound = moved.as_ref().is_none_or(|moved| spots.iter().all(|spot| holds(moved, spot)));
    (moved, is_sound)
}

/// The first result of an attempt, in worlds in which a player can stay at all the spots.
pub fn first<T>(
    world: &World,
    course: &SweptPath,
    spots: &[&Spot],
    attempt: impl Fn(&World) -> Option<T>,
) -> Option<T> {
    let (moved, is_sound) = likeliest(world, spots);
    let likeliest = moved.as_ref().unwrap_or(world);
    let first = is_sound.then(|| attempt(likeliest)).flatten();
    first.or_else(|| alternatives(likeliest, course, spots).find_map(|other| attempt(&other)))
}

/// For each of the gates that makes a difference to something that works in this world, the states
/// in which it still does. `None` if there is no real state in which it does, or too much to say.
pub fn needs(
    world: &World,
    dynamics: &[DynamicId],
    works: impl Fn(&World) -> bool,
) -> Option<StateAssignment> {
    let (mut needs, mut indifferent) = (StateAssignment::EMPTY, Vec::new());
    for &dynamic in dynamics {
        let works_in = |state: &StateSet| {
            *state == world.states(dynamic) || world.with(dynamic, *state).is_some_and(|other| works(&other))
        };
        match world.dynamic(dynamic).each().filter(works_in).sum() {
            0 => return None,
            states if states == world.dynamic(dynamic).every => indifferent.push(dynamic),
            states => needs = needs.with(dynamic, states)?,
        }
    }
    // Either of two planks may bear a player who cannot do without both.
    let flipped = |world: World, dynamic: &DynamicId| {
        let other = world.dynamic(*dynamic).each().find(|state| state & world.states(*dynamic) == 0);
        other.and_then(|state| world.with(*dynamic, state)).unwrap_or(world)
    };
    let mut changed = world.clone();
    if indifferent.len() > 1 && !works(&indifferent.iter().fold(world.clone(), flipped)) {
        for dynamic in indifferent {
            match Some(flipped(changed.clone(), &dynamic)).filter(&works) {
                Some(further) => changed = further,
                None => needs = needs.with(dynamic, world.states(dynamic).max(1))?,
            }
        }
    }
    Some(needs)
}

/// What must hold for a player to stay at a spot.
pub fn needs_of(world: &World, spot: &Spot) -> StateAssignment {
    let dynamics = world.dynamics_near(at_rest(world, spot).space());
    if dynamics.is_empty() {
        return StateAssignment::EMPTY;
    }
    let home = home(world, spot);
    needs(home.as_ref().unwrap_or(world), &dynamics, |world| holds(world, spot)).unwrap_or_default()
}
