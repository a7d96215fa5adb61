//! The solver on random puzzles, against the referee.

use std::time::Instant;

use rayon::prelude::*;
use waysmith_planner::{Budget, Limit, PddlTask, Puzzle, Refutation, SearchResult, Solver, WorkLimit};

use crate::random;
use crate::referee::{self, Exploration};

const SEEDS: u64 = 600;
/// Larger puzzles take the referee too long, and are passed over.
const MAX_STATES: usize = 6000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum PuzzleClass {
    WithTrap,
    TrapFree,
    Unsolvable(Refutation),
}

fn check(seed: u64, puzzle: &Puzzle, expected: &Exploration) -> PuzzleClass {
    let (mut solver, budget) = (Solver::new(puzzle), Budget::default());
    let result = solver.shortest_plan(&budget).unwrap();
    let (shortest, quick) = (result.clone().plan(), solver.quick_plan(&budget).unwrap().plan());
    assert_eq!(solver.greedy_plan(&budget).unwrap().plan().is_some(), quick.is_some());
    assert_eq!(shortest.as_ref().map(Vec::len), expected.shortest, "seed {seed}");
    assert_eq!(quick.is_some(), shortest.is_some(), "seed {seed}");
    for plan in shortest.iter().chain(&quick) {
        assert!(referee::replay(puzzle, plan).is_goal(puzzle), "seed {seed}");
    }
    let may_reach = solver.relaxed_reachability();
    assert!(
        expected.states.keys().all(|state| state.regions.iter().zip(&may_reach).all(|(at, own)| own[*at])),
        "seed {seed}"
    );
    match result {
        SearchResult::Unsolvable(proof) => PuzzleClass::Unsolvable(proof),
        SearchResult::Solvable(_) => {
            let trap = solver.trap(&budget).unwrap();
            assert_eq!(solver.has_trap(&budget), Ok(trap.is_some()), "seed {seed}");
            assert_eq!(trap.as_ref().map(Vec::len), expected.shortest_trap, "seed {seed}");
            assert!(
                trap.iter().all(|steps| !expected.states[&referee::replay(puzzle, steps)].1),
                "seed {seed}"
            );
            assert_eq!(
                solver.shortest_plan(&budget).unwrap().plan(),
                shortest,
                "seed {seed}: earlier searches matter"
            );
            if trap.is_some() { PuzzleClass::WithTrap } else { PuzzleClass::TrapFree }
        }
    }
}

#[test]
fn plans_proofs_and_traps_agree_with_the_referee() {
    let seeds = std::env::var("WAYSMITH_SEEDS").map_or(SEEDS, |seeds| seeds.parse().unwrap());
    let classes: Vec<PuzzleClass> = (0..seeds)
        .into_par_iter()
        .filter_map(|seed| {
            let puzzle = random::puzzle(seed);
            Some(check(seed, &puzzle, &referee::explore(&puzzle, MAX_STATES)?))
        })
        .collect();
    let counts = [
        PuzzleClass::WithTrap,
        PuzzleClass::TrapFree,
        PuzzleClass::Unsolvable(Refutation::Relaxed),
        PuzzleClass::Unsolvable(Refutation::Exhausted),
    ]
    .map(|class| classes.iter().filter(|other| **other == class).count());
    println!("with a trap, without, refuted, exhausted: {counts:?}");
    assert!(counts.iter().all(|count| *count >= 15), "{counts:?}");
}

#[test]
fn a_useless_step_that_closes_a_time_window_is_a_trap() {
    let puzzle = random::puzzle(637);
    assert!(puzzle.window.is_some());
    assert_eq!(check(637, &puzzle, &referee::explore(&puzzle, usize::MAX).unwrap()), PuzzleClass::WithTrap);
}

#[test]
fn a_puzzle_means_the_same_in_its_pddl() {
    let mut in_bots_domain = 0;
    for seed in 0..SEEDS {
        let (puzzle, budget) = (random::puzzle(seed), Budget::default());
        let task = PddlTask::of(puzzle.clone());
        let read = task.extended_domain_reason().is_none().then(|| PddlTask::read(&task.problem()).unwrap());
        in_bots_domain += read.iter().count();
        let steps = Solver::new(&puzzle).shortest_plan(&budget).unwrap().plan().map(|plan| plan.len());
        for task in read.iter().chain([&task]) {
            let plan = Solver::new(task.puzzle()).shortest_plan(&budget).unwrap().plan();
            assert_eq!(plan.as_ref().map(Vec::len), steps, "seed {seed}");
            let replayed = plan.map(|plan| task.replay(&task.plan_to_pddl(&plan).join("\n")).unwrap().len());
            assert_eq!(replayed, steps, "seed {seed}");
        }
    }
    assert!((250..400).contains(&in_bots_domain), "{in_bots_domain}");
}

#[test]
fn each_limit_of_a_budget_stops_a_search() {
    let is_long = |puzzle: &Puzzle| {
        Solver::new(puzzle)
            .shortest_plan(&Budget::default())
            .unwrap()
            .plan()
            .is_some_and(|plan| plan.len() > 8)
    };
    let (puzzle, ample) = ((0..).map(random::puzzle).find(is_long).unwrap(), Budget::default());
    let budgets = [
        (Budget { deadline: Some(Instant::now()), ..ample.clone() }, Limit::Time),
        (Budget { work: Some(WorkLimit::new(0)), ..ample.clone() }, Limit::Work),
        (Budget { bytes: 100, ..ample.clone() }, Limit::Memory),
        (Budget { states: 0, ..ample.clone() }, Limit::States),
    ];
    for (budget, limit) in budgets {
        let mut solver = Solver::new(&puzzle);
        assert_eq!(solver.shortest_plan(&budget), Err(limit));
        assert_eq!(solver.greedy_plan(&budget), Err(limit));
        assert_eq!(solver.trap(&budget), Err(limit));
        assert!(matches!(solver.shortest_plan(&ample), Ok(SearchResult::Solvable(_))));
    }
}
