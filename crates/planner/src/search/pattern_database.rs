//! A pattern database: the distance to the goal from every pair of a graph node and an abstract state of a
//! [`Pattern`].
//!
//! It is built by breadth-first regression, one whole layer at a time, on a bitset for each node. Distances
//! are stored in bit planes, so that recording a layer is also a bitset operation.

use fearless_simd::{Level, dispatch};

use super::buckets::Buckets;
use super::budget::{Budget, Limit};
use super::graph::{PlacementGraph, PlacementId, PlacementTransition};
use super::state_bitset::{BitBlock, EMPTY_BLOCK, Pattern, contains, difference, union};

/// The bits of memory to allow for each entry: three working sets, and eight bit planes.
pub const BITSETS_PER_DATABASE: usize = 11;
const WORK_PER_REGRESSION: usize = 10;
const WORK_PER_BLOCK: usize = 4;

/// A fully expanded graph with its edges reversed.
pub struct ReversedGraph(Buckets<PlacementTransition>);

impl ReversedGraph {
    /// If play `ends_at_goal_nodes` whatever the variables are, the edges that leave those nodes are left
    /// out.
    pub fn new(graph: &PlacementGraph, ends_at_goal_nodes: bool) -> Self {
        let sources =
            (0..graph.len() as PlacementId).filter(|node| !(ends_at_goal_nodes && graph.is_goal(*node)));
        let reversed = sources.flat_map(|source| {
            graph
                .transitions(source)
                .iter()
                .map(move |edge| (edge.node as usize, PlacementTransition { node: source, ..*edge }))
        });
        Self(Buckets::new(graph.len(), reversed))
    }

    /// The edges into a node, each with the node that it comes from.
    fn incoming(&self, node: usize) -> &[PlacementTransition] {
        self.0.get(node)
    }
}

/// Each of its sets is the concatenation of one bitset for each node.
#[derive(Default)]
pub struct PatternDatabase {
    blocks_per_node: usize,
    reached: Vec<BitBlock>,
    /// One set for each binary digit of the distances. Those beyond `planes_in_use` are kept for their
    /// memory.
    planes: Vec<Vec<BitBlock>>,
    planes_in_use: usize,
    /// A lower bound for the entries that were not reached, if the regression was stopped early.
    unreached_bound: Option<u32>,
    layer: Vec<BitBlock>,
    next_layer: Vec<BitBlock>,
}

fn reset(set: &mut Vec<BitBlock>, blocks: usize) {
    set.clear();
    set.resize(blocks, EMPTY_BLOCK);
}

impl PatternDatabase {
    pub fn bytes(&self) -> usize {
        self.reached.capacity() * size_of::<BitBlock>() * (3 + self.planes.len())
    }

    /// Replaces the contents. `write_targets` writes the states of a node that are at distance 0. The
    /// regression stops after the layer that contains `stop_at`, which is a node and a rank.
    pub fn build(
        &mut self,
        graph: &ReversedGraph,
        pattern: &Pattern,
        write_targets: impl Fn(PlacementId, &mut [BitBlock]),
        stop_at: Option<(PlacementId, usize)>,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let (blocks, nodes) = (pattern.blocks(), graph.0.key_count());
        self.blocks_per_node = blocks;
        self.planes_in_use = 0;
        self.unreached_bound = None;
        for set in [&mut self.reached, &mut self.layer, &mut self.next_layer] {
            reset(set, nodes * blocks);
        }
        for (states, node) in self.next_layer.chunks_mut(blocks).zip(0..) {
            write_targets(node, states);
        }
        // The nodes that may have states in `next_layer`, and those that have some in `layer`.
        let mut is_pending = vec![true; nodes];
        let mut frontier = Vec::new();
        let level = Level::new();
        for distance in 0.. {
            budget.check_time_and_work()?;
            // The compiler turns the loops over blocks into the widest vector code that the processor has.
            dispatch!(level, _simd => match blocks {
                1 => self.advance(graph, pattern, distance, &mut is_pending, &mut frontier, 1),
                2 => self.advance(graph, pattern, distance, &mut is_pending, &mut frontier, 2),
                4 => self.advance(graph, pattern, distance, &mut is_pending, &mut frontier, 4),
                _ => self.advance(graph, pattern, distance, &mut is_pending, &mut frontier, blocks),
            });
            let edges: usize = frontier.iter().map(|node| graph.incoming(*node).len()).sum();
            budget.spend(nodes + edges * (WORK_PER_REGRESSION + WORK_PER_BLOCK * blocks));
            if frontier.is_empty() {
                break;
            }
            if stop_at.is_some_and(|(node, rank)| contains(self.reached(node), rank)) {
                self.unreached_bound = Some(distance + 1);
                break;
            }
        }
        Ok(())
    }

