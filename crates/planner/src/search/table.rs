//! Distances from every node and cell to a set of them, found backwards, a whole layer at a time.

use super::cube::{Block, Cube, combine, contains};
use super::graph::Graph;
use super::store::Hop;
use super::{Budget, Limit};

const EMPTY: Block = [0; 4];
/// The sets that a table takes: three for its work, and enough for the digits of its distances.
pub const SETS: usize = 11;
/// In the units of a budget.
const WORK_OF_A_PULL: usize = 10;
const WORK_OF_A_BLOCK: usize = 4;

/// A whole graph with its edges turned round. None leaves a goal that the wiring has no say in.
pub struct Inflow {
    /// For each node, where its edges begin.
    firsts: Vec<u32>,
    edges: Vec<Hop>,
}

impl Inflow {
    pub fn of(graph: &Graph, ends_at_goal: bool) -> Self {
        let nodes = (0..graph.len() as u32).filter(|node| !(ends_at_goal && graph.is_goal(*node)));
        let all = nodes.flat_map(|node| graph.edges(node).iter().map(move |hop| (node, *hop)));
        let mut firsts = vec![0; graph.len() + 1];
        all.clone().for_each(|(_, hop)| firsts[hop.node as usize] += 1);
        (1..firsts.len()).for_each(|node| firsts[node] += firsts[node - 1]);
        let mut edges = vec![Hop { node: 0, gate: 0 }; firsts[graph.len()] as usize];
        for (node, hop) in all {
            firsts[hop.node as usize] -= 1;
            edges[firsts[hop.node as usize] as usize] = Hop { node, ..hop };
        }
        Self { firsts, edges }
    }

    pub fn nodes(&self) -> usize {
        self.firsts.len() - 1
    }

    fn into(&self, node: usize) -> &[Hop] {
        &self.edges[self.firsts[node] as usize..self.firsts[node + 1] as usize]
    }
}

/// Each of its sets has some blocks for each node.
#[derive(Default)]
pub struct Table {
    blocks: usize,
    reached: Vec<Block>,
    /// One set for each binary digit of the distances.
    digits: Vec<Vec<Block>>,
    digits_used: usize,
    /// The least distance of what was not reached, if the search was stopped before its end.
    beyond: Option<u32>,
    layer: Vec<Block>,
    next_layer: Vec<Block>,
}

fn emptied(set: &mut Vec<Block>, blocks: usize) {
    set.clear();
    set.resize(blocks, EMPTY);
}

impl Table {
    pub fn bytes(&self) -> usize {
        self.reached.capacity() * size_of::<Block>() * (3 + self.digits.len())
    }

    /// `target` writes the cells of a node that are at distance 0. The search stops with the layer that has `until`.
    pub fn fill(
        &mut self,
        inflow: &Inflow,
        cube: &Cube,
        target: impl Fn(u32, &mut [Block]),
        until: Option<(u32, usize)>,
        budget: &Budget,
    ) -> Result<(), Limit> {
        let (blocks, nodes) = (cube.blocks(), inflow.nodes());
        (self.blocks, self.digits_used, self.beyond) = (blocks, 0, None);
        [&mut self.reached, &mut self.layer, &mut self.next_layer]
            .into_iter()
            .for_each(|set| emptied(set, nodes * blocks));
        self.next_layer.chunks_mut(blocks).zip(0..).for_each(|(cells, node)| target(node, cells));
        let (mut is_touched, mut active) = (vec![true; nodes], Vec::new());
        for distance in 0.. {
            budget.check_effort()?;
            match blocks {
                1 => self.advance(inflow, cube, distance, &mut is_touched, &mut active, 1),
                2 => self.advance(inflow, cube, distance, &mut is_touched, &mut active, 2),
                4 => self.advance(inflow, cube, distance, &mut is_touched, &mut active, 4),
                _ => self.advance(inflow, cube, distance, &mut is_touched, &mut active, blocks),
            }
            let edges: usize = active.iter().map(|node| inflow.into(*node).len()).sum();
            budget.spend(nodes + edges * (WORK_OF_A_PULL + WORK_OF_A_BLOCK * blocks));
            if active.is_empty() {
                break;
            }
            if until.is_some_and(|(node, cell)| contains(self.reached(node), cell)) {
                self.beyond = Some(distance + 1);
                break;
            }
        }
        Ok(())
    }

    /// Enters what is new in the next layer, and pulls the one after it. Inlined so that the loops over
    /// the blocks of small cubes are unrolled.
    #[inline(always)]
    fn advance(
        &mut self,
        inflow: &Inflow,
        cube: &Cube,
        distance: u32,
        is_touched: &mut [bool],
        active: &mut Vec<usize>,
        blocks: usize,
    ) {
        if distance.is_power_of_two() {
            self.digits_used += 1;
            self.digits.resize_with(self.digits.len().max(self.digits_used), Vec::new);
            emptied(&mut self.digits[self.digits_used - 1], self.reached.len());
        }
        active.clear();
        let sets = (self.next_layer.chunks_exact_mut(blocks))
            .zip(self.reached.chunks_exact_mut(blocks))
            .zip(self.layer.chunks_exact_mut(blocks));
        for (node, (((next, reached), layer), is_touched)) in sets.zip(is_touched.iter_mut()).enumerate() {
            if std::mem::take(is_touched) {
                let mut any = EMPTY;
                for ((next, reached), layer) in next.iter_mut().zip(reached).zip(layer) {
                    *layer = combine(std::mem::take(next), *reached, |next, reached| next & !reached);
                    *reached = combine(*reached, *layer, |a, b| a | b);
                    any = combine(any, *layer, |a, b| a | b);
                }
                active.extend((any.into_iter().fold(0, |all, word| all | word) != 0).then_some(node));
            }
        }
        for (_, digit) in self.digits.iter_mut().enumerate().filter(|(place, _)| distance >> place & 1 == 1) {
            for node in &*active {
                let cells =
                    digit[node * blocks..][..blocks].iter_mut().zip(&self.layer[node * blocks..][..blocks]);
                cells.for_each(|(digit, layer)| *digit = combine(*digit, *layer, |a, b| a | b));
            }
        }
        for node in &*active {
            let layer = &self.layer[node * blocks..][..blocks];
            for hop in inflow.into(*node) {
                cube.pull(hop.gate, layer, &mut self.next_layer[hop.node as usize * blocks..][..blocks]);
                is_touched[hop.node as usize] = true;
            }
        }
    }

    pub fn reached(&self, node: u32) -> &[Block] {
        &self.reached[node as usize * self.blocks..][..self.blocks]
    }

    /// Never too much. `None` if there is no way.
    pub fn distance(&self, node: u32, cell: usize) -> Option<u32> {
        if !contains(self.reached(node), cell) {
            return self.beyond;
        }
        let digits = self.digits[..self.digits_used].iter().rev();
        let first = node as usize * self.blocks;
        Some(digits.fold(0, |distance, digit| distance << 1 | u32::from(contains(&digit[first..], cell))))
    }
}
