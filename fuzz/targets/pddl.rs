//! A PDDL problem, a plan and a wiring, separated by zero bytes.
#![no_main]

use waysmith_fuzz::{fixture, write_seeds};
use waysmith_planner::{Budget, PddlTask, Solver};
use waysmith_puzzlegen::PuzzleLayout;

fn seed() -> Vec<u8> {
    [fixture("examples/four-rooms.pddl"), b"\0(move bob hall door0 yard)\x000,1 - open=1".into()].concat()
}

fn read(text: &str) {
    let mut parts = text.split('\0');
    let Ok(task) = PddlTask::read(parts.next().unwrap_or_default()) else { return };
    _ = task.replay(parts.next().unwrap_or_default());
    if let Ok(layout) = PuzzleLayout::of_problem(&task) {
        _ = layout.parse_wirings(parts.next().unwrap_or_default());
    }
    _ = Solver::new(task.puzzle()).shortest_plan(&Budget { states: 200, ..Budget::default() });
    task.problem();
}

libfuzzer_sys::fuzz_target!(init: write_seeds("pddl", [seed()]), |bytes: &[u8]| read(&String::from_utf8_lossy(bytes)));
