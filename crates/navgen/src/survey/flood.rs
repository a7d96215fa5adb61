//! Spreading over walkable floor. The map is cut into square tracts. In each round those that the flood has come to
//! are filled in parallel, each into a lattice of its own. They are then added in order, so the result is the same
//! at any thread count, and nodes that are near each other in the map are so in memory.

use std::collections::{BTreeMap, VecDeque};

use glam::{IVec2, Vec3};
use waysmith_sim::{GroundProbe, Medium, Spot};

use super::lattice::{Lattice, NodeId, Place, SPACING};
use super::ledge_queue::{Ledge, LedgeQueue};
use super::narrows::Way;
use super::probes::{Findings, Prober, Stride};
use crate::GenerateError;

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
    ledges: Vec<Ledge>,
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
    pub ledge_queue: LedgeQueue,
}

impl<'a> Flood<'a> {
    pub fn new(ground_probe: GroundProbe<'a>) -> Self {
        let (lattice, ledge_queue) = Default::default();
        Self {
            prober: Prober::new(ground_probe),
            keeps_inside: false,
            first_outside: None,
            lattice,
            ledge_queue,
        }
    }

    pub fn is_outside(&self, spot: &Spot) -> bool {
        let ground_probe = &self.prober.ground_probe;
        ground_probe.world.is_outside(spot.position + Vec3::Z * ground_probe.crouched.height())
    }

    pub fn spread_from(&mut self, seed: Place) -> Result<(), GenerateError> {
        if self.lattice.find(&seed).is_some() {
            return Ok(());
        }
        let (ground_probe, mut ledge_queue) =
            (self.prober.ground_probe, std::mem::take(&mut self.ledge_queue));
        let first = Stride { from: NodeId::new(0), way: Way { corner: None, end: seed }, world: None };
        let mut growths = vec![ledge_queue.beside(&ground_probe, || self.fill(&[&first]))];
        let mut arrivals = Vec::new();
        while !growths.is_empty() {
            let mut ledges = Vec::new();
            arrivals = ledge_queue.beside(&ground_probe, || self.add(growths, &arrivals, &mut ledges));
            ledge_queue.ledges.append(&mut ledges);
            if self.lattice.nodes.len() > MOST_NODES {
                return Err(GenerateError::TooMuchFloor(MOST_NODES * (SPACING * SPACING) as usize));
            }
            let mut tracts = BTreeMap::<_, Vec<&Stride>>::new();
            arrivals.iter().for_each(|it| tracts.entry(tract_of(&it.way.end)).or_default().push(it));
            growths =
                ledge_queue.each_beside(&ground_probe, &Vec::from_iter(tracts.into_values()), |arrivals| {
                    self.fill(arrivals)
                });
        }
        self.ledge_queue = ledge_queue;
        Ok(())
    }

    /// Floods one tract from the ends of some strides.
    fn fill(&self, arrivals: &[&Stride]) -> Growth {
        let (world, tract) = (self.prober.ground_probe.world, tract_of(&arrivals[0].way.end));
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
        Growth { ledges: findings.ledges, ..growth }
    }

    /// `arrivals` are what the growths came from. Returns the strides that lead on to new floor.
    fn add(&mut self, growths: Vec<Growth>, arrivals: &[Stride], ledges: &mut Vec<Ledge>) -> Vec<Stride> {
        let (world, mut exits) = (self.prober.ground_probe.world, Vec::new());
        for growth in growths {
            let moved = self.lattice.append(growth.lattice);
            ledges.extend(growth.ledges.into_iter().map(|ledge| Ledge { node: moved(ledge.node), ..ledge }));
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
