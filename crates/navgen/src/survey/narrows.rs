//! Ways that lie between the rows of the lattice: tight doorways, slanting and winding passages, ledges along
//! walls, and hatches.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use waysmith_game::Hull;
use waysmith_sim::{GroundProbe, Obstacle, Spot};

use super::lattice::{Place, SPACING, point_of};

/// Half the thickness of the probes that measure an opening.
const THIN: f32 = 0.5;

pub struct Way {
    /// Where to step aside to first, unless the player is in line already.
    pub corner: Option<Spot>,
    pub end: Place,
}

/// A way on from a place, when the next cell's own point cannot be walked to.
pub fn squeeze(
    ground_probe: &GroundProbe,
    from: &Place,
    direction: IVec2,
    obstacle: Obstacle,
) -> Option<Way> {
    let (cell, aside) = (from.cell + direction, direction.perp().as_vec2());
    let take = |offset: f32| sidestep(ground_probe, &from.spot, aside, point_of(cell) + aside * offset);
    match obstacle {
        Obstacle::Wall => {
            let knee_high = from.spot.position + Vec3::Z * ground_probe.step;
            let square = gap_centre(
                ground_probe,
                knee_high,
                ground_probe.crouched.height() - ground_probe.step,
                point_of(cell),
                aside,
            );
            square.and_then(take).or_else(|| slanting(ground_probe, &from.spot, direction.as_vec2()))
        }
        Obstacle::Edge => [1.0, -1.0].into_iter().find_map(|side| {
            let over = point_of(cell).extend(from.spot.position.z + ground_probe.step);
            let wall =
                ground_probe.world.sweep(ground_probe.crouched, over, (aside * side * SPACING).extend(0.0));
            let way = (wall.hit() && !wall.started_solid)
                .then(|| take(side * (wall.fraction * SPACING - 0.5).max(0.0)))??;
            // The row in the wall has no node of its own to be mistaken for, and this one has no floor.
            Some(Way { end: Place { cell, ..way.end }, ..way })
        }),
    }
}

/// Where to turn when leaving a ledge between two rows, if the straight line would miss the floor.
pub fn way_off_ledge(ground_probe: &GroundProbe, from: &Place, direction: IVec2) -> Option<Spot> {
    let (start, target) = (from.spot.position.xy(), point_of(from.cell + direction));
    let in_line = Vec2::select(direction.cmpeq(IVec2::ZERO), start, target);
    let has_floor = |share: f32| ground_probe.stride(&from.spot, start.lerp(target, share)).is_ok();
    (in_line.distance(target) > 1.0 && ![0.25, 0.5, 0.75].into_iter().all(has_floor))
        .then(|| ground_probe.stride(&from.spot, in_line).ok())?
}

/// Steps along `aside` into line with `end`, and then walks there.
fn sidestep(ground_probe: &GroundProbe, from: &Spot, aside: Vec2, end: Vec2) -> Option<Way> {
    let step = aside * (end - from.position.xy()).dot(aside);
    let corner = match step.length() > 0.25 {
        true => Some(ground_probe.stride(from, from.position.xy() + step).ok()?),
        false => None,
    };
    let end = ground_probe.stride(corner.as_ref().unwrap_or(from), end).ok()?;
    Some(Way { corner, end: Place::nearest(end) })
}

/// How far aside of `target` the middle of an opening is, if it admits the player but may fall
/// between two rows. A blade as long as the whole move is pushed to both sides to measure it.
pub fn gap_centre(
    ground_probe: &GroundProbe,
    from: Vec3,
    height: f32,
    target: Vec2,
    aside: Vec2,
) -> Option<f32> {
    let (ahead, radius) = (aside.perp(), ground_probe.crouched.half.x);
    let length = (target - from.xy()).dot(ahead);
    let half = aside.abs() * THIN + ahead.abs() * (radius + length.abs() / 2.0);
    let blade = Hull { half: half.extend(height.max(2.0) / 2.0) };
    let middle = (target - ahead * length / 2.0).extend(from.z + 0.1);
    ground_probe
        .world
        .fits(blade, middle)
        .then(|| centre_between_walls(ground_probe, blade, middle, aside, radius - THIN))?
}

