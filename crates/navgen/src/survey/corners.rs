//! Jumps at a slant from the corners of the floor, as from one post to the next. Other scans keep to the lattice's rows
//! and diagonals, and pass such floor by.

use glam::{IVec2, Vec2, Vec3};
use waysmith_map::Bounds;
use waysmith_sim::{GroundProbe, JumpEnvelope, Medium};

use super::candidate::LinkCandidate;
use super::lattice::{AXES, CellSpot, Lattice, NodeId, cell_centre};
use super::ledges::{self, Ledge};

/// Rays lead to each cell on a square of this radius, so that they are a hull's width apart at the end of a jump.
const FAN_CELLS: i32 = 8;

/// The directions in which to look from a spot, if the floor has a corner there that points along `diagonal`, with a
/// drop all round it that players cannot jump up again.
pub fn fan(probe: &GroundProbe, at: &CellSpot, diagonal: IVec2) -> Vec<IVec2> {
    let is_drop = |offset: IVec2| {
        let over = cell_centre(at.cell + offset).extend(at.spot.position.z + 1.0);
        // The hull may still rest on a sliver of the corner in the next cell.
        let beyond = over + (offset * 2).as_vec2().extend(0.0);
        let depth = Vec3::NEG_Z * JumpEnvelope::new(&probe.world.profile, false).rise;
        !probe.world.sweep(probe.crouched, beyond, depth).hit() && probe.world.fits(probe.crouched, beyond)
    };
    let is_corner = at.spot.medium == Medium::Ground
        && diagonal.abs() == IVec2::ONE
        && [diagonal, diagonal.perp(), -diagonal.perp()].into_iter().all(is_drop);
    if !is_corner {
        return Vec::new();
    }
    let slants = (1..FAN_CELLS).flat_map(|side| [IVec2::new(FAN_CELLS, side), IVec2::new(side, FAN_CELLS)]);
    slants.map(|slant| slant * diagonal).collect()
}

/// Whether the floor round a node is too small for a run-up in any direction.
pub fn is_on_post(lattice: &Lattice, node: NodeId) -> bool {
    const RUN_UP_CELLS: usize = 3;
    AXES.into_iter()
        .all(|axis| lattice.along(node, axis, RUN_UP_CELLS) == lattice.along(node, axis, RUN_UP_CELLS + 1))
}

/// The candidates along a ledge's fan, one for each landing.
pub fn candidates(probe: &GroundProbe, ledge: &Ledge) -> Vec<LinkCandidate<CellSpot>> {
    let mut found: Vec<LinkCandidate<CellSpot>> = Vec::new();
    for direction in fan(probe, &ledge.from, ledge.direction) {
        for new in ledges::scan(
            probe,
            ledge.from,
            direction,
            Vec2::ZERO,
            &mut Bounds::around([ledge.from.spot.position]),
        ) {
            if new.via.is_none() && found.iter().all(|old| old.to.spot.distance(&new.to.spot) > 1.0) {
                found.push(new);
            }
        }
    }
    found
}
