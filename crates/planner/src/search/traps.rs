//! The nearest states from which the goal is lost.
//!
//! Most traps are near, and going through the states one by one finds those at once. Where that drags on
//! and the wiring fits a cube, two tables settle it for all states together.

use super::cube::Cube;
use super::relaxed::Relaxation;
use super::store::{Hop, Origin, Store, node_of};
use super::switchboard::Switchboard;
use super::table::{Inflow, SETS, Table};
use super::{Budget, Limit, Solver, WORK_OF_AN_EDGE, quick, shortest};

const STATES_BEFORE_TABLES: usize = 5_000;
const STATES_BESIDE_A_PLAN: usize = 20_000;
const MOST_CELLS: usize = 1 << 29;

type Outcome = Result<Vec<Vec<Hop>>, Limit>;

/// The nearest first. After that, `further` states are searched for traps that end with another step.
pub fn search(solver: &mut Solver, further: usize, budget: &Budget) -> Outcome {
    let (board, start) = solver.start();
    let cells = MOST_CELLS.min(budget.bytes / 3 / SETS * 8).max(1);
    let order = Vec::from_iter(0..solver.rules.puzzle.variables.len());
    let cube = Cube::new(&solver.rules, &order, (cells.ilog2() as usize).min(20));
    if cube.is_exact && solver.rules.puzzle.goal.tests.is_empty() {
        match one_by_one(
            solver,
            &board,
            &start,
            further,
            &Budget { states: STATES_BEFORE_TABLES.min(budget.states), ..budget.clone() },
        ) {
            Err(Limit::States) if budget.states > STATES_BEFORE_TABLES => {}
            outcome => return outcome,
        }
        let Solver { rules, likeness, graph, .. } = solver;
        let most_nodes = cells / (256 * cube.blocks());
        if graph.complete(most_nodes, budget, |graph, node| graph.expand(rules, likeness, node))? {
            return by_tables(solver, &board, &cube, start, budget).map(Vec::from_iter);
        }
    }
    one_by_one(solver, &board, &start, further, budget)
}

/// Looks round a shortest plan for a step that cannot be taken back at once, and that plainly loses the goal.
pub fn lies_beside_plan(solver: &mut Solver, budget: &Budget) -> Result<bool, Limit> {
    let mut relaxation = Relaxation::new(&solver.rules, &solver.likeness);
    let plan = shortest::search(solver, &mut relaxation, budget)?.unwrap_or_default();
    let (board, mut state) = solver.start();
    let (mut store, mut next, mut back) = (Store::starting_at(&state), state.clone(), state.clone());
    for hop in plan {
        board.follow(&state, hop, &mut next);
        store.insert(&next, Origin::default());
        state.clone_from(&next);
    }
    let (Solver { rules, likeness, graph, .. }, mut id) = (solver, 0);
    while (id as usize) < store.len() && store.len() < STATES_BESIDE_A_PLAN {
        state.copy_from_slice(store.state(id));
        id += 1;
        graph.expand(rules, likeness, node_of(&state));
        let hops =
            if board.is_goal(graph, &state) { Vec::new() } else { graph.edges(node_of(&state)).to_vec() };
        for hop in hops {
            if board.follow(&state, hop, &mut next) && store.insert(&next, Origin::default()).1 {
                graph.expand(rules, likeness, hop.node);
                let returns = graph
                    .edges(hop.node)
                    .iter()
                    .any(|hop| board.follow(&next, *hop, &mut back) && back == state);
                if !returns && relaxation.distance(graph.placement(hop.node), &board.values(&next)).is_none()
                {
                    return Ok(true);
                }
            }
        }
    }
    Ok(false)
}

fn one_by_one(
    solver: &mut Solver,
    board: &Switchboard,
    start: &[u64],
    further: usize,
    budget: &Budget,
) -> Outcome {
    let mut traps = Vec::new();
    match collect(solver, board, start, further, budget, &mut traps) {
        Err(limit) if traps.is_empty() => Err(limit),
        _ => Ok(traps),
    }
}

