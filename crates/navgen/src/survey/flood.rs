//! Spreading over walkable floor. The map is cut into square tracts. In each round those that the flood has come to
//! are filled in parallel, each into a lattice of its own. They are then added in order, so the result is the same
//! at any thread count, and nodes that are near each other in the map are so in memory.

use std::collections::{BTreeMap, VecDeque};

use glam::{IVec2, Vec3};

use super::lattice::{Lattice, NodeId, Place, SPACING};
use super::lookout::{Brink, Lookout};
use super::narrows::Way;
use super::probes::{Findings, Prober, Stride};
use crate::GenerateError;
use crate::footing::{Footing, Medium, Spot};

/// Twice the floor that the engine's whole grid would hold.
const MOST_NODES: usize = 8 << 20;
/// In cells. Smaller tracts have more borders, which are probed from both sides, and larger ones leave threads idle.
const TRACT_SIDE: i32 = 16;

fn tract_of(place: &Place) -> [i32; 2] {
    place.cell.div_euclid(IVec2::splat(TRACT_SIDE)).to_array()
}

/// What one round adds to one tract.
#[derive(Default)]
struct Growth {
    lattice: Lattice,
    brinks: Vec<Brink>,
    /// To other tracts, or to the nodes of earlier rounds.
    exits: Vec<Stride>,
    first_outside: Option<Vec3>,
}

pub struct Flood<'a> {
    prober: Prober<'a>,
    /// The map leaks, and the outside of its walls must not be taken for floor.
    pub keeps_inside: bool,
    /// The first place that was refused for that reason.
    pub first_outside: Option<Vec3>,
    pub lattice: Lattice,
    pub lookout: Lookout,
}

impl<'a> Flood<'a> {
    pub fn new(footing: Footing<'a>) -> Self {
        let (lattice, lookout) = Default::default();
        Self { prober: Prober::new(footing), keeps_inside: false, first_outside: None, lattice, lookout }
    }

    pub fn is_outside(&self, spot: &Spot) -> bool {
        let footing = &self.prober.footing;
        footing.world.is_outside(spot.position + Vec3::Z * footing.crouched.height())
    }

    pub fn spread_from(&mut self, seed: Place) -> Result<(), GenerateError> {
        if self.lattice.find(&seed).is_some() {
            return Ok(());
        }
        let (footing, mut lookout) = (self.prober.footing, std::mem::take(&mut self.lookout));
        let first = Stride { from: NodeId::new(0), way: Way { corner: None, end: seed }, world: None };
        let mut growths = vec![lookout.beside(&footing, || self.fill(&[&first]))];
        let mut arrivals = Vec::new();
        while !growths.is_empty() {
            let mut brinks = Vec::new();
            arrivals = lookout.beside(&footing, || self.add(growths, &arrivals, &mut brinks));
            lookout.brinks.append(&mut brinks);
            if self.lattice.nodes.len() > MOST_NODES {
                return Err(GenerateError::TooMuchFloor(MOST_NODES * (SPACING * SPACING) as usize));
            }
            let mut tracts = BTreeMap::<_, Vec<&Stride>>::new();
            arrivals.iter().for_each(|it| tracts.entry(tract_of(&it.way.end)).or_default().push(it));
            growths = lookout
                .each_beside(&footing, &Vec::from_iter(tracts.into_values()), |arrivals| self.fill(arrivals));
        }
        self.lookout = lookout;
        Ok(())
    }

    /// Floods one tract from the ends of some strides.
    fn fill(&self, arrivals: &[&Stride]) -> Growth {
        let (world, tract) = (self.prober.footing.world, tract_of(&arrivals[0].way.end));
        let (mut growth, mut findings, mut open) = (Growth::default(), Findings::default(), VecDeque::new());
        let reach = |growth: &mut Growth, open: &mut VecDeque<NodeId>, stride: &Stride| {
            let end = stride.way.end;
            stride.end_in(&growth.lattice, world).or_else(|| {
                if self.keeps_inside && self.is_outside(&end.spot) {
                    growth.first_outside.get_or_insert(end.spot.position);
                    return None;
                }
                let node = growth.lattice.insert(end);
                open.extend((end.spot.medium != Medium::Ladder).then_some(node));
                Some(node)
            })
        };
        arrivals.iter().for_each(|stride| _ = reach(&mut growth, &mut open, stride));
        while let Some(node) = open.pop_front() {
            self.prober.probe(node, &growth.lattice[node], &mut findings);
            for stride in findings.strides.drain(..) {
                if tract_of(&stride.way.end) != tract || stride.end_in(&self.lattice, world).is_some() {
                    growth.exits.push(stride);
                } else if let Some(node) = reach(&mut growth, &mut open, &stride) {
                    stride.enter(&mut growth.lattice, world, node);
                }
            }
        }
        Growth { brinks: findings.brinks, ..growth }
    }

    /// `arrivals` are what the growths came from. Returns the strides that lead on to new floor.
    fn add(&mut self, growths: Vec<Growth>, arrivals: &[Stride], brinks: &mut Vec<Brink>) -> Vec<Stride> {
        let (world, mut exits) = (self.prober.footing.world, Vec::new());
        for growth in growths {
            let moved = self.lattice.append(growth.lattice);
            brinks.extend(growth.brinks.into_iter().map(|brink| Brink { node: moved(brink.node), ..brink }));
            exits.extend(growth.exits.into_iter().map(|exit| Stride { from: moved(exit.from), ..exit }));
            self.first_outside = self.first_outside.or(growth.first_outside);
        }
        let mut enter = |stride: &Stride| {
            stride.end_in(&self.lattice, world).map(|node| stride.enter(&mut self.lattice, world, node))
        };
        arrivals.iter().for_each(|stride| _ = enter(stride));
        exits.retain(|stride| enter(stride).is_none());
        exits
    }
}
