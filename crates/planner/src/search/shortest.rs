//! A*, in rounds: each has a larger table to guide it than the last, and may visit more states.

use std::collections::VecDeque;

use super::cube::Cube;
use super::graph::Graph;
use super::relaxed::Relaxation;
use super::sketch::Sketch;
use super::store::{Hop, Store, node_of};
use super::switchboard::Switchboard;
use super::table::{SETS, Table};
use super::{Budget, Likeness, Limit, Solver, WORK_OF_AN_EDGE};
use crate::rules::Rules;

struct Round {
    most_nodes: usize,
    most_cells: usize,
    most_states: usize,
}

/// A table takes about as long to fill as its round takes to search.
const ROUNDS: [Round; 3] = [
    Round { most_nodes: 1 << 13, most_cells: 1 << 22, most_states: 100_000 },
    Round { most_nodes: 1 << 16, most_cells: 1 << 26, most_states: 2_000_000 },
    Round { most_nodes: 1 << 20, most_cells: 1 << 30, most_states: usize::MAX },
];

/// What is known of a node whatever the wiring.
#[derive(Clone, Copy)]
struct Outlook {
    /// The passages that the players have yet to pass, if all of them can.
    walk: Option<u32>,
    in_sketch: Option<u32>,
}

/// Lower bounds on the distance to the goal.
pub struct Guide {
    /// For each player with a destination, the number of passages from each region to it.
    walks: Vec<(usize, Vec<Option<u32>>)>,
    sketch: Option<Sketch>,
    /// The sketch is known to have more nodes than this.
    sketch_exceeds: usize,
    table: Table,
    /// For the nodes of the graph so far.
    outlooks: Vec<Outlook>,
}

impl Guide {
    pub fn new(rules: &Rules) -> Self {
        let puzzle = &rules.puzzle;
        let mut entrances = vec![Vec::new(); puzzle.regions.len()];
        puzzle.passages.iter().for_each(|way| entrances[way.to].push(way.from));
        let mut destinations = puzzle.goal.places.destinations();
        destinations.sort_unstable();
        destinations.dedup_by_key(|(player, _)| *player);
        let walks = destinations.into_iter().map(|(player, goal)| {
            let (mut walks, mut open) = (vec![None; entrances.len()], VecDeque::from([(goal, 0)]));
            while let Some((region, walk)) = open.pop_front() {
                if walks[region].is_none() {
                    walks[region] = Some(walk);
                    open.extend(entrances[region].iter().map(|from| (*from, walk + 1)));
                }
            }
            (player, walks)
        });
        Self {
            walks: walks.collect(),
            sketch: None,
            sketch_exceeds: 0,
            table: Table::default(),
            outlooks: Vec::new(),
        }
    }

    fn bytes(&self) -> usize {
        let sketch = self.sketch.as_ref().map_or(0, |sketch| sketch.graph.bytes() * 3 / 2);
        sketch + self.table.bytes() + self.outlooks.capacity() * size_of::<Outlook>()
    }

    /// The sketch, if a round may have one of its size. That does not depend on earlier searches.
    fn sketch(
        &mut self,
        rules: &Rules,
        likeness: &Likeness,
        round: &Round,
        budget: &Budget,
    ) -> Result<Option<&Sketch>, Limit> {
        if self.sketch.is_none() && self.sketch_exceeds < round.most_nodes {
            let budget = Budget { bytes: budget.bytes / 2, ..budget.clone() };
            self.sketch = Sketch::new(rules, likeness, round.most_nodes, &budget)?;
            (self.sketch_exceeds, self.outlooks) = (round.most_nodes, Vec::new());
        }
        Ok(self.sketch.as_ref().filter(|sketch| sketch.graph.len() <= round.most_nodes))
    }

    fn fill(&mut self, rules: &Rules, cube: &Cube, start_cell: usize, budget: &Budget) -> Result<(), Limit> {
        let Some(Sketch { graph, inflow, .. }) = &self.sketch else { return Ok(()) };
        let won =
            cube.cells_meeting(&rules.puzzle.goal.tests).unwrap_or_else(|| vec![[!0; 4]; cube.blocks()]);
        let target = |node: u32, cells: &mut [_]| {
            if graph.is_goal(node) {
                cells.copy_from_slice(&won);
            }
        };
        self.table.fill(inflow, cube, target, Some((0, start_cell)), budget)
    }

