//! Why a puzzle, or a whole request, fails.

use serde::{Deserialize, Serialize};

/// Why a wiring or a maze is rejected. The variants are in the order in which they are checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rejection {
    /// The layout has fewer doors than each button is to flip.
    DoorsPerButton,
    /// A door starts open and no button flips it, which makes it no door at all.
    OpenDoors,
    /// No maze was found that has space for what is asked.
    NoMaze,
    Unsolvable,
    /// It has a plan, and an unsolvable puzzle was requested.
    Solvable,
    /// A search ran out of states or memory.
    Undecided,
    /// Its shortest plan is too short or too long.
    Steps,
    /// Its shortest plan has too few presses or too many.
    Presses,
    /// One of its other measures is out of range.
    Measures,
    /// Fewer players can finish.
    Cooperation,
    /// Some button or other element makes no difference.
    IdleButton,
    /// Players can get into a dead end.
    Trap,
    /// Bots find it too easy or too hard.
    Played,
    /// It is isomorphic to one that was accepted earlier.
    Duplicate,
    /// Its solution is too near to that of an earlier one.
    Similar,
}

/// Why a batch could not be filled.
#[derive(Clone, Debug, PartialEq)]
pub enum BatchError {
    /// Too few wirings can meet the request. Has the constraint that stands in the way, and the proof in
    /// words.
    Impossible(Rejection, String),
    /// The tries ran out. Has the last constraint, in the order of checking, that rejected any wiring.
    GaveUp(Rejection),
}