/// Every state that is kept leads to the goal, so a new one only has to find its way back to any of them.
fn collect(
    solver: &mut Solver,
    board: &Switchboard,
    start: &[u64],
    mut further: usize,
    budget: &Budget,
    traps: &mut Vec<Vec<Hop>>,
) -> Result<(), Limit> {
    let mut relaxation = Relaxation::new(&solver.rules, &solver.likeness);
    let (mut safe, mut state, mut next, mut back) =
        (Store::starting_at(start), start.to_vec(), start.to_vec(), start.to_vec());
    let mut id = 0;
    while (id as usize) < safe.len() {
        budget.check(safe.len(), safe.bytes() + solver.graph.bytes())?;
        state.copy_from_slice(safe.state(id));
        solver.graph.expand(&solver.rules, &solver.likeness, node_of(&state));
        let hops = if board.is_goal(&solver.graph, &state) {
            Vec::new()
        } else {
            solver.graph.edges(node_of(&state)).to_vec()
        };
        budget.spend(hops.len() * WORK_OF_AN_EDGE);
        for hop in hops {
            if !board.follow(&state, hop, &mut next) || safe.contains(&next) {
                continue;
            }
            if !traps.is_empty() {
                let Some(left) = further.checked_sub(1) else { return Ok(()) };
                further = left;
            }
            solver.graph.expand(&solver.rules, &solver.likeness, hop.node);
            let mut returns = solver.graph.edges(hop.node).iter();
            budget.spend(returns.len() * WORK_OF_AN_EDGE / 2);
            let rest = Budget { bytes: budget.bytes.saturating_sub(safe.bytes()), ..budget.clone() };
            let is_safe = returns.any(|hop| board.follow(&next, *hop, &mut back) && safe.contains(&back))
                || quick::escape(solver, board, &mut relaxation, &next, |state| safe.contains(state), &rest)?
                    .is_some();
            if is_safe {
                safe.insert(&next, safe.after(id, hop.gate));
            } else if traps.iter().filter_map(|way| way.last()).all(|last| last.gate != hop.gate) {
                traps.push([safe.way_to(id), vec![hop]].concat());
            }
        }
        id += 1;
    }
    Ok(())
}

fn by_tables(
    solver: &Solver,
    board: &Switchboard,
    cube: &Cube,
    mut state: Vec<u64>,
    budget: &Budget,
) -> Result<Option<Vec<Hop>>, Limit> {
    let (graph, inflow) = (&solver.graph, Inflow::of(&solver.graph, true));
    let mut table = Table::default();
    table.fill(
        &inflow,
        cube,
        |node, cells| cells.fill([if graph.is_goal(node) { !0 } else { 0 }; 4]),
        None,
        budget,
    )?;
    let winning = Vec::from_iter((0..graph.len() as u32).flat_map(|node| table.reached(node)).copied());
    let lost = |node: u32, cells: &mut [[u64; 4]]| {
        let winning = &winning[node as usize * cells.len()..];
        cells.iter_mut().zip(winning).for_each(|(cells, winning)| *cells = winning.map(|word| !word));
    };
    table.fill(&inflow, cube, lost, Some((node_of(&state), cube.cell(board, &state))), budget)?;

    let distance = |state: &[u64]| table.distance(node_of(state), cube.cell(board, state));
    let Some(length) = distance(&state) else { return Ok(None) };
    let mut next = state.clone();
    let nearer = |rest: u32| {
        let mut hops = graph.edges(node_of(&state)).iter().copied();
        let hop = hops.find(|hop| board.follow(&state, *hop, &mut next) && distance(&next) == Some(rest))?;
        state.clone_from(&next);
        Some(hop)
    };
    Ok((0..length).rev().map(nearer).collect())
}