    fn survey(&mut self, graph: &Graph, likeness: &Likeness) {
        for node in self.outlooks.len()..graph.len() {
            let placement = graph.placement(node as u32);
            let walk = self
                .walks
                .iter()
                .map(|(player, walks)| walks[placement.players[*player].region as usize])
                .sum();
            let in_sketch = self.sketch.as_ref().and_then(|sketch| sketch.node_for(likeness, placement));
            self.outlooks.push(Outlook { walk, in_sketch });
        }
    }

    fn distance(&self, board: &Switchboard, cube: Option<&Cube>, state: &[u64]) -> Option<u32> {
        let Outlook { walk, in_sketch } = self.outlooks[node_of(state) as usize];
        let Some((node, cube)) = in_sketch.zip(cube) else { return walk };
        Some(walk?.max(self.table.distance(node, cube.cell(board, state))?))
    }
}

pub fn search(
    solver: &mut Solver,
    relaxation: &mut Relaxation,
    budget: &Budget,
) -> Result<Option<Vec<Hop>>, Limit> {
    let (board, start) = solver.start();
    let order = relaxation.variables_by_weight(&solver.rules.puzzle);
    for round in &ROUNDS {
        let Solver { rules, likeness, guide, .. } = solver;
        let cube = guide.sketch(rules, likeness, round, budget)?.map(|sketch| {
            let cells = round.most_cells.min(budget.bytes / 2 / SETS * 8) / sketch.graph.len();
            Cube::new(rules, &order, cells.max(1).ilog2().max(8) as usize)
        });
        if let Some(cube) = &cube {
            guide.fill(rules, cube, cube.cell(&board, &start), budget)?;
        }
        let is_last =
            cube.as_ref().is_some_and(|cube| !cube.is_cut_short) || budget.states <= round.most_states;
        let states = if is_last { budget.states } else { round.most_states };
        match a_star(solver, &board, cube.as_ref(), &start, &Budget { states, ..budget.clone() }) {
            Err(Limit::States) if !is_last => {}
            outcome => return outcome,
        }
    }
    Err(Limit::States)
}

pub fn unguided(solver: &mut Solver, _: &mut Relaxation, budget: &Budget) -> Result<Option<Vec<Hop>>, Limit> {
    let (board, start) = solver.start();
    a_star(solver, &board, None, &start, budget)
}

fn a_star(
    solver: &mut Solver,
    board: &Switchboard,
    cube: Option<&Cube>,
    start: &[u64],
    budget: &Budget,
) -> Result<Option<Vec<Hop>>, Limit> {
    let Solver { rules, likeness, graph, guide } = solver;
    guide.survey(graph, likeness);
    let Some(least) = guide.distance(board, cube, start) else { return Ok(None) };
    let (mut store, mut state, mut next) = (Store::starting_at(start), start.to_vec(), start.to_vec());
    // States with their depths, by how much longer than `least` a plan through them is. The newest goes first.
    let mut open: Vec<Vec<(u32, u32)>> = vec![vec![(0, 0)]];
    let (mut excess, mut expanded) = (0, 0usize);
    while excess < open.len() {
        let Some((id, depth)) = open[excess].pop() else {
            open[excess] = Vec::new();
            excess += 1;
            continue;
        };
        if depth > store.origins[id as usize].depth {
            continue;
        }
        state.copy_from_slice(store.state(id));
        if board.is_goal(graph, &state) {
            return Ok(Some(store.way_to(id)));
        }
        if expanded.is_multiple_of(256) {
            budget.check(store.len(), store.bytes() + graph.bytes() + guide.bytes())?;
        }
        expanded += 1;
        graph.expand(rules, likeness, node_of(&state));
        guide.survey(graph, likeness);
        budget.spend(graph.edges(node_of(&state)).len() * WORK_OF_AN_EDGE);
        for hop in graph.edges(node_of(&state)) {
            let Some(rest) =
                board.follow(&state, *hop, &mut next).then(|| guide.distance(board, cube, &next)).flatten()
            else {
                continue;
            };
            let origin = store.after(id, hop.gate);
            let (child, is_new) = store.insert(&next, origin);
            if is_new || origin.depth < store.origins[child as usize].depth {
                store.origins[child as usize] = origin;
                let bucket = excess.max((origin.depth + rest).saturating_sub(least) as usize);
                open.resize_with(open.len().max(bucket + 1), Vec::new);
                open[bucket].push((child, origin.depth));
            }
        }
    }
    Ok(None)
}
