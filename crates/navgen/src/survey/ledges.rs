//! Looking beyond the place where walking ends, for floor that a drop, a jump or a dive might reach.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_map::Bounds;
use waysmith_sim::{
    DEEPEST_FALL, GroundProbe, JumpEnvelope, Landing, Medium, Spot, SweptPath, dynamic_states,
};

use super::lattice::{AXES, Node, Place, SPACING, point_of};
use super::ledge_queue::Ledge;
use super::{LinkCandidate, narrows, triggers};

/// Deeper water is not explored; a player would hardly get back up on one breath.
const DEEPEST_DIVE: f32 = 640.0;
/// Floor further down than this is looked for no further out than floor at this depth.
const FAR_BELOW: f32 = 96.0;
/// The most that is looked ahead, however far a profile lets the player jump.
const MOST_CELLS: i32 = 48;

/// Whether there is floor from which to run at the brink along an axis.
type RunUp<'a> = &'a dyn Fn(&GroundProbe, IVec2) -> bool;

/// The leaps from a brink, in each setting of the gates that may make a difference.
pub fn leaps(ground_probe: &GroundProbe, ledge: &Ledge, has_run_up: RunUp) -> Vec<LinkCandidate<Place>> {
    let from = ledge.from;
    let mut seen = Bounds::around([from.spot.position]);
    if !ground_probe.world.has_dynamics() {
        return leaps_in(ground_probe, ledge, has_run_up, &mut seen);
    }
    ground_probe.with_support(&from.spot, |ground_probe| {
        let mut leaps = leaps_in(ground_probe, ledge, has_run_up, &mut seen);
        leaps.iter_mut().for_each(|leap| leap.is_open = true);
        let far = Vec2::select(ledge.direction.cmplt(IVec2::ZERO), seen.min.xy(), seen.max.xy());
        let overhead = seen.size().z + JumpEnvelope::new(&ground_probe.world.profile, false).rise;
        let (start, end) = (from.spot.position.with_z(seen.min.z), far.extend(seen.min.z));
        let course = SweptPath::of_player(ground_probe.world, start, end, SPACING, overhead);
        for world in dynamic_states::alternatives(ground_probe.world, &course, &[&from.spot]) {
            let mut more = leaps_in(&GroundProbe::new(&world), ledge, has_run_up, &mut seen);
            more.retain(|new| leaps.iter().all(|old| old.to.spot.distance(&new.to.spot) > 1.0));
            leaps.append(&mut more);
        }
        leaps
    })
}

/// The top of a wall at the brink that is too high for a jump, but not for one from the tallest box.
pub fn climb(ground_probe: &GroundProbe, ledge: &Ledge, tallest_box: f32) -> Option<LinkCandidate<Place>> {
    let (from, direction) = (ledge.from, ledge.direction);
    (from.spot.medium == Medium::Ground && !from.spot.is_low && direction.abs().element_sum() == 1)
        .then_some(())?;
    let (origin, jump) = (from.spot.position, JumpEnvelope::new(&ground_probe.world.profile, false).rise);
    let on_top = |cells: i32| {
        let point = point_of(from.cell + direction * cells);
        let over = carry(ground_probe, ground_probe.crouched, origin, point, origin.z + jump + tallest_box)?;
        (over.z > origin.z + jump).then(|| ground_probe.spot_below(over, over.z - origin.z - jump))
    };
    // The first cell may have no more than a hairline of the top under it.
    let spot = on_top(1)?.or_else(|| on_top(2)?)?;
    Some(LinkCandidate { direction, needs_box: true, ..LinkCandidate::between(from, Place::nearest(spot)) })
}

