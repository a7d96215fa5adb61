//! How far apart two puzzles are in their solutions.

use serde::{Deserialize, Serialize};
use waysmith_planner::{Action, Puzzle, Step};
use xxhash_rust::xxh3::xxh3_64;

/// More walks than this before an action all count as a long way.
const LONG_WAY: usize = 4;

/// The steps of a plan other than its walks, in order, each as a hash of what tells it from others.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Solution(Vec<u32>);

fn kind_and_object(puzzle: &Puzzle, action: Action) -> (&'static str, &str) {
    match action {
        Action::Pass { passage } | Action::Climb { passage, .. } => {
            ("go", &puzzle.regions[puzzle.passages[passage].to].symbol)
        }
        Action::Press { control } => ("press", &puzzle.controls[control].name.symbol),
        Action::Take { weapon } => ("take", &puzzle.weapons[weapon].name.symbol),
        Action::Lift { .. } | Action::Hoist { .. } | Action::Unload { .. } => ("lift", ""),
        Action::Drop { .. } => ("drop", ""),
        Action::Load { plate, .. } => ("load", &puzzle.plates[plate].name.symbol),
    }
}

impl Solution {
    /// Among wirings of one layout, a step is told by what it is done to.
    pub fn in_layout(puzzle: &Puzzle, plan: &[Step]) -> Self {
        let actions = plan.iter().filter(|step| !puzzle.is_walk(step.action));
        Self::of(actions.map(|step| format!("{:?}", kind_and_object(puzzle, step.action))))
    }

    /// Among mazes, names mean nothing. A step is told by its kind, by how many things it changes, and by how far its
    /// player has walked to it.
    pub fn in_maze(puzzle: &Puzzle, plan: &[Step]) -> Self {
        let mut walks = vec![0; puzzle.players.len()];
        Self::of(plan.iter().filter_map(|&Step { player, action }| {
            if puzzle.is_walk(action) {
                walks[player] += 1;
                return None;
            }
            let effects = if let Action::Press { control } = action {
                puzzle.events[puzzle.controls[control].event].len()
            } else {
                0
            };
            let way = std::mem::take(&mut walks[player]).min(LONG_WAY);
            Some(format!("{} {effects} {way}", kind_and_object(puzzle, action).0))
        }))
    }

    fn of(steps: impl Iterator<Item = String>) -> Self {
        Self(steps.map(|step| xxh3_64(step.as_bytes()) as u32).collect())
    }

    /// Their edit distance, as a percentage of the longer.
    pub fn distance(&self, other: &Self) -> usize {
        100 * strsim::generic_levenshtein(&self.0, &other.0) / self.0.len().max(other.0.len()).max(1)
    }
}
