//! Finding all the floor that can be reached from the spawns.
//!
//! [`flood`] spreads over what can be walked. Where it stops, [`ledges`] and [`triggers`] look for
//! [`Leap`]s, and [`ladders`] supplies more. A leap to new floor is proved at once, and the flood
//! goes on from its landing. All other leaps wait until the graph is thinned, and most of them are
//! never needed. When nothing else is left, [`lifts`] and then boxes may lead on.

mod flood;
pub mod ladders;
mod lattice;
mod ledge_queue;
mod ledges;
mod lifts;
mod narrows;
mod probes;
mod triggers;
mod zones;

use arrayvec::ArrayVec;
use flood::Flood;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
pub use lattice::{
    AXES, Lattice, Node, NodeId, Place, SPACING, cell_at, cells_around, point_of, roomiest_first,
};
pub use ledges::{carry, falls, is_survivable};
pub use lifts::Ride;
pub use narrows::squeeze;
use rayon::prelude::*;
use waysmith_physics::World;
use waysmith_sim::{BoxStep, GroundProbe, MapWorld, MoveEffort, Proof, Spot, dynamic_states, prover};
pub use zones::Zones;

use crate::GenerateError;

/// A move that may be possible, from one place to another that walking does not join it to.
#[derive(Clone, Copy)]
pub struct LinkCandidate<End> {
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

impl<End: Sync> LinkCandidate<End> {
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
        steps: &[BoxStep],
        from: &Spot,
        to: &Spot,
        effort: MoveEffort,
    ) -> Option<Proof> {
        match self {
            Self { needs_box: true, .. } => prover::find_climb(world, steps, from, to),
            Self { is_open: true, via: None, .. } => prover::find_unobstructed_move(world, from, to, effort),
            _ => prover::find_move(world, from, to, self.via, effort),
        }
    }

    /// Whether any run-up makes it.
    pub fn is_possible(&self, field: &MapWorld, lattice: &Lattice, from: NodeId, to: &Spot) -> bool {
        let world = field.world();
        let works = |(_, start): &(NodeId, Spot)| {
            self.prove(world, field.box_steps(), start, to, MoveEffort::AllOut).is_some()
        };
        self.run_ups(&GroundProbe::new(world), lattice, from, to).par_iter().any(works)
    }

    /// Where the leap might start, best first, each with the node that it is on or beside.
    pub fn run_ups(
        &self,
        ground_probe: &GroundProbe,
        lattice: &Lattice,
        ledge: NodeId,
        landing: &Spot,
    ) -> ArrayVec<(NodeId, Spot), 3> {
        let is_far = lattice[ledge].spot.flat_distance(landing) > 3.0 * SPACING;
        let mut starts = ArrayVec::new();
        let distances = match (self.needs_box, is_far) {
            (true, _) => [4, 6, 3],
            (false, true) => [3, 5, 0],
            (false, false) => [2, 1, 0],
        };
        for cells in distances {
            let node = lattice.along(ledge, -self.direction, cells);
            let spot = lattice[node].spot;
            let start = if self.aside == Vec2::ZERO {
                Ok(spot)
            } else {
                ground_probe.stride(&spot, spot.position.xy() + self.aside)
            };
            starts.extend(start.ok().map(|start| (node, start)).filter(|start| !starts.contains(start)));
        }
        starts
    }
}

pub struct Survey {
    pub lattice: Lattice,
    pub zones: Zones,
    pub leaps: Vec<LinkCandidate<NodeId>>,
    pub rides: Vec<Ride>,
    /// This node and all later ones can only be reached with a box.
    pub first_beyond_boxes: NodeId,
    /// In a map that leaks, a place outside it at which the survey stopped.
    pub first_outside: Option<Vec3>,
}

impl Survey {
    /// The node that a spot is within a stride of.
    pub fn node_under(&self, ground_probe: &GroundProbe, spot: &Spot) -> Option<NodeId> {
        let (lattice, own) = (&self.lattice, Place::nearest(*spot));
        let mut nodes: Vec<NodeId> =
            cells_around(own.cell, 1).flat_map(|cell| lattice.in_cell(cell)).collect();
        // Beside a door it must not be one in the doorway.
        let needs = dynamic_states::required_at(ground_probe.world, spot);
        nodes.sort_by_key(|node| {
            (*self.zones.needs(*node) != needs, lattice[*node].spot.distance(spot).to_bits())
        });
        let joined = |ground_probe: &GroundProbe| {
            nodes.into_iter().find(|node| ground_probe.joins(spot, &lattice[*node].spot))
        };
        ground_probe.with_support(spot, joined).or_else(|| lattice.find(&own))
    }
}

/// Few leaps end on new floor, and most of those fail, so other threads try the next few meanwhile.
fn first_to_new_floor(field: &MapWorld, lattice: &Lattice, leaps: &[LinkCandidate<Place>]) -> Option<usize> {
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
    field: &MapWorld,
    spawns: impl Iterator<Item = Spot>,
    mut seeds: &[Spot],
) -> Result<Survey, GenerateError> {
    let ground_probe = GroundProbe::new(field.world());
    let mut flood = Flood::new(ground_probe);
    let spawns: Vec<Spot> = spawns.collect();
    // A map that has no shell yet has no inside either.
    flood.keeps_inside =
        field.shapes().map.leak.is_some() && !spawns.iter().any(|spawn| flood.is_outside(spawn));
    for spawn in spawns {
        flood.spread_from(Place::nearest(spawn))?;
    }
    let mut unreached = ladders::leaps(&ground_probe);
    let (mut leaps, mut rides, mut climbs, mut first_beyond_boxes) =
        (Vec::new(), Vec::new(), Vec::new(), None);
    loop {
        let (lattice, mut ledge_queue) = (&flood.lattice, std::mem::take(&mut flood.ledge_queue));
        let mut open = ledge_queue.leaps(&ground_probe, lattice);
        open.extend(unreached.extract_if(.., |leap| lattice.find(&leap.from).is_some()));
        if let Some(tallest) = field.box_steps().last() {
            let ledges = ledge_queue.ledges.par_iter().with_min_len(64);
            climbs.par_extend(ledges.filter_map(|ledge| ledges::climb(&ground_probe, ledge, tallest.height)));
        }
        if open.is_empty() {
            let mut new = lifts::new_rides(field.world(), lattice, field.lifts(), &rides);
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
    let resolved = |leap: &LinkCandidate<Place>| {
        let (from, to) = (lattice.find(&leap.from)?, lattice.find(&leap.to)?);
        let LinkCandidate { direction, aside, via, needs_box, is_open, .. } = *leap;
        (from != to).then_some(LinkCandidate { from, to, direction, aside, via, needs_box, is_open })
    };
    let (zones, leaps) =
        rayon::join(|| Zones::new(field.world(), &lattice), || leaps.iter().filter_map(resolved).collect());
    Ok(Survey {
        leaps,
        zones,
        rides,
        first_outside: flood.first_outside,
        first_beyond_boxes: first_beyond_boxes.unwrap_or(NodeId::new(lattice.nodes.len())),
        lattice,
    })
}
