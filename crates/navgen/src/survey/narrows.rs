//! Ways that lie between two rows of the lattice: a tight doorway, or a ledge along a wall.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use waysmith_physics::Hull;

use super::lattice::{Place, SPACING, point_of};
use crate::footing::{Footing, Obstacle, Spot};

pub struct Way {
    /// Where to step aside to first, unless the player is in line already.
    pub corner: Option<Spot>,
    pub end: Spot,
}

/// A way into the next cell that is offset to one side of its point.
pub fn squeeze(footing: &Footing, from: &Place, direction: IVec2, obstacle: Obstacle) -> Option<Way> {
    let (target, aside) = (point_of(from.cell + direction), direction.perp().as_vec2());
    let take = |offset: f32| {
        let end = target + aside * offset;
        let sidestep = aside * (end - from.spot.position.xy()).dot(aside);
        let corner = match sidestep.length() > 0.25 {
            true => Some(footing.stride(&from.spot, from.spot.position.xy() + sidestep).ok()?),
            false => None,
        };
        Some(Way { corner, end: footing.stride(corner.as_ref().unwrap_or(&from.spot), end).ok()? })
    };
    match obstacle {
        Obstacle::Wall => take(gap_centre(footing, footing.crouched, &from.spot, target, aside)?),
        Obstacle::Edge => [1.0, -1.0].into_iter().find_map(|side| {
            let over = target.extend(from.spot.position.z + footing.step);
            let wall = footing.world.sweep(footing.crouched, over, (aside * side * SPACING).extend(0.0));
            (wall.hit() && !wall.started_solid)
                .then(|| take(side * (wall.fraction * SPACING - 0.25).max(0.0)))?
        }),
    }
}

/// How far aside the middle of an opening is, if it admits the hull but no row of the lattice.
///
/// Whatever the offset, the hull covers a thinner box on the row itself. So that box must get
/// through, and pushing it to both sides measures the opening exactly.
fn gap_centre(footing: &Footing, hull: Hull, from: &Spot, target: Vec2, aside: Vec2) -> Option<f32> {
    let ahead = aside.perp();
    let length = (target - from.position.xy()).dot(ahead);
    let half = aside.abs() * (hull.half.x - SPACING / 2.0) + ahead.abs() * (hull.half.x + length.abs() / 2.0);
    let probe = Hull { half: half.extend((hull.height() - footing.step).max(2.0) / 2.0) };
    let middle = (target - ahead * length / 2.0).extend(from.position.z)
        + Vec3::Z * (hull.height() - probe.height() + 0.1);
    if !footing.world.fits(probe, middle) {
        return None;
    }
    let limit = |side: f32| {
        let wall = footing.world.sweep(probe, middle, (aside * side * 1.5 * SPACING).extend(0.0));
        wall.hit().then_some(side * (wall.fraction * 1.5 - 0.5) * SPACING)
    };
    let (left, right) = (limit(-1.0)?, limit(1.0)?);
    let centre = (left + right) / 2.0;
    (left <= right && centre.abs() <= SPACING / 2.0 + 0.01).then_some(centre)
}
