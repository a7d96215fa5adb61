//! From a ledge to its link candidates: hull sweeps look beyond the end of the floor for other floor that a
//! drop, a jump or a dive might reach.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_map::Bounds;
use waysmith_sim::prover::RESTING_STEP_REACH;
use waysmith_sim::{
    BoxStep, DEEPEST_FALL, GroundProbe, JumpEnvelope, Medium, Spot, SweptPath, dynamic_states,
};

use super::candidate::LinkCandidate;
use super::falls::{is_survivable, move_over};
use super::lattice::{AXES, CellSpot, NodeId, SPACING, cell_centre, cells_towards};
use super::{narrows, triggers};

/// Deeper water is not explored; a player would hardly get back up on one breath.
const DEEPEST_DIVE: f32 = 640.0;
/// The scan goes as far out as a jump onto floor this far below, even if the floor is deeper.
const SCAN_DEPTH: f32 = 96.0;
/// The longest scan, however far a profile lets the player jump.
const MAX_SCAN_CELLS: i32 = 48;

/// A side of a node on which walking ends, at a drop or at a wall.
#[derive(Clone, Copy)]
pub struct Ledge {
    pub node: NodeId,
    pub from: CellSpot,
    /// Zero for a vertical move: a dive, a hatch, or a trigger overhead.
    pub direction: IVec2,
}

/// Says whether there is floor from which to run at the ledge along an axis.
type HasRunUp<'a> = &'a dyn Fn(&GroundProbe, IVec2) -> bool;

type Candidates = Vec<LinkCandidate<CellSpot>>;

/// The candidates from a ledge, under each state assignment that may make a difference.
pub fn candidates(probe: &GroundProbe, ledge: &Ledge, has_run_up: HasRunUp) -> Candidates {
    let from = ledge.from;
    let mut scanned = Bounds::around([from.spot.position]);
    if !probe.world.has_dynamics() {
        return candidates_in_world(probe, ledge, has_run_up, &mut scanned);
    }
    probe.with_support(&from.spot, |probe| {
        let mut found = candidates_in_world(probe, ledge, has_run_up, &mut scanned);
        for candidate in &mut found {
            candidate.is_open = true;
        }
        let far = Vec2::select(ledge.direction.cmplt(IVec2::ZERO), scanned.min.xy(), scanned.max.xy());
        let overhead = scanned.size().z + JumpEnvelope::of(probe.world, false).rise;
        let (start, end) = (from.spot.position.with_z(scanned.min.z), far.extend(scanned.min.z));
        let swept = SweptPath::of_player(probe.world, start, end, SPACING, overhead);
        for world in dynamic_states::alternatives(probe.world, &swept, &[&from.spot]) {
            let mut more = candidates_in_world(&GroundProbe::new(&world), ledge, has_run_up, &mut scanned);
            more.retain(|new| found.iter().all(|old| old.to.spot.distance(&new.to.spot) > 1.0));
            found.append(&mut more);
        }
        found
    })
}

/// A climb onto a wall that is too high for a jump, but not for a jump from the tallest box that can be there.
pub fn box_climb(probe: &GroundProbe, ledge: &Ledge, steps: &[BoxStep]) -> Option<LinkCandidate<CellSpot>> {
    let Ledge { from, direction, .. } = *ledge;
    if from.spot.medium != Medium::Ground || from.spot.is_low || !is_axis(direction) {
        return None;
    }
    let origin = from.spot.position;
    let near = Bounds::around([origin]).grown(Vec3::splat(RESTING_STEP_REACH));
    let at_hand = steps.iter().filter(|step| step.rests_in.is_none_or(|space| space.touches(&near)));
    let tallest_box = at_hand.map(|step| step.height).reduce(f32::max)?;
    let jump = JumpEnvelope::new(&probe.world.profile, false).rise;
    // The first cell may have only a sliver of the wall's top under it.
    for cells in 1..=2 {
        let centre = cell_centre(from.cell + direction * cells);
        let over = move_over(probe, probe.crouched, origin, centre, origin.z + jump + tallest_box)
            .filter(|over| over.z > origin.z + jump)?;
        if let Some(top) = probe.spot_below(over, over.z - origin.z - jump) {
            let candidate = LinkCandidate::between(from, CellSpot::nearest(top));
            return Some(LinkCandidate { direction, needs_box: true, ..candidate });
        }
    }
    None
}

