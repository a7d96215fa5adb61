//! Small mazes with every mechanic, read from their maps and explored by the referee.

use rayon::prelude::*;
use waysmith_mapgen::Spec;
use waysmith_planner::{Budget, Solver};
use waysmith_puzzle::ExtractOptions;
use waysmith_puzzlegen::SpecMap;

use crate::referee;

const MECHANICS: [&str; 12] = [
    "plates = 1",
    "plates = 1\nplayers = 1",
    "timed_doors = 1",
    "keys = 1",
    "button_groups = 1",
    "windows = 1",
    "drops = 1",
    "ladders = 1",
    "lifts = 1",
    "teleporters = 1",
    "plates = 1\ntimed_doors = 1\nkeys = 1",
    "drops = 1\nlifts = 1\nteleporters = 1",
];

#[test]
fn each_maze_is_solvable_and_the_referee_agrees_on_its_plan_and_its_traps() {
    let cases = MECHANICS.into_par_iter().flat_map_iter(|keys| (0..3).map(move |seed| (keys, seed)));
    cases.for_each(|(keys, seed)| {
        let text = format!("[maze]\nseed = {seed}\nrooms = 6\n{keys}\n");
        let map = SpecMap::build(&Spec::from_toml(&text).unwrap()).expect(&text);
        let task = map.task("maze", ExtractOptions::default()).expect(&text);
        let explored = referee::explore(task.puzzle(), usize::MAX).unwrap();
        let (mut solver, budget) = (Solver::new(task.puzzle()), Budget::default());
        let plan = solver.shortest_plan(&budget).unwrap().plan().expect(&text);
        assert_eq!(Some(plan.len()), explored.shortest, "{text}");
        let trap = solver.trap(&budget).unwrap();
        assert_eq!(trap.map(|steps| steps.len()), explored.shortest_trap, "{text}");
    });
}