    /// Records the new states of `next_layer` at `distance`, and regresses them to get the layer after. It is
    /// inlined so that the loops over the blocks are unrolled when `blocks` is a constant.
    #[inline(always)]
    fn advance(
        &mut self,
        graph: &ReversedGraph,
        pattern: &Pattern,
        distance: u32,
        is_pending: &mut [bool],
        frontier: &mut Vec<usize>,
        blocks: usize,
    ) {
        if distance.is_power_of_two() {
            self.planes_in_use += 1;
            self.planes.resize_with(self.planes.len().max(self.planes_in_use), Vec::new);
            reset(&mut self.planes[self.planes_in_use - 1], self.reached.len());
        }
        frontier.clear();
        let sets = (self.next_layer.chunks_exact_mut(blocks))
            .zip(self.reached.chunks_exact_mut(blocks))
            .zip(self.layer.chunks_exact_mut(blocks));
        for (node, (((next, reached), layer), is_pending)) in sets.zip(is_pending.iter_mut()).enumerate() {
            if !std::mem::take(is_pending) {
                continue;
            }
            let mut any_new = EMPTY_BLOCK;
            for ((next, reached), layer) in next.iter_mut().zip(reached).zip(layer) {
                *layer = difference(std::mem::take(next), *reached);
                *reached = union(*reached, *layer);
                any_new = union(any_new, *layer);
            }
            if any_new.into_iter().fold(0, |all, word| all | word) != 0 {
                frontier.push(node);
            }
        }
        for (_, plane) in self.planes.iter_mut().enumerate().filter(|(digit, _)| distance >> digit & 1 == 1) {
            for node in &*frontier {
                let layer = &self.layer[node * blocks..][..blocks];
                for (plane, layer) in plane[node * blocks..][..blocks].iter_mut().zip(layer) {
                    *plane = union(*plane, *layer);
                }
            }
        }
        for node in &*frontier {
            let layer = &self.layer[node * blocks..][..blocks];
            for edge in graph.incoming(*node) {
                let source = edge.node as usize;
                pattern.regress(edge.operator, layer, &mut self.next_layer[source * blocks..][..blocks]);
                is_pending[source] = true;
            }
        }
    }

    /// The states of a node from which a target can be reached, as far as the regression went.
    pub fn reached(&self, node: PlacementId) -> &[BitBlock] {
        &self.reached[node as usize * self.blocks_per_node..][..self.blocks_per_node]
    }

    /// The distance to the nearest target, or a lower bound beyond where the regression stopped. Returns
    /// `None` if no target can be reached.
    pub fn distance(&self, node: PlacementId, rank: usize) -> Option<u32> {
        if !contains(self.reached(node), rank) {
            return self.unreached_bound;
        }
        let planes = self.planes[..self.planes_in_use].iter().rev();
        let first = node as usize * self.blocks_per_node;
        Some(planes.fold(0, |distance, plane| distance << 1 | u32::from(contains(&plane[first..], rank))))
    }
}
