//! Passages that lie between the rows of the lattice: tight doorways, diagonal and winding passages, ledges
//! along walls, and hatches. Thin hulls are swept sideways to measure an opening, and the walk is then
//! shifted to its middle. This is what lets a coarse lattice find gaps that the player only just fits.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_sim::{GroundProbe, Spot, StrideFailure};

use super::lattice::{CellSpot, SPACING, cell_centre};

/// Half the thickness of the hulls that measure an opening.
const HALF_THICKNESS: f32 = 0.5;

/// A walk of one or two straight strides.
pub struct ShortWalk {
    /// Where the first of two strides ends.
    pub corner: Option<Spot>,
    pub end: CellSpot,
}

/// A walk in a direction in which `obstacle` keeps the player from the next cell's centre.
pub fn narrow_step(
    probe: &GroundProbe,
    from: &CellSpot,
    direction: IVec2,
    obstacle: StrideFailure,
) -> Option<ShortWalk> {
    let cell = from.cell + direction;
    let across = direction.perp().as_vec2();
    let walk_at = |offset: f32| sidestep(probe, &from.spot, across, cell_centre(cell) + across * offset);
    match obstacle {
        StrideFailure::Wall => {
            let above_step = from.spot.position + Vec3::Z * probe.step;
            let height = probe.crouched.height() - probe.step;
            opening_offset(probe, above_step, height, cell_centre(cell), across)
                .and_then(walk_at)
                .or_else(|| diagonal_step(probe, &from.spot, direction.as_vec2()))
        }
        // A ledge may run along a wall to either side.
        StrideFailure::Edge => [1.0, -1.0].into_iter().find_map(|sign| {
            let over = cell_centre(cell).extend(from.spot.position.z + probe.step);
            let wall = probe.world.sweep(probe.crouched, over, (across * sign * SPACING).extend(0.0));
            if !wall.hit() || wall.started_solid {
                return None;
            }
            let walk = walk_at(sign * (wall.fraction * SPACING - 0.5).max(0.0))?;
            // The end stands for the floorless cell, even if it is nearer to the cell in the wall.
            Some(ShortWalk { end: CellSpot { cell, ..walk.end }, ..walk })
        }),
    }
}

/// Where to turn when leaving a ledge between two rows, if the straight line to the next cell misses the floor.
pub fn corner_off_ledge(probe: &GroundProbe, from: &CellSpot, direction: IVec2) -> Option<Spot> {
    let (start, target) = (from.spot.position.xy(), cell_centre(from.cell + direction));
    let straight_ahead = Vec2::select(direction.cmpeq(IVec2::ZERO), start, target);
    let has_floor = |fraction: f32| probe.stride(&from.spot, start.lerp(target, fraction)).is_ok();
    if straight_ahead.distance(target) > 1.0 && ![0.25, 0.5, 0.75].into_iter().all(has_floor) {
        probe.stride(&from.spot, straight_ahead).ok()
    } else {
        None
    }
}

/// Steps along `across` into line with `end`, and then walks there.
fn sidestep(probe: &GroundProbe, from: &Spot, across: Vec2, end: Vec2) -> Option<ShortWalk> {
    let step = across * (end - from.position.xy()).dot(across);
    let corner =
        if step.length() > 0.25 { Some(probe.stride(from, from.position.xy() + step).ok()?) } else { None };
    let end = probe.stride(corner.as_ref().unwrap_or(from), end).ok()?;
    Some(ShortWalk { corner, end: CellSpot::nearest(end) })
}

/// The distance along `across` from `target` to the middle of an opening that admits the player, but may
/// fall between two rows. It is measured with a thin hull that is as long as the whole move.
pub fn opening_offset(
    probe: &GroundProbe,
    from: Vec3,
    height: f32,
    target: Vec2,
    across: Vec2,
) -> Option<f32> {
    let ahead = across.perp();
    let radius = probe.crouched.half.x;
    let length = (target - from.xy()).dot(ahead);
    let half = across.abs() * HALF_THICKNESS + ahead.abs() * (radius + length.abs() / 2.0);
    let thin = Hull { half: half.extend(height.max(2.0) / 2.0) };
    let middle = (target - ahead * length / 2.0).extend(from.z + 0.1);
    if !probe.world.fits(thin, middle) {
        return None;
    }
    centre_between_walls(probe, thin, middle, across, radius - HALF_THICKNESS)
}

