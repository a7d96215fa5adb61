//! Finding all the floor that can be reached from the spawns.
//!
//! [`flood`] spreads over what can be walked. Where it stops, [`brinks`] and [`rides`] look for
//! [`Leap`]s, and [`ladders`] supplies more. A leap to new floor is proved at once, and the flood
//! goes on from its landing. All other leaps wait until the graph is thinned, and most of them are
//! never needed. When nothing else is left, [`lifts`] and then boxes may lead on.

mod brinks;
mod flood;
pub mod ladders;
mod lattice;
mod lifts;
mod lookout;
mod narrows;
mod probes;
mod rides;
mod zones;

use arrayvec::ArrayVec;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use waysmith_physics::World;

pub use brinks::{carry, falls, is_survivable};
pub use lattice::{
    AXES, Lattice, Node, NodeId, Place, SPACING, cell_at, cells_around, point_of, roomiest_first,
};
pub use lifts::Ride;
pub use narrows::squeeze;
pub use zones::Zones;

use crate::footing::{Footing, Spot};
use crate::playfield::Step;
use crate::proof::{self, Effort, Proof};
use crate::{GenerateError, Playfield, conditions};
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
    /// It is a climb over a box.
    pub needs_box: bool,
    /// The way was seen to be free with no gate changed for it.
    pub is_open: bool,
}

impl<End: Sync> Leap<End> {
    fn between(from: End, to: End) -> Self {
        Self {
            from,
            to,
            direction: IVec2::ZERO,
            aside: Vec2::ZERO,
            via: None,
            needs_box: false,
            is_open: false,
        }
    }

    /// Plays it between two spots near its ends.
    pub fn prove(
        &self,
        world: &World,
        steps: &[Step],
        from: &Spot,
        to: &Spot,
        effort: Effort,
    ) -> Option<Proof> {
        match self {
            Self { needs_box: true, .. } => proof::climbs::prove(world, steps, from, to),
            Self { is_open: true, via: None, .. } => proof::open_leap(world, from, to, effort),
            _ => proof::leap(world, from, to, self.via, effort),
        }
    }

