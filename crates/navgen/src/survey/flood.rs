//! A tiled, parallel, breadth-first flood fill of the floor that can be walked to from one spot.
//!
//! In each round, the tiles that the flood has reached are filled in parallel, each into a lattice of its
//! own. Those are then appended in tile order. So the result is the same at any thread count, and nodes that
//! are near each other in the map are also near in memory.

use std::collections::{BTreeMap, VecDeque};

use glam::{IVec2, Vec3};
use waysmith_sim::{GroundProbe, Medium, Spot};

use super::expand::{EdgeEnd, Expansion, NodeExpander, PendingEdge};
use super::lattice::{CellSpot, Lattice, NodeId, SPACING};
use super::ledge_queue::LedgeQueue;
use super::ledges::Ledge;
use crate::error::GenerateError;

/// Twice the floor that the engine's whole grid would hold.
const MAX_NODES: usize = 8 << 20;
/// In cells. Smaller tiles have more borders, which are probed from both sides; larger ones leave threads idle.
const TILE_SIDE: i32 = 16;

fn tile_of(end: &EdgeEnd) -> [i32; 2] {
    end.at.cell.div_euclid(IVec2::splat(TILE_SIDE)).to_array()
}

/// What one round adds to one tile. Node ids refer to the tile's own lattice.
#[derive(Default)]
struct TileFill {
    lattice: Lattice,
    ledges: Vec<Ledge>,
    /// The edges that lead to other tiles, or to nodes of earlier rounds.
    exits: Vec<PendingEdge>,
    first_outside: Option<Vec3>,
}

pub struct Flood<'a> {
    expander: NodeExpander<'a>,
    /// Set for a map that leaks, so that the outside of its walls is not taken for floor.
    pub keeps_inside: bool,
    /// The first position that was refused for being outside.
    pub first_outside: Option<Vec3>,
    pub lattice: Lattice,
    pub ledge_queue: LedgeQueue,
}

impl<'a> Flood<'a> {
    pub fn new(probe: GroundProbe<'a>) -> Self {
        Self {
            expander: NodeExpander::new(probe),
            keeps_inside: false,
            first_outside: None,
            lattice: Lattice::default(),
            ledge_queue: LedgeQueue::default(),
        }
    }

    /// Whether a spot is on the outside of the map's walls, which only a leak leads to. Floor under terrain
    /// is inside them, and is left to `sparsify::prune`.
    pub fn is_outside_shell(&self, spot: &Spot) -> bool {
        let probe = &self.expander.probe;
        probe.world.is_outside(spot.position + Vec3::Z * probe.crouched.height())
    }

    /// Adds all the floor that can be walked to from `seed`, and queues the ledges around it.
    pub fn spread_from(&mut self, seed: CellSpot) -> Result<(), GenerateError> {
        if self.lattice.find(&seed).is_some() {
            return Ok(());
        }
        let probe = self.expander.probe;
        let mut queue = std::mem::take(&mut self.ledge_queue);
        let seed = EdgeEnd { at: seed, world: None };
        let mut fills = vec![queue.work_during(&probe, || self.fill_tile(&[&seed]))];
        let mut frontier = Vec::new();
        while !fills.is_empty() {
            let mut ledges = Vec::new();
            frontier = queue.work_during(&probe, || self.merge(fills, &frontier, &mut ledges));
            queue.ledges.append(&mut ledges);
            if self.lattice.nodes.len() > MAX_NODES {
                return Err(GenerateError::TooMuchFloor(MAX_NODES * (SPACING * SPACING) as usize));
            }
            let mut seeds_by_tile = BTreeMap::<_, Vec<&EdgeEnd>>::new();
            for edge in &frontier {
                seeds_by_tile.entry(tile_of(&edge.end)).or_default().push(&edge.end);
            }
            let tiles = Vec::from_iter(seeds_by_tile.into_values());
            fills = queue.work_during_each(&probe, &tiles, |seeds| self.fill_tile(seeds));
        }
        self.ledge_queue = queue;
        Ok(())
    }

    /// Floods the one tile that all the seeds are in.
    fn fill_tile(&self, seeds: &[&EdgeEnd]) -> TileFill {
        let world = self.expander.probe.world;
        let tile = tile_of(seeds[0]);
        let mut fill = TileFill::default();
        let mut expansion = Expansion::default();
        let mut open = VecDeque::new();
        for seed in seeds {
            self.find_or_insert(&mut fill, &mut open, seed);
        }
        while let Some(node) = open.pop_front() {
            self.expander.expand(node, &fill.lattice[node], &mut expansion);
            for edge in expansion.edges.drain(..) {
                if tile_of(&edge.end) != tile || edge.end.node_in(&self.lattice, world).is_some() {
                    fill.exits.push(edge);
                } else if let Some(target) = self.find_or_insert(&mut fill, &mut open, &edge.end) {
                    edge.add_to(&mut fill.lattice, world, target);
                }
            }
        }
        TileFill { ledges: expansion.ledges, ..fill }
    }

    /// The tile's node for the end of an edge. A new node is queued in `open`, unless it is on a ladder.
    fn find_or_insert(
        &self,
        fill: &mut TileFill,
        open: &mut VecDeque<NodeId>,
        end: &EdgeEnd,
    ) -> Option<NodeId> {
        if let Some(known) = end.node_in(&fill.lattice, self.expander.probe.world) {
            return Some(known);
        }
        let spot = &end.at.spot;
        if self.keeps_inside && self.is_outside_shell(spot) {
            fill.first_outside.get_or_insert(spot.position);
            return None;
        }
        let node = fill.lattice.insert(end.at);
        if spot.medium != Medium::Ladder {
            open.push_back(node);
        }
        Some(node)
    }

    /// Appends one round's tiles to the lattice, and adds the edges of the `frontier` that seeded them.
    /// Returns the next frontier: the edges that end on floor that is still unknown.
    fn merge(
        &mut self,
        fills: Vec<TileFill>,
        frontier: &[PendingEdge],
        ledges: &mut Vec<Ledge>,
    ) -> Vec<PendingEdge> {
        let mut exits = Vec::new();
        for fill in fills {
            let renumber = self.lattice.append(fill.lattice);
            ledges.extend(fill.ledges.into_iter().map(|ledge| Ledge { node: renumber(ledge.node), ..ledge }));
            exits
                .extend(fill.exits.into_iter().map(|exit| PendingEdge { from: renumber(exit.from), ..exit }));
            self.first_outside = self.first_outside.or(fill.first_outside);
        }
        for edge in frontier {
            self.add_if_known(edge);
        }
        exits.retain(|edge| !self.add_if_known(edge));
        exits
    }

    /// Adds an edge if the lattice has a node for its end, and returns whether it has.
    fn add_if_known(&mut self, edge: &PendingEdge) -> bool {
        let world = self.expander.probe.world;
        let Some(target) = edge.end.node_in(&self.lattice, world) else { return false };
        edge.add_to(&mut self.lattice, world, target);
        true
    }
}