/// The distance along `axis` to the middle between two walls, if they leave `hull` at least `margin` on each
/// side and not much more. A wider opening always has a row of the lattice in it.
fn centre_between_walls(probe: &GroundProbe, hull: Hull, at: Vec3, axis: Vec2, margin: f32) -> Option<f32> {
    let range = 2.0 * margin + SPACING;
    let wall_distance = |sign: f32| {
        let wall = probe.world.sweep(hull, at, (axis * sign * range).extend(0.0));
        (wall.hit() && !wall.started_solid).then_some(wall.fraction * range)
    };
    let (left, right) = (wall_distance(-1.0)?, wall_distance(1.0)?);
    (0.0..1.25 * SPACING).contains(&(left + right - 2.0 * margin)).then_some((right - left) / 2.0)
}

/// A walk through an opening that is perpendicular or parallel to the nearest diagonal wall.
fn diagonal_step(probe: &GroundProbe, from: &Spot, direction: Vec2) -> Option<ShortWalk> {
    const THIN: Hull = Hull::new(2.0 * HALF_THICKNESS, 2.0);
    let world = probe.world;
    let radius = probe.crouched.half.x;
    let chest = from.position + Vec3::Z * (probe.step + probe.crouched.height()) / 2.0;
    let normal = [direction, direction + direction.perp(), direction - direction.perp()]
        .into_iter()
        .map(|ray| world.sweep(Hull::POINT, chest, (ray * 2.5 * radius).extend(0.0)).normal)
        .find(|normal| normal.z.abs() < 0.1 && normal.xy().abs().min_element() > 0.02)?
        .xy()
        .normalize();

    // The hull is axis-aligned, so it needs a wider opening on a diagonal.
    let margin = (radius - HALF_THICKNESS) * normal.abs().element_sum();
    let mut headings = [normal, -normal, normal.perp(), -normal.perp()]
        .into_iter()
        .filter(|heading| heading.dot(direction) > 0.3);
    headings.find_map(|heading| {
        let across = heading.perp();
        let offset = (0..10)
            .map(|depth| chest + (heading * depth as f32 * radius / 3.0).extend(0.0))
            .take_while(|at| world.fits(THIN, *at))
            .find_map(|at| centre_between_walls(probe, THIN, at, across, margin))?;
        let in_line = from.position.xy() + across * offset;
        [3.0, 1.5]
            .into_iter()
            .find_map(|cells| sidestep(probe, from, across, in_line + heading * cells * SPACING))
    })
}

/// A walk through a winding passage, found by sliding along its wall twice.
pub fn winding_step(probe: &GroundProbe, from: &Spot, direction: IVec2) -> Option<ShortWalk> {
    let mut heading = direction.as_vec2();
    let corner = slide(probe, from, &mut heading)?;
    let end = slide(probe, &corner, &mut heading).filter(|end| end.flat_distance(from) > SPACING)?;
    Some(ShortWalk { corner: Some(corner), end: CellSpot::nearest(end) })
}

/// Moves a short distance, turning `heading` along each wall that it meets.
fn slide(probe: &GroundProbe, from: &Spot, heading: &mut Vec2) -> Option<Spot> {
    const DISTANCE: f32 = 10.0;
    const MAX_WALLS: usize = 3;
    let hull = probe.hull(from);
    let mut at = probe.world.sweep(hull, from.position, Vec3::Z * probe.step).end;
    let mut remaining = DISTANCE;
    for _ in 0..MAX_WALLS {
        let trace = probe.world.sweep(hull, at, (*heading * remaining).extend(0.0));
        let Some(normal) = trace.normal.xy().try_normalize() else {
            return probe.stride(from, trace.end.xy()).ok();
        };
        at = probe.world.sweep(hull, trace.end, (normal * HALF_THICKNESS).extend(0.0)).end;
        *heading = heading.reject_from_normalized(normal).try_normalize()?;
        remaining *= 1.0 - trace.fraction;
    }
    probe.stride(from, at.xy()).ok()
}

/// The middle of a hole below a spot, if the player only just fits through it.
pub fn hatch_centre(probe: &GroundProbe, over: &Spot) -> Option<Vec3> {
    const THIN: Hull = Hull::new(2.0 * HALF_THICKNESS, 0.5);
    let mut at = over.position - Vec3::Z;
    for axis in Vec2::AXES {
        let shift = centre_between_walls(probe, THIN, at, axis, probe.crouched.half.x - HALF_THICKNESS);
        at += (axis * shift.unwrap_or(0.0)).extend(0.0);
    }
    probe.world.fits(probe.crouched, at).then_some(at)
}