fn is_axis(direction: IVec2) -> bool {
    direction.abs().element_sum() == 1
}

/// The candidates in the probe's world alone. `scanned` grows to hold every position that was looked at.
fn candidates_in_world(
    probe: &GroundProbe,
    ledge: &Ledge,
    has_run_up: HasRunUp,
    scanned: &mut Bounds,
) -> Candidates {
    let Ledge { from, direction, .. } = *ledge;
    if direction == IVec2::ZERO {
        return vertical_moves(probe, from, has_run_up);
    }
    let mut found = scan(probe, from, direction, Vec2::ZERO, scanned);
    if found.is_empty()
        && let Some(offset) = window_offset(probe, from, direction)
    {
        found = scan(probe, from, direction, offset, scanned);
    }
    found.extend(crawl(probe, from, direction));
    // A hatch may lie between the rows, so that the hull rests on a sliver of its rim in each.
    let next =
        Spot { position: cell_centre(from.cell + direction).extend(from.spot.position.z), ..from.spot };
    let rim = probe.sweep_down(probe.crouched, next.position, probe.step);
    let next = Spot { position: rim.position, ..next };
    if rim.is_supported && !probe.has_floor_under_centre(&next) {
        found.extend(through_hatch(probe, from, has_run_up, &next));
    }
    found
}

/// A straight crawl through an opening that is too low to crouch in.
fn crawl(probe: &GroundProbe, from: CellSpot, direction: IVec2) -> Option<LinkCandidate<CellSpot>> {
    let prone = probe.prone().filter(|_| is_axis(direction) && from.spot.medium == Medium::Ground)?;
    let mut at = match prone.stride(&from.spot, cell_centre(from.cell + direction)) {
        Ok(spot) => spot,
        Err(obstacle) => narrows::narrow_step(&prone, &from, direction, obstacle)?.end.spot,
    };
    let offset = (at.position - from.spot.position).xy() * direction.perp().abs().as_vec2();
    for cells in 0..MAX_SCAN_CELLS {
        if probe.world.fits(probe.crouched, at.position) {
            let candidate = LinkCandidate::between(from, CellSpot::nearest(at));
            return (cells > 0).then_some(LinkCandidate { direction, offset, ..candidate });
        }
        at = prone.stride(&at, at.position.xy() + direction.as_vec2() * SPACING).ok()?;
    }
    None
}

fn vertical_moves(probe: &GroundProbe, from: CellSpot, has_run_up: HasRunUp) -> Candidates {
    let start = probe.flooded(from.spot);
    if start.medium.is_water() {
        let end = dive_end(probe, &start);
        return Vec::from_iter(end.map(|spot| LinkCandidate::between(from, CellSpot { spot, ..from })));
    }
    let overhead = Vec3::Z * JumpEnvelope::of(probe.world, false).rise;
    if probe.is_displaced_by(&probe.world.effects(probe.standing, from.spot.position, overhead)) {
        triggers::candidates(probe, from, IVec2::ZERO, from.spot.position + overhead)
    } else {
        through_hatch(probe, from, has_run_up, &from.spot)
    }
}

/// The drop through a tight hole below the spot `over`, or the rides through a trigger in that hole.
fn through_hatch(probe: &GroundProbe, from: CellSpot, has_run_up: HasRunUp, over: &Spot) -> Candidates {
    let Some(hatch) = narrows::hatch_centre(probe, over) else { return Vec::new() };
    let bottom = probe.sweep_down(probe.crouched, hatch, DEEPEST_FALL);
    if probe.is_displaced_by(&probe.world.effects(probe.crouched, hatch, bottom.position - hatch)) {
        return triggers::candidates(probe, from, IVec2::ZERO, hatch);
    }
    if let Some(spot) = probe.spot(bottom)
        && is_survivable(probe, &spot, hatch.z - spot.position.z)
        && let Some(direction) = AXES.into_iter().find(|axis| has_run_up(probe, *axis))
    {
        let offset = (hatch - from.spot.position).xy() * direction.perp().abs().as_vec2();
        vec![LinkCandidate { direction, offset, ..LinkCandidate::between(from, CellSpot::nearest(spot)) }]
    } else {
        Vec::new()
    }
}