    /// Whether any run-up makes it.
    pub fn is_possible(&self, field: &Playfield, lattice: &Lattice, from: NodeId, to: &Spot) -> bool {
        let world = &field.world;
        let works = |(_, start): &(NodeId, Spot)| {
            self.prove(world, &field.steps, start, to, Effort::AllOut).is_some()
        };
        self.run_ups(&Footing::new(world), lattice, from, to).par_iter().any(works)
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
        let distances = match (self.needs_box, is_far) {
            (true, _) => [4, 6, 3],
            (false, true) => [3, 5, 0],
            (false, false) => [2, 1, 0],
        };
        for cells in distances {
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
    pub zones: Zones,
    pub leaps: Vec<Leap<NodeId>>,
    pub rides: Vec<Ride>,
    /// This node and all later ones can only be reached with a box.
    pub first_beyond_boxes: NodeId,
    /// In a map that leaks, a place outside it at which the survey stopped.
    pub first_outside: Option<Vec3>,
}

impl Survey {
    /// The node that a spot is within a stride of.
    pub fn node_under(&self, footing: &Footing, spot: &Spot) -> Option<NodeId> {
        let (lattice, own) = (&self.lattice, Place::nearest(*spot));
        let mut nodes: Vec<NodeId> =
            cells_around(own.cell, 1).flat_map(|cell| lattice.in_cell(cell)).collect();
        // Beside a door it must not be one in the doorway.
        let needs = conditions::needs_of(footing.world, spot);
        nodes.sort_by_key(|node| {
            (*self.zones.needs(*node) != needs, lattice[*node].spot.distance(spot).to_bits())
        });
        let joined =
            |footing: &Footing| nodes.into_iter().find(|node| footing.joins(spot, &lattice[*node].spot));
        footing.at_home(spot, joined).or_else(|| lattice.find(&own))
    }
}

/// Few leaps end on new floor, and most of those fail, so other threads try the next few meanwhile.
fn first_to_new_floor(field: &Playfield, lattice: &Lattice, leaps: &[Leap<Place>]) -> Option<usize> {
    let works = |(index, from): &(usize, NodeId)| {
        leaps[*index].is_possible(field, lattice, *from, &leaps[*index].to.spot)
    };
    let new = leaps.iter().enumerate().filter(|(_, leap)| lattice.find(&leap.to).is_none());
    let mut new = new.filter_map(|(index, leap)| Some((index, lattice.find(&leap.from)?)));
    let counts = std::iter::successors(Some(1), |count| Some((2 * count).min(64)));
    let batches =
        counts.map(|count| Vec::from_iter(new.by_ref().take(count))).take_while(|batch| !batch.is_empty());
    batches.filter_map(|batch| batch.into_par_iter().find_first(works)).map(|(index, _)| index).next()
}

/// The `seeds` come last, so that they change nothing in what the spawns reach.
pub fn survey(
    field: &Playfield,
    spawns: impl Iterator<Item = Spot>,
    mut seeds: &[Spot],
) -> Result<Survey, GenerateError> {
    let footing = Footing::new(&field.world);
    let mut flood = Flood::new(footing);
    let spawns: Vec<Spot> = spawns.collect();
    // A map that has no shell yet has no inside either.
    flood.keeps_inside =
        field.shapes.map.leak.is_some() && !spawns.iter().any(|spawn| flood.is_outside(spawn));
    for spawn in spawns {
        flood.spread_from(Place::nearest(spawn))?;
    }
    let mut unreached = ladders::leaps(&footing);
    let (mut leaps, mut rides, mut climbs, mut first_beyond_boxes) =
        (Vec::new(), Vec::new(), Vec::new(), None);
    loop {
        let (lattice, mut lookout) = (&flood.lattice, std::mem::take(&mut flood.lookout));
        let mut open = lookout.leaps(&footing, lattice);
        open.extend(unreached.extract_if(.., |leap| lattice.find(&leap.from).is_some()));
        if let Some(tallest) = field.steps.last() {
            let brinks = lookout.brinks.par_iter().with_min_len(64);
            climbs.par_extend(brinks.filter_map(|brink| brinks::climb(&footing, brink, tallest.height)));
        }
        if open.is_empty() {
            let mut new = lifts::new_rides(&field.world, lattice, &field.gates.lifts, &rides);
            if !new.is_empty() {
                new.iter().try_for_each(|ride| flood.spread_from(Place::nearest(ride.ends[1])))?;
                rides.append(&mut new);
                continue;
            }
            first_beyond_boxes.get_or_insert(NodeId::new(lattice.nodes.len()));
            open = std::mem::take(&mut climbs);
        }
        if open.is_empty() {
            let Some(seed) = seeds.split_off_first() else { break };
            flood.spread_from(Place::nearest(*seed))?;
        }
        let mut rest = &open[..];
        while let Some(index) = first_to_new_floor(field, &flood.lattice, rest) {
            flood.spread_from(rest[index].to)?;
            rest = &rest[index + 1..];
        }
        leaps.append(&mut open);
    }
    let lattice = flood.lattice;
    let resolved = |leap: &Leap<Place>| {
        let (from, to) = (lattice.find(&leap.from)?, lattice.find(&leap.to)?);
        let Leap { direction, aside, via, needs_box, is_open, .. } = *leap;
        (from != to).then_some(Leap { from, to, direction, aside, via, needs_box, is_open })
    };
    let (zones, leaps) =
        rayon::join(|| Zones::new(&field.world, &lattice), || leaps.iter().filter_map(resolved).collect());
    Ok(Survey {
        leaps,
        zones,
        rides,
        first_outside: flood.first_outside,
        first_beyond_boxes: first_beyond_boxes.unwrap_or(NodeId::new(lattice.nodes.len())),
        lattice,
    })
}