/// `seen` grows to hold all the places that were looked at.
fn leaps_in(
    ground_probe: &GroundProbe,
    ledge: &Ledge,
    has_run_up: RunUp,
    seen: &mut Bounds,
) -> Vec<LinkCandidate<Place>> {
    let from = ledge.from;
    if ledge.direction != IVec2::ZERO {
        let leaps = scan(ground_probe, from, ledge.direction, Vec2::ZERO, seen);
        let window = leaps.is_empty().then(|| window(ground_probe, from, ledge.direction)).flatten();
        let mut leaps = window.map_or(leaps, |aside| scan(ground_probe, from, ledge.direction, aside, seen));
        // A hatch may fall between the rows so that each rests on a hairline of its rim.
        let next = Spot {
            position: point_of(from.cell + ledge.direction).extend(from.spot.position.z),
            ..from.spot
        };
        if ground_probe.sweep_down(ground_probe.crouched, next.position, 1.0).is_supported
            && !ground_probe.has_floor_under_centre(&next)
        {
            leaps.extend(through_hatch(ground_probe, from, has_run_up, &next));
        }
        leaps
    } else if from.spot.medium.is_water() {
        let other = other_layer(ground_probe, &from.spot);
        Vec::from_iter(other.map(|spot| LinkCandidate::between(from, Place { spot, ..from })))
    } else {
        let overhead = Vec3::Z * JumpEnvelope::new(&ground_probe.world.profile, false).rise;
        match ground_probe.is_displaced_by(&ground_probe.world.effects(
            ground_probe.standing,
            from.spot.position,
            overhead,
        )) {
            true => triggers::leaps(ground_probe, from, IVec2::ZERO, from.spot.position + overhead),
            false => through_hatch(ground_probe, from, has_run_up, &from.spot),
        }
    }
}

fn through_hatch(
    ground_probe: &GroundProbe,
    from: Place,
    has_run_up: RunUp,
    near: &Spot,
) -> Vec<LinkCandidate<Place>> {
    let Some(hatch) = narrows::hatch(ground_probe, near) else { return Vec::new() };
    let bottom = ground_probe.sweep_down(ground_probe.crouched, hatch, DEEPEST_FALL);
    if ground_probe.is_displaced_by(&ground_probe.world.effects(
        ground_probe.crouched,
        hatch,
        bottom.position - hatch,
    )) {
        return triggers::leaps(ground_probe, from, IVec2::ZERO, hatch);
    }
    let leap = |(spot, direction): (Spot, IVec2)| {
        let aside = (hatch - from.spot.position).xy() * direction.perp().abs().as_vec2();
        LinkCandidate { direction, aside, ..LinkCandidate::between(from, Place::nearest(spot)) }
    };
    let spot =
        ground_probe.spot(bottom).filter(|spot| is_survivable(ground_probe, spot, hatch.z - spot.position.z));
    Vec::from_iter(
        spot.and_then(|spot| {
            Some(leap((spot, AXES.into_iter().find(|axis| has_run_up(ground_probe, *axis))?)))
        }),
    )
}

/// The bottom below a floating player, or the surface above a submerged one.
fn other_layer(ground_probe: &GroundProbe, from: &Spot) -> Option<Spot> {
    let start = match from.medium {
        Medium::Afloat => from.position - Vec3::Z,
        _ => ground_probe.world.sweep(ground_probe.hull(from), from.position, Vec3::Z * DEEPEST_DIVE).end,
    };
    ground_probe.spot_below(start, DEEPEST_DIVE).filter(|spot| spot.medium != from.medium)
}

/// Carries a crouched box straight out from the brink, lifts it over whatever a jump could clear,
/// and notes each new surface that passes beneath.
fn scan(
    ground_probe: &GroundProbe,
    from: Place,
    direction: IVec2,
    aside: Vec2,
    seen: &mut Bounds,
) -> Vec<LinkCandidate<Place>> {
    let world = ground_probe.world;
    let envelope = JumpEnvelope::new(&world.profile, true);
    let (origin, hull) = (from.spot.position + aside.extend(0.0), ground_probe.crouched);
    // A player who leaves a narrow place between two rows stays in line with it.
    let off_row = (origin.xy() - point_of(from.cell)) * (IVec2::ONE - direction.abs()).as_vec2();
    let (highest, farthest) = match from.spot.medium {
        Medium::Submerged => (DEEPEST_DIVE, 3.0 * SPACING),
        Medium::Afloat => (ground_probe.floating_depth() + envelope.rise, 3.0 * SPACING),
        Medium::Ground | Medium::Ladder => (envelope.rise, envelope.reach(-FAR_BELOW) + SPACING),
    };
    let mut leaps = Vec::new();
    let (mut at, mut last_floor, mut has_ridden) = (origin, None, false);
    for cell in (1..=MOST_CELLS).map(|cells| from.cell + direction * cells) {
        let point = point_of(cell) + off_row;
        let distance = point.distance(origin.xy());
        let next = (distance <= farthest).then(|| carry(ground_probe, hull, at, point, origin.z + highest));
        let Some(next) = next.flatten() else { break };
        at = next;

        let landing = ground_probe.sweep_down(hull, at, DEEPEST_FALL);
        *seen = seen.union(Bounds::around([at, landing.position]));
        let effects = world.effects(ground_probe.standing, at, landing.position - at);
        let rise = landing.position.z - origin.z;
        let in_reach = from.spot.medium != Medium::Ground || distance <= envelope.reach(rise) + SPACING;
        let spot = if ground_probe.is_displaced_by(&effects) {
            if !std::mem::replace(&mut has_ridden, true) {
                leaps.extend(triggers::leaps(ground_probe, from, direction, at));
            }
            None
        } else {
            ground_probe.spot(landing).filter(|_| !effects.is_lethal())
        };
        if let Some(spot) = spot {
            let is_new = last_floor.is_none_or(|last: f32| (rise - last).abs() > ground_probe.step);
            if is_new && in_reach && is_survivable(ground_probe, &spot, -rise) {
                leaps.push(LinkCandidate {
                    direction,
                    aside,
                    ..LinkCandidate::between(from, Place::nearest(spot))
                });
            }
            if rise > -ground_probe.step {
                break;
            }
        }
        last_floor = spot.map(|_| rise);
    }
    leaps
}