/// The bottom below a floating player, or the surface above a submerged one.
fn dive_end(probe: &GroundProbe, from: &Spot) -> Option<Spot> {
    let start = if from.medium == Medium::Afloat {
        from.position - Vec3::Z
    } else {
        probe.world.sweep(probe.hull(from), from.position, Vec3::Z * DEEPEST_DIVE).end
    };
    probe.spot_below(start, DEEPEST_DIVE).filter(|spot| spot.medium != from.medium)
}

/// Moves a crouched hull straight out from the ledge, cell by cell and over whatever a jump could clear.
/// Each new surface that passes beneath it gives a candidate.
pub(super) fn scan(
    probe: &GroundProbe,
    from: CellSpot,
    direction: IVec2,
    offset: Vec2,
    scanned: &mut Bounds,
) -> Candidates {
    let envelope = JumpEnvelope::of(probe.world, true);
    let origin = from.spot.position + offset.extend(0.0);
    // A player who leaves a narrow passage between two rows stays in line with it.
    let off_row = (origin.xy() - cell_centre(from.cell)) * (IVec2::ONE - direction.signum().abs()).as_vec2();
    let (max_rise, max_distance) = match from.spot.medium {
        Medium::Submerged => (DEEPEST_DIVE, 3.0 * SPACING),
        Medium::Afloat => (probe.floating_depth() + envelope.rise, 3.0 * SPACING),
        Medium::Ground | Medium::Ladder => (envelope.rise, envelope.reach(-SCAN_DEPTH) + SPACING),
    };
    let heading = cells_towards(direction, 1);
    let mut found = Vec::new();
    let mut at = origin;
    let mut last_rise: Option<f32> = None;
    let mut has_met_trigger = false;
    for cells in 1..=MAX_SCAN_CELLS {
        let point = cell_centre(from.cell + cells_towards(direction, cells)) + off_row;
        let distance = point.distance(origin.xy());
        if distance > max_distance {
            break;
        }
        let Some(next) = move_over(probe, probe.crouched, at, point, origin.z + max_rise) else { break };
        at = next;

        let landing = probe.sweep_down(probe.crouched, at, DEEPEST_FALL);
        *scanned = scanned.union(Bounds::around([at, landing.position]));
        let effects = probe.world.effects(probe.standing, at, landing.position - at);
        let floor = if probe.is_displaced_at(landing.position, &effects) {
            if !has_met_trigger {
                has_met_trigger = true;
                found.extend(triggers::candidates(probe, from, heading, at));
            }
            None
        } else {
            probe.spot(landing).filter(|_| !effects.is_lethal())
        };
        let Some(floor) = floor else {
            last_rise = None;
            continue;
        };

        let rise = landing.position.z - origin.z;
        let is_new_surface = last_rise.is_none_or(|last| (rise - last).abs() > probe.step);
        let is_in_reach = from.spot.medium != Medium::Ground || distance <= envelope.reach(rise) + SPACING;
        if is_new_surface && is_in_reach && is_survivable(probe, &floor, -rise) {
            let candidate = LinkCandidate::between(from, CellSpot::nearest(floor));
            found.push(LinkCandidate { direction: heading, offset, ..candidate });
        }
        // Whatever lies beyond floor that is this high is scanned from there.
        if rise > -probe.step {
            break;
        }
        last_rise = Some(rise);
    }
    found
}

/// The sideways offset that lines the player up with a narrow opening above the floor.
fn window_offset(probe: &GroundProbe, from: CellSpot, direction: IVec2) -> Option<Vec2> {
    if !is_axis(direction) {
        return None;
    }
    let (origin, target) = (from.spot.position, cell_centre(from.cell + direction));
    let across = direction.perp().as_vec2();
    let hull = probe.crouched;
    let thin =
        Hull { half: (direction.abs().as_vec2() * hull.half.x + across.abs() * 0.5).extend(hull.half.z) };
    let max_rise =
        if from.spot.medium.is_water() { DEEPEST_DIVE } else { JumpEnvelope::of(probe.world, true).rise };
    let sill = move_over(probe, thin, origin, target, origin.z + max_rise)?.z;
    let centre = narrows::opening_offset(probe, origin.with_z(sill), hull.height(), target, across)?;
    let offset = across * (centre + (target - origin.xy()).dot(across));
    (offset.length() > 0.25).then_some(offset)
}
