//! Finding all the floor that can be reached from the spawns.
//!
//! [`flood`] spreads over what can be walked. Where it stops, [`brinks`] and [`rides`] look for
//! [`Leap`]s, and [`ladders`] supplies more. A leap to new floor is proved at once, and the flood
//! goes on from its landing. All other leaps wait until the graph is thinned, and most of them are
//! never needed.

mod brinks;
mod flood;
mod ladders;
mod lattice;
mod narrows;
mod rides;

use arrayvec::ArrayVec;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use waysmith_physics::World;

pub use lattice::{AXES, Lattice, Node, NodeId, Place, SPACING, cell_at, cells_around};

use crate::GenerateError;
use crate::footing::{Footing, Spot};
use crate::proof::{self, Effort};
use flood::Flood;

/// A move that may be possible, from one place to another that walking does not join it to.
#[derive(Clone, Copy)]
pub struct Leap<End> {
    pub from: End,
    pub to: End,
    /// The way the player faces, in cells; zero if there is no run-up to take.
    pub direction: IVec2,
    /// How far off the lattice's row the run-up must be, to line up with a narrow opening.
    pub aside: Vec2,
    /// The trigger that makes the move.
    pub via: Option<Vec3>,
}

impl<End> Leap<End> {
    fn between(from: End, to: End) -> Self {
        Self { from, to, direction: IVec2::ZERO, aside: Vec2::ZERO, via: None }
    }

    /// Where the leap might start, best first, each with the node that it is on or beside.
    pub fn run_ups(
        &self,
        footing: &Footing,
        lattice: &Lattice,
        brink: NodeId,
        landing: &Spot,
    ) -> ArrayVec<(NodeId, Spot), 3> {
        let is_far = lattice[brink].spot.flat_distance(landing) > 3.0 * SPACING;
        let mut starts = ArrayVec::new();
        for cells in if is_far { [3, 5, 0] } else { [2, 1, 0] } {
            let node = lattice.along(brink, -self.direction, cells);
            let spot = lattice[node].spot;
            let start = if self.aside == Vec2::ZERO {
                Ok(spot)
            } else {
                footing.stride(&spot, spot.position.xy() + self.aside)
            };
            starts.extend(start.ok().map(|start| (node, start)).filter(|start| !starts.contains(start)));
        }
        starts
    }
}

pub struct Survey {
    pub lattice: Lattice,
    pub leaps: Vec<Leap<NodeId>>,
}

pub fn survey(world: &World, spawns: impl Iterator<Item = Spot>) -> Result<Survey, GenerateError> {
    let footing = Footing::new(world);
    let mut flood = Flood::new(footing);
    for spawn in spawns {
        flood.spread_from(Place::nearest(spawn))?;
    }
    let mut unreached = ladders::leaps(&footing);
    let mut leaps = Vec::new();
    loop {
        let brinks = std::mem::take(&mut flood.brinks);
        let lattice = &flood.lattice;
        let mut open: Vec<Leap<Place>> = brinks
            .par_iter()
            .with_min_len(64)
            .flat_map_iter(|brink| brinks::leaps(&footing, lattice, brink))
            .collect();
        open.extend(unreached.extract_if(.., |leap| lattice.find(&leap.from).is_some()));
        if open.is_empty() {
            break;
        }
        for leap in &open {
            let Some(from) = flood.lattice.find(&leap.from) else { continue };
            if flood.lattice.find(&leap.to).is_none() && is_possible(&footing, &flood.lattice, from, leap) {
                flood.spread_from(leap.to)?;
            }
        }
        leaps.append(&mut open);
    }
    let lattice = flood.lattice;
    let resolved = |leap: &Leap<Place>| {
        let (from, to) = (lattice.find(&leap.from)?, lattice.find(&leap.to)?);
        (from != to).then_some(Leap { from, to, direction: leap.direction, aside: leap.aside, via: leap.via })
    };
    Ok(Survey { leaps: leaps.iter().filter_map(resolved).collect(), lattice })
}

fn is_possible(footing: &Footing, lattice: &Lattice, from: NodeId, leap: &Leap<Place>) -> bool {
    let works = |(_, start): (NodeId, Spot)| {
        proof::leap(footing.world, &start, &leap.to.spot, leap.via, Effort::AllOut).is_some()
    };
    leap.run_ups(footing, lattice, from, &leap.to.spot).into_iter().any(works)
}
