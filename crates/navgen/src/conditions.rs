//! Finding a setting of the gates in which something works, and then all the states in which it does.
//!
//! The survey and the thinning know no settings. They ask here wherever a gate is near, and
//! elsewhere each question costs one look-up.

use glam::{Vec3, Vec3Swizzles};
use waysmith_map::Bounds;
use waysmith_physics::{Base, GateId, Hull, Setting, States, World};

use crate::footing::{Footing, Medium, Spot};

/// How far below the feet the ground may be.
pub const GROUND_REACH: f32 = 2.0;

/// A box on its way, for asking which gates may matter to it.
#[derive(Clone, Copy)]
pub struct Course {
    pub hull: Hull,
    pub start: Vec3,
    pub end: Vec3,
}

impl Course {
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
    pub fn gates(&self, world: &World) -> Vec<GateId> {
        let (space, step) = (self.space(), world.profile.server.step_height);
        let column = Hull::new(2.0 * self.hull.half.x + 2.0, space.size().z + 2.0 * step);
        let (start, way) = (self.start.with_z(space.min.z - step), (self.end - self.start).with_z(0.0));
        let mut gates = world.gates_near(space);
        gates.retain(|gate| {
            !world.gate(*gate).is_only_solid || world.meets_gate(*gate, !0, column, start, way)
        });
        gates
    }

    fn meets(&self, world: &World, gate: GateId) -> bool {
        world.meets_gate(gate, world.states(gate), self.hull, self.start, self.end - self.start)
    }
}

fn at_rest(world: &World, spot: &Spot) -> Course {
    Course { hull: world.profile.body.hull(spot.is_low), start: spot.position, end: spot.position }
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
    let is_left_alone = spot.medium == Medium::Ladder || !Footing::new(world).carries_off(&effects);
    !effects.is_lethal() && is_left_alone && world.fits(hull, feet) && is_held()
}

/// Whether a door or the like stands on the line between two spots, in some state that `given` allows.
pub fn may_be_barred(world: &World, given: &Setting, a: &Spot, b: &Spot) -> bool {
    let (body, step) = (&world.profile.body, world.profile.server.step_height);
    let (waist, start) = (Hull::new(body.width, body.crouched_height - step), a.position + Vec3::Z * step);
    let bars = |gate: GateId| {
        let states = given.get(gate).unwrap_or(!0);
        world.gate(gate).only_obstructs
            && world.meets_gate(gate, states, waist, start, b.position - a.position)
    };
    world.gates_near(Course::of_player(world, a.position, b.position, 0.0, 0.0).space()).into_iter().any(bars)
}

/// The world with each of some gates in the first of its acceptable states.
pub fn meeting(world: &World, needs: &Setting) -> Option<World> {
    let first = |states: States| states & states.wrapping_neg();
    needs.entries().iter().try_fold(world.clone(), |world, (gate, states)| world.with(*gate, first(*states)))
}

/// The worlds that differ from one in a single gate.
fn variants(world: &World, gate: GateId) -> impl Iterator<Item = World> {
    let others = world.gate(gate).each().filter(move |state| *state != world.states(gate));
    others.filter_map(move |state| world.with(gate, state))
}

/// A world in which a player can stay at the spot, unless the given one is as good as any.
pub fn home(world: &World, spot: &Spot) -> Option<World> {
    let course = at_rest(world, spot);
    let gates = world.gates_near(course.space());
    if gates.is_empty() || holds(world, spot) {
        return None;
    }
    let out_of_the_way = gates.iter().fold(world.clone(), |world, gate| {
        let moved = course
            .meets(&world, *gate)
            .then(|| variants(&world, *gate).find(|moved| !course.meets(moved, *gate)));
        moved.flatten().unwrap_or(world)
    });
    let changed =
        gates.iter().flat_map(|gate| variants(&out_of_the_way, *gate).chain(variants(world, *gate)));
    let rebased = [Base::Start, Base::Clear].map(|base| world.based_on(base));
    std::iter::once(out_of_the_way.clone()).chain(changed).chain(rebased).find(|world| holds(world, spot))
}

/// The other worlds in which a player on this course might fare better.
pub fn alternatives<'a>(
    world: &'a World,
    course: &Course,
    spots: &'a [&'a Spot],
) -> impl Iterator<Item = World> + use<'a> {
    let mut gates = course.gates(world);
    gates.retain(|gate| !world.gate(*gate).only_obstructs || course.meets(world, *gate));
    let is_new = |base: &Base| {
        gates.iter().filter(|gate| world.gate(**gate).on(*base) != world.states(**gate)).count() > 1
    };
    let rebased: Vec<World> =
        [Base::Start, Base::Clear].into_iter().filter(is_new).map(|base| world.based_on(base)).collect();
    let changed = gates.into_iter().flat_map(|gate| variants(world, gate));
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
    course: &Course,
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
pub fn needs(world: &World, gates: &[GateId], works: impl Fn(&World) -> bool) -> Option<Setting> {
    let (mut needs, mut indifferent) = (Setting::EMPTY, Vec::new());
    for &gate in gates {
        let works_in = |state: &States| {
            *state == world.states(gate) || world.with(gate, *state).is_some_and(|other| works(&other))
        };
        match world.gate(gate).each().filter(works_in).sum() {
            0 => return None,
            states if states == world.gate(gate).every => indifferent.push(gate),
            states => needs = needs.with(gate, states)?,
        }
    }
    // Either of two planks may bear a player who cannot do without both.
    let flipped = |world: World, gate: &GateId| {
        let other = world.gate(*gate).each().find(|state| state & world.states(*gate) == 0);
        other.and_then(|state| world.with(*gate, state)).unwrap_or(world)
    };
    let mut changed = world.clone();
    if indifferent.len() > 1 && !works(&indifferent.iter().fold(world.clone(), flipped)) {
        for gate in indifferent {
            match Some(flipped(changed.clone(), &gate)).filter(&works) {
                Some(further) => changed = further,
                None => needs = needs.with(gate, world.states(gate).max(1))?,
            }
        }
    }
    Some(needs)
}

/// What must hold for a player to stay at a spot.
pub fn needs_of(world: &World, spot: &Spot) -> Setting {
    let gates = world.gates_near(at_rest(world, spot).space());
    if gates.is_empty() {
        return Setting::EMPTY;
    }
    let home = home(world, spot);
    needs(home.as_ref().unwrap_or(world), &gates, |world| holds(world, spot)).unwrap_or_default()
}