/// The step aside that lines the player up with a narrow opening above the floor.
fn window(ground_probe: &GroundProbe, from: Place, direction: IVec2) -> Option<Vec2> {
    let (origin, full) = (from.spot.position, ground_probe.crouched);
    let (target, aside) = (point_of(from.cell + direction), direction.perp().as_vec2());
    (direction.abs().element_sum() == 1).then_some(())?;
    let blade =
        Hull { half: (direction.abs().as_vec2() * full.half.x + aside.abs() * 0.5).extend(full.half.z) };
    let highest = if from.spot.medium.is_water() {
        DEEPEST_DIVE
    } else {
        JumpEnvelope::new(&ground_probe.world.profile, true).rise
    };
    let sill = carry(ground_probe, blade, origin, target, origin.z + highest)?.z;
    let centre = narrows::gap_centre(ground_probe, origin.with_z(sill), full.height(), target, aside)?;
    Some(aside * (centre + (target - origin.xy()).dot(aside))).filter(|step| step.length() > 0.25)
}

/// Moves the box to above `to`, as little higher as will do.
pub fn carry(ground_probe: &GroundProbe, hull: Hull, mut at: Vec3, to: Vec2, highest: f32) -> Option<Vec3> {
    const NOTCH: f32 = 12.0;
    loop {
        let ahead = ground_probe.world.sweep(hull, at, (to - at.xy()).extend(0.0));
        if !ahead.hit() {
            return Some(to.extend(at.z));
        }
        let over_it = ahead.obstacle_top + 0.1;
        let height = if ahead.normal.z > 0.01 { over_it.min(at.z + NOTCH).min(highest) } else { over_it };
        if height > highest
            || height <= at.z
            || ground_probe.world.sweep(hull, at, Vec3::Z * (height - at.z)).hit()
        {
            return None;
        }
        at.z = height;
    }
}

/// Each fall of a player who steps or jumps off one side of a node: where it begins, and its end.
pub fn falls(ground_probe: &GroundProbe, node: &Node, side: usize) -> Vec<(Vec3, Landing)> {
    /// How many cells beyond a border a player is taken to get.
    const STEP_OFF: i32 = 3;
    let hull = ground_probe.crouched;
    let highest = node.spot.position.z + JumpEnvelope::new(&ground_probe.world.profile, false).rise;
    let over = (1..=STEP_OFF).scan(node.spot.position, |at, cells| {
        *at = carry(ground_probe, hull, *at, point_of(node.cell + AXES[side] * cells), highest)?;
        Some(*at)
    });
    over.map(|over| (over, ground_probe.sweep_down(hull, over, DEEPEST_FALL))).collect()
}

pub fn is_survivable(ground_probe: &GroundProbe, landing: &Spot, depth: f32) -> bool {
    let profile = &ground_probe.world.profile;
    let speed = (2.0 * profile.server.gravity * depth.max(0.0)).sqrt();
    profile.fall_damage(speed) < profile.body.health
        || ground_probe.world.is_in_liquid(landing.position + Vec3::Z)
}