/// How far along `axis` the middle between two walls is, if they leave a probe at least `need` on
/// both sides and not much more.
fn centre_between_walls(
    ground_probe: &GroundProbe,
    probe: Hull,
    at: Vec3,
    axis: Vec2,
    need: f32,
) -> Option<f32> {
    let range = 2.0 * need + SPACING;
    let room = |side: f32| {
        let wall = ground_probe.world.sweep(probe, at, (axis * side * range).extend(0.0));
        (wall.hit() && !wall.started_solid).then_some(wall.fraction * range)
    };
    let (left, right) = (room(-1.0)?, room(1.0)?);
    (0.0..1.25 * SPACING).contains(&(left + right - 2.0 * need)).then_some((right - left) / 2.0)
}

/// A way through an opening that is square to the nearest slanting wall, or along it.
fn slanting(ground_probe: &GroundProbe, from: &Spot, direction: Vec2) -> Option<Way> {
    const PROBE: Hull = Hull::new(2.0 * THIN, 2.0);
    let (world, radius) = (ground_probe.world, ground_probe.crouched.half.x);
    let chest = from.position + Vec3::Z * (ground_probe.step + ground_probe.crouched.height()) / 2.0;
    let feelers = [direction, direction + direction.perp(), direction - direction.perp()].into_iter();
    let mut normals =
        feelers.map(|way| world.sweep(Hull::POINT, chest, (way * 2.5 * radius).extend(0.0)).normal);
    let normal = normals
        .find(|normal| normal.z.abs() < 0.1 && normal.xy().abs().min_element() > 0.02)?
        .xy()
        .normalize();

    let need = (radius - THIN) * normal.abs().element_sum();
    let mut aheads = [normal, -normal, normal.perp(), -normal.perp()]
        .into_iter()
        .filter(|ahead| ahead.dot(direction) > 0.3);
    aheads.find_map(|ahead| {
        let depths = (0..10).map(|depth| chest + (ahead * depth as f32 * radius / 3.0).extend(0.0));
        let mut open = depths.take_while(|at| world.fits(PROBE, *at));
        let centre = open.find_map(|at| centre_between_walls(ground_probe, PROBE, at, ahead.perp(), need))?;
        let in_line = from.position.xy() + ahead.perp() * centre;
        [3.0, 1.5]
            .into_iter()
            .find_map(|cells| sidestep(ground_probe, from, ahead.perp(), in_line + ahead * cells * SPACING))
    })
}

/// A way on through a passage that winds, found by sliding along its wall for two short legs.
pub fn winding(ground_probe: &GroundProbe, from: &Spot, direction: IVec2) -> Option<Way> {
    const LEG: f32 = 10.0;
    let mut heading = direction.as_vec2();
    let mut leg = |from: &Spot| {
        let hull = ground_probe.hull(from);
        let mut at = ground_probe.world.sweep(hull, from.position, Vec3::Z * ground_probe.step).end;
        let mut left = LEG;
        for _ in 0..3 {
            let slide = ground_probe.world.sweep(hull, at, (heading * left).extend(0.0));
            let Some(away) = slide.normal.xy().try_normalize() else {
                return ground_probe.stride(from, slide.end.xy()).ok();
            };
            at = ground_probe.world.sweep(hull, slide.end, (away * THIN).extend(0.0)).end;
            heading = heading.reject_from_normalized(away).try_normalize()?;
            left *= 1.0 - slide.fraction;
        }
        ground_probe.stride(from, at.xy()).ok()
    };
    let corner = leg(from)?;
    let end = leg(&corner).filter(|end| end.flat_distance(from) > SPACING)?;
    Some(Way { corner: Some(corner), end: Place::nearest(end) })
}

/// The middle of a hole below a spot, if the player only just fits through it.
pub fn hatch(ground_probe: &GroundProbe, over: &Spot) -> Option<Vec3> {
    const PROBE: Hull = Hull::new(2.0 * THIN, 0.5);
    let mut at = over.position - Vec3::Z;
    for axis in Vec2::AXES {
        let shift = centre_between_walls(ground_probe, PROBE, at, axis, ground_probe.crouched.half.x - THIN);
        at += (axis * shift.unwrap_or(0.0)).extend(0.0);
    }
    ground_probe.world.fits(ground_probe.crouched, at).then_some(at)
}
